"""What `lint` and `check` do: load the files, score them or look up their scores, and run the checks."""

from collections import ChainMap, deque
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import groupby

from total_recall_hook.agents.kinds import is_instruction
from total_recall_hook.checks import engine
from total_recall_hook.checks.focus import exempting_generated
from total_recall_hook.checks.gate import Gate, Scores, by_path
from total_recall_hook.checks.registry import CHECKS, codes_for
from total_recall_hook.checks.store_state import needing_no_entry
from total_recall_hook.checks.view import View
from total_recall_hook.config.settings import LOCAL, Kind
from total_recall_hook.errors import RecallError
from total_recall_hook.git.changes import Changes, changes_since
from total_recall_hook.markdown.document import Document
from total_recall_hook.pipeline.generated_files import GeneratedFiles
from total_recall_hook.pipeline.previous import PreviousVersions
from total_recall_hook.pipeline.project import Project
from total_recall_hook.pipeline.scoring import ScoringRun
from total_recall_hook.reports.report import Report
from total_recall_hook.store.triggers import Store
from total_recall_hook.terminal import tell

_PER_FILE = ("unfocused", "unreadable")
"""The checks whose findings can be shown as soon as their file is scored."""


def lint(
    project: Project,
    scoring: ScoringRun,
    paths: Sequence[str],
    *,
    since: str | None,
    models: Sequence[str] | None,
    dry_run: bool,
    show: Callable[[Report, Document | None], None] | None,
) -> Report:
    """Score the files and run every check. `show` gets each part of the report as soon as it is known."""
    # Choose the files, and load them.
    kinds, generated = project.select(paths), GeneratedFiles(project)
    if not kinds:
        tell("Found no rule or doc files. Name one, or add patterns under `include` in .total-recall.yaml.")
    selected = set(kinds) if paths else None
    changes = changes_since(project.repo, since) if since is not None else None
    if changes:
        changed = changes.changed | project.discovery.find(changes.changed).keys()
        kinds = {path: kind for path, kind in kinds.items() if path in changed}
        generated.baseline.move(changes.renamed)
    documents, unreadable = project.load(kinds)

    # Take only Claude's results from the store, so that CI neither pays again nor needs a key for them.
    gate = Gate(project.config, generated.baseline, models, PreviousVersions(project, generated, changes))
    store = Store()
    if paid := [reader for reader in (*gate.readers, gate.second_opinion) if reader and reader != LOCAL]:
        store.borrow(generated.store, documents, paid)
    if dry_run:
        return scoring.dry_run(store, documents, gate, force=False)

    # Run the checks that need no score, the most important first.
    named = set(map(project.resolve, paths))
    scores = Scores(gate, store, by_path(documents), ChainMap(unreadable, scoring.refused), named)
    view = replace(view_of(project, scores, changes), paths=selected)
    on_scores = [code for code in codes_for("lint") if CHECKS[code].needs_scores]
    on_text = [code for code in codes_for("lint") if code not in on_scores]
    findings = []
    for _, codes in groupby(on_text, lambda code: CHECKS[code].find):
        part = Report(findings=engine.run(view, list(codes)))
        findings += part.findings
        if show:
            show(part, None)

    # Score the files. That fills `store` and `scoring.refused`, and the view sees both as they grow.
    for path in _score_in_order(scoring, scores, kinds):
        if show:
            show(_report(replace(view, paths=[path]), _PER_FILE), scores.documents.get(path))
    if changes:
        _add_possible_duplicates(project, scoring, gate.readers[0], store, generated.store)

    report = _report(view, on_scores)
    return replace(report, findings=findings + report.findings, unread=scoring.unread)


def check(project: Project, since: str | None) -> Report:
    """Judge the stored scores, find where the store is behind the files, and run the checks with no model."""
    if not project.config.store:
        raise RecallError("There is nothing stored to check with `store: false`. Run `total-recall lint`.")
    changes = changes_since(project.repo, since) if since is not None else None
    generated = GeneratedFiles(project)
    previous = PreviousVersions(project, generated, changes) if changes else None
    documents, unreadable = project.load(
        project.indexed_files(generated.store, changes.paths if changes else None)
    )
    gate = Gate(project.config, generated.baseline, history=previous)
    scores = Scores(gate, generated.store, by_path(documents), unreadable, is_committed_store=True)
    view = view_of(project, scores, changes)
    return replace(_report(view, codes_for("check")), read=view.once(needing_no_entry))


def report_on_scores(project: Project, scores: Scores, codes: Collection[str] = ()) -> Report:
    """Return the report of a command that only scores files, from `codes` or from all checks on scores."""
    return _report(view_of(project, scores), codes or codes_for("scan"))


def view_of(project: Project, scores: Scores, changes: Changes | None = None) -> View:
    view = View.of(project.discovery, scores.documents.values())
    return replace(view, change=changes, scores=scores, baseline=scores.gate.baseline)


def _report(view: View, codes: Collection[str]) -> Report:
    """Run some checks, and return their findings with the verdicts on the view's files."""
    assert view.scores
    verdicts = [exempting_generated(view, verdict) for verdict in view.scores.verdicts(view.paths)]
    return Report(verdicts, engine.run(view, codes), root=view.tree.root)


def _score_in_order(scoring: ScoringRun, scores: Scores, kinds: Mapping[str, Kind]) -> Iterator[str]:
    """Score the files, and yield each path when its readers are done, in an order that timing cannot change.

    Instruction files get all their readers, and their second opinions, before any other file gets one.
    """
    documents, gate, store = scores.documents, scores.gate, scores.store

    def is_done(path: str) -> bool:
        if path in scores.unreadable:
            return True
        return not any(due for _, due in scoring.plan(store, [documents[path]], gate))

    paths = sorted(kinds, key=lambda path: (list(Kind).index(kinds[path]), path))
    for instructions in (True, False):
        waiting = deque(path for path in paths if is_instruction(path, kinds[path]) == instructions)
        for _ in scoring.fill(store, [documents[path] for path in waiting if path in documents], gate):
            while waiting and is_done(waiting[0]):
                yield waiting.popleft()
        yield from waiting


def _add_possible_duplicates(
    project: Project, scoring: ScoringRun, reader: str, store: Store, stored: Store
) -> None:
    """Add to `store` the unchanged rules that may share a trigger with a changed one. Nothing is paid for.

    The local reader takes a trigger from the text, so a file with no entry is scored if it has the words.
    """
    wanted = {_terms(store, path, reader) for path in store.entries} - {frozenset()}
    if not wanted:
        return
    rules = {path for path, kind in project.indexed_files(stored).items() if kind is Kind.RULE}
    others = rules - store.entries.keys()
    alike = {path for path in others if _terms(stored, path, reader) in wanted}
    unknown = {path for path in others if reader == LOCAL and not stored.get(path, reader)}
    documents = project.load_stored(sorted(alike | unknown)).values()
    if reader != LOCAL:
        store.borrow(stored, documents, [reader])
        return
    possible = [d for d in documents if d.path in alike or _has_words(d.text.lower(), wanted)]
    for document, _, result in ScoringRun(scoring.readers, quiet=True).read(LOCAL, possible):
        store.put(document.path, LOCAL, result)


def _terms(store: Store, path: str, reader: str) -> frozenset[str]:
    result = store.get(path, reader)
    return result.trigger_terms if result else frozenset()


def _has_words(text: str, triggers: Iterable[frozenset[str]]) -> bool:
    """Return whether the text has all of some trigger's terms. "query" has to match "queries" too."""
    return any(all(term.removesuffix("y") in text for term in trigger) for trigger in triggers)
