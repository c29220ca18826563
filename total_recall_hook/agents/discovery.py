"""Which files of a tree count, and as what kind.

A file goes by its real path. A link lends its kind to the file behind it, so `CLAUDE.md` as a link to
`AGENTS.md` is one document, and a rule linked in from another folder is still a rule.
"""

import json
import mimetypes
import posixpath
from collections.abc import Iterable, Iterator
from functools import cache, cached_property

from total_recall_hook.agents.agent import Source
from total_recall_hook.agents.kinds import CURRENT, EARLIER, Kinds, may_have_kind
from total_recall_hook.agents.known import AGENTS
from total_recall_hook.agents.locator import Locator
from total_recall_hook.agents.usage import ANY_SOURCE, agents_in_use
from total_recall_hook.config.settings import Config, Kind, matches
from total_recall_hook.documents.tree import Tree
from total_recall_hook.files import lineage

_OWN_FILES = (".claude/*.json", ".total-recall*")
_MEDIA = ("image/", "audio/", "video/", "font/", "application/pdf", "application/zip")


class Discovery:
    def __init__(self, tree: Tree, config: Config) -> None:
        self.tree, self.config = tree, config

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
        return self._kind(path, named, CURRENT)

    def any_kind(self, path: str) -> Kind:
        """For a file that is to be read whether it counts or not."""
        return self.kind(path) or self.kind(path, named=True) or Kind.DOC

    def is_recent(self, path: str) -> bool:
        """Whether release 0.1 passed the file over, or took it for a laxer kind."""
        return any(
            _laxness(self._kind(path, named, EARLIER)) > _laxness(self._kind(path, named, CURRENT))
            for named in (False, True)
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

    def _kind(self, path: str, named: bool, rules: Kinds) -> Kind | None:
        names = self.names(path)
        kinds = [kind for name in names if (kind := self._kind_by_name(name, named, rules))]
        if not kinds or (not named and self.excludes(path)):
            return None
        return next(filter(None, map(self.config.kind_for, names)), min(kinds, key=_laxness))

    def _kind_by_name(self, path: str, named: bool, rules: Kinds) -> Kind | None:
        kind = rules.kind_of(path, self._is_plugin_root, self._is_used)
        if named:
            return kind or Kind.DOC
        if kind and not rules.is_left_out(path, kind) and not self._is_locked_skill(path):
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


def _laxness(kind: Kind | None) -> int:
    return (*Kind, None).index(kind)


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
