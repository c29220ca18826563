"""Find the scopes that match no file, and say what became of the files that they once matched."""

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple

from total_recall_hook.agents.agent import Dialect
from total_recall_hook.agents.globs import with_literal_brackets
from total_recall_hook.checks.certainty import Rename, is_certain
from total_recall_hook.checks.dead_reference.history import PathHistory
from total_recall_hook.checks.dead_scope.rules import ScopedRule, all_files, may_be_scoped, scoped_rules
from total_recall_hook.checks.dead_scope.unseen import UnlistedFiles, fixed_part
from total_recall_hook.checks.finding import Edit, Finding, Place, Severity
from total_recall_hook.checks.view import View
from total_recall_hook.files import path_prefixes
from total_recall_hook.terminal import listing

_NAMED_PATTERNS = 3
_LONGEST_SHOWN = 80
_ANY_STEM = re.compile(r"(?:^|/)\*\*?(?:\.(?:\w+|\{[\w,]+\}))?$")
"""This ends a pattern that takes all of a folder's files of one type alike."""
_PLAIN_PATH = re.compile(r"[\w.][\w./-]*")
"""Such a path means the same in every dialect, with or without quotes."""
_THIS_PLACE = re.compile(
    r"\b(?:th(?:is|ese) (?:code|folders?|director\w+|files|modules?|packages?)|here|deprecated|frozen)\b",
    re.IGNORECASE,
)


class _PatternChange(NamedTuple):
    """What became of the files that a pattern matched."""

    by: str
    """Words such as "This commit" or "Commit 3f2a9c1"."""
    new_pattern: str = ""
    """The pattern that matches the same files now, if they moved."""
    is_certain: bool = False
    """Whether the rule is sure to be meant for them in their new place too."""


def find(view: View) -> Iterator[Finding]:
    by_path = view.loading.inventory.by_path
    paths = [path for path in by_path if view.wants(path) and any(map(may_be_scoped, by_path[path]))]
    if not paths:
        return
    files = view.once(all_files)
    rules = _rules_at_risk(view, paths, files)
    alive, unmatched = set(), []
    for rule in chain.from_iterable(rules):
        if rule.matches_any(files):
            alive.add(rule.key)  # A key that two agents read has to be dead for both.
        else:
            unmatched.append(rule)
    alive.update(rule.key for rule in UnlistedFiles(view, files).may_match(unmatched))
    history = _PatternHistory(view, files)
    for readings in rules:
        dead = {rule.key: rule for rule in readings if rule.key not in alive}
        if dead and view.discovery.kind(readings[0].entry.path):
            yield _finding(list(dead.values()), files, history)


def _rules_at_risk(view: View, paths: list[str], files: Collection[str]) -> list[list[ScopedRule]]:
    """Return the rules that the change wrote, or whose last file it may have removed. With no change, all."""
    if view.change is None:
        return list(scoped_rules(view, paths))
    written, removed = view.change.changed | view.change.merged, view.change.removed
    touched = set()
    for path in paths:
        entries = view.loading.inventory.by_path[path]
        if path in written or any(not written.isdisjoint(path_prefixes(entry.name)) for entry in entries):
            touched.add(path)
    if not removed:
        return list(scoped_rules(view, touched))
    # Most removed files leave a neighbour of their type, and then most patterns need not be compiled.
    folders = {path.rpartition("/")[0] for path in removed}
    left = {_folder_and_type(path) for path in files if path.rpartition("/")[0] in folders}
    last = [path for path in removed if _folder_and_type(path) not in left]

    def lost_files(rule: ScopedRule) -> bool:
        return any(any(rule.matching(p, last if _ANY_STEM.search(p) else removed)) for p in rule.patterns)

    rules = scoped_rules(view, paths)
    return [each for each in rules if each[0].entry.path in touched or any(map(lost_files, each))]


def _folder_and_type(path: str) -> tuple[str, str]:
    folder, _, name = path.rpartition("/")
    return folder, name[name.rfind(".") :] if "." in name else ""


class _PatternHistory:
    def __init__(self, view: View, files: Collection[str]) -> None:
        self._view, self._files = view, files
        self._recent, self._whole = PathHistory(view, whole=False), PathHistory(view, whole=True)

    def changes(self, rule: ScopedRule) -> dict[str, _PatternChange]:
        """Return what became of the files of each pattern, where that is known."""
        if self._view.commit:
            return {}
        changes = {pattern: change for pattern in rule.patterns if (change := self._change(rule, pattern))}
        # A pattern that matched nothing in a folder moves with that folder too.
        for old, change in list(changes.items()):
            folder, home = fixed_part(old), fixed_part(change.new_pattern)
            for pattern in rule.patterns:
                if home and pattern not in changes and pattern != folder and fixed_part(pattern) == folder:
                    changes[pattern] = change._replace(new_pattern=pattern.replace(folder, home, 1))
        return changes

    def _change(self, rule: ScopedRule, pattern: str) -> _PatternChange | None:
        view, anchor, fixed = self._view, rule.anchors[0], fixed_part(pattern)
        is_caused = view.change and any(rule.matching(pattern, view.change.removed))
        history = self._recent if is_caused else self._whole
        removal = history.removal(anchor + fixed) if fixed else None
        if not (removal and any(rule.matching(pattern, removal.step.removed))):
            removal = history.removal(*islice(rule.matching(pattern, history.removed_files()), 1))
            return _PatternChange(removal.step.title) if removal else None
        home = None if history.files.has(removal.path) else history.destination(removal)
        if home and home.startswith(anchor) and _PLAIN_PATH.fullmatch(home):
            followed = pattern.replace(fixed, home.removeprefix(anchor), 1)
            if any(rule.matching(followed, self._files)):
                rename = Rename(removal.path, home, was_true=True, wording=_about_the_place(rule))
                return _PatternChange(removal.step.title, followed, is_certain(rename))
        return _PatternChange(removal.step.title)


