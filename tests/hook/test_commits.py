"""What a commit holds afterwards, and what stops one."""

import json
import sys

import pytest

from tests.hook.support import DB, EDITED, LOG, NEW, assert_settled, codes, committed, head
from tests.support import ACCESSIBILITY, GRAB_BAG, INDEX, LOGGING, MIGRATIONS, STORE

NO_MODEL = {"TOTAL_RECALL_MODEL_DIR": "nowhere"}


def test_a_new_rule_and_its_entries_land_in_one_commit(managed):
    managed.commit({NEW: ACCESSIBILITY})
    assert "accessibility" in committed(managed)["triggers"][NEW]["models"]["local"]["phrase"]
    assert committed(managed, INDEX)["models"]["local"]["accessibility"]["files"] == [NEW]
    assert_settled(managed)


@pytest.mark.parametrize("how", [["-a"], [DB], ["-i", DB], ["-a", "--amend"]], ids=" ".join)
def test_every_way_to_commit_leaves_a_clean_tree(managed, how):
    managed.write({DB: EDITED})
    managed.commit(None, *how)
    assert_settled(managed)


def test_commit_by_patch(ruled):
    ruled.write({DB: EDITED})
    ruled.commit(None, "-p", stdin="y\n")
    assert_settled(ruled)


def test_a_path_commit_leaves_other_staged_work_staged(managed):
    managed.stage({"main.py": "print(1)\n"})
    managed.write({DB: EDITED})
    managed.commit(None, DB)
    assert managed.status() == "M  main.py\n"


def test_only_the_staged_part_of_a_rule_is_read(managed):
    managed.stage({DB: EDITED})
    managed.write({DB: EDITED + GRAB_BAG})
    managed.commit()
    assert managed.read(DB) == EDITED + GRAB_BAG
    managed.git("restore", DB)
    assert_settled(managed)


def test_a_deletion_alone_removes_the_entry(managed):
    managed.git("rm", "-q", DB)
    managed.commit()
    assert list(committed(managed)["triggers"]) == [LOG]
    assert_settled(managed)


def test_intent_to_add_is_not_in_the_commit(managed):
    managed.write({NEW: GRAB_BAG})
    managed.git("add", "-N", NEW)
    managed.commit({DB: EDITED})
    assert NEW not in committed(managed)["triggers"]


def test_a_rename_moves_every_readers_entry_without_the_model(ruled):
    store = ruled.json()
    store["triggers"][DB]["models"]["opus"] = {"phrase": "schema changes", "confidence": 0.9}
    ruled.commit({STORE: json.dumps(store)})
    ruled.git("mv", DB, NEW)
    ruled.commit(env=NO_MODEL)
    assert committed(ruled)["triggers"] == {NEW: store["triggers"][DB], LOG: store["triggers"][LOG]}
    assert_settled(ruled)


def test_a_rule_moved_to_the_archive_loses_its_entry(ruled):
    (ruled.root / "archive").mkdir()
    ruled.git("mv", DB, "archive/db.md")
    ruled.commit()
    assert list(committed(ruled)["triggers"]) == [LOG]


def test_an_unfocused_rule_stops_the_commit_every_time_and_nothing_is_written(managed):
    before = head(managed)
    for _ in range(2):
        done = managed.commit({NEW: GRAB_BAG}, check=False)
        assert done.returncode == 1
        assert f"total-recall split {NEW}" in done.stdout + done.stderr
    assert (head(managed), managed.status()) == (before, f"A  {NEW}\n")


def test_a_failing_entry_that_is_already_current_still_stops_the_commit(ruled):
    ruled.stage({NEW: GRAB_BAG})
    ruled.run("seed")
    ruled.git("add", ".")
    assert ruled.commit(check=False).returncode == 1


def test_an_unfocused_overview_only_warns(ruled):
    assert "CLAUDE.md" in (stderr := ruled.commit({"CLAUDE.md": GRAB_BAG}).stderr)
    assert "warning" in stderr


