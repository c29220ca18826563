"""What a hook framework does behind a hook's back: hiding unstaged edits, and staging files later.

pre-commit, prek and lefthook save unstaged edits as a patch, and apply it again afterwards. If a hook has
staged new content for a file in that patch, it no longer applies, and the edits to every file in it are
gone from the working tree. The patches' names are not a public interface, so each has an end-to-end test.
"""

import os
import re
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from total_recall_hook.git.environment import ancestors
from total_recall_hook.git.patches import Patch
from total_recall_hook.git.repo import Repo

if TYPE_CHECKING:
    from psutil import Process

LEFTHOOK_CONFIGS = tuple(
    f"{stem}.{extension}"
    for extension in ("yml", "yaml", "json", "jsonc", "toml")
    for stem in ("lefthook", ".lefthook", ".config/lefthook")
)
LEFTHOOK_LOCALS = tuple(name.replace("lefthook", "lefthook-local") for name in LEFTHOOK_CONFIGS)
_STAGE_FIXED = re.compile(rb"(?m)^[^#\n]*stage_fixed\W+true")
_LEFTHOOK_PATCHES = ("lefthook-unstaged", "lefthook-unstaged-all")
"""The edits that it hides, and all unstaged edits, which it applies after undoing the hooks' changes."""
_CLOCK_SLACK = 5
"""In seconds. Neither a file's time nor a process's is exact."""


def hidden_edits(repo: Repo) -> list[Patch]:
    return [Patch(file) for file in dict.fromkeys(_patches(repo))]


def restaged_later(repo: Repo) -> set[str]:
    """The files that a formatter has rewritten, and that lefthook will stage once all hooks have run."""
    configs = (repo.root / name for name in (*LEFTHOOK_CONFIGS, *LEFTHOOK_LOCALS))
    if not any(_STAGE_FIXED.search(config.read_bytes()) for config in configs if config.is_file()):
        return set()
    if not any(map(_is_lefthook, ancestors())):
        return set()
    diff = ("diff", "--name-only", "--no-relative", "-z")
    return set(repo.records(*diff, "--diff-filter=M")) & set(repo.records(*diff, "--cached"))


def _is_lefthook(process: "Process") -> bool:
    return "lefthook" in (process.as_dict(["name"])["name"] or "")


def _patches(repo: Repo) -> Iterator[Path]:
    # lefthook names a linked worktree's patches after it. Older releases use the main tree's names.
    own, shared = (
        [file for stem in _LEFTHOOK_PATCHES if (file := repo.common_dir / "info" / f"{stem}{end}").exists()]
        for end in (f".{repo.git_dir.name}.patch", ".patch")
    )
    if not (own or shared) and not os.environ.get("PRE_COMMIT"):  # prek sets it too.
        return
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    pre_commit = Path(os.environ.get("PRE_COMMIT_HOME") or cache / "pre-commit")
    prek_cache = Path(os.environ.get("LOCALAPPDATA", cache)) if os.name == "nt" else cache
    prek = Path(os.environ.get("PREK_HOME") or prek_cache / "prek").expanduser()
    # Old patches can stay for ever. This run's is the one that belongs to a process that started us.
    for process in ancestors():
        yield from pre_commit.glob(f"patch*-{process.pid}")
        yield from prek.glob(f"patches/*-{process.pid}.patch")
        if (own or shared) and _is_lefthook(process):
            yield from _written_during(process, own) or _written_during(process, shared)


def _written_during(process: "Process", files: list[Path]) -> list[Path]:
    """All of `files`, if the process's age is not to be had."""
    age = time.time() - (process.as_dict(["create_time"])["create_time"] or 0)
    if age < 0 or not files:
        return files
    with tempfile.TemporaryFile(dir=files[0].parent) as probe:  # A network disk has a clock of its own.
        started = os.fstat(probe.fileno()).st_mtime - age
    return [file for file in files if file.stat().st_mtime > started - _CLOCK_SLACK]
