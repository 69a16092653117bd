"""Members hand in, and their reviewer sees that work alone."""

import io
import zipfile
from datetime import timedelta

import openpyxl
import pytest
from django.urls import reverse
from django.utils import timezone

from checker.models import Assignment, Check, Library
from files import store
from files.models import Document
from tests.classes.steps import SHEET, class_list, file, handed_in, letters, post
from tests.documents import make_docx, make_zip
from tests.helpers import HONEST, RIVER, checked, make_library, run_jobs

SETTINGS = {"title": "Essay", "sensitivity": "standard", "sections": ["body"]}


def test_a_reviewer_opens_an_assignment_whose_settings_members_cannot_change(teacher, pupils, library, client_of):
    Library.objects.update(everyone=False)
    library.groups.create(name="Staff").user_set.add(teacher.session["_auth_user_id"])
    chosen = {"libraries": library.pk, "sensitivity": "strict", "members": "s01，s02", "template": file("a.txt", SHEET)}
    teacher.post(reverse("new_assignment"), SETTINGS | chosen)
    assignment = Assignment.objects.get()

    own_wishes = {"libraries": "", "sensitivity": "loose", "author": "s02"}
    post(client_of(pupils[0]), "hand_in", assignment, file=file("李明.docx", make_docx([SHEET, RIVER])), **own_wishes)
    run_jobs()

    check = Check.objects.get()
    assert (check.author, check.sensitivity, check.libraries) == (pupils[0], "strict", [library.pk])
    assert (check.characters, check.ratio) == (letters(RIVER), 1)
    assert class_list(teacher, assignment)["missing"] == [("李明", "s02")]


def test_only_reviewers_open_assignments_and_only_on_their_own_libraries(teacher, owner, client_of):
    private = make_library("Mine", {"a.txt": RIVER}, owner=owner)
    assert client_of(owner).post(reverse("new_assignment"), SETTINGS).status_code == 404
    for wrong in ({"libraries": private.pk}, {"members": "nobody"}, {"template": file("a.txt", b" ")}):
        assert teacher.post(reverse("new_assignment"), SETTINGS | wrong).status_code == 400
    assert not Assignment.objects.exists()


def test_pasted_text_and_a_kept_file_are_successive_drafts(assignment, pupils, teacher, client_of):
    client = client_of(pupils[0])
    document = Document.objects.create(owner=pupils[0], name="二稿.txt", file=store.save(HONEST.encode()), size=1)
    post(client, "hand_in", assignment, text=RIVER)
    assert "二稿.txt" in client.get(assignment.get_absolute_url(), {"by": "kept"}).text
    post(client, "hand_in", assignment, document=document.pk)
    document.delete()
    run_jobs()

    first, second = Check.objects.order_by("pk")
    assert (first.ratio, second.ratio, second.previous) == (1, 0, first)
    [line] = class_list(teacher, assignment)["page"]
    assert (line.check, line.standing.drafts) == (second, 2)
    drafts = teacher.get(reverse("assignment_drafts", args=[assignment.pk, second.pk])).context
    assert (list(drafts["drafts"]), drafts["counting"]) == ([second, first], {second.pk})


def test_an_unreadable_draft_does_not_wipe_out_the_figure(assignment, pupils, teacher):
    first = handed_in(assignment, pupils[0], RIVER)
    assert handed_in(assignment, pupils[0], " ").state == "failed"
    page = teacher.get(assignment.get_absolute_url())
    assert [line.check for line in page.context["page"]] == [first]
    assert "A later draft could not be checked" in page.text
    assert handed_in(assignment, pupils[0], HONEST).previous == first


def test_what_is_not_one_document_of_ones_own_is_refused(assignment, pupils, client_of):
    theirs = Document.objects.create(owner=pupils[1], name="a.txt", file=store.save(b"a"), size=1)
    two = file("a.zip", make_zip({"a.txt": RIVER, "b.txt": HONEST}))
    for given, cause in (({}, "Choose a file"), ({"file": two}, "one document"), ({"document": theirs.pk}, "valid")):
        url = reverse("hand_in", args=[assignment.pk])
        response = client_of(pupils[0]).post(url, given, headers={"accept": "application/json"})
        assert cause in response.json()["errors"][0]
    assert not Check.objects.exists()


@pytest.mark.parametrize("closing", [{"closed": True}, {"due": timezone.now() - timedelta(minutes=1)}])
def test_a_closed_assignment_takes_no_work_until_it_is_opened(closing, collecting, pupils, teacher, client_of):
    Assignment.objects.update(**closing)
    assert post(client_of(pupils[0]), "hand_in", collecting, text=HONEST).status_code == 400
    post(teacher, "open_assignment", collecting, open="yes")
    assert post(client_of(pupils[0]), "hand_in", collecting, text=HONEST).status_code == 200
    assert Check.objects.count() == 1


