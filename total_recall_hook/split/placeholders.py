"""Text that an agent fills in or runs, but only in a skill's, a command's or a subagent's own file."""

import re
from collections.abc import Iterable

from total_recall_hook.markdown.document import Document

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
_INCLUDED_FILE = r"(?<!\S)@[\w.~/-]*\.\w+"
"""Only in prose, since code has decorators."""


def placeholder_in(document: Document, lines: Iterable[int]) -> tuple[int, str] | None:
    """Return the first placeholder on these lines, with its line. The front matter can declare more."""
    declared = document.outline.front_matter.fields.get("arguments") or ""
    named = (rf"\${name}\b" for name in re.findall(r"\w+", str(declared)))
    in_code = re.compile("|".join((*_PLACEHOLDERS, *named)))
    in_prose = re.compile(f"{in_code.pattern}|{_INCLUDED_FILE}")
    blocks = (block for block in document.outline.blocks if block.kind == "code")
    code = {line for block in blocks for line in range(block.start, block.end + 1)}
    found = ((n, (in_code if n in code else in_prose).search(document.lines[n - 1])) for n in sorted(lines))
    return next(((line, match[0].strip()) for line, match in found if match), None)
