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

_MARK = re.compile(r"[*_`\[<&\\]")
"""What inline markup can begin with. An image has its bracket."""
_CONTAINERS = ("blockquote_open", "blockquote_close", "list_item_open", "list_item_close")


@dataclass
class _Meter:
    """Counts tokens as they are made, so that a file is refused before its cost is paid."""

    seen: int = 0
    depth: int = 0
    blocks: int = 0
    quoted_lines: int = 0

    def read(self, tokens: list[Token], line: int) -> None:
        for token in tokens[self.seen :]:
            self.blocks += token.nesting >= 0 and token.type != "inline"
            self.depth += token.nesting if token.type in _CONTAINERS else 0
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


def _measure(state: StateBlock, line: int, end: int, _only_asking: bool) -> bool:
    """Runs before each block, and each row of a table."""
    meter: _Meter = state.env["meter"]
    if len(state.tokens) > meter.seen:
        if state.tokens[-1].type == "blockquote_open":  # The parser has looked ahead as far as `end`.
            meter.quoted_lines += end - line
        meter.read(state.tokens, line + 1)
    return False


def _definition(state: StateBlock, line: int, end: int, only_asking: bool) -> bool:
    last, state.lineMax = state.lineMax, min(state.lineMax, line + MAX_DEFINITION_LINES)
    found = reference(state, line, end, only_asking)
    state.lineMax = last
    return found


def _break_at_tag(state: StateBlock, line: int, _end: int, only_asking: bool) -> bool:
    """Ends the paragraph above, and is no block itself."""
    return only_asking and line + 1 in state.env["breaks"]


# A list and its item are a level each, and the meter has to see the first level that is too deep.
_BLOCKS = MarkdownIt("commonmark", {"maxNesting": 2 * MAX_NESTING + 4, "inline_definitions": True})
_BLOCKS.enable("table").disable(["inline", "text_join"])
_BLOCKS.block.ruler.before("table", "measure", _measure, {"alt": ["blockquote"]})
_BLOCKS.block.ruler.at("reference", _definition)
_BLOCKS.block.ruler.before("paragraph", "break_at_tag", _break_at_tag, {"alt": ["paragraph", "blockquote"]})
_INLINES = MarkdownIt("commonmark", {"maxNesting": 12})


@contextmanager
def _without_collection() -> Iterator[None]:
    """Tokens form no cycles, and looking for some among them doubles the time of a large file."""
    enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if enabled:
            gc.enable()


class Parsed:
    def __init__(self, text: str, breaks: Collection[int] = ()) -> None:
        """A new paragraph starts at each line in `breaks`. Raises BadFileError past the limits on blocks."""
        self._env: dict[str, Any] = {"breaks": breaks, "meter": _Meter()}
        with _without_collection():
            self.blocks = _BLOCKS.parse(text, self._env)
            """The tokens, which may lack their children."""
        self._env["meter"].read(self.blocks, text.count("\n"))

    @cached_property
    def tokens(self) -> list[Token]:
        with _without_collection():
            _add_children([t for t in self.blocks if t.type == "inline" and t.content], self._env)
        return self.blocks


def _add_children(paragraphs: list[Token], env: dict[str, Any]) -> None:
    """Past the limits on marks, a paragraph is taken as it is written."""
    spare = MAX_MARKS
    for paragraph in paragraphs:
        marks = len(_MARK.findall(paragraph.content))
        if 0 < marks <= min(spare, MAX_PARAGRAPH_MARKS):
            spare -= marks
            paragraph.children = _INLINES.parseInline(paragraph.content, env)[0].children
        else:
            paragraph.children = [Token("text", "", 0, content=paragraph.content)]
