"""The files of a project that each agent looks at, and what they import."""

import posixpath
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from itertools import product
from typing import NamedTuple

from total_recall_hook.agents.agent import Agent, Dialect, ImportStyle, Location, Locator, Scoping, Source
from total_recall_hook.agents.discovery import Discovery
from total_recall_hook.agents.globs import selected
from total_recall_hook.agents.header import Header, Scope, read_header, scope_of
from total_recall_hook.agents.kinds import is_prose, is_specimen, may_have_kind
from total_recall_hook.agents.known import AGENTS
from total_recall_hook.errors import BadFileError
from total_recall_hook.files import follow_link
from total_recall_hook.markdown.document import Document
from total_recall_hook.snapshots.tree import Texts

TRAILING_MARKS = ".,;:!?)*_"
"""The punctuation and emphasis that can follow an import in a sentence."""
_POSSIBLE_IMPORT = re.compile(r"@(?<![^\s(*_]@)((?:\\ |[^\s\\#])++)")
"""It matches every import that the Markdown parser finds, and more."""
_WORD_IMPORT = re.compile(r"(?<!\S)@([./A-Za-z]\S*)")
_FILE_IMPORT = re.compile(r"#\[\[file:[ \t]*+([^\]\n]{1,1000}+)\]\]")
_CODE = re.compile(r"(`++).*?\1", re.DOTALL)

_MOST_REMEMBERED = 5000


@dataclass(frozen=True)
class AgentFile:
    """One file in a place where one agent looks."""

    agent: Agent
    name: str
    """The path by which the agent finds it, which may be a link."""
    path: str
    """Its real path."""
    at: Location
    hidden_by: str | None = None
    """The name of a file that the agent reads instead."""

    @property
    def source(self) -> Source:
        return self.at.source

    @property
    def is_read(self) -> bool:
        """Return whether the agent reads the file, at least when it starts in the file's folder."""
        return self.may_be_read and self.at.in_reach

    @property
    def may_be_read(self) -> bool:
        """Return whether it reads the file, provided that it looks into subfolders."""
        return self.at.has_suffix and not self.hidden_by and not self.source.belongs_at

    @property
    def is_miscased(self) -> bool:
        """Return whether the agent can find the file only on a file system that ignores letter case."""
        return bool(self.at.right_case) and not self.agent.ignores_case

    @property
    def is_specimen(self) -> bool:
        return is_specimen(self.name, self.at)


class Import(NamedTuple):
    line: int
    column: int
    target: str
    """The path as it is written, without the `@` or the brackets."""
    path: str
    """Where the agent looks, from the root. It need not exist."""


class ImportedFile(NamedTuple):
    importer: str
    line: int
    path: str
    depth: int


