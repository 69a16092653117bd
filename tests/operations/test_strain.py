"""The embedded default under a crowd, and on a full disk."""

import json
import os
import re
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from urllib.parse import urlencode

import pytest

from tests.helpers import PRINTING, RIVER
from tests.live import Site
from tests.operations.scenes import QUICK, act, outcome, submit_texts, wait_until_running
from tests.servers import wait_for

pytestmark = pytest.mark.once
EMBEDDED = {"DATABASE_URL": "", "CELERY_BROKER_URL": ""}


def sessions(site, count):
    code = f"""
from django.test import Client
for n in range({count}):
    client = Client()
    client.force_login(User.objects.create(username=f"user{{n}}"))
    print(client.session.session_key)
"""
    return act(site, code).split()


def paste(site, session, text):
    """The status and the body of the answer."""
    token = "t" * 32
    headers = {"Cookie": f"sessionid={session}; csrftoken={token}", "Accept": "application/json"}
    form = {"text": text, "libraries": 1, "sensitivity": "standard", "csrfmiddlewaretoken": token}
    return site.fetch("/paste/", headers, urlencode(form).encode())


def test_fifty_users_submit_five_hundred_checks_at_once(tmp_path):
    site = Site(tmp_path, **EMBEDDED)
    site.run("migrate")
    users = sessions(site, 50)
    try:
        site.serve()
        with ThreadPoolExecutor(50) as pool:
            answers = list(pool.map(lambda user: paste(site, user, PRINTING[:29]), users * 10))
        assert {status for status, _ in answers} == {200}
        assert len({json.loads(body)["location"] for _, body in answers}) == 500
        wait_for(lambda: not site.query("SELECT 1 FROM checker_check WHERE finished IS NULL"))
    finally:
        site.stop()
    assert site.query("SELECT state, ratio, count(*) FROM checker_check GROUP BY 1, 2") == [("done", 1, 500)]
    assert "locked" not in site.log.read_text()
    assert "ERROR" not in site.log.read_text()


@pytest.fixture
def small_disk(tmp_path):
    disk = tmp_path / "data"
    disk.mkdir()
    if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=64m", "small", disk], capture_output=True).returncode:
        pytest.skip("mounting a small disk takes root")
    yield disk
    subprocess.run(["umount", "--lazy", disk], check=True)


def test_a_full_disk_refuses_new_work_and_loses_none_that_was_accepted(tmp_path, small_disk):
    site = Site(tmp_path, **EMBEDDED, **QUICK)
    site.run("migrate")
    [user] = sessions(site, 1)
    undisturbed, accepted = submit_texts(site, "long_essay(), long_essay()")
    try:
        site.serve()
        wait_until_running(site, accepted)
        with (small_disk / "ballast").open("wb", buffering=0) as ballast, suppress(OSError):
            while ballast.write(os.urandom(4096)):
                pass
        status, body = paste(site, user, RIVER)
        assert status in (400, 503)
        assert re.search("disk (is|may be) full", json.loads(body)["errors"][0])
        wait_for(lambda: "disk is full" in site.log.read_text())
        (small_disk / "ballast").unlink()
        assert outcome(site, accepted) == outcome(site, undisturbed)
        assert paste(site, user, RIVER)[0] == 200
        assert outcome(site, accepted + 1) == ("done", 1, 1)
    finally:
        site.stop()
