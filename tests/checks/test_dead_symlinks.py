import pytest

from tests.agents.support import link
from tests.checks.dead_support import findings, head, messages, move, said
from tests.support import LOGGING


def commit_link(repo, path, target):
    link(repo, path, target)
    repo.git("add", "-A")
    repo.commit()


def test_the_commit_that_moves_a_links_target_is_told(repo):
    repo.commit({"CLAUDE.md": LOGGING})
    commit_link(repo, "AGENTS.md", "CLAUDE.md")
    repo.install_hook()
    move(repo, "CLAUDE.md", ".claude/CLAUDE.md")

    [line] = said(repo.commit())
    assert line.startswith("AGENTS.md")
    assert messages(repo) == [
        f"This symbolic link leads nowhere: `CLAUDE.md` was moved by {head(repo)} to `.claude/CLAUDE.md`."
    ]
    assert said(repo.commit({"docs/more.md": LOGGING})) == []


@pytest.mark.parametrize("path", ["web/CLAUDE.md", ".claude", ".claude/skills", ".claude/rules/shared"])
def test_a_link_to_nothing_where_an_agent_looks(repo, path):
    commit_link(repo, path, "nothing")
    assert [finding["path"] for finding in findings(repo)] == [path]


@pytest.mark.parametrize(
    ("path", "target"),
    [
        ("bin/tool", "nothing"),
        ("tests/fixtures/a/CLAUDE.md", "nothing"),
        ("CLAUDE.md", "../outside.md"),
        ("CLAUDE.md", "build/rules.md"),
    ],
)
def test_other_links_are_not_judged(repo, path, target):
    repo.commit({".gitignore": "build/\n"})
    commit_link(repo, path, target)
    assert findings(repo) == []
