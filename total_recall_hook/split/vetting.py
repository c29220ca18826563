"""Keep out of a proposal that nobody steered what its author would have to mend."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from total_recall_hook.checks.finding import Finding
from total_recall_hook.config.settings import Kind
from total_recall_hook.sections.departures import FOR_ALL_WORK
from total_recall_hook.sections.headings import is_alarming, name_of, subject_of
from total_recall_hook.sections.layout import Layout
from total_recall_hook.split.moves import Move
from total_recall_hook.split.placeholders import placeholder_in
from total_recall_hook.split.proposal import Held, Part, Proposal, Proposer
from total_recall_hook.split.wording import outermost, titled

_ROUNDS = 4
_NUMBERED = re.compile(r"[- ]\d+\.[a-z.]*$")


def vetted(proposer: Proposer, layout: Layout, moves: Sequence[Move], *, needed: bool) -> Proposal:
    """If a split is `needed`, as when a finding names it as the way out, a flawed one beats none."""
    held = list(_bound_to_their_file(layout, moves))
    if not (moves := [move for move in moves if all(move.lines != own.move.lines for own in held)]):
        return Proposal(reason="What could leave works only in this file.", held=held)
    bound = list(held)
    shunned: set[str] = set()
    first = proposal = proposer.propose(moves)
    for _ in range(_ROUNDS):
        # A repeat that a split shows up was there before, and is no reason to leave a file flagged or heavy.
        is_due = needed or any(move.scope for move in moves)
        findings = [finding for finding in proposal.findings if not (is_due and finding.code == "repeat")]
        flaws = [(part, _flaw(part, findings, proposer, layout)) for part in proposal.parts[1:]]
        if flaws and not any(flaw for _, flaw in flaws):
            flaws[-1] = flaws[-1][0], _flaw_of_rest(proposal.parts[0], findings)
        if not any(flaw for _, flaw in flaws):
            return replace(proposal, held=held)
        revised: list[Move] = []
        for part, flaw in flaws:
            assert part.target
            move = replace(part.target.move, path="")
            if not flaw:
                revised += [own for own in moves if own.lines <= move.lines]
            elif part.target.document and not move.scope:
                shunned.add(part.draft.path)
                revised.append(move)
            elif pieces := list(_pieces(layout, move)) if part.is_worse else []:
                revised += pieces
            else:
                held.append(Held(move, flaw, part.fits))
        if not (moves := revised):
            break
        proposal = proposer.propose(moves, shunned)
    if needed:
        return replace(first, held=bound)
    return Proposal(reason="No part would stand well as a file of its own.", held=held)


def _bound_to_their_file(layout: Layout, moves: Sequence[Move]) -> Iterator[Held]:
    for move in moves if layout.document.kind is Kind.SKILL else ():
        if found := placeholder_in(layout.document, move.lines):
            yield Held(titled(layout, move), f"{found[1]} on line {found[0]} works only in this file")


def _flaw(part: Part, findings: Sequence[Finding], proposer: Proposer, layout: Layout) -> str | None:
    assert part.target
    move = part.target.move
    if part.fits and proposer.arranger.is_name_taken(move):
        return f"it fits {part.fits}, and cannot simply be added to that"
    if part.target.before is None and _NUMBERED.search(move.path) and not _NUMBERED.search(f"-{move.name}."):
        return "another file has its name"
    if part.is_worse:
        return "it would be unfocused"
    is_hidden = layout.document.kind is Kind.OVERVIEW and not proposer.arranger.places.is_loaded(move.path)
    if is_hidden and part.target.route == "pointer":
        if FOR_ALL_WORK.search(layout.text(move.lines)):
            return "some of it holds for all work, and a pointer would hide that"
        if any(is_alarming(s.heading.text) for s in layout.sections if s.heading.start in move.lines):
            return "some of it is marked as not to be missed, and a pointer would hide that"
    codes = (f.code for f in findings if any(place.path == move.path for place in f.places))
    return next((f"it would bring a {code} finding" for code in codes), None)


def _flaw_of_rest(rest: Part, findings: Sequence[Finding]) -> str | None:
    if rest.is_worse:
        return "what is left would be unfocused"
    return next((f"what is left would have a new {finding.code} finding" for finding in findings), None)


def _pieces(layout: Layout, move: Move) -> Iterator[Move]:
    """Each of several sections by itself, if its heading names a subject."""
    sections = outermost(layout, move.lines)
    for section in sections if len(sections) > 1 else ():
        if subject_of(section.heading.text):
            yield Move(
                move.lines.intersection(section.lines), name_of(section.heading.text), scope=move.scope
            )
