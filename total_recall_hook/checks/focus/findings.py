"""From a gate's verdicts to what is said of them."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from total_recall_hook.checks.finding import Finding, Severity
from total_recall_hook.checks.focus import upgrade
from total_recall_hook.checks.focus.gate import Gate
from total_recall_hook.checks.focus.low_confidence import low_confidence
from total_recall_hook.checks.focus.verdict import Verdict
from total_recall_hook.checks.report import Report
from total_recall_hook.config.settings import LOCAL
from total_recall_hook.documents.document import Document
from total_recall_hook.store.baseline import BASELINE_PATH
from total_recall_hook.store.triggers import Store
from total_recall_hook.terminal import shell_paths


def judge(gate: Gate, documents: Iterable[Document], store: Store, *, quickly: bool = False) -> Report:
    """A row for each file and reader, and findings for the verdicts that count.

    `quickly` parses no file that the baseline forgives.
    """
    report = Report()
    for document in documents:
        upgrade.rescale(gate, document, store)
        ruling = gate.ruling(document, store)
        if ruling:
            report.files.append(ruling)
            report.findings += focus_findings(gate, document, ruling, brief=quickly and ruling.known)
        for reader in gate.readers[1:] if ruling else gate.readers:
            result = store.current(document, reader) or store.get(document.path, reader)
            if result and not (ruling and ruling.reader == reader):
                report.files.append(gate.verdict(document, reader, result))
    return report


def focus_findings(
    gate: Gate, document: Document, verdict: Verdict, *, brief: bool = False
) -> Iterator[Finding]:
    path = verdict.path
    if verdict.status.flagged:
        known_at = gate.baseline.entries.get(path, {}).get(verdict.reader)
        finding = low_confidence(
            document, verdict, gate.config, known_at, arguments(gate, verdict), brief=brief
        )
        on_trust = verdict.known and path in gate.rescaled and not gate.rescaled[path].result
        yield replace(finding, fix=f"{finding.fix} {upgrade.UNRECORDED}") if on_trust else finding
    elif path in gate.baseline.entries and gate.is_fixed(verdict):
        problem = f"Passes now, but is still in {BASELINE_PATH}, so it could slip back."
        fix, advisory = (
            "Run `total-recall baseline`.",
            bool(verdict.result.advisory) and gate.config.checks is None,
        )
        yield Finding("outdated-baseline", Severity.WARNING, path, problem, fix, advisory=advisory)
    if verdict.result.phases > 1 and not verdict.ignored:
        problem = f"The first five {verdict.reader} readings disagreed, so it was escalated: a complex file."
        yield Finding("escalated", Severity.NOTE, path, problem)


def arguments(gate: Gate, verdict: Verdict) -> str:
    """What to type after a command for it to see the same verdict."""
    first = gate.config.readers[0]
    two_steps = first == LOCAL and gate.config.second_opinion
    configured = verdict.reader == (gate.second_opinion if two_steps else first)
    return shell_paths(verdict.path) + ("" if configured else f" --models {verdict.reader}")
