"""Our command in lefthook's config: add it, try it and remove it."""

import json
import os
import re
import shlex
from contextlib import suppress
from pathlib import Path
from typing import Any

from total_recall_hook.errors import RecallError
from total_recall_hook.files import relative_to
from total_recall_hook.git.frameworks import LEFTHOOK_CONFIGS, LEFTHOOK_LOCALS
from total_recall_hook.setup import shell_syntax, structured, trial
from total_recall_hook.setup.editor import UneditableError, UnsureError
from total_recall_hook.setup.launcher import AGAIN, NAME, RUN_HOOK, RUN_HOOK_UNQUOTED
from total_recall_hook.setup.structured import at, is_part_of, items, load
from total_recall_hook.setup.templates import RULE_PATH

CALL = re.compile(r"^call_lefthook [\"']?run\b", re.MULTILINE)
"""This matches the last line of a hook that lefthook wrote."""

_FINDER = re.compile(r"(?ms)^call_lefthook\(\).*?^\}")
_BRANCH = re.compile(
    r"""(?m)^ +(?:el)?if (test -[nf] "[^"(`\n]*"|[^;&|(`\n]*lefthook[^;&|(`\n]* >/dev/null 2>&1)\n"""
    r""" +then\n +([^;&|(`\n]+) "\$@"\n(?= +el(?:if|se)\b)"""
)
"""This matches one place where lefthook's script looks for lefthook. The groups are test and command."""
_ROUTE = ("pre-commit", "commands", NAME)
_TRIAL_HOOK = f"{NAME}-trial"
_CONDITIONS = ("skip", "only")
_GATES = (*_CONDITIONS, "exclude", "glob", "root", "file_types", "exclude_tags", "files")
_DUMP = "`lefthook dump` shows the merged config"


def configs(root: Path) -> list[str]:
    """Return the paths where lefthook looks for a config, in its order. A local config is enough."""
    named = os.environ.get("LEFTHOOK_CONFIG")
    if not named:
        return [*LEFTHOOK_CONFIGS, *LEFTHOOK_LOCALS]
    return [*filter(None, [relative_to(root, named)]), *LEFTHOOK_LOCALS, *LEFTHOOK_CONFIGS]


def add(path: str, text: str) -> str:
    """Add the command. It replaces that of release 0.1, unless somebody has changed that one."""
    if is_part_of(at(load(path, text), *_ROUTE), _command_of_0_1(path)):
        text = structured.remove(path, text, _ROUTE, keep=2)
    data = load(path, text)
    if at(data, *_ROUTE) or _has_call(at(data, "pre-commit")):
        return text
    return structured.add(path, text, {"pre-commit": {"commands": {NAME: _command(path)}}})


def remove(path: str, text: str) -> str:
    """Remove the command, unless somebody has changed it."""
    present = at(load(path, text), *_ROUTE) if NAME in text else None
    is_ours = is_part_of(present, _command(path)) or is_part_of(present, _command_of_0_1(path))
    return structured.remove(path, text, _ROUTE) if is_ours else text


def has_pre_commit_hook(path: str, text: str) -> bool:
    """Return whether a lefthook config has a pre-commit section."""
    with suppress(UneditableError):  # Then lefthook cannot read it either.
        return bool(at(load(path, text), "pre-commit"))
    return False


def install(root: Path, hook: str) -> None:
    """Have lefthook write git's hooks. `hook` is the text of one that it wrote before."""
    sample = root / LEFTHOOK_CONFIGS[0]  # lefthook writes one beside a local config.
    had_sample = os.path.lexists(sample)
    try:
        _call(root, hook, "install")
    finally:
        if not had_sample:
            sample.unlink(missing_ok=True)


