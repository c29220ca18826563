"""Remove every reader's entries for some files. The files themselves are not touched."""

from argparse import ArgumentParser, Namespace

from total_recall_hook.commands import options
from total_recall_hook.config.settings import CONFIG_PATH
from total_recall_hook.pipeline.entries import forget
from total_recall_hook.pipeline.generated_files import tell_what_to_stage
from total_recall_hook.pipeline.project import Project
from total_recall_hook.terminal import count, say, say_json, tell

EXAMPLES = """
total-recall forget docs/old.md
total-recall forget 'docs/api/**'
"""


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("patterns", nargs="+", metavar="PATH_OR_GLOB", help="a file, folder or quoted glob")
    options.add_format(parser)


def run(args: Namespace) -> int:
    project = Project.tracked()
    forgotten, written = forget(project, args.patterns)
    returning = sorted(project.discovery.find(set(forgotten)).keys() & forgotten)
    if args.format == "json":
        say_json({"forgotten": forgotten, "returning": returning})
    else:
        for path in forgotten:
            say(f"Forgot {path}")
    if returning:
        files = returning[0] if len(returning) == 1 else count(len(returning), "file")
        tell(f"{files} will return at the next seed or edit, unless listed under `exclude` in {CONFIG_PATH}.")
    tell_what_to_stage(project, written)
    return 0
