"""Against the real Prettier and Biome."""

import json

import pytest

from tests.setup.support import LEFTHOOK, init, snapshot
from tests.support import INDEX, STORE


def test_a_repository_without_a_formatter_gets_no_file_for_one(project):
    init(project)
    assert not (project.root / ".prettierignore").exists()


@pytest.mark.parametrize(
    ("manager", "config"),
    [("pre-commit", {".pre-commit-config.yaml": "repos: []\n"}), ("lefthook", {"lefthook.yml": LEFTHOOK})],
)
def test_prettier_passes_everything_that_init_writes(project, node_tool, manager, config):
    project.commit(
        {".prettierrc": "{}\n"} | {path: text.replace("  #", " #") for path, text in config.items()}
    )
    project.spawn(manager, "install")
    init(project)
    done = project.spawn(node_tool("prettier"), "--check", ".")
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize(
    "config",
    [
        '{\n\t// Ours.\n\t"linter": { "enabled": true }\n}\n',
        '{\n  "formatter": { "indentStyle": "space", "lineWidth": 160 },\n'
        '  "overrides": [\n    {\n      "includes": ["a"]\n    }\n  ]\n}\n',
    ],
    ids=["tabs", "spaces"],
)
def test_biome_passes_the_outputs_and_its_own_config(project, node_tool, config):
    project.commit({"biome.jsonc": config})
    before = snapshot(project)
    init(project)
    assert "Nothing to change." in init(project)
    done = project.spawn(node_tool("biome"), "check", ".")
    assert done.returncode == 0, done.stderr
    init(project, "--undo")
    assert project.read("biome.jsonc") == config
    assert snapshot(project) == before


def test_biome_1_gets_its_own_spelling(project):
    project.commit({"biome.json": "{}", "package.json": '{"devDependencies": {"@biomejs/biome": "^1.9.4"}}'})
    init(project)
    overrides = json.loads(project.read("biome.json"))["overrides"]
    assert [override["include"] for override in overrides[:2]] == [[STORE], [INDEX]]
