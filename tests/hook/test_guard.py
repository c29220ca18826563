"""Nobody's work is lost."""

import json
import subprocess

import pytest

from tests.hook.support import DB, EDITED, LOG, NEW, committed, head
from tests.support import ACCESSIBILITY, LOGGING, STORE


def annotate(repo):
    edited = json.dumps(repo.json() | {"note": "mine"}, indent=2)
    repo.write({STORE: edited})
    return edited


def test_unstaged_edits_to_an_output_refuse_the_commit_and_all_edits_survive(cold, managed):
    before = head(managed)
    edited = annotate(managed)
    managed.write({"main.py": "an afternoon's work\n"})
    done = managed.commit({DB: EDITED}, check=False)
    assert f"git add {STORE}" in done.stdout + done.stderr
    assert (head(managed), managed.read(STORE)) == (before, edited)
    assert managed.read("main.py") == "an afternoon's work\n"

    managed.git("add", STORE)  # The old patch is still there, and must not go on refusing.
    managed.commit()
    assert committed(managed)["note"] == "mine"
    assert managed.status() == " M main.py\n"


def test_the_refusals_command_works_in_the_folder_where_the_commit_was_made(managed):
    annotate(managed)
    managed.stage({DB: EDITED, "src/app.py": ""})
    done = managed.commit(cwd="src", check=False)
    command = next(part for part in (done.stdout + done.stderr).split("`") if part.startswith("git add"))
    assert managed.spawn("sh", "-c", command, cwd="src").returncode == 0
    managed.commit(cwd="src")
    assert committed(managed)["note"] == "mine"


def test_outputs_regenerated_by_hand_cost_no_work(managed, runner):
    managed.stage({NEW: ACCESSIBILITY})
    managed.run("seed")
    managed.write({"main.py": "work\n"})
    done = managed.commit(check=False)
    assert done.returncode == (0 if runner == "git" else 1)
    assert managed.read("main.py") == "work\n"
    assert NEW in managed.json()["triggers"]


@pytest.mark.parametrize("runner", ["pre-commit", "prek"])
def test_the_guard_holds_for_a_deleted_output_and_diff_noprefix(managed):
    managed.git("config", "diff.noprefix", "true")
    (managed.root / STORE).unlink()
    managed.write({"main.py": "work\n"})
    assert managed.commit({DB: EDITED}, check=False).returncode == 1
    assert managed.read("main.py") == "work\n"


def test_a_path_commit_does_not_overwrite_a_staged_output(managed):
    original = managed.read(STORE)
    edited = annotate(managed)
    managed.git("add", STORE)
    managed.write({STORE: original, DB: EDITED})
    done = managed.commit(None, DB, check=False)
    assert "to the paths" in done.stdout + done.stderr
    assert managed.git("show", f":{STORE}").stdout == edited


def test_two_runs_at_once_keep_both_results(ruled):
    ruled.stage({DB: EDITED, LOG: LOGGING + "- Log once.\n", NEW: ACCESSIBILITY})
    runs = [subprocess.Popen(["total-recall", "scan", path], cwd=ruled.root) for path in (DB, LOG, NEW)]
    assert [run.wait(300) for run in runs] == [0, 0, 0]
    assert ruled.report("check")["findings"] == []
