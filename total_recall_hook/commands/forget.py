"""Remove every reader's entries for some files. The files themselves are not touched."""

import os
from argparse import ArgumentParser, Namespace
from pathlib import Path

from total_recall_hook.commands import options
from total_recall_hook.config.settings import CONFIG_PATH, matches
from total_recall_hook.errors import RecallError
from total_recall_hook.files import is_within, relative_to
from total_recall_hook.pipeline.generated_files import editing, tell_what_to_stage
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
    with editing(project) as generated:
        stored = set(generated.store.entries)
        forgotten = sorted(
            {path for pattern in args.patterns for path in _matching(project, pattern, stored)}
        )
        for path in forgotten:
            del generated.store.entries[path]
    returning = list(project.discovery.find(set(forgotten)).keys() & set(forgotten))
    if args.format == "json":
        say_json({"forgotten": forgotten, "returning": sorted(returning)})
    else:
        for path in forgotten:
            say(f"Forgot {path}")
    if returning:
        files = returning[0] if len(returning) == 1 else count(len(returning), "file")
        tell(f"{files} will return at the next seed or edit, unless listed under `exclude` in {CONFIG_PATH}.")
    tell_what_to_stage(project, generated.written)
    return 0


def _matching(project: Project, pattern: str, stored: set[str]) -> set[str]:
    """The narrowest reading that matches: as a path before as a glob, from here before from the root."""
    if not pattern:
        raise RecallError("An empty pattern matches no entry, so nothing was forgotten.")
    from_here = Path(os.path.relpath(pattern, project.root)).as_posix()
    readings = [from_here, pattern, relative_to(project.root, from_here) or pattern]
    for path in readings:
        if found := {entry for entry in stored if is_within(entry, path)}:
            return found
    here = Path.cwd() != project.root
    for glob in readings if here else readings[1:]:
        try:
            if found := {entry for entry in stored if matches((glob,), entry)}:
                return found
        except ValueError:
            break
    raise RecallError(f"No entry matches {pattern}, so nothing was forgotten. See `total-recall list`.")
