"""Ties a worker process to Celery."""

import os
import signal
import threading
from typing import Any, NoReturn

from celery import shared_task, signals

from checker.jobs.kinds import QUEUES
from checker.jobs.queue import WAKE_TASK
from checker.jobs.worker import WorkerProcess

process = WorkerProcess(QUEUES)


@shared_task(name=WAKE_TASK)
def work() -> None:
    """The message carries nothing, so losing it or getting it twice does no harm."""
    process.work()


@signals.celeryd_after_setup.connect
def start(instance: Any, **_: Any) -> None:
    process.queues = [queue for queue in QUEUES if queue in instance.app.amqp.queues.consume_from]
    process.start()


@signals.worker_ready.connect
def stop_on_signals(**_: Any) -> None:
    """Celery would wait for the queue to empty. Any job can be cut short and repeated, so we leave at once."""
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, _leave)


def _leave(*_: Any) -> NoReturn:
    # The interrupted thread may be inside a transaction, so this takes another and does not wait long.
    farewell = threading.Thread(target=process.stop)
    farewell.start()
    farewell.join(timeout=2)
    os._exit(0)
