"""The fitted numbers of the local reader. `benchmarks/scoring/fit.py --write` makes `fit.json`."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from total_recall_hook.embedding.embedder import Vectors
from total_recall_hook.readers.local.kinds import Head

FIT_PATH = Path(__file__).with_name("fit.json")

ENGLISH, FOREIGN, OTHER_MODEL = "english", "foreign", "other model"
"""The cases that have detectors of their own, since similarities are on another scale in each."""

Features = Mapping[str, ArrayLike]
"""Features by name. Each has a value for every example, or one for all. A missing one counts as 0."""


@dataclass(frozen=True)
class Network:
    """A small neural network. With one layer it is a logistic regression."""

    features: Sequence[str]
    layers: Sequence[Sequence[ArrayLike]]
    """The weights and the biases of each layer."""

    def logits(self, features: Features) -> Vectors:
        """Return the log of the odds for each example."""
        rows = table(features, self.features)
        for number, (weights, biases) in enumerate(self.layers):
            rows = (np.maximum(rows, 0) if number else rows) @ np.asarray(weights) + np.asarray(biases)
        return rows[:, 0]


def table(features: Features, names: Sequence[str]) -> Vectors:
    """Return a row for each example, with a column for each name."""
    return np.column_stack(np.broadcast_arrays(*(features.get(name, 0) for name in names))).astype(np.float32)


@dataclass(frozen=True)
class Detector(Network):
    """A network that tells one way in which a file is unfocused."""

    warn: float
    """The logit at which focus is 0.8."""
    fail: float
    """The logit at which focus is 0.6."""


@dataclass(frozen=True)
class Fit:
    head: Head
    naming: Network
    """It tells whether a word belongs in a name."""
    detectors: Mapping[str, Mapping[str, Detector]]
    """For each case, the detectors by the fault that they find."""


@cache
def shipped() -> Fit:
    fit = json.loads(FIT_PATH.read_bytes())
    head = Head(**{name: np.array(numbers, np.float32) for name, numbers in fit["head"].items()})
    detectors = {
        case: {fault: Detector(**fields) for fault, fields in by_fault.items()}
        for case, by_fault in fit["detectors"].items()
    }
    return Fit(head, Network(**fit["naming"]), detectors)
