import math
from dataclasses import asdict

import numpy as np
import pytest
from django.conf import settings

from models_ml.encoders import DEFAULT_MODEL, load_encoder
from models_ml.evaluation.cases import CASES, pairs_of
from models_ml.matchers.base import Hit, best
from models_ml.matchers.bm25 import Bm25, Bm25Index
from models_ml.matchers.characters import EditDistance, Jaccard
from models_ml.matchers.cross import Cross
from models_ml.matchers.dual import Dual
from models_ml.matchers.fusion import Fused, Fusion, fit_fusion
from models_ml.matchers.loading import LEXICAL
from models_ml.matchers.tfidf import TfIdf
from models_ml.pairs import sides
from tests.training import toy

pytestmark = pytest.mark.once
POOL = [pair.a for pair in toy.pairs(80)]


@pytest.fixture(scope="module")
def encode():
    return load_encoder(DEFAULT_MODEL, settings.MODEL_CACHE, device="cpu").encode


def test_character_matchers():
    assert EditDistance().compare(["kitten", "ＡＢ"], ["sitting", "ab"]) == pytest.approx([1 - 3 / 7, 1])
    assert Jaccard().compare(["退货退款"], ["换货"]) == pytest.approx([1 / 4])


def test_tfidf_weighs_characters_and_bigrams():
    rare = 1 + math.log(3 / 2)
    assert TfIdf().compare(["退货"], ["换货"]) == pytest.approx([1 / (1 + 2 * rare**2)])


def plain_bm25(query, text, pool, k1, b):
    mean, total = sum(map(len, pool)) / len(pool), 0
    for word in query:
        having, count = sum(word in other for other in pool), text.count(word)
        idf = math.log(1 + (len(pool) - having + 0.5) / (having + 0.5))
        total += idf * count * (k1 + 1) / (count + k1 * (1 - b + b * len(text) / mean))
    return total


@pytest.mark.parametrize(("k1", "b"), [(1.2, 0.6), (2.0, 0.75)])
def test_bm25_equals_a_plain_one(k1, b):
    pool, index = [text.split() for text in POOL], Bm25Index(POOL, Bm25(k1, b))
    for query in (POOL[0], POOL[1] + " unheard"):
        words = query.split()
        expected = [plain_bm25(words, text, pool, k1, b) / plain_bm25(words, words, pool, k1, b) for text in pool]
        assert index.scores(query) == pytest.approx(expected)
        assert [index.score(query, text) for text in POOL] == pytest.approx(expected)


def test_bm25_without_words_finds_nothing():
    assert (
        Bm25Index([]).search("退款", 5) == Bm25Index(["？"]).search("退款", 5) == Bm25Index(POOL).search("！", 5) == []
    )


def test_bm25_is_tuned_over_the_grid():
    assert Bm25().tuned(lambda trial: trial.k1 - trial.b) == Bm25(2.0, 0.5)
    assert Bm25().tuned(lambda trial: 0) == Bm25(1.2, 0.6)


@pytest.mark.parametrize("name", LEXICAL)
def test_search_finds_the_nearest_text(name):
    hits = LEXICAL[name].index(["今天天气很好", "如何申请退款", "如何修改密码"])("怎么申请退款", 2)
    assert hits[0].index == 1


def test_best_equals_a_stable_sort():
    scores = np.random.default_rng(0).integers(0, 5, 40).astype(float)
    expected = [Hit(index, scores[index]) for index in sorted(range(40), key=lambda index: -scores[index])]
    assert [best(scores, k) for k in (0, 7, 99)] == [[], expected[:7], expected]


def test_the_cross_encoder_reranks_twenty_of_fifty():
    asked = []

    def judge(queries, texts):
        asked.extend(texts)
        return np.linspace(0.1, 0.9, len(texts))

    hits = Cross(judge, lambda texts: np.ones((len(texts), 1), np.float32)).index(POOL)(POOL[0], 60)
    assert len({hit.index for hit in hits}) == len(hits) == 50
    assert [POOL[hit.index] for hit in hits[:20]] == asked[::-1]


def test_the_fusion_is_calibrated_and_no_weight_takes_the_wrong_sign():
    chance = np.random.default_rng(0)
    cosines = chance.random(4000)
    truth = 1 / (1 + np.exp(3 - 6 * cosines))
    similar = chance.random(4000) < truth
    columns = {"cosine": cosines, "bm25": chance.random(4000) - similar}
    fusion = Fusion(**asdict(Fusion.fit(columns, similar)))
    assert fusion.weights["bm25"] == 0
    assert fusion.probability(columns) == pytest.approx(truth, abs=0.03)


def test_the_default_encoder_orders_the_regression_cases(encode):
    scores = Dual(encode).compare(*sides(pairs_of(CASES)))
    assert (scores[::2] > scores[1::2]).all()


def test_the_fusion_doubts_a_negated_pair_but_not_a_copy_or_a_question(encode):
    negated, copied, question = Fused(fit_fusion(encode), encode).compare(
        ["我不喜欢这款手机", "我喜欢这款手机", "这款手机好不好用"],
        ["我喜欢这款手机", "我喜欢这款手机", "这款手机好用吗"],
    )
    assert negated <= 0.2 and copied > 0.9 and question > 0.5
