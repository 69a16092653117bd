from pathlib import Path
from typing import Any

from django.core.management import CommandError, CommandParser
from tqdm import tqdm

from checker.corpus.importing import import_members
from checker.corpus.replica import replica
from checker.management.base import SiteCommand, printable
from checker.models import Library
from files import audit
from files.errors import UserError
from files.readers.archives import walk


class Command(SiteCommand):
    help = "Add sources to a library. Run it again to resume; known files are passed over."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("paths", nargs="+", type=Path, metavar="PATH", help="A file, a folder or a zip.")
        parser.add_argument("--library", default="默认比对库", metavar="NAME", help="Created if it is new.")

    def handle(self, *, paths: list[Path], library: str, **_: Any) -> None:
        self.require_database()
        if not 0 < len(library.strip()) <= 200:
            raise CommandError("A library's name has 1 to 200 characters.")
        target = Library.objects.get_or_create(name=library.strip(), owner=None)[0]
        added = known = failed = 0
        with tqdm(desc="Importing", unit=" files", disable=None) as bar:
            for chunk in import_members(target, walk(paths), self.refused):
                added, known, failed = added + chunk.added, known + chunk.known, failed + chunk.failed
                replica().search(lambda _: None)
                bar.update(chunk.added + chunk.known + chunk.failed)
                if bar.disable:
                    self.stderr.write(f"Imported {added + known + failed} files", style_func=str)
        audit.record(None, "corpus.add", f"{added} sources to {target.name}")
        self.stdout.write(f"{target.name}: {added} added, {known} already there, {failed} failed")
        if failed:
            raise CommandError(f"{failed} of the files could not be read.")

    def refused(self, name: str, error: UserError) -> None:
        self.stderr.write(printable(f"{name}: {error}"))
