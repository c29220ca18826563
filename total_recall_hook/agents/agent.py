"""The terms in which `known.py` describes an agent."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from total_recall_hook.config.settings import Kind

When = Literal["always", "glob", "request", "never", "unknown"]
"""When a file loads. By `request` of the model or the user; `unknown` where no source confirms it."""


class Dialect(NamedTuple):
    """How an agent reads a glob."""

    floats: Literal["never", "bare", "always"] = "never"
    """Which patterns match at any depth. A bare one has no slash before its end."""
    folders: bool = False
    """Whether a pattern that matches a folder matches all that is in it."""
    commas: bool = True
    """Whether a comma outside braces separates patterns."""
    confirmed: Literal["nothing", "anchor", "all"] = "nothing"
    """Beyond that, the agent may match more than this says."""
    forgiving: bool = False
    """Whether `**.ts` reaches into folders, and backslashes and brackets may be part of a path."""

    @property
    def widest(self) -> "Dialect":
        """Matches all that the agent might."""
        if self.confirmed == "all":
            return self
        return Dialect(self.floats if self.confirmed == "anchor" else "always", folders=True, forgiving=True)


@dataclass(frozen=True, eq=False)
class Scoping:
    """How front matter says when a rule loads. Keys are spelled as the agent spells them."""

    globs: str = ""
    dialect: Dialect = field(default_factory=Dialect)
    default: When = "always"
    """With none of the keys."""
    switch: str = ""
    modes: Mapping[str, When] = field(default_factory=dict)
    """What each value of `switch` means."""
    needs: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """The keys that a value of `switch` requires."""
    named: tuple[str, ...] = ()
    """The values of `switch` under which a rule is asked for by its `name`."""
    vetoes: Mapping[str, When] = field(default_factory=dict)
    """Keys that outrank the rest, unless they are empty or false."""
    others: tuple[str, ...] = ()
    """More keys that the agent may read, and that bear on when the rule loads."""
    form: Literal["either", "list", "string", "unquoted"] = "either"
    """How the patterns are written. Only a `list` is required."""
    parser: Literal["unknown", "lenient", "quoting", "strict", "anywhere"] = "unknown"
    """`lenient` takes any value, `quoting` loose prose on a key's line, and `strict` only YAML. All three
    want the block on the first line. `anywhere` is strict, and takes any two `---` lines for the block."""
    has_telling_keys: bool = True
    """Whether its keys mean a scope in another agent's file too. `type` could mean anything."""

    @property
    def keys(self) -> tuple[str, ...]:
        return tuple(filter(None, (self.globs, self.switch, *self.vetoes, *self.others)))

    @property
    def glob_mode(self) -> str:
        """The value that `switch` must have for the patterns to count, if there is one."""
        return next((value for value, when in self.modes.items() if when == "glob"), "")


class Imports(NamedTuple):
    syntax: Literal["markdown", "word", "file"]
    """`@path` in Markdown prose, `@path` anywhere outside backticks, or `#[[file:path]]`."""
    hops: int
    confirmed: bool = True
    """Whether `hops` is the agent's own limit."""


class Parts(NamedTuple):
    """Where the same agent loads the parts of a file from, within the folder that the file governs."""

    folder: str
    suffix: str = ".md"
    at_root: bool = False
    """Whether `folder` is the root's, so that the parts of a nested file need a pattern."""
    rebase_imports: bool = True


@dataclass(frozen=True, eq=False)
class Source:
    """A file, or with a final slash a folder of files, that an agent looks for."""

    place: str
    """From the folder that it governs. A name may end in `*`."""
    kind: Kind | None = None
    """What discovery takes it for. None leaves that to another entry."""
    own: bool = True
    """Whether it shows that the agent is in use, as a file that it reads for compatibility does not."""
    root_only: bool = False
    """Whether its name is too common to count in a subfolder."""
    if_used: bool = False
    """Whether its name is too common to count unless the agent is in use."""
    nested: bool = False
    """Whether it also loads from a subfolder, for work in that folder."""
    suffixes: tuple[str, ...] = (".md",)
    """In a folder, the files that load."""
    sure_of_suffixes: bool = False
    """Whether other Markdown is known to be skipped."""
    flat: bool = False
    """In a folder, whether only the top level is known to load."""
    when: When = "always"
    scoping: Scoping | None = None
    """Outranks `when`."""
    unless: tuple[str, ...] = ()
    """Places in the same folder that are read instead."""
    unless_root: bool = False
    """Whether those places hide it from the root too."""
    imports: Imports | None = None
    max_characters: int | None = None
    max_description: int | None = None
    """For a skill: of `description` and `when_to_use` together."""
    parts: Parts | None = None
    private: bool = False
    shared_keys: bool = False
    """Whether a generator passes its keys on to several agents."""

    @property
    def is_folder(self) -> bool:
        return self.place.endswith("/")


@dataclass(frozen=True, eq=False)
class Agent:
    name: str
    title: str
    sources: tuple[Source, ...]
    """In the order in which they load."""
    homes: tuple[str, ...] = ()
    """Folders that are its alone."""
    settings: tuple[str, ...] = ()
    """Its settings files in a project. The first that exists counts."""
    named_in: tuple[str, ...] = ()
    """Other settings files, which can name a file for it to load."""
    configure: "Callable[[Agent, Mapping[str, object]], Agent] | None" = None
    """The agent as those settings make it."""
    extra: tuple[str, ...] = ()
    """Patterns for more files that always load."""
    skipped: tuple[str, ...] = ()
    """Patterns for files that never load."""
    strips_front_matter: bool = False
    """From every file. All agents take it from a rule whose keys they read."""
    strips_comments: bool = False
    max_bytes: int | None = None
    """For the files from the root down to a folder. The rest is cut off."""
    max_bytes_setting: str = ""
    max_characters: int | None = None
    """For its own always-loaded files together."""
