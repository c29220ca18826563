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
        expected = _merged(load(text), load(yaml.safe_dump(addition)))
        edited = _insert(text, addition, json_indent)
        if _parses_to(edited, expected):
            return edited
    raise UneditableError(f"cannot be edited safely. Add this to it by hand: {json.dumps(addition)}")


def remove(text: str, route: Route, *, keep: int) -> str:
    """Remove an item, and the collections that held nothing else, except the first `keep` on its route.

    Comments within the item are somebody else's, and stay. If it cannot be removed cleanly, nothing changes.
    """
    expected = load(text)
    while len(route) > keep + 1 and len(at(expected, *route[:-1])) == 1:
        route = route[:-1]
    remaining = at(expected, *route[:-1])
    del remaining[route[-1]]
    chain: list[tuple[Any, Any]] = [(None, _compose(text))]
    for step in route:
        chain.append(_child(chain[-1][1], step))
    (parent_key, parent), (key, node) = chain[-2:]
    if parent.flow_style:
        edited = _remove_flow(text, parent, key, node)
    else:
        edited = _remove_block(text, key, node)
        if parent_key and not remaining:
            colon = edited.index(":", parent_key.end_mark.index) + 1
            edited = f"{edited[:colon]} {json.dumps(remaining)}{edited[colon:]}"
    return edited if _parses_to(edited, expected) else text


def depth_in(before: str | None, route: Route) -> int:
    """Count the collections on an item's route that the file had `before`. If that is unknown, count all."""
    if before is not None:
        with suppress(UneditableError):
            data = load(before)
            return sum(at(data, *route[:length]) is not None for length in range(1, len(route)))
    return len(route) - 1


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


def _comments(text: str, start: int, end: int) -> list[str]:
    if _JSON_START.match(text):
        return [found[0] for found in _JSON_EXTRAS.finditer(text, start, end) if found[0].startswith("/")]
    return re.findall(r"(?<!\S)#[^\r\n]*", text[start:end])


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


def _remove_block(text: str, key: yaml.Node, node: yaml.Node) -> str:
    """Remove the lines of an item, and put its comments in their place."""
    start = text.rfind("\n", 0, key.start_mark.index) + 1
    end = _block_end(text, node.end_mark.index, _indent(text, key))
    comments = [_margin(text, key.start_mark.index) + found for found in _comments(text, start, end)]
    edited = delete_lines(text, start, end)
    if comments:
        return insert_lines(edited, min(start, len(edited)), comments, newline_of(text))
    return edited


def _remove_flow(text: str, parent: yaml.CollectionNode, key: yaml.Node, node: yaml.Node) -> str:
    """Remove an item and its comma from brackets or braces, and keep the comments before and within it."""
    start, end = key.start_mark.index, node.end_mark.index
    previous_end = len(_as_yaml(text)[:start].rstrip())
    before, after = text[:previous_end], text[end:]
    line_break = newline_of(text) + _margin(text, start)
    comments = text[previous_end:start].rstrip()
    comments += "".join(line_break + found for found in _comments(text, start, end))
    if not comments and len(parent.value) == 1:
        after = after.removeprefix(newline_of(text) + _margin(text, parent.start_mark.index))
    if comments and not comments.endswith("*/") and not re.match(r",?[ \t]*\r?\n", after):
        comments += line_break  # A line comment would otherwise swallow what follows.
    if before.endswith(","):
        return before[:-1] + comments + after
    return before + comments + after.removeprefix(",")
