"""Disk access that stays inside the repository and never leaves a file half written."""

import os
import posixpath
import shutil
import sys
import time
import zlib
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import accumulate
from pathlib import Path

from total_recall_hook.errors import RecallError

_RETRY_SECONDS = (0.01, 0.02, 0.05, 0.1, 0.2, 0.4, 0.8)


def relative_to(root: Path, path: str | Path) -> str | None:
    """Resolve `path` to a POSIX path from `root`. Return None if it is outside `root` or within `.git`."""
    if "\0" in str(path):
        return None
    real = Path(os.path.realpath(root / path))
    if not real.is_relative_to(root):
        return None
    relative = real.relative_to(root)
    return None if ".git" in (part.lower() for part in relative.parts) else relative.as_posix()


def real_path(root: Path, path: str | Path) -> str:
    """Resolve `path` to a POSIX path from `root`, and raise RecallError if it leaves the repository."""
    relative = relative_to(root, path)
    if relative is None:
        raise outside_error(path)
    return relative


def outside_error(path: str | Path) -> RecallError:
    return RecallError(f"{path} leads outside the repository's files. Use a real file or folder within it.")


def inside(root: Path, path: str | Path) -> Path:
    """Resolve `path` to an absolute path, and raise RecallError if it leaves the repository."""
    return root / real_path(root, path)


def is_within(path: str, folder: str) -> bool:
    """Return whether `path` is `folder` or lies under it. Both are POSIX paths, and the root is "."."""
    return folder == "." or f"{path}/".startswith(f"{folder}/")


def path_prefixes(path: str) -> Iterator[str]:
    """Yield each folder above a POSIX `path`, outermost first, and then `path` itself."""
    return accumulate(path.split("/"), "{}/{}".format)


def join_within(folder: str, target: str) -> str | None:
    """Join two POSIX paths without reading the disk. The root is "", and a path outside it is None."""
    path = posixpath.normpath(posixpath.join(folder, target))
    if f"{path}/".startswith(("../", "/")):
        return None
    return "" if path == "." else path


def follow_link(path: str, links: Mapping[str, str | None]) -> str | None:
    """Return where `path` leads, given each link's target from the root. None is outside the project."""
    for link in path_prefixes(path) if links else ():
        if link in links:
            target = links[link]
            return None if target is None else join_within(target, path[len(link) + 1 :])
    return path


def read_optional(root: Path, path: str) -> bytes | None:
    """Return the bytes of a file of the repository, or None if there is no such file."""
    try:
        return inside(root, path).read_bytes()
    except FileNotFoundError:
        return None


def write_atomic(path: Path, data: bytes, like: Path | None = None) -> None:
    """Replace `path` in one step. It keeps its permissions and its owner, or if new takes those of `like`.

    Writers of one path must hold a lock.
    """
    # A fixed name lets the next write remove what a killed process left. A checksum keeps the name short.
    aside = path.with_name(f".total-recall-{zlib.crc32(os.fsencode(path.name)):08x}.tmp")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        aside.unlink(missing_ok=True)
        try:
            with aside.open("xb") as file:
                if source := path if path.exists() else like:
                    _copy_ownership(source, aside)
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            _replace(aside, path)
        finally:
            aside.unlink(missing_ok=True)
    except OSError as error:
        raise RecallError(
            f"Could not write {path} ({error.strerror}), so it is as it was. Fix that and run again."
        ) from error


def _copy_ownership(source: Path, path: Path) -> None:
    """Copy the mode, any access control list and, as far as this user may, the owner and the group."""
    status = source.stat()
    if sys.platform != "win32":
        for owner in (status.st_uid, -1):
            with suppress(OSError):
                os.chown(path, owner, status.st_gid)
                break
    shutil.copystat(source, path)
    os.utime(path)


def _replace(source: Path, path: Path) -> None:
    """Rename with retries, since Windows refuses while a program such as a virus scanner has a file open."""
    for pause in _RETRY_SECONDS:
        with suppress(PermissionError):
            source.replace(path)
            return
        time.sleep(pause)
    try:
        source.replace(path)
    except PermissionError as error:
        raise RecallError(
            f"Could not write {path} ({error.strerror}), so it is as it was. Close any program that has it "
            "open, check that it is not read-only, and run again."
        ) from error
