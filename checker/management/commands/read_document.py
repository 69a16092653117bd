from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from checker.management.base import DocumentCommand, readings
from checker.models import Policy
from files.errors import UserError
from files.readers.archives import walk


class Command(DocumentCommand):
    help = "Show the text that a check would see."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("paths", nargs="+", type=Path, metavar="PATH", help="A file, a folder or a zip.")

    def handle(self, *, paths: list[Path], **_: Any) -> None:
        sections = (Policy.current() if self.migrated() else Policy()).sections
        for name, reading in readings(walk(paths)):
            if isinstance(reading, UserError):
                self.refuse(name, reading)
                continue
            if not self.json:
                self.stderr.write(f"== {name}", style_func=str)
            self.emit({"document": name} | reading.checking(sections).as_json(), reading.text)
