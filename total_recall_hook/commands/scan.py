"""Score files or folders, whether or not they have changed, and store the results."""

from argparse import ArgumentParser, Namespace

from total_recall_hook.commands import options
from total_recall_hook.pipeline.project import Project
from total_recall_hook.pipeline.saving import scan
from total_recall_hook.pipeline.scoring import Readers, ScoringRun
from total_recall_hook.reports.text import show_verdicts

EXAMPLES = """
total-recall scan .claude/rules/testing.md
total-recall scan .claude/rules --models haiku,sonnet --dry-run
"""


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("paths", nargs="+", metavar="PATH", help="files or folders")
    options.add_models(parser)
    options.add_dry_run(parser)
    options.add_format(parser)


def run(args: Namespace) -> int:
    project = Project.with_untracked()
    with ScoringRun(Readers(project)) as scoring:
        report = scan(project, scoring, args.paths, args.models, dry_run=args.dry_run)
        if args.format == "text":
            show_verdicts(report.files)
        return options.conclude(args, report)
