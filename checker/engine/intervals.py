"""Sets of offsets, as sorted spans that neither touch nor overlap."""

from bisect import bisect_right
from collections.abc import Iterable

from checker.engine.findings import Span


def union(spans: Iterable[Span]) -> list[Span]:
    merged: list[Span] = []
    for start, end in sorted(spans):
        if merged and start <= merged[-1][1]:
            merged[-1] = merged[-1][0], max(end, merged[-1][1])
        elif start < end:
            merged.append((start, end))
    return merged


def subtract(spans: Iterable[Span], holes: Iterable[Span]) -> list[Span]:
    cuts = union(holes)
    left: list[Span] = []
    for start, end in union(spans):
        at = bisect_right(cuts, start, key=lambda cut: cut[1])
        while at < len(cuts) and cuts[at][0] < end:
            left.append((start, cuts[at][0]))
            start = cuts[at][1]
            at += 1
        left.append((start, end))
    return [(start, end) for start, end in left if start < end]
