"""Whether a pattern may be meant for files that git does not list."""

import posixpath
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import takewhile

from total_recall_hook.agents.globs import Glob
from total_recall_hook.agents.kinds import may_have_kind
from total_recall_hook.checks.dead_reference.files import ProjectFiles
from total_recall_hook.checks.dead_scope.rules import ScopedRule
from total_recall_hook.checks.view import View
from total_recall_hook.snapshots.tree import VENDORED

_ELSEWHERE = re.compile(r"^~|^[A-Za-z]:|(?:^|/)\.(?:\.|git)/|\$[{(A-Z]|\{\{|<[^<>]*>")
"""This matches a pattern that points outside the project, or has a blank to be filled in."""
_MOST_EXAMPLES = 200


class UnlistedFiles:
    """The files that are ignored, or in a submodule, or behind a symbolic link."""

    def __init__(self, view: View, files: Collection[str]) -> None:
        self._view, self._files, self._project = view, files, view.once(ProjectFiles)
        self._submodules = view.repo.entries.submodules if view.repo else set()

    def may_match(self, rules: Sequence[ScopedRule]) -> list[ScopedRule]:
        """Return those of the rules that may match an unlisted file. Git is asked once for all of them."""
        examples = [(rule, self._examples(rule)) for rule in rules]
        asked = {path for _, paths in examples for path in paths or ()}
        ignored = self._ignored(filter(self._can_be_asked, asked))
        return [rule for rule, paths in examples if paths is None or not ignored.isdisjoint(paths)]

    def _ignored(self, paths: Iterable[str]) -> set[str]:
        return self._view.repo.ignored(paths) if self._view.repo else set()

    def _examples(self, rule: ScopedRule) -> set[str] | None:
        """Return paths that a rule would match, or None if it may match whatever git ignores."""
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
                    folders = [f for f in self._folders_with_gitignore if floats and f.startswith(anchor)]
                    examples.update(f + path for f in (anchor, *folders) for path in _fill_in(expansion))
        return examples

    def _governs_only_prose(self, rule: ScopedRule) -> bool:
        """Return whether the rule's folder has no code, and so is a kit to be copied elsewhere."""
        folder = rule.entry.at.folder
        within = (path[len(folder) + 1 :] for path in self._files if path.startswith(f"{folder}/"))
        return bool(folder) and all(path[0] == "." or may_have_kind(path) for path in within)

    def _is_opaque(self, fixed: str, descends: bool) -> bool:
        """Return whether a pattern starts in a folder whose files are not listed, or reaches a submodule."""
        fixed = fixed.rstrip("/")
        if not self._view.repo and not VENDORED.isdisjoint(fixed.split("/")):
            return True
        if self._project.real(fixed) != fixed:
            return True
        return descends and any(not fixed or path.startswith(f"{fixed}/") for path in self._submodules)

    def _can_be_asked(self, path: str) -> bool:
        """Return whether git accepts a path. One that it refuses would spoil the answer for all."""
        is_plain = posixpath.normpath(path) == path and path[0] not in ":/"
        return is_plain and self._project.real(path) == path

    @cached_property
    def _folders_with_gitignore(self) -> list[str]:
        found = [path.removesuffix(".gitignore") for path in self._files if path.endswith("/.gitignore")]
        # One that ignores everything only keeps an empty folder.
        kept = self._ignored(f"{folder}any.thing" for folder in found)
        return [folder for folder in sorted(found) if f"{folder}any.thing" not in kept][:_MOST_EXAMPLES]


def fixed_part(pattern: str) -> str:
    """Return the folders before a pattern's first wildcard, or the whole path if it has none."""
    steps = pattern.removeprefix("./").strip("/").split("/")
    return "/".join(takewhile(lambda step: not re.search(r"[*?\[{\\]|[!+@]\(", step), steps))


def _fill_in(pattern: str) -> Iterator[str]:
    """Yield a few paths that a pattern would match."""
    path = re.sub(r"\[(.)[^\]]*\]", r"\1", pattern.strip("/").replace("**/", "")).replace("?", "x")
    yield re.sub(r"\*+", "x", path)
    yield path.replace("*", "").rstrip("/")
    if "*" not in posixpath.basename(path):
        yield re.sub(r"\*+", "x", path) + "/x"
