"""Our entry in the config of pre-commit, prek and lefthook. Each function takes a config's name and text."""

import json
import re
import shlex
import tomllib
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from total_recall_hook.setup import blocks, calls, structured
from total_recall_hook.setup.editor import UneditableError
from total_recall_hook.setup.launcher import NAME, RUN_HOOK, RUN_HOOK_UNQUOTED
from total_recall_hook.setup.structured import at, items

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
"""A line that is not blank or a comment. The group is the comment that ends it."""


class Source(NamedTuple):
    """A git repository from which pre-commit installs the tool for everyone."""

    repo: str
    rev: str


def add_to_pre_commit(path: str, text: str, source: Source | None) -> str:
    """It goes last, so that it reads files after the formatters have rewritten them."""
    data = _load(path, text)
    if found := _find_hook(data):
        present = data["repos"][found[0]]
        if source is None or source == (present.get("repo"), present.get("rev")):
            return text
        if len(present["hooks"]) > 1 or present["hooks"][0].keys() - _LOCAL_HOOK.keys():
            raise UneditableError("has a total-recall entry with your own settings. Change its repo by hand.")
        text = _remove_hooks(path, text, _has_our_id)
    origin, hook = (source._asdict(), {"id": NAME}) if source else ({"repo": "local"}, _LOCAL_HOOK)
    if path.endswith(".toml"):
        return _add_toml(path, text, [*_table("[[repos]]", origin), *_table("[[repos.hooks]]", hook)])
    return structured.add(text, {"repos": [{**origin, "hooks": [hook]}]})


def remove_from_pre_commit(path: str, text: str) -> str:
    """An entry with somebody's own settings stays whole, since those are not valid without the rest."""
    return _remove_hooks(path, text, lambda hook: _has_our_id(hook) and _is_part_of(hook, _LOCAL_HOOK))


def _remove_hooks(path: str, text: str, is_ours: Callable[[Any], bool]) -> str:
    def only_ours(repo: Any) -> bool:
        return [*map(is_ours, items(repo, "hooks"))] == [True] and repo.keys() <= {*Source._fields, "hooks"}

    if path.endswith(".toml"):
        text = _remove_tables(text, "repos", lambda data: only_ours(at(data, "repos", 0)))
        text = _remove_tables(text, "repos.hooks", lambda data: is_ours(at(data, "repos", "hooks", 0)))
        return _remove_markers(text)
    while NAME in text and (found := _find_hook(data := _load(path, text), is_ours)):
        route = ("repos", found[0], "hooks", found[1])
        whole = only_ours(at(data, *route[:2]))
        text = structured.remove(text, route[:2] if whole else route, keep=1 if whole else 3)
    return text


def add_to_lefthook(path: str, text: str) -> str:
    """The command of an earlier release is replaced, unless someone has changed it."""
    text = _remove_command(path, text, [_first_command(path)], before="")
    if at(_load(path, text), *_LEFTHOOK_ROUTE) or has_lefthook_call(path, text):
        return text
    if path.endswith(".toml"):
        return _add_toml(path, text, _table(f"[{'.'.join(_LEFTHOOK_ROUTE)}]", _command(path)))
    return structured.add(text, {"pre-commit": {"commands": {NAME: _command(path)}}})


def remove_from_lefthook(path: str, text: str, before: str | None = "") -> str:
    """The mappings that the file had `before` stay, even if they are then empty."""
    return _remove_command(path, text, [_command(path), _first_command(path)], before)


def has_pre_commit_hook(path: str, text: str) -> bool:
    with suppress(UneditableError):  # Then lefthook cannot read it either.
        return bool(at(_load(path, text), "pre-commit"))
    return False


def has_lefthook_call(path: str, text: str) -> bool:
    return _has_call(at(_load(path, text), "pre-commit"))


def _has_call(node: Any) -> bool:
    """Whether any job in this part of lefthook's config runs the hook."""
    if isinstance(node, dict):
        return calls.runs_the_hook(str(node.get("run"))) or _has_call([*node.values()])
    return isinstance(node, list) and any(map(_has_call, node))


def _command(path: str) -> dict[str, str]:
    """lefthook skips a command if the hook's `files` or `exclude` leave nothing of what is staged.

    One that uses `{files}` goes by its own list instead. On Windows that command gets no shell.
    """
    return {
        "run": f": {{files}}; {RUN_HOOK_UNQUOTED}",
        "files": f"git ls-files -co .gitattributes {shlex.quote(path)}",
    }


def _first_command(path: str) -> dict[str, str]:
    return {"run": _SCRIPT, "files": f"echo {path}"}


def _remove_command(path: str, text: str, written: Sequence[Mapping[str, str]], before: str | None) -> str:
    def has_ours(data: Any) -> bool:
        return any(_is_part_of(at(data, *_LEFTHOOK_ROUTE), command) for command in written)

    if path.endswith(".toml"):
        return _remove_markers(_remove_tables(text, ".".join(_LEFTHOOK_ROUTE), has_ours))
    if NAME not in text or not has_ours(_load(path, text)):
        return text
    return structured.remove(text, _LEFTHOOK_ROUTE, keep=structured.depth_in(before, _LEFTHOOK_ROUTE))


def _is_part_of(entry: Any, written: Mapping[str, Any]) -> bool:
    """Whether `entry` has nothing that we did not write. From YAML and JSON, `true` comes as a string."""
    return isinstance(entry, dict) and all(
        key in written and value in (written[key], json.dumps(written[key])) for key, value in entry.items()
    )


def _has_our_id(hook: Any) -> bool:
    return bool(at(hook, "id") == NAME)


def _find_hook(data: Any, wanted: Callable[[Any], bool] = _has_our_id) -> tuple[int, int] | None:
    for position, repo in enumerate(items(data, "repos")):
        for number, hook in enumerate(items(repo, "hooks")):
            if wanted(hook):
                return position, number
    return None


def _load(path: str, text: str) -> Any:
    try:
        return tomllib.loads(text) if path.endswith(".toml") else structured.load(text)
    except tomllib.TOMLDecodeError as error:
        raise UneditableError(f"cannot take the hook ({error}). Add it by hand; see docs/setup.md.") from None


def _table(header: str, values: Mapping[str, Any]) -> list[str]:
    return [header, *(f"{key} = {json.dumps(value, ensure_ascii=False)}" for key, value in values.items())]


def _remove_tables(text: str, name: str, is_ours: Callable[[Any], bool]) -> str:
    """Take each such table of our block out, with the tables under it, but leave its comments."""

    def rest(table: re.Match[str]) -> str:
        with suppress(tomllib.TOMLDecodeError):
            if blocks.is_inside(text, table.start()) and is_ours(tomllib.loads(table[0])):
                return _TOML_CODE.sub(lambda line: line[1] or "", table[0])
        return table[0]

    key = re.escape(name)
    return re.sub(rf"(?m)^[ \t]*\[+{key}\].*\n(?:(?![ \t]*\[(?!\[?{key}\.)).*\n?)*", rest, text)


def _remove_markers(text: str) -> str:
    """They stay around an entry that was kept."""
    return blocks.remove(
        text, lambda lines: None if re.search(rf"(?m)^[^#\n]*{NAME}", "".join(lines)) else lines
    )


def _add_toml(path: str, text: str, lines: Sequence[str]) -> str:
    edited = blocks.append(text, lines)
    _load(path, edited)
    return edited
