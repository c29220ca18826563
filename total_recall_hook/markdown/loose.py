"""YAML and TOML read key by key, so that a value which is not valid spoils no other."""

import re
import tomllib
from collections.abc import Callable, Iterator, Sequence
from textwrap import dedent

import yaml

from total_recall_hook import safe_yaml
from total_recall_hook.markdown.plain_yaml import plain_fields

Fields = dict[str, object]
_Load = Callable[[Sequence[str]], Fields | None]

YAML_KEY = re.compile(
    r"""["']?([A-Za-z_][\w-]*|[^\s#:"'\[\]{}-][^:"']*(?=["']?:(?:\s|$)))["']?[ \t]*+:(.*)"""
)
TOML_KEY = re.compile(r"""[ \t]*+["']?([\w.-]++)["']?[ \t]*+[=:](.*)""")
TOML_TABLE = re.compile(r"[ \t]*+\[\[?([\w.\"'-]++)\]\]?[ \t]*+(?:#.*)?$")

_OPENS = ('"', "'", "[", "{")
_MOST_FALSE_KEYS = 8
"""How many lines of one quoted value may look like keys."""
_CALL_CHARACTERS = 50
"""To start a loader costs as much as to read so many."""
_DEEP_TOML_KEY = re.compile(
    rf"""(?:^|[\[{{,])(?:[ \t]*+(?:[\w-]++|"(?:\\.|[^"\\])*+"|'[^']*+')[ \t]*+\.){{{safe_yaml.MAX_DEPTH}}}"""
)
"""tomllib takes quadratic time and memory on a dotted key."""


class _Retries:
    """Loads lines that were tried before, until that has cost three readings of the longest text."""

    def __init__(self, load: _Load) -> None:
        self._load, self._spare = load, 3 * safe_yaml.MAX_CHARACTERS

    def __call__(self, lines: Sequence[str]) -> Fields | None:
        self._spare -= _CALL_CHARACTERS + sum(map(len, lines))
        return self._load(lines) if self._spare > 0 else None


def yaml_fields(lines: Sequence[str]) -> Fields:
    """`globs: **/*.ts` is not YAML, yet it is how many rules are written. Raises OversizedYamlError."""
    return _yaml_fields(lines, _Retries(_yaml), 0)


def yaml_error_line(lines: Sequence[str]) -> int | None:
    """The line, from 1, at which any parser of YAML gives up. Some take a key twice, or more than we do."""
    try:
        _load_yaml(lines)
    except yaml.MarkedYAMLError as error:
        mark = error.context_mark if "scanning" in (error.context or "") else error.problem_mark
        return None if "appears twice" in (error.problem or "") else (mark.line + 1 if mark else 1)
    except (yaml.YAMLError, safe_yaml.OversizedYamlError):
        pass
    return None


def _yaml_fields(lines: Sequence[str], retry: _Load, depth: int) -> Fields:
    load = retry if depth else _yaml
    if (whole := load(lines)) is not None:
        return whole
    fields: Fields = {}
    linked: list[str] = []
    anchors: set[str] = set()
    for entry, read in _entries(dedent("\n".join(lines)).split("\n"), YAML_KEY, load, retry):
        text = "\n".join(entry)
        defined = re.findall(r"(?<!\S)&([\w-]+)", text) if read else []
        if defined or (not read and anchors & set(re.findall(r"(?<![^\s\[,])\*([\w-]+)(?![^\s\],])", text))):
            linked += entry
        anchors.update(defined)
        fields |= read or _loose_yaml(entry, retry, depth)
    return fields | (load(linked) or {})


def toml_fields(lines: Sequence[str]) -> Fields:
    if (whole := _toml(lines)) is not None:
        return whole
    tables: dict[str, list[str]] = {"": []}
    name = ""
    for line in lines:
        if header := TOML_TABLE.match(line):
            name = header[1]
        else:
            tables.setdefault(name, []).append(line)
    retry = _Retries(_toml)
    read = {name: _loose_toml(body, retry) for name, body in tables.items()}
    return read.pop("") | read


def _entries(
    lines: Sequence[str], key: re.Pattern[str], load: _Load, retry: _Load
) -> Iterator[tuple[Sequence[str], Fields | None]]:
    """The lines of each key, and how they read if they are valid."""
    starts = [number for number, line in enumerate(lines) if key.match(line)] + [len(lines)]
    reached = 0
    for position, start in enumerate(starts[:-1]):
        if start < reached:
            continue
        reach = _MOST_FALSE_KEYS if _parts(key, lines[start])[1].startswith(_OPENS) else 1
        ends = starts[position + 1 : position + 1 + reach]
        tries = ((end, (load if end == ends[0] else retry)(lines[start:end])) for end in ends)
        reached, read = next(((end, read) for end, read in tries if read), (ends[0], None))
        yield lines[start:reached], read


def _loose_yaml(entry: Sequence[str], retry: _Load, depth: int) -> Fields:
    stray = next((n for n, line in enumerate(entry) if n and re.match(r"[^\s#\]}-]", line)), None)
    if stray and (read := retry(entry[:stray])):
        return read
    key, value = _parts(YAML_KEY, entry[0])
    below = [line for line in entry[1:stray] if line.strip() and not line.lstrip().startswith("#")]
    if below and (not value or value.startswith("#")):
        if below[0].lstrip().startswith("- "):
            return {key: [_unquote(line.lstrip()[2:]) for line in below if line.lstrip().startswith("- ")]}
        if YAML_KEY.match(below[0].lstrip()) and depth < safe_yaml.MAX_DEPTH:
            return {key: _yaml_fields(entry[1:stray], retry, depth + 1)}
    value = "" if re.fullmatch(r"[>|][+\d-]*", value) else value
    return {key: _unquote(" ".join([value, *map(str.strip, below)]))}


def _loose_toml(lines: Sequence[str], retry: _Load) -> Fields:
    fields: Fields = {}
    for entry, read in _entries(lines, TOML_KEY, _toml, retry):
        key, value = _parts(TOML_KEY, entry[0])
        fields |= read or _toml(entry[:1]) or {key: _unquote(value)}
    return fields


def _load_yaml(lines: Sequence[str]) -> object:
    return (plain_fields(lines) or safe_yaml.load("".join(f"{line}\n" for line in lines))) if lines else None


def _yaml(lines: Sequence[str]) -> Fields | None:
    try:
        fields = _load_yaml(lines)
    except yaml.YAMLError:
        return None
    return fields if isinstance(fields, dict) else None


def _toml(lines: Sequence[str]) -> Fields | None:
    if any(map(_DEEP_TOML_KEY.search, lines)):
        return None
    try:
        return {key: _spelled(value) for key, value in tomllib.loads("\n".join(lines)).items()}
    except (ValueError, RecursionError):
        return None


def _spelled(value: object) -> object:
    """With strings for scalars, as YAML is read."""
    if isinstance(value, dict):
        return {key: _spelled(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_spelled(item) for item in value]
    return str(value).lower() if isinstance(value, bool) else str(value)


def _parts(key: re.Pattern[str], line: str) -> tuple[str, str]:
    found = key.match(line)
    assert found
    return found[1], found[2].strip()


def _unquote(value: str) -> str:
    return value.strip().strip("\"'")
