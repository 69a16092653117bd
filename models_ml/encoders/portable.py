"""Exports a model for use outside the site: an ONNX graph that takes padded batches, with its tokenizer."""

import tempfile
from pathlib import Path

import numpy as np
import torch

from models_ml.card import write_card
from models_ml.distances import cosine, probability
from models_ml.encoders import samples
from models_ml.encoders.base import ModelError
from models_ml.encoders.cpu import open_session
from models_ml.encoders.manifest import GRAPH, agree, sample_rows
from models_ml.encoders.traced import write_graph
from models_ml.networks import Network, load_network


def export_portable(name_or_folder: str, target: Path, precision: str) -> dict[str, float]:
    """Make the folder `target`, only if the export agrees with the original, and say how closely it does."""
    if target.exists():
        raise ModelError(f"{target} exists already. Give the name of a new folder.")
    network = load_network(name_or_folder)
    ids, mask = network.tokenizer.pad(sample_rows(network.tokenizer, network.card))
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
        draft = Path(scratch) / "model"
        draft.mkdir()
        write_graph(network, {"ids": torch.from_numpy(ids), "mask": torch.from_numpy(mask)}, draft / GRAPH, precision)
        agreement = _compare(network, draft / GRAPH)
        network.tokenizer.save(draft)
        write_card(draft, network.card)
        draft.rename(target)
    return agreement


def _compare(network: Network, graph: Path) -> dict[str, float]:
    """On other texts, and in another shape, than the graph was traced with."""
    rows = sample_rows(network.tokenizer, network.card, samples.CALIBRATION)
    ids, mask = network.tokenizer.pad(rows)
    outputs = open_session(graph, optimise=True).run(None, {"ids": ids, "mask": mask})[0]
    expected = network.infer(rows).numpy()
    if network.dimension == 1:
        name, figure = "largest_probability_shift", np.abs(probability(outputs) - probability(expected)).max()
    else:
        name, figure = "least_cosine_to_original", cosine(outputs, expected).min()
    if not agree(outputs, expected):
        raise ModelError(
            f"The export differs from the original ({name.replace('_', ' ')} {figure:.3f}), so nothing was written. "
            "If you asked for --int8, leave it out."
        )
    return {name: round(float(figure), 6)}
