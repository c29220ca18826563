"""Either a commit reaches the command, or `init` fails. The managers are real; the command is a stub."""

import json
import os
import re

import pytest
import yaml

from tests.setup.support import HOOK, MISC, init, output, script
from total_recall_hook.setup import lefthook, shell_syntax

MAIN, LOCAL, PRE = "lefthook.yml", "lefthook-local.yml", ".pre-commit-config.yaml"
HUSKY = ".husky/pre-commit"
MINE = {"commands": {"mine": {"run": "touch .git/mine-ran"}}}
BY_HAND = {"id": "total-recall", "name": "t", "entry": "total-recall hook", "language": "system"}


def hook(**settings):
    return json.dumps({"pre-commit": MINE | settings})


def ours(**settings):
    return hook(commands={"total-recall": settings})


def by_hand(top, **settings):
    return json.dumps(top | {"repos": [{"repo": "local", "hooks": [BY_HAND | settings]}]})


@pytest.fixture(autouse=True)
def stub(repo, monkeypatch):
    """With no store and no rule, `init` needs no model."""
    repo.stage({".total-recall.yaml": "store: false\n"})
    script(repo, ".git/a [b]/total-recall", '#!/bin/sh\n[ "$1" != hook ] || { echo stopped >&2; exit 1; }\n')
    monkeypatch.setenv("PATH", f"{repo.root}/.git/a [b]{os.pathsep}{os.environ['PATH']}")


def is_gated(repo):
    """Whether a commit of one rule and nothing else is stopped."""
    repo.commit(None, "--no-verify")
    done = repo.commit({MISC: "text\n"}, check=False)
    return done.returncode == 1 and "stopped" in output(done)


def assert_truthful(repo, problem):
    done = repo.run("init")
    assert not (repo.root / ".git/mine-ran").exists()
    assert (done.returncode, "Git will run" in done.stdout) == ((2, False) if problem else (0, True)), done
    assert problem in done.stderr
    assert is_gated(repo) == (not problem)


@pytest.mark.parametrize(
    ("files", "problem"),
    [
        ({MAIN: hook(exclude=["*.md", "*.yml"], files="git ls-files *.rs", skip=["merge"], piped=True)}, ""),
        ({MAIN: "extends: [more.yml]\n", "more.yml": hook(exclude=["*.md"], files="true")}, ""),
        ({".config/lefthook-local.toml": '[pre-push.commands.a]\nrun = "true"\n'}, ""),
        ({MAIN: hook(exclude=["*"])}, "`exclude`"),
        ({MAIN: hook(only=[{"ref": "release/*"}])}, "`only`"),
        ({MAIN: hook(skip=[{"run": "test -f lefthook.yml"}])}, "`skip`"),
        ({MAIN: hook(), LOCAL: hook(exclude_tags=["total-recall"])}, "`exclude_tags`"),
        ({MAIN: hook(), LOCAL: ours(glob="*.py")}, "`glob`"),
        ({MAIN: hook(), LOCAL: ours(run="true")}, "replaces ours"),
        ({MAIN: ours(run=": {files}; total-recall hook", files="git ls-files .gitattributes")}, ""),
        ({MAIN: hook(), LOCAL: ours(run="git status")}, "replaces ours"),
        ({MAIN: hook(piped=True, parallel=True)}, "conflicting options"),
        ({MAIN: "rc: ./rc\n", "rc": "export LEFTHOOK=0\n"}, "LEFTHOOK"),
    ],
)
def test_lefthook(repo, files, problem):
    repo.stage(files)
    repo.spawn("lefthook", "install")
    if MAIN not in files:
        (repo.root / MAIN).unlink(missing_ok=True)
    assert_truthful(repo, problem)
    assert (repo.root / MAIN).exists() == (MAIN in files)


def test_a_condition_that_does_not_hold_now_gets_a_note(repo):
    repo.stage({MAIN: hook(skip=[{"ref": "wip/*"}])})
    repo.spawn("lefthook", "install")
    assert "skips some commits" in init(repo)


def test_a_switch_in_this_shell_gets_a_note_and_the_hook_is_still_installed(managed, manager, monkeypatch):
    name, value = {"lefthook": ("LEFTHOOK", "0"), "husky": ("HUSKY", "0")}.get(
        manager, ("SKIP", "a,total-recall")
    )
    monkeypatch.setenv(name, value)
    assert f"{name} is set in this shell" in init(managed)
    monkeypatch.delenv(name)
    assert "stopped" in output(managed.commit({MISC: "# Notes\n"}, check=False))


@pytest.mark.parametrize("before", ["wrapped", "overwritten", "uninstalled", "husky"])
def test_the_hook_outlasts_lefthooks_next_install(repo, before):
    repo.stage({LOCAL: json.dumps({"pre-commit": MINE, "pre-push": MINE})})
    if before == "husky":
        repo.git("config", "core.hooksPath", ".husky/_")
    repo.spawn("lefthook", "install", "--force")
    (repo.root / MAIN).unlink(missing_ok=True)
    if before == "wrapped":  # As the first release left it.
        (repo.root / LOCAL).rename(repo.root / "away")
        init(repo)
        (repo.root / "away").rename(repo.root / LOCAL)
    elif before == "overwritten":
        script(repo, HOOK, "#!/bin/sh\n")
    elif before == "uninstalled":
        repo.spawn("lefthook", "uninstall")
    init(repo)
    repo.spawn("lefthook", "install", "--force")
    assert is_gated(repo)
    init(repo, "--undo")
    assert "total-recall" not in repo.read(LOCAL)


