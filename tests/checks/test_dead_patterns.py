import pytest

from tests.checks.dead_support import (
    after_losing,
    findings,
    fixed,
    head,
    messages,
    move,
    remove,
    said,
    sources,
    targets,
)
from tests.support import LOGGING

WORKER, RULE = "src/job/mail_worker.ts", ".claude/rules/jobs.md"
OTHERS = sources("src/app.ts")


def after_moving(repo, text, old, new, *others):
    repo.commit({"CLAUDE.md": text, **OTHERS, **sources(WORKER, *others)})
    move(repo, old, new)
    repo.commit()


@pytest.mark.parametrize("rest", ["*_worker.ts", "<Name>_worker.ts", "{mail,sms}_worker.ts", "**"])
def test_a_pattern_follows_its_folder(repo, rest):
    after_moving(repo, f"Review `src/job/{rest}`.\n", "src/job", "src/tasks")
    assert messages(repo) == [f"`src/job/` was moved by {head(repo)} to `src/tasks/`."]
    assert fixed(repo) == f"Review `src/tasks/{rest}`.\n"


@pytest.mark.parametrize("rest", ["*.go", "NAME_worker.ts"])
def test_a_pattern_that_would_still_match_nothing_is_not_repaired(repo, rest):
    after_moving(repo, f"Review `src/job/{rest}`.\n", "src/job", "src/tasks")
    assert [finding["fixable"] for finding in findings(repo)] == [False]


def test_a_pattern_whose_files_left_a_folder_that_stays(repo):
    text = "Review `src/job/*_worker.ts` and `src/job/*.{ts,tsx}`.\n"
    after_moving(repo, text, WORKER, "src/job/mail/mail_worker.ts", "src/job/queue.ts")
    moved = f"was moved by {head(repo)} to `src/job/mail/mail_worker.ts`"
    assert messages(repo) == [f"`src/job/*_worker.ts` matches no file any more: `{WORKER}` {moved}."]


@pytest.mark.parametrize(
    ("text", "dead"),
    [
        ("Review `src/job/*.ts`.", ["src/job/*.ts"]),
        ("Review `src/{app,job/mail_worker}.ts`.", ["src/{app,job/mail_worker}.ts"]),
        ("```ts\nimport { send } from '@/job/mail_worker'\n```", ["@/job/mail_worker"]),
        ("Import `@/job/mail_worker.ts`, `@/app` and `@/never/there`.", ["@/job/mail_worker.ts"]),
        ("Review `src/job/*.go` and `src/**/*.ts`.", []),
        ("The route is `/src/job/*`.", []),
        ("`src/job/*.ts` was removed.", []),
        ("Save each run to `src/job/<name>.ts`.", []),
    ],
)
def test_a_pattern_whose_folder_was_removed(repo, text, dead):
    assert after_losing(repo, text, WORKER, others=OTHERS) == dead


def test_files_that_come_and_go_leave_their_pattern_alive(repo):
    text = "Each change has a `notes/*.txt`, and a plan in `plans/*.txt`.\n"
    repo.commit(
        {"CLAUDE.md": text, **sources("notes/a.txt", "notes/config.json", "plans/a.txt", "plans/index")}
    )
    remove(repo, "notes/a.txt")
    move(repo, "plans/a.txt", "plans/archive/a.txt")
    repo.commit()
    assert targets(repo) == []


def test_a_pattern_that_was_written_after_the_removal_is_passed_over(repo):
    after_losing(repo, "Jobs.", WORKER, others=OTHERS)
    repo.commit({"CLAUDE.md": "Review `src/job/*.ts`.\n"})
    assert targets(repo) == []


@pytest.mark.parametrize("target", ["src/job/*_worker.ts", "@/job/mail_worker"])
def test_the_commit_that_takes_a_patterns_last_file_is_told(repo, target):
    repo.commit({"CLAUDE.md": f"Review `{target}`.\n", **sources(WORKER, "src/job/queue.ts")})
    repo.install_hook()
    move(repo, WORKER, "src/mail/worker.ts")
    [line] = said(repo.commit())
    assert f"`{target}`" in line
    assert said(repo.commit({"CLAUDE.md": f"Review `{target}`.\n\nBe brief.\n"})) == []


def test_a_dead_pattern_in_a_scope_has_one_finding(repo):
    rule = f"---\npaths:\n  - '{WORKER}'\n  - 'src/app.ts'\n---\n{LOGGING}"
    assert after_losing(repo, rule, WORKER, file=RULE, others=OTHERS) == [WORKER]
    remove(repo, "src/app.ts")
    repo.commit()
    assert [f["code"] for f in repo.report("check")["findings"] if "dead" in f["code"]] == ["dead-scope"]


def test_a_scope_follows_a_repair_of_the_body(repo):
    rule = f"---\npaths:\n  - '{{0}}'\n  - 'src/app.ts'\n---\n{LOGGING}\n## Jobs\n\nSee `{{0}}`.\n"
    repo.commit({RULE: rule.format(WORKER), **OTHERS, **sources(WORKER, "src/job/queue.ts")})
    move(repo, WORKER, "src/mail_worker.ts")
    repo.commit()
    assert fixed(repo, RULE) == rule.format("src/mail_worker.ts")
