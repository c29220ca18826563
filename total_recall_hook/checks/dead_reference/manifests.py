"""The scripts that a project defines: in `package.json`, `composer.json`, makefiles and justfiles."""

import json
import posixpath
import re
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from functools import cached_property

from total_recall_hook.checks.dead_reference.places import Places, join
from total_recall_hook.checks.runners import MANIFESTS, runner_for_file
from total_recall_hook.checks.view import View
from total_recall_hook.files import lineage
from total_recall_hook.git.repo import GitError
from total_recall_hook.snapshots.tree import VENDORED

_RULE = re.compile(r"^(?![\t#])([^:=#\n]++)::?+(?!=)", re.MULTILINE)
_MAKE_INCLUDE = re.compile(r"^ *+[-s]?include ++([^#\n]++)", re.MULTILINE)
_RECIPE = re.compile(r"^(?:alias ++([\w-]++) *+:=|mod\?? ++([\w-]++)|@?([\w-]++)[^:\n]*+:(?!=|\s*+=))", re.M)
_JUST_IMPORT = re.compile(r"""^import\?? ++["']([^"'\n]++)""", re.MULTILINE)
_JUST_FALLBACK = re.compile(r"^set ++fallback", re.MULTILINE)


@dataclass
class Manifest:
    scripts: dict[str, str] = field(default_factory=dict)
    """What each runs, where that is known."""
    patterns: list[str] = field(default_factory=list)
    includes: list[str] = field(default_factory=list)
    name: str = ""
    programs: set[str] = field(default_factory=set)
    is_open: bool = False
    """Whether it may define more than can be read here."""

    def defines(self, script: str) -> bool:
        return script in self.scripts or any(fnmatchcase(script, pattern) for pattern in self.patterns)


class Manifests:
    def __init__(self, view: View, places: Places) -> None:
        self._view, self._places = view, places
        self._read: dict[str, Manifest] = {}

    def above(self, family: str, folder: str) -> list[str]:
        """Those in `folder` and the folders above it, the nearest first."""
        folders = dict.fromkeys(reversed(["", *lineage(folder)]))
        paths = (posixpath.join(parent, name) for parent in folders for name in MANIFESTS[family])
        return [path for path in paths if self._places.has(path)]

    def all(self, family: str) -> dict[str, Manifest]:
        paths = self._by_family.get(family, [])
        self._load(family, paths)
        return {path: self._read[path] for path in paths}

    def with_includes(self, family: str, path: str) -> dict[str, Manifest]:
        found: dict[str, Manifest] = {}
        waiting = [path]
        while waiting:
            if (current := waiting.pop()) in found:
                continue
            self._load(family, [current])
            found[current] = self._read[current]
            folder = posixpath.dirname(path if family == "make" else current)
            waiting += [join(folder, name) or "" for name in found[current].includes]
        return found

    def _load(self, family: str, paths: list[str]) -> None:
        real = {path: self._places.real(path) for path in paths if path not in self._read}
        listed = [p for p in real.values() if p and (self._view.repo is None or p in self._view.files)]
        try:
            contents = self._view.tree.read(listed)
        except GitError:
            contents = {}
        for path, source in real.items():
            content = contents.get(source or "")
            self._read[path] = (
                parse(family, content) if isinstance(content, bytes) else Manifest(is_open=True)
            )

    @cached_property
    def _by_family(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for path in self._view.files:
            if (family := runner_for_file(path)) and VENDORED.isdisjoint(path.split("/")):
                found.setdefault(family, []).append(path)
        return found


def parse(family: str, content: bytes) -> Manifest:
    text = content.decode("utf-8-sig", errors="replace").replace("\r\n", "\n")
    return _makefile(text) if family == "make" else _justfile(text) if family == "just" else _package(text)


def _package(text: str) -> Manifest:
    try:
        package = json.loads(text)
        scripts = {name: str(command) for name, command in package.get("scripts", {}).items()}
        needs = (*package.get("dependencies", ()), *package.get("devDependencies", ()))
        programs = {name.rpartition("/")[2] for name in needs}
        return Manifest(scripts, name=str(package.get("name", "")), programs=programs)
    except (ValueError, TypeError, AttributeError, RecursionError):
        return Manifest(is_open=True)


def _makefile(text: str) -> Manifest:
    text = text.replace("\\\n", " ")
    targets = [target for rule in _RULE.findall(text) for target in rule.split()]
    computed = any("$" in target for target in targets) or "$(eval" in text
    if computed:  # The names are then likely to be in a variable.
        assignments = (line for line in text.split("\n") if "=" in line and not line.startswith(("\t", "#")))
        targets += [
            word for line in assignments for word in line.partition("=")[2].split() if "%" not in word
        ]
    patterns = [target.replace("%", "*") for target in targets if target.count("%") == 1]
    return Manifest(
        dict.fromkeys(targets, ""),
        [pattern for pattern in patterns if pattern != "*"],
        [name for line in _MAKE_INCLUDE.findall(text) for name in line.split()],
        is_open=computed or "*" in patterns or ".DEFAULT" in targets,
    )


def _justfile(text: str) -> Manifest:
    recipes = dict.fromkeys(map("".join, _RECIPE.findall(text)), "")
    modules = [f"{name}::*" for name in recipes]
    return Manifest(recipes, modules, _JUST_IMPORT.findall(text), is_open=bool(_JUST_FALLBACK.search(text)))
