"""GitHub Actions: an annotation for each finding, and a step summary, since a step shows only ten of each."""

import os
import re
from pathlib import Path

from total_recall_hook.checks.finding import Finding, Severity
from total_recall_hook.reports.report import Report
from total_recall_hook.reports.text import related_lines, summary
from total_recall_hook.terminal import printable, say

_COMMANDS = {Severity.ERROR: "error", Severity.WARNING: "warning", Severity.NOTE: "notice"}
_SUMMARY_ROWS = 500  # GitHub drops a summary of over 1 MiB.


def show(report: Report) -> None:
    for finding in report.findings:
        properties = {
            "file": finding.path,
            "line": str(finding.line),
            **({"endLine": str(finding.end_line)} if finding.end_line > finding.line else {}),
            "title": f"total-recall {finding.code}",
        }
        listed = ",".join(f"{name}={_property(value)}" for name, value in properties.items())
        say(f"::{_COMMANDS[finding.severity]} {listed}::{_data(_text(finding))}")
    say(summary(report))
    if path := os.environ.get("GITHUB_STEP_SUMMARY"):
        with Path(path).open("a", encoding="utf-8") as file:
            file.write(_step_summary(report))


def _text(finding: Finding) -> str:
    fix = ["`total-recall lint --fix` updates it."] * finding.fixable
    return "\n".join((finding.message, *map(printable, related_lines(finding)), *fix))


def _data(text: str) -> str:
    return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")


def _property(text: str) -> str:
    return _data(text).replace(":", "%3A").replace(",", "%2C")


def _step_summary(report: Report) -> str:
    findings = sorted(report.findings, key=lambda finding: list(Severity).index(finding.severity))
    lines = ["### total-recall", "", summary(report), ""]
    if findings:
        lines += ["| severity | file | finding |", "|---|---|---|", *map(_row, findings[:_SUMMARY_ROWS]), ""]
    if findings[_SUMMARY_ROWS:]:
        lines += [f"The step's log has {len(findings) - _SUMMARY_ROWS} more.", ""]
    return "\n".join(lines) + "\n"


def _row(finding: Finding) -> str:
    return f"| {finding.severity} | {_literal(finding.path)}:{finding.line} | {_literal(finding.message)} |"


def _literal(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|&!~$@#]", r"\\\g<0>", printable(text))
