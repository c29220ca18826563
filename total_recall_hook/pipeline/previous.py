"""Look up a project's files as they were before a commit, a branch or an upgrade of the scorer."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache, cached_property, partial

from total_recall_hook.checks.gate import FileHistory, OldScore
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
from total_recall_hook.store.committed import baseline_at, store_at
from total_recall_hook.store.triggers import Store

_REVISIONS = 20
"""How far back to look for the text that a stale entry was made from."""


class PreviousVersions(FileHistory):
    """It copies the stored scores, so make it before the store takes new results."""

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
        self._baseline_scores = {path: dict(scores) for path, scores in generated.baseline.entries.items()}
        self._document_at = cache(partial(_document_at, project))

    def earlier(self, document: Document) -> Sequence[Document]:
        return list(filter(None, (self._text_at(parent, document) for parent in self._changes.parents)))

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
        return [store_at(self._project.tree, parent) for parent in parents]

    def when_last_baselined(self, document: Document) -> list[Document]:
        """Return the file as it was in the last commit of the baseline, if it was there."""
        repo = self._project.repo
        commit = repo.ask("rev-list", "-1", "HEAD", "--", f":(literal){BASELINE_PATH}") or "HEAD"
        text = self._text_at(commit, document, renamed_after(repo, BASELINE_PATH).get(document.path))
        return [text] if text else []

    def accepts(self, document: Document, reader: str) -> bool:
        score = self._baseline_scores.get(document.path, {}).get(reader)
        if score is None:
            return False
        before = [b.entries[p] for b in self._baselines for p in self._names(document) if p in b.entries]
        if before:
            return all(score < scores.get(reader, 0) for scores in before)
        # Parse the file again, since a score that `GeneratedFiles` carried through a rename accepts nothing.
        with suppress(RecallError):
            return document.path in Baseline.parse(self._generated.original(BASELINE_PATH)).entries
        return False

    def old_score(self, document: Document, result: Result) -> OldScore | None:
        if result.recorded:
            return None
        if stored := self._stored_entry(document):
            is_upgraded = stored.scorer != result.scorer and not stored.recorded
            return OldScore(stored, self._scored_text(document, stored)) if is_upgraded else None
        is_upgraded = self._generated.is_storeless and self._generated.baseline.scorer != result.scorer
        return OldScore(None) if is_upgraded else None

    def _text_at(self, commit: str, document: Document, old_path: str | None = None) -> Document | None:
        """Return the file as it was in a commit, under its name there. Return None unless it was readable."""
        for path in [old_path] if old_path else self._names(document):
            may_be_converted = document.converted or path != document.path
            if found := self._document_at(commit, path, may_be_converted):
                return found
        return None

    @cached_property
    def _baselines(self) -> list[Baseline]:
        return [baseline_at(self._project.tree, parent) for parent in self._changes.parents]

    @cached_property
    def _orphans(self) -> dict[str | None, Result]:
        return {r.digest: r for path, r in self._stored.items() if path not in self._project.tree.paths}

    def _names(self, document: Document) -> list[str]:
        return list(filter(None, (document.path, self._changes.renamed.get(document.path))))

    def _stored_entry(self, document: Document) -> Result | None:
        """Return the stored local result. After a rename that no hook saw, it is under the old path."""
        found = (self._stored[path] for path in self._names(document) if path in self._stored)
        return next(found, None) or self._orphans.get(document.digest)

    def _scored_text(self, document: Document, stored: Result) -> list[Document]:
        """Return the text that an entry was made from, if recent history has it."""
        if stored.digest in document.digests:
            return [document]
        commits = list(self._changes.parents)
        if repo := self._project.tree.repo:
            paths = [f":(literal){path}" for path in self._names(document)]
            commits += (repo.ask("rev-list", f"-{_REVISIONS}", "HEAD", "--", *paths) or "").split()
        for commit in commits:
            text = self._text_at(commit, document)
            if text and stored.digest in text.digests:
                return [text]
        return []


def _document_at(project: Project, commit: str, path: str, may_be_converted: bool) -> Document | None:
    """Return a file of a commit, or None unless it was there and readable."""
    with suppress(RecallError):
        stored = project.repo.blob(f"{commit}:{path}")
        working = filters.checked_out(project.repo, f"{commit}:{path}", path) if may_be_converted else None
        return to_document(path, project.kind(path), Forms(working, stored) if working else Forms(stored))
    return None
