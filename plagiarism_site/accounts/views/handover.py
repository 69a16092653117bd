"""The one page on which issued passwords are shown. Nothing of them is kept, so their download is in the page."""

import base64
import io

from django.conf import settings
from django.http import HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _

from files.web import Request
from plagiarism_site.accounts.passwords import Handover


def handover_page(request: Request, handover: Handover, *, heading: str, back: str) -> HttpResponse:
    rows = [(user.username, user.first_name, password) for user, password in handover]
    context = {"heading": heading, "rows": rows, "back": back, "site_url": settings.SITE_URL}
    if len(rows) > 1:
        context["workbook"] = base64.b64encode(_workbook(rows)).decode()
    return render(request, "accounts/handover.html", context)


def _workbook(rows: list[tuple[str, str, str]]) -> bytes:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell

    book, file = Workbook(write_only=True), io.BytesIO()
    sheet = book.create_sheet()
    for column in "ABC":
        sheet.column_dimensions[column].width = 24
    for row in [(_("Username"), _("Full name"), _("Password")), *rows]:
        cells = [WriteOnlyCell(sheet, "".join(filter(str.isprintable, text))) for text in row]
        for cell in cells:
            cell.data_type = "s"  # Never a formula, whatever a name begins with.
        sheet.append(cells)
    book.save(file)
    return file.getvalue()
