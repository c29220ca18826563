"""What the readings of an audit agree on: pairs of verified quotes."""

from typing import NamedTuple


class Passage(NamedTuple):
    path: str
    start: int
    end: int
    """Offsets into the visible text."""
    line: int
    last_line: int
    text: str
    """As the file has it, on one line."""

    def overlaps(self, other: "Passage") -> bool:
        return self.path == other.path and self.start < other.end and other.start < self.end


class Side(NamedTuple):
    passage: Passage
    first: int
    last: int
    """The lines of the statements."""
    text: str
    """All of them, which does not depend on the reader."""
    ban: str
    """The heading or opening of their list, if it forbids."""

    def meets(self, other: "Side") -> bool:
        is_near = self.first <= other.last and other.first <= self.last
        return is_near and self.passage.path == other.passage.path


class Vote(NamedTuple):
    a: Side
    b: Side
    """Never before `a`."""
    reason: str
    reading: int

    def agrees(self, other: "Vote") -> bool:
        return self.a.meets(other.a) and self.b.meets(other.b)


class Conflict(NamedTuple):
    vote: Vote
    """The one that speaks for the rest."""
    votes: int
    readings: int


def letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))
