"""Hold each file's confidence against the thresholds, its kind, the baseline and its earlier text."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from total_recall_hook.config.settings import LOCAL, Config, Kind
from total_recall_hook.documents.directives import ignore_reason
from total_recall_hook.documents.document import Document
from total_recall_hook.documents.subjects import Subject
from total_recall_hook.lint import thresholds, upgrade, upkeep
from total_recall_hook.lint.findings import Finding, Report, Severity, Status, Verdict
from total_recall_hook.lint.history import History, Older
from total_recall_hook.lint.low_confidence import low_confidence
from total_recall_hook.lint.novelty import new_subjects
from total_recall_hook.lint.parts import parts
from total_recall_hook.lint.thresholds import TOLERANCE
from total_recall_hook.resonance.scoring import Result
from total_recall_hook.store.baseline import Baseline
from total_recall_hook.store.triggers import Store
from total_recall_hook.terminal import shell_paths


class Gate:
    def __init__(
        self,
        config: Config,
        baseline: Baseline,
        models: Sequence[str] | None = None,
        history: History | None = None,
    ) -> None:
        """`models` replaces the configured readers, and with them the second opinion."""
        self._config, self.baseline, self.history = config, baseline, history or History()
        self.readers = tuple(models or config.readers)
        self.second_opinion = config.second_opinion if not models and self.readers[0] == LOCAL else None
        self._levelled: dict[str, Older] = {}

    def status(self, path: str, kind: Kind, confidence: float | None, advisory: str | None = None) -> Status:
        """By the thresholds alone."""
        return thresholds.status(self._config.thresholds_for(path), kind, confidence, advisory)

    def verdict(self, document: Document, reader: str, result: Result) -> Verdict:
        path = document.path
        status = self.status(path, document.kind, result.confidence, result.advisory)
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

    def judge(self, documents: Iterable[Document], store: Store) -> Report:
        """A row for each file and reader, and findings for the verdicts that count."""
        report = Report()
        for document in documents:
            self.relevel(document, store)
            ruling = self.ruling(document, store)
            if ruling:
                report.files.append(ruling)
                report.findings += self.findings(document, ruling)
            for reader in self.readers[1:] if ruling else self.readers:
                result = store.current(document, reader) or store.get(document.path, reader)
                if result and not (ruling and ruling.reader == reader):
                    report.files.append(self.verdict(document, reader, result))
        return report

    def findings(self, document: Document, verdict: Verdict) -> Iterable[Finding]:
        path = verdict.path
        if verdict.status.flagged:
            known_at = self.baseline.entries.get(path, {}).get(verdict.reader)
            finding = low_confidence(document, verdict, self._config, known_at, self.arguments(verdict))
            on_trust = verdict.known and path in self._levelled and not self._levelled[path].result
            yield replace(finding, fix=f"{finding.fix} {upgrade.UNRECORDED}") if on_trust else finding
        elif path in self.baseline.entries and self.is_fixed(verdict):
            yield replace(upkeep.outdated_baseline(path), advisory=bool(verdict.result.advisory))
        if verdict.result.phases > 1 and not verdict.ignored:
            problem = (
                f"The first five {verdict.reader} readings disagreed, so it was escalated: a complex file."
            )
            yield Finding("escalated", Severity.NOTE, path, problem)

    def arguments(self, verdict: Verdict) -> str:
        """What to type after a command for it to see the same verdict."""
        first = self._config.readers[0]
        two_steps = first == LOCAL and self._config.second_opinion
        configured = verdict.reader == (self.second_opinion if two_steps else first)
        return shell_paths(verdict.path) + ("" if configured else f" --models {verdict.reader}")

    def wants_second_opinion(self, document: Document, result: Result) -> bool:
        """Not on advice, which it could make an error, nor on a text that only a new scorer flags."""
        if result.advisory or not self._flags(document, result):
            return False
        older = self.history.older(document, result)
        stored = older and older.result  # If that passed, CI may have no key to ask with.
        return not stored or stored.digest not in document.digests or self._flags(document, stored)

    def relevel(self, document: Document, store: Store) -> None:
        """If another scorer gated the file last, bring its place in the baseline over to this one."""
        path, result = document.path, store.current(document, LOCAL)
        if not result or path in self._levelled:
            return
        if path not in self.baseline.entries and not self.is_newly_flagged(document, store):
            return
        if older := self.history.older(document, result):
            self._levelled[path] = older
            if (ruling := self.ruling(document, store)) and self.is_fixed(ruling):
                self.baseline.entries.pop(path, None)
            else:
                upgrade.carry_over(self.baseline, document, result, older)

    def is_newly_flagged(self, document: Document, store: Store) -> bool:
        """Whether the local reader gates the file harder than it did under the scorer before."""
        result = store.current(document, LOCAL) if self.readers[0] == LOCAL else None
        older = result and self._flags(document, result) and self.history.older(document, result)
        if not (result and older):
            return False
        if self.second_opinion and older.result and self._flags(document, older.result):
            return False  # The second opinion decided then, and its scale has not changed.
        return upgrade.is_harsher(self._config.thresholds_for(document.path), document, result, older)

    def blame(self, verdict: Verdict, added: tuple[Subject, ...]) -> Verdict:
        """The verdict on a forgiven file that gains subjects: the worst that any score could give it."""
        status = self.status(verdict.path, verdict.kind, 0, verdict.result.advisory)
        return replace(verdict, status=status, added=added)

    def is_fixed(self, verdict: Verdict) -> bool:
        return not (
            verdict.added or self.status(verdict.path, verdict.kind, verdict.result.confidence).flagged
        )

    def gain(self, verdict: Verdict) -> float:
        """How far a file in the baseline is above its figure."""
        figures = self.baseline.entries[verdict.path]
        return thresholds.gain(verdict.result.confidence, figures.get(verdict.reader))

    def _off(self, document: Document) -> str | None:
        return ignore_reason(document) if self._config.gates(document.path) else "gate: false in the config"

    def _outweighed(self, document: Document, verdict: Verdict) -> Verdict:
        """A new subject that is large enough to lift a listed rule's score past the old ones is no fix."""
        result = verdict.result
        if verdict.stale or verdict.status is Status.SKIPPED:
            return verdict
        blamed = self.blame(verdict, new_subjects(document, result, self.history.earlier(document)))
        still_mixed = blamed.added and len(parts(document, result)) - len(blamed.added) > 1
        return blamed if still_mixed and blamed.status is Status.FAIL and not self._off(document) else verdict

    def _flags(self, document: Document, result: Result) -> bool:
        return self.verdict(document, LOCAL, result).status.flagged

    def _listed(self, document: Document, verdict: Verdict) -> Verdict:
        """Where the earlier text is at hand, worse means a new subject. Otherwise it means a lower score."""
        gain, earlier = self.gain(verdict), () if verdict.stale else self.history.earlier(document)
        added = new_subjects(document, verdict.result, earlier)
        if added and not (abs(gain) <= TOLERANCE and self.history.accepts(document, verdict.reader)):
            return self.blame(verdict, added)
        return replace(verdict, status=Status.WARN, known=True) if earlier or gain >= -TOLERANCE else verdict
