"""The `local` reader: decide what can be judged, and load the model only for that."""

import hashlib
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache, cached_property, partial
from pathlib import Path

from total_recall_hook.config.settings import LocalSettings
from total_recall_hook.embedding.embedder import Embedder
from total_recall_hook.embedding.loading import load
from total_recall_hook.embedding.vectors import ExactVectors
from total_recall_hook.markdown.document import Document
from total_recall_hook.markdown.language import is_english
from total_recall_hook.markdown.passages import Passage
from total_recall_hook.markdown.pointers import without_pointers
from total_recall_hook.readers.local.calibration import shipped
from total_recall_hook.readers.local.keyphrases import name_in
from total_recall_hook.readers.local.naming import given_name
from total_recall_hook.readers.local.sampling import read
from total_recall_hook.readers.local.space import Space
from total_recall_hook.readers.local.survey import sample_passages, survey
from total_recall_hook.readers.protocol import ONLY_IMPORTS, TOO_SHORT, Readings, Sample

VERSION = 2
"""Raise it when scores are no longer comparable with the stored ones, as after a new fit."""

_FILES_AT_ONCE = 3
"""While one file is being scored, the others keep the model busy."""
_FEW_FILES = 5
"""So few are being edited, and will be read again."""
_MANY_PASSAGES = 100
"""Worth keeping from any run, since the file's next edit would wait a second for them."""


class LocalReader:
    def __init__(self, settings: LocalSettings, root: Path, folder: Path | None = None) -> None:
        """With a `folder` to keep vectors in, the model runs only on what an edit has changed."""
        self._settings, self._root, self._folder = settings, root, folder
        self._space: Space | None = None
        self._default = settings == LocalSettings()
        model = hashlib.sha256(repr(tuple(settings)).encode()).hexdigest()[:8]
        self.version = f"local-{VERSION}" if self._default else f"local-{VERSION}+{model}"

    def read(self, documents: Sequence[Document]) -> Iterator[tuple[Document, Readings]]:
        """Alone until the model is loaded, so that it loads once and Ctrl-C can stop its download."""
        waiting = deque(documents)
        kept = cache(self._kept)  # For these files only, since it holds in memory all that it is given.
        read_one = partial(self._read, kept, 0 if len(documents) <= _FEW_FILES else _MANY_PASSAGES)
        while waiting and not self._space:
            yield waiting[0], read_one(waiting.popleft())
        with ThreadPoolExecutor(_FILES_AT_ONCE) as pool:
            yield from zip(waiting, pool.map(read_one, waiting), strict=True)

    def _read(self, kept: Callable[[], Embedder | ExactVectors], fewest: int, document: Document) -> Readings:
        """The vectors of a file with the `fewest` passages or more are `kept`."""
        document = without_pointers(document)
        found = sample_passages(document)
        text = " ".join(passage.text or passage.heading for passage in found)
        if not text:
            return _unread(document, found, TOO_SHORT)
        if all(word.startswith("@") for word in text.split()):
            return _unread(document, [], ONLY_IMPORTS)
        self._space = self._space or Space(kept().embed)
        space = self._space.through((kept() if len(found) >= fewest else self._embedder).embed)
        foreign = not (self._embedder.multilingual or is_english(document))
        readings = read(survey(document, found, space), shipped(), foreign=foreign)
        if any(sample.phrase for sample in readings.samples):
            return readings
        return _unread(document, found, readings.skipped or "has no words to name it by")

    def _kept(self) -> Embedder | ExactVectors:
        return ExactVectors(self._embedder, self._folder) if self._folder else self._embedder

    @cached_property
    def _embedder(self) -> Embedder:
        return load(self._settings, self._root)


def _unread(document: Document, found: Sequence[Passage], reason: str) -> Readings:
    """No verdict, but a trigger from the first words that name anything."""
    openings = (*(passage.heading for passage in found), *(passage.text for passage in found))
    name = given_name(document) or next(filter(None, map(name_in, openings)), ())
    return Readings((Sample(" ".join(name)),) if name else (), reason)
