"""Try lefthook in the real repository, for its branch and files, but under another hook name."""

import json
import re
import shlex
from contextlib import suppress
from pathlib import Path
from typing import Any

from total_recall_hook.errors import RecallError
from total_recall_hook.setup import shell_syntax
from total_recall_hook.setup.launcher import AGAIN, NAME
from total_recall_hook.setup.structured import at, items
from total_recall_hook.setup.templates import RULE_PATH
from total_recall_hook.setup.trial import shell

CALL = re.compile(r"^call_lefthook [\"']?run\b", re.MULTILINE)
"""This matches the last line of a hook that lefthook wrote."""

_FINDER = re.compile(r"(?ms)^call_lefthook\(\).*?^\}")
_BRANCH = re.compile(
    r"""(?m)^ +(?:el)?if (test -[nf] "[^"(`\n]*"|[^;&|(`\n]*lefthook[^;&|(`\n]* >/dev/null 2>&1)\n"""
    r""" +then\n +([^;&|(`\n]+) "\$@"\n(?= +el(?:if|se)\b)"""
)
"""This matches one place where lefthook's script looks for lefthook. The groups are test and command."""
_HOOK = f"{NAME}-trial"
_CONDITIONS = ("skip", "only")
_FILTERS = ("exclude", "glob", "root", "file_types")
_GATES = (*_CONDITIONS, *_FILTERS, "exclude_tags", "files")
_LISTS = re.compile(r"\{(?:all_)?files\}")
"""With one of these in its command, a job no longer depends on what is staged."""
_BY_STAGED = "by-staged-files"
"""This marks the stand-in of any other command, whose `{files}` gets a rule's path as if that were staged."""
_DUMP = "`lefthook dump` shows the merged config"


def call(root: Path, hook: str, *arguments: str, config: Path | None = None, rc: str = "") -> shell.TrialRun:
    """Run the lefthook that the script `hook` would find, and nothing else of that script."""
    lines = [rc, "dir=$PWD"]
    if config:
        lines.append(f"export LEFTHOOK_CONFIG={shlex.quote(config.as_posix())}")
    lines.append(f"set -- {shlex.join(arguments)}")
    for test, command in _BRANCH.findall("".join(_FINDER.findall(hook))):
        if "lefthook" in command.lower() or test == f'test -n "{command}"':
            lines.append(f'if {test}; then {command} "$@"; exit; fi')
    return shell.run("\n".join([*lines, 'PATH="$PATH:$dir/node_modules/.bin"; lefthook "$@"']), root)


def has_hook(root: Path, hook: str) -> bool:
    """Return whether lefthook has a pre-commit hook to install."""
    try:
        return "pre-commit" in _merged_config(root, hook)
    except RecallError:
        return False


def confirm(root: Path, hook: str, *, written: bool) -> list[str]:
    """Check that lefthook runs the hook, and return any notes for the user.

    `written` says that the config which `init` edits has the call itself, and not a wrapper.
    """
    config = _merged_config(root, hook)
    rc = _rc_line(root, hook, config)
    if rc:
        config = _merged_config(root, hook, rc)
    commands: list[str] = []
    ours = _only_ours(at(config, "pre-commit") or {}, commands)
    if not commands or (written and not any("recall" in command for command in commands)):
        raise RecallError(
            f"lefthook has no pre-commit job that runs `{NAME} hook`: another setting replaces ours "
            f"({_DUMP}). Remove that one {AGAIN}."
        )
    parts = _parts(ours)
    keys = [key for key in _GATES if any(key in part for part in parts)]
    gates = " or ".join(f"`{key}`" for key in keys if key != "files")  # Ours has `files` too.
    listed = any(_LISTS.search(part.get("run", "")) and _BY_STAGED not in part["run"] for part in parts)
    trial = {key: config[key] for key in ("min_version", "glob_matcher", "templates") if key in config}
    trial[_HOOK] = ours
    done = _try(root, hook, rc, trial) if listed else _try(root, hook, rc, trial, "--file", RULE_PATH)
    if done.reached and not listed and "files" in keys:  # `--file` stood in for that list too.
        done = _try(root, hook, rc, trial)
    if not done.reached and not any(part.get("skip") is True for part in parts):
        control = _try(root, hook, rc, {_HOOK: {"jobs": [{"run": shell.STAND_IN}]}}, "--file", RULE_PATH)
        if not control.reached:
            raise shell.UnsureError(
                f"lefthook runs the hook: its trial run, which needs 1.12.2 or later, failed "
                f"({control.last_output})"
            )
        if done.failed:
            raise RecallError(
                f"lefthook cannot run its pre-commit hook ({done.last_output}). Fix that {AGAIN}."
            )
    if not done.reached:
        raise RecallError(
            f"lefthook's {gates or '`files`'} setting keeps the hook from running on commit ({_DUMP}). "
            f"Set it on your other commands only, {AGAIN}."
        )
    if not any(map(shell_syntax.runs_the_hook, commands)):
        raise shell.UnsureError(f"`{commands[0]}`, which lefthook runs, calls `{NAME} hook`")
    by_case = any(isinstance(c, dict) for part in parts for key in _CONDITIONS for c in items(part, key))
    if by_case or (not listed and any(key in part for part in parts for key in _FILTERS)):
        return [f"lefthook runs the hook here and now, but its {gates} setting skips some commits ({_DUMP})."]
    return []


