"""Run checks on a view, and apply the change, the comments, the config and the baseline to their findings."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import suppress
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
from total_recall_hook.errors import RecallError
from total_recall_hook.store.baseline import BASELINE_PATH, Baseline


def run(view: View, codes: Collection[str]) -> list[Finding]:
    """Return what the checks with these codes have to report.

    For a commit, that is only what the commit caused. For a branch, it is that and every finding in the files
    that the branch changed. What the baseline holds becomes a `known` note, which a commit leaves out.
    """
    findings = _find(view, codes)
    new = _caused_by_change(view, findings) if view.change else set()
    if view.change:
        findings = [finding for finding in findings if finding in new or _is_in_branch(view, finding)]
    findings = _unsuppressed(view, traced_to_sources(view, _unsuppressed(view, findings)))
    known = accepted(findings, view.baseline, view.tree.paths)
    known -= _accepted_before(view, known if view.committing else known & new)
    findings = [as_known(f) if f in known else _with_severity(view, f) for f in findings]
    hidden = (f for f in findings if f.known_as and (view.committing or _level(view, "known", f) == OFF))
    return _without(findings, set(hidden))


def _find(view: View, codes: Collection[str]) -> list[Finding]:
    """Call each of the checks' functions once."""
    checks = (CHECKS[code] for code in codes if view.config.ever_runs(code))
    functions = dict.fromkeys(check.find for check in checks if view.scores or not check.needs_scores)
    findings = [finding for name in functions for finding in _load(name)(view)]
    return [finding for finding in _numbered(findings) if view.wants(finding.path)]


def _load(name: str) -> Callable[..., Any]:
    module, _, function = name.partition(":")
    loaded: Callable[..., Any] = getattr(import_module(f"{__package__}.{module}"), function)
    return loaded


def _numbered(findings: Iterable[Finding]) -> Iterator[Finding]:
    """Give each finding its `occurrence`, so that several alike in one file differ in their fingerprints."""
    seen = Counter[tuple[str, str, str]]()
    for finding in sorted(findings, key=lambda finding: (finding.path, finding.line)):
        yield replace(finding, occurrence=seen[finding.path, finding.code, finding.key])
        seen[finding.path, finding.code, finding.key] += 1


def _is_in_branch(view: View, finding: Finding) -> bool:
    """Return whether a branch answers for a finding whatever its age, because it changed the file."""
    if view.committing or view.change is None:
        return False
    check = _check(finding)
    return check.needs_scores or (finding.path in view.change.changed and not check.only_if_new)


def _caused_by_change(view: View, findings: Sequence[Finding]) -> set[Finding]:
    """Return the findings that were not there before the change, of those for which that matters."""
    asked = [f for f in findings if _check(f).project_wide or not _is_in_branch(view, f)]
    compared = [finding for finding in asked if not _check(finding).is_new]
    new = set(compared) - _preexisting(view, compared)
    for finding in asked:
        is_new = _check(finding).is_new
        if is_new == ALWAYS or (is_new and _load(is_new)(finding, view)):
            new.add(finding)
    return new


def _preexisting(view: View, findings: Sequence[Finding]) -> set[Finding]:
    """Return the findings that a parent commit has too, in the same file or on a line that has moved.

    Of several with the same key, those on unchanged lines are taken for the old ones.
    """
    touched = set(filter(is_prose, view.change.paths)) if view.change else set()
    sources = touched if any(finding.path in touched for finding in findings) else set()
    preexisting: set[Finding] = set()
    for parent in view.parents if findings else ():
        was = {finding.path: view.name_in(parent, finding.path) for finding in findings}
        narrowed = replace(parent, paths={*was.values(), *sources}, keys={f.key for f in findings})
        old = _find(narrowed, {finding.code for finding in findings})
        unmatched = Counter((finding.path, finding.code, finding.key) for finding in old)
        old_lines = {(finding.path, _line(parent, finding)) for finding in old}
        for finding in sorted(findings, key=lambda f: (was[f.path], _line(view, f)) not in old_lines):
            if unmatched[fault := (was[finding.path], finding.code, finding.key)]:
                unmatched[fault] -= 1
                preexisting.add(finding)
        gone = (f for f in old if f.path in sources and unmatched[f.path, f.code, f.key])
        moved = Counter(
            (f.code, f.key, _line(parent, f)) for f in gone if _line(parent, f) not in _lines(view, f)
        )
        for finding in _without(findings, preexisting):
            if moved[fault := (finding.code, finding.key, _line(view, finding))]:
                moved[fault] -= 1
                preexisting.add(finding)
    return preexisting


def _accepted_before(view: View, findings: set[Finding]) -> set[Finding]:
    """Return those of the new findings that an earlier baseline held: they came back, or got worse.

    The others were accepted by this very change.
    """
    held: set[Finding] = set()
    for parent in view.parents if findings else ():
        with suppress(RecallError):
            if document := parent.texts.get([BASELINE_PATH]).get(BASELINE_PATH):
                held |= accepted(findings, Baseline.parse(document.text.encode()), view.tree.paths)
    return held


def _unsuppressed(view: View, findings: Iterable[Finding]) -> list[Finding]:
    """Return the findings that neither the config nor a comment silences."""
    live = [finding for finding in findings if _level(view, _check(finding).code, finding) != OFF]
    for path in view.texts.get(sorted({place.path for finding in live for place in _places(finding)})):
        view.comments.warn_of_unknown_codes(path)
    return [
        finding
        for finding in live
        if not any(view.comments.silence(_check(finding).code, p.path, p.line) for p in _places(finding))
    ]


def _with_severity(view: View, finding: Finding) -> Finding:
    level = _level(view, finding.code, finding)
    return replace(finding, severity=Severity(level)) if level and level != OFF else finding


def _check(finding: Finding) -> Check:
    return CHECKS[finding.known_as or finding.code]


def _level(view: View, code: str, finding: Finding) -> str | None:
    return view.config.level(code, finding.path)


def _places(finding: Finding) -> Sequence[Finding | Place]:
    """Return the places at which a comment can silence a finding."""
    return finding.places if _check(finding).project_wide else (finding,)


def _without(findings: Iterable[Finding], others: Collection[Finding]) -> list[Finding]:
    return [finding for finding in findings if finding not in others]


def _line(view: View, finding: Finding) -> str:
    return "".join(_lines(view, finding)[finding.line - 1 : finding.line])


def _lines(view: View, finding: Finding) -> Sequence[str]:
    document = view.texts.get([finding.path]).get(finding.path)
    return document.lines if document else ()
