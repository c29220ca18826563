"""Two branches, one store."""

import json

import pytest

from tests.hook.support import DB, EDITED, LOG, NEW, RETITLED, assert_settled, codes, committed, use_driver
from tests.support import ACCESSIBILITY, GRAB_BAG, INDEX, LOGGING, STORE

OURS, THEIRS = ".claude/rules/x1.md", ".claude/rules/x2.md"


@pytest.fixture
def diverged(ruled):
    """Each branch adds a rule, at the same place in the store, with an entry that cannot be made again."""
    texts = {THEIRS: ACCESSIBILITY, OURS: "# Feature flags\n"}
    ruled.git("branch", "side")
    for branch, path in (("side", THEIRS), ("main", OURS)):
        ruled.git("switch", "-q", branch)
        store = ruled.json()
        store["triggers"][path] = {"models": {"opus": {"phrase": f"shared {branch}", "confidence": 0.9}}}
        ruled.commit({path: texts[path], STORE: json.dumps(store)})
    return ruled


def assert_nothing_lost(repo):
    for path in (OURS, THEIRS):
        assert list(committed(repo)["triggers"][path]["models"]) == ["local", "opus"]
    assert_settled(repo)


@pytest.mark.parametrize("operation", ["merge", "cherry-pick"])
def test_the_hook_resolves_staged_conflict_markers(diverged, operation):
    assert diverged.git(operation, "side", check=False).returncode == 1
    diverged.git("add", ".")
    diverged.git(operation, "--continue")
    assert_nothing_lost(diverged)


@pytest.mark.parametrize("operation", ["merge", "rebase"])
def test_index_resolves_a_conflict(diverged, operation):
    assert diverged.git(operation, "side", check=False).returncode == 1
    done = diverged.run("check")
    assert (done.returncode, "total-recall index" in done.stderr) == (2, True)
    assert f"git add {INDEX} {STORE}" in diverged.run("index").stderr
    diverged.git("add", ".")
    diverged.git(operation, "--continue")
    assert_nothing_lost(diverged)


@pytest.mark.parametrize("style", ["merge", "diff3"])
def test_index_resolves_markers_that_a_rebase_committed(diverged, style):
    diverged.git("-c", f"merge.conflictStyle={style}", "rebase", "side", check=False)
    diverged.git("add", ".")
    diverged.git("rebase", "--continue")
    diverged.git("update-index", "--clear-resolve-undo")
    assert diverged.run("index").returncode == 0
    diverged.commit(None, "-a")
    assert_nothing_lost(diverged)


@pytest.mark.parametrize("operation", ["merge", "rebase"])
def test_the_driver_merges_both_files(diverged, operation):
    use_driver(diverged)
    diverged.git(operation, "side")
    assert_nothing_lost(diverged)


def test_taking_one_side_whole_needs_no_rescan(diverged):
    diverged.git("merge", "side", check=False)
    diverged.git("checkout", "--ours", STORE, INDEX)
    diverged.git("add", ".")
    diverged.git("merge", "--continue", env={"TOTAL_RECALL_MODEL_DIR": "nowhere"})
    assert_settled(diverged)


def test_what_a_merge_takes_from_one_parent_cannot_stop_it(ruled):
    ruled.git("switch", "-qc", "side")
    ruled.commit({THEIRS: GRAB_BAG}, "--no-verify")
    ruled.git("switch", "-q", "main")
    ruled.commit({DB: EDITED})
    ruled.git("merge", "--no-commit", "side")
    ruled.commit()
    assert codes(ruled) == ["unfocused"]


def test_edits_to_different_rules_merge_as_text(ruled):
    ruled.git("switch", "-qc", "side")
    ruled.commit({LOG: LOGGING + "- Write each log event once.\n"})
    ruled.git("switch", "-q", "main")
    ruled.commit({DB: EDITED})
    ruled.git("merge", "side")
    assert_settled(ruled)


def test_a_revert_that_no_hook_sees_is_judged_by_content(ruled):
    ruled.commit({DB: EDITED}, "--no-verify")
    ruled.run("seed")
    ruled.commit(None, "-a")
    ruled.git("revert", "--no-edit", "HEAD~")
    assert codes(ruled) == ["stale"]


