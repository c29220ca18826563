"""The text report, a file at a time, while other files are still being read."""

from total_recall_hook.checks.finding import Finding
from total_recall_hook.markdown.document import Document
from total_recall_hook.reports.explain import explain
from total_recall_hook.reports.report import Report
from total_recall_hook.reports.text import show_findings
from total_recall_hook.terminal import say


class RunningText:
    def __init__(self, *, strict: bool, explained: bool) -> None:
        self._strict, self._explained = strict, explained
        self._needs_gap = False
        self.shown: set[Finding] = set()

    def show(self, report: Report, document: Document | None = None) -> None:
        """`report` is on one file, which has no `document` if it is unreadable."""
        if self._strict:
            report.make_strict()
        if self._explained and document:
            if self._needs_gap:
                say()
            for verdict in report.files:
                explain(document, verdict)
        show_findings(sorted(report.findings, key=lambda finding: finding.line))
        self._needs_gap = bool(report.findings)
        self.shown.update(report.findings)
