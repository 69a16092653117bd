"""Sections are recognised from plain text, and no heading hides prose."""

import random
import textwrap
from itertools import pairwise

import pytest

from files.readers.formats import read, read_text
from tests.documents import make_docx
from tests.readers.texts import CITY, CONTENTS, PARTS, REFERENCES, SALT, TEA, THANKS, THESIS, checked_text, letters

pytestmark = pytest.mark.once
ENGLISH = f"""Carbon in Coastal Soils
A thesis submitted for the degree of Master of Science
Department of Geography
June 2026

Declaration
I declare that this thesis is my own work and has not been submitted for any other degree.

Acknowledgments
I thank my supervisor for her patience. The fieldwork was funded by a small grant.

Table of Contents
Abstract
Chapter 1 Marshes
Chapter 2 Soils
References

Abstract
{SALT}

Chapter 1 Marshes
{SALT}

Chapter 2 Soils
{SALT}

References
Doe, J. (2011). Why the soils of tidal wetlands hold on to
    their carbon. Coastal Notes, 4(1), 10-22.
Roe, Richard. "A Short History of the Drained Marsh." Estuary Press, 1999.

Appendix A: Sites
The three sites lie on one estuary.
"""


def outline(text):
    return [(section.kind, section.title) for section in read_text(text).sections]


def wrapped(text, width):
    return "\n".join(textwrap.fill(line, width if not line.isascii() else 2 * width) for line in text.splitlines())


def test_an_english_thesis():
    assert outline(ENGLISH) == [
        ("cover", ""),
        ("declaration", "Declaration"),
        ("acknowledgements", "Acknowledgments"),
        ("contents", "Table of Contents"),
        ("abstract", "Abstract"),
        ("body", "Chapter 1 Marshes"),
        ("body", "Chapter 2 Soils"),
        ("references", "References"),
        ("appendix", "Appendix A: Sites"),
    ]


def test_a_journal_paper_with_its_labels_inline():
    references = REFERENCES.replace("参考文献\n", "【參考文獻】")
    text = f"摘要：本文讨论协商。\n关键词：协商\n一、问题\n{CITY}\n1. 一点\n二、办法\n{TEA}\n{references}"
    assert outline(text) == [
        ("abstract", "摘要"),
        ("body", "一、问题"),
        ("body", "二、办法"),
        ("references", "參考文獻"),
    ]


def test_chapters_come_from_styles_markdown_or_numbers_and_not_from_an_outline():
    styled = read(make_docx(["缘起", CITY, "余论", TEA], headings=["缘起", "余论"]))
    assert [section.title for section in styled.sections] == ["缘起", "余论"]
    assert [title for _, title in outline(f"# 题目\n## 缘起\n{CITY}\n## 余论\n{TEA}")] == ["", "缘起", "余论"]
    text = f"第一章 绪论\n{CITY}\n第二章 方法\n第三章 结果\n如上。\n第二章 方法\n{TEA}\n第三章 结果\n{CITY}"
    assert [section.end - section.start > len(TEA) for section in read_text(text).sections] == [True] * 3


@pytest.mark.parametrize("width", [24, 40])
def test_wrapping_changes_nothing_that_is_checked(width):
    for text in (THESIS, ENGLISH):
        assert letters(checked_text(read_text(wrapped(text, width)))) == letters(checked_text(read_text(text)))


def test_references_and_contents_need_no_heading():
    text = f"{CONTENTS}\n附录......11\n{CITY}\n{REFERENCES}".replace("目　录\n", "").replace("参考文献\n", "")
    assert checked_text(read_text(text)).strip() == CITY


@pytest.mark.parametrize("prose", [TEA, SALT + " " + SALT], ids=["chinese", "english"])
@pytest.mark.parametrize(
    "disguise",
    [
        lambda prose: prose,
        lambda prose: wrapped(prose, 25),
        lambda prose: f"[4] {prose} 2019.",
        lambda prose: "\n".join(f"[{n}] {s}" for n, s in enumerate(prose.replace("。", "。\n").splitlines(), 4)),
        lambda prose: prose.replace("。", "（王某，2019）。\n").replace(". ", " (Doe, 2019).\n").strip(),
    ],
    ids=["plain", "wrapped", "as one entry", "as entries", "with citations"],
)
@pytest.mark.parametrize("kind", ["cover", "declaration", "contents", "references", "acknowledgements"])
def test_prose_is_checked_wherever_it_is_put(kind, disguise, prose):
    part, hidden = dict(PARTS)[kind], disguise(prose)
    heading, rest = part.split("\n", 1)
    for stuffed in (f"{part}\n{hidden}", f"{heading}\n{hidden}\n{rest}"):
        text = THESIS.replace(TEA, CITY).replace(SALT, CITY).replace(part, stuffed)
        assert letters(hidden)[1:-4] in letters(checked_text(read_text(text)))


def test_entries_and_thanks_around_misplaced_prose_stay_unchecked():
    text = f"{CITY}\n{REFERENCES.replace('[2]', TEA + chr(10) + '[2]')}\n{THANKS}{CITY}"
    assert letters(checked_text(read_text(text))) == letters(CITY + TEA + CITY)


@pytest.mark.parametrize("headings", [1, 20])
def test_thanks_without_end_are_checked(headings):
    thanks = ("\n致谢\n" + "感谢每一位帮助过我的老师和同学。" * (400 // headings)) * headings
    assert len(checked_text(read_text(CITY + thanks))) > 3000


def test_the_first_person_alone_makes_no_acknowledgements():
    assert CITY[-30:] in checked_text(
        read_text(f"{SALT}\n致谢\n我看" + (TEA + CITY).replace("。", "。我看")[:-2])
    ).replace("我看", "")


def test_flowery_thanks_and_titles_with_verbs_stay_unchecked():
    entry = "Doe, J. (2005). Why it is that marshes which were drained are slow to recover. Coastal Notes, 2(8), 12-19."
    thanks = "你们用辛劳撑起了一片天空。山水一程，三生有幸。图书馆的灯光和操场上的晚风都还在眼前。愿此去一路顺风。" * 3
    assert checked_text(read_text(f"{CITY}\n{REFERENCES}\n{entry}\n{THANKS}\n{thanks}")).strip() == CITY


@pytest.mark.parametrize("text", ["参考文献", "感谢导师。", "某大学某学院硕士学位论文", REFERENCES, THANKS, CONTENTS])
def test_something_is_always_checked(text):
    assert checked_text(read_text(text)) == text


def test_an_essay_loses_only_its_name_line():
    assert checked_text(read_text(f"姓名：某某 学号：12\n{CITY}")) == CITY
    opening = "专业设置刍议\n" + wrapped(
        "这所大学的各个学院近年来都在调整专业并压缩招生规模以适应就业形势，" + CITY, 24
    )
    assert checked_text(read_text(opening)) == opening


def test_sections_tile_any_arrangement_of_lines():
    rng, lines = random.Random(6), [*THESIS.splitlines(), *ENGLISH.splitlines(), "  ", "\x0c", "摘要：", "1 引言"]
    for _ in range(300):
        text = "\n".join([*rng.choices(lines, k=rng.randint(0, 25)), rng.choice(THESIS.splitlines())])
        reading = read_text(text)
        assert (reading.sections[0].start, reading.sections[-1].end) == (0, len(text))
        assert all(a.start < a.end == b.start for a, b in pairwise(reading.sections))
        assert checked_text(reading).count(CITY) == text.count(CITY), text
