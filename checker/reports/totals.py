"""Every figure of a report, each defined here and nowhere else. All are shares of the same checked characters."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from typing import get_args

from checker.engine.figures import Counter, cited
from checker.engine.findings import Kind, Span
from checker.engine.intervals import subtract
from checker.reports.evidence import Pairing, leading, pairings
from checker.reports.result import Result

KINDS: tuple[Kind, ...] = get_args(Kind)


class Totals:
    """The figures that these pairings of a result give."""

    def __init__(self, result: Result, kept: Sequence[Pairing], counter: Counter) -> None:
        self.result = result
        self.kept = kept
        self.counter = counter
        self.characters = counter.characters
        self.leads = leading(kept)
        self.spans = [lead.span for lead in self.leads]
        self.similar = counter.count(self.spans)
        self.ratio = self.similar / self.characters

    @cached_property
    def without_citations(self) -> float:
        reading = self.result.reading
        return self.counter.share(subtract(self.spans, cited(reading.text, reading.quotations, reading.citations)))

    @cached_property
    def without_own(self) -> float:
        """A passage that someone else's work holds too still counts."""
        return self.counter.share(each.span for each in self.kept if not self.result.origins[each.origin].own)

    @property
    def largest_source(self) -> float:
        return max(self.by_origin.values(), default=0) / self.characters

    @cached_property
    def by_kind(self) -> dict[Kind, float]:
        """They add up to the ratio: where matches overlap, the more literal kind has the characters."""
        shares, before = {}, 0
        for at, kind in enumerate(KINDS, 1):
            count = self.counter.count(lead.span for lead in self.leads if lead.passage.kind in KINDS[:at])
            shares[kind], before = (count - before) / self.characters, count
        return shares

    @cached_property
    def by_origin(self) -> dict[str, int]:
        """The characters that each origin shares, whether or not it is their best."""
        spans: dict[str, list[Span]] = defaultdict(list)
        for pairing in self.kept:
            spans[pairing.origin].append(pairing.span)
        return {key: self.counter.count(spans[key]) for key in self.result.origins}

    @property
    def corpus_ratio(self) -> float | None:
        return self._ratio_of("corpus")

    @property
    def batch_ratio(self) -> float | None:
        return self._ratio_of("batch")

    def _ratio_of(self, kind: str) -> float | None:
        """None unless the check was a cross-check."""
        if not self.result.setup.cross:
            return None
        return self.counter.share(each.span for each in self.kept if self.result.origins[each.origin].kind == kind)


def totals(result: Result) -> Totals:
    """The figures before any review."""
    return Totals(result, pairings(result), Counter(result.reading.text, result.checked))
