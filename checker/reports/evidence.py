"""The pairings of a passage with an origin, what reviewers have ruled on them, and which of them lead."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import groupby

from checker.engine.findings import Span
from checker.engine.intervals import subtract
from checker.reports.result import Passage, Result

CONFIRM, DISMISS, UNDO = "confirm", "dismiss", "undo"


@dataclass(frozen=True, eq=False)
class Pairing:
    """Match `number` (from 1) with one of its origins: its best at rank 0, then its others."""

    number: int
    rank: int
    passage: Passage

    @property
    def id(self) -> str:
        return f"{self.number}-{self.rank}" if self.rank else str(self.number)

    @property
    def span(self) -> Span:
        return self.passage.start, self.passage.end

    @property
    def origin(self) -> str:
        return self.passage.origin


@dataclass(frozen=True)
class Ruling:
    """A reviewer's decision on a match in one origin, a match in all (no `origin`), or a whole origin (no `match`).

    `ratio` is the total that it left.
    """

    verdict: str
    match: int | None
    origin: str
    ground: str = ""
    reason: str = ""
    reviewer: str = ""
    when: datetime | None = None
    ratio: float | None = None


def pairings(result: Result) -> list[Pairing]:
    return [
        Pairing(number, rank, passage)
        for number, match in enumerate(result.matches, 1)
        for rank, passage in enumerate((match, *match.others))
    ]


class Rulings:
    """The decisions that stand. Of those that cover a pairing the latest holds, and undoing one uncovers the rest."""

    def __init__(self, history: Iterable[Ruling]) -> None:
        self._standing: dict[tuple[int | None, str], tuple[int, Ruling]] = {}
        for order, ruling in enumerate(history):
            if ruling.verdict == UNDO:
                self._standing.pop((ruling.match, ruling.origin), None)
            else:
                self._standing[ruling.match, ruling.origin] = order, ruling

    def __bool__(self) -> bool:
        return bool(self._standing)

    def about(self, match: int | None, origin: str) -> Ruling | None:
        """The one that stands on exactly this subject."""
        return found[1] if (found := self._standing.get((match, origin))) else None

    def on(self, pairing: Pairing) -> Ruling | None:
        if not self._standing:
            return None
        subjects = (pairing.number, pairing.origin), (pairing.number, ""), (None, pairing.origin)
        covering = [self._standing[subject] for subject in subjects if subject in self._standing]
        return max(covering)[1] if covering else None

    def dismisses(self, pairing: Pairing) -> bool:
        ruling = self.on(pairing)
        return ruling is not None and ruling.verdict == DISMISS


def leading(kept: Sequence[Pairing]) -> list[Pairing]:
    """For each match its best origin or, where that is not kept, as few of the longest others as cover the rest."""
    leads: list[Pairing] = []
    for _, group in groupby(kept, lambda pairing: pairing.number):
        candidates = list(group)
        if candidates[0].rank == 0:
            leads.append(candidates[0])
            continue
        taken: list[Pairing] = []
        for pairing in sorted(candidates, key=lambda each: each.passage.start - each.passage.end):
            if subtract([pairing.span], [each.span for each in taken]):
                taken.append(pairing)
        leads += taken
    return sorted(leads, key=lambda pairing: pairing.span)
