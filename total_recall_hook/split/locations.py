"""Where the parts of a file go, so that the agents that load the file find them."""

import posixpath
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import count

from total_recall_hook.agents import parts
from total_recall_hook.agents.agent import PartsFolder
from total_recall_hook.agents.kinds import is_instruction, kind_of
from total_recall_hook.config.settings import Kind
from total_recall_hook.files import relative_to
from total_recall_hook.split.moves import Move, Original, Route
from total_recall_hook.text.vocabulary import EMPTY
from total_recall_hook.text.words import MAX_PHRASE_WORDS, singular, words

_MAX_NAME_BYTES = 60
_WHOLE_FOLDER = re.compile(r"([^*?\[\]{}!,]+)/\*\*(?:/\*)?")


class NoLocationError(Exception):
    """The message says why the parts cannot be written, and what to do."""


class PartLocations:
    def __init__(self, original: Original) -> None:
        self._path, self._kind, self._view = original.path, original.document.kind, original.view
        self.names = list(filter(_is_loaded_by_name, self._view.discovery.names(self._path))) or [self._path]
        """The paths by which agents load the original. A link gives it a second."""
        named = parts.as_named_file(self.names[0]) if len(self.names) == 1 else None
        self._source = named.source if named else None
        self.rebases_imports = not (self._source and self._source.parts) or self._source.parts.rebase_imports
        self.obstacle: str | None = None
        """Why there is no usual folder. The parts are then still shown, beside the original."""
        try:
            self.usual = self._shared_folder()
        except NoLocationError as error:
            self.usual, self.obstacle = PartsFolder(posixpath.dirname(self._path)), str(error)

    def paths(self, move: Move) -> Iterator[str]:
        """Yield the paths in the usual folder that a part could get, best first and without end."""
        for stem in _stems(move.name, self._view.loading.folder(self._path)):
            yield posixpath.join(self.usual.folder, stem + self.usual.suffix)

    def free_path(self, move: Move, taken: Iterable[str]) -> str:
        used = self._used_names() | {posixpath.basename(path).lower() for path in taken}
        return next(path for path in self.paths(move) if posixpath.basename(path) not in used)

    def reference_path(self, move: Move) -> str:
        """Return the path for a part that no agent is to load by itself."""
        folder = self._references_folder(self.names[0])
        return posixpath.join(folder.folder, next(_stems(move.name, "")) + folder.suffix)

    def nested_overview(self, scope: Sequence[str]) -> str | None:
        """Return a file like `src/AGENTS.md` for the scope `src/**`, if the agent has no rules folder."""
        whole = _WHOLE_FOLDER.fullmatch(scope[0]) if len(scope) == 1 else None
        source, tree = self._source, self._view.tree
        if not (whole and source and source.nested) or source.parts or source.private:
            return None
        path = posixpath.join(whole[1], source.place)
        has_files = bool(tree.under(whole[1]))
        return path if has_files and path != self.names[0] and path not in tree.links else None

    def is_loaded(self, path: str) -> bool:
        """Return whether some agent would load a part just because it is at this path."""
        kind, name = self._view.discovery.any_kind(path), self.names[0]
        if kind is Kind.SKILL:
            return posixpath.basename(path).lower() == "skill.md"
        # A file beside a rule counts too, since an agent's folder may link to theirs.
        is_rule = self._kind is Kind.RULE and not parts.is_alone(name) and not parts.as_named_file(name)
        is_beside = posixpath.dirname(path) == posixpath.dirname(self._path)
        return is_instruction(path, kind) or (is_rule and is_beside)

    def route(self, path: str, scope: Sequence[str]) -> Route:
        named, source, loading = parts.as_named_file(path), self._source, self._view.loading
        if named and named.folder != loading.folder(self._path):
            return "pointer"  # Not every agent reads an overview in a subfolder.
        if self.is_loaded(path):
            return "itself"
        if scope or not (source and source.imports) or source.parts:
            return "pointer"
        entries = loading.inventory.by_path.get(self._path, ())
        return "import" if all(entry.source.imports for entry in entries if entry.is_read) else "pointer"

    def _used_names(self) -> set[str]:
        """Return, in lower case, the names that a new file in the usual folder may not have."""
        tree, folder = self._view.tree, self.usual.folder
        names = [posixpath.basename(path) for path in tree.paths if posixpath.dirname(path) == folder]
        if (tree.root / folder).is_dir():
            names += [entry.name for entry in (tree.root / folder).iterdir()]
        return {name.lower() for name in names} | parts.RESERVED_NAMES

    def _shared_folder(self) -> PartsFolder:
        """Return the folder that all the original's agents load rules from, or else one for references."""
        found = {self._real(self._rules_folder(name)) for name in self.names}
        return found.pop() if len(found) == 1 else self._real(self._references_folder(self.names[0]))

    def _rules_folder(self, name: str) -> PartsFolder:
        named, kind = parts.as_named_file(name), kind_of(name)
        if named and (rules := named.source.parts):
            folder = posixpath.join("" if rules.at_root else named.folder, rules.folder)
            return PartsFolder(folder, rules.suffix)
        if named and named.source.private:
            raise NoLocationError(
                f"{name} is private, and rules are shared. Choose a private file by hand, with `--to`."
            )
        is_rule = Kind.RULE in (kind, self._kind) and not (parts.is_alone(name) or (named and kind))
        if is_rule or parts.in_rules_folder(name):
            return PartsFolder(posixpath.dirname(name), parts.suffix_of(name))
        return self._references_folder(name)

    def _references_folder(self, name: str) -> PartsFolder:
        folder, base = posixpath.split(name)
        if base.lower() == "skill.md":
            return PartsFolder(posixpath.join(folder, "references"))
        if _is_loaded_by_name(name):
            return PartsFolder(posixpath.join(self._view.loading.folder(name), "docs/agents"))
        return PartsFolder(folder or "docs", parts.suffix_of(name) or ".md")

    def _real(self, location: PartsFolder) -> PartsFolder:
        folder = relative_to(self._view.tree.root, location.folder)
        if folder is None:
            raise NoLocationError(f"{location.folder} leads outside the project. Make it a real folder.")
        return PartsFolder("" if folder == "." else folder, location.suffix)


def _stems(subject: str, folder: str) -> Iterator[str]:
    """Yield file names, best first: "Testing guidelines" is `testing`.

    If those are taken, the name of the `folder` that the part is for is added, and then a number.
    """
    full = [word for word in words(subject.replace("&", " and ")) if word not in ("a", "an", "the")]
    short = full[:MAX_PHRASE_WORDS]
    while short and singular(short[-1]) in EMPTY:
        short.pop()
    short = short or full
    yield from dict.fromkeys([_stem(short), _stem(full), _stem([*words(posixpath.basename(folder)), *short])])
    yield from (f"{_stem(short)}-{number}" for number in count(2))


def _stem(chosen: Sequence[str]) -> str:
    stem = "-".join(chosen[:MAX_PHRASE_WORDS]).replace("++", "pp").replace("#", "sharp")
    return stem.encode()[:_MAX_NAME_BYTES].decode(errors="ignore").strip("-") or "part"


def _is_loaded_by_name(path: str) -> bool:
    kind = kind_of(path)
    return bool(kind and is_instruction(path, kind)) or parts.is_alone(path)
