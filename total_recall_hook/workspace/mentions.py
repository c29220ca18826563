"""The places that name a rule, which have to follow when `lint --fix` gives it another extension."""

import os
import posixpath
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from urllib.parse import quote, unquote

from total_recall_hook.agents.kinds import may_have_kind
from total_recall_hook.checks.finding import Edit, Finding
from total_recall_hook.documents.document import decode
from total_recall_hook.documents.tree import Tree, walk
from total_recall_hook.errors import BadFileError
from total_recall_hook.workspace.ledger import OUTPUTS


class UnclearMentionError(Exception):
    """A place names the file and cannot be updated with certainty. The message says where."""


def mentions_following(tree: Tree, rename: Finding, renamed: Mapping[str, str]) -> list[Finding]:
    """Return a finding with an edit for each link or path that leads to the file that is being renamed.

    `renamed` has the new names of the files that were renamed since `tree` was listed.
    """
    old, new = posixpath.basename(rename.path), posixpath.basename(rename.new_path or "")
    spellings = {old: new, quote(old): quote(new)}
    names = "|".join(map(re.escape, spellings))
    mention = re.compile(rf"(?<![\w./%-])((?:[\w.%-]*+/)*+)({names})(?![\w-]|\.\w)")
    if link := next((link for link, target in tree.links.items() if target == rename.path), None):
        raise UnclearMentionError(f"{link} is a symbolic link to it. Rename it by hand, and update the link.")
    has_namesake = any(posixpath.basename(path) == old and path != rename.path for path in tree.paths)
    found = []
    for path, text in _texts_with(tree, list(spellings), renamed):
        for number, line in enumerate(text.split("\n"), 1):
            for match in mention.finditer(line):
                written = unquote(match[0])
                if match[1].startswith("//") or not _may_lead_to(rename.path, written, path):
                    continue
                if has_namesake and not match[1] and _from(path, written) != rename.path:
                    continue
                if not may_have_kind(path):
                    raise UnclearMentionError(f"{path}:{number} names it. Rename it and update that by hand.")
                edits = (Edit(number, match.start(2), match[2], spellings[match[2]]),)
                problem = f"`{match[0]}` names a file that is now {rename.new_path}."
                found.append(Finding(rename.code, rename.severity, path, problem, line=number, edits=edits))
    return found


def _may_lead_to(target: str, written: str, source: str) -> bool:
    """Return whether a path can mean `target`: from its own file's folder, or as the end of the full path."""
    tail = written.removeprefix("./").lstrip("/")
    return _from(source, written) == target or f"/{target}".endswith(f"/{tail}")


def _from(source: str, written: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(source), written))


def _texts_with(tree: Tree, names: list[str], renamed: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    """Yield the path and the text of each file that may have one of the names, except our own files."""
    if tree.repo:
        search = ("grep", "-lIzF", *(word for name in names for word in ("-e", name)))
        outputs = (tree.repo.offline(*search, where)[0] for where in ("--cached", "--untracked"))
        paths = {path for output in outputs for path in os.fsdecode(output).split("\0")[:-1]}
        paths = {renamed.get(path, path) for path in paths if path in tree.paths or path in renamed.values()}
    else:
        paths = set(walk(tree.root, "."))
    for path, content in tree.read(sorted(paths.difference(map(tree.real, OUTPUTS), tree.links))).items():
        with suppress(BadFileError):
            if isinstance(content, bytes):
                yield path, decode(content)
