"""The `---` (YAML) or `+++` (TOML) block at the top of a file, read as leniently as the agents read it.

`globs: **/*.ts` is not valid YAML, yet many rules are written that way. So a block that does not parse is
read key by key, and one invalid value spoils no other.
"""

import re
import tomllib
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from textwrap import dedent

import yaml

from total_recall_hook import safe_yaml
from total_recall_hook.errors import BadFileError

Fields = dict[str, object]
_Load = Callable[[Sequence[str]], Fields | None]

YAML_KEY = re.compile(
    r"""["']?([A-Za-z_][\w-]*|[^\s#:"'\[\]{}-][^:"']*(?=["']?:(?:\s|$)))["']?[ \t]*+:(.*)"""
)
_TOML_KEY = re.compile(r"""[ \t]*+["']?([\w.-]++)["']?[ \t]*+[=:](.*)""")
_TOML_TABLE = re.compile(r"[ \t]*+\[\[?([\w.\"'-]++)\]\]?[ \t]*+(?:#.*)?$")

_ANCHOR = re.compile(r"(?<!\S)&([\w-]+)")
_ALIAS = re.compile(r"(?<![^\s\[,])\*([\w-]+)(?![^\s\],])")
_OPENERS = ('"', "'", "[", "{")
_MAX_KEY_LIKE_LINES = 8
"""This many lines of one quoted or bracketed value may look like keys."""
_CALL_CHARACTERS = 50
"""The fixed cost of one parser call, in characters."""
_DEEP_TOML_KEY = re.compile(
    rf"""(?:^|[\[{{,])(?:[ \t]*+(?:[\w-]++|"(?:\\.|[^"\\])*+"|'[^']*+')[ \t]*+\.){{{safe_yaml.MAX_DEPTH}}}"""
)
"""A key with too many dots is not parsed, because tomllib takes quadratic time and memory on it."""
_KEY = re.compile(r"""["']?[A-Za-z_$][\w.-]*["']?[ \t]*:""")
_PLAIN_KEY = re.compile(r"[a-z][\w-]*:")
_CLOSERS = {"---": ("---", "..."), "+++": ("+++",)}


@dataclass(frozen=True)
class FrontMatter:
    end: int = 0
    """The line of the closing `---` or `+++`, or 0 if the file has no front matter."""
    fields: Mapping[str, object] = field(default_factory=dict)
    """Keys are in lower case, and scalars are strings."""
    is_toml: bool = False

    def text(self, key: str) -> str:
        value = self.fields.get(key)
        return value.strip() if isinstance(value, str) else ""


def read_front_matter(lines: Sequence[str]) -> FrontMatter:
    """Return the front matter of a file, which may be empty. Raises BadFileError past the limits."""
    first = next((number for number, line in enumerate(lines) if line.strip()), None)
    if first is None or lines[first].strip() not in _CLOSERS:
        return FrontMatter()
    fence = lines[first].strip()
    last = next((n for n in range(first + 1, len(lines)) if lines[n].rstrip() in _CLOSERS[fence]), None)
    if last is None:
        return FrontMatter()
    body, is_toml = lines[first + 1 : last], fence == "+++"
    settings = [line.strip() for line in body if line.strip() and not line.lstrip().startswith("#")]
    if settings and not _are_settings(settings, is_toml):
        return FrontMatter()  # This is prose between two horizontal rules.
    fields = _fields(body, is_toml)
    return FrontMatter(last + 1, {key.lower(): value for key, value in fields.items()}, is_toml)


def _are_settings(lines: Sequence[str], is_toml: bool) -> bool:
    if is_toml:
        return any(_TOML_KEY.match(line) or _TOML_TABLE.match(line) for line in lines)
    # "Allowed tools: a" could open prose too, so it takes a plain key below it.
    return bool(_KEY.match(lines[0]) or (YAML_KEY.match(lines[0]) and any(map(_PLAIN_KEY.match, lines))))


def _fields(body: Sequence[str], is_toml: bool) -> Mapping[str, object]:
    try:
        if not is_toml:
            return _yaml_fields(body, _RetryBudget(_yaml))
        if len("\n".join(body)) <= safe_yaml.MAX_CHARACTERS:
            return _toml_fields(body)
        problem = f"TOML is longer than {safe_yaml.MAX_CHARACTERS:,} characters"
    except safe_yaml.OversizedYamlError as error:
        problem = f"YAML {error}"
    raise BadFileError(f"has front matter whose {problem}. Simplify it or exclude the file.")


class _RetryBudget:
    """Parses lines a second time, until that has cost three times the longest text allowed."""

    def __init__(self, load: _Load) -> None:
        self._load, self._remaining = load, 3 * safe_yaml.MAX_CHARACTERS

    def __call__(self, lines: Sequence[str]) -> Fields | None:
        self._remaining -= _CALL_CHARACTERS + sum(map(len, lines))
        return self._load(lines) if self._remaining > 0 else None


