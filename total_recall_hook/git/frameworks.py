"""What a hook framework does behind a hook's back: hiding unstaged edits, and staging files later.

pre-commit, prek and lefthook save unstaged edits as a patch, and apply it again afterwards. If a hook has
staged new content for a file in that patch, it no longer applies, and the edits to every file in it are
gone from the working tree. The patches' names are not a public interface, so each has an end-to-end test.
"""

import codecs
import os
import re
import tempfile
import time
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from total_recall_hook.files import write_atomic
from total_recall_hook.git.process import parent_processes, process_name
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
"""The first has the edits that lefthook hides. It applies the second after undoing the hooks' changes."""
_CLOCK_SLACK_SECONDS = 5
"""Neither a file's modification time nor a process's start time is exact."""
_SECTION_START = re.compile(rb"(?m)^(?=diff --git )")
_INDEX_LINE = re.compile(rb"\nindex [0-9a-f]+\.\.(?P<blob>[0-9a-f]+) (?P<mode>[0-7]+)\n")


class Patch:
    """The file in which a framework keeps unstaged edits while hooks run. It has a section for each path."""

    def __init__(self, file: Path) -> None:
        self._file = file
        self._sections = _SECTION_START.split(file.read_bytes())

    def resulting_blobs(self, path: str) -> list[str | None]:
        """Return the blob that each edit of `path` would give, or None for a deletion or a change of mode."""
        sections = [section for section in self._sections if _is_for(section, path)]
        lines = [_INDEX_LINE.match(section, len(_header(section))) for section in sections]
        return [line["blob"].decode() if line else None for line in lines]

    def drop(self, paths: Collection[str]) -> None:
        """Take out the edits to `paths`, which must all give blobs. Every other byte stays."""
        dropped = [section for section in self._sections if any(_is_for(section, path) for path in paths)]
        if dropped:
            preamble, *kept = (section for section in self._sections if section not in dropped)
            write_atomic(self._file, preamble + (b"".join(kept) or _without_effect(dropped[0])))


def hidden_edits(repo: Repo) -> list[Patch]:
    """Return the patches in which the framework that runs this hook has hidden unstaged edits."""
    return [Patch(file) for file in dict.fromkeys(_patch_files(repo))]


def restaged_later(repo: Repo) -> set[str]:
    """Return the files that a formatter has rewritten, and that lefthook will stage after all hooks."""
    configs = (repo.root / name for name in (*LEFTHOOK_CONFIGS, *LEFTHOOK_LOCALS))
    if not any(_STAGE_FIXED.search(config.read_bytes()) for config in configs if config.is_file()):
        return set()
    if not any("lefthook" in process_name(process) for process in parent_processes()):
        return set()
    diff = ("diff", "--name-only", "--no-relative", "-z")
    return set(repo.records(*diff, "--diff-filter=M")) & set(repo.records(*diff, "--cached"))


def _patch_files(repo: Repo) -> Iterator[Path]:
    # lefthook names a linked worktree's patches after it. Older releases use the main tree's names.
    own = _lefthook_patches(repo, f".{repo.git_dir.name}.patch")
    shared = _lefthook_patches(repo, ".patch")
    if not (own or shared) and not os.environ.get("PRE_COMMIT"):  # prek sets it too.
        return
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    pre_commit = Path(os.environ.get("PRE_COMMIT_HOME") or cache / "pre-commit")
    prek_cache = Path(os.environ.get("LOCALAPPDATA", cache)) if os.name == "nt" else cache
    prek = Path(os.environ.get("PREK_HOME") or prek_cache / "prek").expanduser()
    # Old patches can stay for ever. This run's is the one that belongs to a process that started us.
    for process in parent_processes():
        yield from pre_commit.glob(f"patch*-{process.pid}")
        yield from prek.glob(f"patches/*-{process.pid}.patch")
        if (own or shared) and "lefthook" in process_name(process):
            yield from _written_during(process, own) or _written_during(process, shared)


def _lefthook_patches(repo: Repo, suffix: str) -> list[Path]:
    files = [repo.common_dir / "info" / (stem + suffix) for stem in _LEFTHOOK_PATCHES]
    return [file for file in files if file.exists()]


def _written_during(process: "Process", files: list[Path]) -> list[Path]:
    """Return the files that were written since a process started, or all of them if that is unknown."""
    age = time.time() - (process.as_dict(["create_time"])["create_time"] or 0)
    if age < 0 or not files:
        return files
    with tempfile.TemporaryFile(dir=files[0].parent) as probe:  # A network disk has a clock of its own.
        started = os.fstat(probe.fileno()).st_mtime - age
    return [file for file in files if file.stat().st_mtime > started - _CLOCK_SLACK_SECONDS]


def _header(section: bytes) -> bytes:
    return section.partition(b"\n")[0]


def _is_for(section: bytes, path: str) -> bool:
    header = _header(section)
    if header.endswith(b'"'):  # Git quotes an unusual name as C does.
        unquoted = codecs.decode(header, "unicode_escape").encode("latin-1")
        return unquoted == os.fsencode(f'diff --git "a/{path}" "b/{path}"')
    return header == os.fsencode(f"diff --git a/{path} b/{path}")


def _without_effect(section: bytes) -> bytes:
    """Return a section that only gives the file the mode that it has. `git apply` refuses an empty patch."""
    _, mode = _INDEX_LINE.findall(section)[0]
    modes = (b"100644", b"100755") if mode == b"100755" else (b"100755", b"100644")
    return b"%b\nold mode %b\nnew mode %b\n" % (_header(section), *modes)
