"""What a commit or a branch broke, and clones that lack some of the past."""

import pytest

from tests.checks.dead_support import head, messages, move, remove, said, source, sources, targets
from tests.support import Sandbox
from total_recall_hook.git import history

CLIENT = "src/api/client.ts"
TEXT = f"""# Calls

Calls go through `{CLIENT}`.
Read [the guide](docs/guide.md#retries) and [the plan](docs/plan.md).
Run `make lint`.
"""
PROJECT = {"CLAUDE.md": TEXT, "docs/guide.md": "# Retries\n", "Makefile": "lint:\n", **sources(CLIENT)}


@pytest.fixture
def project(hooked):
    hooked.commit(PROJECT, "-n")
    return hooked


def test_the_hook_reports_a_move_and_no_older_fault(project):
    move(project, CLIENT, "src/net/client.ts")
    assert said(project.commit()) == [
        f"CLAUDE.md:3: warning: `{CLIENT}` is moved by this commit to `src/net/client.ts`. [dead-reference]"
    ]


@pytest.mark.parametrize(
    ("files", "problem"),
    [
        ({"Makefile": "test:\n"}, "the target `lint` of `Makefile` is removed by this commit."),
        ({"docs/guide.md": "# Timeouts\n"}, "`docs/guide.md#retries` names no heading of `docs/guide.md`."),
        ({"CLAUDE.md": TEXT + "\nSee [setup](setup.md).\n"}, "The link `setup.md` leads nowhere"),
    ],
)
def test_the_hook_reports_what_an_edit_broke(project, files, problem):
    [line] = said(project.commit(files))
    assert problem in line


def test_the_hook_reports_a_removed_manifest(project):
    remove(project, "Makefile")
    [line] = said(project.commit())
    assert "`make lint` runs nothing" in line


def test_the_hook_looks_into_a_newly_imported_file(project):
    project.commit({"docs/style.md": "See [names](names.md).\n"}, "-n")
    [line] = said(project.commit({"CLAUDE.md": TEXT + "\n@docs/style.md\n"}))
    assert line.startswith("docs/style.md:1:")


def test_a_commit_that_mends_the_reference_too_is_quiet(project):
    move(project, CLIENT, "src/net/client.ts")
    assert said(project.commit({"CLAUDE.md": TEXT.replace("api", "net")})) == []


def test_a_stopped_commit_can_be_fixed_before_it_is_made(project):
    project.commit({".total-recall.yaml": "checks: {dead-reference: error}\n"}, "-n")
    move(project, CLIENT, "src/net/client.ts")
    assert project.commit(check=False).returncode == 1

    project.run("lint", "--fix")
    project.commit(None, "-a")
    assert project.read("CLAUDE.md") == TEXT.replace("api", "net")


def test_a_merge_that_brings_a_rule_and_a_removal_together(hooked):
    hooked.commit(sources(CLIENT))
    hooked.git("checkout", "-qb", "side")
    hooked.commit({"CLAUDE.md": f"Calls go through `{CLIENT}`.\n"}, "-n")
    hooked.git("checkout", "-q", "main")
    remove(hooked, CLIENT)
    hooked.commit()
    hooked.git("merge", "--no-commit", "side")

    [line] = said(hooked.commit())
    assert f"`{CLIENT}` is removed by this commit." in line


