"""Documents checked against each other, with the real engine. The right figures are counted here by hand."""

import io
import json

import pytest
from django.core.management import call_command
from django.urls import reverse

from checker.models import Batch, Check
from tests.classes.steps import SHEET, class_list, file, handed_in, letters, post
from tests.documents import make_docx, make_zip
from tests.helpers import BEES, HONEST, PRINTING, RIVER, RIVER_REWORDED, run_jobs

CLASS = {
    "甲/作业.txt": f"{RIVER}\n{PRINTING}",
    "乙/作业.txt": PRINTING,
    "丙/作业.txt": f"{RIVER_REWORDED}\n{BEES}",
    "丁/作业.txt": HONEST,
}


def crossed(client, files, **options):
    client.post(reverse("home"), {"files": files, "cross": "on", "sensitivity": "standard", **options})
    run_jobs()
    return Batch.objects.latest("pk")


def zipped(texts):
    return file("class.zip", make_zip(texts))


def figures(batch, *fields):
    return {name: values for name, *values in batch.checks.values_list("name", *fields)}


def pairs(client, batch):
    listed = client.get(reverse("batch_overview", args=[batch.pk])).context["pairs"]
    return [(first.label, second.label, pair.share, pair.back) for pair, first, second in listed]


def test_the_order_of_the_files_changes_nothing(teacher):
    forward, backward = (crossed(teacher, zipped(dict(order(CLASS.items())))) for order in (list, reversed))
    assert figures(forward, "ratio", "characters") == figures(backward, "ratio", "characters")
    assert pairs(teacher, forward) == pairs(teacher, backward)

    copied, reworded = pairs(teacher, forward)
    assert copied == ("乙", "甲", 1, letters(PRINTING) / letters(RIVER + PRINTING))
    assert set(reworded[:2]) == {"甲", "丙"} and reworded[3] > 0.2
    assert figures(forward, "ratio")["丁/作业.txt"] == [0]


@pytest.mark.parametrize("names", [("a.docx", "a.docx"), ("张三-初稿.docx", "张三-终稿.docx")])
@pytest.mark.parametrize("text", [f"一、引言\n{HONEST}\n谢谢！", "今天天气很好。"])
def test_identical_files_both_score_everything_whatever_their_names(names, text, teacher):
    data = make_docx(text)
    batch = crossed(teacher, [file(name, data) for name in names])
    assert list(batch.checks.values_list("ratio", "batch_ratio")) == [(1, 1), (1, 1)]


def test_a_passage_that_a_whole_class_copied_counts_for_every_pair(teacher):
    batch = crossed(teacher, zipped({f"{number}.txt": PRINTING for number in range(30)}))
    context = teacher.get(reverse("batch_overview", args=[batch.pk])).context
    assert set(batch.checks.values_list("ratio", flat=True)) == {1}
    assert (context["pair_count"], context["grouped"]) == (30 * 29 / 2, 30)
    assert {(pair.share, pair.back) for pair in context["page"].paginator.object_list} == {(1, 1)}


def test_the_corpus_and_the_batch_have_figures_of_their_own(teacher, library):
    batch = crossed(teacher, zipped({"a.txt": f"{RIVER}\n{HONEST}", "b.txt": HONEST}), libraries=library.pk)
    whole = letters(RIVER + HONEST)
    assert figures(batch, "ratio", "corpus_ratio", "batch_ratio") == {
        "a.txt": [1, letters(RIVER) / whole, letters(HONEST) / whole],
        "b.txt": [1, 0, 1],
    }


