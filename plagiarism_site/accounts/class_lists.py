"""Finds the people in a class list: the headings below any title, then one person a row."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field

from django.contrib.auth.validators import UnicodeUsernameValidator
from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from django.utils.translation import gettext as _

from files.errors import UserError, gettext_noop
from plagiarism_site.accounts.spreadsheets import TOO_LARGE, Sheet, read_sheets

MAX_PEOPLE = 20_000
MAX_LENGTH = 150

# Lower case and letters only. Where a list has several for one field, the earliest here is taken.
HEADINGS = {
    "username": (
        "用户名 账号 帐号 登录名 username login account "
        "学号 學號 学生学号 学工号 工号 职工号 教工号 教职工号 学籍号 学生编号 学生id "
        "studentid studentnumber studentno staffid employeeid userid idnumber id"
    ),
    "name": "姓名 学生姓名 學生姓名 教师姓名 真实姓名 fullname studentname name 名字",
    "given": "firstname givenname 名",
    "family": "lastname familyname surname 姓 姓氏",
    "group": "班级 班級 行政班 行政班级 班级名称 教学班 用户组 分组 class classname group section",
    "email": "邮箱 郵箱 电子邮箱 电子邮件 email emailaddress",
}
NO_HEADINGS = gettext_noop(
    "No row of headings was found. The list needs a column headed 学号, 工号, Student ID or Username, "
    "and one headed 姓名 or Name."
)
NOBODY = gettext_noop("The list has its headings, but nobody below them.")

_RANKS = {word: (kind, rank) for kind, words in HEADINGS.items() for rank, word in enumerate(words.split())}
_REMARK = re.compile(r"[合总小] ?计|共 ?\d+|(sub)?total\b|# |[^:]{1,20}:", re.IGNORECASE)


@dataclass(frozen=True)
class Person:
    place: str
    username: str
    name: str
    group: str = ""
    email: str = ""


@dataclass
class ClassList:
    """Every filled row below the headings is in exactly one of the three. `skipped` also names whole sheets."""

    people: list[Person] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)


def read_class_list(data: bytes) -> ClassList:
    found, headed = ClassList(), False
    sheets = [sheet for sheet in read_sheets(data) if any(map(any, sheet.rows))]
    for sheet in sheets:
        if _read_sheet(sheet, found, named=len(sheets) > 1):
            headed = True
        else:
            found.skipped.append(_("Sheet “%(sheet)s”, which has no headings") % {"sheet": sheet.name})
    if not headed:
        raise UserError(NO_HEADINGS)
    if not found.people and not found.problems:
        raise UserError(NOBODY)
    if len(found.people) > MAX_PEOPLE:
        raise UserError(TOO_LARGE)
    found.problems += _clashes(found.people)
    return found


def _read_sheet(sheet: Sheet, found: ClassList, *, named: bool) -> bool:
    """False if it has no headings. Headings that come again, as on each printed page, begin a new table."""
    tables: list[dict[str, int]] = []
    form = _("Sheet “%(sheet)s”, row %(row)s") if named else _("Row %(row)s")
    for number, raw in enumerate(sheet.rows, 1):
        row = [_clean(cell) for cell in raw]
        if headings := _tables_of(row):
            tables = headings
        elif tables and any(row):
            _read_row(row, tables, form % {"sheet": sheet.name, "row": number}, found)
    return bool(tables)


def _read_row(row: list[str], tables: list[dict[str, int]], place: str, found: ClassList) -> None:
    people = [person for columns in tables if (person := _person(place, row, columns))]
    if not people or _is_remark(row, people):
        found.skipped.append(f"{place}: {' '.join(filter(None, row))[:80]}")
        return
    for person in people:
        if problem := _problem(person):
            found.problems.append(f"{place}: {problem}")
        else:
            found.people.append(person)


def _is_remark(row: list[str], people: list[Person]) -> bool:
    """A total, a signature line or a note. A row that has somebody's number and name is never one."""
    numbered = any(person.name and re.fullmatch(r"[A-Za-z]*\d{4,}", person.username) for person in people)
    return not numbered and bool(_REMARK.match(next(filter(None, row))))


