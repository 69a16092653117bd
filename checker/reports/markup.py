"""Marked text as HTML. It is built here because a template would take seconds over a thesis."""

import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from html import escape

from django.utils.safestring import SafeString, mark_safe

from checker.engine.findings import Span
from checker.reports import wording
from checker.reports.edition import Edition, Run

# The browser lays out only the blocks that are in view.
BLOCK = 2_000
# Replaced one for one, since the page's script counts characters.
_CONTROLS = re.compile("[\0-\x08\x0b-\x1f\ud800-\udfff]")

Point = tuple[int, str]


def run_id(run: Run) -> str:
    if not run.pairing:
        return ""
    return f"s{run.pairing.number}" if run.look == "stock" else run.pairing.id


def document_html(edition: Edition, runs: Sequence[Run]) -> SafeString:
    points: list[Point] = [
        (each.section.start, f'<span class="chapter{" headed" * each.headed}" id="chapter-{at}"></span>')
        for at, each in enumerate(edition.chapters)
    ]
    points += [
        (flag.start, f'<span class="flag" id="flag-{at}" role="img" title="{escape(wording.flag_label(flag))}"></span>')
        for at, flag in enumerate(edition.result.reading.flags[: wording.MOST_FLAGS])
    ]
    labels = {look: escape(str(label)) for look, label in wording.LOOKS.items()}
    text, numbered = _CONTROLS.sub(" ", edition.text), set()
    html, block_start = ['<div class="block"><p>'], 0
    for run, start, end, before in _pieces(text, runs, points):
        html.append(before)
        words = escape(text[start:end].removesuffix("\n"), quote=False)
        if words and run.pairing:
            first = run.pairing not in numbered and run.look != "stock"
            numbered.add(run.pairing)
            html.append(_mark(edition, run, start, labels[run.look], first) + words + "</mark>")
        elif words:
            html.append(f'<span class="{run.look}" title="{labels[run.look]}">{words}</span>' if run.look else words)
        if text[end - 1] == "\n":
            full = end - block_start > BLOCK
            html.append('</p></div><div class="block"><p>' if full else "</p><p>")
            block_start = end if full else block_start
    html += [before for offset, before in points if offset >= len(text)]
    return mark_safe("".join(html) + "</p></div>")


def _pieces(text: str, runs: Sequence[Run], points: list[Point]) -> Iterator[tuple[Run, int, int, str]]:
    """The runs cut at line ends and at points, each with the markup that goes before it."""
    waiting = deque(sorted(points))
    for run in runs:
        start = run.start
        while start < run.end:
            before = ""
            while waiting and waiting[0][0] <= start:
                before += waiting.popleft()[1]
            stop = min(run.end, waiting[0][0]) if waiting else run.end
            end = text.find("\n", start, stop) + 1 or stop
            yield run, start, end, before
            start = end


def _mark(edition: Edition, run: Run, start: int, label: str, first: bool) -> str:
    assert run.pairing
    length = edition.figures.counter.count([run.pairing.span])
    number = f' data-number="{run.pairing.number}"' if first else ""
    data = f'data-id="{run_id(run)}" data-at="{start}" data-length="{length}"{number}'
    return f'<mark class="{run.look}" title="{label}" {data}>'


def marked_html(text: str, marks: Iterable[tuple[Span, str, str]]) -> SafeString:
    """Text with these spans each put in a tag with these attributes. They are in order, and overlap is dropped."""
    text, html, at = _CONTROLS.sub(" ", text), list[str](), 0
    for (start, end), tag, attributes in marks:
        if (start := max(start, at)) < end:
            html += escape(text[at:start]), f"<{tag} {attributes}>{escape(text[start:end])}</{tag}>"
            at = end
    return mark_safe("".join(html) + escape(text[at:]))
