"""PostgreSQL, Redis and S3 storage, with processes that share no folder."""

import subprocess
import sys
from contextlib import closing, suppress

import boto3
import pytest
from botocore.exceptions import EndpointConnectionError

from tests import servers
from tests.live import Site, need
from tests.operations.scenes import QUICK, act, kill, outcome, submit_texts, wait_until_running
from tests.servers import free_port, new_database, wait_for

pytestmark = pytest.mark.once


@pytest.fixture(scope="module")
def postgres():
    need(servers.POSTGRES, "PostgreSQL")
    with closing(servers.Postgres()) as server:
        yield server


@pytest.fixture(scope="module")
def redis():
    need(servers.REDIS, "Redis")
    with closing(servers.Redis()) as server:
        yield server


@pytest.fixture(scope="module")
def bucket():
    port = free_port()
    server = subprocess.Popen([sys.executable, "-m", "moto.server", "-p", str(port)], stderr=subprocess.DEVNULL)
    endpoint = f"http://127.0.0.1:{port}"
    client = boto3.client("s3", "us-east-1", endpoint_url=endpoint, aws_access_key_id="a", aws_secret_access_key="b")

    def create():
        with suppress(EndpointConnectionError):
            return client.create_bucket(Bucket="duizhao")

    wait_for(create)
    keys = {"AWS_ACCESS_KEY_ID": "a", "AWS_SECRET_ACCESS_KEY": "b", "AWS_DEFAULT_REGION": "us-east-1"}
    yield {"DUIZHAO_S3_BUCKET": "duizhao", "DUIZHAO_S3_ENDPOINT": endpoint, **keys}
    server.kill()
    server.wait()


@pytest.fixture
def site(tmp_path, postgres, redis, bucket):
    site = Site(
        tmp_path / "web", DATABASE_URL=new_database(postgres.url), CELERY_BROKER_URL=redis.url, **bucket, **QUICK
    )
    yield site
    site.stop()


def start_host(site, name, *arguments):
    return site.start("worker", *arguments, DUIZHAO_DATA_DIR=str(site.folder.parent / name))


def test_two_workers_share_the_main_job_and_outlive_their_servers(site, postgres, redis):
    site.run("migrate")
    first, second = start_host(site, "first"), start_host(site, "second", "--queues", "encode")
    wait_for(lambda: len(site.query("SELECT 1 FROM checker_worker WHERE device <> ''")) == 2)
    act(site, "from tests.documents import *\nadd_uploads(library, [Member('a.docx', make_docx(HONEST))])")
    wait_for(lambda: site.query("SELECT 1 FROM checker_source WHERE name = 'a.docx' AND state = 'ready'"))
    checks = submit_texts(site, "long_essay(), long_essay(), HONEST")
    undisturbed = outcome(site, checks[0])
    assert [outcome(site, check) for check in checks] == [undisturbed, undisturbed, ("done", 1, 1)]

    # The second never read an upload, so what it finds came from the database alone.
    kill(first)
    redis.close()
    [unannounced] = submit_texts(site, "HONEST")
    redis.start()
    assert outcome(site, unannounced) == ("done", 1, 1)

    kill(second)
    [interrupted] = submit_texts(site, "long_essay()")
    third = start_host(site, "third")
    wait_until_running(site, interrupted)
    postgres.crash()
    postgres.start()
    assert outcome(site, interrupted) == undisturbed
    assert third.poll() is None
    assert not (site.folder / "data" / "files").exists()


def test_while_the_database_is_down_the_site_says_so(site, postgres):
    def answers():
        for path in ("/", "/api/v1/me", "/health"):
            status, body = site.fetch(path, {"Cookie": f"sessionid={'s' * 32}", "Authorization": "Bearer any"})
            yield status, "database is not answering" in body or '"database": false' in body

    site.serve("--no-worker")
    postgres.crash()
    try:
        assert list(answers()) == [(503, True)] * 3
    finally:
        postgres.start()
    assert list(answers()) == [(200, False), (401, False), (503, False)]


def test_a_backup_moves_a_site_from_sqlite_to_postgresql_and_s3(site, tmp_path):
    old = Site(tmp_path / "old", DATABASE_URL="", CELERY_BROKER_URL="")
    old.run("migrate")
    act(old, "checked(owner, RIVER + '\\0' + HONEST, library); check(PRINTING)")
    (old.folder / "data" / "models" / "ours").mkdir(parents=True)
    (old.folder / "data" / "models" / "ours" / "weights").write_bytes(b"trained")
    old.run("backup", tmp_path / "site.zip")
    site.run("restore", tmp_path / "site.zip")

    show = "print([(r.number, r.data, r.subject.created, r.subject.owner.password) for r in Report.objects.all()])"
    assert site.python(show) == old.python(show) != "[]"
    assert (site.folder / "data" / "models" / "ours" / "weights").read_bytes() == b"trained"
    [added] = submit_texts(site)
    start_host(site, "worker")
    assert (added, outcome(site, 2), outcome(site, 3)) == (3, ("done", 1, 1), ("done", 1, 1))
