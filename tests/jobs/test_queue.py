from datetime import timedelta

import pytest
from django.utils import timezone

from checker.checks.submit import Options, Work, submit
from checker.jobs import runner
from checker.jobs.kinds import QUEUES
from checker.jobs.lease import Lease, LeaseLost
from checker.jobs.queue import enqueue, place_in_queue
from checker.models import Check, Job, Report
from tests.helpers import RIVER

pytestmark = pytest.mark.django_db


def let_leases_end():
    Job.objects.update(due=timezone.now() - timedelta(minutes=1))


def served(count):
    subjects = []
    for _ in range(count):
        lease = Lease.take(QUEUES)
        lease.finish(more=False)
        subjects.append(lease.subject)
    return subjects


def test_a_single_check_waits_for_one_document_of_a_large_batch():
    enqueue("check", range(1000), lane="batch:1")
    served(10)
    running = Lease.take(QUEUES)
    enqueue("check", [5000], lane="single:2")
    assert place_in_queue("check", 5000) == 1
    running.finish(more=False)
    assert served(2) == [5000, 11]


def test_a_single_check_waits_for_one_step_of_an_import():
    enqueue("import", [1], lane="import:1")
    for _ in range(5):
        Lease.take(QUEUES).finish(more=True)
    running = Lease.take(QUEUES)
    enqueue("check", [7], lane="single:2")
    running.finish(more=True)
    assert served(1) == [7]


def test_two_batches_take_turns():
    enqueue("check", range(10), lane="batch:1")
    served(4)
    enqueue("check", range(100, 103), lane="batch:2")
    assert served(6) == [4, 100, 5, 101, 6, 102]


def test_a_job_asked_for_while_it_runs_runs_once_more():
    enqueue("import", [1], lane="import:1")
    running = Lease.take(QUEUES)
    enqueue("import", [1], lane="import:1")
    assert Lease.take(QUEUES) is None
    running.finish(more=False)
    assert served(1) == [1]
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


def test_a_fault_is_retried_and_then_stated_without_the_documents_text(owner, library, monkeypatch, caplog):
    def faulty(_, name, reading, *rest):
        raise ValueError(reading.text)

    monkeypatch.setattr("checker.checks.run.examine", faulty)
    submit(owner=owner, works=[Work("a.txt", RIVER.encode())], options=Options([library.pk]))
    for _ in range(runner.MOST_ATTEMPTS):
        assert Check.objects.get().unfinished
        let_leases_end()
        runner.run(Lease.take(QUEUES))
    assert Check.objects.get().error["values"] == {"fault": "ValueError"}
    assert "ValueError" in caplog.text
    assert RIVER[:8] not in caplog.text
