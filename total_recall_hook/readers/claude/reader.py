"""A Claude model as a reader. It takes five readings, and five more if those converge weakly."""

import re
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from total_recall_hook.config.settings import ClaudeSettings
from total_recall_hook.errors import ReaderError
from total_recall_hook.markdown.document import Document
from total_recall_hook.readers.claude import prompt
from total_recall_hook.readers.claude.batches import JOURNAL, BatchSender
from total_recall_hook.readers.claude.bill import Bill, Estimate
from total_recall_hook.readers.claude.direct import DirectSender
from total_recall_hook.readers.claude.models import model_id, next_reader
from total_recall_hook.readers.claude.rounds import Job, SampleCache
from total_recall_hook.readers.convergence import is_strong
from total_recall_hook.readers.protocol import ONLY_IMPORTS, READINGS, TOO_SHORT, Readings, Sample
from total_recall_hook.terminal import tell
from total_recall_hook.text.words import MAX_PHRASE_WORDS, words

_MIN_LETTERS = 20
"""A file with less text than this is not worth a request."""
_IMPORT = re.compile(r"\s*@\S+\s*")

_Outcome = tuple[Document, Readings | ReaderError]


class ClaudeSession:
    """The cache, the budget and the deadline that the Claude readers of one run share."""

    def __init__(
        self,
        settings: ClaudeSettings,
        state_dir: Path | None,
        *,
        deadline: float | None,
        batch: bool,
        refresh: bool,
    ) -> None:
        """`deadline` is in seconds from the first request. With `refresh`, the cache is ignored."""
        self.settings = settings
        self.cache = SampleCache(state_dir and state_dir / "samples", time.time() if refresh else None)
        self.bill = Bill(settings.budget, batch=batch)
        self.sender: BatchSender | DirectSender
        if state_dir and batch:
            self.sender = BatchSender(self.bill, self.cache, state_dir)
            if refresh:  # What an interrupted run has read counts as fresh.
                self.cache.fresh_since = self.sender.forced_at() or self.cache.fresh_since
        else:
            self.sender = DirectSender(self.bill, settings.concurrency, deadline)
        if state_dir and not batch and (state_dir / JOURNAL).exists():
            tell("A batch is waiting to be collected. Without `seed --batch`, its files are paid for again.")


class ClaudeReader:
    def __init__(self, name: str, session: ClaudeSession) -> None:
        self._model, self._session = model_id(name), session
        self._escalates_to = next_reader(name, session.settings.escalate)
        self.version = f"{self._model}/prompt-{prompt.VERSION}"

    def read(self, documents: Sequence[Document]) -> Iterator[_Outcome]:
        copies: dict[str, list[Document]] = {}  # Files with the same text are read once.
        for document in documents:
            copies.setdefault(document.digest, []).append(document)
        jobs = deque[Job]()
        sent: dict[str, Document] = {}

        def advance(document: Document, enqueue: Callable[[Job], None]) -> Iterator[_Outcome]:
            step = self._next_step(document)
            if isinstance(step, Job):
                sent[step.round.key] = document
                enqueue(step)
            else:
                yield from ((copy, step) for copy in copies[document.digest])

        for document, *_ in copies.values():
            yield from advance(document, jobs.append)
        for job in self._session.sender.run(jobs):
            yield from advance(sent[job.round.key], jobs.appendleft)  # Finish files before starting others.

    def estimate(self, documents: Sequence[Document]) -> Estimate:
        """Estimate what is certain to be sent. Whether an unread file will escalate is not known yet."""
        sender = self._session.sender
        paid = sender.paid_for() if isinstance(sender, BatchSender) else set()
        jobs = {step.round.key: step for step in map(self._next_step, documents) if isinstance(step, Job)}
        return self._session.bill.estimate(job for key, job in jobs.items() if key not in paid)

    def _next_step(self, document: Document) -> Readings | ReaderError | Job:
        """Return the outcome for a file, or the job that has to be sent first."""
        if skipped := _skipped(document):
            return skipped
        first = self._session.cache.of(document, self._model)
        if first.unanswered:
            return Job(prompt.request(document), first)
        if first.error:
            return first.error
        if not self._escalates_to or is_strong(first.samples):
            return Readings(first.samples)
        model = model_id(self._escalates_to)
        second = self._session.cache.of(document, model, 2 if model == self._model else 1)
        if second.unanswered:
            return Job(prompt.request(document), second)
        if second.error:  # To fall back on the weak first round would let an outage fail the file.
            return ReaderError(f"escalation to {self._escalates_to} failed: {second.error}")
        return Readings(first.samples + second.samples, phases=2)


def _skipped(document: Document) -> Readings | None:
    """Return stand-in readings for a file with almost no text of its own, and None for any other."""
    body = document.lines[document.outline.front_matter.end :]
    prose = [line for line in body if not _IMPORT.fullmatch(line)]
    found = words(" ".join(prose))
    if sum(map(len, found)) >= _MIN_LETTERS:
        return None
    samples = (Sample(" ".join(found[:MAX_PHRASE_WORDS])),) * READINGS if found else ()
    return Readings(samples, ONLY_IMPORTS if len(prose) < len(body) else TOO_SHORT)
