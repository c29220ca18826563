"""Find front matter that an agent does not read as its author meant, and repair it where that is certain."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from total_recall_hook.agents.agent import Scoping
from total_recall_hook.agents.globs import split
from total_recall_hook.agents.header import Header, HeaderKey, covers_all, mode_of, read_header, scope_of
from total_recall_hook.agents.inventory import AgentFile
from total_recall_hook.agents.parts import inline_patterns
from total_recall_hook.checks.certainty import keeps_comments
from total_recall_hook.checks.dead_scope.rules import ScopedRule, all_files
from total_recall_hook.checks.dead_scope.unseen import fixed_part
from total_recall_hook.checks.finding import Edit, Finding, Place, Severity, apply_edits
from total_recall_hook.checks.misloaded.keys import KeyProblem, scope_problem, skill_problem
from total_recall_hook.checks.view import View
from total_recall_hook.markdown.front_matter import yaml_error_line
from total_recall_hook.text.version_control import lines_on_version_control

_UNQUOTED_ITEM = re.compile(r"""\s*- +([^\s"'].*?)\s*(?: #.*)?""")
_VALUE = re.compile(r"""[^:]*:[ \t]*(.*?)\s*(?: #.*)?""")

warning = partial(Finding, "misloaded", Severity.WARNING)


def find(view: View) -> Iterator[Finding]:
    """Yield at most one finding for each file. The problems of further agents are its related places."""
    inventory = view.loading.inventory
    by_path = inventory.by_path
    paths = [path for path in by_path if view.wants(path) and any(map(_has_keys, by_path[path]))]
    change = view.change
    if change and not (change.added or change.removed) and change.paths <= by_path.keys():
        paths = [path for path in paths if path in change.paths]  # An edit to one rule cannot break another.
    for path, document in view.texts.get(paths).items():
        entries = [entry for entry in by_path[path] if entry.is_read]
        found = []
        for entry in filter(_has_keys, entries):
            problem = _problem(view, entry, inventory.header(document), entries)
            if problem and document.text.strip() and inventory.is_meant_for_agent(entry):
                found.append((entry.agent, problem))
        if found:
            (first_agent, first), *others = found
            related = {agent: Place(path, p.text, p.line) for agent, p in others if agent is not first_agent}
            finding = warning(path, first.text, first.fix, first.line, key=first.key)
            yield replace(finding, related=tuple(related.values()), edits=() if related else first.edits)


def would_load(view: View, entry: AgentFile, header: Header) -> bool:
    """Return whether the rule's patterns match some file, and none of them names a place that is gone."""
    scoping = entry.source.scoping
    patterns = scope_of(header, scoping).patterns if scoping else ()
    if not (scoping and patterns):
        return True
    rule, files = ScopedRule(entry, scoping, header, patterns), view.once(all_files)
    placed = (pattern for pattern in patterns if fixed_part(pattern) and not pattern.startswith("!"))
    return rule.matches_any(files) and all(any(rule.matching(pattern, files)) for pattern in placed)


def _has_keys(entry: AgentFile) -> bool:
    return bool(entry.source.scoping) and not entry.source.is_borrowed


def _problem(view: View, entry: AgentFile, header: Header, entries: Sequence[AgentFile]) -> KeyProblem | None:
    """Return one agent's problem with the file. `entries` are those of all the agents that read it."""
    scoping, title = entry.source.scoping, entry.agent.title
    assert scoping
    if entry.source.when == "request":
        return skill_problem(header, scoping, title, "skill" if entry.source.is_skill else "subagent")
    others = (other.source.scoping for other in entries if other.agent is not entry.agent)
    shared = {key.lower() for other in others if other for key in other.keys}
    problem = scope_problem(header, scoping, title, shared)
    if problem is None:
        return None
    # The edits are tried on a copy, and kept only if the agent then sees what was meant.
    edits = tuple(_edits(header, scoping, problem))
    after = read_header("\n".join(apply_edits(header.lines, edits)).split("\n"))
    is_narrowed = (scope_of(header, scoping).when, scope_of(after, scoping).when) == ("always", "glob")
    if is_narrowed and (lines := lines_on_version_control(header.lines[header.end :], header.end + 1)):
        caveat = f"But line {lines[0]} is about commits or pull requests, and a scope would hide it."
        return problem._replace(fix=f"{problem.fix} {caveat} First move such text to a rule with no scope.")
    is_certain = (
        edits
        and not scope_problem(after, scoping, title, shared)
        and keeps_comments(header.lines, after.lines)
        and _has_patterns(after, scoping, tuple(split(header.value(problem.patterns_key))))
        and would_load(view, entry, after)
    )
    return problem._replace(edits=edits) if is_certain else problem


def _has_patterns(header: Header, scoping: Scoping, patterns: tuple[str, ...]) -> bool:
    seen = scope_of(header, scoping)
    is_always = covers_all(patterns, scoping) and seen.when == "always"
    return not patterns or seen.patterns == patterns or is_always


def _edits(header: Header, scoping: Scoping, problem: KeyProblem) -> Iterator[Edit]:
    if problem.key == "late":
        if not any(map(str.strip, header.lines[: header.start - 1])):
            yield Edit(1, 0, header.lines[0], "---")
            yield Edit(header.start, 0, header.lines[header.start - 1], "")
        return
    key, own = header.keys.get(problem.patterns_key.lower()), header.keys.get(scoping.globs.lower())
    patterns = split(header.value(problem.patterns_key))
    if key is None or own not in (None, key) or not patterns or any(" " in pattern for pattern in patterns):
        return
    name = scoping.globs
    if scoping.glob_mode and not mode_of(header, scoping):
        name = f"{scoping.switch}: {scoping.glob_mode}\n{name}"
    if name != key.name and header.lines[key.line - 1].startswith(key.name):
        yield Edit(key.line, 0, key.name, name)
    yield from _value_edits(header, scoping, key, patterns)


def _value_edits(header: Header, scoping: Scoping, key: HeaderKey, patterns: Sequence[str]) -> Iterator[Edit]:
    """Yield the edits that put the key's patterns in the form that the agent wants."""
    lines = header.lines[key.line - 1 : key.last_line]
    form = "list" if isinstance(header.value(key.name), list) else "string"
    if yaml_error_line(lines) is None and scoping.form in ("either", form):
        return
    below = {n: line for n, line in enumerate(lines[1:], key.line + 1) if line.strip()[:1] not in ("", "#")}
    if below and scoping.form in ("either", "list"):
        for number, line in below.items():
            if item := _UNQUOTED_ITEM.fullmatch(line):
                yield Edit(number, item.start(1), item[1], json.dumps(item[1], ensure_ascii=False))
    elif value := _VALUE.fullmatch(lines[0]):
        gap = " " if lines[0][value.start(1) - 1] == ":" else ""
        new = gap + inline_patterns(scoping, patterns)
        if new != value[1]:
            yield Edit(key.line, value.start(1), value[1], new)
        yield from (Edit(number, 0, line, "") for number, line in below.items())
