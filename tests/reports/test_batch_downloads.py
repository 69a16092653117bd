import io
import zipfile
from dataclasses import replace

import openpyxl
import pytest
from django.urls import reverse

from checker.models import Batch, Check
from checker.reports.downloads import excel_response, pdfs_response
from checker.reports.review import decide
from files.readers import refusals
from tests.reports.results import SETUP, official, origin, pdf_text, stored
from tests.reports.test_figures import A, paper


@pytest.fixture
def batch(reviewer):
    return Batch.objects.create(owner=reviewer, name="三班/作业")


def rows(response, sheet="Results"):
    heads, *rest = openpyxl.load_workbook(io.BytesIO(response.content))[sheet].iter_rows()
    return [{head.value: cell for head, cell in zip(heads, row, strict=True)} for row in rest]


def fail(batch, name):
    Check.objects.create(
        owner=batch.owner, batch=batch, name=name, sections=[], state="failed", error=refusals.empty().as_json()
    )


def test_the_sheet_has_each_reports_figures_and_a_cause_where_there_is_none(batch, reviewer, client_of):
    check = stored(reviewer, paper(), batch=batch, name="a.txt")
    decide(check, by=reviewer, verdict="dismiss", match=2, ground="different")
    fail(batch, "b.txt")
    response = client_of(reviewer).get(reverse("batch_excel", args=[batch.pk]))
    done, failed = ({head: cell.value for head, cell in row.items()} for row in rows(response))
    assert (done["Total similarity"], done["Total before review"]) == pytest.approx((30 / 61, 40 / 61))
    assert (done["Characters"], done["Report number"]) == (61, check.report.number)
    assert "Similar within the batch" not in done
    assert (failed["Total similarity"], failed["Remarks"]) == (None, str(refusals.empty()))
    assert [row["Characters"].value for row in rows(response, "Sources")] == [20, 10, 8]


def test_a_cross_check_has_its_two_figures_apart(batch, reviewer, client_of):
    Batch.objects.update(cross=True)
    stored(reviewer, paper(setup=replace(SETUP, cross=True)), batch=batch)
    [row] = rows(client_of(reviewer).get(reverse("batch_excel", args=[batch.pk])))
    assert (row["Similar to the libraries"].value, row["Similar within the batch"].value) == pytest.approx((40 / 61, 0))


@pytest.mark.parametrize("name", ["=1+1", "+1", "@SUM(A1)", "#N/A", "007"])
def test_no_cell_is_a_formula(batch, reviewer, client_of, name):
    stored(
        reviewer,
        replace(paper(), origins=paper().origins | {A.key: origin(1, title=name + "\x01")}),
        batch=batch,
        name=name,
    )
    response = client_of(reviewer).get(reverse("batch_excel", args=[batch.pk]))
    cells = rows(response)[0]["Document"], rows(response, "Sources")[0]["Source"]
    assert [(cell.data_type, cell.value) for cell in cells] == [("s", name)] * 2


def test_the_zip_streams_numbers_clashes_and_lists_what_is_missing(batch, reviewer, client_of):
    for name in ("张三/作业.docx", "张三/作业.txt", "../../A.txt", "a.doc"):
        stored(reviewer, paper(), batch=batch, name=name)
    fail(batch, "empty.docx")
    response = client_of(reviewer).get(reverse("batch_pdfs", args=[batch.pk]), headers={"Accept-Language": "en"})
    assert response.streaming
    archive = zipfile.ZipFile(io.BytesIO(response.getvalue()))
    *pdfs, missing = archive.namelist()
    assert sorted(name.lower() for name in pdfs) == ["a (2).pdf", "a.pdf", "张三/作业 (2).pdf", "张三/作业.pdf"]
    assert all("Total similarity" in pdf_text(archive.read(name)) for name in pdfs)
    assert archive.read(missing).decode("utf-8-sig").startswith("empty.docx\tFailed\t")


def test_official_work_is_named_by_its_author_and_others_work_stays_out(reviewer, owner, stranger):
    owner.first_name = "张伟"
    owner.save()
    official(reviewer, owner, paper())
    stored(stranger, paper())
    [row] = rows(excel_response(Check.objects.all(), reviewer, "all"))
    assert row["Author"].value == "张伟 (owner)"
    archive = zipfile.ZipFile(io.BytesIO(pdfs_response(Check.objects.all(), reviewer, "all").getvalue()))
    assert archive.namelist() == ["张伟 (owner) - essay.pdf"]
