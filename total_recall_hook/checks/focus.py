"""Turn the gate's verdicts into findings, and tell which of those a commit caused."""

from collections.abc import Iterator
from dataclasses import replace

from total_recall_hook.checks.accepted import as_known
from total_recall_hook.checks.finding import Finding, Severity
from total_recall_hook.checks.gate import TOLERANCE, Gate, Status, Verdict, gain
from total_recall_hook.checks.registry import CHECKS
from total_recall_hook.checks.subjects import movable_sections, new_subjects
from total_recall_hook.checks.view import View
from total_recall_hook.config.settings import LOCAL, Config
from total_recall_hook.markdown.document import Document
from total_recall_hook.store.baseline import BASELINE_PATH
from total_recall_hook.terminal import shell_paths


def find(view: View) -> Iterator[Finding]:
    assert view.scores
    gate, is_quick = view.scores.gate, view.committing or view.scores.is_committed_store
    for document in view.scores.among(view.paths):
        verdict = gate.ruling(document, view.scores.store)
        if verdict is None:
            continue
        verdict = exempting_generated(view, verdict)
        if view.committing:
            verdict = _with_added_subjects(gate, document, verdict)
        yield from _findings(gate, document, verdict, brief=is_quick and verdict.known)


def exempting_generated(view: View, verdict: Verdict) -> Verdict:
    """Pass a file that would be flagged but that a tool wrote, since nobody can split it."""
    assert view.scores
    if verdict.status.flagged and view.origins.is_generated(view.scores.documents[verdict.path]):
        return replace(verdict, status=Status.PASS, known=False, ignored="a tool writes this file")
    return verdict


def is_new(finding: Finding, view: View) -> bool:
    """Return whether the commit made the file fail, gave it a new subject, or gave it this kind of fault."""
    assert view.scores
    gate, document = view.scores.gate, view.scores.documents[finding.path]
    verdict = gate.ruling(document, view.scores.store)
    if verdict is None or verdict.known:
        return False
    if verdict.added or _stops_commit(gate, document, verdict):
        return True
    if verdict.status.flagged and new_subjects(document, verdict.result, gate.history.earlier(document)):
        return True
    before = gate.earlier_verdicts(document, verdict)
    faults = {_fault(found) for text, old in before for found in _findings(gate, text, old, brief=True)}
    if any(_has_only_drifted(old, verdict) for _, old in before):
        faults.add("unfocused")
    return _fault(finding) not in faults


def command_arguments(gate: Gate, verdict: Verdict) -> str:
    """Return what to type after a command for it to see the same verdict."""
    first = gate.config.readers[0]
    two_steps = first == LOCAL and gate.config.second_opinion
    configured = verdict.reader == (gate.second_opinion if two_steps else first)
    return shell_paths(verdict.path) + ("" if configured else f" --models {verdict.reader}")


def _findings(gate: Gate, document: Document, verdict: Verdict, *, brief: bool) -> Iterator[Finding]:
    """Yield a verdict's findings. `brief` skips the parsing that tells whether the file can be split."""
    path = verdict.path
    if verdict.status.flagged:
        yield _low_confidence(gate, document, verdict, brief=brief)
    elif path in gate.baseline.entries and gate.is_fixed(verdict):
        problem = f"Passes now, but is still in {BASELINE_PATH}, so it could slip back."
        yield Finding("outdated-baseline", Severity.WARNING, path, problem, CHECKS["outdated-baseline"].help)
    if verdict.result.phases > 1 and not verdict.ignored:
        problem = f"The first five {verdict.reader} readings disagreed, so it was escalated: a complex file."
        yield Finding("escalated", Severity.NOTE, path, problem)


def _with_added_subjects(gate: Gate, document: Document, verdict: Verdict) -> Verdict:
    """Name only the new subjects of a file that was flagged before the commit too."""
    if not verdict.status.flagged or verdict.known or verdict.added or _stops_commit(gate, document, verdict):
        return verdict
    added = new_subjects(document, verdict.result, gate.history.earlier(document))
    was_flagged = added and any(old.status.flagged for _, old in gate.earlier_verdicts(document, verdict))
    return replace(verdict, added=added) if was_flagged else verdict


