"""Which points of two files say the same thing."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from total_recall_hook.checks.repeat.points import Points, terms, words
from total_recall_hook.embedding.embedder import Vectors
from total_recall_hook.markdown.statement import Statement

CODE = ("code", "command")
_RELATED = 0.5
_UNRELATED = 0.4
_SURE = 0.8
_EVEN = 0.55
_ROWS_AT_ONCE = 512
_TIE = 0.02
_SAME_FRAME = 0.6
_VALUE = re.compile(r"`[^`]+`|\b\d[\d.]*|(?<=[a-z,] )[A-Z]\w+|\w+(?:[_/.]\w+)+|\b[A-Za-z][a-z]+[A-Z]\w+")
_NEGATION = re.compile(
    r"\b(?:no|not|never|avoid|without|nothing|none|forbidden)\b|n['\u2019]t\b", re.IGNORECASE
)


class Match(NamedTuple):
    kept: int
    copy: int
    closeness: float


def matches(kept: Points, copy: Points, free: NDArray[np.bool_]) -> list[Match]:
    """Each `free` point of the copy with the closest that is kept. In one file, that is one above it."""
    if kept.meanings is None or copy.meanings is None:
        return list(_closest(kept.wordings, copy.wordings, free, kept if kept is copy else None))
    return list(_closest(kept.meanings, copy.meanings, free, kept if kept is copy else None))


def _closest(kept: Vectors, copy: Vectors, free: NDArray[np.bool_], own: Points | None) -> Iterator[Match]:
    sections = np.array([point.section for point in own.all]) if own else None
    rows = np.flatnonzero(free)
    for start in range(0, len(rows) if len(kept) else 0, _ROWS_AT_ONCE):
        some = rows[start : start + _ROWS_AT_ONCE]
        cosines = copy[some] @ kept.T
        if sections is not None:
            cosines[sections[some, None] <= sections] = 0
        best, previous = cosines.max(axis=1), 0
        for row in np.flatnonzero(best >= _RELATED).tolist():
            # A line that the file has several times is taken where the last match left off.
            tied = np.flatnonzero(cosines[row] >= best[row] - _TIE)
            previous = int(tied[np.abs(tied - previous - 1).argmin()])
            yield Match(previous, int(some[row]), float(cosines[row, previous]))


def agreement(one: Statement, other: Statement, closeness: float) -> float:
    """1 for the same point, less in doubt, and below 0 for one frame with another value or sense in it."""
    if words(one.text) == words(other.text):
        return 1
    a, b = terms(one.text), terms(other.text)
    shared = 2 * len(a & b) / max(len(a) + len(b), 1)
    if shared >= _SAME_FRAME / 2 and (_values(one) & a - b) and (_values(other) & b - a):
        return -1 if shared >= _SAME_FRAME else 0
    if a == b and _is_negative(one) != _is_negative(other):
        return -1
    if not (_is_legible(one) and _is_legible(other)):
        closeness = min(closeness, shared)
    short, long = sorted((len(one.text), len(other.text)))
    sureness = min(max((closeness - _UNRELATED) / (_SURE - _UNRELATED), 0), 1)
    return sureness * min(short / long / _EVEN, 1)


def _values(point: Statement) -> set[str]:
    return terms(point.text if point.kind in CODE else " ".join(_VALUE.findall(point.text)))


def _is_negative(point: Statement) -> bool:
    return bool(_NEGATION.search(f"{point.lead} {point.text}"))


def _is_legible(point: Statement) -> bool:
    """To the model, any two pieces of code look alike, as do any two texts in another script."""
    return point.kind not in CODE and 10 * len(point.text.encode("ascii", "ignore")) >= 9 * len(point.text)
