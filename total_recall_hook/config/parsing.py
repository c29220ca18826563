"""Turn the config file into settings, or into one line that names the key at fault."""

import math
import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import yaml

from total_recall_hook import safe_yaml
from total_recall_hook.config.settings import (
    CLAUDE_TIERS,
    CONFIG_PATH,
    LEVELS,
    LOCAL,
    OFF,
    ClaudeSettings,
    Config,
    Kind,
    LocalSettings,
    Override,
    RecallSettings,
    Thresholds,
    matches,
)
from total_recall_hook.errors import RecallError
from total_recall_hook.terminal import listing

_Parser = Callable[[object, str], Any]
"""It takes a YAML value, and the name of its key for an error message."""
_YES, _NO = ("true", "yes", "on"), ("false", "no", "off")
_UNSET = ("", "~", "null")


def parse_config(
    data: bytes | None, codes: Collection[str] = (), agents: Collection[str] = (), *, only: str = ""
) -> Config:
    """Return the settings, which may name these `codes` and `agents`. With `only`, read just that key."""
    if data is None:
        return Config()
    try:
        value = safe_yaml.load(data.decode("utf-8-sig")) or {}
        if only and isinstance(value, dict):
            value = {key: item for key, item in value.items() if key.lower() == only}
        return _config(value, codes, agents)
    except UnicodeDecodeError:
        problem = "the text is not UTF-8. Save it as UTF-8."
    except safe_yaml.OversizedYamlError as error:
        problem = f"the YAML {error}. Simplify it."
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        problem = f"line {line} is not valid YAML ({error.problem}). {_yaml_advice(error, data)}"
    except yaml.YAMLError:
        problem = "the text holds a control character. Remove it and save the file as UTF-8."
    except RecallError as error:
        problem = str(error)
    raise RecallError(f"{CONFIG_PATH}: {problem}")


def _yaml_advice(error: yaml.MarkedYAMLError, data: bytes) -> str:
    if b"\n<<<<<<< " in b"\n" + data:
        return "Keep one side of the merge conflict, and remove its markers."
    return error.note or "Indent with spaces and quote patterns."


def parse_readers(value: object, key: str) -> tuple[str, ...]:
    """Return the readers' names in a list or in `a,b`, as in the config and in `--models`."""
    names = _names(value, key, parse_reader)
    if not names:
        raise RecallError(f"{key} names no reader. Use local, haiku, sonnet, opus or a Claude model id.")
    return names


def parse_agents(value: object, key: str, known: Collection[str]) -> tuple[str, ...]:
    """Return the agents' names in a list or in `a,b`, as in the config and in `--agent`."""
    return _names(value, key, _choice(*known))


def _names(value: object, key: str, parse: _Parser) -> tuple[str, ...]:
    names = ",".join(_strings(value, key)).split(",")
    return tuple(dict.fromkeys(parse(name, key) for name in names if name.strip()))


def _config(value: object, codes: Collection[str], agents: Collection[str]) -> Config:
    boolean = _choice("true", "false", synonyms=dict.fromkeys(_YES, True) | dict.fromkeys(_NO, False))
    largest_or_none = dict.fromkeys(_YES, CLAUDE_TIERS[-1]) | dict.fromkeys(_NO)
    checks = _pairs(**dict.fromkeys(codes, _choice(*LEVELS, synonyms=dict.fromkeys(_NO, OFF))))
    thresholds = {"warn": _number(0, 1), "fail": _number(0, 1)}
    keys: dict[str, _Parser] = {
        "readers": parse_readers,
        "second_opinion": _second_opinion,
        "store": boolean,
        "on_reader_error": _choice("warn", "fail"),
        "thresholds": _section(Thresholds, **thresholds),
        "include": _patterns,
        "exclude": _patterns,
        "overrides": _overrides(
            files=_patterns, thresholds=_pairs(**thresholds), kind=_choice(*Kind), gate=boolean, checks=checks
        ),
        "checks": checks,
        "agents": lambda value, key: parse_agents(value, key, agents),
        "budget": _number(1, 100_000_000, int),
        "local": _section(LocalSettings, model=_string, revision=_string, folder=_string, file=_string),
        "claude": _section(
            ClaudeSettings,
            escalate=_choice("true", "false", *CLAUDE_TIERS, synonyms=largest_or_none),
            budget=_number(0, 100_000),
            deadline=_number(0.1, 3600),
            concurrency=_number(1, 128, int),
        ),
        "recall": _section(
            _recall, auto=boolean, budget=_number(100, 9000, int), log=boolean, holdout=_number(0, 1)
        ),
    }
    config = Config(**_mapping(value, "", keys))
    _check_order(config.thresholds, "thresholds")
    for number, override in enumerate(config.overrides):
        overridden = replace(config.thresholds, **dict(override.thresholds))
        _check_order(overridden, f"overrides[{number}].thresholds")
    return config


