"""Show each stored trigger with its reader and confidence, and whether it is stale."""

from argparse import ArgumentParser, Namespace

from total_recall_hook.commands import options
from total_recall_hook.pipeline.entries import stored_verdicts
from total_recall_hook.pipeline.generated_files import GeneratedFiles
from total_recall_hook.pipeline.project import Project
from total_recall_hook.reports.report import Report
from total_recall_hook.reports.text import show_verdicts
from total_recall_hook.terminal import tell

EXAMPLES = """
total-recall list
total-recall list migration --format json
"""


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("filter", nargs="?", default="", metavar="FILTER", help="part of a path or trigger")
    options.add_format(parser)


def run(args: Namespace) -> int:
    project = Project.with_untracked()
    generated = GeneratedFiles(project)
    verdicts = stored_verdicts(project, generated, args.filter)
    if args.format == "json":
        options.conclude(args, Report(verdicts))
    elif verdicts:
        show_verdicts(verdicts)
    elif generated.store.entries:
        tell(f"No entry matches {args.filter}.")
    elif project.config.store:
        tell("No entries. Run `total-recall seed`, after `git add` for any new rule.")
    else:
        tell("No entries. Remove `store: false` from the config, then run `total-recall seed`.")
    return 0
