"""Find ways to cut the always-loaded text. `over-budget` names one, and `split --by-scope` makes them."""

import posixpath
from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from typing import Literal, NamedTuple

from total_recall_hook.agents.agent import Scoping
from total_recall_hook.agents.globs import split
from total_recall_hook.agents.header import Header, covers_all
from total_recall_hook.agents.inventory import AgentFile, Import
from total_recall_hook.agents.known import SCOPINGS
from total_recall_hook.agents.tokens import estimate
from total_recall_hook.checks.view import View
from total_recall_hook.config.settings import Kind
from total_recall_hook.errors import BadFileError
from total_recall_hook.markdown.document import Document
from total_recall_hook.scopes.areas import ProjectAreas
from total_recall_hook.scopes.inference import (
    InferredScope,
    infer,
    is_always_needed,
    is_for_all_work,
    portable,
)
from total_recall_hook.sections.candidates import SplitCandidate, SplitCandidates
from total_recall_hook.sections.headings import is_urgent, subject_of
from total_recall_hook.sections.layout import Layout, Section
from total_recall_hook.terminal import listing

_SMALLEST_RULE, _SMALLEST_REFERENCE = 40, 800
"""With fewer tokens, a text is not worth a scope, or a pointer that may go unread."""
_SMALLEST_SECTION = {Kind.OVERVIEW: 150, Kind.RULE: 1000}
"""The same for a file of its own. A rule is on one subject, so a short section belongs with the rest."""
_REFERENCE_SHARE = 0.75
"""A section is reference material if tables and code blocks are this share of it."""
_NARROW = 0.5
"""A scope is narrow if it has at most this share of the source files."""
_SMALLEST_WIDE_SECTION = 500
"""A section with a wider scope needs this many tokens to move, and a rules folder to move to."""
_MOST_SECTIONS = 300


class Saving(NamedTuple):
    """One change that cuts the text which an agent always loads."""

    kind: Literal["repair", "scope", "import", "move", "pointer"]
    path: str
    tokens: int
    reason: str
    patterns: tuple[str, ...] = ()
    scoping: Scoping | None = None
    """For a whole rule, the keys in which its scope is to be written."""
    section: SplitCandidate | None = None
    imported: Import | None = None
    is_guess: bool = False

    @property
    def action(self) -> str:
        """Return what it does, in words that can follow "to"."""
        scope = listing([f"`{pattern}`" for pattern in self.patterns], "and") if self.patterns else ""
        if self.imported:
            return f"stop importing {self.imported.path} in {self.path}"
        if self.section:
            place = f"to a file for {scope}" if scope else "behind a pointer"
            return f'move "{self.section.name}" from {self.path} {place}'
        return f"scope {self.path} to {scope}"


