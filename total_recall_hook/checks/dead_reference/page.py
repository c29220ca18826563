"""One instruction file under search, and what is found in it."""

import posixpath
import re
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from total_recall_hook.checks.certainty import Rename
from total_recall_hook.checks.dead_reference.past import Past
from total_recall_hook.checks.dead_reference.places import Places, join
from total_recall_hook.checks.dead_reference.step import Step
from total_recall_hook.checks.finding import Edit
from total_recall_hook.checks.view import View
from total_recall_hook.documents.document import Document

if TYPE_CHECKING:
    from total_recall_hook.documents.surroundings import Around, Surroundings

_PATH = re.compile(r"(?<![\w./-])[\w./-]*?\w[./]\w[\w./-]*+")
_LAST_LATIN_LETTER = "\u024f"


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
    def __init__(self, view: View, document: Document, places: Places, past: Past) -> None:
        self.view, self.document, self.places, self.past = view, document, places, past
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
        return target in self.past.text_before(step, self.document)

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
        """Return what the text says about the name at a place, or None if that is not in English."""
        from total_recall_hook.documents.language import is_english
        from total_recall_hook.documents.links import without_literals

        text = self.document.lines[line - 1]
        if around := self.around(line, column, length):
            rest = without_literals(text)[column + length :]
            text = " ".join((*around.headings[-1:], around.lead, around.before, around.after, rest))
        else:
            text = f"{text[:column]} {text[column + length :]}"
        text = _PATH.sub(" ", text)
        is_latin = not any(letter.isalpha() and letter > _LAST_LATIN_LETTER for letter in text)
        return text if any_language or (is_latin and is_english(self.document)) else None

    def was_true(self, step: Step, new: str, old: str, line: int) -> bool:
        """Return whether the file had the old name before the move, and the line has not the new one too."""
        return self.named_before(step, old) and not self.names(new, old, line)

    @cached_property
    def _surroundings(self) -> "Surroundings":
        from total_recall_hook.documents.surroundings import Surroundings

        return Surroundings(self.document)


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
