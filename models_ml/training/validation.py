"""What a run measures after each epoch."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from models_ml.distances import Vectors, cosine, unit
from models_ml.evaluation.pair_scores import against_labels
from models_ml.evaluation.ranking import LATENCY, RankingTask
from models_ml.labels import Scale
from models_ml.matchers.dual import Dual, remembered
from models_ml.networks import CrossEncoder, Network
from models_ml.pairs import Pair, sides, texts_of
from models_ml.tokens import Row


@dataclass(frozen=True)
class Validation:
    measure: Callable[[], dict[str, float]]
    criterion: str
    """The score that picks the best epoch; higher is better."""

    def merit(self, scores: dict[str, float]) -> tuple[float, float]:
        """P@1 over a few queries is often tied, and MRR then decides."""
        return scores[self.criterion], scores.get("mrr", 0.0)


def on_pairs(network: Network, pairs: Sequence[Pair], scale: Scale, *, ranking: bool) -> Validation:
    task = RankingTask.of(pairs, scale) if ranking else None
    if not ranking:
        scale.require_both(pairs, "The validation data")

    def measure() -> dict[str, float]:
        if isinstance(network, CrossEncoder):
            logits = network.infer(network.tokenizer.encode_pairs(*sides(pairs)))
            return against_labels(logits[:, 0].double().sigmoid().numpy(), pairs, scale)
        matcher = Dual(remembered(lambda texts: _vectors(network, network.tokenizer.encode(texts)), texts_of(pairs)))
        ranks = {name: value for name, value in task.measure(matcher).items() if name != LATENCY} if task else {}
        return ranks | against_labels(matcher.compare(*sides(pairs)), pairs, scale)

    return Validation(measure, "p_at_1" if ranking else "spearman")


def on_teacher(network: Network, rows: list[Row], teacher: Vectors, also: Validation | None) -> Validation:
    def measure() -> dict[str, float]:
        agreement = float(cosine(_vectors(network, rows), teacher).mean())
        return {"teacher_cosine": agreement, **(also.measure() if also else {})}

    return Validation(measure, "teacher_cosine")


def _vectors(network: Network, rows: list[Row]) -> Vectors:
    return unit(network.infer(rows).numpy())
