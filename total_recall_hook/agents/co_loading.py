"""Which files one agent can have loaded at the same moment. Letter case in paths is ignored."""

import re
from bisect import bisect_left
from collections.abc import Iterable
from functools import cache, cached_property
from itertools import product
from typing import NamedTuple

from total_recall_hook.agents.agent import Dialect, Location, Source
from total_recall_hook.agents.globs import Glob, selected
from total_recall_hook.agents.inventory import AgentFile
from total_recall_hook.agents.loading import Loading

_IN_SETTINGS = Location(Source("/"), "", "")
"""It stands for the location of a file that an agent's settings add."""


class _Area(NamedTuple):
    """The work for which a file loads: on anything in a folder, or on what the patterns select there."""

    folder: str
    patterns: tuple[str, ...] = ()
    dialect: Dialect = Dialect()
    on_request: bool = False


class _LoadedBy(NamedTuple):
    """An entry that brings a file into an agent's context, by being that file or by importing it."""

    entry: AgentFile
    area: _Area


class CoLoadedFiles:
    """Rules that load on request count. Skills, commands and subagents do not: each has a task of its own."""

    def __init__(self, loading: Loading) -> None:
        self._loading, self._inventory = loading, loading.inventory
        self._files = cache(self._find_files)

    def together(self, one: str, other: str) -> bool:
        """Return whether some agent can have both files loaded at once."""
        pairs = product(self._loaders.get(one, ()), self._loaders.get(other, ()))
        return one == other or any(
            _may_join(a.entry, b.entry) and _may_join(b.entry, a.entry) and self._overlap(a.area, b.area)
            for a, b in pairs
        )

    def contains(self, wide: str, narrow: str) -> bool:
        """Return whether each agent has `wide` loaded whenever it has `narrow`."""
        return wide == narrow or all(
            any(self._includes(a, b) for a in self._loaders.get(wide, ()))
            for b in self._loaders.get(narrow, ())
        )

    def are_inseparable(self, one: str, other: str) -> bool:
        """Return whether the files are written for the same agent, and neither loads without the other."""
        is_for_one_agent = one == other or not self._owners(one).isdisjoint(self._owners(other))
        return is_for_one_agent and self.contains(one, other) and self.contains(other, one)

    def groups(self) -> dict[str, list[str]]:
        """Return, for each agent in use, the rules, overviews and imported prose that it can ever load."""
        groups: dict[str, set[str]] = {agent: set() for agent in self._loading.agents}
        for path, loaders in self._loaders.items():
            for loader in loaders:
                groups[loader.entry.agent.name].add(path)
        return {agent: sorted(files) for agent, files in groups.items()}

    @cached_property
    def _loaders(self) -> dict[str, list[_LoadedBy]]:
        loaders: dict[str, list[_LoadedBy]] = {}
        for agent in map(self._inventory.agent, self._loading.agents):
            entries = list(filter(_counts, self._inventory.entries(agent.name)))
            entries += [
                AgentFile(agent, path, path, _IN_SETTINGS) for path in self._inventory.extra_files(agent)
            ]
            for entry in entries:
                style = entry.source.imports
                imported = self._inventory.follow_imports([entry.path], style) if style else ()
                for path in (entry.path, *(file.path for file in imported)):
                    area = self._area(entry) if path in self._loading.instructions else None
                    if area:
                        loaders.setdefault(path, []).append(_LoadedBy(entry, area))
        return loaders

    def _owners(self, path: str) -> set[str]:
        entries = (loader.entry for loader in self._loaders.get(path, ()))
        return {entry.agent.name for entry in entries if not entry.source.is_borrowed}

    def _area(self, entry: AgentFile) -> _Area | None:
        """Return the work for which the entry loads, or None if it never does."""
        if entry.source.scoping is None:
            return _Area(entry.at.folder)
        document = self._inventory.texts.one(entry.path)
        scope = self._inventory.scope(entry, document) if document else None
        if scope is None or scope.when == "never":
            return None
        on_request = scope.when not in ("always", "glob")
        return _Area(entry.at.folder, scope.patterns, entry.source.scoping.dialect, on_request)

    def _overlap(self, a: _Area, b: _Area) -> bool:
        if a == b or _encloses(a, b) or _encloses(b, a):
            return True
        if not _are_nested(a.folder, b.folder):
            return False
        if not any(_are_nested(x, y) for x in _base_folders(a) for y in _base_folders(b)):
            return False
        return bool(self._files(a) & self._files(b) or _select(a, _examples(b)) or _select(b, _examples(a)))

    def _includes(self, wide: _LoadedBy, narrow: _LoadedBy) -> bool:
        a, b = wide.area, narrow.area
        if wide == narrow:
            return True
        if wide.entry.agent is not narrow.entry.agent or a.on_request or _is_elsewhere(wide.entry, b.folder):
            return False
        if a == b or _encloses(a, b):
            return True
        paths = self._files(b) | _examples(b if b.patterns else _Area(b.folder, ("**",)))
        return bool(paths) and _select(a, paths) == paths

    def _find_files(self, area: _Area) -> set[str]:
        """Return the project's files that lie in the area."""
        paths, near = self._paths, []
        for base in _base_folders(area):  # "0" is the character after "/".
            near += paths[bisect_left(paths, base) : bisect_left(paths, f"{base}0")] if base else paths
        return _select(area, near)

    @cached_property
    def _paths(self) -> list[str]:
        return sorted(path.lower() for path in self._inventory.tree.paths)


