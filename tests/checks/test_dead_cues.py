"""Words near a reference excuse it only when they are about it."""

import pytest

from tests.checks.dead_support import findings
from tests.checks.project import RULE


@pytest.mark.parametrize(
    ("text", "reported"),
    [
        ("Run `npm run lint`, and do not commit if it fails.", True),
        ("Never commit before `npm run lint` passes.", True),
        ("Sessions are deleted by `scripts/purge.py` every night.", True),
        ("If the cache is missing, run `scripts/purge.py`.", True),
        ("## Handling deleted users\n\nSee [the job](../../scripts/purge.py).", True),
        ("## Updating the changelog\n\nRun `scripts/purge.py`.", True),
        ("Build from the `Dockerfile`.", True),
        ("`scripts/purge.py` was removed.", False),
        ("The script `scripts/purge.py`, which has been deleted, did that.", False),
        ("We no longer use `scripts/purge.py`.", False),
        ("If `scripts/purge.py` exists, run it.", False),
        ("Never commit `scripts/purge.py`.", False),
        ("## Project changelog\n\n- Added `scripts/purge.py`.", False),
        ("## Decision log\n\n- Added `scripts/purge.py`.", False),
        ("## Removed files\n\n- `scripts/purge.py`", False),
    ],
)
def test_a_line_that_stood_while_its_target_did(repo, text, reported):
    targets = {"scripts/purge.py": "x\n", "Dockerfile": "FROM a\n"}
    repo.commit({RULE: f"# Jobs\n\n{text}\n", "package.json": '{"scripts": {"lint": "a"}}', **targets})
    repo.git("rm", "-q", *targets)
    repo.commit({"package.json": '{"scripts": {"test": "b"}}'})
    assert len(findings(repo, "lint")) == reported


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("CLAUDE.md", "@docs/other.md"),
        ("CLAUDE.md", "@docs/my-rules.md"),
        ("CLAUDE.md", "[URL rules](docs/url-design.md)"),
        ("CLAUDE.md", "See [style](docs/missing.md) before you create a component."),
        ("CLAUDE.md", "## Creating endpoints\n\nFollow [the guide](docs/missing.md)."),
        (".claude/rules/changesets.md", "Follow [the guide](../../docs/missing.md)."),
        (".kiro/steering/api.md", "Follow #[[file:api/openapi.yaml]]"),
        (".claude/CLAUDE.md", "@docs/style.md"),
    ],
)
def test_a_link_or_import_that_does_not_resolve(repo, path, text):
    repo.commit({path: f"# Notes\n\n{text}\n", "docs/style.md": "# Style\n"})
    assert [finding["path"] for finding in findings(repo, "lint")] == [path]


def test_an_import_follows_its_own_file(repo):
    repo.commit(
        {
            "CLAUDE.md": "# Notes\n\n@docs/style.md\n",
            "docs/style.md": "# Style\n",
            ".claude/settings.json": "{}",
        }
    )
    repo.git("mv", "CLAUDE.md", ".claude/")
    repo.commit()
    repo.run("lint", "--fix")
    assert repo.read(".claude/CLAUDE.md") == "# Notes\n\n@../docs/style.md\n"
