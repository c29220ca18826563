"""How the scope that an agent sees differs from the one that the front matter asks for."""

from collections.abc import Collection
from typing import NamedTuple

from total_recall_hook.agents.agent import Parser, Scoping
from total_recall_hook.agents.globs import split
from total_recall_hook.agents.header import Header, covers_all, intended_scope, mode_of, scope_of
from total_recall_hook.agents.known import SCOPINGS
from total_recall_hook.checks.finding import Edit

_GLOB_KEYS = tuple(dict.fromkeys(scoping.globs.lower() for scoping in SCOPINGS if scoping.globs))
_NEAR_MISSES = ("path", "glob", "apply_to", "apply-to", "appliesto", "applies_to", "applies-to")
"""No agent reads these keys. They count only with a wildcard, since they could mean something else."""
_EFFECTS = {"always": "loads this rule always", "never": "skips this rule"}
_FAULTS = {
    "late": ("does not start on line 1", "Move it to the very top."),
    "unclosed": ("is never closed", "End it with a `---` line."),
    "invalid": ("is not valid YAML", "Put each value in quotes, and several in a list."),
}


class KeyProblem(NamedTuple):
    key: str
    """The key of the finding."""
    text: str
    fix: str
    line: int
    patterns_key: str = ""
    """The front matter key that holds the patterns which the agent should have seen."""
    edits: tuple[Edit, ...] = ()


def scope_problem(header: Header, scoping: Scoping, title: str, shared: Collection[str]) -> KeyProblem | None:
    """Return why the agent loads the rule at another time than its author meant, if it does.

    `shared` are the keys, in lower case, that another agent reads from the same file.
    """
    seen = scope_of(header, scoping).when
    if not header.fields or seen == "unknown":
        return None
    effect = f"{title} {_EFFECTS.get(seen, 'loads this rule only on request')}"
    if seen != intended_scope(header, scoping).when:
        problem = _unreadable(header, scoping.parser, effect, scoping.globs)
        return problem or _misspelled(header, scoping, effect)
    mode, has_patterns = mode_of(header, scoping), bool(split(header.value(scoping.globs)))
    if header.fault(scoping.parser) and (mode or has_patterns):
        return None
    setting, line = f"`{scoping.switch}: {mode}`", header.line(scoping.switch)
    if scoping.glob_mode and mode == scoping.glob_mode and not has_patterns:
        effect = f"{title} never attaches this rule"
        text = f"{setting} has no `{scoping.globs}`, so {effect}."
        problem = _foreign_patterns(header, scoping, effect, (), "never")
        return problem or KeyProblem("patterns", text, "Add the patterns.", line)
    if missing := _missing(header, scoping.needs.get(mode, ())):
        text = f"{title} requires {missing} with {setting}, to know when to load this rule."
        return KeyProblem("needs", text, f"Add {missing}, or choose another `{scoping.switch}`.", line)
    if has_patterns and scoping.drops_lists and isinstance(header.value(scoping.globs), list):
        client = f"{title} in {scoping.drops_lists}"
        text = f"`{scoping.globs}` is a list, so {client} loads this rule only on request."
        fix = "Write the patterns as one string, with commas between them."
        return KeyProblem("list", text, fix, header.line(scoping.globs), scoping.globs)
    if has_patterns:
        return None if mode else _no_switch(header, scoping, effect, shared)
    if seen not in ("always", "request") or (mode and (seen == "always" or scoping.glob_mode)):
        return None
    problem = _foreign_patterns(header, scoping, effect, shared, seen)
    return problem if problem or mode else _foreign_switch(header, scoping, effect, shared, seen)


def skill_problem(header: Header, scoping: Scoping, title: str, noun: str) -> KeyProblem | None:
    """Return why the agent skips a skill or a subagent, or cannot choose it, if that is so."""
    needs = scoping.needs.get("", ())
    if needs or header.value("description"):
        effect = f"skips this {noun}" if needs else f"does not see this {noun}'s description"
        if problem := _unreadable(header, scoping.parser, f"{title} {effect}"):
            return problem
    missing = _missing(header, needs)
    if not missing:
        return None
    text = f"{title} requires {missing} in the front matter of a {noun}, and does not offer this one."
    return KeyProblem("needs", text, f"Add {missing}.", header.start or 1)


