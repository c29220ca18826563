"""The bytes of each file: the original's own lines, with only what it takes to make a finished file."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from total_recall_hook.markdown.blocks import Block
from total_recall_hook.markdown.document import Document, lines_of, with_mark_of
from total_recall_hook.markdown.links import Links, written_headings
from total_recall_hook.markdown.markup import CONTAINERS
from total_recall_hook.pipeline.project import Project
from total_recall_hook.sections.cuts import title_of
from total_recall_hook.sections.headings import has_remark, is_numbered, unnumbered
from total_recall_hook.sections.layout import Layout
from total_recall_hook.split.homes import Homes
from total_recall_hook.split.moves import Move
from total_recall_hook.split.places import Route
from total_recall_hook.split.pointers import pointers
from total_recall_hook.split.relink import Change, Relinker
from total_recall_hook.split.wording import heading_text, is_heading_of, opening, outermost

_HASHES = re.compile(r"( {0,3})#{1,6}(?=[ \t\xa0]|\r|\n|$)")
_BARE_NUMBER = re.compile(r" {0,3}#+ [^\w*_`\[<~]*+[^\W_]")
_LABEL = re.compile(r"\s*(\*\*|__)(.+)\1[ \t]*")
_DEEPEST = 6


@dataclass(frozen=True)
class Target:
    move: Move
    route: Route
    front_matter: Sequence[str] = ()
    before: bytes | None = None
    """The file as it is, if there is one."""
    base: bytes | None = None
    """What the part is added to. That is `before`, unless a killed run may have added the part already."""
    document: Document | None = None
    """Of `base`."""


@dataclass(frozen=True)
class Draft:
    path: str
    before: bytes | None
    content: bytes
    lines: list[int]
    changes: list[Change]
    """Rewritten links, by their line in the original."""
    copied: list[int]
    """Lines that another file has too."""
    pointer: str | None = None
    """What the original has in its place."""


@dataclass
class _Shape:
    """How one file differs from the lines that it is given."""

    above: dict[int, list[str]] = field(default_factory=dict)
    """New lines, by the line of the original that they go before."""
    levels: dict[int, int] = field(default_factory=dict)
    """The new depth of headings, by their first line."""
    title: str | None = None
    """The text of a heading that is added at its top."""


class Composer:
    def __init__(
        self,
        project: Project,
        layout: Layout,
        source: bytes,
        targets: Sequence[Target],
        *,
        rebase_imports: bool,
    ) -> None:
        self._layout, self._document, self._source = layout, layout.document, source
        self._lines = lines_of(source)
        self._targets = {target.move.path: target for target in targets}
        links = Links(self._document)
        self._homes = Homes(layout, links, [target.move for target in targets])
        self._shapes = {path: _Shape() for path in (self._document.path, *self._targets)}
        self._pointers: dict[str, str] = {}
        for target in targets:
            self._shape(target)
        headings = {path: self._headings(path) for path in self._shapes}
        self.relinker = Relinker(project, self._document, links, self._homes.of, headings, rebase_imports)

    def drafts(self) -> list[Draft]:
        """The original first."""
        return list(map(self._draft, self._shapes))

    def _shape(self, target: Target) -> None:
        move, shape = target.move, self._shapes[target.move.path]
        first = opening(self._layout, move.lines)
        sections = outermost(self._layout, move.lines)
        # A heading with a remark, such as "C++ (add-on)", is too narrow to stand over other sections.
        is_titled = first and is_heading_of(first, move.title) and self._can_be_title(first.heading)
        is_titled = is_titled and first and (len(sections) == 1 or not has_remark(first.heading.text))
        depth = _chapter_depth(target.document) if target.document else 2
        for section in sections:
            top = 1 if section is first and is_titled and target.document is None else depth
            for block in self._layout.within(section.lines):
                if block.level and block.start in move.lines:
                    shape.levels[block.start] = min(
                        top + max(block.level - section.heading.level, 0), _DEEPEST
                    )
        if target.document is None and not is_titled:
            shape.title, shape.above[0] = move.title, [f"# {heading_text(move.title)}"]
        elif (
            target.document and not first and Layout(target.document).chapters
        ):  # Or its last would cover it.
            above = (s.heading.text for s in reversed(self._layout.sections) if min(move.lines) in s.lines)
            shape.title = next(above, move.title)
            shape.above[0] = [f"{'#' * depth} {heading_text(shape.title)}"]
        for pointer in pointers(self._layout, move, target.route):
            self._pointers.setdefault(move.path, pointer.text)
            self._homes.keep(move.lines.intersection(pointer.rules))
            line = self._keep_heading(pointer.section.heading) if pointer.section else pointer.line
            self._shapes[self._document.path].above.setdefault(line, []).append(pointer.text)

    def _keep_heading(self, heading: Block) -> int:
        """Returns the line before which the pointer goes."""
        if not self._can_be_title(heading):
            return heading.start
        self._homes.copy(range(heading.start, heading.end + 1), self._document.path)
        return heading.end + 1

    def _can_be_title(self, heading: Block) -> bool:
        line = self._document.lines[heading.start - 1]
        return not heading.closes and bool(
            _HASHES.match(line) or _LABEL.fullmatch(line) or heading.end > heading.start
        )

    def _headings(self, path: str) -> list[tuple[int, str]]:
        """All that the file will have, each with its line in the original, or 0."""
        target, shape = self._targets.get(path), self._shapes[path]
        lines = set(self._homes.lines(path))
        own = [
            (block.start, unnumbered(block.text) if self._loses_number(block, shape) else block.text)
            for block in written_headings(self._document)
            if block.start in lines
        ]
        there = written_headings(target.document) if target and target.document else []
        return [*((0, block.text) for block in there), *([(0, shape.title)] if shape.title else []), *own]

    def _loses_number(self, heading: Block, shape: _Shape) -> bool:
        """A title does, unless the number is within markup."""
        line = self._document.lines[heading.start - 1]
        return (
            shape.levels.get(heading.start) == 1
            and is_numbered(heading.text)
            and bool(_BARE_NUMBER.match(line))
        )

    def _draft(self, path: str) -> Draft:
        target, shape = self._targets.get(path), self._shapes[path]
        before = target.before if target else self._source
        newline = _ending((lines_of(target.base) if target and target.base else self._lines)[0])
        changes: list[Change] = []
        texts: list[str] = []
        previous, numbers = 0, set(self._homes.lines(path))
        for number in sorted({*numbers, *shape.above}):
            for added in shape.above.get(number, ()):
                _separate(texts, newline)
                texts.append(added + newline)
                previous = -1
            if number in numbers:
                text = self._line(number, path, changes)
                if number != previous + 1 and not self._continues(previous, number):
                    _separate(texts, newline)
                    if not text.strip() and (texts or target):
                        continue
                texts.append(text)
                previous = number
        if target or previous != len(self._lines):
            while texts and not texts[-1].strip():
                texts.pop()
        content = self._whole(target, texts, newline)
        own, copied = self._homes.own(path), self._homes.copied(path)
        return Draft(path, before, content, own, changes, copied, self._pointers.get(path))

    def _whole(self, target: Target | None, texts: list[str], newline: str) -> bytes:
        if target is None:
            return with_mark_of(self._source, "".join(texts))
        while texts and not texts[0].strip():
            del texts[0]
        if target.base is None:
            head, start = [line + newline for line in target.front_matter], b""
        else:
            head, start = lines_of(target.base)[-1:], target.base
            size = len("".join(head))
            _separate(head, newline)
            head, texts = ["".join(head)[size:]], [text.rstrip("\r\n") + newline for text in texts]
        text = "".join([*head, *texts])
        return start + (text if text.endswith(("\r", "\n")) else text + newline).encode()

    def _continues(self, previous: int, number: int) -> bool:
        """Items of one list, rows of one table and link definitions need no empty line between them."""
        if previous < 1:
            return False
        block = self._layout.block_at(number)
        if block is None:
            return bool(self._lines[number - 1].strip()) and self._layout.block_at(previous) is None
        return block.kind in ("list", "table") and block is self._layout.block_at(previous)

    def _line(self, number: int, path: str, changes: list[Change]) -> str:
        text, found = self.relinker.rewritten(number, self._lines[number - 1], path)
        changes += found
        if self._homes.is_unwrapped(number, path):
            return re.sub(f"^{CONTAINERS}", "", text)
        block = self._layout.block_at(number)
        level = self._shapes[path].levels.get(block.start) if block else None
        if block and self._loses_number(block, self._shapes[path]):
            return f"# {unnumbered(text.lstrip(' #'))}"
        return _at_level(text, level, block, number) if block and level and not block.closes else text


def _at_level(text: str, level: int, heading: Block, number: int) -> str:
    """An underlined heading can be no deeper than the second level."""
    if heading.end > heading.start:
        return re.sub("[=-]", "=" if level == 1 else "-", text) if number == heading.end else text
    ending = text[len(text.rstrip("\r\n")) :]
    if hashes := _HASHES.match(text):
        return hashes[1] + "#" * level + text[hashes.end() :]
    label = _LABEL.fullmatch(text.rstrip("\r\n"))
    return f"# {label[2]}{ending}" if label and level == 1 else text


def _chapter_depth(document: Document) -> int:
    title = title_of(document.outline.blocks)
    levels = [heading.level for heading in written_headings(document) if heading is not title]
    return min([*levels, 3]) if levels and min(levels) < _DEEPEST else 2


def _separate(texts: list[str], newline: str) -> None:
    """Or two blocks that were apart would read as one."""
    if texts and not texts[-1].endswith(("\r", "\n")):
        texts[-1] += newline
    if texts and texts[-1].strip():
        texts.append(newline)


def _ending(line: str) -> str:
    return line[len(line.rstrip("\r\n")) :] or "\n"
