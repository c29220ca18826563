"""A 400 can be about the account, a model or one file, and stops no more and no less than that."""

import pytest

from tests.claude.server import HAIKU, OPUS, Call, error
from tests.claude.support import CONFIG, RULE, entry, rule, rules, scattered, stored


def rejected(message, code=None):
    return error(400, "invalid_request_error", message, code)


NO_CREDIT = rejected("Your credit balance is too low to access the Anthropic API.")
LIMIT = rejected("You have reached your specified workspace API usage limits.")
RETENTION = rejected("To access this model, your organization must have data retention enabled.")
FILES = 6


@pytest.fixture(params=[(), ("--batch",)], ids=["direct", "batch"])
def seed(request, repo, claude, monkeypatch):
    """Either way, one file is sent at a time."""
    monkeypatch.setattr("total_recall_hook.readers.claude.batches.MAX_REQUESTS", 5)
    repo.stage(rules(FILES) | {CONFIG: "claude: {concurrency: 1}\n"})
    return lambda models: repo.run("seed", "--models", models, *request.param)


@pytest.mark.parametrize(
    ("response", "advice"),
    [
        (NO_CREDIT, "Buy more"),
        (LIMIT, "Raise it"),
        (error(402, "billing_error"), "billing settings"),
        (error(429, "rate_limit_error", code="enforced_spend_limit_reached"), "Raise it"),
    ],
)
def test_the_account_stops_every_model_until_it_is_put_right(repo, claude, seed, response, advice):
    claude.answer = lambda call: response if claude.calls[5:] else call.reading()
    done = seed("haiku,sonnet")
    assert (done.returncode, len(stored(repo)), done.stderr.count(advice)) == (2, 1, 2)
    assert len(claude.calls) <= 10
    claude.calls.clear()
    claude.answer = Call.reading
    assert (seed("haiku").returncode, len(stored(repo)), len(claude.calls)) == (0, FILES, 5 * (FILES - 1))


def test_retention_stops_only_the_model_that_needs_it(repo, claude, seed):
    claude.answer = lambda call: RETENTION if call.model == OPUS else call.reading()
    assert "Turn retention on" in seed("opus,haiku").stderr
    assert claude.models().count(OPUS) <= 5
    assert len(stored(repo)) == FILES
    claude.answer = Call.reading
    assert seed("opus").returncode == 0


def test_a_lower_escalation_avoids_the_model_that_needs_retention(repo, claude):
    def answer(call):
        return RETENTION if call.model == OPUS else scattered(call) if call.number < 4 else call.reading()

    claude.answer = answer
    repo.stage({RULE: rule()})
    assert "in claude.escalate" in repo.run("seed", "--models", "sonnet").stderr
    repo.stage({CONFIG: "claude: {escalate: sonnet}\n"})
    assert repo.run("seed", "--models", "sonnet").returncode == 0
    assert entry(repo, "sonnet")["phases"] == 2


def test_a_rejection_in_unknown_words_stops_the_model_after_three_files(claude, seed):
    claude.answer = lambda call: rejected("This organization is on hold.", "organization_on_hold")
    assert f"{FILES} files: the API rejected the request (400: This organization" in seed("haiku").stderr
    assert claude.models() == [HAIKU] * 15


@pytest.mark.parametrize(("message", "bad"), [("prompt is too long", "01234"), ("Unheard of", "0134")])
def test_rejected_files_do_not_stop_the_others(repo, claude, seed, message, bad):
    claude.answer = lambda call: (
        rejected(message) if any(f"Area{n}" in call.text for n in bad) else call.reading()
    )
    assert f"could not read {len(bad)} files" in seed("haiku").stderr
    assert len(stored(repo)) == FILES - len(bad)


def test_a_batch_that_the_account_cannot_pay_for_is_offered_once(repo, claude):
    offers = []
    claude.on_batch = lambda response: offers.append(response) or NO_CREDIT
    repo.stage(rules(2))
    command = ("seed", "--batch", "--models", "haiku,sonnet")
    assert ("Buy more" in repo.run(*command).stderr, len(offers)) == (True, 1)
    claude.on_batch = lambda response: response
    assert (repo.run(*command).returncode, len(stored(repo))) == (0, 2)
