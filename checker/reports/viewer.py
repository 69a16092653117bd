"""What the report's page shows: the whole, and the pane of one match."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe

from checker.reports import wording
from checker.reports.access import Reader
from checker.reports.differences import differences
from checker.reports.edition import Edition, Run
from checker.reports.evidence import DISMISS, Pairing
from checker.reports.markup import document_html, marked_html, run_id

CONTEXT = 5_000
MOST_OTHERS = 50


def page_context(edition: Edition, runs: Sequence[Run]) -> dict[str, Any]:
    total, *figures = wording.figures(edition)
    counts = Counter({run.pairing: run.look for run in runs if run.pairing}.values())
    flags = edition.result.reading.flags
    return {
        "edition": edition,
        "total": total,
        "figures": figures,
        "kinds": wording.kinds(edition),
        "ring": ring(edition),
        "text": document_html(edition, runs),
        "strip": _strip(edition, runs),
        "chapters": [(each, _place(edition, each.section.start, each.section.end)) for each in edition.chapters],
        "filters": [(look, label, counts[look]) for look, label in wording.LOOKS.items() if counts[look]],
        "flag_totals": wording.flag_totals(edition),
        "flags": [(wording.flag_label(f), wording.flag_place(edition, f), f) for f in flags[: wording.MOST_FLAGS]],
        "more_flags": max(len(flags) - wording.MOST_FLAGS, 0),
        "left_out": wording.left_out(edition),
        "changes": wording.changes(edition),
        "history": wording.history(edition),
        "history_heads": wording.history_heads(),
        "record": wording.record(edition),
    }


def ring(edition: Edition) -> str:
    """The stops of a conic gradient."""
    stops, start = [], 0.0
    for kind, share in edition.figures.by_kind.items():
        stops.append(f"var(--{kind}) {start:.2%} {start + share:.2%}")
        start += share
    return ", ".join([*stops, f"var(--line) {start:.2%} 100%"])


def _place(edition: Edition, start: int, end: int) -> str:
    return "left:{:.3%};width:{:.3%}".format(*edition.position((start, end)))


def _strip(edition: Edition, runs: Sequence[Run]) -> SafeString:
    cells = (
        f'<i class="{run.look}" style="{_place(edition, run.start, run.end)}" data-id="{run_id(run)}"></i>'
        for run in runs
        if run.look
    )
    return mark_safe("".join(cells))


def find(edition: Edition, wanted: str) -> Pairing | None:
    if wanted.startswith("s"):
        return next((each for each in edition.stock if f"s{each.number}" == wanted), None)
    return next((each for each in edition.pairings if each.id == wanted), None)


def match_context(reader: Reader, edition: Edition, pairing: Pairing) -> dict[str, Any]:
    passage, stock = pairing.passage, pairing in edition.stock
    ruling = None if stock else edition.rulings.on(pairing)
    look = "stock" if stock else "dismissed" if ruling and ruling.verdict == DISMISS else passage.kind
    own, theirs = differences(edition.text, passage)
    others = [] if stock else edition.others(pairing)
    status = None if stock or not edition.changes else edition.changes.statuses.get(pairing.number)
    return {
        "pairing": pairing,
        "id": f"s{pairing.number}" if stock else pairing.id,
        "look": look,
        "kind": wording.LOOKS["stock" if stock else passage.kind],
        "listing": edition.listings[pairing.origin],
        "length": edition.figures.counter.count([pairing.span]),
        "place": edition.place(passage.start),
        "scores": wording.scores(passage),
        "differing": [[passage.start + start, passage.start + end] for start, end in own],
        "differs": bool(own or theirs),
        "excerpt": marked_html(passage.excerpt, [(span, "b", 'class="differs"') for span in theirs]),
        "context": _context(reader, edition, pairing),
        "others": [
            (each, edition.listings[each.origin], edition.rulings.dismisses(each)) for each in others[:MOST_OTHERS]
        ],
        "other_count": len(others),
        "more_others": max(len(others) - MOST_OTHERS, 0),
        "ruling": ruling,
        "verdict": ruling and wording.VERDICTS[ruling.verdict],
        "reason": ruling and wording.reason(ruling),
        "status": status and wording.STATUSES[status],
    }


def _context(reader: Reader, edition: Edition, pairing: Pairing) -> tuple[str, str] | None:
    """The source before and after the excerpt, with its other passages marked, for those who may read it."""
    passage = pairing.passage
    text = reader.source_text(edition, pairing.origin) if passage.excerpt else None
    if text is None or text[passage.source_start : passage.source_end] != passage.excerpt:
        return None
    siblings = sorted(
        (each for each in edition.figures.kept if each.origin == pairing.origin),
        key=lambda each: each.passage.source_start,
    )

    def part(start: int, end: int) -> str:
        marks = (
            (
                (each.passage.source_start - start, min(each.passage.source_end, end) - start),
                "mark",
                f'class="{each.passage.kind}" data-id="{each.id}"',
            )
            for each in siblings
        )
        return marked_html(text[start:end], marks)

    first, last = max(passage.source_start - CONTEXT, 0), min(passage.source_end + CONTEXT, len(text))
    return (
        format_html("{}{}", "…" * (first > 0), part(first, passage.source_start)),
        format_html("{}{}", part(passage.source_end, last), "…" * (last < len(text))),
    )
