"""Markdown as top-level blocks with their plain text. Lines count from 1 and ranges include both ends."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

from markdown_it.token import Token

from total_recall_hook.markdown import commonmark
from total_recall_hook.markdown.blocks import Block, Piece
from total_recall_hook.markdown.front_matter import FrontMatter, read_front_matter
from total_recall_hook.markdown.tagged import Tagged
from total_recall_hook.markdown.unwrapping import Element, Unwrapped, unwrap

__all__ = ["Block", "Outline", "Piece", "is_label", "parse", "tokenize"]

_LONGEST_KEPT = 200_000
"""Characters. Their tokens take some fifty times the room."""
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


@dataclass(frozen=True)
class Outline:
    front_matter: FrontMatter
    blocks: tuple[Block, ...]
    elements: tuple[Element, ...] = ()
    """Each tag with its close, and each comment of several lines."""
    frames: tuple[Element, ...] = ()
    """The elements that wrap most of the file, outermost first. Only these may be cut through."""

    @cached_property
    def headings(self) -> tuple[Block, ...]:
        return tuple(block for block in self.blocks if block.kind == "heading")


def tokenize(text: str, *, inlines: bool = True) -> tuple[FrontMatter, Unwrapped, list[Token]]:
    """The tokens are shared, so leave them as they are."""
    front_matter, body, parsed = (_recently_parsed if len(text) <= _LONGEST_KEPT else _parsed)(text)
    return front_matter, body, parsed.tokens if inlines else parsed.blocks


def _parsed(text: str) -> tuple[FrontMatter, Unwrapped, commonmark.Parsed]:
    lines = text.replace("\xa0", " ").split("\n")  # Pasted from a web page, "##" can have a no-break space.
    front_matter = read_front_matter(lines)
    body = unwrap([""] * front_matter.end + lines[front_matter.end :])
    return front_matter, body, commonmark.Parsed("\n".join(body.lines), body.breaks)


_recently_parsed = lru_cache(maxsize=4)(_parsed)
"""A file's outline, statements and links are asked for in turn, for its text and the one before."""


def parse(text: str) -> Outline:
    front_matter, body, tokens = tokenize(text)
    lines = body.lines
    blocks = [_block(group, lines) for group in _groups(tokens, 0) if group[0].type != "definition"]
    labels = {block for block in blocks if is_label(block, lines)}
    if len(labels) > 1 and sum(block.kind == "heading" for block in blocks) <= 1:
        blocks = [replace(block, kind="heading", level=6) if block in labels else block for block in blocks]
    tagged = Tagged(blocks, body.elements)
    return Outline(front_matter, tuple(tagged.with_headings()), body.elements, tuple(tagged.frames()))


def is_label(block: Block, lines: Sequence[str]) -> bool:
    """A few bold words on a line of their own. In a file with no sections, these stand for headings."""
    alone = block.kind == "paragraph" and block.start == block.end
    return alone and bool(_LABEL.fullmatch(lines[block.start - 1].strip()))


def _groups(tokens: Sequence[Token], level: int) -> Iterator[Sequence[Token]]:
    """The tokens of each element that opens at `level`."""
    start = 0
    for position, token in enumerate(tokens):
        if token.level == level and token.nesting >= 0:
            start = position
        if token.level == level and token.nesting <= 0:
            yield tokens[start : position + 1]


def _block(tokens: Sequence[Token], lines: Sequence[str]) -> Block:
    name = tokens[0].type.removesuffix("_open")
    kind = _KINDS.get(name, name)
    parts = _groups(tokens, {"list": 1, "quote": 1, "table": 2}.get(kind, 0))
    pieces = tuple(
        Piece(*_span(part[0], lines), text, _plain(part, ("text",)))
        for part in parts
        if (text := _plain(part))
    )
    return Block(kind, *_span(tokens[0], lines), pieces, int(tokens[0].tag[1]) if kind == "heading" else 0)


def _span(token: Token, lines: Sequence[str]) -> tuple[int, int]:
    assert token.map is not None
    before, end = token.map
    while end > before + 1 and not lines[end - 1].strip():
        end -= 1
    return before + 1, end


def _plain(tokens: Sequence[Token], kinds: Sequence[str] = ("text", "code_inline")) -> str:
    runs = (
        "".join(child.content if child.type in kinds else " " * _is_break(child) for child in token.children)
        for token in tokens
        if token.children
    )
    return " ".join(" ".join(runs).split())


def _is_break(token: Token) -> bool:
    return token.type.endswith("break") or (token.type == "html_inline" and bool(_BREAK.match(token.content)))
