import pytest
from django.urls import reverse

from checker.models import Decision
from checker.reports.access import Reader
from checker.reports.data import report_data
from checker.reports.review import decide, reviewed_pairs
from files.models import AuditEvent
from models_ml.pairs import Pair, read_pairs
from tests.reports.results import official, pdf_text, stored
from tests.reports.test_figures import COPIED, REWORDED, A, B, paper


@pytest.fixture
def check(reviewer, owner):
    return official(reviewer, owner, paper())


@pytest.fixture
def rule(client_of, reviewer, check):
    """Posts a decision, and gives the similar characters that are left of the 40."""

    def post(verdict, **fields):
        fields = {"ground": "different"} | fields
        client_of(reviewer).post(reverse("report_review", args=[check.pk]), {"verdict": verdict, **fields})
        check.refresh_from_db()
        return None if check.reviewed_ratio is None else round(check.reviewed_ratio * 61)

    return post


def test_dismissing_a_match_falls_back_to_its_other_source(rule, check, reviewer):
    assert rule("dismiss", match=1, origin=A.key) == 35
    data = report_data(check, reviewer)
    assert (check.ratio, data["ratio"], data["reviewed"]["ratio"]) == (40 / 61, 40 / 61, 35 / 61)
    assert data["reviewed"]["kinds"]["edited"] == 15 / 61
    assert [each["verdict"] for each in (data["matches"][0], *data["matches"][0]["other_sources"])] == ["dismiss", None]


def test_a_match_can_be_dismissed_in_all_its_sources(rule):
    assert rule("dismiss", match=1, origin=A.key, everywhere=1) == 30


def test_dismissing_a_source_keeps_what_other_sources_hold(rule):
    assert rule("dismiss", origin=A.key) == 25
    assert rule("dismiss", origin=B.key) == 10


def test_undoing_uncovers_earlier_decisions_and_keeps_the_history(rule):
    assert rule("dismiss", match=3, origin=A.key) == 30
    assert rule("dismiss", origin=A.key) == 25
    assert rule("undo", origin=A.key) == 30
    assert rule("undo", match=3, origin=A.key) is None
    assert Decision.objects.count() == 4


def test_confirming_changes_no_figure_but_overrules_an_earlier_dismissal(rule):
    assert rule("confirm", match=2, origin=B.key) == 40
    assert rule("dismiss", origin=A.key) == 25
    assert rule("confirm", match=3, origin=A.key) == 35


@pytest.mark.parametrize(
    ("verdict", "fields"),
    [
        ("dismiss", {"match": 1, "ground": ""}),
        ("dismiss", {"match": 1, "ground": "other", "reason": " \0 "}),
        ("dismiss", {"match": 1, "reason": "x" * 501}),
        ("dismiss", {}),
        ("dismiss", {"match": 5}),
        ("dismiss", {"match": "1e9", "origin": A.key}),
        ("dismiss", {"match": 2, "origin": A.key}),
        ("dismiss", {"origin": "corpus:99"}),
        ("undo", {"match": 1}),
        ("acquit", {"match": 1}),
    ],
)
def test_a_bad_decision_changes_nothing(rule, verdict, fields):
    assert rule(verdict, **fields) is None
    assert not Decision.objects.exists()


def test_the_author_sees_both_figures_and_who_changed_what(rule, check, owner, reviewer, client_of):
    rule("dismiss", match=2, origin=B.key, ground="cited", reason="<b>See note 4</b>")
    reviewer.username = "renamed"
    reviewer.save()
    client = client_of(owner)
    page = client.get(reverse("report", args=[check.pk])).text
    summary = pdf_text(client.get(reverse("report_pdf", args=[check.pk, "summary"])).content)
    for shown in (page, summary):
        assert all(
            words in shown for words in ("49.2%", "Before review: 65.6%", "reviewer", "Match 2", "Properly quoted")
        )
    assert "&lt;b&gt;See note 4" in page
    assert 'name="verdict"' not in page
    assert AuditEvent.objects.filter(action="review.dismiss", user=reviewer).count() == 1


def test_only_the_assignments_reviewer_reviews(check, owner, stranger, administrator, make_user, client_of):
    for user in (owner, stranger, administrator, make_user("colleague", "reviewer")):
        posted = {"verdict": "dismiss", "match": 1, "ground": "cited"}
        assert client_of(user).post(reverse("report_review", args=[check.pk]), posted).status_code == 404
    assert not Decision.objects.exists()


def test_nobody_lowers_their_own_official_figure(reviewer, owner, client_of):
    def status(user, check):
        posted = {"verdict": "dismiss", "match": 1, "ground": "cited"}
        return client_of(user).post(reverse("report_review", args=[check.pk]), posted).status_code

    assert status(reviewer, official(reviewer, reviewer, paper())) == 404
    assert status(reviewer, stored(reviewer, paper())) == 302
    assert status(owner, stored(owner, paper())) == 404


def test_decisions_export_as_pairs_that_training_reads(check, reviewer, make_user, client_of, tmp_path):
    decide(check, by=reviewer, verdict="confirm", match=1, origin=A.key)
    decide(check, by=reviewer, verdict="dismiss", match=2, ground="different")
    decide(check, by=reviewer, verdict="dismiss", match=3, ground="cited")
    decide(check, by=reviewer, verdict="dismiss", match=4, reason="Agreed with the supervisor")
    (tmp_path / "pairs.jsonl").write_bytes(client_of(reviewer).get(reverse("review_pairs")).content)
    quoted = "春夏秋冬东南西北中发"
    expected = [Pair(COPIED, COPIED, 1), Pair(REWORDED.strip(), REWORDED.strip(), 0), Pair(quoted, quoted, 1)]
    assert read_pairs(tmp_path / "pairs.jsonl") == expected
    assert [label for _, _, label in reviewed_pairs()] == [1, 0, 1]
    assert client_of(make_user("colleague", "reviewer")).get(reverse("review_pairs")).status_code == 302


def test_a_dismissal_is_no_change_between_drafts(check, reviewer, owner):
    redraft = official(reviewer, owner, paper(), previous=check)
    decide(check, by=reviewer, verdict="dismiss", origin=A.key, ground="common")
    decide(redraft, by=reviewer, verdict="dismiss", origin=B.key, ground="common")
    changes = Reader(reviewer).edition(redraft).changes
    assert (changes.ratio, changes.resolved, set(changes.statuses.values())) == (25 / 61, (), {"unchanged"})
