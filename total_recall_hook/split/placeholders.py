"""Text that an agent fills in or runs, but only in a skill's, a command's or a subagent's own file."""

import re
from collections.abc import Iterable

from total_recall_hook.documents.document import Document

_PLACEHOLDERS = (
    r"\$ARGUMENTS\b",
    r"\$\d\b(?![.,]\d)",
    r"\$\{CLAUDE_\w+\}",
    r"(?<![^\s(\[*_:=\"'])!`[^`]+`",
    r"^\s*```!",
    r"\$\{(?:input:[^{}]*|selection|selectedText|file\w*|workspaceFolder\w*)\}",  # Copilot's prompt files
    r"\{\{args\}\}|[!@]\{[^{}]+\}",  # Gemini's commands
)


def placeholder_in(document: Document, lines: Iterable[int]) -> tuple[int, str] | None:
    """Return the first placeholder on these lines, with its line. The front matter can declare more."""
    declared = document.outline.front_matter.fields.get("arguments") or ""
    named = (rf"\${name}\b" for name in re.findall(r"\w+", str(declared)))
    pattern = re.compile("|".join((*_PLACEHOLDERS, *named)))
    found = ((line, pattern.search(document.lines[line - 1])) for line in sorted(lines))
    return next(((line, match[0].strip()) for line, match in found if match), None)
