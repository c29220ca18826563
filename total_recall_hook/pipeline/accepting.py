"""Update the baseline as a whole, for `baseline` and `init`."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from total_recall_hook.audit.accepted import conflicts_to_keep, stale_claims_to_keep
from total_recall_hook.audit.readings import ReadingCache
from total_recall_hook.checks import engine
from total_recall_hook.checks.accepted import accepted, by_file, publishable
from total_recall_hook.checks.finding import Finding, Severity
from total_recall_hook.checks.gate import Gate, Scores, by_path
from total_recall_hook.checks.registry import CHECKS, codes_for
from total_recall_hook.checks.view import View
from total_recall_hook.config.settings import LOCAL
from total_recall_hook.markdown.document import Document
from total_recall_hook.pipeline.baseline import add_flagged, put_result, tighten
from total_recall_hook.pipeline.generated_files import GeneratedFiles, editing
from total_recall_hook.pipeline.lint import view_of
from total_recall_hook.pipeline.previous import PreviousVersions
from total_recall_hook.pipeline.project import Project
from total_recall_hook.pipeline.scoring import Readers, ScoringRun
from total_recall_hook.resonance import scorer
from total_recall_hook.snapshots.privacy import withheld
from total_recall_hook.store.baseline import BASELINE_PATH, Baseline
from total_recall_hook.store.triggers import Store
from total_recall_hook.terminal import tell


def update_baseline(project: Project, *, accept: bool, reset: bool) -> GeneratedFiles | None:
    """Drop what is fixed. With `accept`, add today's findings, and with `reset`, hold nothing else.

    Return None, and change nothing, if a reader failed.
    """
    before, adding = GeneratedFiles(project), accept or reset
    before.require_listing()
    store, listed = before.store, set(before.baseline.entries)
    # The store is not written here, so only with no store may the baseline move to a new scorer's scale.
    previous = PreviousVersions(project, before) if before.is_storeless else None

    # Score and check the files, before taking the lock.
    with_findings = adding or bool(before.baseline.findings)
    kinds = project.indexed_files(store, None if with_findings else listed)
    documents, _ = project.load(kinds)
    # Of the unlisted files only the triggers are needed, and a store has those.
    needed = [d for d in documents if adding or not project.config.store or d.path in listed]
    with ScoringRun(Readers(project)) as scoring:
        results = list(scoring.fill(store, needed, Gate(project.config, before.baseline)))
        rescored = _rescored(scoring, store, documents) if with_findings else None
    if scoring.failures:
        return None
    findings = acceptable_findings(project, store, documents) if with_findings else []
    if rescored:
        findings += acceptable_findings(project, rescored, documents, ["duplicate-trigger"])

    with editing(project) as generated:
        baseline = generated.baseline
        gate = Gate(project.config, baseline, history=previous)
        for scored in results:
            put_result(gate, store, *scored)
        if reset:
            baseline.entries.clear()
        if adding:
            add_flagged(gate, documents, store)
        else:
            tighten(gate, documents, store)
            for path in baseline.entries.keys() - kinds.keys():
                del baseline.entries[path]
        if adding or generated.original(BASELINE_PATH):
            baseline.mark(scorer_to_record(project, before))
        _update_findings(project, baseline, findings, adding=adding)
    private = withheld(project.tree, (d.path for d in documents if adding and d.encrypted), [BASELINE_PATH])
    if private:
        tell(f"The baseline is not encrypted, so it takes nothing from {', '.join(sorted(private))}.")
    return generated


def acceptable_findings(
    project: Project, store: Store, documents: Sequence[Document], codes: Sequence[str] = ()
) -> list[Finding]:
    """Return today's findings of the kinds that a baseline holds by fingerprint, or of some of them."""
    view = view_of(project, Scores(Gate(project.config, Baseline()), store, by_path(documents), {}))
    codes = codes or [code for code in codes_for("lint") if CHECKS[code].can_be_baselined]
    return publishable(project.tree, engine.run(view, codes))


def worth_accepting(findings: Iterable[Finding]) -> list[Finding]:
    """Leave out the notes, which fail nothing and would only lengthen the baseline."""
    return [finding for finding in findings if finding.severity is not Severity.NOTE]


def _rescored(scoring: ScoringRun, store: Store, documents: Sequence[Document]) -> Store | None:
    """Return today's local results, which `lint` uses, if the store has some from an older scorer."""
    stored = [result for document in documents if (result := store.current(document, LOCAL))]
    if not stored or {result.scorer for result in stored} == {scorer(scoring.readers.get(LOCAL).version)}:
        return None
    rescored = Store()
    for document, reader, result in scoring.read(LOCAL, documents):
        rescored.put(document.path, reader, result)
    return rescored


def scorer_to_record(project: Project, generated: GeneratedFiles) -> str | None:
    """Return the version of the local scorer, if the baseline has to name it because there is no store."""
    if LOCAL not in project.config.readers or not generated.is_storeless:
        return None
    return scorer(Readers(project).get(LOCAL).version)


def _update_findings(
    project: Project, baseline: Baseline, findings: Sequence[Finding], *, adding: bool
) -> None:
    view, cache = replace(View.of(project.discovery), baseline=baseline), ReadingCache(project.state_dir)
    held = [
        *accepted(findings, baseline, project.tree.paths),
        *stale_claims_to_keep(view, cache, adding=adding),
    ]
    table = by_file([*held, *worth_accepting(findings)] if adding else held)
    if baseline.findings and project.repo.is_shallow:  # A shallow clone finds less, so it drops nothing.
        for path, own in baseline.findings.items():
            table.setdefault(path, {}).update(own)
    for path, own in conflicts_to_keep(view, cache, adding=adding).items():
        table.setdefault(path, {}).update(own)
    baseline.accept(table)
