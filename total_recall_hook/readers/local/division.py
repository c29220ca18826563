"""Divide a file's chapters into subjects."""

from itertools import compress
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from total_recall_hook.embedding.embedder import Vectors
from total_recall_hook.readers.local.embedded_file import EmbeddedFile
from total_recall_hook.readers.local.kinds import ClassifiedFile

Group = NDArray[np.bool_]
"""Whether each passage of the file belongs to it."""

_MIN_BYTES = 200
"""Less text is a remark, and not worth a file of its own."""
_MIN_SHARE = 0.05
_MAX_SUBJECTS = 12
_UNRELATED = 0.2
"""A side is divided again if the similarity across that division, less its gap, is below this."""
_PRIOR_PAIRS = 2
"""The similarity within a side is shrunk towards that across the sides, by this many pairs."""
_MAX_NEIGHBOURS = 12


class Division(NamedTuple):
    sides: tuple[Group, Group]
    across: float
    """The mean similarity of two passages on different sides."""
    gap: float
    """How much more similar the passages are within a side than across the two."""


def whole_file(file: ClassifiedFile) -> Group:
    """Return the group of all passages."""
    return np.full(len(file.embedded.passages), True)


def chapter_weights(file: ClassifiedFile) -> Vectors:
    """Return a row for each chapter, with the weights of its passages and 0 elsewhere."""
    chapters = file.embedded.chapters
    numbers = np.flatnonzero(np.bincount(chapters))  # `np.unique` would cost each commit a slow import.
    rows: Vectors = (chapters == numbers[:, None]) * file.weights
    return rows


def best_division(file: ClassifiedFile, group: Group) -> Division | None:
    """Return the division of a group's chapters with the widest gap, or None if it is too short for one."""
    members = chapter_weights(file) * group
    members = members[members.any(1)]
    sizes = members.sum(1)
    # For each two chapters, sum the similarities and the weights of their pairs of different passages.
    different = 1 - np.eye(len(group), dtype=np.float32)
    sums = members @ (file.similarity * different) @ members.T
    pairs = members @ different @ members.T
    sides = _candidate_sides(members @ file.similarity @ members.T / np.outer(sizes, sizes))
    least = max(_MIN_BYTES, _MIN_SHARE * file.weights.sum())
    sides = sides[np.minimum(sides @ sizes, ~sides @ sizes) >= least]
    if not len(sides):
        return None

    def mean(rows: Group, columns: Group, prior: Vectors | float = 0, prior_weight: float = 0) -> Vectors:
        """Return, for each candidate, the mean similarity of the passages in two sets of chapters."""
        total = (rows @ sums * columns).sum(1) + prior_weight * prior
        found: Vectors = total / ((rows @ pairs * columns).sum(1) + prior_weight)
        return found

    across = mean(sides, ~sides)
    within = [mean(side, side, across, _PRIOR_PAIRS * file.weights.mean() ** 2) for side in (sides, ~sides)]
    shares = sides @ sizes / sizes.sum()
    # As in a correlation, the same gap counts for less the fewer pairs it rests on.
    gaps = (np.mean(within, 0) - across) * 2 * np.sqrt(shares * (1 - shares))
    best = gaps.argmax()
    side = sides[best] @ members > 0
    return Division((side, group & ~side), float(across[best]), float(gaps[best]))


def _candidate_sides(similarity: Vectors) -> Group:
    """Return a row for each side worth trying: a run of chapters, or one with those most similar to it."""
    numbers = np.arange(len(similarity))
    starts, ends = np.triu_indices(len(similarity), 1)
    runs = (numbers > starts[:, None]) & (numbers <= ends[:, None])
    ranks = np.argsort(np.argsort(-similarity, kind="stable"))
    return np.vstack([runs, *(ranks <= count for count in numbers[:_MAX_NEIGHBOURS])])


def subjects(file: ClassifiedFile, first: Division) -> list[Group]:
    """Return the sides of the first division, divided further while they hold unrelated text."""
    waiting, found = list(first.sides), list[Group]()
    while waiting:
        group = waiting.pop(0)
        division = best_division(file, group) if len(found) + len(waiting) + 1 < _MAX_SUBJECTS else None
        if division and division.across - division.gap < _UNRELATED:
            waiting += division.sides
        else:
            found.append(group)
    return sorted(found, key=lambda group: -file.weights[group].sum())


def line_ranges(file: EmbeddedFile, group: Group) -> tuple[tuple[int, int], ...]:
    """Return a group's lines, without the blank ones at either end of a range."""
    ranges: list[tuple[int, int]] = []
    for start, end in compress(file.spans, group):
        if ranges and start <= ranges[-1][1] + 1:
            start, _ = ranges.pop()
        ranges.append((start, end))
    lines = file.document.lines
    filled = ([n for n in range(start, end + 1) if lines[n - 1].strip()] for start, end in ranges)
    return tuple((numbers[0], numbers[-1]) for numbers in filled)
