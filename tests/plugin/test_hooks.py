"""Automatic recall, through the plugin's hooks as Claude Code runs them."""

import json
import os
import shutil
import time

import pytest

from tests.plugin.support import (
    COMMANDS,
    CONFIG,
    LOG,
    PLUGIN,
    SCOPED,
    ask,
    compact,
    event,
    fire,
    load,
    named,
    read,
    scoped,
)
from tests.recall.support import ACCESSIBILITY_PATH, CACHE, LOGGING_PATH, MIGRATIONS_PATH, PROMPT, seed
from tests.support import LOGGING, MIGRATIONS, STORE

SKILL = ".claude/skills/migrate/SKILL.md"


@pytest.fixture
def auto(repo):
    repo.write({CONFIG: "recall: {auto: true}\n"})
    return repo


@pytest.fixture
def project(auto):
    return seed(auto, SCOPED)


def test_it_is_off_until_the_config_turns_it_on(repo):
    seed(repo, SCOPED)
    load(repo, LOGGING_PATH)
    assert ask(repo) == ""
    assert not (repo.root / CACHE).exists()


def test_a_prompt_gets_the_matching_trigger_and_path_once_a_conversation(project):
    phrase = project.json()["triggers"][MIGRATIONS_PATH]["models"]["local"]["phrase"]
    [line] = ask(project).split("\n")[1:]
    assert line.startswith(f"- {MIGRATIONS_PATH}: {phrase}, lines 8-12 (Writing a migration)")
    assert ask(project) == ""
    assert MIGRATIONS_PATH in ask(project, session_id="../../two", cwd=str(project.root / ".claude"))
    assert not any(b"nullable" in log.read_bytes() for log in (project.root / CACHE).glob("sessions/*"))
    assert not (project.root / LOG).exists()


def test_a_section_is_offered_unless_the_agent_has_read_its_lines(project):
    read(project, MIGRATIONS_PATH, offset=1, limit=12)
    assert "(Writing a migration)" not in ask(project)
    assert "(Before merging a migration)" in ask(project, "what lock_timeout should this migration set?")


def test_a_section_that_moves_into_offered_lines_is_still_news(project):
    assert "lines 8-12 (Writing a migration)" in ask(project)
    seeds = "## Seeds\n\n- Seed fixtures use Faker.\n- Fix its random seed.\n- Keep fixtures small.\n\n"
    project.write(
        {MIGRATIONS_PATH: project.read(MIGRATIONS_PATH).replace("## Writing", f"{seeds}## Writing")}
    )
    later = time.time() + 2  # Records are timed to the second.
    os.utime(project.root / MIGRATIONS_PATH, (later, later))
    assert "lines 8-12 (Seeds)" in ask(project, "generate the seed fixtures with Faker")


def test_the_rest_of_the_config_does_not_get_in_the_way(project):
    project.write({CONFIG: "checks: {repeat: off}\nagents: [codex]\nRecall:\n  AUTO: 'Yes'\n  budget: 900\n"})
    assert named(ask(project)) == [MIGRATIONS_PATH]


@pytest.mark.parametrize(
    "files",
    [
        {MIGRATIONS_PATH: MIGRATIONS},
        {"AGENTS.md": MIGRATIONS},
        {"CLAUDE.md": "@docs/db.md\n", "docs/db.md": MIGRATIONS},
        {MIGRATIONS_PATH: MIGRATIONS, ".cursor/rules/db.mdc": f"---\nalwaysApply: true\n---\n{MIGRATIONS}"},
    ],
    ids=["rule", "unreported", "import", "copy"],
)
def test_what_is_always_loaded_is_not_offered(auto, files):
    seed(auto, files)
    assert auto.report("recall", PROMPT)["matches"]
    assert ask(auto) == ""


def test_a_file_that_claude_code_passes_over_is_offered(auto):
    seed(auto, {"CLAUDE.md": LOGGING, "AGENTS.md": MIGRATIONS})
    assert named(ask(auto)) == ["AGENTS.md"]


def test_the_folder_of_the_launch_decides_what_is_always_loaded(auto):
    seed(auto, {"src/CLAUDE.md": MIGRATIONS, LOGGING_PATH: scoped(LOGGING)})
    below = {"session_id": "below", "cwd": str(auto.root / "src")}
    assert ask(auto, **below) == ""
    assert named(ask(auto, "which log level should a structured logging call use", **below)) == [LOGGING_PATH]
    assert ask(auto, "hello") == ""
    assert named(ask(auto, cwd=below["cwd"])) == ["src/CLAUDE.md"]


