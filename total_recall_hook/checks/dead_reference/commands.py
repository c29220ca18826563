"""What looks like a call of one of a project's scripts. Nothing is parsed, so "make sure" is one too."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass

from total_recall_hook.markdown.document import Document

_TOOLS = ("npm", "pnpm", "yarn", "bun", "make", "just", "composer")
_CALL = re.compile(rf"(?<![\w./@-])({'|'.join(_TOOLS)}) ([^`\n|&;#)]{{1,300}}+)")
_CD = re.compile(r"(?<![\w-])(?:cd|pushd) ++([^\s`;&|)]++)")
_NAME = re.compile(r"\w[\w:.-]*+")
_WORD = re.compile(r"\S++")
_RUN = ("run", "run-script")
_MAKE_OPTIONS = {"-C": "folder", "--directory": "folder", "-j": "", "--jobs": ""}
_NODE_OPTIONS = {
    **dict.fromkeys(("-C", "--dir", "--prefix", "--cwd", "-d", "--working-dir"), "folder"),
    **dict.fromkeys(("--filter", "-F", "--workspace", "-w", "workspace"), "package"),
}
_HARMLESS = re.compile(r"-[skBn]|--silent|--quiet|--bun|-j\d++|--watch|--parallel|--stream")
_EVERYWHERE = ("-r", "--recursive", "--workspaces", "-ws")


@dataclass(frozen=True)
class Command:
    line: int
    start: int
    """The column of the tool's name."""
    column: int
    """That of the script's."""
    text: str
    """From the tool to the script, as written."""
    tool: str
    script: str
    folder: str | None = None
    """Where `cd` or an option has it run."""
    package: str | None = None
    """The workspace that an option selects. `*` for all."""
    explicit: bool = True
    """Whether the name can only be a script's. After `yarn` it may be a program's, or yarn's own."""


def commands(document: Document) -> Iterator[Command]:
    folder = None
    calling = document.lines_with(f"{tool} " for tool in _TOOLS)
    for number, line in enumerate(document.lines[: max(calling, default=0)], 1):
        if "`" in line or "~~~" in line:  # A fence or a code span begins somewhere else.
            folder = None
        moves = list(_CD.finditer(line)) if "cd " in line or "pushd " in line else []
        moves.reverse()
        for call in _CALL.finditer(line) if number in calling else ():
            while moves and moves[-1].start() < call.start():
                folder = posixpath.join(folder or "", moves.pop()[1].strip("\"'"))[:300]
            yield from _scripts(number, call, folder)
        for move in reversed(moves):
            folder = posixpath.join(folder or "", move[1].strip("\"'"))[:300]


def _scripts(line: int, call: re.Match[str], folder: str | None) -> Iterator[Command]:
    tool = call[1]
    options = _MAKE_OPTIONS if tool == "make" else {} if tool == "just" else _NODE_OPTIONS
    names: list[re.Match[str]] = []
    package, ran = None, False
    words = _WORD.finditer(call.string, *call.span(2))
    for word in words:
        option, equals, value = word[0].partition("=")
        if tool == "pnpm" and option == "-w":
            folder = "."
        elif option in options:
            value = value if equals else next((following[0] for following in words), "")
            if options[option] == "folder":
                folder = posixpath.join(folder or "", value.strip("\"'"))
            elif options[option]:
                package = value.strip("\"'")
        elif option in _EVERYWHERE:
            package = "*"
        elif option == "--if-present" or (option.startswith("-") and not _HARMLESS.fullmatch(option)):
            if option == "--if-present" or tool == "make" or not names:
                return
            break
        elif option in _RUN and options is _NODE_OPTIONS and not ran and not names:
            ran = True
        elif not equals and not option.startswith("-"):
            names.append(word)
            if tool not in ("make", "npm"):  # What follows is the script's own.
                break
    for name in names[:1]:
        script = name[0].rstrip(".,\"'")
        if _NAME.fullmatch(script) and not script.endswith((":", "-")) and (ran or tool != "composer"):
            text = call.string[call.start() : name.start() + len(script)]
            explicit = tool in ("make", "just") or (ran and tool not in ("yarn", "bun"))
            if ran or tool != "npm" or script in ("test", "start"):
                yield Command(line, call.start(), name.start(), text, tool, script, folder, package, explicit)
