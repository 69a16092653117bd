from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import CommandError, CommandParser
from django.utils import translation
from tqdm import tqdm

from checker import workbench
from checker.checks.examine import Plan, examine
from checker.checks.peers import PeerIndex, Peers
from checker.checks.targets import Corpus
from checker.management.base import DocumentCommand, read_one, readings
from checker.management.output import result_line
from checker.models import Library, Policy
from checker.models.checks import Sensitivity
from checker.reports.result import Origin, Result
from files.errors import UserError
from files.readers.archives import path_parts, walk
from files.readers.reading import Reading

Planned = tuple[str, Reading | UserError, Plan]


class Command(DocumentCommand):
    help = "Check documents against the site's libraries, and against each other if asked. Nothing is stored."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("paths", nargs="+", type=Path, metavar="PATH", help="A file, a folder or a zip.")
        parser.add_argument("--pdf", type=Path, metavar="FOLDER", help="Write each marked-up text here.")
        parser.add_argument("--cross", action="store_true", help="Also check the documents against each other.")
        parser.add_argument("--template", type=Path, metavar="FILE", help="Text that counts nowhere.")
        parser.add_argument("--library", action="append", metavar="NAME", help="Only this one; may be repeated.")
        parser.add_argument("--sensitivity", choices=Sensitivity.values, default="standard")
        parser.add_argument("--language", choices=dict(settings.LANGUAGES), default=settings.LANGUAGE_CODE)

    def handle(
        self, *, paths: list[Path], pdf: Path | None, cross: bool, template: Path | None, **options: Any
    ) -> None:
        self.require_database()
        corpus = Corpus(_libraries(options["library"]))
        if not cross:
            corpus.require_sources()
        given = read_one(template)[1].text if template else None
        plan = Plan(options["sensitivity"], Policy.current().sections, corpus=corpus, template=given)
        bench = workbench.current()
        documents = readings(walk(paths))
        planned = _crossed(list(documents), plan) if cross else ((*each, plan) for each in documents)
        for name, reading, its_plan in tqdm(planned, desc="Checking", unit=" documents", disable=None, delay=1):
            try:
                if isinstance(reading, UserError):
                    raise reading
                result = examine(bench, name, reading, its_plan)
            except UserError as error:
                self.refuse(name, error)
                continue
            self.emit(*result_line(result))
            if pdf:
                with translation.override(options["language"]):
                    _write_pdf(pdf, result)


def _libraries(names: list[str] | None) -> list[int]:
    known = dict(Library.objects.filter(owner=None).values_list("name", "pk"))
    if missing := set(names or ()) - known.keys():
        raise CommandError(f"No library is named {min(missing)!r}. There are: {', '.join(known) or 'none'}.")
    return [known[name] for name in names or known]


def _crossed(documents: list[tuple[str, Reading | UserError]], plan: Plan) -> Iterator[Planned]:
    # Numbered by name and text, so that ties fall the same way in whatever order the files were given.
    readable = sorted((name, each.text, at) for at, (name, each) in enumerate(documents) if isinstance(each, Reading))
    numbers = {at: number for number, (_, _, at) in enumerate(readable)}
    origins = {n: Origin(kind="batch", id=n, name=name, title=name) for n, (name, _, _) in enumerate(readable)}
    with closing(PeerIndex(lambda peers: {peer: readable[peer][1] for peer in peers})) as index:
        index.hold(origins)
        for at, (name, reading) in enumerate(documents):
            peers = Peers(index, origins.keys() - {numbers.get(at)}, lambda some: {n: origins[n] for n in some})
            yield name, reading, replace(plan, peers=peers)


def _write_pdf(folder: Path, result: Result) -> None:
    """Never over an existing file, which might be one of the documents."""
    from checker.reports.pdf import render

    content = render(result, "full")
    wanted = folder.joinpath(*path_parts(result.name)).with_suffix(".pdf")
    wanted.parent.mkdir(parents=True, exist_ok=True)
    paths = (wanted.with_stem(f"{wanted.stem} ({number})") if number > 1 else wanted for number in count(1))
    next(path for path in paths if not path.exists()).write_bytes(content)