class Inventory:
    def __init__(self, discovery: Discovery, texts: Texts) -> None:
        self.tree, self.texts, self._discovery = discovery.tree, texts, discovery
        self.agent = discovery.agent
        self.entries = cache(self._find_entries)
        self.imports = cache(self._find_imports)

    @cached_property
    def by_path(self) -> dict[str, list[AgentFile]]:
        """Return the entries of the agents in use, by real path."""
        found: dict[str, list[AgentFile]] = {}
        for agent in self._discovery.agents:
            for entry in self.entries(agent):
                found.setdefault(entry.path, []).append(entry)
        return found

    def extra_files(self, agent: Agent) -> list[str]:
        """Return the real paths of the files that the agent's settings add."""
        paths = selected(agent.extra, Dialect(), self.tree.paths)
        return list(filter(None, map(self.real, sorted(paths))))

    def is_meant_for_agent(self, entry: AgentFile) -> bool:
        """Return False for a fixture, a record, a vendored file or the README of a folder of rules."""
        is_readme = posixpath.basename(entry.name).lower().startswith("readme.")
        return not is_readme and not entry.is_specimen and self._discovery.kind(entry.path) is not None

    def header(self, document: Document) -> Header:
        return _header(document)

    def scope(self, entry: AgentFile, document: Document) -> Scope:
        if entry.source.scoping:
            return _scope(document, entry.source.scoping)
        return Scope(entry.source.when, f"in {entry.source.place}" if entry.at.within else "at the root")

    def real(self, path: str) -> str | None:
        """Return the file that `path` leads to, if the project has it."""
        real = follow_link(path, self.tree.links)
        return real if real in self.tree.paths else None

    def _find_imports(self, document: Document, syntax: str) -> list[Import]:
        """Return the document's imports in one syntax, except those that lead out of the project."""
        return [
            Import(line, column, target, path)
            for line, column, target in _parse_imports(document, syntax)
            if (path := self._resolve(document.path, target, syntax))
        ]

    def follow_imports(
        self, roots: Iterable[str], style: ImportStyle, *, with_unconfirmed: bool = True
    ) -> Iterator[ImportedFile]:
        """Yield each file that `roots` import, directly or not, by the shortest way to it."""
        level = list(dict.fromkeys(roots))
        seen = set(level)
        for depth in range(1, style.max_depth + 1):
            documents, level = self.texts.get(level), []
            for importer, document in documents.items():
                if style.syntax == "markdown" and not self._may_import_file(document):
                    continue
                for found in self.imports(document, style.syntax):
                    path = self.real(found.path)
                    if not path or path in seen:
                        continue
                    if with_unconfirmed or not _is_doubtful(found, document, style):
                        seen.add(path)
                        if is_prose(path):
                            level.append(path)
                        yield ImportedFile(importer, found.line, path, depth)

    def _may_import_file(self, document: Document) -> bool:
        """Return whether any `@word` names a file. If none does, the Markdown need not be parsed."""
        targets = {target.rstrip(TRAILING_MARKS) for target in _POSSIBLE_IMPORT.findall(document.text)}
        paths = (self._resolve(document.path, target, "markdown") for target in targets)
        return any(path and self.real(path) for path in paths)

    def _resolve(self, importer: str, target: str, syntax: str) -> str | None:
        """Return where the agent looks for an import, or None if that is outside the project."""
        if target.startswith(("/", "~")):
            return None
        folders = [posixpath.dirname(name) for name in self._discovery.names(importer)]
        if syntax == "file":  # The base is the project's root, but the file's folder is not ruled out.
            folders = [*(entry.at.folder for entry in self.by_path.get(importer, ())), *folders]
        paths = [posixpath.normpath(posixpath.join(folder, target.replace("\\ ", " "))) for folder in folders]
        path = next(filter(self.real, paths), paths[0])
        return None if path.partition("/")[0] == ".." else path

    def _find_entries(self, agent_name: str) -> list[AgentFile]:
        """Return the agent's files from the root down, and in each folder in the order in which they load."""
        agent = self.agent(agent_name)
        locator = Locator(agent.sources)
        has_usual_sources = agent.sources == AGENTS[agent.name].sources
        real = self._discovery.agent_paths if has_usual_sources else self._discovery.paths_for(locator)
        found = []
        skipped = self._skipped(agent, real)
        for name in sorted(name for name in real if name not in skipped and real[name] not in skipped):
            at = next((at for at in locator.find(name) if at.source.when != "never"), None)
            if at and (not at.within or may_have_kind(name)):
                found.append((name, at))
        present = {
            (at.folder, at.source.place): name for name, at in found if at.has_suffix and not at.right_case
        }
        entries = [AgentFile(agent, name, real[name], at, _hidden_by(at, present)) for name, at in found]
        return sorted(entries, key=lambda entry: (entry.at.folder, agent.sources.index(entry.source)))

    def _skipped(self, agent: Agent, real: Mapping[str, str]) -> set[str]:
        """Return the names and the real paths that the agent's settings exclude, by their absolute paths."""
        patterns = [pattern for pattern in agent.skipped if pattern.startswith(("/", "**", "{"))]
        root = f"{self.tree.root.as_posix()}/".lstrip("/")
        absolute = [root + path for path in (*real, *real.values())] if patterns else []
        return {path.removeprefix(root) for path in selected(patterns, Dialect(), absolute)}


def _is_doubtful(found: Import, document: Document, style: ImportStyle) -> bool:
    end = found.column + len(found.target)
    mark = document.lines[found.line - 1][end : end + 1]
    return found.target.endswith(style.doubtful_endings) or mark in style.doubtful_endings


def by_import_style(entries: Iterable[AgentFile]) -> dict[ImportStyle, list[str]]:
    """Return the paths of the entries that can import, grouped by how they do."""
    roots: dict[ImportStyle, list[str]] = {}
    for entry in entries:
        if entry.source.imports and entry.is_read:
            roots.setdefault(entry.source.imports, []).append(entry.path)
    return roots


def _hidden_by(at: Location, present: Mapping[tuple[str, str], str]) -> str | None:
    folders = (at.folder, "") if at.source.unless_root else (at.folder,)
    return next(filter(None, map(present.get, product(folders, at.source.unless))), None)


def _parse_imports(document: Document, syntax: str) -> Iterator[tuple[int, int, str]]:
    """Yield the line, the column and the target of each import."""
    if syntax == "markdown":
        yield from _markdown_imports(document)
    elif ("@" if syntax == "word" else "#[[") in document.text:
        pattern = _WORD_IMPORT if syntax == "word" else _FILE_IMPORT
        prose = _CODE.sub(lambda code: re.sub(r"\S", "`", code[0]), document.text)
        for number, line in enumerate(prose.split("\n"), 1):
            for found in pattern.finditer(line):
                if "`" not in found[1]:
                    yield number, found.start(1), found[1].rstrip()


def _markdown_imports(document: Document) -> list[tuple[int, int, str]]:
    if not _POSSIBLE_IMPORT.search(document.text):
        return []
    from total_recall_hook.markdown.links import Links

    try:
        return [(link.line, link.column, link.target) for link in Links(document).links() if link.is_import]
    except BadFileError:
        return []


@lru_cache(maxsize=_MOST_REMEMBERED)
def _header(document: Document) -> Header:
    """Read a file's front matter once, though several checks ask for it, in a commit and in its parent."""
    return read_header(document.lines)


@lru_cache(maxsize=_MOST_REMEMBERED)
def _scope(document: Document, scoping: Scoping) -> Scope:
    return scope_of(_header(document), scoping)
