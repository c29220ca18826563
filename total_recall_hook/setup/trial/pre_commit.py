"""Try pre-commit or prek in a scratch repository, since they stash unstaged work before any hook."""

import json
import os
import re
import shlex
import tomllib
from pathlib import Path
from typing import Any

import yaml

from total_recall_hook.errors import RecallError
from total_recall_hook.setup import shell_syntax
from total_recall_hook.setup.launcher import AGAIN, NAME
from total_recall_hook.setup.managers import PRE_COMMIT_CONFIGS
from total_recall_hook.setup.structured import at, items
from total_recall_hook.setup.templates import RULE, RULE_PATH
from total_recall_hook.setup.trial import shell

_CALL = re.compile(r"""(?m)^[^#\n]*\bhook-impl\b['",]*(.*?)(?: -- .*|[)\]]\s*)?$""")
_VALUED = re.compile(r"(--(?:cd|color|config|hook-dir|hook-type|log-file|script-version|skip)) +")
_SELECTOR = re.compile(r"(?:--skip=|(?!-))[\w./:-]+")
_PROGRAM = re.compile(r"(?m)^(?:export )?(?:INSTALL_PYTHON|PREK) ?= ?(.*)")
_MANIFEST = {"name": NAME, "always_run": True, "stages": ["pre-commit"]}
"""An entry with a remote `repo` gets these from .pre-commit-hooks.yaml."""
_STAND_IN = {"entry": shlex.join(["sh", "-c", shell.STAND_IN]), "language": "system", "pass_filenames": False}
_CONTROL = {"id": NAME, "name": NAME, "always_run": True}
_COMMAND_SETTINGS = ("args", "additional_dependencies", "language_version", "log_file", "shell")


class TooOldError(RecallError):
    """The manager would refuse the whole config, and so every commit."""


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
    entries = _ours(config)
    if not entries:
        raise RecallError(f"The {NAME} entry in {path} does not run `{NAME}`. Remove it {AGAIN}.")
    command = [*_program(root, manager, hook), "run"]
    selectors = filter(_SELECTOR.fullmatch, _arguments(hook)) if manager == "prek" else ()
    done = _try([*command, *selectors], config, entries)
    if done.reached:
        if not any(shell_syntax.runs_the_hook(_command(entry)) for entry in entries):
            raise shell.UnsureError(f"`{_command(entries[0])}`, which {manager} runs, calls `{NAME} hook`")
        return
    if done.failed and "but got: 'pre-commit'" in done.out:
        raise TooOldError(
            f"The hook needs pre-commit 3.2 or later, so {path} is as it was. Upgrade it {AGAIN}."
        )
    control = _try(command, {}, [_CONTROL])
    if not control.reached:
        raise shell.UnsureError(f"{manager} runs the hook: its trial run failed ({control.last_output})")
    if done.failed:
        raise RecallError(f"{manager} cannot run the hook ({done.last_output}). Fix that {AGAIN}.")
    raise RecallError(
        f"{path} keeps the hook from running on commit. Give its entry `always_run: true` and "
        f"`stages: [pre-commit]`, run `{manager} install`, {AGAIN}."
    )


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


def _try(command: list[str], config: dict[str, Any], entries: list[dict[str, Any]]) -> shell.TrialRun:
    hooks = [
        {key: entry[key] for key in entry if key not in _COMMAND_SETTINGS} | _STAND_IN for entry in entries
    ]
    trial = json.dumps(
        config | {"repos": [{"repo": "local", "hooks": hooks}]}, default=str, ensure_ascii=False
    )
    with shell.scratch() as scratch:
        for name, content in {PRE_COMMIT_CONFIGS[0]: trial, RULE_PATH: RULE}.items():
            file = Path(scratch, "repo", name)
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(content.encode(errors="replace"))
        script = f"git init -q --template= && git add -f {RULE_PATH} && {shlex.join(command)}"
        homes = dict.fromkeys(("PRE_COMMIT_HOME", "PREK_HOME"), str(scratch / "home"))
        return shell.run(
            script, scratch / "repo", GIT_CONFIG_GLOBAL=os.devnull, GIT_CONFIG_NOSYSTEM="1", **homes
        )


def _ours(config: Any) -> list[dict[str, Any]]:
    """Return the entries that call the hook, or that have our id and may call it through a wrapper."""
    return [
        ({} if at(repo, "repo") == "local" else _MANIFEST) | entry
        for repo in items(config, "repos")
        for entry in items(repo, "hooks")
        if shell_syntax.runs_the_hook(_command(entry))
        or (at(entry, "id") == NAME and not shell_syntax.runs_nothing(_command(entry)))
    ]


def _command(entry: Any) -> str:
    from_manifest = f"{NAME} hook" if at(entry, "id") == NAME else ""
    return f"{at(entry, 'entry') or from_manifest} {shlex.join(map(str, items(entry, 'args')))}".strip()
