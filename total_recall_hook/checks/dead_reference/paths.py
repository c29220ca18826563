"""Dead paths in prose, code spans, commands and drawings of trees. Only history can prove one dead."""

import re
from collections import Counter
from collections.abc import Iterator
from posixpath import basename, join, normpath, splitext

from total_recall_hook.checks.certainty import Rename
from total_recall_hook.checks.dead_reference.context import ReferenceContext, is_placeholder
from total_recall_hook.checks.dead_reference.history import Removal
from total_recall_hook.checks.dead_reference.page import DeadReference, Page, respell
from total_recall_hook.checks.finding import Edit
from total_recall_hook.config.settings import Kind
from total_recall_hook.markdown.mentions import Mention, is_file_name, mentions
from total_recall_hook.snapshots.tree import VENDORED

_DATA_FOLDER = re.compile(
    r"[._]*(?:fixtures?|test[-_]?data|data|snapshots|examples?|samples?|deprecated|archived?)_*"
)
_WILDCARD = re.compile(r"[{}<>*$]")
_LABEL_END = re.compile(r"[^\[\]]{0,40}\][(\[]")


def dead_paths(page: Page, *, unproven_too: bool) -> Iterator[DeadReference]:
    """Yield a file's dead paths. With `unproven_too`, look at every path, to set `page.lacks_proof`."""
    found = mentions(page.document, None if unproven_too else page.history.names_in(page.document.text))
    covered = (0, 0)
    dead_branches: set[tuple[str, ...]] = set()
    for mention in sorted(found, key=lambda m: (m.line, m.column, -len(m.target))):
        if (mention.line, mention.column) < covered:
            continue
        if mention.parents is not None:
            if mention.parents in dead_branches:  # The finding for its folder says it all.
                dead_branches.add((*mention.parents, mention.target))
            elif dead := _dead_branch(page, mention):
                dead_branches.add((*mention.parents, mention.target))
                yield dead
            continue
        if mention.target.startswith("@") and is_file_name(basename(mention.target)):
            mention = Mention(mention.line, mention.column + 1, mention.target[1:])
        candidates = page.resolve(mention.target)
        if any(map(page.files.has, candidates)):
            covered = (mention.line, mention.end)
        elif dead := _dead_path(page, mention, candidates):
            covered = (mention.line, mention.end)
            yield dead


def _dead_path(page: Page, mention: Mention, candidates: dict[str, str]) -> DeadReference | None:
    target, key = mention.target, normpath(mention.target)
    tail = key.lstrip("/")
    if not candidates or not page.wants(key):
        return None
    namesakes = page.files.ending_in(tail)
    if namesakes and "/" not in tail:
        return None
    exact = page.history.removal(*candidates)
    removals = [exact] if exact else []
    if not (exact or namesakes or target.startswith("/")):
        removals = _removals_by_tail(page, tail)
    if not removals:
        is_path = "/" in target and (target.endswith("/") or is_file_name(basename(target)))
        page.lacks_proof |= is_path and not namesakes and not is_placeholder(target)
        return None
    removal = removals[0]
    if _means_namesake(page, removal, target, namesakes):
        return None
    context = page.contexts.at(mention.line, mention.column, len(target))
    if context is None or page.is_excused(context, removal.step, mention.line):
        return None
    if not _is_meant(page, mention, context, removals, bool(exact)):
        return None

    subject = f"`{target}`"
    if not exact and removal.path != tail and len(removals) == 1:
        subject += f" (`{removal.path}`)"
    paths = (removal.path, *(path for path, base in candidates.items() if base in ("", page.governed)))
    is_label = bool(_LABEL_END.match(page.document.lines[mention.line - 1], mention.end))
    new = page.history.destination(removal) if len(removals) == 1 else None
    if new is None:
        problem = f"{subject} {page.history.describe_loss(removal)}."
        return DeadReference(mention.line, key, problem, paths, is_label=is_label)

    base = candidates[removal.path] if exact else removal.path.removesuffix(tail).rstrip("/")
    spelled = respell(target, base, new)
    leaves_base = spelled.startswith("../") and not target.startswith(("./", "../"))
    if leaves_base:
        spelled = respell(target, "", new)
    if any(page.tells_of_move(removal.step, target, name, mention.line) for name in (spelled, new)):
        return None
    gone = (other.path for other in page.history.ending_in(tail) if page.history.destination(other) != new)
    others = {*namesakes, *gone} - {new}
    is_unclear = (bool(others) or leaves_base) and not is_label  # A link's target says which is meant.
    edit = Edit(mention.line, mention.column, target, spelled)
    rename = Rename(
        removal.path,
        new,
        was_true=page.was_true(removal.step, target, spelled),
        is_ambiguous=is_unclear or not _fits(page, context, edit, removal.path, new),
        wording=page.contexts.wording(mention.line, mention.column, len(target), any_language=is_label),
    )
    problem = f"{subject} {removal.step.describe('moved', spelled)}."
    return DeadReference(mention.line, key, problem, paths, edit, rename, is_label)


