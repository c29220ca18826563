"""Judge whether a run of paired statements is a repeat."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from total_recall_hook.checks.repeat.files import ComparedFile, terms, words
from total_recall_hook.checks.repeat.pairing import StatementPair, runs
from total_recall_hook.markdown.statements import Statement
from total_recall_hook.text.words import similarity

FEWEST_STATEMENTS = 3
_FEWEST_TOKENS = 30
_CODE = ("code", "command")

# These are cosines between two statements. Agreement rises from 0 at `_UNRELATED` to 1 at `_SURE`.
_UNRELATED, _SURE, VERBATIM = 0.4, 0.8, 0.95
_SIMILAR_LENGTH = 0.55
"""Agreement falls once one statement has less than this share of the other's length."""
_SAME_TEMPLATE = 0.6
"""Statements that share this much of their terms, but not their values, contradict each other."""
_MOST_CONTRARY = 0.25
"""A run may have this many contradictions for each statement that agrees."""
_SUMMARY, _SUMMARY_WITH_POINTER = 0.4, 0.7
"""An excerpt with less than this share of the other's length is a summary of it."""

_VALUE = re.compile(r"`[^`]+`|\b\d[\d.]*|(?<=[a-z,] )[A-Z]\w+|\w+(?:[_/.]\w+)+|\b[A-Za-z][a-z]+[A-Z]\w+")
_NEGATION = re.compile(
    r"\b(?:no|not|never|avoid|without|nothing|none|forbidden)\b|n['\u2019]t\b", re.IGNORECASE
)


@dataclass(frozen=True)
class Excerpt:
    """The statements of one file that take part in a repeat, by their sorted indexes."""

    file: ComparedFile
    indexes: Sequence[int]

    @property
    def span(self) -> range:
        return range(self.indexes[0], self.indexes[-1] + 1)

    @property
    def lines(self) -> tuple[int, int]:
        return self.file.statements[self.indexes[0]].line, self.file.statements[self.indexes[-1]].last_line

    @property
    def surroundings(self) -> str:
        """Return its text, with the few lines of its section that lead up to it, and a few after it."""
        first, last = self.lines
        start = max(self.file.statements[self.indexes[0]].section, first - 10, 1)
        return "\n".join(self.file.document.lines[start - 1 : last + 3])

    @property
    def tokens(self) -> int:
        return sum(self.file.tokens[index] for index in self.indexes)

    @property
    def span_tokens(self) -> int:
        return sum(self.file.tokens[index] for index in self.span)

    @property
    def statements_in_sections(self) -> int:
        sections = {self.file.statements[index].section for index in self.span}
        return sum(self.file.section_sizes[section] for section in sections)


class Repeat(NamedTuple):
    original: Excerpt
    copy: Excerpt
    pairs: Sequence[StatementPair]


def repeats(original: ComparedFile, copy: ComparedFile, free: NDArray[np.bool_]) -> Iterator[Repeat]:
    """Yield what `copy` repeats of `original`. Only the copy's statements that are `free` take part."""
    for run in runs(original, copy, free):
        if len(run) >= FEWEST_STATEMENTS and (repeat := _as_repeat(original, copy, run)):
            yield repeat


def _as_repeat(original: ComparedFile, copy: ComparedFile, run: Sequence[StatementPair]) -> Repeat | None:
    """Return the part of the run that agrees, or None if that does not amount to a repeat."""
    scores = {p: _agreement(original.statements[p.original], copy.statements[p.copy], p.cosine) for p in run}
    best = {pair.original: pair for pair in sorted(run, key=scores.__getitem__)}
    pairs = [pair for pair in best.values() if scores[pair] > 0]
    agreed = sum(scores[pair] for pair in pairs)
    contrary = sum(scores[pair] < 0 for pair in best.values())
    if len(pairs) < FEWEST_STATEMENTS or contrary > _MOST_CONTRARY * agreed:
        return None
    first = Excerpt(original, sorted(pair.original for pair in pairs))
    second = Excerpt(copy, sorted(pair.copy for pair in pairs))
    if min(first.tokens, second.tokens) < _FEWEST_TOKENS or _is_summary(first, second):
        return None
    # Each example in a file has to be complete, so examples may share their first steps.
    is_example = sum(copy.statements[index].kind in _CODE for index in second.indexes) > len(pairs) / 2
    if original is copy and (first.indexes[-1] >= second.indexes[0] or is_example):
        return None
    repeat = Repeat(first, second, pairs)
    return repeat if _is_enough(repeat, agreed) else None


