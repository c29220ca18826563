"""`audit --since`: the votes on what a change made untrue, and what becomes of the findings."""

import json
import shutil

import pytest

from tests.audit.support import CHANGE, JOBS, MAIN, RETRIES, SERVICE, places
from tests.checks.project import BASELINE, CONFIG
from tests.claude.server import SONNET, reply

SINCE = ("audit", "--since", "HEAD")


@pytest.fixture
def service(repo):
    repo.commit(SERVICE)
    repo.write(CHANGE)
    return repo


def record(repo, readings, *arguments):
    body = {"readings": [{"claims": claims} for claims in readings]}
    return repo.run(*SINCE, "--record", *arguments, stdin=json.dumps(body))


def found(repo, readings):
    return json.loads(record(repo, readings, "--format", "json").stdout)["findings"]


def with_quote(side, quote, **fields):
    return RETRIES | {side: RETRIES[side] | {"quote": quote} | fields}


def test_five_readings_are_paid_for_once_and_three_make_a_finding(service, claude):
    claude.answer = lambda call: reply({"claims": [RETRIES] if call.number % 2 == 0 else []})
    done = service.run(*SINCE)
    assert (done.returncode, claude.models()) == (0, [SONNET] * 5)
    assert done.stdout.startswith(
        'CLAUDE.md:5: warning: Says "A failed job is retried forever, until someone cancels it". A failed '
        'job now goes to the dead letters (3 of 5 readings). Change "A failed job is retried forever," to '
        '"A failed job goes to the dead-letter queue". [stale-claim]\n'
    )
    assert "job.retry()" not in claude.calls[0].body["system"]
    assert places(service.report(*SINCE)["findings"]) == [[(MAIN, 5, 6), (JOBS, 6, 6)]]
    assert service.run(*SINCE, "--strict").returncode == 1
    assert len(claude.calls) == 5


def test_two_readings_are_too_few_however_often_they_say_it(service):
    assert found(service, [[RETRIES] * 3, [RETRIES], [], [], []]) == []


def test_readings_agree_on_a_statement_whatever_part_and_evidence_they_quote(service):
    other_part = with_quote("instruction", "until someone cancels it.", line=6)
    other_evidence = with_quote("evidence", "def on_failure(job):\n-    job.retry()", path=f"./{JOBS}")
    unsigned = with_quote("evidence", "`dead_letters.put(job)`")
    [finding] = found(service, [[other_part], [other_evidence], [unsigned], [], []])
    assert "3 of 5" in finding["message"]


@pytest.mark.parametrize(
    "claim",
    [
        with_quote("instruction", "A failed job is retried twice"),
        with_quote("evidence", "- job.retry(forever=True)"),
        with_quote("evidence", "+ job.retry()"),
        with_quote("evidence", "def on_failure(job):"),
        with_quote("evidence", "- job.retry()\n+ job.cancel()"),
        with_quote("evidence", "- job.retry()", path="app/other.py"),
        with_quote("evidence", "-"),
        with_quote("evidence", "job"),
        with_quote("evidence", "+ dead_letters.pu"),
        with_quote("instruction", "Write commit subjects in the imperative.", line=11),
    ],
)
def test_a_claim_counts_only_if_both_quotes_are_there_and_the_evidence_is_a_changed_line(service, claim):
    done = record(service, [[claim]] * 5)
    assert (done.stdout, "Left out 5 claims" in done.stderr) == ("1 file: no problems.\n", True)


def test_two_sentences_of_one_line_are_two_findings_and_both_can_be_accepted(service):
    sentences = ["A failed job is retried.", "No job is a dead letter."]
    service.write({MAIN: f"# Shop\n\n{' '.join(sentences)}\n"})
    readings = [[with_quote("instruction", sentence, line=3) for sentence in sentences]] * 5
    assert [finding["message"].count('Write "A failed') for finding in found(service, readings)] == [1, 1]
    service.run("baseline", "--accept")
    assert [finding["code"] for finding in found(service, readings)] == ["known", "known"]


