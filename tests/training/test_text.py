import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from models_ml.card import read_card
from models_ml.text import clean, cut, head_and_tail, identity, segment
from models_ml.tokens import END, SPECIAL_WORDS, START, UNKNOWN, WordTokenizer, load_tokenizer
from tests.training import toy

pytestmark = pytest.mark.once


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('<p class="x">退<b>款</b></p><br/>流程', "退款 流程"),
        ("见https://example.org/a?b=1&c=2的说明", "见 的说明"),
        ("ＡＢＣ　１２３\n\t Straße", "abc 123 strasse"),
        ("甲&nbsp;&amp;乙", "甲 &乙"),
        ("若 a<b and c>d，读<论语>", "若 a<b and c>d,读<论语>"),
        ("https://example.org/a", "https://example.org/a"),
    ],
)
def test_clean(text, expected):
    assert clean(text) == expected


def test_particles_go_but_negations_and_degree_words_stay():
    assert segment("我的手机不太好了吗？") == ["我", "手机", "不太好"]
    assert {"不", "非常"} <= set(segment("我不喜欢，非常难用呢"))


def test_a_dictionary_keeps_its_words_whole_and_leaks_into_no_other_call():
    assert "花呗额度" in segment("提高花呗额度", ("花呗额度",))
    assert "花呗额度" not in segment("提高花呗额度")


def test_identity_ignores_presentation_but_not_numbers():
    assert identity("如何 退款？") == identity("如何退款") != identity("如何退货")
    assert identity("涨了3.5倍") != identity("涨了35倍")
    assert identity("C++ 入门") != identity("C 入门")


def test_an_over_long_text_keeps_seven_tenths_from_its_start():
    assert head_and_tail(list(range(100)), 10) == [0, 1, 2, 3, 4, 5, 6, 97, 98, 99]


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.text(), st.integers(1, 20))
def test_any_text_is_cut_without_loss_and_fits_its_limit(text, limit):
    assert "".join(cut(text)) == text
    assert len(head_and_tail(list(text), limit)) == min(limit, len(text))


def test_the_vocabulary_holds_words_seen_twice():
    tokenizer = WordTokenizer(SPECIAL_WORDS, (), 64).learn(["手机 猫 电脑", "手机 猫"])
    assert tokenizer.words == [*SPECIAL_WORDS, "手机", "猫"]
    assert tokenizer.encode(["手机 laptop 熊猫", ""]) == [[START, 4, UNKNOWN, UNKNOWN, 5, END], [START, END]]


def test_a_joined_pair_fits_and_the_short_text_stays_whole(bert):
    tokenizer = load_tokenizer(bert)
    short, long = "".join(toy.WORDS[:5]), "".join(toy.WORDS[5:105])
    one, other, both = tokenizer.encode_pairs([short, long, long], [long, short, long])
    assert len(one) == len(other) == len(both) == read_card(bert).max_tokens
    assert one[1:6] == other[-6:-1] == tokenizer.bare([short])[0]
