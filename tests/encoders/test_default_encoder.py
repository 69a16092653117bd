import random

import numpy as np
import pytest

from models_ml.distances import cosine
from models_ml.encoders import DEFAULT_MODEL
from models_ml.encoders.hub import model_folder
from models_ml.encoders.lean import load_lean
from tests import helpers
from tests.encoders import tiny

pytestmark = pytest.mark.once

TEXTS = [helpers.RIVER, helpers.RIVER_REWORDED, helpers.BEES, helpers.HONEST * 5, "怎么退款", "1234567890" * 4, "……"]


def test_agrees_with_the_original(encoder):
    vectors = encoder.encode(TEXTS)
    assert vectors.dtype == np.float32
    assert np.linalg.norm(vectors, axis=1) == pytest.approx(1, abs=1e-5)
    assert cosine(vectors, tiny.original_vectors(model_folder(DEFAULT_MODEL), TEXTS)).min() > 0.99


def test_a_vector_does_not_depend_on_its_companions(encoder):
    texts = tiny.random_texts(40, longest=8)
    assert encoder.encode(texts) == pytest.approx(np.concatenate([encoder.encode([text]) for text in texts]), abs=1e-5)


@pytest.mark.parametrize(
    ("higher", "lower"),
    [
        (("如何修改支付密码", "支付密码怎么重置"), ("我不喜欢这款手机", "我喜欢这款手机")),
        (("怎么退款", "退回货款的相关流程"), ("如何申请退货", "如何申请换货")),
    ],
)
def test_orders_the_regression_cases(encoder, higher, lower):
    assert cosine(*encoder.encode(higher)) > cosine(*encoder.encode(lower))


def test_a_long_text_keeps_its_beginning_and_its_end(encoder):
    head, middle, tail = helpers.RIVER * 2, helpers.BEES, helpers.PRINTING
    whole, hollow, cut = encoder.encode([head + middle + tail, head + tail, head + middle])
    assert np.array_equal(whole, hollow)
    assert cosine(whole, cut) < 0.98


def test_odd_input(encoder):
    assert encoder.encode([]).shape == (0, encoder.dimension)
    vectors = encoder.encode(["", " ", "\x00", "半个\ud83d", "😀", "<s></s><pad>", ""])
    assert np.linalg.norm(vectors, axis=1) == pytest.approx(1, abs=1e-5)


def test_the_lean_tokenizer_gives_the_full_one_s_ids(encoder):
    lean = load_lean(encoder.runner.folder)
    lean.bare([helpers.RIVER, helpers.BEES, "αβ µm café データ"])
    assert "full" not in vars(lean)
    chance = random.Random(0)
    noise = [
        "".join(chr(chance.randrange(chance.choice([0x300, 0x3400, 0xFFFF]))) for _ in range(4)) for _ in range(900)
    ]
    texts = [
        text.encode(errors="replace").decode() for text in [*noise, *TEXTS, "Привет, 世界", "&#1046;ук", "안녕하세요"]
    ]
    assert [lean.bare([text])[0] for text in texts] == lean.full.bare(texts)
