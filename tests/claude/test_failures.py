import json

import pytest

from tests.claude.server import DROP, HAIKU, HANG, KEY, Response, error, reply
from tests.claude.support import CONFIG, RULE, entry, interrupt, rule, rules, scattered, stored
from tests.support import MIGRATIONS, STORE


def lines(*span):
    return reply({"phrase": "queue retries", "subjects": [{"phrase": "queues", "lines": [list(span)]}]})


@pytest.mark.parametrize(
    ("response", "cause", "attempts"),
    [
        (error(400, message="prompt is too long"), "rejected the request (400: prompt is too long)", 1),
        (error(402), "billing problem", 1),
        (error(403), "lacks permission", 1),
        (error(413), "rejected the request (413", 1),
        (error(429), "rate limit", 4),
        (error(429, headers={"retry-after": "3600"}), "rate limit", 1),
        (error(429, code="workspace_spend_limit_reached"), "spend limit", 1),
        (error(500), "server error (500)", 4),
        (error(500, headers={"x-should-retry": "false"}), "server error (500)", 1),
        (error(529), "overloaded", 4),
        (DROP, "dropped", 4),
        (reply("", "refusal"), "refused", 1),
        (reply('{"phrase": "que', "max_tokens"), "cut off", 1),
        (reply("", "model_context_window_exceeded"), "cut off", 1),
        (reply("{}", "schema_enforcement_failed"), "malformed", 1),
        (reply("", "pause_turn"), "stopped early", 1),
        (reply("Sure!"), "malformed (it is not JSON)", 1),
        (reply([]), "malformed (the phrase is missing", 1),
        (reply({"phrase": "queue retries", "subjects": []}), "names no subject", 1),
        (lines(1, 400), "outside the file", 1),
        (lines(3, 1), "ends before it starts", 1),
        (lines(1, 2, 3), "not a pair", 1),
        (Response(200, {}), "malformed", 1),
        (Response(200, b'{"id'), "malformed", 1),
        (Response(200, b"<html>", {"content-type": "text/html"}), "malformed", 1),
        (Response(200, b'{"id', {"content-length": "900"}), "dropped", 4),
    ],
)
def test_each_failure_is_named_and_leaves_no_entry(repo, claude, response, cause, attempts):
    claude.answer = lambda call: response
    repo.stage({RULE: rule()})
    done = repo.run("scan", RULE, "--models", "haiku")
    assert done.returncode == 2
    assert cause in done.stderr.splitlines()[0]
    assert not stored(repo)
    assert 5 * (attempts - 1) < len(claude.calls) <= 5 * attempts
    assert set(claude.models()) == {HAIKU}


@pytest.mark.parametrize(
    ("key", "cause"),
    [("", "no API key"), ("sk-wrong-key", "key was rejected"), ("sk-wrong-key\n", "stray character")],
)
def test_a_bad_key_is_one_line_that_does_not_show_it(repo, claude, monkeypatch, key, cause):
    monkeypatch.setenv("ANTHROPIC_API_KEY", key)
    repo.stage(rules(8))
    done = repo.run("seed", "--models", "haiku")
    (line,) = done.stderr.splitlines()
    assert done.returncode == 2
    assert cause in line
    assert "8 files" in line
    assert "sk-wrong" not in line


def test_a_missing_profile_is_one_line(repo, claude, monkeypatch):
    monkeypatch.delenv("ANTHROPIC_API_KEY")
    monkeypatch.setenv("ANTHROPIC_PROFILE", "absent")
    repo.stage({RULE: rule()})
    done = repo.run("seed", "--models", "haiku")
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert "absent" in done.stderr


def test_an_unknown_model_stops_only_its_own_reader(repo, claude):
    repo.stage(rules(8))
    done = repo.run("seed", "--models", "claude-nope,haiku")
    assert "model claude-nope is unknown" in done.stderr
    assert claude.models().count("claude-nope") <= 16
    assert len(stored(repo)) == 8


def test_a_passing_fault_is_retried(repo, claude):
    claude.answer = lambda call: (
        [error(429), error(529), DROP][call.number] if call.number < 3 else call.reading()
    )
    repo.stage({RULE: rule()})
    assert repo.run("scan", RULE, "--models", "haiku").returncode == 0
    assert len(entry(repo)["samples"]) == 5


def test_failed_readings_are_not_disagreement(repo, claude):
    claude.answer = lambda call: reply("", "refusal") if call.number < 2 else call.reading()
    repo.stage({RULE: rule()})
    assert repo.run("scan", RULE, "--models", "haiku").returncode == 0
    assert (len(entry(repo)["samples"]), entry(repo)["confidence"], len(claude.calls)) == (3, 1, 5)


