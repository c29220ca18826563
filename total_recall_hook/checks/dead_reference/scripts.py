"""Commands that run one of the project's scripts, against its manifests."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING

from total_recall_hook.checks.certainty import Rename
from total_recall_hook.checks.dead_reference import cues
from total_recall_hook.checks.dead_reference.commands import Command, commands
from total_recall_hook.checks.dead_reference.history import PathHistory
from total_recall_hook.checks.dead_reference.manifests import Manifest, Manifests, parse
from total_recall_hook.checks.dead_reference.page import Dead, Page
from total_recall_hook.checks.dead_reference.step import Step
from total_recall_hook.checks.finding import Edit
from total_recall_hook.checks.runners import MANIFESTS
from total_recall_hook.config.settings import Kind

if TYPE_CHECKING:
    from total_recall_hook.checks.dead_reference.surroundings import Around

_BUILT_IN = re.compile(
    "add|audit|ci|config|create|dedupe|dlx|env|exec|i|info|init|install|link|list|ls|outdated|pack|patch"
    "|prune|publish|rebuild|remove|setup|up|update|upgrade|version|why|workspaces|x"
)
_STARTS_COMMAND = re.compile(r"(?:^\s*+(?:[$>] )?|[&;(] *+)(?:\w++=\S*+ ++)*+$")
_NOUNS = {"make": "target", "just": "recipe"}


@dataclass(frozen=True)
class _Loss:
    step: Step
    path: str
    before: Manifest


class Scripts:
    def __init__(self, manifests: Manifests) -> None:
        self._manifests = manifests
        self._versions = cache(_versions)

    def dead(self, page: Page) -> Iterator[Dead]:
        for command in commands(page.document):
            family = command.tool if command.tool in MANIFESTS else "npm"
            key = f"{family} {command.script}"
            if (
                page.wants(key)
                and _may_be_script(page, command)
                and (dead := self._dead(page, command, family, key))
            ):
                yield dead

    def _dead(self, page: Page, command: Command, family: str, key: str) -> Dead | None:
        script, homes = command.script, self._homes(page, command, family)
        own = {
            path: manifest
            for home in homes
            if page.places.has(home)
            for path, manifest in self._manifests.with_includes(family, home).items()
        }
        if not homes or any(manifest.defines(script) for manifest in own.values()):
            return None
        if not command.explicit and any(script in manifest.programs for manifest in own.values()):
            return None
        is_pinned = bool(command.package or command.folder) and command.package != "*"
        elsewhere = not is_pinned and any(m.defines(script) for m in self._manifests.all(family).values())
        is_sure = bool(own) and not elsewhere and not any(manifest.is_open for manifest in own.values())
        versions = self._versions(page.history, family, frozenset((*homes, *own)))
        loss = next((version for version in versions if script in version.before.scripts), None)
        is_clear = is_sure and (command.explicit or ":" in script)
        if not is_clear and not (loss and page.named_before(loss.step, command.text)):
            return None
        if any(own[path].is_open and not own[path].scripts for path in homes if path in own):
            return None
        around = page.around(command.line, command.start, len(command.text))
        if around is None or not _is_command(command, around):
            return None
        if cues.is_excused(around, lambda: loss is not None and page.stood_before(loss.step, command.line)):
            return None
        is_generic = cues.is_placeholder(script) or page.document.kind is Kind.SKILL
        if (cues.is_example(around) or cues.is_doubtful(around)) and not (
            loss and page.stood_before(loss.step, command.line)
        ):
            return None
        noun = _NOUNS.get(family, "script")
        if loss is None:
            problem = f"`{command.text}` runs nothing: `{next(iter(own))}` has no {noun} `{script}`."
            return None if is_generic else Dead(command.line, key, problem)
        new = _new_name(script, loss.before, own.get(loss.path))
        told = loss.step.tells("renamed", new) if new else loss.step.tells("removed")
        problem = f"`{command.text}` runs nothing: the {noun} `{script}` of `{loss.path}` {told}."
        if new is None:
            return Dead(command.line, key, problem)
        start, ending = command.text.removesuffix(script), _invocation(command, new)
        if any(page.tells_of_move(loss.step, start + n, command.text, command.line) for n in (new, ending)):
            return None
        rename = Rename(
            command.text,
            start + ending,
            was_true=page.was_true(loss.step, start + ending, command.text),
            is_ambiguous=elsewhere or command.package == "*" or _has_relatives(script, new, loss, own),
            wording=page.wording(command.line, command.start, len(command.text)),
        )
        edit = Edit(command.line, command.column, script, ending)
        return Dead(command.line, key, problem, edit=edit, rename=rename)

    def _homes(self, page: Page, command: Command, family: str) -> list[str]:
        """The manifests that the command may be run with, or would be if they were there."""
        if command.package == "*":
            return list(self._manifests.all(family))
        if command.package:
            wanted = command.package.removeprefix("./").rstrip("/")
            return [
                path
                for path, manifest in self._manifests.all(family).items()
                if wanted in (manifest.name, manifest.name.rpartition("/")[2], posixpath.dirname(path))
            ]
        if command.folder is None:
            above = self._manifests.above(family, page.folder)
            return above or [posixpath.join(page.governed, name) for name in MANIFESTS[family]]
        folders = [folder for folder in page.readings(command.folder) if page.places.has(folder)]
        found = [(folder, self._manifests.above(family, folder)[:1]) for folder in folders]
        return [
            p for folder, paths in found for p in paths if family != "make" or posixpath.dirname(p) == folder
        ]


def _versions(history: PathHistory, family: str, paths: frozenset[str]) -> list[_Loss]:
    return [_Loss(step, path, parse(family, content)) for step, path, content in history.versions(paths)]


def _may_be_script(page: Page, command: Command) -> bool:
    """Spares the search most of what is English, a file, or the tool's own command."""
    if "." in command.script:
        return False
    if " run" not in command.text and command.tool not in _NOUNS:
        return not _BUILT_IN.fullmatch(command.script) and not (
            command.tool == "bun" and command.script in ("test", "build")
        )
    before = page.document.lines[command.line - 1][max(command.start - 200, 0) : command.start]
    return command.tool not in _NOUNS or bool(_STARTS_COMMAND.search(before.rpartition("`")[2]))


