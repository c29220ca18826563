"""Print `lint`'s text as it is found, a check or a file at a time, with `--explain`'s drawing."""

from collections.abc import Iterator
from itertools import groupby
from textwrap import shorten
from typing import NamedTuple

from total_recall_hook.checks.gate import Verdict
from total_recall_hook.config.settings import LOCAL
from total_recall_hook.markdown.document import Document
from total_recall_hook.reports.items import ItemPrinter
from total_recall_hook.reports.report import Report
from total_recall_hook.reports.text import remarks, styled_status
from total_recall_hook.terminal import Part, Styled, say, say_table

_COLOURS = ("green", "magenta", "cyan", "yellow", "blue", "red")
_BAR_WIDTH = 16
_HEADING_WIDTH = 36


class StreamingText:
    def __init__(self, printer: ItemPrinter, *, strict: bool, explained: bool) -> None:
        self._printer, self._strict, self._explained = printer, strict, explained
        self._needs_gap = False

    def show(self, report: Report, document: Document | None) -> None:
        """Print a part of the report. `document` is the file that it is about, if that was just scored."""
        if self._strict:
            report.make_strict()
        if self._explained and document:
            if self._needs_gap:
                say()
            for verdict in report.files:
                _explain(document, verdict)
        self._printer.show(report.findings)
        if document or report.findings:
            self._needs_gap = not all(map(self._printer.hides, report.findings))


class _LineRun(NamedTuple):
    """A run of lines under one heading and on one subject."""

    start: int
    end: int
    heading: str
    subject: int | None
    size: int


def _explain(document: Document, verdict: Verdict) -> None:
    """Draw a file section by section, so that a person can see where its verdict comes from."""
    result = verdict.result
    note = remarks(verdict)
    say(Styled(verdict.path, bold=True), f" ({verdict.kind}): ", styled_status(verdict), note and f", {note}")
    scores = {"confidence": result.confidence, "focus": result.focus, "agreement": result.agreement}
    if shown := ", ".join(f"{name} {value:.2f}" for name, value in scores.items() if value is not None):
        say(f"  {shown}")
    if result.subjects:
        say()
        header = [Styled(name, dim=True) for name in ("lines", "section", "share", "", "subject")]
        say_table([header, *_rows(document, verdict)], indent=2)
    if result.samples:
        say()
        say(Styled(f"  {_readings_caption(verdict)}:", dim=True))
        for phrase in result.samples:
            say(f"    {phrase}")
        say("  Trigger: ", Styled(result.phrase, bold=True))
    say()


def _readings_caption(verdict: Verdict) -> str:
    if verdict.result.phases > 1:
        return "What each reading, before and after escalation, called it"
    if verdict.reader == LOCAL:
        return "What each local reading called its fifth of the file, from the top"
    return f"What each {verdict.reader} reading called it"


def _rows(document: Document, verdict: Verdict) -> Iterator[list[Part]]:
    subjects = verdict.result.subjects
    runs = list(_line_runs(document, verdict))
    total = sum(run.size for run in runs) or 1
    largest = max((run.size for run in runs), default=1)
    named: set[int | None] = {None}
    for start, end, heading, subject, size in runs:
        colour = None if subject is None else _COLOURS[subject % len(_COLOURS)]
        label = "" if subject is None else subjects[subject].phrase
        if subject not in named and len(subjects) > 1:
            sizes = [other.size for other in runs if other.subject == subject]
            if len(sizes) > 1:
                label += f" ({sum(sizes) / total:.0%} in all)"
            named.add(subject)
        yield [
            f"{start}-{end}" if end > start else str(start),
            shorten(heading, _HEADING_WIDTH, placeholder="...")
            if " " in heading
            else heading[:_HEADING_WIDTH],
            f"{size / total:4.0%}",
            Styled("\u2588" * max(1, round(_BAR_WIDTH * size / largest)), colour),
            Styled(label, colour),
        ]


def _line_runs(document: Document, verdict: Verdict) -> Iterator[_LineRun]:
    owners = {
        line: number
        for number, subject in reversed(list(enumerate(verdict.result.subjects)))
        for start, end in subject.lines
        for line in range(start, min(end, len(document.lines)) + 1)
    }
    headings = {block.start: block.text for block in document.outline.headings}
    lines, section = [], 0
    for number, text in enumerate(document.lines, 1):
        if number in headings:
            section = number
        if text.strip() and number > document.outline.front_matter.end:
            lines.append((section, owners.get(number), number, text.strip()))
    for (section, subject), group in groupby(lines, key=lambda line: line[:2]):
        *_, numbers, texts = zip(*group, strict=True)
        label = headings.get(numbers[0]) or ("  " if section else "") + texts[0]
        yield _LineRun(numbers[0], numbers[-1], label, subject, sum(map(len, texts)))
