"""Try husky in a copy of its folder, where it finds a stand-in in place of the user's script."""

import re
import shlex
import shutil
from pathlib import Path

from total_recall_hook.errors import RecallError
from total_recall_hook.setup import trial
from total_recall_hook.setup.editor import UnsureError
from total_recall_hook.setup.launcher import AGAIN

_OWN = "_"
_SOURCES_HUSKY = re.compile(r"""(?m)^[^#\n]*(?:\.|source) .*(?:[)}]"?|_)/(h|husky\.sh)(?![\w./-])""")
_MAY_HAND_OVER = re.compile(r"(?m)^[^#\n]*(?:husky|pre-commit|\$\{?0)")


def confirm(root: Path, hook: Path, text: str) -> None:
    """Check that husky starts. `hook` is husky's own script in `_`, or before husky 9 the user's."""
    start = _SOURCES_HUSKY.search(text)
    own = hook.parent.name == _OWN
    if not start:
        if own and _MAY_HAND_OVER.search(text):
            raise UnsureError(f"{hook} starts husky: it is not as husky wrote it")
        if own:
            raise RecallError(f"{hook} does not start husky. Run `npx husky` {AGAIN}.")
        return
    source = hook.parent if own else hook.parent / _OWN
    if not (source / start[1]).is_file():
        raise RecallError(f"husky cannot run its hooks without {source / start[1]}. Run `npx husky` {AGAIN}.")
    with trial.scratch() as folder:
        shutil.copytree(source, folder / _OWN, ignore_dangling_symlinks=True)
        (folder / hook.name).write_bytes(f"{trial.STAND_IN}\n".encode())
        copy = folder / _OWN / hook.name if own else folder / hook.name
        starter = shlex.quote((folder / _OWN / start[1]).as_posix())
        copy.write_bytes(f". {starter}\n{'' if own else trial.STAND_IN}\n".encode())
        done = trial.run(f"sh {shlex.quote(copy.as_posix())}", root)
    if done.failed and not done.reached:
        raise UnsureError(f"husky runs the hook: its trial run failed ({done.last_output})")
    if not done.reached:
        raise RecallError(
            "HUSKY=0 or an `exit` in husky's start-up file (~/.config/husky/init.sh, ~/.huskyrc) "
            f"keeps the hook from running. Remove it {AGAIN}."
        )
