"""What a resubmission has changed since the earlier draft."""

import re
from collections import defaultdict
from dataclasses import dataclass

from checker.engine.findings import Span
from checker.reports.evidence import Pairing
from checker.reports.totals import Totals

_CLAUSE = re.compile(r"[^。！？；，!?;,.．]+")
_NOT_COUNTED = re.compile(r"[\W_]+")


@dataclass(frozen=True)
class Changes:
    """`statuses` gives each present match as "unchanged", "reworded" or "new". `resolved` are the earlier
    draft's matched passages that have no successor, and `rewritten` is the share of text that it lacked.
    """

    check: int
    name: str
    ratio: float
    rewritten: float
    statuses: dict[int, str]
    resolved: tuple[str, ...]


def changes(now: Totals, before: Totals, check: int, ratio: float) -> Changes:
    """A match succeeds an earlier one if it has the same wording, or points into the same place of the same source.

    Only `ratio`, the earlier draft's, is after review: dismissing a match changes nothing that the author wrote.
    """
    wordings = {_letters(_text(before, lead)): lead.number for lead in before.leads}
    places: dict[str, list[Pairing]] = defaultdict(list)
    for pairing in before.kept:
        places[pairing.origin].append(pairing)
    statuses: dict[int, str] = {}
    survivors: set[int] = set()
    for lead in now.leads:
        wording = _letters(_text(now, lead))
        earlier = [each for each in places[lead.origin] if _same_place(each, lead)]
        survivors.update(each.number for each in earlier)
        same = wording in wordings or any(wording in _letters(_text(before, each)) for each in earlier)
        survivors.add(wordings.get(wording, 0))
        statuses[lead.number] = "unchanged" if same else "reworded" if earlier else "new"
    return Changes(
        check=check,
        name=before.result.name,
        ratio=ratio,
        rewritten=now.counter.share(_new_clauses(now.result.reading.text, before.result.reading.text)),
        statuses=statuses,
        resolved=tuple(_text(before, lead) for lead in before.leads if lead.number not in survivors),
    )


def _text(figures: Totals, pairing: Pairing) -> str:
    return figures.result.reading.text[slice(*pairing.span)]


def _letters(text: str) -> str:
    return _NOT_COUNTED.sub("", text).casefold()


def _same_place(one: Pairing, other: Pairing) -> bool:
    a, b = one.passage, other.passage
    return a.source_start < b.source_end and b.source_start < a.source_end


def _new_clauses(text: str, earlier: str) -> list[Span]:
    known = {_letters(clause) for clause in _CLAUSE.findall(earlier)}
    return [found.span() for found in _CLAUSE.finditer(text) if _letters(found[0]) not in known]
