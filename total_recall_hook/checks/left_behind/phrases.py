"""A statement as words, some of which are values: numbers, names, paths and the parts of a command."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from total_recall_hook.checks.left_behind.vocabulary import LITERALS, NUMBERS, UNITS
from total_recall_hook.markdown.statements import Statement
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
"""A run of words, each in the form in which it is compared."""


class PhraseWord(NamedTuple):
    key: str
    start: int
    end: int
    is_value: bool


class Phrase:
    """A statement of one file. Two phrases are equal only if they are the same object."""

    def __init__(self, path: str, statement: Statement) -> None:
        self.path, self.statement, self.text = path, statement, statement.text
        self.is_fenced = statement.kind in ("command", "code")

    @cached_property
    def spans(self) -> list[tuple[int, int]]:
        """Return the start and end of each stretch of code in the text."""
        if self.is_fenced and (comment := _COMMENT.search(self.text)):
            return [(0, comment.start())]
        return [span.span(1) for span in _SPAN.finditer(self.text)]

    @cached_property
    def words(self) -> list[PhraseWord]:
        words: list[PhraseWord] = []
        numbering = _NUMBERING.match(self.text)
        for found in list(_WORD.finditer(self.text))[:_MOST_WORDS]:
            text, start = found[0], found.start()
            key = text.lower() if text[1:].islower() or len(text) == 1 else text
            is_numbering = numbering and start < numbering.end()
            is_value = not is_numbering and self._is_value(text, key, start, words[-1] if words else None)
            words.append(PhraseWord(key, start, found.end(), is_value))
        return words

    @cached_property
    def keys(self) -> Keys:
        return tuple(word.key for word in self.words)

    @cached_property
    def terms(self) -> frozenset[str]:
        return frozenset(term(key) for key in self.keys if key not in STOP_WORDS)

    @cached_property
    def frame(self) -> frozenset[str]:
        """Return its terms, with all numbers counted as one."""
        return frozenset("0" if is_number((term,)) else term for term in self.terms)

    @cached_property
    def setting(self) -> frozenset[str]:
        """Return the terms of its nearest headings and its lead-in."""
        return frozenset(terms(" ".join((*self.statement.headings[-2:], self.statement.lead))))

    def is_beside(self, other: "Phrase") -> bool:
        """Return whether both phrases are in one list, table or fence."""
        one, two = self.statement, other.statement
        if self.path != other.path or (one.kind, one.section, one.lead) != (two.kind, two.section, two.lead):
            return False
        return one.kind in ("item", "row") or (self.is_fenced and one.block == two.block)

    def is_code(self, offset: int) -> bool:
        return any(start <= offset < end for start, end in self.spans)

    def is_placeholder(self, word: PhraseWord) -> bool:
        is_variable = word.key[0] == "$" and not word.key[1].isdigit()
        return is_variable or self.text.endswith(("<", "{"), 0, word.start)

    def is_listed(self, start: int, stop: int) -> bool:
        """Return whether the words from `start` up to `stop` are values, in a series with two more."""
        length = stop - start + 2
        for first in range(max(start - 2, 0), start + 1):
            series = self.words[first : first + length]
            gaps = (self.text[one.end : two.start] for one, two in pairwise(series))
            if sum(word.is_value for word in series) == length and all(map(_BETWEEN.fullmatch, gaps)):
                return True
        return False

    def keys_in(self, span: tuple[int, int]) -> Keys:
        return tuple(word.key for word in self.words if span[0] <= word.start < span[1])

    def quote(self, words: Sequence[PhraseWord]) -> str:
        return self.text[words[0].start : words[-1].end].replace("`", "")

    def positions(self, keys: Keys) -> list[int]:
        """Return the index of each word at which `keys` begin."""
        own = self.keys
        return [at for at, key in enumerate(own) if key == keys[0] and own[at : at + len(keys)] == keys]

    def diff(self, other: "Phrase") -> Sequence[tuple[str, int, int, int, int]]:
        """Return the opcodes of `difflib` that turn these words into the other's."""
        return SequenceMatcher(None, self.keys, other.keys, autojunk=False).get_opcodes()

    def _is_value(self, text: str, key: str, start: int, previous: PhraseWord | None) -> bool:
        if _TECHNICAL.search(text) or key.lower() in LITERALS or self.is_code(start):
            return True
        if previous is None:
            return False
        if key in UNITS and previous.is_value:
            return True
        # A capital in mid-sentence marks a name, unless it is part of a title or of shouting.
        if not text[0].isupper() or self.text[previous.end : start] != " " or key.lower() in STOP_WORDS:
            return False
        is_title = previous.start > 0 and self.text[previous.start].isupper()
        return not is_title and any(word.islower() for word in self.text.split())


def is_name(value: Keys) -> bool:
    """Return whether a value is a path or an identifier, which two statements do not share by chance."""
    return any(_UNMISTAKABLE.search(key) and key not in LITERALS for key in value)


def is_number(value: Keys) -> bool:
    return any(_NUMBER.match(key) or key in NUMBERS for key in value)


def is_plain(value: Keys) -> bool:
    """Return whether these are ordinary words, which only their place makes a value."""
    return not (is_name(value) or is_number(value) or value[0].lower() in LITERALS)


def term(key: str) -> str:
    return singular(key.lower())
