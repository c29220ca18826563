"""Make the proposal for a file. Unless the user steers, choose what leaves, and hold back flawed parts."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from total_recall_hook.checks.finding import Finding
from total_recall_hook.checks.focus import command_arguments
from total_recall_hook.checks.gate import Gate, Verdict
from total_recall_hook.checks.subjects import movable_sections
from total_recall_hook.config.settings import LOCAL, Kind
from total_recall_hook.errors import RecallError
from total_recall_hook.pipeline.generated_files import GeneratedFiles
from total_recall_hook.pipeline.scoring import Readers, ScoringRun
from total_recall_hook.sections.candidates import FOR_ALL_WORK
from total_recall_hook.sections.headings import is_alarming, name_of, subject_of
from total_recall_hook.sections.layout import Layout
from total_recall_hook.sections.scopes import sections_worth_scoping
from total_recall_hook.split.moves import Move, Original, outermost_sections
from total_recall_hook.split.obstacles import placeholder_in
from total_recall_hook.split.proposal import HeldBackMove, Proposal, ProposedPart, Proposer
from total_recall_hook.split.wording import titled
from total_recall_hook.store.baseline import Baseline
from total_recall_hook.store.triggers import Store
from total_recall_hook.terminal import tell

_MAX_REVISIONS = 4
_NUMBERED_NAME = re.compile(r"[- ]\d+\.[a-z.]*$")


def propose(
    original: Original,
    moves: Sequence[Move],
    *,
    models: Sequence[str] | None,
    by_scope: bool,
    with_scopes: bool,
    relink: bool,
) -> tuple[Verdict | None, Proposal | None]:
    """Return the file's verdict and the proposal. There is no proposal if a reader that it needs fails."""
    gate = Gate(original.project.config, Baseline(), [LOCAL] if moves or by_scope else models)
    gate.readers = gate.readers[:1]  # The others would be paid for and not used.
    with ScoringRun(Readers(original.project)) as scoring:
        proposer = Proposer(original, scoring, gate, relink=relink)
        verdicts = _verdicts(original, gate, scoring)
        if moves:
            return next(verdicts, None), proposer.propose(proposer.scoped(moves) if with_scopes else moves)
        if by_scope:
            return next(verdicts, None), _by_scope(proposer)
        verdict = proposal = None
        for verdict in verdicts:
            proposal = _by_subject(proposer, verdict, gate, with_scopes=with_scopes)
            if proposal.parts:
                break
        return verdict, proposal


def _verdicts(original: Original, gate: Gate, scoring: ScoringRun) -> Iterator[Verdict]:
    """Yield the verdict of `check`, from the stored entry, and then that of `lint`, from a fresh reading."""
    document, store = original.document, Store()
    try:
        store.borrow(GeneratedFiles(original.project).store, [document])
    except RecallError as error:  # Splitting needs no set-up, and writes no store.
        tell(f"Going on without the store. {error}")
    stored = store.current(document, LOCAL)
    if stored and stored.recorded:  # The local reader did not make this entry, so `lint` ignores it.
        del store.entries[document.path]["models"][LOCAL]
        stored = None
    list(scoring.fill(store, [document], gate))
    verdict = gate.ruling(document, store)
    if verdict is None or scoring.failures:
        return
    yield verdict
    if stored and verdict.reader == LOCAL:
        for _, _, result in ScoringRun(scoring.readers).read(LOCAL, [document]):
            store.put(document.path, LOCAL, result)
        list(scoring.fill(store, [document], gate))
        verdict = gate.ruling(document, store)
        if verdict and not scoring.failures:
            yield verdict


def _by_subject(proposer: Proposer, verdict: Verdict, gate: Gate, *, with_scopes: bool) -> Proposal:
    document, result = proposer.original.document, verdict.result
    if result.confidence is None:
        return Proposal(reason=f"It was skipped: {result.skipped or 'no confidence was stored'}.")
    if result.confidence >= gate.config.thresholds_for(document.path).warn:
        return Proposal(
            reason=f'It is focused on "{result.phrase}" (confidence {result.confidence:.2f}). '
            "To move a section all the same, use `--move HEADING`."
        )
    if moves := [
        Move(found.lines, found.name) for found in movable_sections(document, verdict.reader, result)
    ]:
        return _vetted(proposer, proposer.scoped(moves) if with_scopes else moves, verdict.status.flagged)
    low = f"Its confidence is low ({result.confidence:.2f})"
    if len(result.subjects) > 1:
        return Proposal(
            reason=f"{low}, but no whole section clearly belongs elsewhere. "
            "Choose by hand with `--move`, or see what `--by-scope` would save."
        )
    return Proposal(
        reason=f"{low}, but the {verdict.reader} reader found no second subject to move out. "
        f"`total-recall lint --explain {command_arguments(gate, verdict)}` shows what strays."
    )


