"""The output formats of the commands that report findings."""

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
"""The function that prints a report, by the value of `--format`. Its findings are sorted by place."""
