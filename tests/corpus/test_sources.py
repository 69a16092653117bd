"""Adding, finding, editing and deleting sources through the site."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from django.utils import timezone

from checker.jobs import runner
from checker.jobs.kinds import READ
from checker.jobs.lease import Lease
from checker.models import Change, Library, Source, Worker
from files.models import AuditEvent
from files.quotas import set_quota
from tests.documents import make_docx, make_zip
from tests.helpers import BEES, HONEST, PRINTING, RIVER, checked, make_library


@pytest.fixture
def admin(administrator, client_of):
    return client_of(administrator)


@pytest.fixture
def empty(db):
    return Library.objects.create(name="Theses")


def upload(client, library, files, **details):
    data = {"uploads": [SimpleUploadedFile(name, content) for name, content in files.items()], **details}
    return client.post(reverse("add_sources", args=[library.pk]), data, follow=True)


def read_uploads():
    while lease := Lease.take([READ]):
        runner.run(lease)


def listed(client, library, **query):
    return [source.title for source in client.get(reverse("library", args=[library.pk]), query).context["page"]]


def test_files_and_a_zip_become_sources_and_a_bad_file_says_why(admin, empty, owner):
    zipped = make_zip({"2023/印刷.txt": PRINTING.encode("gb18030"), "2023/空.txt": b""}, "gbk")
    page = upload(admin, empty, {"河道.docx": make_docx(RIVER), "old.zip": zipped}, year=2023, account="owner")
    assert "Waiting to be read: 3" in page.text
    assert "No worker is running" in page.text

    read_uploads()

    states = dict(empty.sources.values_list("title", "state"))
    assert states == {"河道": "ready", "印刷": "ready", "空": "failed"}
    assert set(empty.sources.values_list("year", "account")) == {(2023, owner.pk)}
    page = admin.get(reverse("library", args=[empty.pk]), {"state": "failed"})
    assert [source.title for source in page.context["page"]] == ["空"]
    assert "empty" in page.text
    assert "data-live" not in page.text
    assert AuditEvent.objects.get(action="corpus.add").username == "administrator"


def test_the_same_file_again_adds_nothing(admin, empty):
    upload(admin, empty, {"a.txt": RIVER.encode()})
    assert "1 document was in the library already" in upload(admin, empty, {"b.txt": RIVER.encode()}).text
    assert empty.sources.count() == 1


@pytest.mark.parametrize(
    ("files", "details", "cause"),
    [
        ({}, {}, "required"),
        ({"a.txt": b"a"}, {"account": "nobody"}, "No account has this username"),
        ({"a.txt": b"a"}, {"year": 20233}, "9999"),
        ({"a.txt": b"a", "b.txt": b"b"}, {"title": "One"}, "cannot share a title"),
    ],
)
def test_a_bad_upload_is_refused_with_its_cause(admin, empty, files, details, cause):
    page = upload(admin, empty, files, **details)
    assert (page.status_code, empty.sources.count()) == (400, 0)
    assert cause in page.text


def test_private_libraries_are_bounded_by_the_quota(owner, client_of):
    library = make_library("Mine", {"a.txt": BEES}, owner=owner)
    set_quota(owner, len(BEES) + 100)
    assert "no room" in upload(client_of(owner), library, {"a.zip": make_zip({"b": "b" * 60, "c": "c" * 60})}).text
    assert upload(client_of(owner), library, {"b.txt": b"b" * 100}).status_code == 200
    assert library.sources.count() == 2


def test_a_source_shows_as_indexing_until_every_worker_holds_it(admin, library):
    first = Change.objects.order_by("pk")[0]
    Worker.objects.create(name="slow", queues=["encode"], revision=first.pk, seen=timezone.now())
    page = admin.get(reverse("library", args=[library.pk]))
    assert page.context["indexing_ids"] == set(library.sources.exclude(pk=first.source).values_list("pk", flat=True))
    assert "Being indexed: 2" in page.text


def test_search_needs_every_word_in_some_field(admin, library):
    library.sources.filter(title="river").update(author="王芳", year=2021)
    library.sources.filter(title="bees").update(author="王芳", title="100% Bees")
    assert listed(admin, library, q="王芳") == ["100% Bees", "river"]
    assert listed(admin, library, q="王芳 2021") == ["river"]
    assert listed(admin, library, q="PRINT") == ["printing"]
    assert listed(admin, library, q="%") == ["100% Bees"]
    assert listed(admin, library, q="\0²²²²") == []


def test_the_list_takes_the_same_queries_at_any_size(admin, library, django_assert_max_num_queries):
    Source.objects.bulk_create(Source(library=library, title=f"t{n}", digest=str(n)) for n in range(120))
    with django_assert_max_num_queries(14):
        assert len(listed(admin, library)) == 50


def test_details_are_edited_and_stay_text(admin, library, owner):
    source = library.sources.get(title="river")
    details = {"title": "<b>河道</b>", "author": "王芳", "year": 2020, "account": "owner"}
    page = admin.post(reverse("edit_source", args=[source.pk]), details, follow=True)
    source.refresh_from_db()
    assert (source.title, source.author, source.year, source.account) == ("<b>河道</b>", "王芳", 2020, owner)
    assert "<b>" not in page.text
    assert RIVER in page.text


def test_an_owner_can_claim_a_source_but_name_no_other_account(owner, stranger, client_of):
    library = make_library("Mine", {"a.txt": BEES}, owner=owner)
    url = reverse("edit_source", args=[library.sources.get().pk])
    client_of(owner).post(url, {"title": "a", "account": "stranger"})
    assert library.sources.get().account is None
    client_of(owner).post(url, {"title": "a", "mine": "on"})
    assert library.sources.get().account == owner
    library.sources.update(account=stranger)
    client_of(owner).post(url, {"title": "b", "mine": "on"})
    assert library.sources.get(title="b").account == stranger


def test_ticked_sources_are_deleted_from_this_library_only(admin, library, owner):
    private = make_library("Mine", {"a.txt": HONEST}, owner=owner)
    ticked = [library.sources.get(title="river").pk, private.sources.get().pk]
    admin.post(reverse("delete_sources", args=[library.pk]), {"sources": ticked})
    assert listed(admin, library) == ["bees", "printing"]
    assert private.sources.exists()


def test_deleting_all_that_a_search_found_spares_later_arrivals(admin, library):
    newest = library.sources.latest("pk").pk
    Source.objects.create(library=library, title="printing again", digest="later")
    admin.post(reverse("delete_sources", args=[library.pk], query={"q": "ri"}), {"through": newest})
    assert listed(admin, library) == ["printing again", "bees"]


def test_a_deleted_source_stops_matching_and_old_reports_still_open(admin, library, owner, client_of):
    before = checked(owner, RIVER, library)
    admin.post(reverse("delete_sources", args=[library.pk]), {"sources": library.sources.get(title="river").pk})
    assert (before.ratio, checked(owner, RIVER, library).ratio) == (1, 0)
    assert client_of(owner).get(before.get_absolute_url(), follow=True).status_code == 200


def test_an_administrator_erases_a_source_from_reports_too(admin, library, owner):
    check = checked(owner, RIVER, library)
    admin.post(reverse("erase_source", args=[library.sources.get(title="river").pk]))
    check.refresh_from_db()
    assert listed(admin, library) == ["bees", "printing"]
    assert check.ratio == 1
    assert RIVER[:20] not in str(check.report.data["matches"])


def test_samples_load_once_whatever_the_language(admin):
    admin.post(reverse("load_samples"))
    count = Source.objects.count()
    admin.post(reverse("load_samples"), headers={"accept-language": "zh-hans"})
    assert Library.objects.get().sources.count() == count > 0
    assert Source.objects.get(name="sleep-and-memory.txt").title == "Sleep and Memory"
