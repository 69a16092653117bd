"""A reading in, a result out. Workers and commands both check through here."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from checker.checks.peers import Peers, require_peers
from checker.checks.targets import Corpus, OtherDocument, Query, Target
from checker.engine.findings import Findings, Match, Overlap, Sensitivity, Span
from checker.engine.intervals import subtract, union
from checker.reports.result import Origin, Passage, Result, Setup
from checker.workbench import Workbench
from files.errors import UserError, gettext_noop
from files.readers.reading import Reading

NOTHING_CHECKED = gettext_noop(
    "All of this document's text is in sections that are not checked, such as the cover or the references."
)
ONLY_TEMPLATE = gettext_noop("This document holds nothing but the template's text.")


@dataclass(frozen=True)
class Plan:
    """How to check. Give `other` for a direct comparison; otherwise `corpus`, and `peers` to cross-check."""

    sensitivity: Sensitivity
    sections: Sequence[str]
    corpus: Corpus | None = None
    peers: Peers | None = None
    other: OtherDocument | None = None
    template: str | None = None

    def targets(self) -> list[Target]:
        """Never none, since a check against nothing would read as 0%."""
        corpus = self.corpus if self.corpus and self.corpus.sizes else None
        if self.peers and not corpus:
            require_peers(self.peers)
        elif self.corpus:
            self.corpus.require_sources()
        peers = self.peers if self.peers and self.peers.documents else None
        return [target for target in (corpus, peers, self.other) if target]

    def setup(self, model: str) -> Setup:
        sizes = self.corpus.sizes if self.corpus else {}
        return Setup(
            model=model,
            sensitivity=self.sensitivity,
            sections=tuple(self.sections),
            libraries=tuple((library.name, size) for library, size in sizes.items()),
            cross=self.peers is not None,
            peers=len(self.peers.documents) if self.peers else 0,
        )


def examine(
    bench: Workbench, name: str, reading: Reading, plan: Plan, progress: Callable[[float], None] = lambda _: None
) -> Result:
    targets = plan.targets()
    reading = reading.checking(plan.sections)
    checked, template = _checked_spans(bench, reading, plan.template)
    origins: dict[str, Origin] = {}
    matches: list[Passage] = []
    stock: list[Passage] = []
    for number, target in enumerate(targets):

        def advance(share: float, done: int = number) -> None:
            progress((done + share) / len(targets))

        findings, described = _find(bench, target, Query(reading.text, checked, plan.sensitivity, advance))
        origins |= {origin.key: origin for origin, _ in described.values()}
        matches = _merged(matches, [_passage(match, described) for match in findings.matches])
        stock = _apart([*stock, *_apart([_passage(each, described) for each in findings.stock], stock)], matches)
    cited = {passage.origin for found in (*matches, *stock) for passage in (found, *found.others)}
    return Result(
        name=name,
        reading=reading,
        checked=tuple(checked),
        template=tuple(template),
        matches=tuple(matches),
        stock=tuple(stock),
        origins={key: origin for key, origin in origins.items() if key in cited},
        setup=plan.setup(bench.name),
    )


def _checked_spans(bench: Workbench, reading: Reading, template: str | None) -> tuple[list[Span], list[Span]]:
    def has_text(spans: list[Span]) -> bool:
        return any(character.isalnum() for start, end in spans for character in reading.text[start:end])

    sections = union((section.start, section.end) for section in reading.sections if section.checked)
    if not has_text(sections):
        raise UserError(NOTHING_CHECKED)
    given = union(bench.detector.template_spans(reading.text, template)) if template else []
    checked = subtract(sections, given)
    if not has_text(checked):
        raise UserError(ONLY_TEMPLATE)
    return checked, given


def _find(bench: Workbench, target: Target, query: Query) -> tuple[Findings, dict[int, tuple[Origin, str]]]:
    findings = target.find(bench, query)
    others = (other for match in findings.matches for other in match.others)
    sources = {overlap.source for overlap in (*findings.matches, *findings.stock, *others)}
    described = target.describe(sources)
    if not sources <= described.keys():
        raise LookupError("A source was deleted during the check, which must run again.")
    return findings, described


def _passage(overlap: Overlap, described: dict[int, tuple[Origin, str]]) -> Passage:
    origin, text = described[overlap.source]
    passage = Passage(
        start=int(overlap.start),
        end=int(overlap.end),
        origin=origin.key,
        source_start=int(overlap.source_start),
        source_end=int(overlap.source_end),
        excerpt=text[overlap.source_start : overlap.source_end],
        kind=overlap.kind,
        confidence=round(float(overlap.confidence), 4),
    )
    if not isinstance(overlap, Match):
        return passage
    return replace(
        passage,
        cosine=round(float(overlap.cosine), 4),
        euclidean=round(float(overlap.euclidean), 4),
        manhattan=round(float(overlap.manhattan), 4),
        others=tuple(_passage(other, described) for other in overlap.others),
    )


def _merged(first: list[Passage], second: list[Passage]) -> list[Passage]:
    """One of `second` that lies within one of `first` becomes a further origin of it."""
    merged, rest = list(first), []
    for passage in second:
        at = bisect_right(first, passage.start, key=lambda match: match.start) - 1
        if at >= 0 and passage.end <= first[at].end:
            further = (replace(passage, others=()), *passage.others)
            merged[at] = replace(merged[at], others=merged[at].others + further)
        else:
            rest.append(passage)
    return sorted(merged + rest, key=lambda match: (match.start, match.end))


def _apart(passages: list[Passage], taken: list[Passage]) -> list[Passage]:
    """The passages that overlap nothing taken, in document order."""
    spans = union((passage.start, passage.end) for passage in taken)

    def free(passage: Passage) -> bool:
        at = bisect_right(spans, passage.start, key=lambda span: span[1])
        return at == len(spans) or spans[at][0] >= passage.end

    return sorted(filter(free, passages), key=lambda passage: passage.start)
