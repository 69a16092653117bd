"""A retried submission does not run twice."""

import pytest
from django.utils import timezone

from checker.checks import submit
from checker.models import Check, Job, Receipt
from files import services
from files.models import Document
from tests.api.conftest import Program
from tests.api.uploads import upload
from tests.helpers import BEES, RIVER, make_library

pytestmark = pytest.mark.usefixtures("library")

SUBMISSIONS = {
    "text": lambda api, key, text: api.post("/checks", key, text=text),
    "upload": lambda api, key, text: api.form("/checks/upload", key, file=upload("a.txt", text)),
    "comparison": lambda api, key, text: api.form(
        "/comparisons", key, file=upload("a", RIVER), other=upload("b", text)
    ),
    "batch": lambda api, key, text: api.form("/batches", key, files=[upload("a.txt", text)]),
}
each_kind = pytest.mark.parametrize("send", SUBMISSIONS.values(), ids=SUBMISSIONS)


def stored(settings):
    return [path for path in settings.MEDIA_ROOT.rglob("*") if path.is_file()]


@each_kind
@pytest.mark.parametrize("key", ["k", ""])
def test_a_retry_gets_what_the_first_try_made(api, send, key):
    first, second = send(api, key, RIVER), send(api, key, RIVER)
    assert (first.status_code, first.json()) == (second.status_code, second.json())
    assert ("Idempotent-Replayed" in first, "Idempotent-Replayed" in second) == (False, True)
    assert Check.objects.count() == Job.objects.count() == 1
    assert send(api, key, BEES).status_code == (409 if key else 202)


@pytest.mark.parametrize("key", ["k", ""])
def test_a_retry_that_overtakes_the_first_try_leaves_one_check_and_one_file(api, monkeypatch, settings, key):
    send, original, overtaking = SUBMISSIONS["text"], submit.submit, []

    def overtaken(**arguments):
        monkeypatch.undo()
        overtaking.append(send(api, key, RIVER))
        return original(**arguments)

    monkeypatch.setattr(submit, "submit", overtaken)
    assert send(api, key, RIVER).json() == overtaking[0].json()
    assert Check.objects.count() == Job.objects.count() == len(stored(settings)) == 1


def test_racing_uploads_under_one_key_leave_one_file(api, monkeypatch):
    original = services.upload

    def overtaken(**arguments):
        monkeypatch.undo()
        api.form("/files", "k", file=upload("a.txt", RIVER))
        return original(**arguments)

    monkeypatch.setattr(services, "upload", overtaken)
    assert api.form("/files", "k", file=upload("a.txt", RIVER)).json()["id"] == Document.objects.get().pk


def test_keys_are_each_users_own_and_lapse(api, stranger):
    ids = {program.post("/checks", "k", text=RIVER).json()["id"] for program in (api, Program(stranger))}
    Receipt.objects.update(until=timezone.now())
    assert len(ids | {api.post("/checks", "k", text=BEES).json()["id"]}) == 3


def test_a_refused_try_does_not_use_up_its_key_and_a_deleted_check_is_not_revived(api):
    assert api.post("/checks", "k", file=99).status_code == 400
    api.delete(f"/checks/{api.post('/checks', 'k', text=RIVER).json()['id']}")
    assert "since been deleted" in api.post("/checks", "k", text=RIVER).json()["error"]["message"]


def test_without_a_key_a_changed_corpus_or_a_cancelled_check_means_a_new_check(api):
    first = api.post("/checks", text=RIVER).json()["id"]
    make_library("More", {"more.txt": BEES})
    second = api.post("/checks", text=RIVER).json()["id"]
    api.post(f"/checks/{second}/cancel")
    assert len({first, second, api.post("/checks", text=RIVER).json()["id"]}) == 3
