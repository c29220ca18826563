"""Show a proposal as text, as a diff, or as JSON, which is also the form of a plan."""

import json
import os
from collections.abc import Collection, Iterable, Sequence
from difflib import unified_diff
from io import BytesIO

from total_recall_hook.agents.known import AGENTS
from total_recall_hook.agents.parts import scope_lines, scoping_of
from total_recall_hook.checks.finding import line_ranges
from total_recall_hook.checks.gate import Verdict
from total_recall_hook.checks.subjects import parts
from total_recall_hook.config.settings import LOCAL
from total_recall_hook.pipeline.rewriting import Rewrite
from total_recall_hook.reports.items import show_findings
from total_recall_hook.reports.json_report import finding_json, verdict_json
from total_recall_hook.split.moves import Original
from total_recall_hook.split.preview import TokenChange
from total_recall_hook.split.proposal import Proposal, ProposedPart, SuggestedScope
from total_recall_hook.store.encoding import Json
from total_recall_hook.terminal import Styled, count, listing, say, say_source, say_table, shell_paths
from total_recall_hook.text.subjects import Subject, ranges

_MIN_SAVING = 20
"""A smaller saving of tokens is only a few marks, and is not mentioned."""
_DIFF_COLOURS = {"+": "green", "-": "red", "@": "cyan"}


def show(original: Original, verdict: Verdict | None, proposal: Proposal, *, applied: bool) -> None:
    name, files = Styled(original.path, bold=True), len(proposal.parts)
    if not files:
        say(name, f": nothing to split. {proposal.reason}")
    elif applied:
        say("Split ", name, f" into {files} files.")
    else:
        say(name, f"{_score(verdict)} would split into {files} files.")
    for part in proposal.parts:
        _show_part(part)
    if proposal.held:
        say()
    for move, reason in proposal.held:
        say(f'"{move.title}" ({_lines(move.lines)}) stays, since {reason}.')
        if move.fits and not applied:
            root = original.project.root
            source, to = (shell_paths(os.path.relpath(root / path)) for path in (original.path, move.fits))
            spans = ",".join(f"{start}-{end}" for start, end in ranges(move.lines))
            say(f"  To move it there: total-recall split {source} --move {spans} --to {to}")
    show_tokens(proposal.tokens, {agent for part in proposal.parts for agent in part.lost_by})
    _show_links(proposal, applied=applied)
    if proposal.findings:
        say()
        say(f"It {'adds' if applied else 'would add'} {count(len(proposal.findings), 'finding')}:")
        show_findings(proposal.findings)


def _score(verdict: Verdict | None) -> str:
    if verdict is None or verdict.result.confidence is None:
        return ""
    reader = "" if verdict.reader == LOCAL else f" by {verdict.reader}"
    return f" (confidence {verdict.result.confidence:.2f}{reader})"


def _lines(numbers: Iterable[int]) -> str:
    return line_ranges(Subject("", ranges(numbers)))


def _agent_names(agents: Iterable[str]) -> str:
    return listing([AGENTS[agent].title for agent in agents], "and")


def _show_part(part: ProposedPart) -> None:
    draft, move, rows = part.draft, part.draft.move, []
    if not move.lines:
        verb = "keeps"
    elif draft.existing:
        verb = "exists, and gets"
    else:
        verb = "gets"
        rows.append(("title", move.title))
        rows += [("" if n else "front matter", line) for n, line in enumerate(draft.front_matter[1:-2])]
    if draft.pointer:
        rows.append(("pointer", draft.pointer))
    if part.result and part.result.phrase:
        rows.append(("trigger", part.result.phrase))
    rows.append(("confidence", _confidence(part)))
    for heading in part.left_behind:
        rows.append(("check", f'the text under "{heading.text}" (line {heading.start}) no longer covers it'))
    if part.lost_by:
        rows.append(("check", f"{_agent_names(part.lost_by)} would get this text only by the pointer"))
    if move.fits:
        rows.append(("fits", f"{move.fits}, where `--move` and `--to` can put it"))
    if part.is_loaded_otherwise:
        rows.append(("check", "this file is loaded at other times than the original"))
    if part.suggestion:
        rows.append(("could add", _suggestion(part.suggestion, draft.path)))
    say()
    say("  ", Styled(draft.path, bold=True), f" {verb} {_lines(draft.lines)}")
    say_table([(Styled(label, dim=True), text) for label, text in rows], indent=4)


def _confidence(part: ProposedPart) -> str:
    if part.result is None:
        return "unknown, since the local reader could not run"
    if part.result.confidence is None:
        return f"none, {part.status} ({part.result.skipped})"
    further = "; it may need a further split" if part.is_divisible else ""
    return f"{part.result.confidence:.2f}, {part.status}{further}"


