import os
import shutil

import pytest

from tests.hook.support import DB
from tests.setup.support import LEFTHOOK, PRE_COMMIT
from tests.support import MIGRATIONS, Sandbox


@pytest.fixture
def project(repo):
    """One committed rule, and no set-up."""
    repo.commit({DB: MIGRATIONS, "main.py": "print()\n"})
    return repo


@pytest.fixture
def node_tool():
    def find(name):
        pinned = Sandbox.BIN.parent / "node/node_modules/.bin"
        missing = pytest.fail if os.environ.get("REQUIRE_NODE_TOOLS") else pytest.skip
        found = shutil.which("node") and (shutil.which(name, path=pinned) or shutil.which(name))
        return found or missing(f"{name} is not installed. Run `make node-tools`.")

    return find


@pytest.fixture(params=["pre-commit", "prek", "lefthook", "husky"])
def manager(request):
    return request.param


@pytest.fixture
def managed(project, manager, node_tool):
    """The real manager is installed, and its one hook leaves `.git/mine-ran`."""
    if manager == "husky":
        project.commit({".husky/pre-commit": "# Our hooks.\ntouch .git/mine-ran\n"})
        command = [node_tool("husky")]
    else:
        lefthook = manager == "lefthook"
        project.commit({"lefthook.yml": LEFTHOOK} if lefthook else {".pre-commit-config.yaml": PRE_COMMIT})
        command = [manager, "install"]
    assert project.spawn(*command).returncode == 0
    return project
