"""Git's conversions between a blob and the file on disk: filter drivers, `ident` and encodings.

Line endings are left out, since every text is read with LF anyway.
"""

import os
import tempfile
from collections.abc import Collection
from contextlib import suppress

from total_recall_hook.git.process import Arguments
from total_recall_hook.git.repo import GitError, Repo

_ATTRIBUTES = ("filter", "ident", "working-tree-encoding")
_SHA1_DIGITS = 40


def is_blob(content: bytes, blob: str) -> bool:
    """Return whether `content` is that blob, apart from line endings, without asking git."""
    import hashlib

    algorithm = "sha1" if len(blob) == _SHA1_DIGITS else "sha256"
    return any(
        hashlib.new(algorithm, b"blob %d\0%b" % (len(form), form), usedforsecurity=False).hexdigest() == blob
        for form in {content, content.replace(b"\r\n", b"\n")}
    )


def converted(repo: Repo, paths: Collection[str]) -> set[str]:
    """Return those of `paths` whose attributes ask for a conversion."""
    return set(attributes(repo, paths, *_ATTRIBUTES))


def drivers(repo: Repo, paths: Collection[str]) -> dict[str, str]:
    """Return the name of the filter driver for each of `paths` that has one."""
    return attributes(repo, paths, "filter")


def is_configured(repo: Repo, driver: str) -> bool:
    """Return whether this clone knows how to run a filter driver."""
    return any(repo.ask("config", f"filter.{driver}.{key}") for key in ("clean", "smudge", "process"))


def attributes(repo: Repo, paths: Collection[str], *names: str) -> dict[str, str]:
    """Return, for each of `paths` that has one of the git attributes `names`, its value."""
    if not paths:
        return {}
    fields = repo.records("check-attr", "-z", "--stdin", *names, stdin=os.fsencode("\0".join(paths)))
    values = zip(fields[::3], fields[2::3], strict=True)
    return {path: value for path, value in values if value not in ("unspecified", "unset")}


def unedited(repo: Repo, paths: Collection[str]) -> set[str]:
    """Return those of `paths` that git knows to be on disk just as they were staged or checked out."""
    watched = {path for path in paths if path in repo.entries and repo.entries[path].watched}
    return watched.difference(repo.records("diff-files", "--name-only", "-z")) if watched else set()


def checkout_query(name: str, path: str) -> Arguments:
    return "cat-file", "--filters", f"--path={path}", name


def checked_out(repo: Repo, name: str, path: str) -> bytes | None:
    """Return the blob `name` as a checkout would write it to `path`, or None if a filter fails."""
    with suppress(GitError):
        return repo.git(*checkout_query(name, path))
    return None


def checked_in(repo: Repo, path: str, limit: int) -> bytes | None:
    """Return what `git add` would store for a file, or None if a filter fails or it is over `limit`."""
    with tempfile.TemporaryDirectory() as objects, suppress(GitError):
        env = {"GIT_OBJECT_DIRECTORY": objects}  # The repository may be read-only.
        blob = repo.git("-c", "core.safecrlf=false", "hash-object", "-w", "--", path, env=env)
        content = repo.git("cat-file", "blob", blob.decode().strip(), env=env)
        return content if len(content) <= limit else None
    return None


def read_decoded(repo: Repo, name: str, path: str) -> bytes:
    """Return a blob as it is checked out if that is UTF-8 text, and otherwise as git stores it."""
    content = checked_out(repo, name, path)
    with suppress(UnicodeDecodeError):
        if content is not None and "\0" not in content.decode():
            return content
    return repo.blob(name)
