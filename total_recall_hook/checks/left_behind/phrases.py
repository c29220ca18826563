"""A statement as words, some of which are values: numbers, names, paths and the parts of a command."""

import re
from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from total_recall_hook.checks.left_behind.vocabulary import LITERALS, NUMBERS, UNITS
from total_recall_hook.markdown.statement import Statement
from total_recall_hook.text.words import STOP_WORDS, singular, terms

_UNSPACED = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_LETTER = rf"[^\W{_UNSPACED}]"
_WORD = re.compile(
    rf"[{_UNSPACED}]|(?:(?<![\w.])[-@$~./*]{{1,5}})?{_LETTER}++(?:(?:[-./:@*']{{1,5}}|(?<=\d),(?=\d{{3}})){_LETTER}++)*+[%/]?"
)
_SPAN = re.compile(r"`([^`]++)`")
_COMMENT = re.compile(r"(?:^|\s)(?:#|//|<-|\u2190)\s|$")
_TECHNICAL = re.compile(r"\d|_|^[-@$~./]|\w[.:@]\w\w|[a-z][A-Z]|/.*/|/$")
_UNMISTAKABLE = re.compile(r"[^\W\d]{2}[-_./:][^\W\d]|[a-z][A-Z][a-z]")
_NUMBER = re.compile(r"[~$v]?\d|[\dA-Fa-f]{6}$")
_BETWEEN = re.compile(r"`?(?:,| /) `?")
_NUMBERING = re.compile(r"(?i)\W*+(?:(?:step|phase|stage|part|rule) \d[\d.]*+|\d++[.)] )")
_MOST_WORDS = 150

Keys = tuple[str, ...]


class Word(NamedTuple):
    key: str
    start: int
    end: int
    is_value: bool


class Phrase:
    def __init__(self, path: str, statement: Statement) -> None:
        self.path, self.statement, self.text = path, statement, statement.text
        self.is_fenced = statement.kind in ("command", "code")

    @cached_property
    def spans(self) -> list[tuple[int, int]]:
        """Where it has code."""
        if self.is_fenced and (comment := _COMMENT.search(self.text)):
            return [(0, comment.start())]
        return [span.span(1) for span in _SPAN.finditer(self.text)]

    @cached_property
    def words(self) -> list[Word]:
        words: list[Word] = []
        numbering = _NUMBERING.match(self.text)
        for found in list(_WORD.finditer(self.text))[:_MOST_WORDS]:
            text = found[0]
            key = text.lower() if text[1:].islower() or len(text) == 1 else text
            is_value = not (numbering and found.start() < numbering.end()) and bool(
                _TECHNICAL.search(text)
                or key.lower() in LITERALS
                or (words and key in UNITS and words[-1].is_value)
                or (words and text[0].isupper() and self._is_name(words[-1], found.start(), key))
                or any(start <= found.start() < end for start, end in self.spans)
            )
            words.append(Word(key, found.start(), found.end(), is_value))
        return words

    @cached_property
    def keys(self) -> Keys:
        return tuple(word.key for word in self.words)

    @cached_property
    def terms(self) -> frozenset[str]:
        return frozenset(term(key) for key in self.keys if key not in STOP_WORDS)

    @cached_property
    def frame(self) -> frozenset[str]:
        """Its terms, with all numbers as one."""
        return frozenset("0" if is_number((term,)) else term for term in self.terms)

    @cached_property
    def setting(self) -> frozenset[str]:
        """The terms of what it stands under."""
        return frozenset(terms(" ".join((*self.statement.headings[-2:], self.statement.lead))))

    def is_beside(self, other: "Phrase") -> bool:
        """Whether they are of one list, table or fence."""
        one, two = self.statement, other.statement
        if self.path != other.path or (one.kind, one.section, one.lead) != (two.kind, two.section, two.lead):
            return False
        return one.kind in ("item", "row") or (self.is_fenced and one.block == two.block)

    def is_code(self, word: Word) -> bool:
        return any(word in self.within(span) for span in self.spans)

    def is_placeholder(self, word: Word) -> bool:
        return (word.key[0] == "$" and not word.key[1].isdigit()) or self.text.endswith(
            ("<", "{"), 0, word.start
        )

    def is_listed(self, start: int, stop: int) -> bool:
        """Whether the words from `start` up to `stop` are values, in a series with two more."""
        for first in range(max(start - 2, 0), start + 1):
            series = self.words[first : first + stop - start + 2]
            gaps = (self.text[one.end : two.start] for one, two in pairwise(series))
            if (
                len(series) == stop - start + 2
                and all(w.is_value for w in series)
                and all(map(_BETWEEN.fullmatch, gaps))
            ):
                return True
        return False

    def within(self, span: tuple[int, int]) -> list[Word]:
        return [word for word in self.words if span[0] <= word.start < span[1]]

    def quote(self, words: Sequence[Word]) -> str:
        return self.text[words[0].start : words[-1].end].replace("`", "")

    def places(self, keys: Keys) -> list[int]:
        """The positions of the words at which `keys` begin."""
        own = self.keys
        return [at for at, key in enumerate(own) if key == keys[0] and own[at : at + len(keys)] == keys]

    def _is_name(self, previous: Word, start: int, key: str) -> bool:
        """A capital in mid-sentence, which is not that of a title or of shouting."""
        follows = self.text[previous.end : start] == " "
        is_title = previous.start > 0 and self.text[previous.start].isupper()
        return follows and not is_title and key.lower() not in STOP_WORDS and self._is_plain

    @cached_property
    def _is_plain(self) -> bool:
        return any(word.islower() for word in self.text.split())


def is_name(value: Keys) -> bool:
    """Whether it is a path or an identifier, which two statements do not share by chance."""
    return any(_UNMISTAKABLE.search(key) and key not in LITERALS for key in value)


def is_number(value: Keys) -> bool:
    return any(_NUMBER.match(key) or key in NUMBERS for key in value)


def is_plain(value: Keys) -> bool:
    """Whether only its place makes it a value."""
    return not (is_name(value) or is_number(value) or value[0].lower() in LITERALS)


def term(key: str) -> str:
    return singular(key.lower())


def likeness(one: frozenset[str], other: frozenset[str]) -> float:
    return 2 * len(one & other) / (len(one) + len(other) or 1)
