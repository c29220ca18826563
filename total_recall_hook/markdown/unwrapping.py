"""Take the tags out of Markdown, line for line, so that what they wrap is parsed like any other text.

CommonMark would leave it unparsed up to the next empty line, and take it for code where it is indented.
"""

import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass

from markdown_it.common.html_blocks import block_names

from total_recall_hook.markdown.blocks import Element
from total_recall_hook.markdown.markup import CONTAINERS, RAW_NAMES, Mark, line_offsets, marks

_PHRASING = frozenset(
    {"a", "abbr", "b", "br", "cite", "code", "del", "em", "font", "i", "img", "ins", "kbd", "mark", "picture"}
    | {"q", "s", "samp", "small", "span", "strong", "sub", "sup", "tt", "u", "var"}
)
HTML_NAMES = _PHRASING | frozenset(block_names)

_EMPTY = "<!---->"
"""It replaces a line of markup alone. As a block of its own, it ends a paragraph or a list."""
_GAP, _JOIN = "\0", "\1"
"""These placeholders stand for markup that separates words, and for markup that does not."""
_PREFIX = re.compile(CONTAINERS)
_INDENT = re.compile(r"[ \t]*+")
_HEADING = re.compile(r"h[1-6]", re.IGNORECASE)
_MAX_INDENT = 3
"""One more space would make a code block."""


@dataclass(frozen=True)
class Unwrapped:
    lines: Sequence[str]
    breaks: frozenset[int] = frozenset()
    """The lines that a tag separates from the line before."""
    elements: tuple[Element, ...] = ()
    """The elements, in the order in which they open."""


@dataclass
class _OpenElement:
    end: int
    indent: int
    """The column to which its tags and its text are moved."""
    margin: int | None = None
    """The least indentation of its text so far."""


def unwrap(lines: Sequence[str]) -> Unwrapped:
    """Return the lines without their structural tags and comments, and where those were."""
    text = "\n".join(lines)
    found = list(marks(text)) if "<" in text else []
    if not found:
        return Unwrapped(lines)
    starts = line_offsets(lines)
    closes = _pairs(found)
    paired = {*closes, *closes.values()}
    untagged = _replace_marks(text, [(mark, _GAP) for mark in found]).split("\n")
    elements = []
    removed = []
    leading: dict[int, Element] = {}
    for mark in found:
        first, last = bisect_right(starts, mark.start), bisect_right(starts, closes.get(mark, mark).end - 1)
        element = Element(first, last, mark.name if mark in closes else "", mark.attributes)
        if element.name or last > first:
            elements.append(element)
        if _is_structure(mark, mark in paired) or last > first or _has_no_prose(untagged[last - 1]):
            is_inline = mark.role == "hidden" or mark.name.lower() in _PHRASING
            removed.append((mark, _JOIN if is_inline else _GAP))
        if element.name and first not in leading and _INDENT.fullmatch(text, starts[first - 1], mark.start):
            leading[first] = element
    dedented = _dedented(_replace_marks(text, removed).split("\n"), leading)
    return _without_placeholders(dedented, elements)


def _without_placeholders(lines: Sequence[str], elements: Sequence[Element]) -> Unwrapped:
    """Turn the placeholders into spaces, paragraph breaks and, for `<h1>` to `<h6>`, Markdown headings."""
    heading_levels = {
        element.start: int(element.name[1])
        for element in elements
        if _HEADING.fullmatch(element.name) and element.start == element.end
    }
    written = []
    breaks = set()
    for number, line in enumerate(lines, 1):
        rest = _PREFIX.sub("", line, count=1)
        prefix, rest = line.removesuffix(rest), rest.strip()
        if rest.startswith(_GAP):
            breaks.add(number)
        if rest.endswith(_GAP):
            breaks.add(number + 1)
        if _GAP in rest or _JOIN in rest:
            is_heading = number in heading_levels and rest.startswith(_GAP)
            marker = "#" * heading_levels[number] + " " if is_heading else ""
            rest = rest.replace(_GAP, " ").replace(_JOIN, "").strip()
            line = prefix + (marker + rest if rest else _EMPTY)
        written.append(line)
    return Unwrapped(written, frozenset(breaks), tuple(elements))


def _pairs(found: Sequence[Mark]) -> dict[Mark, Mark]:
    """Return the closing tag of each opening tag that has one."""
    waiting: dict[str, list[Mark]] = {}
    closes = {}
    for mark in found:
        opened = waiting.setdefault(mark.name.lower(), [])
        if mark.role == "open":
            opened.append(mark)
        elif mark.role == "close" and opened:
            closes[opened.pop()] = mark
    return closes


def _is_structure(mark: Mark, paired: bool) -> bool:
    """Return False for a tag within a sentence, such as `<b>` or that in `git push <remote>`."""
    name = mark.name.lower()
    is_block = name in block_names or name in RAW_NAMES
    return mark.role == "hidden" or is_block or (paired and name not in _PHRASING)


def _replace_marks(text: str, placeholders: Sequence[tuple[Mark, str]]) -> str:
    """Replace each mark by its placeholder, keeping its line breaks."""
    kept, position = [], 0
    for mark, placeholder in placeholders:
        kept += [text[position : mark.start], placeholder, "\n" * text.count("\n", mark.start, mark.end)]
        position = mark.end
    return "".join(kept) + text[position:]


def _has_no_prose(line: str) -> bool:
    return not line.strip(f"{_GAP} \t>-*+.)0123456789")


def _dedented(lines: Sequence[str], leading: dict[int, Element]) -> list[str]:
    """Move each element's text out to the column of its tag. `leading` has the tags that open a line."""
    levels: list[_OpenElement] = []
    moved = []
    for number, line in enumerate(lines, 1):
        rest = line.lstrip(" \t")
        indent = len(line[: len(line) - len(rest)].expandtabs(4))
        if levels and rest:
            level, is_markup = levels[-1], rest.startswith((_GAP, _JOIN))
            if not is_markup:
                level.margin = indent if level.margin is None else min(level.margin, indent)
            closes = is_markup and level.end == number
            extra = 0 if closes or level.margin is None else max(indent - level.margin, 0)
            indent = level.indent + extra
            indent = min(indent, levels[0].indent + _MAX_INDENT) if is_markup else indent
            line = " " * indent + rest
        while levels and levels[-1].end <= number:
            levels.pop()
        if number in leading and leading[number].end > number:
            levels.append(_OpenElement(leading[number].end, indent))
        moved.append(line)
    return moved
