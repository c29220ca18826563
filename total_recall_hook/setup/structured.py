"""Add or remove one item in a YAML or JSON file, and leave every other character as it is.

The parser gives the positions. Each edit is then parsed again, and refused unless it changed just that item.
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
"""Keys and list positions, from the top of the file."""

_JSON_START = re.compile(r"\s*(\{|//|/\*)")
_JSON_EXTRAS = re.compile(r'("(?:\\.|[^"\\])*")|//[^\r\n]*|/\*.*?\*/|\t', re.DOTALL)
_FOLD_AT = 60


def load(text: str) -> Any:
    """Lists, dicts and strings."""
    try:
        return safe_yaml.load(_as_yaml(text)) or {}
    except (yaml.YAMLError, safe_yaml.OversizedYamlError) as error:
        mark = getattr(error, "problem_mark", None)
        where = f" at line {mark.line + 1}" if mark else ""
        raise UneditableError(f"cannot be parsed{where}. Fix it and run this again.") from None


def at(data: Any, *route: str | int) -> Any:
    """What `route` leads to, or None."""
    try:
        for key in route:
            data = data[key]
    except (LookupError, TypeError):
        return None
    return data


def items(data: Any, *route: str | int) -> list[Any]:
    found = at(data, *route)
    return found if isinstance(found, list) else []


def add(text: str, addition: dict[str, Any], *, step: str = "  ") -> str:
    """Merge in a mapping that has one key at each level down to the new key or the list of one new item.

    `step` indents JSON in a file that has no indented line to go by.
    """
    expected = _merged(load(text), load(yaml.safe_dump(addition)))
    key, node = None, yaml.compose(_as_yaml(text), yaml.BaseLoader)
    rest: Any = addition
    while isinstance(rest, dict) and (child := _child(node, next(iter(rest)))):
        (key, node), rest = child, next(iter(rest.values()))
    if isinstance(node, yaml.CollectionNode) and node.flow_style and (node.value or _JSON_START.match(text)):
        return _checked(_add_flow(text, node, rest, step), expected)
    if node is None:
        position, indent = len(text), 0
    elif key and not node.value:  # `key:` or `key: []`
        text = text[: node.start_mark.index].rstrip(" ") + text[node.end_mark.index :]
        position, indent = _line_end(text, key.end_mark.index), key.start_mark.column + 2
    else:
        indent = _entry_indent(text, node)
        position = _block_end(text, node.end_mark.index, indent)
    lines = yaml.dump(rest, Dumper=_Dumper, sort_keys=False, width=_FOLD_AT).splitlines()
    edited = insert_lines(text, position, [" " * indent + line for line in lines], newline_of(text))
    return _checked(edited, expected)


def remove(text: str, route: Route, *, keep: int = 0) -> str:
    """Remove an item, and the collections that held nothing else, but for the first `keep` of the route.

    Comments within it are somebody else's, and stay. Its values must have no " #".
    """
    expected = load(text)
    while len(route) > keep + 1 and len(at(expected, *route[:-1])) == 1:
        route = route[:-1]
    del at(expected, *route[:-1])[route[-1]]
    chain: list[tuple[Any, Any]] = [(None, yaml.compose(_as_yaml(text), yaml.BaseLoader))]
    for step in route:
        chain.append(_child(chain[-1][1], step))
    (parent_key, parent), (key, node) = chain[-2:]
    if parent.flow_style:
        return _checked(_remove_flow(text, parent, key, node), expected)
    start = text.rfind("\n", 0, key.start_mark.index) + 1
    end, newline = _block_end(text, node.end_mark.index, _indent(text, key)), newline_of(text)
    comments = [_margin(text, key.start_mark.index) + found for found in _comments(text, start, end)]
    text = delete_lines(text, start, end)
    if comments:
        text = insert_lines(text, min(start, len(text)), comments, newline)
    if parent_key and len(parent.value) == 1:
        colon = text.index(":", parent_key.end_mark.index) + 1
        text = f"{text[:colon]} {json.dumps(at(expected, *route[:-1]))}{text[colon:]}"
    return _checked(text, expected)


def depth_in(before: str | None, route: Route) -> int:
    """How many collections on the way to an item the file had `before`. All of them, if that is not known."""
    if before is not None:
        with suppress(UneditableError):
            data = load(before)
            return sum(at(data, *route[:length]) is not None for length in range(1, len(route)))
    return len(route) - 1


class _Dumper(yaml.SafeDumper):
    """Lists indented and long lines folded, as Prettier and yamllint want them."""

    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, False)

    def represent_scalar(self, tag: str, value: Any, style: str | None = None) -> yaml.ScalarNode:
        return super().represent_scalar(tag, value, ">" if len(value) > _FOLD_AT and " " in value else style)


def _as_yaml(text: str) -> str:
    """JSON is YAML once its comments and tabs are blanked out, which moves no position."""
    if not _JSON_START.match(text):
        return text
    return _JSON_EXTRAS.sub(lambda found: found[1] or re.sub(r"[^\r\n]", " ", found[0]), text)


def _comments(text: str, start: int, end: int) -> list[str]:
    if _JSON_START.match(text):
        return [found[0] for found in _JSON_EXTRAS.finditer(text, start, end) if found[0].startswith("/")]
    return re.findall(r"(?<!\S)#[^\r\n]*", text[start:end])


def _child(node: Any, step: str | int) -> Any:
    """Its key and value. A list's item is its own key."""
    if isinstance(step, int):
        return node.value[step], node.value[step]
    pairs = node.value if isinstance(node, yaml.MappingNode) else ()
    return next((pair for pair in pairs if pair[0].value == step), None)


