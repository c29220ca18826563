"""Whether a line takes a claim to be true, going by the words around it."""

import re

from total_recall_hook.checks.dead_reference.context import ReferenceContext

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


def is_relied_on(context: ReferenceContext, *, is_new_line: bool) -> bool:
    """Return whether a place is no example, ban or remark on the past.

    A line that was written after the claim was last seen to be true gets the benefit of any doubt.
    """
    if context.says_gone() or _ON_THE_PAST.search(f"{context.before} {context.after}"):
        return False
    if is_new_line and (context.mentions_loss() or context.is_doubtful()):
        return False
    return not context.is_given_as_example() and not _is_banned(context)


def _is_banned(context: ReferenceContext) -> bool:
    headings = (heading for heading in context.headings[-1:] if len(heading.split()) <= _LONGEST_BAN_HEADING)
    above = " ".join((*headings, context.lead))
    return bool(
        _BAN_BEFORE.search(context.before) or _BAN_AFTER.match(context.after) or _BAN_ABOVE.search(above)
    )
