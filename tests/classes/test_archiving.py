"""Checked work joins a library when someone asks, and only then."""

from checker.assignments.handing_in import hand_in
from checker.checks.submit import Options, Work, submit
from checker.models import Library, Source
from tests.classes.steps import handed_in, post
from tests.helpers import HONEST, PRINTING, RIVER, checked, run_jobs


def test_identical_files_by_two_authors_stay_two_sources(collecting, pupils, reviewer, teacher):
    handed_in(collecting, pupils[0], RIVER, "old.txt")
    for pupil in pupils[:2]:
        handed_in(collecting, pupil, HONEST)
    assert not Source.objects.exists()

    post(teacher, "assignment_to_library", collecting, name="Last year")

    library = Library.objects.get(owner=reviewer)
    assert set(library.sources.values_list("author", "account")) == {("王芳", pupils[0].pk), ("李明", pupils[1].pk)}
    assert (
        "2 documents were in the library" in post(teacher, "assignment_to_library", collecting, library=library.pk).text
    )
    origins = checked(pupils[0], HONEST, library).report.data["origins"]
    assert {(origin["author"], origin["own"]) for origin in origins} == {("王芳", True), ("李明", False)}


def test_a_finished_batch_joins_a_library_that_its_owner_manages(library, owner, stranger, client_of):
    works = [Work("甲/作业.txt", HONEST.encode()), Work("乙/作业.txt", HONEST.encode()), Work("空.txt", b"")]
    batch = submit(owner=owner, works=works, options=Options([library.pk]))[0].batch
    assert "still being checked" in post(client_of(owner), "batch_to_library", batch, name="Mine").text
    run_jobs()
    assert post(client_of(stranger), "batch_to_library", batch, name="Mine").status_code == 404
    assert post(client_of(owner), "batch_to_library", batch, library=library.pk).status_code == 400
    assert Library.objects.count() == 1

    post(client_of(owner), "batch_to_library", batch, name="Mine")

    assert set(Source.objects.filter(library__owner=owner).values_list("name", "account", "state")) == {
        ("甲/作业.txt", None, "ready"),
        ("乙/作业.txt", None, "ready"),
    }


def test_work_cannot_join_a_library_that_classmates_still_check_against(assignment, pupils, library, reviewer, teacher):
    Library.objects.update(owner=reviewer)
    hand_in(assignment, pupils[0], [Work("a.txt", PRINTING.encode())])
    run_jobs()
    assert "Close the assignment first" in post(teacher, "assignment_to_library", assignment, library=library.pk).text
    post(teacher, "open_assignment", assignment, open="no")
    post(teacher, "assignment_to_library", assignment, library=library.pk)
    assert library.sources.count() == 4
