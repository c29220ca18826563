"""What an audit hands to the checks `conflict` and `stale-claim`: verified quotes, and their votes."""

from typing import NamedTuple

_MAX_QUOTE, _MAX_REASON = 200, 240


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


class Side(NamedTuple):
    """A quote, with the whole statements that it is part of."""

    passage: QuotedPassage
    first: int
    last: int
    """`first` and `last` are the statements' lines."""
    text: str
    """The statements' text, which is the same whichever part a reader quoted."""
    ban: str
    """The heading or lead-in of their list, if that forbids what it lists."""
    key: str
    """The letters of the first statement, or of the line if it is in none."""

    def meets(self, other: "Side") -> bool:
        is_near = self.first <= other.last and other.first <= self.last
        return is_near and self.passage.path == other.passage.path

    @property
    def quoted(self) -> str:
        """The whole statement in quotation marks, since a part of one can say the opposite."""
        text = f"{self.ban.rstrip(':')}: {self.text}" if self.ban else self.text
        return f'"{excerpt(text.rstrip(".,;:"), self.passage.text.rstrip(".,;:"))}"'


class Vote(NamedTuple):
    """One reading's claim that two sides conflict, or that one is untrue."""

    sides: tuple[Side, ...]
    """They are in the order of their paths and lines."""
    reason: str
    reading: int
    suggestion: str = ""
    evidence: tuple[str, int, str] = ("", 0, "")
    """The path, the number and a description of the line of the diff that shows a side to be untrue."""

    def agrees(self, other: "Vote") -> bool:
        if len(self.sides) == 1:  # Two sentences of one line can be untrue in different ways.
            shorter, longer = sorted((self.sides[0].text, other.sides[0].text), key=len)
            if shorter not in longer:
                return False
        return all(map(Side.meets, self.sides, other.sides))


class Agreement(NamedTuple):
    vote: Vote
    """The vote whose quotes and reason are shown."""
    votes: int
    readings: int

    def verdict(self, default: str) -> str:
        """Return the reason and the count of votes, as a sentence."""
        why = excerpt(" ".join(self.vote.reason.split()).rstrip("."), most=_MAX_REASON)
        return f"{why or default} ({self.votes} of {self.readings} readings)."


def letters(text: str) -> str:
    """Return only a text's letters and digits, in lower case."""
    return "".join(filter(str.isalnum, text.casefold()))


def excerpt(text: str, focus: str = "", most: int = _MAX_QUOTE) -> str:
    """Shorten a text. Keep the words around `focus`, and the opening, which may forbid or narrow the rest."""
    if len(text) <= most:
        return text
    start, margin = text.lower().find(focus.lower()), most // 3
    if start > 2 * margin and start + len(focus) > most:
        text = f"{_opening(text, margin)} {text[start - margin :].split(' ', 1)[-1]}"
    return _opening(text, most)


def _opening(text: str, most: int) -> str:
    """Cut a text to `most` characters, between words if that keeps at least half."""
    if len(text) <= most:
        return text
    whole = text[: most + 1].rpartition(" ")[0]
    return f"{whole if len(whole) > most // 2 else text[:most]}..."
