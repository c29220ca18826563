"""Work out in memory everything that a split would do, and then write it."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import chain, groupby
from typing import NamedTuple

from total_recall_hook.agents.parts import scoping_of
from total_recall_hook.agents.tokens import estimate
from total_recall_hook.checks.finding import Finding
from total_recall_hook.checks.gate import Gate, Status
from total_recall_hook.checks.savings import Savings
from total_recall_hook.checks.subjects import movable_sections
from total_recall_hook.config.settings import LOCAL, Kind
from total_recall_hook.errors import RecallError
from total_recall_hook.markdown.blocks import Block
from total_recall_hook.pipeline.rewriting import Rewrite, refusals
from total_recall_hook.pipeline.scoring import ScoringRun
from total_recall_hook.resonance import Result
from total_recall_hook.scopes.inference import infer
from total_recall_hook.split.arranging import Arranger
from total_recall_hook.split.compose import Composer, Draft
from total_recall_hook.split.locations import PartLocations
from total_recall_hook.split.moves import Move, Original
from total_recall_hook.split.obstacles import obstacles
from total_recall_hook.split.preview import SplitPreview, TokenChange
from total_recall_hook.split.recovery import wrong_guesses
from total_recall_hook.split.relink import LinkChange, files_that_mention, relinked
from total_recall_hook.split.wording import has_only_pointers, titled
from total_recall_hook.store.baseline import Baseline


class SuggestedScope(NamedTuple):
    key: str
    patterns: tuple[str, ...]
    tokens: int
    """Roughly how many tokens would no longer be loaded in every session."""


@dataclass(frozen=True)
class ProposedPart:
    draft: Draft
    result: Result | None
    """The local reader's result, or None if it could not run."""
    status: Status | None
    is_divisible: bool
    """Whether the part is flagged too, and could be split in turn."""
    is_worse: bool
    """Whether the part is flagged, and its file was not."""
    left_behind: Sequence[Block]
    """The headings that it moves out from under, whose own text may have set its conditions."""
    lost_by: Sequence[str]
    """The agents that load the original and, unlike the others, would get this part only by its pointer."""
    is_loaded_otherwise: bool
    """Whether it joins a file that has another scope."""
    suggestion: SuggestedScope | None


@dataclass(frozen=True)
class Proposal:
    parts: Sequence[ProposedPart] = ()
    """The part that stays comes first. There are none if there is nothing to split."""
    reason: str | None = None
    """Why there is nothing to split, or else why the parts cannot be written."""
    held: Sequence[tuple[Move, str]] = ()
    """The moves that are held back, each with the reason."""
    incoming: Sequence[LinkChange] = ()
    relinked: Collection[str] = ()
    """The files in which the incoming links are rewritten."""
    tokens: Sequence[TokenChange] = ()
    findings: Sequence[Finding] = ()
    """The findings that the split would add."""
    rewrites: Sequence[Rewrite] = ()
    """The changes to files, in an order in which they are safe to write."""

    @property
    def can_apply(self) -> bool:
        return bool(self.parts) and not self.reason


