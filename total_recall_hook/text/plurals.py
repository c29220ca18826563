"""The singular of a word, for showing to a reader. Only a word in the dictionary loses its ending."""

import re
from functools import cache
from pathlib import Path

from total_recall_hook.text.words import NOT_PLURALS

DICTIONARY_PATH = Path(__file__).with_name("plurals.txt")

_SOFTWARE = """
    accessor adr allowlist api arg attr backend backtick behavior behaviour blocker boolean breadcrumb
    callback callout changelog changeset checkbox cli codebase codec codemod colour completion composable
    config const coroutine cpu crd cron cve dataclass dataframe dataset datetime dep deprecation dict dir
    dockerfile docstring dropdown dto embedding endpoint entrypoint enum env eval executable fallback
    filename formatter frontend getter glob global goroutine gpu handoff hotfix integration invariant kwarg
    linter llm lockfile lookup makefile middleware mixin monorepo mutex namespace orm param parser
    placeholder playbook plugin readme refactor renderer repo resolver rfc roadmap rollback rollout router
    runbook runtime schema sdk serializer struct stylesheet symlink timeout timestamp timezone todo toolchain
    tooltip tradeoff tuple uri url util uuid validator viewmodel webhook websocket workflow workspace worktree
"""
_PREFIX = re.compile(r"^(?:meta|micro|multi|sub)(?=\w{4})")
_ENDINGS = (("s", ""), ("ies", "y"), ("es", ""))


def headword(word: str) -> str:
    """Return the form to list a word under: "migration" for "migrations", but "saas" as it is."""
    last = word.rpartition("-")[2]
    if (
        len(last) < 4
        or last[-1] != "s"
        or last.endswith("ss")
        or last in NOT_PLURALS
        or last in _known_words()
    ):
        return word
    for ending, replacement in _ENDINGS:
        stem = last.removesuffix(ending) + replacement
        takes_ending = ending != "es" or stem[-1] in "hosxz"
        if (
            last.endswith(ending)
            and takes_ending
            and not _known_words().isdisjoint((stem, _PREFIX.sub("", stem)))
        ):
            return word.removesuffix(ending) + replacement
    return word


def is_ordinary(word: str) -> bool:
    """Return whether a word is a form of a known noun or verb, and so probably not a name."""
    last = word.rpartition("-")[2]
    stem = re.sub("(?:ing|ed)$", "", last)
    return not _known_words().isdisjoint((headword(last), stem, f"{stem}e", stem[:-1]))


@cache
def _known_words() -> frozenset[str]:
    lines = DICTIONARY_PATH.read_text(encoding="utf-8").splitlines()
    return frozenset(" ".join([_SOFTWARE, *(line for line in lines if not line.startswith("#"))]).split())
