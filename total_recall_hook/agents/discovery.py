"""Which files of a tree count, and as what kind.

A file goes by its real path. A link lends its kind to the file behind it, so `CLAUDE.md` as a link to
`AGENTS.md` is one document, and a rule linked in from another folder is still a rule.
"""

import json
import mimetypes
import os
import posixpath
import re
from collections.abc import Iterable, Iterator
from functools import cache, cached_property

from total_recall_hook.agents.agent import Source
from total_recall_hook.agents.kinds import PROSE, is_left_out, is_prose, kind_of, may_have_kind
from total_recall_hook.agents.known import AGENTS, SETTINGS_FILES
from total_recall_hook.agents.locator import Locator
from total_recall_hook.agents.usage import ANY_SOURCE, agents_in_use
from total_recall_hook.config.settings import Config, Kind, matches
from total_recall_hook.files import lineage, relative_to
from total_recall_hook.snapshots.tree import Tree

_MOST_SEARCHED = 50
_PLAIN_NAME = re.compile(r"[\w.-]+", re.ASCII)
_OWN_FILES = (".claude/*.json", ".total-recall*")
_MEDIA = ("image/", "audio/", "video/", "font/", "application/pdf", "application/zip")


class Discovery:
    def __init__(self, tree: Tree, config: Config) -> None:
        self.tree, self.config = tree, config
        self._named: dict[frozenset[str], bool] = {}

    def find(self, paths: set[str] | None = None) -> dict[str, Kind]:
        """The files that count, sorted: all of them, or those that `paths` name directly or by a link."""
        if paths is None:
            return dict(self._all)
        return self._among(
            paths | {path for path, names in self._aliases.items() if _any_within(names, paths)}
        )

    @cached_property
    def _all(self) -> dict[str, Kind]:
        return self._among(self.tree.paths)

    def _among(self, real: Iterable[str]) -> dict[str, Kind]:
        kinds = {path: self.kind(path) for path in real if path in self.tree.paths}
        return {path: kind for path, kind in sorted(kinds.items()) if kind and path not in self.tree.links}

    def kind(self, path: str, *, named: bool = False) -> Kind | None:
        """A file that the user named counts wherever it is."""
        names = self.names(path)
        kinds = [kind for name in names if (kind := self._kind_by_name(name, named))]
        if not kinds or (not named and self.excludes(path)):
            return None
        return next(filter(None, map(self.config.kind_for, names)), min(kinds, key=list(Kind).index))

    def any_kind(self, path: str) -> Kind:
        """For a file that is to be read whether it counts or not."""
        return self.kind(path) or self.kind(path, named=True) or Kind.DOC

    def is_orphan(self, path: str) -> bool:
        """Return whether an entry for `path` has no file behind it that the project counts."""
        return path not in self.tree.paths or path in self.tree.links or self.excludes(path)

    def is_untracked(self, path: str) -> bool:
        """Return whether `path` is a file on disk that the tree does not list and the config lets in."""
        if path in self.tree.paths or self.excludes(path) or not relative_to(self.tree.root, path):
            return False
        return os.path.isfile(self.tree.root / path)  # noqa: PTH113 (never raises)

    def may_be_loaded(self, paths: set[str]) -> bool:
        """Return whether an agent may load one of `paths` as instructions. This reads no file itself.

        A `.txt` file, for one, is loaded only if some file imports it or some agent's settings name it.
        """
        if any(map(may_have_kind, paths)) or self.find(paths):
            return True
        others = frozenset(filter(is_prose, paths))
        if others and others not in self._named:
            self._named[others] = self._is_named(others)
        return self._named.get(others, False)

    def _is_named(self, paths: frozenset[str]) -> bool:
        names = {posixpath.basename(name) for path in paths for name in self.names(path)}
        can_search = len(names) <= _MOST_SEARCHED and all(map(_PLAIN_NAME.fullmatch, names))
        if self.tree.repo is None or not can_search:
            return True
        any_name = "|".join(sorted(names))
        any_ending = "|".join(sorted({posixpath.splitext(name)[1] for name in names}))
        prose = (f":(icase)*{ending}" for ending in (*PROSE, "rules"))
        return self.tree.repo.has_match(
            (f"(@|file:)[^ ]*({any_name})", "--", *prose),
            (rf'{any_name}|\*({any_ending})?"', "--", *SETTINGS_FILES),
        )

    @cached_property
    def agents(self) -> list[str]:
        """The names of those that the project uses."""
        if self.config.agents is not None:
            return list(self.config.agents)
        return agents_in_use(self.agent_paths, self.tree.paths)

    @cached_property
    def agent_paths(self) -> dict[str, str]:
        return self.paths_for(ANY_SOURCE)

    def paths_for(self, locator: Locator) -> dict[str, str]:
        """The real path for each that `locator` may find, even if our config excludes it."""
        links = self.tree.links
        real = {path: path for path in self.tree.paths if locator.may_find(path) and path not in links}
        return real | {alias: path for path, names in self._aliases.items() for alias in names}

    def names(self, path: str) -> tuple[str, ...]:
        """A file's real path, then those that lead to it through a link."""
        return (path, *sorted(self._aliases.get(path, ())))

    def excludes(self, path: str) -> bool:
        return matches(self.config.exclude, path)

    def _kind_by_name(self, path: str, named: bool) -> Kind | None:
        kind = kind_of(path, self._is_plugin_root, self._is_used)
        if named:
            return kind or Kind.DOC
        if kind and not is_left_out(path, kind) and not self._is_locked_skill(path):
            return None if self.excludes(path) else kind
        if matches(self.config.include, path) and not self.excludes(path) and _may_be_prose(path):
            return kind or Kind.DOC
        return None

    def _is_used(self, source: Source) -> bool:
        return any(source in AGENTS[name].sources for name in self.agents)

    def _is_plugin_root(self, folder: str) -> bool:
        return self.tree.exists(posixpath.join(folder, ".claude-plugin/plugin.json"))

    def _is_locked_skill(self, path: str) -> bool:
        return "skills/" in path and any(
            path.startswith(folder) and f"/skills/{name}/" in f"/{path}"
            for folder, name in self._locked_skills
        )

    @cached_property
    def _locked_skills(self) -> list[tuple[str, str]]:
        locks = [path for path in self.tree.paths if f"/{path}".endswith("/skills-lock.json")]
        return [
            (path.removesuffix("skills-lock.json"), name)
            for path, content in self.tree.read(locks).items()
            if isinstance(content, bytes)
            for name in _skill_names(content)
        ]

    @cached_property
    def _aliases(self) -> dict[str, list[str]]:
        aliases: dict[str, list[str]] = {}
        for alias, path in self._linked():
            aliases.setdefault(path, []).append(alias)
        return aliases

    def _linked(self) -> Iterator[tuple[str, str]]:
        for link, target in self.tree.links.items():
            if target in self.tree.paths:
                yield link, str(target)
            elif target:
                within = filter(may_have_kind, self.tree.under(target))
                yield from ((link + path[len(target) :], path) for path in within)


def _any_within(names: list[str], paths: set[str]) -> bool:
    """Whether any of `names`, or a folder above it, is one of `paths`."""
    return any(not paths.isdisjoint(lineage(name)) for name in names)


def _may_be_prose(path: str) -> bool:
    """A pattern such as `handbook/` also matches pictures."""
    media = (_built_in_types().guess_type(path, strict=False)[0] or "").startswith(_MEDIA)
    return not media and not matches(_OWN_FILES, path)


@cache
def _built_in_types() -> mimetypes.MimeTypes:
    """Not the machine's own table, so that teammates agree."""
    return mimetypes.MimeTypes()


def _skill_names(lock: bytes) -> list[str]:
    try:
        return list(json.loads(lock)["skills"].keys())
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return []  # Another tool's file, and not ours to complain about.
