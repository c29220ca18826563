"""The files that a text is about, where it matters only to someone who edits them."""

import posixpath
import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from total_recall_hook.agents.agent import Dialect
from total_recall_hook.agents.globs import selected
from total_recall_hook.agents.kinds import is_prose
from total_recall_hook.agents.parts import everything_in
from total_recall_hook.agents.tokens import estimate
from total_recall_hook.config.settings import Kind
from total_recall_hook.files import lineage
from total_recall_hook.markdown.document import Document
from total_recall_hook.markdown.language import is_english
from total_recall_hook.markdown.mentions import mentions
from total_recall_hook.sections.departures import FOR_ALL_WORK, Departure, Departures
from total_recall_hook.sections.headings import is_urgent, name_of, occasion_of, roots, subject_of, topic_of
from total_recall_hook.sections.layout import Layout, Section
from total_recall_hook.text.words import terms

_MOST_PATTERNS = 3
_MOST_GLOBS = 100
_STEM = 4
_OPENING_LINES = 3
_DWELLS = 4
"""So many different paths in one folder make it the subject, whatever the heading says."""
_TOKENS_A_PATH = 120
_WORKFLOWS = ".github/workflows/"
_MOST_OF_PROJECT = 0.5
_SMALL_PROJECT = 20
_MOST_COMMANDS = 2
_WORTH_SCOPING = 100
"""Tokens."""
_ONE_TASK = 1000
"""Tokens. The subsections of a shorter section on one task are its steps, and stay together."""
_MOST_SECTIONS, _MOST_PARTS = 300, 8
_GLOB = re.compile(r"`((?:[\w.*-]+/)*[\w-]*\*[\w.*-]*\.(?:[a-z]\w*|\{[\w,]+\})|(?:[\w.-]+/)+\*\*(?:/\*)?)`")
_COMMAND = re.compile(
    r"(?m)(?:^\s*(?:\$ )?|`)(?:npm|npx|pnpm|yarn|bunx?|make|just|task|cargo|go|uv|pytest|poetry"
    r"|docker|git|gh|dotnet|mvn|\./[\w/.-]+|bin/\w+|kubectl|python3?|composer|bundle) [\w-]"
)
_ORDER = re.compile(r"\b(?:must|never|always|should|do not|don't)\b", re.IGNORECASE)
_AWAY_FROM_FILES = roots(
    """branch build command commit debugging deploy deployment directory environment git index install
    issue layout location map overview plan pr pull publishing release review running setup stack
    structure tool troubleshooting workflow"""
)
"""What is needed while doing something other than editing, or in order to find the files at all."""
_FILE_TYPES = {
    "c#": ("*.cs",),
    "css": ("*.css", "*.scss"),
    "dart": ("*.dart",),
    "docker": ("Dockerfile*",),
    "dockerfile": ("Dockerfile*",),
    "golang": ("*.go",),
    "graphql": ("*.graphql",),
    "java": ("*.java",),
    "javascript": ("*.js", "*.jsx"),
    "kotlin": ("*.kt",),
    "php": ("*.php",),
    "python": ("*.py",),
    "react": ("*.tsx", "*.jsx"),
    "ruby": ("*.rb",),
    "rust": ("*.rs",),
    "stylesheet": ("*.css", "*.scss"),
    "svelte": ("*.svelte",),
    "swift": ("*.swift",),
    "terraform": ("*.tf",),
    "typescript": ("*.ts", "*.tsx"),
    "vue": ("*.vue",),
}


