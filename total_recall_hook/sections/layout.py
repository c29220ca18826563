"""A file as a tree of sections, and the places where its text may be cut."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from pathlib import PurePosixPath
from typing import NamedTuple

from total_recall_hook.markdown.blocks import Block, Element
from total_recall_hook.markdown.directives import directives
from total_recall_hook.markdown.document import Document
from total_recall_hook.sections.headings import roots

_COMMENT = re.compile(r"\s*+(?:<!--(.{1,200}?)-->|\{/\*(.{1,200}?)\*/\})\s*+")
_OPENS = frozenset({"begin", "start", "off", "disable", "region", "open"})
_CLOSES = frozenset({"end", "stop", "on", "enable", "endregion", "close", "/"})
_MAX_UNCLOSED_MARKERS = 50
_MAX_DEPTH = 20
"""Tags can nest without limit. Those below this depth make no sections."""


@dataclass(frozen=True)
class Section:
    heading: Block
    start: int
    """Its first line, which may be that of a comment or a tag above its heading."""
    end: int
    children: tuple["Section", ...]

    @property
    def lines(self) -> range:
        return range(self.start, self.end + 1)


class UnbreakableSpan(NamedTuple):
    """Lines that make sense only together, such as a list item or a code block."""

    start: int
    end: int
    name: str


class Layout:
    def __init__(self, document: Document) -> None:
        self.document, self.blocks = document, document.outline.blocks
        self.title = _title(self.blocks)
        self.lines = range(1, len(document.lines) + 1)
        self.markers = _marker_pairs(document)
        self._starts = [block.start for block in self.blocks]

    @cached_property
    def frames(self) -> list[Element]:
        """The tags and markers around most of the file. Text that leaves one takes a copy of both ends."""
        whole = self.size(self.lines)
        wide = (pair for pair in self.markers if 2 * self.size(range(pair.start, pair.end)) > whole)
        tags = (
            tag
            for tag in self.document.outline.frames
            if self.document.lines[tag.start - 1].rstrip()[-1:] == ">"
        )
        return [*tags, *wide]

    @cached_property
    def frame_lines(self) -> set[int]:
        return {line for frame in self.frames for line in (frame.start, frame.end)}

    @cached_property
    def own_subject(self) -> set[str]:
        """The stems of the file's name and title, which a split must leave true."""
        name = PurePosixPath(self.document.path).name.partition(".")[0].replace("_", " ")
        return roots(f"{name} {self.title.text if self.title else ''}")

    @cached_property
    def chapters(self) -> tuple[Section, ...]:
        """The outermost sections below the title."""
        headings = [heading for heading in self.document.outline.headings if heading is not self.title]
        starts = [(self._section_start(heading), heading) for heading in headings]
        return self._sections(starts, self._last_line, depth=1)

    @cached_property
    def sections(self) -> list[Section]:
        """The sections at any depth, in file order."""
        return list(_walk(self.chapters))

    @cached_property
    def fixed(self) -> set[int]:
        """The lines that belong to the file itself: its front matter, and its `ignore` comments."""
        alone = {block.start: block.end for block in self.blocks if block.kind == "html"}
        comments = (d.line for d in directives(self.document) if d.last_line is None and d.line in alone)
        lines = {number for start in comments for number in range(start, alone[start] + 1)}
        return lines.union(range(1, self.document.outline.front_matter.end + 1))

    def within(self, lines: range) -> Sequence[Block]:
        """Return the blocks that start on these lines."""
        return self.blocks[bisect_left(self._starts, lines.start) : bisect_left(self._starts, lines.stop)]

    def block_at(self, line: int) -> Block | None:
        above = bisect_right(self._starts, line) - 1
        return self.blocks[above] if above >= 0 and line <= self.blocks[above].end else None

    def size(self, lines: Iterable[int]) -> int:
        """Return the number of characters on these lines, without comments and tags."""
        return sum(self._sizes[number - 1] for number in lines)

    def text(self, lines: Iterable[int]) -> str:
        return "".join(f"{self.document.lines[number - 1]}\n" for number in sorted(lines))

    def parents_left(self, lines: Collection[int]) -> list[Block]:
        """Return the headings that stay, with text of their own, although a subsection is in `lines`."""
        return [
            section.heading
            for section in self.sections
            if section.heading.start not in lines
            if any(inner.heading.start in lines for inner in _walk(section.children))
            if self.within(range(section.heading.end + 1, section.children[0].start))
        ]

    def is_tied(self, line: int) -> bool:
        """Return whether a cut just above this line would break a span."""
        return line in self._span_across

    def broken_span(self, lines: Collection[int]) -> UnbreakableSpan | None:
        """Return the first span that would be broken if these lines were moved, or None."""
        edges = sorted(n for line in lines for n in (line, line + 1) if (n in lines) != (n - 1 in lines))
        for span in filter(None, map(self._span_across.get, edges)):
            last = span.end
            while last > span.start and not self.document.lines[last - 1].strip():
                last -= 1
            moves = {n in lines for n in range(span.start, last + 1) if n not in self.fixed}
            if len(moves) > 1:
                return span
        return None

    @cached_property
    def _sizes(self) -> list[int]:
        markup = {n for b in self.blocks if b.kind == "html" for n in range(b.start, b.end + 1)}
        return [0 if n in markup else len(line.strip()) for n, line in enumerate(self.document.lines, 1)]

    def _spans(self) -> Iterator[UnbreakableSpan]:
        for block in self.blocks:
            if block.kind in ("list", "table") and block.pieces:
                for lines in items(block):
                    yield UnbreakableSpan(lines[0], lines[-1], "item" if block.kind == "list" else "row")
            else:
                yield UnbreakableSpan(
                    block.start, block.end, "code block" if block.kind == "code" else block.kind
                )
        for pair in self.markers:
            if pair not in self.frames:
                yield UnbreakableSpan(pair.start, pair.end, "pair of markers")
        for tag in self.document.outline.elements:
            if tag not in self.frames:
                yield UnbreakableSpan(tag.start, tag.end, f"<{tag.name}>" if tag.name else "comment")

    @cached_property
    def _span_across(self) -> dict[int, UnbreakableSpan]:
        """For each line, the outermost span that ties it to the line above."""
        across: dict[int, UnbreakableSpan] = {}
        reached = 0
        for span in sorted(self._spans(), key=lambda span: (span.start, -span.end)):
            across |= dict.fromkeys(range(max(span.start, reached) + 1, span.end + 1), span)
            reached = max(reached, span.end)
        return across

    @cached_property
    def _last_line(self) -> int:
        """The end of the last section. A remark below a final horizontal rule is in no section."""
        closing = self.blocks[-3:]
        rule = next((n for n, block in enumerate(closing) if block.kind == "hr"), None)
        if rule is not None and all(block.kind in ("paragraph", "html") for block in closing[rule + 1 :]):
            return closing[rule].start - 1
        return len(self.document.lines)

    @cached_property
    def _closing_lines(self) -> set[int]:
        """The lines that close a pair of tags or markers, or open a frame."""
        pairs = (*self.markers, *(element for element in self.document.outline.elements if element.name))
        closing = {pair.end for pair in pairs if pair.end > pair.start}
        return closing | {frame.start for frame in self.frames}

    def _section_start(self, heading: Block) -> int:
        """Return the first line of the comments and tags that introduce a heading."""
        start, lines = heading.start, self.document.lines
        for position in reversed(range(bisect_left(self._starts, start))):
            block = self.blocks[position]
            if block.kind != "html" or block.start in self._closing_lines or block.start in self.fixed:
                break
            follows_text = position and self.blocks[position - 1].end == block.start - 1
            if follows_text and self.blocks[position - 1].kind != "html" and not lines[block.end].strip():
                break
            start = block.start
        return start

    def _sections(self, headings: Sequence[tuple[int, Block]], last: int, depth: int) -> tuple[Section, ...]:
        """Build the tree from each heading and its section's first line. It ends on line `last`."""
        tops: list[int] = []
        for position, (_, heading) in enumerate(headings):
            above = headings[tops[-1]][1] if tops else None
            if not above or (heading.start > above.closes if above.closes else heading.level <= above.level):
                tops.append(position)
        sections = []
        for position, following in pairwise([*tops, len(headings)]):
            start, heading = headings[position]
            end = min(headings[following][0] - 1, last) if following < len(headings) else last
            if heading.closes:
                after = bisect_right(self._starts, heading.closes)
                if after < len(self._starts):
                    end = min(end, self._starts[after] - 1)
            inner = headings[position + 1 : following] if depth < _MAX_DEPTH else []
            sections.append(Section(heading, start, end, self._sections(inner, end, depth + 1)))
        return tuple(sections)


