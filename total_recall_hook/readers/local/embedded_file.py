"""A file as passages and their vectors, which are computed once for all five readings."""

import re
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from total_recall_hook.embedding.embedder import Vectors, unit
from total_recall_hook.markdown.document import Document
from total_recall_hook.markdown.passages import Passage, passages, title
from total_recall_hook.readers.local.space import EmbeddingSpace, similarity
from total_recall_hook.text.words import STOP_WORDS, singular

MIN_PASSAGES = 3
MAX_PASSAGES = 400
"""A longer file is sampled at even steps. That is about 70 KB of prose."""

_PASSAGE_CHARACTERS = 150
_SENTENCE_CHARACTERS = 20
_MAX_SENTENCES = 100
_MIN_EXCERPT_CHARACTERS = 350
_MAX_EXCERPT_CHARACTERS = 600
_COUNTED_CHARACTERS = (40, 300)
"""A passage is weighted by its length, clipped to this range."""
_HEADING_WEIGHT = 0.6
_CONJUNCTION = re.compile(r"(?i)(?<=\S)(?: (?:and|&|\+) |, )")

_BUCKETS = 4096
_STEM_LETTERS = 6
_UNSPACED = "\u0e00-\u0e7f\u30a0-\u30ff\u3400-\u9fff\uac00-\ud7af"
"""In Thai, katakana, Han and Hangul, two characters in a row stand in for a word."""
_HIRAGANA = "\u3040-\u309f"  # These are mostly grammar.
_WORD = re.compile(rf"[^\W\d_{_UNSPACED}{_HIRAGANA}]{{3,}}")
_PAIR = re.compile(rf"(?=([{_UNSPACED}]{{2}}))")
_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")


@dataclass(frozen=True)
class EmbeddedFile:
    """Each array has a row for each passage."""

    document: Document
    space: EmbeddingSpace
    passages: Sequence[Passage]
    spans: Sequence[tuple[int, int]]
    """Each passage's lines, with the headings before it and the code after it."""
    bodies: Vectors
    headings: Vectors
    """The heading above each passage, or the passage itself if it has only the title."""

    def only(self, numbers: Sequence[int]) -> "EmbeddedFile":
        """Return the same file with only these passages."""
        passages, spans = [self.passages[n] for n in numbers], [self.spans[n] for n in numbers]
        bodies, headings = self.bodies[list(numbers)], self.headings[list(numbers)]
        return replace(self, passages=passages, spans=spans, bodies=bodies, headings=headings)

    def by_sentence(self) -> "EmbeddedFile":
        """Return the same file with single bullets and sentences as its passages."""
        return (
            self if self.is_brief else embed_file(self.document, _sample_sentences(self.document), self.space)
        )

    @cached_property
    def is_brief(self) -> bool:
        """Whether the file has so little prose that its passages are single bullets and sentences."""
        return len(passages(self.document, _PASSAGE_CHARACTERS)) < MIN_PASSAGES

    @cached_property
    def subject(self) -> str:
        """The first thing that the title names, since "Testing and deployment" would fit both halves."""
        return _CONJUNCTION.split(title(self.document))[0]

    @cached_property
    def lengths(self) -> NDArray[np.int64]:
        return np.array([len(passage.text) for passage in self.passages])

    @cached_property
    def weights(self) -> Vectors:
        lengths = np.clip(self.lengths, *_COUNTED_CHARACTERS)
        return np.array(lengths / lengths.mean(), np.float32)

    @cached_property
    def vectors(self) -> Vectors:
        """The vector of each passage's text, pulled towards that of its heading."""
        return unit(self.bodies + _HEADING_WEIGHT * self.headings)

    @cached_property
    def sources(self) -> list[str]:
        """The Markdown source of each span, on one line. A piece of a paragraph has only its own text."""
        shares_line = [
            False,
            *(before.end >= after.start for before, after in pairwise(self.passages)),
            False,
        ]
        texts = []
        for number, (start, end) in enumerate(self.spans):
            if shares_line[number] or shares_line[number + 1]:
                texts.append(self.passages[number].text)
            else:
                texts.append(" ".join(" ".join(self.document.lines[start - 1 : end]).split()))
        return texts

    @cached_property
    def bags(self) -> Vectors:
        return _bags([stems(text) for text in self.sources])

    @cached_property
    def excerpts(self) -> Vectors:
        """The vector of each passage's excerpt: a few passages of one section, as Markdown source."""
        return self.space.embed_excerpts(self.excerpt_openings)[self.excerpt_numbers]

    @property
    def excerpt_openings(self) -> list[str]:
        """As much of each excerpt as the model is given."""
        return [text[:_MAX_EXCERPT_CHARACTERS] for text in self._excerpt_texts]

    @cached_property
    def excerpt_bags(self) -> Vectors:
        return _bags([stems(text) for text in self._excerpt_texts])[self.excerpt_numbers]

    @cached_property
    def similarity(self) -> Vectors:
        """The similarity of each pair of passages, by meaning and by words, with and without code."""
        return similarity(self.vectors, self.bags, self.excerpts, self.excerpt_bags)

    @cached_property
    def excerpt_numbers(self) -> NDArray[np.int64]:
        """The number of the excerpt that each passage is in."""
        numbers = []
        excerpt = size = 0
        for passage, text in enumerate(self.sources):
            if passage in self.section_starts or size >= _MIN_EXCERPT_CHARACTERS:
                excerpt += 1
                size = 0
            size += len(text)
            numbers.append(excerpt)
        return np.array(numbers, np.int64)

    @cached_property
    def _excerpt_texts(self) -> list[str]:
        texts: list[str] = []
        name, starts = title(self.document), {0, *self.section_starts}
        for number, (passage, text) in enumerate(zip(self.passages, self.sources, strict=True)):
            if self.excerpt_numbers[number] < len(texts):
                texts[-1] += f" {text}"
            else:
                headed = number in starts or passage.heading in ("", name)
                texts.append(text if headed else f"{passage.heading}: {text}")
        return texts

    @cached_property
    def section_starts(self) -> list[int]:
        """The passages, after the first, that open a section."""
        headings = {block.start for block in self.document.outline.headings}
        return [number for number, (start, _) in enumerate(self.spans) if number and start in headings]

    @cached_property
    def lead(self) -> range:
        """The passages before the first section starts."""
        return self.runs(self.section_starts)[0]

    @cached_property
    def is_flat(self) -> bool:
        """Whether most of the file is under no heading but the title."""
        unheaded = self.passages[0].heading in ("", title(self.document)) or not self.section_starts
        most = 2 * self.lengths[self.lead].sum() >= self.lengths.sum()
        return bool(unheaded and most and len(self.lead) >= MIN_PASSAGES)

    @cached_property
    def boundaries(self) -> list[int]:
        """The passages at which another subject could begin: each section's first or, with none, any."""
        return self.section_starts or list(self.lead[1:])

    @cached_property
    def chapter_starts(self) -> list[int]:
        """The boundaries at the highest level of heading that gives at least three parts."""
        if self.is_flat:
            return [*self.lead[1:], *self.section_starts]
        levels = {block.start: block.level for block in self.document.outline.blocks}
        depths = {boundary: levels.get(self.spans[boundary][0], 0) for boundary in self.boundaries}
        for deepest in sorted(set(depths.values())):
            starts = [boundary for boundary in depths if depths[boundary] <= deepest]
            if len(starts) > 1:
                return starts
        return self.boundaries

    def runs(self, starts: Sequence[int]) -> list[range]:
        """Return the ranges of passages that result from cutting the file at `starts`."""
        return [range(start, end) for start, end in pairwise([0, *starts, len(self.passages)])]

    def members(self, starts: Sequence[int]) -> Vectors:
        """Return a row for each of `runs(starts)`, with the weights of its passages and 0 elsewhere."""
        runs = np.searchsorted(starts, np.arange(len(self.passages)), "right")
        rows: Vectors = (runs == np.arange(len(starts) + 1)[:, None]) * self.weights
        return rows


