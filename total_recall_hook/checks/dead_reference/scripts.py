"""Commands that run a script which the project's manifests do not define."""

import posixpath
import re
from collections.abc import Callable, Iterator
from fnmatch import fnmatchcase
from functools import cache, cached_property
from typing import NamedTuple

from total_recall_hook.checks.certainty import Rename
from total_recall_hook.checks.dead_reference.files import ProjectFiles
from total_recall_hook.checks.dead_reference.history import PathHistory, Step, read_available
from total_recall_hook.checks.dead_reference.page import DeadReference, Page
from total_recall_hook.checks.dead_reference.shell import Word, arguments, starts_command
from total_recall_hook.checks.finding import Edit
from total_recall_hook.checks.runners import RUNNERS, UNREADABLE, Manifest, ScriptRunner, runner_for_file
from total_recall_hook.checks.view import View
from total_recall_hook.checks.wording import ReferenceContext, is_placeholder
from total_recall_hook.config.settings import Kind
from total_recall_hook.files import join_within, path_prefixes
from total_recall_hook.markdown.document import Document
from total_recall_hook.snapshots.tree import VENDORED

_RUNNER_OF = {command: runner for runner in RUNNERS for command in runner.commands}
_CALL = re.compile(rf"(?<![\w./@-])({'|'.join(_RUNNER_OF)}) ([^`\n|&;#)]{{1,300}}+)")
_CHANGE_OF_FOLDER = re.compile(r"(?<![\w-])(?:(?:cd|pushd)(?= )|popd\b)|[()]")
_SCRIPT = re.compile(r"\w[\w:-]*+(?<![:-])")
"""A name with a dot in it is taken for a file's."""
_HARMLESS_OPTION = re.compile(r"-[skBn]|--silent|--quiet|--bun|-j\d++|--watch|--parallel|--stream")
_ALL_PACKAGES = ("-r", "--recursive", "--workspaces", "-ws")


class _Call(NamedTuple):
    """What looks like a call of a script. The Markdown is not parsed, so "make sure" is one too."""

    line: int
    column: int
    text: str
    """The call from the command to the script, as written."""
    command: str
    script: str
    says_run: bool
    folder: str | None
    """The folder that `cd` or an option selects."""
    package: str | None
    """The workspace that an option selects, or `*` for all."""
    others: tuple[str, ...]
    """The command's other scripts, unless this is its first. If one is undefined, they may be prose."""

    @property
    def runner(self) -> ScriptRunner:
        return _RUNNER_OF[self.command]

    @property
    def key(self) -> str:
        return f"{self.runner.name} {self.script}"

    @property
    def failure(self) -> str:
        return f"`{self.text}` {'fails' if self.others else 'runs nothing'}"

    @property
    def is_explicit(self) -> bool:
        """Return whether the name can only be a script's. After `yarn` it may be a program's."""
        if not self.runner.has_run:
            return True
        return self.says_run and not self.runner.commands[self.command].runs_programs


class _OldManifest(NamedTuple):
    """A manifest as it was before a step changed it."""

    step: Step
    path: str
    manifest: Manifest


class Manifests:
    """The manifests of a project, each read at most once."""

    def __init__(self, view: View) -> None:
        self._view, self._files = view, view.once(ProjectFiles)
        self._parsed: dict[str, Manifest] = {}
        self.earlier = cache(_earlier_manifests)

    def above(self, runner: ScriptRunner, folder: str) -> list[str]:
        """Return the paths of the manifests in a folder and in those above it, the nearest first."""
        folders = dict.fromkeys(reversed(["", *path_prefixes(folder)]))
        paths = (posixpath.join(parent, name) for parent in folders for name in runner.manifests)
        return [path for path in paths if self._files.has(path)]

    def all(self, runner: ScriptRunner) -> dict[str, Manifest]:
        return self._read(runner, [path for path in self._paths if runner_for_file(path) is runner])

    def with_includes(self, runner: ScriptRunner, path: str) -> dict[str, Manifest]:
        found: dict[str, Manifest] = {}
        waiting = [path]
        while waiting:
            current = waiting.pop()
            if current not in found:
                found |= self._read(runner, [current])
                folder = posixpath.dirname(path if runner.stays_in_folder else current)
                waiting += [join_within(folder, name) or "" for name in found[current].includes]
        return found

    def _read(self, runner: ScriptRunner, paths: list[str]) -> dict[str, Manifest]:
        unread = {path: self._files.real(path) or "" for path in paths if path not in self._parsed}
        listed = [real for real in unread.values() if self._view.repo is None or real in self._view.files]
        contents = read_available(self._view.tree, listed)
        for path, real in unread.items():
            self._parsed[path] = runner.parse(_decode(contents[real])) if real in contents else UNREADABLE
        return {path: self._parsed[path] for path in paths}

    @cached_property
    def _paths(self) -> list[str]:
        paths = filter(runner_for_file, self._view.files)
        return [path for path in paths if VENDORED.isdisjoint(path.split("/"))]


