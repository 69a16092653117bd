import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from checker.engine.normalise import normalise
from checker.engine.sentences import split

pytestmark = pytest.mark.once

CHINESE = [
    "样品的平均直径是3.14毫米，比预想的略大.",
    "“这个结果还需要再核对一遍。”",
    "第二次测量得到了同样的数值．",
    "所以我们采用了这一组数据！",
]
ENGLISH = ["Dr. Lee measured 3.14 mm, e.g. in Fig. 2 of the report.", "Was the second measurement any different?"]


def sentences(text):
    return [text[start:end] for start, end in split(text)]


def test_sentences_end_at_every_kind_of_stop_but_not_in_numbers_or_abbreviations():
    assert sentences("".join(CHINESE) + "\n" + " ".join(ENGLISH)) == CHINESE + ENGLISH


@pytest.mark.parametrize("width", [15, 22, 40, 72])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\n\n"])
def test_wrapped_text_has_the_same_sentences(width, line_end):
    for text, columns in (("".join(CHINESE * 3), width), (" ".join(ENGLISH * 3), 2 * width)):
        wrapped = line_end.join(textwrap.wrap(text, columns))
        assert [normalise(each).text for each in sentences(wrapped)] == [
            normalise(each).text for each in sentences(text)
        ]


def test_wrapping_at_spaces_or_inside_a_number_leaves_mixed_text_whole():
    text = "这项比赛由 Riverside Rowing Club 主办，" + "沿岸各县市的队伍都来参加" * 3 + "，共有 23745 人到场。"
    assert len(sentences(textwrap.fill(text, 42, break_long_words=False))) == 1
    assert normalise(text.replace("237", "237\n")).word_starts.tolist() == normalise(text).word_starts.tolist()


def test_a_heading_is_not_part_of_the_next_sentence():
    assert sentences("第三章 测量的方法与结果\n" + "".join(CHINESE)) == ["第三章 测量的方法与结果", *CHINESE]


def test_a_long_sentence_is_cut_between_clauses():
    pieces = sentences("这是一个总也说不完的分句，" * 30)
    assert len(pieces) > 3
    assert all(piece.endswith("，") and len(piece) <= 110 for piece in pieces)


@settings(derandomize=True, deadline=None, max_examples=200)
@given(
    st.lists(st.sampled_from([*"。.\n\0 “”，ﷺ㈱", "长" * 9, "word", "x" * 170, "㍿" * 40]), max_size=30).map("".join)
)
def test_every_letter_is_in_exactly_one_sentence(text):
    spans = split(text)
    assert spans.ravel().tolist() == sorted(spans.ravel().tolist())
    letters = [normalise(each).text for each in sentences(text)]
    assert all(letters)
    assert "".join(letters) == normalise(text).text