def test_what_was_loaded_read_or_attached_is_not_offered(project):
    load(project, MIGRATIONS_PATH, session_id="loaded")
    read(project, MIGRATIONS_PATH, session_id="read")
    assert ask(project, f"Look at @{MIGRATIONS_PATH}, please", session_id="attached") == ""
    assert [ask(project, session_id=name) for name in ("loaded", "read", "attached")] == [""] * 3


def test_a_glimpse_or_a_subagents_read_is_not_having_the_file(project):
    read(project, MIGRATIONS_PATH, limit=4)
    read(project, MIGRATIONS_PATH, agent_id="a1", agent_type="Explore")
    assert named(ask(project)) == [MIGRATIONS_PATH]


def test_a_skill_that_ran_is_not_offered_and_outlasts_a_compaction(auto):
    seed(auto, {SKILL: MIGRATIONS})
    assert named(ask(auto, session_id="unused")) == [SKILL]
    fire(auto, "PostToolUse", tool_name="Skill", tool_input={"skill": "migrate"}, tool_response={})
    fire(auto, "UserPromptExpansion", command_name="migrate", command_args="", session_id="typed")
    assert (compact(auto), ask(auto), ask(auto, session_id="typed")) == ("", "", "")


def test_small_talk_and_slash_commands_get_nothing(project):
    assert ask(project, "thanks, that worked") == ""
    assert ask(project, f"/total-recall:list {PROMPT}") == ""


def test_compaction_names_what_was_lost_and_not_what_comes_back(project):
    project.write({"CLAUDE.md": "@docs/a.md\n", "docs/a.md": "Be brief.\n", "docs/b.md": "A page.\n"})
    project.write({"src/CLAUDE.md": "Not scanned yet.\n", "../elsewhere.md": "Not ours.\n"})
    assert ask(project)
    load(project, "docs/a.md", "include", parent_file_path=str(project.root / "CLAUDE.md"))
    load(project, LOGGING_PATH)
    load(project, "../elsewhere.md")
    load(project, "src/CLAUDE.md", "nested_traversal")
    for path in ("CLAUDE.md", "docs/b.md", ACCESSIBILITY_PATH):
        read(project, path)
    assert fire(project, "SessionStart", source="resume") == ""
    assert named(compact(project)) == [ACCESSIBILITY_PATH, "src/CLAUDE.md", LOGGING_PATH]
    assert MIGRATIONS_PATH in ask(project)
    assert compact(project) == ""


def test_a_rule_that_is_reloaded_during_the_compaction_is_not_lost(project):
    load(project, LOGGING_PATH)
    load(project, MIGRATIONS_PATH)
    fire(project, "PreCompact", trigger="manual")
    load(project, MIGRATIONS_PATH, "compact")
    assert named(fire(project, "SessionStart", source="compact")) == [LOGGING_PATH]
    assert ask(project) == ""


def test_a_compaction_that_never_happened_loses_nothing(project):
    load(project, MIGRATIONS_PATH)
    fire(project, "PreCompact", trigger="manual")
    assert ask(project) == ""


def test_a_lost_page_is_named_if_it_had_been_offered_and_is_offered_again(auto):
    seed(auto, {"docs/db.md": MIGRATIONS})
    assert ask(auto)
    read(auto, "docs/db.md")
    assert named(compact(auto)) == named(ask(auto)) == ["docs/db.md"]


def test_clearing_forgets_what_was_loaded(project):
    load(project, LOGGING_PATH)
    assert fire(project, "SessionStart", source="clear") == ""
    assert fire(project, "SessionStart", source="compact") == ""


def test_it_keeps_to_the_budget_in_whole_lines_and_gives_the_rest_later(repo):
    paths = [f"rules/{letter * 40}.md" for letter in "ab"]
    entries = {path: {"models": {"opus": {"phrase": "safe\nmigrations"}}} for path in paths}
    repo.write({paths[0]: MIGRATIONS, paths[1]: MIGRATIONS.replace("\n", " \u200b\n")})
    repo.write(
        {CONFIG: "recall: {auto: true, budget: 120}", STORE: json.dumps({"version": 2, "triggers": entries})}
    )
    for path in paths:
        context = ask(repo)
        assert len(context) <= 120
        assert context.split("\n")[1:] == [f"- {path}: safe\\nmigrations"]


def test_out_of_time_a_cold_cache_stays_cold_and_the_triggers_answer(project, monkeypatch):
    monkeypatch.setattr("total_recall_hook.recall.automatic._TIME_BUDGET_S", 0)
    phrase = project.json()["triggers"][MIGRATIONS_PATH]["models"]["local"]["phrase"]
    done = project.run("claude-hook", stdin=event(project, "UserPromptSubmit", prompt=phrase))
    assert MIGRATIONS_PATH in done.stdout
    assert [folder.name for folder in (project.root / CACHE).iterdir()] == ["sessions"]


