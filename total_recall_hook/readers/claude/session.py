"""One run's use of Claude: its readers share a cache, a budget and a deadline."""

import time
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from total_recall_hook.config.settings import ClaudeSettings
from total_recall_hook.markdown.document import Document
from total_recall_hook.readers.claude.batches import JOURNAL, BatchSender
from total_recall_hook.readers.claude.bill import Bill
from total_recall_hook.readers.claude.direct import DirectSender
from total_recall_hook.readers.claude.models import known_price
from total_recall_hook.readers.claude.prompt import request
from total_recall_hook.readers.claude.reader import ClaudeReader, Converged
from total_recall_hook.readers.claude.rounds import Rounds, SampleRound
from total_recall_hook.terminal import tell


class Estimate(NamedTuple):
    calls: int
    cost: float | None
    """US dollars; None if the model's price is not known."""


class Session:
    def __init__(
        self,
        settings: ClaudeSettings,
        state_dir: Path | None,
        converged: Converged,
        *,
        deadline: float | None = None,
        batch: bool = False,
        refresh: bool = False,
    ) -> None:
        """`deadline` is in seconds from the first request. `refresh` sets the cache aside."""
        self._cap, self._converged = settings.escalate, converged
        batch_dir = state_dir if batch else None
        self._rounds = Rounds(state_dir and state_dir / "samples", time.time() if refresh else None)
        self._bill = Bill(settings.budget, batch=batch_dir is not None)
        self._batches = batch_dir and BatchSender(self._bill, self._rounds, batch_dir)
        if self._batches and refresh:  # What the interrupted run has read counts as fresh.
            self._rounds.fresh_since = self._batches.forced_at() or self._rounds.fresh_since
        if state_dir and not batch and (state_dir / JOURNAL).exists():
            tell("A batch is waiting to be collected. Without `seed --batch`, its files are paid for again.")
        self._sender = self._batches or DirectSender(self._bill, settings.concurrency, deadline)

    def reader(self, name: str) -> ClaudeReader:
        return ClaudeReader(name, self._cap, self._converged, self._rounds, self._sender)

    def estimate(self, name: str, documents: Sequence[Document]) -> Estimate:
        """What is certain to be sent. Whether an unread file will escalate is not known yet."""
        reader = self.reader(name)
        paid = self._batches.paid_for() if self._batches else set()
        due = {
            step: document
            for document in documents
            if isinstance(step := reader.step(document), SampleRound) and step.key not in paid
        }
        calls = sum(len(round.unanswered) for round in due)
        cost = sum(
            len(round.unanswered) * self._bill.typical(request(due[round]), round.model) for round in due
        )
        return Estimate(calls, cost if all(known_price(round.model) for round in due) else None)

    def summary(self) -> str | None:
        """Tokens and cost, if anything was paid for."""
        return self._bill.summary()
