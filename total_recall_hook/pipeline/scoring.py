"""Run the readers: decide which gets which file, and keep track of what fails."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from total_recall_hook.checks.gate import Gate
from total_recall_hook.config.settings import LOCAL
from total_recall_hook.errors import BadFileError, ReaderError
from total_recall_hook.markdown.document import Document
from total_recall_hook.pipeline.baseline import put_result
from total_recall_hook.pipeline.project import Project
from total_recall_hook.pipeline.score_cache import ScoreCache
from total_recall_hook.readers.protocol import Reader
from total_recall_hook.reports.report import Forecast, Report
from total_recall_hook.resonance import Result, score
from total_recall_hook.store.triggers import Store
from total_recall_hook.terminal import count, progress, tell

if TYPE_CHECKING:
    from total_recall_hook.readers.claude.reader import ClaudeReader, ClaudeSession


class Readers:
    """The readers of one run. Each is imported and made only when it is first needed."""

    def __init__(
        self, project: Project, *, deadline: float | None = None, batch: bool = False, refresh: bool = False
    ) -> None:
        self._project, self._deadline, self._batch, self._refresh = project, deadline, batch, refresh
        self._session: ClaudeSession | None = None
        self.cache = ScoreCache(project)

    def get(self, name: str) -> Reader:
        return self._local if name == LOCAL else self._claude(name)

    def estimate(self, name: str, documents: Sequence[Document]) -> tuple[int, float | None]:
        """Return the API calls that reading these files would take, and their cost if it is known."""
        return (0, 0.0) if name == LOCAL else self._claude(name).estimate(documents)

    def bill(self) -> str | None:
        """Return a line with the tokens and the cost, or None if nothing was paid for."""
        return self._session.bill.summary() if self._session else None

    @cached_property
    def _local(self) -> Reader:
        from total_recall_hook.readers.local.reader import LocalReader

        return LocalReader(self._project.config.local, self._project.root, self._project.state_dir)

    def _claude(self, name: str) -> "ClaudeReader":
        from total_recall_hook.readers.claude.reader import ClaudeReader, ClaudeSession

        self._session = self._session or ClaudeSession(
            self._project.config.claude,
            self._project.state_dir,
            deadline=self._deadline,
            batch=self._batch,
            refresh=self._refresh,
        )
        return ClaudeReader(name, self._session)


_LOCAL_FILES_AT_ONCE = 24

_Outcome = tuple[Document, Result | ReaderError]


class Scored(NamedTuple):
    document: Document
    reader: str
    result: Result


class ScoringRun:
    """One run of the readers. As a context manager, it ends by reporting failures and cost."""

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

    @property
    def unread(self) -> set[str]:
        return {path for paths in self.failures.values() for path in paths}

    def failure_lines(self) -> list[str]:
        return [
            f"{reader} could not read {paths[0] if len(paths) == 1 else count(len(paths), 'file')}: {cause}"
            for (reader, cause), paths in self.failures.items()
        ]

    def read(self, name: str, documents: Sequence[Document], *, afresh: bool = False) -> Iterator[Scored]:
        """Yield one reader's results as they come. A file that fails is added to `failures` instead."""
        pending = {document.path: document for document in documents}
        due = list(pending.values())
        outcomes = self._read_locally(due, afresh) if name == LOCAL else self._read_and_score(name, due)
        try:
            for document, result in progress(outcomes, len(due), name, in_logs=not self._quiet):
                del pending[document.path]
                if isinstance(result, ReaderError):
                    self.failures.setdefault((name, str(result)), []).append(document.path)
                else:
                    yield Scored(document, name, result)
        except ReaderError as error:
            if unread := [path for path, document in pending.items() if self._parses(document)]:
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
        """Yield each reader with the files that it has to read.

        A second opinion's files depend on what `store` has by then, so fill it before taking the next item.
        """
        for name in gate.readers:
            yield name, [document for document in documents if force or not store.current(document, name)]
        if gate.second_opinion and gate.second_opinion not in gate.readers:
            unsettled = [d for d in documents if force or not store.current(d, gate.second_opinion)]
            first = ((document, store.current(document, LOCAL)) for document in unsettled)
            flagged = [d for d, result in first if result and not result.advisory and gate.flags(d, result)]
            yield gate.second_opinion, flagged

    def dry_run(self, store: Store, documents: Sequence[Document], gate: Gate, *, force: bool) -> Report:
        """Report what `fill` would ask of each reader, without paying for anything."""
        forecasts = []
        for name, due in self.plan(store, documents, gate, force=force):
            due = [document for document in due if self._parses(document)]
            if name == LOCAL and gate.second_opinion:  # It is free, and decides what the second one is sent.
                for document, _, result in self.read(name, due):
                    store.put(document.path, name, result)
            calls, cost = self.readers.estimate(name, due)
            forecasts.append(Forecast(name, len(due), calls, cost, [document.path for document in due]))
        return Report(forecasts=forecasts, unread=self.unread)

    def free_result(self, document: Document, reader: str) -> Result | None:
        """Return a reader's result if that costs nothing. A failure is not counted against this run."""
        separate = ScoringRun(self.readers, quiet=True)
        if not separate._parses(document):
            return None
        calls, _ = self.readers.estimate(reader, [document])
        results = [] if calls else list(separate.read(reader, [document]))
        return results[0].result if results else None

    def _parses(self, document: Document) -> bool:
        """Return whether a file is within the parser's limits. If not, add it to `refused`."""
        if document.path not in self.refused:
            try:
                _ = document.outline
            except BadFileError as error:
                self.refused[document.path] = error
        return document.path not in self.refused

    def _read_and_score(self, name: str, documents: Sequence[Document]) -> Iterator[_Outcome]:
        if parsed := [document for document in documents if self._parses(document)]:
            reader = self.readers.get(name)
            for document, readings in reader.read(parsed):
                if isinstance(readings, ReaderError):
                    yield document, readings
                else:
                    yield document, score(document, readings, reader.version, name)

    def _read_locally(self, documents: Sequence[Document], afresh: bool) -> Iterator[_Outcome]:
        """Yield the local reader's results, from the cache where it has them.

        The files go a few at a time, so that the first result does not wait until all are parsed.
        """
        cache = self.readers.cache
        for start in range(0, len(documents), _LOCAL_FILES_AT_ONCE):
            unknown = []
            for document in documents[start : start + _LOCAL_FILES_AT_ONCE]:
                if not afresh and (known := cache.get(document)):
                    yield document, known
                else:
                    unknown.append(document)
            for document, result in self._read_and_score(LOCAL, unknown):
                if isinstance(result, Result):
                    cache.put(document, result)
                yield document, result
        cache.prune()
