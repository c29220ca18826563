"""Caches of the vector of each text, kept under the git directory."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from hashlib import blake2b
from pathlib import Path
from threading import Lock

import numpy as np

from total_recall_hook.config.settings import LocalSettings
from total_recall_hook.embedding.embedder import Embedder, Vectors
from total_recall_hook.embedding.loading import load
from total_recall_hook.embedding.model import locate, stamp
from total_recall_hook.embedding.records import Keys, RecordFile, Rows
from total_recall_hook.errors import ReaderError
from total_recall_hook.terminal import progress

MAX_QUANTIZED = 120_000
"""This takes 47 MB with the default model, and holds the statements of some 2,000 rules."""
MAX_EXACT = 10_000
"""This takes 15 MB, and holds the passages of ten files of 60 KB."""
_BATCH_SIZE = 64
"""A rule has about this many statements, and the progress bar counts in files."""


class VectorCache:
    """Caches vectors at one byte a number. Fresh ones are quantized too, so warm and cold runs agree.

    With no folder, or one that cannot be written, the vectors are kept for this run only.
    """

    def __init__(self, settings: LocalSettings, root: Path, folder: Path | None) -> None:
        """Raises ReaderError if the model is not on disk. It is never downloaded from here."""
        self._settings, self._root = settings, root
        model = stamp(locate(settings, root, download=False))
        self._records = RecordFile(folder and folder / "vectors", model, MAX_QUANTIZED)

    def embed(self, texts: Sequence[str]) -> Vectors:
        """Return a unit vector for each text. If the model does not load, uncached texts get zeros."""
        keys = _keys(texts)
        found, rows = self._records.get(keys)
        missing = _missing(texts, found)
        if missing and self._embedder:
            starts = range(0, len(missing), _BATCH_SIZE)
            for start in progress(starts, len(starts), "comparing"):
                batch = missing[start : start + _BATCH_SIZE]
                self._records.add(_keys(batch), _quantize(self._embedder.embed(batch)))
            rows = self._records.get(keys)[1]
        return _dequantize(rows)

    @cached_property
    def _embedder(self) -> Embedder | None:
        try:
            return load(self._settings, self._root, download=False)
        except ReaderError:  # The reader says what is wrong with the model.
            return None


class ExactVectors:
    """Caches vectors bit for bit, for scores that must not depend on what is cached."""

    def __init__(self, embedder: Embedder, folder: Path) -> None:
        self._embedder, self._lock = embedder, Lock()
        self._records = RecordFile(folder / "exact-vectors", embedder.identity, MAX_EXACT)

    def embed(self, texts: Sequence[str]) -> Vectors:
        """Return what `Embedder.embed` would. Several threads may call it at once."""
        keys = _keys(texts)
        with self._lock:
            found, rows = self._records.get(keys)
        if missing := _missing(texts, found):
            made = self._embedder.embed(missing).astype(np.float32)
            with self._lock:
                self._records.add(_keys(missing), made.view(np.int8))
                rows = self._records.get(keys)[1]
        return np.ascontiguousarray(rows).view(np.float32)


def _quantize(vectors: Vectors) -> Rows:
    """Quantize vectors to 8 bits. They can be restored to a cosine of about 0.9999."""
    largest = np.abs(vectors).max(axis=1, keepdims=True, initial=1e-9)
    rows: Rows = np.rint(vectors * (127 / largest)).astype(np.int8)
    return rows


def _dequantize(rows: Rows) -> Vectors:
    """Restore quantized rows to unit vectors."""
    vectors = rows.astype(np.float32)
    vectors /= np.sqrt(np.maximum(np.einsum("ij,ij->i", vectors, vectors), 1))[:, None]
    return vectors


def _missing(texts: Sequence[str], found: Iterable[bool]) -> list[str]:
    """Return the distinct texts that were not found."""
    return list(dict.fromkeys(text for text, is_found in zip(texts, found, strict=True) if not is_found))


def _keys(texts: Sequence[str]) -> Keys:
    digests = [blake2b(text.encode(errors="replace"), digest_size=8).digest() for text in texts]
    return np.frombuffer(b"".join(digests), np.uint64)
