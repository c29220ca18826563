"""The JSON report. Its fields are public: add to them, but keep them."""

from total_recall_hook.checks.finding import Finding
from total_recall_hook.checks.gate import Verdict
from total_recall_hook.reports.report import Report
from total_recall_hook.store.encoding import Json
from total_recall_hook.store.triggers import subject_json


def report_json(report: Report) -> Json:
    data: Json = {
        "files": [verdict_json(verdict) for verdict in report.files],
        "findings": [finding_json(finding) for finding in report.findings],
    }
    if report.fixed is not None:
        data["fixed"] = [_fix_json(finding) for finding in report.fixed]
    if report.forecasts is not None:
        data["dry_run"] = [forecast._asdict() for forecast in report.forecasts]
    return data


def verdict_json(verdict: Verdict) -> Json:
    result = verdict.result
    return {
        "path": verdict.path,
        "kind": verdict.kind,
        "reader": verdict.reader,
        "phrase": result.phrase,
        "confidence": result.confidence,
        "agreement": result.agreement,
        "focus": result.focus,
        "status": verdict.status,
        **({"reason": result.skipped or "no confidence was stored"} if result.confidence is None else {}),
        "subjects": [subject_json(subject) for subject in result.subjects],
        "samples": list(result.samples),
        "phases": result.phases,
        "stale": verdict.stale,
        "known": verdict.known,
        "ignored": verdict.ignored,
        "advisory": result.advisory,
    }


def finding_json(finding: Finding) -> Json:
    return {
        "code": finding.code,
        "severity": finding.severity,
        "path": finding.path,
        "line": finding.line,
        "message": finding.message,
        "end_line": finding.end_line,
        "related": [
            {"path": place.path, "line": place.line, "end_line": place.end_line, "message": place.message}
            for place in finding.related
        ],
        "fixable": finding.fixable,
        "fingerprint": finding.fingerprint,
    }


def _fix_json(finding: Finding) -> Json:
    edits = [{"line": edit.line, "old": edit.old, "new": edit.new} for edit in finding.edits]
    return finding_json(finding) | {"edits": edits, "new_path": finding.new_path}
