"""Rebuild the index from the store. Merge conflicts in the generated files are resolved first."""

from argparse import ArgumentParser, Namespace

from total_recall_hook.commands import options
from total_recall_hook.errors import RecallError
from total_recall_hook.pipeline.following import follow_resolutions
from total_recall_hook.pipeline.generated_files import editing, tell_what_to_stage
from total_recall_hook.pipeline.project import Project
from total_recall_hook.store.triggers import STORE_PATH
from total_recall_hook.terminal import count, say, say_json

EXAMPLES = """
total-recall index
git merge main || total-recall index
"""


def add_arguments(parser: ArgumentParser) -> None:
    options.add_format(parser)


def run(args: Namespace) -> int:
    project = Project.tracked()
    with editing(project, resolve_conflicts=True) as generated:
        if project.config.store and generated.original(STORE_PATH) is None:
            raise RecallError(
                f"There is no {STORE_PATH} to index. Run `total-recall seed` once git tracks a rule."
            )
        follow_resolutions(project, generated)
    entries = len(generated.store.entries)
    if args.format == "json":
        say_json({"entries": entries, "resolved": generated.resolved, "written": generated.written})
    else:
        for path in generated.resolved:
            say(f"Resolved the conflict in {path}, keeping both sides' entries.")
        files = count(entries, "file")
        say(f"Indexed {files}." if generated.written else f"The index of {files} is up to date.")
    tell_what_to_stage(project, generated.written)
    return 0
