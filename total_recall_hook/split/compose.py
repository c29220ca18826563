"""Write the bytes of each file: the original's own lines, and only what it takes to make a finished file."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from total_recall_hook.markdown.blocks import Block
from total_recall_hook.markdown.directives import directives
from total_recall_hook.markdown.document import Document, encode_like, line_ending, lines_of
from total_recall_hook.markdown.links import Links, written_headings
from total_recall_hook.markdown.markup import CONTAINERS
from total_recall_hook.sections.headings import has_remark, is_numbered, unnumbered
from total_recall_hook.sections.layout import Layout, items
from total_recall_hook.split.moves import Move, Original, Route, opening_section, outermost_sections
from total_recall_hook.split.relink import LinkChange, Relinker
from total_recall_hook.split.wording import escape_markup, is_heading_of, pointers

_HASHES = re.compile(r"( {0,3})#{1,6}(?=[ \t\xa0]|\r|\n|$)")
_BARE_NUMBER = re.compile(r" {0,3}#+ [^\w*_`\[<~]*+[^\W_]")
_BOLD_LABEL = re.compile(r"\s*(\*\*|__)(.+)\1[ \t]*")
_DEEPEST_LEVEL = 6


@dataclass
class Draft:
    """One file as the split would leave it. All line numbers count in the original."""

    move: Move
    """What the file gets. For the original, it has no lines."""
    before: bytes | None = None
    """The file's bytes, if it exists."""
    route: Route = "itself"
    front_matter: Sequence[str] = ()
    base: bytes | None = None
    """What the part is added to. That is `before`, unless a killed run may have added the part already."""
    existing: Document | None = None
    """The text of `base`."""
    content: bytes = b""
    lines: list[int] = field(default_factory=list)
    copied: list[int] = field(default_factory=list)
    """The lines that it has as copies of another file's."""
    added: dict[int, list[str]] = field(default_factory=dict)
    """New lines, by the line that they go before."""
    levels: dict[int, int] = field(default_factory=dict)
    """The new level of each heading, by its first line."""
    changed_links: list[LinkChange] = field(default_factory=list)
    title: str | None = None
    """The text of a heading that is added at the top of the part."""
    pointer: str | None = None
    """The line that the original has in place of the part."""

    @property
    def path(self) -> str:
        return self.move.path


class _LineOwners:
    """Which file each line goes to, and which lines a file needs a copy of."""

    def __init__(self, original: Original, links: Links, moves: Sequence[Move]) -> None:
        layout = original.layout
        self.owner = dict.fromkeys(layout.lines, original.path)
        self.copies: defaultdict[str, set[int]] = defaultdict(set)
        self.nested: set[int] = set()
        """The link definitions within a list or a quote. They stay there, and a copy loses its marks."""
        for move in moves:
            self.owner |= dict.fromkeys(move.lines - layout.fixed, move.path)
        for frame in layout.frames:
            inside = original.non_blank(range(frame.start + 1, frame.end))
            self._share([frame.start, frame.end], [self.owner[line] for line in inside])
        for table in (block for block in layout.blocks if block.kind == "table"):
            header, *rows = items(table)
            self._share(header, [self.owner[line] for line in original.non_blank(row[0] for row in rows)])
        self._share_definitions(links)
        for comment in directives(original.document):
            block = layout.block_at(comment.line)
            if block and comment.codes and comment.line in layout.fixed:
                for move in moves:
                    self.copies[move.path].update(range(block.start, block.end + 1))

    def _share_definitions(self, links: Links) -> None:
        """Give each link definition and footnote to the files that use it."""
        uses = list(links.uses())
        for _ in range(3):  # A footnote may itself use a link or another footnote, which then follows it.
            users: dict[range, list[str]] = {}
            for line, definition in uses:
                lines = range(definition.start, definition.end + 1)
                holders = (path for path, copies in self.copies.items() if line in copies)
                users.setdefault(lines, []).extend([self.owner[line], *holders])
                if definition.nested:
                    self.nested.update(lines)
            for lines, paths in users.items():
                for copies in self.copies.values():
                    copies.difference_update(lines)
                self._share(lines, paths)

    def _share(self, lines: Sequence[int], users: Sequence[str]) -> None:
        """Give the lines to one of the files that need them, and copies to the others."""
        if users and lines[0] not in self.nested:
            owner = self.owner[lines[0]]
            self.owner |= dict.fromkeys(lines, owner if owner in users else users[0])
        for path in users:
            self.copies[path].update(lines)


