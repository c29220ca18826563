"""The manual against the repository. `check` reads only instruction files for links, so proves none."""

import re
import tomllib

import pytest

from tests.support import PROJECT
from total_recall_hook.config.settings import Config, Kind
from total_recall_hook.markdown.document import Document
from total_recall_hook.markdown.links import Links

PAGES = ["README.md", "CHANGELOG.md", *sorted(f"docs/{page.name}" for page in PROJECT.glob("docs/*.md"))]


def links_of(path):
    return Links(Document(path.name, Kind.DOC, path.read_text("utf-8")))


def targets(page):
    found = (link.target for link in links_of(PROJECT / page).links() if not link.is_import)
    return [target for target in found if "://" not in target]


def resolves(page, target):
    name, _, anchor = target.partition("#")
    path = (PROJECT / page).parent / name if name else PROJECT / page
    return path.exists() and (not anchor or anchor in links_of(path).anchors())


@pytest.mark.parametrize("page", PAGES)
def test_every_relative_link_and_anchor_resolves(page):
    assert [target for target in targets(page) if not resolves(page, target)] == []


def test_the_readme_leads_to_every_page():
    assert set(PAGES) - set(targets("README.md")) == {"README.md"}


def test_every_config_key_is_in_the_table():
    cells = re.findall(r"^\| (.*?) \|", (PROJECT / "docs/config.md").read_text("utf-8"), re.MULTILINE)
    assert set(re.findall("`(.*?)`", " ".join(cells))) == set(Config._fields)


def test_the_drawing_has_the_layers_of_the_import_contract():
    [contract, *_] = tomllib.loads((PROJECT / "pyproject.toml").read_text("utf-8"))["tool"]["importlinter"][
        "contracts"
    ]
    drawing = (PROJECT / "docs/architecture.md").read_text("utf-8").split("```")[1].splitlines()[1:]
    drawn = [line.split("  ")[0].split(", ") for line in drawing]
    assert drawn == [re.findall(r"\w+", layer) for layer in contract["layers"]]
