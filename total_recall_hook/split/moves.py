"""The file that is split, the lines that leave it, and the files that they go to."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from total_recall_hook.checks.savings import Saving, Savings
from total_recall_hook.checks.view import View
from total_recall_hook.errors import BadFileError, RecallError
from total_recall_hook.markdown.document import Document, decode
from total_recall_hook.pipeline.project import Project
from total_recall_hook.sections.layout import Layout, Section
from total_recall_hook.snapshots.tree import Tree, walk

Route = Literal["itself", "import", "pointer"]
"""How an agent comes to a part: it loads the file by itself, or follows a line left in the original."""


class Original:
    """The file that is being split, and the project around it."""

    def __init__(self, project: Project, path: str) -> None:
        self.project, self.path = project, path
        self.document, self.content = load(project, path)
        self.layout = Layout(self.document)
        self.view = View.of(project.discovery, loaded=[self.document])

    @property
    def savings(self) -> list[Saving]:
        return self.view.once(Savings).in_file(self.path)

    def non_blank(self, lines: Iterable[int]) -> list[int]:
        return sorted(line for line in lines if self.document.lines[line - 1].strip())


@dataclass(frozen=True)
class Move:
    """Lines that leave the original. A field that is left empty is worked out from their text."""

    lines: frozenset[int]
    name: str = ""
    """The name of the subject, from which the file's name is made."""
    title: str = ""
    path: str = ""
    scope: tuple[str, ...] = ()
    """Patterns, from the root, for the files whose editing should load the part."""
    when: str = ""
    """When to read the part, in the words of a pointer or a description."""
    is_named_by_user: bool = False
    """Whether `path` was typed. Any other path may have been made from the text, even in a plan."""
    fits: str | None = None
    """A file on the same subject, to which the lines cannot simply be added."""


def whole_project(typed_paths: Sequence[str]) -> Project:
    """Return the project that has these paths. Without git it is listed whole, since a split needs that."""
    project = Project.on_disk(typed_paths)
    return project if project.tree.repo else Project(Tree(project.root, None, set(walk(project.root, "."))))


def load(project: Project, path: str) -> tuple[Document, bytes]:
    """Return a file's text and bytes as they are on disk, which is the form that will be rewritten."""
    content = project.tree.read([path])[path]
    try:
        if isinstance(content, BadFileError):
            raise content
        document = Document(path, project.kind(path), decode(content))
        _ = document.outline  # This raises for a file past the parser's limits.
    except BadFileError as error:
        raise RecallError(f"{path} {error}") from None
    return document, content


def outermost_sections(layout: Layout, lines: frozenset[int]) -> list[Section]:
    """Return the sections whose headings are among the lines, except those within another of them."""
    found: list[Section] = []
    for section in layout.sections:
        if section.heading.start in lines and not (found and section.start <= found[-1].end):
            found.append(section)
    return found


def opening_section(layout: Layout, lines: frozenset[int]) -> Section | None:
    """Return the section that the lines begin with, or None if they begin with loose text."""
    sections = outermost_sections(layout, lines)
    if not sections:
        return None
    above = layout.within(range(min(lines), sections[0].heading.start))
    return None if any(block.start in lines and block.kind != "html" for block in above) else sections[0]