def test_two_valid_samples_give_no_entry_and_no_escalation_but_are_kept(repo, claude):
    claude.answer = lambda call: error(400) if call.number < 3 else call.reading()
    repo.stage({RULE: rule()})
    assert repo.run("scan", RULE, "--models", "haiku").returncode == 2
    assert (stored(repo), claude.models()) == ([], [HAIKU] * 5)
    assert repo.run("scan", RULE, "--models", "haiku").returncode == 0
    assert (len(entry(repo)["samples"]), len(claude.calls)) == (5, 8)


def test_an_outage_during_escalation_gives_no_verdict(repo, claude):
    claude.answer = lambda call: scattered(call) if call.model == HAIKU else error(529)
    repo.stage({RULE: rule()})
    done = repo.run("scan", RULE, "--models", "haiku")
    assert "escalation to sonnet failed: the API is overloaded" in done.stderr
    assert (done.returncode, stored(repo)) == (2, [])


def test_finished_files_are_kept_and_the_rest_stay_as_they_were(repo, claude):
    repo.stage({RULE: rule()})
    repo.run("seed", "--models", "haiku")
    before = entry(repo)
    claude.answer = lambda call: error(500) if "Changed" in call.text else call.reading()
    repo.stage(rules(2) | {RULE: rule("Changed title")})
    assert repo.run("seed", "--models", "haiku").returncode == 2
    assert (entry(repo), len(stored(repo))) == (before, 3)


def test_a_long_outage_ends_the_run_early(repo, claude):
    claude.answer = lambda call: error(529, headers={"x-should-retry": "false"})
    repo.stage(rules(30))
    assert "could not read 30 files" in repo.run("seed", "--models", "haiku").stderr
    assert len(claude.calls) <= 15 + 16


def test_a_hang_times_out(repo, claude, monkeypatch):
    monkeypatch.setattr("total_recall_hook.readers.claude.api.TIMEOUT", 0.2)
    claude.answer = lambda call: HANG
    repo.stage({RULE: rule()})
    assert "timed out" in repo.run("scan", RULE, "--models", "haiku").stderr


def test_the_hook_keeps_to_its_deadline_and_commits_what_was_finished(hooked, claude):
    def answer(call):
        if "Area0" in call.text or ("Area1" in call.text and call.number == 4):
            return HANG
        return error(429, headers={"retry-after": "50"}) if "Area2" in call.text else call.reading()

    claude.answer = answer
    done = hooked.commit(rules(3) | {CONFIG: "readers: [haiku]\nclaude: {deadline: 5}\n"})
    assert "r0.md: there was no reply within the hook's deadline of 5 s" in done.stderr
    assert "r2.md: the rate limit" in done.stderr
    assert list(json.loads(hooked.git("show", f"HEAD:{STORE}").stdout)["triggers"]) == [".claude/rules/r1.md"]


def test_ctrl_c_ends_a_hung_run_and_keeps_what_was_finished(repo, claude):
    claude.answer = lambda call: HANG if "Area1" in call.text else call.reading()
    repo.stage(rules(2) | {CONFIG: "readers: [haiku]\nclaude: {concurrency: 1}\n"})
    status, told = interrupt(repo, ["seed"], lambda: claude.wait_until(lambda: len(claude.calls) == 6))
    assert status == 130
    assert "Claude: 5 calls" in told
    assert told.endswith("Interrupted.\n")
    assert stored(repo) == [".claude/rules/r0.md"]


def test_the_key_reaches_no_log_and_no_file(repo, claude):
    claude.answer = lambda call: error(400, message=f"Bad {KEY}") if "Area1" in call.text else call.reading()
    repo.stage(rules(2))
    done = repo.spawn(repo.BIN / "total-recall", "seed", "--models", "haiku", env={"ANTHROPIC_LOG": "debug"})
    assert "Bad [key]" in done.stderr
    assert KEY not in done.stdout + done.stderr
    assert not [path for path in repo.root.rglob("*") if path.is_file() and KEY.encode() in path.read_bytes()]


@pytest.mark.parametrize(("name", "value"), [("SSL_CERT_FILE", "gone.pem"), ("ALL_PROXY", "gopher://{}")])
def test_a_network_setting_that_cannot_be_used_is_named_and_stops_no_commit(
    hooked, claude, cold, name, value
):
    hooked.stage({".total-recall.yaml": "readers: [haiku]\n", ".claude/rules/db.md": MIGRATIONS})
    said = hooked.commit(env={name: value.format(f"127.0.0.1:{claude.server_port}")}).stderr
    assert name in said and "Traceback" not in said and not claude.calls
