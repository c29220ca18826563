"""The reasons why a split that has been worked out may not be written."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from total_recall_hook.agents.known import AGENTS
from total_recall_hook.config.settings import Kind
from total_recall_hook.git import filters
from total_recall_hook.markdown.document import Document
from total_recall_hook.markdown.links import Links
from total_recall_hook.markdown.markup import marks
from total_recall_hook.snapshots.privacy import change_of_audience, encrypted
from total_recall_hook.snapshots.tree import Tree
from total_recall_hook.split.compose import Draft
from total_recall_hook.split.moves import Original
from total_recall_hook.split.preview import SplitPreview
from total_recall_hook.text.words import words

_PLACEHOLDERS = (
    r"\$ARGUMENTS\b",
    r"\$\d\d?\b(?![.,]\d)",
    r"\$\{CLAUDE_\w+\}",
    r"(?<![^\s(\[*_:=\"'])!`[^`]+`",
    r"^\s*```!",
    r"\$\{(?:input:[^{}]*|selection|selectedText|file\w*|workspaceFolder\w*)\}",  # Copilot's prompt files
    r"#(?:file|tool):\S+",
    r"\{\{args\}\}|[!@]\{[^{}]+\}",  # Gemini's commands
)
"""An agent fills these in or runs them, but only in a skill's, a command's or a subagent's own file."""
_INCLUDED_FILE = r"(?<!\S)@[\w.~/-]*\.\w+"
"""This is a placeholder only in prose, since code has decorators."""


def obstacles(original: Original, parts: Sequence[Draft], preview: SplitPreview) -> Iterator[str]:
    path = original.path
    yield from _changes_of_audience(original, parts)
    for move in (part.move for part in parts):
        involves_skill = Kind.SKILL in (original.document.kind, original.project.kind(move.path))
        if involves_skill and (placeholder := placeholder_in(original.document, move.lines)):
            yield (
                f"{placeholder} of {path} would not do the same in {move.path}, "
                "since an agent fills it in only in a skill's or a command's own file. Leave that line."
            )
    existing = [part.existing for part in parts if part.existing]
    written = preview.after.texts.get(preview.paths)
    for document in existing:
        yield from _reasons_not_to_append(document, written.get(document.path, document))
    for kind in _fragile_blocks([original.document, *existing]) - _fragile_blocks(written.values()):
        yield f"A {kind} would run into the text beside it, and read as something else. Move its heading too."
    if agents := preview.lost_by(path, path):
        yield f"{AGENTS[agents[0]].title} would read the new file in place of {path}. Rename it."
    moved = {line: part.path for part in parts for line in part.lines}
    for found in original.view.loading.imports(path):
        if found.line in moved and (agents := preview.lost_by(found.path, found.path)):
            yield (
                f"{AGENTS[agents[0]].title} would not follow @{found.target} from {moved[found.line]}. "
                f"Make it a link, or leave line {found.line} where it is."
            )


def placeholder_in(document: Document, lines: Iterable[int]) -> str | None:
    """Describe the first placeholder on these lines, as in "$ARGUMENTS on line 7"."""
    declared = re.findall(r"\w+", str(document.outline.front_matter.fields.get("arguments") or ""))
    in_code = "|".join([*_PLACEHOLDERS, *(rf"\${name}\b" for name in declared)])
    in_prose = f"{in_code}|{_INCLUDED_FILE}"
    code = {n for b in document.outline.blocks if b.kind == "code" for n in range(b.start, b.end + 1)}
    for line in sorted(lines):
        if found := re.search(in_code if line in code else in_prose, document.lines[line - 1]):
            return f"{found[0].strip()} on line {line}"
    return None


def _changes_of_audience(original: Original, parts: Sequence[Draft]) -> Iterator[str]:
    """Yield each way in which the split would take text from the team, or publish what git keeps private."""
    tree, path = original.project.tree, original.path
    drivers = filters.drivers(tree.repo, [path, *(part.path for part in parts)]) if tree.repo else {}
    is_encrypted, hidden = bool(encrypted(tree, [path])), _redacted_words(tree, path)
    for part in parts:
        has_same_filter = drivers.get(part.path) == drivers.get(path)
        name_is_secret = is_encrypted or hidden.intersection(words(part.path))
        text_is_secret = is_encrypted or hidden.intersection(words(part.content.decode()))
        if (name_is_secret and not part.move.is_named_by_user) or (text_is_secret and not has_same_filter):
            yield (
                f"Git's filter `{drivers[path]}` hides text of {path}, which a part or its name "
                "would publish. Use `--move` with `--to` a file that has the same filter."
            )
        elif reason := change_of_audience(tree, path, part.path):
            yield reason


def _redacted_words(tree: Tree, path: str) -> set[str]:
    """Return the words that the file has on disk, and that its filter keeps out of git."""
    forms = tree.read_forms([path])[path]
    if forms.is_lfs or not forms.driver:
        return set()
    if not (isinstance(forms.stored, bytes) and isinstance(forms.working, bytes)):
        return set()
    working, stored = (set(words(form.decode(errors="replace"))) for form in (forms.working, forms.stored))
    return working - stored


def _reasons_not_to_append(existing: Document, joined: Document) -> Iterator[str]:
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


def _fragile_blocks(documents: Iterable[Document]) -> Counter[str]:
    """Count the blocks that can merge with a neighbour or turn into front matter, despite an empty line."""
    names = {"code": "code block", "hr": "horizontal rule", "list": "numbered list"}
    return Counter(
        names[block.kind]
        for document in documents
        for block in document.outline.blocks
        if block.kind in names
        and (block.kind != "list" or document.lines[block.start - 1].lstrip()[:1].isdigit())
    )
