"""What `lint --fix` does: apply the repairs that findings carry, and change no other byte."""

import posixpath
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import groupby
from urllib.parse import quote, unquote

from total_recall_hook.agents.kinds import may_have_kind
from total_recall_hook.checks import engine
from total_recall_hook.checks.finding import Edit, Finding, apply_edits
from total_recall_hook.checks.registry import codes_for
from total_recall_hook.checks.view import View
from total_recall_hook.errors import BadFileError, RecallError, explain
from total_recall_hook.git import filters
from total_recall_hook.git.changes import changes_since
from total_recall_hook.git.process import split_records
from total_recall_hook.markdown.document import decode, encode_like, line_ending, lines_of
from total_recall_hook.pipeline.generated_files import OUTPUTS, tell_what_to_stage
from total_recall_hook.pipeline.project import Project
from total_recall_hook.pipeline.rewriting import Refusal, Rewrite, refusals, write
from total_recall_hook.snapshots.tree import VENDORED, Tree, walk
from total_recall_hook.terminal import tell

_MAX_ROUNDS = 4
"""One repair can reveal another fault. A corrected key can reveal a dead scope, for example."""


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
    for _ in range(_MAX_ROUNDS):
        view = replace(View.of(project.discovery), change=change, paths=wanted)
        fixed_before = len(fixed)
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
                if outcome.new_path:
                    wanted.add(outcome.new_path)
                named.pop(outcome.path, None)
                named[path] = str(project.root / path)
        if len(fixed) == fixed_before:
            break
        project = Project.on_disk(list(named.values()))
    if fixed and project.tree.repo:
        tracked = [finding for finding in fixed if finding.path in project.repo.entries]
        tell_what_to_stage(project, filter(None, (path for f in tracked for path in (f.path, f.new_path))))
    return fixed, refused, list(named.values())


def _apply_all(view: View, findings: Iterable[Finding]) -> Iterator[Finding | Refusal]:
    """Repair one file after another. Yield each finding once it is fixed, and each reason for leaving one."""
    ordered = sorted(findings, key=lambda finding: finding.path)
    for _, own in groupby((finding for finding in ordered if finding.edits), lambda finding: finding.path):
        yield from _apply(view, list(own))
    renamed: dict[str, str] = {}
    for finding in ordered:
        if finding.new_path and not (view.tree.root / finding.new_path).exists():
            try:
                mentions = _mention_edits(view.tree, finding, renamed)
            except _UnclearMentionError as error:
                yield Refusal(f"{finding.path} was not renamed, since {error}")
                continue
            for outcome in _apply(view, [*mentions, finding]):
                if outcome is finding:
                    renamed[finding.path] = finding.new_path
                yield outcome


def _apply(view: View, findings: Sequence[Finding]) -> Sequence[Finding | Refusal]:
    """Write the repairs of these findings together, or not at all."""
    rewrites, done = [], []
    for path in dict.fromkeys(finding.path for finding in findings):
        before = view.tree.read([path])[path]
        if isinstance(before, BadFileError):
            return [Refusal(f"{path} {before}")]
        content, fitting = _edited(before, [finding for finding in findings if finding.path == path])
        new_path = next((finding.new_path for finding in fitting if finding.new_path), None)
        lines = [edit.line for finding in fitting for edit in finding.edits]
        if fitting:
            rewrites.append(Rewrite(path, before, content, lines, new_path))
            done += fitting
    if refusal := next(refusals(view.tree, view.origins, rewrites), None):
        return [refusal]
    try:
        write(view.tree.root, rewrites)
    except (RecallError, OSError) as error:
        return [Refusal(explain(error) if isinstance(error, OSError) else str(error), is_error=True)]
    return done


def _edited(content: bytes, findings: Sequence[Finding]) -> tuple[bytes, list[Finding]]:
    """Return the edited content, and the findings whose edits were made.

    Each finding's edits are made together or not at all. Of two that overlap, the first wins.
    """
    try:
        decode(content)
    except BadFileError:
        return content, []
    lines = lines_of(content)
    chosen: dict[int, set[Edit]] = {}
    done = []
    for finding in findings:
        if all(_fits(edit, lines, chosen.get(edit.line, ())) for edit in finding.edits):
            done.append(finding)
            for edit in finding.edits:
                chosen.setdefault(edit.line, set()).add(edit)
    edits = (_with_own_ending(edit, lines) for in_line in chosen.values() for edit in in_line)
    return encode_like(content, "".join(apply_edits(lines, edits))), done


