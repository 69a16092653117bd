"""Nobody's large job holds up another's small one."""

import pytest

from checker.checks.submit import Options, Work, submit
from checker.corpus import uploads
from checker.jobs import runner
from checker.jobs.kinds import QUEUES
from checker.jobs.lease import Lease
from checker.jobs.queue import enqueue, place_in_queue
from checker.models import Check, Source
from files.readers.archives import Member
from tests.helpers import RIVER

pytestmark = pytest.mark.django_db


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


def test_an_import_and_a_batch_take_turns_whichever_began_first():
    enqueue("check", range(100), lane="batch:1")
    served(50)
    enqueue("import", [1], lane="import:1")
    kinds = []
    for _ in range(4):
        lease = Lease.take(QUEUES)
        lease.finish(more=lease.kind == "import")
        kinds.append(lease.kind)
    assert sorted(kinds) == ["check", "check", "import", "import"]


def test_a_check_is_done_after_one_step_of_a_batch_and_one_of_an_import(owner, stranger, library, monkeypatch):
    def work(steps):
        for _ in range(steps):
            runner.run(Lease.take(QUEUES))

    monkeypatch.setattr(uploads, "STEP_FILES", 2)
    options = Options([library.pk])
    submit(owner=stranger, works=[Work(f"{n}.txt", RIVER.encode()) for n in range(50)], options=options)
    work(10)
    uploads.add_uploads(library, [Member(f"{n}.txt", f"第{n}篇论文的正文。".encode()) for n in range(50)])
    work(2)
    [single] = submit(owner=owner, works=[Work("mine.txt", RIVER.encode())], options=options)
    work(3)
    single.refresh_from_db()
    assert (single.state, single.ratio) == ("done", 1)
    assert Check.objects.filter(state="queued").count() >= 38
    assert Source.objects.filter(state="waiting").count() >= 46
