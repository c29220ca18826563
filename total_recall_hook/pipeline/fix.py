"""Apply the repairs that findings carry, and change no other byte."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from total_recall_hook.agents.generators import Origins
from total_recall_hook.checks import engine
from total_recall_hook.checks.finding import Edit, Finding
from total_recall_hook.checks.registry import codes_for
from total_recall_hook.checks.view import View
from total_recall_hook.errors import BadFileError, RecallError, explain
from total_recall_hook.git.changes import changes_since
from total_recall_hook.markdown.document import decode, with_mark_of
from total_recall_hook.pipeline.generated_files import tell_what_to_stage
from total_recall_hook.pipeline.project import Project
from total_recall_hook.pipeline.renaming import UnclearMentionError, mentions_following
from total_recall_hook.pipeline.rewriting import Refusal, Rewrite, refusals, write
from total_recall_hook.terminal import tell

_ROUNDS = 4
"""One repair can reveal another fault, as the right key does a dead scope."""
_BREAK = re.compile(r"(\r\n|\r|\n)")


def fix(
    paths: Sequence[str], since: str | None, show: Callable[[Finding], None]
) -> tuple[list[Finding], set[Refusal], list[str]]:
    """Make the certain repairs, also of findings that the baseline holds, and `show` each as it is made.

    Return the repairs, the reasons why others were not made, and the paths to check afterwards. Where `paths`
    names files, each file that was changed joins them under its present name.
    """
    project = Project.on_disk(paths)
    named = {project.resolve(path): path for path in paths}
    wanted = set(project.select(paths)) if paths else None
    change = changes_since(project.repo, since) if since is not None else None
    fixed: list[Finding] = []
    refused: set[Refusal] = set()
    for _ in range(_ROUNDS):
        view, earlier = replace(View.of(project.discovery), change=change, paths=wanted), len(fixed)
        for outcome in _apply_all(view, engine.run(view, codes_for("check"))):
            if isinstance(outcome, Refusal):
                if outcome not in refused:
                    tell(f"Not fixed: {outcome.reason}")
                refused.add(outcome)
                continue
            fixed.append(outcome)
            show(outcome)
            if wanted is not None:
                path = outcome.new_path or outcome.path
                wanted |= {outcome.new_path} if outcome.new_path else set()
                named.pop(outcome.path, None)
                named[path] = str(project.root / path)
        if len(fixed) == earlier:
            break
        project = Project.on_disk(list(named.values()))
    if fixed and project.tree.repo:
        tracked = [finding for finding in fixed if finding.path in project.repo.entries]
        tell_what_to_stage(project, filter(None, (path for f in tracked for path in (f.path, f.new_path))))
    return fixed, refused, list(named.values())


def _apply_all(view: View, findings: Iterable[Finding]) -> Iterator[Finding | Refusal]:
    """Repair one file after another. Yield each finding once it is fixed, and each reason for leaving one."""
    origins = Origins(view.tree, view.texts)
    ordered = sorted(findings, key=lambda finding: finding.path)
    for _, own in groupby((finding for finding in ordered if finding.edits), lambda finding: finding.path):
        yield from _apply(view, origins, list(own))
    renamed: dict[str, str] = {}
    for finding in ordered:
        if finding.new_path and not (view.tree.root / finding.new_path).exists():
            try:
                mentions = mentions_following(view.tree, finding, renamed)
            except UnclearMentionError as error:
                yield Refusal(f"{finding.path} was not renamed, since {error}")
                continue
            for outcome in _apply(view, origins, [*mentions, finding]):
                if outcome is finding:
                    renamed[finding.path] = finding.new_path
                yield outcome


def _apply(view: View, origins: Origins, findings: Sequence[Finding]) -> Sequence[Finding | Refusal]:
    """Write the repairs of these findings together, or not at all."""
    rewrites, done = [], []
    for path in dict.fromkeys(finding.path for finding in findings):
        own, before = [f for f in findings if f.path == path], view.tree.read([path])[path]
        if isinstance(before, BadFileError):
            return [Refusal(f"{path} {before}")]
        content, fitting = _edited(before, own)
        new_path = next((finding.new_path for finding in fitting if finding.new_path), None)
        lines = [edit.line for finding in fitting for edit in finding.edits]
        rewrites += [Rewrite(path, before, content, lines, new_path)] if fitting else []
        done += fitting
    if refusal := next(refusals(view.tree, origins, rewrites), None):
        return [refusal]
    try:
        write(view.tree.root, rewrites)
    except (RecallError, OSError) as error:
        return [Refusal(explain(error) if isinstance(error, OSError) else str(error), is_error=True)]
    return done


def _edited(content: bytes, findings: Sequence[Finding]) -> tuple[bytes, list[Finding]]:
    """Each finding's edits are made together or not at all. Of two that overlap, the first wins."""
    try:
        decode(content)
    except BadFileError:
        return content, []
    parts = _BREAK.split(content.decode("utf-8-sig"))
    lines, breaks = parts[::2], parts[1::2]
    chosen: dict[int, set[Edit]] = {}
    done = []
    for finding in findings:
        if all(_fits(edit, lines, chosen.get(edit.line, ())) for edit in finding.edits):
            done.append(finding)
            for edit in finding.edits:
                chosen.setdefault(edit.line, set()).add(edit)
    for number, edits in chosen.items():
        line, ending = lines[number - 1], breaks[min(number, len(breaks)) - 1] if breaks else "\n"
        for edit in sorted(edits, key=lambda edit: -edit.column):
            line = line[: edit.column] + edit.new.replace("\n", ending) + line[edit.column + len(edit.old) :]
        parts[2 * (number - 1)] = line
    return with_mark_of(content, "".join(parts)), done


def _fits(edit: Edit, lines: Sequence[str], others: Iterable[Edit]) -> bool:
    end = edit.column + len(edit.old)
    return (
        0 < edit.line <= len(lines)
        and lines[edit.line - 1][edit.column : end] == edit.old
        and all(o == edit or end <= o.column or o.column + len(o.old) <= edit.column for o in others)
    )
