"""The evidence: the whole text marked up, or each passage beside its source."""

from collections import deque
from itertools import zip_longest

from django.utils.translation import gettext

from checker.reports import wording
from checker.reports.differences import differences
from checker.reports.edition import Edition, Run
from checker.reports.palette import INK, LEVELS, LINE, LOOKS, MUTED, PAPER
from checker.reports.pdf.blocks import SMALL, Marked, heading, legend, paragraph, sample
from checker.reports.pdf.lines import Line, Text
from checker.reports.pdf.paper import LEFT, PAGE_HEIGHT, RIGHT, WIDTH, Paper

SIZE, LEADING = 10, 17
NOTE_LEADING = 13
# A note waits for the end of its paragraph, but no longer than so many lines.
PATIENCE = 8


def full_text(paper: Paper, edition: Edition) -> None:
    _begin(paper, gettext("Full text"))
    runs = edition.runs()
    shown = {run.look for run in runs}
    legend(paper, [look for look in wording.LOOKS if look in shown or look in wording.KINDS])
    marked = Marked(edition.text, SIZE, runs)
    chapters, flags = deque(edition.chapters), deque(sorted(flag.start for flag in edition.result.reading.flags))
    notes = deque(sorted(_noted(runs), key=lambda run: run.end))
    starts = deque(_noted(runs))
    waited = 0
    for line in marked.text.lines(WIDTH):
        paper.need(LEADING)
        is_title = False
        while chapters and chapters[0].section.start < line.end:
            chapter = chapters.popleft()
            is_title = chapter.headed
            paper.y += 5
            paper.need(3 * LEADING)
            paper.bookmark(chapter.title, 1)
        marked.draw(paper, line, LEFT, paper.y + 12, bold=is_title)
        _margins(paper, line, starts, flags)
        paper.y += LEADING + 4 * line.last
        waited = waited + 1 if notes and notes[0].end <= line.end + 1 else 0
        while waited and (line.last or waited > PATIENCE) and notes and notes[0].end <= line.end + 1:
            _note(paper, edition, notes.popleft())
    for run in notes:
        _note(paper, edition, run)


def side_by_side(paper: Paper, edition: Edition) -> None:
    noted = _noted(edition.runs())
    if not noted:
        return
    _begin(paper, gettext("Passages beside their sources"))
    x = LEFT + sample(paper, LEFT, paper.y + 9, "different", gettext("Differing words")) + 8
    paper.write(x, paper.y + 9, gettext("The document is on the left, its source on the right."), SMALL, MUTED)
    paper.y += 22
    place = ""
    for run in noted:
        paper.need(90)
        if place != (place := edition.place(run.start)):
            paper.bookmark(place, 1)
            paragraph(paper, place, 9.5, INK, bold=True)
            paper.y += 3
        _pair(paper, edition, run)


def _begin(paper: Paper, title: str) -> None:
    """On a new page, unless that would leave most of this one empty."""
    if paper.need(PAGE_HEIGHT / 2):
        paper.y -= 16
    heading(paper, title)


def _noted(runs: list[Run]) -> list[Run]:
    """Each match that shows, once and whole. One that is dismissed has its note too, saying why."""
    looks = {run.pairing: run.look for run in runs if run.pairing and run.look != "stock"}
    return sorted((Run(*each.span, look, each) for each, look in looks.items()), key=lambda run: run.start)


def _margins(paper: Paper, line: Line, starts: deque[Run], flags: deque[int]) -> None:
    x = LEFT - 7
    beginning = []
    while starts and starts[0].start < line.end:
        beginning.append(starts.popleft())
    for run in reversed(beginning[:2]):
        assert run.pairing
        x -= paper.write(x, paper.y + 11.5, run.pairing.number, 7.5, LOOKS[run.look].strong, bold=True, align=1) + 4
    flagged = False
    while flags and flags[0] <= line.end:
        flagged = flags.popleft() >= 0
    if flagged:
        paper.write(RIGHT + 6, paper.y + 11.5, "▲", 7, LEVELS["high"][0])


def _head(paper: Paper, edition: Edition, run: Run, left: float) -> None:
    """Two lines: the match and its source, then its scores."""
    assert run.pairing
    look, passage = LOOKS[run.look], run.pairing.passage
    listing = edition.listings[passage.origin]
    paper.box(left, paper.y, RIGHT - left, 31, PAPER)
    paper.box(left, paper.y, 2, 31, look.strong)
    label = f"{run.pairing.number}  {wording.LOOKS[run.look]}"
    x = left + 20 + paper.write(left + 10, paper.y + 13.5, label, SMALL, look.strong, bold=True)
    x += paper.write(x, paper.y + 13.5, f"[{listing.number}] {listing.title}", SMALL, room=RIGHT - 8 - x) + 8
    if RIGHT - x > 40:
        paper.write(x, paper.y + 13.5, listing.details, 7.5, MUTED, room=RIGHT - 8 - x)
    paper.write(left + 10, paper.y + 25.5, wording.scores_line(passage), 7.5, MUTED)
    paper.y += 31


def _note(paper: Paper, edition: Edition, run: Run) -> None:
    assert run.pairing
    left, strong = LEFT + 20, LOOKS[run.look].strong
    paper.need(31 + 2 * NOTE_LEADING)
    _head(paper, edition, run, left)
    parts = [(Text(wording.excerpt(edition, run.pairing), SMALL), INK)]
    parts += [(Text(remark, 7.5), MUTED) for remark in wording.remarks(edition, run.pairing)]
    for text, colour in parts:
        for line in text.lines(RIGHT - left - 20):
            paper.need(NOTE_LEADING)
            # Each band overlaps the next, so that no seam shows.
            paper.box(left, paper.y - 0.5, RIGHT - left, NOTE_LEADING + 4, PAPER)
            paper.box(left, paper.y - 0.5, 2, NOTE_LEADING + 4, strong)
            paper.glyphs(
                left + 10, paper.y + 9, text.drawn[line.start : line.end], text.size, colour, spacing=line.spacing
            )
            paper.y += NOTE_LEADING
    paper.y += 10


def _pair(paper: Paper, edition: Edition, run: Run) -> None:
    assert run.pairing
    passage, half = run.pairing.passage, WIDTH / 2
    own, theirs = differences(edition.text, passage)
    sides = (
        Marked.differing(edition.wording(passage), 9, own),
        Marked.differing(wording.excerpt(edition, run.pairing), 9, theirs),
    )
    _head(paper, edition, run, LEFT)
    paper.y += 4
    for lines in zip_longest(*(side.text.lines(half - 20) for side in sides)):
        paper.need(15)
        paper.box(LEFT + half, paper.y, 0.5, 15, LINE)
        for at, line in enumerate(lines):
            if line:
                sides[at].draw(paper, line, LEFT + 10 + at * half, paper.y + 11)
        paper.y += 15
    paper.y += 4
    paper.rule(LEFT, RIGHT, paper.y, LINE, weight=0.4)
    paper.y += 3
    for remark in wording.remarks(edition, run.pairing):
        paragraph(paper, remark, 7.5)
    paper.y += 10
