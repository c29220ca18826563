"""How git reaches the command. Tracked files only say how to look for it; its path is in git's config."""

import shutil
from importlib import metadata
from pathlib import Path

from total_recall_hook.git.repo import Repo

NAME = "total-recall"
COMMAND_KEY = f"{NAME}.command"
PENDING_KEY = f"{NAME}.adopting"
"""This is set in the clone that began the set-up, until it has made the baseline."""
AGAIN = f"and run `{NAME} init` again"
_DRIVER_KEY = f"merge.{NAME}.driver"

_FIND = f"tool=$(command -v {NAME} || git config {COMMAND_KEY} || true)"
_MISSING = f"{NAME} is not installed, so rule files were not checked."
RUN_HOOK = (_FIND, f'if [ -x "$tool" ]; then "$tool" hook; else echo "{_MISSING}" >&2; fi')
"""These lines of POSIX shell run the hook, or let the commit through if the command is missing."""
RUN_HOOK_UNQUOTED = (
    f"set -f; IFS=; {_FIND}; if [ -x $tool'' ]; then $tool hook; else echo '{_MISSING}' >&2; fi"
)
"""This does the same with no double quotes. On Windows, lefthook wraps a command in them unescaped."""
# A driver that just fails leaves one side in the file with no conflict markers, which looks resolved.
_MERGE = (
    f'{_FIND}; [ -x "$tool" ] && "$tool" merge-driver %O %A %B %P'
    " || git merge-file -L ours -L base -L theirs %A %O %B"
)


def register(repo: Repo) -> bool:
    """Give this clone the command's path and the merge driver. Return whether anything changed."""
    wanted = {COMMAND_KEY: _own_path(), _DRIVER_KEY: _MERGE}
    due = {key: value for key, value in wanted.items() if repo.ask("config", "--local", key) != value}
    for key, value in due.items():
        repo.git("config", "--local", key, value)
    return bool(due)


def unregister(repo: Repo) -> bool:
    """Remove our keys from git's config. Return whether any was there."""
    keys = (COMMAND_KEY, _DRIVER_KEY, PENDING_KEY)
    removed = [key for key in keys if repo.ask("config", "--local", "--unset", key) is not None]
    return bool(removed)


def starts(repo: Repo) -> bool:
    """Return whether a hook's shell would find the command, and the command would start."""
    alias = f'alias.{NAME}-probe=!{_FIND}; "$tool" --version'  # An alias runs in the shell that hooks get.
    return repo.ask("-c", alias, f"{NAME}-probe") is not None


def _own_path() -> str:
    installed = (file for found in metadata.distributions(name=f"{NAME}-hook") for file in found.files or ())
    scripts = (Path(file.locate()).resolve() for file in installed if file.name in (NAME, f"{NAME}.exe"))
    return next((path.as_posix() for path in scripts if path.is_file()), shutil.which(NAME) or NAME)
