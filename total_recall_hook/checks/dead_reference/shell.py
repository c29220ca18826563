"""Read a shell command that stands in a line of Markdown."""

import shlex
from collections.abc import Iterator
from itertools import dropwhile, takewhile
from typing import NamedTuple

_OPERATORS = "();|&"
_PROMPTS = ("$", ">")
_LONGEST_COMMAND = 300


class Word(NamedTuple):
    text: str
    """The word without its quotes."""
    column: int
    """Where that text stands, or -1 if quotes divide it."""


def arguments(line: str, start: int) -> Iterator[Word]:
    """Yield the words from a column to the end of their command, or of their code span."""
    return takewhile(lambda word: not _is_operator(word) and word.text[:1] != "#", _words(line, start))


def starts_command(before: str) -> bool:
    """Return whether the word after a text is a command, and not an argument, a quotation or a comment."""
    words = list(_words(before, 0))
    if any(word.text.startswith("#") for word in words):
        return False
    last = next(dropwhile(lambda word: "=" in word.text[1:], reversed(words)), None)
    return last is None or _is_operator(last) or (last is words[0] and last.text in _PROMPTS)


def _words(line: str, start: int) -> Iterator[Word]:
    text = line[start : start + _LONGEST_COMMAND].partition("`")[0]
    lexer = shlex.shlex(text, posix=True, punctuation_chars=_OPERATORS)
    lexer.whitespace_split, lexer.commenters = True, ""
    position = start
    try:
        for word in lexer:
            column = line.find(word, position, start + len(text))
            position = max(position, column + len(word))
            yield Word(word, column)
    except ValueError:  # A quote is left open, as when it closes a quotation that began before the command.
        for word in lexer.token.split()[:1]:
            yield Word(word, line.find(word, position))


def _is_operator(word: Word) -> bool:
    return bool(word.text) and not word.text.strip(_OPERATORS)