def _missing(header: Header, keys: Collection[str]) -> str:
    """Return, in words, the keys that are absent, empty or in the wrong case."""
    return " and ".join(f"`{key}`" for key in keys if not header.value(key) or header.spelling(key) != key)


def _unreadable(header: Header, parser: Parser, effect: str, patterns_key: str = "") -> KeyProblem | None:
    fault = header.fault(parser)
    if fault is None:
        return None
    name, line = fault
    what, fix = _FAULTS[name]
    return KeyProblem(name, f"The front matter {what}, so {effect}.", fix, line, patterns_key)


def _misspelled(header: Header, scoping: Scoping, effect: str) -> KeyProblem:
    for key in scoping.keys:
        if header.spelling(key) != key:
            text = f"`{header.spelling(key)}` is not read, so {effect}."
            patterns_key = key if key == scoping.globs else ""
            return KeyProblem("key", text, f"Write `{key}`.", header.line(key), patterns_key)
    text = f"`{scoping.globs}` is not a list, so {effect}."
    return KeyProblem("list", text, "Write it as a list.", header.line(scoping.globs), scoping.globs)


def _no_switch(header: Header, scoping: Scoping, effect: str, shared: Collection[str]) -> KeyProblem | None:
    patterns = tuple(split(header.value(scoping.globs)))
    if not scoping.glob_mode or scoping.globs.lower() in shared or covers_all(patterns, scoping):
        return None
    setting = f"`{scoping.switch}: {scoping.glob_mode}`"
    text = f"`{scoping.globs}` is not read without {setting}, so {effect}."
    return KeyProblem("switch", text, f"Add {setting}.", header.line(scoping.globs), scoping.globs)


def _foreign_patterns(
    header: Header, scoping: Scoping, effect: str, shared: Collection[str], seen: str
) -> KeyProblem | None:
    """Return the problem if the patterns stand under another agent's key."""
    if not scoping.globs or any(key in shared for key in _GLOB_KEYS if header.value(key)):
        return None
    if seen == "always" and any(other.modes.get(mode_of(header, other)) == "always" for other in SCOPINGS):
        return None
    for key in (*_GLOB_KEYS, *_NEAR_MISSES):
        patterns = tuple(split(header.value(key)))
        if not patterns or (key in _NEAR_MISSES and not any("*" in pattern for pattern in patterns)):
            continue
        if seen == "always" and covers_all(patterns, scoping):
            return None
        text = f"`{header.spelling(key)}` is not read, so {effect}."
        fix = f"Its key is `{scoping.globs}`"
        if scoping.glob_mode and seen != "never":
            fix += f", with `{scoping.switch}: {scoping.glob_mode}`"
        return KeyProblem("key", text, f"{fix}.", header.line(key), key)
    return None


def _foreign_switch(
    header: Header, scoping: Scoping, effect: str, shared: Collection[str], seen: str
) -> KeyProblem | None:
    """Return the problem if another agent's key says when the rule is to load."""
    for other in SCOPINGS:
        mode, key = mode_of(header, other), other.switch
        meant = intended_scope(header, other).when
        if not mode or key.lower() in shared or meant == seen or "always" not in (meant, seen):
            continue
        if scoping.mode_for(meant):
            fix = f"Write `{scoping.switch}: {scoping.mode_for(meant)}`."
        elif meant == "always":
            fix = f'Write `{scoping.globs}: "**"`.'
        else:
            fix = f"Scope it with `{scoping.globs or scoping.switch}`, or make it a skill."
        text = f"`{header.spelling(key)}: {mode}` is not read, so {effect}."
        return KeyProblem("key", text, fix, header.line(key))
    return None
