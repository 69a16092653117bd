from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from checker.management.base import SiteCommand
from checker.operations.restore import restore
from files import audit


class Command(SiteCommand):
    help = "Fill an empty site from a backup."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, help="A zip that `backup` wrote.")

    def handle(self, *, file: Path, **_: Any) -> None:
        restore(file)
        audit.record(None, "site.restore", file.name)
        self.stdout.write(f"Restored {file}. Workers build their indexes when they start.")
