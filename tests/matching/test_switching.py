import pytest
from django.conf import settings
from django.urls import reverse

from checker.checks.submit import Options, Work, submit
from checker.jobs import runner
from checker.jobs.kinds import QUEUES
from checker.jobs.lease import Lease
from checker.matching import registry
from checker.matching.in_use import active, assign_model, in_force
from checker.matching.scores import recent_distributions
from checker.models import Assignment, Check, Report, Trial
from files import store
from files.errors import UserError
from tests import helpers


def model_of(check):
    return Report.objects.get(pk=check.pk).data["setup"]["model"]


def test_activate_and_roll_back(register, administrator, owner, library, client_of):
    model, client = register("small"), client_of(administrator)
    before = helpers.checked(owner, helpers.HONEST, library)
    client.post(reverse("activate_model", args=[model.pk]))
    during = helpers.checked(owner, helpers.RIVER, library)
    assert "cannot be deleted" in client.post(reverse("delete_model", args=[model.pk]), follow=True).text

    undo = reverse("roll_back_model", args=[in_force().pk])
    assert "rolled back" in client.post(undo, follow=True).text
    assert "have changed since" in client.post(undo, follow=True).text
    after = helpers.checked(owner, helpers.RIVER, library)

    assert list(map(model_of, (before, during, after))) == [settings.MODEL, "small", settings.MODEL]
    assert during.ratio == after.ratio == 1
    counts = {each.model: [bar.count for bar in each.bars] for each in recent_distributions()}
    assert counts == {settings.MODEL: [1, *[0] * 9, 1], "small": [*[0] * 10, 1]}


def test_rolling_back_undoes_one_change_at_a_time(register):
    first, second = register("first"), register("second", seed=1)
    registry.activate(user=None, model=first)
    registry.activate(user=None, model=second, share=10)
    registry.activate(user=None, model=second)
    assert (active().name, in_force().candidate) == ("second", None)
    registry.roll_back(user=None, rollout=in_force().pk)
    assert (active().name, in_force().candidate, in_force().share) == ("first", second, 10)
    with pytest.raises(UserError, match="already the active"):
        registry.activate(user=None, model=first, share=5)


def test_a_share_goes_to_self_checks_only(register, owner, reviewer):
    registry.activate(user=None, model=register("small"), share=30)

    def given(**fields):
        checks = Check.objects.bulk_create(Check(owner=owner, sections=[], **fields) for _ in range(100))
        return [assign_model(check).name for check in checks].count("small")

    assert given() == 30
    assert given(assignment=Assignment.objects.create(reviewer=reviewer, sections=[])) == 0


def test_a_batch_finishes_with_the_model_it_began_with(register, owner, library):
    model = register("small")
    helpers.run_jobs()
    works = [Work(f"{n}.txt", helpers.RIVER.encode()) for n in range(2)]
    checks = submit(owner=owner, works=works, options=Options([library.pk]))
    runner.run(Lease.take(QUEUES))
    registry.activate(user=None, model=model)
    helpers.run_jobs()
    assert list(map(model_of, checks)) == [settings.MODEL] * 2


def test_a_check_fails_rather_than_use_another_model(register, owner, library, django_capture_on_commit_callbacks):
    registry.activate(user=None, model=(model := register("small")))
    with django_capture_on_commit_callbacks(execute=True):
        store.delete([model.file])
    check = helpers.checked(owner, helpers.RIVER, library)
    assert check.state == "failed" and "small: The stored file is gone" in check.error["values"]["cause"]


def test_a_trial_changes_nothing_that_users_see(register, administrator, owner, library, client_of):
    model, client = register("small"), client_of(administrator)
    url = reverse("try_model", args=[model.pk])
    assert "no finished check" in client.post(url, {"count": 5}, follow=True).text
    check = helpers.checked(owner, helpers.HONEST + helpers.PRINTING, library, name="private title.txt")
    report = Report.objects.get().data
    client.post(url, {"count": 5})
    helpers.run_jobs()

    trial = Trial.objects.get()
    assert trial.baseline_ratio == pytest.approx(check.ratio) and trial.ratio > 0.5
    assert trial.ratio == pytest.approx(trial.baseline_ratio + trial.gained - trial.lost)
    assert Report.objects.get().data == report and active().name == settings.MODEL
    page = client.get(reverse("admin_model", args=[model.pk])).text
    assert f"{trial.ratio:.1%}" in page and "private title" not in page


def test_a_trial_goes_on_past_a_check_that_cannot_run(register, administrator, owner, library, client_of):
    model, gone = register("small"), helpers.make_library("Gone", {"bees.txt": helpers.BEES})
    for each in (library, gone):
        helpers.checked(owner, helpers.RIVER, each)
    gone.delete()
    client_of(administrator).post(reverse("try_model", args=[model.pk]), {"count": 5})
    helpers.run_jobs()
    assert [(bool(trial.error), trial.ratio) for trial in Trial.objects.order_by("subject")] == [
        (False, 1),
        (True, None),
    ]
