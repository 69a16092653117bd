"""Keeps a retried submission from running twice."""

import hashlib
import json
from collections.abc import Callable
from datetime import timedelta
from typing import Any, TypeVar

from django.core.files.uploadedfile import UploadedFile
from django.db import IntegrityError
from django.db.models import Model, QuerySet
from django.http import HttpResponse
from django.utils import timezone

from checker.api.errors import Conflict
from checker.models import Receipt
from files.errors import gettext_noop
from files.web import Request

Made = TypeVar("Made", bound=Model)

KEYED = timedelta(days=1)
UNKEYED = timedelta(minutes=10)

KEY_REUSED = gettext_noop("This Idempotency-Key was used for another request. Give each submission its own.")
DELETED = gettext_noop("What was submitted under this Idempotency-Key has since been deleted.")

KEY_HEADER = {
    "parameters": [
        {
            "in": "header",
            "name": "Idempotency-Key",
            "schema": {"type": "string"},
            "description": "Any text of your own. For a day, a retry with it gets what the first try made.",
        }
    ]
}


class Attempt:
    """One try at a submission. Of tries that race, the database lets one `sign`, and the others roll back.

    With no key, the same request in the same `circumstances` is taken for a retry.
    """

    def __init__(self, request: Request, values: Any, circumstances: Any = None) -> None:
        given = request.headers.get("Idempotency-Key", "")
        # Of what the request says, not of its bytes: a client draws a new multipart boundary for each try.
        files = {name: list(map(_describe, uploads)) for name, uploads in request.FILES.lists()}
        self.fingerprint = _digest([request.path, values, files])
        self.user, self.keyed = request.user, bool(given)
        self.key = _digest(given or [self.fingerprint, circumstances])
        self.receipts = Receipt.objects.filter(user=self.user, key=self.key)
        self.made = 0

    def sign(self, made: int) -> None:
        """Call it inside the transaction that makes the thing."""
        until = timezone.now() + (KEYED if self.keyed else UNKEYED)
        Receipt.objects.create(user=self.user, key=self.key, fingerprint=self.fingerprint, made=made, until=until)
        self.made = made

    def run(
        self, make: Callable[[], Any], response: HttpResponse, among: QuerySet[Made], alive: QuerySet[Made]
    ) -> Made:
        """What `make` signs for, or what an earlier try did. With no key, only if that is still `alive`."""
        Receipt.objects.filter(until__lte=timezone.now()).delete()
        if not self.keyed:
            self.receipts.exclude(made__in=alive.values("pk")).delete()
        if not (receipt := self.receipts.first()):
            try:
                make()
                return among.get(pk=self.made)
            except IntegrityError:
                if not (receipt := self.receipts.first()):
                    raise
        if receipt.fingerprint != self.fingerprint:
            raise Conflict(KEY_REUSED)
        if not (earlier := among.filter(pk=receipt.made).first()):
            raise Conflict(DELETED)
        response["Idempotent-Replayed"] = "true"
        return earlier


def _describe(upload: UploadedFile) -> tuple[str | None, str]:
    content = hashlib.sha256()
    for chunk in upload.chunks():
        content.update(chunk)
    upload.seek(0)
    return upload.name, content.hexdigest()


def _digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()
