"""What each agent loads from one project."""

import posixpath
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Literal, NamedTuple

from total_recall_hook.agents.discovery import Discovery, may_be_text
from total_recall_hook.agents.globs import selected
from total_recall_hook.agents.inventory import AgentFile, Import, Inventory, by_import_style
from total_recall_hook.agents.kinds import is_instruction, is_prose
from total_recall_hook.agents.known import ANY_SOURCE
from total_recall_hook.agents.tokens import CHARACTERS_PER_TOKEN, estimate, loaded_text
from total_recall_hook.files import is_within, path_prefixes
from total_recall_hook.markdown.document import MAX_BYTES, TOO_LARGE, Document
from total_recall_hook.snapshots.tree import Texts

Why = Literal["always", "import", "glob", "folder"]
_Reason = tuple[Why, str]
_ONLY_IMPORTS: _Reason = ("import", "")
"""It stands for a rule that does not load, though the files that it imports do."""
_TOKENS_AT_LIMIT = MAX_BYTES // CHARACTERS_PER_TOKEN
"""A file that is too large to read counts as if it ended at the limit."""


class LoadedFile(NamedTuple):
    """One file in an agent's context."""

    path: str
    tokens: int
    why: Why
    reason: str
    """A few words, such as "has no `paths`" or "imported by CLAUDE.md"."""