def _by_scope(proposer: Proposer) -> Proposal:
    original, view = proposer.original, proposer.original.view
    contexts = (view.loading.context(agent) for agent in view.loading.agents)
    sizes = [
        sum(f.tokens for f in files) for files in contexts if any(f.path == original.path for f in files)
    ]
    if not sizes:
        return Proposal(reason="No agent loads it into every conversation, so a scope would save nothing.")
    if found := sections_worth_scoping(original.layout, proposer.scopes):
        moves = [Move(section.lines, section.name, scope=patterns) for section, patterns in found]
        return _vetted(proposer, moves, max(sizes) > view.config.budget)
    return Proposal(
        reason="No section is seen to be for certain files only. Choose with `--move` and `--scope`."
    )


def _vetted(proposer: Proposer, candidates: Sequence[Move], is_needed: bool) -> Proposal:
    """Revise a proposal until its author would have nothing to mend.

    A split `is_needed` when a finding names it as the fix, and then a flawed one is better than none.
    """
    layout = proposer.original.layout
    moves, immovable = [], []
    for move in candidates:
        if layout.document.kind is Kind.SKILL and (
            placeholder := placeholder_in(layout.document, move.lines)
        ):
            immovable.append(HeldBackMove(titled(layout, move), f"{placeholder} works only in this file"))
        else:
            moves.append(move)
    if not moves:
        return Proposal(reason="What could leave works only in this file.", held=immovable)
    held = list(immovable)
    excluded_paths: set[str] = set()
    first = proposal = proposer.propose(moves)
    for _ in range(_MAX_REVISIONS):
        findings = proposal.findings
        if is_needed or any(move.scope for move in moves):
            # A repeat that a split reveals was there before, and is no reason to leave a file as it is.
            findings = [finding for finding in findings if finding.code != "repeat"]
        flaws = _flaws(proposer, proposal.parts, findings)
        if not any(flaws):
            return replace(proposal, held=held)
        revised: list[Move] = []
        for part, flaw in zip(proposal.parts[1:], flaws, strict=True):
            assert part.target
            move = replace(part.target.move, path="")
            if not flaw:
                revised += [own for own in moves if own.lines <= move.lines]
            elif part.target.existing and not move.scope:
                excluded_paths.add(part.draft.path)
                revised.append(move)
            elif part.is_worse and (pieces := _one_for_each_section(layout, move)):
                revised += pieces
            else:
                held.append(HeldBackMove(move, flaw, part.fits))
        moves = revised
        if not moves:
            break
        proposal = proposer.propose(moves, excluded_paths)
    if is_needed:
        return replace(first, held=immovable)
    return Proposal(reason="No part would stand well as a file of its own.", held=held)


def _flaws(
    proposer: Proposer, parts: Sequence[ProposedPart], findings: Sequence[Finding]
) -> list[str | None]:
    """Return the flaw of each part that leaves. A flaw in what stays is blamed on the last of them."""
    flaws = [_flaw(proposer, part, findings) for part in parts[1:]]
    if flaws and not any(flaws):
        if parts[0].is_worse:
            flaws[-1] = "what is left would be unfocused"
        elif findings:
            flaws[-1] = f"what is left would have a new {findings[0].code} finding"
    return flaws


def _flaw(proposer: Proposer, part: ProposedPart, findings: Sequence[Finding]) -> str | None:
    assert part.target
    move, layout, locations = part.target.move, proposer.original.layout, proposer.locations
    if part.fits and locations.is_name_taken(move):
        return f"it fits {part.fits}, and cannot simply be added to that"
    got_a_number = _NUMBERED_NAME.search(move.path) and not _NUMBERED_NAME.search(f"-{move.name}.")
    if part.target.before is None and got_a_number:
        return "another file has its name"
    if part.is_worse:
        return "it would be unfocused"
    is_hidden = part.target.route == "pointer" and not locations.is_loaded(move.path)
    if is_hidden and layout.document.kind is Kind.OVERVIEW:
        if FOR_ALL_WORK.search(layout.text(move.lines)):
            return "some of it holds for all work, and a pointer would hide that"
        if any(is_alarming(s.heading.text) for s in layout.sections if s.heading.start in move.lines):
            return "some of it is marked as not to be missed, and a pointer would hide that"
    for finding in findings:
        if any(place.path == move.path for place in finding.places):
            return f"it would bring a {finding.code} finding"
    return None


def _one_for_each_section(layout: Layout, move: Move) -> list[Move]:
    """Divide a move of several sections. Those whose headings name no subject are left out."""
    sections = outermost_sections(layout, move.lines)
    if len(sections) < 2:
        return []
    return [
        Move(move.lines.intersection(section.lines), name_of(section.heading.text), scope=move.scope)
        for section in sections
        if subject_of(section.heading.text)
    ]
