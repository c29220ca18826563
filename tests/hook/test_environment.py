"""Hook scripts that change folder, and listings that come back empty."""

import pytest

from tests.hook.support import BASELINE, DB, EDITED, LOG, codes, committed
from tests.setup.support import HOOK, MISC, init, output, script
from tests.support import GRAB_BAG, LOGGING, MIGRATIONS, STORE, Sandbox


@pytest.fixture
def adopted(repo):
    repo.stage({DB: MIGRATIONS, MISC: GRAB_BAG, "sub/app.txt": "one\n"})
    init(repo)
    repo.commit(None, "--no-verify")
    return repo


def hook(repo, text):
    script(repo, HOOK, f"#!/bin/sh\nset -e\n{text}\n")


def linked(repo):
    other = Sandbox(repo.root.with_name("linked"))
    repo.git("worktree", "add", "-q", str(other.root))
    return other


def generated(repo):
    return repo.read(STORE), repo.read(BASELINE)


def assert_edit_was_recorded(repo, before):
    after = committed(repo)["triggers"]
    assert after.keys() == before.keys()
    assert [path for path in after if after[path] != before[path]] == [DB]
    assert list(committed(repo, BASELINE)["files"]) == [MISC]
    assert repo.status() == ""


@pytest.mark.parametrize("how", [(), ("-a",), (DB,)], ids=["staged", "all", "path"])
@pytest.mark.parametrize("worktree", [False, True], ids=["main", "worktree"])
def test_a_hook_in_a_subfolder_judges_and_records_the_commit(adopted, worktree, how):
    repo = linked(adopted) if worktree else adopted
    before, change = repo.json()["triggers"], repo.write if how else repo.stage
    hook(adopted, "cd sub\ntotal-recall hook")
    change({DB: GRAB_BAG})
    assert "Commit stopped" in output(repo.commit(None, *how, check=False))
    change({DB: EDITED})
    repo.commit(None, *how)
    assert_edit_was_recorded(repo, before)
    assert not {"stale", "missing", "orphan"} & set(codes(repo))


@pytest.mark.parametrize("worktree", [False, True], ids=["main", "worktree"])
def test_other_commands_in_such_a_hook_see_the_whole_repository(adopted, worktree, tmp_path):
    repo = linked(adopted) if worktree else adopted
    before, commands = generated(repo), ("seed", "check", "lint")
    hook(adopted, "\n".join(["cd sub", *(f"total-recall {c} >{tmp_path / c}" for c in commands)]))
    repo.commit({"sub/app.txt": "two\n"})
    assert (generated(repo), repo.status()) == (before, "")
    for command in commands:
        assert (tmp_path / command).read_text() == repo.run(command, cwd="sub").stdout


@pytest.mark.parametrize("place", ['"$(dirname "$0")/../.."', "/"], ids=["main tree", "no repository"])
def test_a_hook_that_leaves_its_worktree(adopted, place):
    repo, before = linked(adopted), adopted.json()["triggers"]
    hook(adopted, f"cd {place}\ntotal-recall hook")
    repo.commit({DB: EDITED})
    assert_edit_was_recorded(repo, before)
    assert adopted.status() == ""


@pytest.mark.parametrize("git_dir", [".git", "../apart"])
def test_a_git_directory_that_is_named_on_the_command_line(adopted, git_dir):
    before = adopted.json()["triggers"]
    hook(adopted, "cd sub\ntotal-recall hook")
    adopted.stage({DB: EDITED})
    (adopted.root / ".git").rename(adopted.root / git_dir)
    adopted.git(f"--git-dir={git_dir}", "--work-tree=.", "commit", "-qm", "Change")
    (adopted.root / git_dir).rename(adopted.root / ".git")
    assert_edit_was_recorded(adopted, before)


@pytest.mark.parametrize("worktree", [False, True], ids=["main", "worktree"])
def test_another_repository_is_not_listed_by_the_index_of_the_commit(adopted, worktree):
    repo, other = linked(adopted) if worktree else adopted, Sandbox(adopted.root.with_name("other"))
    other.write({LOG: LOGGING})
    other.git("init", "-q")
    other.git("add", ".")
    before = repo.json()["triggers"]
    hook(adopted, "cd ../other\ntotal-recall seed\ntotal-recall hook")
    repo.write({DB: EDITED})
    repo.commit(None, "-a")
    assert list(other.json()["triggers"]) == [LOG]
    assert_edit_was_recorded(repo, before)


@pytest.mark.parametrize("named", [True, False], ids=["variable", "deleted"])
def test_a_missing_index_is_an_error(adopted, monkeypatch, named):
    before = generated(adopted)
    if named:
        monkeypatch.setenv("GIT_INDEX_FILE", ".git/gone")
    else:
        (adopted.root / ".git/index").unlink()
    for command in ("hook", "seed", "check", "baseline", "init"):
        done = adopted.run(command)
        assert (done.returncode, generated(adopted)) == (2, before)
        assert ("does not exist" if named else "git reset") in done.stderr


def test_an_empty_index_drops_nothing(adopted, monkeypatch):
    before = generated(adopted)
    monkeypatch.setenv("GIT_INDEX_FILE", ".git/index")
    adopted.git("read-tree", "--empty")
    for command in ("hook", "seed", "baseline", "baseline --reset", "init"):
        adopted.run(*command.split())
        assert generated(adopted) == before, command


@pytest.mark.parametrize("command", ["hook", "seed"])
def test_deleting_the_only_file_drops_its_entry(repo, command):
    repo.write({".git/info/exclude": "*.json\n"})
    repo.commit({DB: MIGRATIONS})
    repo.run("seed")
    repo.git("rm", "-q", DB)
    if command == "hook":
        repo.install_hook()
        repo.commit()
    else:
        repo.run("seed")
    assert repo.json()["triggers"] == {}
