import pytest
from django.urls import reverse

from checker.checks.manage import delete_checks
from checker.models import Check
from checker.reports.review import decide
from files.readers.reading import Flag
from tests.reports.results import official, stored
from tests.reports.test_figures import paper


def verify(client, check):
    return client.get(reverse("verify_report", args=[check.report.number]))


def test_anyone_with_the_number_gets_the_figures_and_the_hash_and_no_text_or_name(client, owner, reviewer):
    owner.first_name = "Pupil's name"
    owner.save()
    check = official(reviewer, owner, paper(flags=(Flag("hidden-text", 9, 3, 3),)))
    decide(check, by=reviewer, verdict="dismiss", match=2, reason="Private words")
    page = verify(client, check).text
    assert all(
        words in page for words in ("49.2%", "Before review: 65.6%", check.sha256, "Official check", "Hidden text")
    )
    named = ("essay", "甲乙", "一二", "参考文献", "Title", "Writer", "Papers", "Final papers", "Pupil", "Private words")
    assert [words for words in named if words in page] == []


def test_a_self_check_says_so(client, owner):
    assert "This is a self-check" in verify(client, stored(owner, paper())).text


def test_the_number_may_be_typed_carelessly(client, owner):
    report = stored(owner, paper()).report
    report.number = "01ABC-DEFGH-JKMNP-QRSTV"
    report.save()
    for typed in (" olabc defgh jkmnp qrstv ", "０１ＡＢＣ－DEFGH－JKMNP－QRSTV"):
        assert "65.6%" in client.get(reverse("verify"), {"number": typed}).text


@pytest.mark.parametrize("typed", ["AAAAA-AAAAA-AAAAA-AAAAA", "%", "\0", "-" * 500])
def test_another_number_finds_nothing(client, owner, typed):
    stored(owner, paper())
    assert client.get(reverse("verify"), {"number": typed}).status_code == 404


def test_a_deleted_check_no_longer_verifies(client, owner):
    check = stored(owner, paper())
    assert verify(client, check).status_code == 200
    delete_checks(Check.objects.all())
    assert verify(client, check).status_code == 404