@pytest.mark.parametrize("retitled_on", ["main", "side"])
def test_the_driver_gives_both_files_one_trigger_for_a_rule_that_both_sides_edited(ruled, retitled_on):
    use_driver(ruled)
    ruled.git("branch", "side")
    for branch in ("side", "main"):
        ruled.git("switch", "-q", branch)
        ruled.commit({DB: RETITLED if branch == retitled_on else EDITED})
    ruled.git("merge", "side")
    assert "flyway" in committed(ruled)["triggers"][DB]["models"]["local"]["phrase"]
    assert codes(ruled) == ["stale"]


def diverge(repo, theirs, ours):
    """Each side is a text for the rule, or a git command that renames or deletes it."""
    repo.git("branch", "side")
    for branch, change in (("side", theirs), ("main", ours)):
        repo.git("switch", "-q", branch)
        repo.stage({DB: change}) if isinstance(change, str) else repo.git(*change)
        repo.commit()


def conclude(repo, operation):
    if operation == "rebase":
        assert repo.run("index").returncode == 0
    repo.git("add", ".")
    repo.git(operation, "--continue")


@pytest.mark.parametrize(
    ("operation", "text"),
    [("merge", EDITED), ("rebase", RETITLED), ("cherry-pick", EDITED)],
    ids=["m", "r", "c"],
)
def test_an_edits_entry_follows_a_rename_on_the_other_side(ruled, operation, text):
    use_driver(ruled)
    diverge(ruled, ("mv", DB, NEW), text)
    entry = committed(ruled)["triggers"][DB]
    ruled.git(operation, "side")
    assert committed(ruled)["triggers"][NEW] == entry
    assert_settled(ruled)


def test_it_follows_without_the_driver_too(ruled):
    diverge(ruled, ("mv", DB, NEW), EDITED)
    assert ruled.git("rebase", "side", check=False).returncode == 1
    conclude(ruled, "rebase")
    assert list(committed(ruled)["triggers"]) == [LOG, NEW]
    assert_settled(ruled)


@pytest.mark.parametrize("operation", ["merge", "rebase", "cherry-pick"])
def test_a_rule_that_one_side_deleted_keeps_its_entries_if_it_is_kept(ruled, operation):
    use_driver(ruled)
    diverge(ruled, ("rm", DB), EDITED)
    entry = committed(ruled)["triggers"][DB]
    assert ruled.git(operation, "side", check=False).returncode == 1
    ruled.stage({"main.py": "so that the commit is not empty\n"})
    conclude(ruled, operation)
    assert committed(ruled)["triggers"][DB] == entry
    assert_settled(ruled)


@pytest.mark.parametrize(
    ("theirs", "ours", "given_up", "left"),
    [(("rm", DB), RETITLED, [DB], [LOG]), (("mv", DB, THEIRS), ("mv", DB, NEW), [DB, THEIRS], [LOG, NEW])],
    ids=["deleted", "both renamed"],
)
def test_a_rule_that_is_given_up_in_a_rebase_loses_its_entry(ruled, theirs, ours, given_up, left):
    use_driver(ruled)
    diverge(ruled, theirs, ours)
    assert ruled.git("rebase", "side", check=False).returncode == 1
    ruled.git("rm", "-q", *given_up)
    conclude(ruled, "rebase")
    assert list(committed(ruled)["triggers"]) == left
    assert_settled(ruled)


@pytest.mark.parametrize("operation", ["merge", "rebase"])
def test_renamed_rules_that_share_a_trigger_are_told_apart_by_their_text(ruled, operation):
    twin = ".claude/rules/twin.md"
    use_driver(ruled)
    ruled.commit({twin: ruled.read(DB) + "\n"})
    ruled.git("switch", "-qc", "side")
    ruled.git("mv", DB, THEIRS)
    ruled.git("mv", twin, OURS)
    ruled.commit()
    ruled.git("switch", "-q", "main")
    ruled.commit({DB: EDITED})
    before = committed(ruled)["triggers"]
    ruled.git(operation, "side")
    assert committed(ruled)["triggers"] == {THEIRS: before[DB], OURS: before[twin], LOG: before[LOG]}
    assert set(codes(ruled)) == {"duplicate-trigger"}
