"""Find the edits of a change, and the twins that each one missed."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from functools import cache, cached_property
from heapq import nlargest

from total_recall_hook.agents.globs import selected
from total_recall_hook.checks.left_behind import twins
from total_recall_hook.checks.left_behind.edits import Revision, StatementEdit, Swap, find_edits
from total_recall_hook.checks.left_behind.phrases import Keys, Phrase, is_name, is_number
from total_recall_hook.checks.left_behind.vocabulary import GLUE
from total_recall_hook.checks.view import View
from total_recall_hook.config.settings import Kind
from total_recall_hook.files import is_within
from total_recall_hook.git.changes import Changes
from total_recall_hook.markdown.document import Document
from total_recall_hook.terminal import tell
from total_recall_hook.text.words import similarity

CODE = "left-behind"
_MOST_TWINS = 40
_NEIGHBOURS = 15
"""This many statements on each side are searched for other rows of the same list."""


class TwinSearch:
    def __init__(self, view: View, change: Changes) -> None:
        self._view, self._change, self._files = view, change, view.loading.instructions
        self._reach = _EditReach(view)
        self._phrases = cache(self._parse)
        self._untouched = cache(self._find_untouched)

    def edits(self) -> Iterator[StatementEdit]:
        """Yield the change's edits. In a merge, what another parent says already is no edit."""
        may_cut_short = cache(self._may_cut_short)
        for path, earlier in self._earlier.items():
            now = self._files[path]
            if earlier and len(earlier) == len(self._view.parents) and now.text != earlier[0].text:
                merged = {phrase.text for other in earlier[1:] for phrase in self._phrases(other)}
                revision = Revision(self._phrases(earlier[0]), self._phrases(now))
                for edit in find_edits(revision, may_cut_short):
                    if edit.new.text not in merged and not twins.is_record(edit.new):
                        yield edit

    def missed_twins(self, edit: StatementEdit, swap: Swap) -> list[Phrase]:
        found = [
            phrase
            for phrase in self._nearest(edit, edit.old, swap.old)
            if twins.keeps_old(edit, swap, phrase)
            and twins.is_twin(edit.old, phrase, swap, swap.old)
            and not self._is_excused(edit, swap, phrase)
        ]
        return [] if found and self._catches_up(edit, swap) else found

    def _may_cut_short(self) -> bool:
        """Return whether the search for edits may be incomplete, and if so tell the user."""
        if self._view.config.may_be_error(CODE):
            return False
        tell(f"`{CODE}` compared each statement only with those near it, because so many have changed.")
        return True

    def _is_excused(self, edit: StatementEdit, swap: Swap, twin: Phrase) -> bool:
        if twin.path != edit.new.path and twins.is_agent_specific(swap):
            return True
        if twins.is_one_of_a_series(twin, swap.old, self._neighbours(twin)):
            return True
        alike = similarity(edit.old.terms, twin.terms)
        if any(similarity(row.terms, twin.terms) > alike for row in self._neighbours(edit.new)):
            return True  # In two copies of a list, each row has its own twin.
        if not self._must_agree(edit, swap, twin):
            return True
        is_nested = self._reach.folder(edit.new.path) != self._reach.folder(twin.path)
        return twins.is_exception(twin, swap.old, self._phrases(self._files[twin.path]), is_nested=is_nested)

    def _must_agree(self, edit: StatementEdit, swap: Swap, other: Phrase) -> bool:
        return (
            not other.is_beside(edit.new)
            and not twins.is_record(other)
            and not self._view.is_exempt(CODE, other.path, other.statement.line)
            and self._reach.binds(edit.new, other, swap)
        )

    def _catches_up(self, edit: StatementEdit, swap: Swap) -> bool:
        """Return whether a third statement had the new value already."""
        return any(
            twins.has_new(edit, swap, phrase)
            and twins.is_twin(edit.new, phrase, swap, swap.new)
            and self._must_agree(edit, swap, phrase)
            for phrase in self._nearest(edit, edit.new, swap.new)
        )

    def _neighbours(self, phrase: Phrase) -> list[Phrase]:
        phrases = self._phrases(self._files[phrase.path])
        at = bisect_left(phrases, phrase.statement.line, key=lambda other: other.statement.line)
        near = phrases[max(at - _NEIGHBOURS, 0) : at + _NEIGHBOURS]
        return [other for other in near if other is not phrase and other.is_beside(phrase)]

    def _nearest(self, edit: StatementEdit, like: Phrase, value: Keys) -> list[Phrase]:
        """Return the statements most similar to `like`, of those that have the first word of a value."""
        word, reach = value[0].lower(), max(2 * len(like.text), 200)
        stems = {term[:4] for term in like.terms - GLUE} - {word[:4]}
        found: list[Phrase] = []
        for path, text in self._lowered.items():
            if not self._reach.may_bind(edit.new.path, path):
                continue
            # A file is only parsed if it has the word near a third of the statement's other words.
            nearby = (text[max(at - reach, 0) : at + reach] for at in _occurrences(word, text))
            if any(3 * sum(stem in near for stem in stems) >= len(stems) for near in nearby):
                found += [p for p in self._untouched(path) if word in p.text.lower() and value[0] in p.keys]
        return nlargest(_MOST_TWINS, found, key=lambda phrase: similarity(like.terms, phrase.terms))

    def _find_untouched(self, path: str) -> list[Phrase]:
        """Return the statements of a file that the change did not write, and its author may not have seen."""
        phrases = self._phrases(self._files[path])
        if path not in self._earlier:
            return phrases
        old = {phrase.text for document in self._earlier[path] for phrase in self._phrases(document)}
        return [phrase for phrase in phrases if phrase.text in old]

    def _parse(self, document: Document) -> list[Phrase]:
        return [Phrase(document.path, statement) for statement in self._view.statements.of(document)]

    @cached_property
    def _earlier(self) -> dict[str, list[Document]]:
        """Return each changed instruction file as the parent commits have it."""
        changed = sorted(self._change.changed & self._files.keys())
        earlier: dict[str, list[Document]] = {path: [] for path in changed}
        for parent in self._view.parents:
            names = {path: self._view.name_in(parent, path) for path in changed}
            documents = parent.texts.get(names.values())
            for path, name in names.items():
                if name in documents:
                    earlier[path].append(documents[name])
        return earlier

    @cached_property
    def _lowered(self) -> dict[str, str]:
        return {path: document.text.lower() for path, document in self._files.items()}


