"""One instruction file under search, and what is found in it."""

import posixpath
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile
from typing import TYPE_CHECKING

from total_recall_hook.checks.certainty import HERE, Rename
from total_recall_hook.checks.dead_reference.history import PathHistory
from total_recall_hook.checks.dead_reference.places import Places, join
from total_recall_hook.checks.dead_reference.step import Step
from total_recall_hook.checks.finding import Edit
from total_recall_hook.checks.view import View
from total_recall_hook.markdown.document import Document

if TYPE_CHECKING:
    from total_recall_hook.checks.dead_reference.surroundings import Around, Surroundings

_PATH = re.compile(r"(?<![\w./-])[\w./-]*?\w[./]\w[\w./-]*+")
_STARTS_BLOCK = re.compile(r"\s*+(?:[-*+] |\d++[.)] |[#|]|```|$)")
_MOST_LINES = 20


@dataclass(frozen=True)
class Dead:
    line: int
    key: str
    problem: str
    paths: tuple[str, ...] = ()
    """What it stands for, the likeliest first. It is not dead if git ignores one of them."""
    edit: Edit | None = None
    """The edit that would follow a rename. It is made only if `rename` is certain."""
    rename: Rename | None = None
    is_label: bool = False
    """The text of a link, which is only wrong if the link is."""
    never_was: bool = False
    """History knows nothing of it."""


class Page:
    def __init__(self, view: View, document: Document, places: Places, history: PathHistory) -> None:
        self.view, self.document, self.places, self.history = view, document, places, history
        self.folder = posixpath.dirname(document.path)
        self.governed = view.loading.folder(document.path)
        aliases = map(posixpath.dirname, view.discovery.names(document.path))
        self._bases = list(dict.fromkeys((self.folder, self.governed, "", *aliases)))
        self.lacks_proof = False
        """Whether it names a missing path of which history knows nothing."""

    def wants(self, key: str) -> bool:
        return self.view.keys is None or key in self.view.keys

    def readings(self, target: str) -> dict[str, str]:
        """Each path that `target` can mean, with the folder that it is then written from."""
        if target.startswith("/"):
            bases, target = ["", self.governed], target.lstrip("/")
        else:
            bases = self._bases
        return {path: base for base in bases if (path := join(base, target)) is not None}

    def around(self, line: int, column: int, length: int) -> "Around | None":
        """Parses the file, so ask last."""
        return self._surroundings.at(line, column, length)

    def named_before(self, step: Step, target: str) -> bool:
        """Whether the file named it while it was there, so that it was true once."""
        return target in self.history.text_before(step, self.document)

    def stood_before(self, step: Step, line: int) -> bool:
        return self.named_before(step, self.document.lines[line - 1].strip())

    def names(self, new: str, old: str, line: int | None = None) -> bool:
        """Whether the file, or one line, has a path's new name as well as the old."""
        text = self.document.text if line is None else self.document.lines[line - 1]
        found = re.finditer(rf"(?<![\w./-]){re.escape(new.rstrip('/'))}/?(?![\w/-]|\.\w)", text)
        return any(match[0] != old for match in found)

    def tells_of_move(self, step: Step, new: str, old: str, line: int) -> bool:
        """As in "not `old` but `new`", which a repair would turn into nonsense."""
        return self.names(new, old, line) and not self.stood_before(step, line)

    def wording(self, line: int, column: int, length: int, *, any_language: bool = False) -> str | None:
        """Return what the text says about the name at a place, or None if that is not in English.

        That is its paragraph, or its list item with those below it, with its lead-in and its headings.
        """
        from total_recall_hook.markdown.language import is_english, may_be_english

        lines, around = self.document.lines, self.around(line, column, length)
        own = f"{lines[line - 1][:column]} {HERE} {lines[line - 1][column + length :]}"
        above, below = _rest_of_item(lines, line) if around and around.role != "fence" else ([], [])
        context = (*around.headings, around.lead) if around else ()
        text = _PATH.sub(" ", " . ".join((*context, " ".join((*above, own, *below)))))
        return text if any_language or (may_be_english(text) and is_english(self.document)) else None

    def was_true(self, step: Step, new: str, old: str) -> bool:
        """Return whether the file had the old name before the move. One that has both may mean both."""
        return self.named_before(step, old) and not self.names(new, old)

    @cached_property
    def _surroundings(self) -> "Surroundings":
        from total_recall_hook.checks.dead_reference.surroundings import Surroundings

        return Surroundings(self.document)


def _rest_of_item(lines: Sequence[str], line: int) -> tuple[list[str], list[str]]:
    """Return the lines of a paragraph or list item above a line, and those below it with any nested items."""
    first = line
    while first > max(1, line - _MOST_LINES) and not _STARTS_BLOCK.match(lines[first - 1]):
        first -= 1
    depth = _indent(lines[first - 1])
    following = lines[line : line + _MOST_LINES]
    below = takewhile(lambda text: _indent(text) > depth or not _STARTS_BLOCK.match(text), following)
    return list(lines[first - 1 : line - 1]), list(below)


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def key_of(target: str) -> str:
    return posixpath.normpath(target)


def respelled(target: str, base: str, new: str) -> str:
    """The path `new`, written from `base` in the way that `target` is."""
    path = posixpath.relpath(f"/{new}", f"/{base}")
    if target.startswith("/"):
        path = f"/{new}" if path.startswith("../") else f"/{path}"
    elif target.startswith("./") and not path.startswith("../"):
        path = f"./{path}"
    return path + "/" * target.endswith("/")
