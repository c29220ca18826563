"""The whole report on some files, from a store that has been filled for them or read from disk."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from total_recall_hook.checks import store_state
from total_recall_hook.checks.accepted import publishable
from total_recall_hook.checks.duplicate_trigger import duplicate_triggers, twins
from total_recall_hook.checks.engine import Engine
from total_recall_hook.checks.finding import Finding, Severity
from total_recall_hook.checks.focus.findings import judge
from total_recall_hook.checks.focus.gate import Gate
from total_recall_hook.checks.registry import CHECKS
from total_recall_hook.checks.report import Report
from total_recall_hook.checks.view import View
from total_recall_hook.config.settings import LOCAL
from total_recall_hook.documents.document import Document
from total_recall_hook.documents.privacy import behind_unknown_filter
from total_recall_hook.errors import RecallError
from total_recall_hook.git.changes import Changes, changes_since
from total_recall_hook.resonance.scoring import Result
from total_recall_hook.store.baseline import Baseline
from total_recall_hook.store.triggers import Store
from total_recall_hook.workspace.ledger import Ledger
from total_recall_hook.workspace.past import Past
from total_recall_hook.workspace.project import Project


def engine_for(
    project: Project, ledger: Ledger, change: Changes | None = None, loaded: Iterable[Document] = ()
) -> Engine:
    return Engine(View(project.discovery, change, loaded), lambda: ledger.baseline)


def review(
    project: Project,
    gate: Gate,
    store: Store,
    documents: Sequence[Document],
    unreadable: Iterable[Finding],
    named: Collection[str] = (),
) -> Report:
    """For a command that only reads files, and runs no other check."""
    report = findings_of_readers(project, gate, store, documents, unreadable, named)
    engine = Engine(View(project.discovery, loaded=documents), lambda: gate.baseline)
    return replace(report, findings=engine.settle(report.findings))


def findings_of_readers(
    project: Project,
    gate: Gate,
    store: Store,
    documents: Sequence[Document],
    unreadable: Iterable[Finding],
    named: Collection[str] = (),
    *,
    quickly: bool = False,
) -> Report:
    """A file that was `named` and cannot be read is an error, whatever its kind."""
    report = replace(judge(gate, documents, store, quickly=quickly), root=project.root)
    report.findings += duplicates(project, gate, store, documents)
    report.findings += [replace(f, severity=Severity.ERROR) if f.path in named else f for f in unreadable]
    return report


def duplicates(project: Project, gate: Gate, store: Store, documents: Sequence[Document]) -> list[Finding]:
    """A duplicate that an earlier release's files and triggers do not show is only advice."""
    results = triggers(project, gate, store)
    findings = list(duplicate_triggers(documents, results, project.config))
    if not findings:
        return findings
    involved = {path for path, others in twins(results).items() if others}
    if gate.readers[0] == LOCAL:
        loaded = {document.path: document for document in documents if document.path in involved}
        for path, document in (project.load_stored(involved - loaded.keys()) | loaded).items():
            older = gate.history.older(document, results[path])
            if older and any(text.digest == document.digest for text in older.texts):
                results[path] = older.result or replace(results[path], phrase="")
    for path in filter(project.is_on_trial, involved):
        del results[path]
    stood = {path for path, others in twins(results).items() if others and not results[path].skipped}
    return [finding if finding.path in stood else replace(finding, advisory=True) for finding in findings]


def triggers(project: Project, gate: Gate, store: Store) -> dict[str, Result]:
    """The first reader's results, for the files that the project has."""
    return {
        path: result
        for path in store.entries
        if path in project.tree.paths and (result := store.get(path, gate.readers[0]))
    }


def check(project: Project, since: str | None = None) -> Report:
    """Judge what is stored, and find where it is behind the files."""
    if not project.config.store:
        raise RecallError("There is nothing stored to check with `store: false`. Run `total-recall lint`.")
    changes = changes_since(project.repo, since) if since is not None else None
    changed = changes.paths if changes else None
    ledger = Ledger(project)
    past = Past(project, ledger, changes) if changes else None
    store, gate = ledger.store, Gate(project.config, ledger.baseline, history=past)
    documents, unreadable = project.load(project.kept(store, changed))
    report = findings_of_readers(project, gate, store, documents, unreadable, quickly=True)
    in_scope = [path for path in store.entries if changed is None or path in changed]
    exposed = project.unstorable(d.path for d in documents if d.encrypted)
    unstored = exposed | behind_unknown_filter(project.tree, {d.path for d in documents}.difference(in_scope))
    report.read |= unstored
    stored = [document for document in documents if document.path not in unstored]
    report.findings += store_state.outdated_entries(stored, store, gate.readers)
    report.findings += map(store_state.exposed, sorted(exposed.intersection(in_scope)))
    for path in filter(project.is_orphan, in_scope):
        kept = ledger.holds_untracked_work(path)
        report.findings.append(store_state.untracked(path) if kept else store_state.orphan(path))
    if not ledger.index_is_current():
        report.findings.append(store_state.outdated_index())
    engine = engine_for(project, ledger, changes, documents)
    report.findings = engine.settle([*report.findings, *engine.find(quickly=True)])
    return report


def acceptable(project: Project, store: Store, documents: Sequence[Document]) -> list[Finding]:
    """Today's findings of the kinds that a baseline holds by fingerprint."""
    engine = Engine(View(project.discovery, loaded=documents), Baseline)
    found = [*duplicates(project, Gate(project.config, Baseline()), store, documents), *engine.find()]
    return publishable(project.tree, [f for f in engine.standing(found) if CHECKS[f.code].acceptable])
