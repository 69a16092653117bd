"""What each reader may see of a source, on the page and in every download."""

import io
import json
import zipfile

import pytest
from django.urls import reverse

from checker.models import Batch, Library, Report, Source
from checker.reports.data import report_data
from checker.reports.review import decide
from files import store
from files.readers.formats import read
from tests.documents import make_docx
from tests.helpers import make_library
from tests.reports.results import official, origin, passage, pdf_text, result, stored

WORDS, EXCERPT, CONTEXT = "我写下的这一句话与别人相似", "来源里面机密的那一句原话", "紧挨着它的上文"
SECRETS = (EXCERPT[:4], "Title", "Writer", "file-")
DOCX = make_docx(f"开头。{WORDS}。")


def quoting(library, **fields):
    source = origin(library.sources.get().pk, library=library.pk, **fields)
    text = read(DOCX).text
    found = passage(text, WORDS, source, EXCERPT, "translation", at=len(CONTEXT))
    return result(text, [found], [source], format="docx", stock=[passage(text, "开头", source, EXCERPT, best=False)])


def everything(client, check, user):
    """All that the site gives this user of the report, by where it is given."""

    def get(name, *arguments):
        response = client.get(reverse(name, args=arguments))
        assert response.status_code == 200, name
        return response.getvalue()

    def unzipped(content):
        archive = zipfile.ZipFile(io.BytesIO(content))
        return [archive.read(name) for name in archive.namelist() if "styles" not in name and "docProps" not in name]

    shown = {
        "page": get("report", check.pk).decode(),
        "pane": get("report_match", check.pk, "1").decode(),
        "stock": get("report_match", check.pk, "s1").decode(),
        "word": b"".join(part for part in unzipped(get("report_word", check.pk)) if b"<w:comments" in part).decode(),
        "data": json.dumps(report_data(check, user), ensure_ascii=False, default=str),
        **{kind: pdf_text(get("report_pdf", check.pk, kind)) for kind in ("summary", "full", "side-by-side")},
    }
    if check.batch_id:
        shown["excel"] = b"".join(
            part for part in unzipped(get("batch_excel", check.batch_id)) if b"Titles" not in part
        ).decode()
        shown["zip"] = pdf_text(unzipped(get("batch_pdfs", check.batch_id))[0])
    return shown


def in_batch(user, result):
    return stored(user, result, file=store.save(DOCX), batch=Batch.objects.create(owner=user, name="Class"))


@pytest.fixture
def archive(db):
    return make_library("Archive", {"a.txt": CONTEXT + EXCERPT})


@pytest.mark.parametrize("when", ["at the check", "since"])
def test_a_confidential_library_gives_members_only_the_percentage(archive, owner, client_of, when):
    check = in_batch(owner, quoting(archive, confidential=when == "at the check"))
    Library.objects.update(confidential=when == "since", readable=True)
    shown = everything(client_of(owner), check, owner)
    assert {place: [secret for secret in (*SECRETS, CONTEXT) if secret in text] for place, text in shown.items()} == {
        place: [] for place in shown
    }
    assert "86.7%" in shown["page"] and "Confidential source" in shown["summary"]


def test_an_ordinary_library_gives_the_excerpt_and_no_more(archive, owner, client_of):
    shown = everything(client_of(owner), in_batch(owner, quoting(archive)), owner)
    assert all("Title" in text for text in shown.values())
    assert all(EXCERPT in shown[place] for place in ("page", "pane", "word", "data", "full", "side-by-side", "zip"))
    assert not any(CONTEXT in text for text in shown.values())


def test_context_is_for_those_who_may_read_the_source_while_it_lasts(archive, owner, client_of):
    Library.objects.update(readable=True)
    url = reverse("report_match", args=[stored(owner, quoting(archive)).pk, "1"])
    assert CONTEXT in client_of(owner).get(url).text
    Source.objects.all().delete()
    pane = client_of(owner).get(url).text
    assert CONTEXT not in pane and EXCERPT in pane


def test_a_reviewer_sees_the_evidence_and_the_author_not_even_the_reviewers_words(archive, owner, reviewer, client_of):
    check = official(reviewer, owner, quoting(archive, confidential=True), file=store.save(DOCX))
    decide(check, by=reviewer, verdict="confirm", match=1, reason="Taken from Title of Writer")
    assert EXCERPT in everything(client_of(reviewer), check, reviewer)["full"]
    assert not any(secret in text for text in everything(client_of(owner), check, owner).values() for secret in SECRETS)


def test_an_erased_source_keeps_its_figures(archive, owner, client_of):
    whole = quoting(archive)
    check = in_batch(owner, whole)
    Report.objects.update(data=whole.blanking(whole.origins).as_json())
    shown = everything(client_of(owner), check, owner)
    assert all("has erased" in shown[place] for place in ("pane", "full", "side-by-side", "word"))
    assert "86.7%" in shown["summary"]


def test_the_other_document_of_a_comparison_is_shown_in_context(owner, client_of):
    other = origin(0, "document", text=CONTEXT + EXCERPT)
    check = stored(owner, result(WORDS, [passage(WORDS, WORDS, other, EXCERPT, at=len(CONTEXT))], [other]))
    assert CONTEXT in client_of(owner).get(reverse("report", args=[check.pk])).text
