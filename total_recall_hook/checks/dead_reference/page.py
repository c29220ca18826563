"""One instruction file that is being searched, and what its references may mean."""

import posixpath
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from total_recall_hook.agents.globs import selected
from total_recall_hook.checks.certainty import Rename
from total_recall_hook.checks.context import ContextReader
from total_recall_hook.checks.dead_reference.history import PathHistory, Removal, Step
from total_recall_hook.checks.finding import Edit
from total_recall_hook.checks.view import View
from total_recall_hook.checks.wording import IN_SCOPE, ReferenceContext
from total_recall_hook.codebase.roles import skill_folder
from total_recall_hook.files import join_within
from total_recall_hook.markdown.document import Document
from total_recall_hook.markdown.mentions import Mention
from total_recall_hook.snapshots.tree import VENDORED

_DATA_FOLDER = re.compile(
    r"[._]*(?:fixtures?|test[-_]?data|data|snapshots|examples?|samples?|deprecated|archived?)_*"
)


@dataclass(frozen=True)
class DeadReference:
    line: int
    key: str
    problem: str
    paths: tuple[str, ...] = ()
    """The paths that it may mean, the likeliest first. It is not dead if git ignores one of them."""
    edit: Edit | None = None
    """The edit that would follow a rename. It is made only if `rename` is certain."""
    rename: Rename | None = None
    is_label: bool = False
    """Whether it is the text of a link, which is only wrong if the link is."""
    never_existed: bool = False
    """Whether it is a link, and not an import, that never worked in this project."""
    may_be_output: bool = False
    """Whether it may name what a skill writes, or finds in any project, and not the file that was removed."""
    cause: str = ""
    """What it shares with other references, if that is not a missing path."""


class Page:
    """An instruction file, with the files and the history that its references are checked against."""

    def __init__(self, view: View, document: Document, history: PathHistory) -> None:
        self.view, self.document, self.files, self.history = view, document, history.files, history
        self.folder = posixpath.dirname(document.path)
        self.governed = view.loading.folder(document.path)
        aliases = map(posixpath.dirname, view.discovery.names(document.path))
        self._bases = list(dict.fromkeys((self.folder, self.governed, "", *aliases)))

    @cached_property
    def contexts(self) -> ContextReader:
        """Return the reader of the text around references. It parses the file, so use it last."""
        return ContextReader(self.document)

    def context_of(self, mention: Mention) -> ReferenceContext | None:
        """Return what stands around a path. In front matter, only a pattern of the rule's scope counts."""
        context = self.contexts.at(mention.line, mention.column, len(mention.target))
        if context or mention.line >= self.document.outline.front_matter.end:
            return context
        return IN_SCOPE if any(pattern.startswith(mention.target) for pattern in self._live_scope) else None

    @cached_property
    def _live_scope(self) -> Sequence[str]:
        """Return the patterns of a rule's scope, unless none matches a file, which `dead-scope` reports."""
        inventory = self.view.loading.inventory
        for entry in inventory.by_path.get(self.document.path, ()):
            patterns = inventory.scope(entry, self.document).patterns
            paths = [path.removeprefix(f"{entry.at.folder}/") for path in self.view.files]
            if entry.source.scoping and selected(patterns, entry.source.scoping.dialect, paths):
                return patterns
        return ()

    def wants(self, key: str) -> bool:
        return self.view.keys is None or key in self.view.keys

    def resolve(self, target: str) -> dict[str, str]:
        """Return each path that a target can mean, with the folder that it is then relative to."""
        bases = ["", self.governed] if target.startswith("/") else self._bases
        paths = {join_within(base, target.lstrip("/")): base for base in bases}
        return {path: base for path, base in paths.items() if path is not None}

    def exists(self, target: str) -> bool:
        return any(map(self.files.has, self.resolve(target)))

    def removals_by_tail(self, tail: str) -> list[Removal]:
        """Return the removed paths that end in `tail`, other than another package's or test data."""
        within = f"{self.governed}/".lstrip("/")
        removals = []
        for removal in self.history.ending_in(tail):
            folders = removal.path.removeprefix(within).removesuffix(tail).split("/")
            is_data = not VENDORED.isdisjoint(folders) or any(map(_DATA_FOLDER.fullmatch, folders))
            if removal.path.startswith(within) and not is_data:
                removals.append(removal)
        per_step = Counter(removal.step for removal in removals)
        if "/" not in tail and max(per_step.values(), default=0) > 2:
            return []  # A name that many files had is a convention.
        return removals

    def means_namesake(self, target: str, removal: Removal) -> bool:
        """Return whether the author may mean an existing path that ends like the removed one."""
        namesakes = self.files.ending_in(posixpath.normpath(target).lstrip("/"))
        if target.endswith("/"):  # `backup/` does not mean the module `backup.py`.
            namesakes = [path for path in namesakes if path in self.files.folders]
        if any(path in namesakes for path in self.resolve(target)):
            return True
        within = f"{self.governed}/"
        if not removal.path.startswith(within) and any(path.startswith(within) for path in namesakes):
            return True
        return bool(namesakes) and not self.had_text(removal.step, target)

    def had_text(self, step: Step, text: str) -> bool:
        """Return whether the file had this text before a step, when its target was still there."""
        return text in self.history.text_before(step, self.document)

    def had_line(self, step: Step, line: int) -> bool:
        return self.had_text(step, self.document.lines[line - 1].strip())

    def is_excused(self, context: ReferenceContext, step: Step, line: int) -> bool:
        """Return whether the author knew of a removal. In an older line, only adjacent words count."""
        if context.says_gone():
            return True
        return not self.had_line(step, line) and (context.mentions_loss() or self._came_with(step, line))

    def _came_with(self, step: Step, line: int) -> bool:
        """Return whether the commit of a removal also wrote a line, in a file that was there before."""
        if not (step.commit and self.history.text_before(step, self.document)):
            return False
        after = step.read_after([self.document.path])[0] or b""
        return self.document.lines[line - 1].strip() in after.decode(errors="replace")

    @cached_property
    def is_installed(self) -> bool:
        """Whether it is part of a skill with a licence of its own, and so is another project's to correct."""
        folder = skill_folder(self.document.path)
        skill = self.view.texts.one(f"{folder}SKILL.md") if folder else None
        return bool(skill and re.search(r"(?m)^license:", skill.text.partition("\n---")[0]))

    def tells_of_move(self, step: Step, old: str, new: str, line: int) -> bool:
        """Return whether a line is like "not `old` but `new`", which a repair would turn into nonsense."""
        return _has_new_name(self.document.lines[line - 1], old, new) and not self.had_line(step, line)

    def was_true(self, step: Step, old: str, new: str) -> bool:
        """Return whether the file had the old name before the move. One that has both may mean both."""
        return self.had_text(step, old) and not _has_new_name(self.document.text, old, new)


def respell(target: str, base: str, new: str) -> str:
    """Return the path `new` relative to `base`, with the leading and trailing marks that `target` has."""
    path = posixpath.relpath(f"/{new}", f"/{base}")
    if target.startswith("/"):
        path = f"/{new}" if path.startswith("../") else f"/{path}"
    elif target.startswith("./") and not path.startswith("../"):
        path = f"./{path}"
    return f"{path}/" if target.endswith("/") else path


def _has_new_name(text: str, old: str, new: str) -> bool:
    found = re.findall(rf"(?<![\w./-]){re.escape(new.rstrip('/'))}/?(?![\w/-]|\.\w)", text)
    return any(name != old for name in found)