def sample_passages(document: Document) -> list[Passage]:
    """Return the passages to embed: single sentences of a very short file, a sample of a long one."""
    found = passages(document, _PASSAGE_CHARACTERS)
    return _sample_evenly(found, MAX_PASSAGES) if len(found) >= MIN_PASSAGES else _sample_sentences(document)


def _sample_sentences(document: Document) -> list[Passage]:
    """Return single bullets, and paragraphs in pieces of about a sentence."""
    return _sample_evenly(passages(document, _SENTENCE_CHARACTERS, _PASSAGE_CHARACTERS), _MAX_SENTENCES)


def embed_file(document: Document, found: Sequence[Passage], space: EmbeddingSpace) -> EmbeddedFile:
    name = title(document)
    texts = [passage.text or passage.heading for passage in found]
    above = [text if p.heading in ("", name) else p.heading for p, text in zip(found, texts, strict=True)]
    bodies, headings = np.split(space.embed([*texts, *above]), 2)
    return EmbeddedFile(document, space, found, _spans(document, found), bodies, headings)


def _sample_evenly(found: Sequence[Passage], most: int) -> list[Passage]:
    kept = min(len(found), most)
    return [found[step * len(found) // kept] for step in range(kept)]


def _spans(document: Document, found: Sequence[Passage]) -> list[tuple[int, int]]:
    headings = iter(block.start for block in document.outline.headings)
    heading = next(headings, None)
    starts = [document.outline.front_matter.end + 1]
    for before, passage in pairwise(found):
        while heading is not None and heading <= before.end:
            heading = next(headings, None)
        starts.append(min(heading or passage.start, passage.start))
    edges = pairwise([*starts, len(document.lines) + 1])  # Pieces of one paragraph all start on its line.
    return [(start, max(passage.start, end - 1)) for passage, (start, end) in zip(found, edges, strict=True)]


@lru_cache(maxsize=1000)
def stems(text: str) -> frozenset[str]:
    """Return the first letters of each word. This works in any language, and on unknown names."""
    found = set(_WORD.findall(_CAMEL_HUMP.sub(" ", text).lower())) - STOP_WORDS
    return frozenset({singular(word)[:_STEM_LETTERS] for word in found}.union(_PAIR.findall(text)))


def _bags(texts: Sequence[frozenset[str]]) -> Vectors:
    """Return a unit vector for each set of stems: a hashed bag of words."""
    rows = np.zeros((len(texts), _BUCKETS), np.float32)
    for row, found in zip(rows, texts, strict=True):
        row[[zlib.crc32(stem.encode()) % _BUCKETS for stem in found]] = 1
    scaled: Vectors = rows / np.sqrt(np.maximum(rows.sum(1, keepdims=True), 1))
    return scaled
