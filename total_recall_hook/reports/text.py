"""Reports for a person at a terminal."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from total_recall_hook.checks.accepted import is_accepted
from total_recall_hook.checks.finding import Finding, Severity, line_ranges
from total_recall_hook.checks.gate import Status, Verdict
from total_recall_hook.checks.registry import CHECKS
from total_recall_hook.reports.report import Forecast, Report
from total_recall_hook.terminal import Part, Styled, count, say, say_table, tell

_MOST_RELATED = 4
_COLOURS = {
    Severity.ERROR: "red",
    Severity.WARNING: "yellow",
    Severity.NOTE: "cyan",
    Status.FAIL: "red",
    Status.WARN: "yellow",
    Status.PASS: "green",
}


def show(report: Report) -> None:
    if report.forecasts is not None:
        _show_forecasts(report.forecasts)
    else:
        show_findings(finding for finding in report.findings if finding not in report.shown)
        say(summary(report))


def show_findings(findings: Iterable[Finding], most: int | None = None) -> None:
    """Print findings. After the first `most`, only errors are printed, and the rest are counted."""
    findings = list(findings)
    groups = _by_cause(findings)
    shown = [g for n, g in enumerate(groups) if most is None or n < most or g[0].severity is Severity.ERROR]
    for first, *others in shown:
        _show_finding(first)
        if others:
            say(Styled(f"    Also {_list_places(others)}.", dim=True))
    if more := len(groups) - len(shown):
        say(f"  And {more:,} more, which `total-recall lint` lists.")
    fixable = sum(finding.fixable for finding in findings)
    if 0 < fixable < len(findings):
        say(f"  `total-recall lint --fix` updates {fixable:,} of these.")
    elif fixable:
        pronoun = {1: "it", 2: "both"}.get(fixable, "them")
        say(f"  `total-recall lint --fix` updates {pronoun}.")


def _by_cause(findings: Iterable[Finding]) -> list[list[Finding]]:
    groups: dict[object, list[Finding]] = {}
    for number, finding in enumerate(findings):
        groups.setdefault((finding.path, finding.code, finding.cause or number), []).append(finding)
    return list(groups.values())


def _list_places(findings: Iterable[Finding]) -> str:
    """Return words such as "`Hasher` at lines 4, 9; `derive` at line 5"."""
    lines: dict[str, list[str]] = {}
    for finding in findings:
        lines.setdefault(finding.key, []).append(str(finding.line))
    return "; ".join(f"`{key}` at line{'s' * (len(own) > 1)} {', '.join(own)}" for key, own in lines.items())


def _show_finding(finding: Finding) -> None:
    place = Styled(f"{finding.path}:{finding.line}", bold=True)
    severity = Styled(finding.severity, _COLOURS[finding.severity], bold=True)
    head, code = (place, ": ", severity, f": {finding.problem}"), Styled(f" [{finding.code}]", dim=True)
    if not finding.fix:
        say(*head, code)
    elif not finding.subjects:
        say(*head, f" {finding.fix}", code)
    else:
        say(*head, code)
        say_table([(s.phrase, Styled(line_ranges(s), dim=True)) for s in finding.subjects], indent=4)
        say(f"  {finding.fix}")
    for line in related_lines(finding):
        say(Styled(f"    {line}", dim=True))


def related_lines(finding: Finding) -> list[str]:
    """Return a line for each related place, unless the message names the files and they have no line."""
    places = finding.related
    if not places or (places[0].path in finding.message and all(place.end_line == 1 for place in places)):
        return []
    lines = [f"{place.path}:{place.line}: {place.message}" for place in places[:_MOST_RELATED]]
    if len(places) > _MOST_RELATED:
        lines.append(f"and {len(places) - _MOST_RELATED:,} more")
    return lines


def show_fix(finding: Finding, *, on_stderr: bool) -> None:
    changes = [f"`{e.old}` is now `{e.new}`" if e.old else f"added `{e.new}`" for e in finding.edits]
    what = f"renamed it to {finding.new_path}" if finding.new_path else ", ".join(dict.fromkeys(changes))
    place = Styled(f"{finding.path}:{finding.line}", bold=True)
    parts = place, ": ", Styled("fixed", "green", bold=True), f": {what}."
    (tell if on_stderr else say)(*parts, Styled(f" [{finding.code}]", dim=True))


def summary(report: Report) -> str:
    """Return a line such as "12 files: 1 error, 2 warnings, 1 skipped"."""
    rulings = {verdict.path: verdict for verdict in reversed(report.files)}  # A file's first one counts.
    files = {*rulings, *report.read, *report.unread}
    for finding in report.findings:  # The file of an `orphan`, for one, was not checked.
        code = finding.original_code
        if code in ("missing", "unreadable") or not CHECKS[code].needs_scores:
            files.add(finding.path)
    severities = Counter(finding.severity for finding in report.findings)
    problems = [count(severities[s], s) for s in (Severity.ERROR, Severity.WARNING) if severities[s]]
    if report.unread:
        problems.append(f"{len(report.unread)} not read")
    tallies = {
        "known": sum(verdict.known for verdict in rulings.values()) + sum(map(is_accepted, report.findings)),
        "fixed": len(report.fixed or ()),
        "ignored": sum(bool(verdict.ignored) for verdict in rulings.values()),
        "skipped": sum(verdict.status is Status.SKIPPED for verdict in rulings.values()),
    }
    parts = problems or ["no problems"]
    parts += [f"{number} {name}" for name, number in tallies.items() if number]
    return f"{count(len(files), 'file')}: {', '.join(parts)}."


def by_code(tally: Mapping[str, int]) -> str:
    """Return a phrase such as "3 findings (2 dead-reference, 1 misloaded)"."""
    each = ", ".join(f"{number:,} {code}" for code, number in tally.items())
    return f"{count(sum(tally.values()), 'finding')} ({each})"


def show_verdicts(verdicts: Sequence[Verdict]) -> None:
    header = [Styled(name, dim=True) for name in ("file", "reader", "confidence", "status", "trigger", "")]
    if verdicts:
        say_table([header, *map(_row, verdicts)])


def _show_forecasts(forecasts: Iterable[Forecast]) -> None:
    for reader, files, calls, cost, _ in forecasts:
        if cost is None:
            price = "price unknown"
        elif calls:
            price = f"about ${cost:.4f}"
        else:
            price = "free"
        say(f"{reader}: {count(files, 'file')}, {count(calls, 'API call')}, {price}.")


def styled_status(verdict: Verdict) -> Styled:
    return Styled(verdict.status, _COLOURS.get(verdict.status))


def remarks(verdict: Verdict) -> str:
    found = (
        verdict.stale and "stale",
        verdict.known and "known",
        verdict.ignored and f"ignored: {verdict.ignored}",
        verdict.result.advisory and f"advisory: {verdict.result.advisory}",
        verdict.result.phases > 1 and "escalated",
        verdict.result.skipped,
    )
    return "; ".join(remark for remark in found if remark)


def _row(verdict: Verdict) -> list[Part]:
    confidence = "-" if verdict.result.confidence is None else f"{verdict.result.confidence:.2f}"
    note = Styled(remarks(verdict), "yellow" if verdict.stale else None, dim=not verdict.stale)
    return [verdict.path, verdict.reader, confidence, styled_status(verdict), verdict.result.phrase, note]
