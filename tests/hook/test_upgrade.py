"""A repository that the release with the `local-1` scorer set up, whose files are in `fixtures/local-1`.

Scores are then edited, so that the two scorers disagree whatever today's says.
"""

import json

import pytest

from tests.hook.edits import guilty, innocent
from tests.hook.support import (
    BASELINE,
    NEW,
    assert_green,
    assert_stopped_for_the_garden,
    committed,
    rescore,
    set_figures,
)
from tests.support import INDEX, PROJECT, STORE

FIXTURES = PROJECT / "tests" / "fixtures" / "local-1"
RULES = {f".claude/rules/{path.stem}.md": path.read_text("utf-8") for path in FIXTURES.glob("*.txt")}
WRITTEN = {
    path: (FIXTURES / name).read_text("utf-8")
    for path, name in {STORE: "triggers.json", INDEX: "recall-index.json", BASELINE: "baseline.json"}.items()
}
MISC, LOG, DB = (f".claude/rules/{name}.md" for name in ("misc", "logging", "migrations"))
CONFIG = ".total-recall.yaml"


def scored_higher(repo):
    rescore(repo, MISC, confidence=0.79)
    set_figures(repo, {MISC: 0.79})


def passed(repo):
    rescore(repo, MISC, confidence=0.95)
    set_figures(repo, {})


def flagged_a_good_rule(repo):
    rescore(repo, LOG, confidence=0.3)
    set_figures(repo, {LOG: 0.3, MISC: repo.json(BASELINE)["files"][MISC]["local"]})


def as_released(repo):
    pass


def upgraded(repo, then, *, store=True):
    repo.write(RULES | WRITTEN | {CONFIG: f"store: {store}\n"})
    then(repo)
    for path in () if store else (STORE, INDEX):
        (repo.root / path).unlink()
    repo.git("add", ".")
    repo.commit()
    repo.install_hook()
    return repo


every_past = pytest.mark.parametrize("then", [as_released, scored_higher, passed, flagged_a_good_rule])
disagreeing = pytest.mark.parametrize("then", [scored_higher, passed])
with_and_without_a_store = pytest.mark.parametrize("store", [True, False])


@every_past
@with_and_without_a_store
def test_untouched_text_stays_green_and_nothing_is_rewritten(repo, then, store):
    upgraded(repo, then, store=store).run("seed")
    assert_green(repo, *(["check", "lint"] if store else ["lint"]))
    assert repo.status() == ""


@disagreeing
def test_an_innocent_edit_rescores_that_rule_alone_and_passes_in_silence(repo, then):
    before = upgraded(repo, then).json()["triggers"]
    repo.write({MISC: innocent(RULES[MISC])})
    assert_green(repo, "lint", "lint --since HEAD")
    assert repo.commit(None, "-a").stderr == ""
    after = committed(repo)["triggers"]
    entry = after.pop(MISC)["models"]["local"]
    assert entry["scorer"] != before.pop(MISC)["models"]["local"]["scorer"]
    assert after == before
    assert committed(repo, BASELINE) == {"files": {MISC: {"local": entry["confidence"]}}, "version": 1}
    assert_green(repo, "check", "lint", "check --since HEAD~")


@disagreeing
@with_and_without_a_store
@pytest.mark.parametrize("thresholds", ["{}", "{fail: 0.001}"], ids=["fails", "may only warn"])
def test_a_new_subject_is_stopped(repo, then, store, thresholds):
    upgraded(repo, then, store=store).stage({CONFIG: f"store: {store}\nthresholds: {thresholds}\n"})
    assert_stopped_for_the_garden(repo.commit({MISC: guilty(RULES[MISC])}, check=False))


@pytest.mark.parametrize("command", ["seed", "init", f"scan {MISC}"])
@disagreeing
def test_an_edit_that_missed_the_hook_is_levelled_by_whatever_rescores_it(repo, then, command):
    upgraded(repo, then).commit({MISC: innocent(RULES[MISC])}, "--no-verify")
    assert repo.run(*command.split()).returncode == 0
    assert_green(repo)