def _about_the_place(rule: ScopedRule) -> str:
    """Return what the rule says of its files as a whole. Its other bans hold wherever the files are."""
    lines = rule.header.lines
    title = next((line for line in lines if line.startswith("# ")), "")
    return " ".join((title, *filter(_THIS_PLACE.search, lines)))


def _finding(readings: Sequence[ScopedRule], files: Collection[str], history: _PatternHistory) -> Finding:
    rule, *others = readings
    path, agent, changes = rule.entry.path, rule.entry.agent.title, history.changes(rule)
    noun = "skill" if rule.entry.source.is_skill else "rule"
    verb = "matches" if len(rule.patterns) == 1 else "match"
    problem = f"{_listed(rule.patterns)} {verb} no file, so {agent} never attaches this {noun}."
    moved = [(old, change) for old, change in changes.items() if change.new_pattern]
    near_miss = "" if moved else _near_miss(rule, files)
    if moved:
        old, change = moved[0]
        problem += f" {change.by} moved `{fixed_part(old)}`, which is now `{fixed_part(change.new_pattern)}`."
        fix = f"Write `{change.new_pattern}`."
    else:
        if changes:
            problem += f" {next(iter(changes.values())).by} removed files that it matched."
        fix = near_miss or f"Correct the scope, or remove the {noun}."
    edits: list[Edit] = []
    # One live pattern ends the finding, so a repair that left another behind would hide that.
    if all(change.is_certain for change in changes.values()):
        for reading in readings:
            edits += _edits(reading, changes)
    line, last_line = _lines(rule)
    return Finding(
        "dead-scope",
        Severity.WARNING,
        path,
        problem,
        fix,
        line,
        last_line=last_line,
        related=tuple(Place(path, f"is dead for {o.entry.agent.title} too", *_lines(o)) for o in others),
        key="scope",
        cause=f"{moved[0][1].by.lower()} moved files" if moved else "",
        edits=tuple(edits),
        is_minor_if_old=not (changes or near_miss),  # The rule may be waiting for its files.
    )


def _lines(rule: ScopedRule) -> tuple[int, int]:
    """Return the first and last line of the key that holds the patterns, or else of the front matter."""
    key = rule.header.keys.get(rule.scoping.globs.lower())
    return (key.line, key.last_line) if key else (rule.header.start, rule.header.end)


def _edits(rule: ScopedRule, changes: dict[str, _PatternChange]) -> Iterator[Edit]:
    first, last = _lines(rule)
    for old, change in changes.items():
        if old not in rule.patterns:
            continue
        whole = re.compile(rf"""(?<![^\s"',\[:]){re.escape(old)}(?![^\s"',\]])""")
        for line in range(first, last + 1):
            for found in whole.finditer(rule.header.lines[line - 1].partition(" #")[0]):
                yield Edit(line, found.start(), old, change.new_pattern)


def _near_miss(rule: ScopedRule, files: Collection[str]) -> str:
    """Return advice for a pattern that another agent's dialect would have matched, or ""."""
    title = rule.entry.agent.title
    base = f"{rule.entry.at.folder}/" if rule.entry.at.folder else "the root"
    anchored = f"By the docs of {title}, it is read from {base}"
    for pattern in rule.patterns:
        tries = (
            (f"**/{pattern}", anchored),
            (f"{pattern.rstrip('/')}/**", "It names a folder, not its files"),
            (with_literal_brackets(pattern, rule.scoping.dialect), "Brackets stand for one character"),
            (pattern.removeprefix(base), anchored),
        )
        for better, why in tries:
            if better != pattern and (path := min(rule.matching(better, files), default="")):
                return f"{why}. `{better}` would match {path}."
        parts = pattern.split(",")
        if len(parts) > 1 and any(any(rule.matching_in(Dialect(), part.strip(), files)) for part in parts):
            return f"{title} does not split at commas. Give each pattern its own item."
    return ""


def _listed(patterns: Sequence[str]) -> str:
    shown = [f"`{p if len(p) <= _LONGEST_SHOWN else p[:_LONGEST_SHOWN] + '...'}`" for p in patterns]
    if len(shown) > _NAMED_PATTERNS:
        shown[_NAMED_PATTERNS - 1 :] = [f"{len(shown) - _NAMED_PATTERNS + 1} more"]
    return listing(shown, "and")
