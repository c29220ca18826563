"""Options that several commands share."""

from argparse import ArgumentParser, Namespace
from collections.abc import Collection, Sequence

from total_recall_hook.checks.gate.gate import Gate
from total_recall_hook.checks.registry import CHECKS
from total_recall_hook.config.parsing import parse_readers
from total_recall_hook.markdown.document import Document
from total_recall_hook.pipeline.scoring import ScoringRun
from total_recall_hook.reports.formats import FORMATS
from total_recall_hook.reports.report import Forecast, Report
from total_recall_hook.reports.text import show_forecasts
from total_recall_hook.store.triggers import Store
from total_recall_hook.terminal import say_json


def add_format(parser: ArgumentParser, formats: Collection[str] = ("text", "json")) -> None:
    parser.add_argument("--format", choices=formats, default="text", type=str.lower, help="default: text")


def add_models(parser: ArgumentParser, default: str = "the configured readers") -> None:
    parser.add_argument(
        "--models",
        metavar="A,B",
        type=lambda names: parse_readers(names, "--models"),
        help=f"local, haiku, sonnet, opus or Claude model ids (default: {default})",
    )


def add_dry_run(parser: ArgumentParser) -> None:
    parser.add_argument("--dry-run", action="store_true", help="only count API calls and estimate their cost")


def add_gate_options(parser: ArgumentParser) -> None:
    width = max(map(len, CHECKS))
    codes = "".join(f"\n  {code:{width}}  {check.summary}" for code, check in CHECKS.items())
    parser.epilog = (
        f"codes, for `checks` in the config and for `ignore[CODE]`:{codes}\n\n{parser.epilog or ''}"
    )
    add_format(parser, FORMATS)
    parser.add_argument("--strict", action="store_true", help="fail on warnings too")
    parser.add_argument("--since", metavar="REF", help="only what has changed since this branch left REF")


def dry_run(
    args: Namespace,
    scoring: ScoringRun,
    store: Store,
    documents: Sequence[Document],
    gate: Gate,
    *,
    force: bool,
) -> int:
    show_forecast(args, scoring.forecast(store, documents, gate, force=force))
    return 2 if scoring.failures else 0


def show_forecast(args: Namespace, forecasts: Sequence[Forecast]) -> None:
    if args.format == "json":
        say_json({"files": [], "findings": [], "dry_run": [item._asdict() for item in forecasts]})
    else:
        show_forecasts(forecasts)


def conclude(args: Namespace, report: Report, scoring: ScoringRun | None = None) -> int:
    """Print the report, and return the exit status."""
    if getattr(args, "strict", False):
        report.make_strict()
    if scoring:
        report.unread = {path for paths in scoring.failures.values() for path in paths}
    report.findings.sort(key=lambda finding: (finding.path, finding.line))
    FORMATS[args.format](report)
    return 2 if scoring and scoring.failures else int(report.failed)
