"""Whether a pattern may be meant for files that git does not list."""

import posixpath
import re
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from itertools import takewhile

from total_recall_hook.agents.globs import Glob
from total_recall_hook.agents.kinds import may_have_kind
from total_recall_hook.checks.dead_scope.rules import Scoped
from total_recall_hook.checks.view import View
from total_recall_hook.files import lineage
from total_recall_hook.snapshots.tree import VENDORED

_ELSEWHERE = re.compile(r"^~|^[A-Za-z]:|(?:^|/)\.(?:\.|git)/|\$[{(A-Z]|\{\{|<[^<>]*>")
"""Outside the project, or a blank to be filled in."""
_MOST_EXAMPLES = 200


class Unseen:
    def __init__(self, view: View, files: Collection[str]) -> None:
        self._view, self._files = view, files
        self._submodules = view.repo.entries.submodules if view.repo else set()

    def may_match(self, rules: Sequence[Scoped]) -> list[bool]:
        """For each. Git is asked once for all of them."""
        examples, repo = list(map(self._examples, rules)), self._view.repo
        asked = {path for paths in examples for path in paths or ()}
        ignored = repo.ignored(filter(self._can_be_asked, asked)) if repo else set()
        return [paths is None or not ignored.isdisjoint(paths) for paths in examples]

    def _examples(self, rule: Scoped) -> set[str] | None:
        """Paths that it would match, for git to say if they are ignored. None if it may match anyway."""
        if self._governs_only_prose(rule):
            return None
        examples: set[str] = set()
        for pattern in rule.patterns:
            expansions = Glob(pattern, rule.scoping.dialect).expansions
            if not expansions or _ELSEWHERE.search(pattern):
                return None
            for anchor in rule.anchors:
                for expansion in expansions[:_MOST_EXAMPLES]:
                    floats = expansion.startswith("**") or "/" not in expansion.rstrip("/")
                    if self._is_opaque(anchor + fixed_part(expansion), floats or "**" in expansion):
                        return None
                    folders = [f for f in self._ignoring if floats and f.startswith(anchor)] or [anchor]
                    examples.update(f + path for f in {anchor, *folders} for path in _examples(expansion))
        return examples

    def _governs_only_prose(self, rule: Scoped) -> bool:
        """A folder with rules and no code is a kit to be copied elsewhere."""
        folder = rule.entry.at.folder
        within = (path[len(folder) + 1 :] for path in self._files if path.startswith(f"{folder}/"))
        return bool(folder) and all(path[0] == "." or may_have_kind(path) for path in within)

    def _is_opaque(self, fixed: str, descends: bool) -> bool:
        """Whether the pattern starts within a folder whose files are not listed, or reaches a submodule."""
        fixed = fixed.rstrip("/")
        if not self._view.repo and not VENDORED.isdisjoint(fixed.split("/")):
            return True
        if not self._closed.isdisjoint(lineage(fixed)):
            return True
        return descends and any(not fixed or path.startswith(f"{fixed}/") for path in self._submodules)

    def _can_be_asked(self, path: str) -> bool:
        """One path that git refuses would spoil the answer for all."""
        return (
            posixpath.normpath(path) == path
            and path[0] not in ":/"
            and self._closed.isdisjoint(lineage(path))
        )

    @cached_property
    def _closed(self) -> set[str]:
        return {*self._submodules, *self._view.tree.links}

    @cached_property
    def _ignoring(self) -> list[str]:
        found = [path.removesuffix(".gitignore") for path in self._files if path.endswith("/.gitignore")]
        # One that ignores everything only keeps an empty folder.
        kept = self._view.repo.ignored(f"{folder}any.thing" for folder in found) if self._view.repo else set()
        return [folder for folder in sorted(found) if f"{folder}any.thing" not in kept][:_MOST_EXAMPLES]


def fixed_part(pattern: str) -> str:
    """The folders, or the whole path, before the first wildcard."""
    steps = pattern.removeprefix("./").strip("/").split("/")
    return "/".join(takewhile(lambda step: not re.search(r"[*?\[{\\]|[!+@]\(", step), steps))


def _examples(pattern: str) -> Iterator[str]:
    path = re.sub(r"\[(.)[^\]]*\]", r"\1", pattern.strip("/").replace("**/", "")).replace("?", "x")
    yield re.sub(r"\*+", "x", path)
    yield path.replace("*", "").rstrip("/")
    if "*" not in posixpath.basename(path):
        yield re.sub(r"\*+", "x", path) + "/x"
