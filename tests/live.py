"""The real site in its own processes, and a real browser."""

import os
import re
import shutil
import sqlite3
import subprocess
import sys
import urllib.error
import urllib.request
from contextlib import closing, suppress
from itertools import cycle
from pathlib import Path

import psycopg
import pytest

from tests.servers import free_port, new_database, wait_for
from tests.texts import PASSWORD

ROOT = Path(__file__).resolve().parent.parent
PATIENCE = 120_000  # Milliseconds that a page may take on a busy machine
_redis_databases = cycle(range(1, 16))


def need(found, what):
    """Skip for want of a program, except in CI, which installs them all."""
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{what} is not installed")
    return found


class Site:
    """A data folder, and the commands and processes that use it.

    Where the suite runs on PostgreSQL and Redis, each site has a database of its own on both.
    """

    def __init__(self, folder, program=(sys.executable, ROOT / "manage.py"), **environment):
        self.folder, self.program = Path(folder), program
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.environment = {name: value for name, value in os.environ.items() if name != "DJANGO_SETTINGS_MODULE"}
        if database := os.environ.get("DATABASE_URL"):
            self.environment["DATABASE_URL"] = new_database(database)
        if broker := os.environ.get("CELERY_BROKER_URL"):
            self.environment["CELERY_BROKER_URL"] = f"{broker.rpartition('/')[0]}/{next(_redis_databases)}"
        self.environment |= {"DUIZHAO_DATA_DIR": str(self.folder / "data"), **environment}
        self.processes = []
        self.log = self.folder / "site.log"
        self.folder.mkdir(parents=True, exist_ok=True)

    def run(self, *arguments, check=True, **environment):
        command = [*self.program, *map(str, arguments)]
        done = subprocess.run(command, env=self.environment | environment, capture_output=True, text=True)
        assert not check or done.returncode == 0, done.stderr
        return done

    def python(self, code):
        """Run code inside the site's Django, and give what it prints."""
        return self.run("shell", "--verbosity=0", "--command", code).stdout.strip()

    def query(self, sql):
        """Rows straight from the site's database, which is quicker than starting Django to ask."""
        url = self.environment.get("DATABASE_URL")
        path = Path(self.environment["DUIZHAO_DATA_DIR"]) / "duizhao.sqlite3"
        with closing(psycopg.connect(url) if url else sqlite3.connect(path, timeout=60)) as connection:
            return connection.execute(sql).fetchall()

    def start(self, *arguments, **environment):
        command = [*self.program, *map(str, arguments)]
        with self.log.open("a") as log:
            process = subprocess.Popen(
                command, env=self.environment | environment, stdout=log, stderr=log, start_new_session=True
            )
        self.processes.append(process)
        return process

    def serve(self, *arguments):
        process = self.start("serve", "--port", self.port, *arguments)

        def answers():
            assert process.poll() is None, self.log.read_text()
            with suppress(OSError), urllib.request.urlopen(f"{self.url}/static/logo.svg"):
                return True

        wait_for(answers)
        return process

    def fetch(self, path, headers, body=None):
        """The status and the text of the answer, in English."""
        request = urllib.request.Request(self.url + path, body, {"Accept-Language": "en"} | headers)
        try:
            answer = urllib.request.urlopen(request)
        except urllib.error.HTTPError as refusal:
            answer = refusal
        with answer:
            return answer.status, answer.read().decode()

    def add_users(self, **roles):
        self.python(
            "from checker.roles import set_role\n"
            f"for name, role in {roles!r}.items():\n"
            f"    set_role(User.objects.create_user(name, password={PASSWORD!r}), role)"
        )

    def make_first_administrator(self, page):
        """Through the link that `serve` printed, which is given back. The page ends signed in as "first"."""
        link = re.search(r"one-time link:\n(\S+)", self.log.read_text())[1]
        page.goto(link)
        page.fill("[name=username]", "first")
        page.fill("[name=password1]", PASSWORD)
        page.fill("[name=password2]", PASSWORD)
        with page.expect_navigation():
            page.press("[name=password2]", "Enter")
        return link

    def sign_in(self, page, name):
        page.context.clear_cookies()
        page.goto(f"{self.url}/login/")
        page.fill("[name=username]", name)
        page.fill("[name=password]", PASSWORD)
        with page.expect_navigation():
            page.press("[name=password]", "Enter")

    def stop(self):
        for process in self.processes:
            process.terminate()
        for process in self.processes:
            process.wait(30)


@pytest.fixture(scope="session")
def live(tmp_path_factory):
    """One served site for all browser tests, so each makes its own users and keeps its libraries to them."""
    site = Site(tmp_path_factory.mktemp("live"))
    site.run("migrate")
    site.add_users(administrator="administrator")
    site.serve()
    yield site
    site.stop()


@pytest.fixture(scope="module")
def browser():
    """Playwright runs an event loop, beside which Django refuses queries; so it lasts for one module only."""
    from playwright.sync_api import expect, sync_playwright

    program = need(shutil.which("chromium") or shutil.which("chromium-browser"), "Chromium")
    with sync_playwright() as playwright:
        expect.set_options(timeout=PATIENCE)
        yield playwright.chromium.launch(executable_path=program, args=["--disable-quic"])


@pytest.fixture
def page(browser):
    """An English page. The test fails on a script error, a blocked resource or a request to another host."""
    context = browser.new_context(locale="en", viewport={"width": 1280, "height": 860})
    context.set_default_timeout(PATIENCE)
    tab, problems = context.new_page(), []
    tab.on("pageerror", lambda error: problems.append(str(error)))
    tab.on("console", lambda line: "Content Security Policy" in line.text and problems.append(line.text))
    local = ("http://127.0.0.1:", "data:", "blob:")
    tab.on("request", lambda request: request.url.startswith(local) or problems.append(request.url))
    tab.on("dialog", lambda dialog: dialog.accept())
    yield tab
    context.close()
    assert not problems
