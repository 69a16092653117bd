"""A report as a PDF, in the active language."""

from django.utils.translation import gettext

from checker.reports import wording
from checker.reports.edition import Edition, Particulars
from checker.reports.palette import LINE, MUTED
from checker.reports.pdf.font import MISSING
from checker.reports.pdf.paper import LEFT, PAGE_HEIGHT, RIGHT, WIDTH, Paper
from checker.reports.pdf.passages import full_text, side_by_side
from checker.reports.pdf.summary import summary
from checker.reports.result import Result


def render(result: Result, kind: str, particulars: Particulars | None = None) -> bytes:
    """`kind` is "summary", "full" or "side-by-side". Without particulars it is a self-check with no number."""
    return draw(Edition(result, particulars), kind)


def draw(edition: Edition, kind: str) -> bytes:
    paper, subtitle = Paper(), str(wording.PDF_KINDS[kind])
    summary(paper, edition, subtitle)
    if kind == "full":
        full_text(paper, edition)
    elif kind == "side-by-side":
        side_by_side(paper, edition)
    _furnish(paper, edition)
    return paper.finish(title=f"{edition.result.name} · {subtitle}", author=gettext("Duizhao"))


def _furnish(paper: Paper, edition: Edition) -> None:
    """Every page says whose it is and what standing it has, so that none can be filed without the rest."""
    foot = " · ".join(filter(None, [gettext("Duizhao"), wording.standing(edition), edition.particulars.number]))
    if MISSING in paper.characters and MISSING not in edition.text:
        foot += " · " + gettext("□ stands for a character that this font lacks")
    for number in paper.each_page():
        if number > 1:
            paper.write(LEFT, 40, edition.result.name, 7.5, MUTED, room=WIDTH - 110)
            paper.write(RIGHT, 40, gettext("Similarity report"), 7.5, MUTED, align=1)
            paper.rule(LEFT, RIGHT, 46, LINE, weight=0.4)
        paper.write(LEFT, PAGE_HEIGHT - 34, foot, 7.5, MUTED, room=WIDTH - 60)
        paper.write(RIGHT, PAGE_HEIGHT - 34, f"{number} / {len(paper.pages)}", 7.5, MUTED, align=1)
