import random
from itertools import pairwise

import pytest

from checker.engine.findings import Scope
from checker.engine.normalise import normalise
from tests.engine.texts import ratio
from tests.index.texts import DISGUISES, chinese
from tests.texts import BEES, HONEST, PRINTING, RIVER, RIVER_REWORDED

pytestmark = pytest.mark.once


@pytest.mark.parametrize("seed", range(8))
def test_every_planted_run_is_reported_once_and_inside_the_checked_spans(detector, make_index, seed):
    rng = random.Random(seed)
    alphabet = [chr(code) for code in range(0x6728, 0x6728 + 400)]
    sources = [chinese(rng, 12, alphabet) for _ in range(4)]
    text, planted = "", []
    for source in rng.choices(sources, k=6):
        start = rng.randrange(100)
        piece = rng.choice(list(DISGUISES.values()))(source[start : start + rng.choice([24, 40, 90])])
        text += chinese(rng, 2)
        planted.append((len(text), len(text + piece)))
        text += piece
    checked = planted[0][1]
    findings = detector.check(text, make_index(sources), spans=[(checked, len(text))])

    spans = sorted((each.start, each.end) for each in (*findings.matches, *findings.stock))
    assert spans[0][0] >= checked
    assert all(end <= start for (_, end), (start, _) in pairwise(spans))
    for offset in normalise(text).offsets.tolist():
        if any(start <= offset < end for start, end in planted[1:]):
            assert any(start <= offset < end for start, end in spans)
    assert all(0 <= each.source_start < each.source_end <= len(sources[each.source]) for each in findings.matches)


@pytest.mark.parametrize("first", range(0, 30, 5))
def test_twelve_english_words_are_found(detector, first):
    run = " ".join(BEES.split()[first : first + 12])
    text = f"{HONEST}{run}{HONEST}"
    findings = detector.compare(text, BEES)
    assert any(run.strip(",.") in text[each.start : each.end] for each in (*findings.matches, *findings.stock))


def test_a_passage_names_its_best_source_and_lists_the_rest(detector, make_index):
    (match,) = detector.check(RIVER, make_index([RIVER_REWORDED, RIVER[:50], PRINTING + RIVER])).matches
    assert (match.source, {other.source for other in match.others}) == (2, {0, 1})


@pytest.mark.parametrize(
    "wording",
    [
        "《中华人民共和国固体废物污染环境防治法实施细则》",
        "支持向量机 support vector machine",
        "随着我国社会经济的不断发展和人民生活水平的不断提高",
    ],
)
def test_names_and_stock_phrases_are_set_apart(detector, make_index, wording):
    rng = random.Random(0)
    index = make_index([f"{chinese(rng, 3)}甲，{wording}，甲{chinese(rng, 3)}" for _ in range(6)])
    text = f"{HONEST}{wording}，{HONEST}"
    findings = detector.check(text, index)
    assert findings.matches == ()
    assert [normalise(text[each.start : each.end]).text for each in findings.stock] == [normalise(wording).text]


@pytest.mark.parametrize("passage", [RIVER, RIVER.split("。")[2] + "。"])
def test_what_thirty_pupils_copied_still_counts(detector, make_index, passage):
    rng = random.Random(0)
    index = make_index([f"{chinese(rng, 3)}\n{passage}\n{chinese(rng, 3)}" for _ in range(30)])
    findings = detector.check(passage, index)
    assert (ratio(passage, findings), len(findings.matches[0].others)) == (1, 29)


def test_import_order_and_earlier_checks_change_nothing(detector, make_index):
    sources, text = [RIVER, PRINTING, BEES], f"{RIVER_REWORDED}\n{HONEST}\n{PRINTING[:60]}"
    first, second = (detector.check(text, make_index(each)).matches for each in (sources, sources[::-1]))
    assert len(first) == 2
    assert [vars(match) | {"source": 2 - match.source} for match in first] == [vars(match) for match in second]


def test_an_excluded_source_is_not_matched(detector, make_index):
    assert detector.check(RIVER, make_index([RIVER, BEES]), scope=Scope(excluded=frozenset([0]))).matches == ()
