"""One run of the readers: which of them gets which file, and what went wrong on the way."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from total_recall_hook.checks.gate.gate import Gate
from total_recall_hook.config.settings import LOCAL
from total_recall_hook.errors import BadFileError, ReaderError
from total_recall_hook.markdown.document import Document
from total_recall_hook.pipeline.baseline import put_result
from total_recall_hook.pipeline.readers import Readers
from total_recall_hook.reports.report import Forecast
from total_recall_hook.resonance import Result, score
from total_recall_hook.store.triggers import Store
from total_recall_hook.terminal import count, progress, tell

_LOCAL_FILES_AT_ONCE = 24

_Outcome = tuple[Document, Result | ReaderError]


class Scored(NamedTuple):
    document: Document
    reader: str
    result: Result


class ScoringRun:
    """As a context manager, it ends by reporting failures and cost, however the run ends."""

    def __init__(self, readers: Readers, *, quiet: bool = False) -> None:
        self.readers, self._quiet = readers, quiet
        self.failures: dict[tuple[str, str], list[str]] = {}
        """The paths that went unread, by reader and cause."""
        self.refused: dict[str, BadFileError] = {}
        """The files that are past the parser's limits."""

    def __enter__(self) -> "ScoringRun":
        return self

    def __exit__(self, *exception: object) -> None:
        for line in filter(None, (*self.failure_lines(), self.readers.bill())):
            tell(line)

    def failure_lines(self) -> list[str]:
        return [
            f"{reader} could not read {paths[0] if len(paths) == 1 else count(len(paths), 'file')}: {cause}"
            for (reader, cause), paths in self.failures.items()
        ]

    def read(self, name: str, documents: Sequence[Document], *, afresh: bool = False) -> Iterator[Scored]:
        """One reader's results, as they come. Files that fail are noted and left out."""
        pending = {document.path: document for document in documents}
        due = list(pending.values())
        outcomes = self._local(due, afresh) if name == LOCAL else self._results(name, due)
        try:
            for document, result in progress(outcomes, len(due), name, in_logs=not self._quiet):
                del pending[document.path]
                if isinstance(result, ReaderError):
                    self.failures.setdefault((name, str(result)), []).append(document.path)
                else:
                    yield Scored(document, name, result)
        except ReaderError as error:
            if unread := [path for path, document in pending.items() if self.parses(document)]:
                self.failures.setdefault((name, str(error)), []).extend(unread)

    def fill(
        self, store: Store, documents: Sequence[Document], gate: Gate, *, force: bool = False
    ) -> Iterator[Scored]:
        """Bring `store` up to date for the gate's readers, then get second opinions on what is flagged."""
        for name, due in self.plan(store, documents, gate, force=force):
            for scored in self.read(name, due, afresh=force):
                put_result(gate, store, *scored)
                yield scored

    def plan(
        self, store: Store, documents: Sequence[Document], gate: Gate, *, force: bool = False
    ) -> Iterator[tuple[str, list[Document]]]:
        """Each reader with its files. A second opinion's files depend on what is in `store` by then."""
        for name in gate.readers:
            yield name, [document for document in documents if force or not store.current(document, name)]
        if gate.second_opinion and gate.second_opinion not in gate.readers:
            unsettled = [d for d in documents if force or not store.current(d, gate.second_opinion)]
            first = ((document, store.current(document, LOCAL)) for document in unsettled)
            flagged = [d for d, result in first if result and not result.advisory and gate.flags(d, result)]
            yield gate.second_opinion, flagged

    def forecast(
        self, store: Store, documents: Sequence[Document], gate: Gate, *, force: bool
    ) -> list[Forecast]:
        """Return what `fill` would ask of each reader, without paying for anything."""
        forecasts = []
        for name, due in self.plan(store, documents, gate, force=force):
            due = [document for document in due if self.parses(document)]
            if name == LOCAL and gate.second_opinion:  # It is free, and decides what the second one is sent.
                for document, _, result in self.read(name, due):
                    store.put(document.path, name, result)
            calls, cost = self.readers.estimate(name, due)
            forecasts.append(Forecast(name, len(due), calls, cost, [document.path for document in due]))
        return forecasts

    def free_result(self, document: Document, reader: str) -> Result | None:
        """Return a reader's result if that costs nothing. A failure is not counted against this run."""
        aside = ScoringRun(self.readers, quiet=True)
        is_free = aside.parses(document) and not self.readers.estimate(reader, [document])[0]
        results = [scored.result for scored in aside.read(reader, [document] if is_free else [])]
        return results[0] if results else None

    def parses(self, document: Document) -> bool:
        if document.path not in self.refused:
            try:
                _ = document.outline
            except BadFileError as error:
                self.refused[document.path] = error
        return document.path not in self.refused

    def _results(self, name: str, documents: Sequence[Document]) -> Iterator[_Outcome]:
        if parsed := [document for document in documents if self.parses(document)]:
            reader = self.readers.get(name)
            for document, readings in reader.read(parsed):
                if isinstance(readings, ReaderError):
                    yield document, readings
                else:
                    yield document, score(document, readings, reader.version, name)

    def _local(self, documents: Sequence[Document], afresh: bool) -> Iterator[_Outcome]:
        """What is remembered, and the rest a few files at a time, so that none waits for all to be parsed."""
        cache = self.readers.cache
        for start in range(0, len(documents), _LOCAL_FILES_AT_ONCE):
            unknown = []
            for document in documents[start : start + _LOCAL_FILES_AT_ONCE]:
                if not afresh and (known := cache.get(document)):
                    yield document, known
                else:
                    unknown.append(document)
            for document, result in self._results(LOCAL, unknown):
                if isinstance(result, Result):
                    cache.put(document, result)
                yield document, result
        cache.prune()
