from typing import Any, Literal

from django.http import HttpResponseBase
from ninja import Router
from pydantic import ConfigDict, Field

from checker.api.errors import Conflict
from checker.api.schemas import NO_NUL, Body, Id, Out, download
from checker.models import Check
from checker.permissions import get_batch, get_check
from checker.reports import downloads
from checker.reports.data import report_data
from checker.reports.review import LONGEST_REASON, decide
from files.errors import gettext_noop
from files.web import Request

router = Router(tags=["reports"])

NO_REPORT = gettext_noop("The check has no report, since its state is “%(state)s”.")

PdfKind = Literal["summary", "full", "side-by-side"]
_OFFICE = "application/vnd.openxmlformats-officedocument."


class Open(Out):
    """Describes the fields that most programs need, and passes the rest on."""

    model_config = ConfigDict(extra="allow")


class Passage(Open):
    start: int = Field(description="In code points of the report's `text`.")
    end: int = Field(description="Exclusive.")
    source: str
    source_key: str = Field(description="The `key` of one of the report's `sources`.")
    source_start: int
    source_end: int
    excerpt: str = Field(description="Empty where the source is withheld or erased.")
    kind: Literal["verbatim", "edited", "paraphrase", "translation"]
    cosine: float | None
    euclidean: float | None
    manhattan: float | None


class Match(Passage):
    number: int
    verdict: str | None = Field(description="A reviewer's standing decision.")
    other_sources: list[Passage]


class ReportSource(Open):
    key: str
    name: str
    title: str
    withheld: bool = Field(description="It is in a confidential library, so its name and text are left out.")
    ratio: float


class Figures(Open):
    ratio: float
    without_citations: float
    without_own: float
    largest_source: float


class Report(Figures):
    number: str
    verification_url: str
    official: bool
    document: str
    characters: int
    reviewed: Figures | None = Field(description="The figures after review, once there has been one.")
    text: str
    sources: list[ReportSource]
    matches: list[Match]
    stock: list[Passage] = Field(description="Stock wording, which is set apart and counts in no figure.")
    sections: list[dict[str, Any]]
    flags: list[dict[str, Any]]


class NewDecision(Body):
    verdict: Literal["confirm", "dismiss", "undo"]
    match: Id | None = Field(None, description="A match's `number`. Left out, it is about all of `source`.")
    source: str = Field(
        "", max_length=40, pattern=NO_NUL, description="A source's `key`. Left out, all of the match's."
    )
    ground: Literal["different", "cited", "own", "common", "other"] = "other"
    reason: str = Field("", max_length=LONGEST_REASON, description="Needed to dismiss on the ground `other`.")


class Decided(Out):
    ratio: float = Field(description="The total that the decision leaves.")


@router.get("/checks/{int:id}/report", response=Report)
def show_report(request: Request, id: int) -> dict[str, Any]:
    """409 until the check is done."""
    return report_data(_finished(request, id), request.user)


@router.get("/checks/{int:id}/report/pdf", openapi_extra=download("application/pdf"))
def download_pdf(request: Request, id: int, kind: PdfKind = "full") -> HttpResponseBase:
    return downloads.pdf_response(_finished(request, id), request.user, kind)


@router.get("/checks/{int:id}/report/word", openapi_extra=download(_OFFICE + "wordprocessingml.document"))
def download_word(request: Request, id: int) -> HttpResponseBase:
    """The submitted .docx with its matches marked."""
    return downloads.word_response(_finished(request, id), request.user)


@router.post("/checks/{int:id}/report/decisions", response={201: Decided}, summary="Confirm or dismiss a match")
def add_decision(request: Request, id: int, body: NewDecision) -> Any:
    """For the check's reviewer."""
    return decide(_finished(request, id), by=request.user, origin=body.source, **body.model_dump(exclude={"source"}))


@router.get("/batches/{int:id}/excel", openapi_extra=download(_OFFICE + "spreadsheetml.sheet"))
def download_excel(request: Request, id: int) -> HttpResponseBase:
    batch = get_batch(request.user, id)
    return downloads.excel_response(batch.checks.all(), request.user, batch.name)


@router.get("/batches/{int:id}/pdfs", openapi_extra=download("application/zip"))
def download_pdfs(request: Request, id: int, kind: PdfKind = "full") -> HttpResponseBase:
    batch = get_batch(request.user, id)
    return downloads.pdfs_response(batch.checks.all(), request.user, batch.name, kind)


def _finished(request: Request, pk: int) -> Check:
    check = get_check(request.user, pk)
    if check.state != Check.State.DONE:
        raise Conflict(NO_REPORT, state=check.state)
    return check
