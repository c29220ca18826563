"""What `scan` and `seed` do: score files, and write the results to the store."""

import time
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from total_recall_hook.checks.gate import Gate, Scores, by_path
from total_recall_hook.errors import RecallError
from total_recall_hook.files import is_within
from total_recall_hook.pipeline.baseline import put_result, tighten
from total_recall_hook.pipeline.comparison_log import update_log
from total_recall_hook.pipeline.following import follow_missed_changes
from total_recall_hook.pipeline.generated_files import GeneratedFiles, editing, tell_what_to_stage
from total_recall_hook.pipeline.lint import report_on_scores
from total_recall_hook.pipeline.previous import PreviousVersions
from total_recall_hook.pipeline.project import Project
from total_recall_hook.pipeline.scoring import Scored, ScoringRun
from total_recall_hook.reports.report import Report
from total_recall_hook.store.comparisons import COMPARISONS_PATH
from total_recall_hook.terminal import shell_paths, tell

_MIN_SAVE_INTERVAL = 2.0
"""The shortest time between two writes of the store."""
_SCORING_TO_SAVING_RATIO = 25
"""Scoring goes on for this many times as long as a write took, so a large store is saved less often."""


class Seeded(NamedTuple):
    report: Report
    found: int
    """How many files should have an entry."""
    private: int
    """How many were left out, because they are encrypted."""
    dropped: list[str]


def scan(
    project: Project,
    scoring: ScoringRun,
    paths: Sequence[str],
    models: Sequence[str] | None,
    *,
    dry_run: bool,
) -> Report:
    """Score the named files whether or not they have changed, store the results, and judge them."""
    documents, unreadable = project.load_named(paths)
    generated = GeneratedFiles(project)
    store, gate = generated.store, Gate(project.config, generated.baseline, models)
    if dry_run:
        return scoring.dry_run(store, documents, gate, force=True)
    save(project, scoring.fill(store, documents, gate, force=True))
    gate.baseline = GeneratedFiles(project).baseline  # Saving may have tightened it.
    unreadable |= scoring.refused
    report = report_on_scores(project, Scores(gate, store, by_path(documents), unreadable, named=unreadable))
    return replace(report, unread=scoring.unread)


def seed(
    project: Project,
    scoring: ScoringRun,
    folder: str,
    models: Sequence[str] | None,
    *,
    force: bool,
    dry_run: bool,
) -> Seeded:
    """Score a folder's files whose entries are missing or stale, and drop the entries of deleted files."""
    generated = GeneratedFiles(project)
    gate = Gate(project.config, generated.baseline, models)
    within = None if folder == "." else {path for path in project.tree.paths if is_within(path, folder)}
    documents, unreadable = project.load(project.indexed_files(generated.store, within))
    private = project.unstorable(document.path for document in documents)
    documents = [document for document in documents if document.path not in private]
    if dry_run:
        dropped = follow_missed_changes(project, generated, documents, folder)
        report = scoring.dry_run(generated.store, documents, gate, force=force)
        return Seeded(report, len(documents), len(private), dropped)

    with editing(project) as generated:
        dropped = follow_missed_changes(project, generated, documents, folder)
    with suppress(RecallError):  # A damaged log is for `compare` to report.
        if update_log(project):
            generated.written.append(COMPARISONS_PATH)
    results = save(project, scoring.fill(generated.store, documents, gate, force=force), generated.written)
    gate.baseline = GeneratedFiles(project).baseline  # Saving may have tightened it.
    scored = by_path(sorted((result.document for result in results), key=lambda document: document.path))
    scores = Scores(gate, generated.store, scored, unreadable | scoring.refused)
    report = replace(report_on_scores(project, scores, ["unreadable"]), unread=scoring.unread)
    return Seeded(report, len(documents), len(private), dropped)


def save(
    project: Project, results: Iterable[Scored], written: Iterable[str] = (), *, quiet: bool = False
) -> list[Scored]:
    """Write results to the store as they come, so that a run that is cut short keeps what it finished.

    Then say what to stage, including the files already `written`. `quiet` is for a caller that stages them.
    """
    if not project.config.store:
        finished = list(results)
        tell("Nothing was stored, because the config says `store: false`.")
        return finished
    finished, saved, changed = [], 0, set(written)
    due = time.monotonic() + _MIN_SAVE_INTERVAL
    try:
        for scored in results:
            finished.append(scored)
            started = time.monotonic()
            if started > due:
                changed.update(_write(project, finished[saved:]))
                saved, now = len(finished), time.monotonic()
                due = now + max(_MIN_SAVE_INTERVAL, (now - started) * _SCORING_TO_SAVING_RATIO)
    finally:
        if finished[saved:]:
            changed.update(_write(project, finished[saved:]))
        if not quiet:
            tell_what_to_stage(project, changed)
    paths = {scored.document.path for scored in finished}
    private = sorted(project.unstorable(paths))
    if private and not quiet:
        tell(f"Stored nothing about {', '.join(private)}, since git encrypts or ignores that text.")
    if outside := sorted(path for path in paths.difference(private) if _is_outside(project, path)):
        more = f" and {len(outside) - 1} more" if len(outside) > 1 else ""
        forget = f"total-recall forget {shell_paths(*outside)}"
        tell(f"{outside[0]}{more}: untracked or excluded. `{forget}` keeps the entry out of git.")
    return finished


def _write(project: Project, results: list[Scored]) -> list[str]:
    with editing(project) as generated:  # Read afresh: another run may have written in the meantime.
        # A first seed has no earlier scorer's results to migrate the baseline from.
        previous = PreviousVersions(project, generated) if generated.store.entries else None
        gate = Gate(project.config, generated.baseline, history=previous)
        for scored in results:
            put_result(gate, generated.store, *scored)
        tighten(gate, [scored.document for scored in results], generated.store)
    return generated.written


def _is_outside(project: Project, path: str) -> bool:
    return path not in project.repo.entries or project.discovery.excludes(path)
