"""The project's code, as files that a claim can be tested on."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from total_recall_hook.codebase import roles, syntax
from total_recall_hook.codebase.manifests import declared_packages
from total_recall_hook.files import path_prefixes
from total_recall_hook.git.blobs import blob_sizes, read_blobs
from total_recall_hook.git.filters import converted
from total_recall_hook.git.listing import LIST_TREE, Listing
from total_recall_hook.git.process import split_records
from total_recall_hook.git.repo import Repo
from total_recall_hook.snapshots.tree import Tree

_MOST_LACKING = 0.02
"""A clone that leaves out only its largest files lacks a smaller share of the code than this."""
_VARIABLE_PREFIX = re.compile(r"[A-Z](?<![A-Z]{2})[A-Z]++(?=_[A-Z])")
_NAME_KEY = re.compile(rb"(?m)^name:.*")
_MOST_PLACES = 500
"""After so many places in one file, a name is taken to be in use there."""
_FEW_WORDS = 8
"""Up to this many words, it is quicker to look for each than to split a file into all of its words."""


class CodeLine(NamedTuple):
    offset: int
    """Where in the file the line has what was sought."""
    code: str
    """The line without its comment."""


class CodeFile:
    """One version of a file. A skill's or a subagent's file counts for its name alone."""

    def __init__(self, path: str, content: bytes = b"") -> None:
        self.path, self.is_skill = path, bool(roles.skill_name(path))
        if self.is_skill:
            content = b"".join(_NAME_KEY.findall(content[:1000])[:1])
        self._content = b"" if b"\0" in content[:8000] else content  # This is git's test for a binary file.

    @cached_property
    def name(self) -> str:
        """What the file defines by its name, as `Button.vue` does `Button`."""
        base = self.path.rpartition("/")[2]
        return roles.skill_name(self.path) or base.rpartition(".")[0] or base

    @cached_property
    def is_test(self) -> bool:
        return roles.is_test(self.path)

    @cached_property
    def runners(self) -> list[str]:
        return roles.task_runners(self.path)

    @cached_property
    def text(self) -> str:
        return self._content.decode("utf-8-sig", errors="replace").replace("\r\n", "\n").replace("\r", "\n")

    @cached_property
    def packages(self) -> dict[str, set[str]]:
        """The packages that it declares, with their versions, if it is a manifest or a container file."""
        return declared_packages(self.path, self.text) if roles.has_packages(self.path) else {}

    def among(self, words: set[bytes]) -> set[bytes]:
        """Return those of some words that the file or its path may have."""
        content = b" ".join((self.path.encode(errors="replace"), self._content))
        if len(words) <= _FEW_WORDS:
            return set(filter(content.__contains__, words))
        return words.intersection(syntax.words(content))

    def lines_with(self, name: str) -> Iterator[CodeLine]:
        """Yield the line of each place that has a name outside comments. A very long line is cut."""
        for number, offset in enumerate(syntax.places(self.text, name)):
            if number == _MOST_PLACES:
                yield CodeLine(offset, name)
                return
            before = syntax.line_before(self.text, offset)
            after = self.text[offset : offset + syntax.LONGEST_LINE].partition("\n")[0]
            code = syntax.without_comment(before + after)
            if len(code) > len(before) and not syntax.is_in_block_comment(self.text, offset):
                yield CodeLine(offset, code.rstrip())

    def has(self, name: str) -> bool:
        return any(self.lines_with(name))

    def only_talks_of(self, name: str, line: CodeLine) -> bool:
        """Return whether a name is only part of a message. In a script or a config, that may be a command."""
        return not roles.may_have_commands(self.path) and syntax.is_in_sentence(line.code, name)

    def around(self, line: CodeLine, *, above: int, below: int) -> str:
        """Return a line with its comment and some of its neighbours."""
        before = self.text[max(line.offset - syntax.LONGEST_LINE, 0) : line.offset].split("\n")
        after = self.text[line.offset : line.offset + syntax.LONGEST_LINE].split("\n")
        return "\n".join(before[-above - 1 :]) + "\n".join(after[: below + 1])


class Blobs:
    """Reads files from git, leaving out those that are too large or that the clone lacks."""

    def __init__(self, repo: Repo) -> None:
        self.repo = repo
        self.sizes: dict[str, int] = {}
        self.lacking: set[str] = set()
        """The blobs, and the commits' trees, that were asked for and are not in the clone."""

    def read(self, files: Sequence[tuple[str, str]]) -> Iterator[CodeFile]:
        """Yield a file for each path and blob, in order. One that is left out is empty."""
        unknown = {blob for _, blob in files if blob and blob not in self.sizes} - self.lacking
        self.sizes |= blob_sizes(self.repo, unknown)
        self.lacking |= unknown - self.sizes.keys()
        readable = {blob for _, blob in files if 0 < self.sizes.get(blob, 0) <= roles.LARGEST_FILE}
        contents = read_blobs(self.repo, [blob for _, blob in files if blob in readable], self.sizes)
        for path, blob in files:
            yield CodeFile(path, next(contents) if blob in readable else b"")


