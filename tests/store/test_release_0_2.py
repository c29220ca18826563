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
