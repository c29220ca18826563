"""Find the claims that were true while their lines stood, and are no longer."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from functools import cache, partial

from total_recall_hook.checks.drift.claim import Claim, Support
from total_recall_hook.checks.drift.evidence import Loss, earlier_files, losses, unsupported
from total_recall_hook.checks.drift.findings import Fate, findings_in, says
from total_recall_hook.checks.drift.mentions import Mention, MentionFinder
from total_recall_hook.checks.drift.names import Symbol
from total_recall_hook.checks.drift.successors import new_name, new_value
from total_recall_hook.checks.drift.values import Reach, Value, Version
from total_recall_hook.checks.finding import Finding
from total_recall_hook.checks.lost_names import lost_names
from total_recall_hook.checks.view import View
from total_recall_hook.codebase import roles, timeline
from total_recall_hook.codebase.code import Code
from total_recall_hook.codebase.syntax import is_compound
from total_recall_hook.codebase.timeline import Interval
from total_recall_hook.config.settings import Kind
from total_recall_hook.errors import BadFileError
from total_recall_hook.git.filters import checked_out
from total_recall_hook.git.history import SHALLOW_NOTICE, read_files
from total_recall_hook.markdown.document import Document
from total_recall_hook.terminal import tell_once

_PARTIAL = (
    "This clone lacks the content of some files, so some dead names and stale values may go unreported. "
    "A full clone shows them."
)

_Mentions = dict[Document, list[Mention]]


def find(view: View) -> Iterator[Finding]:
    """Yield what the view's change caused, and all that history shows in the files that it does not cover."""
    repo, change, documents = view.repo, view.change, list(view.checked_texts.values())
    if not (repo and documents):
        return
    code = Code.staged(repo) if view.committing else Code.on_disk(repo, view.tree)
    in_full = {d for d in documents if not change or (not view.committing and d.path in change.changed)}
    actor = "this commit" if view.committing else "this branch"
    recent = timeline.of_change(code, change, actor) if change else []
    if not in_full and not any(edit.before for interval in recent for edit in interval.edits):
        return
    past = timeline.history(code, {*view.loading.instructions, *view.checked_texts}) if in_full else []
    mentions = _mentions(view, documents, code, [*recent, *past])

    # A change is small, so it is searched first. History is large, so it is searched for what is missing.
    caused = losses(code.blobs, recent, _claims(mentions, documents))
    standing = _claims(mentions, in_full)
    remains = unsupported(code, standing | caused.keys())
    older = losses(code.blobs, past, (standing & remains.keys()) - caused.keys())
    if any(map(_may_have_been_true, remains)):
        _tell_of_blind_spots(view, code)
    if change and len(change.parents) > 1:
        for parent in change.parents:
            _drop_untrue_at(
                view, Code.at(code.blobs, parent), parent, mentions, caused.keys() & remains.keys()
            )

    lost = {claim: loss for claim, loss in (older | caused).items() if claim in remains}
    fates = {
        claim: fate for claim, loss in lost.items() if (fate := _fate(code, claim, loss, remains[claim]))
    }
    for document, own in mentions.items():
        dead = {
            m: fates[m.claim] for m in own if m.claim in fates and (document in in_full or m.claim in caused)
        }
        with suppress(BadFileError):
            yield from findings_in(document, dead, cache(partial(_text_at, view, document)))


def _mentions(
    view: View, documents: Sequence[Document], code: Code, intervals: Sequence[Interval]
) -> _Mentions:
    edits = (edit for interval in intervals for edit in interval.edits if roles.has_packages(edit.path))
    files = list(earlier_files(code.blobs, edits))
    if not view.change:  # These show whether a clone without history may hide a stale version.
        files += code.read(list(filter(roles.has_packages, code.paths)))
    packages = {name for file in files for name in file.packages}
    names = lost_names(view.change, view.discovery) if view.change and view.committing else None
    found = {}
    for document in documents:
        finder = MentionFinder(
            view.loading.folder(document.path), packages, is_skill=document.kind is Kind.SKILL
        )
        numbers = range(1, len(document.lines) + 1) if names is None else sorted(document.lines_with(names))
        found[document] = [
            m for number in numbers for m in finder.in_line(number, document.lines[number - 1])
        ]
    return found


def _claims(mentions: _Mentions, documents: Collection[Document]) -> set[Claim]:
    return {mention.claim for document in documents for mention in mentions[document]}


def _drop_untrue_at(
    view: View, code: Code, commit: str, mentions: _Mentions, claims: Collection[Claim]
) -> None:
    """Drop the mentions that were already untrue on one side of a merge."""
    untrue = unsupported(code, claims)
    for document, own in mentions.items():
        if any(mention.claim in untrue for mention in own):
            text = _text_at(view, document, commit)
            own[:] = [m for m in own if not (m.claim in untrue and says(text, m, m.text))]


def _fate(code: Code, claim: Claim, loss: Loss, remains: Collection[Support]) -> Fate | None:
    """Return what became of a claim, or None if it may still be true."""
    if code.is_unreadable(loss.file.path):
        return None
    if isinstance(claim, Value):
        value = new_value(code, claim, loss)
        return Fate(loss, value) if value else None
    if Support.LEFTOVER in remains and loss.file.is_test:
        return None
    name = new_name(code, claim, loss)
    is_absence_proof = Support.ALIAS not in remains and not code.is_partial
    return Fate(loss, name) if is_absence_proof or (name and name.is_certain) else None


def _text_at(view: View, document: Document, commit: str) -> str:
    """Return what a file said at a commit, under any of its names, or "" if the clone cannot tell."""
    assert view.repo
    renamed = view.change.renamed if view.change else {}
    names = dict.fromkeys((*view.discovery.names(document.path), renamed.get(document.path, document.path)))
    if document.converted:
        contents = [checked_out(view.repo, f"{commit}:{name}", name) for name in names]
    else:
        contents = read_files(view.repo, [(commit, name) for name in names])
    return b"\n".join(filter(None, contents)).decode(errors="replace")


def _may_have_been_true(claim: Claim) -> bool:
    """Return whether it is worth saying that a missing claim was not looked up. Most are plain words."""
    if isinstance(claim, Version):
        return claim.reach is Reach.IMAGES
    return type(claim) is Symbol and is_compound(claim.name)


def _tell_of_blind_spots(view: View, code: Code) -> None:
    if not view.committing and code.blobs.repo.is_shallow:
        tell_once(SHALLOW_NOTICE)
    elif code.is_partial or (code.blobs.lacking and not view.committing):
        tell_once(_PARTIAL)
