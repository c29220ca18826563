"""A Claude model as a reader: five readings, and five more if they converge weakly."""

import re
from collections import deque
from collections.abc import Callable, Iterator, Sequence

from total_recall_hook.errors import ReaderError
from total_recall_hook.markdown.document import Document
from total_recall_hook.readers.claude import prompt
from total_recall_hook.readers.claude.models import model_id, next_reader
from total_recall_hook.readers.claude.rounds import Rounds, SampleRound
from total_recall_hook.readers.claude.sender import Job, Sender
from total_recall_hook.readers.protocol import ONLY_IMPORTS, READINGS, TOO_SHORT, Readings, Sample
from total_recall_hook.text.words import MAX_PHRASE_WORDS, words

Converged = Callable[[Sequence[Sample]], bool]

_MIN_LETTERS = 20
_IMPORT = re.compile(r"\s*@\S+\s*")


class ClaudeReader:
    def __init__(
        self, name: str, cap: str | None, converged: Converged, rounds: Rounds, sender: Sender
    ) -> None:
        self.model = model_id(name)
        self.version = f"{self.model}/prompt-{prompt.VERSION}"
        self._next = next_reader(name, cap)
        self._converged, self._rounds, self._sender = converged, rounds, sender

    def read(self, documents: Sequence[Document]) -> Iterator[tuple[Document, Readings | ReaderError]]:
        copies: dict[str, list[Document]] = {}
        for document in documents:
            copies.setdefault(document.digest, []).append(document)
        jobs = deque[Job]()
        sent: dict[str, Document] = {}

        def advance(
            document: Document, add: Callable[[Job], None]
        ) -> Iterator[tuple[Document, Readings | ReaderError]]:
            step = self.step(document)
            if isinstance(step, SampleRound):
                sent[step.key] = document
                add(Job(prompt.request(document), step))
            else:
                yield from ((copy, step) for copy in copies[document.digest])

        for document, *_ in copies.values():
            yield from advance(document, jobs.append)
        for job in self._sender.run(jobs):
            yield from advance(sent[job.round.key], jobs.appendleft)  # Finish files before starting others.

    def step(self, document: Document) -> Readings | ReaderError | SampleRound:
        """The outcome for a file, or the round that has to be sent first."""
        if skipped := _skipped(document):
            return skipped
        first = self._rounds.of(document, self.model)
        if first.unanswered:
            return first
        if first.error or not self._next or self._converged(first.samples):
            return first.error or Readings(first.samples)
        model = model_id(self._next)
        second = self._rounds.of(document, model, 2 if model == self.model else 1)
        if second.unanswered:
            return second
        if second.error:  # The weak first round is no verdict: an outage would then fail the file.
            return ReaderError(f"escalation to {self._next} failed: {second.error}")
        return Readings(first.samples + second.samples, phases=2)


def _skipped(document: Document) -> Readings | None:
    """A file with next to no text of its own is not worth a request."""
    body = document.lines[document.outline.front_matter.end :]
    prose = [line for line in body if not _IMPORT.fullmatch(line)]
    found = words(" ".join(prose))
    if sum(map(len, found)) >= _MIN_LETTERS:
        return None
    samples = (Sample(" ".join(found[:MAX_PHRASE_WORDS])),) * READINGS if found else ()
    return Readings(samples, ONLY_IMPORTS if len(prose) < len(body) else TOO_SHORT)
