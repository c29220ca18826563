"""What `lint` and `split` make of the files of the table."""

import pytest

from tests.split.support import KEPT, PARTED, apply, mixed
from tests.support import LOGGING


def test_a_generators_source_is_no_twin_of_its_output(repo):
    repo.write(
        dict.fromkeys([".ruler/a.md", ".rulesync/rules/a.md", ".roo/rules/a.md", "CLAUDE.md"], LOGGING)
    )
    assert repo.report("lint")["findings"] == []
    repo.write({".roo/rules/b.md": LOGGING})
    assert [f["path"] for f in repo.report("lint")["findings"]] == [".roo/rules/a.md", ".roo/rules/b.md"]


@pytest.mark.parametrize(
    ("path", "front_matter", "part", "carried"),
    [
        (".augment/rules/a.md", "type: manual\nname: a", ".augment/rules/billing.md", "type: manual"),
        (".continue/rules/a.md", "regex: tax", ".continue/rules/billing.md", "regex: tax"),
        (".rulesync/rules/a.md", "targets: [cursor]", ".rulesync/rules/billing.md", "targets: [cursor]"),
        (
            ".apm/instructions/a.instructions.md",
            "applyTo: a",
            ".apm/instructions/billing.instructions.md",
            "applyTo: a",
        ),
    ],
)
def test_parts_keep_their_agents_scope(folder, path, front_matter, part, carried):
    mixed(folder, path, f"---\n{front_matter}\n---\n{KEPT}")
    apply(folder, path)
    assert folder.read(part) == f"---\n{carried}\n---\n\n{PARTED}"


@pytest.mark.parametrize(
    "path",
    [
        ".windsurfrules",
        "AGENTS.override.md",
        "src/rules.md",
        ".clinerules/workflows/a.md",
    ],
)
def test_a_file_whose_parts_would_not_load_points_to_them(repo, path):
    repo.write({".continue/config.yaml": ""})
    mixed(repo, path)
    apply(repo, path)
    assert repo.read(path).endswith("docs/agents/billing.md).\n")
