from collections import defaultdict
from dataclasses import replace
from datetime import datetime
from itertools import chain
from typing import Any

from django.db.models import Count
from django.http import HttpResponse
from ninja import File, Form, Query, Router, UploadedFile
from pydantic import Field

from checker.api.receipts import KEY_HEADER
from checker.api.schemas import Listing, Out, Page, page
from checker.api.submissions import FormIds, Settings, attempt_at, files_for, libraries_for
from checker.checks import submit
from checker.checks.manage import cancel_checks, remove
from checker.models import Batch, Check
from checker.permissions import get_batch, managed_checks
from files.web import Request

router = Router(tags=["batches"])


class BatchOut(Out):
    id: int
    name: str
    cross: bool
    assignment: int | None = Field(validation_alias="assignment_id")
    created: datetime
    finished: bool = Field(description="None of its checks is queued or running.")
    states: dict[str, int] = Field(description="How many of its checks are in each state.")


class NewBatch(Settings):
    stored: FormIds = Field([], description="Files of yours, beside or in place of uploads.")
    cross: bool = Field(False, description="Also check the documents against each other.")
    corpus: bool = Field(True, description="With false, a cross-check uses no library.")


@router.get("/batches", response=Page[BatchOut])
def list_batches(request: Request, listing: Query[Listing]) -> dict[str, Any]:
    rows = Batch.objects.filter(owner=request.user, name__icontains=listing.q).defer("template")
    return page(request, listing, rows, _described)


@router.post("/batches", response={202: BatchOut}, openapi_extra=KEY_HEADER, summary="Check many files")
def create_batch(
    request: Request,
    response: HttpResponse,
    form: Form[NewBatch],
    files: File[list[UploadedFile]] = [],  # noqa: B006
    template: File[UploadedFile] = None,  # type: ignore[assignment]
) -> dict[str, Any]:
    """Documents or zips. One that cannot be read fails alone. The template's text counts nowhere."""
    user = request.user
    libraries = libraries_for(user, form.libraries) if form.corpus else []
    options = submit.Options(libraries, form.sensitivity, cross=form.cross)
    attempt = attempt_at(request, form, options)

    def accepted(checks: list[Check]) -> None:
        attempt.sign((checks[0].batch or _batch_of_one(checks[0], form.name)).pk)

    def make() -> None:
        works = chain(submit.uploaded(files), submit.kept(files_for(user, form.stored)))
        full = replace(options, template=submit.template_text(template) if template is not None else None)
        submit.submit(owner=user, works=works, options=full, name=form.name, accepted=accepted)

    own = Batch.objects.filter(owner=user)
    return _described([attempt.run(make, response, own, own.exclude(checks__state=Check.State.CANCELLED))])[0]


@router.get("/batches/{int:id}", response=BatchOut)
def show_batch(request: Request, id: int) -> dict[str, Any]:
    """Its checks are at `/checks?batch=ID`."""
    return _described([get_batch(request.user, id)])[0]


@router.post("/batches/{int:id}/cancel", response=BatchOut)
def cancel_batch(request: Request, id: int) -> dict[str, Any]:
    batch = get_batch(request.user, id)
    cancel_checks(managed_checks(request.user).filter(batch=batch))
    return _described([batch])[0]


@router.delete("/batches/{int:id}", response={204: None})
def delete_batch(request: Request, id: int) -> None:
    remove(get_batch(request.user, id), by=request.user)


def _batch_of_one(check: Check, name: str) -> Batch:
    """A page takes one file for a single check of one's own work. A script wants a batch however many it sent."""
    batch = Batch.objects.create(owner=check.owner, name=name or check.name[-200:])
    Check.objects.filter(pk=check.pk).update(batch=batch, author=None)
    return batch


def _described(batches: list[Batch]) -> list[dict[str, Any]]:
    states: dict[int, dict[str, int]] = defaultdict(dict)
    for batch, state, count in (
        Check.objects.filter(batch__in=batches).values_list("batch", "state").annotate(Count("pk"))
    ):
        states[batch][state] = count
    return [
        vars(batch) | {"states": states[batch.pk], "finished": states[batch.pk].keys().isdisjoint(Check.UNFINISHED)}
        for batch in batches
    ]
