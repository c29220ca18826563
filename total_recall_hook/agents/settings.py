"""What an agent's own settings in a project change about the files that it loads."""

import json
import re
from collections.abc import Mapping
from dataclasses import replace

from total_recall_hook.agents.agent import Agent
from total_recall_hook.snapshots.tree import Tree

_JSON_EXTRAS = r'("(?:\\.|[^"\\])*+")|//[^\n]*|/\*.*?(?:\*/|\Z)|,(?=\s*+[\]}])'
"""It matches comments and trailing commas, and captures strings so that those stay whole."""


def configured(agent: Agent, tree: Tree) -> Agent:
    path = next((path for path in agent.settings if path in tree.paths), None)
    if path is None or agent.configure is None:
        return agent
    real = tree.links.get(path, path)
    content = tree.read([real])[real] if real and real in tree.paths else None
    return agent.configure(agent, _parse(path, content)) if isinstance(content, bytes) else agent


def claude(agent: Agent, settings: Mapping[str, object]) -> Agent:
    return replace(agent, skipped=_strings(settings.get("claudeMdExcludes")))


def codex(agent: Agent, settings: Mapping[str, object]) -> Agent:
    sources = list(agent.sources)
    for name in _strings(settings.get("project_doc_fallback_filenames")):
        sources.append(replace(sources[-1], place=name, own=False, unless=tuple(s.place for s in sources)))
    limit = settings.get(agent.max_bytes_setting)
    return replace(agent, sources=tuple(sources), max_bytes=limit if type(limit) is int else agent.max_bytes)


def gemini(agent: Agent, settings: Mapping[str, object]) -> Agent:
    context = settings.get("context")
    names = _strings(context.get("fileName") if isinstance(context, dict) else None)
    sources = tuple(replace(agent.sources[0], place=name) for name in names)
    return replace(agent, sources=sources or agent.sources)


def opencode(agent: Agent, settings: Mapping[str, object]) -> Agent:
    return replace(agent, extra=_strings(settings.get("instructions")))


def _parse(path: str, content: bytes) -> Mapping[str, object]:
    try:
        text = content.decode("utf-8-sig")
        if path.endswith(".toml"):
            import tomllib

            return tomllib.loads(text)
        settings = json.loads(re.sub(_JSON_EXTRAS, lambda found: found[1] or "", text, flags=re.DOTALL))
    except (ValueError, RecursionError):
        return {}  # It is another tool's file, so its faults are not reported.
    return settings if isinstance(settings, dict) else {}


def _strings(value: object) -> tuple[str, ...]:
    items = value if isinstance(value, list) else [value]
    return tuple(
        item.removeprefix("./") for item in items[:100] if isinstance(item, str) and item.strip("./")
    )