class _EditReach:
    """Decides whether a value that changed in one place has to be the same in another."""

    def __init__(self, view: View) -> None:
        self._view, self._loading = view, view.loading
        self._scope = cache(self._find_scope)
        self.folder = cache(self._find_folder)

    def may_bind(self, edited: str, other: str) -> bool:
        """Return whether `other` is in the folder that `edited` governs. One package binds no other."""
        here = self.folder(edited)
        return not here or is_within(self.folder(other), here)

    def binds(self, edited: Phrase, twin: Phrase, swap: Swap) -> bool:
        """Return whether a twin has to follow an edit, whichever agents load the two.

        The twin's file must have passed `may_bind`. A name holds in every subfolder, but a limit may be
        overridden there.
        """
        if twins.are_parallel(edited, twin):
            return False
        if edited.path == twin.path:
            return True
        if self.folder(edited.path) != self.folder(twin.path):
            return is_name(swap.old) or not is_number(swap.old)
        if self._view.discovery.kind(edited.path) is Kind.SKILL:
            return is_name(swap.old) or _skill_name(edited.path) == _skill_name(twin.path)
        one, two = self._scope(edited.path), self._scope(twin.path)
        return not one or not two or not one.isdisjoint(two)

    def _find_folder(self, path: str) -> str:
        """Return the folder that a file or its importer governs. A plugin's skills share it."""
        seen = {path}
        while path not in self._loading.inventory.by_path and self._importers.get(path, path) not in seen:
            path = self._importers[path]
            seen.add(path)
        return f"/{self._loading.folder(path)}/".partition("/skills/")[0].strip("/")

    def _find_scope(self, path: str) -> set[str]:
        """Return a rule's patterns and the files that they match. It is empty if the rule has no scope."""
        inventory = self._loading.inventory
        if not inventory.by_path.get(path):
            return set()
        entry = inventory.by_path[path][0]
        patterns = inventory.scope(entry, self._loading.instructions[path]).patterns
        if not patterns or not entry.source.scoping:
            return set()
        prefix = f"{entry.at.folder}/".lstrip("/")
        files = [file.removeprefix(prefix) for file in self._view.files if file.startswith(prefix)]
        return {*patterns, *selected(patterns, entry.source.scoping.dialect, files)}

    @cached_property
    def _importers(self) -> dict[str, str]:
        loading = self._loading
        return {found.path: path for path in loading.instructions for found in loading.imports(path)}


def _occurrences(word: str, text: str) -> Iterator[int]:
    """Yield the offsets at which a word stands in a text, other than within a longer word or number."""
    for found in re.finditer(f"{re.escape(word)}(?![a-z0-9])", text):
        if not re.match("[a-z0-9]{2}", text[found.start() - 1 : found.start() + 1]):
            yield found.start()


def _skill_name(path: str) -> str:
    """Return what a skill or command is called, which its copy for another agent shares."""
    return path.lower().removesuffix("/skill.md").rpartition("/")[2].partition(".")[0]