def dead_scripts(page: Page, manifests: Manifests) -> Iterator[DeadReference]:
    for call in _calls(page.document):
        if page.wants(call.key) and (dead := _dead_script(page, manifests, call)):
            yield dead


def _calls(document: Document) -> Iterator[_Call]:
    folders: list[str | None] = [None]  # A subshell or a `pushd` adds one, and its end takes it away.
    calling = document.lines_with(f"{command} " for command in _RUNNER_OF)
    for number, line in enumerate(document.lines[: max(calling, default=0)], 1):
        if "`" in line or "~~~" in line:  # A new fence or code span forgets the last `cd`.
            folders = [None]
        matches = list(_CALL.finditer(line)) if number in calling else []
        if len(folders) > 1 or "cd " in line or "pushd " in line or line.strip() == "(":
            matches += _CHANGE_OF_FOLDER.finditer(line)
        for match in sorted(matches, key=re.Match.start):
            if match.re is _CALL:
                yield from _parse_calls(number, match, folders[-1])
            if match[0] in ("(", "pushd"):
                folders.append(folders[-1])
            if match[0] in (")", "popd"):
                folders = folders[:-1] or folders
            if match[0] in ("cd", "pushd") and (word := next(arguments(line, match.end()), None)):
                folders[-1] = posixpath.join(folders[-1] or "", word.text)[:300]


def _parse_calls(line: int, match: re.Match[str], folder: str | None) -> Iterator[_Call]:
    """Yield a call for each script that a command names, unless its words are English or unclear."""
    command, runner = match[1], _RUNNER_OF[match[1]]
    syntax = runner.commands[command]
    before = match.string[max(match.start() - 200, 0) : match.start()].rpartition("`")[2]
    if not runner.has_run and not starts_command(before):
        return
    names: list[Word] = []
    package, says_run = None, False
    words = arguments(match.string, match.end(1))
    for word in words:
        option, equals, value = word.text.partition("=")
        if option == syntax.root_option:
            folder = "."
        elif option in runner.options:
            if not equals:
                value = next((following.text for following in words), "")
            if runner.options[option] == "folder":
                folder = posixpath.join(folder or "", value)
            elif runner.options[option] == "package":
                package = value
        elif option in _ALL_PACKAGES:
            package = "*"
        elif option.startswith("-") and not _HARMLESS_OPTION.fullmatch(option):
            if option == "--if-present" or not runner.has_run:  # As `make -f` does, it may change everything.
                return
            break
        elif option in ("run", "run-script") and runner.has_run and not says_run and not names:
            says_run = True
        elif not equals and not option.startswith("-"):
            names.append(word)
            if not syntax.has_late_options:
                break
    scripts = [name.text.rstrip(".,") for name in (names if runner.takes_several else names[:1])]
    for number, (script, name) in enumerate(zip(scripts, names, strict=False)):
        if name.column < 0 or not _SCRIPT.fullmatch(script):
            return
        if says_run or re.fullmatch(syntax.without_run, script):
            text = match.string[match.start() : name.column] + script
            others = (*scripts[:number], *scripts[number + 1 :]) if number else ()
            yield _Call(line, match.start(), text, command, script, says_run, folder, package, others)


def _dead_script(page: Page, manifests: Manifests, call: _Call) -> DeadReference | None:
    script, runner = call.script, call.runner
    paths = _manifest_paths(page, manifests, call)
    own: dict[str, Manifest] = {}
    for path in filter(page.files.has, paths):
        own |= manifests.with_includes(runner, path)
    if call.package and not paths:
        return _lost_package(page, manifests, call)
    needs = (file for name, file in runner.defaults if name == script)
    defaults = (posixpath.join(posixpath.dirname(path), file) for file in needs for path in paths)
    if not paths or _defines(own, script) or any(map(page.files.has, defaults)):
        return None
    if not call.is_explicit and any(script in manifest.dependencies for manifest in own.values()):
        return None
    if any(own[path].is_incomplete and not own[path].scripts for path in paths if path in own):
        return None  # A broken manifest proves nothing.

    is_pinned = bool(call.package or call.folder) and call.package != "*"
    is_elsewhere = not is_pinned and _defines(manifests.all(runner), script)
    is_absent = own and not is_elsewhere and not any(manifest.is_incomplete for manifest in own.values())
    is_script = (call.is_explicit or ":" in script) and all(_defines(own, other) for other in call.others)
    is_clear = is_absent and is_script
    earlier = manifests.earlier(page.history, runner.parse, frozenset((*paths, *own)))
    old = next((old for old in earlier if script in old.manifest.scripts), None)
    if not is_clear and not (old and page.had_text(old.step, call.text)):
        return None
    if not _is_meant(page, call, old):
        return None
    if old:
        return _lost_script(page, call, old, own.get(old.path), is_elsewhere)
    if is_placeholder(script) or page.document.kind is Kind.SKILL:  # Many skills are written for any project.
        return None
    problem = f"{call.failure}: `{next(iter(own))}` has no {runner.noun} `{script}`."
    return DeadReference(call.line, call.key, problem)


