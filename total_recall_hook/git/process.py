"""Run git, by GitPython's command wrapper or, for a few prefetched queries, directly.

GitPython takes about as long to import as an ordinary commit may take, so it is imported on first use.
"""

import errno
import os
import sys
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from subprocess import DEVNULL, Popen
from typing import IO, TYPE_CHECKING, NamedTuple

from total_recall_hook.errors import RecallError

if TYPE_CHECKING:
    from psutil import Process

Arguments = tuple[str, ...]

GIT_DIR, GIT_WORK_TREE, GIT_INDEX_FILE = "GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"

_Running = tuple[Popen[bytes], IO[bytes], IO[bytes]]
_prefetched: dict[tuple[Path, Arguments, frozenset[tuple[str, str]]], _Running] = {}
"""Each running query, with its output and error files, by its folder, arguments and variables."""


class GitOutput(NamedTuple):
    status: int
    out: bytes
    err: str


def run_git(
    folder: Path, arguments: Arguments, env: Mapping[str, str], stdin: bytes | None = None
) -> GitOutput:
    """Run a git command, or collect a prefetched one. Raise FileNotFoundError if git is not installed."""
    key = folder, arguments, frozenset(env.items())
    if stdin is not None or key not in _prefetched:
        return _by_gitpython(folder, arguments, env, stdin)
    git, out, err = _prefetched.pop(key)
    status = git.wait()
    out.seek(0)
    err.seek(0)
    return GitOutput(status, out.read(), err.read().decode(errors="replace"))


@contextmanager
def prefetch(folder: Path, env: Mapping[str, str], *queries: Arguments) -> Iterator[None]:
    """Run queries in the background. Within the block, each result serves the first call that asks for it.

    They do not get the `inherited_variables`. A query that cannot start is left for that call to run.
    """
    if sys.platform == "win32":  # Windows would otherwise run a git.exe that lies in the repository.
        os.environ.setdefault("NoDefaultCurrentDirectoryInExePath", "1")
    with ExitStack() as stack:
        with suppress(OSError), unset(inherited_variables()):
            variables = {**os.environ, **env, "LC_ALL": "C"}  # GitPython also asks for English messages.
            for query in queries:
                out = stack.enter_context(tempfile.TemporaryFile())  # A pipe would fill and stall.
                err = stack.enter_context(tempfile.TemporaryFile())
                git = Popen(["git", *query], cwd=folder, env=variables, stdin=DEVNULL, stdout=out, stderr=err)
                key = folder, query, frozenset(env.items())
                _prefetched[key] = stack.enter_context(git), out, err
                stack.callback(_prefetched.pop, key, None)
        yield


def split_records(output: bytes) -> list[str]:
    """Return the records in the output of a command that was given `-z`."""
    return os.fsdecode(output).split("\0")[:-1]


def inherited_variables() -> dict[str, str]:
    """Return the environment variables by which git tells a hook where the repository is.

    They hold only in the folder where git started the hook, which the hook's script may have left: some are
    relative, and GIT_DIR without GIT_WORK_TREE makes the current folder the root.
    """
    names = (GIT_DIR, GIT_WORK_TREE, GIT_INDEX_FILE)
    return {name: os.environ[name] for name in names if os.environ.get(name)}


@contextmanager
def unset(variables: Mapping[str, str]) -> Iterator[None]:
    """Remove these from the environment for a block. GitPython can only add to a command's environment."""
    for name in variables:
        del os.environ[name]
    try:
        yield
    finally:
        os.environ.update(variables)


def parent_processes() -> list["Process"]:
    """Return the processes that started this one, nearest first."""
    import psutil

    return psutil.Process().parents()


def process_name(process: "Process") -> str:
    """Return the name of a process, or "" if the system will not give it."""
    return process.as_dict(["name"])["name"] or ""


def _by_gitpython(
    folder: Path, arguments: Arguments, env: Mapping[str, str], stdin: bytes | None
) -> GitOutput:
    os.environ.setdefault("GIT_PYTHON_REFRESH", "quiet")  # The import would otherwise fail without git.
    from git import Git, GitCommandNotFound

    with ExitStack() as stack:
        stream = None
        if stdin is not None:
            stream = stack.enter_context(tempfile.TemporaryFile(buffering=0))
            _fill(stream, stdin)
        try:
            result: tuple[int, bytes, str] = Git(folder).execute(
                ["git", *arguments],
                istream=stream,
                env=env,
                with_extended_output=True,
                with_exceptions=False,
                stdout_as_string=False,
                strip_newline_in_stdout=False,
            )
        except GitCommandNotFound as error:
            raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), "git") from error
    return GitOutput(*result)


def _fill(stream: IO[bytes], data: bytes) -> None:
    try:
        with open(stream.fileno(), "wb", closefd=False) as writer:
            writer.write(data)
    except OSError as error:
        raise RecallError(
            f"Could not write to {tempfile.gettempdir()} ({error.strerror}). Fix that and run again."
        ) from error
    stream.seek(0)
