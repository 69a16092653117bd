import random

import numpy as np
import pytest

from checker.engine.findings import Entry, Scope
from tests.index.texts import chinese

pytestmark = pytest.mark.once

SOURCES = [
    "连日暴雨冲毁了山区的公路，救援队只能徒步把药品送进村庄。",
    "图书馆决定延长周末的开放时间，方便学生准备期末考试。",
    "The central bank raised interest rates again to curb inflation and protect the currency.",
    "Bees carry pollen between flowers, so orchards depend on them for a good harvest.",
    "如何退货",
]


@pytest.fixture
def index(make_index):
    rng = random.Random(0)
    return make_index([*SOURCES, *(chinese(rng, 10) for _ in range(20))])


@pytest.mark.parametrize(
    ("text", "source", "foreign"),
    [
        ("为了让学生更好地复习考试，图书馆周末将晚些关门。", 1, False),
        ("An orchard's harvests are dependent on the bee, which carries pollen.", 3, False),
        ("为抑制通货膨胀、保护本国货币，中央银行再次提高了利率。", 2, True),
        ("Rainstorms destroyed the mountain roads, so rescuers took medicine to the villages on foot.", 0, True),
    ],
)
def test_the_best_lead_of_a_reworded_or_translated_sentence_is_its_source(index, text, source, foreign):
    leads = index.search(text).leads
    best = leads[(leads["lexical"] + leads["semantic"]).argmax()]
    assert (best["source"], best["foreign"], best["rank"]) == (source, foreign, 0)
    assert index.text(source, best["source_start"], best["source_end"]) == SOURCES[source]
    assert best["semantic"] > 2 * best["semantic_rest"]
    lexical, semantic = index.lexicon.similarities([text], SOURCES)
    assert (best["lexical"], best["semantic"]) == pytest.approx((lexical[0, source], semantic[0, source]))


def test_a_short_query_finds_a_short_source(index):
    assert index.nearest("退货")[0]["source"] == 4


@pytest.mark.parametrize("text", ["", " \n。", "\0"])
def test_text_without_letters_matches_nothing(make_index, index, text):
    for found in (index.search(text), make_index([text]).search(SOURCES[0]), make_index().search(SOURCES[0])):
        assert len(found.runs) == len(found.leads) == 0
    assert len(index.nearest(text)) == 0


def test_copies_of_one_sentence_share_a_rank_and_crowd_out_nothing(make_index):
    leads = make_index([SOURCES[1]] * 30 + ["图书馆周末不开放。"]).search(SOURCES[1]).leads
    assert leads[["source", "rank"]].tolist() == [(source, source // 30) for source in range(31)]


@pytest.mark.parametrize("seed", range(4))
def test_results_depend_on_the_sources_in_scope_and_on_nothing_else(make_index, monkeypatch, seed):
    monkeypatch.setattr("checker.engine.index.neighbours._LEAST_POSTINGS", 1)
    monkeypatch.setattr("checker.engine.index.leads._EFFORTS", np.full((2, 2), 5))
    rng = random.Random(seed)
    common = chinese(rng, 3)
    texts = [chinese(rng, rng.randint(0, 25)) + common * (rng.random() < 0.3) for _ in range(40)] + SOURCES
    text = "".join(each[30:120] for each in texts[::3]) + common + "Bees need flowers and the bank needs money."
    expected = make_index(texts).search(text)

    monkeypatch.setattr("checker.engine.index.segment.MOST_CHARACTERS", 2000)
    entries = [Entry(number, 0, each) for number, each in enumerate(texts)]
    entries += [Entry(100, 0, text), Entry(101, 0, text), *(Entry(102 + n, 1, text[n:]) for n in range(20))]
    rng.shuffle(entries)
    index = make_index()
    for at in range(0, len(entries), 7):
        index.update(entries[at : at + 7], [], "")
    index.update([], [100], "")
    found = index.search(text, Scope(libraries=frozenset([0]), excluded=frozenset([101])))
    assert found.runs.tolist() == expected.runs.tolist() != []
    assert found.leads.tolist() == expected.leads.tolist() != []


def test_a_long_document_is_searched_in_batches_with_the_same_result(index, monkeypatch):
    text = chinese(random.Random(5), 30)
    whole = index.search(text).leads
    monkeypatch.setattr("checker.engine.index.leads._BATCH", 7)
    assert index.search(text).leads.tolist() == whole.tolist() != []
