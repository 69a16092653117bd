"""Registers models, puts them into use and takes them out again."""

import json
import math
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from django.conf import settings
from django.contrib.auth.models import User
from django.db import IntegrityError, transaction
from django.db.models import F

from checker.jobs.queue import enqueue, withdraw
from checker.matching import archive
from checker.matching.copies import remove_copies
from checker.matching.in_use import in_force
from checker.models import Rollout, TrainedModel
from files import audit, store
from files.errors import UserError, gettext_noop
from models_ml.card import FUSION, ModelCard, read_card
from models_ml.encoders import ModelError
from models_ml.encoders.hub import model_folder

LANE = "models"

NOT_A_MODEL = gettext_noop("This is not a model that the site can use. %(cause)s")
NO_FOLDER = gettext_noop("The server has no folder at that path.")
ALREADY_REGISTERED = gettext_noop("This model is already registered, as %(name)s.")
NAME_TAKEN = gettext_noop("Another model is called %(name)s. Reports name their model, so choose a different name.")
NOT_READY = gettext_noop("This model is not ready. Wait until a worker has prepared it.")
WRONG_KIND = gettext_noop("A model of this kind cannot be used in that way.")
ALREADY_ACTIVE = gettext_noop("This model is already the active one.")
IN_USE = gettext_noop("This model is in use, or is the site's configured model, so it cannot be deleted.")
CHANGED_SINCE = gettext_noop("The models in use have changed since this page was loaded. Look again.")


def configured_model() -> TrainedModel:
    """The row for `settings.MODEL`. It is measured when first asked for, and again if the setting changes."""
    model = TrainedModel.objects.filter(fingerprint="").first()
    if model and model.name == settings.MODEL:
        return model
    with transaction.atomic():
        blank = {"name": settings.MODEL, "measured": {}, "scores": {}}
        model = TrainedModel.objects.update_or_create(fingerprint="", defaults=blank)[0]
        prepare_again(model)
    return model


def register_zip(*, user: User | None, file: IO[bytes], name: str) -> TrainedModel:
    with tempfile.TemporaryDirectory() as folder:
        archive.unpack(file, Path(folder))
        return register_folder(user=user, folder=Path(folder), name=name)


def register_folder(*, user: User | None, folder: Path, name: str) -> TrainedModel:
    """Copy a model into the file store and have a worker prepare it. Nothing uses it until it is activated."""
    card, fingerprint = _identify(folder)
    _require_new(name, fingerprint)
    scores = {
        key: value for key, value in card.scores.items() if isinstance(value, int | float) and math.isfinite(value)
    }
    model = TrainedModel(name=name, kind=card.kind, fingerprint=fingerprint, network=card.network, scores=scores)
    try:
        with store.saving() as save:
            model.file = archive.pack(folder, card, save)
            with transaction.atomic():
                model.save()
                prepare_again(model)
                audit.record(user, "model.register", name)
    except IntegrityError:
        _require_new(name, fingerprint)
        raise
    return model


def _identify(folder: Path) -> tuple[ModelCard, str]:
    from models_ml.encoders.manifest import fingerprint

    try:
        if not folder.is_dir():
            raise UserError(NO_FOLDER)
        card = read_card(folder)
        if card.kind != FUSION:
            model_folder(folder)
        json.dumps([{**card.network}, list({**card.scores})], allow_nan=False)
        return card, fingerprint(folder, card)
    except (ModelError, OSError, TypeError, ValueError, AttributeError) as error:
        raise UserError(NOT_A_MODEL, cause=str(error)) from error


def _require_new(name: str, fingerprint: str) -> None:
    if same := TrainedModel.objects.filter(fingerprint=fingerprint).first():
        raise UserError(ALREADY_REGISTERED, name=same.name)
    if name == settings.MODEL or TrainedModel.objects.filter(name=name).exists():
        raise UserError(NAME_TAKEN, name=name)


@transaction.atomic
def prepare_again(model: TrainedModel) -> None:
    model.state, model.error = TrainedModel.State.PREPARING, None
    model.save(update_fields=["state", "error"])
    enqueue("model", [model.pk], lane=LANE)


@contextmanager
def _switching() -> Iterator[Rollout]:
    """A transaction that waits for every other of its kind. It gives the rollout in force, maybe unsaved."""
    configured = configured_model()
    with transaction.atomic():
        TrainedModel.objects.filter(pk=configured.pk).update(kind=F("kind"))
        yield in_force() or Rollout(encoder=configured)


def require_ready(model: TrainedModel) -> None:
    if not TrainedModel.objects.filter(pk=model.pk, state=TrainedModel.State.READY).exists():
        raise UserError(NOT_READY)


def activate(*, user: User | None, model: TrainedModel, share: int | None = None) -> None:
    """Use an encoder for everything or for `share` percent of self-checks, or a cross-encoder for searches."""
    with _switching() as now:
        require_ready(model)
        new = Rollout(encoder=now.encoder, candidate=now.candidate, share=now.share, reranker=now.reranker)
        if model.kind == TrainedModel.Kind.CROSS_ENCODER and not share:
            new.reranker = model
        elif not model.is_encoder:
            raise UserError(WRONG_KIND)
        elif model == now.encoder and (share or not now.candidate):
            raise UserError(ALREADY_ACTIVE)
        elif share:
            new.candidate, new.share = model, share
        else:
            new.encoder, new.candidate, new.share = model, None, 0
        new.save()
        audit.record(user, "model.activate", f"{model.name} ({share}%)" if share else model.name)


def remove_reranker(*, user: User | None) -> None:
    with _switching() as now:
        if now.reranker:
            Rollout.objects.create(encoder=now.encoder, candidate=now.candidate, share=now.share)
            audit.record(user, "model.deactivate", now.reranker.name)


def roll_back(*, user: User | None, rollout: int) -> None:
    """Undo the change that is in force. Naming it keeps a double click from undoing two."""
    with _switching() as now:
        if now.pk != rollout:
            raise UserError(CHANGED_SINCE)
        now.delete()
        before = in_force()
        audit.record(user, "model.rollback", before.encoder.name if before else settings.MODEL)


def delete_model(*, user: User | None, model: TrainedModel) -> None:
    """Reports keep its name. Earlier rollouts that had it can no longer be rolled back to."""
    with _switching() as now:
        if not model.file or model in (now.encoder, now.candidate, now.reranker):
            raise UserError(IN_USE)
        for kind in ("model", "trial"):
            withdraw(kind, [model.pk])
        store.delete([model.file])
        model.delete()
        audit.record(user, "model.delete", model.name)
    remove_unused_copies()


def remove_unused_copies() -> None:
    remove_copies(keep=list(TrainedModel.objects.values_list("file", flat=True)))
