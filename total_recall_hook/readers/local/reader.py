"""The `local` reader. It embeds a file, scores its focus, divides it into subjects and names them."""

import hashlib
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache, cached_property, partial
from pathlib import Path

from total_recall_hook.config.settings import LocalSettings, Thresholds
from total_recall_hook.embedding.embedder import Embedder
from total_recall_hook.embedding.loading import load
from total_recall_hook.embedding.vectors import ExactVectors
from total_recall_hook.markdown.document import Document
from total_recall_hook.markdown.language import is_english
from total_recall_hook.markdown.passages import Passage
from total_recall_hook.markdown.pointers import without_pointers
from total_recall_hook.readers.local.division import best_division, line_ranges, subjects, whole_file
from total_recall_hook.readers.local.embedded_file import (
    MIN_PASSAGES,
    embed_file,
    sample_passages,
)
from total_recall_hook.readers.local.fit import ENGLISH, FOREIGN, OTHER_MODEL, Fit, shipped
from total_recall_hook.readers.local.focus import focus_features, score_focus
from total_recall_hook.readers.local.kinds import ClassifiedFile, Head
from total_recall_hook.readers.local.naming import choose_trigger, fallback_name, name_file, name_subjects
from total_recall_hook.readers.protocol import ONLY_IMPORTS, TOO_SHORT, Readings, Sample
from total_recall_hook.sections.cuts import cut
from total_recall_hook.text.subjects import Subject

VERSION = 3
"""Raise it when scores are no longer comparable with the stored ones, as after a new fit."""

_FILES_AT_ONCE = 3
"""While one file is being scored, the others keep the model busy."""
_FEW_FILES = 5
"""The vectors of a run on so few files are cached, since those are being edited."""
_MANY_PASSAGES = 50
"""The vectors of so long a file are always cached, or its next edit would wait a second."""

_ONE_SUBJECT = 0.82
"""It is just above the default threshold, so that every flagged file has subjects to show."""
_NOT_ENGLISH = "the file is not in English, the one language that the model knows"


class LocalReader:
    def __init__(self, settings: LocalSettings, root: Path, folder: Path | None = None) -> None:
        """Cache vectors in `folder`, if given, so that the model runs only on what has changed."""
        self._settings, self._root, self._folder = settings, root, folder
        self._head: Head | None = None
        self.version = f"local-{VERSION}"
        if settings != LocalSettings():
            self.version += "+" + hashlib.sha256(repr(tuple(settings)).encode()).hexdigest()[:8]

    def read(self, documents: Sequence[Document]) -> Iterator[tuple[Document, Readings]]:
        """Yield each file's readings. Threads start once the model is loaded, so Ctrl-C stops that."""
        waiting = deque(documents)
        cached = cache(self._cached_embedder)  # It lasts for this call only, since it keeps growing.
        read_one = partial(self._read, cached, 0 if len(documents) <= _FEW_FILES else _MANY_PASSAGES)
        while waiting and not self._head:
            yield waiting[0], read_one(waiting.popleft())
        with ThreadPoolExecutor(_FILES_AT_ONCE) as pool:
            # Many projects keep the same text under each agent's name, and it is read only once.
            distinct = {document.digest: document for document in waiting}
            results, readings = pool.map(read_one, distinct.values()), dict[str, Readings]()
            for document in waiting:
                if document.digest not in readings:
                    readings[document.digest] = next(results)
                yield document, readings[document.digest]

    def _read(
        self, cached: Callable[[], Embedder | ExactVectors], min_passages: int, document: Document
    ) -> Readings:
        """Read one file, with the `cached` embedder if it has at least `min_passages`."""
        document = without_pointers(document)
        passages = sample_passages(document)
        text = " ".join(passage.text or passage.heading for passage in passages)
        if not text:
            return _skipped(document, passages, TOO_SHORT)
        if all(word.startswith("@") for word in text.split()):
            return _skipped(document, [], ONLY_IMPORTS)
        self._head = self._head or shipped().head.for_model(cached().embed)
        embedder = cached() if len(passages) >= min_passages else self._embedder
        file = ClassifiedFile(embed_file(document, passages, embedder.embed), self._head)
        foreign = not (self._embedder.multilingual or is_english(document))
        readings = take_readings(file, shipped(), foreign=foreign)
        if any(sample.phrase for sample in readings.samples):
            return readings
        return _skipped(document, passages, readings.skipped or "has no words to name it by")

    def _cached_embedder(self) -> Embedder | ExactVectors:
        return ExactVectors(self._embedder, self._folder) if self._folder else self._embedder

    @cached_property
    def _embedder(self) -> Embedder:
        return load(self._settings, self._root)


def _skipped(document: Document, passages: Sequence[Passage], reason: str) -> Readings:
    """Return readings with no score, but with a trigger if the file has any words that name it."""
    name = fallback_name(document, passages)
    return Readings((Sample(name),) if name else (), reason)


def take_readings(file: ClassifiedFile, fit: Fit, *, foreign: bool = False) -> Readings:
    """Return the five readings of a file. It is `foreign` if the model does not know its language."""
    embedded, phrases = file.embedded, name_file(file, fit.naming)
    trigger = choose_trigger(file, phrases, fit.naming)
    if len(embedded.passages) < MIN_PASSAGES:
        return Readings(tuple(map(Sample, phrases)), TOO_SHORT, trigger=trigger)
    whole, focus = whole_file(file), 1.0
    if division := best_division(file, whole):
        language = FOREIGN if foreign else ENGLISH
        case = OTHER_MODEL if file.head.probe is None else language
        focus = score_focus(focus_features(file, division, phrases), fit.detectors[case].values())
    if division and focus < _ONE_SUBJECT:
        groups = subjects(file, division)
        names = name_subjects(file, groups, fit.naming)
    else:
        groups, names = [whole], [trigger]
    found = tuple(
        Subject(name, line_ranges(embedded, group)) for name, group in zip(names, groups, strict=True)
    )
    if focus < Thresholds.fail and len(cut(embedded.document, found)) < 2:
        focus = Thresholds.fail  # `split` could not fix it.
    samples = tuple(Sample(phrase, found, focus) for phrase in phrases)
    return Readings(samples, advisory=_NOT_ENGLISH if foreign else None, trigger=trigger)
