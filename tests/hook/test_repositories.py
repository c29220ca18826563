"""The shapes that a repository can have."""

import os

import pytest

from tests.hook.support import DB, EDITED, NEW, assert_settled, committed
from tests.support import ACCESSIBILITY, GRAB_BAG, INDEX, MIGRATIONS, STORE, Sandbox
from total_recall_hook.git.repo import Repo


@pytest.mark.parametrize("object_format", ["sha1", "sha256"])
def test_the_first_commit(folder, object_format):
    folder.git("init", "-q", f"--object-format={object_format}")
    folder.install_hook()
    folder.commit({DB: MIGRATIONS})
    assert list(committed(folder)["triggers"]) == [DB]
    assert_settled(folder)


@pytest.mark.parametrize("option", ["--index-version=4", "--split-index"])
def test_other_index_formats(ruled, option):
    ruled.git("update-index", option)
    ruled.commit({DB: EDITED})
    assert_settled(ruled)


def test_outputs_outside_the_sparse_cone(ruled):
    ruled.git("sparse-checkout", "set", "--sparse-index", "rules")
    assert not (ruled.root / STORE).exists()
    assert_settled(ruled)
    ruled.commit({"rules/a.md": ACCESSIBILITY})
    assert len(committed(ruled)["triggers"]) == 3
    assert_settled(ruled)


def test_a_linked_worktree(ruled):
    ruled.git("worktree", "add", "-q", "../linked")
    linked = Sandbox(ruled.root.parent / "linked")
    linked.write({DB: EDITED})
    linked.commit(None, DB)
    assert_settled(linked)
    assert_settled(ruled)


def test_from_a_subfolder(ruled):
    ruled.write({DB: EDITED})
    ruled.commit(None, "db.md", cwd=".claude/rules")
    assert_settled(ruled)


def test_crlf_conversion(ruled):
    ruled.git("config", "core.autocrlf", "true")
    ruled.git("config", "core.safecrlf", "true")
    for path in (STORE, INDEX):
        (ruled.root / path).unlink()
    ruled.git("restore", ".")
    assert "\r\n" in ruled.read(STORE)
    ruled.commit({DB: "\ufeff" + EDITED.replace("\n", "\r\n")})
    assert_settled(ruled)


def test_awkward_names(ruled):
    names = ["a b.md", "规则.MD", "-n.md", "a\nb.md", "[x]*.md", 'q"\x1b[31m.md', os.fsdecode(b"caf\xe9.md")]
    ruled.commit({f"rules/{name}": "" for name in names})
    assert {f"rules/{name}" for name in names} < committed(ruled)["triggers"].keys()
    assert_settled(ruled)


def test_ignored_outputs_are_written_but_never_staged(hooked):
    hooked.commit({".gitignore": ".claude/*.json\n", DB: MIGRATIONS})
    hooked.commit({NEW: ACCESSIBILITY})
    assert list(hooked.json()["triggers"]) == [DB, NEW]
    assert STORE not in hooked.git("ls-files").stdout
    assert_settled(hooked)


def test_a_store_that_was_never_added_is_kept_and_staged(hooked):
    hooked.stage({DB: MIGRATIONS})
    hooked.run("seed")
    hooked.commit()
    assert_settled(hooked)


def test_claude_md_as_a_link_to_agents_md_is_one_document(hooked):
    (hooked.root / "CLAUDE.md").symlink_to("AGENTS.md")
    hooked.git("add", "CLAUDE.md")
    hooked.commit({"AGENTS.md": MIGRATIONS})
    assert list(committed(hooked)["triggers"]) == ["AGENTS.md"]
    assert_settled(hooked)


@pytest.mark.parametrize(("link", "target"), [(NEW, "../../shared/x.md"), (".claude/rules", "../shared")])
def test_a_linked_rule_is_gated_as_a_rule(hooked, link, target):
    hooked.commit({"shared/x.md": MIGRATIONS})
    (hooked.root / link).parent.mkdir(parents=True)
    (hooked.root / link).symlink_to(target)
    hooked.git("add", link)
    hooked.commit()
    assert list(committed(hooked)["triggers"]) == ["shared/x.md"]
    assert hooked.commit({"shared/x.md": GRAB_BAG}, check=False).returncode == 1


