"""Dead links, anchors and imports. One that does not resolve is dead, unless it is only an example."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from posixpath import basename, dirname, normpath
from typing import NamedTuple
from urllib.parse import quote, unquote

from total_recall_hook.agents.inventory import TRAILING_MARKS
from total_recall_hook.agents.kinds import is_markdown
from total_recall_hook.checks.certainty import Rename
from total_recall_hook.checks.dead_reference.history import Removal
from total_recall_hook.checks.dead_reference.page import DeadReference, Page, respell
from total_recall_hook.checks.finding import Edit
from total_recall_hook.checks.wording import ReferenceContext, is_placeholder
from total_recall_hook.errors import BadFileError
from total_recall_hook.files import join_within
from total_recall_hook.git.repo import GitError
from total_recall_hook.markdown.document import Document
from total_recall_hook.markdown.links import Link, Links, letters, possible_anchors, possible_links
from total_recall_hook.markdown.mentions import is_file_name
from total_recall_hook.snapshots.tree import VENDORED

_URL = re.compile(r"[a-z][a-z\d+.-]*+:(?!\d)|//|~|www\.|[\w.-]+?\.(?:com|org|net|io|dev|ai)(?:/|$)", re.I)
_PATH = re.compile(r"[^#?]*?(?=(?::\d++){0,2}(?:-\d++)?(?:[#?]|$))")
_NO_HEADING = re.compile(r"l?\d++(?:c\d++)?(?:-l?\d++(?:c\d++)?)?|top|readme|fn.*|[:/!].*|.*=.*", re.I)
"""Fragments that name something else, such as a line or a footnote."""
_AT_WORD = re.compile(r"@([^\s#]{1,500}+)")
_ESCAPE = re.compile(r"\\([^\w\s])")
_BUILD_FOLDERS = VENDORED | {"dist", "build", "target", "out", "coverage", "generated", "tmp"}
_LONGEST_TARGET = 500
_MOST_NEVER_EXISTED = 20
"""Pasted documentation has hundreds of links that never worked here. More than this make one finding."""


class _FileLink(NamedTuple):
    link: Link
    written: str
    """The part of the target that names a file."""
    path: str
    """The same, decoded."""
    candidates: dict[str, str]
    """The paths that it can mean, as `Page.resolve` gives them."""


def dead_links(page: Page) -> list[DeadReference]:
    found = []
    for link in possible_links(page.document):
        if len(link.target) > _LONGEST_TARGET or _URL.match(link.target):
            continue
        match = _PATH.match(link.target)
        written = match[0] if match else ""
        path = unquote(_ESCAPE.sub(r"\1", written))
        candidates = page.resolve(path) if path else {page.document.path: ""}
        file = next(filter(page.files.has, candidates), None)
        if file is None:
            dead = _dead_link(page, _FileLink(link, written, path, candidates))
        else:
            dead = _dead_anchor(page, link, path, file)
        if dead:
            found.append(dead)
    foreign = [dead for dead in found if dead.never_existed]
    if len(foreign) <= _MOST_NEVER_EXISTED:
        return found
    more = f"So do {len(foreign) - 1:,} more, as if this text was copied from another project."
    first = replace(foreign[0], problem=f"{foreign[0].problem} {more}")
    return [first, *(dead for dead in found if not dead.never_existed)]


def dead_imports(page: Page) -> Iterator[DeadReference]:
    if not _may_lack_import(page):
        return
    for found in page.view.loading.imports(page.document.path):
        path = _ESCAPE.sub(r"\1", found.target).replace("\\ ", " ")
        if len(path) <= _LONGEST_TARGET and not page.files.has(found.path):  # The agent looks nowhere else.
            link = Link(found.line, found.column, found.target, is_import=True)
            candidates = {found.path: page.folder} | page.resolve(path)
            if dead := _dead_link(page, _FileLink(link, found.target, path, candidates)):
                yield dead


def _may_lack_import(page: Page) -> bool:
    """Return False, to spare parsing, if all `@words` exist or are people, decorators and variables."""
    for word in {word.rstrip(TRAILING_MARKS) for word in _AT_WORD.findall(page.document.text)}:
        beside = join_within(page.folder, word)
        if beside is None or page.files.has(beside):
            continue
        if "/" in word or "\\" in word or is_markdown(word) or page.history.ending_in(word):
            return True
    return "[[" in page.document.text


def _dead_anchor(page: Page, link: Link, path: str, file: str) -> DeadReference | None:
    fragment = unquote(link.target.partition("#")[2])
    key = f"{path and normpath(path)}#{fragment.lower()}"
    real = page.files.real(file)
    if not fragment or not real or not page.wants(key) or (path and not is_markdown(real)):
        return None
    if is_placeholder(fragment) or _NO_HEADING.fullmatch(fragment) or not _lacks_anchor(page, real, fragment):
        return None
    context = page.contexts.at(link.line, link.column, len(link.target))
    if context is None or context.role != "prose" or context.says_gone() or context.is_example():
        return None
    if page.is_installed or (not path and page.document.lines[link.line - 1].startswith(">")):
        return None  # A quotation keeps the anchors of its source.
    where = f"`{real}`" if path else "this file"
    return DeadReference(link.line, key, f"`{link.target}` names no heading of {where}.")


def _lacks_anchor(page: Page, path: str, fragment: str) -> bool:
    """Return whether a file can be read, and lacks an anchor in the spelling of every renderer."""
    name = letters(fragment.removeprefix("user-content-"))
    try:
        document = page.view.texts.one(path)
        return bool(document and name not in _quick_anchors(document) and name not in _anchors(document))
    except (BadFileError, GitError):
        return False


@lru_cache(maxsize=1024)
def _quick_anchors(document: Document) -> set[str]:
    return set(map(letters, possible_anchors(document)))


@lru_cache(maxsize=1024)
def _anchors(document: Document) -> set[str]:
    return set(map(letters, Links(document).anchors()))


def _dead_link(page: Page, target: _FileLink) -> DeadReference | None:
    link, key = target.link, normpath(target.path)
    if not page.wants(key) or "\0" in key:
        return None
    removal = page.history.removal(*(path for path in target.candidates if not page.files.has(path)))
    if not removal and not is_file_name(basename(key)) and not link.target.endswith("/"):
        return None  # It is a page of a site, a package or a person.
    context = page.contexts.at(link.line, link.column, len(link.target))
    if context is None or (context.role != "prose" and not link.is_import) or context.says_gone():
        return None
    if removal:
        return _removed(page, target, context, removal)
    return _broken_by_own_move(page, target) or _never_existed(page, target, context)


def _removed(
    page: Page, target: _FileLink, context: ReferenceContext, removal: Removal
) -> DeadReference | None:
    link, key, (old, step) = target.link, normpath(target.path), removal
    if page.is_excused(context, step, link.line):
        return None
    if context.is_doubtful() and not page.had_text(step, target.written):
        return None
    new = page.history.destination(removal)
    if new is None:
        problem = f"`{link.target}` {page.history.describe_loss(removal)}."
        return DeadReference(link.line, key, problem, (old,))
    spelled = respell(target.path, target.candidates[old], new)
    if page.tells_of_move(step, target.written, spelled, link.line):
        return None
    rename = Rename(old, new, page.was_true(step, target.written, spelled), wording=_wording(page, link))
    problem = f"`{link.target}` {step.describe('moved', spelled)}."
    return DeadReference(link.line, key, problem, (old,), _edit(page, target, spelled), rename)


def _broken_by_own_move(page: Page, target: _FileLink) -> DeadReference | None:
    """Report a link that worked from the folder where its file used to be."""
    link = target.link
    for former, step in page.history.former_names(page.document.path):
        meant = join_within(dirname(former), target.path)
        if meant is None or not page.had_text(step, target.written):
            continue
        removal = page.history.removal(meant)
        new = meant if page.files.has(meant) else removal and page.history.destination(removal)
        if new:
            spelled, moved = respell(target.path, page.folder, new), step.describe("moved")
            problem = f"`{link.target}` is now `{spelled}`: this file {moved} from `{former}`."
            rename = Rename(meant, new, was_true=True, wording="" if new == meant else _wording(page, link))
            edit = _edit(page, target, spelled)
            return DeadReference(link.line, normpath(target.path), problem, (new,), edit, rename)
    return None


def _never_existed(page: Page, target: _FileLink, context: ReferenceContext) -> DeadReference | None:
    link, key, paths = target.link, normpath(target.path), tuple(target.candidates)
    # An import on a line of its own is meant, whatever the words around it.
    stands_alone = link.is_import and len(page.document.lines[link.line - 1].lstrip("-* ").split()) == 1
    is_planned = context.may_be_planned() or (context.is_in_task() and not is_markdown(key))
    if (is_planned or context.is_example()) and not stands_alone:
        return None
    if (
        is_placeholder(target.path, surely=stands_alone)
        or page.is_installed
        or not _names_project_file(page, target)
    ):
        return None
    if meant := next(filter(page.files.has, paths), None):
        problem = f"The import `{link.target}` loads nothing, as it is read from this file's folder."
        problem += f" Write `{respell(target.path, page.folder, meant)}`."
        return DeadReference(link.line, key, problem, paths[:1], cause="imports start at their file's folder")
    kind = "import" if link.is_import else "link"
    lacking = f"no `{paths[0]}`" if paths[0] != key and target.path.startswith(".") else "no such file"
    problem = f"The {kind} `{link.target}` leads nowhere: the project has {lacking}."
    return DeadReference(link.line, key, problem, paths, never_existed=not link.is_import)


def _names_project_file(page: Page, target: _FileLink) -> bool:
    """Return whether a link can only be meant for a file of this project, though git never had one there."""
    link, path = target.link, target.path
    if join_within(page.folder, path.lstrip("/")) is None:
        return False
    if path.startswith("/") and not (is_file_name(basename(path)) and page.exists(path.split("/")[1])):
        return False  # It may be an address on the project's site, or a path on someone's machine.
    if not _BUILD_FOLDERS.isdisjoint(path.split("/")[:-1]) or path.endswith((".html", ".htm")):
        return False
    is_at_word = link.is_import and _follows(page, link, "@")
    if not is_at_word or is_markdown(path) or path.startswith(("./", "../")):
        return True
    first, _, rest = path.partition("/")
    return is_file_name(basename(rest)) and page.exists(first)


def _wording(page: Page, link: Link) -> str | None:
    """Return what is said of a link, in any language. An import loads its file whatever is said."""
    if link.is_import:
        return ""
    return page.contexts.wording(link.line, link.column, len(link.target), any_language=True)


def _edit(page: Page, target: _FileLink, new: str) -> Edit | None:
    """Return the edit that points a link at a new path, or None if its syntax cannot hold that path."""
    link = target.link
    if link.is_import:
        if not re.fullmatch(r"[\w./@+-]+", new):
            return None
    elif "%" in target.written:
        new = quote(new, errors="surrogateescape")
    else:
        unsafe = r"[%#?<>\"'\\\n]" if _follows(page, link, "<") else r"[%#?<>\"'\\\s()]"
        new = re.sub(unsafe, lambda character: quote(character[0]), new)
    return Edit(link.line, link.column, target.written, new)


def _follows(page: Page, link: Link, mark: str) -> bool:
    return page.document.lines[link.line - 1].endswith(mark, 0, link.column)
