"""Send requests in parallel threads, within the concurrency limit, the budget and the deadline."""

import time
from collections import deque
from collections.abc import Iterator
from functools import cached_property
from queue import Empty, SimpleQueue
from threading import Event, Thread
from typing import TYPE_CHECKING

from total_recall_hook.errors import ReaderError
from total_recall_hook.readers.claude.bill import Bill
from total_recall_hook.readers.claude.failures import AccountError, CircuitBreaker
from total_recall_hook.readers.claude.rounds import Job

if TYPE_CHECKING:
    from total_recall_hook.readers.claude.api import Api

_Ticket = tuple[Job, int]
"""One reading: a job, and a slot of its round."""


class DirectSender:
    def __init__(self, bill: Bill, concurrency: int, deadline: float | None) -> None:
        self._bill, self._concurrency, self._deadline = bill, concurrency, deadline
        self._breaker = CircuitBreaker()
        self._in_flight: dict[_Ticket, float] = {}
        """The dollars set aside for each reading that has been sent."""
        self._arrivals = SimpleQueue[tuple[_Ticket, object]]()
        self._cancelled = Event()

    @cached_property
    def _api(self) -> "Api":
        from total_recall_hook.readers.claude.api import Api

        return Api(self._deadline)

    def run(self, jobs: deque[Job]) -> Iterator[Job]:
        """Send the jobs, and yield each once its round is finished. The caller may add more meanwhile."""
        try:
            while jobs or self._in_flight:
                # A reply frees a place, and most of the money that was set aside for it.
                if self._in_flight and (not jobs or self._is_full() or not self._affords(jobs[0])):
                    yield from self._receive()
                else:
                    yield from self._start(jobs.popleft())
        except BaseException:  # Ctrl-C, or our caller has stopped.
            self._cancelled.set()
            raise

    def _is_full(self) -> bool:
        return len(self._in_flight) >= self._concurrency

    def _affords(self, job: Job) -> bool:
        worst = len(job.round.unanswered) * self._bill.worst_case(job)
        return self._bill.affords(sum(self._in_flight.values()) + worst)

    def _start(self, job: Job) -> Iterator[Job]:
        """Send a job's readings as places become free, and yield the jobs that finish meanwhile."""
        if not self._affords(job):  # The budget is never spent on too few readings to count.
            job.round.abandon(self._bill.over_budget())
        for slot in job.round.unanswered:
            if self._is_full():
                yield from self._receive()
            if error := self._obstacle(job):
                job.round.fail(slot, error)
            else:
                job.round.begin()
                self._in_flight[job, slot] = self._bill.worst_case(job)
                # The thread is a daemon, so that a request that hangs cannot keep the process alive.
                Thread(target=self._send, args=(job, slot), daemon=True).start()
        if not job.round.unanswered:
            yield job

    def _obstacle(self, job: Job) -> ReaderError | None:
        """Return why nothing may be sent for a job, or None."""
        if not self._breaker.halt:
            try:
                if time.monotonic() >= self._api.ends:
                    self._breaker.halt = self._deadline_error()
            except AccountError as error:
                self._breaker.halt = error
        return self._breaker.reason(job.round.model)

    def _send(self, job: Job, slot: int) -> None:
        try:
            outcome = self._api.message(job.request.body(job.round.model), self._cancelled)
        except Exception as error:  # Pass it to the main thread, which would otherwise wait for ever.
            outcome = error
        self._arrivals.put(((job, slot), outcome))

    def _receive(self) -> Iterator[Job]:
        """Record the next reply, or at the deadline fail every request. Yield the jobs that this finishes."""
        timeout = None if self._deadline is None else max(0, self._api.ends - time.monotonic())
        try:
            arrivals = [self._arrivals.get(timeout=timeout)]
        except Empty:
            self._breaker.halt = self._breaker.halt or self._deadline_error()
            arrivals = [(ticket, self._deadline_error()) for ticket in self._in_flight]
        for (job, slot), outcome in arrivals:
            del self._in_flight[job, slot]
            if isinstance(outcome, ReaderError):
                job.round.fail(slot, self._breaker.failed(job.round.model, outcome))
            elif isinstance(outcome, Exception):
                raise outcome
            else:
                self._breaker.answered(job.round.model)
                self._bill.charge(job.round.model, outcome)
                job.round.answer(slot, outcome)
            if not job.round.unanswered:
                yield job

    def _deadline_error(self) -> ReaderError:
        return ReaderError(
            f"there was no reply within the hook's deadline of {self._deadline:g} s (claude.deadline)."
        )
