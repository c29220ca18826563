"""Against the real pre-commit, prek, lefthook and husky."""

import json

import pytest
import yaml

from tests.hook.support import DB, EDITED, assert_settled
from tests.setup.support import HOOK, MISC, MISSING, init, output, snapshot, without_the_tool
from tests.support import GRAB_BAG, STORE, Sandbox


def test_the_hook_goes_in_the_tracked_config_and_gates_commits(managed, manager):
    before = snapshot(managed)
    hook = managed.report("init")["hook"]
    assert (hook["manager"], hook["reachable"]) == (manager, True)
    assert "Nothing to change." in init(managed)
    assert snapshot(managed)[0].get(HOOK) == before[0].get(HOOK)
    assert managed.git("diff", "--cached", "--numstat", hook["config"]).stdout.split()[1] == "0"
    assert managed.git("grep", "-F", str(managed.BIN), check=False).returncode == 1
    init(managed, "--undo")
    assert snapshot(managed) == before

    init(managed)
    managed.commit({DB: EDITED})
    assert (managed.root / ".git/mine-ran").exists()
    assert_settled(managed)
    assert "split" in output(managed.commit({MISC: GRAB_BAG}, check=False))
    managed.git("config", "--unset", "total-recall.command")
    done = managed.commit(env=without_the_tool() | {"LEFTHOOK_BIN": str(managed.BIN / "lefthook")})
    assert output(done).count(MISSING) == 1


@pytest.mark.parametrize("manager", ["husky"])
@pytest.mark.parametrize("ending", ["", "exit $?\n"])
def test_a_husky_script_that_fails_or_exits_keeps_its_meaning(managed, ending):
    managed.stage({".husky/pre-commit": f"test ! -e .git/veto && true\n{ending}"})
    init(managed)
    managed.write({".git/veto": ""})
    assert managed.commit(check=False).returncode == 1
    (managed.root / ".git/veto").unlink()
    managed.commit({DB: EDITED})
    assert_settled(managed)


@pytest.mark.parametrize(
    ("manager", "path", "text"),
    [
        ("prek", "prek.toml", '# Ours.\n[[repos]]\nrepo = "local"\nhooks = []\n'),
        ("pre-commit", "ci/hooks.yaml", "repos: []\r\n"),
        ("lefthook", "lefthook.toml", '[pre-push.commands.mine]\nrun = "true"\n'),
        ("lefthook", ".lefthook.json", '{\n  "pre-push": {"commands": {"mine": {"run": "true"}}}\n}\n'),
        ("lefthook", "lefthook.yml", 'pre-commit:\n  parallel: true\n  jobs:\n    - run: "true"\n'),
    ],
)
def test_other_names_and_formats_of_config(project, manager, path, text):
    project.commit({path: text})
    assert project.spawn(manager, "install", *["--config", path] * ("/" in path)).returncode == 0
    assert project.report("init")["hook"] == {"manager": manager, "config": path, "reachable": True}
    project.commit({DB: EDITED})
    assert_settled(project)
    init(project, "--undo")
    assert project.read(path) == text


@pytest.mark.parametrize("manager", ["pre-commit"])
def test_repo_and_rev_replace_the_local_entry_and_a_plain_repeat_keeps_them(managed):
    init(managed)
    init(managed, "--repo", "../tool", "--rev", "1.0")
    assert "Nothing to change." in init(managed)
    repos = yaml.safe_load(managed.read(".pre-commit-config.yaml"))["repos"]
    assert repos[1:] == [{"repo": "../tool", "rev": "1.0", "hooks": [{"id": "total-recall"}]}]
    assert managed.spawn("pre-commit", "validate-config", ".pre-commit-config.yaml").returncode == 0


@pytest.mark.parametrize("manager", ["lefthook"])
@pytest.mark.parametrize(
    ("text", "message"),
    [("pre-commit:\n  skip: true\n", "keeps the hook from running"), ("a:\n b: [\n", "cannot be parsed")],
)
def test_a_config_that_cannot_run_the_hook_is_reported(managed, text, message):
    managed.stage({"lefthook.yml": text})
    done = managed.run("init")
    assert done.returncode == 2
    assert message in done.stderr
    assert "Git will run" not in done.stdout


@pytest.mark.parametrize("manager", ["lefthook"])
@pytest.mark.parametrize("linked", [False, True], ids=["main", "worktree"])
def test_edits_that_lefthook_hides_survive(managed, linked):
    init(managed)
    managed.commit()
    repo = Sandbox(managed.root.with_name("linked tree")) if linked else managed
    if linked:
        managed.git("worktree", "add", "-q", "-b", "other", str(repo.root))
    store = repo.json()
    repo.stage({DB: EDITED, "main.py": "staged\n", STORE: json.dumps(store | {"note": "staged"})})
    unstaged = {"main.py": "staged\nwork\n", STORE: json.dumps(store | {"note": "work"})}
    repo.write(unstaged)
    done = repo.commit(check=False)
    assert {path: repo.read(path) for path in unstaged} == unstaged
    assert f"git add {STORE}" in output(done)

    repo.git("add", STORE)
    repo.commit()
    assert (repo.status(), repo.read("main.py")) == (" M main.py\n", "staged\nwork\n")


def test_a_patch_left_by_a_killed_lefthook_stops_no_commit(hooked):
    hooked.write({".git/info/lefthook-unstaged.patch": f"diff --git a/{STORE} b/{STORE}\n"})
    hooked.commit({DB: EDITED})
    assert_settled(hooked)


def test_pre_commit_installed_with_no_config_gets_one(project):
    project.spawn("pre-commit", "install")
    init(project)
    project.commit()
    assert_settled(project)


@pytest.mark.parametrize("manager", ["lefthook"])
def test_the_hook_reads_what_lefthook_will_stage_after_a_formatter(managed):
    command = "format: {run: 'echo - Keep it small. >> {staged_files}', glob: '*db.md', stage_fixed: true}"
    managed.stage({"lefthook.yml": f"pre-commit:\n  commands:\n    {command}\n"})
    init(managed)
    managed.commit({DB: EDITED})
    assert managed.read(DB).endswith("small.\n")
    assert_settled(managed)
