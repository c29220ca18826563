"""Add or remove one item in a YAML, JSON or TOML file, and leave every other character as it is.

In YAML and JSON the parser gives the positions, and in TOML our tables stand in a block. Each edit is then
parsed again, and dropped unless it changed just that item.
"""

import json
import re
import tomllib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

import yaml

from total_recall_hook import safe_yaml
from total_recall_hook.setup import blocks
from total_recall_hook.setup.blocks import delete_lines, insert_lines, newline_of
from total_recall_hook.setup.editor import UneditableError

Route = Sequence[str | int]
"""The keys and list positions that lead from the top of the file to an item."""

_JSON_START = re.compile(r"\s*(\{|//|/\*)")
_JSON_EXTRAS = re.compile(r'("(?:\\.|[^"\\])*")|//[^\r\n]*|/\*.*?\*/|\t', re.DOTALL)
_FOLD_AT = 60


def load(path: str, text: str) -> Any:
    """Parse a file into lists, dicts and strings. Its name says whether it is TOML."""
    try:
        if path.endswith(".toml"):
            return _as_loaded(tomllib.loads(text))
        return safe_yaml.load(_as_yaml(text)) or {}
    except (yaml.YAMLError, safe_yaml.OversizedYamlError, tomllib.TOMLDecodeError) as error:
        line = re.findall(r"line \d+(?=, column)", str(error))
        where = f" at {line[-1]}" if line else ""
        raise UneditableError(f"cannot be parsed{where}. Fix it and run this again.") from None


def _as_loaded(data: Any) -> Any:
    """Return data as `load` would give it, with a string for each number and boolean."""
    return yaml.load(json.dumps(data, default=str), yaml.BaseLoader)


def is_part_of(entry: Any, written: dict[str, Any]) -> bool:
    """Return whether a loaded `entry` has nothing but what was `written`."""
    return isinstance(entry, dict) and entry.items() <= _as_loaded(written).items()


def at(data: Any, *route: str | int) -> Any:
    """Return the value that `route` leads to, or None."""
    try:
        for key in route:
            data = data[key]
    except (LookupError, TypeError):
        return None
    return data


def items(data: Any, *route: str | int) -> list[Any]:
    """Return the list that `route` leads to, or an empty one."""
    found = at(data, *route)
    return found if isinstance(found, list) else []


def add(path: str, text: str, addition: dict[str, Any], *, json_indent: str = "  ") -> str:
    """Merge in a mapping that has one key at each level, down to the new key or a list of one new item.

    `json_indent` is used in a JSON file that has no indented line to go by.
    """
    with suppress(ValueError):
        expected = _merged(load(path, text), _as_loaded(addition))
        if path.endswith(".toml"):
            edited = blocks.append(text, list(_toml_lines(addition)))
        else:
            edited = _insert(text, addition, json_indent)
        if _parses_to(path, edited, expected):
            return edited
    raise UneditableError(f"cannot be edited safely. Add this to it by hand: {json.dumps(addition)}")


def remove(path: str, text: str, route: Route, *, keep: int = 0) -> str:
    """Remove an item, and the collections that held nothing else, except the first `keep` on its route.

    Nothing changes if it cannot be removed cleanly, or if somebody has written a comment within it.
    """
    is_toml, expected = path.endswith(".toml"), load(path, text)
    while len(route) > (1 if is_toml else keep + 1) and len(at(expected, *route[:-1])) == 1:
        route = route[:-1]  # In TOML, a collection goes with its last table.
    del at(expected, *route[:-1])[route[-1]]
    edited = blocks.remove(text) if is_toml else _delete(text, route)
    return edited if _parses_to(path, edited, expected) and _comments(edited) == _comments(text) else text


class _Dumper(yaml.SafeDumper):
    """This indents lists and folds long lines, as Prettier and yamllint want them."""

    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, False)

    def represent_scalar(self, tag: str, value: Any, style: str | None = None) -> yaml.ScalarNode:
        return super().represent_scalar(tag, value, ">" if len(value) > _FOLD_AT and " " in value else style)


def _as_yaml(text: str) -> str:
    """Blank out the comments and tabs of JSON, which makes it YAML and moves no position."""
    if not _JSON_START.match(text):
        return text
    return _JSON_EXTRAS.sub(lambda found: found[1] or re.sub(r"[^\r\n]", " ", found[0]), text)


def _compose(text: str) -> Any:
    return yaml.compose(_as_yaml(text), yaml.BaseLoader)


def _comments(text: str) -> list[str]:
    """Return a file's comments, other than the markers of our block."""
    if _JSON_START.match(text):
        return [found[0] for found in _JSON_EXTRAS.finditer(text) if found[0].startswith("/")]
    comments = map(str.rstrip, re.findall(r"#.*", text))
    return [comment for comment in comments if comment not in (blocks.BEGIN, blocks.END)]


def _child(node: Any, step: str | int) -> Any:
    """Return the key and value nodes of an item, or None. A list's item is its own key."""
    if isinstance(step, int):
        return node.value[step], node.value[step]
    pairs = node.value if isinstance(node, yaml.MappingNode) else ()
    return next((pair for pair in pairs if pair[0].value == step), None)


def _merged(data: Any, addition: Any) -> Any:
    """Merge parsed data. Raise ValueError if the types differ."""
    if not data:
        return addition
    if type(data) is not type(addition):
        raise ValueError(data)
    if isinstance(data, list):
        return data + addition
    return data | {key: _merged(data.get(key), value) for key, value in addition.items()}


