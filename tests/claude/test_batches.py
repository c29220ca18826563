import signal

import pytest
from filelock import FileLock

from tests.claude.server import DROP, HAIKU, SONNET, error
from tests.claude.support import CONFIG, RULE, entry, interrupt, rule, rules, scattered, stored

SEED = ("seed", "--batch", "--models", "haiku")


def sizes(claude):
    return [len(batch["results"]) for batch in claude.batches.values()]


def test_a_batch_gives_the_same_entries_at_half_price(repo, claude):
    repo.stage(rules(4))
    done = repo.run(*SEED)
    assert (done.returncode, sizes(claude)) == (0, [20])
    assert "20 calls, 20,000 input and 4,000 output tokens, about $0.0020" in done.stderr
    batched = repo.json()
    assert "about $0.0040" in repo.run("seed", "--force", "--models", "haiku").stderr
    assert repo.json() == batched


def test_weak_files_escalate_in_a_second_batch(repo, claude):
    claude.answer = lambda call: scattered(call) if "Queue" in call.text else call.reading()
    repo.stage(rules(2) | {RULE: rule()})
    repo.run(*SEED)
    assert claude.models() == [HAIKU] * 15 + [SONNET] * 5
    assert (sizes(claude), entry(repo)["phases"]) == ([15, 5], 2)


@pytest.mark.parametrize(("how", "force"), [(signal.SIGINT, ()), (signal.SIGKILL, ("--force",))])
def test_an_interrupted_batch_is_resumed_and_not_paid_for_twice(repo, claude, how, force):
    claude.hold_batches = True
    repo.stage(rules(3))
    interrupt(repo, [*SEED, *force], lambda: claude.wait_until(lambda: claude.polls), how)
    assert repo.report(*SEED, "--dry-run")["dry_run"][0]["calls"] == 0
    claude.hold_batches = False
    repo.stage({RULE: rule()})
    assert "Resuming batch msgbatch_0" in repo.run(*SEED, *force).stderr
    assert (sizes(claude), len(stored(repo))) == ([15, 5], 4)


def test_a_batch_whose_confirmation_was_lost_is_found_again(repo, claude):
    claude.on_batch = lambda response: DROP
    repo.stage(rules(2))
    done = repo.run(*SEED)
    assert (done.returncode, stored(repo)) == (2, [])
    assert "same command resumes" in done.stderr
    assert repo.run(*SEED).returncode == 0
    assert (sizes(claude), len(stored(repo))) == ([10], 2)


def listed_with(**fields):
    return lambda body: {"data": [batch | fields for batch in body["data"]]}


@pytest.mark.parametrize(
    "damage",
    [
        lambda body: [],
        lambda body: {"data": {}},
        lambda body: {"data": [None]},
        lambda body: {"data": [{}]},
        listed_with(created_at="yesterday"),
        listed_with(request_counts=None),
        listed_with(request_counts={"processing": "5"}),
        listed_with(id=None),
    ],
)
def test_a_malformed_list_of_batches_is_reported_and_nothing_is_paid_for_twice(repo, claude, damage):
    claude.on_batch, claude.on_listing = lambda response: DROP, damage
    repo.stage(rules(1))
    repo.run(*SEED)
    done = repo.run(*SEED)
    assert (done.returncode, sizes(claude)) == (2, [5])
    assert "malformed" in done.stderr
    assert "same command resumes" in done.stderr
    claude.on_listing = lambda body: body
    assert repo.run(*SEED).returncode == 0
    assert (sizes(claude), len(stored(repo))) == ([5], 1)


def test_a_batch_that_never_arrived_is_sent_again(repo, claude):
    claude.on_batch = lambda response: claude.batches.clear() or DROP
    repo.stage(rules(2))
    repo.run(*SEED)
    claude.on_batch = lambda response: response
    assert repo.run(*SEED).returncode == 0
    assert (sizes(claude), len(stored(repo))) == ([10], 2)


def test_a_batch_that_is_gone_is_not_replaced_unasked(repo, claude):
    claude.on_batch = lambda response: claude.batches.clear() or response
    repo.stage(rules(1))
    for _ in range(2):
        assert "batch.json to send a new one" in repo.run(*SEED).stderr
    assert len(claude.calls) == 5


@pytest.mark.parametrize(
    ("outcome", "cause"),
    [("expired", "expired"), ("canceled", "cancelled"), (error(529, message="Overloaded"), "Overloaded")],
)
def test_only_the_failed_requests_of_a_batch_are_sent_again(repo, claude, outcome, cause):
    claude.answer = lambda call: outcome if "Area0" in call.text and call.number < 4 else call.reading()
    repo.stage(rules(2))
    assert cause in repo.run(*SEED).stderr
    assert stored(repo) == [".claude/rules/r1.md"]
    assert repo.run(*SEED).returncode == 0
    assert sizes(claude) == [10, 4]


def test_a_rejected_key_and_an_unknown_model_are_named(repo, claude, monkeypatch):
    repo.stage(rules(1))
    assert "claude-nope is unknown" in repo.run("seed", "--batch", "--models", "claude-nope").stderr
    monkeypatch.setenv("ANTHROPIC_API_KEY", "wrong")
    assert "key was rejected" in repo.run(*SEED).stderr
    assert not (repo.root / ".git/total-recall/batch.json").exists()


def test_batches_keep_to_the_budget(repo, claude):
    # A file costs $0.02, and about $0.21 is set aside for it until its batch ends.
    repo.stage(rules(4) | {CONFIG: "readers: [opus]\nclaude: {budget: 0.245}\n"})
    assert "budget" in repo.run("seed", "--batch").stderr
    assert (sizes(claude), len(stored(repo))) == ([5, 5], 2)


def test_a_large_run_takes_several_batches(repo, claude, monkeypatch):
    monkeypatch.setattr("total_recall_hook.readers.claude.batches.MAX_REQUESTS", 10)
    repo.stage(rules(5))
    assert repo.run(*SEED).returncode == 0
    assert sizes(claude) == [10, 10, 5]


def test_two_runs_do_not_both_send(repo, claude):
    repo.stage(rules(1))
    with FileLock(repo.root / ".git/total-recall/batch.lock"):
        assert "is running" in repo.run(*SEED).stderr
    assert not claude.batches


def test_a_batch_that_was_left_behind_is_pointed_out_and_does_not_disable_force(repo, claude):
    claude.hold_batches = True
    repo.stage(rules(1))
    interrupt(repo, SEED, lambda: claude.wait_until(lambda: claude.polls))
    claude.hold_batches = False
    assert "batch is waiting" in repo.run("seed", "--models", "haiku").stderr
    assert "Resuming" in repo.run(*SEED, "--force").stderr
    repo.run(*SEED, "--force")
    assert sizes(claude) == [5, 5]


def test_resuming_a_forced_run_still_refreshes_the_models_that_it_had_not_reached(repo, claude):
    forced = ("seed", "--batch", "--force", "--models", "haiku,sonnet")
    repo.stage(rules(1))
    repo.run("seed", "--models", "haiku,sonnet")
    claude.hold_batches = True
    interrupt(repo, forced, lambda: claude.wait_until(lambda: claude.polls))
    claude.hold_batches = False
    repo.run(*forced)
    assert claude.models() == ([HAIKU] * 5 + [SONNET] * 5) * 2