def _fits(page: Page, context: ReferenceContext, edit: Edit, old: str, new: str) -> bool:
    """Return whether the new name works in the place of the old one, with no quotes and no other command."""
    is_argument = context.role == "fence" or context.opening
    if is_argument and splitext(old)[1] != splitext(new)[1]:
        return False  # `node a.js` cannot simply run `a.ts`.
    is_whole_span = page.document.lines[edit.line - 1].endswith("`", 0, edit.column) and not context.opening
    return bool(re.fullmatch(r"[^`\n]+" if is_whole_span else r"[\w./@+\[\]()-]+", edit.new))


def _removals_by_tail(page: Page, tail: str) -> list[Removal]:
    """Return the removed paths that end in `tail`, other than those of another package or of test data."""
    within = f"{page.governed}/".lstrip("/")
    removals = []
    for removal in page.history.ending_in(tail):
        folders = removal.path.removeprefix(within).removesuffix(tail).split("/")
        is_data = not VENDORED.isdisjoint(folders) or any(map(_DATA_FOLDER.fullmatch, folders))
        if removal.path.startswith(within) and not is_data:
            removals.append(removal)
    per_step = Counter(removal.step for removal in removals)
    if "/" not in tail and max(per_step.values(), default=0) > 2:
        return []  # A name that many files had is a convention.
    return removals


def _means_namesake(page: Page, removal: Removal, target: str, namesakes: list[str]) -> bool:
    """Return whether the author may mean an existing path that ends like the removed one."""
    if not namesakes:
        return False
    if any(path in namesakes for path in page.resolve(target)):
        return True
    within = f"{page.governed}/"
    if not removal.path.startswith(within) and any(path.startswith(within) for path in namesakes):
        return True
    return not page.had_text(removal.step, target)


def _is_meant(
    page: Page, mention: Mention, context: ReferenceContext, removals: list[Removal], is_exact: bool
) -> bool:
    """Return whether a text means the removed path. A vague one must have been true when it was written."""
    target, (path, step) = mention.target, removals[0]
    is_file, is_nested = is_file_name(basename(target)), "/" in normpath(target).strip("/")
    is_span, is_sample = context.role == "span", context.is_sample_code()
    if not is_exact:
        if is_sample or _WILDCARD.search(target) or not (is_nested or (is_file and is_span)):
            return False
        if is_file and path not in step.removed:
            return False  # A folder called `example.sh` does not make a path of the word.
    if context.role == "prose" and not (is_file or target.endswith("/") or target.count("/") > 1):
        return False
    if is_sample or context.is_example():
        return is_nested and page.had_line(step, mention.line)
    if context.is_doubtful():
        return page.had_line(step, mention.line)
    if page.document.kind is Kind.SKILL:  # Many are written for any project.
        return (is_nested or is_span) and page.had_text(step, target)
    is_plain = is_exact or (is_span and is_file and len(removals) == 1)
    return (is_nested and is_plain and not target.startswith("/")) or page.had_text(step, target)


def _dead_branch(page: Page, mention: Mention) -> DeadReference | None:
    """Check an entry in a drawing of a tree, whose top line may be a folder or the name of the project."""
    root, *parents = (name.strip("/") or "." for name in mention.parents or ())
    below = join(*parents, mention.target)
    whole = join(root, below)
    key, candidates = normpath(whole), list(page.resolve(whole))
    if not page.wants(key) or any(map(page.files.has, candidates)):
        return None
    if not page.exists(root):
        if page.exists(below) or page.history.removal(*page.resolve(root)):
            return None  # If the root was removed, the top line has the finding.
        candidates += page.resolve(below)
    removal = page.history.removal(*candidates)
    if not removal or _means_namesake(page, removal, whole, page.files.ending_in(key)):
        return None
    context = page.contexts.at(mention.line, mention.column, len(mention.target))
    if context is None or context.role != "fence" or page.is_excused(context, removal.step, mention.line):
        return None
    if not page.had_text(removal.step, mention.target):
        return None
    new = page.history.destination(removal)
    fate = removal.step.describe("moved", new) if new else page.history.describe_loss(removal)
    where = "" if removal.path == normpath(mention.target) else f" (`{removal.path}`)"
    return DeadReference(mention.line, key, f"`{mention.target}`{where} {fate}.", (removal.path,))
