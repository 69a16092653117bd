"""A worker's hold on one job."""

import time
import uuid
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Self

from django.conf import settings
from django.db import transaction
from django.db.models import Expression, F, QuerySet
from django.db.models.functions import Now

from checker.models import Job


class LeaseLost(Exception):
    """The job was withdrawn, or has passed to another worker."""


def _in(seconds: float) -> Expression:
    # The database's clock, because hosts' clocks differ.
    return Now() + timedelta(seconds=seconds)


@dataclass(frozen=True)
class Lease:
    kind: str
    subject: int
    attempt: int
    token: uuid.UUID
    job: int
    began: float = field(default_factory=time.monotonic)

    @classmethod
    def take(cls, queues: Collection[str]) -> Self | None:
        """Take the job whose turn it is."""
        due = Job.objects.filter(queue__in=queues, due__lte=Now())
        while job := due.order_by("turn", "pk").first():
            token, attempt = uuid.uuid4(), job.attempts + 1
            unchanged = due.filter(pk=job.pk, attempts=job.attempts)
            if unchanged.update(token=token, attempts=attempt, again=False, due=_in(settings.LEASE_SECONDS)):
                return cls(job.kind, job.subject, attempt, token, job.pk)
        return None

    @property
    def _held(self) -> QuerySet[Job]:
        return Job.objects.filter(pk=self.job, token=self.token)

    def renew(self) -> bool:
        return bool(self._held.update(due=_in(settings.LEASE_SECONDS)))

    @contextmanager
    def commit(self) -> Iterator[None]:
        """A transaction that only the job's present holder can make."""
        with transaction.atomic():
            if not self.renew():
                raise LeaseLost
            yield

    def finish(self, *, more: bool) -> None:
        if more or not self._held.filter(again=False).delete()[0]:
            self._held.update(token=None, due=Now(), attempts=0, turn=F("turn") + 1)

    def retry(self, seconds: float) -> None:
        self._held.update(token=None, due=_in(seconds))

    def hand_back(self) -> None:
        """Give the job up without counting the attempt against it."""
        self._held.update(token=None, due=Now(), attempts=self.attempt - 1)
