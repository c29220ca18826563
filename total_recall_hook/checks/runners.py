"""The table of tools that run a project's scripts, and the parsers for the files that define those scripts.

Every commit imports this module, so its patterns are strings, which are compiled only when they are used.
"""

import json
import re
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Literal, NamedTuple


class Manifest(NamedTuple):
    """The scripts that one file defines."""

    scripts: Mapping[str, str]
    """The command that each script runs, or "" where that is not known."""
    patterns: Sequence[str] = ()
    """Globs for further names that it accepts."""
    includes: Sequence[str] = ()
    package: str = ""
    dependencies: Collection[str] = ()
    is_incomplete: bool = False
    """Whether the file may define more than could be read."""

    @property
    def names(self) -> tuple[str, str]:
        """The names that select its package in a workspace, with and without the scope."""
        return self.package, self.package.rpartition("/")[2]


UNREADABLE = Manifest({}, is_incomplete=True)


class RunnerCommand(NamedTuple):
    """How one command, such as `pnpm`, takes the name of a script."""

    without_run: str = ".+"
    """A pattern for the scripts that it runs without the word `run`."""
    runs_programs: bool = False
    """Whether its `run` also starts programs that are no scripts."""
    has_late_options: bool = False
    """Whether the options after the script's name are still its own."""
    root_option: str | None = None
    """The option that selects the root of the workspace."""


class ScriptRunner(NamedTuple):
    """A family of commands that read the same manifests."""

    name: str
    """It is part of a finding's key, so it must not change."""
    commands: Mapping[str, RunnerCommand]
    manifests: Sequence[str]
    parse: Callable[[str], Manifest]
    noun: str
    """What the tool calls a script."""
    options: Mapping[str, Literal["folder", "package", "other"]]
    """The options that take a value, and what that value selects."""
    has_run: bool = False
    """Whether it has a `run` subcommand. Without one, a call reads like English, as "make sure" does."""
    extensions: Sequence[str] = ()
    """The extensions of the files that a manifest may include."""
    stems: Sequence[str] = ()
    """The names that such files have before any extension, as `Makefile.common` does."""
    stays_in_folder: bool = False
    """Whether it looks for its manifest, and resolves all includes, only in the folder where it starts."""
    takes_several: bool = False
    """Whether the words after the first script are further scripts, and not its arguments."""
    defaults: Sequence[tuple[str, str]] = ()
    """The scripts that need no definition, each with the file beside the manifest that it needs instead."""


def _parse_package(text: str) -> Manifest:
    try:
        package = json.loads(text)
        scripts = {name: str(command) for name, command in package.get("scripts", {}).items()}
        needs = (*package.get("dependencies", ()), *package.get("devDependencies", ()))
        dependencies = {name.rpartition("/")[2] for name in needs}
        return Manifest(scripts, package=str(package.get("name", "")), dependencies=dependencies)
    except (ValueError, TypeError, AttributeError, RecursionError):
        return UNREADABLE


def _parse_makefile(text: str) -> Manifest:
    text = text.replace("\\\n", " ")
    rules = re.findall(r"(?m)^(?![\t#])((?:\\:|[^:=#\n])++)::?+(?!=)", text)
    targets = " ".join(rules).replace("\\:", ":").split()
    is_computed = any("$" in target for target in targets) or "$(eval" in text
    if is_computed:  # The names are then likely to be in a variable.
        values = " ".join(re.findall(r"(?m)^(?![\t#])[^=\n]*+=(.*)", text)).split()
        targets += [value for value in values if "%" not in value]
    return Manifest(
        dict.fromkeys(targets, ""),
        patterns=[target.replace("%", "*") for target in targets if target.count("%") == 1 and target != "%"],
        includes=" ".join(re.findall(r"(?m)^ *+[-s]?include ++([^#\n]++)", text)).split(),
        is_incomplete=is_computed or "%" in targets or ".DEFAULT" in targets,
    )


def _parse_justfile(text: str) -> Manifest:
    definition = r"(?m)^(?:alias ++([\w-]++) *+:=|mod\?? ++([\w-]++)|@?([\w-]++)[^:\n]*+:(?!=|\s*+=))"
    names = [alias or module or recipe for alias, module, recipe in re.findall(definition, text)]
    return Manifest(
        dict.fromkeys(names, ""),
        patterns=[f"{name}::*" for name in names],
        includes=re.findall(r"""(?m)^import\?? ++["']([^"'\n]++)""", text),
        is_incomplete=bool(re.search(r"(?m)^set ++fallback", text)),
    )


_BUILT_IN = (
    "add|audit|ci|config|create|dedupe|dlx|env|exec|i|info|init|install|link|list|ls|outdated|pack|patch"
    "|prune|publish|rebuild|remove|setup|up|update|upgrade|version|why|workspaces|x"
)
"""The subcommands of pnpm, yarn and bun, which take precedence over a script of the same name."""

_NPM = ScriptRunner(
    "npm",
    commands={
        "npm": RunnerCommand("test|start", has_late_options=True),
        "pnpm": RunnerCommand(f"(?!(?:{_BUILT_IN})$).+", root_option="-w"),
        "yarn": RunnerCommand(f"(?!(?:{_BUILT_IN})$).+", runs_programs=True),
        "bun": RunnerCommand(f"(?!(?:{_BUILT_IN}|test|build)$).+", runs_programs=True),
    },
    manifests=["package.json"],
    parse=_parse_package,
    noun="script",
    options={
        **dict.fromkeys(["-C", "--dir", "--prefix", "--cwd", "-d", "--working-dir"], "folder"),
        **dict.fromkeys(["--filter", "-F", "--workspace", "-w", "workspace"], "package"),
    },
    has_run=True,
    defaults=[("start", "server.js"), ("restart", "package.json"), ("env", "package.json")],
)
RUNNERS = (
    _NPM,
    _NPM._replace(
        name="composer", commands={"composer": RunnerCommand("")}, manifests=["composer.json"], defaults=()
    ),
    ScriptRunner(
        "make",
        commands={"make": RunnerCommand(has_late_options=True)},
        manifests=["GNUmakefile", "makefile", "Makefile"],
        parse=_parse_makefile,
        noun="target",
        options={"-C": "folder", "--directory": "folder", "-j": "other", "--jobs": "other"},
        extensions=["mk", "make", "mak"],
        stems=["Makefile"],
        stays_in_folder=True,
        takes_several=True,
    ),
    ScriptRunner(
        "just",
        commands={"just": RunnerCommand()},
        manifests=["justfile", "Justfile", ".justfile", "JUSTFILE"],
        parse=_parse_justfile,
        noun="recipe",
        options={},
        extensions=["just"],
    ),
)
_BY_NAME = {name: runner for runner in RUNNERS for name in runner.manifests}
_BY_STEM = {stem: runner for runner in RUNNERS for stem in runner.stems}
_BY_EXTENSION = {f".{extension}": runner for runner in RUNNERS for extension in runner.extensions}


def runner_for_file(path: str) -> ScriptRunner | None:
    """Return the runner whose scripts a file may define."""
    name = path.rpartition("/")[2]
    stem, dot, extension = name.rpartition(".")
    return _BY_NAME.get(name) or _BY_STEM.get(stem) or _BY_EXTENSION.get(dot + extension)
