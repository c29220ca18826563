"""The types with which `known.py` describes an agent, and the matching of a path to an agent's sources."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from total_recall_hook.config.settings import Kind

When = Literal["always", "glob", "request", "never", "unknown"]
"""When a file loads. A `request` comes from the model or the user. `unknown` means that it is unconfirmed."""


class Dialect(NamedTuple):
    """How an agent reads a glob."""

    any_depth: Literal["never", "bare", "always"] = "never"
    """Which patterns match at any depth. A bare pattern has no slash before its end."""
    folders: bool = False
    """Whether a pattern that matches a folder matches all that is in it."""
    commas: bool = True
    """Whether a comma outside braces separates patterns."""
    confirmed: Literal["nothing", "anchor", "all"] = "nothing"
    """How much of this description is confirmed. In other respects the agent may match more."""
    forgiving: bool = False
    """Whether `**.ts` reaches into folders, and backslashes and brackets may be part of a path."""

    @property
    def widest(self) -> "Dialect":
        """Return a dialect that matches everything that the agent might."""
        if self.confirmed == "all":
            return self
        any_depth = self.any_depth if self.confirmed == "anchor" else "always"
        return Dialect(any_depth, folders=True, forgiving=True)


@dataclass(frozen=True, eq=False)
class Scoping:
    """How front matter says when a rule loads. Keys are spelled as the agent spells them."""

    globs: str = ""
    """The key that holds the patterns."""
    dialect: Dialect = field(default_factory=Dialect)
    default: When = "always"
    """When a rule with none of the keys loads."""
    switch: str = ""
    """The key that chooses one of the `modes`, such as `alwaysApply`."""
    modes: Mapping[str, When] = field(default_factory=dict)
    needs: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """The keys that each mode requires."""
    named: tuple[str, ...] = ()
    """The modes in which a rule is asked for by its `name`."""
    vetoes: Mapping[str, When] = field(default_factory=dict)
    """Keys that outrank the rest, unless they are empty or false."""
    others: tuple[str, ...] = ()
    """More keys that the agent may read, and that bear on when the rule loads."""
    form: Literal["either", "list", "string", "unquoted"] = "either"
    """How the patterns are written. Only `list` is enforced by the agent."""
    parser: Literal["unknown", "lenient", "quoting", "strict", "anywhere"] = "unknown"
    """`lenient` takes any value, `quoting` loose prose on a key's line, and `strict` only YAML. All three
    want the block on the first line. `anywhere` is strict, and takes any two `---` lines for the block."""
    has_distinctive_keys: bool = True
    """Whether its keys mean a scope in another agent's file too. `type` could mean anything."""

    @property
    def keys(self) -> tuple[str, ...]:
        return tuple(filter(None, (self.globs, self.switch, *self.vetoes, *self.others)))

    @property
    def glob_mode(self) -> str:
        """Return the mode that a rule must have for its patterns to count, or "" if it needs none."""
        return self.mode_for("glob")

    def mode_for(self, when: When) -> str:
        """Return the mode that makes a rule load at that time, or "" if there is none."""
        return next((mode for mode, meaning in self.modes.items() if meaning == when), "")


class ImportStyle(NamedTuple):
    syntax: Literal["markdown", "word", "file"]
    """The three are `@path` in Markdown prose, `@path` anywhere outside backticks, and `#[[file:path]]`."""
    max_depth: int
    confirmed: bool = True
    """Whether `max_depth` is the agent's own limit, and not a guess."""


class PartsFolder(NamedTuple):
    """Where the same agent would load the parts of a split file from."""

    folder: str
    suffix: str = ".md"
    at_root: bool = False
    """Whether `folder` is at the root even for a nested file, whose parts then need a pattern."""
    rebase_imports: bool = True


