"""Cancels, retries and deletes checks."""

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from checker.checks.submit import queue_checks
from checker.jobs.queue import withdraw
from checker.models import Batch, Check
from checker.permissions import checkable_libraries, managed_checks
from files import audit, store


@transaction.atomic
def cancel_checks(checks: QuerySet[Check]) -> int:
    unfinished = checks.filter(state__in=Check.UNFINISHED)
    # The job first: workers lock in that order too.
    withdraw("check", unfinished.values_list("pk", flat=True))
    return unfinished.update(state=Check.State.CANCELLED, finished=timezone.now())


@transaction.atomic
def retry_check(check: Check) -> bool:
    """False unless it had failed or been cancelled, and has a file to try again."""
    stopped = Check.objects.filter(pk=check.pk, state__in=(Check.State.FAILED, Check.State.CANCELLED))
    if not check.file_key or not stopped.update(state=Check.State.QUEUED, progress=0, error=None, finished=None):
        return False
    check.refresh_from_db()
    if not check.assignment_id:
        # The owner's rights may have changed since.
        allowed = checkable_libraries(check.owner).filter(pk__in=check.libraries)
        check.libraries = list(allowed.values_list("pk", flat=True))
        check.save(update_fields=["libraries"])
    queue_checks([check])
    return True


@transaction.atomic
def delete_checks(checks: QuerySet[Check]) -> int:
    """Remove the checks with their files, text and reports, and any batch that this leaves empty."""
    rows = list(checks.values_list("pk", "batch", "file", "other_file"))
    withdraw("check", checks.values_list("pk", flat=True))
    store.delete(key for _, _, *keys in rows for key in keys)
    checks.delete()
    Batch.objects.filter(pk__in={batch for _, batch, _, _ in rows}, checks=None).delete()
    return len(rows)


def remove(subject: Check | Batch, *, by: User) -> None:
    """Delete as much of it as the user manages. Deleting official work goes into the audit log."""
    kind = "batch" if isinstance(subject, Batch) else "check"
    delete_checks(managed_checks(by).filter(**{"batch" if kind == "batch" else "pk": subject.pk}))
    if subject.assignment_id:
        audit.record(by, "check.delete", f"{kind} {subject.pk}")
