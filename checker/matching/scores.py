"""The figures that help an administrator choose between models."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean, median

from django.conf import settings

from checker.models import Check, Policy, Trial
from checker.overview.pictures import Bar, histogram

RECENT_CHECKS = 1000


@dataclass(frozen=True)
class Distribution:
    model: str
    checks: int
    median: float
    above_pass_mark: float
    bars: list[Bar]


def recent_distributions() -> list[Distribution]:
    """The ratios of the latest checks, apart for each model that ran them."""
    latest = Check.objects.filter(state=Check.State.DONE, ratio__isnull=False).order_by("-pk")[:RECENT_CHECKS]
    ratios = defaultdict(list)
    for model, ratio in latest.values_list("model_use__name", "ratio"):
        ratios[model or settings.MODEL].append(ratio or 0.0)
    mark = Policy.current().pass_mark / 100
    return [
        Distribution(model, len(values), median(values), fmean(value > mark for value in values), histogram(values))
        for model, values in ratios.items()
    ]


@dataclass(frozen=True)
class TrialSummary:
    """Means over the checks that both models have finished."""

    baseline_ratio: float
    ratio: float
    gained: float
    lost: float
    crossed: int
    """Checks that pass with one model and not with the other."""


def summarise(trials: Sequence[Trial]) -> TrialSummary | None:
    rows = [(t.baseline_ratio or 0, t.ratio, t.gained or 0, t.lost or 0) for t in trials if t.ratio is not None]
    if not rows:
        return None
    mark = Policy.current().pass_mark / 100
    before, after, gained, lost = map(fmean, zip(*rows, strict=True))
    return TrialSummary(before, after, gained, lost, sum((row[0] > mark) != (row[1] > mark) for row in rows))
