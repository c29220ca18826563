"""Markdown with its tags taken off, line for line, so that what they wrap is parsed like any other text.

CommonMark would leave it unread up to the next empty line, and take it for code where it is indented.
"""

import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

from markdown_it.common.html_blocks import block_names

from total_recall_hook.markdown.markup import CONTAINERS, RAW_NAMES, Mark, marks

_PHRASING = frozenset(
    {"a", "abbr", "b", "br", "cite", "code", "del", "em", "font", "i", "img", "ins", "kbd", "mark", "picture"}
    | {"q", "s", "samp", "small", "span", "strong", "sub", "sup", "tt", "u", "var"}
)
HTML_NAMES = _PHRASING | frozenset(block_names)

_EMPTY = "<!---->"
"""Stands for a line of markup alone. It is a block of its own, which ends a paragraph or a list."""
_GAP, _JOIN = "\0", "\1"
"""Stand for markup until a line is put together: markup that parts words, and markup that does not."""
_PREFIX = re.compile(CONTAINERS)
_HEADING = re.compile(r"h([1-6])", re.IGNORECASE)
_DEEPEST = 3
"""One more space makes code."""


@dataclass(frozen=True)
class Element:
    """From a tag to its close, or a comment, which has no name."""

    start: int
    end: int
    name: str = ""
    attributes: str = ""


@dataclass(frozen=True)
class Unwrapped:
    lines: Sequence[str]
    breaks: frozenset[int] = frozenset()
    """The lines that a tag parts from the one before."""
    elements: tuple[Element, ...] = ()
    """In the order that they open."""


@dataclass
class _Level:
    end: int
    indent: int
    """Where the element's tags are put, and so what it holds."""
    margin: int | None = None
    """The least indentation of its text so far."""


def unwrap(lines: Sequence[str]) -> Unwrapped:
    text = "\n".join(lines)
    found = list(marks(text)) if "<" in text else []
    if not found:
        return Unwrapped(lines)
    starts = list(accumulate((len(line) + 1 for line in lines), initial=0))
    closes = _pairs(found)
    paired = {*closes, *closes.values()}
    spans = {
        mark: Element(
            bisect_right(starts, mark.start),
            bisect_right(starts, closes.get(mark, mark).end - 1),
            mark.name if mark in closes else "",
            mark.attributes,
        )
        for mark in found
    }
    elements = [e for mark, e in spans.items() if e.name or e.end > e.start]
    bare = _without(text, [(mark, True) for mark in found]).split("\n")
    taken = [
        (mark, mark.role != "hidden" and mark.name.lower() not in _PHRASING)
        for mark, element in spans.items()
        if _is_structure(mark, mark in paired)
        or element.end > element.start
        or _is_bare(bare[element.end - 1])
    ]
    leading: dict[int, Element] = {}
    for mark, element in spans.items():
        if element.name and element.start not in leading:
            before = _PREFIX.match(text, starts[element.start - 1])
            if before and before.end() == mark.start and not before[0].strip():
                leading[element.start] = element
    depths = {
        e.start: int(depth[1]) for e in elements if (depth := _HEADING.fullmatch(e.name)) and e.start == e.end
    }
    written, breaks = [], set()
    for number, line in enumerate(_dedented(_without(text, taken).split("\n"), leading), 1):
        prefix = _prefix(line)
        rest = line[len(prefix) :].strip()
        breaks |= {number} if rest.startswith(_GAP) else set()
        breaks |= {number + 1} if rest.endswith(_GAP) else set()
        if _GAP in rest or _JOIN in rest:
            marker = "#" * depths[number] + " " if number in depths and rest.startswith(_GAP) else ""
            rest = rest.replace(_GAP, " ").replace(_JOIN, "").strip()
            line = prefix + (marker + rest if rest else _EMPTY)
        written.append(line)
    return Unwrapped(written, frozenset(breaks), tuple(elements))


def _pairs(found: Sequence[Mark]) -> dict[Mark, Mark]:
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
    """As opposed to part of a sentence, such as `<b>` or the placeholder in `git push <remote>`."""
    name = mark.name.lower()
    is_block = name in block_names or name in RAW_NAMES
    return mark.role == "hidden" or is_block or (paired and name not in _PHRASING)


def _without(text: str, taken: Sequence[tuple[Mark, bool]]) -> str:
    """Each mark leaves its line breaks, and a stand-in on its first line."""
    kept, position = [], 0
    for mark, parts_words in taken:
        stand_in = _GAP if parts_words else _JOIN
        kept += [text[position : mark.start], stand_in, "\n" * text.count("\n", mark.start, mark.end)]
        position = mark.end
    return "".join(kept) + text[position:]


def _prefix(line: str) -> str:
    found = _PREFIX.match(line)
    return found[0] if found else ""


def _is_bare(line: str) -> bool:
    return not line.strip(f"{_GAP} \t>-*+.)0123456789")


def _dedented(lines: Sequence[str], leading: dict[int, Element]) -> list[str]:
    """What an element holds is moved out to where its tag stands. `leading` has those that open a line."""
    levels: list[_Level] = []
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
            indent = min(indent, levels[0].indent + _DEEPEST) if is_markup else indent
            line = " " * indent + rest
        while levels and levels[-1].end <= number:
            levels.pop()
        if number in leading and leading[number].end > number:
            levels.append(_Level(leading[number].end, indent))
        moved.append(line)
    return moved