def confirm(root: Path, hook: str, path: str, text: str) -> list[str]:
    """Check that lefthook would run our command in the config `text`, and return any notes for the user."""
    config = _merged_config(root, hook)
    rc = "[ -f {0} ] && . {0}".format(config.get("rc"))
    rc = rc if rc in hook.splitlines() else ""
    if rc:
        config = _merged_config(root, hook, rc)
    ours, written = at(config, *_ROUTE) or {}, at(load(path, text), *_ROUTE)
    command = ours.get("run", "")
    if _has_call(written) and "recall" not in command:
        raise RecallError(
            f"lefthook has no pre-commit job that runs `{NAME} hook`: another setting replaces ours "
            f"({_DUMP}). Remove that one {AGAIN}."
        )
    if not _has_call(ours) or "{files}" not in command:
        raise UnsureError("lefthook runs the hook: its job is not as init writes it")

    # It runs in the real repository, for its branch and files, but under another hook name.
    section = config["pre-commit"]
    job = {key: ours[key] for key in ("tags", *_GATES) if key in ours}
    job |= {"name": NAME, "run": f": {{files}}; {trial.STAND_IN}"}
    copy = {key: config[key] for key in ("min_version", "glob_matcher", "templates") if key in config}
    copy[_TRIAL_HOOK] = {key: section[key] for key in ("piped", "parallel", *_GATES) if key in section}
    copy[_TRIAL_HOOK]["jobs"] = [job]
    done = _try(root, hook, copy, rc)
    gates = [f"`{key}`" for key in _GATES if key in section | ours and key != "files"]  # Ours has `files`.
    settings = f"its {' or '.join(gates) or '`files`'} setting"
    if not done.reached:
        switch = ", or LEFTHOOK in its `rc` file," if rc else ""
        advice = (
            f"In lefthook, {settings}{switch} keeps the hook from running on commit ({_DUMP}). "
            f"Set it on your other commands only, {AGAIN}."
        )
        if section.get("skip") is True or ours.get("skip") is True:  # No control is needed to tell.
            raise RecallError(advice)
        control = _try(
            root, hook, {_TRIAL_HOOK: {"jobs": [{"run": trial.STAND_IN}]}}, "", "--file", RULE_PATH
        )
        raise trial.explain_miss("lefthook", done, control, advice)
    if any(isinstance(case, dict) for key in _CONDITIONS for case in items(section, key) + items(ours, key)):
        return [f"lefthook runs the hook here and now, but {settings} skips some commits ({_DUMP})."]
    return []


def _has_call(node: Any) -> bool:
    if isinstance(node, dict):
        return shell_syntax.runs_the_hook(str(node.get("run"))) or _has_call(list(node.values()))
    return isinstance(node, list) and any(map(_has_call, node))


def _command(path: str) -> dict[str, str]:
    """Return a lefthook command that runs whatever is staged.

    lefthook skips a command if the hook's `files` or `exclude` leave nothing of what is staged. One that
    uses `{files}` goes by its own list instead. On Windows the command for that list gets no shell.
    """
    return {
        "run": f": {{files}}; {RUN_HOOK_UNQUOTED}",
        "files": f"git ls-files -co .gitattributes {shlex.quote(path)}",
    }


def _command_of_0_1(path: str) -> dict[str, str]:
    return {"run": "; ".join(RUN_HOOK), "files": f"echo {path}"}


def _call(root: Path, hook: str, *arguments: str, preamble: str = "") -> trial.TrialRun:
    """Run the lefthook that the script `hook` would find, and nothing else of that script."""
    lines = [preamble, "dir=$PWD", f"set -- {shlex.join(arguments)}"]
    for test, command in _BRANCH.findall("".join(_FINDER.findall(hook))):
        if "lefthook" in command.lower() or test == f'test -n "{command}"':
            lines.append(f'if {test}; then {command} "$@"; exit; fi')
    return trial.run("\n".join([*lines, 'PATH="$PATH:$dir/node_modules/.bin"; lefthook "$@"']), root)


def _try(root: Path, hook: str, config: dict[str, Any], rc: str, *options: str) -> trial.TrialRun:
    """Run the trial hook of `config`. This needs lefthook 1.12.2 or later."""
    with trial.scratch() as folder:
        file = folder / "lefthook.json"
        file.write_text(json.dumps(config | {"no_auto_install": True}), encoding="utf-8")
        preamble = f"{rc}\nexport LEFTHOOK_CONFIG={shlex.quote(file.as_posix())}"
        arguments = ("run", _TRIAL_HOOK, "--no-auto-install", "--no-tty", *options)
        return _call(root, hook, *arguments, preamble=preamble)


def _merged_config(root: Path, hook: str, rc: str = "") -> Any:
    done = _call(root, hook, "dump", "--format", "json", preamble=rc)
    with suppress(ValueError):
        return json.JSONDecoder().raw_decode(done.out, done.out.index("{\n"))[0]
    if done.failed and "--format" in _call(root, hook, "dump", "--help", preamble=rc).out:
        raise RecallError(f"lefthook refuses its config ({done.last_output}). Fix that {AGAIN}.")
    raise UnsureError(f"lefthook runs the hook: `lefthook dump` gave no config ({done.last_output})")
