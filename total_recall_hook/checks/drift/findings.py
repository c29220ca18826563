"""Make findings of the mentions in one file that are no longer true."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace

from total_recall_hook.checks.context import ContextReader
from total_recall_hook.checks.drift.evidence import Loss
from total_recall_hook.checks.drift.mentions import Mention, is_generic
from total_recall_hook.checks.drift.names import Dependency, Member, Option, Symbol, Task
from total_recall_hook.checks.drift.repairs import certain_edits
from total_recall_hook.checks.drift.successors import Fate
from total_recall_hook.checks.finding import Finding, Severity
from total_recall_hook.checks.wording import ReferenceContext
from total_recall_hook.codebase.roles import skill_folder
from total_recall_hook.codebase.syntax import declarations, has_name
from total_recall_hook.markdown.document import Document


def findings_in(
    document: Document, folder: str, fates: Mapping[Mention, Fate], text_at: Callable[[str], str]
) -> Iterator[Finding]:
    """Yield a finding for each name or value on a line.

    The file governs `folder`, and `text_at` gives its text at a commit.
    """
    earlier = {mention: text_at(fate.loss.interval.start) for mention, fate in fates.items()}
    stood = [mention for mention, text in earlier.items() if says(text, mention, mention.text)]
    if not stood:
        return
    contexts = ContextReader(document)
    meant: dict[Mention, Fate] = {}
    taken: set[tuple[int, int]] = set()
    # Qualified names come last, so that one is reported only if none of its parts is.
    for mention in sorted(stood, key=lambda mention: isinstance(mention.claim, Member)):
        fate, line = fates[mention], document.lines[mention.line - 1]
        cells = {(mention.line, mention.column + offset) for offset in range(len(mention.text))}
        tells_of_change = mention.label and fate.successor and says(line, mention, fate.successor.text)
        context = contexts.at(mention.line, mention.column, len(mention.text))
        if tells_of_change or context is None or not taken.isdisjoint(cells):
            continue
        is_relied_on = _is_relied_on(mention, context, fate.loss, line.strip() not in earlier[mention])
        if is_relied_on and _can_name(document, folder, mention, context, fate.loss):
            meant[mention] = fate
            taken |= cells
    edits = certain_edits(document, contexts, meant)
    by_line: dict[tuple[int, str], Finding] = {}
    for mention, fate in meant.items():
        finding = (_stale_value if mention.label else _dead_name)(document.path, mention, fate)
        finding = by_line.setdefault((finding.line, finding.key), finding)
        if mention in edits:
            by_line[finding.line, finding.key] = replace(finding, edits=(*finding.edits, edits[mention]))
    yield from by_line.values()


def says(text: str, mention: Mention, words: str) -> bool:
    """Return whether a text contains `words`. For a value they must stand alone, or follow a `v`."""
    return has_name(text, words) or has_name(text, f"v{words}") if mention.label else words in text


def _is_relied_on(mention: Mention, context: ReferenceContext, loss: Loss, is_new_line: bool) -> bool:
    """Return whether a place is no example, ban or remark on the past.

    A line that was written after the claim was last seen to be true gets the benefit of any doubt.
    """
    is_old_name = not (loss.interval.is_recent or mention.label)
    if is_old_name and (is_new_line or not _is_clear(mention, context, loss)):
        return False
    if is_new_line and (context.mentions_loss() or context.is_doubtful()):
        return False
    is_past = context.says_gone() or context.tells_of_past()
    return not (is_past or context.is_given_as_example() or context.is_banned())


def _is_clear(mention: Mention, context: ReferenceContext, loss: Loss) -> bool:
    """Return whether a mention is worth reporting long after its loss.

    What a team has left standing that long is often an illustration, an anecdote or another tool's name.
    """
    claim = mention.claim
    is_code = context.role == "span" or (context.role == "fence" and isinstance(claim, Option | Task))
    is_lone_key = (
        isinstance(claim, Symbol)
        and len(loss.related_edits) < 2
        and not replace(claim, may_be_key=False).was_true(loss.file)
    )
    return is_code and not (is_lone_key or context.is_example() or context.is_doubtful())


def _can_name(
    document: Document, folder: str, mention: Mention, context: ReferenceContext, loss: Loss
) -> bool:
    """Return whether a place can mean the project's own thing, and not just share its name."""
    if (home := skill_folder(loss.file.path)) and not loss.file.is_skill:
        return document.path.startswith(home)  # A skill's scripts and data are not the project's code.
    if isinstance(mention.claim, Dependency) or (context.role == "fence" and mention.label):
        return not context.is_sample_code() and not is_generic(document)
    if context.is_sample_code():
        lines = (document.lines[number - 1] for number in document.lines_with([mention.text]))
        is_self_contained = any(mention.text in declarations(line) for line in lines)
        is_own_package = loss.file.path.startswith(folder)
        return is_own_package and not is_self_contained and not is_generic(document)
    return True


def _dead_name(path: str, mention: Mention, fate: Fate) -> Finding:
    (interval, _, file, _), successor = fate
    actor, ending = interval.actor.capitalize(), "s" if interval.is_current else "d"
    if successor and successor.is_certain:
        problem = f"{actor} rename{ending} `{mention.text}` to `{successor.text}` in {file.path}."
    else:
        guess = f", perhaps in favour of `{successor.text}`" if successor else ""
        problem = f"{actor} remove{ending} `{mention.text}` from {file.path}{guess}."
    severity = Severity.WARNING if interval.is_recent else Severity.NOTE
    cause = f"{interval.actor} changed {file.path}"
    return Finding("dead-name", severity, path, problem, line=mention.line, key=mention.text, cause=cause)


def _stale_value(path: str, mention: Mention, fate: Fate) -> Finding:
    (interval, _, file, _), successor = fate
    assert successor
    name, new = mention.claim.name, successor.text
    if interval.is_current:
        change = f"{interval.actor} changes {file.path} to {new}"
    else:
        change = f"{file.path} now has {new}. {interval.actor.capitalize()} changed it"
    problem = f"Says {mention.label} {mention.text}, but {change}."
    key, cause = f"{name} {mention.text}", f"{name} is now {new}"
    return Finding("stale-value", Severity.WARNING, path, problem, line=mention.line, key=key, cause=cause)
