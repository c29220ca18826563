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
        self._reserved: dict[_Ticket, float] = {}
        """The dollars set aside for each reading that is waiting or in flight."""
        self._waiting = deque[_Ticket]()
        self._in_flight: set[_Ticket] = set()
        self._arrivals = SimpleQueue[tuple[_Ticket, object]]()
        self._cancelled = Event()

    @cached_property
    def _api(self) -> "Api":
        from total_recall_hook.readers.claude.api import Api

        return Api(self._deadline)

    def run(self, jobs: deque[Job]) -> Iterator[Job]:
        """Send the jobs, and yield each once its round is finished. The caller may add more meanwhile."""
        try:
            while jobs or self._reserved:
                has_room = len(self._in_flight) < self._concurrency
                if has_room and self._waiting:
                    self._start(self._waiting.popleft())
                elif has_room and jobs and (self._affords(jobs[0]) or not self._reserved):
                    job = jobs.popleft()
                    if not self._admit(job):
                        yield job
                else:  # A reply frees a place, and most of the money that was set aside for it.
                    for (job, slot), outcome in self._wait_for_outcomes():
                        self._finish((job, slot), outcome)
                        if not job.round.unanswered:
                            yield job
        except BaseException:  # Ctrl-C, or our caller has stopped.
            self._cancelled.set()
            raise

    def _affords(self, job: Job) -> bool:
        worst = len(job.round.unanswered) * self._bill.worst_case(job)
        return self._bill.affords(sum(self._reserved.values()) + worst)

    def _admit(self, job: Job) -> bool:
        """Queue all of a job's readings or none, so that the budget is never spent on too few to count."""
        error = self._obstacle(job) if self._affords(job) else self._bill.over_budget()
        if error:
            job.round.abandon(error)
            return False
        job.round.begin()
        tickets = [(job, slot) for slot in job.round.unanswered]
        self._waiting += tickets
        self._reserved |= dict.fromkeys(tickets, self._bill.worst_case(job))
        return True

    def _start(self, ticket: _Ticket) -> None:
        self._in_flight.add(ticket)
        if error := self._obstacle(ticket[0]):
            self._arrivals.put((ticket, error))
        else:  # The thread is a daemon, so that a request that hangs cannot keep the process alive.
            Thread(target=self._send, args=(ticket,), daemon=True).start()

    def _obstacle(self, job: Job) -> ReaderError | None:
        """Return why nothing may be sent for a job, or None."""
        if not self._breaker.halt:
            try:
                if time.monotonic() >= self._api.ends:
                    self._breaker.halt = self._deadline_error()
            except AccountError as error:
                self._breaker.halt = error
        return self._breaker.reason(job.round.model)

    def _send(self, ticket: _Ticket) -> None:
        job = ticket[0]
        try:
            outcome = self._api.message(job.request.body(job.round.model), self._cancelled)
        except Exception as error:  # Pass it to the main thread, which would otherwise wait for ever.
            outcome = error
        self._arrivals.put((ticket, outcome))

    def _wait_for_outcomes(self) -> list[tuple[_Ticket, object]]:
        """Return the next outcome, or at the deadline a failure for every request in flight."""
        while True:
            try:
                timeout = None if self._deadline is None else max(0, self._api.ends - time.monotonic())
                ticket, outcome = self._arrivals.get(timeout=timeout)
            except Empty:
                return [(ticket, self._deadline_error()) for ticket in self._in_flight]
            if ticket in self._in_flight:
                return [(ticket, outcome)]

    def _finish(self, ticket: _Ticket, outcome: object) -> None:
        self._in_flight.remove(ticket)
        del self._reserved[ticket]
        (_, round), slot = ticket
        if not isinstance(outcome, Exception):
            self._breaker.answered(round.model)
            self._bill.charge(round.model, outcome)
            round.answer(slot, outcome)
        elif isinstance(outcome, ReaderError):
            round.fail(slot, self._breaker.failed(round.model, outcome))
        else:
            raise outcome

    def _deadline_error(self) -> ReaderError:
        return ReaderError(
            f"there was no reply within the hook's deadline of {self._deadline:g} s (claude.deadline)."
        )
