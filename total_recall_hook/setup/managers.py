"""Our entry in the config of pre-commit, prek and lefthook. Each function takes a config's name and text."""

import shlex
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from total_recall_hook.setup import shell_syntax, structured
from total_recall_hook.setup.editor import UneditableError
from total_recall_hook.setup.launcher import NAME, RUN_HOOK, RUN_HOOK_UNQUOTED
from total_recall_hook.setup.structured import Route, at, items, load

PRE_COMMIT_CONFIGS = (".pre-commit-config.yaml",)
PREK_CONFIGS = ("prek.toml", *PRE_COMMIT_CONFIGS, ".pre-commit-config.yml")

_SCRIPT = "; ".join(RUN_HOOK)
_LOCAL_HOOK = {
    "id": NAME,
    "name": NAME,
    "entry": shlex.join(["sh", "-c", _SCRIPT]),
    "language": "system",
    "always_run": True,
    "pass_filenames": False,
    "stages": ["pre-commit"],
    "verbose": True,
}
_LEFTHOOK_ROUTE = ("pre-commit", "commands", NAME)


class HookSource(NamedTuple):
    """A git repository from which pre-commit installs the tool for everyone."""

    repo: str
    rev: str


def add_to_pre_commit(path: str, text: str, source: HookSource | None) -> str:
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


def remove_from_pre_commit(path: str, text: str) -> str:
    """Remove the hook, with its whole `repos` item if it is alone there, unless somebody has changed it."""
    data = load(path, text) if NAME in text else {}
    route = _find_hook(data)
    if not route or not _is_part_of(at(data, *route), _LOCAL_HOOK):
        return text
    is_alone = len(at(data, *route[:-1])) == 1
    return structured.remove(path, text, route[:2] if is_alone else route, keep=1)  # It needs `repos`.


def add_to_lefthook(path: str, text: str) -> str:
    """Add the command. It replaces that of release 0.1, unless somebody has changed that one."""
    if _is_part_of(at(load(path, text), *_LEFTHOOK_ROUTE), _command_of_0_1(path)):
        text = structured.remove(path, text, _LEFTHOOK_ROUTE, keep=2)
    if at(load(path, text), *_LEFTHOOK_ROUTE) or has_lefthook_call(path, text):
        return text
    return structured.add(path, text, {"pre-commit": {"commands": {NAME: _command(path)}}})


def remove_from_lefthook(path: str, text: str) -> str:
    """Remove the command, unless somebody has changed it."""
    present = at(load(path, text), *_LEFTHOOK_ROUTE) if NAME in text else None
    is_ours = _is_part_of(present, _command(path)) or _is_part_of(present, _command_of_0_1(path))
    return structured.remove(path, text, _LEFTHOOK_ROUTE) if is_ours else text


def has_pre_commit_hook(path: str, text: str) -> bool:
    """Return whether a lefthook config has a pre-commit section."""
    with suppress(UneditableError):  # Then lefthook cannot read it either.
        return bool(at(load(path, text), "pre-commit"))
    return False


def has_lefthook_call(path: str, text: str) -> bool:
    """Return whether any pre-commit job of a lefthook config runs the hook."""
    return _has_call(at(load(path, text), "pre-commit"))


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
    return {"run": _SCRIPT, "files": f"echo {path}"}


def _is_part_of(entry: Any, written: Mapping[str, Any]) -> bool:
    """Return whether a loaded `entry` has nothing but what `init` wrote."""
    return isinstance(entry, dict) and entry.items() <= structured.as_loaded(written).items()


def _find_hook(data: Any) -> Route | None:
    """Return the route to the first hook that has our id."""
    for position, repo in enumerate(items(data, "repos")):
        for number, hook in enumerate(items(repo, "hooks")):
            if at(hook, "id") == NAME:
                return "repos", position, "hooks", number
    return None
