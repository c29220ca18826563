"""Read shell text, without running it, to tell a call of the hook from a mention of it."""

import re
from collections.abc import Iterator
from itertools import dropwhile, pairwise

_WORD = r"""(?:\\.|'[^']*'|"(?:\\.|[^"\\])*"|[^\s;&|()`'"\\])+"""
_TOKEN = re.compile(rf"\\\n|#[^\n]*|({_WORD})|([;&|()`\n])", re.DOTALL)
_HERE_DOCUMENT = re.compile(r"""(?m)^([^#\n]*(?<!<)<<-? *\\?(['"]?)(\w+)\2.*\n)(?:.*\n)*?\t*\3\r?$""")
_LEAD = re.compile(r"(?:if|then|elif|else|do|while|until|exec|[!{}])$|\w+=")
_TOOL = re.compile(r"(?:\S*[/\\])?total[-_]recall\S*|\$tool")
_INERT = ("echo", "printf", ":", "true", "false", "exit")


def runs_the_hook(text: str) -> bool:
    """Whether it has our call, as we write it or as a person would."""
    return any(
        (second == "hook" and _TOOL.fullmatch(first))
        or (re.fullmatch(r"-[a-z]*c|eval", first) and runs_the_hook(second))
        for words in _commands(text)
        for first, second in pairwise(words)
    )


def runs_nothing(text: str) -> bool:
    """Whether it plainly starts no program, and so no wrapper of the hook either."""
    return not any(_commands(text))


def without_here_documents(text: str) -> str:
    return _HERE_DOCUMENT.sub(r"\1", text)


def _commands(text: str) -> Iterator[list[str]]:
    """The words of each command that may start a program."""
    words: list[str] = []
    for word, end in _TOKEN.findall(without_here_documents(text) + "\n"):
        if word:
            words.append(word)
            if word.count('"') and "'" not in word:
                for inner in re.findall(r"(?<!\\)\$\(([^()]*)\)", word):
                    yield from _commands(inner)
        elif end:
            words = [re.sub(r"""(?s)(['"])(.*?)\1""", r"\2", w) for w in dropwhile(_LEAD.match, words)]
            if words and words[0] not in _INERT:
                yield words
            words = []
