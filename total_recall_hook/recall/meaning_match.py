"""How close each file and section is to a prompt in meaning, by the local model."""

from bisect import bisect_left, bisect_right
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from total_recall_hook.disk_cache import Cache
from total_recall_hook.embedding.embedder import Embedder, Vectors, unit
from total_recall_hook.embedding.model import ModelFiles
from total_recall_hook.errors import BadFileError
from total_recall_hook.markdown.document import Document
from total_recall_hook.recall.sections import Section

_RECIPE = "2"
_MAX_PASSAGES = 400
_READ_CHARACTERS = 1000
_DOUBT = 2
"""In tokens of average weight, so that the one word of a short prompt is no full match."""


class Closeness(NamedTuple):
    file: float
    passage: float
    """Of the section's closest passage."""
    line: int
    """Where that starts."""


class Meaning:
    def __init__(
        self,
        documents: Sequence[Document],
        sections: Mapping[str, Sequence[Section]],
        model: ModelFiles,
        cache: Cache,
    ) -> None:
        self._embedder, self._sections = Embedder(model), sections
        self._documents = {document.path: document for document in documents}
        recipe = f"{_RECIPE} {self._embedder.identity}"
        cached = cache.get("vectors", recipe, documents, lambda document: _vectors(document, self._embedder))
        self._vectors = {path: np.frombuffer(value, np.float32) for path, value in cached.items() if value}
        self._read: dict[str, Vectors] = {}

    def closeness(self, prompt: str) -> dict[Section, Closeness]:
        query = self._embedder.embed([prompt])[0]
        found = {}
        for path, vectors in self._vectors.items():
            rows = vectors.reshape(-1, 1 + len(query))
            lines, (whole, *parts) = rows[1:, 0].astype(int).tolist(), (rows[:, 1:] @ query).tolist()
            for section in self._sections[path]:
                own = slice(bisect_left(lines, section.first), bisect_right(lines, section.last))
                best = max(zip(parts[own], lines[own], strict=True), default=(whole, section.first))
                found[section] = Closeness(whole, *best)
        return found

    def word_by_word(self, prompt: str, starts: Mapping[Section, int]) -> dict[Section, float]:
        """How well each token of the prompt is met by some token of the section, code included.

        That takes a run of the model for each section, so it is for a shortlist. A long one is read from
        its line in `starts`.
        """
        texts = {section: self._excerpt(section, start) for section, start in starts.items()}
        unread = list({prompt, *texts.values()} - self._read.keys())
        self._read.update(zip(unread, self._embedder.tokens(unread), strict=True))
        query = self._read[prompt][1:-1]
        if not len(query):
            return dict.fromkeys(texts, 0.0)
        lengths = np.linalg.norm(query, axis=1)  # The model gives telling words longer vectors.
        weighted = query / lengths.mean() / (len(query) + _DOUBT)
        return {
            section: float((weighted @ unit(self._read[text]).T).max(1).sum())
            for section, text in texts.items()
        }

    def _excerpt(self, section: Section, start: int) -> str:
        document = self._documents[section.path]
        text = section.text(document)
        return text if len(text) <= _READ_CHARACTERS else section.text(document, start)[:_READ_CHARACTERS]


def _vectors(document: Document, embedder: Embedder) -> bytes:
    """The whole file's vector, then those of its passages, each after its line. Empty if it has no prose."""
    from total_recall_hook.markdown.passages import passages  # A warm cache needs no Markdown parser.

    try:
        texts = [(passage.start, passage.prompt) for passage in passages(document)]
    except BadFileError:
        return b""
    texts = texts[:: len(texts) // _MAX_PASSAGES + 1]
    if description := document.outline.front_matter.text("description"):
        texts.insert(0, (0, description.encode(errors="replace").decode()))
    if not texts:
        return b""
    lines, prompts = zip(*texts, strict=True)
    vectors = embedder.embed(prompts)
    rows = np.vstack([unit(vectors.mean(0)), vectors])
    return np.column_stack([(0, *lines), rows]).astype(np.float32).tobytes()
