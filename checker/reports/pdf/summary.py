"""The pages that every kind of PDF opens with."""

from django.utils.translation import gettext

from checker.reports import wording
from checker.reports.edition import Edition
from checker.reports.palette import ACCENT, FAINT, INK, LEVELS, LINE, LOOKS, MUTED, PAPER, WHITE
from checker.reports.pdf.blocks import SMALL, Bar, Column, facts, heading, notice, paragraph, sample, table
from checker.reports.pdf.lines import Text
from checker.reports.pdf.paper import LEFT, PAGE_WIDTH, RIGHT, WIDTH, Paper
from checker.reports.qr import dark_runs
from files.templatetags.display import percent

QR_SIDE = 68


def summary(paper: Paper, edition: Edition, subtitle: str) -> None:
    _masthead(paper, edition, subtitle)
    _figures(paper, edition)
    _notices(paper, edition)
    _strip(paper, edition)
    _chapters(paper, edition)
    _sources(paper, edition)
    _flags(paper, edition)
    _left_out(paper, edition)
    _changes(paper, edition)
    _review(paper, edition)
    heading(paper, gettext("How this check was run"))
    facts(paper, wording.record(edition))
    paper.y += 8
    paragraph(paper, wording.CAUTION)


def _masthead(paper: Paper, edition: Edition, subtitle: str) -> None:
    particulars = edition.particulars
    paper.y = 44
    paper.bookmark(gettext("Summary"))
    paper.box(0, 0, PAGE_WIDTH, 7, ACCENT)
    paper.write(LEFT, 56, gettext("Duizhao"), 10, ACCENT, bold=True)
    paper.write(LEFT, 84, gettext("Similarity report"), 22, bold=True)
    x = LEFT + paper.write(LEFT, 105, subtitle, 10, MUTED) + 10
    _badge(paper, x, 94.5, wording.standing(edition), *((WHITE, ACCENT) if edition.official else LEVELS["over"]))
    if particulars.url:
        _qr(paper, particulars.url, RIGHT - QR_SIDE, 36)
    paper.y = 126
    paper.rule(LEFT, RIGHT, paper.y, INK)
    rows = [
        (gettext("Document"), edition.result.name[-300:]),
        (gettext("Author"), particulars.author),
        (gettext("Assignment"), particulars.assignment or ""),
        (gettext("Reviewer"), particulars.reviewer),
        (gettext("Checked on"), wording.moment(particulars.checked)),
        (gettext("Report number"), particulars.number),
    ]
    facts(paper, [row for row in rows if row[1]], 0.18)


def _qr(paper: Paper, url: str, x: float, y: float) -> None:
    side, runs = dark_runs(url)
    unit = QR_SIDE / side
    paper.boxes([(x + column * unit, y + row * unit, length * unit, unit) for column, row, length in runs], "000000")
    paper.link(url, x, y, QR_SIDE)
    paper.write(x + QR_SIDE / 2, y + QR_SIDE + 14, gettext("Scan to verify"), 7.5, MUTED, align=0.5)


def _badge(paper: Paper, x: float, y: float, words: str, colour: str, tint: str, align: float = 0) -> None:
    width = Text(words, SMALL).width() + 16
    paper.pill(x - align * width, y, width, 14.5, tint)
    paper.write(x - align * width + 8, y + 10.3, words, SMALL, colour)


def _figures(paper: Paper, edition: Edition) -> None:
    total, *rest = wording.figures(edition)
    cells = [(each.label, percent(each.value), each.before) for each in rest]
    cells.append((gettext("Similar / checked characters"), _counts(edition), ""))
    paper.y += 14
    top, left = paper.y, LEFT + 168
    rows = [cells[:3], cells[3:]]
    paper.box(LEFT, top, WIDTH, 172, PAPER)
    _ring(paper, edition, total, LEFT + 82, top + 68)
    step = (RIGHT - left - 8) / 3
    for y, row in zip((top + 24, top + 76), rows, strict=True):
        for at, (label, value, note) in enumerate(row):
            room = step - 4 if len(row) == 3 else 2 * step
            paper.write(left + at * step, y, label, 7.5, MUTED, room=room + 8)
            size = 15 if "/" not in value else min(15, round(15 * room / Text(value, 15).width() - 0.1, 1))
            paper.write(left + at * step, y + 19, value, size, bold=True)
            paper.write(left + at * step, y + 30, note, 7, FAINT)
    paper.rule(left, RIGHT - 14, top + 116, LINE)
    for at, kind in enumerate(wording.kinds(edition)):
        x = left + at * (RIGHT - left - 8) / 4
        sample(paper, x, top + 135, kind.name)
        paper.write(x, top + 156, percent(kind.value), 12, LOOKS[kind.name].strong, bold=True)
    paper.y = top + 180


def _counts(edition: Edition) -> str:
    return f"{edition.figures.similar:,} / {edition.figures.characters:,}"


