from collections.abc import Callable
from datetime import datetime
from typing import Annotated, Any, Literal

from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from ninja import File, Form, Query, Router, UploadedFile
from pydantic import BaseModel, BeforeValidator, Field

from checker.api.errors import Conflict
from checker.api.receipts import KEY_HEADER
from checker.api.schemas import Body, Id, Listing, Name, Out, Page, page
from checker.api.submissions import ALL_LIBRARIES, Sensitivity, Settings, attempt_at, files_for, libraries_for
from checker.checks import submit
from checker.checks.manage import cancel_checks, remove, retry_check
from checker.checks.submit import Options, Work
from checker.models import Check
from checker.permissions import get_check, managed_checks, visible_checks
from files.errors import UserError, gettext_noop
from files.readers.limits import MAX_CHARACTERS
from files.web import Request, explain

router = Router(tags=["checks"])

TEXT_OR_FILE = gettext_noop("Give either “text” or “file”.")
NOT_RETRIED = gettext_noop("This check cannot be run again. Submit the file anew.")

State = Literal["queued", "running", "done", "received", "failed", "cancelled"]
Failure = Annotated[str | None, BeforeValidator(lambda stored: explain(stored) or None)]


class CheckOut(Out):
    id: int
    name: str
    state: State = Field(description="`received` is work that was handed in and has yet to be cross-checked.")
    progress: float = Field(description="From 0 to 1.")
    error: Failure = Field(description="Why it failed.")
    batch: int | None = Field(validation_alias="batch_id")
    assignment: int | None = Field(validation_alias="assignment_id")
    file: int | None = Field(validation_alias="document_id")
    created: datetime
    finished: datetime | None
    characters: int | None
    ratio: float | None = Field(description="Null until it is done.")
    corpus_ratio: float | None
    batch_ratio: float | None
    reviewed_ratio: float | None
    flagged: bool = Field(description="The report has integrity flags, such as hidden text.")


class CheckListing(Listing):
    state: State | Literal[""] = ""
    batch: int = Field(0, ge=0, le=2**53, description="Only those of this batch.")


class NewCheck(Body):
    text: str | None = Field(None, min_length=1, max_length=MAX_CHARACTERS)
    file: Id | None = Field(None, description="One of your files, in place of `text`.")
    name: Name = ""
    libraries: list[Id] = Field([], max_length=5000, description=ALL_LIBRARIES)
    sensitivity: Sensitivity = "standard"


class Comparison(BaseModel):
    sensitivity: Sensitivity = "standard"


@router.get("/checks", response=Page[CheckOut])
def list_checks(request: Request, listing: Query[CheckListing]) -> dict[str, Any]:
    """Your own, and those handed in to your assignments."""
    rows = visible_checks(request.user).filter(name__icontains=listing.q)
    chosen = {"state": listing.state, "batch": listing.batch}
    return page(request, listing, rows.filter(**{name: value for name, value in chosen.items() if value}))


@router.post("/checks", response={202: CheckOut}, openapi_extra=KEY_HEADER, summary="Check a text or a stored file")
def create_check(request: Request, response: HttpResponse, body: NewCheck) -> Check:
    if (body.text is None) == (body.file is None):
        raise UserError(TEXT_OR_FILE)

    def work() -> Work:
        if body.file is None:
            return submit.pasted(body.text or "", body.name)
        [document] = files_for(request.user, [body.file])
        name, data = submit.only_one(submit.kept([document]))
        return Work(body.name or name, data, document=document)

    return _submit(request, response, body, work)


@router.post("/checks/upload", response={202: CheckOut}, openapi_extra=KEY_HEADER, summary="Check an uploaded file")
def upload_check(request: Request, response: HttpResponse, file: File[UploadedFile], form: Form[Settings]) -> Check:
    """One document. A zip of several is a batch."""

    def work() -> Work:
        name, data = submit.only_one(submit.uploaded([file]))
        return Work(form.name or name, data)

    return _submit(request, response, form, work)


@router.post(
    "/comparisons", response={202: CheckOut}, openapi_extra=KEY_HEADER, summary="Check one file against another"
)
def create_comparison(
    request: Request,
    response: HttpResponse,
    file: File[UploadedFile],
    other: File[UploadedFile],
    form: Form[Comparison],
) -> Check:
    """Finds what `file` shares with `other`. It needs no library."""
    attempt = attempt_at(request, form, Options([]))

    def make() -> None:
        first, second = (Work(*submit.only_one(submit.uploaded([each]))) for each in (file, other))
        submit.submit_comparison(
            owner=request.user,
            work=first,
            other=second,
            sensitivity=form.sensitivity,
            accepted=lambda checks: attempt.sign(checks[0].pk),
        )

    return attempt.run(make, response, *_own(request))


@router.get("/checks/{int:id}", response=CheckOut)
def show_check(request: Request, id: int) -> Check:
    return get_check(request.user, id)


@router.post("/checks/{int:id}/cancel", response=CheckOut)
def cancel_check(request: Request, id: int) -> Check:
    """One that has ended stays as it is."""
    cancel_checks(Check.objects.filter(pk=_managed(request, id).pk))
    return get_check(request.user, id)


@router.post("/checks/{int:id}/retry", response=CheckOut, summary="Run a failed or cancelled check again")
def rerun_check(request: Request, id: int) -> Check:
    check = _managed(request, id)
    if not check.unfinished and not retry_check(check):
        raise Conflict(NOT_RETRIED)
    return check


@router.delete("/checks/{int:id}", response={204: None})
def delete_check(request: Request, id: int) -> None:
    remove(_managed(request, id), by=request.user)


def _submit(request: Request, response: HttpResponse, sent: NewCheck | Settings, work: Callable[[], Work]) -> Check:
    options = Options(libraries_for(request.user, sent.libraries), sent.sensitivity)
    attempt = attempt_at(request, sent, options)

    def make() -> None:
        submit.submit(
            owner=request.user, works=[work()], options=options, accepted=lambda checks: attempt.sign(checks[0].pk)
        )

    return attempt.run(make, response, *_own(request))


def _own(request: Request) -> tuple[QuerySet[Check], QuerySet[Check]]:
    own = Check.objects.filter(owner=request.user)
    return own, own.exclude(state__in=(Check.State.FAILED, Check.State.CANCELLED))


def _managed(request: Request, pk: int) -> Check:
    return get_object_or_404(managed_checks(request.user), pk=pk)