def test_strangers_and_the_reviewer_cannot_hand_in(collecting, stranger, teacher, client_of):
    assert client_of(stranger).get(collecting.get_absolute_url()).status_code == 404
    assert "Essay" not in client_of(stranger).get(reverse("assignments")).text
    assert post(client_of(stranger), "hand_in", collecting, text=HONEST).status_code == 404
    Assignment.objects.update(everyone=True)
    assert post(client_of(stranger), "hand_in", collecting, text=HONEST).status_code == 200
    assert post(teacher, "hand_in", collecting, text=HONEST).status_code == 404


def test_someone_who_left_the_class_keeps_their_report_but_hands_in_no_more(assignment, pupils, client_of):
    check = handed_in(assignment, pupils[0], RIVER)
    pupils[0].groups.clear()
    assert check.get_absolute_url() in client_of(pupils[0]).get(assignment.get_absolute_url()).text
    assert post(client_of(pupils[0]), "hand_in", assignment, text=HONEST).status_code == 400


def test_each_sees_only_what_is_theirs(assignment, pupils, library, teacher, make_user, administrator, client_of):
    official, rehearsal = handed_in(assignment, pupils[0], RIVER), checked(pupils[0], RIVER, library)
    assert teacher.get(official.get_absolute_url(), follow=True).status_code == 200
    assert teacher.get(rehearsal.get_absolute_url()).status_code == 404
    assert post(client_of(pupils[0]), "check_delete", official).status_code == 404
    assert "王芳" not in client_of(pupils[1]).get(assignment.get_absolute_url()).text

    managing = ["assignment_settings", "open_assignment", "delete_assignment", "assignment_cross_check"]
    managing += ["assignment_to_library", "upload_work", "name_authors"]
    for user in (pupils[1], make_user("colleague", "reviewer"), administrator):
        client = client_of(user)
        pages = [reverse(name, args=[assignment.pk]) for name in ("assignment_excel", "assignment_pdfs")]
        pages += [official.get_absolute_url(), reverse("assignment_drafts", args=[assignment.pk, official.pk])]
        assert {client.get(page).status_code for page in pages} == {404}
        assert {post(client, name, assignment).status_code for name in managing} == {404}


def test_the_list_ranks_and_searches_and_its_downloads_hold_the_latest_work(assignment, pupils, teacher):
    handed_in(assignment, pupils[0], RIVER, "old.txt")
    handed_in(assignment, pupils[0], HONEST)
    handed_in(assignment, pupils[1], RIVER)
    assert [line.name for line in class_list(teacher, assignment, order="ratio")["page"]] == ["李明", "王芳"]
    assert [line.name for line in class_list(teacher, assignment, q="S01")["page"]] == ["王芳"]
    assert teacher.get(reverse("assignments")).context["reviewed"] == [(assignment, 2)]

    def download(name):
        return io.BytesIO(teacher.get(reverse(name, args=[assignment.pk])).getvalue())

    rows = list(openpyxl.load_workbook(download("assignment_excel")).worksheets[0].values)[1:]
    assert sorted((row[1], row[3]) for row in rows) == [("李明 (s02)", 1), ("王芳 (s01)", 0)]
    assert len(set(zipfile.ZipFile(download("assignment_pdfs")).namelist())) == 2


def test_new_settings_check_the_latest_work_again(assignment, pupils, library, teacher):
    assignment.sections = ["body"]
    assignment.save()
    before = handed_in(assignment, pupils[0], f"{SHEET}\n{RIVER}")
    same = SETTINGS | {"libraries": library.pk, "members": "s01"}
    post(teacher, "assignment_settings", assignment, **same | {"title": "Renamed"})
    assert Check.objects.count() == 1

    post(teacher, "assignment_settings", assignment, **same, template=file("sheet.txt", SHEET))
    run_jobs()

    [line] = class_list(teacher, assignment)["page"]
    assert before.ratio < line.ratio == 1
    assert (line.check.author, line.check.created, line.standing.drafts) == (pupils[0], before.created, 1)


def test_flagged_work_stands_out_in_the_class_list(assignment, pupils, teacher):
    handed_in(assignment, pupils[0], HONEST)
    assert "Flagged" not in teacher.get(assignment.get_absolute_url()).text
    handed_in(assignment, pupils[1], "\u200b".join(HONEST))
    assert teacher.get(assignment.get_absolute_url()).text.count("Flagged") == 1
