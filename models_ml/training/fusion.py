"""Fits the fusion and saves it as a folder with a card."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

from models_ml.card import FUSION, ModelCard, write_card
from models_ml.evaluation.pair_scores import against_labels, settle_threshold
from models_ml.matchers.fusion import Fusion, gather
from models_ml.matchers.loading import Parts
from models_ml.pairs import Pair, sides
from models_ml.training.data import checked_data
from models_ml.training.settings import Settings
from models_ml.workspace import workspace


def train_fusion(
    settings: Settings, output: Path, parts: Parts, pairs: Sequence[Pair], validation: Sequence[Pair] = ()
) -> ModelCard:
    """The pairs must be new to the models under the fusion, or it learns to trust them too much."""
    with workspace(output) as work:
        data = checked_data(pairs, validation, settings)
        data.scale.require_both(data.training, "The training data")
        data.scale.require_both(data.validation, "The validation data")
        fusion = Fusion.fit(gather(*sides(data.training), parts.encode, parts.judge), data.scale.similar(data.training))
        probabilities = fusion.probability(gather(*sides(data.validation), parts.encode, parts.judge))
        scores = against_labels(probabilities, data.validation, data.scale)
        scores["brier"] = float(((probabilities - data.scale.similar(data.validation)) ** 2).mean())
        card = ModelCard(
            FUSION,
            network=asdict(fusion) | parts.record,
            threshold=settle_threshold(scores),
            scores=scores,
            training={"examples": len(data.training)},
        )
        write_card(work.result, card)
        return card
