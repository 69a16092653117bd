"""Many reports as one workbook."""

import io
from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import Any

from django.utils import timezone
from django.utils.translation import gettext
from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.styles import Alignment, Font, PatternFill
from openpyxl.utils import get_column_letter

from checker.models import Check
from checker.reports import wording
from checker.reports.access import Reader, official_author
from checker.reports.edition import Edition
from checker.reports.palette import ACCENT, WHITE
from checker.reports.xmltext import xml_safe
from files.web import explain

# With 5,000 documents that all share a passage, more would not fit on a sheet.
MOST_SOURCES = 20

_FORMATS = {float: "0.0%", int: "#,##0", datetime: "yyyy-mm-dd hh:mm"}


class _Sheet:
    def __init__(self, book: Workbook, title: str, heads: Sequence[tuple[object, int]]) -> None:
        self.sheet = book.create_sheet(title)
        self.sheet.freeze_panes = "B2"
        self.width, self.rows = len(heads), 0
        for column, (_, width) in enumerate(heads, 1):
            self.sheet.column_dimensions[get_column_letter(column)].width = width
        cells = [self._cell(str(head)) for head, _ in heads]
        for cell in cells:
            cell.font, cell.fill = Font(bold=True, color=WHITE), PatternFill("solid", fgColor=ACCENT)
            cell.alignment = Alignment(wrap_text=True, vertical="center")
        self.sheet.append(cells)

    def add(self, values: Iterable[Any]) -> None:
        self.sheet.append([None if value in (None, "") else self._cell(value) for value in values])
        self.rows += 1
        self.sheet.auto_filter.ref = f"A1:{get_column_letter(self.width)}{self.rows + 1}"

    def _cell(self, value: Any) -> Any:
        if isinstance(value, str):
            cell = WriteOnlyCell(self.sheet, xml_safe(value))
            # Text, even if it starts with "=", and still so after someone edits the cell.
            cell.data_type, cell.number_format = "s", "@"
        else:
            cell = WriteOnlyCell(self.sheet, value)
            cell.number_format = _FORMATS[type(value)]
        return cell


def workbook(checks: Iterable[Check], reader: Reader, *, cross: bool) -> bytes:
    """A row for each check, whatever its state, and a second sheet of each one's largest sources."""
    book = Workbook(write_only=True)
    names = [name for name in wording.FIGURES if cross or name not in ("corpus_ratio", "batch_ratio")]
    results = _Sheet(book, gettext("Results"), _result_heads(names))
    sources = _Sheet(book, gettext("Sources"), _source_heads())
    for check in checks:
        opening = [check.name, official_author(check), check.get_state_display()]
        if check.state != Check.State.DONE:
            results.add([*opening, *[None] * (results.width - 4), explain(check.error)])
            continue
        edition = reader.edition(check, compare=False)
        results.add([*opening, *_result_row(edition, names)])
        for each in edition.sources[:MOST_SOURCES]:
            sources.add([check.name, each.number, each.title, each.details, each.share, each.characters, each.passages])
    book.save(output := io.BytesIO())
    return output.getvalue()


def _result_heads(names: list[str]) -> list[tuple[object, int]]:
    return [
        (gettext("Document"), 40),
        (gettext("Author"), 22),
        (gettext("State"), 10),
        *((wording.FIGURES[name], 16) for name in names),
        (gettext("Total before review"), 16),
        *((wording.LOOKS[kind], 13) for kind in wording.KINDS),
        (gettext("Characters"), 12),
        (gettext("Similar characters"), 12),
        (gettext("Pass mark"), 24),
        (gettext("Type of check"), 14),
        (gettext("Checked on"), 18),
        (gettext("Report number"), 28),
        (gettext("Remarks"), 60),
    ]


def _source_heads() -> list[tuple[object, int]]:
    return [
        (gettext("Document"), 40),
        ("#", 6),
        (gettext("Source"), 44),
        (gettext("Details"), 36),
        (gettext("Similarity"), 12),
        (gettext("Characters"), 12),
        (gettext("Passages"), 12),
    ]


def _result_row(edition: Edition, names: list[str]) -> list[Any]:
    figures, particulars = edition.figures, edition.particulars
    assert particulars.marks
    return [
        *(getattr(figures, name) for name in names),
        edition.original.ratio,
        *figures.by_kind.values(),
        figures.characters,
        figures.similar,
        str(wording.LEVELS[wording.level(figures.ratio, particulars.marks)]),
        wording.standing(edition),
        timezone.localtime(particulars.checked).replace(tzinfo=None, microsecond=0),
        particulars.number,
        "; ".join(wording.flag_totals(edition)),
    ]
