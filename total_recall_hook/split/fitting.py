"""The existing file, if any, that is on the same subject as a part."""

from collections.abc import Sequence

from total_recall_hook.checks.view import View
from total_recall_hook.errors import BadFileError
from total_recall_hook.markdown.document import Document
from total_recall_hook.markdown.front_matter import read_front_matter
from total_recall_hook.sections.headings import subject_of

_OPENING = 1000
"""Characters, which is about as much as the model reads."""
_SAME, _SAME_BY_NAME = 0.72, 0.45
_MOST_FILES = _MOST_POINTS = 200
_A_POINT = 30
"""Characters."""
_SAME_POINT = 0.75


def fitting(view: View, title: str, text: str, others: Sequence[Document]) -> Document | None:
    """By meaning, and less strictly where their names agree. With no model, by the name alone."""
    named = [document for document in others if is_named(document, title)]
    near = [*named, *(document for document in others if document not in named)][:_MOST_FILES]
    if not near or view.statements.vectors is None:
        return next(iter(named), None)
    own, *rest = view.statements.vectors.embed(
        [_opening(text), *(_opening(_body(document)) for document in near)]
    )
    margins = [
        float(own @ vector) - (_SAME_BY_NAME if number < len(named) else _SAME)
        for number, vector in enumerate(rest)
    ]
    return near[margins.index(max(margins))] if max(margins) >= 0 else None


def is_named(document: Document, title: str) -> bool:
    """Whether its name would cover a part with that title."""
    own = next((line for line in document.lines[:40] if line.startswith("# ")), "")
    names = (subject_of(name) for name in (document.path.rpartition("/")[2].partition(".")[0], own))
    return any(name and name <= subject_of(title) for name in names)


def overlaps(view: View, statements: Sequence[str], document: Document) -> bool:
    """Whether it says one of them already, so that the two have to be merged and not just joined."""
    there = [statement.text for statement in view.statements.of(document)]
    own, other = (
        [text for text in texts if len(text) >= _A_POINT][:_MOST_POINTS] for texts in (statements, there)
    )
    if view.statements.vectors is None or not (own and other):
        return not set(own).isdisjoint(other)
    return bool(
        (view.statements.vectors.embed(own) @ view.statements.vectors.embed(other).T).max() >= _SAME_POINT
    )


def _body(document: Document) -> str:
    try:
        return "\n".join(document.lines[read_front_matter(document.lines).end :])
    except BadFileError:
        return ""


def _opening(text: str) -> str:
    return " ".join(text[: 2 * _OPENING].replace("#", "").split())[:_OPENING]
