"""seed, scan, check, list, forget and index."""

import json

import pytest

from tests.support import ACCESSIBILITY, GRAB_BAG, INDEX, LOGGING, MIGRATIONS, STORE
from total_recall_hook.cli import COMMANDS

DB, LOG = ".claude/rules/db.md", "docs/log.md"


@pytest.fixture
def seeded(repo):
    repo.stage({DB: MIGRATIONS, LOG: LOGGING})
    assert f"git add {INDEX} {STORE}" in repo.run("seed").stderr
    return repo


@pytest.fixture
def no_model(seeded, monkeypatch):
    monkeypatch.setenv("TOTAL_RECALL_MODEL_DIR", "nowhere")
    return seeded


def findings(repo):
    return {(f["path"], f["code"], f["severity"]) for f in repo.report("check")["findings"]}


def test_a_second_seed_reads_nothing_and_writes_nothing(no_model):
    before = [(no_model.root / path).stat().st_ino for path in (STORE, INDEX)]
    done = no_model.run("seed")
    assert (done.returncode, done.stdout, done.stderr) == (0, "Scored 0 of 2 files.\n", "")
    assert [(no_model.root / path).stat().st_ino for path in (STORE, INDEX)] == before


def test_seed_sees_only_tracked_files(seeded):
    seeded.write({".claude/rules/private.md": ACCESSIBILITY})
    seeded.run("seed")
    assert list(seeded.json()["triggers"]) == [DB, LOG]


def test_seed_follows_a_rename_and_drops_a_deletion(no_model):
    entry = no_model.json()["triggers"][DB]
    no_model.git("mv", DB, "docs/db.md")
    no_model.git("rm", "-qf", LOG)
    assert no_model.run("seed").returncode == 0
    assert no_model.json()["triggers"] == {"docs/db.md": entry}


def test_a_failing_reader_is_reported_and_changes_nothing(no_model):
    before = no_model.read(STORE)
    done = no_model.run("seed", "--force")
    assert (done.returncode, done.stderr.count("\n"), no_model.read(STORE)) == (2, 1, before)


def test_an_older_scorers_entry_stands_until_forced(seeded):
    store = seeded.json()
    store["triggers"][DB]["models"]["local"].update(scorer="older", confidence=0.81)
    seeded.write({STORE: json.dumps(store)})
    seeded.run("seed")
    assert (findings(seeded), seeded.json()) == (set(), store)
    seeded.run("seed", DB, "--force")
    assert seeded.json()["triggers"][DB]["models"]["local"]["scorer"] != "older"


def test_check_names_a_repair_that_works(seeded):
    seeded.write({INDEX: "{", LOG: LOGGING + "- Log once.\n"})
    seeded.git("rm", "-qf", DB)
    seeded.stage({"rules/new.md": ACCESSIBILITY})
    assert findings(seeded) == {
        (DB, "orphan", "warning"),
        (LOG, "stale", "warning"),
        ("rules/new.md", "missing", "error"),
        (INDEX, "outdated-index", "warning"),
    }
    for finding in seeded.report("check")["findings"]:
        seeded.run(*finding["message"].split("`")[1].split()[1:])
    assert findings(seeded) == set()


def test_a_file_scanned_by_name_is_kept_current(seeded):
    seeded.stage({"notes/a.txt": ACCESSIBILITY})
    assert seeded.report("scan", "a.txt", cwd="notes")["files"][0]["kind"] == "doc"
    seeded.write({"notes/a.txt": ACCESSIBILITY + "More.\n"})
    assert findings(seeded) == {("notes/a.txt", "stale", "warning")}


def test_scan_stores_a_failing_file_and_says_so(seeded):
    seeded.stage({"rules/misc.md": GRAB_BAG})
    assert seeded.run("scan", "rules").returncode == 1
    assert findings(seeded) == {("rules/misc.md", "unfocused", "error")}


def test_only_configured_readers_can_be_stale_for_check_but_list_marks_all(seeded):
    store = seeded.json()
    store["triggers"][DB]["models"]["opus"] = {"phrase": "schema changes", "confidence": 0.1}
    seeded.write({STORE: json.dumps(store)})
    seeded.run("index")
    assert findings(seeded) == set()
    rows = seeded.report("list", "DB.md")["files"]
    assert [(row["reader"], row["stale"]) for row in rows] == [("local", False), ("opus", True)]
    assert "stale" in seeded.run("list", "schema changes").stdout


def test_a_stored_path_cannot_reach_outside(seeded, tmp_path):
    (tmp_path / "secret.md").write_text(MIGRATIONS)
    store = seeded.json()
    outside = ["../secret.md", str(tmp_path / "secret.md"), "a\0b", ".git/config"]
    store["triggers"] |= dict.fromkeys(outside, store["triggers"][DB])
    seeded.write({STORE: json.dumps(store)})
    assert {row["path"] for row in seeded.report("list")["files"] if row["stale"]} == set(outside)
    assert sorted(seeded.report("seed")["dropped"]) == sorted(outside)


def test_a_model_folder_in_the_config_cannot_reach_outside(seeded):
    seeded.write({".total-recall.yaml": "local: {folder: ..}"})
    done = seeded.run("lint")
    assert (done.returncode, "outside the repository" in done.stderr) == (2, True)


@pytest.mark.parametrize(
    ("pattern", "cwd"), [(LOG, "."), ("docs/", "."), ("log.md", "docs"), ("**/l*.md", ".")]
)
def test_forget(seeded, pattern, cwd):
    assert "will return" in seeded.run("forget", pattern, cwd=cwd).stderr
    assert findings(seeded) == {(LOG, "missing", "warning")}


def test_forget_changes_nothing_if_a_pattern_matches_nothing(seeded):
    assert seeded.run("forget", LOG, "typo.md").returncode == 2
    assert findings(seeded) == set()


@pytest.mark.parametrize("command", ["seed", "check", "index", "list", "hook", "scan x", "forget x", "init"])
def test_no_repository_is_one_line(folder, command):
    done = folder.run(*command.split())
    assert (done.returncode, done.stderr.count("\n"), "git init" in done.stderr) == (2, 1, True)


@pytest.mark.parametrize("command", COMMANDS)
def test_help_has_examples(folder, command):
    assert "total-recall" in folder.run(command, "--help").stdout.partition("examples:")[2]


def test_a_usage_error_is_one_line(folder):
    done = folder.run("lint", "--format", "xml")
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)


def test_check_names_the_limit_that_keeps_a_file_out_of_the_store(repo):
    repo.stage({"rules/deep.md": ">" * 5000})
    assert [finding["code"] for finding in repo.report("check")["findings"]] == ["unreadable"]


def test_check_counts_a_file_that_may_be_encrypted_and_has_no_entry(repo):
    repo.stage({"rules/a.md": LOGGING, ".gitattributes": "*.md filter=unknown\n"})
    assert repo.run("check").stdout == "1 file: no problems.\n"
