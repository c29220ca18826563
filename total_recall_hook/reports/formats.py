"""The output formats of `lint`, `check` and `audit`."""

from collections.abc import Callable

from total_recall_hook.reports import github, text
from total_recall_hook.reports.json_report import report_json
from total_recall_hook.reports.report import Report
from total_recall_hook.reports.sarif import report_sarif
from total_recall_hook.terminal import say_json

FORMATS: dict[str, Callable[[Report], None]] = {
    "text": text.show,
    "json": lambda report: say_json(report_json(report)),
    "github": github.show,
    "sarif": lambda report: say_json(report_sarif(report)),
}
"""The function that prints a report, by the value of `--format`. A new format needs only an entry here.

The findings come sorted by place. Call `terminal.say` for each line, with no line ending. It spells out
control characters, so that text from the files is safe to show.
"""
