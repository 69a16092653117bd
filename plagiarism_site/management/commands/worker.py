from typing import Any

from django.core.management import BaseCommand, CommandParser

from checker.jobs.kinds import QUEUES
from plagiarism_site.celery import app


class Command(BaseCommand):
    help = "Run one Celery worker."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--queues", nargs="+", choices=QUEUES, default=QUEUES, help="The work to take.")

    def handle(self, *, queues: list[str], **_: Any) -> None:
        # The solo pool never forks, which is safe with CUDA. The encoder itself uses every core.
        alone = ["--without-gossip", "--without-mingle", "--without-heartbeat"]
        app.worker_main(["--quiet", "worker", "--pool=solo", f"--queues={','.join(queues)}", *alone])
