"""Our entry in the config of pre-commit or prek: add it, try it and remove it."""

import json
import os
import re
import shlex
import tomllib
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from total_recall_hook.errors import RecallError
from total_recall_hook.setup import shell_syntax, structured, trial
from total_recall_hook.setup.editor import UneditableError, UnsureError
from total_recall_hook.setup.launcher import AGAIN, NAME, RUN_HOOK
from total_recall_hook.setup.structured import Route, at, is_part_of, items, load
from total_recall_hook.setup.templates import RULE, RULE_PATH

USUAL_CONFIG = ".pre-commit-config.yaml"
CONFIGS = ("prek.toml", USUAL_CONFIG, ".pre-commit-config.yml")
MANAGERS = {"pre-commit": (USUAL_CONFIG,), "prek": CONFIGS}
"""The configs that each manager looks for, in its order."""

_MANIFEST = {"id": NAME, "name": NAME, "entry": f"{NAME} hook", "always_run": True, "stages": ["pre-commit"]}
"""An entry with a remote `repo` gets these from .pre-commit-hooks.yaml."""
_LOCAL_HOOK = {
    "id": NAME,
    "name": NAME,
    "entry": shlex.join(["sh", "-c", "; ".join(RUN_HOOK)]),
    "language": "system",
    "always_run": True,
    "pass_filenames": False,
    "stages": ["pre-commit"],
    "verbose": True,
}
_CALL = re.compile(r"""(?m)^[^#\n]*\bhook-impl\b['",]*(.*?)(?: -- .*|[)\]]\s*)?$""")
_VALUED = re.compile(r"(--(?:cd|color|config|hook-dir|hook-type|log-file|script-version|skip)) +")
_SELECTOR = re.compile(r"(?:--skip=|(?!-))[\w./:-]+")
_PROGRAM = re.compile(r"(?m)^(?:export )?(?:INSTALL_PYTHON|PREK) ?= ?(.*)")
_STAND_IN = {"entry": shlex.join(["sh", "-c", trial.STAND_IN]), "language": "system", "pass_filenames": False}
_COMMAND_SETTINGS = ("args", "additional_dependencies", "language_version", "log_file", "shell")


class HookSource(NamedTuple):
    """A git repository from which pre-commit installs the tool for everyone."""

    repo: str
    rev: str


class TooOldError(RecallError):
    """The manager would refuse the whole config, and so every commit."""


def add(path: str, text: str, source: HookSource | None) -> str:
    """Add the hook last, so that it reads files after the formatters have rewritten them."""
    data = load(path, text)
    if route := _find_hook(data):
        present = at(data, *route[:2])
        if source is None or source == (present.get("repo"), present.get("rev")):
            return text
        if len(present["hooks"]) == 1 and present["hooks"][0].keys() <= _LOCAL_HOOK.keys():
            text = structured.remove(path, text, route[:2], keep=1)
        if _find_hook(load(path, text)):
            raise UneditableError("has a total-recall entry with your own settings. Change its repo by hand.")
    origin, hook = (source._asdict(), {"id": NAME}) if source else ({"repo": "local"}, _LOCAL_HOOK)
    return structured.add(path, text, {"repos": [{**origin, "hooks": [hook]}]})


def remove(path: str, text: str) -> str:
    """Remove the hook, with its whole `repos` item if it is alone there, unless somebody has changed it."""
    data = load(path, text) if NAME in text else {}
    route = _find_hook(data)
    if not route or not is_part_of(at(data, *route), _LOCAL_HOOK):
        return text
    is_alone = len(at(data, *route[:-1])) == 1
    return structured.remove(path, text, route[:2] if is_alone else route, keep=1)  # It needs `repos`.


def option(hook: str, name: str) -> str | None:
    """Return the value that the script `hook` gives to an option of the manager."""
    return next((word.split("=", 1)[1] for word in _arguments(hook) if word.startswith(f"{name}=")), None)


