"""Study files or folders, whether or not they have changed, and store the results."""

from argparse import ArgumentParser, Namespace

from total_recall_hook.checks.gate.gate import Gate
from total_recall_hook.checks.gate.scores import Scores, by_path
from total_recall_hook.commands import options
from total_recall_hook.errors import RecallError
from total_recall_hook.pipeline.generated_files import GeneratedFiles
from total_recall_hook.pipeline.lint import report_on_scores
from total_recall_hook.pipeline.project import Project
from total_recall_hook.pipeline.readers import Readers
from total_recall_hook.pipeline.saving import save
from total_recall_hook.pipeline.scoring import ScoringRun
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
    kinds = project.select(args.paths)
    if not kinds:
        raise RecallError(f"Found no Markdown in {', '.join(args.paths)} that is not ignored. Name a file.")
    documents, unreadable = project.load(kinds)
    generated = GeneratedFiles(project)
    store, gate = generated.store, Gate(project.config, generated.baseline, args.models)
    with ScoringRun(Readers(project)) as scoring:
        if args.dry_run:
            return options.dry_run(args, scoring, store, documents, gate, force=True)
        save(project, scoring.fill(store, documents, gate, force=True))
        gate = Gate(
            project.config, GeneratedFiles(project).baseline, args.models
        )  # Saving may have tightened it.
        scores = Scores(gate, store, by_path(documents), unreadable | scoring.refused, named=kinds)
        report = report_on_scores(project, scores)
        if args.format == "text":
            show_verdicts(report.files)
        return options.conclude(args, report, scoring)
