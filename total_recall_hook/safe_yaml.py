"""YAML loading with a bound on the work that a document can ask for."""

import yaml

MAX_CHARACTERS = 100_000
MAX_NODES = 20_000
MAX_DEPTH = 30


class OversizedYamlError(Exception):
    """The message completes "the YAML ..."."""


def load(text: str) -> object:
    """Lists, dicts and strings only: what a scalar means is for its key to decide."""
    if len(text) > MAX_CHARACTERS:
        raise OversizedYamlError(f"is longer than {MAX_CHARACTERS:,} characters")
    try:
        _measure(text)
        return yaml.load(text, Loader=_Loader)
    except (ValueError, OverflowError):  # PyYAML lets these out for "\U" and a number that is no character.
        mark = yaml.Mark("", 0, text.count("\n", 0, text.find("\\U")), 0, None, 0)
        raise yaml.MarkedYAMLError(
            problem="a \\U escape names no character", problem_mark=mark, note="Use single quotes."
        ) from None


class _Loader(yaml.BaseLoader):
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


def _measure(text: str) -> None:
    """Count the values that the text stands for, with its aliases expanded."""
    total = 0
    sizes: dict[str | None, int] = {}
    unclosed: list[tuple[str | None, int]] = []
    for event in yaml.parse(text, Loader=yaml.BaseLoader):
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
