"""Bring the generated files up to date for the commit in progress, in memory, and judge that commit."""

from dataclasses import dataclass, field

from total_recall_hook.checks.engine import Engine
from total_recall_hook.checks.focus.gate import Gate
from total_recall_hook.checks.focus.ratchet import loosen, tighten
from total_recall_hook.checks.focus.upgrade import rescale
from total_recall_hook.checks.report import Report
from total_recall_hook.checks.view import View
from total_recall_hook.config.settings import CONFIG_PATH
from total_recall_hook.documents.document import Document
from total_recall_hook.errors import RecallError
from total_recall_hook.git.changes import Changes
from total_recall_hook.git.staging import Update
from total_recall_hook.hook.conflicts import follow_resolutions
from total_recall_hook.hook.news import News
from total_recall_hook.hook.triage import needs_study, tidying
from total_recall_hook.hook.unstaged import forget_unstaged
from total_recall_hook.store.baseline import Baseline
from total_recall_hook.store.index import INDEX_PATH
from total_recall_hook.store.triggers import STORE_PATH
from total_recall_hook.study.study import Study
from total_recall_hook.workspace.ledger import Ledger
from total_recall_hook.workspace.past import Past, store_at
from total_recall_hook.workspace.project import Project


@dataclass
class Outcome:
    report: Report = field(default_factory=Report)
    updates: list[Update] = field(default_factory=list)
    unchanged: list[Update] = field(default_factory=list)
    triggers: dict[str, str] = field(default_factory=dict)
    """Those that are new or have changed, by path."""
    resolved: bool = False
    newly_covered: int = 0
    """Files that a change to the config has left without an entry."""
    judged: list[Document] = field(default_factory=list)


def plan_commit(project: Project, ledger: Ledger, changes: Changes, study: Study) -> Outcome:
    concerned = needs_study(project, ledger, changes)
    outcome = _study(project, ledger, changes, study) if concerned else Outcome()
    engine = Engine(View(project.discovery, changes, outcome.judged), lambda: _baseline(ledger))
    engine.view.committing = True
    outcome.report.findings = engine.news([*outcome.report.findings, *engine.find()])
    outcome.updates = outcome.updates or tidying(project, ledger, changes)
    return outcome


def _study(project: Project, ledger: Ledger, changes: Changes, study: Study) -> Outcome:
    store = ledger.store
    undone = len(changes.parents) == 1 and forget_unstaged(project, ledger, changes)
    _follow_renames(project, ledger, changes)
    if ledger.real_path(STORE_PATH) in changes.paths:
        follow_resolutions(project, ledger)
    if CONFIG_PATH in changes.paths:
        ledger.drop(list(filter(project.discovery.excludes, {*store.entries, *ledger.baseline.entries})))
    documents, unreadable = project.load(project.kept(store, changes.changed | changes.merged))
    past = Past(project, ledger, changes)
    if len(changes.parents) > 1 and project.config.store:
        for parent in changes.parents:  # In case a conflict was settled by taking one side whole.
            store.borrow(store_at(project, parent), documents)

    # Every changed file is judged, rescanned or not. What a merge takes whole from a parent is not.
    gated = project.kept(store, changes.changed)
    judged = [document for document in documents if document.path in gated]
    gate = Gate(project.config, ledger.baseline, history=past)
    studied = {
        s.document.path for s in study.fill(store, documents if project.config.store else judged, gate)
    }
    if project.config.store:
        tighten(gate, documents, store)
    for document in judged:
        rescale(gate, document, store)
    news = News(project, changes, past, gate, store, study.readers)
    fallen = list(filter(news.fell_innocently, judged))
    for document in fallen:
        loosen(gate, document, store)
    refused = [finding for finding in (*unreadable, *study.refused.values()) if finding.path in gated]
    report = Report(findings=[*news.findings(judged), *refused])
    # With `store: false` the hook stages nothing, unless `lint` would otherwise fail what it lets through.
    writes = project.config.store or fallen or undone
    updates = ledger.updates(untracked_too=bool(documents)) if writes else []
    if [update.path for update in updates] == [ledger.real_path(INDEX_PATH)] and not documents:
        updates = [] if ledger.index_is_current() else updates  # Older keys wait for a change to the store.
    stored = studied if project.config.store else ()
    triggers = {d.path: phrase for d in judged if d.path in stored and (phrase := news.trigger(d))}
    covered = project.discovery.find() if project.config.store and CONFIG_PATH in changes.paths else {}
    unscored = {path for path in covered if not store.readers(path)}
    lacking, _ = project.load({path: covered[path] for path in unscored - project.unstorable(unscored)})
    unchanged = ledger.unchanged(updates) if updates else []
    return Outcome(report, updates, unchanged, triggers, bool(ledger.resolved), len(lacking), judged)


def _baseline(ledger: Ledger) -> Baseline:
    """A damaged one stops only the commits that need its scores."""
    try:
        return ledger.baseline
    except RecallError:
        return Baseline()


def _follow_renames(project: Project, ledger: Ledger, changes: Changes) -> None:
    """An entry follows its file, unless the file has left the places where we look."""
    gone = {path for path in changes.paths if project.is_orphan(path)}
    found = project.discovery.kind
    moves = {
        new: old
        for new, old in changes.renamed.items()
        if old in gone and new not in gone and (found(new) or not found(old))
    }
    ledger.move(moves)
    ledger.drop(gone)
