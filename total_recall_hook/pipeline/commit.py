"""What the hook does in a commit: score the changed files, run the checks, and stage the generated files.

Most commits never get here, since `fast_path.has_work` finds that they concern no rule.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from total_recall_hook.agents.kinds import is_instruction
from total_recall_hook.checks import engine
from total_recall_hook.checks.finding import Finding, Severity
from total_recall_hook.checks.gate import Gate, Scores, by_path
from total_recall_hook.checks.registry import CHECKS, codes_for, codes_for_commit
from total_recall_hook.checks.view import View
from total_recall_hook.config.settings import Config
from total_recall_hook.errors import RecallError
from total_recall_hook.git.changes import Changes
from total_recall_hook.git.staging import UnstagedWorkError, write_and_stage
from total_recall_hook.markdown.document import Document
from total_recall_hook.pipeline import baseline
from total_recall_hook.pipeline.fast_path import COVERAGE_FILES, cleanup, needs_scoring
from total_recall_hook.pipeline.following import follow_commit, undo_unstaged
from total_recall_hook.pipeline.generated_files import GeneratedFiles, locked, tell_of_purge
from total_recall_hook.pipeline.previous import PreviousVersions
from total_recall_hook.pipeline.project import Project
from total_recall_hook.pipeline.scoring import Readers, ScoringRun
from total_recall_hook.reports.items import ItemPrinter
from total_recall_hook.store.index import INDEX_PATH
from total_recall_hook.store.triggers import STORE_PATH, Store
from total_recall_hook.terminal import count, say, tell


@dataclass
class _ScoredCommit:
    scores: Scores | None = None
    """It is None if the commit touches nothing that has an entry."""
    is_writing: bool = False
    """Whether the generated files are to be brought up to date."""
    has_documents: bool = False
    """Whether the commit has a file that needs an entry. A store that git lacks is then staged too."""
    new_triggers: set[str] = field(default_factory=set)
    """The instruction files whose trigger is new."""


def run(project: Project, generated: GeneratedFiles, changes: Changes) -> int:
    """Check the commit in progress, and return the hook's exit status. `project` has the staged text."""
    scoring = ScoringRun(Readers(project, deadline=project.config.claude.deadline), quiet=True)
    last_line = ""
    try:
        status, last_line = _score_check_and_stage(project, generated, changes, scoring)
    finally:  # What was paid for is reported even after an error.
        if line := " ".join(filter(None, (last_line, scoring.readers.bill()))):
            tell(line)
    return status


def _score_check_and_stage(
    project: Project, generated: GeneratedFiles, changes: Changes, scoring: ScoringRun
) -> tuple[int, str]:
    """Return the exit status, and the line to end with."""
    # Score the changed files, and bring the generated files up to date in memory.
    is_due = needs_scoring(project, generated, changes)
    scored = _score(project, generated, changes, scoring) if is_due else _ScoredCommit()

    # Report what this commit caused. A stopped commit writes nothing, so it leaves nothing to clear away.
    findings = _check(project, generated, changes, scored.scores)
    _show(findings, project.config)
    for line in scoring.failure_lines():
        tell(line)
    if errors := [finding for finding in findings if finding.severity is Severity.ERROR]:
        return 1, f"Commit stopped. {_how_to_fix(errors)}"
    if scoring.failures and project.config.on_reader_error == "fail":
        return 2, "Commit stopped, because the config says `on_reader_error: fail`."

    # Write the generated files, and add them to the commit.
    updates = generated.updates(untracked_too=scored.has_documents) if scored.is_writing else []
    if updates := updates or cleanup(project, generated, changes):
        try:
            with locked(project):
                write_and_stage(project.repo, updates, generated.unchanged())
        except UnstagedWorkError as error:
            return 1, str(error)
        tell_of_purge(generated.purged)

    if scoring.failures:
        return 0, "The commit goes ahead. What was not read stays stale until `total-recall seed`."
    may_cover_more = is_due and not changes.paths.isdisjoint(COVERAGE_FILES)
    if may_cover_more and (unscored := _count_unscored(project, generated)):
        return 0, f"The config covers {count(unscored, 'file')} with no entry. Run `total-recall seed`."
    return 0, _what_was_staged(generated, changes, scored.new_triggers) if updates else ""