def test_files_outside_the_commit_are_not_read_and_cannot_stop_it(ruled):
    ruled.commit({NEW: GRAB_BAG, LOG: LOGGING + "\n- Log once.\n"}, "--no-verify")
    ruled.commit({DB: EDITED})
    assert sorted(codes(ruled)) == ["missing", "stale"]


def test_a_clean_commit_prints_one_line_at_most(ruled):
    assert len(ruled.commit({DB: EDITED}).stderr.splitlines()) <= 1
    assert ruled.commit({"main.py": "print(2)\n"}).stderr == ""


def test_a_commit_with_no_rule_imports_nothing_heavy(ruled):
    script = f'#!/bin/sh\nexec "{sys.executable}" -X importtime -m total_recall_hook hook\n'
    ruled.write({".git/hooks/pre-commit": script})
    lines = ruled.commit({"main.py": "print(2)\n"}).stderr.splitlines()
    imported = {line.split("|")[-1].strip() for line in lines}
    assert "total_recall_hook.pipeline.fast_path" in imported
    assert not imported & {"git", "onnxruntime", "anthropic", "numpy", "markdown_it", "huggingface_hub"}
    assert "total_recall_hook.checks.engine" not in imported


def test_without_the_model_the_commit_goes_ahead_stale(ruled, tmp_path):
    done = ruled.commit({DB: EDITED}, env={"HF_HOME": str(tmp_path), "HF_HUB_OFFLINE": "1"})
    assert "Could not download" in done.stderr
    assert codes(ruled) == ["stale"]


def test_the_config_can_make_a_reader_error_stop_the_commit(ruled):
    done = ruled.commit(
        {DB: EDITED, ".total-recall.yaml": "on_reader_error: fail\n"}, env=NO_MODEL, check=False
    )
    assert done.returncode == 1
    assert "on_reader_error" in done.stderr


def test_the_staged_config_counts(ruled):
    ruled.stage({".total-recall.yaml": "thresholds: {warn: 0, fail: 0}\n", NEW: GRAB_BAG})
    ruled.write({".total-recall.yaml": "broken: ["})
    assert "error" not in ruled.commit().stderr


def test_store_false_gates_and_writes_nothing(hooked):
    hooked.commit({".total-recall.yaml": "store: false\n", DB: MIGRATIONS})
    assert not (hooked.root / STORE).exists()
    assert hooked.commit({NEW: GRAB_BAG}, check=False).returncode == 1


@pytest.mark.parametrize("content", ["{", '{"triggers": []}', '{"version": 3, "triggers": {}}'])
def test_a_store_we_cannot_use_stops_only_rule_commits_and_is_left_alone(ruled, content):
    ruled.commit({STORE: content}, "--no-verify")
    ruled.commit({"main.py": "print(2)\n"})
    done = ruled.commit({DB: EDITED}, check=False)
    assert done.returncode == 1
    assert len(done.stderr.splitlines()) == 1
    assert ruled.read(STORE) == content


def test_a_bad_rule_is_named_and_a_bad_doc_only_warns(ruled):
    assert "not UTF-8" in ruled.commit({"docs/a.md": b"caf\xe9", DB: EDITED}).stderr
    assert codes(ruled) == ["unreadable"]
    assert ruled.commit({NEW: b"caf\xe9"}, check=False).returncode == 1


def test_a_formatters_layout_is_left_alone(ruled):
    formatted = {path: json.dumps(ruled.json(path), indent="\t") for path in (STORE, INDEX)}
    ruled.commit(formatted)
    ruled.commit({DB: MIGRATIONS.replace("\n", "\r\n")})
    assert {path: ruled.read(path) for path in formatted} == formatted


def test_an_outdated_index_with_nothing_staged_says_to_commit_again(ruled):
    ruled.commit({INDEX: '{"version": 2, "models": {}}'}, "--no-verify")
    assert "commit again" in ruled.commit(check=False).stderr
    ruled.commit()
    assert_settled(ruled)


