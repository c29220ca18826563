"""Score and store samples that were taken elsewhere, given as JSON on standard input or in the --input file.

With PATH:     {"samples": [SAMPLE, ...]}
With no PATH:  {"files": [{"path": PATH, "samples": [SAMPLE, ...]}, ...]}, for up to 20 files
A SAMPLE is a phrase, or {"phrase": "...", "subjects": [{"phrase": "...", "lines": [[1, 20]]}]}.
Give five. If convergence is weak, take five more from the model that is named next, and give all ten.
"""

from argparse import ArgumentParser, Namespace

from total_recall_hook.checks.gate import Verdict
from total_recall_hook.commands import options
from total_recall_hook.config.parsing import parse_reader
from total_recall_hook.config.settings import LOCAL
from total_recall_hook.json_input import JsonInput
from total_recall_hook.pipeline.project import Project
from total_recall_hook.pipeline.recording import record, score_files
from total_recall_hook.readers.claude.models import next_reader
from total_recall_hook.readers.convergence import STRONG_TERMS
from total_recall_hook.reports.json_report import report_json, verdict_json
from total_recall_hook.reports.text import show_verdicts
from total_recall_hook.store.encoding import Json
from total_recall_hook.terminal import say, say_json, tell

EXAMPLES = """
total-recall record .claude/rules/testing.md --model sonnet < samples.json
total-recall record --model haiku --format json --input files.json
"""


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("path", nargs="?", metavar="PATH", help="the file that the samples are of")
    parser.add_argument("--model", required=True, metavar="NAME", help="haiku, sonnet, opus or a model id")
    parser.add_argument("--input", metavar="FILE", help="read the JSON from this file, not standard input")
    options.add_format(parser)


def run(args: Namespace) -> int:
    reader = parse_reader(args.model, "--model")
    project = Project.with_untracked()
    results, errors = score_files(project, reader, args.path, JsonInput(args.input))
    for error in errors:
        tell(f"Did not record {error['path']}: {error['message']}")
    if not results and args.format == "text":
        return 2
    report = record(project, reader, results)
    if reader == LOCAL and results:
        tell(
            "`lint` and `split` ignore samples recorded as local, and `total-recall scan` replaces them. "
            "Give --model the name of the model that they came from."
        )
    rows = [verdict_json(v) | _escalation(v, project.config.claude.escalate) for v in report.files]
    if args.format == "json":
        say_json(report_json(report) | {"files": rows, "errors": errors})
    else:
        show_verdicts(report.files)
        for row in rows:
            if row["next_model"]:
                say(
                    f"{row['path']}: weak convergence. Add five {row['next_model']} samples and give all ten."
                )
        options.conclude(args, report)
    return 2 if errors else report.exit_status


def _escalation(verdict: Verdict, cap: str | None) -> Json:
    """Return the JSON fields that say whether to take five more samples, and from which model."""
    strong = len(verdict.result.convergence) >= STRONG_TERMS
    final = strong or verdict.result.phases > 1
    return {
        "convergence": "strong" if strong else "weak",
        "next_model": None if final else next_reader(verdict.reader, cap),
    }
