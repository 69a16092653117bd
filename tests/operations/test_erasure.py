import json
from datetime import timedelta

from django.urls import reverse
from django.utils import timezone

from checker.checks.submit import Options, Work, submit
from checker.corpus.replica import replica
from checker.corpus.sources import delete_sources
from checker.models import Check, Policy, Report, SourceText
from checker.operations.erasure import delete_user, erase_source
from checker.reports.result import Result
from checker.reports.totals import totals
from tests.helpers import HONEST, RIVER, RIVER_REWORDED, checked, make_library, run_jobs


def stored(check):
    return json.dumps(Report.objects.get(pk=check.pk).data, ensure_ascii=False)


def test_deleting_a_user_leaves_none_of_their_text(
    owner, administrator, library, settings, django_capture_on_commit_callbacks
):
    checked(owner, HONEST, make_library("Mine", {"diary.txt": HONEST}, owner=owner))
    with django_capture_on_commit_callbacks(execute=True):
        delete_user(owner, by=administrator)
    assert (Report.objects.count(), SourceText.objects.count()) == (0, 3)
    assert not list(settings.MEDIA_ROOT.glob("*/*"))
    assert replica().search(lambda index: index.sources()) == set(library.sources.values_list("pk", flat=True))


def test_erasing_a_source_blanks_its_excerpts_and_keeps_the_figures(owner, administrator, library, client_of):
    check = checked(owner, RIVER_REWORDED, library)
    assert RIVER[10:30] in stored(check)
    erase_source(library.sources.get(name="river.txt"), by=administrator)
    assert RIVER[10:30] not in stored(check)
    assert "river" not in stored(check)
    assert totals(Result.from_json(json.loads(stored(check)))).ratio == check.ratio > 0
    for url in (reverse("report", args=[check.pk]), reverse("report_pdf", args=[check.pk, "side-by-side"])):
        assert client_of(owner).get(url).status_code == 200


def test_a_deleted_source_stays_quoted_until_it_is_erased(owner, administrator, library, client_of):
    check, admin = checked(owner, RIVER_REWORDED, library), client_of(administrator)
    key = f"corpus:{library.sources.get(name='river.txt').pk}"
    assert admin.post(reverse("admin_erase_quoted"), {"origin": key}).status_code == 404
    delete_sources(library.sources.all())
    assert RIVER[10:30] in stored(check)
    assert key in admin.get(reverse("admin_erase")).text
    admin.post(reverse("admin_erase_quoted"), {"origin": key})
    assert RIVER[10:30] not in stored(check)
    assert key not in admin.get(reverse("admin_erase")).text


def test_what_only_its_owner_quotes_is_not_shown_to_administrators(owner, administrator, client_of):
    private = make_library("Mine", {"diary.txt": HONEST}, owner=owner)
    assert checked(owner, HONEST, private).ratio == 1
    delete_sources(private.sources.all())
    assert "diary" not in client_of(administrator).get(reverse("admin_erase")).text


def test_a_checked_document_is_erased_by_its_report_number(owner, administrator, client_of):
    works = [Work("a.txt", RIVER.encode()), Work("b.txt", RIVER_REWORDED.encode())]
    first, second = submit(owner=owner, works=works, options=Options([], cross=True))
    run_jobs()
    assert RIVER[10:30] in stored(second)
    client_of(administrator).post(reverse("admin_erase"), {"number": Report.objects.get(pk=first.pk).number.lower()})
    assert RIVER[10:30] not in stored(second)
    assert Check.objects.get().ratio > 0


def test_a_retention_period_deletes_old_checks_once_it_is_confirmed(owner, administrator, library, client_of):
    old, recent = checked(owner, RIVER, library), checked(owner, HONEST, library)
    Check.objects.filter(pk=old.pk).update(finished=timezone.now() - timedelta(days=31))
    admin = client_of(administrator)
    form = {"sections": ["body"], "pass_mark": 10, "high_mark": 20, "retention_days": 30}
    assert "delete at once: 1" in admin.post(reverse("admin_policy"), form).text
    assert Policy.current().retention_days is None
    admin.post(reverse("admin_policy"), form | {"confirmed": 30})
    run_jobs()
    assert list(Check.objects.all()) == [recent]
