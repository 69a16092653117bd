import random

import pytest
from django.urls import reverse

from checker.matching import duplicates
from checker.matching.sketches import likely_pairs, shares, sketch
from checker.models import Duplicate
from tests import helpers

PAPER = helpers.RIVER + helpers.PRINTING + helpers.HONEST
VERSIONS = {
    "draft.txt": PAPER,
    "other.txt": helpers.BEES,
    "half.txt": helpers.RIVER + helpers.BEES,
    "final.txt": PAPER.replace("城市", "城镇") + "感谢审稿人的意见。",
    "typeset.txt": PAPER.replace("。", ".\n").replace("鱼类", "魚類"),
    "marks.txt": "……",
}


def prose(chance, length):
    return "".join(chr(0x4E00 + int(chance.paretovariate(0.3)) % 3000) for _ in range(length))


def test_shares_agree_with_plain_sets():
    chance = random.Random(0)
    for _ in range(30):
        common = prose(chance, chance.randint(5, 200))
        a, b = prose(chance, chance.randint(0, 99)) + common, common + prose(chance, chance.randint(0, 99))
        first, second = ({text[at : at + 5] for at in range(len(text) - 4)} for text in (a, b))
        assert shares(a, b) == pytest.approx((len(first & second) / len(first), len(first & second) / len(second)))


def test_english_is_compared_by_words():
    shuffled = " ".join(random.Random(0).sample(helpers.BEES.split(), len(helpers.BEES.split())))
    assert shares(helpers.BEES, helpers.BEES.upper()) == (1, 1)
    assert max(shares(helpers.BEES, shuffled)) < 0.1


def test_versions_are_paired_among_texts_that_share_a_form():
    chance = random.Random(1)
    form = prose(chance, 300)
    originals = [form + prose(chance, 700) for _ in range(100)]
    texts = originals + [text[:850] + prose(chance, 150) for text in originals]
    pairs = likely_pairs([sketch(text) for text in texts])
    assert {(n, n + 100) for n in range(100)} <= set(pairs) and len(pairs) <= 3 * len(texts)
    assert likely_pairs([]) == []


def found(library):
    helpers.run_jobs()
    return {(pair.older.name, pair.newer.name): pair.pk for pair in duplicates.duplicates_of(library)}


def test_scan_and_merge(administrator, owner, client_of, monkeypatch):
    monkeypatch.setattr(duplicates, "STEP_CHARACTERS", 400)
    library, client = helpers.make_library("Papers", VERSIONS), client_of(administrator)
    helpers.make_library("Elsewhere", {"copy.txt": PAPER})
    library.sources.filter(name="draft.txt").update(author="王芳", year=2020)
    client.post(reverse("library_duplicates", args=[library.pk]))
    pairs = found(library)
    assert set(pairs) == {("draft.txt", "final.txt"), ("draft.txt", "typeset.txt"), ("final.txt", "typeset.txt")}
    assert "typeset.txt" in client.get(reverse("library_duplicates", args=[library.pk])).text

    # As in a large cluster, where not every two copies are paired.
    Duplicate.objects.filter(pk=pairs["final.txt", "typeset.txt"]).delete()
    url, choice = reverse("merge_duplicates", args=[library.pk]), {"pair": pairs["draft.txt", "final.txt"]}
    client.post(url, choice | {"keep_newer": "true"})
    assert "already been merged" in client.post(url, choice | {"keep_newer": "false"}, follow=True).text
    assert library.sources.values_list("name", "year").get(author="王芳") == ("final.txt", 2020)
    assert set(found(library)) == {("final.txt", "typeset.txt")}
    assert helpers.checked(owner, helpers.PRINTING, library).ratio == 1


def test_only_those_who_manage_a_library_see_its_duplicates(owner, administrator, client_of, questions):
    private = helpers.make_library("Mine", VERSIONS, owner=owner)
    for user, library in ((owner, questions), (administrator, private)):
        for name in ("library_duplicates", "merge_duplicates"):
            assert client_of(user).post(reverse(name, args=[library.pk])).status_code == 404
    assert "not been scanned" in client_of(owner).get(reverse("library_duplicates", args=[private.pk])).text
