"""A commit that was aborted after the hook leaves the hook's writes behind. They are nobody's work."""

import json
import os

import pytest

from tests.hook.conftest import LEFTHOOK_CONFIG
from tests.hook.support import BASELINE, DB, EDITED, LOG, RETITLED, assert_settled, committed
from tests.support import INDEX, LOGGING, STORE, Sandbox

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


@pytest.mark.parametrize("runner", ["lefthook"])
@pytest.mark.parametrize(
    ("left", "linked"),
    [("abort", False), ("abort", True), ("seed", False), ("edit", True), ("deletion", False)],
)
def test_lefthook_can_still_roll_back_a_formatter(managed, left, linked):
    formatter = "    zz:\n      run: perl -pi -e s/staged/formatted/ part.txt\n"
    managed.commit({"lefthook.yml": LEFTHOOK_CONFIG + formatter, "part.txt": "first\n"})
    repo = managed
    if linked:
        managed.git("worktree", "add", "-q", "../linked")
        repo = Sandbox(managed.root.with_name("linked"))
    repo.write({DB: EDITED if left == "abort" else RETITLED})
    if left == "abort":
        abort(repo, DB)
    elif left == "seed":
        repo.run("seed")
    elif left == "edit":
        repo.write({STORE: json.dumps(repo.json() | {"note": "mine"})})
    else:
        (repo.root / STORE).unlink()
    repo.stage({DB: RETITLED, "part.txt": "staged\n"})
    repo.write({"part.txt": "mine\n", "main.py": "work\n"})
    done = repo.commit(check=False)
    assert "Unable to restore previously hidden" in done.stdout + done.stderr
    assert (repo.read("part.txt"), repo.read("main.py")) == ("mine\n", "work\n")
    assert ("nothing was touched" in done.stdout + done.stderr) == (left in ("edit", "deletion"))
    assert left != "edit" or repo.json()["note"] == "mine"


@pytest.mark.parametrize("runner", ["lefthook"])
def test_the_patches_of_an_earlier_lefthook_run_neither_stop_a_commit_nor_change(managed):
    managed.write({STORE: json.dumps(managed.json() | {"note": "mine"})})
    patch = managed.git("diff").stdout
    managed.git("restore", STORE)
    files = [f".git/info/lefthook-unstaged{end}.patch" for end in ("", "-all")]
    for file in files:
        managed.write({file: patch})
        os.utime(managed.root / file, (1e9, 1e9))
    managed.commit({DB: EDITED})
    assert [managed.read(file) for file in files] == [patch, patch]


@pytest.mark.parametrize("runner", ["pre-commit", "prek"])
@pytest.mark.parametrize("setting", ["autocrlf", "attribute"])
def test_a_retry_leaves_nothing_modified_where_git_converts_line_endings(managed, setting):
    if setting == "autocrlf":
        managed.git("config", "core.autocrlf", "true")
    else:
        managed.write({".git/info/attributes": "*.json text eol=crlf\n"})
    managed.write({DB: EDITED})
    abort(managed, DB)
    managed.write({DB: RETITLED})
    managed.commit(None, DB)
    assert_settled(managed)
    assert managed.git("ls-files", "--eol", STORE, INDEX).stdout.count("i/lf    w/crlf") == 2


@pytest.mark.parametrize("runner", RUNNERS)
@pytest.mark.parametrize(("aborted", "then"), [([DB], ["main.py"]), ([], ["main.py"]), (["-a"], [])])
def test_a_commit_of_code_alone_clears_the_leftovers(managed, aborted, then):
    before = managed.read(STORE)
    managed.write({DB: RETITLED}) if aborted else managed.stage({DB: RETITLED})
    abort(managed, *aborted)
    managed.stage({"main.py": "work\n"})
    if not aborted:  # What this clears from git's index comes back with the abort.
        abort(managed, *then)
    managed.commit(None, *then)
    assert managed.status() == (f" M {DB}\n" if aborted else f"M  {DB}\n")
    assert (managed.read(STORE), managed.read(DB)) == (before, RETITLED)
    assert managed.git("show", "--format=", "--name-only").stdout == "main.py\n"


@pytest.mark.parametrize("runner", ["git", "pre-commit"])
def test_a_commit_of_code_alone_goes_ahead_and_keeps_an_edit_to_the_leftovers(managed):
    managed.write({DB: EDITED})
    abort(managed, DB)
    managed.write({STORE: json.dumps(managed.json() | {"note": "mine"})})
    managed.commit({"main.py": "work\n"})
    assert managed.json()["note"] == "mine"


def test_no_leftovers_are_looked_for_after_a_commit_that_went_through(ruled, tmp_path):
    def calls(text):
        trace = tmp_path / f"trace-{text}"
        ruled.commit({"main.py": text}, env={"GIT_TRACE": str(trace)})
        return trace.read_text().count("built-in: git")

    ordinary = calls("one")
    ruled.commit({DB: RETITLED})
    assert calls("two") == ordinary
