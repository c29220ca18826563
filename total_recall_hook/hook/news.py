"""What a commit has brought about, as against what already stood for its parents' texts."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from total_recall_hook.checks.duplicate_trigger import duplicate_triggers, twins
from total_recall_hook.checks.finding import Finding
from total_recall_hook.checks.focus.findings import focus_findings
from total_recall_hook.checks.focus.gate import Gate
from total_recall_hook.checks.focus.novelty import new_subjects
from total_recall_hook.checks.focus.thresholds import TOLERANCE, gain
from total_recall_hook.checks.focus.upgrade import is_newly_flagged
from total_recall_hook.checks.focus.verdict import Status, Verdict
from total_recall_hook.config.settings import LOCAL
from total_recall_hook.documents.document import Document
from total_recall_hook.documents.words import terms
from total_recall_hook.git.changes import Changes, renamed_after
from total_recall_hook.resonance.scoring import Result
from total_recall_hook.review import triggers
from total_recall_hook.store.baseline import BASELINE_PATH
from total_recall_hook.store.triggers import Store
from total_recall_hook.study.readers import Readers
from total_recall_hook.study.study import Study
from total_recall_hook.workspace.past import Past, store_at
from total_recall_hook.workspace.project import Project

_SAME_FAULT = {"weak-convergence": "unfocused"}


class News:
    def __init__(
        self, project: Project, changes: Changes, past: Past, gate: Gate, store: Store, readers: Readers
    ) -> None:
        self._project, self._changes, self._past = project, changes, past
        self._gate, self._store = gate, store
        self._study = Study(readers, quiet=True)  # Not the commit's: an earlier text may go unread.
        self._read: dict[tuple[str, str], Result | None] = {}

    def findings(self, documents: Sequence[Document]) -> list[Finding]:
        found = [finding for document in documents for finding in self._on_focus(document)]
        return [*found, *self._duplicates(documents)]

    def trigger(self, document: Document) -> str | None:
        """The file's trigger, if a parent's store does not have it. Nothing is said of a forgiven file."""
        reader = self._gate.readers[0]
        result = self._store.current(document, reader)
        if not result or not result.phrase or document.path in self._gate.baseline.entries:
            return None
        paths = (document.path, self._changes.renamed.get(document.path, document.path))
        before = (store.get(path, reader) for store in self._stores for path in paths)
        same = any(old and set(terms(old.phrase)) == set(terms(result.phrase)) for old in before)
        return None if same else result.phrase

    def fell_innocently(self, document: Document) -> bool:
        """Whether a forgiven file is too far below its figure, and not for a subject that missed the hook."""
        verdict = self._gate.ruling(document, self._store)
        if not (verdict and verdict.known) or self._gate.gain(verdict) >= -TOLERANCE:
            return False
        before = [replace(old, path=document.path) for _, old in self._before(document, verdict)]
        if before and all(self._gate.gain(old) >= -TOLERANCE for old in before):
            return True
        text = self._past.at(self._levelled_in, document, self._renamed_since.get(document.path))
        return not new_subjects(document, verdict.result, [text] if text else [])

    def _on_focus(self, document: Document) -> list[Finding]:
        gate = self._gate
        verdict = gate.ruling(document, self._store)
        if verdict is None or verdict.known:
            return []
        findings, faults = focus_findings(gate, document, verdict), self._faults(document, verdict)
        if not faults or verdict.added:
            return list(findings)
        if verdict.status is Status.FAIL:
            # The baseline cannot list an encrypted file, so its last commit stands in for that.
            failed = (old.status is Status.FAIL for _, old in self._before(document, verdict))
            if not (document.encrypted and any(failed)):
                return list(findings)
        before = list(self._before(document, verdict))
        earlier = self._past.earlier(document)
        if verdict.status.flagged and (added := new_subjects(document, verdict.result, earlier)):
            if not any(old.status.flagged for _, old in before):
                return list(findings)
            if is_newly_flagged(gate, document, self._store):  # An innocent edit would have had it listed.
                return list(focus_findings(gate, document, gate.blame(document, verdict, added)))
            return list(focus_findings(gate, document, replace(verdict, added=added)))
        stood = {fault for text, old in before for fault in self._faults(text, old)}
        if any(_drifted(old, verdict) for _, old in before):
            stood.add("unfocused")
        return [] if faults <= stood else [finding for finding in findings if _fault(finding) not in stood]

    def _faults(self, document: Document, verdict: Verdict) -> set[str]:
        return set(map(_fault, focus_findings(self._gate, document, verdict, brief=True)))

    def _duplicates(self, documents: Sequence[Document]) -> Iterator[Finding]:
        now = triggers(self._project, self._gate, self._store)
        pairs, by_path = twins(now), {document.path: document for document in documents}
        for finding in duplicate_triggers(documents, now, self._project.config):
            own = self._earlier_triggers(by_path[finding.path])
            for twin in pairs[finding.path]:
                other = self._earlier_triggers(by_path[twin]) if twin in by_path else {twin: now[twin]}
                if not any(twins(other | own).get(path) for path in own):
                    yield finding
                    break

    def _earlier_triggers(self, document: Document) -> dict[str, Result]:
        """By the path that the file had, which tells whose agent it was. As `check` saw it, if stored."""
        reader = self._gate.readers[0]
        now = self._store.get(document.path, reader)
        for text in self._past.earlier(document)[:1] if now else []:
            stored = next(filter(None, (store.current(text, reader) for store in self._stores)), None)
            if result := stored or (now and self._result(text, reader, now)):
                return {text.path: result}
        return {}

    def _before(self, document: Document, verdict: Verdict) -> Iterator[tuple[Document, Verdict]]:
        """Each parent's text, with what the same reader and scorer make of it."""
        for text in self._past.earlier(document):
            if result := self._result(text, verdict.reader, verdict.result):
                yield text, self._gate.verdict(text, verdict.reader, result)

    def _result(self, text: Document, reader: str, like: Result) -> Result | None:
        """As stored, or else read again if that is free."""
        if text.digest == like.digest:
            return like
        for store in self._stores:
            result = store.current(text, reader)
            if result and (reader != LOCAL or result.scorer == like.scorer):
                return result
        key = text.digest, reader
        if key not in self._read:
            free = self._study.parses(text) and not self._study.readers.estimate(reader, [text])[0]
            results = [studied.result for studied in self._study.read(reader, [text] if free else [])]
            self._read[key] = results[0] if results else None
        return self._read[key]

    @cached_property
    def _stores(self) -> list[Store]:
        parents = self._changes.parents if self._project.config.store else ()
        return [store_at(self._project, parent) for parent in parents]

    @cached_property
    def _levelled_in(self) -> str:
        """The last commit of the baseline."""
        return self._project.repo.ask("rev-list", "-1", "HEAD", "--", f":(literal){BASELINE_PATH}") or "HEAD"

    @cached_property
    def _renamed_since(self) -> dict[str, str]:
        return renamed_after(self._project.repo, BASELINE_PATH)


def _drifted(old: Verdict, new: Verdict) -> bool:
    """Whether the score moved no more than rewording moves it, so that crossing a threshold is no news."""
    was = old.result.confidence
    return (
        was is not None
        and old.kind is new.kind
        and not old.ignored
        and abs(gain(new.result.confidence, was)) <= TOLERANCE
    )


def _fault(finding: Finding) -> str:
    return _SAME_FAULT.get(finding.code, finding.code)
