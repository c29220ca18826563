"""What agents need of the parts of a file that is split, so as to load them as they loaded the whole."""

import json
import posixpath
import re
from collections.abc import Sequence

from total_recall_hook.agents.agent import Location, Locator, Scoping, When
from total_recall_hook.agents.known import ANY_SOURCE, SOURCES
from total_recall_hook.config.settings import Kind

_FILES = Locator(s for s in SOURCES if not s.is_folder and (s.parts or s.kind is Kind.OVERVIEW))
_COMMON_KEYS = frozenset(
    key.lower()
    for source in SOURCES
    if source.scoping and source.scoping.has_distinctive_keys
    for key in source.scoping.keys
    if key not in (*source.scoping.vetoes, source.scoping.enabler)
)
"""These keys are copied from any rule, since one file is often written for several agents."""
_SUFFIXES = {suffix for source in SOURCES for suffix in source.suffixes if suffix.count(".") > 1}

RESERVED_NAMES = frozenset(
    {"skill.md", *(posixpath.basename(s.place).lower() for s in SOURCES if "/" not in s.place)}
    - {source.place.lower() for source in SOURCES if source.if_used or source.root_only}
)
"""An agent would load a part with such a name because of the name alone."""


def as_named_file(path: str) -> Location | None:
    """Return the file's location if an agent knows it by its name, and not as one of a folder."""
    return None if in_rules_folder(path) else next(iter(_FILES.find(path)), None)


def in_rules_folder(path: str) -> Location | None:
    """Return the file's location if it is in a folder of rules, or among a generator's sources."""
    found = (at for at in ANY_SOURCE.find(path) if at.source.kind in (Kind.RULE, Kind.OVERVIEW))
    return next((at for at in found if at.within or at.source.shared_keys), None)


def is_alone(path: str) -> bool:
    """Return whether the file is a rule by its name only, so that nothing beside it is one."""
    return in_rules_folder(path) is None and any(
        at.source.if_used and at.source.kind is Kind.RULE for at in ANY_SOURCE.find(path)
    )


def suffix_of(path: str) -> str:
    """Return the suffix that a new file beside this one needs."""
    at, name = in_rules_folder(path), path.lower()
    if at and at.source.sure_of_suffixes and not at.has_suffix:
        return at.source.suffixes[0]
    return next(filter(name.endswith, _SUFFIXES), posixpath.splitext(name)[1])


def scoping_of(path: str) -> Scoping | None:
    at = in_rules_folder(path)
    return at.source.scoping if at else None


def scope_keys(path: str) -> frozenset[str] | None:
    """Return the keys, in lower case, that bear on when the rule loads, or None if any key may."""
    at, scoping = in_rules_folder(path), scoping_of(path)
    if at and at.source.shared_keys:
        return None
    return _COMMON_KEYS.union(map(str.lower, scoping.keys if scoping else ()))


def scope_lines(scoping: Scoping, when: When, patterns: Sequence[str] = ()) -> list[str] | None:
    """Return the front matter that makes a rule load at that time, or None if the agent has none."""
    mode = scoping.mode_for(when)
    if when != "glob" and (mode or scoping.default == when):
        return [f"{scoping.switch}: {mode}"] if mode and scoping.default != when else []
    if when not in ("always", "glob") or not scoping.globs:
        return None
    patterns = patterns or ["**"]
    if scoping.form in ("unquoted", "string") or (mode and len(patterns) == 1):
        globs = [f"{scoping.globs}: {inline_patterns(scoping, patterns)}"]
    else:
        globs = [f"{scoping.globs}:", *(f"  - {json.dumps(each, ensure_ascii=False)}" for each in patterns)]
    if mode:
        return [f"{scoping.switch}: {mode}", *globs]
    return [*globs, f"{scoping.switch}: false"] if scoping.switch and scoping.default != "always" else globs


def inline_patterns(scoping: Scoping, patterns: Sequence[str]) -> str:
    """Return the patterns as a value on their key's line, in the form that the agent wants."""
    if scoping.form == "unquoted":
        return ",".join(patterns)
    is_string = scoping.form == "string" or (scoping.form == "either" and len(patterns) == 1)
    return json.dumps(",".join(patterns) if is_string else patterns, ensure_ascii=False)


def everything_in(folder: str) -> str:
    """Return a pattern that matches every file in the folder."""
    return re.sub(r"([\[\]*?\\]|^[!#])", r"\\\1", folder) + "/**"
