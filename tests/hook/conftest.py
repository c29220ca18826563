import pytest

from tests.support import LOGGING, MIGRATIONS

FRAMEWORK_CONFIG = """\
repos:
  - repo: local
    hooks:
      - id: total-recall
        name: total-recall
        entry: total-recall hook
        language: system
        always_run: true
        pass_filenames: false
        verbose: true
"""
LEFTHOOK_CONFIG = "pre-commit:\n  commands:\n    total-recall:\n      run: total-recall hook\n"


@pytest.fixture
def ruled(repo):
    """Two rules, committed with their entries, and a plain hook."""
    seed(repo)
    repo.install_hook()
    return repo


@pytest.fixture(params=["git", "pre-commit", "prek"])
def runner(request):
    return request.param


@pytest.fixture
def managed(repo, runner):
    """As `ruled`, under each thing that can run the hook."""
    lefthook = runner == "lefthook"
    repo.stage(
        {"lefthook.yml": LEFTHOOK_CONFIG} if lefthook else {".pre-commit-config.yaml": FRAMEWORK_CONFIG}
    )
    seed(repo)
    if runner == "git":
        repo.install_hook()
    else:
        assert repo.spawn(runner, "install").returncode == 0
    return repo


def seed(repo):
    repo.stage({".claude/rules/db.md": MIGRATIONS, ".claude/rules/log.md": LOGGING, "main.py": "print()\n"})
    assert repo.run("seed").returncode == 0
    repo.git("add", ".")
    repo.commit()