class Proposer:
    def __init__(
        self, original: Original, scoring: ScoringRun, models: Sequence[str] | None, relink: bool
    ) -> None:
        self.original, self.scoring, self._relink = original, scoring, relink
        self.gate = Gate(original.project.config, Baseline(), models)
        self.gate.readers = self.gate.readers[:1]  # The others would be paid for and not used.
        self.locations = PartLocations(original)
        self._arranger = Arranger(original, self.locations)
        self._mentioning_files = cache(lambda: list(files_that_mention(original)))

    def propose(self, moves: Sequence[Move]) -> Proposal:
        """Work out these moves."""
        original, arranger = self.original, self._arranger
        moves = [move for move in moves if not has_only_pointers(original.layout, move)]
        if not moves:
            return Proposal(reason="That text has been moved already, and only its pointer is left.")
        drafts, incoming = self._compose(moves)
        parts, view = drafts[1:], original.view
        for part in parts:
            incoming = _relink_existing(part, incoming)
        preview = SplitPreview(view, drafts, self.scoring)
        unreached = {part.path for part in parts if self._is_unreached(part, preview)}
        if unreached - arranger.needs_pointer:
            arranger.needs_pointer |= unreached
            arranger.rejected_recovery_guesses.clear()  # The pointers change where the parts' links lead.
            return self.propose(moves)
        early, late = self._relinks([c for c in incoming if self._relink and c.path not in preview.paths])
        of_original, *of_parts = self._rewrites(*drafts)
        rewrites = [*of_parts, *early, *preview.baseline_rewrites(), of_original, *late]
        refused = (refusal.reason for refusal in refusals(view.tree, view.origins, rewrites))
        return Proposal(
            [self._part(draft, preview) for draft in drafts],
            arranger.obstacle or next(chain(refused, obstacles(original, parts, preview)), None),
            incoming=incoming,
            relinked={rewrite.path for rewrite in (*early, *late)},
            tokens=preview.token_changes(),
            findings=preview.added_findings(),
            rewrites=rewrites,
        )

    def scoped(self, moves: Sequence[Move]) -> list[Move]:
        """Return the moves with the scopes that would be suggested for them."""
        found = []
        for move in moves:
            named = titled(self.original.layout, move)
            suggestion = self._suggestion(replace(named, path=move.path or next(self.locations.paths(named))))
            found.append(replace(move, scope=suggestion.patterns) if suggestion else move)
        return found

    def _compose(self, moves: Sequence[Move]) -> tuple[list[Draft], list[LinkChange]]:
        """Return the drafts and the incoming links, once no recovery guess proves wrong."""
        while True:
            parts = self._arranger.arrange(moves)
            composer = Composer(self.original, parts, rebase_imports=self.locations.rebases_imports)
            if not (wrong := wrong_guesses(parts) - self._arranger.rejected_recovery_guesses):
                break
            self._arranger.rejected_recovery_guesses |= wrong
        if empty := next((part.path for part in parts if not self.original.layout.size(part.lines)), None):
            raise RecallError(f"What stays needs all the lines that {empty} would get. Move their text too.")
        return composer.drafts, list(composer.relinker.incoming(self._mentioning_files()))

    def _is_unreached(self, part: Draft, preview: SplitPreview) -> bool:
        """Return whether a part with no pointer would be lost to an agent that loads the original."""
        needs_no_pointer = part.route == "pointer" or self.original.project.kind(part.path) is Kind.SKILL
        return not needs_no_pointer and bool(preview.lost_by(self.original.path, part.path))

    def _rewrites(self, rest: Draft, *parts: Draft) -> Iterator[Rewrite]:
        """Yield the rewrite of each file, with the lines that a generator may own."""
        comments = self.original.document.lines_with(["<!--"])  # A generator marks its text with comments.
        moved = [part.move.lines for part in parts]
        marked = [line for lines in moved for line in (min(lines), max(lines), *(comments & lines))]
        yield Rewrite(rest.path, rest.before, rest.content, marked)
        for part in parts:
            last_line = [len(part.existing.lines)] if part.existing else []
            yield Rewrite(part.path, part.before, part.content, last_line)

    def _relinks(self, incoming: Sequence[LinkChange]) -> tuple[list[Rewrite], list[Rewrite]]:
        """Return the other files to rewrite before the original, and those to rewrite after it.

        A renumbered anchor has to wait, since a second run after a kill would renumber it once more.
        """
        view = self.original.view
        early: list[Rewrite] = []
        late: list[Rewrite] = []
        for path, group in groupby((link for link in incoming if link.new), lambda link: link.path):
            links = list(group)
            content, document = view.tree.read([path])[path], view.texts.one(path)
            is_editable = document and not view.origins.of(document, links[0].line)
            if is_editable and isinstance(content, bytes) and (view.tree.root / path).is_file():
                rewrites = late if any(link.is_renumbered for link in links) else early
                rewrites.append(Rewrite(path, content, relinked(content, links)))
        return early, late

    def _part(self, draft: Draft, preview: SplitPreview) -> ProposedPart:
        path, move, existing, arranger = draft.path, draft.move, draft.existing, self._arranger
        document = preview.after.texts.one(path)
        result, earlier = preview.results.get(path), preview.earlier_results.get(path)
        status = self.gate.verdict(document, LOCAL, result).status if document and result else None
        is_divisible = is_worse = False
        if document and result and status and status.flagged:
            # Another reader may not divide the part as the local one does.
            is_divisible = self.gate.readers[0] == LOCAL and bool(movable_sections(document, LOCAL, result))
            is_worse = not (earlier and self.gate.verdict(document, LOCAL, earlier).status.flagged)
        return ProposedPart(
            draft,
            result,
            status,
            is_divisible,
            is_worse,
            left_behind=self.original.layout.parents_left(move.lines),
            lost_by=preview.lost_by(self.original.path, path) if path in arranger.needs_pointer else [],
            is_loaded_otherwise=bool(existing and not arranger.loads_alike(existing, move)),
            suggestion=self._suggestion(move) if move.lines and not existing else None,
        )

    def _suggestion(self, move: Move) -> SuggestedScope | None:
        scoping = scoping_of(move.path)
        can_be_scoped = (scoping and scoping.globs) or self.locations.route(move.path, ()) == "import"
        if move.scope or self._arranger.front_matter.original_scope.when != "always" or not can_be_scoped:
            return None
        text = self.original.layout.text(move.lines)
        scope = infer(move.title, text, self.original.view.once(Savings).project)
        return scope and SuggestedScope(scoping.globs if scoping else "scope", scope.patterns, estimate(text))


def _relink_existing(draft: Draft, incoming: Sequence[LinkChange]) -> list[LinkChange]:
    """Mend the links in a file that gains a part, since it is rewritten anyway. Return the links left."""
    length = len(draft.existing.lines) if draft.existing else 0
    own = [link for link in incoming if link.path == draft.path and link.line <= length]
    draft.content = relinked(draft.content, [link for link in own if link.new and not link.is_renumbered])
    return [link for link in incoming if link.path != draft.path or (link in own and link.is_renumbered)]
