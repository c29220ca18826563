"""Remove what is fixed or deleted from the baseline, so that it cannot come back unnoticed.

The hook and `seed` do this for scores as they go. With --accept, add today's findings and flagged files, and
keep the scores that it lists. With --reset, start again from today's scores and findings.
"""

from argparse import ArgumentParser, Namespace

from total_recall_hook.checks.accepted import tally
from total_recall_hook.commands import options
from total_recall_hook.pipeline.accepting import update_baseline
from total_recall_hook.pipeline.generated_files import tell_what_to_stage
from total_recall_hook.pipeline.project import Project
from total_recall_hook.reports.text import by_code
from total_recall_hook.terminal import count, say, say_json

EXAMPLES = """
total-recall baseline
total-recall baseline --accept
total-recall baseline --reset
"""


def add_arguments(parser: ArgumentParser) -> None:
    how = parser.add_mutually_exclusive_group()
    how.add_argument("--accept", action="store_true", help="add today's findings, and keep the listed scores")
    how.add_argument("--reset", action="store_true", help="start again from today's scores and findings")
    options.add_format(parser)


def run(args: Namespace) -> int:
    project = Project.tracked()
    generated = update_baseline(project, accept=args.accept, reset=args.reset)
    if generated is None:
        return 2
    baseline = generated.baseline
    if args.format == "json":
        say_json({"known": sorted(baseline.entries), "findings": tally(baseline)})
    else:
        held = f" and {by_code(tally(baseline))}" if baseline.findings else ""
        say(f"The baseline lists {count(len(baseline.entries), 'file')}{held}.")
    tell_what_to_stage(project, generated.written)
    return 0
