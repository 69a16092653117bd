"""Deletes what has outlived the site's retention period."""

import logging
from datetime import timedelta

from django.contrib.sessions.backends.db import SessionStore
from django.db.models import QuerySet
from django.db.models.functions import Now
from django.utils import timezone

from checker.assignments.staging import discard_staged
from checker.checks.manage import delete_checks
from checker.jobs.lease import Lease
from checker.models import Check, Policy, StagedFile, Worker
from files import audit
from files.errors import UserError

logger = logging.getLogger(__name__)

STEP_CHECKS = 100
STAGED_FOR = timedelta(days=30)


def expired_checks(days: int) -> QuerySet[Check]:
    return Check.objects.filter(finished__lt=timezone.now() - timedelta(days=days))


def tidy(lease: Lease) -> bool:
    with lease.commit():
        days = Policy.current().retention_days
        if days and (some := list(expired_checks(days).values_list("pk", flat=True)[:STEP_CHECKS])):
            delete_checks(Check.objects.filter(pk__in=some))
            audit.record(None, "check.expire", f"{len(some)} checks older than {days} days")
            return True
        discard_staged(StagedFile.objects.filter(created__lt=timezone.now() - STAGED_FOR))
        SessionStore.clear_expired()
        Worker.objects.filter(seen__lt=Now() - timedelta(days=1)).delete()
    return False


def fail_tidy(_: int, error: UserError) -> None:
    logger.error("Expired checks could not be deleted: %s", error)
