"""Find a quote in its file, and widen it to the statements that it is part of.

Case, wrapping, punctuation and markup may differ from the file, but no word may.
"""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate

from total_recall_hook.audit.questions import visible
from total_recall_hook.audit.readings import Quote
from total_recall_hook.checks.audit_evidence import QuotedPassage, Side, letters
from total_recall_hook.markdown.document import Document
from total_recall_hook.markdown.statements import Statement

_NEAR = 3
"""How many lines a short quote may be from the line that the reader gave."""
_DISTINCTIVE = 4
"""A quote of this many words is accepted anywhere in the file."""
_ELIDED = 40
"""The most words that an ellipsis may stand for."""

_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"[{_UNSPACED}]|[<>!=]=|\d+(?:\.\d+)+|[^\W_{_UNSPACED}]+")
_MARKUP = re.compile(r"(?<=\])\([^()\s]*\)|</?[a-z]+ ?/?>|^ *(?:\d+[.)] |```.*|[-*] \[x\])", re.MULTILINE)
_LINE_NUMBER = re.compile(r"^ *\d+\| ", re.MULTILINE)
_BOLD = re.compile(r"(?<!/)\*\*(?!/)")
_ELLIPSIS = re.compile(r"\.\.\.|\u2026")
_BAN = re.compile(r"(?i)\b(?:never|not|don.ts?|avoid|forbidden|prohibited|banned)\b")


class _WordPositions:
    def __init__(self, text: str) -> None:
        self._found = list(_WORD.finditer(text))
        self._words = [match[0].casefold() for match in self._found]
        self._places = defaultdict[str, list[int]](list)
        for place, word in enumerate(self._words):
            self._places[word].append(place)

    def spans(self, pieces: Sequence[list[str]]) -> Iterator[tuple[int, int]]:
        """Yield the offsets of each match of a quote, whose `pieces` are its words between ellipses."""
        for first in self._places.get(pieces[0][0], ()):
            end, slack = first, 0
            for piece in pieces:
                starts = (n for n in range(end, end + slack + 1) if self._words[n : n + len(piece)] == piece)
                start = next(starts, None)
                if start is None:
                    break
                end, slack = start + len(piece), _ELIDED
            else:
                yield self._found[first].start(), self._found[end - 1].end()


class QuoteFinder:
    def __init__(self, document: Document) -> None:
        lines = list(map(visible, document.lines))
        self._path, self._text = document.path, "\n".join(lines)
        self._starts = [0, *accumulate(len(line) + 1 for line in lines)]
        without_markup = _MARKUP.sub(lambda found: " " * len(found[0]), self._text)
        self._forms = _WordPositions(self._text), _WordPositions(without_markup)

    def find(self, quote: Quote) -> QuotedPassage | None:
        """Return the match that is nearest to the line given, or None if the quote is not in the file."""
        text = "\n".join(map(visible, _LINE_NUMBER.sub("", quote.text).split("\n")))
        pieces = [[word.casefold() for word in _WORD.findall(piece)] for piece in _ELLIPSIS.split(text)]
        pieces = [piece for piece in pieces if piece]
        spans = {span for form in self._forms for span in form.spans(pieces)} if pieces else ()
        if not spans:
            return None
        distance, span = min((self._distance(quote.line, *span), span) for span in spans)
        is_distinctive = sum(map(len, pieces)) >= _DISTINCTIVE or (not quote.line and len(spans) == 1)
        return self._passage(*span) if distance <= _NEAR or is_distinctive else None

    def _distance(self, line: int, start: int, end: int) -> int:
        return max(self._line(start) - line, line - self._line(end), 0)

    def _line(self, offset: int) -> int:
        return bisect_right(self._starts, offset)

    def _passage(self, start: int, end: int) -> QuotedPassage:
        """Return the passage, with any marks attached to its ends, such as a backtick or `%`."""
        before = re.split(r"[\s\w]", self._text[max(0, start - 8) : start])[-1]
        after = re.split(r"[\s\w]", self._text[end : end + 8])[0]
        text = " ".join(_BOLD.sub("", f"{before}{self._text[start:end]}{after}").split())
        return QuotedPassage(self._path, start, end, self._line(start), self._line(end), text)


def side_of(passage: QuotedPassage, document: Document, statements: Sequence[Statement]) -> Side:
    """Widen a quote to whole statements, since readers quote different parts of the same one."""
    near = [s for s in statements if s.line <= passage.last_line and passage.line <= s.last_line]
    quoted = _overlapping(near, letters(passage.text))
    first = min([passage.line, *(s.line for s in quoted)])
    last = max([passage.last_line, *(s.last_line for s in quoted)])
    text = " ".join(map(visible, [s.text for s in quoted] or document.lines[first - 1 : last]))
    above = ""
    if quoted and quoted[0].kind == "item":
        above = quoted[0].lead or "".join(quoted[0].headings[-1:])
    ban = visible(above) if _BAN.search(above) else ""
    key = letters(quoted[0].text if quoted else document.lines[first - 1])
    return Side(passage, first, last, " ".join(text.split()), ban, key)


def _overlapping(near: list[Statement], quote: str) -> list[Statement]:
    """Return the statements that a quote overlaps, or all if it has markup that they lack, such as a URL."""
    texts = [letters(statement.text) for statement in near]
    start = "".join(texts).find(quote)
    if start < 0:
        return near
    spans = zip(near, texts, accumulate(map(len, texts)), strict=True)
    return [s for s, text, end in spans if start < end and end - len(text) < start + len(quote)]