def test_a_long_file_is_left_for_recall_to_cache(project, monkeypatch):
    monkeypatch.setattr("total_recall_hook.recall.automatic._TIME_BUDGET_S", 300)
    project.write({LOGGING_PATH: scoped(MIGRATIONS * 100)})
    done = project.run("claude-hook", stdin=event(project, "UserPromptSubmit", prompt=PROMPT))
    assert MIGRATIONS_PATH in done.stdout
    words = project.root / CACHE / "words"
    assert len(list(words.iterdir())) == 2
    project.run("recall", PROMPT)
    assert len(list(words.iterdir())) == 3


def test_a_damaged_log_does_not_silence_it_and_old_logs_are_dropped(project):
    load(project, MIGRATIONS_PATH)
    [log] = (project.root / CACHE).glob("sessions/*")
    log.write_bytes(b'\xff"torn')
    load(project, LOGGING_PATH)
    assert LOGGING_PATH in fire(project, "SessionStart", source="compact")
    project.write({f"{CACHE}/sessions/old": ""})
    os.utime(project.root / CACHE / "sessions/old", (0, 0))
    load(project, LOGGING_PATH, session_id="two")
    assert not (project.root / CACHE / "sessions/old").exists()


def test_broken_events_add_nothing_and_exit_0(project):
    broken = [
        *("", "{", "[]", "null", "{}", "\udcff\udcfe", "[" * 100_000),
        event(project, "UserPromptSubmit"),
        event(project, "UserPromptSubmit", prompt=7),
        event(project, "UserPromptSubmit", prompt="\ud800\0"),
        event(project, "UserPromptSubmit", prompt=PROMPT, session_id=None),
        event(project, "UserPromptSubmit", prompt=PROMPT, cwd=str(project.root / "gone")),
        event(project, "UserPromptSubmit", prompt=PROMPT, cwd=str(project.root.parent)),
        event(project, "InstructionsLoaded", file_path="\0", load_reason="path_glob_match"),
        event(project, "InstructionsLoaded", file_path="x" * 5000, load_reason=None),
        event(project, "InstructionsLoaded", file_path="\ud800", load_reason="include"),
        event(project, "PostToolUse", tool_name="Read", tool_input=[]),
        event(project, "PostToolUse", tool_name="Read", tool_input={"file_path": LOGGING_PATH, "limit": "x"}),
        event(project, "PostToolUse", tool_name="Skill", tool_input={"skill": "../\0"}),
        event(project, "UserPromptSubmit", prompt=PROMPT, cwd="\0"),
        event(project, "SomethingNew"),
    ]
    for payload in broken:
        done = project.spawn("total-recall", "claude-hook", stdin=payload, cwd="..")
        assert (done.returncode, done.stdout) == (0, ""), payload[:200]
        assert done.stderr.count("\n") <= 1


@pytest.mark.parametrize("files", [{CONFIG: "recall: ["}, {STORE: "<<<<<<< ours\n"}, {CACHE: "in the way"}])
def test_a_broken_project_adds_nothing_and_exits_0(project, files):
    project.write(files)
    done = project.spawn(
        "total-recall", "claude-hook", stdin=event(project, "UserPromptSubmit", prompt=PROMPT)
    )
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (0, "", 1)


@pytest.mark.parametrize(
    "script",
    [None, "#!/bin/sh\necho usage\nexit 2\n", "#!/gone/python\n", "#!/bin/sh\nprintf '{'\nkill -9 $$\n"],
)
def test_a_missing_older_or_broken_install_adds_nothing_and_exits_0(folder, script):
    if script:
        folder.write({"total-recall": script})
        (folder.root / "total-recall").chmod(0o755)
    folder.write({CONFIG: "recall: {auto: true, log: true}"})
    for tool in ("sh", "cat", "grep"):
        (folder.root / tool).symlink_to(shutil.which(tool))
    env = {"PATH": str(folder.root), "CLAUDE_PLUGIN_ROOT": str(PLUGIN)}
    for command in COMMANDS:
        done = folder.spawn("sh", "-c", command, env=env, stdin='{"file_path": "a.md"}')
        assert (done.returncode, done.stdout) == (0, "")


def test_a_plugin_folder_that_is_gone_does_not_block_the_prompt(folder):
    for command in COMMANDS:
        done = folder.spawn("sh", "-c", command, env={"CLAUDE_PLUGIN_ROOT": str(folder.root / "gone")})
        assert (done.returncode, done.stdout) == (0, "")