def test_seed_does_not_forgive_a_new_subject(repo):
    upgraded(repo, passed).commit({MISC: guilty(RULES[MISC])}, "--no-verify")
    assert repo.run("lint").returncode == 1
    repo.run("seed")
    assert repo.run("check").returncode == 1


@every_past
def test_forcing_a_seed_levels_every_file(repo, then):
    upgraded(repo, then).run("seed", "--force")
    assert "local-1/" not in repo.read(STORE)
    assert list(repo.json(BASELINE)["files"]) == [MISC]
    assert_green(repo)


@pytest.mark.parametrize("figures", [{}, {MISC: 0.55}], ids=["not listed", "fallen"])
def test_what_was_red_stays_red(repo, figures):
    rescore(upgraded(repo, as_released), MISC, confidence=0.2)
    set_figures(repo, figures)
    assert repo.run("lint").returncode == 1
    repo.run("seed", "--force")
    assert repo.run("check").returncode == 1


def test_an_aborted_commit_leaves_the_entry_and_the_figure_on_one_scale(repo):
    upgraded(repo, passed).stage({MISC: innocent(RULES[MISC])})
    repo.git("commit", env={"GIT_EDITOR": "false"}, check=False)
    assert MISC in repo.json(BASELINE)["files"]
    assert_stopped_for_the_garden(repo.commit({MISC: guilty(RULES[MISC])}, check=False))
    repo.git("checkout", "HEAD", "--", MISC)
    repo.commit({"main.py": "print()\n"})
    assert committed(repo, BASELINE)["files"] == {}
    assert committed(repo)["triggers"][MISC]["models"]["local"]["scorer"] == "local-1/1"


def named_apart(repo):
    entries = repo.json()
    entries["triggers"][NEW] = entries["triggers"][LOG]
    repo.write({NEW: RULES[LOG], STORE: json.dumps(entries)})
    rescore(repo, NEW, phrase="json lines")


@with_and_without_a_store
def test_a_duplicate_that_only_the_new_triggers_show_fails_nothing(repo, store):
    upgraded(repo, named_apart, store=store)
    assert [finding["code"] for finding in repo.report("lint")["findings"]].count("duplicate-trigger") == 2
    assert_green(repo, "lint")
    repo.write({f"rules/{name}.md": f"{RULES[DB]}\n".replace("Postgres", "Flyway") for name in "ab"})
    assert repo.run("lint", "--strict").returncode == 1


def test_the_hook_tells_of_a_duplicate_that_its_new_entry_brings_into_the_store(repo):
    upgraded(repo, named_apart)
    edited = RULES[LOG] + "- Give each log line a level.\n"
    repo.commit({LOG: edited})
    assert "[duplicate-trigger]" in repo.commit({NEW: edited}).stderr


def test_lint_asks_no_second_opinion_on_what_only_the_new_scorer_flags(repo):
    upgraded(repo, passed).write({CONFIG: "second_opinion: haiku\n"})
    assert_green(repo, "lint")


@disagreeing
def test_without_a_store_an_innocent_edit_passes_and_a_new_rule_is_judged(repo, then):
    assert upgraded(repo, then, store=False).commit({MISC: innocent(RULES[MISC])}).stderr == ""
    assert repo.git("show", "--name-only", "--format=").stdout == f"{MISC}\n"
    assert repo.commit({NEW: RULES[MISC]}, check=False).returncode == 1
    repo.commit(None, "--no-verify")
    assert repo.run("lint", "--since", "HEAD~").returncode == 1


@every_past
def test_without_a_store_baseline_ends_the_benefit_of_the_doubt(repo, then):
    assert "`total-recall baseline`" in upgraded(repo, then, store=False).run("lint").stdout
    repo.run("baseline")
    assert list(repo.json(BASELINE)["files"]) == [MISC]
    assert "`total-recall baseline`" not in repo.run("lint").stdout
    assert_green(repo, "lint")
    repo.commit({NEW: RULES[MISC]}, "-a", "--no-verify")
    assert repo.run("lint").returncode == 1


def test_a_baseline_that_init_makes_without_a_store_gives_no_such_benefit(repo):
    repo.stage({CONFIG: "store: false\n"})
    repo.run("init")
    repo.commit({NEW: RULES[MISC]}, "--no-verify")
    assert repo.run("lint").returncode == 1
