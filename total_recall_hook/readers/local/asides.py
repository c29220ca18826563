"""Sections that are about the file and not about a subject: its purpose, its contents, where to read on."""

import re

from total_recall_hook.readers.local.survey import MIN_PASSAGES, Survey
from total_recall_hook.text.vocabulary import FILLER
from total_recall_hook.text.words import terms

_WORDS = """
    applicability audience background content context credit further goal intro introduction link
    maintainer overview purpose rationale reference related resource revision scope see source summary toc
"""
_MARKS = frozenset(_WORDS.split())
"""An aside's heading has one of these, and nothing but `_BESIDE` with it."""
_MORE_WORDS = "doc document documentation external file history information reading table useful"
_BESIDE = _MARKS | FILLER | frozenset(_MORE_WORDS.split())
_MOST_PASSAGES = 4
"""A longer section called "Resources" or "Context" is likelier to be about those."""
_LINK = re.compile(r"\[[^\[\]]*\]\([^()]*\)|https?://\S+")


def without_asides(survey: Survey) -> Survey:
    """They resemble nothing else in the file, and would pass for a second subject."""
    sections = survey.runs(survey.section_starts)
    kept = [number for section in sections if not _is_aside(survey, section) for number in section]
    return survey.only(kept) if len(kept) >= MIN_PASSAGES else survey


def _is_aside(survey: Survey, section: range) -> bool:
    first, (start, _) = survey.passages[section.start], survey.spans[section.start]
    opening = survey.document.lines[start - 1 : first.start]
    if len(section) > _MOST_PASSAGES:
        return False
    if section.start and sum(line.startswith("#") for line in opening) > 1:
        return False  # It opens a chapter, whose heading would go with it.
    named, typed = set(terms(first.heading)), " ".join(survey.typed[number] for number in section)
    if named & _MARKS and named <= _BESIDE:
        return True
    return section.stop == len(survey.passages) and 2 * sum(map(len, _LINK.findall(typed))) > len(typed)
