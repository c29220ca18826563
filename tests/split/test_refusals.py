"""What `split --apply` must not move, and where it must not write."""

import pytest

from tests.split.support import KEPT, MOVED, RULE, apply, mixed, proposal, refusal, section, steer
from tests.support import LOGGING, MIGRATIONS

SKILL = ".claude/skills/notes/SKILL.md"
MOVE = ("--move", "Billing", "--to")


@pytest.mark.parametrize(
    "text",
    [
        "Bill $ARGUMENTS.",
        "Bill $1.",
        "Read @src/rates.json",
        "Run `${CLAUDE_SKILL_DIR}/a.sh`.",
        "Rates: !`cat rates`",
        "Bill $customer.",
    ],
)
def test_text_that_is_filled_in_stays_in_its_skill(repo, text):
    mixed(repo, SKILL, f"---\nname: notes\narguments: [customer]\n---\n{KEPT}", f"{MOVED}\n{text}\n")
    found = proposal(repo, SKILL)
    assert (found["parts"], "works only in this file" in found["held"][0]["reason"]) == ([], True)
    assert "only in a skill's" in refusal(repo, SKILL, "--move", "Billing")


def test_a_command_is_not_moved_to_where_it_would_be_run(repo):
    mixed(repo, moved=f"{MOVED}\nNever write !`rm -r data` in a skill.\n")
    assert "only in a skill's" in refusal(repo, RULE, *MOVE, ".claude/commands/bill.md")
    apply(repo)


@pytest.mark.parametrize("is_submodule", [True, False])
def test_it_refuses_a_file_in_another_repository(repo, is_submodule):
    mixed(repo)
    if is_submodule:
        repo.git("update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},shared")
    else:
        repo.git("init", "-q", "shared")
    assert "a repository of its own" in refusal(repo, RULE, *MOVE, "shared/billing.md")


@pytest.mark.parametrize(
    ("target", "reason"),
    [("docs/there.md", "is not on disk"), ("docs/new.md", "outside the sparse checkout")],
)
def test_it_refuses_a_file_outside_a_sparse_checkout(repo, target, reason):
    repo.commit({"CLAUDE.md": KEPT + MOVED, "docs/there.md": "# There\n", "src/a.c": ""})
    repo.git("sparse-checkout", "set", "src")
    assert reason in refusal(repo, "CLAUDE.md", *MOVE, target)
    steer(repo, "CLAUDE.md", *MOVE, "src/billing.md")


def test_it_refuses_a_file_whose_changes_git_does_not_look_at(repo):
    repo.commit({RULE: KEPT + MOVED, "docs/a.md": "# A\n"})
    repo.git("update-index", "--assume-unchanged", "docs/a.md")
    assert "would not commit" in refusal(repo, RULE, *MOVE, "docs/a.md")


@pytest.mark.parametrize("path", [RULE, "docs/a.md"])
@pytest.mark.parametrize("fault", ["read-only", "conflict marker", "written by a generator"])
def test_it_refuses_what_lint_would_not_fix_either(repo, path, fault):
    files = {RULE: KEPT + MOVED, "docs/a.md": "# A\n"}
    opening = {"conflict marker": "<<<<<<< HEAD\n\n", "written by a generator": "<!-- DO NOT EDIT -->\n"}
    repo.write(files | {path: opening.get(fault, "") + files[path]})
    if fault == "read-only":
        (repo.root / path).chmod(0o444)
    assert fault in refusal(repo, RULE, *MOVE, "docs/a.md")


def test_conflict_markers_in_a_code_block_are_an_example(repo):
    mixed(repo, moved=f"{MOVED}\n```\n<<<<<<< HEAD\n=======\n>>>>>>> side\n```\n")
    apply(repo)


def test_a_pointer_is_not_a_subject(repo):
    repo.write({RULE: f"{MIGRATIONS}\n{section('Logging', LOGGING)}", "alone/rules/a.md": MIGRATIONS})
    steer(repo, RULE, "--move", "Logging", "--to", "docs/logging.md")
    assert "read [docs/logging.md]" in repo.read(RULE)
    split, alone = (repo.report("lint", path)["files"][0] for path in (RULE, "alone/rules/a.md"))
    assert (split["confidence"], len(split["subjects"])) == (alone["confidence"], 1)
