"""markdown-it, with bounds that keep its work in proportion to the text.

Left alone it takes quadratic time on some quotes and link definitions, fills a short table with millions of
empty cells, and reads each bracket again for every bracket before it.
"""

import gc
import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, reference
from markdown_it.token import Token

from total_recall_hook.errors import BadFileError

MAX_NESTING = 64
MAX_BLOCKS = 500_000
MAX_QUOTED_LINES = 2_000_000
MAX_DEFINITION_LINES = 100
MAX_MARKS = 250_000
MAX_PARAGRAPH_MARKS = 5_000

_INLINE_MARK = re.compile(r"[*_`\[<&\\]")
"""Inline markup begins with one of these characters. An image is counted by its bracket."""
_CONTAINERS = ("blockquote_open", "blockquote_close", "list_item_open", "list_item_close")


@dataclass
class _LimitCounter:
    """Counts tokens as they are made, so that a file is refused before its cost is paid."""

    seen: int = 0
    depth: int = 0
    blocks: int = 0
    quoted_lines: int = 0

    def read(self, tokens: list[Token], line: int) -> None:
        for token in tokens[self.seen :]:
            if token.nesting >= 0 and token.type != "inline":
                self.blocks += 1
            if token.type in _CONTAINERS:
                self.depth += token.nesting
            if self.depth > MAX_NESTING:
                raise BadFileError(
                    f"nests quotes or lists more than {MAX_NESTING} levels deep "
                    f"(line {token.map[0] + 1 if token.map else line}). Flatten them or exclude the file."
                )
        self.seen = len(tokens)
        if self.blocks > MAX_BLOCKS:
            raise BadFileError(
                f"has over {MAX_BLOCKS:,} blocks and table cells (by line {line}). Shorten it or exclude it."
            )
        if self.quoted_lines > MAX_QUOTED_LINES:
            raise BadFileError(
                f"has over {MAX_QUOTED_LINES:,} lines in quotes, counting each for every quote that it could "
                f"continue (by line {line}). End each quote with an empty line, or exclude the file."
            )


def _count(state: StateBlock, line: int, end: int, _silent: bool) -> bool:
    """Check the limits. markdown-it calls this rule before each block and each row of a table."""
    counter: _LimitCounter = state.env["counter"]
    if len(state.tokens) > counter.seen:
        if state.tokens[-1].type == "blockquote_open":  # The parser has looked ahead as far as `end`.
            counter.quoted_lines += end - line
        counter.read(state.tokens, line + 1)
    return False


def _definition(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """Parse a link definition, looking ahead by a limited number of lines."""
    last = state.lineMax
    state.lineMax = min(last, line + MAX_DEFINITION_LINES)
    found = reference(state, line, end, silent)
    state.lineMax = last
    return found


def _break_at_tag(state: StateBlock, line: int, _end: int, silent: bool) -> bool:
    """End the paragraph above a line that a tag separates from it. This rule makes no block."""
    return silent and line + 1 in state.env["breaks"]


# A list and its item are a level each, and the counter has to see the first level that is too deep.
_BLOCKS = MarkdownIt("commonmark", {"maxNesting": 2 * MAX_NESTING + 4, "inline_definitions": True})
_BLOCKS.enable("table").disable(["inline", "text_join"])
_BLOCKS.block.ruler.before("table", "count", _count, {"alt": ["blockquote"]})
_BLOCKS.block.ruler.at("reference", _definition)
_BLOCKS.block.ruler.before("paragraph", "break_at_tag", _break_at_tag, {"alt": ["paragraph", "blockquote"]})
_INLINES = MarkdownIt("commonmark", {"maxNesting": 12})


@contextmanager
def _gc_disabled() -> Iterator[None]:
    """Pause the garbage collector, which doubles the time of a large file. Tokens form no cycles."""
    enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if enabled:
            gc.enable()


class Parsed:
    def __init__(self, text: str, breaks: Collection[int] = ()) -> None:
        """Parse the blocks, ending a paragraph before each line in `breaks`. Raises BadFileError."""
        self._env: dict[str, Any] = {"breaks": breaks, "counter": _LimitCounter()}
        with _gc_disabled():
            self.blocks = _BLOCKS.parse(text, self._env)
            """The tokens, whose inline markup may not be parsed yet."""
        self._env["counter"].read(self.blocks, text.count("\n"))

    @cached_property
    def tokens(self) -> list[Token]:
        """The tokens with their inline markup parsed. A paragraph past the limits is left as plain text."""
        paragraphs = [token for token in self.blocks if token.type == "inline" and token.content]
        remaining = MAX_MARKS
        with _gc_disabled():
            for paragraph in paragraphs:
                marks = len(_INLINE_MARK.findall(paragraph.content))
                if 0 < marks <= min(remaining, MAX_PARAGRAPH_MARKS):
                    remaining -= marks
                    paragraph.children = _INLINES.parseInline(paragraph.content, self._env)[0].children
                else:
                    paragraph.children = [Token("text", "", 0, content=paragraph.content)]
        return self.blocks
