"""Show each stored trigger with its reader and confidence, and whether it is stale."""

from argparse import ArgumentParser, Namespace

from total_recall_hook.checks.gate.gate import Gate
from total_recall_hook.checks.gate.verdict import Verdict
from total_recall_hook.commands import options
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
    store, gate = generated.store, Gate(project.config, generated.baseline)
    rows = [
        (path, reader, result)
        for path in sorted(store.entries)
        for reader in store.readers(path)
        if (result := store.get(path, reader)) and args.filter.lower() in f"{path}\n{result.phrase}".lower()
    ]
    documents = project.load_stored({path for path, _, _ in rows})
    verdicts = []
    for path, reader, result in rows:
        if path in documents:
            verdicts.append(gate.verdict(documents[path], reader, result))
        else:
            kind = project.kind(path)
            status = gate.status(path, kind, result.confidence, bool(result.advisory))
            verdicts.append(Verdict(path, kind, reader, result, status, stale=True))
    if args.format == "json":
        options.conclude(args, Report(verdicts))
    elif verdicts:
        show_verdicts(verdicts)
    elif store.entries:
        tell(f"No entry matches {args.filter}.")
    elif project.config.store:
        tell("No entries. Run `total-recall seed`, after `git add` for any new rule.")
    else:
        tell("No entries. Remove `store: false` from the config, then run `total-recall seed`.")
    return 0
