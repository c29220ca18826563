"""The file names a path, link, anchor, import or script that is gone."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from total_recall_hook.checks.check import Check
from total_recall_hook.checks.dead_reference.reach import may_break
from total_recall_hook.checks.view import View

if TYPE_CHECKING:
    from total_recall_hook.checks.finding import Finding


def _find(view: View) -> Iterable["Finding"]:
    from total_recall_hook.checks.dead_reference.search import search

    return search(view, CHECK.code)


CHECK = Check(
    "dead-reference",
    "The file names a path, link, anchor, import or script that is gone",
    "Correct the reference, or remove it.",
    _find,
    may_break,
    acceptable=True,
    opt_in=True,
)