class Loading:
    def __init__(self, discovery: Discovery, texts: Texts) -> None:
        self._tree, self._discovery, self._texts = discovery.tree, discovery, texts
        self.inventory = Inventory(discovery, texts)

    @property
    def agents(self) -> list[str]:
        return self._discovery.agents

    @cached_property
    def instructions(self) -> dict[str, Document]:
        """Return the instruction files, and the prose that they import, by real path."""
        imported = (path for path in self._syntaxes if not self._discovery.excludes(path))
        return self._texts.get(sorted({*self._discovered, *imported}))

    def imports(self, path: str) -> list[Import]:
        """Return all that some agent takes for an import within the project, stray `@words` included."""
        document = self._texts.one(path)
        if document is None or not ("@" in document.text or "#[[" in document.text):
            return []
        by_position: dict[tuple[int, int], Import] = {}
        for syntax in sorted(self._syntaxes.get(path, ())):
            for found in self.inventory.imports(document, syntax):
                by_position.setdefault((found.line, found.column), found)
        return sorted(by_position.values())

    def folder(self, path: str) -> str:
        """Return the folder that a file governs, such as the one that holds its `.claude`. The root is ""."""
        for name in self._discovery.names(path):
            if found := ANY_SOURCE.find(name):
                return found[0].folder
        folders = path.split("/")[:-1]
        hidden = next((number for number, name in enumerate(folders) if name[0] == "."), None)
        return "" if path.lower().startswith("rules/") else "/".join(folders[:hidden])

    def context(
        self, agent: str, working_on: str | None = None, *, with_unconfirmed: bool = False
    ) -> list[LoadedFile]:
        """Return what the agent always loads, and what it adds when it works on a file or a folder.

        With `with_unconfirmed`, a file counts too if the agent may load it, for all that is known of it.
        """
        path = posixpath.normpath(working_on or ".")
        touched = [] if path == "." else self._tree.under(path) or [path]
        return self._context(agent, path, touched, with_unconfirmed=with_unconfirmed)

    def at_launch(self, agent: str, folder: str = ".") -> list[LoadedFile]:
        """Return what the agent loads when it is started in `folder`, before it touches a file."""
        return self._context(agent, folder, touched=[])

    def with_room(self, entries: Sequence[AgentFile], limit: int) -> Iterator[tuple[AgentFile, bytes, int]]:
        """Yield each entry with its content, and with how many bytes of `limit` the files above it leave.

        That number is negative below a file that was cut. A BOM and carriage returns count too.
        """
        contents = self._tree.read({entry.path for entry in entries})
        taken: dict[str, int] = {}
        for entry in entries:
            content = contents[entry.path]
            if isinstance(content, bytes):
                above = sum(taken.get(folder, 0) for folder in {"", *path_prefixes(entry.at.folder)})
                yield entry, content, limit - above
                taken[entry.at.folder] = len(content) if content.strip() else 0

    def _context(
        self, name: str, working_on: str, touched: Sequence[str], *, with_unconfirmed: bool = False
    ) -> list[LoadedFile]:
        """Return what the agent loads when it works on a path, and touches some files there."""
        inventory, agent = self.inventory, self.inventory.agent(name)
        entries = [entry for entry in inventory.entries(name) if _may_apply_to(entry, working_on)]
        if not with_unconfirmed:
            entries = [e for e in entries if e.is_read and e.source.when == "always" and not e.is_miscased]
        if agent.max_bytes is not None:
            return self._cut_to_limit(entries, agent.max_bytes)
        reasons = dict(self._reasons(entries, touched, with_unconfirmed))
        always = {entry: reason for entry, reason in reasons.items() if reason[0] == "always"}
        others = {entry: reason for entry, reason in reasons.items() if reason[0] != "always"}
        # What is always there comes first, so that work on a path only adds to it.
        chosen: dict[str, _Reason] = {}
        for path, reason in self._with_imports(always, with_unconfirmed):
            chosen.setdefault(path, reason)
        for path in inventory.extra_files(agent):
            chosen.setdefault(path, ("always", "listed in its settings"))
        for path, reason in self._with_imports(others, with_unconfirmed):
            chosen.setdefault(path, reason)
        scoped = {entry.path for entry in entries if entry.source.scoping}
        loaded = []
        for path, document in self._texts.get(chosen).items():
            strips = path in scoped or (agent.strips_front_matter and is_prose(path))
            text = loaded_text(document.text, agent, inventory.header(document) if strips else None)
            loaded.append(LoadedFile(path, estimate(text), *chosen[path]))
        for path, (why, words) in chosen.items():
            if str(self._texts.errors.get(path)) == TOO_LARGE and may_be_text(path):
                loaded.append(LoadedFile(path, _TOKENS_AT_LIMIT, why, f"{words}, counted only in part"))
        return loaded

    def _reasons(
        self, entries: Sequence[AgentFile], touched: Sequence[str], with_unconfirmed: bool
    ) -> Iterator[tuple[AgentFile, _Reason]]:
        """Yield each entry that loads when the agent works on the files `touched`, and why it does."""
        documents = self._texts.get(entry.path for entry in entries)
        for entry in entries:
            if entry.path not in documents:
                continue
            scope = self.inventory.scope(entry, documents[entry.path])
            if scope.when == "always" or (with_unconfirmed and scope.when == "unknown"):
                yield entry, _reason_by_place(entry, scope.reason)
            elif scope.when == "glob" and entry.source.scoping:
                dialect, imports = entry.source.scoping.dialect, entry.source.imports
                paths = [path.removeprefix(f"{entry.at.folder}/") for path in touched]
                if paths and selected(scope.patterns, dialect.widest if with_unconfirmed else dialect, paths):
                    yield entry, ("glob", scope.reason)
                elif with_unconfirmed and imports and imports.may_ignore_scope:
                    yield entry, _ONLY_IMPORTS

    def _with_imports(
        self, reasons: dict[AgentFile, _Reason], with_unconfirmed: bool
    ) -> Iterator[tuple[str, _Reason]]:
        for entry, reason in reasons.items():
            if reason != _ONLY_IMPORTS:
                yield entry.path, reason
        for style, roots in by_import_style(reasons).items():
            for file in self.inventory.follow_imports(roots, style, with_unconfirmed=with_unconfirmed):
                yield file.path, ("import", f"imported by {file.importer}")

    def _cut_to_limit(self, entries: Sequence[AgentFile], limit: int) -> list[LoadedFile]:
        loaded: dict[str, LoadedFile] = {}
        for entry, content, room in self.with_room(entries, limit):
            if room > 0 and entry.path not in loaded:
                text = content[:room].decode("utf-8-sig", "ignore").replace("\r\n", "\n")
                why, reason = _reason_by_place(entry, "at the root")
                if len(content) > room:
                    reason += f", cut at {room:,} bytes"
                loaded[entry.path] = LoadedFile(entry.path, estimate(text), why, reason)
        return list(loaded.values())

    @cached_property
    def _discovered(self) -> set[str]:
        """The files that are written for an agent, and those for people that one loads, such as a README."""
        paths = {path for path, kind in self._discovery.find().items() if is_instruction(path, kind)}
        for agent in map(self.inventory.agent, self.agents):
            entries = (e for e in self.inventory.entries(agent.name) if _may_apply_to(e, e.at.folder))
            loaded = [
                entry.path
                for entry in entries
                if entry.is_read and entry.source.is_borrowed and not (entry.is_specimen or entry.is_miscased)
            ]
            loaded += filter(is_prose, self.inventory.extra_files(agent))
            paths.update(path for path in loaded if not self._discovery.excludes(path))
        return paths

    @cached_property
    def _syntaxes(self) -> dict[str, set[str]]:
        """Map each prose file that imports or is imported to the import syntaxes that are followed in it."""
        syntaxes: dict[str, set[str]] = {}
        for agent in self.agents:
            entries = [entry for entry in self.inventory.entries(agent) if entry.path in self._discovered]
            for style, roots in by_import_style(entries).items():
                depths = {file.path: file.depth for file in self.inventory.follow_imports(roots, style)}
                for path in (*roots, *filter(is_prose, depths)):
                    followed = syntaxes.setdefault(path, set())
                    if depths.get(path, 0) < style.max_depth:
                        followed.add(style.syntax)
        return syntaxes


def _may_apply_to(entry: AgentFile, working_on: str) -> bool:
    """Return whether the entry can load unasked when the agent works on that path."""
    is_above = not entry.at.folder or (entry.source.nested and is_within(working_on, entry.at.folder))
    return entry.may_be_read and entry.source.when in ("always", "unknown") and is_above


def _reason_by_place(entry: AgentFile, reason: str) -> _Reason:
    if entry.at.folder:
        return "folder", f"governs {entry.at.folder}/"
    return "always", reason if entry.name == entry.path else f"linked as {entry.name}"
