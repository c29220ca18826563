"""Pair the statements of two files, or of one with itself, and join neighbouring pairs into runs.

The model is slow, so statements are first paired by their terms. Only those around such a run are embedded.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from total_recall_hook.checks.repeat.files import ComparedFile, Indexes
from total_recall_hook.embedding.embedder import Vectors

# These are cosines between the term vectors of two statements.
_PAIRED_BY_TERMS, _RELATED_BY_TERMS = 0.3, 0.1
_CANDIDATE_RUN = 1.1
"""A run is worth the model's time if its pairs add up to this, so one shared line is not enough."""
_MARGIN = 3
"""The model also reads so many statements on either side of a run, which may be in other words."""

_PAIRED_BY_MEANING = 0.5
_TIE = 0.02
_MAX_GAP, _MAX_GAP_IN_SECTION = 3, 8
"""Neighbouring pairs of one run lie at most so many statements apart."""
_ROWS_AT_ONCE = 512


class StatementPair(NamedTuple):
    """The index of a statement in the original, and that of its counterpart in the copy."""

    original: int
    copy: int
    cosine: float


class _Selection(NamedTuple):
    """Some statements of a file, with a vector for each."""

    file: ComparedFile
    indexes: Indexes
    vectors: Vectors


def runs(original: ComparedFile, copy: ComparedFile, free: NDArray[np.bool_]) -> list[list[StatementPair]]:
    """Return the runs of statements that are close in meaning. Of the copy's, only the `free` take part."""
    in_original, in_copy = np.zeros(len(original.texts), bool), np.zeros_like(free)
    for run in candidate_runs(original, copy, free):
        rows, columns = _around([pair.original for pair in run]), _around([pair.copy for pair in run])
        related = original.term_vectors[rows] @ copy.term_vectors[columns].T >= _RELATED_BY_TERMS
        if original is copy:
            related &= original.sections[rows, None] < copy.sections[columns]
        in_original[rows] |= related.any(axis=1)
        in_copy[columns] |= related.any(axis=0)
    originals, copies = np.flatnonzero(in_original), np.flatnonzero(in_copy & free)
    if not len(copies):
        return []
    return _runs(
        _Selection(original, originals, original.embeddings(originals)),
        _Selection(copy, copies, copy.embeddings(copies)),
        _PAIRED_BY_MEANING,
    )


def candidate_runs(
    original: ComparedFile, copy: ComparedFile, free: NDArray[np.bool_]
) -> Iterator[list[StatementPair]]:
    """Yield the runs of statements that share enough terms to be a repeat. It does not need the model."""
    originals = _Selection(original, np.arange(len(original.texts)), original.term_vectors)
    copies = _Selection(copy, np.flatnonzero(free), copy.term_vectors[free])
    for run in _runs(originals, copies, _PAIRED_BY_TERMS):
        best = {pair.original: pair.cosine for pair in sorted(run, key=lambda pair: pair.cosine)}
        if sum(best.values()) >= _CANDIDATE_RUN:
            yield run


def _around(indexes: Sequence[int]) -> slice:
    return slice(max(min(indexes) - _MARGIN, 0), max(indexes) + _MARGIN + 1)


def _runs(original: _Selection, copy: _Selection, least_cosine: float) -> list[list[StatementPair]]:
    """Group the pairs that lie near each other in both files, in whatever order, by union-find."""
    pairs = list(_pairs(original, copy, least_cosine))
    parents = list(range(len(pairs)))

    def root(index: int) -> int:
        while parents[index] != index:
            parents[index] = parents[parents[index]]
            index = parents[index]
        return index

    for index, pair in enumerate(pairs):
        for above in range(max(index - _MAX_GAP_IN_SECTION, 0), index):
            other = pairs[above]
            is_near_in_copy = _are_near(copy.file, pair.copy, other.copy)
            if is_near_in_copy and _are_near(original.file, pair.original, other.original):
                parents[root(index)] = root(above)
    groups: dict[int, list[StatementPair]] = {}
    for index, pair in enumerate(pairs):
        groups.setdefault(root(index), []).append(pair)
    return list(groups.values())


def _pairs(original: _Selection, copy: _Selection, least_cosine: float) -> Iterator[StatementPair]:
    """Pair each statement with the closest original. In one file, that must be in an earlier section."""
    sections, previous = original.file.sections[original.indexes], 0
    for start in range(0, len(copy.indexes), _ROWS_AT_ONCE):
        block = slice(start, start + _ROWS_AT_ONCE)
        if original.file is copy.file:
            own = copy.file.sections[copy.indexes[block], None]
            earlier = np.searchsorted(sections, own.max())
            cosines = (copy.vectors[block] @ original.vectors[:earlier].T) * (sections[:earlier] < own)
        else:
            cosines = copy.vectors[block] @ original.vectors.T
        best = cosines.max(axis=1, initial=0)
        for row in np.flatnonzero(best >= least_cosine).tolist():
            # A line that the original has several times is taken where the last pair left off.
            tied = np.flatnonzero(cosines[row] >= best[row] - _TIE)
            column = tied[np.abs(original.indexes[tied] - previous - 1).argmin()]
            previous = int(original.indexes[column])
            yield StatementPair(previous, int(copy.indexes[start + row]), float(cosines[row, column]))


def _are_near(file: ComparedFile, one: int, other: int) -> bool:
    same_section = file.statements[one].section == file.statements[other].section
    return abs(one - other) <= (_MAX_GAP_IN_SECTION if same_section else _MAX_GAP)
