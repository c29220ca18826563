"""A proposal as JSON, which is also the form of a plan."""

from dataclasses import asdict

from total_recall_hook.checks.gate.parts import parts
from total_recall_hook.checks.gate.verdict import Verdict
from total_recall_hook.markdown.document import Document
from total_recall_hook.reports.json_report import finding_json, verdict_json
from total_recall_hook.sections.cuts import ranges
from total_recall_hook.split.proposal import Part, Proposal
from total_recall_hook.store.encoding import Json


def proposal_json(document: Document, verdict: Verdict | None, proposal: Proposal, *, applied: bool) -> Json:
    main = next((subject.phrase for subject in parts(document, verdict.result)), None) if verdict else None
    return {
        "file": verdict_json(verdict) if verdict else {"path": document.path, "kind": document.kind},
        "digest": document.digest,
        "parts": [_part_json(part, main) for part in proposal.parts],
        "held": [
            {"title": move.title, "lines": ranges(move.lines), "reason": reason, "fits": fits}
            for move, reason, fits in proposal.held
        ],
        "tokens": [weight._asdict() for weight in proposal.weights],
        "findings": list(map(finding_json, proposal.findings)),
        "can_apply": bool(proposal.parts) and not proposal.reason,
        "reason": proposal.reason,
        "applied": applied,
        "written": sorted(rewrite.path for rewrite in proposal.rewrites) if applied else [],
        "incoming_links": [
            {"path": c.path, "line": c.line, "old": c.old, "new": c.new} for c in proposal.incoming
        ],
    }


def _part_json(part: Part, main: str | None) -> Json:
    draft, move, phrase = part.draft, part.target and part.target.move, part.result and part.result.phrase
    return {
        "path": draft.path,
        "stays": move is None,
        "subject": move.name.lower() if move else main or phrase or "",
        "title": move and move.title,
        "lines": ranges(draft.lines),
        "scope": move.scope if move else (),
        "when": (move and move.when) or None,
        "exists": draft.before is not None,
        "pointer": draft.pointer,
        "phrase": phrase,
        "confidence": part.result and part.result.confidence,
        "status": part.status,
        "rewritten_links": [{"line": c.line, "old": c.old, "new": c.new} for c in draft.changes],
        "copied_lines": draft.copied,
        "left_behind": [heading.start for heading in part.left_behind],
        "lost_by": part.lost_by,
        "fits": part.fits,
        "suggested_scope": part.suggestion and asdict(part.suggestion),
    }
