"""Study every tracked file whose entry is missing or stale, and drop the entries of files that are gone.

It repairs the store and leaves the verdict to `check`.
"""

from argparse import ArgumentParser, Namespace
from contextlib import suppress

from total_recall_hook.checks.gate.gate import Gate
from total_recall_hook.checks.gate.scores import Scores, by_path
from total_recall_hook.commands import options
from total_recall_hook.config.settings import LOCAL
from total_recall_hook.errors import RecallError
from total_recall_hook.files import is_within
from total_recall_hook.pipeline.comparison_log import update_log
from total_recall_hook.pipeline.following import tidy
from total_recall_hook.pipeline.generated_files import GeneratedFiles, editing
from total_recall_hook.pipeline.lint import report_on_scores
from total_recall_hook.pipeline.project import Project
from total_recall_hook.pipeline.readers import Readers
from total_recall_hook.pipeline.saving import save
from total_recall_hook.pipeline.scoring import ScoringRun
from total_recall_hook.reports.json_report import report_json
from total_recall_hook.reports.report import Report
from total_recall_hook.reports.text import show_findings
from total_recall_hook.store.comparisons import COMPARISONS_PATH
from total_recall_hook.terminal import count, say, say_json, tell

EXAMPLES = """
total-recall seed
total-recall seed .claude/rules --force
total-recall seed --models haiku --batch
"""


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("path", nargs="?", metavar="PATH", help="only this file or folder")
    options.add_models(parser)
    parser.add_argument("--force", "--rescan", action="store_true", help="study current files too")
    parser.add_argument("--batch", action="store_true", help="use the Message Batches API: slow, half price")
    options.add_dry_run(parser)
    options.add_format(parser)


def run(args: Namespace) -> int:
    project = Project.tracked()
    if not project.config.store:
        tell("There is nothing to seed, because the config says `store: false`.")
        if args.format == "json":
            say_json(report_json(Report()) | {"dropped": []})
        return 0
    generated = GeneratedFiles(project)
    gate = Gate(project.config, generated.baseline, args.models)
    if args.batch and gate.readers == (LOCAL,) and not gate.second_opinion:
        raise RecallError("--batch is for Claude readers. Add --models haiku, or leave it out.")
    folder = project.resolve(args.path) if args.path else "."
    within = None if folder == "." else {path for path in project.tree.paths if is_within(path, folder)}
    documents, unreadable = project.load(project.kept(generated.store, within))

    with ScoringRun(Readers(project, batch=args.batch, refresh=args.force)) as scoring:
        private = project.unstorable(document.path for document in documents)
        documents = [document for document in documents if document.path not in private]
        if args.dry_run:
            tidy(project, generated, documents, folder)
            return options.dry_run(args, scoring, generated.store, documents, gate, force=args.force)
        with editing(project) as generated:
            dropped = tidy(project, generated, documents, folder)
        with suppress(RecallError):  # A damaged log is for `compare` to report.
            generated.written += [COMPARISONS_PATH] * update_log(project)
        results = save(
            project, scoring.fill(generated.store, documents, gate, force=args.force), generated.written
        )
        scored = by_path(sorted((result.document for result in results), key=lambda document: document.path))
        gate = Gate(project.config, GeneratedFiles(project).baseline, args.models)
        scores = Scores(gate, generated.store, scored, unreadable | scoring.refused)
        report = report_on_scores(project, scores, ["unreadable"])
        if args.format == "json":
            say_json(report_json(report) | {"dropped": dropped})
        else:
            show_findings(report.findings)
            say(_summary(report, len(documents), len(dropped), len(private)))
        return 2 if scoring.failures else int(report.failed)


def _summary(report: Report, found: int, dropped: int, private: int) -> str:
    if not (found or dropped or private or report.findings):
        return "Found no rule or doc files in git's index. `git add` them first."
    flagged = {verdict.path for verdict in report.files if verdict.status.flagged and not verdict.known}
    parts = (
        f"Studied {len({verdict.path for verdict in report.files})} of {count(found, 'file')}.",
        dropped and f"Dropped {count(dropped, 'deleted, untracked or excluded file')}.",
        private and f"Left out {count(private, 'encrypted file')}.",
        flagged and f"{len(flagged)} below threshold: `total-recall check` says why.",
    )
    return " ".join(part for part in parts if part)