def confirm(root: Path, manager: str, hook: str, path: str, text: str) -> None:
    """Check that the manager which the script `hook` starts would run our entry in the config `text`."""
    folder = option(hook, "--cd")
    if folder and (root / folder).resolve() != root.resolve():
        raise RecallError(
            f"Git's hook runs {manager} in {folder}, not on {path}. "
            f"Run `{manager} install` at the root {AGAIN}."
        )
    try:
        config = tomllib.loads(text) if path.endswith(".toml") else yaml.safe_load(text)
    except (yaml.YAMLError, ValueError):
        raise RecallError(f"{path} cannot be parsed. Fix it {AGAIN}.") from None
    route = _find_hook(config) or ()
    entry = ({} if at(config, *route[:2], "repo") == "local" else _MANIFEST) | at(config, *route)
    command = [*_program(root, manager, hook), "run"]
    selectors = filter(_SELECTOR.fullmatch, _arguments(hook)) if manager == "prek" else ()
    done = _try([*command, *selectors], config, entry)
    if done.failed and "but got: 'pre-commit'" in done.out:
        raise TooOldError(
            f"The hook needs pre-commit 3.2 or later, so {path} is as it was. Upgrade it {AGAIN}."
        )
    if not done.reached:
        control = _try(command, {}, {"id": NAME, "name": NAME, "always_run": True})
        advice = (
            f"{path} keeps the hook from running on commit. Give its entry `always_run: true` and "
            f"`stages: [pre-commit]`, run `{manager} install`, {AGAIN}."
        )
        raise trial.explain_miss(manager, done, control, advice)
    call = f"{entry.get('entry')} {shlex.join(map(str, items(entry, 'args')))}".strip()
    if shell_syntax.runs_nothing(call):
        raise RecallError(f"The {NAME} entry in {path} does not run `{NAME}`. Remove it {AGAIN}.")
    if not shell_syntax.runs_the_hook(call):
        raise UnsureError(f"`{call}`, which {manager} runs, calls `{NAME} hook`")


def _find_hook(data: Any) -> Route | None:
    """Return the route to the first hook that has our id."""
    for position, repo in enumerate(items(data, "repos")):
        for number, hook in enumerate(items(repo, "hooks")):
            if at(hook, "id") == NAME:
                return "repos", position, "hooks", number
    return None


def _words(line: str) -> list[str]:
    try:
        return shlex.split(line)
    except ValueError:
        return []


def _arguments(hook: str) -> list[str]:
    """Return the manager's arguments, as `--option=value`. An old script is Python, and has commas."""
    call = _CALL.search(hook)
    return [word.rstrip(",") for word in _words(_VALUED.sub(r"\1=", call[1]))] if call else []


def _program(root: Path, manager: str, hook: str) -> list[str]:
    """Return the command that starts the manager: the one that the script names, or the one on PATH."""
    for word in (word for value in reversed(_PROGRAM.findall(hook)) for word in _words(value)[:1]):
        file = root / os.path.expandvars(re.sub(r"^~/", "$HOME/", word))
        if file.is_file() and os.access(file, os.X_OK):
            return [file.as_posix(), *(() if manager == "prek" else ["-mpre_commit"])]
    return [manager]


def _try(command: list[str], config: dict[str, Any], entry: dict[str, Any]) -> trial.TrialRun:
    """Run the manager in a scratch repository, since it stashes unstaged work before any hook."""
    hook = {key: entry[key] for key in entry if key not in _COMMAND_SETTINGS} | _STAND_IN
    text = json.dumps(
        config | {"repos": [{"repo": "local", "hooks": [hook]}]}, default=str, ensure_ascii=False
    )
    with trial.scratch() as scratch:
        for name, content in {USUAL_CONFIG: text, RULE_PATH: RULE}.items():
            file = Path(scratch, "repo", name)
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(content.encode(errors="replace"))
        script = f"git init -q --template= && git add -f {RULE_PATH} && {shlex.join(command)}"
        homes = dict.fromkeys(("PRE_COMMIT_HOME", "PREK_HOME"), str(scratch / "home"))
        return trial.run(
            script, scratch / "repo", GIT_CONFIG_GLOBAL=os.devnull, GIT_CONFIG_NOSYSTEM="1", **homes
        )