def test_links_that_dangle_loop_or_leave_are_not_read(ruled, tmp_path):
    (tmp_path / "secret.md").write_text(GRAB_BAG)
    for name, target in {"out": tmp_path / "secret.md", "gone": "nothing.md", "loop": "loop.md"}.items():
        (ruled.root / f".claude/rules/{name}.md").symlink_to(target)
    ruled.git("add", ".")
    ruled.commit()
    assert len(committed(ruled)["triggers"]) == len(ruled.report("lint")["files"]) == 2
    found = [(finding["path"], finding["code"]) for finding in ruled.report("check")["findings"]]
    assert found == [(".claude/rules/gone.md", "dead-reference")]


def test_nothing_is_written_through_a_link_that_leaves(hooked, tmp_path):
    (tmp_path / "outside").mkdir()
    (hooked.root / ".claude").symlink_to(tmp_path / "outside")
    assert "outside the repository" in hooked.commit({"rules/a.md": MIGRATIONS}, check=False).stderr
    assert hooked.run("seed").returncode == 2
    assert not list((tmp_path / "outside").iterdir())


def test_claude_as_a_link_to_another_folder(hooked):
    hooked.write({".agents/rules/a.md": MIGRATIONS})
    (hooked.root / ".claude").symlink_to(".agents")
    hooked.git("add", ".")
    hooked.commit()
    assert list(committed(hooked, ".agents/triggers.json")["triggers"]) == [".agents/rules/a.md"]
    assert_settled(hooked)


def test_a_link_that_is_checked_out_as_text_still_counts(repo, tmp_path):
    repo.write({"common/notes.md": GRAB_BAG, DB: MIGRATIONS})
    (repo.root / NEW).symlink_to("../../common/notes.md")
    repo.git("add", ".")
    repo.commit()
    repo.git("clone", "-q", "-c", "core.symlinks=false", ".", str(tmp_path / "clone"))
    assert Sandbox(tmp_path / "clone").report("lint") == repo.report("lint")
    assert repo.run("lint").returncode == 1


def test_links_that_are_checked_out_as_text_lead_to_the_store_the_config_and_named_files(repo, tmp_path):
    repo.write(
        {".agents/rules/db.md": MIGRATIONS, "AGENTS.md": ACCESSIBILITY, "own.yaml": "exclude: [x.md]\n"}
    )
    for link, target in {
        ".claude": ".agents",
        "CLAUDE.md": "AGENTS.md",
        ".total-recall.yaml": "own.yaml",
    }.items():
        (repo.root / link).symlink_to(target)
    repo.git("add", ".")
    repo.commit()
    repo.git("clone", "-q", "-c", "core.symlinks=false", ".", str(tmp_path / "clone"))
    clone = Sandbox(tmp_path / "clone")
    assert clone.report("lint", "CLAUDE.md", DB) == repo.report("lint", "CLAUDE.md", DB)
    clone.run("seed")
    clone.install_hook()
    clone.commit({".agents/rules/db.md": EDITED, ".agents/rules/x.md": GRAB_BAG})
    assert list(committed(clone, ".agents/triggers.json")["triggers"]) == [".agents/rules/db.md", "AGENTS.md"]
    assert_settled(clone)


def test_a_newline_in_the_repositorys_own_folder(ruled):
    repo = Sandbox(ruled.root.rename(ruled.root.with_name("two\nlines $HOME\n")))
    repo.commit({DB: EDITED}, cwd=".claude")
    assert_settled(repo)


def test_an_ignored_name_keeps_its_leading_white_space(repo):
    repo.write({".gitignore": "*.log\n"})
    assert Repo.find(repo.root).ignored(["\na.log", "b.md"]) == {"\na.log"}
