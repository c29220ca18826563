"""Study files now, run every check, and gate on the result.

It needs no set-up, config or git repository, and changes no file without --fix.
"""

from argparse import ArgumentParser, Namespace
from functools import partial
from pathlib import Path

from total_recall_hook.commands import options
from total_recall_hook.errors import RecallError
from total_recall_hook.pipeline.fix import fix
from total_recall_hook.pipeline.lint import lint, load
from total_recall_hook.pipeline.project import Project
from total_recall_hook.pipeline.readers import Readers
from total_recall_hook.pipeline.scoring import ScoringRun
from total_recall_hook.reports.running import RunningText
from total_recall_hook.reports.text import show_fix
from total_recall_hook.terminal import tell

EXAMPLES = """
total-recall lint
total-recall lint --fix
total-recall lint --explain .claude/rules/misc.md
total-recall lint --since origin/main --format github
"""


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "paths", nargs="*", metavar="PATH", help="files or folders (default: all that are found)"
    )
    parser.add_argument("--explain", action="store_true", help="draw each file's sections and readings")
    parser.add_argument("--fix", action="store_true", help="make the repairs that are certain, and list them")
    options.add_gate_options(parser)
    options.add_models(parser)
    options.add_dry_run(parser)


def run(args: Namespace) -> int:
    if args.explain and args.format != "text":
        raise RecallError("--explain draws text. Leave out --format; the JSON has the same facts without it.")
    if args.dry_run and args.format not in ("text", "json"):
        raise RecallError(f"--dry-run has nothing to give as {args.format}. Use --format text or json.")
    if args.fix and args.dry_run:
        raise RecallError("--dry-run is for API calls. Plain `lint` shows what --fix would repair.")
    paths, fixed, is_fix_blocked = args.paths, None, False
    if args.fix:
        show = partial(show_fix, on_stderr=args.format not in ("text", "github"))
        fixed, refused, paths = fix(paths, args.since, (lambda _: None) if args.format == "json" else show)
        is_fix_blocked = any(refusal.is_error for refusal in refused)
    project = Project.on_disk(paths)
    if not Path.cwd().is_relative_to(project.root):
        tell(f"Paths are from {project.root}.")
    if not project.select(paths):
        tell("Found no rule or doc files. Name one, or add patterns under `include` in .total-recall.yaml.")
    view = load(project, paths, args.since, args.models)
    with ScoringRun(Readers(project)) as scoring:
        if args.dry_run and (scores := view.scores):
            return options.dry_run(args, scoring, scores.store, scores.among(None), scores.gate, force=False)
        running = RunningText(strict=args.strict, explained=args.explain)
        report = lint(project, view, scoring, running.show if args.format == "text" else None)
        report.shown = running.shown
        if fixed is not None:  # What could be repaired has been, so the report offers no `--fix`.
            report.fixed, report.findings = fixed, [finding.without_repair() for finding in report.findings]
        status = options.conclude(args, report, scoring)
        return 2 if is_fix_blocked else status
