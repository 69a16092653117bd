"""Fit a `Scorer` by penalised maximum likelihood. The same rows always give the same model."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize

from checker.engine.scorer import LANGUAGES, Evidence, Scorer

# More likeness should seldom count against reuse, so a negative weight costs more. That keeps the model sensible on
# text unlike what it was fitted to. These signals are no likeness, and count either way.
FREE = {"size", "plainness", "other_numbers"}

Doubles = NDArray[np.float64]


@dataclass(frozen=True)
class Shape:
    units: int
    penalty: float  # On every weight's square,
    sharing: float  # on its distance from the other languages' weights for the same signal,
    against: float  # and again on its square if it is negative.
    networks: int = 1  # Fitted from different starts, and averaged


@dataclass(frozen=True)
class Rows:
    evidence: Evidence
    labels: NDArray[Any]  # From 0 to 1
    weights: NDArray[Any]

    def select(self, chosen: NDArray[np.bool_]) -> "Rows":
        evidence = {name: values[chosen] for name, values in self.evidence.items()}
        return Rows(evidence, self.labels[chosen], self.weights[chosen])


def train(rows: Rows, shape: Shape) -> Scorer:
    networks = [_train(rows, shape, seed) for seed in range(shape.networks)]
    return replace(
        networks[0],
        weights=np.mean([each.weights for each in networks], axis=0),
        hidden=np.hstack([each.hidden for each in networks]),
        output=np.hstack([each.output / len(networks) for each in networks]),
    )


def _train(rows: Rows, shape: Shape, seed: int) -> Scorer:
    evidence, labels, importance = rows.evidence, rows.labels, rows.weights
    blank, languages = _standardised(evidence, shape.units), evidence["languages"].astype(np.intp)
    inputs, signals = blank.inputs(evidence), len(blank.signals)
    own = inputs[:, signals:]
    likeness = np.array([name not in FREE for name in blank.signals] + [False] * len(LANGUAGES))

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
        negative = np.minimum(model.weights, 0) * likeness
        slopes = [
            (own * errors).T @ inputs + shape.sharing * apart + shape.against * negative,
            inputs.T @ (errors * model.output * (1 - units**2)),
            errors[:, 0] @ units,
        ]
        cost = importance @ (np.logaddexp(0, odds) - labels * odds)
        cost += (shape.sharing * apart**2 + shape.against * negative**2).sum() / 2
        return cost + penalties @ values**2 / 2, np.concatenate([each.ravel() for each in slopes]) + penalties * values

    start = np.random.default_rng(seed).normal(0, 0.1, blank.weights.size + blank.hidden.size + shape.units)
    start[: blank.weights.size] = 0
    penalties = np.full(len(start), shape.penalty)
    penalties[: blank.weights.size].reshape(blank.weights.shape)[:, signals:] = 0.01  # The intercepts.
    return unpack(minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": 300}).x)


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