def test_the_template_leaves_numerator_and_denominator_and_stays_visible(teacher):
    texts = {"a.txt": f"{SHEET}\n{RIVER}\n{PRINTING}", "b.txt": f"{SHEET}\n{PRINTING}", "c.txt": f"{SHEET}\n{HONEST}"}
    batch = crossed(teacher, zipped(texts), template=file("题目.docx", make_docx(SHEET)))
    assert figures(batch, "characters", "ratio") == {
        "a.txt": [letters(RIVER + PRINTING), letters(PRINTING) / letters(RIVER + PRINTING)],
        "b.txt": [letters(PRINTING), 1],
        "c.txt": [letters(HONEST), 0],
    }
    assert SHEET in teacher.get(batch.checks.get(name="c.txt").get_absolute_url(), follow=True).text


def test_one_authors_drafts_are_not_held_against_each_other(collecting, pupils, teacher):
    handed_in(collecting, pupils[0], HONEST)
    handed_in(collecting, pupils[0], HONEST)
    texts = {"a.txt": PRINTING, "b.txt": PRINTING, "c.txt": BEES, "d.txt": BEES, "e.txt": RIVER, "f.txt": RIVER}
    rows = post(teacher, "upload_work", collecting, uploads=zipped(texts)).context["form"].rows
    authors = zip(rows, ["s02", "s02", "赵强", "赵强", "s03", "钱进"], strict=True)
    post(teacher, "name_authors", collecting, several="on", **{f"author-{row.file.pk}": who for row, who in authors})
    run_jobs()
    assert set(Check.objects.values_list("state", flat=True)) == {"received"}

    post(teacher, "assignment_cross_check", collecting)
    run_jobs()

    listed = [(line.name, line.cross_ratio) for line in class_list(teacher, collecting)["page"]]
    assert listed == [("王芳", 0), ("李明", 0), ("李明", 0), ("王芳菲", 1), ("赵强", 0), ("赵强", 0), ("钱进", 1)]


def test_members_learn_nothing_of_a_cross_check(assignment, pupils, teacher, client_of):
    own = handed_in(assignment, pupils[0], HONEST)
    assert "at least two authors" in post(teacher, "assignment_cross_check", assignment).text
    handed_in(assignment, pupils[1], HONEST, "李明.txt")
    post(teacher, "assignment_cross_check", assignment)
    run_jobs()

    batch, client = Batch.objects.get(cross=True), client_of(pupils[0])
    assert pairs(teacher, batch) == [("王芳", "李明", 1, 1)]
    closed = [reverse("batch_overview", args=[batch.pk]), *(check.get_absolute_url() for check in batch.checks.all())]
    assert {client.get(url).status_code for url in closed} == {404}
    for url in (reverse("checks"), reverse("assignments"), assignment.get_absolute_url(), own.get_absolute_url()):
        assert "李明" not in client.get(url, follow=True).text

    assert class_list(teacher, assignment)["class"].since_cross == 0
    handed_in(assignment, pupils[0], BEES)
    assert "1 document is newer than the last cross-check" in teacher.get(assignment.get_absolute_url()).text


def test_the_command_gives_the_same_figures_as_the_site(teacher, tmp_path):
    texts = {name: f"{SHEET}\n{text}" for name, text in CLASS.items()} | {"戊/副本.txt": f"{SHEET}\n{HONEST}"}
    (tmp_path / "sheet.txt").write_text(SHEET, encoding="utf-8")
    on_site = figures(crossed(teacher, zipped(texts), template=file("sheet.txt", SHEET)), "characters", "batch_ratio")
    assert on_site["丁/作业.txt"] == on_site["戊/副本.txt"] == [letters(HONEST), 1]
    for order in (list, reversed):
        (tmp_path / "class.zip").write_bytes(make_zip(dict(order(texts.items()))))
        arguments = [tmp_path / "class.zip", "--cross", "--json", "--template", tmp_path / "sheet.txt"]
        call_command("check_documents", *arguments, stdout=(output := io.StringIO()))
        lines = [json.loads(line) for line in output.getvalue().splitlines()]
        assert {
            line["document"]: [line["characters"], pytest.approx(line["batch_ratio"], abs=1e-4)] for line in lines
        } == on_site
