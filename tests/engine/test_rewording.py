import random
import textwrap

import numpy as np
import pytest

from checker.engine.normalise import tidy
from files.assets import ASSETS
from tests.engine.texts import BEES_HONEST, BEES_REVISED, RIVER_HONEST, RIVER_IN_ENGLISH, ratio
from tests.texts import BEES, HONEST, PRINTING, RIVER, RIVER_REWORDED

pytestmark = pytest.mark.once

RIVER_EDITED = (
    RIVER.replace("不能只靠", "不可仅靠").replace("可以让", "能使").replace("提供", "带来").replace("还能", "也可")
)


@pytest.mark.parametrize(
    ("passage", "source", "kind"),
    [
        (RIVER, RIVER, "verbatim"),
        (RIVER_EDITED, RIVER, "edited"),
        (RIVER.replace("可以让", "不可以让").replace("还能", "还不能"), RIVER, "verbatim"),
        (RIVER_REWORDED, RIVER, "paraphrase"),
        (RIVER_IN_ENGLISH, RIVER, "translation"),
        (RIVER, RIVER_IN_ENGLISH, "translation"),
    ],
)
def test_a_passage_is_found_whole_with_its_kind(detector, make_index, passage, source, kind):
    text, source_text = f"{HONEST}\n{passage}\n{HONEST}", f"{PRINTING}\n{source}"
    for findings in (detector.compare(text, source_text), detector.check(text, make_index([source_text, BEES]))):
        (match,) = findings.matches
        assert (text[match.start : match.end], match.kind) == (passage, kind)
        assert source_text[match.source_start : match.source_end] == source
        assert match.confidence > 0.5


@pytest.mark.parametrize("seed", range(2))
def test_a_paper_that_is_edited_from_beginning_to_end_is_found_whole(detector, seed):
    source = "".join(path.read_text("utf-8") for path in sorted((ASSETS / "fixtures/samples/library").glob("[!a-z]*")))
    rng = random.Random(seed)
    text = "".join(
        source[at : at + 7] + rng.choice(["", "相关", source[at + 7 : at + 9]]) for at in range(0, len(source), 9)
    )
    assert ratio(text, detector.compare(text, source)) > 0.98


def test_a_passage_counts_however_often_it_is_repeated(detector):
    assert ratio(RIVER_EDITED * 6, detector.compare(RIVER_EDITED * 6, RIVER)) == 1


def test_revised_english_is_found(detector):
    assert ratio(BEES_REVISED, detector.compare(BEES_REVISED, BEES)) == 1


@pytest.mark.parametrize(
    ("text", "source"), [(RIVER_HONEST, RIVER), (RIVER_HONEST, RIVER_IN_ENGLISH), (BEES_HONEST, BEES), (HONEST, RIVER)]
)
def test_the_same_subject_is_no_match(detector, text, source):
    assert detector.compare(text, source).matches == ()


def test_a_single_reworded_sentence_is_found(detector, make_index):
    sentence = RIVER_REWORDED.split("。")[2]
    (match,) = detector.check(sentence, make_index([PRINTING, RIVER])).matches
    assert (match.source, RIVER[match.source_start : match.source_end]) == (1, RIVER.split("。")[2] + "。")


def test_both_languages_in_one_document(detector, make_index):
    findings = detector.check(f"{RIVER_REWORDED}\n{HONEST}\n{BEES_REVISED}", make_index([RIVER, BEES, PRINTING]))
    assert [match.source for match in findings.matches] == [0, 1]


def test_wrapped_lines_change_nothing(detector):
    text = f"{HONEST}\n{RIVER_REWORDED}\n{BEES_REVISED}"
    wrapped = "\n".join(textwrap.fill(line, 70 if line.isascii() else 35) for line in text.split("\n"))
    plain, hard = (ratio(each, detector.compare(each, f"{RIVER}\n{BEES}")) for each in (text, wrapped))
    assert plain == hard > 0.5


def test_the_distances_are_those_of_the_two_passages(detector, encoder):
    (match,) = detector.compare(RIVER_REWORDED, RIVER).matches
    a, b = encoder.encode([tidy(RIVER_REWORDED), tidy(RIVER)])
    expected = [a @ b, np.linalg.norm(a - b), np.abs(a - b).sum()]
    assert [match.cosine, match.euclidean, match.manhattan] == pytest.approx(expected, abs=1e-4)


def test_the_middle_of_a_long_passage_is_read(detector):
    first, second = detector.meaning.passages([PRINTING * 2 + middle + PRINTING for middle in (RIVER, HONEST)])
    assert first @ second < 0.99


def test_a_stricter_check_marks_no_less(detector):
    text = f"{RIVER_HONEST}\n{RIVER_REWORDED[:62]}\n{HONEST}"
    ratios = [ratio(text, detector.compare(text, RIVER, sensitivity=each)) for each in ("loose", "standard", "strict")]
    assert ratios == sorted(ratios)
    assert ratios[-1] > 0
