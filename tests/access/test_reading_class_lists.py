import csv
import io
import random

import pytest

from files.errors import UserError
from plagiarism_site.accounts.class_lists import read_class_list
from tests.access.steps import workbook

ROWS = [["学号", "姓名", "班级"], ["00123", "学生甲", "一班"], ["00124", "学生乙", "一班"]]
PEOPLE = [tuple(row) for row in ROWS[1:]]


def text_file(rows, encoding="utf-8", **dialect):
    csv.writer(file := io.StringIO(), **dialect).writerows(rows)
    return file.getvalue().encode(encoding)


def people(data):
    found = read_class_list(data)
    assert not found.problems
    return [(person.username, person.name, person.group) for person in found.people]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "gb18030", "utf-16"])
@pytest.mark.parametrize("delimiter", ",;\t")
def test_text_files_as_excel_saves_them(encoding, delimiter):
    assert people(text_file([["2026 级名单"], [], *ROWS], encoding, delimiter=delimiter)) == PEOPLE


@pytest.mark.parametrize(
    "headings",
    [
        ["Student ID", "Full Name", "Class"],
        ["*学 号（必填）", "姓　名", "行政班"],
        ["学号/Student No.", "姓名 Name", "班级\nClass"],
        ["USERNAME", "name", "Group"],
    ],
)
def test_headings_as_people_write_them(headings):
    assert people(workbook([headings, *ROWS[1:]])) == PEOPLE


def test_the_student_number_is_taken_over_a_running_id_and_names_are_joined():
    rows = [["ID", "Last name", "First name", "Student number"], [1, "Bee", "Ay", "s1"], [2, "甲", "乙", "s2"]]
    assert people(workbook(rows)) == [("s1", "Ay Bee", ""), ("s2", "甲乙", "")]


def test_numbers_are_read_as_the_sheet_shows_them():
    def padded(sheet):
        sheet["A2"].number_format = "00000"

    rows = [ROWS[0], [123, "学生甲", 1], [202600000000001, "学生乙", 2.0]]
    assert people(workbook(rows, change=padded)) == [("00123", "学生甲", "1"), ("202600000000001", "学生乙", "2")]


@pytest.mark.parametrize("written", ['="00123"', "'00123", "\t00123 ", "００１２３", "\u200b00123", "00123.0"])
def test_numbers_as_exporters_protect_them(written):
    assert people(text_file([ROWS[0], [written, "学 生 甲", "一班"]])) == PEOPLE[:1]


def test_a_printed_register_with_a_title_two_columns_and_a_footer():
    rows = [
        ["某课程点名册"],
        ["班级：一班", None, "任课教师："],
        ["序号", "学号", "姓名", "序号", "学号", "姓名"],
        [1, "00123", "学生甲", 3, "00125", "学生丙"],
        ["序号", "学号", "姓名", "序号", "学号", "姓名"],
        [2, "00124", "学生乙", 4],
        [5],
        [None, "合计", 3],
        ["教师签字：", "________"],
    ]
    assert [person[0] for person in people(workbook(rows))] == ["00123", "00125", "00124"]
    assert [line.split(":")[0] for line in read_class_list(workbook(rows)).skipped] == ["Row 7", "Row 8", "Row 9"]


def test_every_sheet_is_read_and_a_merged_class_fills_its_rows():
    def merge(sheet):
        sheet.merge_cells("C2:C3")
        sheet["A1048576"].number_format = "@"

    data = workbook(ROWS, [ROWS[0], ["00200", "学生丙", "二班"]], [["说明"]], change=merge)
    assert people(data) == [*PEOPLE, ("00200", "学生丙", "二班")]
    assert read_class_list(data).skipped == ["Sheet “3班”, which has no headings"]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ([None, "学生丙"], "has no student number"),
        (["00125"], "has no name"),
        (["00123", "学生丙"], "already given to 学生甲 (Row 2)"),
        (["2.02601E+11", "学生丙"], "Excel has rounded"),
        ([110101200001011234, "学生丙"], "Excel has rounded"),
        (["00 125", "学生丙"], "cannot be a username"),
        (["00125", "学生?"], "lost characters"),
        (["00125", "丙" * 151], "longer than 150"),
    ],
)
def test_a_bad_row_is_named_with_its_cause(row, cause):
    [problem] = read_class_list(workbook([*ROWS, row])).problems
    assert problem.startswith("Row 4: ") and cause in problem


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (text_file(ROWS[1:]), "No row of headings"),
        (text_file(ROWS[:1]), "nobody below"),
        (workbook(ROWS)[:900], "could not be read"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(range(256)) * 8, "save it as .xlsx"),
        ('学号,姓名\n1,"学生甲\n2,学生乙\n'.encode(), "could not be read"),
        (text_file(ROWS * 9000), "too large"),
    ],
    ids=["no headings", "no people", "cut short", "xls", "open quote", "too long"],
)
def test_a_file_that_is_no_list_gets_its_cause(data, cause):
    with pytest.raises(UserError, match=cause):
        read_class_list(data)


def test_whatever_the_layout_the_people_come_out_as_they_went_in():
    chance = random.Random(1)
    for _ in range(40):
        wanted = [
            (f"{n:07}", "".join(chance.choices("甲乙丙丁𠮷·", k=3)), "一,班") for n in chance.sample(range(999), 9)
        ]
        columns = chance.sample(range(5), 5)
        rows = [[[*row, "备注", ""][at] for at in columns] for row in (ROWS[0], *wanted)]
        rows.insert(chance.randrange(len(rows)), [])
        rows = [["名单"]] * chance.randrange(3) + rows
        data = chance.choice([workbook, text_file, lambda rows: text_file(rows, "gb18030")])(rows)
        assert people(data) == wanted
