"""The life of a worker process: it works when woken, says that it is alive, and looks for forgotten jobs."""

import logging
import os
import socket
import threading
import time
from collections.abc import Callable, Collection
from contextlib import suppress

from django.conf import settings
from django.db import DatabaseError, close_old_connections
from django.db.models.functions import Now

from checker import workbench
from checker.checks import peers
from checker.corpus.replica import replica
from checker.jobs import runner
from checker.jobs.kinds import ENCODE
from checker.jobs.lease import Lease
from checker.jobs.queue import enqueue
from checker.models import Worker
from files.errors import UserError

logger = logging.getLogger(__name__)

BEAT_SECONDS = 2
TIDY_SECONDS = 3600


class WorkerProcess:
    def __init__(self, queues: Collection[str]) -> None:
        self.name = f"{socket.gethostname()}:{os.getpid()}"
        self.queues = list(queues)
        self.lease: Lease | None = None
        self.problem: UserError | None = None
        self.bench: workbench.Workbench | None = None
        self.busy = threading.Lock()
        self.woken = threading.Event()
        self.next_tidy = 0.0
        self.faults: dict[Callable[[], None], str] = {}

    def start(self) -> None:
        """Heartbeats have a thread to themselves, so that a long job does not look like a dead worker.

        Working unasked now and then covers lost messages, dead workers' jobs and other hosts' imports.
        """
        for action in (self.beat, self.work):
            threading.Thread(target=self._repeat, args=[action], daemon=True).start()

    def stop(self) -> None:
        """Hand the job in hand back at once, so that the next worker need not wait for its lease to end."""
        self.queues = []
        with suppress(DatabaseError):
            if lease := self.lease:
                lease.hand_back()
            Worker.objects.filter(name=self.name).delete()

    def work(self) -> None:
        """Run jobs until none is due. If another thread is doing so, it goes round once more instead."""
        self.woken.set()
        while self.woken.is_set() and self.busy.acquire(blocking=False):
            try:
                self.woken.clear()
                self._guarded(self._drain)
            finally:
                self.busy.release()

    def beat(self) -> None:
        lease, bench = self.lease, self.bench
        if lease and time.monotonic() - lease.began > settings.JOB_SECONDS:
            # A thread cannot be stopped from outside. The supervisor starts a fresh worker.
            logger.error("%s %s ran out of time", lease.kind, lease.subject)
            os._exit(1)
        if lease:
            lease.renew()
        if self.queues:
            status = {
                "queues": self.queues,
                "doing": lease.kind if lease else "",
                "device": bench.encoder.device if bench else "",
                "revision": replica().revision if ENCODE in self.queues else None,
                "problem": self.problem and self.problem.as_json(),
                "seen": Now(),
            }
            Worker.objects.update_or_create(name=self.name, defaults=status)

    def _drain(self) -> None:
        if time.monotonic() >= self.next_tidy:
            enqueue("tidy", [0], lane="site")
            self.next_tidy = time.monotonic() + TIDY_SECONDS
        while self.queues:
            self.lease = lease = Lease.take(self.queues)
            try:
                if lease:
                    runner.run(lease)
            finally:
                self.lease = None
            behind = self.catch_up()
            if not lease and not behind:
                peers.forget_finished()
                return

    def catch_up(self) -> bool:
        """Index a step of what has been imported, so that a check need not. True if there is more."""
        if ENCODE not in self.queues:
            return False
        behind = False
        try:
            behind = replica().step()
            self.bench = workbench.current()
            self.bench.warm_up()
        except Exception as error:
            problem = runner.as_user_error(error)
            if str(problem) != str(self.problem):
                logger.exception("Indexing failed: %s", problem)
            self.problem = problem
        else:
            self.problem = None
        return behind

    def _repeat(self, action: Callable[[], None]) -> None:
        while True:
            self._guarded(action)
            time.sleep(min(BEAT_SECONDS, settings.LEASE_SECONDS / 4))

    def _guarded(self, action: Callable[[], None]) -> None:
        """The worker outlives a database that restarts or a disk that fills, and logs each outage once."""
        try:
            close_old_connections()
            action()
        except Exception as error:
            if self.faults.get(action) != repr(error):
                logger.exception("The worker met a fault")
            self.faults[action] = repr(error)
        else:
            self.faults.pop(action, None)
