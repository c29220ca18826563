"""The conflicts that an audit hands to the `conflict` check, as pairs of verified quotes."""

from typing import NamedTuple


class QuotedPassage(NamedTuple):
    path: str
    start: int
    end: int
    """`start` and `end` are offsets into the file's visible text."""
    line: int
    last_line: int
    text: str
    """The quote as the file spells it, on one line."""

    def overlaps(self, other: "QuotedPassage") -> bool:
        return self.path == other.path and self.start < other.end and other.start < self.end


class ConflictSide(NamedTuple):
    """A quote, with the whole statements that it is part of."""

    passage: QuotedPassage
    first: int
    last: int
    """`first` and `last` are the statements' lines."""
    text: str
    """The statements' text, which is the same whichever part a reader quoted."""
    ban: str
    """The heading or lead-in of their list, if that forbids what it lists."""

    def meets(self, other: "ConflictSide") -> bool:
        is_near = self.first <= other.last and other.first <= self.last
        return is_near and self.passage.path == other.passage.path


class Vote(NamedTuple):
    """One reading's claim that two sides conflict. `a` comes before `b`."""

    a: ConflictSide
    b: ConflictSide
    reason: str
    reading: int

    @property
    def sides(self) -> tuple[ConflictSide, ConflictSide]:
        return self.a, self.b

    def agrees(self, other: "Vote") -> bool:
        return self.a.meets(other.a) and self.b.meets(other.b)


class Conflict(NamedTuple):
    vote: Vote
    """The vote whose quotes and reason are shown."""
    votes: int
    readings: int


def letters(text: str) -> str:
    """Return only a text's letters and digits, in lower case."""
    return "".join(filter(str.isalnum, text.casefold()))
