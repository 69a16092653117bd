"""The histogram, pairs, groups and pictures, from figures that are given."""

import random
from xml.etree import ElementTree

import pytest
from django.urls import reverse

from checker.models import Batch, Check, Quote, Report
from checker.overview.pairs import Document, groups_of, ranked_pairs
from checker.overview.pictures import GRID_MOST, draw, histogram, shorten


def make_batch(owner, names, shared):
    """Each document has 100 characters, and `shared[a, b]` of a's are found in b."""
    batch = Batch.objects.create(owner=owner, name="Class", cross=True)
    done = {"state": "done", "characters": 100, "ratio": 0.5, "batch_ratio": 0.5, "sections": []}
    checks = Check.objects.bulk_create(Check(owner=owner, batch=batch, name=name, **done) for name in names)
    reports = Report.objects.bulk_create(Report(subject=check, data={}) for check in checks)
    Quote.objects.bulk_create(
        Quote(report=reports[a], origin=f"batch:{checks[b].pk}", characters=count) for (a, b), count in shared.items()
    )
    return batch, checks


def overview(client, batch, **query):
    return client.get(reverse("batch_overview", args=[batch.pk]), query)


def test_a_ratio_on_a_bound_falls_in_the_lower_band():
    bars = histogram([0, 0.0001, 0.1, 0.3, 0.1 + 0.2, 0.31, 0.7, 1])
    assert {bar.high: bar.count for bar in bars if bar.count} == {0: 1, 10: 2, 30: 2, 40: 1, 70: 1, 100: 1}


@pytest.mark.parametrize("seed", range(20))
def test_pairs_and_groups_agree_with_a_plain_reference(seed):
    chance = random.Random(seed)
    shares = {tuple(chance.sample(range(25), 2)): chance.choice([0.05, 0.1, 0.5, 1]) for _ in range(40)}
    pairs = ranked_pairs(shares, range(25))
    assert sorted(sorted(pair[2:]) for pair in pairs) == sorted(map(sorted, {frozenset(key) for key in shares}))
    assert all(pair[:2] == (shares[pair[2:]], shares.get(pair.reversed[2:], 0)) for pair in pairs)
    assert [pair.share for pair in pairs] == sorted((max(pair[:2]) for pair in pairs), reverse=True)

    expected = []
    for link in ({*key} for key, share in shares.items() if share >= 0.1):
        joined = [group for group in expected if group & link]
        expected = [group for group in expected if group not in joined] + [link.union(*joined)]
    assert sorted(map(sorted, groups_of(pairs, 0.1))) == sorted(map(sorted, expected))


@pytest.mark.parametrize("size", [2, 3, 10, 11, 40, 41, 2000])
def test_a_picture_stays_in_its_frame_and_bounded_at_any_size(size):
    group = [Document(pk, f"很长很长的文件的名字{pk}", "a.txt", "", 100) for pk in range(size)]
    picture = draw(group, ranked_pairs({(pk, pk - 1): 0.5 for pk in range(1, size)}, range(size)))
    assert len(picture.labels) <= GRID_MOST and len(picture.lines) + len(picture.cells) >= min(size, GRID_MOST) / 2
    assert all(0 < label.x < picture.width and 0 < label.y < picture.height for label in picture.labels)
    assert len({label.text for label in picture.labels}) == len(picture.labels)


def test_a_long_label_keeps_both_ends():
    assert shorten("2023级软件工程一班第三次作业-张三") == "2023级…作业-张三"
    assert shorten("张三") == "张三"


def test_the_page_links_each_direction_and_filters(owner, client_of):
    names = ["<b>a.txt", "b.txt", "c.txt", "d.txt", "e.txt", "f.txt"]
    batch, checks = make_batch(owner, names, {(0, 1): 40, (1, 0): 80, (1, 2): 15, (3, 4): 30, (4, 5): 2})
    page = overview(client_of(owner), batch)

    assert [pair[:2] for pair in page.context["page"]] == [(0.8, 0.4), (0.3, 0), (0.15, 0), (0.02, 0)]
    assert [size for _, size, _, _ in page.context["groups"]] == [3, 2]
    for first, second in ((0, 1), (1, 0)):
        assert f"{reverse('report', args=[checks[first].pk])}?origin=batch:{checks[second].pk}" in page.text
    drawing = ElementTree.fromstring(page.text[page.text.index("<svg") : page.text.index("</svg>") + 6])
    assert {text.text for text in drawing.iter("text")} == {"<b>a", "b", "c"}

    assert overview(client_of(owner), batch, least="50").context["grouped"] == 2
    assert len(overview(client_of(owner), batch, group="1").context["page"]) == 2
    assert len(overview(client_of(owner), batch, q="F.TXT", least="x", group="9").context["page"]) == 1


def test_the_page_waits_for_the_batch_and_is_its_owners_alone(owner, stranger, administrator, client_of):
    batch, checks = make_batch(owner, ["a", "b"], {(0, 1): 40})
    assert {overview(client_of(user), batch).status_code for user in (stranger, administrator)} == {404}
    Check.objects.filter(pk=checks[1].pk).update(state="queued", characters=None)
    assert "Checked 1 of 2" in overview(client_of(owner), batch).text
    checks[1].delete()
    assert overview(client_of(owner), batch).context["pair_count"] == 0


def test_beyond_the_limit_the_largest_shares_are_kept_and_none_is_shown_as_nothing(owner, client_of, monkeypatch):
    monkeypatch.setattr("checker.overview.pairs.MOST_SHARES", 2)
    batch, checks = make_batch(owner, ["a", "b", "c"], {(0, 1): 5, (1, 0): 80, (2, 0): 60, (1, 2): 70})
    Check.objects.filter(pk=checks[2].pk).update(characters=60)
    page = overview(client_of(owner), batch)
    assert [pair.share for pair in page.context["page"]] == [1, 0.8]
    assert "only the most alike" in page.text
    assert '<td class="number">0.0%' not in page.text
