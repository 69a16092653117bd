import random
import re
from concurrent.futures import ThreadPoolExecutor

import pypdfium2
import pytest
from django.urls import reverse
from django.utils import translation

from checker.reports.pdf import render
from checker.reports.pdf.lines import Text
from checker.reports.pdf.paper import PAGE_HEIGHT, PAGE_WIDTH
from files.models import AuditEvent
from tests.helpers import BEES, PRINTING, RIVER, RIVER_REWORDED
from tests.reports.results import official, origin, passage, pdf_pages, pdf_text, result, spread, stored
from tests.reports.test_figures import paper

pytestmark = pytest.mark.once
KINDS = ("summary", "full", "side-by-side")


def reworded():
    text, source = f"{PRINTING}\n{RIVER_REWORDED}\n", origin(1, title="河道修复")
    return result(text, [passage(text, RIVER_REWORDED, source, RIVER, "paraphrase")], [source])


@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_has_the_figures_the_record_and_numbered_pages(kind):
    pages = pdf_pages(render(paper(), kind))
    assert all(f"{number} / {len(pages)}" in page and "Self-check" in page for number, page in enumerate(pages, 1))
    expected = ("65.6%", "49.2%", "54.1%", "32.8%", "Title 2", "Papers (sources: 3)", "test-model", "Standard")
    assert [words for words in expected if words not in "".join(pages)] == []


def test_the_kinds_differ_in_how_much_text_they_give():
    summary, full, sides = (pdf_text(render(reworded(), kind)) for kind in KINDS)
    assert RIVER[:10] not in summary and PRINTING[:10] not in summary
    assert PRINTING in full and RIVER_REWORDED[20:] in full and RIVER in full
    assert PRINTING[:10] not in sides and RIVER[:10] in sides and RIVER_REWORDED[:10] in sides
    assert all("Cosine 0.912 · Euclidean 0.419 · Manhattan 6.54" in text for text in (full, sides))


def test_it_is_in_the_readers_language():
    with translation.override("zh-hans"):
        text = pdf_text(render(paper(), "summary"))
    assert all(name in text for name in ("总文字复制比", "去除引用复制比", "去除本人复制比", "单篇最大复制比", "自查"))


def test_the_embedded_font_draws_the_right_glyphs():
    """A line must look the same, whatever else the subset holds."""

    def first_line(text):
        document = pypdfium2.PdfDocument(render(result(text), "full"))
        page = document[len(document) - 1]
        return page.render(scale=2, crop=(50, PAGE_HEIGHT - 135, 300, 110)).to_numpy().copy()

    one, other, changed = (
        first_line("城市河道\n"),
        first_line(f"城市河道\n\n{BEES}{PRINTING}"),
        first_line("城市河流\n"),
    )
    assert (one == other).all() and (one != changed).any()


def test_bookmarks_lead_to_the_chapters():
    document = pypdfium2.PdfDocument(render(spread(RIVER * 80, 10), "full"))
    marks = [(each.level, each.get_title(), each.get_dest().get_index()) for each in document.get_toc()]
    chapters = [mark for mark in marks if mark[0] == 1]
    assert [title for _, title, _ in chapters] == [f"第 {number} 章" for number in range(1, 9)]
    assert chapters[0][2] < chapters[-1][2] and marks[0] == (0, "Summary", 0)


def test_odd_characters_and_markup_stay_text():
    text = '<img src="x"/> (a\\b) ⻓江 𝐀b 零\u200b宽\0 😀 don’t'
    shown = pdf_text(render(result(text, name="a\0<b>\n.txt"), "full"))
    assert '<img src="x"/> (a\\b) 长江 Ab 零宽 □ don\'t' in shown
    assert "stands for a character that this font lacks" in shown


@pytest.mark.parametrize("kind", KINDS)
def test_nothing_runs_off_the_page(kind):
    text, source = "x" * 3000 + RIVER * 40, origin(1, title="长" * 300, author="W" * 200)
    document = pypdfium2.PdfDocument(
        render(result(text, [passage(text, text, source)], [source], name="名" * 1000), kind)
    )
    for page in document:
        for left, bottom, right, top in (each.get_bounds() for each in page.get_objects([1])):
            assert left > 25 and right < PAGE_WIDTH - 40 and bottom > 25 and top < PAGE_HEIGHT - 25


@pytest.mark.parametrize("seed", range(30))
def test_lines_keep_every_character_and_fit(seed):
    rng = random.Random(seed)
    words = rng.choices(["河道", "，", "。", "（注）", " word", "long-" * 9, "\n", " ", "\u200b", "“引”"], k=300)
    text, width = Text("".join(words), 10), rng.uniform(40, 400)
    lines = list(text.lines(width))
    blank = re.compile(r"[\s\u200b]")
    assert blank.sub("", "".join(text.drawn[line.start : line.end] for line in lines)) == blank.sub("", text.drawn)
    assert all(Text(text.drawn[line.start : line.end].rstrip(), 10).width() <= width + 0.01 for line in lines)


def test_punctuation_does_not_open_a_line_and_words_stay_whole():
    for width in range(100, 200, 7):
        chinese, english = Text(RIVER, 10), Text(BEES, 10)
        assert not any(RIVER[line.start] in "，。、" for line in chinese.lines(width))
        assert all(BEES[line.start - 1] == " " for line in english.lines(width) if line.start)


def test_threads_do_not_mix_their_fonts():
    def embedded(text):
        return re.findall(rb"/Length1 \d+\n>>\nstream\n(.*?)endstream", render(result(text), "full"), re.S)

    texts = [RIVER, PRINTING] * 3
    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(embedded, texts)) == list(map(embedded, texts))
    assert len(embedded(RIVER)) == 1


def test_a_stored_report_has_its_number_and_link_and_is_audited(owner, reviewer, client_of, settings):
    check = official(reviewer, owner, paper(), name="论文\r\n.docx")
    response = client_of(owner).get(reverse("report_pdf", args=[check.pk, "summary"]))
    text = pdf_text(response.content)
    assert all(words in text for words in (check.report.number, check.sha256, "Official check", "Final papers"))
    assert "self-check" not in text.lower()
    assert f"{settings.SITE_URL}/verify/{check.report.number}/".encode() in response.content
    assert "%E8%AE%BA%E6%96%87" in response["Content-Disposition"]
    assert AuditEvent.objects.filter(action="report.download", user=owner).count() == 1


def test_an_unknown_kind_is_not_found(owner, client_of):
    assert client_of(owner).get(reverse("report_pdf", args=[stored(owner, paper()).pk, "poster"])).status_code == 404
