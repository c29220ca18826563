"""Running git: by GitPython's command wrapper, but for the few queries that are started ahead.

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
from typing import IO, NamedTuple

from total_recall_hook.errors import RecallError
from total_recall_hook.git.environment import inherited, without

Arguments = tuple[str, ...]

_Started = tuple[Popen[bytes], IO[bytes], IO[bytes]]
_started: dict[tuple[Path, Arguments, frozenset[tuple[str, str]]], _Started] = {}


class Answer(NamedTuple):
    status: int
    out: bytes
    err: str


def execute(folder: Path, arguments: Arguments, env: Mapping[str, str], stdin: bytes | None = None) -> Answer:
    """Without git: FileNotFoundError."""
    if stdin is None and (started := _started.pop((folder, arguments, frozenset(env.items())), None)):
        git, out, err = started
        status = git.wait()
        out.seek(0)
        err.seek(0)
        return Answer(status, out.read(), err.read().decode(errors="replace"))
    return _by_gitpython(folder, arguments, env, stdin)


@contextmanager
def ahead(folder: Path, env: Mapping[str, str], *queries: Arguments) -> Iterator[None]:
    """Git works on these while the block runs. Within it, each answer serves the first call that asks it.

    Of git's variables they get only `env`. One that cannot start is left for that call to run.
    """
    if sys.platform == "win32":  # Or it would run a git.exe that lies in the repository.
        os.environ.setdefault("NoDefaultCurrentDirectoryInExePath", "1")
    with ExitStack() as stack:
        with suppress(OSError), without(inherited()):
            variables = {**os.environ, **env, "LC_ALL": "C"}  # As GitPython has it, for git's messages.
            for query in queries:
                # A pipe would fill and stall.
                out, err = (stack.enter_context(tempfile.TemporaryFile()) for _ in range(2))
                git = Popen(["git", *query], cwd=folder, env=variables, stdin=DEVNULL, stdout=out, stderr=err)
                key = folder, query, frozenset(env.items())
                _started[key] = stack.enter_context(git), out, err
                stack.callback(_started.pop, key, None)
        yield


def _by_gitpython(folder: Path, arguments: Arguments, env: Mapping[str, str], stdin: bytes | None) -> Answer:
    # Or the import fails without git, which `lint` can do without.
    os.environ.setdefault("GIT_PYTHON_REFRESH", "quiet")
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
    return Answer(*result)


def _fill(stream: IO[bytes], data: bytes) -> None:
    try:
        with open(stream.fileno(), "wb", closefd=False) as writer:
            writer.write(data)
    except OSError as error:
        raise RecallError(
            f"Could not write to {tempfile.gettempdir()} ({error.strerror}). Fix that and run again."
        ) from error
    stream.seek(0)
