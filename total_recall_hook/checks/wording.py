"""The words around a reference, and whether they show that its author does not take it to be there."""

import re
from dataclasses import dataclass
from typing import Literal

from total_recall_hook.markdown.statements import SHELLS
from total_recall_hook.text.records import is_record_heading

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
_FOR_EXAMPLE = re.compile(r"(?i)\b(?:e\.g|for (?:example|instance)|such as|like)\b")
_EXAMPLE_COLUMN = re.compile(r"(?i)\| *+examples? *+\|")
_GONE_HEADING = re.compile(
    r"(?:^\W*+|[(\u2014:] ?)(?:removed|deleted|retired|deprecated)\b"
    r"|\b(?:removed|deleted|retired|deprecated)\W*+$",
    re.IGNORECASE,
)
_LINKING = re.compile(
    r"(?:\W|\b(?:the|an?|old|its?|this|that|which|and|or|in|at|from|ha(?:s|ve)|is|are|do(?:es)?|must|should|now"
    r"|uses?|used|needs?|runs?|file|folder|directory|script|module|link|docs?|guide)\b)*+",
    re.IGNORECASE,
)
"""The words that can stand between a reference and a remark about it."""
_CLAUSE = re.compile(r"[,;]|\b(?:by|before|after)\b")
_NEEDS_NO_FILE = re.compile(
    r"(?:\b(?:rm|mv|cp|mkdir|touch|tee|git (?:show|log|checkout))\b[^&;|]*+|(?:>|-o|--out\S*+) ?)$"
)
"""The start of a command that makes or removes its argument, or reads it from history."""
_BAN_BEFORE = re.compile(
    r"(?i)(?:\b(?:never|not|no|avoid|instead of|rather than)|n['\u2019]t)"
    r"(?:(?! (?:bypass|forget|skip|omit|change|modify|remove|rename)|\W*, (?:use|call|prefer)\b)"
    r"[ ,/(]++\w*+){0,4}\W*+$"
)
"""A negation shortly before a name forbids it, unless it protects it, as in "never bypass"."""
_BAN_AFTER = re.compile(
    r"(?i)\W*+(?:\w++ ){0,2}(?:forbidden|banned|prohibited|deprecated|obsolete|not allowed)"
)
_BAN_ABOVE = re.compile(
    r"(?i)\u274c|\b(?:bad|wrong|incorrect|avoid|forbidden|banned|anti-?patterns?|don'?ts?|do not|never)\b"
)
_LONGEST_BAN_HEADING = 3
"""A heading with more words, such as "Never skip the tests", is a rule and not a list of bans."""
_ON_THE_PAST = re.compile(r"(?i)\b(?:supersede|historical|originally|formerly|previously|(?:issue|PR) #\d)")
_PLACEHOLDER = re.compile(
    r"[<>{}$*|^]|\.\.\.|\u2026|path[/_-]to|(?<![a-z])(?:foo|bar|baz|xx+|yyyy|nnn+|your|placeholder|filename)(?![a-z])",
    re.IGNORECASE,
)
_MAY_BE_PLACEHOLDER = re.compile(
    r"(?<![a-z])(?:my|some|example)(?![a-z])|^[./]*+(?:other|url|link)(?![a-z])|\.(?:url|link)$"
    r"|^[./]*+(?:[a-z]|file\d?|name|path|page|image|doc)(?:\.\w++)?$",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class ReferenceContext:
    """What stands around one place in a text."""

    role: Literal["prose", "span", "fence"]
    before: str
    after: str
    """The rest of the sentence or of the line of code. In prose, code spans and paths are left out."""
    lead: str
    """What introduces the block: the list's opening, the table's head, or a comment above a line of code."""
    headings: tuple[str, ...]
    language: str = ""
    opening: str = ""
    """In a code span, its text up to the place."""

    def is_sample_code(self) -> bool:
        """Return whether the place is in a fence of anything but shell commands."""
        return self.language not in SHELLS

    def says_gone(self) -> bool:
        """Return whether the text says that this very target may be gone, or tells of the past."""
        return bool(
            any(map(self._is_about_target, _GONE.finditer(f"{self.before} {self.after}")))
            or _GONE.search(self.lead)
            or _DENIED.search(self.before[-80:])
            or _DENIED.search(self.lead[-80:])
            or any(is_record_heading(heading) or _GONE_HEADING.search(heading) for heading in self.headings)
            or _NEEDS_NO_FILE.search(self.before if self.role == "fence" else self.opening)
        )

    def mentions_loss(self) -> bool:
        """Return whether the sentence says that something is gone, which need not be the target."""
        return bool(_GONE.search(f"{self.before} {self.after}"))

    def is_doubtful(self) -> bool:
        """Return whether any word hints that something is old, planned or generated."""
        return bool(_DOUBT.search(f"{self.lead} {self.before} {self.after}"))

    def may_be_planned(self) -> bool:
        """Return whether the words before the target, or the three after it, may ask for it to be made."""
        return bool(_DOUBT.search(" ".join([self.lead, self.before, *self.after.split()[:3]])))

    def is_in_task(self) -> bool:
        """Return whether the section's heading may be about making files."""
        return any(map(_DOUBT.search, self.headings[-1:]))

    def is_example(self) -> bool:
        return bool(_EXAMPLE.search(" ".join((*self.headings[-1:], self.lead, self.before))))

    def is_given_as_example(self) -> bool:
        """Return whether the sentence itself, or the head of its table, calls the target an example."""
        without_asides = re.sub(r"\([^()]*\)", "", self.before)
        return bool(_FOR_EXAMPLE.search(without_asides) or _EXAMPLE_COLUMN.search(self.lead))

    def tells_of_past(self) -> bool:
        return bool(_ON_THE_PAST.search(f"{self.before} {self.after}"))

    def is_banned(self) -> bool:
        """Return whether the sentence, its lead-in or a short heading forbids the target."""
        headings = (heading for heading in self.headings[-1:] if len(heading.split()) <= _LONGEST_BAN_HEADING)
        above = " ".join((*headings, self.lead))
        return bool(
            _BAN_BEFORE.search(self.before) or _BAN_AFTER.match(self.after) or _BAN_ABOVE.search(above)
        )

    def _is_about_target(self, remark: re.Match[str]) -> bool:
        place = len(self.before)
        if remark.end() <= place:
            between = remark.string[remark.end() : place]
            return bool(_LINKING.fullmatch(re.sub(r"\w+\W*$", "", between))) and not _CLAUSE.search(between)
        between = remark.string[place : remark.start()]
        return bool(_LINKING.fullmatch(between)) and not re.search(r", and\b", between)


IN_SCOPE = ReferenceContext("span", "", "", "", ())
"""The context of a pattern in a rule's scope, which has no words around it."""


def is_placeholder(target: str, *, surely: bool = False) -> bool:
    """Return whether a target stands for any name. With `surely`, a name such as `my-rules.md` does not."""
    return bool(_PLACEHOLDER.search(target) or (not surely and _MAY_BE_PLACEHOLDER.search(target)))