class Scopes:
    def __init__(self, files: Collection[str], folder: str) -> None:
        """Paths in the text may start from the `folder` that its file governs."""
        # Docs and tools' folders are named as things to read or run, not as what is being edited.
        code = (path for path in files if not path.startswith((".", "docs/")) or path.startswith(_WORKFLOWS))
        self._files = [path for path in code if not is_prose(path)]
        self._all, self._folder = files, folder

    def suggest(self, title: str, text: str) -> tuple[str, ...]:
        """The globs that the text gives, else the folder that it dwells on, else its title's file types."""
        if (
            roots(title) & _AWAY_FROM_FILES
            or is_urgent(title)
            or len(_COMMAND.findall(text)) > _MOST_COMMANDS
        ):
            return ()
        if FOR_ALL_WORK.search(text):
            return ()
        opening = "\n".join([line for line in text.split("\n") if line.strip()][:_OPENING_LINES])
        for found in (self._globs, self._folders, self._file_types):
            patterns = tuple(dict.fromkeys(found(title, opening, text)))
            if patterns:
                return patterns if len(patterns) <= _MOST_PATTERNS and self._is_narrow(patterns) else ()
        return ()

    def _globs(self, title: str, opening: str, text: str) -> Iterator[str]:
        """Most paths in a rule are mentioned in passing, and scoping to one would hide the rule."""
        for glob in list(dict.fromkeys(_GLOB.findall(text)))[:_MOST_GLOBS]:
            if (glob in opening and occasion_of(title)) or _words(glob) & topic_of(title):
                forms = [glob, posixpath.join(self._folder, glob)] if "/" in glob else [f"**/{glob}"]
                yield from [form for form in forms if selected([form], Dialect(), self._files)][:1]

    def _folders(self, title: str, opening: str, text: str) -> Iterator[str]:
        named = self._named(text)
        shares = Counter(
            folder for path in named for folder in lineage(path) if folder in self._folders_of_code
        )
        most = sorted((folder for folder, times in shares.items() if 3 * times > 2 * len(named)), key=len)
        backed = (folder for folder in most if len(named) > 1 or folder in opening or folder.count("/") < 2)
        chosen = [folder for folder in backed if _echoes(posixpath.basename(folder), title)][:1]
        if occasion_of(title) and not chosen:
            enough = max(_DWELLS, 0.9 * len(named), estimate(text) / _TOKENS_A_PATH)
            dwelt = [folder for folder in most if shares[folder] >= enough and self._is_shallow(folder)]
            whole = (f for f in most if shares[f] == len(named) and (f in named or len(named) > 1))
            chosen = dwelt[-1:] or [f for f in whole if f"{f}/" in opening][-1:] or self._called(title, named)
        return (everything_in(folder) for folder in chosen if not self._reaches_beyond(folder, text))

    def _reaches_beyond(self, folder: str, text: str) -> bool:
        """Whether it gives orders to the code beside the folder or above it, or to those who import it."""
        above = {"", *lineage(posixpath.dirname(folder))}
        beside = (other for other in self._folders_of_code if posixpath.dirname(other) in above)
        others = {word for other in beside for word in _words(posixpath.basename(other))} - _words(folder)
        orders = (line for line in text.split("\n") if _ORDER.search(line))
        is_imported = re.search(rf"\bfrom \W{{0,3}}\S*{re.escape(posixpath.basename(folder))}\b", text)
        return bool(is_imported) or any(others & roots(re.sub("`[^`]*`", "", line)) for line in orders)

    def _is_shallow(self, folder: str) -> bool:
        """Paths that go deeper are often one example of what holds for the folders beside them."""
        return folder.count("/") < 2 or not self._is_narrow([everything_in(posixpath.dirname(folder))])

    def _called(self, title: str, named: Collection[str]) -> list[str]:
        """The one folder near the top that has the title's name, unless the text speaks of others."""
        wanted = subject_of(title)
        found = [
            f
            for f in self._folders_of_code
            if f.count("/") < 2 and wanted and _words(posixpath.basename(f)) == wanted
        ]
        return found if len(found) == 1 and all(f"{p}/".startswith(f"{found[0]}/") for p in named) else []

    def _file_types(self, title: str, opening: str, text: str) -> Iterator[str]:
        patterns = (
            f"**/{pattern}"
            for term in terms(title)
            if occasion_of(title)
            for pattern in _FILE_TYPES.get(term, ())
        )
        return (pattern for pattern in patterns if selected([pattern], Dialect(), self._files))

    def _named(self, text: str) -> set[str]:
        """The project's files and folders. One that is named by its tail counts if no other has that."""
        found = set()
        for mention in mentions(Document("", Kind.RULE, text)):
            target = mention.target.removeprefix("./").partition("*")[0].strip("/")
            alike = [
                p for p in self._by_name.get(posixpath.basename(target), ()) if f"/{p}".endswith(f"/{target}")
            ]
            exact = [path for path in (posixpath.join(self._folder, target), target) if path in alike]
            for path in exact[:1] or (alike if len(alike) == 1 else ()):
                if "/" in path or path in self._folders_of_code:
                    found.add(path)
        return found

    def _is_narrow(self, patterns: Sequence[str]) -> bool:
        matched = len(selected(patterns, Dialect(), self._files))
        return len(self._files) < _SMALL_PROJECT or matched <= _MOST_OF_PROJECT * len(self._files)

    @cached_property
    def _folders_of_code(self) -> set[str]:
        code, every = (
            Counter(folder for path in files if "/" in path for folder in lineage(posixpath.dirname(path)))
            for files in (self._files, self._all)
        )
        return {folder for folder, files in code.items() if 2 * files >= every[folder]}

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        by_name: dict[str, list[str]] = {}
        for path in (*self._files, *self._folders_of_code):
            by_name.setdefault(posixpath.basename(path), []).append(path)
        return by_name


class Scoped(NamedTuple):
    text: Departure
    patterns: tuple[str, ...]


def heaviest(layout: Layout, scopes: Scopes) -> list[Scoped]:
    """The sections whose scoping saves the most, in the order of the file. It goes by English words."""
    if not is_english(layout.document):
        return []
    departures = Departures(layout)

    def scoped(sections: Sequence[Section]) -> Iterator[Scoped]:
        for section in sections[:_MOST_SECTIONS]:
            lines, name = departures.lines_of([section]), name_of(section.heading.text)
            if estimate(text := layout.text(lines)) < _WORTH_SCOPING or is_urgent(section.heading.text):
                continue
            patterns = scopes.suggest(name, text) if subject_of(name) else ()
            if patterns and departures.is_free(section):
                yield Scoped(Departure(name, lines), patterns)
            elif not roots(name) & _AWAY_FROM_FILES and (not occasion_of(name) or estimate(text) > _ONE_TASK):
                yield from scoped(section.children)

    alike: dict[tuple[str, tuple[str, ...]], frozenset[int]] = {}
    for text, patterns in scoped(layout.chapters):
        alike[text.name, patterns] = text.lines | alike.get((text.name, patterns), set())
    found = [Scoped(Departure(name, lines), patterns) for (name, patterns), lines in alike.items()]
    found = sorted(found, key=lambda each: -layout.size(each.text.lines))[:_MOST_PARTS]
    return sorted(found, key=lambda each: min(each.text.lines))


def _echoes(name: str, title: str) -> bool:
    """Whether the title has each word of a folder's name, as "Stylesheets" has `styles`."""
    stems = {root[:_STEM] for root in topic_of(title)}
    return bool(_words(name)) and all(word[:_STEM] in stems for word in _words(name))


def _words(path: str) -> set[str]:
    return roots(re.sub(r"[^\w]|_", " ", path))
