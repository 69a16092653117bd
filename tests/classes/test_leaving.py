"""What becomes of an assignment when its reviewer, a library or a member goes."""

from django.urls import reverse

from checker.assignments.handing_in import cross_check
from checker.models import Assignment, Batch, Check, CheckText, Report
from checker.operations.erasure import delete_user
from checker.permissions import visible_checks
from files.models import AuditEvent
from tests.classes.steps import class_list, file, handed_in, post
from tests.helpers import HONEST, RIVER, make_library, run_jobs


def with_work(assignment, pupils, teacher):
    """One hand-in, one upload by the reviewer, and a cross-check of the two."""
    handed_in(assignment, pupils[0], RIVER)
    post(teacher, "upload_work", assignment, uploads=file("a.txt", HONEST), author="s02")
    run_jobs()
    batch = cross_check(assignment)
    run_jobs()
    return batch


def test_handing_over_moves_all_access(collecting, pupils, reviewer, teacher, administrator, make_user, client_of):
    batch, colleague = with_work(collecting, pupils, teacher), make_user("colleague", "reviewer")
    assert "Essay" in client_of(administrator).get(reverse("admin_assignments")).text
    assert post(client_of(colleague), "hand_over", collecting, reviewer="colleague").status_code == 404

    post(client_of(administrator), "hand_over", collecting, reviewer="colleague")

    assert (visible_checks(reviewer).count(), visible_checks(colleague).count()) == (0, 4)
    for url in (collecting.get_absolute_url(), reverse("batch_overview", args=[batch.pk])):
        assert (teacher.get(url).status_code, client_of(colleague).get(url).status_code) == (404, 200)
    assert "from reviewer to colleague" in AuditEvent.objects.get(action="assignment.hand_over").subject


def test_no_member_or_author_can_be_made_its_reviewer(collecting, reviewer, administrator, make_user, client_of):
    collecting.members.add(author := make_user("author", "reviewer"))
    handed_in(collecting, author, HONEST)
    for name, cause in (("s01", "Only an active reviewer"), ("nobody", "Only an active"), ("author", "has work in")):
        assert cause in post(client_of(administrator), "hand_over", collecting, reviewer=name).text
    assert Assignment.objects.get().reviewer == reviewer


def test_a_deleted_reviewers_assignments_pass_on_with_their_work(collecting, pupils, reviewer, teacher, administrator):
    with_work(collecting, pupils, teacher)
    delete_user(reviewer, by=administrator)
    assert not Assignment.objects.get(reviewer=administrator).is_open
    assert visible_checks(administrator).count() == 4


def test_a_deleted_members_work_goes_whoever_uploaded_it(collecting, pupils, teacher, administrator):
    batch = with_work(collecting, pupils, teacher)
    delete_user(pupils[1], by=administrator)
    assert set(Check.objects.values_list("author", flat=True)) == {pupils[0].pk}
    assert CheckText.objects.count() == Report.objects.count() == 1
    assert [line.name for line in class_list(teacher, collecting)["page"]] == ["王芳"]
    assert teacher.get(reverse("batch_overview", args=[batch.pk])).status_code == 200


def test_work_is_never_checked_against_fewer_libraries(assignment, pupils, library, teacher, administrator, client_of):
    other = make_library("Other", {"a.txt": HONEST})
    Assignment.objects.update(libraries=[library.pk, other.pk])
    admin, pupil = client_of(administrator), client_of(pupils[0])
    assert "1 open assignment checks against it" in admin.get(reverse("library_settings", args=[other.pk])).text
    post(admin, "delete_library", other)

    assert "has been deleted" in post(pupil, "hand_in", assignment, text=HONEST).text
    assert "has been deleted" in teacher.get(assignment.get_absolute_url()).text
    assert not Check.objects.exists()
    settings = {"title": "Essay", "sensitivity": "standard", "sections": "body", "members": "s01"}
    post(teacher, "assignment_settings", assignment, libraries=library.pk, **settings)
    assert post(pupil, "hand_in", assignment, text=HONEST).status_code == 200


def test_a_deleted_assignment_leaves_nothing(collecting, pupils, teacher, settings, django_capture_on_commit_callbacks):
    with_work(collecting, pupils, teacher)
    post(teacher, "upload_work", collecting, uploads=file("staged.txt", HONEST))
    with django_capture_on_commit_callbacks(execute=True):
        post(teacher, "delete_assignment", collecting)
    assert not any(model.objects.exists() for model in (Assignment, Batch, Check, CheckText, Report))
    assert not any(path.is_file() for path in settings.MEDIA_ROOT.rglob("*"))
