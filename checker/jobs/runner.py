"""Runs one job, and sees that it ends in a result or a stated failure."""

import errno
import logging

from django.utils.module_loading import import_string

from checker.jobs.kinds import KINDS
from checker.jobs.lease import Lease, LeaseLost
from files.errors import UserError, gettext_noop

logger = logging.getLogger(__name__)

MOST_ATTEMPTS = 3
RETRY_SECONDS = 2

KILLED_WORKER = gettext_noop(
    "The worker stopped on each of %(attempts)s attempts at this; it may have run out of memory or time. "
    "Try again, and tell an administrator if it recurs."
)
DISK_FULL = gettext_noop("The server's disk is full. Tell an administrator, then try again.")
FAULT = gettext_noop("The worker met a fault (%(fault)s). Try again, and tell an administrator if it recurs.")


def run(lease: Lease) -> None:
    """An error of the database passes through. The job then falls due again when its lease ends."""
    try:
        _attempt(lease)
    except LeaseLost:
        logger.info("%s %s was withdrawn", lease.kind, lease.subject)


def _attempt(lease: Lease) -> None:
    if lease.attempt > MOST_ATTEMPTS:
        _fail(lease, UserError(KILLED_WORKER, attempts=MOST_ATTEMPTS))
        return
    try:
        more = import_string(KINDS[lease.kind].run)(lease)
    except LeaseLost:
        raise
    except UserError as error:
        _fail(lease, error)
    except Exception as error:
        logger.exception("%s %s failed", lease.kind, lease.subject)
        if lease.attempt < MOST_ATTEMPTS:
            lease.retry(RETRY_SECONDS * lease.attempt)
        else:
            _fail(lease, as_user_error(error))
    else:
        lease.finish(more=bool(more))


def _fail(lease: Lease, error: UserError) -> None:
    with lease.commit():
        more = import_string(KINDS[lease.kind].fail)(lease.subject, error)
        lease.finish(more=bool(more))


def as_user_error(error: Exception) -> UserError:
    if isinstance(error, UserError):
        return error
    full = getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT)
    if full or any(words in str(error) for words in ("disk is full", "No space left")):
        return UserError(DISK_FULL)
    return UserError(FAULT, fault=type(error).__name__)
