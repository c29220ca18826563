"""Which files one agent can have loaded at the same moment."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from typing import TYPE_CHECKING, NamedTuple

from total_recall_hook.agents.agent import Dialect, Source
from total_recall_hook.agents.globs import Glob, selected
from total_recall_hook.agents.loading import Loading
from total_recall_hook.agents.locator import Location

if TYPE_CHECKING:
    from total_recall_hook.agents.inventory import Entry

_LISTED = Source("/")
_COMMON = "AGENTS.md"
"""Written for every agent, while another file that an agent borrows was written for its owner."""


class _Area(NamedTuple):
    """The work for which a file loads: on anything in a folder, or on what the patterns select there."""

    folder: str
    patterns: tuple[str, ...] = ()
    dialect: Dialect = Dialect()
    on_request: bool = False


class CoLoadedFiles:
    """Rules that load on request count. Skills, commands and subagents do not: each has a task of its own."""

    def __init__(self, loading: Loading) -> None:
        self._loading = loading
        self._areas: dict[tuple[str, str], _Area | None] = {}
        self._reaches: dict[_Area, set[str]] = {}

    def together(self, one: str, other: str) -> bool:
        """A file is always together with itself."""
        return one == other or any(self._meet(a, b) for a, b in self._pairs(one, other))

    def overrides(self, inner: str, outer: str) -> bool:
        """Whether `inner` governs a folder within that of `outer`, and so may differ from it on purpose."""
        folders = [(a.at.folder, b.at.folder) for a, b in self._pairs(inner, outer)]
        return all(a != b for a, b in folders) and any(_within(a, b) for a, b in folders)

    def contains(self, wide: str, narrow: str) -> bool:
        """Whether each agent has `wide` loaded whenever it has `narrow`."""
        return wide == narrow or all(
            any(a.agent is b.agent and self._includes(a, b) for a in self._loaders.get(wide, ()))
            for b in filter(self._area, self._loaders.get(narrow, ()))
        )

    def groups(self) -> dict[str, list[str]]:
        """For each agent in use, the rules, overviews and imported prose that it can load at some time."""
        groups: dict[str, set[str]] = {agent: set() for agent in self._loading.agents}
        for path, entries in self._loaders.items():
            for entry in filter(self._area, entries):
                groups[entry.agent.name].add(path)
        return {agent: sorted(files) for agent, files in groups.items()}

    @cached_property
    def _loaders(self) -> dict[str, list["Entry"]]:
        """For each file, the entries that bring it in: its own, and those of its importers."""
        inventory, known = self._loading.inventory, self._loading.instructions
        loaders: dict[str, list[Entry]] = {}
        for agent in self._loading.agents:
            for entry in (*filter(_counts, inventory.entries(agent)), *self._listed(agent)):
                rules = entry.source.imports
                hops = inventory.hops([entry.path], rules, rules.hops) if rules else ()
                for path in (entry.path, *(hop.path for hop in hops)):
                    if path in known:
                        loaders.setdefault(path, []).append(entry)
        return loaders

    def _listed(self, name: str) -> Iterator["Entry"]:
        """The files that the agent's settings add."""
        from total_recall_hook.agents.inventory import Entry

        inventory = self._loading.inventory
        agent = inventory.agent(name)
        for path in selected(agent.extra, Dialect(), inventory.tree.paths) if agent.extra else ():
            yield Entry(agent, path, inventory.real(path) or path, Location(_LISTED, "", ""))

    def _pairs(self, one: str, other: str) -> Iterator[tuple["Entry", "Entry"]]:
        for a in self._loaders.get(one, ()):
            for b in self._loaders.get(other, ()):
                if a.agent is b.agent and _may_join(a, b) and _may_join(b, a):
                    yield a, b

    def _area(self, entry: "Entry") -> _Area | None:
        """None for a file that never loads."""
        if not (scoping := entry.source.scoping):
            return _Area(entry.at.folder)
        if (key := (entry.agent.name, entry.name)) not in self._areas:
            inventory = self._loading.inventory
            document = inventory.texts.get([entry.path]).get(entry.path)
            scope = inventory.scope(entry, document) if document else None
            self._areas[key] = None
            if scope and scope.when != "never":
                self._areas[key] = _Area(
                    entry.at.folder, scope.patterns, scoping.dialect, scope.when not in ("always", "glob")
                )
        return self._areas[key]

    def _meet(self, one: "Entry", other: "Entry") -> bool:
        a, b = self._area(one), self._area(other)
        if a is None or b is None:
            return False
        if a == b or any(not x.patterns and _within(y.folder, x.folder) for x, y in ((a, b), (b, a))):
            return True
        if not (_within(a.folder, b.folder) or _within(b.folder, a.folder)):
            return False
        if not any(_within(x, y) or _within(y, x) for x in _stems(a) for y in _stems(b)):
            return False
        return not self._reach(a).isdisjoint(self._reach(b)) or _covers(a, b) or _covers(b, a)

    def _includes(self, wide: "Entry", narrow: "Entry") -> bool:
        a, b = self._area(wide), self._area(narrow)
        if a is None or b is None:
            return False
        if wide == narrow:
            return True
        if a.on_request or (a.folder and not wide.source.nested and a.folder != b.folder):
            return False
        if a == b or (not a.patterns and _within(b.folder, a.folder)):
            return True
        paths = self._reach(b) | _samples(b if b.patterns else _Area(b.folder, ("**",)))
        return bool(paths) and _select(a, paths) == paths

    def _reach(self, area: _Area) -> set[str]:
        if area not in self._reaches:
            paths, near = self._paths, []
            for stem in _stems(area):  # "0" is the character after "/".
                near += paths[bisect_left(paths, stem) : bisect_left(paths, f"{stem}0")] if stem else paths
            self._reaches[area] = _select(area, near)
        return self._reaches[area]

    @cached_property
    def _paths(self) -> list[str]:
        return sorted(path.lower() for path in self._loading.inventory.tree.paths)