@dataclass(frozen=True, eq=False)
class Source:
    """A file, or with a final slash a folder of files, that an agent looks for."""

    place: str
    """Its path from the folder that it governs. A name may end in `*`."""
    kind: Kind | None = None
    """What discovery takes it for. None leaves that to another source."""
    own: bool = True
    """Whether it shows that the agent is in use. A file that is read for compatibility does not."""
    root_only: bool = False
    """Whether its name is too common to count in a subfolder."""
    if_used: bool = False
    """Whether its name is too common to count unless the agent is in use."""
    nested: bool = False
    """Whether it also loads from a subfolder, for work in that folder."""
    suffixes: tuple[str, ...] = (".md",)
    """The endings of the files that load from a folder."""
    sure_of_suffixes: bool = False
    """Whether other Markdown is known to be skipped."""
    flat: bool = False
    """Whether only the top level of a folder is known to load."""
    when: When = "always"
    scoping: Scoping | None = None
    """If it is set, it outranks `when`."""
    unless: tuple[str, ...] = ()
    """Places in the same folder that are read instead."""
    unless_root: bool = False
    """Whether those places also hide it when they are at the root."""
    imports: ImportStyle | None = None
    max_characters: int | None = None
    max_description: int | None = None
    """The limit on a skill's `description` and `when_to_use` together."""
    parts: PartsFolder | None = None
    private: bool = False
    shared_keys: bool = False
    """Whether a generator passes its keys on to several agents."""

    @property
    def is_folder(self) -> bool:
        return self.place.endswith("/")

    @property
    def is_borrowed(self) -> bool:
        """Return whether the file is written for another agent, and this one only reads it too."""
        return not (self.own or self.if_used)


@dataclass(frozen=True, eq=False)
class Agent:
    name: str
    title: str
    sources: tuple[Source, ...]
    """They are listed in the order in which they load."""
    homes: tuple[str, ...] = ()
    """Folders that only this agent uses."""
    settings: tuple[str, ...] = ()
    """Its settings files in a project. The first that exists counts."""
    named_in: tuple[str, ...] = ()
    """Other settings files, which can name a file for it to load."""
    configure: "Callable[[Agent, Mapping[str, object]], Agent] | None" = None
    """A function that applies the contents of its settings file."""
    extra: tuple[str, ...] = ()
    """Patterns for more files that always load."""
    skipped: tuple[str, ...] = ()
    """Patterns for files that never load."""
    strips_front_matter: bool = False
    """Whether it strips every file. All agents strip a rule whose keys they read."""
    strips_comments: bool = False
    max_bytes: int | None = None
    """The limit on the files from the root down to a folder. The rest is cut off."""
    max_bytes_setting: str = ""
    max_characters: int | None = None
    """The limit on its own always-loaded files together."""


class Location(NamedTuple):
    """How a path matches a source."""

    source: Source
    folder: str
    """The folder that the file governs. The root is ""."""
    within: str
    """The file's path within a source that is a folder."""

    @property
    def has_suffix(self) -> bool:
        return not self.within or self.within.lower().endswith(self.source.suffixes)

    @property
    def in_reach(self) -> bool:
        """Return whether the agent is known to look that deep into its folder."""
        return not (self.source.flat and "/" in self.within)


class Locator:
    """Matches paths to sources, ignoring case. It uses an index, since it sees every path of a repository."""

    def __init__(self, sources: Iterable[Source]) -> None:
        self._by_start: dict[str, list[tuple[list[str], Source]]] = {}
        self._names: set[str] = set()
        for source in sorted(sources, key=lambda source: (-len(_steps(source)), not source.own)):
            steps = _steps(source)
            self._by_start.setdefault(steps[0].partition("-")[0], []).append((steps, source))
            self._names.add(steps[-1])

    def may_find(self, path: str) -> bool:
        return "/." in path or path[:1] == "." or path[path.rfind("/") + 1 :].lower() in self._names

    def find(self, path: str) -> list[Location]:
        """Return the matches, outermost first. Of those that start at one folder, the most exact counts."""
        if not self.may_find(path):
            return []
        found, written, steps = [], path.split("/"), path.lower().split("/")
        for start, step in enumerate(steps):
            for wanted, source in self._by_start.get(step.partition("-")[0], ()):
                end = start + len(wanted)
                fits = end < len(steps) if source.is_folder else end == len(steps)
                if fits and all(map(_is_step, wanted, steps[start:end])):
                    found.append(Location(source, "/".join(written[:start]), "/".join(written[end:])))
                    break
        return found


def _steps(source: Source) -> list[str]:
    return source.place.lower().rstrip("/").split("/")


def _is_step(wanted: str, step: str) -> bool:
    return step.startswith(wanted[:-1]) if wanted.endswith("*") else step == wanted
