"""What a text shows of the files that it is for, as the features that `fit.json` weighs."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterator, Set
from functools import cached_property
from math import log, log1p

from total_recall_hook.config.settings import Kind
from total_recall_hook.files import path_prefixes
from total_recall_hook.markdown.document import Document
from total_recall_hook.markdown.mentions import mentions
from total_recall_hook.scopes.areas import LANGUAGES, Area, ProjectAreas, extension, stems

Features = dict[str, float]
"""Values by name. The feature with an empty name is the intercept."""

_MOST_CHARACTERS = 30_000
_OPENING_CHARACTERS = 400
_MOST_NAMESAKES = 3
_MOST_FOLDERS = 4
_DEEPEST_FOLDER = 4
_LANGUAGE_MENTIONS = 2
_MAIN_SHARE = 0.15
"""A main language has this share of the source files."""
_FENCE = re.compile(r"(?m)^\s*```([\w#+]*)")
_TYPE_NAME = re.compile(r"\b[A-Za-z][a-z\d]+(?:[A-Z_][a-z\d]+)+\b")
_COMMAND = re.compile(
    r"(?m)(?:^\s*(?:\$ )?|`)(?:npm|npx|pnpm|yarn|bunx?|make|just|task|cargo|go|uv|pytest|poetry"
    r"|docker|git|gh|dotnet|mvn|\./[\w/.-]+|bin/\w+|kubectl|python3?|composer|bundle) [\w-]"
)


class Evidence:
    def __init__(self, title: str, text: str, project: ProjectAreas) -> None:
        self._text, self._project = text[:_MOST_CHARACTERS], project
        self._title, self._opening = set(stems(title)), set(stems(text[:_OPENING_CHARACTERS]))
        self._words = Counter(stems(self._text))
        self._lines = 1 + sum(bool(line.strip()) for line in self._text.split("\n"))

    def of_text(self) -> Features:
        """Return the features that tell whether a text is for certain files only."""
        paths, text = self._paths, self._text
        code = [path for path in paths if path in self._project.sources]
        features = {
            "": 1,
            "length": log1p(len(text)) / 4,
            "paths": log1p(len(paths)),
            "source files": log1p(len(code)),
            "share of source files": len(code) / (len(paths) + 1),
            "top folders": log1p(len({path.partition("/")[0] for path in paths})),
            "commands": log1p(30 * len(_COMMAND.findall(text)) / self._lines),
            "code blocks": log1p(sum(self._languages.values())),
            "names": log1p(10 * len(_TYPE_NAME.findall(text)) / self._lines),
            "table": text.count("\n|") / self._lines,
            "tree": text.count("\u2500 ") / self._lines,
            "opens with a folder": float(any(map(self._opens_with, self.areas))),
            "names an area": float(any(map(self.names, self.areas))),
        }
        features |= {f"title {word}": 1 for word in self._title}
        weights = {word: log1p(number) for word, number in self._words.items()}
        norm = sum(weight**2 for weight in weights.values()) ** 0.5 or 1
        return features | {f"word {word}": 5 * weight / norm for word, weight in weights.items()}

    def of_area(self, area: Area) -> Features:
        """Return the features that tell whether an area has the files that the text is for."""
        project, names = self._project, self._name_of(area)
        inside = [path for path in self._paths if self._holds(area, path)]
        in_folders = [_share_in(area, project.folders[folder]) for folder in self._named_folders]
        in_types = [_share_in(area, other.files) for other in self._named_types]
        types = Counter(map(extension, area.files))
        covered = sum(
            number * sum(types[name] for name in written) / max(project.count(written), 1)
            for written, number in self._languages.items()
        )
        features = {
            "": 1,
            "share of the code": project.share(area.files),
            "narrowness": log(len(project.paths) / len(area.files)) / 4,
            "in the title": float(self.names(area)),
            "in the opening": float(bool(names & self._opening)),
            "opens with its path": float(self._opens_with(area)),
            "in the text": log1p(30 * sum(self._words[name] for name in names) / self._lines),
            "paths inside": log1p(len(inside)),
            "paths outside": log1p(len(self._paths) - len(inside)),
            "share of paths": len(inside) / (len(self._paths) + 0.5),
            "share of code blocks": covered / (sum(self._languages.values()) + 0.5),
            "holds a named folder": max(in_folders, default=0),
            "misses a named folder": 1 - min(in_folders, default=1),
            "holds a named type": max(in_types, default=0),
            "misses a named type": 1 - min(in_types, default=1),
        }
        return features | {f"{area.kind}: {name}": value for name, value in features.items()}

    @cached_property
    def areas(self) -> list[Area]:
        """The areas that the text may be for."""
        project = self._project
        above = [[f for f in path_prefixes(path) if f in project.folders] for path in self._paths]
        folders = {folder for each in above for folder in each[:_DEEPEST_FOLDER]}
        folders.update(step for folder in self._named_folders for step in path_prefixes(folder))
        folders.update(folder for folder in project.folders if "/" not in folder and folder[0] != ".")
        choices = [[folder] for folder in sorted(folders) if folder in project.folders]
        tops = sorted({each[0] for each in above if each and project.folders[each[0]] & project.sources})
        if 1 < len(tops) <= _MOST_FOLDERS:
            choices.append(tops)
        areas = [*map(project.of_folders, choices), *project.by_type, self._code]
        if self._words["tdd"] or self._words["coverage"]:  # Such advice is needed before any test is open.
            tests = next((area.files for area in areas if area.kind == "tests"), frozenset())
            only_tests = {a for a in areas if a.files & tests and a.files & project.sources <= tests}
            areas = [area for area in areas if area.kind == "code" or area not in only_tests]
        return [area for area in areas if area.files]

    def names(self, area: Area) -> bool:
        """Return whether the title has a word for the area."""
        return bool(self._title & self._name_of(area))

    def introduces(self, area: Area) -> bool:
        """Return whether the title names these files, and the first lines give their folder."""
        alike = [other for other in self.areas if other.files <= area.files]
        return any(map(self.names, alike)) and any(map(self._opens_with, alike))

    def paths_outside(self, area: Area) -> list[str]:
        return [path for path in self._paths if not self._holds(area, path)]

    @cached_property
    def _code(self) -> Area:
        """The code in the languages that the text shows, or else in the project's main ones."""
        shown = {extension(path) for path in self._paths if path in self._project.sources}
        shown.update(types[0] for types in self._languages)
        languages = {names: types.split() for names, types in LANGUAGES.items() if "md" not in types.split()}
        families = list(languages.values())
        for names, types in languages.items():
            if sum(self._words[name] for name in names.split() if name != "go") >= _LANGUAGE_MENTIONS:
                shown.add(types[0])
        chosen = [next(family for family in families if name in family) for name in sorted(shown)]
        least = _MAIN_SHARE * len(self._project.sources)
        chosen = chosen or [f for f in families if self._project.count(f[:2]) >= least]
        return self._project.of_types(
            "code", list(dict.fromkeys(n for f in chosen for n in f)), "coding style"
        )

    def _name_of(self, area: Area) -> set[str]:
        is_folder = area.kind in ("folder", "folders")
        return set(stems(re.sub(r"\S*/", "", area.names) if is_folder else area.names))

    def _opens_with(self, area: Area) -> bool:
        """Return whether the text starts by giving the folder itself, and not a file in it."""
        pattern = rf"(?<![\w/]){re.escape(area.names)}(?:/(?![\w.])|`)"
        return area.kind == "folder" and bool(re.search(pattern, self._text[:_OPENING_CHARACTERS]))

    def _holds(self, area: Area, path: str) -> bool:
        return _share_in(area, self._project.folders.get(path, {path})) > 0.5

    @cached_property
    def _named_types(self) -> list[Area]:
        """The languages, tests and tools that the title names."""
        return list(filter(self.names, self._project.by_type))

    @cached_property
    def _named_folders(self) -> list[str]:
        """The outermost few folders whose whole name is in the title."""
        named = [
            folder for folder, name in self._project.folder_names.items() if name and name <= self._title
        ]
        return sorted(named, key=lambda folder: (folder.count("/"), folder))[:_MOST_FOLDERS]

    @cached_property
    def _languages(self) -> Counter[tuple[str, ...]]:
        """The code blocks, counted by the extensions of their language."""
        found = Counter[tuple[str, ...]]()
        for tag in map(str.lower, _FENCE.findall(self._text)):
            types = next((types for names, types in LANGUAGES.items() if tag in names.split()), "")
            if types and tag not in ("shell", "markdown"):
                found[tuple(types.split())] += 1
        return found

    @cached_property
    def _paths(self) -> list[str]:
        """The files and folders that the text names, by a path, the end of one, or a class's name."""
        return sorted(set(self._find_paths()))

    def _find_paths(self) -> Iterator[str]:
        written = {mention.target for mention in mentions(Document("", Kind.RULE, self._text))}
        for target in written | set(_TYPE_NAME.findall(self._text)):
            target = target.lstrip("@").removeprefix("./").partition("*")[0].strip("/")
            found = self._project.by_name.get(posixpath.basename(target), [])
            if "/" in target:
                found = [path for path in found if f"/{path}".endswith(f"/{target}")]
            found = [target] if target in found else found
            if len(found) <= _MOST_NAMESAKES:
                # Docs are named as things to read, and so are the files at the root.
                code = (path for path in found if extension(path) not in ("md", "mdc"))
                yield from (path for path in code if "/" in path or path in self._project.folders)


def _share_in(area: Area, files: Set[str]) -> float:
    """Return the share of the files that lie in the area."""
    return len(area.files & files) / len(files)
