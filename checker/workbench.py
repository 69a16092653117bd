"""An encoder with the detector that belongs to it, loaded once in a process."""

from functools import cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from django.conf import settings

from checker.matching.copies import ModelCopy
from checker.matching.in_use import active, assign_model
from checker.models import Check
from files.errors import UserError, gettext_noop
from models_ml.encoders import ModelError, load_encoder

if TYPE_CHECKING:
    from checker.engine.detector import Detector

NO_MODEL = gettext_noop("The language model is not available, so nothing could be checked. %(cause)s")


class Workbench:
    """Vectors and calibration belong to one workbench, so two models' never mix."""

    def __init__(self, model: ModelCopy) -> None:
        try:
            self.encoder = model.load(load_encoder, settings.DEVICE)
        except ModelError as error:
            raise UserError(NO_MODEL, cause=str(error)) from error
        self.name = model.label
        self._warm = False

    @cached_property
    def detector(self) -> "Detector":
        from checker.engine import decision
        from checker.engine.detector import Detector

        try:
            model = decision.load(Path(settings.DECISION)) if settings.DECISION else None
        except (OSError, ValueError, KeyError) as error:
            raise UserError(NO_MODEL, cause=f"DUIZHAO_DECISION must name a file from fit_decision: {error}") from error
        return Detector(self.encoder, settings.MODEL_CACHE, model)

    def warm_up(self) -> None:
        """Pay for everything that loads on first use before a user is waiting."""
        if not self._warm:
            text = "第一次比对会载入模型和各种数据表，所以先用这句话试一次。The first comparison loads every table."
            self.detector.compare(text, text.replace("各种", "其他"))
            self._warm = True


# The active model, a candidate, and one on trial.
@lru_cache(maxsize=3)
def load(model: ModelCopy) -> Workbench:
    return Workbench(model)


def current() -> Workbench:
    """The workbench of the site's active model."""
    return load(active())


def for_check(check: Check) -> Workbench:
    """The workbench that this check is to be run with, which is recorded."""
    return load(assign_model(check))
