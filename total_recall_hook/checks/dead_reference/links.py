"""Links and imports. One that does not resolve is dead, unless it is only an example of one."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from urllib.parse import quote, unquote

from total_recall_hook.agents.kinds import is_markdown
from total_recall_hook.checks.certainty import Rename
from total_recall_hook.checks.dead_reference import cues
from total_recall_hook.checks.dead_reference.anchors import Anchors
from total_recall_hook.checks.dead_reference.page import Dead, Page, key_of, respelled
from total_recall_hook.checks.dead_reference.places import join
from total_recall_hook.checks.finding import Edit
from total_recall_hook.markdown.links import Link, possible_links
from total_recall_hook.markdown.mentions import is_file_name
from total_recall_hook.snapshots.tree import VENDORED

_ELSEWHERE = re.compile(
    r"[a-z][a-z\d+.-]*+:(?!\d)|//|~|www\.|[\w.-]+?\.(?:com|org|net|io|dev|ai)(?:/|$)", re.I
)
_PATH = re.compile(r"[^#?]*?(?=(?::\d++){0,2}(?:-\d++)?(?:[#?]|$))")
_AT_WORD = re.compile(r"@([^\s#]{1,500}+)")
_ESCAPE = re.compile(r"\\([^\w\s])")
_BUILT = VENDORED | {"dist", "build", "target", "out", "coverage", "generated", "tmp"}
_LONGEST = 500
_MOST_FOREIGN = 20


@dataclass(frozen=True)
class _Pointer:
    link: Link
    written: str
    """The part of the target that names a file."""
    path: str
    """The same, decoded."""
    readings: dict[str, str]


def dead_links(page: Page, anchors: Anchors) -> list[Dead]:
    """Pasted documentation has hundreds of links that never worked here. One finding says that."""
    deads = list(_dead_links(page, anchors))
    foreign = [dead for dead in deads if dead.never_was]
    if len(foreign) <= _MOST_FOREIGN:
        return deads
    more = f"So do {len(foreign) - 1:,} more, as if this text was copied from another project."
    first = replace(foreign[0], problem=f"{foreign[0].problem} {more}")
    return [first, *(dead for dead in deads if not dead.never_was)]


def _dead_links(page: Page, anchors: Anchors) -> Iterator[Dead]:
    for link in possible_links(page.document):
        if len(link.target) > _LONGEST or _ELSEWHERE.match(link.target):
            continue
        written = match[0] if (match := _PATH.match(link.target)) else ""
        path = unquote(_ESCAPE.sub(r"\1", written))
        readings = page.readings(path) if path else {page.document.path: ""}
        found = [reading for reading in readings if page.places.has(reading)]
        if found:
            dead = _dead_anchor(page, link, path, found[0], anchors)
        else:
            dead = _dead(page, _Pointer(link, written, path, readings))
        if dead:
            yield dead


def dead_imports(page: Page) -> Iterator[Dead]:
    for found in page.view.loading.imports(page.document.path) if _may_lack_import(page) else ():
        path = _ESCAPE.sub(r"\1", found.target).replace("\\ ", " ")
        readings = page.readings(path)
        readings = {found.path: readings.get(found.path, page.folder), **readings}
        if len(path) <= _LONGEST and not page.places.has(found.path):  # The agent looks nowhere else.
            link = Link(found.line, found.column, found.target, is_import=True)
            if dead := _dead(page, _Pointer(link, found.target, path, readings)):
                yield dead


def _may_lack_import(page: Page) -> bool:
    """Spares parsing a file whose `@words` are all there, or are people, decorators and variables."""
    for word in {word.rstrip(".,;:!?)*_") for word in _AT_WORD.findall(page.document.text)}:
        may_be_file = "/" in word or "\\" in word or is_markdown(word)
        beside = join(page.folder, word)
        if (
            beside is not None
            and not page.places.has(beside)
            and (may_be_file or page.history.ending_in(word))
        ):
            return True
    return "[[" in page.document.text


def _dead_anchor(page: Page, link: Link, path: str, file: str, anchors: Anchors) -> Dead | None:
    fragment = unquote(link.target.partition("#")[2])
    key = f"{path and key_of(path)}#{fragment.lower()}"
    real = page.places.real(file)
    if not fragment or not real or not page.wants(key) or (path and not is_markdown(real)):
        return None
    if cues.is_placeholder(fragment) or not anchors.lacks(real, fragment):
        return None
    around = page.around(link.line, link.column, len(link.target))
    if (
        around is None
        or around.role != "prose"
        or cues.is_excused(around, lambda: True)
        or cues.is_example(around)
    ):
        return None
    return Dead(
        link.line, key, f"`{link.target}` names no heading of {f'`{real}`' if path else 'this file'}."
    )


def _dead(page: Page, pointer: _Pointer) -> Dead | None:
    link, key = pointer.link, key_of(pointer.path)
    if not page.wants(key) or "\0" in key:
        return None
    absent = (path for path in pointer.readings if not page.places.has(path))
    removal = next(filter(None, map(page.history.removal, absent)), None)
    if not removal and not is_file_name(posixpath.basename(key)) and not link.target.endswith("/"):
        return None  # A page of a site, a package or a person.
    around = page.around(link.line, link.column, len(link.target))
    if around is None or (around.role != "prose" and not link.is_import):
        return None
    if cues.is_excused(around, lambda: not removal or page.stood_before(removal.step, link.line)):
        return None
    if removal:
        if cues.is_doubtful(around) and not page.named_before(removal.step, pointer.written):
            return None
        new = page.history.destination(removal)
        if new is None:
            return Dead(
                link.line, key, f"`{link.target}` {page.history.tells_end(removal)}.", (removal.path,)
            )
        spelled = respelled(pointer.path, pointer.readings[removal.path], new)
        if page.tells_of_move(removal.step, spelled, pointer.written, link.line):
            return None
        was_true = page.was_true(removal.step, spelled, pointer.written)
        rename = Rename(removal.path, new, was_true, wording=_wording(page, link))
        problem = f"`{link.target}` {removal.step.tells('moved', spelled)}."
        return Dead(link.line, key, problem, (removal.path,), _edit(page, pointer, spelled), rename)
    if dead := _left_behind(page, pointer):
        return dead
    is_doubtful = cues.is_example(around) or cues.may_be_made(around)
    is_doubtful |= cues.is_a_task(around) and not is_markdown(key)
    if (is_doubtful and not _stands_alone(page, link)) or not _names_a_file(page, pointer):
        return None
    paths = tuple(pointer.readings)
    if meant := next(filter(page.places.has, paths), None):
        better = respelled(pointer.path, page.folder, meant)
        problem = f"The import `{link.target}` loads nothing, as it is read from this file's folder."
        problem += f" Write `{better}`."
        return Dead(link.line, key, problem, paths[:1])
    kind = "import" if link.is_import else "link"
    there = f"no `{paths[0]}`" if paths[0] != key and pointer.path.startswith(".") else "no such file"
    problem = f"The {kind} `{link.target}` leads nowhere: the project has {there}."
    return Dead(link.line, key, problem, paths, never_was=True)


def _stands_alone(page: Page, link: Link) -> bool:
    """An import on a line of its own is meant, whatever the words around it."""
    return link.is_import and len(page.document.lines[link.line - 1].lstrip("-* ").split()) == 1


def _left_behind(page: Page, pointer: _Pointer) -> Dead | None:
    """It led somewhere from where the file used to be."""
    link = pointer.link
    for former in page.history.former_names(page.document.path):
        meant = join(posixpath.dirname(former.path), pointer.path)
        if meant is None or not page.named_before(former.step, pointer.written):
            continue
        removal = page.history.removal(meant)
        new = meant if page.places.has(meant) else removal and page.history.destination(removal)
        if new:
            spelled = respelled(pointer.path, page.folder, new)
            moved = former.step.tells("moved")
            problem = f"`{link.target}` is now `{spelled}`: this file {moved} from `{former.path}`."
            rename = Rename(meant, new, was_true=True, wording="" if new == meant else _wording(page, link))
            edit = _edit(page, pointer, spelled)
            return Dead(link.line, key_of(pointer.path), problem, (new,), edit, rename)
    return None


def _wording(page: Page, link: Link) -> str | None:
    """An import loads its file whatever is said of it. A link is an invitation to read, in any language."""
    return "" if link.is_import else page.wording(link.line, link.column, len(link.target), any_language=True)


def _names_a_file(page: Page, pointer: _Pointer) -> bool:
    """Whether it can only be meant for a file of this project, though git never had one there."""
    path = pointer.path
    if path.startswith("/") or join(page.folder, path) is None:
        return False
    if cues.is_placeholder(path, surely=_stands_alone(page, pointer.link)):
        return False
    if not _BUILT.isdisjoint(path.split("/")[:-1]) or path.endswith((".html", ".htm")):
        return False
    is_word = (
        pointer.link.is_import and page.document.lines[pointer.link.line - 1][pointer.link.column - 1] == "@"
    )
    if not is_word or is_markdown(path) or path.startswith(("./", "../")):
        return True
    first, _, rest = path.partition("/")
    return is_file_name(posixpath.basename(rest)) and any(map(page.places.has, page.readings(first)))


def _edit(page: Page, pointer: _Pointer, spelled: str) -> Edit | None:
    link = pointer.link
    if link.is_import:
        spelled = spelled if re.fullmatch(r"[\w./@+-]+", spelled) else ""
    elif "%" in pointer.written:
        spelled = quote(spelled, errors="surrogateescape")
    else:
        in_brackets = page.document.lines[link.line - 1][link.column - 1 : link.column] == "<"
        unsafe = r"[%#?<>\"'\\\n]" if in_brackets else r"[%#?<>\"'\\\s()]"
        spelled = re.sub(unsafe, lambda character: quote(character[0]), spelled)
    return Edit(link.line, link.column, pointer.written, spelled) if spelled else None
