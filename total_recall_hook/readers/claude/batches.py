"""Send readings through the Message Batches API, one batch at a time, and pick up an unfinished one.

The journal is written before the batch is created, so that no interruption can make us pay for it twice.
"""

import json
import time
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from filelock import FileLock, Timeout

from total_recall_hook.errors import ReaderError
from total_recall_hook.files import write_atomic
from total_recall_hook.readers.claude.bill import Bill
from total_recall_hook.readers.claude.failures import AccountError, CircuitBreaker, NotFoundError, OutageError
from total_recall_hook.readers.claude.messages import json_at, malformed
from total_recall_hook.readers.claude.rounds import Job, SampleCache, SampleRound
from total_recall_hook.terminal import count, tell

if TYPE_CHECKING:
    from total_recall_hook.readers.claude.api import Api

JOURNAL = "batch.json"
FIRST_POLL = 1.0
_LONGEST_POLL = 60.0
_CLOCK_SKEW = 600
"""The seconds by which our clock may be ahead of the API's."""
# These keep a batch within the API's 100,000 requests and 256 MB, even if JSON escapes every character.
MAX_REQUESTS = 50_000
_MAX_BYTES = 40_000_000


class BatchJournal(NamedTuple):
    """What a later run needs to collect a batch."""

    id: str | None
    """None until the API has confirmed the batch."""
    started: float
    requests: dict[str, tuple[str, str, int, int]]
    """The round's key, model and line count, and the slot, by each request's custom id."""
    forced_at: float | None = None
    """When the run began, if it had `--force`."""


