"""Tell which of a file's subjects could move to a file of their own."""

from typing import TYPE_CHECKING

from total_recall_hook.config.settings import LOCAL, Kind
from total_recall_hook.errors import BadFileError
from total_recall_hook.markdown.document import Document
from total_recall_hook.resonance import Result
from total_recall_hook.text.subjects import Subject

if TYPE_CHECKING:
    from total_recall_hook.sections.departures import Departure


def parts(document: Document, result: Result) -> list[Subject]:
    """Return the subject that stays and those that can move, or nothing if none can."""
    if len(result.subjects) < 2:
        return []
    from total_recall_hook.sections.cuts import cut  # It loads the Markdown parser.

    try:
        found = cut(document, result.subjects)
    except BadFileError:  # A stored entry can be of a text that the parser refuses.
        return []
    return found if len(found) > 1 else []


def leaving(document: Document, reader: str, result: Result) -> list["Departure"]:
    """Return the sections that `split` would move. A message suggests that command only if there are some."""
    if len(result.subjects) < 2:
        return []
    from total_recall_hook.sections.departures import Departures
    from total_recall_hook.sections.layout import Layout

    try:
        departures = Departures(Layout(document))
    except BadFileError:
        return []
    if reader == LOCAL and document.kind is Kind.OVERVIEW:
        return departures.by_occasion(result.subjects, english=not result.advisory)
    return departures.by_subject(result.subjects, trusted=reader != LOCAL)