def _counts(entry: AgentFile) -> bool:
    is_others_rule = entry.source.is_folder and entry.source.is_borrowed
    return entry.is_read and entry.source.when == "always" and not is_others_rule and not entry.is_specimen


def _may_join(one: AgentFile, other: AgentFile) -> bool:
    """Return whether one agent is meant to load `one` beside `other`.

    Overviews for different agents are copies, even where a third agent happens to read both. Only AGENTS.md
    is written for every agent.
    """
    if one.agent is not other.agent or _is_elsewhere(one, other.at.folder):
        return False
    if one.source is other.source or not one.source.is_borrowed:
        return True
    return not other.source.is_borrowed and (other.source.is_folder or one.source.place == "AGENTS.md")


def _is_elsewhere(entry: AgentFile, folder: str) -> bool:
    """Return whether the entry loads only when the agent starts in a subfolder other than `folder`."""
    return not entry.source.nested and entry.at.folder not in ("", folder)


def _within(path: str, folder: str) -> bool:
    return not folder or f"{path}/".lower().startswith(f"{folder}/".lower())


def _are_nested(one: str, other: str) -> bool:
    return _within(one, other) or _within(other, one)


def _encloses(outer: _Area, inner: _Area) -> bool:
    return not outer.patterns and _within(inner.folder, outer.folder)


@cache
def _base_folders(area: _Area) -> set[str]:
    """Return the folders outside which the area has no file."""
    folders = set()
    for pattern in area.patterns or ["*"]:
        any_depth = area.dialect.any_depth == "always" or pattern[0] == "!" or "/" not in pattern.rstrip("/")
        literal = re.split(r"[*?{\[(\\]", pattern.removeprefix("./"))[0]
        base = "" if any_depth else literal.rpartition("/")[0].strip("/")
        folders.add(f"{area.folder}/{base}".strip("/").lower())
    return folders


@cache
def _examples(area: _Area) -> set[str]:
    """Return made-up paths that match, so that areas can overlap on a file that is yet to be written."""
    forms = (form for p in area.patterns if p[0] != "!" for form in Glob(p, area.dialect).expansions)
    depths = (deep for form in forms for deep in (form.replace("**/", ""), form.replace("**", "_/_")))
    names = (re.sub(r"\*+", "_", form) for form in depths)
    return _select(area, [f"{area.folder}/{name.lstrip('/')}".lstrip("/").lower() for name in names])


def _select(area: _Area, paths: Iterable[str]) -> set[str]:
    start = len(area.folder) + 1 if area.folder else 0
    inside = {path[start:]: path for path in paths if _within(path, area.folder)}
    chosen = selected(area.patterns, area.dialect, inside) if area.patterns else inside
    return {inside[path] for path in chosen}
