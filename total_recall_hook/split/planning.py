"""Plan, for a whole project, the changes that cut the text which its agents always load."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import NamedTuple

from total_recall_hook.agents.header import read_header, scope_of
from total_recall_hook.agents.inventory import Import
from total_recall_hook.agents.parts import scope_lines
from total_recall_hook.checks.certainty import keeps_comments
from total_recall_hook.checks.finding import Edit, apply_edits
from total_recall_hook.checks.savings import Saving, Savings
from total_recall_hook.checks.view import View
from total_recall_hook.config.settings import LOCAL
from total_recall_hook.markdown.document import decode, encode_like, line_ending, lines_of
from total_recall_hook.pipeline.project import Project
from total_recall_hook.pipeline.rewriting import Rewrite, refusals
from total_recall_hook.pipeline.scoring import ScoringRun
from total_recall_hook.split.choosing import moving_sections
from total_recall_hook.split.moves import Original
from total_recall_hook.split.preview import TokenChange, TreeWithDrafts
from total_recall_hook.split.proposal import Proposer

GUESS = "The scope is a guess. Check it, and add --with-scopes to write it."
_MOST_ROUNDS = 5
"""One change can allow another in the same file, so planning is repeated until it finds nothing."""


class Step(NamedTuple):
    saving: Saving
    destination: str = ""
    """The file to which a section moves."""
    obstacle: str | None = None
    """Why the step is not taken."""


@dataclass
class Plan:
    steps: list[Step] = field(default_factory=list)
    """The largest saving comes first."""
    held: list[Step] = field(default_factory=list)
    rewrites: list[Rewrite] = field(default_factory=list)
    """The changes to files, in an order in which they are safe to write. A file can have several."""
    tokens: list[TokenChange] = field(default_factory=list)

    def add(self, step: Step) -> None:
        """Add a step, unless one saves the same text, as happens with a rule that two agents share."""
        if _saved_text(step) not in map(_saved_text, self.steps):
            (self.held if step.obstacle else self.steps).append(step)


def make_plan(project: Project, scoring: ScoringRun, only: Original | None, *, with_guesses: bool) -> Plan:
    """Work out the plan in memory, for the whole project or `only` for one file."""
    result, first = Plan(), only.view if only else View.of(project.discovery)
    view, pending = first, {only.path} if only else None
    for _ in range(_MOST_ROUNDS):
        savings, changed = view.once(Savings), set()
        for path in sorted(savings.always_loaded.keys() & pending if pending else savings.always_loaded):
            found = savings.in_file(path)
            result.held = [step for step in result.held if step.saving.path != path]
            if not with_guesses:
                result.held += [Step(saving, obstacle=GUESS) for saving in found if saving.is_guess]
                found = [saving for saving in found if not saving.is_guess]
            if not found:
                continue
            if found[0].section:
                steps, rewrites = _moved(
                    Proposer(Original(project, path), scoring, [LOCAL], relink=True), found
                )
            else:
                steps, rewrites = _edited(project, view, found)
            for step in steps:
                result.add(step)
            if rewrites:
                result.rewrites += rewrites
                changed.add(path)
                project = Project(TreeWithDrafts(first.tree, {r.path: r.content for r in result.rewrites}))
        if not changed:
            break
        view, pending = View.of(project.discovery), changed
    for steps in (result.steps, result.held):
        steps.sort(key=lambda step: -step.saving.tokens)
    result.tokens = [TokenChange.of(agent, first, view) for agent in first.loading.agents]
    return result


def _saved_text(step: Step) -> tuple[object, ...]:
    """Return what identifies the text that a step saves: its file, and any section or import."""
    saving = step.saving
    return saving.path, saving.section, saving.imported and saving.imported.path


def _moved(proposer: Proposer, savings: Sequence[Saving]) -> tuple[list[Step], list[Rewrite]]:
    """Return the steps and the rewrites that move sections of one file."""
    proposal = moving_sections(proposer, savings)
    steps = []
    for saving in savings:
        assert saving.section
        lines = saving.section.lines
        held = next((reason for move, reason in proposal.held if lines <= move.lines), proposal.reason)
        path = next((part.draft.path for part in proposal.parts if lines <= part.draft.move.lines), "")
        steps.append(Step(saving, path, held))
    return steps, list(proposal.rewrites) if proposal.can_apply else []


def _edited(project: Project, view: View, savings: Sequence[Saving]) -> tuple[list[Step], list[Rewrite]]:
    """Return the steps and the rewrite that change one file's imports or front matter."""
    path = savings[0].path
    before = project.tree.read([path])[path]
    assert isinstance(before, bytes)
    lines = lines_of(before)
    if savings[0].imported:
        edits = [_as_code_span(lines, saving.imported) for saving in savings if saving.imported]
        numbers, lines = [edit.line for edit in edits], apply_edits(lines, edits)
    else:
        numbers, lines = [1], _with_scope(lines, savings[0])
    rewrite = Rewrite(path, before, encode_like(before, "".join(lines)), numbers)
    refused = (refusal.reason for refusal in refusals(project.tree, view.origins, [rewrite]))
    obstacle = next(chain(refused, _flaws(rewrite, savings[0])), None)
    steps = [Step(saving, obstacle=obstacle) for saving in savings]
    return steps, [] if obstacle else [rewrite]


def _as_code_span(lines: list[str], found: Import) -> Edit:
    """Return the edit that turns `@path` or `#[[file:path]]` into a code span, which still names its file."""
    line, start, end = lines[found.line - 1], found.column - 1, found.column + len(found.target)
    if line[start] != "@":
        start, end = line.rindex("#[[", 0, start), line.index("]]", end) + len("]]")
    return Edit(found.line, start, line[start:end], f"`{found.target}`")


def _with_scope(lines: list[str], saving: Saving) -> list[str]:
    """Return a rule's lines with the keys for its scope, in place of those that made it load always."""
    scoping, header = saving.scoping, read_header([line.rstrip("\r\n") for line in lines])
    assert scoping
    newline = line_ending(lines[0]) or "\n"
    keys = [line + newline for line in scope_lines(scoping, "glob", saving.patterns) or ()]
    if not header.start:
        return [f"---{newline}", *keys, f"---{newline}", newline, *lines]
    old = (header.keys[key] for key in (scoping.globs.lower(), scoping.switch.lower()) if key in header.keys)
    replaced = {number for key in old for number in range(key.line, key.last_line + 1)}
    kept = [line for number, line in enumerate(lines[: header.end - 1], 1) if number not in replaced]
    return [*kept, *keys, *lines[header.end - 1 :]]


def _flaws(rewrite: Rewrite, saving: Saving) -> Iterator[str]:
    before, after = (decode(content or b"").split("\n") for content in (rewrite.before, rewrite.content))
    if saving.scoping and scope_of(read_header(after), saving.scoping).patterns != saving.patterns:
        yield "Its agent cannot read its front matter. Run `total-recall lint --fix` first."
    if not keeps_comments(before, after):
        yield "A comment in its front matter would be lost. Edit it by hand."
