import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from checker.engine.normalise import fold, normalise, tidy
from tests.index.texts import DISGUISES

pytestmark = pytest.mark.once

TEXT = (
    "后来，一个人在长江大桥上发现了干燥的头发，接着反复了解这种现象。The first TEN Books have 25 covers: a key example."
)
AWKWARD = st.text(st.characters(categories=None) | st.sampled_from("ﬁ㈱½ßİ。 \n\0-a长⻓\ud800\uffff"), max_size=60)


@pytest.mark.parametrize("disguise", DISGUISES)
def test_a_disguise_changes_nothing(disguise):
    disguised = DISGUISES[disguise](TEXT)
    assert disguised != TEXT
    assert normalise(disguised).text == normalise(TEXT).text


@settings(derandomize=True, deadline=None, max_examples=300)
@given(AWKWARD)
def test_every_letter_points_at_the_character_it_came_from(text):
    normal = normalise(text)
    expected = [(at, letter) for at, character in enumerate(text) for letter in fold(character)]
    assert list(zip(normal.offsets.tolist(), normal.text, strict=True)) == expected
    assert normalise(normal.text).text == normal.text


def test_spans_and_letters_are_inverse():
    normal = normalise("“甲，\u200b乙” 丙")
    assert normal.span(0, 2) == (1, 5)
    assert normal.letters(1, 5) == (0, 2)


def test_words_end_at_spaces_but_not_at_invisible_characters_or_hyphenation():
    normal = normalise("a lo\u200bng exam-\nple中文ok")
    words = np.split(np.array(list(normal.text)), np.flatnonzero(normal.word_starts)[1:])
    assert ["".join(word) for word in words] == ["a", "long", "example", "中", "文", "ok"]


def test_tidy_text_is_undisguised_and_still_reads_well():
    assert tidy("什麼 著\u200b名的⻓\n城，Ｇreat  Wаll\nof China") == "什么著名的长城，Great Wall of China"
