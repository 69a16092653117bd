"""Int8 arithmetic for a linear layer, with scales that are fixed at export.

Scales taken from each batch as it runs would make a text's vector depend on the other texts in it.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

# Processors without VNNI add products in 16 bits, which full-range weights can overflow; 7 bits cannot.
WEIGHT_LIMITS = {"int8": 127, "int7": 63}
HEADROOM = 1.2
OUTLIER_RATIO = 3
DAMPING = 0.6


def quantise_rows(rows: Array, limit: int = 127) -> tuple[Array, Array]:
    """Int8 values and one scale per row."""
    scales = np.maximum(np.maximum(rows.max(axis=1), -rows.min(axis=1)), 1e-12) / limit
    return np.rint(rows / scales[:, None]).astype(np.int8), scales.astype(np.float32)


@dataclass(frozen=True)
class InputScale:
    """Maps a layer's input to bytes: divide each channel by `damping`, then by `step`, and add `zero`."""

    damping: Array | None
    step: float
    zero: int


def fit_scale(inputs: Array) -> InputScale:
    """Fit to sample inputs (tokens, channels).

    A few of BERT's channels run ten times higher than the rest and would use up the whole range.
    They are damped, and the layer's weights make up for it (the idea of SmoothQuant).
    """
    highs, lows = inputs.max(axis=0), inputs.min(axis=0)
    peaks = np.maximum(highs, -lows)
    usual = max(float(np.quantile(peaks, 0.95)), 1e-6)
    damping = None
    if peaks.max() > OUTLIER_RATIO * usual:
        damping = (np.maximum(peaks / usual, 1) ** DAMPING).astype(np.float32)
        highs, lows = highs / damping, lows / damping
    low, high = HEADROOM * min(float(lows.min()), 0), HEADROOM * max(float(highs.max()), 1e-6)
    step = (high - low) / 255
    return InputScale(damping, step, round(-low / step))
