"""A throwaway site with its real web server and worker, for the benchmarks that time it from outside."""

import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from tempfile import TemporaryDirectory
from urllib.request import Request, urlopen

from platformdirs import user_cache_path

from tests.live import Site
from tests.servers import wait_for

CREDENTIALS = """
from django.test import Client
from checker.api.tokens import create_token
client, user = Client(), User.objects.get(username="administrator")
client.force_login(user)
print(client.session.session_key, create_token(user, "benchmark"))
"""
IDLE = "SELECT 1 FROM checker_worker WHERE device <> '' AND revision = (SELECT max(id) FROM checker_change)"


@contextmanager
def served(fill: Callable[[Site], object]) -> Iterator[Site]:
    """It has a user `administrator` and what `fill` adds, all of which the worker has indexed."""
    os.environ.setdefault("DUIZHAO_MODEL_CACHE", str(user_cache_path("duizhao-tests")))
    with TemporaryDirectory(prefix="duizhao-bench-") as folder:
        site = Site(folder)
        site.run("migrate")
        site.add_users(administrator="administrator")
        fill(site)
        try:
            site.serve()
            wait_for(lambda: site.query(IDLE))
            yield site
        finally:
            site.stop()


class Visitor:
    """The administrator, with a session for pages and a token for the API."""

    def __init__(self, site: Site) -> None:
        session, token = site.python(CREDENTIALS).split()
        self.url = site.url
        self.headers = {"Cookie": f"sessionid={session}", "Authorization": f"Bearer {token}"}

    def milliseconds(self, path: str, json: bytes | None = None) -> float:
        request = Request(self.url + path, json, self.headers | {"Content-Type": "application/json"})
        began = time.perf_counter()
        with urlopen(request) as response:
            response.read()
        assert "/login/" not in response.url
        return 1000 * (time.perf_counter() - began)
