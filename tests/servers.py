"""Private PostgreSQL and Redis servers on loopback.

`python -m tests.servers COMMAND...` runs a command with the site's settings pointing at a fresh pair.
"""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
import uuid
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from urllib.parse import urlsplit

import psycopg
import redis

POSTGRES = shutil.which("pg_ctl") or max(Path("/usr/lib/postgresql").glob("*/bin/pg_ctl"), default=None)
REDIS = shutil.which("redis-server")


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_for(condition, seconds=240):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.1)
    return value


def new_database(url):
    """The URL of an empty database on the same server."""
    name = f"site_{uuid.uuid4().hex}"
    with psycopg.connect(url, autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
    return urlsplit(url)._replace(path=name).geturl()


class Postgres:
    def __init__(self):
        self.folder, self.port = tempfile.mkdtemp(prefix="duizhao-postgres-"), free_port()
        self.url = f"postgres://postgres@127.0.0.1:{self.port}/postgres"
        self.user = "postgres" if os.geteuid() == 0 else None  # It refuses to run as root.
        if self.user:
            shutil.chown(self.folder, self.user)
        self._control("initdb", "-o", "--username=postgres --auth=trust --encoding=UTF8 --locale=C.UTF-8 --no-sync")
        self.start()

    def start(self):
        options = f"-p {self.port} -k {self.folder} -c listen_addresses=127.0.0.1 -c fsync=off"
        self._control("start", "-l", f"{self.folder}/log", "-o", options)

    def crash(self):
        self._control("stop", "-m", "immediate")

    def close(self):
        self.crash()
        shutil.rmtree(self.folder)

    def _control(self, *arguments):
        subprocess.run([POSTGRES, "-s", "-D", f"{self.folder}/data", *arguments], user=self.user, cwd="/", check=True)


class Redis:
    """Saves nothing, so it always starts empty."""

    def __init__(self):
        self.port = free_port()
        self.url = f"redis://127.0.0.1:{self.port}/0"
        self.start()

    def start(self):
        command = [REDIS, "--port", str(self.port), "--bind", "127.0.0.1", "--save", ""]
        self.process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
        wait_for(self._answers)

    def close(self):
        self.process.kill()
        self.process.wait()

    def _answers(self):
        with suppress(redis.ConnectionError):
            return redis.Redis.from_url(self.url).ping()


if __name__ == "__main__":
    with ExitStack() as stack:
        database, broker = stack.enter_context(closing(Postgres())), stack.enter_context(closing(Redis()))
        status = subprocess.call(
            sys.argv[1:], env=os.environ | {"DATABASE_URL": database.url, "CELERY_BROKER_URL": broker.url}
        )
    sys.exit(status)
