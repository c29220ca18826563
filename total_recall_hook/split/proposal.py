"""Everything that a split would do, worked out in memory."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, groupby
from typing import NamedTuple

from total_recall_hook.agents.parts import scoping_of
from total_recall_hook.agents.tokens import estimate
from total_recall_hook.checks.finding import Finding
from total_recall_hook.checks.gate.gate import Gate
from total_recall_hook.checks.gate.parts import leaving
from total_recall_hook.checks.gate.verdict import Status
from total_recall_hook.checks.view import View
from total_recall_hook.config.settings import LOCAL, Kind
from total_recall_hook.errors import RecallError
from total_recall_hook.markdown.parser import Block
from total_recall_hook.pipeline.project import Project
from total_recall_hook.pipeline.rewriting import Rewrite, refusals
from total_recall_hook.pipeline.scoring import ScoringRun
from total_recall_hook.resonance import Result
from total_recall_hook.sections.cuts import parents_left
from total_recall_hook.sections.layout import Layout
from total_recall_hook.sections.scopes import Scopes
from total_recall_hook.split.arranging import Arranger
from total_recall_hook.split.compose import Composer, Draft, Target
from total_recall_hook.split.known import carried_baseline
from total_recall_hook.split.leftovers import wrong_guesses
from total_recall_hook.split.moves import Move
from total_recall_hook.split.obstacles import obstacles
from total_recall_hook.split.pointers import has_only_pointers
from total_recall_hook.split.rehearsal import Rehearsal, Weight
from total_recall_hook.split.relink import Change, Relinker, relinked
from total_recall_hook.split.wording import titled


@dataclass(frozen=True)
class Suggestion:
    key: str
    patterns: tuple[str, ...]
    tokens: int
    """Roughly how many would no longer be loaded in every session."""


@dataclass(frozen=True)
class Part:
    draft: Draft
    target: Target | None
    """None for the part that stays."""
    result: Result | None
    """The local reader's, or None if it could not run."""
    status: Status | None
    divisible: bool
    """Whether it is flagged too, and has parts of its own."""
    is_worse: bool
    """Whether it is flagged, and its file was not."""
    left_behind: Sequence[Block] = ()
    """The headings that it moves out from under, where their own text may have set its conditions."""
    lost_by: Sequence[str] = ()
    """The agents that load the original, and unlike the others would get this only by its pointer."""
    is_loaded_otherwise: bool = False
    """Whether it joins a file with another scope."""
    suggestion: Suggestion | None = None
    fits: str | None = None
    """A file on the same subject, to which it is not simply added."""


class Held(NamedTuple):
    """A move that was thought of and is not made."""

    move: Move
    reason: str
    fits: str | None = None


@dataclass(frozen=True)
class Proposal:
    parts: Sequence[Part] = ()
    """The one that stays comes first. Empty if there is nothing to split."""
    reason: str | None = None
    """Why there is nothing to split, or else why the parts cannot be written."""
    held: Sequence[Held] = ()
    incoming: Sequence[Change] = ()
    relinked: Collection[str] = ()
    """The files in which the incoming links are rewritten."""
    weights: Sequence[Weight] = ()
    findings: Sequence[Finding] = ()
    """Those that the split would add."""
    rewrites: Sequence[Rewrite] = field(default=(), repr=False)
    """In the order in which they are safe to write."""


