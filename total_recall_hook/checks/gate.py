"""Judge each file's confidence by the thresholds, its kind, the baseline and its earlier text."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import NamedTuple

from total_recall_hook.checks.comments import ignore_reason
from total_recall_hook.checks.subjects import new_subjects, parts
from total_recall_hook.config.settings import LOCAL, OFF, Config, Kind
from total_recall_hook.errors import BadFileError
from total_recall_hook.markdown.document import Document
from total_recall_hook.resonance import Result
from total_recall_hook.store.baseline import Baseline
from total_recall_hook.store.triggers import Store
from total_recall_hook.text.subjects import Subject


class Status(StrEnum):
    PASS = "pass"
    WARN = "warn"
    FAIL = "fail"
    SKIPPED = "skipped"

    @property
    def flagged(self) -> bool:
        return self in (Status.WARN, Status.FAIL)


@dataclass(frozen=True)
class Verdict:
    path: str
    kind: Kind
    reader: str
    result: Result
    status: Status
    stale: bool = False
    """Whether the result was made from another text than the file's present one."""
    known: bool = False
    """Whether the baseline accepts the file. Its status is then `warn`."""
    ignored: str | None = None
    """Why the gate is off for this file."""
    added: tuple[Subject, ...] = ()
    """The subjects that the change being judged brings to a file that was flagged before."""


TOLERANCE = 0.05
"""How far a file in the baseline may drop, and how far it must rise for the baseline to follow."""


def gain(confidence: float | None, baselined: float | None) -> float:
    """Return how far a confidence is above an earlier score, or 0 if the reader has no earlier one."""
    return 0 if baselined is None else round((confidence or 0) - baselined, 6)


_STATUSES = {
    Kind.RULE: (Status.WARN, Status.FAIL),
    Kind.SKILL: (Status.WARN, Status.WARN),
    Kind.OVERVIEW: (Status.PASS, Status.WARN),
    Kind.DOC: (Status.PASS, Status.WARN),
}
"""Each kind's status below the `warn` threshold, and below the `fail` threshold."""


class OldScore(NamedTuple):
    """How another version of the local scorer last judged a file."""

    result: Result | None
    """It is None in a project that keeps no store."""
    texts: Sequence[Document] = ()
    """The text that it judged, unless that is lost."""


class FileHistory:
    """What the gate may ask about a file's earlier versions. This base class knows of none."""

    def earlier(self, document: Document) -> Sequence[Document]:
        """Return the file as each parent of the commit or branch has it."""
        return ()

    def stored_result(self, earlier: Document, reader: str) -> Result | None:
        """Return what a parent's store has for an earlier text."""
        return None

    def result(self, earlier: Document, reader: str, like: Result) -> Result | None:
        """Return what the reader and scorer that gave `like` make of an earlier text, if that is free."""
        return None

    def accepts(self, document: Document, reader: str) -> bool:
        """Return whether the commit or branch itself adds the file to the baseline, or lowers its score."""
        return False

    def old_score(self, document: Document, result: Result) -> OldScore | None:
        """Return None unless the file was last judged by another scorer than the one that gave `result`."""
        return None


