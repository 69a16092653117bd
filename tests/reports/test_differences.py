import random

import pytest

from checker.reports.differences import differences
from tests.reports.results import origin, passage

pytestmark = pytest.mark.once


def differing(text, excerpt, kind="edited"):
    own, theirs = differences(text, passage(text, text, origin(1), excerpt, kind))
    return [text[a:b] for a, b in own], [excerpt[a:b] for a, b in theirs]


def test_changed_words_are_marked_on_both_sides():
    assert differing("孔隙很容易被灰尘堵塞，应当定期冲洗", "孔隙容易被泥沙堵塞，应当定期冲洗") == (
        ["很", "灰尘"],
        ["泥沙"],
    )
    assert differing("The bee dances on the comb", "The honeybee danced on the comb")[0] == ["The bee dances"]
    assert differing("A worker bee dances on the comb.", "A worker bee moves on the comb.") == (["dances"], ["moves"])


def test_disguise_is_no_difference():
    assert differing("城市河\u200b道的生態 修復，ＡＢＣ", "城市河道的生态修复。abc") == ([], [])


@pytest.mark.parametrize(("excerpt", "kind"), [("Rivers in cities", "translation"), ("", "edited")])
def test_a_translation_or_a_blank_excerpt_has_none(excerpt, kind):
    assert differing("城市河道的生态修复", excerpt, kind) == ([], [])


def test_a_passage_without_letters_differs_wholly():
    assert differing("……", "城市河道") == ([], ["城市河道"])


@pytest.mark.parametrize("seed", range(3))
def test_a_very_long_passage_stays_aligned(seed):
    rng = random.Random(seed)
    parts = [
        "".join(rng.choices("的一是不了人我在有他这中大来上国个到说们", k=rng.randint(500, 5000))) for _ in range(14)
    ]
    own, theirs = differing("鑫淼".join(parts), "".join(parts))
    assert (own, theirs) == (["鑫淼"] * 13, [])
