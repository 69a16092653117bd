from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from checker.management.base import SiteCommand
from checker.operations.backup import backup
from files import audit


class Command(SiteCommand):
    help = "Write the database, the stored files and the trained models to one file."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, help="The zip to create.")

    def handle(self, *, file: Path, **_: Any) -> None:
        self.require_database()
        for key in backup(file):
            self.stderr.write(f"The stored file {key} is missing, or was deleted meanwhile; it is not in the backup.")
        audit.record(None, "site.backup", file.name)
        self.stdout.write(f"Wrote {file}")
