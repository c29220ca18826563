"""Hold each file's confidence against the thresholds, its kind, the baseline and its earlier text."""

from collections.abc import Sequence
from dataclasses import replace

from total_recall_hook.checks.comments import ignore_reason
from total_recall_hook.checks.gate.history import History
from total_recall_hook.checks.gate.novelty import new_subjects
from total_recall_hook.checks.gate.parts import parts
from total_recall_hook.checks.gate.verdict import TOLERANCE, Status, Verdict, gain, status_for
from total_recall_hook.config.settings import LOCAL, OFF, Config, Kind
from total_recall_hook.markdown.document import Document
from total_recall_hook.resonance import Result
from total_recall_hook.store.baseline import Baseline
from total_recall_hook.store.triggers import Store
from total_recall_hook.text.subjects import Subject


class Gate:
    def __init__(
        self,
        config: Config,
        baseline: Baseline,
        models: Sequence[str] | None = None,
        history: History | None = None,
    ) -> None:
        """`models` replaces the configured readers, and with them the second opinion."""
        self.config, self.baseline, self.history = config, baseline, history or History()
        self.readers = tuple(models or config.readers)
        self.second_opinion = config.second_opinion if not models and self.readers[0] == LOCAL else None

    def status(self, path: str, kind: Kind, confidence: float | None, advisory: bool = False) -> Status:
        """By the thresholds alone."""
        return status_for(self.config.thresholds_for(path), kind, confidence, advisory)

    def verdict(self, document: Document, reader: str, result: Result) -> Verdict:
        path = document.path
        status = self.status(path, document.kind, result.confidence, bool(result.advisory))
        verdict = Verdict(path, document.kind, reader, result, status, stale=result.digest != document.digest)
        if not status.flagged:
            return self._outweighed(document, verdict) if path in self.baseline.entries else verdict
        if reason := self._off(document):
            return replace(verdict, status=Status.PASS, ignored=reason)
        return self._listed(document, verdict) if path in self.baseline.entries else verdict

    def ruling(self, document: Document, store: Store) -> Verdict | None:
        """The verdict that counts: a current second opinion's, or else the first reader's if current."""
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
        """Whether the local reader's `result` is held against the file."""
        return self.verdict(document, LOCAL, result).status.flagged

    def blame(self, document: Document, verdict: Verdict, added: tuple[Subject, ...]) -> Verdict:
        """The verdict on a forgiven file that gains subjects: the worst that any score could give it."""
        status = self.status(verdict.path, verdict.kind, 0, bool(verdict.result.advisory))
        return replace(verdict, status=status, added=added)

    def is_fixed(self, verdict: Verdict) -> bool:
        return not (
            verdict.added or self.status(verdict.path, verdict.kind, verdict.result.confidence).flagged
        )

    def gain(self, verdict: Verdict) -> float:
        """How far a file in the baseline is above its figure."""
        figures = self.baseline.entries[verdict.path]
        return gain(verdict.result.confidence, figures.get(verdict.reader))

    def _off(self, document: Document) -> str | None:
        if not self.config.gates(document.path):
            return "gate: false in the config"
        if self.config.level("unfocused", document.path) == OFF:
            return "unfocused: off in the config"
        return ignore_reason(document, "unfocused")

    def _outweighed(self, document: Document, verdict: Verdict) -> Verdict:
        """Still fail a baselined rule whose score rose only because a large new subject was added."""
        result = verdict.result
        if verdict.stale or verdict.status is Status.SKIPPED:
            return verdict
        blamed = self.blame(document, verdict, new_subjects(document, result, self.history.earlier(document)))
        still_mixed = blamed.added and len(parts(document, result)) - len(blamed.added) > 1
        return blamed if still_mixed and blamed.status is Status.FAIL and not self._off(document) else verdict

    def _listed(self, document: Document, verdict: Verdict) -> Verdict:
        """Where the earlier text is at hand, worse means a new subject. Otherwise it means a lower score."""
        change, earlier = self.gain(verdict), () if verdict.stale else self.history.earlier(document)
        added = new_subjects(document, verdict.result, earlier)
        if added and not (abs(change) <= TOLERANCE and self.history.accepts(document, verdict.reader)):
            return self.blame(document, verdict, added)
        return (
            replace(verdict, status=Status.WARN, known=True) if earlier or change >= -TOLERANCE else verdict
        )