def _merged(data: Any, addition: Any) -> Any:
    if not data:
        return addition
    if type(data) is not type(addition):
        raise _unusual()
    if isinstance(data, list):
        return data + addition
    return data | {key: _merged(data.get(key), value) for key, value in addition.items()}


def _checked(text: str, expected: Any) -> str:
    try:
        if load(text) == expected:
            return text
    except UneditableError:
        pass
    raise _unusual()


def _unusual() -> UneditableError:
    return UneditableError("has a layout that cannot be edited safely. Edit it by hand; see docs/setup.md.")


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
    """The parser ends a block at the next token. Blank lines and outer comments before that are not in it."""
    start = text.rfind("\n", 0, end) + 1
    lines = text[: _line_end(text, end) if text[start:end].strip() else start].splitlines(keepends=True)
    while re.match(rf"\s*$| {{0,{indent}}}#", lines[-1]):
        lines.pop()
    return sum(map(len, lines))


def _add_flow(text: str, node: yaml.CollectionNode, rest: Any, step: str) -> str:
    unit = re.search(r'^([ \t]+)"', text, re.MULTILINE)
    if node.value and node.start_mark.line == node.end_mark.line:
        inner = " " + json.dumps(rest)[1:-1]
    else:
        laid_out = json.dumps(rest, indent=unit[1] if unit else step)
        laid_out = re.sub(r'\[\s+("[^"]*")\s+\]', r"[\1]", laid_out)  # As Biome and Prettier have it.
        inner = laid_out[1 : -2 if node.value else -1]
        inner = inner.replace("\n", newline_of(text) + _margin(text, node.start_mark.index))
    if not node.value:
        return text[: node.start_mark.index + 1] + inner + text[node.start_mark.index + 1 :]
    end = _last(node.value[-1]).end_mark.index
    return f"{text[:end]},{inner}{text[end:]}"


def _remove_flow(text: str, parent: yaml.CollectionNode, key: yaml.Node, node: yaml.Node) -> str:
    blank = _as_yaml(text)
    start, end = len(blank[: key.start_mark.index].rstrip()), node.end_mark.index
    gap = text[start : key.start_mark.index].rstrip()  # Comments.
    line_break = newline_of(text) + _margin(text, key.start_mark.index)
    gap += "".join(line_break + found for found in _comments(text, key.start_mark.index, end))
    if gap and not gap.endswith("*/") and not re.match(r",?[ \t]*\r?\n", text[end:]):
        gap += line_break
    if blank[start - 1] == ",":
        return text[: start - 1] + gap + text[end:]
    after = text[end:].lstrip() if len(parent.value) == 1 and not gap else text[end:]
    return text[:start] + gap + after.removeprefix(",")


def _last(item: Any) -> Any:
    return item[1] if isinstance(item, tuple) else item
