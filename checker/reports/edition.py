"""A report as one reader may see it, after review. The page and every download are drawn from this alone."""

from collections import Counter as Tally
from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from itertools import pairwise

import numpy as np
from django.utils.translation import gettext

from checker.engine.figures import Counter
from checker.engine.findings import Span
from checker.engine.intervals import subtract
from checker.reports.changes import Changes
from checker.reports.evidence import DISMISS, Pairing, Ruling, Rulings, leading, pairings
from checker.reports.result import Origin, Passage, Result
from checker.reports.totals import KINDS, Totals
from files.readers.reading import SECTION_LABELS, Section


@dataclass(frozen=True)
class Particulars:
    """What only a stored check has. `assignment` is the title of an official check's; `marks` are in percent."""

    number: str = ""
    url: str = ""
    sha256: str = ""
    author: str = ""
    assignment: str | None = None
    reviewer: str = ""
    checked: datetime | None = None
    marks: tuple[int, int] | None = None
    history: tuple[Ruling, ...] = ()
    withheld: frozenset[str] = frozenset()


@dataclass(frozen=True)
class Listing:
    """An origin in the ranked list. Its number is its rank before review, so that reviews renumber nothing."""

    number: int
    origin: Origin
    withheld: bool
    characters: int
    share: float
    original_share: float
    passages: int
    dismissed: bool

    @property
    def title(self) -> str:
        return self.origin.title or (gettext("Confidential source") if self.withheld else gettext("Erased source"))

    @property
    def details(self) -> str:
        origin = self.origin
        places = {"corpus": origin.library_name, "batch": gettext("Same batch"), "document": ""}
        parts = origin.author, origin.year, places[origin.kind], origin.own and gettext("The author's own")
        return " · ".join(str(part) for part in parts if part)

    @property
    def no_excerpt(self) -> str:
        """Why a passage of it has no excerpt."""
        if self.withheld:
            return gettext("This source is confidential, so its text is not shown.")
        return gettext("An administrator has erased this source's text. The figures stand.")


@dataclass(frozen=True)
class Chapter:
    section: Section
    characters: int
    similar: int
    headed: bool  # Its first line is its title.

    @property
    def title(self) -> str:
        return self.section.title or gettext(SECTION_LABELS[self.section.kind])

    @property
    def ratio(self) -> float | None:
        return self.similar / self.characters if self.characters else None


@dataclass(frozen=True)
class Run:
    """Text with one look: a kind of match, "dismissed", "stock", "template", "unchecked", or "" for plain.

    Stock wording is numbered apart from the matches.
    """

    start: int
    end: int
    look: str = ""
    pairing: Pairing | None = None


class Edition:
    def __init__(self, result: Result, particulars: Particulars | None = None) -> None:
        self.particulars = particulars or Particulars()
        self.result = result.blanking(self.particulars.withheld)
        self.text = result.reading.text
        self.changes: Changes | None = None
        self.pairings = pairings(self.result)
        self.rulings = Rulings(self.particulars.history)
        self.original = Totals(self.result, self.pairings, Counter(self.text, result.checked))
        kept = [pairing for pairing in self.pairings if not self.rulings.dismisses(pairing)]
        self.figures = Totals(self.result, kept, self.original.counter) if self.rulings else self.original

    @property
    def reviewed(self) -> bool:
        return bool(self.rulings)

    @property
    def official(self) -> bool:
        return self.particulars.assignment is not None

    @cached_property
    def listings(self) -> dict[str, Listing]:
        """Every origin by key, largest first. Those that hold only stock wording come last."""
        before, now, whole = self.original.by_origin, self.figures.by_origin, self.figures.characters
        passages = Tally(pairing.origin for pairing in self.figures.kept)
        leads = Tally(lead.origin for lead in self.original.leads)
        return {
            key: Listing(
                number=number,
                origin=self.result.origins[key],
                withheld=key in self.particulars.withheld,
                characters=now[key],
                share=now[key] / whole,
                original_share=before[key] / whole,
                passages=passages[key],
                dismissed=(ruling := self.rulings.about(None, key)) is not None and ruling.verdict == DISMISS,
            )
            for number, key in enumerate(sorted(before, key=lambda key: (-before[key], -leads[key], key)), 1)
        }

    @property
    def sources(self) -> list[Listing]:
        """The origins of matches, ranked after review."""
        return sorted((each for each in self.listings.values() if each.original_share), key=lambda s: -s.characters)

    @cached_property
    def chapters(self) -> list[Chapter]:
        counter = self.figures.counter
        similar = Counter(self.text, subtract(self.figures.spans, subtract([(0, len(self.text))], self.result.checked)))
        return [
            Chapter(
                each,
                counter.count([(each.start, each.end)]),
                similar.count([(each.start, each.end)]),
                self._headed(each),
            )
            for each in self.result.reading.sections
        ]

    def _headed(self, section: Section) -> bool:
        return bool(section.title) and "\n" in self.text[section.start : section.start + len(section.title) + 8]

    @cached_property
    def stock(self) -> list[Pairing]:
        return [Pairing(number, 0, passage) for number, passage in enumerate(self.result.stock, 1)]

    @cached_property
    def _by_number(self) -> dict[int, list[Pairing]]:
        groups = defaultdict(list)
        for pairing in self.pairings:
            groups[pairing.number].append(pairing)
        return groups

    def others(self, pairing: Pairing) -> list[Pairing]:
        """The further origins of its match, dismissed ones too."""
        return [each for each in self._by_number[pairing.number] if each is not pairing]

    def wording(self, passage: Passage) -> str:
        return self.text[passage.start : passage.end]

    def runs(self, origin: str = "") -> list[Run]:
        """The whole text, cut wherever its look changes. With `origin`, only that one's passages are marked."""
        ours = [pairing for pairing in self.pairings if origin in ("", pairing.origin)]
        leads = leading([pairing for pairing in ours if not self.rulings.dismisses(pairing)])
        dismissed = leading([pairing for pairing in ours if self.rulings.dismisses(pairing)])
        return _painted(
            len(self.text),
            [
                *(Run(*span, "unchecked") for span in subtract([(0, len(self.text))], self.result.checked)),
                *(Run(*span, "template") for span in self.result.template),
                *(Run(*each.span, "stock", each) for each in self.stock if origin in ("", each.origin)),
                *(Run(*each.span, "dismissed", each) for each in dismissed),
                *(Run(*each.span, kind, each) for kind in KINDS[::-1] for each in leads if each.passage.kind == kind),
            ],
        )

    def place(self, offset: int) -> str:
        """The title of the chapter that holds the offset."""
        return next((each for each in self.chapters if offset < each.section.end), self.chapters[-1]).title

    def position(self, span: Span) -> tuple[float, float]:
        """Where a span starts and how long it is, as shares of the text."""
        return span[0] / len(self.text), (span[1] - span[0]) / len(self.text)


def _painted(length: int, layers: list[Run]) -> list[Run]:
    """Later layers cover earlier ones."""
    layers = [Run(0, length), *layers]
    top = np.zeros(length, np.int32)
    for at, layer in enumerate(layers):
        top[layer.start : layer.end] = at
    edges = [0, *(np.flatnonzero(top[1:] != top[:-1]) + 1).tolist(), length]
    return [Run(a, b, layers[top[a]].look, layers[top[a]].pairing) for a, b in pairwise(edges)]
