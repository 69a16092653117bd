import numpy as np
import pytest
from django.core.management import CommandError

from models_ml.evaluation.comparison import CaseResult, Result, regressions
from models_ml.evaluation.pair_scores import Threshold, choose_threshold, pair_scores
from models_ml.evaluation.ranking import RankingTask
from models_ml.labels import Scale
from models_ml.matchers.base import Hit
from models_ml.matchers.fusion import STARTER_PAIRS
from models_ml.pairs import Pair, read_pairs
from tests.training import toy

pytestmark = pytest.mark.once


def test_pair_scores():
    scores, labels = np.array([0.1, 0.4, 0.35, 0.8]), np.array([0.0, 1, 3, 5])
    expected = {"spearman": 1 - 6 * 2 / (4 * 15), "auc": 3 / 4, "f1": 4 / 5, "accuracy": 3 / 4}
    assert pair_scores(scores, labels, labels > 2, 0.3) == pytest.approx(expected)


def test_the_threshold_lies_between_the_classes_or_is_said_to_be_on_the_edge():
    similar = np.array([False, True, True])
    assert choose_threshold(np.array([0.405, 0.595, 0.9]), similar) == Threshold(0.5, on_edge=False)
    assert choose_threshold(np.array([0.9, 0.5, 0.6]), similar).on_edge
    assert choose_threshold(np.array([0.995, 1, 1]), similar) == Threshold(1.0, on_edge=True)


class InPoolOrder:
    def index(self, pool):
        return lambda query, k: [Hit(index, 0) for index in range(min(k, len(pool)))]


def test_ranking():
    pool = [Pair("other", f"text{number:02}", 0) for number in range(60)]
    ranks = {"first": 1, "fourth": 4, "late": 25, "missed": 55}
    pairs = pool + [Pair(query, f"text{rank - 1:02}", 1) for query, rank in ranks.items()]
    scores = RankingTask.of(pairs, Scale.of(pairs)).measure(InPoolOrder())
    assert scores.pop("p99_ms") > 0
    assert scores == pytest.approx({"p_at_1": 1 / 4, "recall_at_20": 2 / 4, "mrr": (1 + 1 / 4 + 1 / 25) / 4})


def test_a_regression_is_a_fall_of_more_than_two_hundredths_or_a_lost_case():
    held, lost = CaseResult("case", 1, 0, True), CaseResult("case", 0, 1, False)
    baseline = Result("old", {"auc": 0.8, "f1": 0.8, "p99_ms": 9}, [held, lost])
    assert regressions(Result("new", {"auc": 0.78, "f1": 0.9, "p99_ms": 1}, [held, lost]), baseline) == []
    found = regressions(Result("new", {"auc": 0.779, "f1": 0.9}, [lost, held]), baseline)
    assert found == ["auc fell from 0.800 to 0.779", "no longer holds: case"]


def test_a_model_worse_than_the_one_in_use_fails_and_yardsticks_do_not(train, bert, settings, tmp_path):
    settings.MODEL = str(train(toy.SMALL_BILSTM))
    test = toy.pair_file(tmp_path / "test.jsonl", 40, seed=2)
    results = toy.run("evaluate", test, "--json")
    assert [result["matcher"] for result in results] == ["edit", "jaccard", "tfidf", "bm25", "current"]
    with pytest.raises(CommandError, match="auc fell from"):
        toy.run("evaluate", test, bert, "--report", tmp_path / "report.html")
    assert "Regression in" in (tmp_path / "report.html").read_text(encoding="utf-8")
    with pytest.raises(CommandError, match="tfidf: spearman fell"):
        toy.run("evaluate", test, "--baseline current tfidf")


def test_the_threshold_comes_from_the_validation_data(tmp_path):
    (tmp_path / "test.tsv").write_text("abcd\tabcx\t1\nabcd\taxxx\t0\n")
    (tmp_path / "validation.tsv").write_text("abcdefghij\tabcdefghix\t1\nabcdefghij\tabcdefghxx\t0\n")
    [result] = toy.run("evaluate", tmp_path / "test.tsv", "edit --json --validation", tmp_path / "validation.tsv")
    assert (result["scores"]["auc"], result["scores"]["f1"]) == (1, 0)
    assert 0.8 < result["scores"]["threshold"] <= 0.9


def test_the_report_draws_each_matcher_and_keeps_text_as_text(tmp_path, capsys):
    (tmp_path / "cases.tsv").write_text("<script>x\t<script>x y\n甲\t乙\n", encoding="utf-8")
    options = ("--cases", tmp_path / "cases.tsv", "--validation", STARTER_PAIRS, "--training", STARTER_PAIRS)
    results = toy.run(
        "evaluate", STARTER_PAIRS, "jaccard bm25 --tune-bm25 --json --report", tmp_path / "a.html", *options
    )
    page = (tmp_path / "a.html").read_text(encoding="utf-8")
    assert page.count("<svg") == 3 and "<script>" not in page and "&lt;script&gt;" in page
    assert results[1]["matcher"].startswith("bm25 (k1 ")
    assert (results[0]["roc"][0], results[0]["roc"][-1]) == ([0, 0], [1, 1])
    assert sum(map(sum, results[0]["histogram"].values())) == len(read_pairs(STARTER_PAIRS))
    assert "also in the training data" in capsys.readouterr().err
