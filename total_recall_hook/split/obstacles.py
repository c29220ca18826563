"""Why a split that has been worked out may not be written."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from total_recall_hook.agents.known import AGENTS
from total_recall_hook.checks.view import View
from total_recall_hook.config.settings import Kind
from total_recall_hook.markdown.document import Document
from total_recall_hook.markdown.links import Links
from total_recall_hook.markdown.markup import marks
from total_recall_hook.split.audience import changes_of_audience
from total_recall_hook.split.compose import Draft, Target
from total_recall_hook.split.placeholders import placeholder_in
from total_recall_hook.split.rehearsal import Rehearsal


def obstacles(
    view: View, original: Document, targets: Sequence[Target], drafts: Sequence[Draft], rehearsal: Rehearsal
) -> Iterator[str]:
    """Yield each reason. `drafts` has the original's first."""
    yield from changes_of_audience(view.tree, targets, drafts)
    for target in targets:
        is_filled_in = Kind.SKILL in (original.kind, view.discovery.any_kind(target.move.path))
        if is_filled_in and (placeholder := placeholder_in(original, target.move.lines)):
            line, text = placeholder
            yield (
                f"{text} on line {line} of {original.path} would not do the same in {target.move.path}, "
                "since an agent fills it in only in a skill's or a command's own file. Leave that line."
            )
    bases = [target.document for target in targets if target.document]
    written = rehearsal.after.texts.get(draft.path for draft in drafts)
    for base in bases:
        yield from _cannot_join(base, written.get(base.path, base))
    for kind in _counted([original, *bases]) - _counted(written.values()):
        yield f"A {kind} would run into the text beside it, and read as something else. Move its heading too."
    if agents := rehearsal.lost_by(original.path, original.path):
        yield f"{AGENTS[agents[0]].title} would read the new file in place of {original.path}. Rename it."
    moved = {line: draft.path for draft in drafts[1:] for line in draft.lines}
    for found in view.loading.imports(original.path):
        if found.line in moved and (agents := rehearsal.lost_by(found.path, found.path)):
            yield (
                f"{AGENTS[agents[0]].title} would not follow @{found.target} from {moved[found.line]}. "
                f"Make it a link, or leave line {found.line} where it is."
            )


def _cannot_join(existing: Document, joined: Document) -> Iterator[str]:
    if Document("", existing.kind, f"{existing.text}\n\nMore.\n").outline.blocks[-1].kind != "paragraph":
        yield f"{existing.path} ends in a code block or comment that is not closed. Close it."
    tags = Counter(mark.role for mark in marks(existing.text) if mark.name.lower() == "details")
    if tags["open"] > tags["close"]:
        yield f"{existing.path} has a <details> that is not closed, and would hide the part. Close it."
    first: dict[str, list[str]] = {}
    for found in Links(joined).definitions:
        lines = joined.lines[found.start - 1 : found.end]
        if first.setdefault(found.label, lines) != lines and found.start > len(existing.lines):
            yield f"{existing.path} has another [{found.label.lower()}] than the moved text. Rename one."


def _counted(documents: Iterable[Document]) -> Counter[str]:
    """The blocks that an empty line does not keep from joining their neighbours, or front matter."""
    names = {"code": "code block", "hr": "horizontal rule", "list": "numbered list"}
    return Counter(
        names[block.kind]
        for document in documents
        for block in document.outline.blocks
        if block.kind in names
        and (block.kind != "list" or document.lines[block.start - 1].lstrip()[:1].isdigit())
    )
