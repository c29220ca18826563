"""The edits of a change, and the twins that each one missed."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import cached_property
from heapq import nlargest

from total_recall_hook.agents.kinds import is_instruction, may_have_kind
from total_recall_hook.checks.left_behind import twins
from total_recall_hook.checks.left_behind.edits import Edit, Revision, edits
from total_recall_hook.checks.left_behind.phrases import Keys, Phrase, likeness
from total_recall_hook.checks.left_behind.records import is_exception, is_record
from total_recall_hook.checks.left_behind.scopes import Scopes
from total_recall_hook.checks.left_behind.swaps import Swap
from total_recall_hook.checks.left_behind.vocabulary import GLUE
from total_recall_hook.checks.view import View
from total_recall_hook.markdown.document import Document

CODE = "left-behind"
_MOST_TWINS = 40
_NEIGHBOURS = 15


class Search:
    def __init__(self, view: View) -> None:
        self._view, self._scopes = view, Scopes(view)
        self._changed = view.change.changed if view.change else set()
        self._phrases: dict[tuple[str, str], list[Phrase]] = {}
        self._kept: dict[str, list[Phrase]] = {}

    def edits(self) -> Iterator[Edit]:
        """In a merge, what some parent says already is no edit."""
        for edit in edits(self._revisions()):
            merged = (phrase.text for old in self._earlier[edit.new.path][1:] for phrase in self._read(old))
            if edit.new.text not in merged and not is_record(edit.new):
                yield edit

    def _revisions(self) -> Iterator[Revision]:
        parents = self._view.parents
        for path, earlier in self._earlier.items():
            if not earlier and len(parents) == 1:
                yield Revision((), self._read(self._files[path]))
            elif len(earlier) == len(parents) and self._files[path].text != earlier[0].text:
                yield Revision(self._read(earlier[0]), self._read(self._files[path]))
        if (change := self._view.change) and self._earlier and len(parents) == 1:
            removed = filter(may_have_kind, sorted(change.removed - {*change.renamed.values()}))
            kinds = ((path, parents[0].discovery.kind(path)) for path in removed)
            for document in (
                parents[0].texts.get(p for p, kind in kinds if kind and is_instruction(p, kind)).values()
            ):
                yield Revision(self._read(document), ())

    def twins(self, edit: Edit, swap: Swap) -> list[Phrase]:
        found = [
            phrase
            for phrase in self._nearest(edit.old, swap.old)
            if twins.keeps_old(edit, swap, phrase)
            and twins.is_twin(edit.old, phrase, swap, swap.old)
            and not self._is_excused(edit, swap, phrase)
        ]
        return [] if found and self._catches_up(edit, swap) else found

    def _is_excused(self, edit: Edit, swap: Swap, twin: Phrase) -> bool:
        return (
            (twin.path != edit.new.path and twins.is_by_agent(swap))
            or twins.is_one_of_a_series(twin, swap.old, self._neighbours(twin))
            or self._belongs_to_a_neighbour(edit, twin)
            or not self._counts(edit, swap, twin)
            or is_exception(
                twin,
                swap.old,
                self._read(self._files[twin.path]),
                is_nested=self._scopes.is_nested(edit.new.path, twin.path),
            )
        )

    def _counts(self, edit: Edit, swap: Swap, other: Phrase) -> bool:
        return (
            not other.is_beside(edit.new)
            and not is_record(other)
            and not self._view.is_exempt(CODE, other.path, other.statement.line)
            and self._scopes.binds(edit.new, other, swap)
        )

    def _belongs_to_a_neighbour(self, edit: Edit, twin: Phrase) -> bool:
        """In two copies of a list, each row has its own twin."""
        alike = likeness(edit.old.terms, twin.terms)
        return any(likeness(row.terms, twin.terms) > alike for row in self._neighbours(edit.new))

    def _neighbours(self, phrase: Phrase) -> list[Phrase]:
        phrases = self._read(self._files[phrase.path])
        at = bisect_left(phrases, phrase.statement.line, key=lambda other: other.statement.line)
        near = phrases[max(at - _NEIGHBOURS, 0) : at + _NEIGHBOURS]
        return [other for other in near if other is not phrase and other.is_beside(phrase)]

    def _catches_up(self, edit: Edit, swap: Swap) -> bool:
        """Whether a third statement had the new value already."""
        return any(
            twins.has_new(edit, swap, phrase)
            and twins.is_twin(edit.new, phrase, swap, swap.new)
            and self._counts(edit, swap, phrase)
            for phrase in self._nearest(edit.new, swap.new)
        )

    def _nearest(self, like: Phrase, keys: Keys) -> list[Phrase]:
        return nlargest(_MOST_TWINS, self._saying(keys, like), key=lambda p: likeness(like.terms, p.terms))

    def _untouched(self, path: str) -> list[Phrase]:
        """What the change wrote, its author has seen."""
        phrases = self._read(self._files[path])
        if path in self._earlier and path not in self._kept:
            had = {phrase.text for document in self._earlier[path] for phrase in self._read(document)}
            self._kept[path] = [phrase for phrase in phrases if phrase.text in had]
        return self._kept.get(path, phrases)

    def _saying(self, keys: Keys, like: Phrase) -> Iterator[Phrase]:
        """A file is only parsed if it has the value, near enough of the statement's other words."""
        value, reach = keys[0].lower(), max(2 * len(like.text), 200)
        stems = {term[:4] for term in like.terms - GLUE} - {value[:4]}
        for path, text in self._lowered.items():
            nearby = (text[max(at - reach, 0) : at + reach] for at in _occurrences(value, text))
            if any(3 * sum(stem in near for stem in stems) >= len(stems) for near in nearby):
                yield from (p for p in self._untouched(path) if value in p.text.lower() and keys[0] in p.keys)

    def _read(self, document: Document) -> list[Phrase]:
        if (key := (document.path, document.digest)) not in self._phrases:
            self._phrases[key] = [Phrase(document.path, s) for s in self._view.statements.of(document)]
        return self._phrases[key]

    @cached_property
    def _files(self) -> dict[str, Document]:
        return self._view.loading.instructions

    @cached_property
    def _lowered(self) -> dict[str, str]:
        return {path: document.text.lower() for path, document in self._files.items()}

    @cached_property
    def _earlier(self) -> dict[str, Sequence[Document]]:
        """Each changed file as the parents have it."""
        earlier: dict[str, list[Document]] = {path: [] for path in sorted(self._changed & self._files.keys())}
        for parent in self._view.parents if earlier else ():
            was = {p: self._view.name_in(parent, p) for p in earlier}
            texts = parent.texts.get(was.values())
            for path, old in was.items():
                earlier[path] += [texts[old]] if old in texts else []
        return dict(earlier)


def _occurrences(value: str, text: str) -> Iterator[int]:
    """Not within a longer number or word."""
    for found in re.finditer(f"{re.escape(value)}(?![a-z0-9])", text):
        if not re.match("[a-z0-9]{2}", text[found.start() - 1 : found.start() + 1]):
            yield found.start()
