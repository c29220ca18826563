"""A repository that release 0.2 set up, whose files are in `fixtures/local-2`.

Its baseline holds two files, a dead link, a conflict that its `lint` found and two that its `audit` found.
"""

import json

import pytest

from tests.audit.support import claim, found
from tests.hook.support import BASELINE, assert_green
from tests.support import INDEX, PROJECT, STORE

FIXTURES = PROJECT / "tests" / "fixtures" / "local-2"
TESTING = ".claude/rules/testing.md"
NAMES = {
    "CLAUDE.md": "CLAUDE.txt",
    **{f".claude/rules/{name}.md": f"{name}.txt" for name in ("logging", "misc", "recall-index", "testing")},
    STORE: "triggers.json",
    INDEX: "recall-index.json",
    BASELINE: "baseline.json",
}
CONFLICTS = json.loads((FIXTURES / "reading.json").read_text("utf-8"))["conflicts"]


@pytest.fixture
def released(repo):
    repo.commit({path: (FIXTURES / name).read_text("utf-8") for path, name in NAMES.items()})
    return repo


def test_it_opens_green_and_nothing_is_rewritten(released):
    released.write({".total-recall.yaml": "checks: {conflict: error}\n"})
    for command in ("seed", "index", "baseline"):
        assert released.run(command).returncode == 0
    assert_green(released)
    assert released.status() == "?? .total-recall.yaml\n"


def test_its_accepted_conflicts_stay_accepted(released):
    assert [finding["code"] for finding in found(released, [CONFLICTS] * 5)] == ["known"] * 3
    assert released.report("baseline")["findings"] == {"audit": 3, "dead-reference": 1}
    assert [finding["code"] for finding in found(released, [CONFLICTS] * 5)] == ["known"] * 3


def test_a_conflict_that_was_written_since_does_not_inherit_an_entry(released):
    text = "Use yarn to install dependencies."
    released.commit({TESTING: released.read(TESTING).replace("Use npm", "Use yarn")})
    conflict = claim(("CLAUDE.md", 3, "Use pnpm to install dependencies."), (TESTING, 5, text))
    assert [finding["code"] for finding in found(released, [[conflict]] * 5)] == ["conflict"]


def test_an_entry_follows_its_conflict_through_a_rename_and_a_reformat(released):
    moved = ".claude/rules/tests.md"
    released.git("mv", TESTING, moved)
    released.commit({"CLAUDE.md": released.read("CLAUDE.md").replace("\n- ", "\n* ")})
    conflicts = json.loads(json.dumps(CONFLICTS).replace(TESTING, moved))
    assert [finding["code"] for finding in found(released, [conflicts] * 5)] == ["known"] * 3


def test_the_entry_of_a_fixed_conflict_does_not_hide_an_unrelated_one(repo):
    files = {path: (FIXTURES / name).read_text("utf-8") for path, name in NAMES.items()}
    one, other = "Releases go out on Fridays.", "Nothing ships just before a weekend."
    files["CLAUDE.md"] += f"- {one}\n"
    files[TESTING] += f"- {other}\n"
    repo.commit(files)
    repo.commit({TESTING: files[TESTING].replace("Use npm", "Use pnpm")})
    sides = (("CLAUDE.md", one), (TESTING, other))
    conflict = claim(*((path, files[path].count("\n"), text) for path, text in sides))
    assert [finding["code"] for finding in found(repo, [[conflict]] * 5)] == ["conflict"]