def yaml_error_line(lines: Sequence[str]) -> int | None:
    """Return the line, counted from 1, at which any YAML parser would fail, or None.

    A repeated key or a text past our limits does not count, because some parsers accept those.
    """
    try:
        safe_yaml.load(_joined(lines))
    except yaml.MarkedYAMLError as error:
        if "appears twice" in (error.problem or ""):
            return None
        mark = error.context_mark if "scanning" in (error.context or "") else error.problem_mark
        return mark.line + 1 if mark else 1
    except (yaml.YAMLError, safe_yaml.OversizedYamlError):
        pass
    return None


def _yaml_fields(lines: Sequence[str], retry: _Load, depth: int = 0) -> Fields:
    """Parse the lines as a whole or, if that fails, key by key."""
    load = retry if depth else _yaml
    whole = load(lines)
    if whole is not None:
        return whole
    fields: Fields = {}
    anchors: set[str] = set()
    linked: list[str] = []  # Entries that define or use an anchor have to be parsed together.
    for entry, parsed in _entries(dedent("\n".join(lines)).split("\n"), YAML_KEY, load, retry):
        text = "\n".join(entry)
        if parsed and _ANCHOR.search(text):
            anchors.update(_ANCHOR.findall(text))
            linked += entry
        elif not parsed and anchors.intersection(_ALIAS.findall(text)):
            linked += entry
        fields |= parsed or _guess_yaml_entry(entry, retry, depth)
    return fields | (load(linked) or {})


def _toml_fields(lines: Sequence[str]) -> Fields:
    """Parse the lines as a whole or, if that fails, key by key within each table."""
    whole = _toml(lines)
    if whole is not None:
        return whole
    tables: dict[str, list[str]] = {"": []}
    name = ""
    for line in lines:
        if header := _TOML_TABLE.match(line):
            name = header[1]
        else:
            tables.setdefault(name, []).append(line)
    retry = _RetryBudget(_toml)
    parsed = {name: _guess_toml_table(body, retry) for name, body in tables.items()}
    return parsed.pop("") | parsed


def _entries(
    lines: Sequence[str], key: re.Pattern[str], load: _Load, retry: _Load
) -> Iterator[tuple[Sequence[str], Fields | None]]:
    """Yield the lines of each key, with their fields, or with None if they are invalid."""
    starts = [number for number, line in enumerate(lines) if key.match(line)] + [len(lines)]
    end = 0
    for position, start in enumerate(starts[:-1]):
        if start < end:
            continue
        end = starts[position + 1]
        parsed = load(lines[start:end])
        if not parsed and _key_and_value(key, lines[start])[1].startswith(_OPENERS):
            for later in starts[position + 2 : position + 1 + _MAX_KEY_LIKE_LINES]:
                parsed = retry(lines[start:later])
                if parsed:
                    end = later
                    break
        yield lines[start:end], parsed or None


def _guess_yaml_entry(entry: Sequence[str], retry: _Load, depth: int) -> Fields:
    """Return what the author of an invalid entry probably meant: a list, a map or a string."""
    stray = next((n for n, line in enumerate(entry) if n and re.match(r"[^\s#\]}-]", line)), None)
    if stray and (parsed := retry(entry[:stray])):
        return parsed
    key, value = _key_and_value(YAML_KEY, entry[0])
    below = [line for line in entry[1:stray] if line.strip() and not line.lstrip().startswith("#")]
    if below and (not value or value.startswith("#")):
        if below[0].lstrip().startswith("- "):
            return {key: [_unquote(line.lstrip()[2:]) for line in below if line.lstrip().startswith("- ")]}
        if YAML_KEY.match(below[0].lstrip()) and depth < safe_yaml.MAX_DEPTH:
            return {key: _yaml_fields(entry[1:stray], retry, depth + 1)}
    value = "" if re.fullmatch(r"[>|][+\d-]*", value) else value
    return {key: _unquote(" ".join([value, *map(str.strip, below)]))}


def _guess_toml_table(lines: Sequence[str], retry: _Load) -> Fields:
    fields: Fields = {}
    for entry, parsed in _entries(lines, _TOML_KEY, _toml, retry):
        key, value = _key_and_value(_TOML_KEY, entry[0])
        fields |= parsed or _toml(entry[:1]) or {key: _unquote(value)}
    return fields


def _yaml(lines: Sequence[str]) -> Fields | None:
    fields = safe_yaml.try_load(_joined(lines))
    return fields if isinstance(fields, dict) else None


def _joined(lines: Sequence[str]) -> str:
    return "".join(f"{line}\n" for line in lines)


def _toml(lines: Sequence[str]) -> Fields | None:
    if any(map(_DEEP_TOML_KEY.search, lines)):
        return None
    try:
        return {key: _with_string_scalars(value) for key, value in tomllib.loads("\n".join(lines)).items()}
    except (ValueError, RecursionError):
        return None


def _with_string_scalars(value: object) -> object:
    """Return a TOML value with each scalar as a string, which is how YAML is loaded."""
    if isinstance(value, dict):
        return {key: _with_string_scalars(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_with_string_scalars(item) for item in value]
    return str(value).lower() if isinstance(value, bool) else str(value)


def _key_and_value(key: re.Pattern[str], line: str) -> tuple[str, str]:
    found = key.match(line)
    assert found
    return found[1], found[2].strip()


def _unquote(value: str) -> str:
    return value.strip().strip("\"'")