def _is_command(command: Command, around: "Around") -> bool:
    if around.role == "prose":
        return command.tool not in _NOUNS and " run " in command.text
    if around.role == "span":
        return bool(_STARTS_COMMAND.search(around.opening))
    is_english = (
        not around.language and command.tool in _NOUNS and len(around.after.partition("#")[0].split()) > 1
    )
    return around.language in cues.SHELLS and bool(_STARTS_COMMAND.search(around.before)) and not is_english


def _has_relatives(script: str, new: str, loss: _Loss, own: dict[str, Manifest]) -> bool:
    """Return whether the script was divided into several, or had others that ran before or after it."""
    added = own[loss.path].scripts.keys() - loss.before.scripts.keys() - {new}
    has_hooks = not {f"pre{script}", f"post{script}"}.isdisjoint(loss.before.scripts)
    return has_hooks or any(name.startswith(script) for name in added)


def _invocation(command: Command, script: str) -> str:
    """Return what to write in place of the old script's name.

    Without `run`, npm knows only a few scripts, and the other tools prefer a command of their own. None of
    those has a colon.
    """
    has_run = not {"run", "run-script"}.isdisjoint(command.text.split()[:-1])
    return script if has_run or (command.tool != "npm" and ":" in script) else f"run {script}"


def _new_name(script: str, before: Manifest, now: Manifest | None) -> str | None:
    """The one new script that runs just what the old one did."""
    runs = before.scripts[script]
    names = [name for name, text in (now.scripts if now else {}).items() if text == runs]
    names = [name for name in names if name not in before.scripts]
    return names[0] if runs and len(names) == 1 and re.fullmatch(r"[\w:.-]+", names[0]) else None
