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
    """The codes in brackets. A comment with no brackets has None, and silences only the focus check."""
    last_line: int | None = None
    """For `ignore-next`, the last line of the next block."""
    whole: str = ""
    """The brackets and the reason, as written."""

    def silences(self, code: str, line: int) -> bool:
        return code in (self.codes or ()) and (self.last_line is None or self.line <= line <= self.last_line)


def directives(document: Document) -> tuple[Directive, ...]:
    """Return the file's `ignore` comments. One in a code span or fence is an example, and is left out."""
    return _directives(document) if _IGNORE.search(document.text) else ()


@lru_cache(maxsize=8)
def _directives(document: Document) -> tuple[Directive, ...]:
    from total_recall_hook.markdown.commonmark import Parsed

    try:
        blocks = [token for token in Parsed(document.text).tokens if token.map]
    except BadFileError:
        return ()
    comments = set(_real_comments(blocks))
    html_lines: set[int] = set()
    with suppress(BadFileError):  # CommonMark takes a comment that is indented within a tag for code.
        html_lines = {block.start for block in document.outline.blocks if block.kind == "html"}
    next_ends = _next_block_ends(blocks, len(document.lines) + 1)
    found = []
    for line, match in _matches(document.text, 1):
        if line in html_lines or (line, _words(match[1])) in comments:
            last_line = line + match[0].count("\n")
            found.append(_parse(match[1], line, next_ends[last_line]))
    return tuple(found)


def _matches(text: str, line: int) -> Iterator[tuple[int, re.Match[str]]]:
    """Yield what looks like an `ignore` comment, with its line. The text starts on `line`."""
    position = 0
    for match in _IGNORE.finditer(text):
        line += text.count("\n", position, match.start())
        position = match.start()
        yield line, match


def _parse(text: str, line: int, next_end: int) -> Directive:
    listed = _CODES.match(re.sub(r"\s+", " ", text))
    reason = " ".join((listed[3] if listed else text).split()).lstrip(":- ") or "no reason given"
    if not listed:
        return Directive(line, reason)
    codes = tuple(listed[2].lower().replace("_", "-").replace(",", " ").split())
    return Directive(line, reason, codes, next_end if listed[1] else None, " ".join(text.split()))


def _real_comments(blocks: list["Token"]) -> Iterator[tuple[int, tuple[str, ...]]]:
    """Yield the line and the words of each `ignore` comment that the parser reads as HTML."""
    for block in blocks:
        html = (t for t in (block, *(block.children or ())) if t.type in ("html_block", "html_inline"))
        in_html = {_words(match[1]) for token in html for match in _IGNORE.finditer(token.content)}
        if in_html and block.map:
            for line, match in _matches(block.content, block.map[0] + 1):
                if _words(match[1]) in in_html:
                    yield line, _words(match[1])


def _next_block_ends(blocks: list["Token"], lines: int) -> list[int]:
    """Return, for each line, where the first block below it that is not a comment ends."""
    spans = (block.map for block in reversed(blocks) if not block.content.lstrip().startswith("<!--"))
    starting = {span[0]: span[1] for span in spans if span}  # The outermost block wins. These count from 0.
    ends = [lines] * (lines + 2)
    for line in range(lines, -1, -1):
        ends[line] = starting.get(line, ends[line + 1])
    return ends


def _words(text: str) -> tuple[str, ...]:
    """Return a comment's words without the `>` of a block quote, which the parser removes."""
    return tuple(text.replace(">", " ").split())
