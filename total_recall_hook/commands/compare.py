"""Show several models' readings of a file side by side, and append them to .claude/compare-results.json.

Each model gives five samples of its own, with no escalation. The store and the index are not touched.
"""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterable

from total_recall_hook.checks.gate import Gate
from total_recall_hook.commands import options
from total_recall_hook.config.settings import CLAUDE_TIERS
from total_recall_hook.errors import RecallError
from total_recall_hook.json_input import JsonInput
from total_recall_hook.pipeline.comparison_log import read_log, update_log
from total_recall_hook.pipeline.project import Project
from total_recall_hook.pipeline.recording import BY_MODEL, score_models
from total_recall_hook.pipeline.scoring import Readers, Scored, ScoringRun
from total_recall_hook.reports.comparison import show_comparisons
from total_recall_hook.resonance import Result
from total_recall_hook.store.baseline import Baseline
from total_recall_hook.store.comparisons import COMPARISONS_PATH, ReaderComparison, run_json
from total_recall_hook.store.triggers import Store
from total_recall_hook.terminal import say_json, tell

EXAMPLES = """
total-recall compare .claude/rules/testing.md
total-recall compare .claude/rules --models local,haiku --dry-run
total-recall compare .claude/rules/testing.md --samples < samples.json
"""


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("path", metavar="PATH", help="a file or a folder")
    options.add_models(parser, ",".join(CLAUDE_TIERS))
    parser.add_argument("--samples", action="store_true", help=f"call no model; read {BY_MODEL} on stdin")
    parser.add_argument("--input", metavar="FILE", help="with --samples, read this file instead of stdin")
    options.add_dry_run(parser)
    options.add_format(parser)


def run(args: Namespace) -> int:
    if args.samples and (args.models or args.dry_run):
        raise RecallError("--samples calls no model, and names its own. Leave out --models and --dry-run.")
    if args.input is not None and not args.samples:
        raise RecallError("--input names a file of samples. Add --samples, or leave it out.")
    project = Project.with_untracked()
    read_log(project)  # Refuse a damaged log before anything is paid for.
    if args.samples:
        _show_and_log(args, project, score_models(project, args.path, JsonInput(args.input)))
        return 0

    documents, unreadable = project.load_named([args.path])
    project.config = project.config._replace(claude=project.config.claude._replace(escalate=None))
    gate = Gate(project.config, Baseline(), args.models or CLAUDE_TIERS)
    with ScoringRun(Readers(project)) as scoring:
        if args.dry_run:
            return options.conclude(args, scoring.dry_run(Store(), documents, gate, force=True))
        _show_and_log(args, project, scoring.fill(Store(), documents, gate))
        for path, error in (unreadable | scoring.refused).items():
            tell(f"{path}: The file {error}")
        return 2 if scoring.failures or unreadable or scoring.refused else 0


def _show_and_log(args: Namespace, project: Project, results: Iterable[Scored]) -> None:
    by_path: dict[str, dict[str, Result]] = {}
    for document, reader, result in results:
        by_path.setdefault(document.path, {})[reader] = result
    comparisons = {path: ReaderComparison(by_path[path]) for path in sorted(by_path)}
    entry = run_json(comparisons)
    if args.format == "json":
        say_json(entry)
    else:
        show_comparisons(comparisons)
    if comparisons and project.config.store and update_log(project, entry):
        tell(f"Updated {COMPARISONS_PATH}.")
