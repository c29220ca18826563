"""Add or remove one item in a YAML or JSON file, and leave every other character as it is.

The parser gives the positions. Each edit is then parsed again, and dropped unless it changed just that item.
"""

import json
import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import yaml

from total_recall_hook import safe_yaml
from total_recall_hook.setup.blocks import delete_lines, insert_lines, newline_of
from total_recall_hook.setup.editor import UneditableError

Route = Sequence[str | int]
"""The keys and list positions that lead from the top of the file to an item."""

_REQUIRED_LIST = "repos"
"""pre-commit needs this even when it is empty. Any other collection is removed with its last item."""
_JSON_START = re.compile(r"\s*(\{|//|/\*)")
_JSON_EXTRAS = re.compile(r'("(?:\\.|[^"\\])*")|//[^\r\n]*|/\*.*?\*/|\t', re.DOTALL)
_FOLD_AT = 60


def load(text: str) -> Any:
    """Parse YAML or JSON into lists, dicts and strings."""
    try:
        return safe_yaml.load(_as_yaml(text)) or {}
    except (yaml.YAMLError, safe_yaml.OversizedYamlError) as error:
        mark = getattr(error, "problem_mark", None)
        where = f" at line {mark.line + 1}" if mark else ""
        raise UneditableError(f"cannot be parsed{where}. Fix it and run this again.") from None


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


def add(text: str, addition: dict[str, Any], *, json_indent: str = "  ") -> str:
    """Merge in a mapping that has one key at each level, down to the new key or a list of one new item.

    `json_indent` is used in a JSON file that has no indented line to go by.
    """
    with suppress(ValueError):
        expected = _merged(load(text) or None, load(yaml.safe_dump(addition)))
        edited = _insert(text, addition, json_indent)
        if _parses_to(edited, expected):
            return edited
    raise UneditableError(f"cannot be edited safely. Add this to it by hand: {json.dumps(addition)}")


def remove(text: str, route: Route) -> str:
    """Remove an item, and the collections that held nothing else.

    The text is returned as it is if the item holds somebody's comment, or cannot be removed cleanly.
    """
    expected = load(text)
    route = delete(expected, route)
    chain: list[tuple[Any, Any]] = [(None, _compose(text))]
    for step in route:
        chain.append(_child(chain[-1][1], step))
    (parent_key, parent), (key, node) = chain[-2:]
    if parent.flow_style:
        edited = _remove_flow(text, parent, key, node)
    else:
        start = text.rfind("\n", 0, key.start_mark.index) + 1
        edited = delete_lines(text, start, _block_end(text, node.end_mark.index, _indent(text, key)))
        if parent_key and len(parent.value) == 1:
            colon = edited.index(":", parent_key.end_mark.index) + 1
            edited = f"{edited[:colon]} []{edited[colon:]}"
    return edited if _parses_to(edited, expected) and _comments(edited) == _comments(text) else text


def delete(data: Any, route: Route) -> Route:
    """Delete an item from parsed data, with the collections that held nothing else. Return their route."""
    while len(route) > 1 and len(at(data, *route[:-1])) == 1 and route[-2] != _REQUIRED_LIST:
        route = route[:-1]
    del at(data, *route[:-1])[route[-1]]
    return route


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
    if _JSON_START.match(text):
        return [found[0] for found in _JSON_EXTRAS.finditer(text) if found[0].startswith("/")]
    return re.findall(r"(?<!\S)#[^\r\n]*", text)


def _child(node: Any, step: str | int) -> Any:
    """Return the key and value nodes of an item, or None. A list's item is its own key."""
    if isinstance(step, int):
        return node.value[step], node.value[step]
    pairs = node.value if isinstance(node, yaml.MappingNode) else ()
    return next((pair for pair in pairs if pair[0].value == step), None)


def _merged(data: Any, addition: Any, key: str = "") -> Any:
    """Merge parsed data. Raise ValueError if the types differ, or for an empty value that undo would lose."""
    if data is None or (not data and key == _REQUIRED_LIST):
        return addition
    if not data or type(data) is not type(addition):
        raise ValueError(key)
    if isinstance(data, list):
        return data + addition
    return data | {key: _merged(data.get(key), value, key) for key, value in addition.items()}


def _parses_to(text: str, expected: Any) -> bool:
    try:
        return bool(load(text) == expected)
    except UneditableError:
        return False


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
    elif key and not node.value:  # The file has `repos:` or `repos: []`.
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


def _remove_flow(text: str, parent: yaml.CollectionNode, key: yaml.Node, node: yaml.Node) -> str:
    before, after = text[: key.start_mark.index].rstrip(), text[node.end_mark.index :]
    if before.endswith(","):
        return before[:-1] + after
    if len(parent.value) == 1:
        after = after.removeprefix(newline_of(text) + _margin(text, parent.start_mark.index))
    return before + after.removeprefix(",")