def items(block: Block) -> list[range]:
    """Return the lines of each list item, or of a table's header and each row. Empty ones join the last."""
    header_end = block.start + 1 if block.kind == "table" else block.start
    starts = [piece.start for piece in block.pieces if piece.start > header_end]
    return [range(start, stop) for start, stop in pairwise([block.start, *starts, block.end + 1])]


def _title(blocks: Sequence[Block]) -> Block | None:
    """Return the heading that opens the file, if it outranks all the others."""
    first = next((block for block in blocks if block.kind != "html"), None)
    if not first or not first.level or first.closes:
        return None
    others = [block.level for block in blocks if block.level and not block.closes and block is not first]
    return first if first.level < min(others, default=2) else None


def _marker_pairs(document: Document) -> list[Element]:
    """Return the pairs of comments such as `<!-- BEGIN:notes -->` and `<!-- END:notes -->`."""
    unclosed: list[tuple[int, set[str], bool]] = []
    pairs = []
    for block in document.outline.blocks:
        comment = block.start == block.end and _COMMENT.fullmatch(document.lines[block.start - 1])
        if not comment or block.kind == "code":
            continue
        words = set(re.findall(r"^/|[^\W_]+", (comment[1] or comment[2]).strip().lower()))
        name = words - _OPENS - _CLOSES - {"of"}
        if words & _OPENS or not words & _CLOSES:
            unclosed = [*unclosed[-_MAX_UNCLOSED_MARKERS:], (block.start, name, bool(words & _OPENS))]
            continue
        for position, (line, other, opens) in reversed(list(enumerate(unclosed))):
            if name == other or (opens and (name <= other or other <= name or len(name & other) > 1)):
                pairs.append(Element(line, block.start))
                del unclosed[position]
                break
    return sorted(pairs, key=lambda pair: pair.start)


def _walk(sections: Iterable[Section]) -> Iterator[Section]:
    for section in sections:
        yield section
        yield from _walk(section.children)
