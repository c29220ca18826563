"""Make the proposal for a file. Unless the user steers, choose what leaves, and hold back flawed parts."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from total_recall_hook.agents.header import read_header
from total_recall_hook.checks.finding import Finding
from total_recall_hook.checks.focus import command_arguments
from total_recall_hook.checks.gate import Status, Verdict, gain
from total_recall_hook.checks.savings import Saving, Savings
from total_recall_hook.checks.subjects import movable_sections
from total_recall_hook.config.settings import LOCAL, Kind
from total_recall_hook.errors import RecallError
from total_recall_hook.markdown.document import Document
from total_recall_hook.pipeline.generated_files import GeneratedFiles
from total_recall_hook.sections.candidates import FOR_ALL_WORK
from total_recall_hook.sections.headings import is_urgent, name_of
from total_recall_hook.sections.references import names
from total_recall_hook.split.moves import Move, Original
from total_recall_hook.split.obstacles import placeholder_in
from total_recall_hook.split.proposal import Proposal, ProposedPart, Proposer
from total_recall_hook.store.triggers import Store
from total_recall_hook.terminal import tell

_NO_GOOD_PART = "No part would do well as a file of its own. To move one all the same, use `--move`."
_MIN_GAIN = 0.1
_COPIED_SHARE = 0.8
"""A file is a copy of another if each has this share of the other's lines."""
_NUMBERED_NAME = re.compile(r"[- ]\d+\.[a-z.]*$")


def propose(
    proposer: Proposer, moves: Sequence[Move], *, by_scope: bool, with_scopes: bool
) -> tuple[Verdict | None, Proposal | None]:
    """Return the file's verdict and the proposal. There is no proposal if a reader that it needs fails."""
    verdicts = _verdicts(proposer)
    if moves:
        return next(verdicts, None), proposer.propose(proposer.scoped(moves) if with_scopes else moves)
    if by_scope:
        return next(verdicts, None), moving_sections(proposer, proposer.original.savings)
    verdict = proposal = None
    for verdict in verdicts:
        proposal = _by_subject(proposer, verdict, with_scopes=with_scopes)
        if proposal.parts:
            break
    return verdict, proposal


def _verdicts(proposer: Proposer) -> Iterator[Verdict]:
    """Yield the verdict of `check`, from the stored entry, and then that of `lint`, from a fresh reading."""
    document, gate, scoring, store = proposer.original.document, proposer.gate, proposer.scoring, Store()
    try:
        store.borrow(GeneratedFiles(proposer.original.project).store, [document])
    except RecallError as error:  # Splitting needs no set-up, and writes no store.
        tell(f"Going on without the store. {error}")
    while True:
        stored = store.current(document, LOCAL)
        if not (stored and stored.recorded):  # `lint` ignores an entry that the local reader did not make.
            list(scoring.fill(store, [document], gate))
            if not (verdict := gate.ruling(document, store)) or scoring.failures:
                return
            yield verdict
            if not stored or verdict.reader != LOCAL:
                return
        del store.entries[document.path]["models"][LOCAL]


def _by_subject(proposer: Proposer, verdict: Verdict, *, with_scopes: bool) -> Proposal:
    document, gate, result = proposer.original.document, proposer.gate, verdict.result
    if result.confidence is None:
        return Proposal(reason=f"It was skipped: {result.skipped or 'no confidence was stored'}.")
    if result.confidence >= gate.config.thresholds_for(document.path).warn:
        return Proposal(
            reason=f'It is focused on "{result.phrase}" (confidence {result.confidence:.2f}). '
            "To move a section all the same, use `--move HEADING`."
        )
    if reason := _why_not_edited(proposer.original):
        return Proposal(reason=reason)
    if sections := movable_sections(document, verdict.reader, result):
        moves = [Move(section.lines, section.name) for section in sections]
        proposal = _vetted(proposer, proposer.scoped(moves) if with_scopes else moves)
        # A file that fails has to lose its subjects, even if that takes several splits.
        is_optional = verdict.reader == LOCAL and verdict.status is not Status.FAIL
        return _if_it_helps(proposal, result.confidence) if is_optional else proposal
    low = f"Its confidence is low ({result.confidence:.2f})"
    if not proposer.original.layout.chapters:
        return Proposal(
            reason=f"{low}, but it has no headings to cut at. "
            "Add some, or choose lines by hand with `--move 12-40 --to FILE`."
        )
    if len(result.subjects) > 1:
        return Proposal(
            reason=f"{low}, but no whole section clearly belongs elsewhere. "
            "Choose by hand with `--move`, or see what `--by-scope` would save."
        )
    return Proposal(
        reason=f"{low}, but the {verdict.reader} reader found no second subject to move out. "
        f"`total-recall lint --explain {command_arguments(gate, verdict)}` shows what strays."
    )