def test_what_lint_reports_is_not_repeated(service):
    service.write({JOBS: CHANGE[JOBS].replace("enqueue_job", "submit")})
    renamed = RETRIES | {
        "instruction": {"path": MAIN, "line": 7, "quote": "Call `enqueue_job` to start one."},
        "evidence": {"path": JOBS, "quote": "- def enqueue_job(job):"},
    }
    done = record(service, [[RETRIES, renamed]] * 5)
    assert done.stdout.count("[stale-claim]") == 1
    assert "Left out 1 untrue line that `total-recall lint --since` reports" in done.stderr
    service.write({CONFIG: "checks: {dead-name: off}\n"})
    assert len(found(service, [[RETRIES, renamed]] * 5)) == 2


def test_a_finding_gives_its_wording_with_one_full_stop_and_its_evidence_in_words(service):
    service.write({MAIN: "# Shop\n\nA failed job is retried forever.\n"})
    claim = with_quote("instruction", "A failed job is retried forever.", line=3)
    done = record(service, [[claim | {"suggestion": "A failed job is dropped."}]] * 5)
    assert (
        f'Write "A failed job is dropped". [stale-claim]\n    {JOBS}:6: removed: job.retry()\n' in done.stdout
    )


def test_a_readers_words_cannot_control_the_terminal(service):
    done = record(service, [[RETRIES | {"suggestion": "x\x1b[2J\n::error::y", "reason": "a\rb"}]] * 5)
    assert "a b (5 of 5 readings)" in done.stdout
    assert '"x [2J ::error::y".' in done.stdout


def test_a_dry_run_lists_the_files_and_sends_nothing(service, claude):
    assert service.run(*SINCE, "--dry-run").stdout.startswith(f"{MAIN}\n{JOBS}\nsonnet: 2 files, 5 API calls")
    assert service.report(*SINCE, "--dry-run")["dry_run"][0]["paths"] == [MAIN, JOBS]
    assert claude.calls == []


def test_nothing_is_sent_past_the_budget(service, claude):
    service.write({CONFIG: "claude: {budget: 0.01}\n"})
    done = service.run(*SINCE)
    assert (done.returncode, claude.calls, "over its budget" in done.stderr) == (2, [], True)


@pytest.mark.parametrize(
    "change", [{}, {"zoom.css": "h1 { margin: 0 }\n"}, {"docs/jobs.md": "# Failed jobs\n"}]
)
def test_a_change_that_bears_on_no_line_costs_nothing(repo, claude, change):
    repo.commit(SERVICE)
    repo.write(change)
    done = repo.run(*SINCE)
    assert (done.returncode, claude.calls, "nothing to ask" in done.stderr) == (0, [], True)


def test_readings_of_an_earlier_diff_are_refused(service):
    [question] = service.report(*SINCE, "--prompt")["questions"]
    service.write({JOBS: CHANGE[JOBS].replace("dead_letters", "failed")})
    done = service.run(*SINCE, "--record", stdin=json.dumps({"id": question["id"], "readings": [[]] * 5}))
    assert (done.returncode, "the files have changed" in done.stderr) == (2, True)


def test_a_comment_silences_it(service):
    service.write(
        {MAIN: SERVICE[MAIN].replace("Jobs\n\n", "Jobs\n<!-- total-recall: ignore-next[stale-claim] -->\n")}
    )
    assert "retried forever" not in service.run(*SINCE, "--prompt").stdout


def test_the_baseline_holds_it_until_the_line_changes(service):
    def held():
        assert service.run("baseline").returncode == 0
        return list(service.json(BASELINE).get("findings", {}).get(MAIN, {}).values())

    record(service, [[RETRIES]] * 5)
    service.run("baseline", "--accept")
    shutil.rmtree(service.root / ".git/total-recall/audit")
    assert held() == ["stale-claim"]
    reworded = with_quote("instruction", "until someone cancels it", line=6)
    assert [finding["code"] for finding in found(service, [[reworded]] * 5)] == ["known"]
    service.write({MAIN: SERVICE[MAIN].replace("someone", "an admin")})
    assert held() == []
