"""What the commands that take documents share."""

import json
from collections import deque
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser
from django.db import connection

from checker.checks.submit import only_one, read_named
from files.errors import UserError
from files.readers.archives import Member, walk
from files.readers.reading import Reading
from files.readers.sandbox import read_many


class SiteCommand(BaseCommand):
    """Shows a `UserError` or an `OSError` as one line, and starts without loading the site's pages."""

    requires_system_checks: list[str] = []

    def execute(self, *args: Any, **options: Any) -> str | None:
        try:
            return super().execute(*args, **options)
        except UserError as error:
            raise CommandError(str(error)) from error
        except OSError as error:
            raise CommandError(f"{error.filename or 'Cannot go on'}: {error.strerror}.") from error

    @staticmethod
    def migrated() -> bool:
        return "checker_policy" in connection.introspection.table_names()

    def require_database(self) -> None:
        if not self.migrated():
            raise CommandError("The database is not set up. Run the `migrate` command first.")


class DocumentCommand(SiteCommand):
    """A document that fails gets its own line, the rest go on, and the exit status is 1."""

    json = False
    failures = 0

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--json", action="store_true", help="Print one line of JSON for each document.")

    def execute(self, *args: Any, **options: Any) -> None:
        self.json = options["json"]
        super().execute(*args, **options)
        if self.failures:
            raise CommandError(f"{self.failures} of the documents failed.")

    def emit(self, line: dict[str, Any], plain: str) -> None:
        # These would end the line for programs that split on every Unicode line break.
        breaks = {code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)}
        self.stdout.write(json.dumps(line, ensure_ascii=False).translate(breaks) if self.json else printable(plain))
        self.stdout.flush()

    def refuse(self, name: str, error: UserError) -> None:
        self.failures += 1
        if self.json:
            self.emit({"document": name, "error": str(error)}, "")
        else:
            self.stderr.write(printable(f"{name}: {error}"))


_CONTROLS = dict.fromkeys({*range(0x20), *range(0x7F, 0xA0)} - {ord("\n"), ord("\t")}, "\ufffd")


def printable(text: str) -> str:
    """A document's control characters must not steer the terminal."""
    return text.translate(_CONTROLS)


def readings(members: Iterable[Member]) -> Iterator[tuple[str, Reading | UserError]]:
    names: deque[str] = deque()

    def contents() -> Iterator[bytes | UserError]:
        for member in members:
            names.append(member.name)
            yield member.data

    for reading in read_many(contents()):
        yield names.popleft(), reading


def read_one(path: Path) -> tuple[str, Reading]:
    """The name and the reading of a path that must hold one document."""
    name, data = only_one(walk([path]))
    return name, read_named(name, data)
