"""The reviewer hands in for others, and says whose each file is."""

import pytest
from django.contrib.auth.models import User
from django.urls import reverse

from checker.assignments.roster import Directory
from checker.models import Check, StagedFile
from tests.classes.steps import class_list, file, post
from tests.documents import make_zip
from tests.helpers import BEES, HONEST, RIVER, run_jobs


def staged(teacher, assignment, files):
    page = post(teacher, "upload_work", assignment, uploads=file("class.zip", make_zip(files, "gbk")))
    return page.context["form"].rows


def confirm(teacher, assignment, rows, authors, **more):
    given = {
        f"{'skip' if who is None else 'author'}-{row.file.pk}": who or ""
        for row, who in zip(rows, authors, strict=True)
    }
    return post(teacher, "name_authors", assignment, **given, **more)


def test_one_file_goes_to_the_author_chosen_even_when_closed(assignment, pupils, teacher, client_of):
    post(teacher, "open_assignment", assignment, open="no")
    assert "李明 [s02]" in teacher.get(reverse("upload_work", args=[assignment.pk]), {"for": "s02"}).text
    post(teacher, "upload_work", assignment, uploads=file("王芳.txt", RIVER), author="李明 [s02]")
    run_jobs()
    check = Check.objects.get()
    assert (check.author, check.ratio) == (pupils[1], 1)
    assert client_of(pupils[1]).get(check.get_absolute_url(), follow=True).status_code == 200
    assert client_of(pupils[0]).get(check.get_absolute_url()).status_code == 404


def test_a_zip_is_checked_only_once_the_reviewer_has_named_its_authors(assignment, pupils, teacher, client_of):
    files = {"一班/s01/作业.txt": RIVER, "一班/李明/作业.txt": HONEST, "一班/旁听生.txt": BEES, "一班/名单.txt": "x"}
    rows = staged(teacher, assignment, files)
    assert [row.typed for row in rows] == ["王芳 [s01]", "李明 [s02]", "", ""]
    assert confirm(teacher, assignment, rows, [row.typed for row in rows]).status_code == 400
    assert not Check.objects.exists()

    confirm(teacher, assignment, rows, ["王芳 [s01]", "s03", "赵强", None])
    run_jobs()

    listed = class_list(teacher, assignment)
    assert [(line.name, line.ratio) for line in listed["page"]] == [("王芳", 1), ("王芳菲", 0), ("赵强", 1)]
    assert (listed["missing"], listed["staged"]) == ([("李明", "s02")], 0)
    client, check = client_of(pupils[2]), Check.objects.get(author=pupils[2])
    for url in (reverse("checks"), check.get_absolute_url(), assignment.get_absolute_url()):
        assert not any(word in client.get(url, follow=True).text for word in ("s01", "赵强", "旁听生"))
    assert client.get(check.batch.get_absolute_url()).status_code == 404


def test_two_files_go_to_one_author_only_when_the_reviewer_says_so(collecting, teacher):
    rows = staged(teacher, collecting, {"李明.txt": RIVER, "李明2.txt": RIVER})
    assert confirm(teacher, collecting, rows, [row.typed for row in rows]).status_code == 400
    confirm(teacher, collecting, rows, [row.typed for row in rows], several="on")
    assert [line.name for line in class_list(teacher, collecting)["page"]] == ["李明", "李明"]


@pytest.mark.parametrize("typed", ["stranger [stranger]", "reviewer [reviewer]", "李明", "名" * 201])
def test_an_author_who_is_in_doubt_is_refused(typed, collecting, teacher, stranger):
    assert post(teacher, "upload_work", collecting, uploads=file("a.txt", RIVER), author=typed).status_code == 400
    assert not Check.objects.exists()


def test_a_discarded_upload_leaves_no_file(collecting, teacher, settings, django_capture_on_commit_callbacks):
    staged(teacher, collecting, {"a.txt": RIVER, "b.txt": HONEST})
    with django_capture_on_commit_callbacks(execute=True):
        post(teacher, "name_authors", collecting, discard="")
    assert not StagedFile.objects.exists()
    assert not any(path.is_file() for path in settings.MEDIA_ROOT.rglob("*"))


def test_suggestions_name_a_member_only_where_the_path_fits_one():
    names = {"s01": "王芳", "s011": "王芳菲", "s02": "李明", "s03": "李明", "li.wei": "Li Wei"}
    directory = Directory(User(pk=pk, username=u, first_name=name) for pk, (u, name) in enumerate(names.items(), 1))
    expected = {
        "王芳菲的作业.docx": "王芳菲 [s011]",
        "S01作业.docx": "王芳 [s01]",
        "李明.docx": "",
        "s03_李明.docx": "李明 [s03]",
        "s02_王芳.docx": "",
        "li.wei/essay.docx": "Li Wei [li.wei]",
        "Essay by LI WEI.pdf": "Li Wei [li.wei]",
    }
    assert directory.suggestions([f"王芳收/{path}" for path in expected]) == list(expected.values())


@pytest.mark.parametrize(
    ("paths", "names"),
    [
        (["班/甲/作业.docx", "班/乙/作业.docx"], ["甲", "乙"]),
        (["甲.zip/论文.docx", "乙.zip/报告.docx"], ["甲", "乙"]),
        (["一班/甲.docx", "一班/乙.docx", "二班/丙.docx"], ["甲", "乙", "丙"]),
        (["作业.docx", "作业.pdf"], ["作业.docx", "作业.pdf"]),
    ],
)
def test_without_accounts_each_file_suggests_a_name_of_its_own(paths, names):
    assert Directory([]).suggestions(paths) == names