def _tables_of(row: list[str]) -> list[dict[str, int]]:
    """The columns of each table that the row heads. Printed lists often have two side by side."""
    tables: list[dict[str, int]] = [{}]
    for column, cell in enumerate(row):
        if word := _heading(cell):
            if word in tables[-1]:
                tables.append({})
            tables[-1][word] = column
    by_kind = [
        {_RANKS[word][0]: table[word] for word in sorted(table, key=_RANKS.__getitem__)[::-1]} for table in tables
    ]
    return [table for table in by_kind if "username" in table and table.keys() & {"name", "given"}]


def _heading(cell: str) -> str | None:
    """Allows for “姓 名”, “*学号（必填）” and “学号 Student ID”."""
    if len(cell) > 40 or cell.isdecimal():
        return None
    bare = re.sub(r"\(.*?\)|\[.*?\]|[\W_]", "", cell.lower())
    return next((word for word in (bare, *re.findall("[a-z0-9]+|[^a-z0-9]+", bare)[:1]) if word in _RANKS), None)


def _clean(cell: str) -> str:
    text = " ".join(unicodedata.normalize("NFKC", cell).split())
    text = text if text.isprintable() else "".join(filter(str.isprintable, text)).strip()
    # Exporters write ="0012" or '0012 to keep Excel from taking it for a number.
    return re.sub(r"""^="(.*)"$|^'(?=\d)""", r"\1", text) if text.startswith(("=", "'")) else text


def _person(place: str, row: list[str], columns: dict[str, int]) -> Person | None:
    cells = {kind: row[columns[kind]] if columns.get(kind, len(row)) < len(row) else "" for kind in HEADINGS}
    # “名字” beside “姓氏” is a given name.
    given = cells["given"] or cells["name"]
    name = cells["name"] if "name" in columns and cells["family"] in cells["name"] else _join(given, cells["family"])
    # Two-character names are padded with a space to line up with the others.
    name = re.sub(r"(?<=[一-鿿]) (?=[一-鿿])", "", name)
    username = cells["username"]
    if re.fullmatch(r"\d+\.0+|\d{1,3}(,\d{3})+(\.0+)?", username):
        username = username.partition(".")[0].replace(",", "")
    return Person(place, username, name, cells["group"], cells["email"]) if username or name else None


def _join(given: str, family: str) -> str:
    return family + given if re.match("[一-鿿]", family) else f"{given} {family}".strip()


def _problem(person: Person) -> str | None:
    if not person.username:
        return _("%(name)s has no student number or username.") % {"name": person.name[:80]}
    if problem := _username_problem(person.username):
        return problem % {"username": person.username[:80]}
    if not person.name:
        return _("%(username)s has no name.") % {"username": person.username}
    if max(len(person.username), len(person.name), len(person.group), len(person.email)) > MAX_LENGTH:
        return _("A cell is longer than %(most)s characters.") % {"most": MAX_LENGTH}
    if "\ufffd" in person.name + person.group or re.search(r"\?|^#[A-Z/0]+!?$", person.name):
        return _("The name “%(name)s” has lost characters. Correct it, and save as .xlsx.") % {"name": person.name}
    if person.email:
        try:
            validate_email(person.email)
        except ValidationError:
            return _("“%(email)s” is not an email address.") % {"email": person.email}
    return None


def _username_problem(username: str) -> str | None:
    if re.fullmatch(r"\d([.,]\d+)?E\+?\d+", username, re.IGNORECASE) and not username.isalnum():
        return _("Excel has rounded the number to %(username)s. Format the column as text and enter it again.")
    if not re.match(UnicodeUsernameValidator.regex, username):
        return _("“%(username)s” cannot be a username, which has only letters, digits and @ . + - _")
    return None


def _clashes(people: list[Person]) -> Iterator[str]:
    """One person may stand in several classes, but one username cannot be two people."""
    first: dict[str, Person] = {}
    for person in people:
        other = first.setdefault(person.username.lower(), person)
        if other.name != person.name:
            message = _("%(username)s is already given to %(name)s (%(place)s).")
            yield f"{person.place}: {message % vars(other)}"
