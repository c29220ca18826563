"""Today's files against the log: which of them cost tokens every time, and which never loaded."""

import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from total_recall_hook.agents.loading import Loading
from total_recall_hook.pipeline.project import Project
from total_recall_hook.recall.memory import AGENT
from total_recall_hook.recall.session import Kind, Record
from total_recall_hook.snapshots.texts import Texts

_UNREPORTED = "AGENTS.md"
"""Claude Code sends no event when it loads one of these of its own accord."""


@dataclass(frozen=True)
class Always:
    path: str
    tokens: int
    conversations: int | None
    """In how many it was seen to load. None where that cannot be seen."""


@dataclass(frozen=True)
class Never:
    path: str
    read: int
    """In how many conversations the agent read it all the same."""
    conversations: int
    """Those that began after the file was added."""


class Loads:
    def __init__(self, project: Project, conversations: Sequence[Sequence[Record]]) -> None:
        self._project, self._conversations = project, conversations
        self._loading = Loading(project.discovery, Texts(project.tree, project.kind))
        self.loaded = self._count(Kind.LAUNCH, Kind.LOAD)
        self.read = self._count(Kind.READ, Kind.SKILL)
        self._at_launch = self._loading.at_launch(AGENT)

    def always(self) -> list[Always]:
        """For a start at the root, heaviest first."""
        rows = [
            Always(file.path, file.tokens, None if self._is_unseen(file.path) else self.loaded[file.path])
            for file in self._at_launch
        ]
        return sorted(rows, key=lambda row: (-row.tokens, row.path))

    def never(self) -> list[Never]:
        """Among the rules and `CLAUDE.md` files that wait for a scope or a folder."""
        paths = {
            entry.path
            for entry in self._loading.inventory.entries(AGENT)
            if entry.source.when == "always" and entry.is_read and not entry.is_specimen
        }
        paths -= {*self.loaded, *(file.path for file in self._at_launch)}
        paths = {
            path for path in paths if not (self._is_unseen(path) or self._project.discovery.is_orphan(path))
        }
        starts = [records[0].time for records in self._conversations]
        added = self._added(min(starts)) if paths and starts else {}
        for path in paths - self._project.repo.entries.keys():
            added[path] = int((self._project.root / path).stat().st_mtime)
        rows = (
            Never(path, self.read[path], sum(start >= added.get(path, 0) for start in starts))
            for path in sorted(paths)
        )
        return [row for row in rows if row.conversations]

    def _count(self, *kinds: Kind) -> Counter[str]:
        paths = ({r.path for r in records if r.kind in kinds} for records in self._conversations)
        return Counter(path for found in paths for path in found)

    def _is_unseen(self, path: str) -> bool:
        return path.rpartition("/")[2] == _UNREPORTED and not self.loaded[path]

    def _added(self, since: int) -> dict[str, int]:
        """When each file came to this branch, if that was after `since`."""
        query = ("log", "--first-parent", "--no-renames", "--diff-filter=A", "--name-only", "-z")
        output, _ = self._project.repo.offline(*query, f"--max-age={since}", "--format=/%ct")
        added: dict[str, int] = {}
        time = 0
        for word in os.fsdecode(output).split("\0"):
            if word.startswith("/"):  # As no path does.
                time = int(word[1:])
            else:
                added.setdefault(word.removeprefix("\n"), time)
        return added