def test_lefthooks_command_survives_the_quotes_that_it_gets_on_windows(repo):
    command = yaml.safe_load(lefthook.add(MAIN, ""))["pre-commit"]["commands"]["total-recall"]
    assert not {'"', "\\"} & set(command["run"] + command["files"])
    assert repo.spawn("sh", "-c", command["run"]).stderr == "stopped\n"


@pytest.mark.parametrize(
    ("command", "text", "problem"),
    [
        ("pre-commit install", "files: x\nexclude: .\ndefault_stages: [pre-push]\nrepos: []\n", ""),
        ("prek install", "files: x\nexclude: .\ndefault_stages: [pre-push]\nrepos: []\n", ""),
        ("prek install", "default_install_hook_types: [pre-push]\nrepos: []\n", ""),
        ("prek install", by_hand({"default_stages": ["pre-push"]}, always_run=True), "keeps the hook from"),
        ("pre-commit install", by_hand({"exclude": r"\.md$"}), "keeps the hook from"),
        ("prek install", by_hand({}, entry="true"), "does not run"),
        ("pre-commit install", "minimum_pre_commit_version: '99'\nrepos: []\n", "cannot run the hook"),
        ("prek install --skip total-recall", "repos: []\n", "prek"),
    ],
)
def test_pre_commit_and_prek(repo, command, text, problem):
    repo.stage({PRE: text})
    assert repo.spawn(*command.split()).returncode == 0
    assert_truthful(repo, problem)


@pytest.mark.parametrize(
    ("manager", "files"),
    [
        ("pre-commit", {PRE: by_hand({}, entry="sh wrapper")}),
        ("lefthook", {MAIN: ours(run="sh wrapper")}),
        ("lefthook", {MAIN: ours(run="total-recall hook", glob="*.md")}),
        ("lefthook", {MAIN: hook(jobs=[{"group": {"jobs": [{"run": "total-recall hook"}]}}])}),
        (
            "lefthook",
            {MAIN: json.dumps({"templates": {"t": "total-recall"}} | json.loads(ours(run="{t} hook")))},
        ),
    ],
)
def test_a_wrapper_or_a_job_of_the_persons_own_gets_one_note(repo, manager, files):
    repo.stage(files | {"wrapper": "exec total-recall hook\n"})
    repo.spawn(manager, "install")
    said = init(repo)
    assert said.count("Could not confirm") == 1 and "Git will run" not in said
    assert is_gated(repo)


def test_a_manager_that_only_the_persons_lines_can_start_gets_one_note(repo):
    repo.stage({PRE: "repos: []\n"})
    repo.spawn("pre-commit", "install")
    script(repo, ".git/python", '#!/bin/sh\nshift; [ "$READY" ] && exec pre-commit "$@"\n')
    script(
        repo, HOOK, re.sub("INSTALL_PYTHON=.*", "export READY=1\nINSTALL_PYTHON=.git/python", repo.read(HOOK))
    )
    assert init(repo).count("Could not confirm") == 1
    assert is_gated(repo)


def test_the_trial_needs_no_output_and_runs_no_line_of_the_hook_script(managed, manager, monkeypatch):
    path, ran = ".husky/_/pre-commit" if manager == "husky" else HOOK, managed.root / ".git/line-ran"
    managed.write({".git/line": f"touch '{ran}'\n", ".git/global": "[core]\nautocrlf=true\nsafecrlf=true\n"})
    mine = "[ -f .git/line ] && . .git/line\nsh .git/line --config=x --cd y"
    text = re.sub(r"(?m)^(#!.*|\{|  then)$", rf"\1\n{mine}", managed.read(path))
    script(managed, path, text.replace("\n. ", "\n. .git/line; . "))
    managed.git("config", "core.autocrlf", "false")
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(managed.root / ".git/global"))
    monkeypatch.setenv("PREK_QUIET", "2")
    assert "Could not confirm" not in init(managed)
    assert not ran.exists()


def test_a_pre_commit_before_3_2_keeps_its_config(repo):
    repo.stage({PRE: "repos: []\n"})
    refusal = "Expected one of commit, push but got: 'pre-commit'"
    script(repo, ".git/python", f'#!/bin/sh\necho "{refusal}"; exit 1\n')
    script(repo, HOOK, "#!/bin/sh\n# File generated by pre-commit\nINSTALL_PYTHON=.git/python\n")
    assert "needs pre-commit 3.2" in repo.run("init").stderr
    assert repo.read(PRE) == "repos: []\n"


@pytest.mark.parametrize(
    ("files", "problem"),
    [
        ({HUSKY: "return 0\n"}, ""),
        ({HUSKY: "exit 0\ntotal-recall hook\n"}, "ends without running"),
        ({HUSKY: "touch .git/mine-ran\n", ".git/xdg/husky/init.sh": "export HUSKY=0\n"}, "HUSKY=0"),
        ({".husky/_/pre-commit": "#!/bin/sh\ntouch .git/mine-ran\n"}, "does not start husky"),
    ],
)
def test_husky(repo, node_tool, monkeypatch, files, problem):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(repo.root / ".git/xdg"))
    repo.spawn(node_tool("husky"))
    repo.write(files)
    assert_truthful(repo, problem)


@pytest.mark.parametrize(
    ("before", "reached"),
    [
        ("if a; then\nexit 0\nfi\n", True),
        ("a || exit 1\n", True),
        ("if a; then b; fi\nexec c\n", False),
        ("# ", False),
    ],
)
def test_only_a_plain_end_above_the_call_counts(before, reached):
    assert shell_syntax.reaches_the_hook(f"{before}total-recall hook\n") == reached
