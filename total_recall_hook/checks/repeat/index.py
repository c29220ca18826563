"""The files' points, and which files are close enough somewhere to be worth comparing."""

from collections.abc import Iterator, Sequence
from itertools import groupby

import numpy as np

from total_recall_hook.checks.repeat.points import Points
from total_recall_hook.checks.statement_cache import StatementCache
from total_recall_hook.embedding.embedder import Vectors
from total_recall_hook.embedding.vectors import rounded, unit
from total_recall_hook.markdown.document import Document
from total_recall_hook.markdown.statement import Statement

_RECIPE = 1
"""Raise it when the same statements would give another sketch."""
_STRETCH = 6
_CLOSE = 0.6
_ROWS_AT_ONCE = 256


class EmbeddingIndex:
    def __init__(self, statements: StatementCache) -> None:
        vectors = statements.vectors
        self._statements, self._vectors = statements, vectors
        self._cache = statements.cache("sketches", f"{_RECIPE} {vectors.stamp}") if vectors else None
        self._points: dict[str, Points] = {}

    def points(self, document: Document) -> Points:
        if document.path not in self._points:
            points = self._points[document.path] = Points(document, self._statements.of(document))
            points.meanings = self.meanings(points.texts)
        return self._points[document.path]

    def meanings(self, texts: Sequence[str]) -> Vectors | None:
        """Return the vectors of these statements, or None if the model is not on disk."""
        return self._vectors.embed(texts) if self._vectors else None

    def sketch(self, document: Document) -> Vectors | None:
        """Return a vector for each short stretch of the file, or None if the model is not on disk."""
        if self._cache and (value := self._cache.read(document)):
            count, width = int.from_bytes(value[:4]), int.from_bytes(value[4:8])
            return unit(np.frombuffer(value[8:], np.int8).reshape(count, width))
        points = self.points(document)
        if points.meanings is None:
            return None
        rows = rounded(stretches(points.all, points.meanings))
        shape = b"".join(size.to_bytes(4) for size in rows.shape)
        self._statements.keep(self._cache, document, shape + rows.tobytes())
        return unit(rows)


class Neighbours:
    def __init__(self, sketches: dict[str, Vectors]) -> None:
        self._sketches = {path: sketch for path, sketch in sketches.items() if len(sketch)}
        self._paths = list(self._sketches)
        self._numbers = {path: number for number, path in enumerate(self._paths)}
        self._starts = np.cumsum([0, *map(len, self._sketches.values())])
        self._all = np.concatenate([*self._sketches.values()] or [np.zeros((0, 0), np.float32)])

    def after(self, path: str) -> list[str]:
        """The file's neighbours among those that were given after it."""
        return self.of(self._sketches[path], self._numbers[path] + 1) if path in self._sketches else []

    def of(self, own: Vectors, first: int = 0) -> list[str]:
        """The closest first."""
        if first == len(self._paths):
            return []
        nearest = closest(own, self._all[self._starts[first] :])
        by_file = np.maximum.reduceat(nearest, self._starts[first:-1] - self._starts[first]).round(3)
        order = np.argsort(-by_file, kind="stable")[: np.count_nonzero(by_file >= _CLOSE)]
        return [self._paths[first + number] for number in order.tolist()]


def closest(among: Vectors, vectors: Vectors) -> Vectors:
    """For each vector, its highest cosine."""
    blocks = (among[start : start + _ROWS_AT_ONCE] for start in range(0, len(among), _ROWS_AT_ONCE))
    highest: Vectors = np.max([(block @ vectors.T).max(axis=0) for block in blocks], axis=0)
    return highest


def stretches(points: Sequence[Statement], vectors: Vectors) -> Vectors:
    starts = list(_starts([point.section for point in points]))
    return unit(rounded(np.add.reduceat(vectors, starts))) if starts else vectors


def _starts(sections: Sequence[int]) -> Iterator[int]:
    """Of each section, and of even parts of a long one."""
    start = 0
    for _, group in groupby(sections):
        length = len(list(group))
        parts = -(-length // _STRETCH)
        yield from (start + length * part // parts for part in range(parts))
        start += length
