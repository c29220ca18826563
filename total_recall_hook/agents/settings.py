"""What an agent's own settings in a project change about the files that it loads."""

import json
import re
from dataclasses import replace

from total_recall_hook.agents.agent import Agent, Effect
from total_recall_hook.snapshots.tree import Tree

_JSON_EXTRAS = r'("(?:\\.|[^"\\])*+")|//[^\n]*|/\*.*?(?:\*/|\Z)|,(?=\s*+[\]}])'
"""It matches comments and trailing commas, and captures strings so that those stay whole."""


def configured(agent: Agent, tree: Tree) -> Agent:
    for path in agent.settings if agent.setting_keys else ():
        settings = read_settings(tree, path)
        for effect, key in agent.setting_keys.items():
            agent = _applied(agent, effect, look_up(settings, key))
    return agent


def _applied(agent: Agent, effect: Effect, value: object) -> Agent:
    limit, strings = value if type(value) is int and value >= 0 else None, _strings(value)
    match effect:
        case "max_bytes" if limit is not None:
            return replace(agent, max_bytes=limit)
        case "max_description" if limit:
            return replace(agent, max_description=limit)
        case "extra":
            return replace(agent, extra=agent.extra + strings)
        case "skipped":
            return replace(agent, skipped=agent.skipped + strings)
        case "names" | "fallback_names" | "folders":
            for name in strings:
                agent = _with_place(agent, f"{name.rstrip('/')}/" if effect == "folders" else name, effect)
    return agent


def _with_place(agent: Agent, place: str, effect: Effect) -> Agent:
    """Return the agent with one more file or folder, which loads as its first of that sort does."""
    alike = [s for s in agent.sources if s.when == "always" and s.is_folder == place.endswith("/")]
    if not alike or any(source.place == place for source in alike):
        return agent
    unless = tuple(source.place for source in alike) if effect == "fallback_names" else ()
    added = replace(alike[0], place=place, own=False, if_used=effect == "folders", unless=unless)
    return replace(agent, sources=(*agent.sources, added))


def look_up(settings: object, key: str) -> object:
    if not isinstance(settings, dict):
        return None
    outer, _, inner = key.partition(".")
    return settings.get(key, look_up(settings.get(outer), inner))


def read_settings(tree: Tree, path: str) -> object:
    """Return the content of another tool's TOML or JSON file, or None if it is missing or invalid."""
    real = tree.links.get(path, path)
    content = tree.read([real])[real] if real and real in tree.paths else None
    if not isinstance(content, bytes):
        return None
    try:
        text = content.decode("utf-8-sig")
        if path.endswith(".toml"):
            import tomllib

            return tomllib.loads(text)
        return json.loads(re.sub(_JSON_EXTRAS, lambda found: found[1] or "", text, flags=re.DOTALL))
    except (ValueError, RecursionError):
        return None  # Its faults are for that tool to report.


def _strings(value: object) -> tuple[str, ...]:
    """Return a string, the strings of a list, or the keys of an object that are switched on."""
    if isinstance(value, dict):
        value = [key for key, is_on in value.items() if is_on is True]
    items = value if isinstance(value, list) else [value]
    return tuple(
        item.removeprefix("./") for item in items[:100] if isinstance(item, str) and item.strip("./")
    )
