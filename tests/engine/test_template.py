import pytest

from checker.engine.template import template_spans
from tests.texts import HONEST, RIVER

pytestmark = pytest.mark.once

SHEET = f"实验报告\n姓名：____ 班级：____\n一、实验目的\n{RIVER}\n二、实验结果"


def rest(text):
    for start, end in reversed(template_spans(text, SHEET)):
        text = text[:start] + text[end:]
    return text.split()


def test_only_what_was_filled_in_is_left():
    text = f"实验报告\n姓名：甲 班级：三班\n一、实验目的\n{RIVER}\n二、实验结果\n{HONEST}"
    assert rest(text) == ["甲", "三班", HONEST]


def test_a_heading_s_words_inside_an_answer_stay_the_author_s():
    assert rest("这份实验报告的实验结果与预期相符。") == ["这份实验报告的实验结果与预期相符。"]
