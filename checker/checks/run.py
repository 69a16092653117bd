"""What a worker does for a check."""

import time
from typing import cast

from django.db.models import QuerySet
from django.utils import timezone

from checker import workbench
from checker.checks import peers
from checker.checks.examine import Plan, examine
from checker.checks.submit import lane_of, read_named
from checker.checks.targets import Corpus, OtherDocument
from checker.engine.findings import Sensitivity
from checker.engine.index import DamagedIndex
from checker.jobs.lease import Lease, LeaseLost
from checker.jobs.queue import enqueue
from checker.models import Check, CheckText, Library, Quote, Report
from checker.reports.result import Result
from checker.reports.totals import totals
from files import store
from files.errors import UserError
from files.readers.formats import read_text
from files.readers.reading import Reading
from files.readers.sandbox import read_isolated

PROGRESS_SECONDS = 0.4
STEP_SECONDS = 0.5


def run_check(lease: Lease) -> None:
    with lease.commit():
        if not _unfinished(pk=lease.subject).update(state=Check.State.RUNNING, progress=0):
            return
        check = Check.objects.get(pk=lease.subject)
    reading = read_check(check)
    if check.assignment_id and not check.libraries and not (check.batch and check.batch.cross):
        with lease.commit():
            _unfinished(pk=check.pk).update(state=Check.State.RECEIVED, finished=timezone.now())
        return
    bench = workbench.for_check(check)
    try:
        result = examine(bench, check.name, reading, plan_for(check), _Progress(lease))
    except DamagedIndex:
        peers.forget(check.batch_id or 0)
        raise
    with lease.commit():
        _store(check, result)
        lease.finish(more=False)


def fail_check(check: int, error: UserError) -> None:
    _unfinished(pk=check).update(state=Check.State.FAILED, error=error.as_json(), finished=timezone.now())


def read_batch(lease: Lease) -> bool:
    """Read every document of a cross-check before any is checked, so that order cannot matter."""
    deadline = time.monotonic() + STEP_SECONDS
    for check in _unread(lease.subject)[:200]:
        try:
            reading = read_check(check)
        except UserError as error:
            with lease.commit():
                _fail_reading(check, error)
        else:
            with lease.commit():
                CheckText.objects.create(subject=check, reading=reading.as_json())
        if time.monotonic() > deadline or lease.attempt > 1:
            break
    with lease.commit():
        if _unread(lease.subject).exists():
            return True
        if queued := list(Check.objects.filter(batch=lease.subject, state=Check.State.QUEUED).order_by("pk")):
            enqueue("check", [check.pk for check in queued], lane=lane_of(queued[0]))
    return False


def fail_batch(batch: int, error: UserError) -> bool:
    """Give up the document that was being read, and go on with the rest."""
    if check := _unread(batch).first():
        _fail_reading(check, error)
        return True
    for queued in _unfinished(batch=batch):
        fail_check(queued.pk, error)
    return False


def read_check(check: Check) -> Reading:
    if stored := CheckText.objects.filter(pk=check.pk).first():
        return Reading.from_json(stored.reading)
    data = store.read(check.file_key)
    return read_text(data.decode()) if check.pasted else read_isolated(data)


def plan_for(check: Check) -> Plan:
    sensitivity = cast(Sensitivity, check.sensitivity)
    if check.other_file:
        other = read_named(check.other_name, store.read(check.other_file))
        return Plan(sensitivity, check.sections, other=OtherDocument(check.other_name, other.text))
    holder = check.assignment or check.batch
    return Plan(
        sensitivity,
        check.sections,
        corpus=Corpus(check.libraries, check.author_id),
        peers=peers.peers_of(check) if check.batch and check.batch.cross else None,
        template=holder.template if holder else None,
    )


def _unfinished(**which: int) -> QuerySet[Check]:
    return Check.objects.filter(state__in=Check.UNFINISHED, **which)


def _unread(batch: int) -> QuerySet[Check]:
    """Cancelled ones too: the others are still checked against them."""
    return Check.objects.filter(batch=batch, read=None).exclude(state=Check.State.FAILED).order_by("pk")


def _fail_reading(check: Check, error: UserError) -> None:
    failed = {"state": Check.State.FAILED, "error": error.as_json(), "finished": timezone.now()}
    Check.objects.filter(pk=check.pk).update(**failed)


def _store(check: Check, result: Result) -> None:
    figures = totals(result)
    finished = _unfinished(pk=check.pk).update(
        state=Check.State.DONE,
        progress=1,
        finished=timezone.now(),
        characters=figures.characters,
        ratio=figures.ratio,
        corpus_ratio=figures.corpus_ratio,
        batch_ratio=figures.batch_ratio,
        flagged=bool(result.reading.flags),
    )
    if not finished:
        raise LeaseLost
    report = Report.objects.create(subject=check, data=result.as_json())
    of_the_site = set(Library.objects.filter(pk__in=check.libraries, owner=None).values_list("pk", flat=True))
    Quote.objects.bulk_create(
        Quote(
            report=report,
            origin=key,
            characters=figures.by_origin.get(key, 0),
            private=not check.assignment_id and origin.library not in of_the_site,
        )
        for key, origin in result.origins.items()
    )


class _Progress:
    """Records how far a check has come, now and then, and stops one that has been cancelled."""

    def __init__(self, lease: Lease) -> None:
        self.lease = lease
        self.written = time.monotonic()

    def __call__(self, share: float) -> None:
        if time.monotonic() - self.written > PROGRESS_SECONDS:
            with self.lease.commit():
                Check.objects.filter(pk=self.lease.subject).update(progress=share)
            self.written = time.monotonic()
