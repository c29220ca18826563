"""Markdown as top-level blocks with their plain text. Lines count from 1 and ranges include both ends."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

from markdown_it.token import Token

from total_recall_hook.markdown import commonmark
from total_recall_hook.markdown.blocks import Block, Element, Piece
from total_recall_hook.markdown.front_matter import FrontMatter, read_front_matter
from total_recall_hook.markdown.tag_sections import TagSections
from total_recall_hook.markdown.unwrapping import Unwrapped, unwrap

_LONGEST_CACHED = 200_000
"""The tokens of a longer text are not cached, since they take fifty times its memory."""
_LABEL = re.compile(r"(\*\*|__)[^*_.:!]{1,60}\1")
_BREAK = re.compile(r"<br\b", re.IGNORECASE)
_KINDS = {
    "bullet_list": "list",
    "ordered_list": "list",
    "blockquote": "quote",
    "fence": "code",
    "code_block": "code",
    "html_block": "html",
}
_PIECE_LEVELS = {"list": 1, "quote": 1, "table": 2}
"""How deep a block's items, paragraphs or rows are nested in its tokens."""


@dataclass(frozen=True)
class Outline:
    front_matter: FrontMatter
    blocks: tuple[Block, ...]
    elements: tuple[Element, ...] = ()
    """The pairs of tags, and the comments of several lines."""
    frames: tuple[Element, ...] = ()
    """The elements that wrap most of the file, outermost first. `split` may cut through no others."""

    @cached_property
    def headings(self) -> tuple[Block, ...]:
        return tuple(block for block in self.blocks if block.kind == "heading")


def tokenize(text: str, *, inlines: bool = True) -> tuple[FrontMatter, Unwrapped, list[Token]]:
    """Return a text's front matter, untagged lines and tokens. They are cached, so do not change them."""
    front_matter, body, parsed = (_cached_parse if len(text) <= _LONGEST_CACHED else _parse)(text)
    return front_matter, body, parsed.tokens if inlines else parsed.blocks


def _parse(text: str) -> tuple[FrontMatter, Unwrapped, commonmark.Parsed]:
    lines = text.replace("\xa0", " ").split("\n")  # Pasted from a web page, "##" can have a no-break space.
    front_matter = read_front_matter(lines)
    body = unwrap([""] * front_matter.end + lines[front_matter.end :])
    return front_matter, body, commonmark.Parsed("\n".join(body.lines), body.breaks)


_cached_parse = lru_cache(maxsize=4)(_parse)
"""Callers ask in turn for the outline, statements and links of a file and of its last version."""


def parse(text: str) -> Outline:
    front_matter, body, tokens = tokenize(text)
    lines = body.lines
    blocks = [_block(group, lines) for group in _groups(tokens, 0) if group[0].type != "definition"]
    labels = {block for block in blocks if is_label(block, lines)}
    if len(labels) > 1 and sum(block.kind == "heading" for block in blocks) <= 1:
        blocks = [replace(block, kind="heading", level=6) if block in labels else block for block in blocks]
    tags = TagSections(blocks, body.elements)
    return Outline(front_matter, tuple(tags.with_headings()), body.elements, tuple(tags.frames()))


def is_label(block: Block, lines: Sequence[str]) -> bool:
    """Return whether a block is a bold line, which stands for a heading in a file with no sections."""
    alone = block.kind == "paragraph" and block.start == block.end
    return alone and bool(_LABEL.fullmatch(lines[block.start - 1].strip()))


def _groups(tokens: Sequence[Token], level: int) -> Iterator[Sequence[Token]]:
    """Yield the tokens of each element that opens at `level`."""
    start = 0
    for position, token in enumerate(tokens):
        if token.level == level and token.nesting >= 0:
            start = position
        if token.level == level and token.nesting <= 0:
            yield tokens[start : position + 1]


def _block(tokens: Sequence[Token], lines: Sequence[str]) -> Block:
    name = tokens[0].type.removesuffix("_open")
    kind = _KINDS.get(name, name)
    pieces = []
    for part in _groups(tokens, _PIECE_LEVELS.get(kind, 0)):
        if text := _plain_text(part, ("text", "code_inline")):
            pieces.append(Piece(*_span(part[0], lines), text, prose=_plain_text(part, ("text",))))
    level = int(tokens[0].tag[1]) if kind == "heading" else 0
    return Block(kind, *_span(tokens[0], lines), tuple(pieces), level)


def _span(token: Token, lines: Sequence[str]) -> tuple[int, int]:
    """Return a token's first and last line, without the empty lines at its end."""
    assert token.map is not None
    before, end = token.map
    while end > before + 1 and not lines[end - 1].strip():
        end -= 1
    return before + 1, end


def _plain_text(tokens: Sequence[Token], types: Sequence[str]) -> str:
    """Return the text of the inline tokens of these types, on one line."""
    parts = []
    for token in tokens:
        for child in token.children or ():
            if child.type in types:
                parts.append(child.content)
            elif child.type.endswith("break") or (
                child.type == "html_inline" and _BREAK.match(child.content)
            ):
                parts.append(" ")
        parts.append(" ")
    return " ".join("".join(parts).split())