def _stops_commit(gate: Gate, document: Document, verdict: Verdict) -> bool:
    """Return whether the file fails. The baseline cannot list an encrypted one, so its parent stands in."""
    if verdict.status is not Status.FAIL:
        return False
    before = gate.earlier_verdicts(document, verdict) if document.encrypted else ()
    return not any(old.status is Status.FAIL for _, old in before)


def _has_only_drifted(old: Verdict, new: Verdict) -> bool:
    """Return whether the score moved no more than rewording moves it, even if it crossed a threshold."""
    was = old.result.confidence
    is_comparable = was is not None and old.kind is new.kind and not old.ignored
    return is_comparable and abs(gain(new.result.confidence, was)) <= TOLERANCE


def _fault(finding: Finding) -> str:
    """Return the finding's code, counting the two codes for low confidence as one."""
    return "unfocused" if finding.code == "weak-convergence" else finding.code


def _low_confidence(gate: Gate, document: Document, verdict: Verdict, *, brief: bool) -> Finding:
    result, thresholds = verdict.result, gate.config.thresholds_for(verdict.path)
    confidence, typed = result.confidence or 0, command_arguments(gate, verdict)
    limit = thresholds.fail if confidence < thresholds.fail else thresholds.warn
    score = f"confidence {confidence:.2f}, below {limit:.2f}"
    baselined = gate.baseline.entries.get(verdict.path, {}).get(verdict.reader)
    if baselined is not None and not verdict.known:
        score += f", down from {baselined:.2f} in the baseline"
    if len(result.subjects) <= 1:
        finding = _on_unclear_subject(verdict, score, typed)
    elif brief:
        fix = f"`total-recall split {typed}` shows whether any can leave."
        finding = _on_several_subjects(verdict, score, fix)
    else:
        finding = _on_several_subjects(verdict, score, _how_to_split(document, verdict, gate.config, typed))
    if result.advisory:
        problem = f"{finding.problem} This is only advice: {result.advisory.rstrip('.')}."
        finding = replace(finding, problem=problem)
    return as_known(finding, "Known") if verdict.known else finding


def _on_several_subjects(verdict: Verdict, score: str, fix: str) -> Finding:
    subjects = tuple(sorted(verdict.added or verdict.result.subjects, key=lambda subject: min(subject.lines)))
    if verdict.added:
        gained = "a new subject" if len(subjects) == 1 else f"{len(subjects)} new subjects"
        problem, first = f"Was unfocused already, and gains {gained}.", subjects[0]
    else:
        problem, first = f"Covers {len(subjects)} subjects ({score}).", subjects[1]
    return Finding("unfocused", _severity(verdict), verdict.path, problem, fix, min(first.lines)[0], subjects)


def _how_to_split(document: Document, verdict: Verdict, config: Config, typed: str) -> str:
    if not movable_sections(document, verdict.reader, verdict.result):
        return "None can leave as it stands, so move what you choose to a file of its own by hand."
    result = verdict.result
    # `split` sees recorded readings only in a store, and never those recorded as local.
    is_lost = result.recorded and (not config.store or verdict.reader == LOCAL)
    if is_lost or document.encrypted or (result.confidence or 0) >= config.thresholds_for(verdict.path).warn:
        return "Move each to a file of its own."
    if verdict.added:
        return f"Move what is new to a file of its own, or see `total-recall split {typed}`."
    if verdict.status is Status.FAIL:
        return f"Split it: `total-recall split {typed}` shows how."
    return f"Consider splitting it: `total-recall split {typed}` shows whether any can leave."


def _on_unclear_subject(verdict: Verdict, score: str, typed: str) -> Finding:
    path, result, severity = verdict.path, verdict.result, _severity(verdict)
    if result.focus is not None and result.focus <= (result.confidence or 0):
        fix = f"Move out what strays from it: `total-recall lint --explain {typed}` shows more."
        return Finding("unfocused", severity, path, f"Has no clear main subject ({score}).", fix)
    fix = CHECKS["weak-convergence"].help
    problem = f"The readings disagree on what it is about ({score})."
    return Finding("weak-convergence", severity, path, problem, fix)


def _severity(verdict: Verdict) -> Severity:
    return Severity.ERROR if verdict.status is Status.FAIL else Severity.WARNING
