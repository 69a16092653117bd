"""The job that makes a model ready: fetched, exported, verified, calibrated and measured."""

from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import Any

from checker import workbench
from checker.jobs.lease import Lease
from checker.matching.copies import ModelCopy
from checker.matching.registry import NOT_A_MODEL, remove_unused_copies
from checker.models import TrainedModel
from files.errors import UserError
from models_ml.encoders import ModelError, load_reranker

STEP_SECONDS = 0.25

# The work is one long piece, so it has a thread of its own and the job only looks in on it between checks.
_thread = ThreadPoolExecutor(1)
_running: dict[ModelCopy, Future[dict[str, Any]]] = {}


def prepare_model(lease: Lease) -> bool:
    model = TrainedModel.objects.filter(pk=lease.subject, state=TrainedModel.State.PREPARING).first()
    if not model:
        return False
    copy = ModelCopy.of(model)
    if copy not in _running:
        remove_unused_copies()
        _running[copy] = _thread.submit(_prepare, copy, model.kind, model.network)
    if wait([_running[copy]], STEP_SECONDS).not_done:
        return True
    try:
        fields = _running.pop(copy).result()
    except ModelError as error:
        raise UserError(NOT_A_MODEL, cause=str(error)) from error
    with lease.commit():
        TrainedModel.objects.filter(pk=model.pk).update(state=TrainedModel.State.READY, **fields)
    return False


def fail_model(model: int, error: UserError) -> None:
    TrainedModel.objects.filter(pk=model).update(state=TrainedModel.State.FAILED, error=error.as_json())


def _prepare(copy: ModelCopy, kind: str, network: dict[str, Any]) -> dict[str, Any]:
    """Gives the fields that the model's row is to have."""
    from models_ml.matchers.dual import Dual

    if kind == TrainedModel.Kind.FUSION:
        if not {"weights", "bias", "fingerprints"} <= network.keys():
            raise ModelError("Its card has no coefficients. Train the fusion again.")
        return {}
    if kind == TrainedModel.Kind.CROSS_ENCODER:
        # Searches run in the web process, which uses the CPU.
        reranker = copy.load(load_reranker, "cpu")
        return {"measured": _measure(reranker.score)}
    bench = workbench.load(copy)
    bench.warm_up()
    card = bench.encoder.card
    own = {} if copy.file else {"kind": card.kind, "scores": card.scores}
    return {"measured": _measure(Dual(bench.encoder.encode).compare), **own}


def _measure(compare: Any) -> dict[str, float]:
    """On the pairs that ship with the product, so that all models can be set side by side."""
    from models_ml.evaluation.cases import CASES, pairs_of
    from models_ml.evaluation.pair_scores import against_labels
    from models_ml.labels import Scale
    from models_ml.matchers.fusion import STARTER_PAIRS
    from models_ml.pairs import read_pairs, sides

    pairs = read_pairs(STARTER_PAIRS)
    auc = against_labels(compare(*sides(pairs)), pairs, Scale.of(pairs))["auc"]
    cases = compare(*sides(pairs_of(CASES)))
    return {"auc": auc, "pairs": len(pairs), "passed": int((cases[::2] > cases[1::2]).sum()), "cases": len(CASES)}
