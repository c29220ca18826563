"""The parts of a parsed file. Lines count from 1, and ranges include both ends."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Piece:
    """A run of prose without its markup: a heading, a paragraph, a top-level list item or a table row."""

    start: int
    end: int
    text: str
    prose: str = ""
    """The text without its code spans."""


@dataclass(frozen=True)
class Block:
    """A top-level block of Markdown."""

    kind: str
    """One of heading, paragraph, list, table, quote, code, hr and html (a comment, or tags alone)."""
    start: int
    end: int
    pieces: tuple[Piece, ...] = ()
    """Blocks of the kinds code, hr and html have none."""
    level: int = 0
    """The depth of a heading, or 0 for any other block."""
    closes: int = 0
    """The line of the closing tag, if this is a tag that stands for a heading."""

    @property
    def text(self) -> str:
        return " ".join(piece.text for piece in self.pieces)


@dataclass(frozen=True)
class Element:
    """The lines from a tag to its closing tag, or those of a comment, which has no name."""

    start: int
    end: int
    name: str = ""
    attributes: str = ""
