"""Seeds, interruptions, early stopping, and what a run refuses."""

import signal

import pytest
from django.core.management import CommandError

from models_ml.card import read_card
from models_ml.training import loop
from models_ml.training.distillation import sample_sentences
from tests.training import toy

pytestmark = pytest.mark.once


def weights(folder):
    return (folder / "model.safetensors").read_bytes()


@pytest.fixture
def steps(monkeypatch):
    """Counts steps. Put a step's number in `stop_at` to press Ctrl-C during it."""

    class Steps:
        taken, stop_at = 0, None

    def counted(*arguments, real=loop.backpropagate):
        Steps.taken += 1
        if Steps.taken == Steps.stop_at:
            signal.raise_signal(signal.SIGINT)
        return real(*arguments)

    monkeypatch.setattr(loop, "backpropagate", counted)
    return Steps


def test_the_seed_decides_the_weights(train):
    one, same, other = (train(toy.SMALL_BILSTM, f"--seed {seed}", name=str(n)) for n, seed in enumerate((1, 1, 2)))
    assert weights(one) == weights(same) != weights(other)


@pytest.mark.parametrize(("kind", "stop_at"), [("bilstm", 3), ("bilstm", 12), ("bert", 8)])
def test_an_interrupted_run_resumes_to_the_same_model(train, steps, bert, tmp_path, kind, stop_at):
    options = [toy.SMALL_BILSTM] if kind == "bilstm" else ["--adversarial --projection 8 --from", bert]
    whole = train(*options, name="whole")
    total, steps.taken, steps.stop_at = steps.taken, 0, stop_at
    with pytest.raises(CommandError, match="Repeat the command"):
        train(*options)
    assert not (tmp_path / "model").exists()
    resumed = train(*options)
    assert steps.taken == total
    assert (weights(resumed), read_card(resumed)) == (weights(whole), read_card(whole))
    assert not (tmp_path / "model.partial").exists()


def test_a_checkpoint_serves_only_its_own_run(train, steps):
    steps.stop_at = 2
    with pytest.raises(CommandError, match="Interrupted"):
        train(toy.SMALL_BILSTM)
    with pytest.raises(CommandError, match="other settings or data"):
        train(toy.SMALL_BILSTM, "--seed 5")
    assert read_card(train(toy.SMALL_BILSTM, "--seed 5 --restart")).training["settings"]["seed"] == 5


def test_training_stops_three_epochs_after_its_best(train):
    card = read_card(train(toy.SMALL_BILSTM, "--epochs 30"))
    scores = [epoch["spearman"] for epoch in card.training["epochs"]]
    assert len(scores) == card.training["best_epoch"] + 3 < 30
    assert card.scores["spearman"] == max(scores) == scores[card.training["best_epoch"] - 1]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--kind cross-encoder --loss triplet", "does not fit a cross-encoder"),
        ("--kind bilstm --from current", "is a bert model"),
        ("--kind bilstm --epochs 0", "--epochs must be above 0"),
        ("--kind bilstm --margin nan", "--margin must be above 0"),
        ("--kind bilstm --bands 1,0.5,2,3", "four rising"),
        ("--kind bilstm --tune colour 1", "--tune takes one of"),
        ("--kind bilstm --similar-from 7", "range of the labels"),
        ("--from ./nowhere", "There is no folder"),
        (f"{toy.SMALL_BILSTM} --learning-rate 1e30", "diverged"),
    ],
)
def test_bad_settings_are_named_and_leave_nothing(train, tmp_path, options, message):
    with pytest.raises(CommandError, match=message):
        train(options)
    assert not list(tmp_path.glob("model*"))


@pytest.mark.parametrize("name", ["model", "model.partial"])
def test_nothing_is_overwritten(train, tmp_path, name):
    (tmp_path / name).mkdir()
    (tmp_path / name / "notes.txt").write_text("mine")
    with pytest.raises(CommandError, match="already exists"):
        train(toy.SMALL_BILSTM, "--restart")
    assert (tmp_path / name / "notes.txt").read_text() == "mine"


def test_distilling_an_empty_corpus_says_so(site, tmp_path):
    with pytest.raises(CommandError, match="Import a corpus first"):
        toy.run("train", "--distil --output", tmp_path / "model")


def test_the_sample_of_sentences_does_not_depend_on_their_order():
    texts = [f"这是第{number}个用来取样的句子。" for number in range(300)]
    sample = sample_sentences(["".join(texts)], 25, seed=0)
    assert sample == sample_sentences(texts[::-1] * 2, 25, seed=0) != sample_sentences(texts, 25, seed=1)
    assert len(set(sample) & set(texts)) == 25
