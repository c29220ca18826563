"""A proposal for its author to read."""

import json
import os
from collections.abc import Collection, Sequence
from difflib import unified_diff
from pathlib import Path

from total_recall_hook.agents.known import AGENTS
from total_recall_hook.agents.parts import scope_lines, scoping_of
from total_recall_hook.checks.finding import line_ranges
from total_recall_hook.checks.gate.verdict import Verdict
from total_recall_hook.config.settings import LOCAL
from total_recall_hook.pipeline.rewriting import Rewrite
from total_recall_hook.reports.text import show_findings
from total_recall_hook.sections.cuts import ranges
from total_recall_hook.split.proposal import Held, Part, Proposal, Suggestion
from total_recall_hook.split.rehearsal import Weight
from total_recall_hook.split.wording import listing
from total_recall_hook.terminal import Styled, count, say, say_source, say_table, shell_paths
from total_recall_hook.text.subjects import Subject

_NOTABLE = 20
_DIFF_COLOURS = {"+": "green", "-": "red", "@": "cyan"}


def show(root: Path, path: str, verdict: Verdict | None, proposal: Proposal, *, applied: bool) -> None:
    name, parts = Styled(path, bold=True), proposal.parts
    if not parts:
        say(name, f": nothing to split. {proposal.reason}")
    elif applied:
        say("Split ", name, f" into {len(parts)} files.")
    else:
        say(name, f"{_score(verdict)} would split into {len(parts)} files.")
    for part in parts:
        _show_part(part)
    if proposal.held:
        say()
    for held in proposal.held:
        _show_held(held, root, path, can_steer=not applied)
    _show_weights(proposal.weights, {agent for part in parts for agent in part.lost_by})
    _show_links(proposal, applied=applied)
    if proposal.findings:
        say()
        say(f"It {'adds' if applied else 'would add'} {count(len(proposal.findings), 'finding')}:")
        show_findings(proposal.findings)


def show_diff(original: str, rewrites: Sequence[Rewrite]) -> None:
    """As `git apply` takes it, the original first."""
    for path, before, content, *_ in sorted(rewrites, key=lambda rewrite: rewrite.path != original):
        old, new = ([f"{line}\n" for line in text.decode().split("\n")] for text in (before or b"", content))
        old, new = ([*lines[:-1], *filter(None, [lines[-1][:-1]])] for lines in (old, new))
        names = "/dev/null" if before is None else _in_diff(f"a/{path}"), _in_diff(f"b/{path}")
        for line in unified_diff(old, new, *names):
            say_source(line.removesuffix("\n"), _DIFF_COLOURS.get(line[0]))
            if not line.endswith("\n"):
                say("\\ No newline at end of file")


def _in_diff(path: str) -> str:
    return f"{path}\t" if " " in path else path


def _score(verdict: Verdict | None) -> str:
    if verdict is None or verdict.result.confidence is None:
        return ""
    reader = "" if verdict.reader == LOCAL else f" by {verdict.reader}"
    return f" (confidence {verdict.result.confidence:.2f}{reader})"


def _lines(numbers: Sequence[int] | frozenset[int]) -> str:
    return line_ranges(Subject("", ranges(numbers)))


def _show_part(part: Part) -> None:
    draft, target = part.draft, part.target
    verb = "keeps" if target is None else "gets" if target.base is None else "exists, and gets"
    say()
    say("  ", Styled(draft.path, bold=True), f" {verb} {_lines(draft.lines)}")
    rows = [("title", target.move.title)] if target and target.base is None else []
    if target and target.front_matter:
        rows += [("front matter" * (not n), line) for n, line in enumerate(target.front_matter[1:-2])]
    rows += [("pointer", draft.pointer)] if draft.pointer else []
    rows += [("trigger", part.result.phrase)] if part.result and part.result.phrase else []
    rows.append(("confidence", _confidence(part)))
    for heading in part.left_behind:
        rows.append(("check", f'the text under "{heading.text}" (line {heading.start}) no longer covers it'))
    if part.lost_by:
        rows.append(("check", f"{_titles(part.lost_by)} would get this text only by the pointer"))
    if part.fits:
        rows.append(("fits", f"{part.fits}, where `--move` and `--to` can put it"))
    if part.is_loaded_otherwise:
        rows.append(("check", "this file is loaded at other times than the original"))
    if part.suggestion:
        rows.append(("could add", _suggestion(part.suggestion, draft.path)))
    say_table([(Styled(label, dim=True), text) for label, text in rows], indent=4)


def _show_held(held: Held, root: Path, path: str, *, can_steer: bool) -> None:
    say(f'"{held.move.title}" ({_lines(held.move.lines)}) stays, since {held.reason}.')
    if held.fits and can_steer:
        source, to = (shell_paths(os.path.relpath(root / file)) for file in (path, held.fits))
        spans = ",".join(f"{start}-{end}" for start, end in ranges(held.move.lines))
        say(f"  To move it there: total-recall split {source} --move {spans} --to {to}")


def _confidence(part: Part) -> str:
    if part.result is None:
        return "unknown, since the local reader could not run"
    if part.result.confidence is None:
        return f"none, {part.status} ({part.result.skipped})"
    further = "; it may need a further split" if part.divisible else ""
    return f"{part.result.confidence:.2f}, {part.status}{further}"


def _suggestion(suggestion: Suggestion, path: str) -> str:
    scoping = scoping_of(path)
    lines = scope_lines(scoping, "glob", suggestion.patterns) if scoping else None
    listed = f"{suggestion.key}: {json.dumps(suggestion.patterns, ensure_ascii=False)}"
    setting = " with ".join(lines) if lines and not lines[-1].startswith(" ") else listed
    return f"{setting} to save about {count(suggestion.tokens, 'always-loaded token')}"


def _show_weights(weights: Sequence[Weight], losers: Collection[str]) -> None:
    """Text that an agent loses is no saving, and nor are a few marks."""
    alike: dict[tuple[str, str], list[str]] = {}
    for agent, before, after in weights:
        saving = f"saves {before - after:,}" if before - after >= _NOTABLE and agent not in losers else ""
        alike.setdefault((f"{before:,} before, {after:,} after", saving), []).append(agent)
    if alike:
        say()
        say("Always-loaded tokens:")
    say_table([(_titles(agents), *cells) for cells, agents in alike.items()], indent=2)


def _titles(agents: Sequence[str]) -> str:
    return listing([AGENTS[agent].title for agent in agents], "and")


def _show_links(proposal: Proposal, *, applied: bool) -> None:
    own = sorted((c for part in proposal.parts for c in part.draft.changes), key=lambda c: (c.line, c.column))
    rows = [(f"line {c.line}", f"{c.old} -> {c.new}") for c in own]
    left: list[tuple[str, str]] = []
    is_lost = any(part.lost_by for part in proposal.parts)  # Or an import of the original needs no change.
    for c in (change for change in proposal.incoming if change.new or is_lost):
        row = f"{c.path}:{c.line}", f"{c.old} -> {c.new}" if c.new else f"{c.old} brings in only what stays"
        (rows if c.new and c.path in proposal.relinked else left).append(row)
    if rows and not proposal.reason:
        say()
        say(f"Links that {'were' if applied else 'would be'} rewritten, so that they still resolve:")
        say_table(rows, indent=2)
    if left:
        say()
        say(f"In other files, for you to update{'' if applied else ' afterwards'}:")
        say_table(left, indent=2)
