"""What a change says for the first time, or once more: not what it moved, mended or put in other words."""

from collections import Counter
from collections.abc import Sequence
from itertools import compress

from total_recall_hook.agents.kinds import is_instruction, may_have_kind
from total_recall_hook.checks.repeat.library import Library, closest
from total_recall_hook.checks.repeat.points import Points, wordings
from total_recall_hook.checks.view import View
from total_recall_hook.documents.document import Document
from total_recall_hook.git.changes import Changes

Fresh = dict[str, set[str]]
"""The texts of points, by path."""

_REWORDED = 0.55


def fresh_points(view: View, change: Changes, library: Library) -> Fresh:
    """In a merge, what no parent had."""
    known = view.loading.instructions
    now = {path: _texts(view, known[path]) for path in sorted(change.changed & known.keys())}
    fresh = {path: set(texts) for path, texts in now.items()}
    for parent in view.before:
        was = {path: view.name_in(parent, path) for path in now}
        kinds = parent.discovery.find(set(filter(may_have_kind, change.removed)))
        gone = (path for path, kind in kinds.items() if is_instruction(path, kind))
        documents = parent.texts.get({*was.values(), *gone})
        old = {path: _texts(view, document) for path, document in documents.items()}
        added = {path: texts - old.get(was[path], Counter()) for path, texts in now.items()}
        gained, lost = Counter[str](), Counter[str]()
        for texts in now.values():
            gained.update(texts)
        for texts in old.values():
            lost.update(texts)
        new = _unlike(list(gained - lost), list(lost - gained), library)
        fresh = {path: texts & added[path].keys() & new for path, texts in fresh.items()}
    return fresh


def _texts(view: View, document: Document) -> Counter[str]:
    return Counter(Points(document, view.said.statements(document)).texts)


def _unlike(added: Sequence[str], removed: Sequence[str], library: Library) -> set[str]:
    if not (added and removed):
        return set(added)
    texts = [*added, *removed]
    unlike = set(added)
    for vectors in (wordings(texts), library.meanings(texts)):
        if vectors is not None:
            nearest = closest(vectors[len(added) :], vectors[: len(added)])
            unlike.difference_update(compress(added, nearest >= _REWORDED))
    return unlike
