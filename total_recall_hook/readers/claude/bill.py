"""Count what a run spends, and keep it within the budget."""

from collections.abc import Iterable
from typing import NamedTuple

from total_recall_hook.config.settings import CONFIG_PATH
from total_recall_hook.errors import ReaderError
from total_recall_hook.readers.claude.messages import json_at
from total_recall_hook.readers.claude.models import HIGHEST_PRICE, cost, known_price
from total_recall_hook.readers.claude.rounds import Job
from total_recall_hook.terminal import count

_BATCH_DISCOUNT = 0.5
_TYPICAL_BYTES, _WORST_BYTES = 3, 2
"""Bytes for each input token. These are assumed, not measured."""


class Estimate(NamedTuple):
    calls: int
    cost: float | None
    """In US dollars, or None if a model's price is not known."""


class Bill:
    def __init__(self, budget: float, *, batch: bool) -> None:
        self._budget, self._rate = budget, _BATCH_DISCOUNT if batch else 1
        self._calls = self._input = self._output = 0
        self._spent = 0.0
        self._unpriced: set[str] = set()

    def estimate(self, jobs: Iterable[Job]) -> Estimate:
        """Return the calls that these jobs still need, and their typical cost."""
        calls = [job for job in jobs for _ in job.round.unanswered]
        if not all(known_price(job.round.model) for job in calls):
            return Estimate(len(calls), None)
        costs = (self._guess(job, _TYPICAL_BYTES, job.request.typical_tokens) for job in calls)
        return Estimate(len(calls), sum(costs))

    def worst_case(self, job: Job) -> float:
        """Return the dollars to set aside for one reading, until its reply shows the real cost."""
        return self._guess(job, _WORST_BYTES, job.request.max_tokens)

    def affords(self, dollars: float) -> bool:
        return self._spent + dollars <= self._budget

    def over_budget(self) -> ReaderError:
        return ReaderError(
            f"at the worst-case price, that could take this run over its budget of ${self._budget:g}. "
            f"Raise claude.budget in {CONFIG_PATH}."
        )

    def charge(self, model: str, message: object) -> None:
        """Add a reply's tokens to the bill. A malformed reply is paid for like any other."""
        usage = (json_at(message, "usage", name) for name in ("input_tokens", "output_tokens"))
        used_in, used_out = (tokens if isinstance(tokens, int) else 0 for tokens in usage)
        self._calls += 1
        self._input += used_in
        self._output += used_out
        self._spent += self._rate * cost(model, used_in, used_out)
        if not known_price(model):
            self._unpriced.add(model)

    def summary(self) -> str | None:
        """Return a line with the tokens and the cost, or None if nothing was paid for."""
        if not self._calls:
            return None
        line = (
            f"Claude: {count(self._calls, 'call')}, {self._input:,} input and {self._output:,} output "
            f"tokens, about ${self._spent:.4f}"
        )
        if self._unpriced:
            line += (
                f", counting {' and '.join(sorted(self._unpriced))} at the highest list price "
                f"(${HIGHEST_PRICE.input:g} and ${HIGHEST_PRICE.output:g} a million)"
            )
        return f"{line}."

    def _guess(self, job: Job, bytes_per_token: int, output_tokens: int) -> float:
        return self._rate * cost(job.round.model, job.request.size // bytes_per_token, output_tokens)