def _parses_to(path: str, text: str, expected: Any) -> bool:
    try:
        return bool(load(path, text) == expected)
    except UneditableError:
        return False


def _toml_lines(table: dict[str, Any], name: str = "") -> Iterator[str]:
    """Yield a mapping as TOML. In each table, the plain values have to come before the nested tables."""
    for key, value in table.items():
        if isinstance(value, dict):
            if not isinstance(next(iter(value.values())), dict):
                yield f"[{name}{key}]"
            yield from _toml_lines(value, f"{name}{key}.")
        elif isinstance(at(value, 0), dict):
            yield f"[[{name}{key}]]"
            yield from _toml_lines(value[0], f"{name}{key}.")
        else:
            yield f"{key} = {json.dumps(value, ensure_ascii=False)}"


def _insert(text: str, addition: Any, json_indent: str) -> str:
    """Follow the keys of `addition` as far as the file has them, and write the rest of it there."""
    key, node = None, _compose(text)
    while isinstance(addition, dict):
        [(name, value)] = addition.items()
        child = _child(node, name)
        if child is None:
            break
        key, node = child
        addition = value
    if isinstance(node, yaml.CollectionNode) and node.flow_style and (node.value or _JSON_START.match(text)):
        return _add_flow(text, node, addition, json_indent)
    if node is None:
        position, indent = len(text), 0
    elif key and not node.value:  # The file has `key:`, `key: []` or `key: {}`.
        text = text[: node.start_mark.index].rstrip(" ") + text[node.end_mark.index :]
        position, indent = _line_end(text, key.end_mark.index), key.start_mark.column + 2
    else:
        indent = _entry_indent(text, node)
        position = _block_end(text, node.end_mark.index, indent)
    lines = yaml.dump(addition, Dumper=_Dumper, sort_keys=False, width=_FOLD_AT).splitlines()
    return insert_lines(text, position, [" " * indent + line for line in lines], newline_of(text))


def _margin(text: str, position: int) -> str:
    line = text[text.rfind("\n", 0, position) + 1 : position]
    return line[: len(line) - len(line.lstrip(" \t"))]


def _indent(text: str, node: yaml.Node) -> int:
    return len(_margin(text, node.start_mark.index))


def _entry_indent(text: str, node: yaml.Node) -> int:
    if isinstance(node, yaml.MappingNode):
        return _indent(text, node.value[0][0])
    dash = re.compile(r"^( *)-\s", re.MULTILINE).search(text, node.start_mark.index - node.start_mark.column)
    return len(dash[1]) if dash else 0


def _line_end(text: str, position: int) -> int:
    return text.find("\n", position) + 1 or len(text)


def _block_end(text: str, end: int, indent: int) -> int:
    """Return where a block ends. The parser's `end` also takes in blank lines and outer comments."""
    start = text.rfind("\n", 0, end) + 1
    lines = text[: _line_end(text, end) if text[start:end].strip() else start].splitlines(keepends=True)
    while re.match(rf"\s*$| {{0,{indent}}}#", lines[-1]):
        lines.pop()
    return sum(map(len, lines))


def _add_flow(text: str, node: yaml.CollectionNode, addition: Any, json_indent: str) -> str:
    """Add to a collection that is written in brackets or braces."""
    if node.value and node.start_mark.line == node.end_mark.line:
        inner = " " + json.dumps(addition)[1:-1]
    else:
        indented = re.search(r'^([ \t]+)"', text, re.MULTILINE)
        laid_out = json.dumps(addition, indent=indented[1] if indented else json_indent)
        laid_out = re.sub(r'\[\s+("[^"]*")\s+\]', r"[\1]", laid_out)  # Biome and Prettier want it so.
        inner = laid_out[1 : -2 if node.value else -1]
        inner = inner.replace("\n", newline_of(text) + _margin(text, node.start_mark.index))
    if not node.value:
        return text[: node.start_mark.index + 1] + inner + text[node.start_mark.index + 1 :]
    last = node.value[-1][1] if isinstance(node, yaml.MappingNode) else node.value[-1]
    return f"{text[: last.end_mark.index]},{inner}{text[last.end_mark.index :]}"


def _delete(text: str, route: Route) -> str:
    """Delete the lines of an item, or in brackets or braces the item and its comma."""
    key, node = None, _compose(text)
    for step in route:
        parent_key, parent = key, node
        key, node = _child(parent, step)
    assert key
    start, end, is_alone = key.start_mark.index, node.end_mark.index, len(parent.value) == 1
    if parent.flow_style:
        before, after = text[:start].rstrip(), text[end:]
        if is_alone:
            after = after.removeprefix(newline_of(text) + _margin(text, parent.start_mark.index))
        comma = len(_as_yaml(text)[:start].rstrip()) - 1  # Comments may stand between it and the item.
        if text[comma] == ",":
            return before[:comma] + before[comma + 1 :] + after
        return before + after.removeprefix(",")
    edited = delete_lines(text, text.rfind("\n", 0, start) + 1, _block_end(text, end, _indent(text, key)))
    if parent_key and is_alone:
        colon = edited.index(":", parent_key.end_mark.index) + 1
        return f"{edited[:colon]} {'[]' if isinstance(route[-1], int) else '{}'}{edited[colon:]}"
    return edited or "{}" + newline_of(text)  # An empty text would delete the file.
