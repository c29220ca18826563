"""The vector of each text, worked out once and kept under the git directory."""

from collections.abc import Sequence
from functools import cached_property
from hashlib import blake2b
from itertools import compress
from pathlib import Path
from threading import Lock

import numpy as np

from total_recall_hook.config.settings import LocalSettings
from total_recall_hook.embedding.embedder import Embedder, Vectors
from total_recall_hook.embedding.loading import load
from total_recall_hook.embedding.model import locate, stamp
from total_recall_hook.embedding.records import Keys, Records, Rows
from total_recall_hook.errors import ReaderError
from total_recall_hook.terminal import progress

MOST_ROUNDED = 120_000
"""47 MB with the default model, and room for the statements of some 2,000 rules."""
MOST_EXACT = 10_000
"""15 MB, and room for the passages of ten files of 60 KB."""
_AT_ONCE = 64
"""About a rule's worth, since progress counts in files."""


class VectorCache:
    """With no folder, or one that cannot be written, it only remembers for this run.

    A number is kept in one byte, and a fresh vector is rounded alike, so that warm and cold runs agree.
    """

    def __init__(self, settings: LocalSettings, root: Path, folder: Path | None) -> None:
        """Raises ReaderError if the model is not on disk. It is never downloaded from here."""
        self._settings, self._root = settings, root
        self.stamp = stamp(locate(settings, root, download=False))
        """Names the model, for caches of what is made from its vectors."""
        self._records = Records(folder and folder / "vectors", self.stamp, MOST_ROUNDED)

    def cached(self, texts: Sequence[str]) -> dict[str, Vectors]:
        """Those that need no run of the model."""
        found, rows = self._records.get(_keys(texts))
        return dict(zip(compress(texts, found.tolist()), unit(rows[found]), strict=True))

    def embed(self, texts: Sequence[str], most: int | None = None) -> Vectors:
        """A unit vector for each text, running the model on at `most` so many, from the first on.

        The rest get zeros, which are near nothing, as do all that are not cached if the model does not load.
        """
        keys = _keys(texts)
        found, rows = self._records.get(keys)
        missing = list(dict.fromkeys(compress(texts, (~found).tolist())))[:most]
        if missing and self._embedder:
            starts = range(0, len(missing), _AT_ONCE)
            for start in progress(starts, len(starts), "comparing"):
                batch = missing[start : start + _AT_ONCE]
                self._records.add(_keys(batch), rounded(self._embedder.embed(batch)))
            rows = self._records.get(keys)[1]
        return unit(rows)

    @cached_property
    def _embedder(self) -> Embedder | None:
        try:
            return load(self._settings, self._root, download=False)
        except ReaderError:  # The reader says what is wrong with the model.
            return None


class ExactVectors:
    """What the model gives, to the last bit, for scores that must not depend on what is cached."""

    def __init__(self, embedder: Embedder, folder: Path) -> None:
        self._embedder, self._lock = embedder, Lock()
        self._records = Records(folder / "exact-vectors", embedder.identity, MOST_EXACT)

    def embed(self, texts: Sequence[str]) -> Vectors:
        """As `Embedder.embed`. Several threads may call it at once."""
        keys = _keys(texts)
        with self._lock:
            found, rows = self._records.get(keys)
        if missing := list(dict.fromkeys(compress(texts, (~found).tolist()))):
            made = self._embedder.embed(missing).astype(np.float32)
            with self._lock:
                self._records.add(_keys(missing), made.view(np.int8))
                rows = self._records.get(keys)[1]
        return np.ascontiguousarray(rows).view(np.float32)


def rounded(vectors: Vectors) -> Rows:
    """Their directions, which `unit` gives back to a cosine of about 0.9999."""
    largest = np.abs(vectors).max(axis=1, keepdims=True, initial=1e-9)
    rows: Rows = np.rint(vectors * (127 / largest)).astype(np.int8)
    return rows


def unit(rows: Rows) -> Vectors:
    vectors = rows.astype(np.float32)
    vectors /= np.sqrt(np.maximum(np.einsum("ij,ij->i", vectors, vectors), 1))[:, None]
    return vectors


def _keys(texts: Sequence[str]) -> Keys:
    digests = [blake2b(text.encode(errors="replace"), digest_size=8).digest() for text in texts]
    return np.frombuffer(b"".join(digests), np.uint64)
