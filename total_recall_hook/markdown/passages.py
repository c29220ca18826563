"""A file's prose in runs of a few sentences: the size that an embedding model reads best."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from textwrap import wrap

from total_recall_hook.markdown.blocks import Block, Piece
from total_recall_hook.markdown.document import Document

CHARACTERS = 250
"""This is about forty English words."""
_LONG_PARAGRAPH = 2 * CHARACTERS
_SENTENCE_END = re.compile(r"(?<=[.!?]) (?![a-z])")


@dataclass(frozen=True)
class Passage:
    start: int
    end: int
    heading: str
    """The nearest heading above it."""
    text: str

    @property
    def prompt(self) -> str:
        """The heading and the text together, for the embedding model."""
        return ". ".join(filter(None, (self.heading, self.text)))


def title(document: Document) -> str:
    """Return the first heading if it is top-level or outranks all the others, or else ""."""
    headings = [block for block in document.outline.headings if not block.closes]
    if headings and all(headings[0].level < max(2, block.level) for block in headings[1:]):
        return headings[0].text[:CHARACTERS]
    return ""


def passages(document: Document, size: int = CHARACTERS, longest: int = _LONG_PARAGRAPH) -> list[Passage]:
    """Return the prose in order. No passage spans a heading, so an edit changes only its own section.

    Paragraphs and list items are gathered up to `size` characters, and one longer than `longest` is split.
    """
    return [
        found
        for heading, section in by_heading(document)
        for found in _section_passages(heading, section, size, longest)
    ]


def by_heading(document: Document) -> list[tuple[str, list[Block]]]:
    """Return the blocks in groups with their heading. A heading or a closing tag starts a new group."""
    groups: list[tuple[str, list[Block]]] = []
    above: list[Block] = []
    for block in document.outline.blocks:
        depth = len(above)
        while above and 0 < above[-1].closes < block.start:
            above.pop()
        if block.level:
            if not block.closes:
                above.clear()
            above.append(block)
        if block.level or len(above) != depth or not groups:
            groups.append((above[-1].text[:CHARACTERS] if above else "", []))
        groups[-1][1].append(block)
    return groups


def _section_passages(heading: str, section: Sequence[Block], size: int, longest: int) -> Iterator[Passage]:
    pieces = [
        Piece(piece.start, piece.end, text)
        for block in section
        if block.kind != "heading"
        for piece in block.pieces
        for text in _split_long(piece.text, longest)
    ]
    if section[0].level and heading and not pieces and any(block.kind == "code" for block in section):
        yield Passage(section[0].start, section[-1].end, heading, "")
    runs: list[list[Piece]] = []
    for piece in pieces:
        if not runs or _size(runs[-1]) >= size:
            runs.append([])
        runs[-1].append(piece)
    if len(runs) > 1 and _size(runs[-1]) < size / 2:
        runs[-2:] = [runs[-2] + runs[-1]]
    for run in runs:
        yield Passage(run[0].start, run[-1].end, heading, " ".join(piece.text for piece in run))


def _split_long(text: str, longest: int) -> list[str]:
    """Split a long paragraph into sentences, so that it is read as if it had empty lines in it."""
    runs = _SENTENCE_END.split(text) if len(text) > _LONG_PARAGRAPH else [text]
    return [part for run in runs for part in (wrap(run, longest) if len(run) > longest else [run])]


def _size(run: Sequence[Piece]) -> int:
    return sum(len(piece.text) for piece in run)
