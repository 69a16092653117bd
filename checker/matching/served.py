"""The models that the web process answers with. They run on its CPU, so it never imports PyTorch."""

from __future__ import annotations

import logging
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING, Any, Self, TypeVar

from django.conf import settings

from checker.matching.copies import ModelCopy
from checker.matching.in_use import in_force
from checker.models import TrainedModel
from files.errors import UserError
from models_ml.encoders import Encoder, ModelError, load_encoder, load_reranker

if TYPE_CHECKING:
    from models_ml.encoders.serving import Reranker
    from models_ml.matchers.fusion import Fusion

logger = logging.getLogger(__name__)
T = TypeVar("T")

_stages = ThreadPoolExecutor(8, "matching")
_loading = {kind: threading.Lock() for kind in ("encoder", "reranker", "fusion")}


class Unavailable(UserError):
    """The request was sound, but cannot be answered at present."""


class StageFailed(Exception):
    def __init__(self, *, timed_out: bool) -> None:
        self.timed_out = timed_out


def in_time(work: Callable[[], T], *, patience: int = 1) -> T:
    """Run work that makes no query. Past the time limit it goes on unwatched, so a slow first load is not lost."""
    future = _stages.submit(work)
    try:
        return future.result(patience * settings.MATCHING_STAGE_SECONDS)
    except TimeoutError as error:
        future.cancel()
        raise StageFailed(timed_out=True) from error
    except Exception as error:
        logger.exception("Matching failed%s", f": {error}" if isinstance(error, ModelError) else "")
        raise StageFailed(timed_out=False) from error


@dataclass(frozen=True)
class Lineup:
    """The models in force for one request. Each is loaded when first used, and then kept."""

    encoder_copy: ModelCopy
    reranker_copy: ModelCopy | None
    fusions: list[dict[str, Any]]

    @classmethod
    def current(cls) -> Self:
        rollout = in_force()
        encoder, reranker = (rollout.encoder, rollout.reranker) if rollout else (None, None)
        ready = TrainedModel.objects.filter(kind=TrainedModel.Kind.FUSION, state=TrainedModel.State.READY)
        fusions = list(ready.order_by("-pk").values_list("network", flat=True))
        return cls(ModelCopy.of(encoder), ModelCopy.of(reranker) if reranker else None, fusions)

    def encoder(self) -> Encoder:
        with _loading["encoder"]:
            return _encoder(self.encoder_copy)

    def reranker(self) -> Reranker | None:
        with _loading["reranker"]:
            return _reranker(self.reranker_copy)

    def fusion(self) -> Fusion:
        """The newest that was fitted to these very models, or else one fitted now to the built-in pairs."""
        from models_ml.matchers.fusion import Fusion

        encoder, reranker = self.encoder(), self.reranker()
        for saved in self.fusions:
            if saved["fingerprints"] == [encoder.fingerprint, reranker and reranker.fingerprint]:
                return Fusion(saved["weights"], saved["bias"])
        with _loading["fusion"]:
            return _starter_fusion(self.encoder_copy, self.reranker_copy)


@lru_cache(maxsize=1)
def _encoder(copy: ModelCopy) -> Encoder:
    return copy.load(load_encoder, "cpu")


@lru_cache(maxsize=1)
def _reranker(copy: ModelCopy | None) -> Reranker | None:
    return copy.load(load_reranker, "cpu") if copy else None


@lru_cache(maxsize=1)
def _starter_fusion(encoder: ModelCopy, reranker: ModelCopy | None) -> Fusion:
    from models_ml.matchers.fusion import fit_fusion

    judge = _reranker(reranker)
    return fit_fusion(_encoder(encoder).encode, judge.score if judge else None)
