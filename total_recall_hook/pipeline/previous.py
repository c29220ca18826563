"""A project's files as they were: before a commit or a branch, and before an upgrade of the scorer."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache, cached_property

from total_recall_hook.checks.gate.history import History, OldScore
from total_recall_hook.config.settings import LOCAL
from total_recall_hook.errors import RecallError
from total_recall_hook.git import filters
from total_recall_hook.git.changes import Changes, renamed_after
from total_recall_hook.markdown.document import Document
from total_recall_hook.pipeline.generated_files import GeneratedFiles
from total_recall_hook.pipeline.project import Project
from total_recall_hook.resonance import Result
from total_recall_hook.snapshots.forms import Forms, to_document
from total_recall_hook.store.baseline import BASELINE_PATH, Baseline
from total_recall_hook.store.triggers import STORE_PATH, Store

_REVISIONS = 20
"""How far back to look for the text that a stale entry was made from."""


class PreviousVersions(History):
    """Make it before the store takes new results. Git is asked only about files that are flagged."""

    def __init__(
        self,
        project: Project,
        generated: GeneratedFiles,
        changes: Changes | None = None,
        score_again: Callable[[Document, str], Result | None] = lambda text, reader: None,
    ) -> None:
        """`score_again` gives a reader's result for an earlier text that no parent's store has."""
        self._project, self._generated, self._changes = project, generated, changes or Changes()
        self._score_again, store = cache(score_again), generated.store
        self._stored = {path: result for path in store.entries if (result := store.get(path, LOCAL))}
        self._figures = {path: dict(figures) for path, figures in generated.baseline.entries.items()}
        self._texts: dict[tuple[str, str], Document | None] = {}

    def earlier(self, document: Document) -> Sequence[Document]:
        return list(filter(None, (self.at(parent, document) for parent in self._changes.parents)))

    def stored_result(self, earlier: Document, reader: str) -> Result | None:
        return next(filter(None, (store.current(earlier, reader) for store in self.stores)), None)

    def result(self, earlier: Document, reader: str, like: Result) -> Result | None:
        if earlier.digest == like.digest:
            return like
        stored = self.stored_result(earlier, reader)
        is_comparable = stored and (reader != LOCAL or stored.scorer == like.scorer)
        return stored if is_comparable else self._score_again(earlier, reader)

    @cached_property
    def stores(self) -> list[Store]:
        """The store of each parent."""
        parents = self._changes.parents if self._project.config.store else ()
        return [store_at(self._project, parent) for parent in parents]

    def when_last_baselined(self, document: Document) -> list[Document]:
        """Return the file as it was in the last commit of the baseline, if it was there."""
        repo = self._project.repo
        commit = repo.ask("rev-list", "-1", "HEAD", "--", f":(literal){BASELINE_PATH}") or "HEAD"
        text = self.at(commit, document, renamed_after(repo, BASELINE_PATH).get(document.path))
        return [text] if text else []

    def accepts(self, document: Document, reader: str) -> bool:
        figure = self._figures.get(document.path, {}).get(reader)
        before = [b.entries[p] for b in self._baselines for p in self._names(document) if p in b.entries]
        if before:
            return figure is not None and all(figure < figures.get(reader, 0) for figures in before)
        # The ledger follows renames that the baseline has yet to record, and those put nothing in it.
        with suppress(RecallError):
            return (
                figure is not None
                and document.path in Baseline.parse(self._generated.original(BASELINE_PATH)).entries
            )
        return False

    def old_score(self, document: Document, result: Result) -> OldScore | None:
        if result.recorded:
            return None
        if stored := self._entry(document):
            is_upgraded = stored.scorer != result.scorer and not stored.recorded
            return OldScore(stored, self._source(document, stored)) if is_upgraded else None
        is_upgraded = self._generated.is_storeless and self._generated.baseline.scorer != result.scorer
        return OldScore(None) if is_upgraded else None

    def at(self, commit: str, document: Document, old_path: str | None = None) -> Document | None:
        """The file in `commit`, under the name that it had there. None if it was not there or not text."""
        for path in [old_path] if old_path else self._names(document):
            if (commit, path) not in self._texts:
                self._texts[commit, path] = None
                with suppress(RecallError):
                    kind = document.kind if path == document.path else self._project.kind(path)
                    self._texts[commit, path] = to_document(path, kind, self._forms(commit, path, document))
            if found := self._texts[commit, path]:
                return found
        return None

    def _forms(self, commit: str, path: str, document: Document) -> Forms:
        repo, name = self._project.repo, f"{commit}:{path}"
        stored = repo.blob(name)
        converted = document.converted if path == document.path else filters.converted(repo, [path])
        working = filters.checked_out(repo, name, path) if converted else None
        return Forms(stored) if working is None else Forms(working, stored)

    @cached_property
    def _baselines(self) -> list[Baseline]:
        return [baseline_at(self._project, parent) for parent in self._changes.parents]

    @cached_property
    def _orphans(self) -> dict[str | None, Result]:
        return {r.digest: r for path, r in self._stored.items() if path not in self._project.tree.paths}

    def _names(self, document: Document) -> list[str]:
        return list(filter(None, (document.path, self._changes.renamed.get(document.path))))

    def _entry(self, document: Document) -> Result | None:
        """After a rename that no hook saw, it is still under the old path."""
        found = (self._stored[path] for path in self._names(document) if path in self._stored)
        return next(found, None) or self._orphans.get(document.digest)

    def _source(self, document: Document, stored: Result) -> list[Document]:
        """The text that an entry was made from."""
        if stored.digest in document.digests:
            return [document]
        repo, paths = self._project.tree.repo, (f":(literal){path}" for path in self._names(document))
        commits = repo and repo.ask("rev-list", f"-{_REVISIONS}", "HEAD", "--", *paths)
        texts = (self.at(commit, document) for commit in (*self._changes.parents, *(commits or "").split()))
        return next(([text] for text in texts if text and stored.digest in text.digests), [])


def store_at(project: Project, commit: str) -> Store:
    """Empty if the commit has no store that can be used."""
    try:
        return Store.parse(_at(project, commit, STORE_PATH))
    except RecallError:
        return Store()


def baseline_at(project: Project, commit: str) -> Baseline:
    """Empty if the commit has no baseline that can be used."""
    try:
        return Baseline.parse(_at(project, commit, BASELINE_PATH))
    except RecallError:
        return Baseline()


def _at(project: Project, commit: str, path: str) -> bytes:
    real = project.tree.real(path)
    return filters.plain(project.repo, f"{commit}:{real}", real)
