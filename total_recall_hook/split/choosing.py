"""The proposal for a file that nobody steers: by a reader's subjects, or by what scopes would save."""

from total_recall_hook.checks.focus import arguments
from total_recall_hook.checks.gate.gate import Gate
from total_recall_hook.checks.gate.parts import leaving
from total_recall_hook.checks.gate.verdict import Verdict
from total_recall_hook.sections.layout import Layout
from total_recall_hook.sections.scopes import heaviest
from total_recall_hook.split.moves import Move
from total_recall_hook.split.proposal import Proposal, Proposer
from total_recall_hook.split.vetting import vetted

_STEER = "To move a section all the same, use `--move HEADING`."


def by_subject(proposer: Proposer, layout: Layout, verdict: Verdict, gate: Gate, *, scoped: bool) -> Proposal:
    document, result = layout.document, verdict.result
    if result.confidence is None:
        return Proposal(reason=f"It was skipped: {result.skipped or 'no confidence was stored'}.")
    if result.confidence >= gate.config.thresholds_for(document.path).warn:
        return Proposal(
            reason=f'It is focused on "{result.phrase}" (confidence {result.confidence:.2f}). {_STEER}'
        )
    if moves := [Move(found.lines, found.name) for found in leaving(document, verdict.reader, result)]:
        return vetted(
            proposer, layout, proposer.scoped(moves) if scoped else moves, needed=verdict.status.flagged
        )
    low = f"Its confidence is low ({result.confidence:.2f})"
    if len(result.subjects) > 1:
        return Proposal(
            reason=f"{low}, but no whole section clearly belongs elsewhere. "
            "Choose by hand with `--move`, or see what `--by-scope` would save."
        )
    return Proposal(
        reason=f"{low}, but the {verdict.reader} reader found no second subject to move out. "
        f"`total-recall lint --explain {arguments(gate, verdict)}` shows what strays."
    )


def by_scope(proposer: Proposer, layout: Layout) -> Proposal:
    loading, path = proposer.view.loading, layout.document.path
    contexts = (loading.context(agent) for agent in loading.agents)
    weights = [sum(f.tokens for f in files) for files in contexts if any(f.path == path for f in files)]
    if not weights:
        return Proposal(reason="No agent loads it into every conversation, so a scope would save nothing.")
    if found := heaviest(layout, proposer.scopes):
        moves = [Move(text.lines, text.name, scope=patterns) for text, patterns in found]
        return vetted(proposer, layout, moves, needed=max(weights) > proposer.view.config.budget)
    return Proposal(
        reason="No section is seen to be for certain files only. Choose with `--move` and `--scope`."
    )
