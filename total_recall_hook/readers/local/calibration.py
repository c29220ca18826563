"""Turn features into a focus score, with the fitted detectors in `fit.json`."""

import json
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TypedDict

import numpy as np

from total_recall_hook.config.settings import Thresholds
from total_recall_hook.readers.local.features import Features

FIT_PATH = Path(__file__).with_name("fit.json")
"""`benchmarks/scoring/fit.py --write` makes this file."""
GRAB_BAG, STRAY = "grab bag", "stray subject"

_FLOOR = 0.2
"""Even in a grab bag, some of the text is on the main subject."""
_WARNING_SCALE = 0.04


class Detector(TypedDict):
    """A logistic model, with a mean and a weight for each feature. A missing feature counts as its mean."""

    bias: float
    terms: Mapping[str, Sequence[float]]


@dataclass(frozen=True)
class Calibration:
    detectors: Mapping[str, Sequence[Detector]]
    """For each kind of fault, a detector for each reading."""
    warn: float
    """The suspicion at which focus is 0.8."""
    fail: float
    """The suspicion at which focus is 0.6."""
    list_cohesion: float
    list_spread: float
    """A flat list's focus is 0.8 at this topic spread, or at `list_cohesion`."""
    foreign_gap: float
    """The gap at which focus is 0.8, in a language that the model does not know."""

    def logits(self, name: str, readings: Sequence[Features]) -> list[float]:
        logits = []
        for detector, features in zip(self.detectors[name], readings, strict=True):
            terms = detector["terms"].items()
            total = sum(weight * (features.get(key, mean) - mean) for key, (mean, weight) in terms)
            logits.append(detector["bias"] + total)
        return logits

    def suspicions(self, readings: Sequence[Features]) -> list[float]:
        """Return each reading's log of the two detectors' summed odds, so either can flag."""
        return [*map(float, np.logaddexp(self.logits(GRAB_BAG, readings), self.logits(STRAY, readings)))]


def focus_between(value: float, warn: float, fail: float) -> float:
    """Return the focus for a value, on a logistic curve that is 0.8 at `warn` and 0.6 at `fail`."""
    high, low = (math.log((level - _FLOOR) / (1 - level)) for level in (Thresholds.warn, Thresholds.fail))
    logit = high + (low - high) * (value - warn) / (fail - warn)
    return _FLOOR + (1 - _FLOOR) * (1 + math.tanh(logit / 2)) / 2


def warning_focus(margin: float) -> float:
    """Return a focus from 0.6 to 1, and 0.8 at no margin. One similarity alone cannot fail a file."""
    return Thresholds.warn + (Thresholds.warn - Thresholds.fail) * math.tanh(margin / _WARNING_SCALE)


@cache
def shipped() -> Calibration:
    return Calibration(**json.loads(FIT_PATH.read_bytes()))
