"""The hook as a shell script, beside whatever hook was there before. That one runs first, and can veto."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

from total_recall_hook.config.settings import CONFIG_PATH
from total_recall_hook.errors import RecallError
from total_recall_hook.files import is_within, write_atomic
from total_recall_hook.git.listing import LINK_MODE
from total_recall_hook.setup import blocks, shell_syntax
from total_recall_hook.setup.editor import Editor
from total_recall_hook.setup.launcher import COMMAND_KEY, NAME, RUN_HOOK
from total_recall_hook.store.baseline import BASELINE_PATH

HOOK = "pre-commit"
PURPOSE = "the hook"

_SHEBANG = "#!/bin/sh\n"
_SHELL = re.compile(r"(?!#!)[^\0]*\Z|#!.*\b(ba|da|k|z)?sh\b")
_PREAMBLE = re.compile(r"(#!.*\n?)?((?:.*\n)*?\. .*husky\.sh.*\n?)?")
_MAY_LEAVE = re.compile(
    r"\b(exec|eval|cd|pushd|source|trap)\b|\b(exit|return)\b(?! [1-9])|(^|[;&|])\s*\. ", re.MULTILINE
)
"""This matches a command after which lines at the end of a script may not run, or not as they should."""
_KEPT = f".before-{NAME}"
_SIGNATURE = f"# Written by `{NAME} init`, and removed by `{NAME} init --undo`."
_AFTER_SUCCESS = ("[ $? = 0 ] || exit 1", *RUN_HOOK)
_RUN_KEPT = (
    f'kept="$(cd -P "$(dirname "$0")" && pwd){_KEPT}/{HOOK}"',
    'if [ -x "$kept" ]; then "$kept" "$@" || exit; fi',
)
_IF_REGISTERED = f"git config --local {COMMAND_KEY} >/dev/null || exit 0"
_IF_SET_UP = f"[ -e {CONFIG_PATH} ] || [ -e {BASELINE_PATH} ] || exit 0  # A branch from before the set-up."
_WRAPPER = (_SIGNATURE, *_RUN_KEPT, _IF_REGISTERED, _IF_SET_UP, *RUN_HOOK)
_OUR_VARIABLES = re.compile(r"\$\{?(tool|kept)\b|\b(tool|kept)=")
_EMPTY_BODY = re.compile(r"(\b(then|else|do)|\{)(\s|#.*+)*\n\s*((fi|else|elif|done)\b|\})")


def is_shell(text: str) -> bool:
    return bool(_SHELL.match(text))


def add_to_script(text: str, *, husky: bool) -> str:
    """Add the call to a tracked script. The block always has LF endings, since a shell needs them."""
    if blocks.lines_in(text) or shell_syntax.runs_the_hook(text):
        return text
    text = text or ("" if husky else _SHEBANG)
    body = _PREAMBLE.sub("", text, count=1)
    position = len(text) - len(body)
    if not body.strip():
        position, lines = len(text), [*RUN_HOOK]
    elif husky and not _MAY_LEAVE.search(body):
        position, lines = len(text), [*_AFTER_SUCCESS]
    else:
        lines = _rerun(husky=husky)
    return blocks.insert_lines(text, position, [blocks.BEGIN, *lines, blocks.END], "\n")


def _rerun(*, husky: bool) -> list[str]:
    return [
        "# Runs the rest of this script first, however that ends, and then total-recall.",
        'if [ -z "${TOTAL_RECALL_RERUN-}" ]; then',
        f'  TOTAL_RECALL_RERUN=1 {"sh -e " if husky else ""}"$0" "$@" || exit',
        *(f"  {line}" for line in RUN_HOOK),
        "  exit",
        "fi",
        "unset TOTAL_RECALL_RERUN",
    ]


def remove_from_script(text: str) -> str:
    """Remove the block, unless somebody has edited it or put an `if` around it."""
    written = (RUN_HOOK, _AFTER_SUCCESS, _rerun(husky=True), _rerun(husky=False))
    if " ".join(blocks.lines_in(text)).split() not in (" ".join(lines).split() for lines in written):
        return text
    rest = blocks.remove(text)
    if _EMPTY_BODY.search(rest) and not _EMPTY_BODY.search(text):
        return text
    return "" if rest == _SHEBANG else rest


def is_wrapper(hook: Path) -> bool:
    """Return whether a hook is the script that `wrap` writes."""
    return not hook.is_symlink() and hook.is_file() and _SIGNATURE.encode() in hook.read_bytes()


def beneath_wrapper(hook: Path) -> Path:
    """Return the path of the hook that was there before ours. The file may not exist."""
    return _kept(hook) if is_wrapper(hook) else hook


def wrap(editor: Editor, hook: Path, *, shared: bool = False) -> None:
    """Put our script at `hook`. A `shared` one serves other repositories too, and does nothing in those.

    The old hook moves to a folder next door, with links to its neighbours. So it has the same name, the same
    depth and the same files around it, which are what hooks find their way by.
    """
    if is_wrapper(hook):
        return
    kept, existed = _kept(hook), os.path.lexists(hook)
    moved = []
    if existed:
        if kept.is_file() and hook.is_file() and kept.read_bytes() == hook.read_bytes():
            kept.unlink()  # Its own installer has put it back over ours.
        if os.path.lexists(kept):
            raise RecallError(
                f"Both {hook} and {kept} exist. Keep what you need in the first, and delete the second."
            )
        kept.parent.mkdir(exist_ok=True)
        for neighbour in hook.parent.iterdir():
            link = kept.with_name(neighbour.name)
            if neighbour != hook and neighbour.suffix != ".sample" and not os.path.lexists(link):
                link.symlink_to(Path("..", hook.parent.name, neighbour.name))
                moved.append((neighbour, link))
        # The hook is linked and not renamed, so that git is never without one.
        os.link(hook, kept, follow_symlinks=False)
    lines = [line for line in _WRAPPER if shared or line != _IF_REGISTERED]
    script = (_SHEBANG + "\n".join(lines) + "\n").encode()
    write_atomic(hook, script)
    hook.chmod(0o755)
    path = _name(editor, hook)
    entry = editor.repo.entries.get(path) if existed else None
    if entry:
        editor.stage(_name(editor, kept), editor.repo.blob(entry.blob), entry.mode)
        editor.stage(path, script, "100755")
        for neighbour, link in moved:
            if any(is_within(tracked, _name(editor, neighbour)) for tracked in editor.repo.entries):
                editor.stage(_name(editor, link), os.fsencode(link.readlink()), LINK_MODE)
    editor.record(path, PURPOSE, existed=existed, staged=bool(entry))
    if existed:
        purpose = "your own hook, which still runs first"
        editor.record(_name(editor, kept), purpose, existed=False, staged=bool(entry))


def unwrap(editor: Editor, hook: Path) -> None:
    """Remove our script and put the old hook back. Lines that somebody added to the script stay."""
    if not is_wrapper(hook):
        return
    lines = hook.read_bytes().decode(errors="surrogateescape").splitlines(keepends=True)
    if any(line.strip() not in ("", *_WRAPPER) and not line.startswith("#!") for line in lines):
        _keep_added_lines(editor, hook, lines)
        return
    kept, path = _kept(hook), _name(editor, hook)
    restored, entry = os.path.lexists(kept), editor.repo.entries.get(_name(editor, kept))
    if not restored:
        hook.unlink()
    else:
        kept.replace(hook)
        links = [link for link in kept.parent.iterdir() if link.is_symlink()]
        links = [link for link in links if link.readlink() == Path("..", hook.parent.name, link.name)]
        for link in links:
            link.unlink()
        if not any(kept.parent.iterdir()):
            kept.parent.rmdir()
        if entry:
            editor.stage(path, editor.repo.blob(entry.blob), entry.mode)
            for gone in (kept, *links):
                editor.stage(_name(editor, gone), None)
    purpose = "your own hook, as it was" if restored else PURPOSE
    editor.record(path, purpose, exists=restored, staged=bool(entry))


def _keep_added_lines(editor: Editor, hook: Path, lines: Sequence[str]) -> None:
    """Take our lines out of an edited wrapper, if the rest works without them. The old hook still runs."""
    path, has_old_hook = _name(editor, hook), os.path.lexists(_kept(hook))
    ours = set(_WRAPPER).difference(_RUN_KEPT if has_old_hook else ())
    added = "".join(line for line in lines if line.strip() not in _WRAPPER)
    rest = "".join(line for line in lines if line.strip() not in ours)
    if _OUR_VARIABLES.search(added) or _EMPTY_BODY.search(rest):
        editor.note_kept_part(path)
        return
    if has_old_hook:
        editor.notes.append(f"Kept your lines in {path}. It still runs {_name(editor, _kept(hook))} too.")
    content = rest.encode(errors="surrogateescape")
    staged = path in editor.repo.entries and not editor.has_unstaged_edits(path)
    write_atomic(hook, content)
    if staged:
        editor.stage(path, content, editor.repo.entries[path].mode)
    editor.record(path, PURPOSE, staged=staged)


def _kept(hook: Path) -> Path:
    """Return the path to which an existing hook is moved."""
    return hook.parent.with_name(hook.parent.name + _KEPT) / HOOK


def _name(editor: Editor, file: Path) -> str:
    return (file.relative_to(editor.root) if file.is_relative_to(editor.root) else file).as_posix()
