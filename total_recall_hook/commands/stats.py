"""Show which rules never load, what the always-loaded ones cost, and how often an offer was followed.

It reads the local log that the Claude Code plugin keeps once the config says `recall: {log: true}`. It
measures reading, not obedience.
"""

from argparse import ArgumentParser, Namespace
from dataclasses import asdict

from total_recall_hook.commands import options
from total_recall_hook.config.settings import CONFIG_PATH
from total_recall_hook.pipeline.project import Project
from total_recall_hook.stats.summary import summarise
from total_recall_hook.stats.text import show
from total_recall_hook.terminal import say_json, tell

EXAMPLES = """
total-recall stats
total-recall stats --format json
"""


def add_arguments(parser: ArgumentParser) -> None:
    options.add_format(parser)


def run(args: Namespace) -> int:
    project = Project.with_untracked()
    settings = project.config.recall
    summary = summarise(project)
    if not settings.log:
        tell(f"The log is off. To turn it on, set `log: true` under `recall` in {CONFIG_PATH}.")
    elif not summary.conversations:
        tell("The log is empty. It fills as you use Claude Code here with the total-recall plugin.")
    if args.format == "json":
        say_json(asdict(summary))
    elif summary.conversations:
        show(summary, settings)
    return 0
