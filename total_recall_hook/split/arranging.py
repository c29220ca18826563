"""Give each move its title, its file and its front matter."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import chain, islice

from total_recall_hook.errors import RecallError
from total_recall_hook.markdown.document import Document, decode
from total_recall_hook.sections.headings import subject_of, topic_of
from total_recall_hook.split.compose import Draft
from total_recall_hook.split.front_matter import FrontMatterWriter
from total_recall_hook.split.locations import NoLocationError, PartLocations
from total_recall_hook.split.moves import Move, Original, Route, load
from total_recall_hook.split.recovery import RecoveryGuess, earlier_forms
from total_recall_hook.split.wording import titled

_NAMES_TRIED = 20
_MIN_STATEMENT_CHARACTERS = 30


class Arranger:
    def __init__(self, original: Original, locations: PartLocations) -> None:
        self._original, self._view, self._locations = original, original.view, locations
        self.front_matter = FrontMatterWriter(original, locations.names[0])
        self.obstacle: str | None = None
        """Why the parts cannot be written where they would go."""
        self.needs_pointer: set[str] = set()
        """The files that some agent would not load, although it loads the original."""
        self.rejected_recovery_guesses: set[RecoveryGuess] = set()

    def arrange(self, moves: Sequence[Move]) -> list[Draft]:
        """Return an empty draft for each file."""
        self.obstacle = None if all(move.path for move in moves) else self._locations.obstacle
        moves = [titled(self._original.layout, move) for move in moves]
        moves = [replace(move, path=move.path or self._required_path(move)) for move in moves]
        taken = {move.path for move in moves}
        by_path: dict[str, Move] = {}
        for move in moves:
            move = move if move.path else self._placed(move, taken)
            taken.add(move.path)
            other = by_path.get(move.path.lower())
            by_path[move.path.lower()] = self._merged(other, move) if other else move
        return [self._draft(move) for move in by_path.values()]

    def loads_alike(self, document: Document, move: Move) -> bool:
        """Return whether an existing file is loaded just when the moved text should be."""
        if not self._locations.is_loaded(document.path):
            return True
        own = self.front_matter.scope_of(document.path, document.lines)
        wanted = self.front_matter.wanted(move)
        return own.when == wanted.when and set(own.patterns) == set(wanted.patterns)

    def _required_path(self, move: Move) -> str:
        """Return the file that a move's scope calls for, or that a killed run has written, or else ""."""
        if nested := self._locations.nested_overview(move.scope):
            return nested
        for path in self._view.texts.get(islice(self._locations.paths(move), _NAMES_TRIED)):
            if path != self._original.path and None in self._earlier_forms(path, move):
                return path
        return ""

    def _placed(self, move: Move, taken: Collection[str]) -> Move:
        """Give a move the file named for its subject, if adding to that needs no editing, or a new one."""
        subject = subject_of(move.title)
        free = [document for document in self._neighbours if document.path not in taken]
        same = [document for document in free if subject and subject in _subjects_of(document)]
        for document in same:
            if self.loads_alike(document, move) and not self._repeats(move, document):
                return replace(move, path=document.path)
        topic = topic_of(move.title)
        wider = (d for d in free if any(own < subject and own & topic for own in _subjects_of(d)))
        fits = next((document.path for document in chain(same, wider)), None)
        return replace(move, path=self._locations.free_path(move, taken), fits=fits)

    def _repeats(self, move: Move, document: Document) -> bool:
        """Return whether a file has a statement of the moved text, and no killed run put it there."""
        statements = self._view.statements
        own = {s.text for s in statements.of(self._original.document) if s.line in move.lines}
        shared = own.intersection(statement.text for statement in statements.of(document))
        is_repeated = any(len(text) >= _MIN_STATEMENT_CHARACTERS for text in shared)
        return is_repeated and not self._earlier_forms(document.path, move)

    def _merged(self, one: Move, other: Move) -> Move:
        if one.scope != other.scope:
            raise RecallError(f"{one.path} is given two scopes. Give it one, or use two files.")
        title = one.title if one.title == other.title else ""
        merged = replace(one, lines=one.lines | other.lines, name="", title=title)
        return titled(self._original.layout, merged)

    def _draft(self, move: Move) -> Draft:
        draft = Draft(move, route=self._route(move))
        if self._view.tree.exists(move.path):
            document, draft.before = load(self._original.project, move.path)
            current = draft.before if document.text.strip() else None
            draft.base = next(iter(self._earlier_forms(move.path, move)), current)
            draft.existing = replace(document, text=decode(draft.base)) if draft.base else None
        if draft.existing and move.scope and not self.loads_alike(draft.existing, move):
            raise RecallError(
                f"{move.path} exists, and is loaded otherwise. Leave the scope out, or name a new file."
            )
        if not draft.existing and self._locations.is_loaded(move.path):
            try:
                draft.front_matter = self.front_matter.lines(move)
            except NoLocationError as error:
                self.obstacle = self.obstacle or str(error)
        return draft

    def _route(self, move: Move) -> Route:
        route = self._locations.route(move.path, move.scope)
        description = self._original.document.outline.front_matter.text("description")
        # Someone who asks for the original by name would not get the part with it.
        is_manual = self.front_matter.original_scope.when == "request" and not description
        if move.path in self.needs_pointer or (route == "itself" and is_manual and not move.scope):
            return "pointer"
        return route

    def _earlier_forms(self, path: str, move: Move) -> list[bytes | None]:
        forms = earlier_forms(self._original.document, move, *load(self._original.project, path))
        return [form for form in forms if (path, form) not in self.rejected_recovery_guesses]

    @cached_property
    def _neighbours(self) -> list[Document]:
        """The files in the parts' usual folder to which text could be added."""
        view, usual = self._view, self._locations.usual
        paths = [
            path
            for path in view.tree.under(usual.folder)
            if path.lower().endswith(usual.suffix)
            if path != self._original.path and not view.discovery.is_orphan(path)
        ]
        documents = (document for document in view.texts.get(paths).values() if document.text.strip())
        return [d for d in documents if not (d.encrypted or view.origins.of(d, len(d.lines)))]


def _subjects_of(document: Document) -> list[set[str]]:
    """Return the subjects that a file's name and its title give."""
    stem = document.path.rpartition("/")[2].partition(".")[0]
    title = next((line for line in document.lines[:40] if line.startswith("# ")), "")
    return list(filter(None, map(subject_of, (stem, title))))