def _ring(paper: Paper, edition: Edition, total: wording.Figure, x: float, y: float) -> None:
    paper.arc(x, y, 48, 0, 1, LINE, 9)
    start = 0.0
    for kind in wording.kinds(edition):
        if kind.value:
            paper.arc(x, y, 48, start, kind.value, LOOKS[kind.name].strong, 9)
            start += kind.value
    paper.write(x, y + 3, percent(total.value), 20, bold=True, align=0.5)
    paper.write(x, y + 17, total.label, 8, MUTED, align=0.5)
    if marks := edition.particulars.marks:
        level = wording.level(total.value, marks)
        _badge(paper, x, y + 64, str(wording.LEVELS[level]), *LEVELS[level], align=0.5)
    paper.write(x, y + 92, total.before, 8, MUTED, align=0.5)


def _notices(paper: Paper, edition: Edition) -> None:
    if not edition.official:
        notice(paper, str(wording.SELF_CHECK), *LEVELS["over"])
    if flags := wording.flag_totals(edition):
        notice(paper, "\n".join(flags), *LEVELS["high"])


def _strip(paper: Paper, edition: Edition) -> None:
    heading(paper, gettext("Where the similar passages lie"))
    paper.box(LEFT, paper.y, WIDTH, 18, "eceff2")
    for run in edition.runs():
        start, length = edition.position((run.start, run.end))
        if run.look in wording.KINDS:
            paper.box(LEFT + WIDTH * start, paper.y, max(WIDTH * length, 0.5), 18, LOOKS[run.look].strong)
        elif run.look in ("template", "unchecked"):
            paper.box(LEFT + WIDTH * start, paper.y + 7, WIDTH * length, 4, "c3cad2")
    for chapter in edition.chapters:
        start, length = edition.position((chapter.section.start, chapter.section.end))
        paper.box(LEFT + WIDTH * start, paper.y + 18, 0.5, 4, FAINT)
        if WIDTH * length > 24:
            paper.write(LEFT + WIDTH * start + 2, paper.y + 28, chapter.title, 6.5, MUTED, room=WIDTH * length - 4)
    paper.y += 28


def _chapters(paper: Paper, edition: Edition) -> None:
    heading(paper, gettext("By chapter"))
    columns = [
        Column(gettext("Chapter"), 0.44),
        Column(gettext("Characters"), 0.13, right=True),
        Column(gettext("Similar characters"), 0.17, right=True),
        Column(gettext("Similarity"), 0.13, right=True),
        Column("", 0.13),
    ]
    rows: list[tuple[str | Bar, ...]] = [
        (each.title, f"{each.characters:,}", f"{each.similar:,}", percent(each.ratio), Bar(each.ratio))
        if each.ratio is not None
        else (each.title, "–", "–", str(wording.LOOKS["unchecked"]), "")
        for each in edition.chapters
    ]
    table(paper, columns, rows)


def _sources(paper: Paper, edition: Edition) -> None:
    heading(paper, gettext("Sources"))
    if not edition.sources:
        paragraph(paper, wording.NOTHING_FOUND, colour=INK)
        return
    columns = [
        Column("", 0.07, colour=MUTED),
        Column(gettext("Source"), 0.51),
        Column(gettext("Passages"), 0.1, right=True),
        Column(gettext("Characters"), 0.11, right=True),
        Column(gettext("Similarity"), 0.11, right=True),
        Column("", 0.1),
    ]
    rows: list[tuple[str | Bar, ...]] = [
        (
            f"[{each.number}]",
            " · ".join(filter(None, [each.title, each.details])),
            f"{each.passages:,}",
            f"{each.characters:,}",
            percent(each.share) if each.share else str(wording.LOOKS["dismissed"]),
            Bar(each.share),
        )
        for each in edition.sources
    ]
    table(paper, columns, rows)
    paper.y += 4
    paragraph(paper, wording.OVERLAP, 7.5)


def _flags(paper: Paper, edition: Edition) -> None:
    if flags := edition.result.reading.flags:
        heading(paper, gettext("Integrity flags"))
        columns = [
            Column(gettext("Flag"), 0.36),
            Column(gettext("Place"), 0.52),
            Column(gettext("Characters"), 0.12, True),
        ]
        rows = (
            (wording.flag_label(f), wording.flag_place(edition, f), f"{f.characters:,}")
            for f in flags[: wording.MOST_FLAGS]
        )
        table(paper, columns, rows)
        if len(flags) > wording.MOST_FLAGS:
            paragraph(paper, gettext("And %(count)s more.") % {"count": len(flags) - wording.MOST_FLAGS})


def _left_out(paper: Paper, edition: Edition) -> None:
    if rows := wording.left_out(edition):
        heading(paper, gettext("Not counted as similar"))
        table(paper, [Column(gettext("Part"), 0.8), Column(gettext("Characters"), 0.2, right=True)], rows)


def _changes(paper: Paper, edition: Edition) -> None:
    if rows := wording.changes(edition):
        heading(paper, gettext("Since the earlier draft"))
        facts(paper, rows, 0.4)


def _review(paper: Paper, edition: Edition) -> None:
    if rows := wording.history(edition):
        heading(paper, gettext("Review"))
        shares = zip(wording.history_heads(), (0.17, 0.11, 0.11, 0.25, 0.25, 0.11), strict=True)
        table(paper, [Column(head, share, right=at == 5) for at, (head, share) in enumerate(shares)], rows)