def _counts(entry: "Entry") -> bool:
    source = entry.source
    is_others_rule = source.is_folder and _is_borrowed(entry)
    return entry.is_read and source.when == "always" and not is_others_rule and not entry.is_specimen


def _is_borrowed(entry: "Entry") -> bool:
    return not (entry.source.own or entry.source.if_used)


def _may_join(one: "Entry", other: "Entry") -> bool:
    """Overviews for different agents are copies, even where a third agent happens to read both."""
    if one.at.folder and not one.source.nested and one.at.folder != other.at.folder:
        return False  # It loads only when the agent starts in its folder.
    if one.source is other.source or not _is_borrowed(one):
        return True
    return not _is_borrowed(other) and (other.source.is_folder or one.source.place == _COMMON)


def _within(path: str, folder: str) -> bool:
    return not folder or f"{path}/".lower().startswith(f"{folder}/".lower())


@cache
def _stems(area: _Area) -> set[str]:
    """Folders outside which nothing matches."""

    def stem(pattern: str) -> str:
        is_loose = area.dialect.floats == "always" or pattern[0] == "!" or "/" not in pattern.rstrip("/")
        literal = re.split(r"[*?{\[(\\]", pattern.removeprefix("./"))[0]
        return "" if is_loose else literal.rpartition("/")[0].strip("/")

    return {f"{area.folder}/{stem(pattern)}".strip("/").lower() for pattern in area.patterns or "*"}


def _covers(area: _Area, other: _Area) -> bool:
    return bool(_select(area, _samples(other)))


@cache
def _samples(area: _Area) -> set[str]:
    """Paths that would match, so that scopes can meet on a file that is yet to be written."""
    forms = (form for p in area.patterns if p[0] != "!" for form in Glob(p, area.dialect).expansions)
    depths = (deep for form in forms for deep in (form.replace("**/", ""), form.replace("**", "_/_")))
    names = (re.sub(r"\*+", "_", form) for form in depths)
    return _select(area, [f"{area.folder}/{name.lstrip('/')}".lstrip("/").lower() for name in names])


def _select(area: _Area, paths: Iterable[str]) -> set[str]:
    """As `globs.selected`, with each pattern compiled once."""
    start = len(area.folder) + bool(area.folder)
    inside = {path[start:]: path for path in paths if _within(path, area.folder)}
    chosen = set(inside) if not area.patterns or area.patterns[0][0] == "!" else set()
    for pattern in area.patterns:
        matched = set(_glob(pattern.removeprefix("!"), area.dialect).filter(inside))
        chosen = chosen - matched if pattern[0] == "!" else chosen | matched
    return {inside[path] for path in chosen}


@cache
def _glob(pattern: str, dialect: Dialect) -> Glob:
    return Glob(pattern, dialect)
