"""The places that name a rule, which have to follow when `lint --fix` gives it another extension."""

import os
import posixpath
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from urllib.parse import quote, unquote

from total_recall_hook.agents.kinds import may_have_kind
from total_recall_hook.checks.finding import Edit, Finding
from total_recall_hook.errors import BadFileError
from total_recall_hook.git import filters
from total_recall_hook.markdown.document import decode
from total_recall_hook.pipeline.generated_files import OUTPUTS
from total_recall_hook.snapshots.tree import VENDORED, Tree, walk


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
    if locked := _locked_files(tree):
        raise UnclearMentionError(f"{locked[0]} is encrypted and may name it. Unlock it, and run this again.")
    folder = posixpath.basename(posixpath.dirname(rename.path))
    pattern = re.compile(rf"{re.escape(folder)}/[*/]+{re.escape(posixpath.splitext(old)[1])}(?!\w)")
    has_namesake = any(posixpath.basename(path) == old and path != rename.path for path in tree.paths)
    found = []
    for path, text in _texts_with(tree, [*spellings, f"{folder}/*"], renamed):
        for number, line in enumerate(text.split("\n"), 1):
            matches = list(mention.finditer(line))
            sure = [m for m in matches if rename.path in _readings(path, unquote(m[0]))]
            partial = [m for m in matches if m not in sure and f"/{rename.path}".endswith(f"/{m[0]}")]
            if may_have_kind(path):
                is_unclear = bool(partial) and not (sure or has_namesake)
            else:
                is_unclear = bool(sure or partial or pattern.search(line))
            if is_unclear:
                raise UnclearMentionError(f"{path}:{number} may name it. Rename it and update that by hand.")
            if sure:  # On the same line, the bare name is the text of the link.
                edits = tuple(Edit(number, m.start(2), m[2], spellings[m[2]]) for m in (*partial, *sure))
                problem = f"`{sure[0][0]}` names a file that is now {rename.new_path}."
                found.append(Finding(rename.code, rename.severity, path, problem, line=number, edits=edits))
    return found


def _readings(source: str, written: str) -> list[str]:
    """Return what a path in the file `source` means from that file's folder, and from the root."""
    folders = posixpath.dirname(source), ""
    return [posixpath.normpath(posixpath.join(folder, written)).lstrip("/") for folder in folders]


def _locked_files(tree: Tree) -> list[str]:
    filtered = filters.drivers(tree.repo, list(filter(may_have_kind, tree.paths))) if tree.repo else ()
    return sorted(path for path, forms in tree.read_forms(filtered).items() if forms.is_locked)


def _texts_with(tree: Tree, names: list[str], renamed: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    """Yield the path and the text of each file that may have one of the names, except our own files."""
    if tree.repo:
        search = ("grep", "-lIzF", *(word for name in names for word in ("-e", name)))
        outputs = (tree.repo.offline(*search, where)[0] for where in ("--cached", "--untracked"))
        paths = {path for output in outputs for path in os.fsdecode(output).split("\0")[:-1]}
        paths = {renamed.get(path, path) for path in paths if path in tree.paths or path in renamed.values()}
    else:
        paths = set(walk(tree.root, "."))
    paths = {path for path in paths if VENDORED.isdisjoint(path.split("/"))}
    for path, content in tree.read(sorted(paths.difference(map(tree.real, OUTPUTS), tree.links))).items():
        with suppress(BadFileError):
            if isinstance(content, bytes):
                yield path, decode(content)
