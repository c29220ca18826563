"""Words around a reference which show that its author does not take it to be there."""

import re
from collections.abc import Callable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from total_recall_hook.checks.dead_reference.surroundings import Around

SHELLS = frozenset({"", "sh", "bash", "zsh", "fish", "shell", "console", "terminal", "powershell", "pwsh"})

_GONE = re.compile(
    r"\b(?:(?:is|are|was|were|been|be|got|now|since|we) (?:\w+ )?"
    r"(?:removed|deleted|dropped|retired|gone|renamed|replaced|superseded|merged into|folded into)"
    r"|(?:was|were|been|has|have) moved|(?:moved|renamed|migrated|extracted|ported|split) (?:out of|from)"
    r"|no longer|any ?more|used to (?:be|live|have|hold)|formerly|previously|there (?:is|are) no"
    r"|(?:not|n't|never) exists?|non-?existent|re-?(?:create|introduce|add)|resurrect"
    r"|(?:if|when|where|unless|whether) (?:\w+ ){0,3}(?:exists?|present|missing|absent)"
    r"|git-?ignored|untracked"
    r"|(?:not|n't|never) (?:be )?(?:commit|committed|checked in|tracked)"
    r"|eliminad[oa]s?|removid[oa]s?|supprimée?s?|entfernt|gelöscht|удал[её]н\w*)\b"
    r"|[(\u2014:|-] ?\**(?:removed|deleted|gone|retired|deprecated|obsolete|legacy)\b"
    r"|削除済|廃止|已删除|已刪除|已移除|已废弃|已廢棄|삭제됨|제거됨",
    re.IGNORECASE,
)
_DENIED = re.compile(
    r"(?:\b(?:not|no|nor|never|without|instead of|rather than|old|former|legacy|deprecated|obsolete|removed"
    r"|deleted|retired|replaces|replaced|supersedes|was|were)(?: (?:in|the|an?|at|under))?|~~"
    r"|(?:\bnot|n't|\bnever) (?:maintain|keep|have|need)(?: \w+)?)"
    r"(?:[\s*_,/(\[:]|\bor\b|\band\b)*+$",
    re.IGNORECASE,
)
_DOUBT = re.compile(
    r"\b(?:removed?|removal|deleted?|dropped|retired|gone|renamed?|replace[sd]|superseded|moved|legacy"
    r"|deprecated|obsolete|old|was|were|had|used to|historical\w*|originally|stale|generate[sd]?|creates?"
    r"|created|creating|writes?|written|saves?|saved|outputs?|produces?|emits?|copy|optional\w*|will|would"
    r"|planned|future|todo|avoid|wrong|bad|forbidden|(?:not|n't|never) (?:add|use|put|place))\b"
    r"|\u274c|削除|删除|刪除|移除|生成|作成|创建|旧|舊|삭제|생성",
    re.IGNORECASE,
)
_EXAMPLE = re.compile(
    r"\b(?:e\.g|eg\b|ex[.:]|examples?\b|for instance|such as|like\b|named\b|naming|say\b|\w+[-_]case\b"
    r"|(?:pascal|camel)case|ejemplo|exemplo|exemple|beispiel|z\. ?b\.|например)|例|如|예:|예시",
    re.IGNORECASE,
)
_RECORD = re.compile(
    r"^(?!\W*+(?:how to|when|[a-z]{3,}(?<!break)ing)\b).*\b(?:change ?log|release notes|what's new"
    r"|(?:recent|latest|breaking) (?:changes|updates|work)"
    r"|(?:version|revision|change|update|migration) (?:history|log))\b"
    r"|(?:^\W*+|[(\u2014:] ?)(?:removed|deleted|retired|deprecated)\b"
    r"|\b(?:removed|deleted|retired|deprecated)\W*+$"
    r"|^\W*+(?:history|v?\d++\.\d++\.\d++)\W*+$|\b\d{4}-\d\d-\d\d\b|変更履歴|更新履歴|更新日志|변경 이력",
    re.IGNORECASE,
)
_RECORD_FILE = re.compile(r"(?:^|/)(?:(?i:change-?log|release[-_]notes)|CHANGES|HISTORY)\.\w++$")
_LINKING = re.compile(
    r"(?:\W|\b(?:the|an?|old|its?|this|that|which|and|or|in|at|from|ha(?:s|ve)|is|are|do(?:es)?|must|should|now"
    r"|uses?|used|needs?|runs?|file|folder|directory|script|module|link|docs?|guide)\b)*+",
    re.IGNORECASE,
)
"""What can stand between a reference and words that are about it."""
_CLAUSE = re.compile(r"[,;]|\b(?:by|before|after)\b")
_MAKES = re.compile(
    r"(?:\b(?:rm|mv|cp|mkdir|touch|tee|git (?:show|log|checkout))\b[^&;|]*+|(?:>|-o|--out\S*+) ?)$"
)
_PLACEHOLDER = re.compile(
    r"[<>{}$*|^]|\.\.\.|\u2026|path[/_-]to|(?<![a-z])(?:foo|bar|baz|xx+|yyyy|nnn+|your|placeholder|filename)(?![a-z])",
    re.IGNORECASE,
)
_MAY_BE_PLACEHOLDER = re.compile(
    r"(?<![a-z])(?:my|some|example)(?![a-z])|^[./]*+(?:other|url|link)(?![a-z])|\.(?:url|link)$"
    r"|^[./]*+(?:[a-z]|file\d?|name|path|page|image|doc)(?:\.\w++)?$",
    re.IGNORECASE,
)


def is_record(path: str) -> bool:
    return bool(_RECORD_FILE.search(path))


def is_placeholder(target: str, *, surely: bool = False) -> bool:
    return bool(_PLACEHOLDER.search(target) or (not surely and _MAY_BE_PLACEHOLDER.search(target)))


def is_excused(around: "Around", was_true: Callable[[], bool]) -> bool:
    """The text says that it is gone or may be missing, or tells of the past.

    In a line that `was_true` while the target was there, such words count only if they are next to it.
    """
    said = list(_GONE.finditer(f"{around.before} {around.after}"))
    return bool(
        any(_is_about_it(words, around) for words in said)
        or _GONE.search(around.lead)
        or _DENIED.search(around.before[-80:])
        or _DENIED.search(around.lead[-80:])
        or any(map(_RECORD.search, around.headings))
        or _MAKES.search(around.before if around.role == "fence" else around.opening)
        or (said and not was_true())
    )


def _is_about_it(words: re.Match[str], around: "Around") -> bool:
    place = len(around.before)
    if words.end() <= place:
        between = words.string[words.end() : place]
        return bool(_LINKING.fullmatch(re.sub(r"\w+\W*$", "", between))) and not _CLAUSE.search(between)
    between = words.string[place : max(place, words.start())]
    return bool(_LINKING.fullmatch(between)) and not re.search(r", and\b", between)


def is_doubtful(around: "Around") -> bool:
    """The words may mean as much, or be about something else."""
    return bool(_DOUBT.search(f"{around.lead} {around.before} {around.after}"))


def may_be_made(around: "Around") -> bool:
    """For a link to what never was: the words before it may ask for the file, or those just after plan it."""
    return bool(_DOUBT.search(f"{around.lead} {around.before} {' '.join(around.after.split()[:3])}"))


def is_a_task(around: "Around") -> bool:
    """The section is about making files."""
    return any(map(_DOUBT.search, around.headings[-1:]))


def is_example(around: "Around") -> bool:
    return bool(_EXAMPLE.search(" ".join((*around.headings[-1:], around.lead, around.before))))
