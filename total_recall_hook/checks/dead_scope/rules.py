"""The rules that load by a pattern, and the files that each pattern matches."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass

from total_recall_hook.agents.agent import Dialect, Scoping
from total_recall_hook.agents.globs import Glob
from total_recall_hook.agents.header import Header
from total_recall_hook.agents.inventory import Entry
from total_recall_hook.checks.view import View
from total_recall_hook.snapshots.tree import walk


@dataclass(frozen=True)
class Scoped:
    """A rule as one agent reads it."""

    entry: Entry
    scoping: Scoping
    header: Header
    patterns: tuple[str, ...]
    """Less those that take matches back."""

    @property
    def key(self) -> tuple[str, str]:
        """The file, and the key of its front matter that holds the patterns."""
        return self.entry.path, self.scoping.globs

    @property
    def anchors(self) -> list[str]:
        """The folders from which the agent may read the patterns, each with its slash."""
        folder = self.entry.at.folder
        return (
            [""] if not folder else [f"{folder}/", *([] if self.scoping.dialect.confirmed == "all" else [""])]
        )

    def matching(self, pattern: str, paths: Collection[str], dialect: Dialect | None = None) -> Iterator[str]:
        dialect = dialect or self.scoping.dialect.widest
        spellings = dict.fromkeys(
            [pattern, *(pattern.replace(";", " ").split() if dialect.forgiving else ())]
        )
        for anchor in self.anchors:
            for spelling in spellings:
                within = (
                    (path[len(anchor) :] for path in paths if path.startswith(anchor)) if anchor else paths
                )
                yield from (anchor + path for path in Glob(spelling, dialect).filter(within))

    def matches_any(self, paths: Collection[str]) -> bool:
        return any(any(self.matching(pattern, paths)) for pattern in self.patterns)


def scoped_rules(view: View, paths: Iterable[str]) -> Iterator[list[Scoped]]:
    """For each of `paths` that loads by a pattern, the agents that load it so."""
    inventory = view.loading.inventory
    for path, document in view.texts.get(paths).items():
        readings = []
        for entry in filter(may_be_scoped, inventory.by_path[path]):
            patterns = tuple(p for p in inventory.scope(entry, document).patterns if not p.startswith("!"))
            if patterns and entry.source.scoping:
                readings.append(Scoped(entry, entry.source.scoping, inventory.header(document), patterns))
        if readings:
            yield readings


def all_files(view: View) -> Collection[str]:
    """Outside git, the tree lists only the folders that were named."""
    return view.files if view.repo else walk(view.tree.root, ".")


def may_be_scoped(entry: Entry) -> bool:
    """An agent that only borrows another's folder adds no verdict of its own."""
    source = entry.source
    return bool(source.scoping) and (source.own or source.if_used) and entry.is_read and not entry.is_specimen
