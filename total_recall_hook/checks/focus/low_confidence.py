"""What to tell the author of a flagged file."""

from dataclasses import replace

from total_recall_hook.checks.finding import Finding, Severity
from total_recall_hook.checks.focus.parts import leaving
from total_recall_hook.checks.focus.verdict import Status, Verdict
from total_recall_hook.config.settings import LOCAL, Config
from total_recall_hook.documents.document import Document


def low_confidence(
    document: Document, verdict: Verdict, config: Config, known_at: float | None, typed: str, *, brief: bool
) -> Finding:
    """`known_at` is the file's figure in the baseline, and `typed` is what a command needs to see it.

    A `brief` one does not say whether the file can be parted, which it takes parsing to tell.
    """
    result, thresholds = verdict.result, config.thresholds_for(verdict.path)
    confidence = result.confidence or 0
    limit = thresholds.fail if confidence < thresholds.fail else thresholds.warn
    score = f"confidence {confidence:.2f}, below {limit:.2f}"
    if known_at is not None and not verdict.known:
        score += f", down from {known_at:.2f} in the baseline"
    if len(result.subjects) > 1:
        unsure = f"`total-recall split {typed}` shows whether any can leave."
        finding = _several(
            verdict, score, unsure if brief else _how_to_part(document, verdict, config, typed)
        )
    else:
        finding = _unclear(verdict, score, typed)
    if result.advisory:
        problem = f"{finding.problem} This is only advice: {result.advisory.rstrip('.')}."
        finding = replace(finding, problem=problem, advisory=config.checks is None)
    if verdict.known:
        return replace(
            finding,
            code="known",
            known_as=finding.code,
            severity=Severity.NOTE,
            problem=f"Known: {finding.problem}",
        )
    return finding


def _several(verdict: Verdict, score: str, fix: str) -> Finding:
    subjects = tuple(sorted(verdict.added or verdict.result.subjects, key=lambda subject: min(subject.lines)))
    if verdict.added:
        gained = "a new subject" if len(subjects) == 1 else f"{len(subjects)} new subjects"
        problem, first = f"Was unfocused already, and gains {gained}.", subjects[0]
    else:
        problem, first = f"Covers {len(subjects)} subjects ({score}).", subjects[1]
    return Finding("unfocused", _severity(verdict), verdict.path, problem, fix, min(first.lines)[0], subjects)


def _how_to_part(document: Document, verdict: Verdict, config: Config, typed: str) -> str:
    if not leaving(document, verdict.reader, verdict.result):
        return "None can leave as it stands, so move what you choose to a file of its own by hand."
    result = verdict.result
    lost = result.recorded and (not config.store or verdict.reader == LOCAL)  # `split` will not have them.
    if lost or document.encrypted or (result.confidence or 0) >= config.thresholds_for(verdict.path).warn:
        return "Move each to a file of its own."
    if verdict.added:
        return f"Move what is new to a file of its own, or see `total-recall split {typed}`."
    advice = "Split it" if verdict.status is Status.FAIL else "Consider splitting it"
    return f"{advice}: `total-recall split {typed}` shows how."


def _unclear(verdict: Verdict, score: str, typed: str) -> Finding:
    path, result, severity = verdict.path, verdict.result, _severity(verdict)
    if result.focus is not None and result.focus <= (result.confidence or 0):
        fix = f"Move out what strays from it: `total-recall lint --explain {typed}` shows more."
        return Finding("unfocused", severity, path, f"Has no clear main subject ({score}).", fix)
    fix = "Name its subject in the title and the first sentence."
    problem = f"The readings disagree on what it is about ({score})."
    return Finding("weak-convergence", severity, path, problem, fix)


def _severity(verdict: Verdict) -> Severity:
    return Severity.ERROR if verdict.status is Status.FAIL else Severity.WARNING
