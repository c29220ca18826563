"""Read shell text, without running it, to tell a call of the hook from a mention of it."""

import re
from collections.abc import Iterator
from itertools import dropwhile, pairwise

_WORD = r"""(?:\\.|'[^']*'|"(?:\\.|[^"\\])*"|[^\s;&|()`'"\\])+"""
_TOKEN = re.compile(rf"\\\n|#[^\n]*|({_WORD})|([;&|()`\n])", re.DOTALL)
_HERE_DOCUMENT = re.compile(r"""(?m)^([^#\n]*(?<!<)<<-? *\\?(['"]?)(\w+)\2.*\n)(?:.*\n)*?\t*\3\r?$""")
_PREFIX = re.compile(r"(?:if|then|elif|else|do|while|until|exec|[!{}])$|\w+=")
_TOOL = re.compile(r"(?:\S*[/\\])?total[-_]recall\S*|\$tool")
_RUNS_NO_PROGRAM = ("echo", "printf", ":", "true", "false", "exit")
_ENDS_SCRIPT = re.compile(r"(exit|return)\b|exec [^<>\d]")
_OPENS_BLOCK = re.compile(r"(?:^|[;&|])\s*(?:if|case|for|while|until)\b|\{\s*$")
_CLOSES_BLOCK = re.compile(r"(?:^|;)\s*(?:fi|esac|done)\b|^\s*\}")


def runs_the_hook(text: str) -> bool:
    """Return whether shell text calls the hook, as `init` writes the call or as a person would."""
    for words in _commands(text):
        for first, second in pairwise(words):
            if second == "hook" and _TOOL.fullmatch(first):
                return True
            if re.fullmatch(r"-[a-z]*c|eval", first) and runs_the_hook(second):
                return True
    return False


def reaches_the_hook(text: str) -> bool:
    """Return whether a script calls the hook before any unconditional `exit`, `return` or `exec`."""
    depth, lines = 0, []
    for line in _HERE_DOCUMENT.sub(r"\1", text).splitlines():
        lines.append(line)
        if depth <= 0 and _ENDS_SCRIPT.match(line):
            break
        if not line.lstrip().startswith("#"):
            depth += len(_OPENS_BLOCK.findall(line)) - len(_CLOSES_BLOCK.findall(line))
    return runs_the_hook("\n".join(lines))


def runs_nothing(text: str) -> bool:
    """Return whether shell text plainly starts no program, and so no wrapper of the hook either."""
    return not any(_commands(text))


def _commands(text: str) -> Iterator[list[str]]:
    """Yield the words of each command that may start a program."""
    words: list[str] = []
    for word, end in _TOKEN.findall(_HERE_DOCUMENT.sub(r"\1", text) + "\n"):
        if word:
            words.append(word)
            if '"' in word and "'" not in word:
                for inner in re.findall(r"(?<!\\)\$\(([^()]*)\)", word):
                    yield from _commands(inner)
        elif end:
            words = [re.sub(r"""(?s)(['"])(.*?)\1""", r"\2", w) for w in dropwhile(_PREFIX.match, words)]
            if words and words[0] not in _RUNS_NO_PROGRAM:
                yield words
            words = []