class Gate:
    def __init__(
        self,
        config: Config,
        baseline: Baseline,
        models: Sequence[str] | None = None,
        history: FileHistory | None = None,
    ) -> None:
        """`models` replaces the configured readers, and with them the second opinion."""
        self.config, self.baseline, self.history = config, baseline, history or FileHistory()
        self.readers = tuple(models or config.readers)
        self.second_opinion = config.second_opinion if not models and self.readers[0] == LOCAL else None

    def status(self, path: str, kind: Kind, confidence: float | None, advisory: bool = False) -> Status:
        """Return the status that the thresholds alone give."""
        thresholds = self.config.thresholds_for(path)
        if confidence is None:
            return Status.SKIPPED
        if confidence >= thresholds.warn:
            return Status.PASS
        below_warn, below_fail = _STATUSES[kind]
        status = below_fail if confidence < thresholds.fail else below_warn
        return Status.WARN if advisory and status is Status.FAIL else status

    def verdict(self, document: Document, reader: str, result: Result) -> Verdict:
        """Judge one reader's result for a file."""
        path = document.path
        status = self.status(path, document.kind, result.confidence, bool(result.advisory))
        verdict = Verdict(path, document.kind, reader, result, status, stale=result.digest != document.digest)
        if not status.flagged:
            return self._passing_in_baseline(document, verdict) if path in self.baseline.entries else verdict
        if reason := self._why_exempt(document):
            return replace(verdict, status=Status.PASS, ignored=reason)
        return self._flagged_in_baseline(document, verdict) if path in self.baseline.entries else verdict

    def ruling(self, document: Document, store: Store) -> Verdict | None:
        """Return the verdict that counts: a current second opinion's, or else the first reader's."""
        for reader in filter(None, (self.second_opinion, self.readers[0])):
            if result := store.current(document, reader):
                return self.verdict(document, reader, result)
        return None

    def earlier_verdicts(self, document: Document, verdict: Verdict) -> list[tuple[Document, Verdict]]:
        """Return each parent's text, with what the same reader and scorer make of it."""
        texts = self.history.earlier(document)
        results = ((text, self.history.result(text, verdict.reader, verdict.result)) for text in texts)
        return [(text, self.verdict(text, verdict.reader, result)) for text, result in results if result]

    def flags(self, document: Document, result: Result) -> bool:
        """Return whether a result of the local reader makes the file warn or fail."""
        return self.verdict(document, LOCAL, result).status.flagged

    def _blamed_for(self, verdict: Verdict, added: tuple[Subject, ...]) -> Verdict:
        """Return the verdict on a baselined file that gains subjects, which is the worst for its kind."""
        status = self.status(verdict.path, verdict.kind, 0, bool(verdict.result.advisory))
        return replace(verdict, status=status, added=added)

    def is_fixed(self, verdict: Verdict) -> bool:
        """Return whether a file can leave the baseline."""
        return not (
            verdict.added or self.status(verdict.path, verdict.kind, verdict.result.confidence).flagged
        )

    def gain(self, verdict: Verdict) -> float:
        """Return how far a baselined file's confidence is above its score in the baseline."""
        return gain(verdict.result.confidence, self.baseline.entries[verdict.path].get(verdict.reader))

    def _why_exempt(self, document: Document) -> str | None:
        if not self.config.gates(document.path):
            return "gate: false in the config"
        if self.config.level("unfocused", document.path) == OFF:
            return "unfocused: off in the config"
        return ignore_reason(document, "unfocused")

    def _passing_in_baseline(self, document: Document, verdict: Verdict) -> Verdict:
        """Still fail a baselined rule whose score rose only because a large new subject was added."""
        if verdict.stale or verdict.status is Status.SKIPPED:
            return verdict
        added = new_subjects(document, verdict.result, self.history.earlier(document))
        is_still_mixed = added and len(parts(document, verdict.result)) - len(added) > 1
        blamed = self._blamed_for(verdict, added)
        if is_still_mixed and blamed.status is Status.FAIL and not self._why_exempt(document):
            return blamed
        return verdict

    def _flagged_in_baseline(self, document: Document, verdict: Verdict) -> Verdict:
        """Mark a baselined file as known, unless it got worse.

        If its earlier text is at hand, worse means a new subject. Otherwise it means a lower score.
        """
        change = self.gain(verdict)
        earlier = () if verdict.stale else self.history.earlier(document)
        added = new_subjects(document, verdict.result, earlier)
        if added and not (abs(change) <= TOLERANCE and self.history.accepts(document, verdict.reader)):
            return self._blamed_for(verdict, added)
        if earlier or change >= -TOLERANCE:
            return replace(verdict, status=Status.WARN, known=True)
        return verdict


@dataclass(frozen=True)
class Scores:
    gate: Gate
    store: Store
    """It may have entries for other files too, to compare triggers with."""
    documents: Mapping[str, Document]
    unreadable: Mapping[str, BadFileError]
    named: Collection[str] = ()
    """The files that the user named. If one is unreadable that is an error, whatever its kind."""
    is_committed_store: bool = False
    """Whether this is `check`, which scores nothing and has to stay quick."""

    def among(self, paths: Iterable[str] | None) -> list[Document]:
        """Return the documents with these paths, or all of them."""
        if paths is None:
            return list(self.documents.values())
        return [self.documents[path] for path in sorted(paths) if path in self.documents]

    def verdicts(self, paths: Iterable[str] | None = None) -> list[Verdict]:
        """Return a verdict for each file and reader. A file's first one is the one that counts."""
        gate, verdicts = self.gate, []
        for document in self.among(paths):
            ruling = gate.ruling(document, self.store)
            others = gate.readers
            if ruling:
                verdicts.append(ruling)
                others = tuple(reader for reader in gate.readers[1:] if reader != ruling.reader)
            for reader in others:
                result = self.store.current(document, reader) or self.store.get(document.path, reader)
                if result:
                    verdicts.append(gate.verdict(document, reader, result))
        return verdicts


def by_path(documents: Iterable[Document]) -> dict[str, Document]:
    return {document.path: document for document in documents}
