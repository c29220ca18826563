"""Our job runs in the real repository, for its branch and files, but under a hook name of its own."""

import json
import re
import shlex
from pathlib import Path
from typing import Any

from total_recall_hook.errors import RecallError
from total_recall_hook.setup.launcher import AGAIN, NAME, names_the_hook
from total_recall_hook.setup.rehearsal import shell
from total_recall_hook.setup.structured import at, items
from total_recall_hook.setup.templates import RULE_PATH

CALL = re.compile(r"^call_lefthook [\"']?run\b", re.MULTILINE)
"""The last line of a hook that lefthook wrote. Those before it load the `rc` file and find lefthook."""

_HOOK = f"{NAME}-rehearsal"
_CONDITIONS = ("skip", "only")
_FILTERS = ("exclude", "glob", "root", "file_types")
_GATES = (*_CONDITIONS, *_FILTERS, "exclude_tags", "files")
_LISTS = re.compile(r"\{(?:all_)?files\}")
"""With one of these in its command, a job no longer depends on what is staged."""
_BY_STAGED = "by-staged-files"
"""Marks the stand-in of any other command, whose `{files}` gets a rule's path as if that were staged."""
_DUMP = "`lefthook dump` shows the merged config"


def call(root: Path, hook: str, *arguments: str, config: Path | None = None) -> shell.Run:
    """Run the lefthook that the script `hook` runs."""
    setting = f"export LEFTHOOK_CONFIG={shlex.quote(config.as_posix())}\n" if config else ""
    return shell.run(f"{CALL.split(hook)[0]}{setting}call_lefthook {shlex.join(arguments)}", root)


def has_hook(root: Path, hook: str) -> bool:
    """Whether lefthook has a pre-commit hook to install."""
    try:
        return "pre-commit" in _merged_config(root, hook)
    except RecallError:
        return False


def confirm(root: Path, hook: str) -> str | None:
    """Raises RecallError unless lefthook runs the hook. Returns what the user should know besides."""
    switch = f'[ "$LEFTHOOK" = 0 ] || [ "$LEFTHOOK" = false ] || {shell.STAND_IN}'
    done = shell.run(CALL.split(hook)[0] + switch, root)
    if not done.reached and not done.failed:
        raise RecallError(f"LEFTHOOK in lefthook's `rc` file keeps the hook from running. Unset it {AGAIN}.")
    config = _merged_config(root, hook)
    ours = _only_ours(at(config, "pre-commit") or {})
    if not ours["jobs"]:
        raise RecallError(
            f"lefthook has no pre-commit job that runs `{NAME} hook`: another setting replaces ours "
            f"({_DUMP}). Remove that one {AGAIN}."
        )
    parts = _parts(ours)
    keys = [key for key in _GATES if any(key in part for part in parts)]
    gates = " or ".join(f"`{key}`" for key in keys if key != "files")  # Ours has `files` too.
    listed = any(_LISTS.search(part.get("run", "")) and _BY_STAGED not in part["run"] for part in parts)
    settings = {key: config[key] for key in ("min_version", "glob_matcher") if key in config}
    trial = settings | {_HOOK: ours, "no_auto_install": True}
    done, reached = _try(root, hook, trial, *() if listed else ("--file", RULE_PATH))
    if reached and not listed and "files" in keys:  # `--file` stood in for that list too.
        done, reached = _try(root, hook, trial)
    too_old = done.failed and re.search(rf"(?i){_HOOK} doesn't exist|unknown flag", done.out + done.err)
    if too_old and not any(part.get("skip") is True for part in parts):
        unsure = f"lefthook before 1.12.2 cannot say whether {gates} keeps the hook from running. Upgrade it."
        return unsure if gates else None
    if done.failed and not too_old:
        raise RecallError(f"lefthook cannot run its pre-commit hook ({done.said}). Fix that {AGAIN}.")
    if not reached:
        raise RecallError(
            f"lefthook's {gates or '`files`'} setting keeps the hook from running on commit ({_DUMP}). "
            f"Set it on your other commands only, {AGAIN}."
        )
    by_case = any(isinstance(c, dict) for part in parts for key in _CONDITIONS for c in items(part, key))
    if by_case or (not listed and any(key in part for part in parts for key in _FILTERS)):
        return f"lefthook runs the hook here and now, but its {gates} setting skips some commits ({_DUMP})."
    return None


def _try(root: Path, hook: str, config: dict[str, Any], *options: str) -> tuple[shell.Run, bool]:
    """The run, and whether it reached the stand-in."""
    with shell.scratch() as folder:
        file = folder / "lefthook.json"
        file.write_text(json.dumps(config), encoding="utf-8")
        done = call(root, hook, "run", _HOOK, "--no-auto-install", "--no-tty", *options, config=file)
        return done, not done.failed and Path(f"{file}.reached").exists()


def _merged_config(root: Path, hook: str) -> Any:
    done = call(root, hook, "dump", "--format", "json")
    if done.failed and "unknown flag" in done.out + done.err:
        done = call(root, hook, "dump", "--json")
    try:
        return json.JSONDecoder().raw_decode(done.out, done.out.index("{\n"))[0]
    except ValueError:
        raise RecallError(
            f"Git's hook gets no config from lefthook ({done.said}). Fix that {AGAIN}."
        ) from None


def _only_ours(group: dict[str, Any]) -> dict[str, Any]:
    """A hook or a group with all of its settings, but no other job, and with ours made harmless."""
    named = [
        *({"name": name, **job} for name, job in group.get("commands", {}).items()),
        *({"name": name, "script": name, **job} for name, job in group.get("scripts", {}).items()),
    ]
    jobs = []
    for job in (*group.get("jobs", ()), *named):
        command = job.get("run") or job.get("script", "")
        kept = {key: job[key] for key in ("name", "tags", *_GATES) if key in job}
        if "group" in job and (inner := _only_ours(job["group"]))["jobs"]:
            jobs.append(kept | {"group": inner})
        elif names_the_hook(command) or (NAME in job.get("name", "") and NAME in command):
            files = " ".join(_LISTS.findall(command)) or f"{{files}} {_BY_STAGED}" * ("run" in job)
            jobs.append(kept | {"run": f": {files}; IFS=; : >$LEFTHOOK_CONFIG.reached"})
    return {key: group[key] for key in ("piped", "parallel", *_GATES) if key in group} | {"jobs": jobs}


def _parts(node: dict[str, Any]) -> list[dict[str, Any]]:
    children = items(node, "jobs") or items(node, "group", "jobs")
    return [node, *(part for child in children for part in _parts(child))]
