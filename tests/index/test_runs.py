import random

import pytest

from checker.engine.findings import Entry
from checker.engine.index import shared_runs
from checker.engine.normalise import normalise
from tests.index.texts import DISGUISES, chinese

pytestmark = pytest.mark.once


def stretches(letters):
    """The plain reference: every 20 letters with a Han character, and every 40 without."""
    for at in range(len(letters)):
        for size in (20, 40):
            piece = letters[at : at + size]
            if len(piece) == size and piece.isascii() == (size == 40):
                yield at, piece


def assert_complete_and_exact(runs, text, source_text):
    normal, source = normalise(text), normalise(source_text)
    covered = [normal.letters(run["start"], run["end"]) for run in runs]
    for at, piece in stretches(normal.text):
        found = any(first <= at and at + len(piece) <= last for first, last in covered)
        assert found == (piece in source.text)
    for run, (first, last) in zip(runs, covered, strict=True):
        low, high = source.letters(run["source_start"], run["source_end"])
        assert normal.text[first:last] == source.text[low:high]
        assert run["letters"] == last - first >= 20
        assert not first or not low or normal.text[first - 1] != source.text[low - 1]
        assert last == len(normal) or normal.text[last : last + 1] != source.text[high : high + 1]


@pytest.mark.parametrize("seed", range(30))
def test_runs_agree_with_a_plain_reference(make_index, small_segments, seed):
    rng = random.Random(seed)
    alphabet = rng.choice(["天地", "天地玄黄宇宙𠀀", "ab ", "abcdefg 1", "abcdefghij" * 3 + "天", "哈" * 20 + "嘿"])
    sources = [chinese(rng, rng.randint(0, 30), alphabet) for _ in range(8)]
    pieces = []
    for source in rng.choices(sources, k=14):
        start = rng.randint(0, len(source))
        pieces += [source[start : start + rng.choice([19, 20, 21, 22, 41, 43, 60, 150])], rng.choice(["", "x", "外"])]
    text = "".join(pieces)
    runs = make_index(sources).search(text).runs
    for number, source in enumerate(sources):
        assert_complete_and_exact(runs[runs["source"] == number], text, source)
        assert_complete_and_exact(shared_runs(text, source), text, source)


def test_every_run_of_exactly_twenty_is_found_and_none_of_nineteen(make_index):
    source = normalise(chinese(random.Random(1), 20)).text
    index = make_index([source])
    for size, expected in ((20, list(range(300))), (19, [])):
        runs = index.search("隔".join(source[at : at + size] for at in range(300))).runs
        assert runs["source_start"].tolist() == expected


@pytest.mark.parametrize("disguise", DISGUISES)
def test_a_disguised_run_is_found_whichever_side_is_disguised(make_index, disguise):
    plain = "长江大桥的 first TEN 个桥墩后来发生了沉降"
    disguised = DISGUISES[disguise](plain)
    for ours, theirs in ((plain, disguised), (disguised, plain)):
        text, source = f"甲说：{ours}。甲", f"😀乙写道{theirs}乙"
        (run,) = make_index([source]).search(text).runs
        assert normalise(text[run["start"] : run["end"]]).text == normalise(plain).text
        assert normalise(source[run["source_start"] : run["source_end"]]).text == normalise(plain).text


def test_every_one_of_many_holders_is_listed(make_index, small_segments):
    rng = random.Random(2)
    passage = chinese(rng, 3)
    runs = make_index([f"{chinese(rng, 1)}甲{passage}甲" for _ in range(200)]).search(passage).runs
    assert runs["source"].tolist() == list(range(200))


@pytest.mark.parametrize("unit", ["哈", "ab", "哈哈哈哈哈哈哈哈哈哈哈哈嘿。"])
def test_repetitive_text_gives_one_run_and_not_one_for_each_alignment(make_index, unit):
    text = unit * (60_000 // len(unit))
    (run,) = make_index([text]).search(text).runs
    assert run["letters"] == len(normalise(text))


def test_a_source_with_more_sentences_than_two_bytes_can_number(make_index):
    ending = "最后这一句话排在七万个句子的后面，也应当找得到"
    index = make_index()
    index.update([Entry(2**40, 0, "这是用来占位的一句。" * 70_000 + ending)], [], "")
    found = index.search(ending)
    for row in (found.runs[0], found.leads[0]):
        assert (row["source"], row["source_start"]) == (2**40, 700_000)