@pytest.mark.parametrize(("deletes", "module"), [(False, "dead_reference.links"), (True, "markdown_it")])
def test_a_commit_that_breaks_nothing_imports_little(project, cold, deletes, module):
    if deletes:
        remove(project, "main.py")
    imported = project.commit({"app.py": "pass\n"}, env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr
    assert "checks.registry" in imported
    assert module not in imported


@pytest.mark.parametrize("command", ["lint", "check"])
def test_since_reports_what_the_branch_broke_in_files_that_it_left_alone(repo, command):
    repo.commit(PROJECT)
    repo.git("checkout", "-qb", "side")
    remove(repo, CLIENT)
    repo.commit()
    assert messages(repo, command, "--since", "main") == [f"`{CLIENT}` is removed by this branch."]


def test_history_is_searched_as_far_back_as_the_instructions_go(repo, monkeypatch):
    monkeypatch.setattr(history, "RECENT", 2)
    monkeypatch.setattr(history, "MARGIN", 2)
    repo.commit(sources("src/ancient.ts", CLIENT))
    remove(repo, "src/ancient.ts")
    for number in range(4):
        repo.commit({"count": str(number)})
    repo.commit({"CLAUDE.md": f"See `src/ancient.ts` and `{CLIENT}`.\n"})
    remove(repo, CLIENT)
    for number in range(5):
        repo.commit({"count": str(number)})
    assert targets(repo) == [CLIENT]


@pytest.mark.parametrize("recent", [2, 100])
def test_a_merge_stands_for_a_branch_of_long_ago(repo, monkeypatch, recent):
    monkeypatch.setattr(history, "RECENT", recent)
    repo.commit({"CLAUDE.md": f"See `{CLIENT}`.\n", **sources(CLIENT)})
    repo.git("checkout", "-qb", "side")
    move(repo, CLIENT, "lib/client.ts")
    repo.commit()
    moved = head(repo)
    repo.git("checkout", "-q", "main")
    repo.git("merge", "--no-ff", "side")
    by = head(repo) if recent == 2 else moved
    for number in range(3):
        repo.commit({"count": str(number)})
    assert messages(repo) == [f"`{CLIENT}` was moved by {by} to `lib/client.ts`."]


@pytest.fixture
def clone(repo, tmp_path):
    """Of a project whose client was moved and edited, one commit before the last."""
    repo.commit({"CLAUDE.md": f"See `{CLIENT}` and `make lint`.\n", "Makefile": "lint:\n", **sources(CLIENT)})
    remove(repo, CLIENT)
    repo.commit({"src/net/client.ts": source(CLIENT) + "more\n", "Makefile": "test:\n"})
    repo.commit({"main.py": "pass\n"})
    repo.git("config", "uploadpack.allowFilter", "true")

    def make(option):
        repo.git("clone", "-q", option, repo.root.as_uri(), str(tmp_path / "clone"))
        return Sandbox(tmp_path / "clone")

    return make


@pytest.mark.parametrize(("kind", "found"), [("blob:none", [CLIENT, "make lint"]), ("tree:0", ["make lint"])])
def test_a_partial_clone_downloads_nothing(clone, kind, found):
    partial = clone(f"--filter={kind}")
    objects = partial.git("count-objects", "-v").stdout

    assert targets(partial) == found
    assert partial.git("count-objects", "-v").stdout == objects


def test_since_does_without_blobs_that_cannot_be_fetched(clone):
    partial = clone("--filter=blob:none")
    partial.git("remote", "set-url", "origin", str(partial.root / "nowhere"))
    assert f"`{CLIENT}` is removed by this branch." in messages(partial, "check", "--since", "HEAD~2")


def test_a_shallow_clone_says_once_that_it_finds_less(clone):
    shallow = clone("--depth=1")
    assert targets(shallow) == ["make lint"]
    assert shallow.run("check").stderr.count("This clone is shallow") == 1

    shallow.install_hook()
    assert "shallow" not in shallow.commit({"CLAUDE.md": f"Read `{CLIENT}`.\n"}).stderr


def test_a_repository_with_no_commit(repo):
    repo.stage({"CLAUDE.md": f"See `{CLIENT}` and [setup](setup.md).\n"})
    repo.install_hook()
    assert targets(repo) == ["setup.md"]
    assert len(said(repo.commit())) == 1


def test_check_parses_no_file_whose_references_are_alive(repo, cold):
    repo.commit({**PROJECT, "docs/plan.md": "# Plan\n"})
    repo.run("seed")
    imported = repo.spawn("total-recall", "check", env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr
    assert "dead_reference.links" in imported
    assert "markdown_it" not in imported
