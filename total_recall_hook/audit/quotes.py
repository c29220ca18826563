"""Find a quote in its file. Case, wrapping, punctuation and markup may differ, but no word may."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate

from total_recall_hook.audit.prompt import visible
from total_recall_hook.audit.readings import Quote
from total_recall_hook.checks.audit_evidence import Passage
from total_recall_hook.markdown.document import Document

_NEAR = 3
"""How many lines off a short quote may be. One of `_TELLING` words is taken from anywhere in the file."""
_TELLING = 4
_ELIDED = 40
"""The most words that an ellipsis may stand for."""

_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"[{_UNSPACED}]|[<>!=]=|\d+(?:\.\d+)+|[^\W_{_UNSPACED}]+")
_MARKUP = re.compile(r"(?<=\])\([^()\s]*\)|</?[a-z]+ ?/?>|^ *(?:\d+[.)] |```.*|[-*] \[x\])", re.MULTILINE)
_LINE_NUMBER = re.compile(r"^ *\d+\| ", re.MULTILINE)
_BOLD = re.compile(r"(?<!/)\*\*(?!/)")
_ELLIPSIS = re.compile(r"\.\.\.|\u2026")


class _Words:
    def __init__(self, text: str) -> None:
        self._found = list(_WORD.finditer(text))
        self._words = [match[0].casefold() for match in self._found]
        self._places = defaultdict[str, list[int]](list)
        for place, word in enumerate(self._words):
            self._places[word].append(place)

    def spans(self, pieces: Sequence[list[str]]) -> Iterator[tuple[int, int]]:
        for first in self._places.get(pieces[0][0], ()):
            end, slack = first, 0
            for piece in pieces:
                starts = (n for n in range(end, end + slack + 1) if self._words[n : n + len(piece)] == piece)
                if (start := next(starts, None)) is None:
                    break
                end, slack = start + len(piece), _ELIDED
            else:
                yield self._found[first].start(), self._found[end - 1].end()


class Finder:
    def __init__(self, document: Document) -> None:
        lines = list(map(visible, document.lines))
        self._path, self._text = document.path, "\n".join(lines)
        self._starts = [0, *accumulate(len(line) + 1 for line in lines)]
        self._forms = _Words(self._text), _Words(_MARKUP.sub(lambda found: " " * len(found[0]), self._text))

    def find(self, quote: Quote) -> Passage | None:
        """The match that is nearest to the line given."""
        text = "\n".join(map(visible, _LINE_NUMBER.sub("", quote.text).split("\n")))
        pieces = [words for piece in _ELLIPSIS.split(text) if (words := _WORD.findall(piece))]
        pieces = [[word.casefold() for word in piece] for piece in pieces]
        spans = {span for form in self._forms for span in form.spans(pieces)} if pieces else ()
        if not spans:
            return None
        distance, span = min((self._distance(quote.line, *span), span) for span in spans)
        is_telling = sum(map(len, pieces)) >= _TELLING or (not quote.line and len(spans) == 1)
        return self._passage(*span) if distance <= _NEAR or is_telling else None

    def _distance(self, line: int, start: int, end: int) -> int:
        return max(self._line(start) - line, line - self._line(end), 0)

    def _line(self, offset: int) -> int:
        return bisect_right(self._starts, offset)

    def _passage(self, start: int, end: int) -> Passage:
        """Its text has the marks that cling to the first and last word, such as a backtick or `%`."""
        before = re.split(r"[\s\w]", self._text[max(0, start - 8) : start])[-1]
        after = re.split(r"[\s\w]", self._text[end : end + 8])[0]
        text = " ".join(_BOLD.sub("", f"{before}{self._text[start:end]}{after}").split())
        return Passage(self._path, start, end, self._line(start), self._line(end), text)
