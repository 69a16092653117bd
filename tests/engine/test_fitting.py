import json
from io import StringIO

import numpy as np
import pytest
from django.core.management import CommandError, call_command

from checker.engine import decision
from checker.engine.fitting.regression import Rows, Shape, train
from tests.engine.texts import RIVER_HONEST, ratio
from tests.texts import HONEST, PRINTING, RIVER, RIVER_REWORDED

pytestmark = pytest.mark.once


def test_regression_recovers_the_probabilities_that_made_the_labels():
    random = np.random.default_rng(0)
    signal = random.normal(size=4000).astype(np.float32)
    truth = 1 / (1 + np.exp(1 - 2 * signal))
    evidence = {"signal": signal, "languages": np.ones_like(signal)}
    scorer = train(Rows(evidence, random.random(4000) < truth, np.ones(4000)), Shape(0, 0.1, 0.1, 1))
    assert np.abs(scorer.probability(evidence) - truth).max() < 0.04


@pytest.fixture
def truth(tmp_path):
    for name, text in {"corpus/a": RIVER, "corpus/b": PRINTING, "submissions/s": HONEST + RIVER_REWORDED}.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / f"{name}.txt").write_text(text, "utf-8")
    offsets = {"start": len(HONEST), "end": len(HONEST + RIVER_REWORDED), "source_start": 0, "source_end": len(RIVER)}
    (tmp_path / "truth.json").write_text(json.dumps({"cases": [{"document": "s.txt", "source": "a.txt", **offsets}]}))
    return tmp_path / "truth.json"


def test_one_command_fits_a_model_that_checks(db, detector, truth, tmp_path):
    call_command("fit_decision", tmp_path / "new.npz", "--corpus", truth, stdout=(printed := StringIO()))
    assert "model in use: 100.0%, 0.0%" in printed.getvalue()
    fitted = detector.using(decision.load(tmp_path / "new.npz"))
    assert ratio(RIVER_REWORDED, fitted.compare(RIVER_REWORDED, RIVER)) == 1
    assert ratio(RIVER_HONEST, fitted.compare(RIVER_HONEST, RIVER)) == 0


@pytest.mark.parametrize(("old", "new", "cause"), [("a.txt", "c.txt", "not in its folder"), ('"end"', '"x"', "'end'")])
def test_bad_labels_are_named(db, truth, tmp_path, old, new, cause):
    truth.write_text(truth.read_text().replace(old, new))
    with pytest.raises(CommandError, match=cause):
        call_command("fit_decision", tmp_path / "new.npz", "--corpus", truth)
    assert not (tmp_path / "new.npz").exists()
