"""What tags mean for a file's outline: some stand for headings, and some only wrap its sections."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate

from total_recall_hook.markdown.blocks import Block, Element, Piece
from total_recall_hook.markdown.unwrapping import HTML_NAMES

_LABEL_ATTRIBUTE = re.compile(r"""\b(?:title|name|label|topic|id)\s*=\s*["']([^"'\n]+)""", re.IGNORECASE)
_CAPTIONS = ("summary", "title", "name", "legend")
_WORD_BREAK = re.compile(r"[\s_:.-]+|(?<=[a-z])(?=[A-Z][a-z])")
_MAX_LEVEL = 6


class TagSections:
    def __init__(self, blocks: Sequence[Block], elements: Sequence[Element]) -> None:
        self._blocks, self._elements = blocks, elements
        self._starts = [block.start for block in blocks]
        self._sizes = list(accumulate((0 if b.level else len(b.text) for b in blocks), initial=0))
        self._headings = [block for block in blocks if block.level]
        self._heading_starts = [block.start for block in self._headings]
        opening = {block.start for block in blocks if block.kind in ("html", "paragraph")}
        self._captions = {e.start for e in elements if e.name.lower() in _CAPTIONS and e.start == e.end}
        self._sections = [
            e for e in elements if e.name and e.end > e.start and e.start in opening and self._size(e)
        ]

    def frames(self) -> list[Element]:
        """Return the tags on lines of their own that wrap most of the file, and not one section."""
        alone = {block.start for block in self._blocks if block.kind == "html"}
        starts = [e.start for e in self._sections]
        shared = Counter(line for e in self._elements for line in {e.start, e.end})
        frames: list[Element] = []
        for position, element in enumerate(self._sections):
            if 2 * self._size(element) <= self._sizes[-1]:
                continue
            if not all(line in alone and shared[line] == 1 for line in (element.start, element.end)):
                break
            if frames and element.end > frames[-1].end:
                break
            inner = bisect_left(starts, element.end) - position - 1
            headings = len(_within(self._heading_starts, element))
            has_sibling = position > len(frames) or position + inner + 1 < len(starts)
            is_whole_file = not has_sibling and len(self._headings) - headings <= 1
            if not is_whole_file and max(inner, headings) < 2:
                break
            frames.append(element)
        return frames[:_MAX_LEVEL]

    def with_headings(self) -> list[Block]:
        """Return the blocks, with a heading for each tag that names a section."""
        found = self._tag_headings()
        blocks = []
        for block in self._blocks:
            heading = found.pop(block.start, None)
            if heading:
                blocks.append(heading)
            if not heading or (block.pieces and block.pieces != heading.pieces):
                blocks.append(block)
        return blocks

    def _tag_headings(self) -> dict[int, Block]:
        """Return the tags that name a section, by line. Those under a written heading do not count."""
        levels = [block.level for block in self._headings[1:]]
        title = next((b for b in self._headings[:1] if b.level < min(levels, default=_MAX_LEVEL)), None)
        top = min(levels, default=title.level + 1 if title else 2)
        repeats = Counter(e.name.lower() for e in self._sections)
        found: dict[int, Block] = {}
        open_elements: list[Element] = []
        open_sections: list[Element] = []
        headed_until = title.start if title else 0
        events: list[Block | Element] = [*self._sections, *(b for b in self._headings if b is not title)]
        for event in sorted(events, key=lambda event: event.start):
            for stack in (open_elements, open_sections):
                while stack and stack[-1].end < event.start:
                    stack.pop()
            if isinstance(event, Block):
                headed_until = max(
                    headed_until, open_elements[-1].end if open_elements else self._blocks[-1].end
                )
                continue
            open_elements.append(event)
            if event.start <= headed_until or self._size(event) == self._sizes[-1]:
                continue
            heading = self._heading(event, repeats[event.name.lower()] > 1)
            if heading and heading.start not in found:
                level = min(max(top, 2) + len(open_sections), _MAX_LEVEL)
                found[heading.start] = replace(heading, kind="heading", level=level, closes=event.end)
                open_sections.append(event)
        return found

    def _heading(self, element: Element, repeated: bool) -> Block | None:
        """Return a tag's heading: its caption, else an attribute, else its name if unique."""
        position = bisect_left(self._starts, element.start)
        opening = next((b for b in self._blocks[position : position + 2] if b.pieces), None)
        if opening and opening.level:
            return None
        if opening and opening.start == opening.end and opening.start in self._captions:
            return opening
        label = _LABEL_ATTRIBUTE.search(element.attributes)
        if not label and (repeated or element.name.lower() in HTML_NAMES):
            return None
        text = _WORD_BREAK.sub(" ", label[1] if label else element.name).strip()
        line = element.start
        return Block("heading", line, line, (Piece(line, line, text, text),))

    def _size(self, element: Element) -> int:
        """Return how many characters of prose an element holds."""
        blocks = _within(self._starts, element)
        return self._sizes[blocks.stop] - self._sizes[blocks.start]


def _within(starts: Sequence[int], element: Element) -> range:
    """Return the positions of those sorted lines that lie in the element."""
    return range(bisect_left(starts, element.start), bisect_right(starts, element.end))
