"""Caches of the vector of each text, kept under the git directory."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import numpy as np

from total_recall_hook.config.settings import LocalSettings
from total_recall_hook.embedding.embedder import Embedder, Vectors, unit
from total_recall_hook.embedding.loading import load
from total_recall_hook.embedding.model import locate, stamp
from total_recall_hook.embedding.records import RecordFile, Rows
from total_recall_hook.errors import ReaderError

MAX_QUANTIZED = 50_000
"""This takes 20 MB with the default model, and holds what `repeat` reads of some 2,000 rules."""
MAX_EXACT = 10_000
"""This takes 15 MB, and holds the passages of ten files of 60 KB."""


class VectorCache:
    """Caches vectors at one byte a number. Fresh ones are quantized too, so warm and cold runs agree.

    With no folder, or one that cannot be written, the vectors are kept for this run only.
    """

    def __init__(self, settings: LocalSettings, root: Path, folder: Path | None) -> None:
        """Raises ReaderError if the model is not on disk. It is never downloaded from here."""
        self._settings, self._root = settings, root
        version_key = stamp(locate(settings, root, download=False))
        self._records = RecordFile(folder and folder / "vectors", version_key, MAX_QUANTIZED)

    def embed(self, texts: Sequence[str]) -> Vectors:
        """Return a unit vector for each text. If the model does not load, uncached texts get zeros."""
        missing = self._records.missing(texts)
        if missing and self._embedder:
            self._records.add(missing, _quantize(self._embedder.embed(missing)))
        return unit(self._records.get(texts).astype(np.float32))

    @cached_property
    def _embedder(self) -> Embedder | None:
        try:
            return load(self._settings, self._root, download=False)
        except ReaderError:  # The reader says what is wrong with the model.
            return None


class ExactVectors:
    """Caches vectors bit for bit, for scores that must not depend on what is cached."""

    def __init__(self, embedder: Embedder, folder: Path) -> None:
        self._embedder = embedder
        self._records = RecordFile(folder / "exact-vectors", embedder.identity, MAX_EXACT)

    def embed(self, texts: Sequence[str]) -> Vectors:
        """Return what `Embedder.embed` would. Several threads may call it at once."""
        if missing := self._records.missing(texts):
            self._records.add(missing, self._embedder.embed(missing).astype(np.float32).view(np.int8))
        return self._records.get(texts).view(np.float32).copy()


def _quantize(vectors: Vectors) -> Rows:
    """Quantize vectors to 8 bits. They can be restored to a cosine of about 0.9999."""
    largest = np.abs(vectors).max(axis=1, keepdims=True, initial=1e-9)
    rows: Rows = np.rint(vectors * (127 / largest)).astype(np.int8)
    return rows
