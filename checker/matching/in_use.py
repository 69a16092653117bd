"""Which model does what."""

from django.db import DatabaseError, connection

from checker.matching.copies import ModelCopy
from checker.models import Check, ModelUse, Rollout, TrainedModel

# Coprime with 100, so that any 100 checks in a row give the candidate exactly its share, well spread.
STRIDE = 61


def in_force() -> Rollout | None:
    """None while the site uses only its configured model."""
    try:
        return Rollout.objects.select_related("encoder", "candidate", "reranker").order_by("pk").last()
    except DatabaseError:
        # Some commands need no database, and so run before `migrate`.
        if Rollout._meta.db_table in connection.introspection.table_names():
            raise
        return None


def active() -> ModelCopy:
    rollout = in_force()
    return ModelCopy.of(rollout.encoder if rollout else None)


def active_model() -> str:
    """The active encoder's name or folder, for commands that cannot import this app."""
    return active().location()


def assign_model(check: Check) -> ModelCopy:
    """Choose and record the encoder for a check that is about to run."""
    model = _model_for(check)
    if model and model.file:
        ModelUse.objects.update_or_create(subject=check, defaults={"model": model, "name": model.name})
    elif (earlier := ModelUse.objects.filter(subject=check)).exists():
        earlier.delete()
    return ModelCopy.of(model)


def _model_for(check: Check) -> TrainedModel | None:
    """A batch keeps the model that it began with, so that a class is measured with one ruler."""
    if check.batch_id:
        siblings = Check.objects.filter(batch=check.batch_id, state=Check.State.DONE)
        if first := siblings.values_list("model_use", "model_use__model").first():
            registered, model = first
            if model or not registered:
                return TrainedModel.objects.filter(pk=model).first()
    rollout = in_force()
    if not rollout:
        return None
    drawn = (check.batch_id or check.pk) * STRIDE % 100 < rollout.share
    return rollout.candidate if drawn and not check.assignment_id else rollout.encoder
