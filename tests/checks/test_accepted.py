"""Findings in the baseline, and an upgrade from a release that had none."""

import pytest

from tests.checks.project import BASELINE, BROKEN, CONFIG, DEAD, OTHER, RULE, adopt, codes, findings, said
from tests.hook.test_upgrade import RULES, WRITTEN
from tests.support import ACCESSIBILITY, GRAB_BAG, LOGGING, MIGRATIONS
from total_recall_hook.setup.templates import CONFIG as WITHOUT_CHECKS

NEWLY_FOUND = ".roo/rules/notes.md"


def is_green(repo):
    return [repo.run(command, "--strict").returncode for command in ("lint", "check")] == [0, 0]


def test_init_accepts_what_stands_and_counts_each_code(repo):
    repo.stage({RULE: BROKEN + DEAD, OTHER: LOGGING})
    assert "accepts 3 findings (2 d" in repo.run("init").stdout
    assert said(repo.commit()) == ""
    assert {(code, severity) for _, code, severity in codes(repo)} == {
        ("known", "note"),
        ("duplicate-trigger", "note"),
    }
    assert repo.run("check").stdout.startswith("3 files: no problems, 1 note, 2 known.\n")
    assert is_green(repo)
    repo.write({RULE: BROKEN + DEAD + DEAD})
    assert repo.run("lint", "--strict").returncode == 1


def test_known_notes_can_be_hidden(repo):
    adopt(repo, {RULE: BROKEN, CONFIG: "checks: {known: off}"})
    assert findings(repo) == []


def test_a_finding_is_accepted_in_its_own_file_only(repo):
    adopt(repo, {RULE: BROKEN})
    assert "[dead-reference]" in said(repo.commit({OTHER: MIGRATIONS + DEAD}, check=False))
    assert codes(repo) == [(OTHER, "dead-reference", "error"), (RULE, "known", "note")]


def test_it_follows_a_rename_that_no_hook_saw(repo):
    adopt(repo, {RULE: BROKEN})
    repo.git("mv", RULE, OTHER)
    repo.commit(None, "--no-verify")
    assert codes(repo) == [(OTHER, "known", "note")]
    repo.run("baseline")
    assert list(repo.json(BASELINE)["findings"]) == [OTHER]


def test_a_fixed_finding_cannot_slip_back(repo):
    adopt(repo, {RULE: BROKEN})
    repo.commit({RULE: LOGGING})
    assert repo.report("baseline") == {"known": [], "findings": {}}
    repo.git("restore", BASELINE)
    assert "[dead-reference]" in said(repo.commit({RULE: BROKEN}, check=False))


def test_a_fixed_finding_cannot_slip_back_past_a_linked_baseline(repo):
    adopt(repo, {RULE: BROKEN})
    repo.git("mv", BASELINE, "baseline.json")
    (repo.root / BASELINE).symlink_to("baseline.json")
    repo.git("add", BASELINE)
    repo.commit({RULE: LOGGING})
    assert "[dead-reference]" in said(repo.commit({RULE: BROKEN}, check=False))


def test_since_keeps_a_finding_known_that_a_branch_brings_back_from_outside_its_file(repo):
    adopt(repo, {RULE: BROKEN})
    repo.commit({"docs/retention.md": MIGRATIONS})
    repo.git("rm", "-q", "docs/retention.md")
    assert codes(repo, "lint", "--since", "HEAD") == [(RULE, "known", "note")]


def test_a_shallow_clone_drops_nothing_that_it_cannot_prove(repo):
    repo.commit({RULE: LOGGING + "\nThe logger is in `src/log/writer.py`.\n", "src/log/writer.py": "x\n"})
    repo.git("rm", "-q", "src/log/writer.py")
    adopt(repo, {"src/log/other.py": "y\n"})
    repo.git("clone", "-q", "--depth=1", repo.root.as_uri(), "../shallow")
    assert repo.report("baseline", cwd="../shallow")["findings"] == {"dead-reference": 1}


def test_two_branches_findings_merge(repo):
    adopt(repo, {RULE: LOGGING, OTHER: MIGRATIONS})
    for branch, files in (("one", {RULE: BROKEN}), ("two", {OTHER: MIGRATIONS + DEAD})):
        repo.git("switch", "-qc", branch, "main")
        repo.stage(files)
        repo.run("baseline", "--accept")
        assert "dead-reference" not in said(repo.commit(None, "-a"))
    repo.git("merge", "-q", "one")
    assert repo.json(BASELINE)["findings"].keys() == {RULE, OTHER}
    assert is_green(repo)


@pytest.fixture
def released(repo):
    """As the last release left it, with faults that it did not look for."""
    faulty = {
        "CLAUDE.md": "# Notes\n" + DEAD.replace("../../", ""),
        NEWLY_FOUND: GRAB_BAG,
        ".windsurfrules": LOGGING,
    }
    repo.commit({**RULES, **WRITTEN, CONFIG: WITHOUT_CHECKS + 'exclude: ["CLAUDE.md"]\n', **faulty})
    repo.commit({".augment/rules/access.md": ACCESSIBILITY + DEAD})
    repo.install_hook()
    return repo


def test_the_upgrade_step_keeps_the_scores_and_accepts_what_is_newly_found(released):
    scores = released.json(BASELINE)["files"]
    assert not is_green(released)
    released.run("seed")
    released.run("baseline", "--accept")
    assert released.json(BASELINE)["files"].items() >= scores.items()
    released.commit(None, "-a")
    assert is_green(released)
    released.write({NEWLY_FOUND: GRAB_BAG + DEAD})
    assert released.run("lint", "--strict").returncode == 1


def test_init_leaves_the_key_out_where_it_makes_no_baseline(released):
    released.git("rm", "-q", CONFIG)
    released.run("init")
    assert released.read(CONFIG) == WITHOUT_CHECKS
    released.run("init", "--undo")
    assert not (released.root / CONFIG).exists()
