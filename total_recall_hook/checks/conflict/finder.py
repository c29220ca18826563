"""One finding for each thing that a project says two ways."""

from collections.abc import Iterator, Sequence

from total_recall_hook.checks.conflict.claim import KINDS
from total_recall_hook.checks.conflict.excerpt import excerpt
from total_recall_hook.checks.conflict.ledger import Held, Ledger
from total_recall_hook.checks.conflict.pairs import Pair, pairs, statement
from total_recall_hook.checks.conflict.past import Past
from total_recall_hook.checks.finding import Finding, Place, Severity
from total_recall_hook.checks.sides import joint_key
from total_recall_hook.checks.view import View
from total_recall_hook.documents.document import Document

_PATIENCE = 0.08
_LONGEST_QUOTE = 100
_MOST_RELATED = 10


def conflicts(view: View) -> Iterator[Finding]:
    told: set[frozenset[tuple[str, int]]] = set()
    found = _changed(view) if view.change else _all(view)
    for group, is_new in sorted(found, key=lambda each: KINDS.index(each[0][0][0].claim.kind)):
        places = {frozenset((held.document.path, held.number) for held in pair) for pair in group}
        if not places <= told:
            told |= places
            yield _finding(view, group, is_new=is_new)


def _all(view: View) -> Iterator[tuple[list[Pair], bool]]:
    for held in Ledger(view).by_key(_documents(view)).values():
        if len(held) > 1 and (group := sorted(pairs(view, held), key=_position)):
            group.sort(key=lambda pair: not view.wants(pair[0].document.path))
            yield group, False


def _changed(view: View) -> Iterator[tuple[list[Pair], bool]]:
    """Those with a side in a changed or merged file, and whether the change brought them about."""
    changed = view.change.changed | view.change.merged if view.change else ()
    ledger, documents = Ledger(view), _documents(view)
    edited = [document for document in documents if document.path in changed]
    for parent in view.before if edited else ():
        ledger.learn(parent.texts.get(view.name_in(parent, document.path) for document in edited).values())
    own = ledger.by_key(edited)
    if not own:
        return
    if view.committing:
        clues = {
            word for held in own.values() for word in (*held[0].claim.topic, *held[0].claim.slot.split())
        }
        documents = ledger.at_hand(documents, clues, _PATIENCE)
    unread = {d.digest for d in _documents(view)} - {d.digest for d in documents}
    every = ledger.by_key(documents, own)
    groups = {key: group for key, held in every.items() if (group := list(pairs(view, held, changed)))}
    pasts = [
        Past(view, before, ledger, [d for d in _documents(before) if d.digest not in unread], groups)
        for before in (view.before if groups else ())
    ]
    for group in groups.values():
        group.sort(key=lambda pair: (sum(past.had(pair[0]) for past in pasts), _position(pair)))
        if new := [pair for pair in group[:_MOST_RELATED] if not any(past.stood(pair) for past in pasts)]:
            yield sorted(new, key=lambda pair: _is_merged(view, pair)), True
        elif not view.committing:
            yield group, False


def _is_merged(view: View, pair: Pair) -> bool:
    """What a merge takes whole from a parent cannot stop the commit."""
    return view.change is not None and pair[0].document.path in view.change.merged


def _documents(view: View) -> list[Document]:
    """With skills, which can only be at odds with themselves."""
    entries = view.loading.inventory.by_path
    return [
        document
        for path, document in view.loading.instructions.items()
        if not any(entry.is_specimen for entry in entries.get(path, ()))
    ]


def _position(pair: Pair) -> tuple[str, int]:
    return pair[0].document.path, pair[0].number


def _finding(view: View, group: Sequence[Pair], *, is_new: bool) -> Finding:
    first, *others = dict.fromkeys(_place(view, held) for pair in group for held in pair)
    where = f"line {others[0].line}" if others[0].path == first.path else f"{others[0].path}:{others[0].line}"
    return Finding(
        "conflict",
        Severity.WARNING,
        first.path,
        f"S{first.message[1:]}, but {where} {others[0].message}.",
        "Keep one, or say when each applies.",
        line=first.line,
        last_line=first.last_line,
        related=tuple(others[:_MOST_RELATED]),
        key=joint_key(held.claim.side for pair in group for held in pair),
        advisory=_is_merged(view, group[0]),
        worsened=is_new,
    )


def _place(view: View, held: Held) -> Place:
    said = statement(view, held)
    quote = excerpt(said.text.rstrip("."), held.claim.value, _LONGEST_QUOTE)
    return Place(held.document.path, f'says "{quote}"', said.line, said.last_line)
