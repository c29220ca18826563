"""A project with one conflict, another with a change that makes a line untrue, and readings of them."""

import json

MAIN, RULE = "CLAUDE.md", ".claude/rules/testing.md"
FILES = {
    MAIN: "# Shop\n\n- Install packages with pnpm.\n- Keep line coverage at **80%** or more, as\n"
    "  [the dashboard](https://ci.example/cov) shows it.\n- Write commit subjects in the imperative.\n",
    RULE: "# Testing\n\nCoverage must never fall below 90%.\n\nRun `npm install` before the tests.\n",
}
EIGHTY = (MAIN, 4, "Keep line coverage at **80%** or more")
NINETY = (RULE, 3, "Coverage must never fall below 90%.")
PNPM, NPM = (MAIN, 3, "Install packages with pnpm."), (RULE, 5, "Run `npm install` before the tests.")


def claim(a, b, reason="The coverage floor differs."):
    a, b = (dict(zip(("path", "line", "quote"), side, strict=True)) for side in (a, b))
    return {"a": a, "b": b, "reason": reason}


COVERAGE, INSTALLER = claim(EIGHTY, NINETY), claim(PNPM, NPM, "Two package managers.")


JOBS = "app/jobs.py"
SERVICE = {
    MAIN: "# Shop\n\n## Jobs\n\n- A failed job is retried forever,\n  until someone cancels it.\n"
    "- Call `enqueue_job` to start one.\n\n## Style\n\n- Write commit subjects in the imperative.\n",
    JOBS: "def enqueue_job(job):\n    queue.put(job)\n\n\ndef on_failure(job):\n    job.retry()\n",
}
CHANGE = {JOBS: SERVICE[JOBS].replace("job.retry()", "dead_letters.put(job)")}
RETRIES = {
    "instruction": {"path": MAIN, "line": 5, "quote": "A failed job is retried forever"},
    "evidence": {"path": JOBS, "quote": "- job.retry()"},
    "reason": "A failed job now goes to the dead letters.",
    "suggestion": "A failed job goes to the dead-letter queue",
}


def questions(repo, *arguments):
    return repo.report("audit", "--prompt", *arguments)["questions"]


def record(repo, readings, *arguments, **keys):
    body = {"readings": [{"conflicts": conflicts} for conflicts in readings], **keys}
    return repo.run("audit", "--record", *arguments, stdin=json.dumps(body))


def found(repo, readings, **keys):
    done = record(repo, readings, "--format", "json", **keys)
    assert done.stdout, done.stderr
    return json.loads(done.stdout)["findings"]


def places(findings):
    return [[(p["path"], p["line"], p["end_line"]) for p in (f, *f["related"])] for f in findings]
