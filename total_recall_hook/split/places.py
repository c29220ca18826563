"""Where the parts of a file go, so that the agents that load the file find them."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count, dropwhile, takewhile
from typing import Literal

from total_recall_hook.agents import parts
from total_recall_hook.agents.kinds import is_instruction, kind_of
from total_recall_hook.agents.loading import Loading
from total_recall_hook.config.settings import Kind
from total_recall_hook.files import relative_to
from total_recall_hook.markdown.document import Document
from total_recall_hook.pipeline.project import Project
from total_recall_hook.text.vocabulary import EMPTY
from total_recall_hook.text.words import MAX_PHRASE_WORDS, singular, words

Route = Literal["itself", "import", "pointer"]
"""How an agent comes to a part: by where the part is, or by a line that is left in the original."""

_NAME_BYTES = 60
_REFERENCES = "docs/agents"
_FOLDER = re.compile(r"([^*?\[\]{}!,]+)/\*\*(?:/\*)?")


class NoPlaceError(Exception):
    """The message says why the parts cannot be written, and what to do."""


@dataclass(frozen=True)
class Place:
    folder: str
    suffix: str = ".md"


class Places:
    def __init__(self, project: Project, loading: Loading, document: Document) -> None:
        self._project, self._loading, self._document = project, loading, document
        self.names = list(filter(_is_loaded, project.discovery.names(document.path))) or [document.path]
        """The paths by which agents load it. A link gives it another."""
        self._named = parts.as_named_file(self.names[0]) if len(self.names) == 1 else None

    @property
    def rebases_imports(self) -> bool:
        return not (self._named and self._named.source.parts) or self._named.source.parts.rebase_imports

    def usual(self) -> Place:
        """Where all its agents load rules from, if there is such a place, or else one for references."""
        found = {self._real(self._place(name)) for name in self.names}
        return found.pop() if len(found) == 1 else self._real(self._references(self.names[0]))

    def nested(self, scope: Sequence[str]) -> str | None:
        """A file of the same name that is loaded for just that scope, where its agents have no rules."""
        folder = _FOLDER.fullmatch(scope[0]) if len(scope) == 1 else None
        source = self._named and self._named.source
        if not (folder and source and source.nested and not source.parts and not source.private):
            return None
        path = posixpath.join(folder[1], source.place)
        is_there = any(file.startswith(f"{folder[1]}/") for file in self._project.tree.paths)
        return path if is_there and path != self.names[0] and path not in self._project.tree.links else None

    def is_loaded(self, path: str) -> bool:
        """Whether some agent would load a part for the sake of where it is."""
        kind = self._project.kind(path)
        if kind is Kind.SKILL:
            return posixpath.basename(path).lower() == "skill.md"
        return is_instruction(path, kind) or self._is_beside_a_rule(path)

    def route(self, path: str, scope: Sequence[str]) -> Route:
        """Not every agent reads an overview in a subfolder, so one gets a pointer as well."""
        named = parts.as_named_file(path)
        if named and named.folder != self._loading.folder(self._document.path):
            return "pointer"
        if self.is_loaded(path):
            return "itself"
        source = self._named and self._named.source
        imports = source and source.imports and not source.parts and not scope
        return "import" if imports and self._all_follow_imports() else "pointer"

    def _is_beside_a_rule(self, path: str) -> bool:
        """The rule's folder may be linked to from an agent's."""
        is_rule = self._document.kind is Kind.RULE and not parts.is_alone(self.names[0])
        beside = posixpath.dirname(path) == posixpath.dirname(self._document.path)
        return is_rule and beside and not parts.as_named_file(self.names[0])

    def _all_follow_imports(self) -> bool:
        entries = self._loading.inventory.by_path.get(self._document.path, ())
        return all(entry.source.imports for entry in entries if entry.is_read)

    def _place(self, name: str) -> Place:
        named, kind = parts.as_named_file(name), kind_of(name)
        if named and (rules := named.source.parts):
            return Place(posixpath.join("" if rules.at_root else named.folder, rules.folder), rules.suffix)
        if named and named.source.private:
            raise NoPlaceError(
                f"{name} is private, and rules are shared. Choose a private file by hand, with `--to`."
            )
        is_rule = Kind.RULE in (kind, self._document.kind) and not (parts.is_alone(name) or (named and kind))
        if is_rule or parts.in_rules_folder(name):
            return Place(posixpath.dirname(name), parts.suffix_of(name))
        return self._references(name)

    def _references(self, name: str) -> Place:
        folder, base = posixpath.split(name)
        if base.lower() == "skill.md":
            return Place(posixpath.join(folder, "references"))
        if _is_loaded(name):
            return Place(posixpath.join(self._loading.folder(name), _REFERENCES))
        return Place(folder or "docs", parts.suffix_of(name) or ".md")

    def _real(self, place: Place) -> Place:
        folder = relative_to(self._project.root, place.folder)
        if folder is None:
            raise NoPlaceError(f"{place.folder} leads outside the project. Make it a real folder.")
        return replace(place, folder="" if folder == "." else folder)


def names_in(project: Project, folder: str) -> set[str]:
    """In lower case, all that a new file there may not be called."""
    disk = project.root / folder
    taken = {entry.name.lower() for entry in disk.iterdir()} if disk.is_dir() else set()
    listed = (posixpath.split(path) for path in project.tree.paths)
    return taken | {name.lower() for within, name in listed if within == folder} | parts.RESERVED_NAMES


def file_names(name: str, suffix: str, folder: str = "") -> Iterator[str]:
    """The best first: "Testing guidelines" is `testing`, and "Tags & signed tags" is `tags`.

    The `folder` that a part is for tells it from a file that has its name already.
    """
    telling = [
        word
        for word in words(re.sub(r"(?i)-specific\b", "", name).replace("&", " and "))
        if word not in ("a", "an", "the")
    ]
    half = list(takewhile("and".__ne__, telling))
    short = half if half and set(half) <= set(telling[len(half) :]) else telling[:MAX_PHRASE_WORDS]
    short = list(dropwhile(lambda word: singular(word) in EMPTY, reversed(short)))[::-1]
    stems = [_stem(short or telling), _stem(telling)]
    stems += [_stem([*words(posixpath.basename(folder)), *(short or telling)])]
    yield from (stem + suffix for stem in dict.fromkeys(stems))
    yield from (f"{stems[0]}-{number}{suffix}" for number in count(2))


def _stem(chosen: Sequence[str]) -> str:
    stem = "-".join(chosen[:MAX_PHRASE_WORDS]).replace("++", "pp").replace("#", "sharp")
    return stem.encode()[:_NAME_BYTES].decode(errors="ignore").strip("-") or "part"


def _is_loaded(path: str) -> bool:
    """Whether some agent reads the file for the sake of its name."""
    kind = kind_of(path)
    return bool(kind and is_instruction(path, kind)) or parts.is_alone(path)
