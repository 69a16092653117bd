"""An encoder with the detector that belongs to it, loaded once in a process."""

from functools import cached_property, lru_cache

from django.conf import settings

from checker.engine.detector import Detector
from checker.models import Check
from files.errors import UserError, gettext_noop
from models_ml.encoders import ModelError, load_encoder

NO_MODEL = gettext_noop("The language model is not available, so nothing could be checked. %(cause)s")


class Workbench:
    """Folders are named after the encoder's fingerprint, so two models' vectors never mix."""

    def __init__(self, model: str) -> None:
        try:
            self.encoder = load_encoder(model, settings.MODEL_CACHE, device=settings.DEVICE)
        except ModelError as error:
            raise UserError(NO_MODEL, cause=str(error)) from error
        self.name = self.encoder.name
        self.tables = settings.MODEL_CACHE / "tables" / self.encoder.fingerprint
        self.tables.mkdir(parents=True, exist_ok=True)
        self._warm = False

    @cached_property
    def detector(self) -> Detector:
        return Detector(self.encoder, self.tables)

    def warm_up(self) -> None:
        """Pay for everything that loads on first use before a user is waiting."""
        if not self._warm:
            text = "第一次比对会载入模型和各种数据表，所以先用这句话试一次。The first comparison loads every table."
            self.detector.compare(text, text.replace("各种", "其他"))
            self._warm = True


@lru_cache(maxsize=2)
def load(model: str) -> Workbench:
    return Workbench(model)


def current() -> Workbench:
    """The workbench of the site's active model."""
    return load(settings.MODEL)


def for_check(check: Check) -> Workbench:
    return current()