class Savings:
    def __init__(self, view: View) -> None:
        self._view, self._inventory = view, view.loading.inventory
        self.project = ProjectAreas(view.files)
        contexts = (view.loading.context(agent) for agent in view.loading.agents)
        self.always_loaded = {file.path: file.tokens for files in contexts for file in files}
        self.in_file = cache(self._find_in_file)

    def _find_in_file(self, path: str) -> list[Saving]:
        """Return the savings of the most preferred kind that an always-loaded file offers."""
        document = self._view.loading.instructions.get(path)
        if not document or path not in self.always_loaded or self._view.origins.is_generated(document):
            return []
        try:
            return (
                list(self._of_imports(path)) or self._of_whole_rule(document) or self._of_sections(document)
            )
        except BadFileError:  # It is past the parser's limits, which `lint` reports.
            return []

    def largest(self, paths: Sequence[str]) -> Saving | None:
        """Return the largest saving that is no guess in these files, which come heaviest first."""
        found: list[Saving] = []
        for path in paths:
            if all(saving.tokens < self.always_loaded[path] for saving in found):
                found += [saving for saving in self.in_file(path) if not saving.is_guess]
        return max(found, key=lambda saving: saving.tokens, default=None)

    def _of_imports(self, path: str) -> Iterator[Saving]:
        """Yield the imports of files that the importer's agents load by themselves when they are needed."""
        agents = {entry.agent for entry in self._entries(path) if entry.source.imports and entry.source.own}
        for found in self._view.loading.imports(path):
            target = self._inventory.real(found.path) or ""
            on_demand = {entry.agent for entry in self._entries(target) if self._loads_on_demand(entry)}
            text = self._view.texts.one(target) if agents and agents <= on_demand else None
            line = self._view.loading.instructions[path].lines[found.line - 1]
            if text and target in self.always_loaded and not is_always_needed(line, text.text):
                yield Saving("import", path, self.always_loaded[target], "it loads by itself", imported=found)

    def _of_whole_rule(self, document: Document) -> list[Saving]:
        path, header = document.path, self._inventory.header(document)
        scopings = [
            entry.source.scoping
            for entry in self._entries(path)
            if entry.source.scoping and entry.source.scoping.globs and not entry.source.is_borrowed
            if not entry.at.folder and self._inventory.scope(entry, document).when == "always"
        ]
        tokens = self.always_loaded[path]
        if not scopings or path in self._imported or tokens < _SMALLEST_RULE or not _can_take_keys(header):
            return []
        title, text = title_and_text(document, header)
        given = self._given_scope(path, header, scopings[0])
        own = tuple(split(header.value(scopings[0].globs)))
        if is_for_all_work(title, text) or (own and not given and not covers_all(own, scopings[0])):
            return []
        scope = given or infer(title, text, self.project)
        kind: Literal["repair", "scope"] = "repair" if given else "scope"
        if scope is None:
            return []
        return [
            Saving(kind, path, tokens, scope.reason, scope.patterns, scopings[0], is_guess=scope.is_guess)
        ]

    def _given_scope(self, path: str, header: Header, scoping: Scoping) -> InferredScope | None:
        """Return the patterns that the author wrote, in this file or in its twin for another agent."""
        written = [(tuple(split(header.value(s.globs))), f"its `{s.globs}` has no effect") for s in SCOPINGS]
        for entry in self._entries(path):
            for twin, patterns in self._scoped_rules.get(_name(entry), []):
                if twin.source is not entry.source:
                    written.append((patterns, f"{twin.path} has that scope"))
        for patterns, reason in written:
            if not covers_all(patterns, scoping) and (forms := portable(patterns, self.project)):
                return InferredScope(forms, reason)
        return None

    def _of_sections(self, document: Document) -> list[Saving]:
        layout, path, is_rule = Layout(document), document.path, document.kind is Kind.RULE
        candidates = SplitCandidates(layout)
        own = [e.source for e in self._entries(path) if not e.source.is_borrowed]
        has_rules_folder = bool(own) and all(source.parts or source.scoping for source in own)

        def of_section(section: Section) -> Iterator[Saving]:
            candidate = candidates.of_section(section)
            text, heading = layout.text(candidate.lines), section.heading.text
            tokens = estimate(text)
            if tokens < _SMALLEST_SECTION.get(document.kind, _SMALLEST_REFERENCE) or is_urgent(heading):
                return
            saving = Saving("pointer", path, tokens, "it is mostly tables or code", section=candidate)
            is_most_of_rule = is_rule and 2 * tokens > self.always_loaded[path]
            is_free = subject_of(heading) and not is_most_of_rule and candidates.is_free(section)
            scope = infer(heading, text, self.project) if is_free else None
            may_be_wide = has_rules_folder and tokens >= _SMALLEST_WIDE_SECTION
            if scope and (may_be_wide or self._is_narrow(scope.patterns)):
                # The owner of a rule would mostly rather scope it whole.
                is_guess = scope.is_guess or is_rule
                yield saving._replace(
                    kind="move", reason=scope.reason, patterns=scope.patterns, is_guess=is_guess
                )
            elif is_free and tokens >= _SMALLEST_REFERENCE and _is_reference(layout, section):
                yield saving
            else:
                for child in section.children[:_MOST_SECTIONS]:
                    yield from of_section(child)

        return [saving for chapter in layout.chapters[:_MOST_SECTIONS] for saving in of_section(chapter)]

    def _is_narrow(self, patterns: Sequence[str]) -> bool:
        return self.project.share(self.project.matching(patterns)) <= _NARROW

    def _entries(self, path: str) -> list[AgentFile]:
        return [entry for entry in self._inventory.by_path.get(path, ()) if entry.is_read]

    def _loads_on_demand(self, entry: AgentFile) -> bool:
        document = self._view.texts.one(entry.path)
        if not document or entry.source.when != "always" or entry.is_miscased:
            return False
        is_nested = entry.source.nested and bool(entry.at.folder)
        return is_nested or self._inventory.scope(entry, document).when == "glob"

    @cached_property
    def _imported(self) -> set[str | None]:
        """The files that would load by an import, whatever their scope."""
        imports = (found for path in self.always_loaded for found in self._view.loading.imports(path))
        return {self._inventory.real(found.path) for found in imports}

    @cached_property
    def _scoped_rules(self) -> dict[str, list[tuple[AgentFile, tuple[str, ...]]]]:
        """The scoped rules at the root, with their patterns, by name."""
        found: dict[str, list[tuple[AgentFile, tuple[str, ...]]]] = {}
        for path, document in self._view.loading.instructions.items():
            for entry in self._entries(path):
                patterns = self._inventory.scope(entry, document).patterns
                if patterns and entry.at.within and not entry.at.folder:
                    found.setdefault(_name(entry), []).append((entry, patterns))
        return found


def title_and_text(rule: Document, header: Header) -> tuple[str, str]:
    """Return a rule's file name with its first heading, and its description with its body."""
    body = rule.lines[header.end :]
    heading = next((line for line in body[:10] if line.startswith("#")), "")
    stem = posixpath.basename(rule.path).partition(".")[0]
    return f"{stem} {heading.lstrip('# ')}", "\n".join([header.text("description"), *body])


def _name(entry: AgentFile) -> str:
    """Return a rule's path within its agent's folder, less the suffix, as a copy for another agent has it."""
    return entry.at.within.lower().removesuffix(entry.source.suffixes[0])


def _can_take_keys(header: Header) -> bool:
    """Return whether the file has no front matter at all, or a block that starts it and is closed."""
    if header.start:
        return header.start == 1 and header.closed
    return not header.lines or header.lines[0].strip() not in ("---", "+++")


def _is_reference(layout: Layout, section: Section) -> bool:
    """Return whether a section is a listing or a run of examples, and not orders or commands."""
    blocks = [block for block in layout.within(section.lines) if block.kind in ("table", "code")]
    size = sum(layout.size(range(block.start, block.end + 1)) for block in blocks)
    text = layout.text(section.lines)
    is_needed = "command" in section.heading.text.lower() or is_always_needed(section.heading.text, text)
    return size >= _REFERENCE_SHARE * layout.size(section.lines) and not is_needed
