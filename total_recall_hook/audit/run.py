"""One audit: its questions, the readings that answer them, and the findings that those agree on."""

from collections import deque
from collections.abc import Sequence
from dataclasses import replace

from total_recall_hook.audit.accepted import with_agreements
from total_recall_hook.audit.questions import Question, questions_on_change, questions_on_conflicts
from total_recall_hook.audit.readings import Reading, ReadingCache, parse_recorded, shape
from total_recall_hook.audit.topics import CONFLICTS, STALE_CLAIMS
from total_recall_hook.checks import engine
from total_recall_hook.checks.finding import Finding
from total_recall_hook.checks.view import View
from total_recall_hook.config.settings import CONFIG_PATH
from total_recall_hook.json_input import JsonInput
from total_recall_hook.readers.claude.bill import Bill, Estimate
from total_recall_hook.readers.claude.direct import DirectSender
from total_recall_hook.readers.claude.failures import NO_KEY
from total_recall_hook.readers.claude.models import model_id
from total_recall_hook.readers.claude.rounds import Job
from total_recall_hook.store.baseline import Baseline
from total_recall_hook.terminal import count, tell

_WITHOUT_A_KEY = "Without one, use /total-recall:audit in Claude Code, or --prompt and --record."
_FOUND_BY_LINT = ("dead-reference", "dead-name", "stale-value")


class AuditRun:
    def __init__(self, view: View, cache: ReadingCache, *, recording: bool) -> None:
        """A view with a change is audited for stale claims, and any other for conflicts.

        With that code off there are no questions, unless answers to them are being recorded.
        """
        self._view, self._cache = view, cache
        self._bill = Bill(view.config.claude.budget, batch=False)
        self.answers: dict[Question, Sequence[Reading]] = {}
        self.topic = STALE_CLAIMS if view.change else CONFLICTS
        self.questions = questions_on_change(view) if view.change else questions_on_conflicts(view)
        if not self.questions and view.change:
            tell("No change to the code bears on an instruction, so there is nothing to ask.")
        elif not self.questions:
            tell("Found no instruction files that an agent loads.")
        elif not view.config.ever_runs(self.topic.code):
            tell(f"`{self.topic.code}` is off in {CONFIG_PATH}, so there is nothing to report.")
            if not recording:
                self.questions = []

    @property
    def unanswered(self) -> list[Question]:
        return [question for question in self.questions if question not in self.answers]

    def use_recorded(self) -> None:
        """Take the answers that an earlier `--record` left in the cache."""
        for question in self.questions:
            if readings := self._cache.recorded(question):
                self.answers[question] = readings

    def record(self, source: JsonInput) -> None:
        """Take and cache answers that were given elsewhere."""
        try:
            answers = parse_recorded(source.read(shape(self.topic)), self.topic, self.questions)
        except ValueError as error:
            raise source.bad(str(error), shape(self.topic)) from None
        for question, readings in answers.items():
            self._cache.record(question, readings)
        self.answers.update(answers)
        if missing := [question.id for question in self.unanswered]:
            tell(f"No readings yet for {count(len(missing), 'question')}: {', '.join(missing)}.")

    def estimate(self, reader: str) -> Estimate:
        return self._bill.estimate(self._jobs(reader).values())

    def ask(self, reader: str) -> None:
        """Put the unanswered questions to a Claude model, and say why any gets too few readings."""
        jobs = self._jobs(reader)
        sender = DirectSender(self._bill, self._view.config.claude.concurrency, deadline=None)
        try:
            list(sender.run(deque(job for job in jobs.values() if job.round.unanswered)))
            failures: dict[str, set[str]] = {}
            for question, job in jobs.items():
                if job.round.error:
                    failures.setdefault(str(job.round.error), set()).update(question.paths)
                else:
                    self.answers[question] = job.round.samples
            for cause, paths in failures.items():
                what = min(paths) if len(paths) == 1 else count(len(paths), "file")
                other_way = f" {_WITHOUT_A_KEY}" if NO_KEY in cause else ""
                tell(f"{reader} could not read {what}: {cause}{other_way}")
        finally:
            if bill := self._bill.summary():
                tell(bill)

    def findings(self) -> list[Finding]:
        view, unverified = with_agreements(self._view, self.answers)
        if unverified:
            tell(f"Left out {count(unverified, 'claim')} with a quote that is not in the file named.")
        findings = engine.run(replace(view, change=None), [self.topic.code])
        if view.change and self.answers:
            findings = findings and self._not_found_by_lint(findings)
            self._cache.save_stale_claims(findings)
        return findings

    def _not_found_by_lint(self, findings: Sequence[Finding]) -> list[Finding]:
        others = engine.run(replace(self._view, baseline=Baseline()), _FOUND_BY_LINT)
        taken = {(other.path, other.line) for other in others}
        own = [f for f in findings if taken.isdisjoint((f.path, n) for n in range(f.line, f.end_line + 1))]
        if repeats := len(findings) - len(own):
            tell(f"Left out {count(repeats, 'untrue line')} that `total-recall lint --since` reports too.")
        return own

    def _jobs(self, reader: str) -> dict[Question, Job]:
        return {q: Job(q.request, self._cache.round(q, model_id(reader))) for q in self.unanswered}
