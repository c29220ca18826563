"""Our entry in the config of pre-commit, prek and lefthook. Each function takes a config's name and text."""

import json
import re
import shlex
import tomllib
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from total_recall_hook.setup import blocks, shell_syntax, structured
from total_recall_hook.setup.editor import UneditableError
from total_recall_hook.setup.launcher import NAME, RUN_HOOK, RUN_HOOK_UNQUOTED
from total_recall_hook.setup.structured import Route, at, items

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
_TOML_CODE = re.compile(r"""^[ \t]*(?=[^#\s])(?:"(?:\\.|[^"\\\n])*"|[^#\n])*(?:(#.*\n?)|\n?)""", re.MULTILINE)
"""This matches a line that is neither blank nor a comment. The group is the comment at its end."""


class HookSource(NamedTuple):
    """A git repository from which pre-commit installs the tool for everyone."""

    repo: str
    rev: str


def add_to_pre_commit(path: str, text: str, source: HookSource | None) -> str:
    """Add the hook last, so that it reads files after the formatters have rewritten them."""
    data = _load(path, text)
    route = _find_hook(data, _has_our_id)
    if route:
        present = at(data, *route[:2])
        if source is None or source == (present.get("repo"), present.get("rev")):
            return text
        if len(present["hooks"]) == 1 and present["hooks"][0].keys() <= _LOCAL_HOOK.keys():
            text = _remove_hook(path, text, _has_our_id)
        if _find_hook(_load(path, text), _has_our_id):
            raise UneditableError("has a total-recall entry with your own settings. Change its repo by hand.")
    origin, hook = (source._asdict(), {"id": NAME}) if source else ({"repo": "local"}, _LOCAL_HOOK)
    if path.endswith(".toml"):
        return _add_toml(path, text, [*_table("[[repos]]", origin), *_table("[[repos.hooks]]", hook)])
    return structured.add(text, {"repos": [{**origin, "hooks": [hook]}]})


def remove_from_pre_commit(path: str, text: str) -> str:
    """Remove the hook, unless somebody has given it settings, which are not valid without the rest."""
    return _remove_hook(path, text, lambda hook: _has_our_id(hook) and _is_part_of(hook, _LOCAL_HOOK))


def add_to_lefthook(path: str, text: str) -> str:
    """Add the command. It replaces that of release 0.1, unless somebody has changed that one."""
    text = _remove_command(path, text, _command_of_0_1(path), before="")
    if at(_load(path, text), *_LEFTHOOK_ROUTE) or has_lefthook_call(path, text):
        return text
    if path.endswith(".toml"):
        return _add_toml(path, text, _table(f"[{'.'.join(_LEFTHOOK_ROUTE)}]", _command(path)))
    return structured.add(text, {"pre-commit": {"commands": {NAME: _command(path)}}})


def remove_from_lefthook(path: str, text: str, before: str | None = "") -> str:
    """Remove the command. The mappings that the file had `before` stay, even if they are then empty."""
    text = _remove_command(path, text, _command(path), before)
    return _remove_command(path, text, _command_of_0_1(path), before)


def has_pre_commit_hook(path: str, text: str) -> bool:
    """Return whether a lefthook config has a pre-commit section."""
    with suppress(UneditableError):  # Then lefthook cannot read it either.
        return bool(at(_load(path, text), "pre-commit"))
    return False


def has_lefthook_call(path: str, text: str) -> bool:
    """Return whether any pre-commit job of a lefthook config runs the hook."""
    return _has_call(at(_load(path, text), "pre-commit"))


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


def _remove_command(path: str, text: str, command: Mapping[str, str], before: str | None) -> str:
    def has_ours(data: Any) -> bool:
        return _is_part_of(at(data, *_LEFTHOOK_ROUTE), command)

    if path.endswith(".toml"):
        return _remove_markers(_remove_tables(text, ".".join(_LEFTHOOK_ROUTE), has_ours))
    if NAME not in text or not has_ours(_load(path, text)):
        return text
    return structured.remove(text, _LEFTHOOK_ROUTE, keep=structured.depth_in(before, _LEFTHOOK_ROUTE))


def _remove_hook(path: str, text: str, is_ours: Callable[[Any], bool]) -> str:
    """Remove a hook, with its whole `repos` item if it is alone there."""

    def has_only_ours(data: Any) -> bool:
        hooks = items(data, "repos", 0, "hooks")
        return len(hooks) == 1 and is_ours(hooks[0])

    if path.endswith(".toml"):
        text = _remove_tables(text, "repos", has_only_ours)
        text = _remove_tables(text, "repos.hooks", lambda data: is_ours(at(data, "repos", "hooks", 0)))
        return _remove_markers(text)
    route = _find_hook(_load(path, text), is_ours) if NAME in text else None
    return structured.remove(text, route, keep=1) if route else text  # pre-commit needs `repos`, even empty.


def _is_part_of(entry: Any, written: Mapping[str, Any]) -> bool:
    """Return whether `entry` has nothing but what `init` wrote. From YAML, `true` comes as a string."""
    return isinstance(entry, dict) and all(
        key in written and value in (written[key], json.dumps(written[key])) for key, value in entry.items()
    )


def _has_our_id(hook: Any) -> bool:
    return bool(at(hook, "id") == NAME)


def _find_hook(data: Any, wanted: Callable[[Any], bool]) -> Route | None:
    """Return the route to the first wanted hook, or to its whole `repos` item if it is alone there."""
    for position, repo in enumerate(items(data, "repos")):
        hooks = items(repo, "hooks")
        for number, hook in enumerate(hooks):
            if wanted(hook):
                return ("repos", position) if len(hooks) == 1 else ("repos", position, "hooks", number)
    return None


def _load(path: str, text: str) -> Any:
    try:
        return tomllib.loads(text) if path.endswith(".toml") else structured.load(text)
    except tomllib.TOMLDecodeError as error:
        raise UneditableError(f"cannot be edited ({error}). Edit it by hand; see docs/setup.md.") from None


def _table(header: str, values: Mapping[str, Any]) -> list[str]:
    return [header, *(f"{key} = {json.dumps(value, ensure_ascii=False)}" for key, value in values.items())]


def _add_toml(path: str, text: str, lines: Sequence[str]) -> str:
    edited = blocks.append(text, lines)
    _load(path, edited)
    return edited


def _remove_tables(text: str, name: str, is_ours: Callable[[Any], bool]) -> str:
    """Remove each of our TOML tables of this name from the block, with its subtables. Comments stay."""

    def what_stays(table: re.Match[str]) -> str:
        with suppress(tomllib.TOMLDecodeError):
            if blocks.is_inside(text, table.start()) and is_ours(tomllib.loads(table[0])):
                return _TOML_CODE.sub(r"\1", table[0])
        return table[0]

    key = re.escape(name)
    header = rf"^[ \t]*\[+{key}\].*\n"
    other_header = rf"[ \t]*\[(?!\[?{key}\.)"
    return re.sub(rf"{header}(?:(?!{other_header}).*\n?)*", what_stays, text, flags=re.MULTILINE)


def _remove_markers(text: str) -> str:
    """Remove the markers of a TOML block, unless our entry is still between them."""

    def theirs(lines: list[str]) -> list[str] | None:
        has_entry = any(NAME in line.partition("#")[0] for line in lines)
        return None if has_entry else lines

    return blocks.remove(text, theirs)
