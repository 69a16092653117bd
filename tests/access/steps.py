import html
import io
import re

from django.test import Client
from openpyxl import Workbook

from tests.helpers import PASSWORD

NEW_PASSWORD = "another long password"
NEW_PASSWORDS = {"new_password1": NEW_PASSWORD, "new_password2": NEW_PASSWORD}


def sign_in(username, password=PASSWORD, client=None, **options):
    return (client or Client()).post("/login/", {"username": username, "password": password}, **options)


def handed_over(response):
    """Passwords by username, as the page shows them."""
    return dict(re.findall(r"<tr><td>(.*?)</td><td>.*?</td><td><code>(.*?)</code>", response.text))


def words(response):
    return html.unescape(response.text)


def workbook(*sheets, change=lambda sheet: None):
    """An .xlsx file with these lists of rows as its sheets."""
    book, file = Workbook(), io.BytesIO()
    book.remove(book.active)
    for number, rows in enumerate(sheets, 1):
        sheet = book.create_sheet(f"{number}班")
        for row in rows:
            sheet.append(row)
        change(sheet)
    book.save(file)
    return file.getvalue()
