"""The variables by which git tells a hook where the repository is.

They hold only in the folder where git started the hook, which the hook's script may have left: some are
relative, and GIT_DIR without GIT_WORK_TREE makes the current folder the root.
"""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from psutil import Process

DIR, WORK_TREE, INDEX = "GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"


def inherited() -> dict[str, str]:
    return {name: value for name in (DIR, WORK_TREE, INDEX) if (value := os.environ.get(name))}


@contextmanager
def without(variables: Mapping[str, str]) -> Iterator[None]:
    """GitPython can add to a command's environment, but not take from it."""
    for name in variables:
        del os.environ[name]
    try:
        yield
    finally:
        os.environ.update(variables)


def hook_folder() -> Path | None:
    """Where the git that started us is working, if one did."""
    if "GIT_PREFIX" not in os.environ:  # Git sets it for whatever it runs.
        return None
    for process in ancestors():
        if (process.as_dict(["name"])["name"] or "").removesuffix(".exe") in ("git", "git-commit"):
            folder = process.as_dict(["cwd"])["cwd"]
            return Path(folder) if folder else None
    return None


def ancestors() -> list["Process"]:
    import psutil

    return psutil.Process().parents()
