from typing import Any

from django.core.management import CommandError, CommandParser

from checker.management.base import SiteCommand, printable
from checker.operations.doctor import problems


class Command(SiteCommand):
    help = "Find rows without files, files without rows, forgotten work and a stale or damaged index."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--repair", action="store_true", help="Mend what can be mended.")

    def handle(self, *, repair: bool, **_: Any) -> None:
        self.require_database()
        left = 0
        for problem in problems():
            if repair and problem.repair:
                problem.repair()
                outcome = " Repaired."
            else:
                left += 1
                outcome = " --repair mends this." if problem.repair else ""
            self.stdout.write(printable(problem.description + outcome))
        if left:
            raise CommandError(f"Problems left: {left}.")
        self.stdout.write("All is in order.")
