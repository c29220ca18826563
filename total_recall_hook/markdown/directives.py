"""`<!-- total-recall: ignore[CODES] REASON -->`, with which a file silences findings about itself."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING

from total_recall_hook.errors import BadFileError
from total_recall_hook.markdown.document import Document

if TYPE_CHECKING:
    from markdown_it.token import Token

_IGNORE = re.compile(r"<!--\s*total-recall\s*:\s*ignore\b(.{0,2000}?)-->", re.IGNORECASE | re.DOTALL)
_CODES = re.compile(r"(-next)? ?\[([^\]]*)\](?!\()(.*)", re.IGNORECASE)


@dataclass(frozen=True)
class Directive:
    line: int
    reason: str
    codes: tuple[str, ...] | None = None
    """None without brackets, which switches the gate off and leaves other checks on."""
    last_line: int | None = None
    """The end of the next block, if it is only for that."""
    whole: str = ""
    """The brackets and the reason, as written."""

    def silences(self, code: str, line: int) -> bool:
        return code in (self.codes or ()) and (self.last_line is None or self.line <= line <= self.last_line)


def directives(document: Document) -> tuple[Directive, ...]:
    """A comment in a code span or fence is an example, and does not count."""
    return _directives(document) if _IGNORE.search(document.text) else ()


@lru_cache(maxsize=8)
def _directives(document: Document) -> tuple[Directive, ...]:
    from total_recall_hook.markdown.commonmark import Parsed

    try:
        blocks = [token for token in Parsed(document.text).tokens if token.map]
    except BadFileError:
        return ()
    real = set(_comments(blocks))
    markup: set[int] = set()
    with suppress(BadFileError):  # What is indented within a tag is code only to CommonMark.
        markup = {block.start for block in document.outline.blocks if block.kind == "html"}
    ends = _next_ends(blocks, len(document.lines) + 1)
    found, line, counted = [], 1, 0
    for match in _IGNORE.finditer(document.text):
        line, counted = line + document.text.count("\n", counted, match.start()), match.start()
        if line in markup or (line, _words(match[1])) in real:
            found.append(_parse(match[1], line, ends[line + match[0].count("\n")]))
    return tuple(found)


def _parse(text: str, line: int, next_end: int) -> Directive:
    listed = _CODES.match(re.sub(r"\s+", " ", text))
    reason = " ".join((listed[3] if listed else text).split()).lstrip(":- ") or "no reason given"
    if not listed:
        return Directive(line, reason)
    codes = tuple(listed[2].lower().replace("_", "-").replace(",", " ").split())
    return Directive(line, reason, codes, next_end if listed[1] else None, " ".join(text.split()))


def _comments(blocks: list["Token"]) -> Iterator[tuple[int, tuple[str, ...]]]:
    """The words of each comment that the parser took for one, with the line on which it may start."""
    for block in blocks:
        html = (t for t in (block, *(block.children or ())) if t.type in ("html_block", "html_inline"))
        if said := {_words(match[1]) for token in html for match in _IGNORE.finditer(token.content)}:
            line, counted = (block.map or [0])[0] + 1, 0
            for match in _IGNORE.finditer(block.content):
                line, counted = line + block.content.count("\n", counted, match.start()), match.start()
                if _words(match[1]) in said:
                    yield line, _words(match[1])


def _next_ends(blocks: list["Token"], lines: int) -> list[int]:
    """For each line, the last line of the first block that starts below it and is not a comment."""
    spans = (block.map for block in reversed(blocks) if not block.content.lstrip().startswith("<!--"))
    starting = {span[0]: span[1] for span in spans if span}  # The outermost, counted from 0.
    ends = [lines] * (lines + 2)
    for line in range(lines, -1, -1):
        ends[line] = starting.get(line, ends[line + 1])
    return ends


def _words(text: str) -> tuple[str, ...]:
    """Without the marks of a quote, which the parser takes off."""
    return tuple(text.replace(">", " ").split())
