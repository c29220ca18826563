"""Find the claims that were true while their lines stood, and are no longer."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from functools import cache, partial

from total_recall_hook.checks.drift.claim import Claim
from total_recall_hook.checks.drift.evidence import earlier_files, losses, unsupported
from total_recall_hook.checks.drift.findings import findings_in, says
from total_recall_hook.checks.drift.mentions import Mention, MentionFinder, Packages, is_generic
from total_recall_hook.checks.drift.names import Symbol
from total_recall_hook.checks.drift.successors import fate_of
from total_recall_hook.checks.drift.values import Reach, Version
from total_recall_hook.checks.finding import Finding
from total_recall_hook.checks.lost_names import lost_names
from total_recall_hook.checks.view import View
from total_recall_hook.codebase import roles, timeline
from total_recall_hook.codebase.code import Blobs, Code
from total_recall_hook.codebase.syntax import is_compound
from total_recall_hook.codebase.timeline import Interval
from total_recall_hook.errors import BadFileError
from total_recall_hook.git.history import SHALLOW_NOTICE, read_text
from total_recall_hook.markdown.document import Document
from total_recall_hook.terminal import tell_once

_PARTIAL_NOTICE = (
    "This clone lacks the content of some files, so some dead names and stale values may go unreported. "
    "A full clone shows them."
)

_Mentions = dict[Document, list[Mention]]


def find(view: View) -> Iterator[Finding]:
    """Yield what the view's change caused, and all that history shows in the files that are read in full."""
    repo, change, documents = view.repo, view.change, view.checked_texts.values()
    if not (repo and documents):
        return
    code = Code(Blobs(repo), repo.entries, {}) if view.committing else Code.on_disk(repo, view.tree)
    in_full = {d for d in documents if not change or (not view.committing and d.path in change.changed)}
    actor = "this commit" if view.committing else "this branch"
    current = [timeline.up_to_present(code, p, change.paths, actor) for p in change.parents] if change else []
    past = timeline.history(code, {*view.loading.instructions, *view.checked_texts}) if in_full else []
    if in_full and repo.is_shallow:
        tell_once(SHALLOW_NOTICE)
    if not past and not any(edit.before for interval in current for edit in interval.edits):
        _tell_if_partial(view, code, ())
        return
    mentions = _mentions(view, _packages(code, [*current, *past]))

    # A change is small, so it is searched first. History is large, so it is searched for what is missing.
    caused = losses(code.blobs, current, _claims(mentions, documents))
    standing = _claims(mentions, in_full)
    remains = unsupported(code, standing | caused.keys())
    older = losses(code.blobs, past, (standing & remains.keys()) - caused.keys())
    _tell_if_partial(view, code, remains)

    lost = {claim: loss for claim, loss in (older | caused).items() if claim in remains}
    fates = {c: fate for c, loss in lost.items() if (fate := fate_of(code, c, loss, remains[c]))}
    if fates and len(current) > 1:
        for side in current:
            _drop_untrue_at(view, code, side.start, mentions, fates)
    for document, own in mentions.items():
        wanted = fates.keys() if document in in_full else fates.keys() & caused.keys()
        dead = {mention: fates[mention.claim] for mention in own if mention.claim in wanted}
        with suppress(BadFileError):  # `unreadable` reports a file that is past the parser's limits.
            text_at = cache(partial(_text_at, view, document))
            yield from findings_in(document, view.loading.folder(document.path), dead, text_at)


def _packages(code: Code, intervals: Sequence[Interval]) -> Packages:
    edits = (edit for interval in intervals for edit in interval.edits if roles.has_packages(edit.path))
    files = list(earlier_files(code.blobs, edits))
    manifests = filter(roles.has_packages, code.paths) if files else ()
    folders = {path.lower().split("/")[-2] for path in manifests if "/" in path}
    return Packages({name for file in files for name in file.packages}, folders)


def _mentions(view: View, packages: Packages) -> _Mentions:
    names = lost_names(view.change, view.discovery) if view.change and view.committing else None
    found: _Mentions = {}
    for path, document in view.checked_texts.items():
        finder = MentionFinder(view.loading.folder(path), packages, is_generic=is_generic(document))
        numbers = range(1, len(document.lines) + 1) if names is None else sorted(document.lines_with(names))
        found[document] = [m for n in numbers for m in finder.in_line(n, document.lines[n - 1])]
    return found


def _claims(mentions: _Mentions, documents: Collection[Document]) -> set[Claim]:
    return {mention.claim for document in documents for mention in mentions[document]}


def _drop_untrue_at(
    view: View, code: Code, side: str, mentions: _Mentions, claims: Collection[Claim]
) -> None:
    """Drop the mentions that were already untrue on one side of a merge."""
    untrue = unsupported(Code.at(code.blobs, side), claims)
    for document, own in mentions.items():
        if any(mention.claim in untrue for mention in own):
            text = _text_at(view, document, side)
            own[:] = [m for m in own if not (m.claim in untrue and says(text, m, m.text))]


def _text_at(view: View, document: Document, commit: str) -> str:
    """Return what a file said at a commit, under any of its names, or "" if the clone cannot tell."""
    assert view.repo
    renamed = view.change.renamed if view.change else {}
    names = dict.fromkeys((*view.discovery.names(document.path), renamed.get(document.path, document.path)))
    return read_text(view.repo, [(commit, name) for name in names], is_converted=document.converted)


def _tell_if_partial(view: View, code: Code, missing: Collection[Claim]) -> None:
    """Say if the clone lacks some code. A commit is told only if it removes a mentioned name."""
    if view.committing:
        matters = any(map(_may_have_been_true, missing)) and code.is_partial
    else:
        matters = bool(code.blobs.lacking)
    if matters:
        tell_once(_PARTIAL_NOTICE)


def _may_have_been_true(claim: Claim) -> bool:
    """Return whether a claim that the code does not bear out looks like a fault. Most are plain words."""
    if isinstance(claim, Version):
        return claim.reach is Reach.IMAGES
    return type(claim) is Symbol and is_compound(claim.name)
