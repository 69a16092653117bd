from datetime import timedelta

import pytest
from django.utils import timezone

from checker.checks.submit import Options, Work, submit
from checker.jobs import runner
from checker.jobs.kinds import QUEUES
from checker.jobs.lease import Lease, LeaseLost
from checker.jobs.queue import enqueue
from checker.models import Check, Job, Report
from tests.helpers import RIVER

pytestmark = pytest.mark.django_db


def let_leases_end():
    Job.objects.update(due=timezone.now() - timedelta(minutes=1))


def test_a_job_asked_for_while_it_runs_runs_once_more():
    enqueue("import", [1], lane="import:1")
    running = Lease.take(QUEUES)
    enqueue("import", [1], lane="import:1")
    assert Lease.take(QUEUES) is None
    running.finish(more=False)
    Lease.take(QUEUES).finish(more=False)
    assert not Job.objects.exists()


def test_a_worker_that_was_given_up_for_dead_can_store_nothing(owner, library):
    submit(owner=owner, works=[Work("a.txt", RIVER.encode())], options=Options([library.pk]))
    slow = Lease.take(QUEUES)
    let_leases_end()
    successor = Lease.take(QUEUES)
    with pytest.raises(LeaseLost), slow.commit():
        pass
    runner.run(slow)
    assert not Report.objects.exists()
    runner.run(successor)
    assert (Report.objects.count(), Job.objects.count()) == (1, 0)


def test_a_fault_is_retried_and_then_stated_without_the_documents_text(owner, library, monkeypatch):
    def faulty(_, name, reading, *rest):
        raise ValueError(reading.text)

    monkeypatch.setattr("checker.checks.run.examine", faulty)
    submit(owner=owner, works=[Work("a.txt", RIVER.encode())], options=Options([library.pk]))
    for _ in range(runner.MOST_ATTEMPTS):
        assert Check.objects.get().unfinished
        let_leases_end()
        runner.run(Lease.take(QUEUES))
    assert Check.objects.get().error["values"] == {"fault": "ValueError"}
