"""A commit that was aborted after the hook leaves the hook's writes behind. They are nobody's work."""

import json

import pytest

from tests.hook.support import BASELINE, DB, EDITED, LOG, RETITLED, assert_settled, committed
from tests.support import LOGGING, STORE

RUNNERS = ["git", "pre-commit", "prek", "lefthook"]


def abort(repo, *how, **options):
    done = repo.git("commit", "-m", "", *how, check=False, **options)
    assert "empty commit message" in done.stderr, done.stdout + done.stderr


@pytest.mark.parametrize("runner", RUNNERS)
def test_each_way_to_commit_follows_an_aborted_one_and_other_work_stays_out(managed):
    managed.stage({DB: EDITED})
    abort(managed)
    managed.write({DB: RETITLED})
    abort(managed, "-a")
    managed.stage({DB: EDITED + "- Name the migration after its table.\n"})
    managed.write({"main.py": "work\n"})
    abort(managed)
    managed.write({DB: RETITLED})
    managed.commit(None, DB)
    assert (managed.status(), managed.read("main.py")) == (" M main.py\n", "work\n")
    assert "flyway" in committed(managed)["triggers"][DB]["models"]["local"]["phrase"]
    managed.git("restore", "main.py")
    assert_settled(managed)


@pytest.mark.parametrize("runner", ["pre-commit", "prek"])
def test_leftovers_that_the_next_commit_has_no_use_for_are_cleared(managed):
    managed.write({DB: RETITLED})
    abort(managed, "-p", stdin="y\n")
    managed.git("restore", DB)
    managed.commit({LOG: LOGGING + "\n"})  # Changes the store, but not the index.
    assert_settled(managed)


@pytest.mark.parametrize("runner", ["git", "pre-commit"])
def test_an_edit_to_the_leftovers_is_kept_even_after_the_hook_has_built_on_it(managed):
    managed.write({DB: EDITED})
    abort(managed, DB)
    managed.write({STORE: json.dumps(managed.json() | {"note": "mine"}), DB: RETITLED})
    abort(managed, "-a")
    managed.write({"main.py": "work\n"})
    done = managed.commit(None, DB, check=False)
    assert "to the paths" in done.stdout + done.stderr
    assert (managed.json()["note"], managed.read("main.py")) == ("mine", "work\n")


@pytest.mark.parametrize("runner", ["pre-commit"])
def test_an_edit_is_seen_in_the_patch_under_a_name_that_git_quotes(managed):
    managed.git("mv", ".claude", "règles")
    (managed.root / ".claude").symlink_to("règles")
    managed.git("add", ".")
    managed.commit()
    managed.write({STORE: json.dumps(managed.json() | {"note": "mine"}), "main.py": "work\n"})
    assert managed.commit({"règles/rules/db.md": EDITED}, check=False).returncode == 1
    assert (managed.json()["note"], managed.read("main.py")) == ("mine", "work\n")


def test_a_staged_baseline_is_no_leftover_and_stays_out_of_a_path_commit(ruled):
    ruled.stage({BASELINE: json.dumps({"version": 1, "files": {}}), DB: EDITED})
    ruled.commit(None, DB)
    assert ruled.status() == f"A  {BASELINE}\n"