class Proposer:
    def __init__(
        self,
        project: Project,
        layout: Layout,
        source: bytes,
        scoring: ScoringRun,
        gate: Gate,
        *,
        relink: bool,
    ) -> None:
        self._project, self._layout, self._source = project, layout, source
        self._scoring, self._gate, self._relink = scoring, gate, relink
        self._document = layout.document
        self.view = View.of(project.discovery, loaded=[layout.document])
        self.arranger = Arranger(project, self.view, layout)
        self.scopes = Scopes(project.tree.paths, self.view.loading.folder(self._document.path))

    def propose(self, moves: Sequence[Move], shunned: Collection[str] = ()) -> Proposal:
        if not (moves := [move for move in moves if not has_only_pointers(self._layout, move)]):
            return Proposal(reason="That text has been moved already, and only its pointer is left.")
        targets, drafts, relinker = self._composed(moves, shunned)
        incoming = list(relinker.incoming())
        for number, target in enumerate(targets, 1):  # It is rewritten anyway, so its own links are mended.
            length = len(target.document.lines) if target.document else 0
            there = [change for change in incoming if change.path == target.move.path]
            own = [c for c in there if c.new and c.line <= length and not c.is_renumbered]
            drafts[number] = replace(drafts[number], content=relinked(drafts[number].content, own))
            incoming = [c for c in incoming if c not in there or (c.line <= length and c.is_renumbered)]
        contents = {draft.path: draft.content for draft in drafts}
        rehearsal = Rehearsal(self.view, contents, self._scoring)
        early, late = self._relinks([c for c in incoming if self._relink and c.path not in contents])
        loaded = [target.move.path for target in targets if target.route != "pointer"]
        loaded = [path for path in loaded if self._project.kind(path) is not Kind.SKILL]
        unreached = {path for path in loaded if rehearsal.lost_by(self._document.path, path)}
        if unreached - self.arranger.pointed_to:
            self.arranger.pointed_to |= unreached
            self.arranger.refuted.clear()  # The pointers change where the parts' links lead.
            return self.propose(moves, shunned)
        original, *moved = self._rewrites(targets, drafts)
        baseline = carried_baseline(self._project, original.path, *rehearsal.findings)
        rewrites = [*moved, *early, *baseline, original, *late]
        found = chain(
            (refusal.reason for refusal in refusals(self.view.tree, self.arranger.origins, rewrites)),
            obstacles(self.view, self._document, targets, drafts, rehearsal),
        )
        return Proposal(
            [self._part(d, t, rehearsal) for d, t in zip(drafts, (None, *targets), strict=True)],
            self.arranger.obstacle or next(found, None),
            incoming=incoming,
            relinked={rewrite.path for rewrite in (*early, *late)},
            weights=rehearsal.weights(),
            findings=rehearsal.added(),
            rewrites=rewrites,
        )

    def scoped(self, moves: Sequence[Move]) -> list[Move]:
        """With the scopes that would be suggested for them."""
        found = []
        for move in moves:
            named = titled(self._layout, move)
            suggestion = self._suggestion(replace(named, path=move.path or self.arranger.usual_path(named)))
            found.append(replace(move, scope=suggestion.patterns) if suggestion else move)
        return found

    def _rewrites(self, targets: Sequence[Target], drafts: Sequence[Draft]) -> list[Rewrite]:
        """Return the original's and then each part's. Comments count, since a generator's marks are such."""
        marks = self._document.lines_with(["<!--"])
        moved = [n for t in targets for n in (min(t.move.lines), max(t.move.lines), *marks & t.move.lines)]
        ends = ([len(target.document.lines)] if target.document else [] for target in targets)
        return [
            Rewrite(draft.path, draft.before, draft.content, lines)
            for draft, lines in zip(drafts, (moved, *ends), strict=True)
        ]

    def _composed(
        self, moves: Sequence[Move], shunned: Collection[str]
    ) -> tuple[list[Target], list[Draft], Relinker]:
        """A file is taken for a killed run's work only if this run would leave the very same bytes in it."""
        rebase = self.arranger.places.rebases_imports
        while True:
            targets = self.arranger.arrange(moves, shunned)
            composer = Composer(self._project, self._layout, self._source, targets, rebase_imports=rebase)
            drafts = composer.drafts()
            pairs = list(zip(targets, drafts[1:], strict=True))
            guesses = wrong_guesses([(target, draft.content) for target, draft in pairs])
            if not (wrong := {(t.move.path, t.base) for t in guesses} - self.arranger.refuted):
                break
            self.arranger.refuted |= wrong
        if empty := next((draft for _, draft in pairs if not self._layout.size(draft.lines)), None):
            raise RecallError(
                f"What stays needs all the lines that {empty.path} would get. Move their text too."
            )
        return targets, drafts, composer.relinker

    def _part(self, draft: Draft, target: Target | None, rehearsal: Rehearsal) -> Part:
        result, text = (
            rehearsal.results.get(draft.path),
            rehearsal.after.texts.get([draft.path]).get(draft.path),
        )
        status, was = (
            self._gate.verdict(text, LOCAL, reading).status if text and reading else None
            for reading in (result, rehearsal.earlier_results.get(draft.path))
        )
        is_flagged = bool(status and status.flagged)
        # Another reader may not divide the part as the local one does.
        again = (
            is_flagged and self._gate.readers[0] == LOCAL and text and result and leaving(text, LOCAL, result)
        )
        part = Part(draft, target, result, status, bool(again), is_flagged and not (was and was.flagged))
        if target is None:
            return part
        move, is_loaded = target.move, target.move.path in self.arranger.pointed_to
        return replace(
            part,
            left_behind=parents_left(self._document, move.lines),
            lost_by=rehearsal.lost_by(self._document.path, draft.path) if is_loaded else [],
            is_loaded_otherwise=bool(
                target.document and not self.arranger.loads_alike(target.document, move)
            ),
            suggestion=None if target.document else self._suggestion(move),
            fits=self.arranger.offers.get(move.lines),
        )

    def _suggestion(self, move: Move) -> Suggestion | None:
        scoping, is_imported = scoping_of(move.path), self.arranger.places.route(move.path, ()) == "import"
        if (
            move.scope
            or self.arranger.headers.scope.when != "always"
            or not (is_imported or (scoping and scoping.globs))
        ):
            return None
        text = self._layout.text(move.lines)
        patterns = self.scopes.suggest(move.title, text)
        return (
            Suggestion(scoping.globs if scoping else "scope", patterns, estimate(text)) if patterns else None
        )

    def _relinks(self, incoming: Sequence[Change]) -> tuple[list[Rewrite], list[Rewrite]]:
        """Those to write before the original, and those to write after it.

        A second run would renumber an anchor of the original once more, so that has to wait.
        """
        early: list[Rewrite] = []
        late: list[Rewrite] = []
        for path, changes in groupby(
            (change for change in incoming if change.new), lambda change: change.path
        ):
            content, document = self._project.tree.read([path])[path], self.view.texts.get([path]).get(path)
            own = list(changes)
            is_own = document and not self.arranger.origins.of(document, own[0].line)  # Or a generator's.
            if is_own and isinstance(content, bytes) and (self._project.root / path).is_file():
                is_renumbered = any(change.is_renumbered for change in own)
                (late if is_renumbered else early).append(Rewrite(path, content, relinked(content, own)))
        return early, late