class Code:
    """All the code at one moment: git's entries, and the content of the files that differ from them."""

    def __init__(self, blobs: Blobs, entries: Listing, unstaged: Mapping[str, bytes]) -> None:
        self.blobs, self.entries, self.unstaged = blobs, entries, unstaged

    @classmethod
    def on_disk(cls, repo: Repo, tree: Tree) -> "Code":
        """Return the staged code with its edits on disk. If it has any, a name may be in a new file too."""
        out, _ = repo.offline("diff-files", "--name-only", "--diff-filter=M", "--ignore-submodules", "-z")
        paths = set(filter(roles.is_code, split_records(out)))
        if paths:
            paths.update(filter(roles.is_code, repo.untracked()))
        contents = tree.read(sorted(paths - converted(repo, paths)))
        unstaged = {path: content for path, content in contents.items() if isinstance(content, bytes)}
        return cls(Blobs(repo), repo.entries, unstaged)

    @classmethod
    def at(cls, blobs: Blobs, commit: str) -> "Code":
        listing, is_whole = blobs.repo.offline(*LIST_TREE, commit)
        if not is_whole:
            blobs.lacking.add(commit)
        return cls(blobs, Listing(listing), {})

    @cached_property
    def paths(self) -> list[str]:
        """The paths of the code and of the skills."""
        return list(filter(roles.is_evidence, dict.fromkeys((*self.entries, *self.unstaged))))

    @cached_property
    def names(self) -> set[str]:
        """The names of all files and folders, with and without their extensions."""
        parts = set("/".join((*self.entries, *self.entries.submodules, *self.unstaged)).split("/"))
        return parts | {part.rpartition(".")[0] for part in parts}

    @cached_property
    def variable_prefixes(self) -> set[str]:
        """The words before an underscore in upper-case names, such as "REDIS" for `REDIS_URL`."""
        return {word for file in self.read(self.paths) for word in _VARIABLE_PREFIX.findall(file.text)}

    @cached_property
    def is_partial(self) -> bool:
        """Whether so much is not in the clone that a name may well be there. Ask after a search."""
        lacking = self.blobs.lacking
        entries = (self.entries[path] for path in self.paths if path in self.entries) if lacking else ()
        return sum(entry.blob in lacking for entry in entries) > _MOST_LACKING * len(self.paths)

    def is_hidden(self, path: str) -> bool:
        """Return whether a file may be there unread: ignored, in a submodule, large, binary or unfetched."""
        if path not in self.entries:
            in_submodule = not self.entries.submodules.isdisjoint(path_prefixes(path))
            return in_submodule or bool(self.blobs.repo.ignored([path]))
        if roles.skill_name(path):
            return False
        return not next(self.read([path])).text and self.blobs.sizes.get(self.entries[path].blob) != 0

    def read(self, paths: Collection[str]) -> Iterator[CodeFile]:
        """Yield those of the files that exist."""
        yield from (CodeFile(path, self.unstaged[path]) for path in paths if path in self.unstaged)
        staged = (path for path in paths if path in self.entries and path not in self.unstaged)
        yield from self.blobs.read([(path, self.entries[path].blob) for path in staged])
