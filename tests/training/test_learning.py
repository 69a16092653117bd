"""Each kind of model learns, and what is saved is what was trained."""

import numpy as np
import pytest
from django.core.management import CommandError

from models_ml.card import read_card
from models_ml.distances import cosine
from models_ml.encoders import DEFAULT_MODEL, load_encoder
from models_ml.matchers.fusion import STARTER_PAIRS
from models_ml.pairs import read_pairs, texts_of, write_pairs
from models_ml.tokens import load_tokenizer
from tests import helpers
from tests.encoders import tiny
from tests.training import toy

pytestmark = pytest.mark.once


def assert_learned(folder, score="auc"):
    card = read_card(folder)
    assert card.scores[score] > max(0.9, card.training["before"][score] + 0.1)


@pytest.mark.parametrize(
    "options",
    [
        "--loss contrastive",
        "--loss contrastive --distance manhattan --adversarial raw",
        "--loss graded --distance exponential --adversarial scaled",
        "--loss triplet",
        "--loss cosent --distance cosine",
        "--precision auto",
    ],
)
def test_the_bilstm_learns(train, options):
    assert_learned(train(toy.SMALL_BILSTM, options))


@pytest.mark.parametrize(
    "options", ["--projection 16", "--loss triplet --adversarial --epsilon 0.05 --train-embeddings"]
)
def test_the_dual_encoder_learns(train, bert, options):
    assert_learned(train("--from", bert, "--learning-rate 3e-3 --epochs 5", options))


def test_the_cross_encoder_learns_and_a_fusion_rests_on_it(train, bert, tmp_path):
    cross = train(
        "--kind cross-encoder --from",
        bert,
        "--learning-rate 3e-3 --epochs 16 --batch-size 16 --patience 20 --dropout 0 --train-embeddings",
    )
    assert_learned(cross)
    fusion = train("--kind fusion --cross-encoder", cross, name="fusion")
    test = toy.pair_file(tmp_path / "test.jsonl", 30, seed=2)
    results = toy.run("evaluate", test, cross, fusion, "--ranking --json --baseline none")
    assert [result["scores"]["auc"] > 0.9 for result in results] == [True, True]

    tiny.cross_encoder(cross)
    with pytest.raises(CommandError, match="have changed since it was fitted"):
        toy.run("evaluate", test, fusion)


def test_the_default_encoder_learns(site, tmp_path):
    write_pairs(pairs := tmp_path / "pairs.jsonl", read_pairs(STARTER_PAIRS)[:16])
    options = "--epochs 1 --batch-size 4 --learning-rate 2e-4"
    toy.run("train", pairs, "--validation", pairs, options, "--output", tmp_path / "model")
    card = read_card(tmp_path / "model")
    assert card.training["settings"]["start"] == DEFAULT_MODEL
    assert card.scores["spearman"] > card.training["before"]["spearman"]


def test_serving_gives_the_vectors_and_scores_of_training(train, tmp_path, settings):
    (tmp_path / "words.txt").write_text(f"{toy.WORDS[0]}{toy.WORDS[1]} 9 n\n", encoding="utf-8")
    folder = train(toy.SMALL_BILSTM, "--dictionary", tmp_path / "words.txt")
    assert {path.name for path in folder.iterdir()} == {
        "duizhao.json",
        "model.safetensors",
        "vocabulary.json",
        "dictionary.txt",
    }
    texts = [*texts_of(toy.pairs(10)), f"<p>{''.join(toy.WORDS[:200])}</p>", ""]
    served = load_encoder(str(folder), settings.MODEL_CACHE).encode(texts)
    assert cosine(served, tiny.original_vectors(folder, texts)).min() > 0.999
    validation = tmp_path / "b.jsonl"
    [result] = toy.run("evaluate", validation, folder, "--validation", validation, "--json --baseline none")
    assert result["scores"]["auc"] == pytest.approx(read_card(folder).scores["auc"], abs=0.01)


def test_adapting_takes_smaller_steps_and_learns_the_fields_words(train, tmp_path):
    first = train(toy.SMALL_BILSTM)
    field = [type(pair)(f"花呗额度 {pair.a}", pair.b, pair.label) for pair in toy.pairs(60, seed=3)]
    write_pairs(tmp_path / "field.jsonl", field)
    (tmp_path / "words.txt").write_text("花呗额度\n", encoding="utf-8")
    options = ("--from", first, "--dictionary", tmp_path / "words.txt", "--output", tmp_path / "adapted")
    toy.run("train", tmp_path / "field.jsonl", *options)
    card = read_card(tmp_path / "adapted")
    assert (card.kind, card.training["settings"]["learning_rate"]) == ("bilstm", 1e-4)
    assert card.training["before"]["auc"] > 0.9
    assert load_tokenizer(tmp_path / "adapted").words == [*load_tokenizer(first).words, "花呗额度"]


def test_a_bilstm_is_distilled_from_the_sites_corpus(site, bert, tmp_path, settings):
    helpers.make_library("Papers", {"a.txt": "。".join(pair.a + pair.b for pair in toy.pairs(300))})
    options = "--distil --library Papers --epochs 4 --batch-size 16 --learning-rate 1e-2"
    toy.run("train", toy.SMALL_BILSTM, options, "--output", tmp_path / "student")
    assert_learned(tmp_path / "student", "teacher_cosine")
    texts = [pair.a + pair.b for pair in toy.pairs(30, seed=5)]
    student, teacher = (tiny.original_vectors(folder, texts) for folder in (tmp_path / "student", bert))
    # Centred, since one vector for every text would also come close to a random teacher's.
    assert np.mean(cosine(student - student.mean(0), teacher - teacher.mean(0))) > 0.2


def test_tuning_keeps_the_best_trial(train):
    card = read_card(train(toy.SMALL_BILSTM, "--tune learning-rate 1e-7 1e-2 1e-6"))
    assert card.training["settings"]["learning_rate"] == 1e-2
    assert card.scores["spearman"] == max(trial["score"] for trial in card.training["trials"])