def _is_meant(page: Page, call: _Call, old: _OldManifest | None) -> bool:
    """Return whether the text takes a call to work. A doubtful line must be from a time when it did."""
    context = page.contexts.at(call.line, call.column, len(call.text))
    if context is None or not _is_command(call, context) or context.says_gone():
        return False
    is_doubtful = context.mentions_loss() or context.is_example() or context.is_doubtful()
    return not is_doubtful or bool(old and page.had_line(old.step, call.line))


def _lost_package(page: Page, manifests: Manifests, call: _Call) -> DeadReference | None:
    """Report a call that selects a workspace by a name that it had, and that none has now."""
    runner, now = call.runner, manifests.all(call.runner)
    if is_placeholder(call.package or "", surely=True) or UNREADABLE in now.values():
        return None
    removed = (removal.path for name in runner.manifests for removal in page.history.ending_in(name))
    earlier = manifests.earlier(page.history, runner.parse, frozenset((*now, *removed)))
    old = next((old for old in earlier if call.package in old.manifest.names), None)
    if not (old and page.had_text(old.step, call.text) and _is_meant(page, call, old)):
        return None
    new = now[old.path].package if old.path in now else ""
    fate = old.step.describe("renamed" if new else "removed", new)
    problem = f"{call.failure}: the package `{call.package}` of `{old.path}` {fate}."
    return DeadReference(call.line, call.key, problem)


def _lost_script(
    page: Page, call: _Call, old: _OldManifest, now: Manifest | None, is_elsewhere: bool
) -> DeadReference | None:
    """Report a script that was removed. It was renamed if one new script runs just what it did."""
    script, before = call.script, old.manifest.scripts
    subject = f"{call.failure}: the {call.runner.noun} `{script}` of `{old.path}`"
    added = {name: runs for name, runs in now.scripts.items() if name not in before} if now else {}
    same = [name for name, runs in added.items() if runs and runs == before[script]]
    if len(same) != 1 or not re.fullmatch(r"[\w:.-]+", same[0]):
        return DeadReference(call.line, call.key, f"{subject} {old.step.describe('removed')}.")
    new, start = same[0], call.text.removesuffix(script)
    # Without `run`, a tool prefers a subcommand of its own, but none of those has a colon.
    needs_no_run = ":" in new and re.fullmatch(call.runner.commands[call.command].without_run, new)
    ending = new if call.says_run or needs_no_run or not call.runner.has_run else f"run {new}"
    if any(page.tells_of_move(old.step, call.text, start + name, call.line) for name in (new, ending)):
        return None
    was_divided = any(name != new and name.startswith(script) for name in added)
    had_hooks = f"pre{script}" in before or f"post{script}" in before
    rename = Rename(
        call.text,
        start + ending,
        was_true=page.was_true(old.step, call.text, start + ending),
        is_ambiguous=is_elsewhere or call.package == "*" or was_divided or had_hooks,
        wording=page.contexts.wording(call.line, call.column, len(call.text)),
    )
    problem = f"{subject} {old.step.describe('renamed', new)}."
    edit = Edit(call.line, call.column + len(start), script, ending)
    return DeadReference(call.line, call.key, problem, edit=edit, rename=rename)


def _manifest_paths(page: Page, manifests: Manifests, call: _Call) -> list[str]:
    """Return the manifests that a call may be run with, or would be if they were there."""
    runner = call.runner
    if call.package == "*":
        return list(manifests.all(runner))
    if call.package:
        wanted = call.package.removeprefix("./").rstrip("/")
        return [
            path
            for path, manifest in manifests.all(runner).items()
            if wanted in (*manifest.names, posixpath.dirname(path))
        ]
    if call.folder is None:
        expected = [posixpath.join(page.governed, name) for name in runner.manifests]
        return manifests.above(runner, page.folder) or expected
    paths = []
    for folder in filter(page.files.has, page.resolve(call.folder)):
        nearest = manifests.above(runner, folder)
        if nearest and (not runner.stays_in_folder or posixpath.dirname(nearest[0]) == folder):
            paths.append(nearest[0])
    return paths


def _is_command(call: _Call, context: ReferenceContext) -> bool:
    """Return whether a call stands where a command does, and not in a sentence or in sample code."""
    if context.role == "prose":
        return call.runner.has_run and " run " in call.text
    if context.role == "span":
        return starts_command(context.opening)
    words_after = context.after.partition("#")[0].split()
    is_english = not context.language and not call.runner.has_run and len(words_after) > 1
    return not is_english and not context.is_sample_code() and starts_command(context.before)


def _defines(manifests: dict[str, Manifest], script: str) -> bool:
    return any(
        script in manifest.scripts or any(fnmatchcase(script, pattern) for pattern in manifest.patterns)
        for manifest in manifests.values()
    )


def _earlier_manifests(
    history: PathHistory, parse: Callable[[str], Manifest], paths: frozenset[str]
) -> list[_OldManifest]:
    return [_OldManifest(step, path, parse(_decode(data))) for step, path, data in history.versions(paths)]


def _decode(content: bytes) -> str:
    return content.decode("utf-8-sig", errors="replace").replace("\r\n", "\n")
