"""Train one stage's trees with LightGBM and turn them into plain arrays."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import lightgbm
import numpy as np
from numpy.typing import NDArray

from checker.engine.links import Floats
from checker.engine.trees import Forest

# More likeness may never count against reuse, nor a closer rival for it. That keeps the trees sensible on text unlike
# what they were fitted to. Every other signal may only count for reuse.
FREE = {"size", "source_size", "weight", "chinese", "foreign", "rival", "rival_back"}
AGAINST = {"rival_far", "subject"}


@dataclass(frozen=True)
class Shape:
    trees: int
    depth: int
    rate: float
    smallest_leaf: int


def train(evidence: Mapping[str, Floats], labels: Floats, weights: Floats, shape: Shape) -> Forest:
    """`labels` run from 0 to 1."""
    names = sorted(evidence)
    settings = {
        "objective": "cross_entropy",
        "learning_rate": shape.rate,
        "max_depth": shape.depth,
        "num_leaves": 2**shape.depth,
        "min_data_in_leaf": shape.smallest_leaf,
        "lambda_l2": 5,
        "feature_fraction": 0.3,
        "max_bin": 63,
        "monotone_constraints": [0 if name in FREE else -1 if name in AGAINST else 1 for name in names],
        "monotone_constraints_method": "intermediate",
        "num_threads": 1,
        "force_col_wise": True,
        "verbose": -1,
    }
    rows = lightgbm.Dataset(np.array([evidence[name] for name in names], np.float32).T, labels, weight=weights)
    roots = [tree["tree_structure"] for tree in lightgbm.train(settings, rows, shape.trees).dump_model()["tree_info"]]
    inner = 2**shape.depth - 1
    forest = Forest(
        np.array(names),
        np.zeros((len(roots), inner), np.int16),
        np.full((len(roots), inner), np.inf, np.float32),
        np.zeros((len(roots), inner + 1), np.float32),
    )
    for number, root in enumerate(roots):
        _plant(root, 0, forest.splits[number], forest.thresholds[number], forest.leaves[number])
    return forest


def _plant(node: dict[str, Any], at: int, splits: NDArray[np.int16], thresholds: Floats, leaves: Floats) -> None:
    if "split_feature" in node:
        splits[at], thresholds[at] = node["split_feature"], node["threshold"]
        _plant(node["left_child"], 2 * at + 1, splits, thresholds, leaves)
        _plant(node["right_child"], 2 * at + 2, splits, thresholds, leaves)
        return
    while at < len(splits):  # An early leaf: its infinite thresholds send every row left.
        at = 2 * at + 1
    leaves[at - len(splits)] = node["leaf_value"]