def test_a_hand_edit_of_the_index_is_undone_aloud(ruled):
    assert "undone" in ruled.commit({INDEX: '{"version": 2, "models": {}}'}).stderr
    assert_settled(ruled)


@pytest.mark.parametrize("runner", ["pre-commit", "prek"])
@pytest.mark.parametrize("flags", [[], ["--all-files"]])
def test_outside_a_commit_the_hook_only_checks(managed, runner, flags):
    managed.stage({DB: EDITED})
    done = managed.spawn(runner, "run", *flags)
    assert done.returncode == 1
    assert "stale" in done.stdout
    assert managed.status() == f"M  {DB}\n"


def test_a_commit_of_the_config_drops_what_it_excludes_and_names_what_it_adds(ruled):
    ruled.commit({".total-recall.yaml": "exclude: [db.md]\n"})
    assert DB not in committed(ruled)["triggers"]
    assert_settled(ruled)
    done = ruled.commit({".total-recall.yaml": "store: true\n"})
    assert "1 file with no entry. Run `total-recall seed`" in done.stderr


def test_entries_for_edits_that_left_the_commit_do_not_stay_in_it(ruled):
    ruled.stage({DB: EDITED, NEW: ACCESSIBILITY})
    assert ruled.git("commit", env={"GIT_EDITOR": "false"}, check=False).returncode == 1
    ruled.git("restore", "--staged", DB, NEW)
    ruled.commit({"main.py": "edited\n"})
    assert ruled.git("show", "--name-only", "--format=").stdout == "main.py\n"
    assert ruled.read(DB) == EDITED


def test_a_broken_config_stops_only_the_commits_that_it_bears_on(ruled):
    assert ruled.commit({".total-recall.yaml": "colour: red\n"}, check=False).returncode == 1
    ruled.commit(None, "--no-verify")
    assert "unknown key colour" in ruled.commit({"main.py": "edited\n"}).stderr
    assert ruled.commit({STORE: "{"}, check=False).returncode == 1
    ruled.git("checkout", "HEAD", "--", STORE)
    assert ruled.commit({DB: EDITED}, check=False).returncode == 1


def record(repo, path):
    repo.run("record", path, "--model", "haiku", stdin=json.dumps({"samples": ["safe migrations"] * 5}))


@pytest.mark.parametrize(
    ("change", "afterwards", "path"),
    [
        (("mv", DB, NEW), ("mv", NEW, DB), DB),
        (("mv", DB, NEW), ("mv", NEW, "rules.md"), None),
        (("mv", DB, NEW), ("mv", NEW, ".claude/rules/third.md"), ".claude/rules/third.md"),
        (("rm", DB), ("checkout", "HEAD", "--", DB), DB),
    ],
)
def test_an_aborted_commit_that_is_then_changed_loses_no_entry(ruled, change, afterwards, path):
    record(ruled, DB)
    ruled.commit(None, "-a")
    entry = ruled.json()["triggers"].pop(DB)
    ruled.git(*change)
    ruled.git("commit", env={"GIT_EDITOR": "false"}, check=False)
    ruled.git(*afterwards)
    ruled.commit({"main.py": "edited\n"})
    entries = committed(ruled)["triggers"]
    assert {key: entries[key] for key in entries.keys() - {LOG}} == ({path: entry} if path else {})
    assert_settled(ruled)


def test_what_was_forgotten_or_paid_for_on_purpose_is_committed(ruled):
    record(ruled, DB)
    ruled.stage({".total-recall.yaml": "readers: [local, haiku]\n"})
    ruled.commit(None, "-a")
    ruled.write({DB: EDITED})
    record(ruled, DB)
    ruled.run("forget", LOG)
    wanted = ruled.json()
    ruled.git("add", STORE, INDEX)
    ruled.commit()
    assert committed(ruled) == wanted
