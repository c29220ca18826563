"""A file as passages and their vectors, which are computed once for all five readings."""

from bisect import bisect
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from operator import attrgetter

import numpy as np
from numpy.typing import NDArray

from total_recall_hook.embedding.embedder import Vectors
from total_recall_hook.markdown.document import Document
from total_recall_hook.markdown.passages import Passage, passages, title

Embed = Callable[[Sequence[str]], Vectors]

MIN_PASSAGES = 3
MAX_PASSAGES = 200
"""A longer file is sampled at even steps. That is about 70 KB of prose."""

_PASSAGE_SIZES = ((350, 500), (150, 500), (20, 150))
"""The usual and the greatest length of a passage. A short file is read in ever smaller ones."""
_ENOUGH_PASSAGES = 4
_EMBEDDED_CHARACTERS = 600
_LAYOUT_MARKS = "#|-:>=*+"
"""A token of only these is left out, so that reformatting a table, a list or a quote changes no score."""


@dataclass(frozen=True)
class EmbeddedFile:
    """Each sequence and array has an entry for each passage."""

    document: Document
    embed: Embed
    passages: Sequence[Passage]
    spans: Sequence[tuple[int, int]]
    """Each passage's lines, with the headings before it and the code after it."""

    @cached_property
    def sources(self) -> list[str]:
        """The Markdown source of each span, on one line. A piece of a paragraph has only its own text."""
        texts = []
        for number, (start, end) in enumerate(self.spans):
            if {number, number + 1} & self._continuations:
                texts.append(self.passages[number].text)
            else:
                tokens = " ".join(self.document.lines[start - 1 : end]).split()
                texts.append(" ".join(token for token in tokens if token.strip(_LAYOUT_MARKS)))
        return texts

    @cached_property
    def vectors(self) -> Vectors:
        """The vector of each source. One that continues a section is led by the section's heading."""
        texts = []
        name, starts = title(self.document), {0, *self._section_starts}
        for number, (passage, text) in enumerate(zip(self.passages, self.sources, strict=True)):
            needs_heading = number not in starts and passage.heading not in ("", name)
            texts.append(f"{passage.heading}: {text}" if needs_heading else text)
        return self.embed([text[:_EMBEDDED_CHARACTERS] for text in texts])

    @cached_property
    def lengths(self) -> NDArray[np.int64]:
        """The size of each source in bytes. A count of characters would make Chinese text look short."""
        return np.array([len(source.encode()) for source in self.sources])

    @cached_property
    def chapters(self) -> NDArray[np.int64]:
        """The number of the chapter that each passage is in. Another subject can begin only with a chapter.

        Chapters open at the highest level of heading that gives three of them. If most of the file is
        under no heading but the title, each passage of that text is a chapter too.
        """
        levels = {block.start: block.level for block in self.document.outline.headings}
        depths = {start: levels[self.spans[start][0]] for start in self._section_starts}
        shallowest = sorted(depths.values())[:2]
        starts = [start for start, depth in depths.items() if depth <= max(shallowest)]
        lead = min(depths, default=len(self.passages))
        is_unheaded = not depths or self.passages[0].heading in ("", title(self.document))
        if is_unheaded and 2 * self.lengths[:lead].sum() >= self.lengths.sum():
            starts = sorted({*range(1, lead), *starts} - self._continuations)
        return np.searchsorted(starts, np.arange(len(self.passages)), "right")

    def main_chapter(self, weights: Vectors) -> int:
        """Return the number of the chapter whose passages have the most weight."""
        return int(np.bincount(self.chapters, weights).argmax())

    @cached_property
    def _continuations(self) -> set[int]:
        """The passages that start on a line of the one before, as the pieces of a long paragraph do."""
        pairs = enumerate(pairwise(self.passages), 1)
        return {number for number, (before, passage) in pairs if before.end >= passage.start}

    @cached_property
    def _section_starts(self) -> list[int]:
        """The passages, after the first, that open a section."""
        headings = {block.start for block in self.document.outline.headings}
        return [number for number, (start, _) in enumerate(self.spans) if number and start in headings]


def sample_passages(document: Document) -> list[Passage]:
    """Return the passages to embed: single sentences of a very short file, a sample of a long one."""
    for size, longest in _PASSAGE_SIZES:
        found = passages(document, size, longest)
        if len(found) >= _ENOUGH_PASSAGES:
            break
    kept = min(len(found), MAX_PASSAGES)
    return [found[step * len(found) // kept] for step in range(kept)]


def embed_file(document: Document, found: Sequence[Passage], embed: Embed) -> EmbeddedFile:
    """Return the file with these passages. The model runs when their vectors are first asked for."""
    headings, line_of = document.outline.headings, attrgetter("start")
    starts = [document.outline.front_matter.end + 1]
    for before, passage in pairwise(found):
        first, last = (bisect(headings, line, key=line_of) for line in (before.end, passage.start))
        opening = min(headings[first:last], key=attrgetter("level"), default=passage)
        starts.append(opening.start)
    edges = pairwise([*starts, len(document.lines) + 1])  # Pieces of one paragraph all start on its line.
    spans = [(start, max(passage.start, end - 1)) for passage, (start, end) in zip(found, edges, strict=True)]
    return EmbeddedFile(document, embed, found, spans)
