"""A document that another one repeats exactly is similar throughout, however short or commonplace its wording."""

from collections.abc import Sequence
from dataclasses import replace

from checker.checks.targets import Query
from checker.engine.findings import Findings, Match, Overlap


def with_twins(query: Query, twins: Sequence[int], findings: Findings) -> Findings:
    """`findings` are those among the other sources, which become further sources of the twins' passages."""
    found = [overlap for match in findings.matches for overlap in (replace(match, others=()), *match.others)]
    matches = []
    for start, end in query.spans:
        if any(map(str.isalnum, query.text[start:end])):
            first, *rest = (Overlap(start, end, twin, start, end, "verbatim", 1.0) for twin in twins)
            others = (*rest, *(overlap for overlap in found if start <= overlap.start < end))
            matches.append(Match(**vars(first), cosine=1.0, euclidean=0.0, manhattan=0.0, others=others))
    return Findings(tuple(matches))
