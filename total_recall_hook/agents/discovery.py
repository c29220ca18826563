"""Which files of a tree count, and as what kind.

A file goes by its real path. A link lends its kind to the file behind it, so `CLAUDE.md` as a link to
`AGENTS.md` is one document, and a rule linked in from another folder is still a rule.
"""

import mimetypes
import os
import posixpath
import re
from collections.abc import Iterable
from functools import cache, cached_property

from total_recall_hook.agents.agent import Agent, Dialect, Locator, Source
from total_recall_hook.agents.globs import selected
from total_recall_hook.agents.kinds import (
    PROSE_PATHSPECS,
    is_left_out,
    is_prose,
    is_specimen,
    kind_of,
    may_have_kind,
)
from total_recall_hook.agents.known import AGENTS, ANY_SOURCE, NAMING_SETTINGS, SETTINGS_FILES
from total_recall_hook.agents.settings import configured, look_up, read_settings
from total_recall_hook.config.settings import Config, Kind, matches
from total_recall_hook.files import path_prefixes, relative_to
from total_recall_hook.snapshots.tree import VENDORED, Tree

_MOST_SEARCHED = 50
"""With more file names than this, git is not asked whether anything names them."""
_PLAIN_NAME = re.compile(r"[\w.-]+", re.ASCII)
_GENERATED_FILES = (".claude/triggers.json", ".claude/recall-index.json")
_NOT_PROSE = (".claude/*.json", ".total-recall*")
_MEDIA = ("image/", "audio/", "video/", "font/", "application/pdf", "application/zip")


