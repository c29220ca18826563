"""Which file each line goes to, and which lines a file needs a copy of."""

from collections.abc import Iterable, Sequence

from total_recall_hook.markdown.directives import directives
from total_recall_hook.markdown.links import Links
from total_recall_hook.sections.layout import Layout, items
from total_recall_hook.split.moves import Move


class Homes:
    def __init__(self, layout: Layout, links: Links, moves: Sequence[Move]) -> None:
        self._layout, self._original = layout, layout.document.path
        self.of = dict.fromkeys(layout.lines, self._original)
        self._copies: dict[str, set[int]] = {}
        self._unwrapped: set[int] = set()
        for move in moves:
            self.of |= dict.fromkeys(move.lines - layout.fixed, move.path)
        for frame in layout.frames:
            inside = self._homes_of(range(frame.start + 1, frame.end))
            self._share([frame.start, frame.end], inside)
        for table in (block for block in layout.blocks if block.kind == "table"):
            header, *rows = items(table)
            self._share(header, self._homes_of(row[0] for row in rows))
        self._place_definitions(links)
        for comment in directives(layout.document):
            if comment.line in layout.fixed and comment.codes and (block := layout.block_at(comment.line)):
                for move in moves:
                    self.copy(range(block.start, block.end + 1), move.path)

    def own(self, path: str) -> list[int]:
        return [line for line, home in self.of.items() if home == path]

    def copied(self, path: str) -> list[int]:
        return sorted(line for line in self._copies.get(path, ()) if self.of[line] != path)

    def lines(self, path: str) -> list[int]:
        return sorted([*self.own(path), *self.copied(path)])

    def is_unwrapped(self, line: int, path: str) -> bool:
        """Whether it is copied out of a list or a quote, and has to lose their marks."""
        return line in self._unwrapped and self.of[line] != path

    def keep(self, lines: Iterable[int]) -> None:
        self.of |= dict.fromkeys(lines, self._original)

    def copy(self, lines: Iterable[int], path: str) -> None:
        self._copies.setdefault(path, set()).update(lines)

    def _place_definitions(self, links: Links) -> None:
        """A footnote may itself use a link or another footnote, so those that it uses follow it."""
        uses = list(links.uses())
        users: dict[range, list[str]] = {}
        for _ in range(3):
            users = {}
            for line, definition in uses:
                lines = range(definition.start, definition.end + 1)
                holders = [self.of[line], *(path for path, copies in self._copies.items() if line in copies)]
                users.setdefault(lines, []).extend(holders)
                self._unwrapped.update(lines if definition.nested else ())
            for lines, paths in users.items():
                for copies in self._copies.values():
                    copies.difference_update(lines)
                self._share(lines, list(dict.fromkeys(paths)), can_move=lines[0] not in self._unwrapped)

    def _share(self, lines: Sequence[int], users: Sequence[str], *, can_move: bool = True) -> None:
        """The lines go to one of the files that need them, and the others get copies."""
        if users and can_move:
            home = self.of[lines[0]]
            self.of |= dict.fromkeys(lines, home if home in users else users[0])
        for path in users:
            self.copy(lines, path)

    def _homes_of(self, lines: Iterable[int]) -> list[str]:
        filled = (line for line in lines if self._layout.document.lines[line - 1].strip())
        return list(dict.fromkeys(self.of[line] for line in filled))
