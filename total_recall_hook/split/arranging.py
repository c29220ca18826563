"""Give each move its title, its file and its front matter."""

import posixpath
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import islice

from total_recall_hook.agents.generators import Origins
from total_recall_hook.agents.scope import Scope
from total_recall_hook.checks.view import View
from total_recall_hook.errors import BadFileError, RecallError
from total_recall_hook.markdown.document import Document, decode
from total_recall_hook.pipeline.project import Project
from total_recall_hook.sections.layout import Layout
from total_recall_hook.split.compose import Target
from total_recall_hook.split.fitting import fitting, is_named, overlaps
from total_recall_hook.split.front_matter import Headers
from total_recall_hook.split.leftovers import earlier_forms
from total_recall_hook.split.moves import Move
from total_recall_hook.split.places import NoPlaceError, Place, Places, file_names, names_in
from total_recall_hook.split.wording import titled

_NAMES_TRIED = 20


class Arranger:
    def __init__(self, project: Project, view: View, layout: Layout) -> None:
        self._project, self._view, self._layout, self._document = project, view, layout, layout.document
        self.places = Places(project, view.loading, self._document)
        self.headers = Headers(view, self._document, self.places.names[0])
        self.origins = Origins(project.tree, view.texts)
        self.obstacle: str | None = None
        """Why the parts cannot be written where they would go."""
        self.offers: dict[frozenset[int], str] = {}
        """By a move's lines, the file that it fits but is not simply added to."""
        self.pointed_to: set[str] = set()
        """The files that need a pointer, because some agent that loads the original would not load them."""
        self.refuted: set[tuple[str, bytes | None]] = set()
        """Guesses at what a file was before a killed run, which did not give its bytes."""

    def arrange(self, moves: Sequence[Move], shunned: Collection[str] = ()) -> list[Target]:
        """One for each file. A move with no file is not put into one of the `shunned`."""
        self.obstacle = self._usual[1] if not all(move.path for move in moves) else None
        moves = [titled(self._layout, move) for move in moves]
        moves = [replace(move, path=move.path or self._settled(move)) for move in moves]
        taken = {move.path for move in moves}
        by_path: dict[str, Move] = {}
        for move in moves:
            path = move.path or self._fitting(move, {*shunned, *taken}) or self._free(move, taken)
            taken.add(path)
            same = by_path.get(path.lower())
            by_path[path.lower()] = self._joined(same, move) if same else replace(move, path=path)
        return list(map(self._target, by_path.values()))

    def usual_path(self, move: Move) -> str:
        return posixpath.join(self._place.folder, next(self._names(move)))

    def is_name_taken(self, move: Move) -> bool:
        return next(self._names(move)) in names_in(self._project, self._place.folder)

    def _names(self, move: Move) -> Iterator[str]:
        return file_names(move.name, self._place.suffix, self._view.loading.folder(self._document.path))

    def _settled(self, move: Move) -> str:
        """The file that its scope calls for, or that a killed run has already written."""
        if nested := self.places.nested(move.scope):
            return nested
        names = islice(self._names(move), _NAMES_TRIED)
        there = self._view.texts.get(posixpath.join(self._place.folder, name) for name in names).values()
        others = (document.path for document in there if document.path != self._document.path)
        return next((path for path in others if None in self._earlier_forms(path, move)), "")

    def _fitting(self, move: Move, shunned: Collection[str]) -> str | None:
        """Only where that needs no editing afterwards. Otherwise the file is offered."""
        others = [document for document in self._neighbours if document.path not in shunned]
        document = fitting(self._view, move.title, self._layout.text(move.lines), others)
        if document is None:
            return None
        said = [s.text for s in self._view.statements.of(self._document) if s.line in move.lines]
        if is_named(document, move.title) and self.loads_alike(document, move):
            is_begun = any(True for _ in self._earlier_forms(document.path, move))
            if is_begun or not overlaps(self._view, said, document):
                return document.path
        self.offers[move.lines] = document.path
        return None

    def _free(self, move: Move, taken: Iterable[str]) -> str:
        folder = self._place.folder
        used = names_in(self._project, folder) | {posixpath.basename(path).lower() for path in taken}
        return posixpath.join(folder, next(n for n in self._names(move) if n not in used))

    def _joined(self, one: Move, other: Move) -> Move:
        if one.scope != other.scope:
            raise RecallError(f"{one.path} is given two scopes. Give it one, or use two files.")
        title = one.title if one.title == other.title else ""
        return titled(self._layout, replace(one, lines=one.lines | other.lines, name="", title=title))

    def _target(self, move: Move) -> Target:
        route = self.places.route(move.path, move.scope)
        is_by_hand = self.headers.scope.when == "request" and not self._document.outline.front_matter.text(
            "description"
        )
        if route == "itself" and is_by_hand and not move.scope:
            route = "pointer"  # Whoever names the original would not get the part with it.
        if move.path in self.pointed_to:
            route = "pointer"
        before = base = None
        if (self._project.root / move.path).exists() or move.path in self._project.tree.paths:
            existing, before = load(self._project, move.path)
            base = next(self._earlier_forms(move.path, move), before if existing.text.strip() else None)
        if base is not None:
            document = Document(move.path, existing.kind, decode(base))
            if move.scope and not self.loads_alike(document, move):
                raise RecallError(
                    f"{move.path} exists, and is loaded otherwise. Leave the scope out, or name a new file."
                )
            return Target(move, route, (), before, base, document)
        try:
            front_matter = self.headers.lines(move) if self.places.is_loaded(move.path) else []
        except NoPlaceError as error:
            self.obstacle, front_matter = self.obstacle or str(error), []
        return Target(move, route, front_matter, before)

    def _earlier_forms(self, path: str, move: Move) -> Iterator[bytes | None]:
        forms = earlier_forms(self._layout, move, *load(self._project, path))
        return (form for form in forms if (path, form) not in self.refuted)

    def loads_alike(self, document: Document, move: Move) -> bool:
        if not self.places.is_loaded(document.path):
            return True
        wanted = Scope("glob", "", move.scope) if move.scope else self.headers.scope
        own = self.headers.scope_of(document.path, document.lines)
        return (own.when, set(own.patterns)) == (wanted.when, set(wanted.patterns))

    @property
    def _place(self) -> Place:
        return self._usual[0]

    @cached_property
    def _usual(self) -> tuple[Place, str | None]:
        """With none, the parts are still shown, beside the file."""
        try:
            return self.places.usual(), None
        except NoPlaceError as error:
            return Place(posixpath.dirname(self._document.path)), str(error)

    @cached_property
    def _neighbours(self) -> list[Document]:
        place, tree = self._place, self._project.tree
        paths = [
            path
            for path in sorted(tree.paths)
            if path.startswith(f"{place.folder}/") and path.lower().endswith(place.suffix)
            if path != self._document.path
            and path not in tree.links
            and not self._project.discovery.excludes(path)
        ]
        documents = self._view.texts.get(paths).values()
        return [
            d
            for d in documents
            if d.text.strip() and not d.encrypted and not self.origins.of(d, len(d.lines))
        ]


def load(project: Project, path: str) -> tuple[Document, bytes]:
    """As it is on disk, which is what will be rewritten."""
    content = project.tree.read([path])[path]
    try:
        if isinstance(content, BadFileError):
            raise content
        document = Document(path, project.kind(path), decode(content))
        _ = document.outline
    except BadFileError as error:
        raise RecallError(f"{path} {error}") from None
    return document, content
