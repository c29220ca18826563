"""Five ways to compare a file's passages, and the stretch of the file that each finds most out of place."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from total_recall_hook.embedding.embedder import Vectors
from total_recall_hook.readers.local.space import likeness
from total_recall_hook.readers.local.survey import Survey

_LEAST_SIDE = 0.15
"""Less than this is a preamble or a footnote, not a second subject."""
_DOUBT = 4
"""Pairs' worth of doubt that a side holds together any better than it does with the other side."""
_SAME_SECTION = 0.25
"""What a pair within one section counts for, since those are alike in any file."""


class Stretch(NamedTuple):
    """Passages from `start` up to `end`. It never opens the file."""

    start: int
    end: int
    gap: float
    """How much more alike the passages are within it and within the rest than across."""


def pairs(survey: Survey) -> Vectors:
    """What each two different passages count for."""
    weights = survey.weights
    return np.outer(weights, weights) * (1 - np.eye(len(weights), dtype=np.float32))


def stretches(survey: Survey) -> list[Stretch]:
    """One for each reading: by prose, by words, by headings, by excerpts, and by all for an ending."""
    every = pairs(survey)
    sections = np.searchsorted(survey.section_starts, np.arange(len(every)), "right")
    apart = every * np.where(_same(sections), _SAME_SECTION, 1) if survey.section_starts else every
    excerpted = apart * ~_same(survey.excerpt_numbers) if survey.excerpt_numbers[-1] else apart
    return [
        _find(survey, likeness(survey.vectors, survey.bags), apart),
        _find(survey, likeness(survey.bags), apart),
        _find(survey, likeness(survey.headings, survey.vectors), apart),
        _find(survey, likeness(survey.excerpts), excerpted),
        _find(survey, survey.likeness, excerpted, ending=True),
    ]


def _same(numbers: NDArray[np.int64]) -> NDArray[np.bool_]:
    return np.equal.outer(numbers, numbers)


def _find(survey: Survey, alike: Vectors, counts: Vectors, *, ending: bool = False) -> Stretch:
    size = len(survey.passages)
    edges = np.array([*survey.joints, size])
    starts, ends = (edges[index] for index in np.triu_indices(len(edges), 1))
    reached = np.pad(survey.weights.cumsum(), (1, 0))
    shares = (reached[ends] - reached[starts]) / reached[-1]
    allowed = (ends == size) | (not ending)
    large = allowed & (np.minimum(shares, 1 - shares) >= _LEAST_SIDE)
    starts, ends, shares = (column[large if large.any() else allowed] for column in (starts, ends, shares))

    *sides, across = _sums(counts * alike, starts, ends)
    *side_pairs, across_pairs = _sums(counts, starts, ends)
    across = across / np.maximum(across_pairs, 1e-9)
    within = ((np.array(sides) + _DOUBT * across) / (np.array(side_pairs) + _DOUBT)).mean(0)
    # As in a correlation, the same gap counts for less the fewer pairs it rests on.
    gaps = (within - across) * 2 * np.sqrt(shares * (1 - shares))
    best = int(gaps.argmax())
    return Stretch(int(starts[best]), int(ends[best]), float(gaps[best]))


def _sums(matrix: Vectors, starts: NDArray[np.int64], ends: NDArray[np.int64]) -> list[NDArray[np.float64]]:
    """For each stretch, the sum over the pairs inside it, outside it, and with one on each side."""
    corner = np.pad(matrix.astype(np.float64).cumsum(0).cumsum(1), (1, 0))
    inside = corner[ends, ends] - 2 * corner[starts, ends] + corner[starts, starts]
    across = corner[ends, -1] - corner[starts, -1] - inside
    return [inside, corner[-1, -1] - inside - 2 * across, across]