class BatchSender:
    def __init__(self, bill: Bill, cache: SampleCache, folder: Path) -> None:
        self._bill, self._cache, self._file = bill, cache, folder / JOURNAL
        self._breaker = CircuitBreaker()

    @cached_property
    def _api(self) -> "Api":
        from total_recall_hook.readers.claude.api import Api

        return Api()

    def paid_for(self) -> set[str]:
        """Return the keys of the rounds in an unfinished batch."""
        journal = self._read_journal()
        return {key for key, *_ in journal.requests.values()} if journal else set()

    def forced_at(self) -> float | None:
        journal = self._read_journal()
        return journal.forced_at if journal else None

    def run(self, jobs: deque[Job]) -> Iterator[Job]:
        """Collect any unfinished batch. Then send the jobs, and yield each once its round is finished."""
        if not jobs and not self._file.exists():
            return
        try:
            with FileLock(self._file.with_suffix(".lock"), blocking=False):
                if journal := self._read_journal():
                    self._resume(journal)
                while jobs:
                    yield from self._next_batch(jobs)
        except Timeout:
            raise ReaderError("another `total-recall seed --batch` is running. Let it finish.") from None

    def _next_batch(self, jobs: deque[Job]) -> Iterator[Job]:
        """Send as many jobs as the budget and the API's limits allow. The rest wait for the real cost."""
        taken: list[Job] = []
        dollars, size, requests = 0.0, 0, 0
        while jobs and size < _MAX_BYTES and requests < MAX_REQUESTS:
            job, slots = jobs[0], len(jobs[0].round.unanswered)
            worst = slots * self._bill.worst_case(job)
            if stop := self._breaker.reason(job.round.model):
                job.round.abandon(stop)
            elif slots and not self._bill.affords(dollars + worst):
                if taken:
                    break
                job.round.abandon(self._bill.over_budget())
            jobs.popleft()
            if job.round.unanswered:
                taken.append(job)
                dollars += worst
                requests += slots
                size += slots * job.request.size
            else:
                yield job
        if taken:
            self._collect(self._submit(taken))
            yield from taken

    def _submit(self, jobs: list[Job]) -> BatchJournal:
        journal, bodies = BatchJournal(None, time.time(), {}, self._cache.fresh_since), {}
        api = self._api
        for request, round in jobs:
            assert isinstance(round, SampleRound)
            round.begin()
            body = request.body(round.model)
            for slot in round.unanswered:
                bodies[f"{round.key}-{slot}"] = body
                journal.requests[f"{round.key}-{slot}"] = (round.key, round.model, round.line_count, slot)
        self._write_journal(journal)
        try:
            created = api.create_batch(bodies)
        except OutageError as error:
            raise _resumable(error) from None
        except ReaderError as error:
            self._file.unlink()
            refusal = ReaderError(f"the batch was not accepted: {error}")
            if isinstance(error, AccountError):
                self._breaker.halt = refusal
            raise refusal from None
        journal = self._write_journal(journal._replace(id=_batch_id(created)))
        tell(
            f"Sent {count(len(bodies), 'request')} as batch {journal.id}. Most batches end within an hour. "
            "You can stop with Ctrl-C, and run the same command to resume."
        )
        return journal

    def _resume(self, journal: BatchJournal) -> None:
        if batch_id := journal.id or self._find_unconfirmed(journal):
            tell(f"Resuming batch {batch_id}.")
            self._collect(self._write_journal(journal._replace(id=batch_id)), resumed=True)
        else:
            self._file.unlink()

    def _find_unconfirmed(self, journal: BatchJournal) -> str | None:
        """Return the id of the batch that was created, if any, when its confirmation was lost.

        To take another batch for ours costs only time, since results are matched by their ids. A malformed
        list raises, because to take it for an empty one would pay for the batch again.
        """
        batches = self._api.recent_batches()
        with suppress(LookupError, TypeError, ValueError, AttributeError):
            if isinstance(batches, list):
                return next((_batch_id(batch) for batch in batches if _may_be_ours(batch, journal)), None)
        raise _resumable(malformed("it does not list the batches"))

    def _collect(self, journal: BatchJournal, *, resumed: bool = False) -> None:
        """Wait for a batch, and put its results in their rounds.

        What failed in a resumed batch is left unanswered, so that this run asks for it again.
        """
        outcomes = {
            str(json_at(item, "custom_id")): json_at(item, "result") for item in self._results(journal)
        }
        answered = set()
        for name, (key, model, line_count, slot) in journal.requests.items():
            round, outcome = self._cache.by_key(key, model, line_count), outcomes.get(name)
            if slot not in round.unanswered:
                continue
            if json_at(outcome, "type") == "succeeded":
                answered.add(model)
                round.begin()
                self._bill.charge(model, json_at(outcome, "message"))
                round.answer(slot, json_at(outcome, "message"))
            elif not resumed:
                round.fail(slot, self._breaker.failed(model, self._failure(outcome)))
        for model in answered:  # This comes last, because a batch's results have no order.
            self._breaker.answered(model)
        self._file.unlink()

    def _results(self, journal: BatchJournal) -> list[object]:
        assert journal.id
        pause = FIRST_POLL
        try:
            while json_at(self._api.batch(journal.id), "processing_status") != "ended":
                time.sleep(pause)
                pause = min(pause * 1.5, _LONGEST_POLL)
            return self._api.batch_results(journal.id)
        except NotFoundError:
            raise ReaderError(
                f"batch {journal.id} is gone, or belongs to another key. Use the key that sent it, "
                f"or delete {self._file} to send a new one."
            ) from None
        except ReaderError as error:
            raise _resumable(error) from None

    def _failure(self, outcome: object) -> ReaderError:
        kind = json_at(outcome, "type")
        if kind == "errored":
            return self._api.batch_failure(json_at(outcome, "error"))
        fate = {"expired": "expired", "canceled": "was cancelled"}.get(str(kind), "ended")
        return ReaderError(f"the batch {fate} before the request was answered. Run again.")

    def _read_journal(self) -> BatchJournal | None:
        try:
            return BatchJournal(**json.loads(self._file.read_bytes()))
        except FileNotFoundError:
            return None
        except (ValueError, TypeError):
            raise ReaderError(f"{self._file} is damaged. Delete it to send a new batch.") from None

    def _write_journal(self, journal: BatchJournal) -> BatchJournal:
        write_atomic(self._file, json.dumps(journal._asdict()).encode())
        return journal


def _may_be_ours(batch: Any, journal: BatchJournal) -> bool:
    created = datetime.fromisoformat(batch["created_at"]).timestamp()
    same_size = sum(batch["request_counts"].values()) == len(journal.requests)
    return same_size and created > journal.started - _CLOCK_SKEW


def _batch_id(batch: object) -> str:
    batch_id = json_at(batch, "id")
    if not isinstance(batch_id, str) or not batch_id:
        raise _resumable(malformed("it names no batch"))
    return batch_id


def _resumable(error: ReaderError) -> ReaderError:
    return ReaderError(f"{error} The same command resumes the batch.")
