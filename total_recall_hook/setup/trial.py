"""Ask the hook manager itself whether it would run our entry. Its settings are too many to second-guess.

The real manager runs a copy of the config that has our entry alone, with a stand-in for its command. Git's
hook script is only read, for how to find the manager. So no hook or line of the user's runs, and no file of
theirs is stashed or changed.

A trial raises RecallError on evidence that the hook will not run, and UnsureError if it cannot tell.
"""

import os
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from total_recall_hook.errors import RecallError
from total_recall_hook.git.process import inherited_variables
from total_recall_hook.setup.editor import UnsureError
from total_recall_hook.setup.launcher import AGAIN, NAME

_MARK = "TOTAL_RECALL_REACHED"
STAND_IN = f"IFS=; : >${_MARK}"
"""This leaves a file, since a manager may hide output. It has no double quotes, for lefthook on Windows."""
_TIMEOUT_SECONDS = 60
_SWITCHES = {
    "pre-commit": ("SKIP",),
    "prek": ("SKIP", "PREK_SKIP"),
    "lefthook": ("LEFTHOOK", "LEFTHOOK_EXCLUDE"),
    "husky": ("HUSKY",),
}
"""Variables that turn each manager's hooks off. They belong to one shell or CI job, and not to the set-up."""


class TrialRun(NamedTuple):
    failed: bool
    reached: bool
    out: str
    err: str

    @property
    def last_output(self) -> str:
        """Return the end of the output, on one line."""
        return " ".join((self.err.strip() or self.out).split())[-200:] or "no output"


def run(script: str, folder: Path, **variables: str) -> TrialRun:
    """Run shell text as a git alias, which gets the same shell as a hook, on Windows too."""
    dropped = {*inherited_variables(), *(name for names in _SWITCHES.values() for name in names)}
    env = {name: value for name, value in os.environ.items() if name not in dropped}
    with scratch() as marks:
        mark = marks / "reached"
        try:
            done = subprocess.run(
                ["git", "-c", f"alias.{NAME}-trial=!{script}", f"{NAME}-trial"],
                cwd=folder,
                env=env | {"NO_COLOR": "1", _MARK: mark.as_posix()} | variables,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                encoding="utf-8",
                errors="replace",
                timeout=_TIMEOUT_SECONDS,
            )
        except subprocess.TimeoutExpired:
            raise UnsureError(f"the hook manager starts: it hung for {_TIMEOUT_SECONDS} seconds") from None
        return TrialRun(done.returncode != 0, mark.exists(), done.stdout, done.stderr)


def explain_miss(manager: str, miss: TrialRun, control: TrialRun, advice: str) -> RecallError:
    """Return the error for a run that missed the stand-in. `advice` is for a manager that just skipped it.

    A miss is evidence only if a `control`, with none of the user's settings, does reach the stand-in.
    """
    if not control.reached:
        return UnsureError(f"{manager} runs the hook: its trial run failed ({control.last_output})")
    if miss.failed:
        return RecallError(f"{manager} cannot run the hook ({miss.last_output}). Fix that {AGAIN}.")
    return RecallError(advice)


def switched_off(manager: str) -> list[str]:
    """Return the variables that keep our hook from running in this shell."""
    values = {name: os.environ.get(name, "") for name in _SWITCHES.get(manager, ())}
    return [name for name, value in values.items() if value in ("0", "false") or NAME in value]


@contextmanager
def scratch() -> Iterator[Path]:
    with TemporaryDirectory(prefix=f"{NAME}-", ignore_cleanup_errors=True) as folder:
        yield Path(folder).resolve()
