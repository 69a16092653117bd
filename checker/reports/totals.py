"""The figures that lists and commands give for a result."""

from collections import defaultdict
from dataclasses import dataclass

from checker.engine.figures import Counter
from checker.engine.findings import Span
from checker.reports.result import Result


@dataclass(frozen=True)
class Totals:
    """The two partial ratios are None unless the check was a cross-check."""

    characters: int
    ratio: float
    corpus_ratio: float | None
    batch_ratio: float | None
    by_origin: dict[str, int]


def totals(result: Result) -> Totals:
    counter = Counter(result.reading.text, result.checked)
    by_origin: dict[str, list[Span]] = {key: [] for key in result.origins}
    by_kind: dict[str, list[Span]] = defaultdict(list)
    for match in result.matches:
        for passage in (match, *match.others):
            by_origin[passage.origin].append((passage.start, passage.end))
            by_kind[result.origins[passage.origin].kind].append((passage.start, passage.end))
    return Totals(
        characters=counter.characters,
        ratio=counter.share((match.start, match.end) for match in result.matches),
        corpus_ratio=counter.share(by_kind["corpus"]) if result.setup.cross else None,
        batch_ratio=counter.share(by_kind["batch"]) if result.setup.cross else None,
        by_origin={key: counter.count(spans) for key, spans in by_origin.items()},
    )
