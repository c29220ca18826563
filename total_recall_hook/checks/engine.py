"""Run checks on a view, and apply the change, the comments, the config and the baseline to their findings."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from importlib import import_module
from typing import Any

from total_recall_hook.agents.kinds import is_prose
from total_recall_hook.checks.accepted import accepted, as_known
from total_recall_hook.checks.finding import Finding, Place, Severity
from total_recall_hook.checks.generated import traced_to_sources
from total_recall_hook.checks.registry import ALWAYS, CHECKS, Check
from total_recall_hook.checks.view import View
from total_recall_hook.config.settings import OFF
from total_recall_hook.store.committed import baseline_at


def run(view: View, codes: Collection[str]) -> list[Finding]:
    """Return what the checks with these codes have to report.

    For a commit, that is only what the commit caused. For a branch, it is that and every finding in the files
    that the branch changed. What the baseline holds becomes a `known` note, which a commit leaves out.
    """
    findings = _find(view, codes)
    new: set[Finding] = set()
    if view.change:
        new = _caused_by_change(view, findings)
        findings = [finding for finding in findings if finding in new or _is_in_branch(view, finding)]
    minor = {finding for finding in findings if finding.is_minor_if_old} - new
    findings = [replace(f, severity=Severity.NOTE) if f in minor else f for f in findings]

    # A finding in generated text moves to its source, and either file may silence it.
    findings = traced_to_sources(view, _unsuppressed(view, findings))
    findings = _unsuppressed(view, findings)

    known = _baselined(view, findings, new)
    findings = [as_known(f) if f in known else _with_severity(view, f) for f in findings]
    return [finding for finding in findings if not _is_hidden_note(view, finding)]


def _find(view: View, codes: Collection[str]) -> list[Finding]:
    """Call the checks' `find` functions. One that several codes share is called once, and yields them all."""
    checks = (CHECKS[code] for code in codes if view.config.ever_runs(code))
    functions = dict.fromkeys(check.find for check in checks if view.scores or not check.needs_scores)
    findings = [finding for name in functions for finding in _import(name)(view)]
    return [finding for finding in numbered(findings) if view.wants(finding.path)]


def _import(name: str) -> Any:
    module, _, function = name.partition(":")
    return getattr(import_module(f"{__package__}.{module}"), function)


def numbered(findings: Iterable[Finding]) -> Iterator[Finding]:
    """Give each finding its `occurrence`, so that several alike in one file differ in their fingerprints."""
    seen = Counter[tuple[str, str, str]]()
    for finding in sorted(findings, key=lambda finding: (finding.path, finding.line)):
        yield replace(finding, occurrence=seen[finding.path, finding.code, finding.key])
        seen[finding.path, finding.code, finding.key] += 1


def _is_in_branch(view: View, finding: Finding) -> bool:
    """Return whether `--since` reports a finding however old it is, because the branch changed its file."""
    if view.committing or view.change is None:
        return False
    check = _check(finding)
    return check.needs_scores or (finding.path in view.change.changed and not check.only_if_new)


def _caused_by_change(view: View, findings: Sequence[Finding]) -> set[Finding]:
    """Return the findings that were not there before the change."""
    new, to_compare = set(), []
    for finding in findings:
        check = _check(finding)
        if _is_in_branch(view, finding) and not (check.project_wide or finding.is_minor_if_old):
            continue  # It is reported either way, and nothing else depends on whether it is new.
        if not check.is_new:
            to_compare.append(finding)
        elif check.is_new == ALWAYS or _import(check.is_new)(finding, view):
            new.add(finding)
    new.update(to_compare)
    if to_compare:
        for parent in view.parents:
            new -= _preexisting(view, parent, to_compare)
    return new


def _preexisting(view: View, parent: View, findings: Sequence[Finding]) -> set[Finding]:
    """Return the findings that a parent commit has too, in the same file or on a line that has moved."""
    assert view.change
    old_path = {finding.path: view.name_in(parent, finding.path) for finding in findings}
    sources = set(filter(is_prose, view.change.paths))  # The files that a line can have moved from.
    if sources.isdisjoint(old_path):
        sources = set()
    narrowed = replace(parent, paths={*old_path.values(), *sources}, keys={f.key for f in findings})
    old = _find(narrowed, {finding.code for finding in findings})

    # Match by key within each file. Of several with one key, those on unchanged lines are the old ones.
    matched = set()
    unmatched = Counter((finding.path, finding.code, finding.key) for finding in old)
    old_lines = {(finding.path, _line(parent, finding)) for finding in old}
    for finding in sorted(findings, key=lambda f: (old_path[f.path], _line(view, f)) not in old_lines):
        fault = old_path[finding.path], finding.code, finding.key
        if unmatched[fault]:
            unmatched[fault] -= 1
            matched.add(finding)

    # Match the rest to old findings whose line has left its file.
    gone = (f for f in old if f.path in sources and unmatched[f.path, f.code, f.key])
    moved = Counter(
        (f.code, f.key, _line(parent, f)) for f in gone if _line(parent, f) not in _lines(view, f)
    )
    for finding in findings:
        fault = finding.code, finding.key, _line(view, finding)
        if finding not in matched and moved[fault]:
            moved[fault] -= 1
            matched.add(finding)
    return matched


def _baselined(view: View, findings: Sequence[Finding], new: set[Finding]) -> set[Finding]:
    """Return the findings that the baseline holds, except those that the change brought back or made worse.

    A new finding that a parent's baseline did not hold is one that this very change accepts.
    """
    known = accepted(findings, view.baseline, view.tree.paths)
    if view.committing:
        known_and_new = set(known)
    else:  # A branch answers only for a project-wide fault that it made worse.
        worse = {(finding.path, finding.fingerprint) for finding in new if _check(finding).project_wide}
        known_and_new = {finding for finding in known if (finding.path, finding.fingerprint) in worse}
    if known_and_new and view.change:
        for parent in view.change.parents:
            known -= accepted(known_and_new, baseline_at(view.tree, parent), view.tree.paths)
    return known


def _unsuppressed(view: View, findings: Iterable[Finding]) -> list[Finding]:
    """Return the findings that neither the config nor a comment silences."""
    live = [finding for finding in findings if view.config.level(_check(finding).code, finding.path) != OFF]
    for path in view.texts.get(sorted({place.path for finding in live for place in _places(finding)})):
        view.comments.warn_of_unknown_codes(path)
    return [
        finding
        for finding in live
        if not any(view.comments.silence(_check(finding).code, p.path, p.line) for p in _places(finding))
    ]


def _with_severity(view: View, finding: Finding) -> Finding:
    level = view.config.level(finding.code, finding.path)
    return replace(finding, severity=Severity(level)) if level and level != OFF else finding


def _is_hidden_note(view: View, finding: Finding) -> bool:
    return bool(finding.known_as) and (view.committing or view.config.level("known", finding.path) == OFF)


def _check(finding: Finding) -> Check:
    return CHECKS[finding.original_code]


def _places(finding: Finding) -> Sequence[Finding | Place]:
    """Return the places at which a comment can silence a finding."""
    return finding.places if _check(finding).project_wide else (finding,)


def _line(view: View, finding: Finding) -> str:
    return "".join(_lines(view, finding)[finding.line - 1 : finding.line])


def _lines(view: View, finding: Finding) -> Sequence[str]:
    document = view.texts.one(finding.path)
    return document.lines if document else ()
