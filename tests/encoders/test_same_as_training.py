"""Whatever `train` can write gives in service what it gave in training."""

import numpy as np
import pytest
import transformers

from models_ml.distances import cosine, probability
from models_ml.encoders import ModelError, load_encoder, load_reranker
from models_ml.encoders.cpu import OnnxRunner
from models_ml.encoders.exporting import export
from models_ml.encoders.serving import DualEncoder, Reranker
from models_ml.networks import load_network
from models_ml.text import clean
from models_ml.tokens import load_tokenizer
from tests.encoders import tiny

pytestmark = pytest.mark.once

TEXTS = tiny.random_texts(40, longest=80)


def projected(folder):
    network = load_network(tiny.transformer(folder / "base"))
    network.project_to(16)
    network.save(folder)
    return folder


def first_token(folder):
    (tiny.transformer(folder) / "1_Pooling").mkdir()
    (folder / "1_Pooling" / "config.json").write_text('{"pooling_mode_cls_token": true}')
    return folder


def word_list_only(folder):
    (tiny.transformer(folder) / "tokenizer.json").unlink()
    (folder / "vocab.txt").write_text("\n".join(["[CLS]", "[PAD]", "[SEP]", "[UNK]", *tiny.CHARACTERS]))
    return folder


def test_a_list_of_word_pieces_is_read_as_transformers_reads_it(tmp_path):
    original = transformers.AutoTokenizer.from_pretrained(word_list_only(tmp_path))
    texts = [clean(text) for text in tiny.random_texts(50)]
    assert load_tokenizer(tmp_path).encode(texts) == original(texts)["input_ids"]


MODELS = {
    "word list only": word_list_only,
    "bert": tiny.transformer,
    "with a language-model head": lambda folder: tiny.transformer(folder, head="ForMaskedLM"),
    "xlm-roberta": lambda folder: tiny.transformer(folder, "XLMRoberta"),
    "projected": projected,
    "first token": first_token,
    "traced transformer": lambda folder: tiny.transformer(folder, "MPNet"),
    "bilstm": tiny.bilstm,
}


def runner(folder, precision):
    target = folder / precision
    target.mkdir()
    export(folder, target, precision)
    return OnnxRunner(target, precision, threads=2)


@pytest.mark.parametrize("model", MODELS)
def test_encoders(tmp_path, model):
    folder = MODELS[model](tmp_path)
    expected = tiny.original_vectors(folder, TEXTS)
    assert DualEncoder(model, runner(folder, "float")).encode(TEXTS) == pytest.approx(expected, abs=1e-4)
    encoder = DualEncoder(model, runner(folder, "int7"))
    vectors = encoder.encode(TEXTS)
    assert cosine(vectors, expected).min() > 0.99
    assert vectors == pytest.approx(np.concatenate([encoder.encode([text]) for text in TEXTS]), abs=1e-5)


@pytest.mark.parametrize("kind", ["Bert", "XLMRoberta"])
def test_cross_encoders(tmp_path, kind):
    folder = tiny.cross_encoder(tmp_path, kind)
    network = load_network(folder)
    expected = probability(network.infer(network.tokenizer.encode_pairs(TEXTS, TEXTS[::-1])).numpy())[:, 0]
    assert Reranker(kind, runner(folder, "float")).score(TEXTS, TEXTS[::-1]) == pytest.approx(expected, abs=1e-5)


def test_a_model_of_the_wrong_kind_is_refused(tmp_path, bert, cache):
    with pytest.raises(ModelError, match="is a cross-encoder"):
        load_encoder(str(tiny.cross_encoder(tmp_path / "cross")), cache)
    with pytest.raises(ModelError, match="not a cross-encoder"):
        load_reranker(str(bert), cache)