def _score(
    project: Project, generated: GeneratedFiles, changes: Changes, scoring: ScoringRun
) -> _ScoredCommit:
    # Make the entries match the commit's paths.
    store, keeps_store = generated.store, project.config.store
    is_baseline_undone = len(changes.parents) == 1 and undo_unstaged(project, generated, changes)
    follow_commit(project, generated, changes)

    # Load the changed files. In a merge, one that comes whole from a parent gets an entry, but is not judged.
    documents, unreadable = project.load(project.indexed_files(store, changes.changed | changes.merged))
    judged_paths = project.indexed_files(store, changes.changed)
    judged = [document for document in documents if document.path in judged_paths]
    previous = PreviousVersions(project, generated, changes, scoring.free_result)
    if len(changes.parents) > 1:  # A conflict in the store may have been resolved by taking one side.
        for parent_store in previous.stores:
            store.borrow(parent_store, documents)

    # Score those whose entries are missing or stale.
    gate = Gate(project.config, generated.baseline, history=previous)
    results = scoring.fill(store, documents if keeps_store else judged, gate)
    rescored = {result.document.path for result in results}

    # The baseline follows a file that improves, and one whose score dropped with no new subject.
    if keeps_store:
        baseline.tighten(gate, documents, store)
    is_baseline_lowered = baseline.lower(gate, previous, judged, store)

    refused = {path: error for path, error in (unreadable | scoring.refused).items() if path in judged_paths}
    stored = [d for d in judged if keeps_store and d.path in rescored and is_instruction(d.path, d.kind)]
    return _ScoredCommit(
        Scores(gate, store, by_path(judged), refused),
        # With `store: false` the hook stages nothing, unless `lint` would then fail what it let through.
        is_writing=keeps_store or is_baseline_lowered or is_baseline_undone,
        has_documents=bool(documents),
        new_triggers={d.path for d in stored if _has_new_trigger(gate, previous, changes, d, store)},
    )


def _check(
    project: Project, generated: GeneratedFiles, changes: Changes, scores: Scores | None
) -> list[Finding]:
    view = View.of(project.discovery, scores.documents.values() if scores else ())
    view = replace(view, change=changes, committing=True, scores=scores)
    with suppress(RecallError):  # A damaged baseline stops only the commits that need its scores.
        view = replace(view, baseline=generated.baseline)
    on_scores = [code for code in codes_for("hook") if CHECKS[code].needs_scores]
    return engine.run(view, [*on_scores, *codes_for_commit(changes, project.discovery)])


def _show(findings: Sequence[Finding], config: Config) -> None:
    """Print the findings that the hook shows, and say how to list the rest and what `--fix` repairs."""
    printer = ItemPrinter(config=config)
    findings = [finding for finding in findings if not printer.hides(finding)]
    printer.show(findings)
    if printer.left_out:
        say(f"  `total-recall lint --verbose` lists {count(printer.left_out, 'more place')}.")
    fixable = sum(finding.fixable for finding in findings)
    if 0 < fixable < len(findings):
        say(f"  `total-recall lint --fix` updates {fixable:,} of these.")
    elif fixable:
        pronoun = {1: "it", 2: "both"}.get(fixable, "them")
        say(f"  `total-recall lint --fix` updates {pronoun}.")


def _has_new_trigger(
    gate: Gate, previous: PreviousVersions, changes: Changes, document: Document, store: Store
) -> bool:
    """Return whether the trigger is new. Files in the baseline do not count, as theirs often change."""
    reader = gate.readers[0]
    result = store.current(document, reader)
    if not (result and result.phrase) or document.path in gate.baseline.entries:
        return False
    paths = (document.path, changes.renamed.get(document.path, document.path))
    before = (parent.get(path, reader) for parent in previous.stores for path in paths)
    return not any(old and old.trigger_terms == result.trigger_terms for old in before)


def _count_unscored(project: Project, generated: GeneratedFiles) -> int:
    """Return how many readable files should have an entry, and have none."""
    covered = project.discovery.find() if project.config.store else {}
    unscored = {path for path in covered if not generated.store.readers(path)}
    return len(project.load_stored(unscored - project.unstorable(unscored)))


def _how_to_fix(errors: Sequence[Finding]) -> str:
    """Say how to fix the errors. The reader is often an agent, which would take any offer to silence them."""
    if all(error.fixable for error in errors):
        return "Run `total-recall lint --fix`, stage what it changes, and commit again."
    first = next(error for error in errors if not error.fixable)
    fix = first.fix or CHECKS[first.code].help
    if len(errors) == 1:
        return f"Fix {first.path}:{first.line} and commit again. {fix}"
    return f"Fix the {len(errors):,} errors and commit again, starting at {first.path}:{first.line}. {fix}"


def _what_was_staged(generated: GeneratedFiles, changes: Changes, new_triggers: set[str]) -> str:
    if generated.resolved:
        return "Resolved the conflict in the generated files, keeping both sides' entries."
    if written := new_triggers & generated.store.entries.keys():  # A private file's entry is not written.
        return f"Updated {count(len(written), 'trigger')} in {STORE_PATH}."
    if not changes.paths:
        return f"Rebuilt and staged {INDEX_PATH}. If git found nothing to commit, commit again."
    if changes.paths == {INDEX_PATH}:
        return f"{INDEX_PATH} is built from {STORE_PATH}, so its edit was undone and the commit may be empty."
    return ""