def _recall(**fields: Any) -> RecallSettings:
    """Return the settings. A holdout is of no use without the log, so it turns that on by default."""
    fields.setdefault("log", bool(fields.get("holdout")))
    return RecallSettings(**fields)


def _check_order(levels: Thresholds, key: str) -> None:
    if levels.fail > levels.warn:
        raise RecallError(
            f"{key}.fail ({levels.fail:g}) is above {key}.warn ({levels.warn:g}). Set fail at or below warn."
        )


def nearest(word: str, valid: Iterable[str], cutoff: float = 0) -> str:
    """Return the valid word that is most like `word`, or "" if none is as alike as `cutoff`."""
    from difflib import get_close_matches

    return "".join(get_close_matches(word[:100], list(valid), n=1, cutoff=cutoff))


def _must_be(key: str, value: object, expected: str) -> RecallError:
    collection = "a list" if isinstance(value, list) else "a map"
    shown = repr(value[:60]) if isinstance(value, str) else collection
    return RecallError(f"{key} must be {expected}, not {shown}.")


def _mapping(value: object, key: str, parsers: Mapping[str, _Parser]) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise _must_be(key or "the file", value, f"a map of `key: value` pairs ({', '.join(parsers)})")
    prefix = f"{key}." if key else ""
    parsed = {}
    for typed, item in value.items():
        spelled = typed.lower().replace("_", "-")
        name = spelled if spelled in parsers else spelled.replace("-", "_")
        if name not in parsers:
            problem = f"unknown key {prefix}{typed[:60]}. Did you mean {nearest(name, parsers)}?"
            is_typo = nearest(name, parsers, cutoff=0.6)
            raise RecallError(problem if is_typo else f"{problem} If not, remove it.")
        if item not in _UNSET:
            parsed[name] = parsers[name](item, prefix + name)
    return parsed


def _section(build: Callable[..., object], **parsers: _Parser) -> _Parser:
    return lambda value, key: build(**_mapping(value, key, parsers))


def _pairs(**parsers: _Parser) -> _Parser:
    return lambda value, key: tuple(_mapping(value, key, parsers).items())


def _string(value: object, key: str) -> str:
    if not isinstance(value, str):
        raise _must_be(key, value, "a single value")
    return value.strip()


def _strings(value: object, key: str) -> list[str]:
    return [_string(item, key) for item in _as_list(value)]


def _as_list(value: object) -> list[object]:
    return value if isinstance(value, list) else [value]


def _choice(*valid: str, synonyms: Mapping[str, object] | None = None) -> _Parser:
    """Return a parser for one of the `valid` words. `synonyms` has the words that stand for other values."""
    meanings = {str(word): word for word in valid} | dict(synonyms or {})

    def parse(value: object, key: str) -> object:
        word = _string(value, key).lower()
        if word not in meanings:
            problem = _must_be(key, value, listing(valid, "or"))
            raise RecallError(f"{problem} Did you mean {nearest(word, valid)}?")
        return meanings[word]

    return parse


def _number(low: float, high: float, number_type: type[float] = float) -> _Parser:
    def parse(value: object, key: str) -> float:
        try:
            number = float(_string(value, key))
        except ValueError:
            number = math.nan
        if not low <= number <= high:
            raise _must_be(key, value, f"a number from {low:g} to {high:g}")
        if number_type(number) != number:
            raise _must_be(key, value, "a whole number")
        return number_type(number)

    return parse


def parse_reader(value: object, key: str, named: Sequence[str] = (LOCAL, *CLAUDE_TIERS)) -> str:
    name = _string(value, key).lower()
    if "," in name:
        raise _must_be(key, value, "one name")
    if name not in (LOCAL, *CLAUDE_TIERS) and not re.fullmatch(r"claude-[a-z0-9][a-z0-9.-]*", name):
        problem = _must_be(key, value, f"{', '.join(named)} or a model id that starts with claude-")
        raise RecallError(f"{problem} Did you mean {nearest(name, named)}?")
    return name


def _second_opinion(value: object, key: str) -> str | None:
    if _string(value, key).lower() in (*_NO, "none"):
        return None
    name = parse_reader(value, key, CLAUDE_TIERS)
    if name == LOCAL:
        raise _must_be(key, value, "a Claude reader such as haiku")
    return name


def _patterns(value: object, key: str) -> tuple[str, ...]:
    patterns = tuple(pattern.removeprefix("./") for pattern in _strings(value, key))
    for pattern in patterns:
        try:
            matches((pattern,), "file")
        except ValueError:
            raise _must_be(key, pattern, "gitignore-style patterns") from None
    return patterns


def _overrides(**parsers: _Parser) -> _Parser:
    def parse(value: object, key: str) -> Override:
        fields = _mapping(value, key, parsers)
        if not fields.get("files"):
            raise RecallError(f'{key} has no files. Add a pattern, such as files: ["CLAUDE.md"].')
        return Override(**fields)

    return lambda value, key: tuple(parse(item, f"{key}[{n}]") for n, item in enumerate(_as_list(value)))
