"""A file as sections, and the places where its text may be parted."""

from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from total_recall_hook.markdown.blocks import Block
from total_recall_hook.markdown.directives import directives
from total_recall_hook.markdown.document import Document
from total_recall_hook.markdown.markers import marked
from total_recall_hook.markdown.unwrapping import Element
from total_recall_hook.sections.cuts import title_of


@dataclass(frozen=True)
class Section:
    heading: Block
    start: int
    """With the comments and tags that announce it."""
    end: int
    children: tuple["Section", ...]

    @property
    def lines(self) -> range:
        return range(self.start, self.end + 1)


class Bond(NamedTuple):
    """Lines that only mean what they do together."""

    start: int
    end: int
    name: str


class Layout:
    def __init__(self, document: Document) -> None:
        self.document, self.blocks = document, document.outline.blocks
        self.title = title_of(self.blocks)
        self.lines = range(1, len(document.lines) + 1)
        self.markers = marked(document)
        self._starts = [block.start for block in self.blocks]

    @cached_property
    def frames(self) -> list[Element]:
        """Tags and markers around most of the file. Text may leave one, and takes a copy of both its ends."""
        whole = self.size(self.lines)
        wide = (pair for pair in self.markers if 2 * self.size(range(pair.start, pair.end)) > whole)
        tags = (
            tag
            for tag in self.document.outline.frames
            if self.document.lines[tag.start - 1].rstrip()[-1:] == ">"
        )
        return [*tags, *wide]

    @cached_property
    def chapters(self) -> tuple[Section, ...]:
        """The outermost sections below the title."""
        headings = [heading for heading in self.document.outline.headings if heading is not self.title]
        return self._sections([(self._announced(heading), heading) for heading in headings], self._last_line)

    @cached_property
    def sections(self) -> list[Section]:
        """At any depth, in the order of the file."""
        return list(_walk(self.chapters))

    @cached_property
    def fixed(self) -> set[int]:
        """The lines that belong to the file itself: its front matter, and its `ignore` comments."""
        alone = {block.start: block.end for block in self.blocks if block.kind == "html"}
        comments = (d.line for d in directives(self.document) if d.last_line is None and d.line in alone)
        lines = {number for start in comments for number in range(start, alone[start] + 1)}
        return lines.union(range(1, self.document.outline.front_matter.end + 1))

    def within(self, lines: range) -> Sequence[Block]:
        return self.blocks[bisect_left(self._starts, lines.start) : bisect_left(self._starts, lines.stop)]

    def block_at(self, line: int) -> Block | None:
        above = bisect_right(self._starts, line) - 1
        return self.blocks[above] if above >= 0 and line <= self.blocks[above].end else None

    def size(self, lines: Iterable[int]) -> int:
        """In characters, without comments and tags."""
        return sum(self._sizes[number - 1] for number in lines)

    def text(self, lines: Iterable[int]) -> str:
        return "".join(f"{self.document.lines[number - 1]}\n" for number in sorted(lines))

    def torn(self, lines: Collection[int]) -> Bond | None:
        """The first bond that would break if these lines left."""
        edges = sorted(n for line in lines for n in (line, line + 1) if (n in lines) != (n - 1 in lines))
        for bond in (self._bonds[number] for edge in edges for number in self._across.get(edge, ())):
            last = max(
                n
                for n in range(bond.start, bond.end + 1)
                if n == bond.start or self.document.lines[n - 1].strip()
            )
            inner = (n for n in range(bond.start, last + 1) if n not in self.fixed)
            if len({number in lines for number in inner}) > 1:
                return bond
        return None

    @cached_property
    def _sizes(self) -> list[int]:
        markup = {n for b in self.blocks if b.kind == "html" for n in range(b.start, b.end + 1)}
        return [0 if n in markup else len(line.strip()) for n, line in enumerate(self.document.lines, 1)]

    @cached_property
    def _bonds(self) -> list[Bond]:
        bonds = []
        for block in self.blocks:
            if block.kind in ("list", "table") and block.pieces:
                name = "item" if block.kind == "list" else "row"
                bonds += [Bond(lines[0], lines[-1], name) for lines in items(block)]
            else:
                bonds.append(
                    Bond(block.start, block.end, "code block" if block.kind == "code" else block.kind)
                )
        bonds += [Bond(e.start, e.end, "pair of markers") for e in self.markers if e not in self.frames]
        elements = (element for element in self.document.outline.elements if element not in self.frames)
        return bonds + [Bond(e.start, e.end, f"<{e.name}>" if e.name else "comment") for e in elements]

    @cached_property
    def _across(self) -> dict[int, list[int]]:
        """For each line, the outermost few bonds that tie it to the one above."""
        across: dict[int, list[int]] = {}
        reached = 0
        for number, bond in sorted(enumerate(self._bonds), key=lambda pair: (pair[1].start, -pair[1].end)):
            for line in range(max(bond.start, reached) + 1, bond.end + 1):
                across.setdefault(line, []).append(number)
            reached = max(reached, bond.end)
        return across

    @cached_property
    def _last_line(self) -> int:
        """A remark below a last rule, such as a date, is about the whole file."""
        closing = self.blocks[-3:]
        rule = next((n for n, block in enumerate(closing) if block.kind == "hr"), None)
        if rule is not None and all(block.kind in ("paragraph", "html") for block in closing[rule + 1 :]):
            return closing[rule].start - 1
        return len(self.document.lines)

    @cached_property
    def _ends(self) -> set[int]:
        """The lines that close something, or open a frame."""
        pairs = (*self.markers, *(element for element in self.document.outline.elements if element.name))
        closing = {pair.end for pair in pairs if pair.end > pair.start}
        return closing | {frame.start for frame in self.frames}

    def _announced(self, heading: Block) -> int:
        start, lines = heading.start, self.document.lines
        for position in reversed(range(bisect_left(self._starts, start))):
            block = self.blocks[position]
            if block.kind != "html" or block.start in self._ends or block.start in self.fixed:
                break
            follows_text = position and self.blocks[position - 1].end == block.start - 1
            if follows_text and self.blocks[position - 1].kind != "html" and not lines[block.end].strip():
                break
            start = block.start
        return start

    def _sections(self, headings: Sequence[tuple[int, Block]], last: int) -> tuple[Section, ...]:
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
                end = min([end, *(line - 1 for line in self._starts[after : after + 1])])
            sections.append(
                Section(heading, start, end, self._sections(headings[position + 1 : following], end))
            )
        return tuple(sections)


def items(block: Block) -> list[range]:
    """A list's items, or a table's header and then its rows. One with no prose goes with the one above."""
    starts = [piece.start for piece in block.pieces if piece.start > block.start + (block.kind == "table")]
    return [range(start, stop) for start, stop in pairwise([block.start, *starts, block.end + 1])]


def _walk(sections: Iterable[Section]) -> Iterator[Section]:
    for section in sections:
        yield section
        yield from _walk(section.children)
