"""husky finds a script by its own place, so a copy of its folder runs a stand-in for the user's script."""

import re
import shlex
import shutil
from pathlib import Path

from total_recall_hook.errors import RecallError
from total_recall_hook.setup.launcher import AGAIN
from total_recall_hook.setup.rehearsal import shell

_OWN = "_"
_SOURCES_HUSKY = re.compile(r"^\. .*(?:/h|husky\.sh)\"?[ \t]*$", re.MULTILINE)


def confirm(root: Path, hook: Path, text: str) -> None:
    """Git runs `hook`: husky's own in `_`, or before husky 9 the user's script beside that folder."""
    start = _SOURCES_HUSKY.search(text)
    own = hook.parent.name == _OWN
    if not start:
        if own:
            raise RecallError(f"{hook} does not start husky. Run `npx husky` {AGAIN}.")
        return
    with shell.scratch() as folder:
        if (source := hook.parent if own else hook.parent / _OWN).is_dir():
            shutil.copytree(source, folder / _OWN, ignore_dangling_symlinks=True)
        (folder / hook.name).write_bytes(f"{shell.STAND_IN}\n".encode())
        copy = folder / _OWN / hook.name if own else folder / hook.name
        copy.write_bytes(f"{start[0]}\n{'' if own else shell.STAND_IN}\n".encode())
        done = shell.run(f"sh {shlex.quote(copy.as_posix())}", root)
    if done.failed:
        raise RecallError(f"husky cannot run its hooks ({done.said}). Run `npx husky` {AGAIN}.")
    if not done.reached:
        raise RecallError(
            "HUSKY=0 or an `exit` in husky's start-up file (~/.config/husky/init.sh, ~/.huskyrc) "
            f"keeps the hook from running. Remove it {AGAIN}."
        )