def _with_own_ending(edit: Edit, lines: Sequence[str]) -> Edit:
    """Return the edit with the line ending of its line, or if that has none, of the line above."""
    ending = line_ending(lines[edit.line - 1]) or line_ending(lines[edit.line - 2]) or "\n"
    return replace(edit, new=edit.new.replace("\n", ending))


def _fits(edit: Edit, lines: Sequence[str], others: Iterable[Edit]) -> bool:
    """Return whether the text to replace is there, and no other edit overlaps it."""
    end = edit.column + len(edit.old)
    return (
        0 < edit.line <= len(lines)
        and lines[edit.line - 1][edit.column : end] == edit.old
        and all(o == edit or end <= o.column or o.column + len(o.old) <= edit.column for o in others)
    )


class _UnclearMentionError(Exception):
    """A place names the file and cannot be updated with certainty. The message says where."""


def _mention_edits(tree: Tree, rename: Finding, renamed: Mapping[str, str]) -> list[Finding]:
    """Return a finding with an edit for each link or path that leads to the file that is being renamed.

    `renamed` has the new names of the files that were renamed since `tree` was listed.
    """
    old, new = posixpath.basename(rename.path), posixpath.basename(rename.new_path or "")
    spellings = {old: new, quote(old): quote(new)}
    names = "|".join(map(re.escape, spellings))
    mention = re.compile(rf"(?<![\w./%-])((?:[\w.%-]*+/)*+)({names})(?![\w-]|\.\w)")
    if link := next((link for link, target in tree.links.items() if target == rename.path), None):
        raise _UnclearMentionError(
            f"{link} is a symbolic link to it. Rename it by hand, and update the link."
        )
    if locked := _locked_files(tree):
        raise _UnclearMentionError(
            f"{locked[0]} is encrypted and may name it. Unlock it, and run this again."
        )
    folder = posixpath.basename(posixpath.dirname(rename.path))
    pattern = re.compile(rf"{re.escape(folder)}/[*/]+{re.escape(posixpath.splitext(old)[1])}(?!\w)")
    has_namesake = any(posixpath.basename(path) == old and path != rename.path for path in tree.paths)
    found = []
    for path, text in _texts_with(tree, [*spellings, f"{folder}/*"], renamed):
        for number, line in enumerate(text.split("\n"), 1):
            matches = list(mention.finditer(line))
            sure = [m for m in matches if rename.path in _resolutions(path, unquote(m[0]))]
            partial = [m for m in matches if m not in sure and f"/{rename.path}".endswith(f"/{m[0]}")]
            if may_have_kind(path):
                is_unclear = bool(partial) and not (sure or has_namesake)
            else:
                is_unclear = bool(sure or partial or pattern.search(line))
            if is_unclear:
                raise _UnclearMentionError(f"{path}:{number} may name it. Rename it and update that by hand.")
            if sure:  # On the same line, the bare name is the text of the link.
                edits = tuple(Edit(number, m.start(2), m[2], spellings[m[2]]) for m in (*partial, *sure))
                problem = f"`{sure[0][0]}` names a file that is now {rename.new_path}."
                found.append(Finding(rename.code, rename.severity, path, problem, line=number, edits=edits))
    return found


def _resolutions(source: str, written: str) -> list[str]:
    """Return what a path in the file `source` means from that file's folder, and from the root."""
    folders = posixpath.dirname(source), ""
    return [posixpath.normpath(posixpath.join(folder, written)).lstrip("/") for folder in folders]


def _locked_files(tree: Tree) -> list[str]:
    filtered = filters.drivers(tree.repo, list(filter(may_have_kind, tree.paths))) if tree.repo else ()
    return sorted(path for path, forms in tree.read_forms(filtered).items() if forms.is_locked)


def _texts_with(tree: Tree, names: list[str], renamed: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    """Yield the path and the text of each file that may have one of the names, except our own files."""
    if tree.repo:
        search = ("grep", "-lIzF", *(word for name in names for word in ("-e", name)))
        outputs = (tree.repo.offline(*search, where)[0] for where in ("--cached", "--untracked"))
        paths = {path for output in outputs for path in split_records(output)}
        paths = {renamed.get(path, path) for path in paths if path in tree.paths or path in renamed.values()}
    else:
        paths = set(walk(tree.root, "."))
    paths = {path for path in paths if VENDORED.isdisjoint(path.split("/"))}
    for path, content in tree.read(sorted(paths.difference(map(tree.real, OUTPUTS), tree.links))).items():
        with suppress(BadFileError):
            if isinstance(content, bytes):
                yield path, decode(content)
