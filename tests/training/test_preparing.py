import json
import random
from itertools import combinations

import pytest
from django.core.management import CommandError

from models_ml.labels import Families, Scale
from models_ml.matchers.bm25 import Bm25
from models_ml.matchers.fusion import STARTER_PAIRS
from models_ml.pairs import Pair, read_pairs, texts_of, write_pairs
from models_ml.preparation.audit import key_of, leaks
from models_ml.preparation.negatives import Mix, negatives
from models_ml.preparation.prepare import Recipe, prepare
from tests.training import toy

pytestmark = pytest.mark.once
BINARY = Scale(0, 1, 0.5)


def linked_pairs(seed, texts):
    """The fewer the texts, the more pairs share them."""
    chance = random.Random(seed)
    names = [f"topic{number % 20} item{number}" for number in range(texts)]
    return [Pair(*chance.sample(names, 2), float(chance.random() < 0.25)) for _ in range(300)]


@pytest.mark.parametrize("texts", [200, 400, 3000])
@pytest.mark.parametrize("seed", range(3))
def test_splits_share_no_text_and_no_negative_is_a_known_match(seed, texts):
    pairs = linked_pairs(seed, texts)
    splits = prepare(pairs, Recipe(0.2, 0.2, Mix(5), synonyms={"topic1": ["topic2"]}, seed=seed)).splits
    assert set(splits) == {"train", "validation", "test"}
    assert not any(leaks(one, other) for one, other in combinations(splits.values(), 2))
    families, given = Families(filter(BINARY.is_similar, splits["train"])), set(pairs)
    added = [pair for pair in splits["train"] if pair.label == 0 and pair not in given]
    assert added and all(families.of(pair.a) != families.of(pair.b) for pair in added)
    keys = [key_of(pair) for pair in splits["train"]]
    assert len(set(keys)) == len(keys) and all(len(key) == 2 for key in keys)


@pytest.mark.parametrize(("ratio", "share"), [(1.3, 0.3), (8, 0.2)])
def test_negatives_come_in_the_ratio_asked_and_hard_ones_are_near(ratio, share):
    positives = [Pair(f"topic{n % 10} query{n}", f"topic{n % 10} answer{n}", 1.0) for n in range(100)]
    added = negatives(positives, BINARY, Mix(ratio, share), Bm25(), random.Random(0))
    assert (len(added.hard), len(added.hard) + len(added.random)) == (round(100 * ratio * share), round(100 * ratio))
    assert all(pair.a.split()[0] == pair.b.split()[0] for pair in added.hard)


def test_the_report_names_conflicts_and_leaks(site, tmp_path):
    rows = [
        "怎么退款\t退款流程\t1",
        "退款流程。\t怎么退款\t0",
        "你好\t你好！\t1",
        "甲\t乙\t1",
        "乙\t丙\t1",
        "甲\t丙\t0",
        "甲\t乙\t1",
        "在哪里考试\t考场在哪\t1",
    ]
    (tmp_path / "a.tsv").write_text("\n".join(rows), encoding="utf-8")
    (tmp_path / "exam.tsv").write_text("考场在哪？\t几点考试\n", encoding="utf-8")
    options = ("--evaluation", tmp_path / "exam.tsv", "--output", tmp_path / "out")
    [counts] = toy.run("prepare_pairs", tmp_path / "a.tsv", STARTER_PAIRS, *options)
    report = json.loads((tmp_path / "out" / "report.json").read_text(encoding="utf-8"))
    assert [[(row["file"], row["line"]) for row in group] for group in report["conflicts"]] == [
        [("a.tsv", 1), ("a.tsv", 2)]
    ]
    assert [row["line"] for row in report["contradictions"] + report["self_pairs"]] == [6, 3]
    assert (report["texts_also_in_evaluation"], counts["repeats"]) == (["考场在哪"], 1)
    written = {text for path in (tmp_path / "out").glob("*.jsonl") for text in texts_of(read_pairs(path))}
    assert "甲" in written and not written & {"怎么退款", "你好", "考场在哪"}


def test_synonyms_widen_the_positives_but_pair_no_text_with_itself(site, tmp_path):
    write_pairs(tmp_path / "a.jsonl", [Pair("如何改口令", "怎样修改密码", 1), Pair("怎么退款", "怎样退款", 1)])
    (tmp_path / "synonyms.txt").write_text("怎样，怎么\nAa01A01# 密码 账号\n", encoding="gb18030")
    toy.run("prepare_pairs", tmp_path / "a.jsonl", "--synonyms", tmp_path / "synonyms.txt", "-o", tmp_path / "out")
    positives = {pair.b for pair in read_pairs(tmp_path / "out" / "train.jsonl") if pair.label}
    assert positives == {"怎样修改密码", "怎么修改密码", "怎样退款"}


def feedback():
    return ((pair.a, pair.b, int(pair.label)) for pair in toy.pairs(40))


def test_feedback_is_a_source_and_the_model_in_use_can_mine(site, settings, tmp_path):
    with pytest.raises(CommandError, match="There are no pairs"):
        toy.run("prepare_pairs", "--feedback --output", tmp_path / "one")
    settings.FEEDBACK_PAIRS = f"{__name__}.feedback"
    for name in ("one", "two"):
        [counts] = toy.run("prepare_pairs", "--feedback --miner current --for ranking --output", tmp_path / name)
    assert counts["read"] == 40 and counts["hard_negatives"] > 0
    assert counts["train"] == 6 * counts["positives"]
    assert (tmp_path / "one" / "train.jsonl").read_bytes() == (tmp_path / "two" / "train.jsonl").read_bytes()


def test_grades_fall_in_four_equal_ranges():
    pairs = [Pair("a", "b", label) for label in (0, 1, 2, 3, 4, 5)]
    assert Scale.of(pairs).classes(pairs).tolist() == [3, 3, 2, 1, 0, 0]
    assert Scale.of(pairs).similar(pairs).tolist() == [False] * 3 + [True] * 3


def test_files_on_different_scales_are_not_mixed(tmp_path):
    (tmp_path / "graded.tsv").write_text("甲\t乙\t5\n丙\t丁\t1\n", encoding="utf-8")
    with pytest.raises(CommandError, match=r"starter_pairs\.tsv go up to 1, but others up to 5"):
        toy.run("prepare_pairs", STARTER_PAIRS, tmp_path / "graded.tsv", "--output", tmp_path / "out")