class Discovery:
    def __init__(self, tree: Tree, config: Config) -> None:
        self.tree, self.config = tree, config
        self.may_be_referenced = cache(self._search_for_references)
        self.agent = cache(self._configure)

    def _configure(self, name: str) -> Agent:
        """Return the agent with the project's settings for it applied."""
        return configured(AGENTS[name], self.tree)

    def find(self, paths: set[str] | None = None) -> dict[str, Kind]:
        """Return the files that count, sorted: all, or those that `paths` name directly or by a link."""
        if paths is None:
            return dict(self._all)
        linked = {
            path
            for path, aliases in self._aliases.items()
            if any(paths.intersection(path_prefixes(alias)) for alias in aliases)
        }
        return self._among(paths | linked)

    @cached_property
    def _all(self) -> dict[str, Kind]:
        return self._among(self.tree.paths)

    def _among(self, real: Iterable[str]) -> dict[str, Kind]:
        kinds = {path: self.kind(path) for path in real if path in self.tree.paths}
        return {path: kind for path, kind in sorted(kinds.items()) if kind and path not in self.tree.links}

    def kind(self, path: str, *, named: bool = False) -> Kind | None:
        """Return the file's kind, or None if it does not count. A file that the user `named` always does."""
        names = self.names(path)
        kinds = list(filter(None, (self._kind_by_name(name, named) for name in names)))
        if not kinds or (not named and self.excludes(path)):
            return None
        strictest = min(kinds, key=list(Kind).index)
        return next(filter(None, map(self.config.kind_for, names)), strictest)

    def any_kind(self, path: str) -> Kind:
        """Return a kind for a file that is to be read whether it counts or not."""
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
        return bool(others) and self.may_be_referenced(others)

    def _search_for_references(self, paths: frozenset[str]) -> bool:
        """Return False only if `git grep` finds none of the files in an import or an agent's settings."""
        names = {posixpath.basename(name) for path in paths for name in self.names(path)}
        can_search = len(names) <= _MOST_SEARCHED and all(map(_PLAIN_NAME.fullmatch, names))
        if self.tree.repo is None or not can_search:
            return True
        any_name = "|".join(sorted(names))
        any_ending = "|".join(sorted({posixpath.splitext(name)[1] for name in names}))
        linked = [
            f":(literal){target}"
            for link, target in self.tree.links.items()
            if target and (is_prose(link) or link in SETTINGS_FILES)
        ]
        return self.tree.repo.has_match(
            (rf"(@|file:)([^ ]|\\ )*({any_name})", "--", *PROSE_PATHSPECS, *linked),
            (rf'{any_name}|\*({any_ending})?"', "--", *SETTINGS_FILES, *linked),
        )

    @cached_property
    def agents(self) -> list[str]:
        """Return the names of the agents that the project uses. Codex stands for any that reads AGENTS.md."""
        return self._detect_agents(ignored_file=None)

    @cached_property
    def confirmed_agents(self) -> list[str]:
        """Return the agents that the project is seen to use, without counting AGENTS.md as a sign."""
        return self._detect_agents(ignored_file="AGENTS.md")

    def _detect_agents(self, ignored_file: str | None) -> list[str]:
        if self.config.agents is not None:
            return list(self.config.agents)
        sources, homes = set(), set()
        for name in self.agent_paths:
            for at in ANY_SOURCE.find(name)[:1]:
                if at.source.own and at.source.when != "never" and not is_specimen(name, at):
                    sources.add(at.source)
            steps = name.lower().split("/")
            # An installer of skills makes a folder for every agent that it has heard of.
            if name not in _GENERATED_FILES and steps[1:2] != ["skills"]:
                homes.add(steps[0])
        return [
            agent.name
            for agent in AGENTS.values()
            if any(source in sources and source.place != ignored_file for source in agent.sources)
            or any(home in homes or home in self.tree.paths for home in agent.homes)
        ]

    @cached_property
    def agent_paths(self) -> dict[str, str]:
        return self.paths_for(ANY_SOURCE)

    def paths_for(self, locator: Locator) -> dict[str, str]:
        """Map each path that `locator` may find to its real path, even if our config excludes it."""
        links = self.tree.links
        real = {path: path for path in self.tree.paths if locator.may_find(path) and path not in links}
        return real | {alias: path for path, names in self._aliases.items() for alias in names}

    def names(self, path: str) -> tuple[str, ...]:
        """Return a file's real path, and then the paths that lead to it through a link."""
        return (path, *sorted(self._aliases.get(path, ())))

    def excludes(self, path: str) -> bool:
        return matches(self.config.exclude, path)

    def _kind_by_name(self, path: str, named: bool) -> Kind | None:
        kind = kind_of(path, self._is_plugin_root, self._is_used)
        if kind in (None, Kind.DOC) and is_prose(path) and (added := self._added_by_settings.get(path)):
            return None if self.excludes(path) and not named else added
        if named:
            return kind or Kind.DOC
        if kind and not is_left_out(path, kind) and not self._is_locked_skill(path):
            return None if self.excludes(path) else kind
        if matches(self.config.include, path) and not self.excludes(path) and may_be_text(path):
            return kind or Kind.DOC
        return None

    @cached_property
    def _added_by_settings(self) -> dict[str, Kind]:
        """Return the files that an agent loads because its settings name them, with their kinds."""
        added: dict[str, Kind] = {}
        for name, usual in AGENTS.items():
            has_settings = any(path in self.tree.paths for path in usual.settings if path in NAMING_SETTINGS)
            if has_settings and name in self.agents:
                agent = self.agent(name)
                added |= dict.fromkeys(selected(agent.extra, Dialect(), self.tree.paths), Kind.OVERVIEW)
                locator = Locator(agent.sources[len(usual.sources) :])
                for path in self.tree.paths if agent.sources != usual.sources else ():
                    for at in locator.find(path):
                        if at.has_suffix and not at.right_case:
                            added[path] = Kind.RULE if at.within else Kind.OVERVIEW
        return {path: kind for path, kind in added.items() if VENDORED.isdisjoint(path.split("/"))}

    def _is_used(self, source: Source) -> bool:
        return any(source in AGENTS[name].sources for name in self.agents)

    def _is_plugin_root(self, folder: str) -> bool:
        return self.tree.exists(posixpath.join(folder, ".claude-plugin/plugin.json"))

    def _is_locked_skill(self, path: str) -> bool:
        """Return whether the file belongs to a skill that a `skills-lock.json` lists as installed."""
        return "skills/" in path and any(
            path.startswith(folder) and f"/skills/{name}/" in f"/{path}"
            for folder, name in self._locked_skills
        )

    @cached_property
    def _locked_skills(self) -> list[tuple[str, str]]:
        return [
            (path.removesuffix("skills-lock.json"), name)
            for path in self.tree.paths
            if f"/{path}".endswith("/skills-lock.json")
            and isinstance(skills := look_up(read_settings(self.tree, path), "skills"), dict)
            for name in skills
        ]

    @cached_property
    def _aliases(self) -> dict[str, list[str]]:
        aliases: dict[str, list[str]] = {}
        for link, target in self.tree.links.items():
            if not target:
                continue
            files = [target] if target in self.tree.paths else filter(may_have_kind, self.tree.under(target))
            for path in files:
                aliases.setdefault(path, []).append(link + path[len(target) :])
        return aliases


def may_be_text(path: str) -> bool:
    """Return False for pictures and the like, which a pattern such as `handbook/` also matches."""
    is_media = (_built_in_types().guess_type(path, strict=False)[0] or "").startswith(_MEDIA)
    return not is_media and not matches(_NOT_PROSE, path)


@cache
def _built_in_types() -> mimetypes.MimeTypes:
    """Return Python's table of media types. The machine's own would make teammates disagree."""
    return mimetypes.MimeTypes()
