from django.urls import reverse

from checker.jobs.kinds import QUEUES
from checker.jobs.worker import WorkerProcess
from tests.helpers import RIVER, checked, make_library


def heard_from_worker():
    worker = WorkerProcess(QUEUES)
    worker.catch_up()
    worker.beat()


def test_health_needs_a_worker_with_a_model(client, db, settings, tmp_path):
    assert client.get("/health").status_code == 503
    heard_from_worker()
    assert client.get("/health").json()["ok"]
    settings.MODEL = str(tmp_path / "no-model")
    heard_from_worker()
    assert client.get("/health").status_code == 503


def test_a_missing_model_is_said_before_and_after_a_check(owner, library, client_of, settings, tmp_path):
    settings.MODEL = str(tmp_path / "no-model")
    heard_from_worker()
    assert "model is not available" in client_of(owner).get("/").text
    check = checked(owner, RIVER, library)
    assert (check.state, check.ratio) == ("failed", None)


def test_the_status_page_shows_workers_freshness_and_failures(owner, administrator, library, client_of):
    checked(owner, b"", library, name="secret plan.txt")
    heard_from_worker()
    make_library("Later", {"a.txt": RIVER})
    page = client_of(administrator).get(reverse("admin_status")).text
    assert all(words in page for words in ("CPU", "Changes to apply: 1", "is empty"))
    assert "secret plan" not in page
