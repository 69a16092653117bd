"""Tries an encoder on recent checks. Their reports stay as they are, and their owners see nothing.

The active encoder runs again too, since the corpus may have changed since a report was made.
"""

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet

from checker.jobs.lease import Lease
from checker.jobs.queue import enqueue, withdraw
from checker.matching.copies import ModelCopy
from checker.matching.in_use import in_force
from checker.matching.registry import ALREADY_ACTIVE, LANE, WRONG_KIND, configured_model, require_ready
from checker.models import Check, TrainedModel, Trial
from files import audit
from files.errors import UserError, gettext_noop

NO_CHECKS = gettext_noop("There is no finished check to try the model on yet.")


@transaction.atomic
def start_trial(*, user: User | None, model: TrainedModel, count: int) -> None:
    """Replaces the model's last trial."""
    require_ready(model)
    rollout = in_force()
    baseline = rollout.encoder if rollout else configured_model()
    if not model.is_encoder or model == baseline:
        raise UserError(ALREADY_ACTIVE if model.is_encoder else WRONG_KIND)
    recent = Check.objects.filter(state=Check.State.DONE).order_by("-pk").values_list("pk", flat=True)[:count]
    if not recent:
        raise UserError(NO_CHECKS)
    withdraw("trial", [model.pk])
    model.trials.all().delete()
    Trial.objects.bulk_create(Trial(model=model, baseline=baseline, subject_id=check) for check in recent)
    enqueue("trial", [model.pk], lane=LANE)
    audit.record(user, "model.trial", model.name)


def pending(model: int) -> QuerySet[Trial]:
    return Trial.objects.filter(model=model, ratio=None, error__isnull=True).order_by("pk")


def run_trial(lease: Lease) -> bool:
    """One document with one model, so that a user's check never waits for more."""
    trial = pending(lease.subject).select_related("model", "baseline", "subject").first()
    if trial:
        figures = _figures(trial)
        with lease.commit():
            Trial.objects.filter(pk=trial.pk).update(**figures)
    return pending(lease.subject).exists()


def fail_trial(model: int, error: UserError) -> bool:
    """Give up the check in hand, and go on with the rest."""
    if trial := pending(model).first():
        Trial.objects.filter(pk=trial.pk).update(error=error.as_json())
    return pending(model).exists()


def _figures(trial: Trial) -> dict[str, object]:
    from checker import workbench
    from checker.checks.examine import examine
    from checker.checks.run import plan_for
    from checker.engine.figures import Counter
    from checker.engine.intervals import subtract, union
    from checker.reports.result import Result

    is_baseline, check = trial.baseline_ratio is None, trial.subject
    bench = workbench.load(ModelCopy.of(trial.baseline if is_baseline else trial.model))
    result = examine(bench, check.name, Result.from_json(check.report.data).reading, plan_for(check))
    share = Counter(result.reading.text, result.checked).share
    spans = union((match.start, match.end) for match in result.matches)
    if is_baseline:
        return {"baseline_ratio": share(spans), "baseline_spans": spans}
    before = [(start, end) for start, end in trial.baseline_spans]
    return {"ratio": share(spans), "gained": share(subtract(spans, before)), "lost": share(subtract(before, spans))}
