"""Gate on the stored results, and fail if the store is behind a rule. Uses no model and no network."""

from argparse import ArgumentParser, Namespace

from total_recall_hook.commands import options
from total_recall_hook.pipeline.lint import check
from total_recall_hook.pipeline.project import Project

EXAMPLES = """
total-recall check
total-recall check --strict --since origin/main
total-recall check --format sarif > total-recall.sarif
"""


def add_arguments(parser: ArgumentParser) -> None:
    options.add_gate_options(parser)


def run(args: Namespace) -> int:
    return options.conclude(args, check(Project.tracked(), args.since))
