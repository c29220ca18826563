"""One thing that a file says. Lines count from 1 and ranges include both ends."""

from typing import NamedTuple

VERSION = 2
"""Raise it when the same text would give other statements, which are cached."""


class Statement(NamedTuple):
    text: str
    """On one line, with no markup but the backticks around code. A row's cells are joined by " | "."""
    kind: str
    """sentence, item (a sentence in a list), row, command (a line of a shell or plain fence) or code."""
    line: int
    last_line: int
    block: int
    """The first line of its paragraph, bullet, row or fence."""
    section: int
    """The line of its heading, or 0 above the first."""
    headings: tuple[str, ...]
    lead: str
    """What introduces it: a list's opening, a parent bullet, a table's head or the line above a fence."""
