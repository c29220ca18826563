"""What `lint` and `check` do: load the files, score them or look up their scores, and run the checks."""

from collections import ChainMap, deque
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import replace

from total_recall_hook.agents.kinds import is_instruction
from total_recall_hook.checks import engine
from total_recall_hook.checks.gate.gate import Gate
from total_recall_hook.checks.gate.scores import Scores, by_path
from total_recall_hook.checks.registry import codes_for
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
from total_recall_hook.text.words import terms

_PER_FILE = ("unfocused", "unreadable")
"""The checks whose findings can be shown as soon as their file is scored."""


def load(project: Project, paths: Sequence[str], since: str | None, models: Sequence[str] | None) -> View:
    """Return a view of the files that `lint` is to look at. Their scores are yet to be filled in."""
    kinds, generated = project.select(paths), GeneratedFiles(project)
    selected = set(kinds) if paths else None
    changes = changes_since(project.repo, since) if since is not None else None
    if changes:
        changed = changes.changed | project.discovery.find(changes.changed).keys()
        kinds = {path: kind for path, kind in kinds.items() if path in changed}
        generated.baseline.move(changes.renamed)
    documents, unreadable = project.load(kinds)
    gate = Gate(project.config, generated.baseline, models, PreviousVersions(project, generated, changes))
    store = Store()
    if paid := [reader for reader in (*gate.readers, gate.second_opinion) if reader and reader != LOCAL]:
        store.borrow(generated.store, documents, paid)  # So CI neither pays again nor needs a key for them.
    scores = Scores(gate, store, by_path(documents), unreadable, named=set(map(project.resolve, paths)))
    return replace(view_of(project, scores, changes), paths=selected)


def lint(
    project: Project,
    view: View,
    scoring: ScoringRun,
    show_file: Callable[[Report, Document | None], None] | None,
) -> Report:
    """Score the files of a view from `load`, and run every check. `show_file` gets each as it is done."""
    assert view.scores
    scores = replace(view.scores, unreadable=ChainMap(dict(view.scores.unreadable), scoring.refused))
    view = replace(view, scores=scores)
    for path in _score_in_turn(view, scores, scoring):
        if show_file:
            show_file(_report(replace(view, paths=[path]), _PER_FILE), scores.documents.get(path))
    if view.change:
        _add_possible_duplicates(project, scoring, scores.gate.readers[0], scores.store)
    return _report(view, codes_for("lint"))


def check(project: Project, since: str | None = None) -> Report:
    """Judge the stored scores, find where the store is behind the files, and run the checks with no model."""
    if not project.config.store:
        raise RecallError("There is nothing stored to check with `store: false`. Run `total-recall lint`.")
    changes = changes_since(project.repo, since) if since is not None else None
    generated = GeneratedFiles(project)
    previous = PreviousVersions(project, generated, changes) if changes else None
    documents, unreadable = project.load(project.kept(generated.store, changes.paths if changes else None))
    gate = Gate(project.config, generated.baseline, history=previous)
    scores = Scores(gate, generated.store, by_path(documents), unreadable, is_committed_store=True)
    return _report(view_of(project, scores, changes), codes_for("check"))


def report_on_scores(project: Project, scores: Scores, codes: Collection[str] = ()) -> Report:
    """Return the report of a command that only scores files: of all checks on scores, or of `codes`."""
    return _report(view_of(project, scores), codes or codes_for("scan"))


def view_of(project: Project, scores: Scores, changes: Changes | None = None) -> View:
    view = View.of(project.discovery, scores.documents.values())
    return replace(view, change=changes, scores=scores, baseline=scores.gate.baseline)


def _report(view: View, codes: Collection[str]) -> Report:
    """Run some checks, and return their findings with the verdicts on the view's files."""
    scores = view.scores
    verdicts = scores.verdicts(view.paths) if scores else []
    encrypted = {d.path for d in scores.among(view.paths) if d.encrypted} if scores else set()
    return Report(verdicts, engine.run(view, codes), read=encrypted, root=view.tree.root)


def _score_in_turn(view: View, scores: Scores, scoring: ScoringRun) -> Iterator[str]:
    """Yield each path once no reader has more to say of it, in an order that timing cannot change.

    Instruction files get all their readers, and their second opinions, before any other file gets one.
    """
    documents, gate, store = scores.documents, scores.gate, scores.store

    def is_done(path: str) -> bool:
        if path in scores.unreadable:
            return True
        return not any(due for _, due in scoring.plan(store, [documents[path]], gate))

    kinds = {path: view.discovery.any_kind(path) for path in (*documents, *scores.unreadable)}
    paths = sorted(kinds, key=lambda path: (list(Kind).index(kinds[path]), path))
    for instructions in (True, False):
        waiting = deque(path for path in paths if is_instruction(path, kinds[path]) == instructions)
        for _ in scoring.fill(store, [documents[path] for path in waiting if path in documents], gate):
            while waiting and is_done(waiting[0]):
                yield waiting.popleft()
        yield from waiting


def _add_possible_duplicates(project: Project, scoring: ScoringRun, reader: str, store: Store) -> None:
    """Add to `store` the unchanged files that may share a trigger with a changed one. Nothing is paid for.

    The local reader takes a trigger from the text, so a file with no entry is scored if it has the words.
    """
    wanted = {_terms(store, path, reader) for path in store.entries} - {frozenset()}
    if not wanted:
        return
    stored = GeneratedFiles(project).store
    others = project.kept(stored).keys() - store.entries.keys()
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
    return frozenset(terms(result.phrase) if result else ())


def _has_words(text: str, triggers: Iterable[frozenset[str]]) -> bool:
    """Return whether the text has all of some trigger's terms. "query" has to match "queries" too."""
    return any(all(term.removesuffix("y") in text for term in trigger) for trigger in triggers)