def _if_it_helps(proposal: Proposal, confidence: float) -> Proposal:
    """Hold back a split that would leave the file flagged, and hardly more focused than it is."""
    rest = proposal.parts[0] if proposal.parts else None
    if not (rest and rest.result and rest.status and rest.status.flagged):
        return proposal
    if gain(rest.result.confidence, confidence) >= _MIN_GAIN:
        return proposal
    held = [(part.draft.move, "what is left would be about as unfocused") for part in proposal.parts[1:]]
    return Proposal(reason=_NO_GOOD_PART, held=[*proposal.held, *held])


def _why_not_edited(original: Original) -> str | None:
    """Return why a split would not last: a tool writes the file, or it is kept in step with a copy."""
    document, origins = original.document, original.view.origins
    if origins.is_generated(document) and (origin := origins.of(document, 1)):
        return f"It is written by {origin.generator.name}, which would undo a split: {origin.advice}."
    own = _body_lines(document)
    for other in _other_files(original):
        is_contained = len(own.intersection(map(str.strip, other.lines))) >= _COPIED_SHARE * len(own)
        if is_contained and _COPIED_SHARE * len(_body_lines(other)) <= len(own):
            origin = origins.of(other, len(other.lines))
            if not (origin and origin.path == original.path):
                return f"{other.path} is a copy of it. Split their source, or each of them with `--move`."
    return None


def _body_lines(document: Document) -> set[str]:
    return {line.strip() for line in document.lines[read_header(document.lines).end :]} - {""}


def _other_files(original: Original) -> list[Document]:
    instructions = original.view.loading.instructions
    return [instructions[path] for path in instructions if original.project.tree.real(path) != original.path]


def moving_sections(proposer: Proposer, savings: Sequence[Saving]) -> Proposal:
    """Return the proposal that moves the sections which these savings name."""
    if proposer.original.path not in proposer.original.view.once(Savings).always_loaded:
        return Proposal(reason="No agent loads it into every conversation, so a scope would save nothing.")
    if reason := _why_not_edited(proposer.original):
        return Proposal(reason=reason)
    moves = []
    for saving in savings:
        if section := saving.section:
            move = Move(section.lines, section.name, scope=saving.patterns)
            moves.append(move if move.scope else replace(move, path=proposer.locations.reference_path(move)))
    if moves:
        return _vetted(proposer, moves)
    return Proposal(
        reason="Nothing in it is seen to be for certain files only. Choose with `--move` and `--scope`."
    )


def _vetted(proposer: Proposer, moves: Sequence[Move]) -> Proposal:
    """Hold back each part that its author would have to mend, and propose the rest."""
    held: list[tuple[Move, str]] = []
    while moves:
        proposal = proposer.propose(moves)
        parts, findings = proposal.parts[1:], proposal.findings
        flaws = [_flaw(proposer, part, findings) for part in parts]
        if parts and not any(flaws) and findings:  # The last part takes the blame.
            flaws[-1] = f"it would bring a {findings[0].code} finding"
        if parts and not any(flaws) and proposal.parts[0].is_worse:
            flaws[-1] = "what is left would be unfocused"
        if not any(flaws):
            return replace(proposal, held=held)
        for part, flaw in zip(parts, flaws, strict=True):
            if flaw:
                held.append((part.draft.move, flaw))
                moves = [move for move in moves if not move.lines <= part.draft.move.lines]
    return Proposal(reason=_NO_GOOD_PART, held=held)


def _flaw(proposer: Proposer, part: ProposedPart, findings: Sequence[Finding]) -> str | None:
    move, original = part.draft.move, proposer.original
    layout, kind = original.layout, original.document.kind
    headings = [section.heading.text for section in layout.sections if section.heading.start in move.lines]
    if kind is Kind.SKILL and (placeholder := placeholder_in(original.document, move.lines)):
        return f"{placeholder} works only in this file"
    got_a_number = _NUMBERED_NAME.search(move.path) and not _NUMBERED_NAME.search(f"-{move.name}.")
    if move.fits and (got_a_number or not move.scope):
        return f"it fits {move.fits}, and cannot simply be added to that"
    if part.draft.before is None and got_a_number:
        return "another file has its name"
    if part.is_worse:
        return "it would be unfocused"
    is_hidden = part.draft.route == "pointer" and not proposer.locations.is_loaded(move.path)
    is_for_all_work = FOR_ALL_WORK.search(layout.text(move.lines)) or any(map(is_urgent, headings))
    if is_hidden and is_for_all_work and kind is Kind.OVERVIEW:
        return "some of it holds for all work, and a pointer would hide that"
    if not part.draft.pointer and (place := _citation(original, headings)):
        return f"{place} says that it is in this file"
    codes = (f.code for f in findings if any(place.path == move.path for place in f.places))
    return next((f"it would bring a {code} finding" for code in codes), None)


def _citation(original: Original, headings: Sequence[str]) -> str | None:
    """Return a place in another file that names the original and one of the headings, in plain prose."""
    name = posixpath.basename(original.path)
    for other in _other_files(original):
        for number in sorted(other.lines_with([name])):
            line = other.lines[number - 1]
            if f"{name}#" not in line and any(names(line, name_of(heading)) for heading in headings):
                return f"{other.path}:{number}"
    return None
