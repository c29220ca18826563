"""A file as vectors: everything that the model is asked about its focus, once for all five readings."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from total_recall_hook.embedding.embedder import Vectors, unit
from total_recall_hook.markdown.document import Document
from total_recall_hook.markdown.passages import Passage, passages, title
from total_recall_hook.readers.local.space import Space, likeness
from total_recall_hook.readers.local.wording import bags, stems

MIN_PASSAGES = 3
MAX_PASSAGES = 400
"""A longer file is sampled at even steps. That is about 70 KB of prose."""

_PASSAGE_CHARACTERS = 150
_SENTENCE_CHARACTERS = 20
_MAX_SENTENCES = 100
_EXCERPT_CHARACTERS = (350, 600)
_COUNTED_CHARACTERS = (40, 300)
_HEADING_WEIGHT = 0.6
_CONJUNCTION = re.compile(r"(?i)(?<=\S)(?: (?:and|&|\+) |, )")


@dataclass(frozen=True)
class Survey:
    """Each array has a row for each passage."""

    document: Document
    space: Space
    passages: Sequence[Passage]
    spans: Sequence[tuple[int, int]]
    """Each passage's lines, with the headings before it and the code after it."""
    bodies: Vectors
    headings: Vectors
    """The heading above each passage, or the passage itself if it has only the title."""

    def only(self, numbers: Sequence[int]) -> "Survey":
        passages, spans = [self.passages[n] for n in numbers], [self.spans[n] for n in numbers]
        bodies, headings = self.bodies[list(numbers)], self.headings[list(numbers)]
        return replace(self, passages=passages, spans=spans, bodies=bodies, headings=headings)

    def by_sentence(self) -> "Survey":
        return self if self.brief else survey(self.document, _sample_sentences(self.document), self.space)

    @cached_property
    def brief(self) -> bool:
        """Whether the file has so little prose that its passages are single bullets and sentences."""
        return len(passages(self.document, _PASSAGE_CHARACTERS)) < MIN_PASSAGES

    @cached_property
    def subject(self) -> str:
        """The first thing that the title names, since "Testing and deployment" would fit both its halves."""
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
        """The bodies, each drawn towards its heading."""
        return unit(self.bodies + _HEADING_WEIGHT * self.headings)

    @cached_property
    def typed(self) -> list[str]:
        """Each span as it was typed, line breaks aside. A piece of a paragraph has only its own text."""
        lines, found = self.document.lines, self.passages
        shared = [False, *(before.end >= after.start for before, after in pairwise(found)), False]
        return [
            passage.text if any(cut) else " ".join(" ".join(lines[start - 1 : end]).split())
            for passage, (start, end), cut in zip(found, self.spans, pairwise(shared), strict=True)
        ]

    @cached_property
    def bags(self) -> Vectors:
        return bags([stems(text) for text in self.typed])

    @cached_property
    def excerpts(self) -> Vectors:
        """The excerpt that each passage is in: a few passages of one section, with their heading and code."""
        return self.space.embed_excerpts(self.excerpt_openings)[self.excerpt_numbers]

    @property
    def excerpt_openings(self) -> list[str]:
        """As much of each excerpt as the model is given."""
        return [text[: _EXCERPT_CHARACTERS[1]] for text in self._excerpt_texts]

    @cached_property
    def excerpt_bags(self) -> Vectors:
        return bags([stems(text) for text in self._excerpt_texts])[self.excerpt_numbers]

    @cached_property
    def likeness(self) -> Vectors:
        """Of each two passages, by meaning and by words, with and without their code."""
        return likeness(self.vectors, self.bags, self.excerpts, self.excerpt_bags)

    @cached_property
    def excerpt_numbers(self) -> NDArray[np.int64]:
        opens, size, starts = [], 0, {0, *self.section_starts}
        for number, text in enumerate(self.typed):
            opens.append(number in starts or size >= _EXCERPT_CHARACTERS[0])
            size = len(text) + (0 if opens[-1] else size)
        return np.cumsum([0, *opens[1:]])

    @cached_property
    def _excerpt_texts(self) -> list[str]:
        texts: list[str] = []
        name, starts = title(self.document), {0, *self.section_starts}
        for number, (passage, text) in enumerate(zip(self.passages, self.typed, strict=True)):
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
    def flat(self) -> bool:
        """Whether most of the file is under no heading but the title."""
        unheaded = self.passages[0].heading in ("", title(self.document)) or not self.section_starts
        most = 2 * self.lengths[self.lead].sum() >= self.lengths.sum()
        return bool(unheaded and most and len(self.lead) >= MIN_PASSAGES)

    @cached_property
    def joints(self) -> list[int]:
        """Where another subject could begin: at a section or, in a file without sections, anywhere."""
        return self.section_starts or list(self.lead[1:])

    @cached_property
    def chapter_starts(self) -> list[int]:
        """The joints at the highest headings that give three parts, so that subsections stay with theirs."""
        if self.flat:
            return [*self.lead[1:], *self.section_starts]
        levels = {block.start: block.level for block in self.document.outline.blocks}
        depths = {joint: levels.get(self.spans[joint][0], 0) for joint in self.joints}
        tiers = ([j for j in depths if depths[j] <= deepest] for deepest in sorted({*depths.values()}))
        return next((joints for joints in tiers if len(joints) > 1), self.joints)

    def runs(self, starts: Sequence[int]) -> list[range]:
        """The passages from the first, and from each of `starts`, up to the next."""
        return [range(start, end) for start, end in pairwise([0, *starts, len(self.passages)])]

    def members(self, starts: Sequence[int]) -> Vectors:
        """For each of those runs, the weights of its passages, and 0 for the others."""
        runs = np.searchsorted(starts, np.arange(len(self.passages)), "right")
        rows: Vectors = (runs == np.arange(len(starts) + 1)[:, None]) * self.weights
        return rows


def sample_passages(document: Document) -> list[Passage]:
    found = passages(document, _PASSAGE_CHARACTERS)
    return _evenly(found, MAX_PASSAGES) if len(found) >= MIN_PASSAGES else _sample_sentences(document)


def _sample_sentences(document: Document) -> list[Passage]:
    """Single bullets, and paragraphs in pieces of about a sentence."""
    return _evenly(passages(document, _SENTENCE_CHARACTERS, _PASSAGE_CHARACTERS), _MAX_SENTENCES)


def survey(document: Document, found: Sequence[Passage], space: Space) -> Survey:
    name = title(document)
    texts = [passage.text or passage.heading for passage in found]
    above = [text if p.heading in ("", name) else p.heading for p, text in zip(found, texts, strict=True)]
    bodies, headings = np.split(space.embed([*texts, *above]), 2)
    return Survey(document, space, found, _spans(document, found), bodies, headings)


def _evenly(found: Sequence[Passage], most: int) -> list[Passage]:
    kept = min(len(found), most)
    return [found[step * len(found) // kept] for step in range(kept)]


def _spans(document: Document, found: Sequence[Passage]) -> list[tuple[int, int]]:
    headings = iter(block.start for block in document.outline.headings)
    starts, heading = [document.outline.front_matter.end + 1], next(headings, None)
    for before, passage in pairwise(found):
        while heading is not None and heading <= before.end:
            heading = next(headings, None)
        starts.append(min(heading or passage.start, passage.start))
    edges = pairwise([*starts, len(document.lines) + 1])  # Pieces of one paragraph all start on its line.
    return [(start, max(passage.start, end - 1)) for passage, (start, end) in zip(found, edges, strict=True)]
