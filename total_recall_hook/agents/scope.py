"""When an agent loads a rule, going by its front matter."""

from dataclasses import dataclass

from total_recall_hook.agents.agent import Scoping, When
from total_recall_hook.agents.globs import split
from total_recall_hook.agents.header import Header

_EVERYTHING = ("**", "**/*", "**/**", "**/*.*")


@dataclass(frozen=True)
class Scope:
    when: When
    reason: str
    patterns: tuple[str, ...] = ()


def scope_of(header: Header, scoping: Scoping) -> Scope:
    """Return the scope that the agent sees."""
    if header.fault(scoping.parser):
        return Scope(scoping.default, "its front matter is not read")
    if scoping.parser != "unknown":
        miscased = {key.lower() for key in scoping.keys if header.spelling(key) != key}
        header = Header(fields={key: value for key, value in header.fields.items() if key not in miscased})
    meant = intended_scope(header, scoping)
    if meant.when == "glob" and scoping.form == "list" and not isinstance(header.value(scoping.globs), list):
        return Scope("always", f"its `{scoping.globs}` is not a list")
    return meant


def intended_scope(header: Header, scoping: Scoping) -> Scope:
    """Return the scope that the rule would have if the agent could read every key."""
    mode = mode_of(header, scoping)
    when = scoping.modes.get(mode)
    for key, vetoed in scoping.vetoes.items():
        is_set = header.value(key) and header.text(key).lower() != "false"
        if is_set and (vetoed == "never" or when != "always"):
            return Scope(vetoed, f"has `{key}`")
    patterns = tuple(split(header.value(scoping.globs), commas=scoping.dialect.commas))
    if patterns and (when == "glob" or (when != "always" and not scoping.glob_mode)):
        if covers_all(patterns, scoping):
            return Scope("always", f"its `{scoping.globs}` matches every file")
        return Scope("glob", f"its `{scoping.globs}` matches", patterns)
    if when:
        return Scope("never" if when == "glob" else when, f"has `{scoping.switch}: {mode}`")
    if scoping.glob_mode and header.text(scoping.switch):
        return Scope("unknown", f"has an unknown `{scoping.switch}`")
    if scoping.form == "list" and header.value(scoping.globs) == []:
        return Scope("never", f"its `{scoping.globs}` is empty")
    return Scope(scoping.default, f"has no `{scoping.switch if scoping.glob_mode else scoping.keys[0]}`")


def covers_all(patterns: tuple[str, ...], scoping: Scoping) -> bool:
    everything = _EVERYTHING if scoping.dialect.any_depth == "never" else (*_EVERYTHING, "*")
    return any(p in everything for p in patterns) and not any(p.startswith("!") for p in patterns)


def mode_of(header: Header, scoping: Scoping) -> str:
    """Return the value of the switch as the table spells it, or "" if it is none of the agent's."""
    written = header.text(scoping.switch).lower()
    return next((mode for mode in scoping.modes if mode.lower() == written), "")
