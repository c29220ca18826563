"""The files of a project that each agent looks at, and what they import."""

import posixpath
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

from total_recall_hook.agents import imports
from total_recall_hook.agents.agent import Agent, Dialect, Imports, Source
from total_recall_hook.agents.discovery import Discovery
from total_recall_hook.agents.globs import selected
from total_recall_hook.agents.header import Header, read_header
from total_recall_hook.agents.kinds import is_prose, may_have_kind
from total_recall_hook.agents.known import AGENTS
from total_recall_hook.agents.locator import Location, Locator
from total_recall_hook.agents.scope import Scope, scope_of
from total_recall_hook.agents.settings import configured
from total_recall_hook.agents.usage import is_specimen
from total_recall_hook.files import lineage
from total_recall_hook.markdown.document import Document
from total_recall_hook.snapshots.texts import Texts
from total_recall_hook.snapshots.tree import Tree


@dataclass(frozen=True)
class Entry:
    """One file in a place where one agent looks."""

    agent: Agent
    name: str
    """The path by which the agent comes to it."""
    path: str
    """Its real path."""
    at: Location
    hidden_by: str | None = None
    """The real path of a file that the agent reads instead."""

    @property
    def source(self) -> Source:
        return self.at.source

    @property
    def is_read(self) -> bool:
        """At least when the agent starts in the folder that the file governs."""
        return self.at.has_suffix and self.at.in_reach and not self.hidden_by

    @property
    def is_specimen(self) -> bool:
        return is_specimen(self.name, self.at)


@dataclass(frozen=True)
class Hop:
    """An import that leads to a file."""

    importer: str
    line: int
    path: str
    depth: int


class Inventory:
    def __init__(self, tree: Tree, discovery: Discovery, texts: Texts) -> None:
        self.tree, self.texts, self._discovery = tree, texts, discovery
        self._agents: dict[str, Agent] = {}
        self._entries: dict[str, list[Entry]] = {}
        self._headers: dict[str, Header] = {}
        self._written: dict[tuple[str, str], list[imports.Written]] = {}

    def agent(self, name: str) -> Agent:
        """As the project's settings make it."""
        if name not in self._agents:
            self._agents[name] = configured(AGENTS[name], self.tree)
        return self._agents[name]

    def entries(self, agent: str) -> list[Entry]:
        """From the root down, and in each folder in the order in which they load."""
        if agent not in self._entries:
            self._entries[agent] = list(self._find(self.agent(agent)))
        return self._entries[agent]

    @cached_property
    def by_path(self) -> dict[str, list[Entry]]:
        """The entries of the agents in use."""
        found: dict[str, list[Entry]] = {}
        for entry in (entry for agent in self._discovery.agents for entry in self.entries(agent)):
            found.setdefault(entry.path, []).append(entry)
        return found

    def header(self, document: Document) -> Header:
        if document.path not in self._headers:
            self._headers[document.path] = read_header(document.lines)
        return self._headers[document.path]

    def scope(self, entry: Entry, document: Document) -> Scope:
        if entry.source.scoping:
            return scope_of(self.header(document), entry.source.scoping)
        return Scope(entry.source.when, f"in {entry.source.place}" if entry.at.within else "at the root")

    def real(self, path: str) -> str | None:
        """The file that `path` leads to, if the project has it."""
        links = self.tree.links
        if link := next((step for step in lineage(path) if step in links), None):
            if links[link] is None:
                return None
            path = posixpath.normpath(f"{links[link]}{path[len(link) :]}")
        return path if path in self.tree.paths else None

    def written(self, document: Document, syntax: str) -> list[imports.Written]:
        if (key := (document.path, syntax)) not in self._written:
            self._written[key] = imports.written(document, syntax)
        return self._written[key]

    def destination(self, importer: str, target: str, syntax: str) -> str | None:
        """Where the agent looks, unless that is outside the project."""
        if target.startswith(("/", "~")):
            return None
        folders = [posixpath.dirname(name) for name in self._discovery.names(importer)]
        if syntax == "file":  # The base is the project's root, but the file's folder is not ruled out.
            folders = [*(entry.at.folder for entry in self.by_path.get(importer, ())), *folders]
        paths = [posixpath.normpath(posixpath.join(folder, target.replace("\\ ", " "))) for folder in folders]
        path = next(filter(self.real, paths), paths[0])
        return None if path.partition("/")[0] == ".." else path

    def hops(self, roots: Iterable[str], rules: Imports, limit: int) -> Iterator[Hop]:
        """The shortest way to each file that `roots` import, up to `limit` hops away."""
        level = list(dict.fromkeys(roots))
        seen = set(level)
        for depth in range(1, limit + 1):
            documents, level = self.texts.get(level), []
            for importer, document in documents.items():
                for line, path in self._imported(document, rules.syntax):
                    if path not in seen:
                        seen.add(path)
                        level += [path] if is_prose(path) else []
                        yield Hop(importer, line, path, depth)

    def _imported(self, document: Document, syntax: str) -> list[tuple[int, str]]:
        def file(target: str) -> str | None:
            path = self.destination(document.path, target, syntax)
            return path and self.real(path)

        if not any(map(file, set(imports.candidates(document.text, syntax)))):
            return []
        return [
            (found.line, path) for found in self.written(document, syntax) if (path := file(found.target))
        ]

    def _find(self, agent: Agent) -> Iterator[Entry]:
        locator = Locator(agent.sources)
        as_built = agent.sources == AGENTS[agent.name].sources
        names = self._discovery.agent_paths if as_built else self._discovery.paths_for(locator)
        skipped = selected(agent.skipped, Dialect(), names) if agent.skipped else ()
        found = [
            (name, at)
            for name in sorted(names)
            if name not in skipped
            for at in [at for at in locator.find(name) if at.source.when != "never"][:1]
            if not at.within or may_have_kind(name)
        ]
        present = {(at.folder, at.source.place): names[name] for name, at in found if at.has_suffix}
        found.sort(key=lambda pair: (pair[1].folder, agent.sources.index(pair[1].source)))
        return (Entry(agent, name, names[name], at, _hider(at, present)) for name, at in found)


def by_imports(entries: Iterable[Entry]) -> dict[Imports, list[str]]:
    """The files that import, by how they do."""
    roots: dict[Imports, list[str]] = {}
    for entry in entries:
        if entry.source.imports and entry.is_read:
            roots.setdefault(entry.source.imports, []).append(entry.path)
    return roots


def _hider(at: Location, present: Mapping[tuple[str, str], str]) -> str | None:
    folders = (at.folder, "") if at.source.unless_root else (at.folder,)
    return next(filter(None, (present.get((f, place)) for f in folders for place in at.source.unless)), None)
