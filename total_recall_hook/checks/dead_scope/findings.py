"""Find the dead scopes, and say what killed each."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import chain, compress

from total_recall_hook.agents.agent import Dialect
from total_recall_hook.checks.dead_scope.history import PatternChange, PatternHistory
from total_recall_hook.checks.dead_scope.losses import Losses
from total_recall_hook.checks.dead_scope.rules import Scoped, all_files, may_be_scoped, scoped_rules
from total_recall_hook.checks.dead_scope.unseen import Unseen, fixed_part
from total_recall_hook.checks.finding import Edit, Finding, Place, Severity
from total_recall_hook.checks.view import View
from total_recall_hook.files import lineage

_NAMED_PATTERNS = 3
_LONGEST_SHOWN = 80


def find(view: View) -> list[Finding]:
    change, inventory = view.change, view.loading.inventory
    written = change.changed | change.merged if change else set()
    paths, touched = [], set()
    for path, entries in inventory.by_path.items():
        if view.wants(path) and any(map(may_be_scoped, entries)):
            paths.append(path)
            if not change or path in written or any(not written.isdisjoint(lineage(e.name)) for e in entries):
                touched.add(path)
    if not paths:
        return []
    files = all_files(view)
    losses = Losses(change.removed if change else (), files)
    rules = [
        readings
        for readings in scoped_rules(view, paths if change and change.removed else touched)
        if readings[0].entry.path in touched or any(map(losses.concern, readings))
    ]
    dead = [
        found
        for found in _dead(rules, files, Unseen(view, files))
        if view.discovery.kind(found[0].entry.path)
    ]
    history = PatternHistory(view, files)
    return [_finding(readings, files, history) for readings in dead]


def _dead(
    rules: Sequence[Sequence[Scoped]], files: Collection[str], unseen: Unseen
) -> Iterator[list[Scoped]]:
    """A file's dead readings, one for each key. A key that two agents read has to be dead for both."""
    alive, unmatched = set(), []
    for rule in chain.from_iterable(rules):
        if rule.matches_any(files):
            alive.add(rule.key)
        else:
            unmatched.append(rule)
    alive.update(rule.key for rule in compress(unmatched, unseen.may_match(unmatched)))
    for readings in rules:
        if dead := {rule.key: rule for rule in readings if rule.key not in alive}:
            yield list(dead.values())


def _finding(readings: Sequence[Scoped], files: Collection[str], history: PatternHistory) -> Finding:
    rule, *others = readings
    known = {pattern: change for pattern in rule.patterns if (change := history.of(rule, pattern))}
    for old, change in list(known.items()):  # A pattern that matched nothing in the folder moves with it too.
        folder, home = fixed_part(old), fixed_part(change.pattern or "")
        for pattern in rule.patterns if home else ():
            if pattern not in known and pattern != folder and fixed_part(pattern) == folder:
                known[pattern] = replace(change, pattern=pattern.replace(folder, home, 1))
    # One live pattern ends the finding, so a repair that left another behind would hide that.
    is_complete = all(change.is_certain for change in known.values())
    edits = tuple(edit for reading in readings for edit in _edits(reading, known) if is_complete)
    verb = "matches" if len(rule.patterns) == 1 else "match"
    problem = (
        f"{_listed(rule.patterns)} {verb} no file, so {rule.entry.agent.title} never attaches this rule."
    )
    fix = _near_miss(rule, files) or "Correct the scope, or remove the rule."
    if moved := next(((old, change) for old, change in known.items() if change.pattern), None):
        old, change = moved
        problem += (
            f" {change.by} moved `{fixed_part(old)}`, which is now `{fixed_part(change.pattern or '')}`."
        )
        fix = f"Write `{change.pattern}`."
    elif known:
        problem += f" {next(iter(known.values())).by} removed files that it matched."
    line, last_line = _lines(rule)
    related = tuple(
        Place(rule.entry.path, f"is dead for {o.entry.agent.title} too", *_lines(o)) for o in others
    )
    return Finding(
        "dead-scope",
        Severity.WARNING,
        rule.entry.path,
        problem,
        fix,
        line,
        last_line=last_line,
        related=related,
        key="scope",
        edits=edits,
    )


def _lines(rule: Scoped) -> tuple[int, int]:
    key = rule.header.keys.get(rule.scoping.globs.lower())
    return (key.line, key.last_line) if key else (rule.header.start, rule.header.end)


def _edits(rule: Scoped, history: dict[str, PatternChange]) -> Iterator[Edit]:
    first, last = _lines(rule)
    for old, change in history.items():
        whole = re.compile(rf"""(?<![^\s"',\[:]){re.escape(old)}(?![^\s"',\]])""")
        for line in range(first, last + 1) if change.pattern and old in rule.patterns else ():
            for found in whole.finditer(rule.header.lines[line - 1].partition(" #")[0]):
                yield Edit(line, found.start(), old, change.pattern or "")


def _near_miss(rule: Scoped, files: Collection[str]) -> str:
    """Advice for a pattern that another agent's dialect would have matched."""
    dialect, title = rule.scoping.dialect.widest, rule.entry.agent.title
    for pattern in rule.patterns:
        base = f"{rule.entry.at.folder}/" if rule.entry.at.folder else "the root"
        anchored = f"By the docs of {title}, it is read from {base}"
        tries = (
            (f"**/{pattern}", anchored),
            (f"{pattern.rstrip('/')}/**", "It names a folder, not its files"),
            (re.sub(r"[\[\]]", r"\\\g<0>", pattern), "Brackets stand for one character"),
            (pattern.removeprefix(base), anchored),
        )
        for better, why in tries:
            if better != pattern and (path := min(rule.matching(better, files, dialect), default="")):
                return f"{why}. `{better}` would match {path}."
        if "," in pattern and any(
            any(rule.matching(p.strip(), files, Dialect())) for p in pattern.split(",")
        ):
            return f"{title} does not split at commas. Give each pattern its own item."
    return ""


def _listed(patterns: Sequence[str]) -> str:
    shown = [f"`{p if len(p) <= _LONGEST_SHOWN else p[:_LONGEST_SHOWN] + '...'}`" for p in patterns]
    if len(shown) > _NAMED_PATTERNS:
        shown[_NAMED_PATTERNS - 1 :] = [f"{len(shown) - _NAMED_PATTERNS + 1} more"]
    return " and ".join(filter(None, (", ".join(shown[:-1]), shown[-1])))