def _agreement(one: Statement, other: Statement, cosine: float) -> float:
    """Return 1 if the statements say the same, less in doubt, and -1 if a value or a negation differs."""
    if words(one.text) == words(other.text):
        return 1
    a, b = terms(one.text), terms(other.text)
    shared = similarity(a, b)
    if shared >= _SAME_TEMPLATE / 2 and _values(one) & (a - b) and _values(other) & (b - a):
        return -1 if shared >= _SAME_TEMPLATE else 0
    if a == b and _is_negative(one) != _is_negative(other):
        return -1
    if not (_is_plain_prose(one) and _is_plain_prose(other)):
        cosine = min(cosine, shared)  # To the model, all code looks alike, and so does all non-Latin text.
    short, long = sorted((len(one.text), len(other.text)))
    confidence = min(max((cosine - _UNRELATED) / (_SURE - _UNRELATED), 0), 1)
    return confidence * min(short / long / _SIMILAR_LENGTH, 1)


def _values(statement: Statement) -> set[str]:
    return terms(statement.text if statement.kind in _CODE else " ".join(_VALUE.findall(statement.text)))


def _is_negative(statement: Statement) -> bool:
    return bool(_NEGATION.search(f"{statement.lead} {statement.text}"))


def _is_plain_prose(statement: Statement) -> bool:
    text = statement.text
    return statement.kind not in _CODE and 10 * len(text.encode("ascii", "ignore")) >= 9 * len(text)


def _is_enough(repeat: Repeat, agreed: float) -> bool:
    """Return whether the excerpts match closely enough. `agreed` is the sum of their pairs' agreement.

    They do if they fill their sections, or if they agree densely and are long, verbatim or heavy.
    """
    excerpts, count = (repeat.original, repeat.copy), len(repeat.pairs)
    fills_sections = all(count >= 0.75 * excerpt.statements_in_sections for excerpt in excerpts)
    if fills_sections and agreed >= 0.6 * count:
        return True
    narrow, wide = sorted(len(excerpt.span) for excerpt in excerpts)
    is_long = agreed >= 3.7
    is_verbatim = sum(pair.cosine >= VERBATIM for pair in repeat.pairs) >= FEWEST_STATEMENTS
    if repeat.original.file is repeat.copy.file:
        # Sections of one file share their subject and words anyway, so they have to match more densely.
        return (is_long and agreed >= 0.7 * wide) or (is_verbatim and agreed >= 0.5 * wide)
    is_dense = agreed >= 0.5 * narrow and agreed >= min(0.3 * wide, 6)
    has_many_tokens = agreed / count * min(excerpt.tokens for excerpt in excerpts) >= 80
    return is_dense and (is_long or is_verbatim or has_many_tokens)


def _is_summary(*excerpts: Excerpt) -> bool:
    short, long = sorted(excerpts, key=lambda excerpt: excerpt.span_tokens)
    if _names_file(short, long.file):
        return short.span_tokens < _SUMMARY_WITH_POINTER * long.span_tokens
    return (
        short.span_tokens < _SUMMARY * long.span_tokens and short.tokens < _SUMMARY_WITH_POINTER * long.tokens
    )


def _names_file(excerpt: Excerpt, other: ComparedFile) -> bool:
    """Return whether the excerpt, or a line near it, names another file."""
    return excerpt.file is not other and posixpath.basename(other.path) in excerpt.surroundings
