import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from checker.corpus.sources import delete_sources
from checker.models import Batch, Check, CheckText, Job
from tests.documents import make_docx
from tests.helpers import HONEST, PRINTING, RIVER, checked, make_library, run_jobs


@pytest.fixture
def client(client_of, owner):
    return client_of(owner)


def send(client, page, *libraries, **fields):
    data = {"sensitivity": "standard", "libraries": [library.pk for library in libraries], **fields}
    return client.post(reverse(page), data, follow=True)


def test_a_queued_check_shows_its_place_and_that_no_worker_runs(client, library):
    send(client, "paste", library, text=HONEST)
    page = send(client, "paste", library, text=RIVER).text
    assert "Place in the queue: 2" in page
    assert "No worker is running" in page


def test_a_bad_file_gets_its_cause_and_the_rest_of_the_batch_goes_on(client, library):
    contents = {"good.docx": make_docx(RIVER), "empty.txt": b"", "photo.png": b"\x89PNG\r\n\x1a\n" + bytes(99)}
    send(client, "home", library, files=[SimpleUploadedFile(*each) for each in contents.items()])
    run_jobs()
    good, empty, photo = Check.objects.order_by("pk")
    assert (good.state, good.ratio) == ("done", 1)
    assert [(check.state, check.ratio) for check in (empty, photo)] == [("failed", None)] * 2
    assert empty.error != photo.error
    assert "is empty" in client.get(good.batch.get_absolute_url()).text


def test_only_the_chosen_libraries_are_searched(client, library):
    other = make_library("Other", {"zongzi.txt": HONEST})
    send(client, "paste", other, text=RIVER)
    send(client, "paste", library, other, text=RIVER)
    run_jobs()
    assert list(Check.objects.order_by("pk").values_list("ratio", flat=True)) == [0, 1]


def test_no_library_or_a_strangers_is_refused(client, library, stranger):
    assert "nothing to check against" in send(client, "paste", text=RIVER).text
    assert (
        send(client, "paste", make_library("Theirs", {"a.txt": RIVER}, owner=stranger), text=RIVER).status_code == 400
    )
    assert not Check.objects.exists()


def test_a_corpus_emptied_while_a_check_waits_fails_it(client, library):
    send(client, "paste", library, text=RIVER)
    delete_sources(library.sources.all())
    run_jobs()
    assert "nothing to check against" in client.get(Check.objects.get().get_absolute_url()).text


def test_a_deleted_source_stops_matching_and_its_old_report_opens(client, owner, library):
    old = checked(owner, RIVER, library)
    delete_sources(library.sources.filter(name="river.txt"))
    assert (old.ratio, checked(owner, RIVER, library).ratio) == (1, 0)
    assert client.get(reverse("report", args=[old.pk])).status_code == 200


def test_pasted_text_may_hold_control_characters_or_look_like_a_file(client, library):
    send(client, "paste", library, text=f"%PDF-1.7\0\r\n{RIVER}")
    run_jobs()
    assert Check.objects.get().ratio > 0.9


def test_two_documents_are_compared_without_a_corpus(client):
    send(client, "compare", first_text=RIVER, second_file=SimpleUploadedFile("b.docx", make_docx(PRINTING + RIVER)))
    send(client, "compare", first_text=RIVER, second_file=SimpleUploadedFile("blank.txt", b""))
    run_jobs()
    good, bad = Check.objects.order_by("pk")
    assert good.ratio == 1
    assert "blank.txt: " in client.get(bad.get_absolute_url()).text


def test_cancel_retry_search_and_delete(client, library, settings, django_capture_on_commit_callbacks):
    send(client, "paste", library, text=RIVER, name="河道")
    check = Check.objects.get()
    client.post(reverse("check_cancel", args=[check.pk]))
    run_jobs()
    assert (Check.objects.get().state, Job.objects.count()) == ("cancelled", 0)
    client.post(reverse("check_retry", args=[check.pk]))
    run_jobs()
    assert Check.objects.get().ratio == 1
    assert check.get_absolute_url() in client.get(reverse("checks"), {"q": "河"}).text
    assert check.get_absolute_url() not in client.get(reverse("checks"), {"q": "湖"}).text
    with django_capture_on_commit_callbacks(execute=True):
        client.post(reverse("check_delete", args=[check.pk]))
    assert not Check.objects.exists()
    assert not list(settings.MEDIA_ROOT.glob("*/*"))


def test_a_retry_leaves_out_a_library_that_has_been_closed_since(client, library):
    send(client, "paste", library, text=RIVER)
    check = Check.objects.get()
    client.post(reverse("check_cancel", args=[check.pk]))
    library.everyone = False
    library.save()
    client.post(reverse("check_retry", args=[check.pk]))
    run_jobs()
    assert Check.objects.get().state == "failed"


def test_deleting_a_cross_check_leaves_no_text(client, settings):
    send(client, "home", cross="on", files=[SimpleUploadedFile(name, RIVER.encode()) for name in ("a.txt", "b.txt")])
    run_jobs()
    assert list(Check.objects.values_list("batch_ratio", flat=True)) == [1, 1]
    client.post(reverse("batch_delete", args=[Batch.objects.get().pk]))
    assert not Batch.objects.exists()
    assert not CheckText.objects.exists()
    assert not list(settings.CACHE_DIR.glob("batches/*/*"))


def test_a_batch_past_the_limit_is_refused_whole(client, library, settings, monkeypatch):
    monkeypatch.setattr("checker.checks.submit.MAX_BATCH_FILES", 2)
    page = send(client, "home", library, files=[SimpleUploadedFile(f"{n}.txt", b"text") for n in range(3)])
    assert "at most 2 files" in page.text
    assert not list(settings.MEDIA_ROOT.glob("*/*"))