def _rc_line(root: Path, hook: str, config: Any) -> str:
    """Return the line of the script that loads the config's `rc` file. Raise if that turns lefthook off."""
    line = "[ -f {0} ] && . {0}".format(config.get("rc"))
    if line not in hook.splitlines():
        return ""
    done = shell.run(
        f'{line}\n[ "$LEFTHOOK" = 0 ] || [ "$LEFTHOOK" = false ] || {{ {shell.STAND_IN}; }}', root
    )
    if not done.reached and not done.failed:
        raise RecallError(f"LEFTHOOK in lefthook's `rc` file keeps the hook from running. Unset it {AGAIN}.")
    return line


def _try(root: Path, hook: str, rc: str, config: dict[str, Any], *options: str) -> shell.TrialRun:
    with shell.scratch() as folder:
        file = folder / "lefthook.json"
        file.write_text(json.dumps(config | {"no_auto_install": True}), encoding="utf-8")
        return call(root, hook, "run", _HOOK, "--no-auto-install", "--no-tty", *options, config=file, rc=rc)


def _merged_config(root: Path, hook: str, rc: str = "") -> Any:
    done = call(root, hook, "dump", "--format", "json", rc=rc)
    if done.failed and "unknown flag" in done.out + done.err:
        done = call(root, hook, "dump", "--json", rc=rc)
    with suppress(ValueError):
        return json.JSONDecoder().raw_decode(done.out, done.out.index("{\n"))[0]
    if done.failed and "json" in call(root, hook, "dump", "--help", rc=rc).out:
        raise RecallError(f"lefthook refuses its config ({done.last_output}). Fix that {AGAIN}.")
    raise shell.UnsureError(f"lefthook runs the hook: `lefthook dump` gave no config ({done.last_output})")


def _only_ours(group: dict[str, Any], commands: list[str]) -> dict[str, Any]:
    """Return a hook or a group with its settings, and with a stand-in for our job as its only job.

    A job with our name counts, since it may call the hook through a wrapper. `commands` gets what ours ran.
    """
    named = [
        *({"name": name, **job} for name, job in group.get("commands", {}).items()),
        *({"name": name, "script": name, **job} for name, job in group.get("scripts", {}).items()),
    ]
    jobs = []
    for job in (*group.get("jobs", ()), *named):
        command = job.get("run") or job.get("script", "")
        kept = {key: job[key] for key in ("name", "tags", *_GATES) if key in job}
        inner = _only_ours(job["group"], commands) if "group" in job else {}
        may_wrap = NAME in job.get("name", "") and not shell_syntax.runs_nothing(command)
        if inner.get("jobs"):
            jobs.append(kept | {"group": inner})
        elif shell_syntax.runs_the_hook(command) or may_wrap:
            commands.append(command)
            files = " ".join(_LISTS.findall(command))
            if not files and "run" in job:
                files = f"{{files}} {_BY_STAGED}"
            jobs.append(kept | {"run": f": {files}; {shell.STAND_IN}"})
    return {key: group[key] for key in ("piped", "parallel", *_GATES) if key in group} | {"jobs": jobs}


def _parts(node: dict[str, Any]) -> list[dict[str, Any]]:
    """Return a hook or a job, and all the jobs within it."""
    children = items(node, "jobs") or items(node, "group", "jobs")
    return [node, *(part for child in children for part in _parts(child))]
