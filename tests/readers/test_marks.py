"""Quotations, citation marks and disguised characters."""

import pytest

from files.readers.formats import read, read_text
from tests.readers.texts import CITY, flagged, paragraph, run, word_file

pytestmark = pytest.mark.once


@pytest.mark.parametrize(
    ("text", "marks"),
    [
        ("协商有成本[3]，也有收益［4-6，9］。", ["[3]", "［4-6，9］"]),
        ("已有研究（王某，2019；李某等，2020）与赵某（2018）一致。", ["（王某，2019；李某等，2020）", "（2018）"]),
        ("It holds (Doe & Roe, 2015, p. 4), as Poe et al. (2001a) saw.", ["(Doe & Roe, 2015, p. 4)", "(2001a)"]),
        ("他称之为“熟人社会”①，后人沿用²。", ["①", "²"]),
        ("[1] 取值在[0, 1]之间，面积为5 m²（2019年测得）：①甲；②乙。It ended (May 2020).", []),
    ],
)
def test_citation_marks(text, marks):
    assert [text[start:end] for start, end in read_text(text).citations] == marks


def test_a_raised_number_cites_after_a_word_and_not_after_a_symbol():
    raised = '<w:vertAlign w:val="superscript"/>'
    reading = read(
        word_file(paragraph(run("已有定论"), run("1", raised), run("2", raised), run("，面积 m"), run("2", raised)))
    )
    assert [reading.text[start:end] for start, end in reading.citations] == ["12"]


@pytest.mark.parametrize(
    ("text", "quoted"),
    [
        ("所谓“好”，就是“让大多数人满意”。", ["“让大多数人满意”"]),
        ("先说背景。王某认为，协商\n需要时间[1]。本文认为不然。", ["王某认为，协商\n需要时间[1]。"]),
        (
            "It rained. According to Doe et al. (2015), soils breathe. We found that they do.",
            ["According to Doe et al. (2015), soils breathe."],
        ),
        ('A 12" pipe and a 14" pipe.', []),
    ],
)
def test_quoted_and_attributed_passages(text, quoted):
    assert [text[start:end] for start, end in read_text(text).quotations] == quoted


def test_disguised_characters_are_flagged_in_their_place_and_stay():
    text = f"老旧\u200b小区\u200d加装{CITY * 3}the s\u0430lt m\u0430rsh ⼈"
    reading = read_text(text)
    assert reading.text == text
    assert [(flag.kind, flag.characters, text[flag.start : flag.end]) for flag in reading.flags] == [
        ("invisible-characters", 2, "\u200b小区\u200d"),
        ("look-alike-letters", 3, "\u0430lt m\u0430rsh ⼈"),
    ]


def test_honest_uses_of_other_scripts_are_not_flagged():
    assert flagged(read_text("Слово «сорока» and λόγος; 5 μm, Δt, hν; 👩\u200d🔬 ❤\ufe0f می\u200cروم")) == []


def test_a_text_that_went_through_the_wrong_encoding_is_flagged():
    assert [kind for kind, _ in flagged(read_text(CITY.encode().decode("gb18030", "replace")))] == ["garbled-text"]


def test_thousands_of_flags_are_condensed_without_losing_count():
    flags = read_text(("甲\u200b" + CITY * 2) * 450).flags
    assert len(flags) <= 200
    assert sum(flag.characters for flag in flags) == 450
