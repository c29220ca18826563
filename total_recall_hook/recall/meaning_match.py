"""Score how close each file and section is to a prompt in meaning, by the local model."""

from bisect import bisect_left, bisect_right
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from total_recall_hook.embedding.embedder import Embedder, Vectors, unit
from total_recall_hook.embedding.model import ModelFiles
from total_recall_hook.errors import BadFileError
from total_recall_hook.markdown.document import Document
from total_recall_hook.recall.sections import CachedValues, SearchSection

_CACHE_VERSION = "2"
_MAX_PASSAGES = 400
_MAX_EXCERPT = 1000
_SMOOTHING = 2
"""So many tokens are added to a prompt's length, so that a single word is no full match."""


class Closeness(NamedTuple):
    file: float
    passage: float
    """The similarity of the section's closest passage, which starts on `line`."""
    line: int


class MeaningIndex:
    def __init__(
        self,
        documents: Sequence[Document],
        sections: Mapping[str, Sequence[SearchSection]],
        model: ModelFiles,
        cached: CachedValues,
    ) -> None:
        self._embedder, self._sections = Embedder(model), sections
        self._documents = {document.path: document for document in documents}
        version_key = f"{_CACHE_VERSION} {self._embedder.identity}"
        values = cached("vectors", version_key, lambda document: _vectors(document, self._embedder))
        self._vectors = {path: np.frombuffer(value, np.float32) for path, value in values.items() if value}
        self._tokens: dict[str, Vectors] = {}

    def closeness(self, prompt: str) -> dict[SearchSection, Closeness]:
        query = self._embedder.embed([prompt])[0]
        found = {}
        for path, vectors in self._vectors.items():
            rows = vectors.reshape(-1, 1 + len(query))
            lines = rows[1:, 0].astype(int).tolist()
            whole, *passages = (rows[:, 1:] @ query).tolist()
            for section in self._sections[path]:
                own = slice(bisect_left(lines, section.first), bisect_right(lines, section.last))
                best = max(zip(passages[own], lines[own], strict=True), default=(whole, section.first))
                found[section] = Closeness(whole, *best)
        return found

    def token_scores(self, prompt: str, starts: Mapping[SearchSection, int]) -> dict[SearchSection, float]:
        """Return how well each token of the prompt is matched by some token of a section, code included.

        This runs the model for each section, so it is for a shortlist. A long section is read from its
        line in `starts`.
        """
        texts = {section: self._excerpt(section, start) for section, start in starts.items()}
        unread = list({prompt, *texts.values()} - self._tokens.keys())
        self._tokens.update(zip(unread, self._embedder.tokens(unread), strict=True))
        query = self._tokens[prompt][1:-1]
        if not len(query):
            return dict.fromkeys(texts, 0.0)
        lengths = np.linalg.norm(query, axis=1)  # The model gives telling words longer vectors.
        weighted = query / lengths.mean() / (len(query) + _SMOOTHING)
        return {
            section: float((weighted @ unit(self._tokens[text]).T).max(1).sum())
            for section, text in texts.items()
        }

    def _excerpt(self, section: SearchSection, start: int) -> str:
        document = self._documents[section.path]
        text = section.text(document)
        return text if len(text) <= _MAX_EXCERPT else section.text(document, start)[:_MAX_EXCERPT]


def _vectors(document: Document, embedder: Embedder) -> bytes:
    """Return a row for the whole file and for each passage: its line, then its vector. It may be empty."""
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
