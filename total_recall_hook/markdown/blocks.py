"""What a parsed file is made of. Lines count from 1 and ranges include both ends."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Piece:
    """A run of prose without its markup: a heading, a paragraph, a top-level list item or a table row."""

    start: int
    end: int
    text: str
    prose: str = ""
    """The text less its code spans."""


@dataclass(frozen=True)
class Block:
    kind: str
    """heading, paragraph, list, table, quote, code, html or hr."""
    start: int
    end: int
    pieces: tuple[Piece, ...] = ()
    """Empty for code, hr and html, which is a line of tags alone or a comment."""
    level: int = 0
    """A heading's depth."""
    closes: int = 0
    """If it is a heading that stands for a tag, the line of the closing tag."""

    @property
    def text(self) -> str:
        return " ".join(piece.text for piece in self.pieces)
