"""The few forms of YAML that most front matter keeps to, read some thirty times faster than by PyYAML."""

import re
from collections.abc import Sequence

import yaml

_MOST_LINES = 100
_LONGEST_LINE = 900
_QUOTED = r""""[^"\\]*+"|'[^']*+'"""
_SCALAR = rf"{_QUOTED}|[\w./](?:[^ :]|:(?=[^ ])| ++(?=[^ #]))*+"
_LIST = rf"\[ *+(?:(?:{_QUOTED})(?:, *+(?:{_QUOTED}))*+ *+)?\]"
_ENTRY = re.compile(rf"([A-Za-z_][\w-]*+):(?: ++(?:({_SCALAR})|({_LIST})|(\*[*./].*)))? *")
_ITEM = re.compile(rf"( *+)- ++({_SCALAR}) *")


def plain_fields(lines: Sequence[str]) -> dict[str, object] | None:
    """What `safe_yaml.load` gives or raises, or None if it takes that to tell."""
    if len(lines) > _MOST_LINES or any(len(line) > _LONGEST_LINE or not line.isprintable() for line in lines):
        return None
    fields: dict[str, object] = {}
    open_key, indent, items = "", "", list[str]()
    for number, line in enumerate(lines):
        if entry := _ENTRY.fullmatch(line):
            key, scalar, listed, glob = entry.groups()
            if key.lower() in map(str.lower, fields):
                return None
            if glob:
                mark = yaml.Mark("", 0, number, 0, None, 0)
                raise yaml.MarkedYAMLError(problem="a value starts with *", problem_mark=mark)
            fields[key] = (
                [item[1:-1] for item in re.findall(_QUOTED, listed)] if listed else _text(scalar or "")
            )
            open_key, items = "" if scalar or listed else key, []
        elif open_key and (item := _ITEM.fullmatch(line)) and (not items or item[1] == indent):
            indent, fields[open_key] = item[1], items
            items.append(_text(item[2]))
        elif line:
            return None
    return fields or None


def _text(scalar: str) -> str:
    return scalar[1:-1] if scalar.startswith(('"', "'")) else scalar
