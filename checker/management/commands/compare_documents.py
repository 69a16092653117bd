from functools import lru_cache
from pathlib import Path
from typing import Any

from django.core.management import CommandError, CommandParser
from tqdm import tqdm

from checker import workbench
from checker.checks.examine import Plan, examine
from checker.checks.targets import OtherDocument
from checker.management.base import DocumentCommand, read_one
from checker.management.output import result_line
from checker.models import Policy
from checker.models.checks import Sensitivity
from files.errors import UserError
from files.readers.plain import decode, tidy


class Command(DocumentCommand):
    help = "Find what document A shares with document B. No corpus is needed."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("documents", nargs="*", type=Path, metavar="A B")
        parser.add_argument("--pairs", type=Path, metavar="FILE", help="Lines of A<tab>B, relative to FILE.")
        parser.add_argument("--sensitivity", choices=Sensitivity.values, default="standard")

    def handle(self, *, documents: list[Path], pairs: Path | None, **options: Any) -> None:
        if len(documents) != (0 if pairs else 2):
            raise CommandError("Give two documents, or --pairs FILE.")
        listed = _read_pairs(pairs) if pairs else [(documents[0], documents[1])]
        self.require_database()
        sections = Policy.current().sections
        bench = workbench.current()
        read = lru_cache(maxsize=16)(read_one)
        for first, second in tqdm(listed, desc="Comparing", unit=" pairs", disable=None, delay=1):
            try:
                (name, reading), (other_name, other) = read(first), read(second)
                plan = Plan(options["sensitivity"], sections, other=OtherDocument(other_name, other.text))
                line, plain = result_line(examine(bench, name, reading, plan))
            except UserError as error:
                self.refuse(first.name, error)
            else:
                self.emit(line | {"source": other_name}, plain)


def _read_pairs(file: Path) -> list[tuple[Path, Path]]:
    pairs = []
    for number, line in enumerate(tidy(decode(file.read_bytes())).split("\n"), 1):
        names = [cell.strip().strip('"').replace("\\", "/") for cell in line.split("\t") if cell.strip()]
        if len(names) == 2:
            pairs.append((file.parent / names[0], file.parent / names[1]))
        elif names:
            raise CommandError(f"{file}, line {number}: expected two paths with a tab between them.")
    if not pairs:
        raise CommandError(f"{file} lists no pairs.")
    return pairs