def _suggestion(suggestion: SuggestedScope, path: str) -> str:
    scoping = scoping_of(path)
    lines = scope_lines(scoping, "glob", suggestion.patterns) if scoping else None
    listed = f"{suggestion.key}: {json.dumps(suggestion.patterns, ensure_ascii=False)}"
    setting = " with ".join(lines) if lines and not lines[-1].startswith(" ") else listed
    return f"{setting} to save about {count(suggestion.tokens, 'always-loaded token')}"


def show_tokens(changes: Iterable[TokenChange], losing_text: Collection[str] = ()) -> None:
    agents_by_row: dict[tuple[str, str], list[str]] = {}
    for agent, before, after in changes:
        is_saving = before - after >= _MIN_SAVING and agent not in losing_text
        row = f"{before:,} before, {after:,} after", f"saves {before - after:,}" if is_saving else ""
        agents_by_row.setdefault(row, []).append(agent)
    _show_table("Always-loaded tokens:", [(_agent_names(a), *row) for row, a in agents_by_row.items()])


def _show_links(proposal: Proposal, *, applied: bool) -> None:
    own = [link for part in proposal.parts for link in part.draft.changed_links]
    own.sort(key=lambda link: (link.line, link.column))
    rewritten: list[tuple[str, ...]] = [(f"line {link.line}", f"{link.old} -> {link.new}") for link in own]
    left: list[tuple[str, ...]] = []
    for link in proposal.incoming:
        if link.new:
            rows = rewritten if link.path in proposal.relinked else left
            rows.append((f"{link.path}:{link.line}", f"{link.old} -> {link.new}"))
        elif any(part.lost_by for part in proposal.parts):  # Otherwise an import needs no change.
            left.append((f"{link.path}:{link.line}", f"{link.old} brings in only what stays"))
    if not proposal.reason:
        verb = "were" if applied else "would be"
        _show_table(f"Links that {verb} rewritten, so that they still resolve:", rewritten)
    _show_table(f"In other files, for you to update{'' if applied else ' afterwards'}:", left)


def _show_table(title: str, rows: list[tuple[str, ...]]) -> None:
    if rows:
        say()
        say(title)
        say_table(rows, indent=2)


def show_diff(rewrites: Sequence[Rewrite], first: str = "") -> None:
    """Print a diff that `git apply` accepts, starting with the file `first`."""
    oldest = {rewrite.path: rewrite.before for rewrite in reversed(rewrites)}
    newest = {rewrite.path: rewrite.content for rewrite in rewrites}
    for path in sorted(newest, key=lambda path: path != first):
        old, new = ([line.decode() for line in BytesIO(each[path] or b"")] for each in (oldest, newest))
        name = f"{path}\t" if " " in path else path
        old_name = "/dev/null" if oldest[path] is None else f"a/{name}"
        for line in unified_diff(old, new, old_name, f"b/{name}"):
            say_source(line.removesuffix("\n"), _DIFF_COLOURS.get(line[0]))
            if not line.endswith("\n"):
                say("\\ No newline at end of file")


def proposal_json(original: Original, verdict: Verdict | None, proposal: Proposal, *, applied: bool) -> Json:
    document = original.document
    subjects = parts(document, verdict.result) if verdict else []
    return {
        "file": verdict_json(verdict) if verdict else {"path": document.path, "kind": document.kind},
        "digest": document.digest,
        "parts": [_part_json(part, subjects[0].phrase if subjects else None) for part in proposal.parts],
        "held": [
            {"title": move.title, "lines": ranges(move.lines), "reason": reason, "fits": move.fits}
            for move, reason in proposal.held
        ],
        "tokens": [change._asdict() for change in proposal.tokens],
        "findings": list(map(finding_json, proposal.findings)),
        "can_apply": proposal.can_apply,
        "reason": proposal.reason,
        "applied": applied,
        "written": sorted(rewrite.path for rewrite in proposal.rewrites) if applied else [],
        "incoming_links": [
            {"path": c.path, "line": c.line, "old": c.old, "new": c.new} for c in proposal.incoming
        ],
    }


def _part_json(part: ProposedPart, main_subject: str | None) -> Json:
    draft, move, phrase = part.draft, part.draft.move, part.result and part.result.phrase
    return {
        "path": draft.path,
        "stays": not move.lines,
        "subject": move.name.lower() if move.lines else main_subject or phrase or "",
        "title": move.title or None,
        "lines": ranges(draft.lines),
        "scope": move.scope,
        "when": move.when or None,
        "exists": draft.before is not None,
        "pointer": draft.pointer,
        "phrase": phrase,
        "confidence": part.result and part.result.confidence,
        "status": part.status,
        "rewritten_links": [{"line": c.line, "old": c.old, "new": c.new} for c in draft.changed_links],
        "copied_lines": draft.copied,
        "left_behind": [heading.start for heading in part.left_behind],
        "lost_by": part.lost_by,
        "fits": move.fits,
        "suggested_scope": part.suggestion and part.suggestion._asdict(),
    }