class Composer:
    def __init__(self, original: Original, parts: Sequence[Draft], *, rebase_imports: bool) -> None:
        """Fill in the parts, and a draft of the original, which comes first in `drafts`."""
        self._original, self._layout = original, original.layout
        self._lines = lines_of(original.content)
        self._rest = Draft(Move(frozenset(), path=original.path), original.content)
        self.drafts = [self._rest, *parts]
        links = Links(original.document)
        self._owners = _LineOwners(original, links, [part.move for part in parts])
        for part in parts:
            self._plan_headings(part)
            self._plan_pointers(part)
        owner = self._owners.owner
        for draft in self.drafts:
            draft.lines = [line for line in owner if owner[line] == draft.path]
            draft.copied = sorted(self._owners.copies[draft.path].difference(draft.lines))
        headings = {draft.path: self._headings(draft) for draft in self.drafts}
        self.relinker = Relinker(original, links, owner, headings, rebase_imports)
        for draft in self.drafts:
            draft.content = self._content(draft)

    def _plan_headings(self, draft: Draft) -> None:
        """Decide a part's title, and the new level of each of its headings."""
        layout, move, existing = self._layout, draft.move, draft.existing
        first, sections = opening_section(layout, move.lines), outermost_sections(layout, move.lines)
        has_own_title = (
            first is not None
            and is_heading_of(first, move.title)
            and self._can_be_title(first.heading)
            # A heading with a remark, such as "C++ (add-on)", is too narrow to stand over other sections.
            and (len(sections) == 1 or not has_remark(first.heading.text))
        )
        depth = _chapter_level(existing) if existing else 2
        for section in sections:
            top = 1 if section is first and has_own_title and not existing else depth
            for block in layout.within(section.lines):
                if block.level and block.start in move.lines:
                    below = max(block.level - section.heading.level, 0)
                    draft.levels[block.start] = min(top + below, _DEEPEST_LEVEL)
        if not existing and not has_own_title:
            draft.title = move.title
            draft.added[0] = [f"# {escape_markup(draft.title)}"]
        elif existing and not first and Layout(existing).chapters:
            # With no heading of its own, the text would fall under the file's last one.
            above = (s.heading.text for s in reversed(layout.sections) if min(move.lines) in s.lines)
            draft.title = next(above, move.title)
            draft.added[0] = [f"{'#' * depth} {escape_markup(draft.title)}"]

    def _plan_pointers(self, draft: Draft) -> None:
        move, rest = draft.move, self._rest
        for pointer in pointers(self._layout, move, draft.route):
            draft.pointer = draft.pointer or pointer.text
            self._owners.owner |= dict.fromkeys(move.lines.intersection(pointer.rules), rest.path)
            line, heading = pointer.line, pointer.heading
            if heading and self._can_be_title(heading):
                self._owners.copies[rest.path].update(range(heading.start, heading.end + 1))
                line = heading.end + 1
            rest.added.setdefault(line, []).append(pointer.text)

    def _can_be_title(self, heading: Block) -> bool:
        line = self._original.document.lines[heading.start - 1]
        is_underlined = heading.end > heading.start
        return not heading.closes and bool(
            is_underlined or _HASHES.match(line) or _BOLD_LABEL.fullmatch(line)
        )

    def _headings(self, draft: Draft) -> list[tuple[int, str]]:
        """Return every heading that a file will have, with its line in the original or else 0."""
        lines = {*draft.lines, *draft.copied}
        headings = [(0, block.text) for block in written_headings(draft.existing)] if draft.existing else []
        if draft.title:
            headings.append((0, draft.title))
        for block in written_headings(self._original.document):
            if block.start in lines:
                text = unnumbered(block.text) if self._loses_number(block, draft) else block.text
                headings.append((block.start, text))
        return headings

    def _loses_number(self, heading: Block, draft: Draft) -> bool:
        """Return whether a numbered heading becomes a title. A number within markup is kept."""
        line = self._original.document.lines[heading.start - 1]
        is_title = draft.levels.get(heading.start) == 1
        return is_title and is_numbered(heading.text) and bool(_BARE_NUMBER.match(line))

    def _content(self, draft: Draft) -> bytes:
        existing = lines_of(draft.base or b"")
        newline = line_ending((existing or self._lines)[0]) or "\n"
        texts = self._body(draft, newline)
        if draft is self._rest:
            return encode_like(self._original.content, "".join(texts))
        while texts and not texts[0].strip():
            del texts[0]
        if draft.base:
            _separate(existing, newline)
            return encode_like(draft.base, "".join(existing + [t.rstrip("\r\n") + newline for t in texts]))
        text = "".join([line + newline for line in draft.front_matter] + texts)
        return (text if line_ending(text) else text + newline).encode()

    def _body(self, draft: Draft, newline: str) -> list[str]:
        """Return a file's lines, with an empty line wherever two were not neighbours in the original."""
        is_part, numbers = draft is not self._rest, {*draft.lines, *draft.copied}
        texts: list[str] = []
        previous = 0
        for number in sorted({*numbers, *draft.added}):
            for added in draft.added.get(number, ()):
                _separate(texts, newline)
                texts.append(added + newline)
                previous = -1
            if number in numbers:
                text = self._line(number, draft)
                if number != previous + 1 and not self._continues(previous, number):
                    _separate(texts, newline)
                    if not text.strip() and (texts or is_part):
                        continue
                texts.append(text)
                previous = number
        if is_part or previous != len(self._lines):
            while texts and not texts[-1].strip():
                texts.pop()
        return texts

    def _continues(self, previous: int, number: int) -> bool:
        """Return whether two lines are items of one list, rows of one table, or link definitions."""
        if previous < 1:
            return False
        block = self._layout.block_at(number)
        if block is None:
            return bool(self._lines[number - 1].strip()) and self._layout.block_at(previous) is None
        return block.kind in ("list", "table") and block is self._layout.block_at(previous)

    def _line(self, number: int, draft: Draft) -> str:
        """Return a line of the original as it has to read in this file."""
        text, changes = self.relinker.rewritten(number, self._lines[number - 1], draft.path)
        draft.changed_links += changes
        if number in self._owners.nested and self._owners.owner[number] != draft.path:
            return re.sub(f"^{CONTAINERS}", "", text)
        block = self._layout.block_at(number)
        if not (block and block.start in draft.levels):
            return text
        if self._loses_number(block, draft):
            return f"# {unnumbered(text.lstrip(' #'))}"
        return text if block.closes else _at_level(text, draft.levels[block.start], block, number)


def _at_level(text: str, level: int, heading: Block, number: int) -> str:
    """Return a line of a heading at another level. An underlined heading is at most at the second."""
    if heading.end > heading.start:
        return re.sub("[=-]", "=" if level == 1 else "-", text) if number == heading.end else text
    if hashes := _HASHES.match(text):
        return hashes[1] + "#" * level + text[hashes.end() :]
    label = _BOLD_LABEL.fullmatch(text.rstrip("\r\n"))
    return f"# {label[2]}{line_ending(text)}" if label and level == 1 else text


def _chapter_level(document: Document) -> int:
    title = Layout(document).title
    levels = [heading.level for heading in written_headings(document) if heading is not title]
    return min([*levels, 3]) if levels and min(levels) < _DEEPEST_LEVEL else 2


def _separate(texts: list[str], newline: str) -> None:
    """End the lines with an empty one, so that two blocks that were apart do not read as one."""
    if texts and not line_ending(texts[-1]):
        texts[-1] += newline
    if texts and texts[-1].strip():
        texts.append(newline)
