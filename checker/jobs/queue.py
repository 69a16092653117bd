"""Adds jobs, and says where they stand.

Lanes take turns. A lane's next job comes one turn after its last, and an empty lane joins at the
present turn, so that a single check waits for one document of a large batch and not for all of it.
"""

import logging
from collections.abc import Iterable
from datetime import timedelta
from functools import partial

from celery import current_app
from django.conf import settings
from django.db import transaction
from django.db.models import Max, Q, QuerySet
from django.db.models.functions import Now

from checker.jobs.kinds import KINDS
from checker.models import Job, Worker

logger = logging.getLogger(__name__)

WAKE_TASK = "duizhao.work"
MOST_WOKEN = 16


@transaction.atomic
def enqueue(kind: str, subjects: Iterable[int], *, lane: str) -> None:
    """Owe a job for each subject. One that is already running will run once more."""
    queue = KINDS[kind].queue
    last = Job.objects.filter(lane=lane).aggregate(turn=Max("turn"))["turn"]
    present = _present_turn(queue)
    first = present if last is None else max(present, last + 1)
    jobs = [
        Job(kind=kind, subject=subject, queue=queue, lane=lane, turn=turn, again=True)
        for turn, subject in enumerate(subjects, first)
    ]
    Job.objects.bulk_create(jobs, update_conflicts=True, unique_fields=["kind", "subject"], update_fields=["again"])
    transaction.on_commit(partial(wake, queue, min(len(jobs), MOST_WOKEN)))


def _present_turn(queue: str) -> int:
    """An empty queue joins the other's count, or a worker of both would serve it alone until it had caught up."""
    turns = Job.objects.order_by("turn").values_list("turn", flat=True)
    own = turns.filter(queue=queue).first()
    return (turns.first() or 0) if own is None else own


def withdraw(kind: str, subjects: Iterable[int]) -> None:
    """Drop the jobs. A worker that holds one stops, and can commit nothing more for it."""
    Job.objects.filter(kind=kind, subject__in=subjects).delete()


def wake(queue: str, workers: int) -> None:
    try:
        for _ in range(workers):
            current_app.send_task(WAKE_TASK, queue=queue, ignore_result=True, retry=False)
    except Exception as error:
        # The job is safe in the database, where workers also look of their own accord.
        logger.warning("The broker could not be reached: %s", type(error).__name__)


def place_in_queue(kind: str, subject: int) -> int | None:
    """1 for the job that is next."""
    job = Job.objects.filter(kind=kind, subject=subject).first()
    if job is None:
        return None
    earlier = Q(turn__lt=job.turn) | Q(turn=job.turn, pk__lt=job.pk)
    return Job.objects.filter(earlier, queue=job.queue, token=None).count() + 1


def live_workers() -> QuerySet[Worker]:
    return Worker.objects.filter(seen__gte=Now() - timedelta(seconds=settings.LEASE_SECONDS))


def unserved_queues() -> set[str]:
    """The queues that no live worker takes."""
    served = {queue for queues in live_workers().values_list("queues", flat=True) for queue in queues}
    return {kind.queue for kind in KINDS.values()} - served
