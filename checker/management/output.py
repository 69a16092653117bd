"""A result as the commands print it."""

from typing import Any

from checker.reports.result import Passage, Result
from checker.reports.totals import totals
from files.templatetags.display import percent


def result_line(result: Result) -> tuple[dict[str, Any], str]:
    """The line of JSON, and the same for people."""
    figures = totals(result)
    line: dict[str, Any] = {"document": result.name, "characters": figures.characters, "ratio": round(figures.ratio, 6)}
    headline = f"{result.name}: {percent(figures.ratio)} of {figures.characters:,} characters are similar"
    if figures.corpus_ratio is not None and figures.batch_ratio is not None:
        line |= {"corpus_ratio": round(figures.corpus_ratio, 6), "batch_ratio": round(figures.batch_ratio, 6)}
        headline += f" (corpus {percent(figures.corpus_ratio)}, batch {percent(figures.batch_ratio)})"
    line |= {
        "sensitivity": result.setup.sensitivity,
        "matches": [_passage(result, match) for match in result.matches],
        "stock": [_passage(result, passage) for passage in result.stock],
        "flags": [vars(flag) for flag in result.reading.flags],
    }
    rows = [
        f"  {m['start']}-{m['end']}  {m['kind']}  {m['source']} {m['source_start']}-{m['source_end']}"
        f"  cosine {m['cosine']:.2f}  euclidean {m['euclidean']:.2f}  manhattan {m['manhattan']:.1f}"
        for m in line["matches"]
    ]
    flags = [f"  flag: {kind}" for kind in sorted({flag.kind for flag in result.reading.flags})]
    return line, "\n".join([headline, *rows, *flags])


def _passage(result: Result, passage: Passage) -> dict[str, Any]:
    origin = result.origins[passage.origin]
    fields = {
        "start": passage.start,
        "end": passage.end,
        "source": origin.name,
        "source_start": passage.source_start,
        "source_end": passage.source_end,
        "origin": origin.kind,
        "kind": passage.kind,
        "confidence": passage.confidence,
    }
    if passage.cosine is None:
        return fields
    return fields | {
        "cosine": passage.cosine,
        "euclidean": passage.euclidean,
        "manhattan": passage.manhattan,
        "other_sources": [_passage(result, other) for other in passage.others],
    }
