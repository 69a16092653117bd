"""Fit a `Scorer` by penalised maximum likelihood. The same rows always give the same model."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize

from checker.engine.grids import Floats
from checker.engine.scorer import LANGUAGES, Evidence, Scorer

# Without a hidden layer, more likeness may never count against reuse. That keeps the model sensible on text unlike
# what it was fitted to. Only these signals may count either way.
FREE = {"size", "plainness", "other_numbers"}

Doubles = NDArray[np.float64]


@dataclass(frozen=True)
class Shape:
    units: int
    penalty: float  # On every weight's square,
    sharing: float  # and on its distance from the other languages' weights for the same signal.


def train(evidence: Evidence, labels: Floats, importance: Floats, shape: Shape) -> Scorer:
    """`labels` run from 0 to 1."""
    blank, languages = _standardised(evidence, shape.units), evidence["languages"].astype(np.intp)
    inputs, signals = blank.inputs(evidence), len(blank.signals)
    own = inputs[:, signals:]

    def unpack(values: Doubles) -> Scorer:
        weights, hidden, output = np.split(
            values.astype(np.float32), np.cumsum([blank.weights.size, blank.hidden.size])
        )
        return replace(
            blank,
            weights=weights.reshape(blank.weights.shape),
            hidden=hidden.reshape(blank.hidden.shape),
            output=output,
        )

    def loss(values: Doubles) -> tuple[float, Doubles]:
        model = unpack(values)
        units = np.tanh(inputs @ model.hidden)
        odds = ((inputs @ model.weights.T)[np.arange(len(inputs)), languages] + units @ model.output).astype(np.float64)
        errors = (importance * ((1 + np.tanh(odds / 2)) / 2 - labels)).astype(np.float32)[:, None]
        apart = (model.weights - model.weights.mean(axis=0)) * (np.arange(inputs.shape[1]) < signals)
        slopes = [
            (own * errors).T @ inputs + shape.sharing * apart,
            inputs.T @ (errors * model.output * (1 - units**2)),
            errors[:, 0] @ units,
        ]
        cost = importance @ (np.logaddexp(0, odds) - labels * odds) + shape.sharing * (apart**2).sum() / 2
        return cost + penalties @ values**2 / 2, np.concatenate([each.ravel() for each in slopes]) + penalties * values

    start = np.random.default_rng(0).normal(0, 0.1, blank.weights.size + blank.hidden.size + shape.units)
    start[: blank.weights.size] = 0
    penalties = np.full(len(start), shape.penalty)
    penalties[: blank.weights.size].reshape(blank.weights.shape)[:, signals:] = 0.01  # The intercepts.
    least = [None if name in FREE else 0 for name in blank.signals] + [None] * len(LANGUAGES)
    bounds = None if shape.units else [(low, None) for low in least * len(LANGUAGES)]
    return unpack(minimize(loss, start, jac=True, method="L-BFGS-B", bounds=bounds, options={"maxiter": 300}).x)


def _standardised(evidence: Evidence, units: int) -> Scorer:
    names = sorted(set(evidence) - {"languages"})
    signals = np.array([evidence[name] for name in names], np.float32).T
    parts = [part if len(part := signals[evidence["languages"] == each]) else signals for each in LANGUAGES]
    inputs = len(names) + len(LANGUAGES)
    return Scorer(
        np.array(names),
        np.array([part.mean(axis=0) for part in parts]),
        np.array([np.maximum(part.std(axis=0), signals.std(axis=0) / 4 + 1e-3) for part in parts]),
        np.zeros((len(LANGUAGES), inputs), np.float32),
        np.zeros((inputs, units), np.float32),
        np.zeros(units, np.float32),
    )
