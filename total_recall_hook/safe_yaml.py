"""YAML loading with a bound on the work that a document can ask for."""

import re
from typing import Any

import yaml

MAX_CHARACTERS = 100_000
MAX_NODES = 20_000
MAX_DEPTH = 30

_C_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
"""It is about fifteen times faster than the Python loader. A PyYAML built from source may lack it."""
_LOADERS_DISAGREE = re.compile(r"[\t\ufeff?!%]|[|>][\d+-]*+#|:[,\[\]{}]|\\[uU]")
"""Syntax that the two loaders can read differently. It goes to the Python one, which every user has."""


class OversizedYamlError(Exception):
    """The text is past one of the limits. The message completes the sentence "The YAML ..."."""


def load(text: str) -> object:
    """Parse YAML into lists, dicts and strings only, since what a scalar means depends on its key.

    Raises OversizedYamlError, or the Python loader's YAMLError, whose messages are the clearer ones.
    """
    return try_load(text) or _load(text, yaml.BaseLoader)


def try_load(text: str) -> object:
    """Parse YAML as `load` does, but return None if it is invalid. Raises OversizedYamlError."""
    try:
        return _load(text, yaml.BaseLoader if _LOADERS_DISAGREE.search(text) else _C_LOADER)
    except yaml.YAMLError:
        return None


def _load(text: str, loader: Any) -> object:
    if len(text) > MAX_CHARACTERS:
        raise OversizedYamlError(f"is longer than {MAX_CHARACTERS:,} characters")
    try:
        _check_size(text, loader)
        node = yaml.compose(text, loader)
        return _UniqueKeyConstructor().construct_object(node, deep=True) if node else None
    except (ValueError, OverflowError):  # PyYAML lets these out for "\U" and a number that is no character.
        mark = yaml.Mark("", 0, text.count("\n", 0, text.find("\\U")), 0, None, 0)
        raise yaml.MarkedYAMLError(
            problem="a \\U escape names no character", problem_mark=mark, note="Use single quotes."
        ) from None


class _UniqueKeyConstructor(yaml.constructor.BaseConstructor):
    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[object, object]:
        seen = set()
        for key, _ in node.value:
            name = str(key.value).lower()
            if name in seen:
                raise yaml.MarkedYAMLError(
                    problem=f"the key {name} appears twice",
                    problem_mark=key.start_mark,
                    note="Keep one of them.",
                )
            seen.add(name)
        return {**super().construct_mapping(node, deep)}


def _check_size(text: str, loader: Any) -> None:
    """Raise OversizedYamlError if the text, with its aliases expanded, is too large or too deep."""
    total = 0
    sizes: dict[str | None, int] = {}
    unclosed: list[tuple[str | None, int]] = []
    for event in yaml.parse(text, loader):
        if isinstance(event, yaml.AliasEvent):
            total += sizes.get(event.anchor, 1)
        elif isinstance(event, yaml.ScalarEvent):
            total += 1
        elif isinstance(event, yaml.CollectionStartEvent):
            unclosed.append((event.anchor, total))
            total += 1
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, before = unclosed.pop()
            sizes[anchor] = total - before
        if total > MAX_NODES:
            raise OversizedYamlError(f"expands to more than {MAX_NODES:,} values (check its aliases)")
        if len(unclosed) > MAX_DEPTH:
            raise OversizedYamlError(f"is nested more than {MAX_DEPTH} levels deep")
