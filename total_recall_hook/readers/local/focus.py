"""Score a file's focus, once for each reading."""

import math
import re
from collections.abc import Sequence
from statistics import median, mode
from typing import NamedTuple

from total_recall_hook.config.settings import Thresholds
from total_recall_hook.markdown.passages import title
from total_recall_hook.readers.local.calibration import (
    GRAB_BAG,
    STRAY,
    Calibration,
    focus_between,
    warning_focus,
)
from total_recall_hook.readers.local.embedded_file import MIN_PASSAGES, EmbeddedFile
from total_recall_hook.readers.local.features import (
    cross_chapter_similarity,
    find_stretches,
    focus_features,
    list_features,
    nearest_section,
    subject_count,
)
from total_recall_hook.readers.protocol import READINGS
from total_recall_hook.text.vocabulary import FILLER
from total_recall_hook.text.words import terms

ONE_SUBJECT = 0.82
"""It is just above the default threshold, so that every flagged file has subjects to show."""

_CATCH_ALL_LIST = (
    "assorted caveat gotcha learned learning lesson misc miscellaneous note pitfall quirk remember tip"
)
_CATCH_ALLS = frozenset(_CATCH_ALL_LIST.split())
"""A title with only these words says that the file has no subject."""
_AS_CATCH_ALL = (2.0, 3.3)
"""The numbers of subjects at which a catch-all warns and fails."""
_UNDER_TWO_NAMES = (5.5, 11.0)
"""The numbers of subjects at which a file warns and fails if its title names two things."""
_UNRELATED = 0.05
"""Chapters that are less similar than this are a catch-all under any title."""

_OUTLIER = 0.07
"""A section that is less similar than this to every other draws a warning by itself."""
_OUTLIER_CHARACTERS = 200
_PER_SPREAD = 4
"""Cohesion varies this much more from list to list than topic spread does."""

_ASIDE_LIST = """
    applicability audience background content context credit further goal intro introduction link
    maintainer overview purpose rationale reference related resource revision scope see source summary toc
"""
_ASIDE_WORDS = frozenset(_ASIDE_LIST.split())
"""An aside's heading has one of these words, and none outside `_ASIDE_HEADING_WORDS`."""
_ALSO_IN_HEADINGS = "doc document documentation external file history information reading table useful"
_ASIDE_HEADING_WORDS = _ASIDE_WORDS | FILLER | frozenset(_ALSO_IN_HEADINGS.split())
_MAX_ASIDE_PASSAGES = 4
"""A longer section called "Resources" or "Context" is likelier to be about those."""
_LINK = re.compile(r"\[[^\[\]]*\]\([^()]*\)|https?://\S+")


class FocusScores(NamedTuple):
    file: EmbeddedFile
    """The passages that were scored, which need not be all of the file's."""
    scores: list[float]
    stray: tuple[int, int] | None = None
    """The range of passages that do not belong, unless the file is more likely a grab bag."""


def score_focus(file: EmbeddedFile, calibration: Calibration, *, foreign: bool = False) -> FocusScores:
    """Return the lowest of the scores by the detectors, by section and by item."""
    file = without_asides(file)
    found = _by_gap(file, calibration) if foreign else _by_detectors(file, calibration)
    if file.is_brief:  # Single sentences differ more than passages do, so they count half.
        found = found._replace(scores=[(1 + score) / 2 for score in found.scores])
    if foreign:
        return found
    for other in (_by_section(file), _by_item(file, calibration)):
        if other and median(other.scores) < min(median(found.scores), ONE_SUBJECT):
            found = other
    return found


def _by_detectors(file: EmbeddedFile, calibration: Calibration) -> FocusScores:
    found = find_stretches(file)
    features = focus_features(file, found)
    ceiling = _focus_ceiling(file)
    scores = [
        focus_between(value, calibration.warn, calibration.fail) for value in calibration.suspicions(features)
    ]
    stray, grab_bag = (calibration.logits(name, features) for name in (STRAY, GRAB_BAG))
    surest_first = sorted(zip(stray, found, strict=True), reverse=True)
    stretch = mode((stretch.start, stretch.end) for _, stretch in surest_first)
    is_stray = median(stray) > median(grab_bag) and median(scores) < ceiling
    return FocusScores(
        file, _unanimous([min(score, ceiling) for score in scores]), stretch if is_stray else None
    )


def _unanimous(scores: Sequence[float]) -> list[float]:
    """Raise the scores so that a file fails only as far as the most lenient reading agrees."""
    return [max(score, min(max(scores), Thresholds.fail)) for score in scores]


def _focus_ceiling(file: EmbeddedFile) -> float:
    """Return the highest focus that a file can have if no one subject holds its chapters together."""
    named = set(terms(file.subject))
    if file.is_flat or len(file.section_starts) < 2:
        return 1
    if (named & _CATCH_ALLS and named <= _CATCH_ALLS | FILLER) or cross_chapter_similarity(file) < _UNRELATED:
        limits = _AS_CATCH_ALL
    elif file.subject != title(file.document):
        limits = _UNDER_TWO_NAMES
    else:
        return 1
    focus = focus_between(math.log(subject_count(file)), *map(math.log, limits))
    return focus if focus < ONE_SUBJECT else 1


def _by_section(file: EmbeddedFile) -> FocusScores | None:
    """Score the section least like any other. The detectors would miss a small one in a long file."""
    sections = zip(nearest_section(file).tolist(), file.runs(file.section_starts), strict=True)
    sizable = [
        (nearest, run.start, run.stop)
        for nearest, run in sections
        if run.start and file.lengths[run].sum() >= _OUTLIER_CHARACTERS
    ]
    if not sizable:
        return None
    nearest, start, end = min(sizable)
    return FocusScores(file, [warning_focus(nearest - _OUTLIER)] * READINGS, (start, end))


def _by_item(file: EmbeddedFile, calibration: Calibration) -> FocusScores | None:
    """Score a flat list item by item, since their differences would average out within passages."""
    if not file.is_flat:
        return None
    items = without_asides(file.by_sentence())
    if not items.is_flat:
        return None
    cohesion, spread = list_features(items)
    margin = min(cohesion - calibration.list_cohesion, _PER_SPREAD * (calibration.list_spread - spread))
    return FocusScores(items, [warning_focus(margin)] * READINGS)


def _by_gap(file: EmbeddedFile, calibration: Calibration) -> FocusScores:
    """Score a language that the model does not know, by the gap alone, which also counts shared words."""
    start, end, gap = find_stretches(file)[-1]
    return FocusScores(file, [warning_focus(calibration.foreign_gap - gap)] * READINGS, (start, end))


def without_asides(file: EmbeddedFile) -> EmbeddedFile:
    """Drop the sections that are about the file itself, such as "Purpose" and "See also".

    They resemble nothing else in the file, and would pass for a second subject.
    """
    sections = file.runs(file.section_starts)
    kept = [number for section in sections if not _is_aside(file, section) for number in section]
    return file.only(kept) if len(kept) >= MIN_PASSAGES else file


def _is_aside(file: EmbeddedFile, section: range) -> bool:
    first = file.passages[section.start]
    start, _ = file.spans[section.start]
    opening = file.document.lines[start - 1 : first.start]
    if len(section) > _MAX_ASIDE_PASSAGES:
        return False
    if section.start and sum(line.startswith("#") for line in opening) > 1:
        return False  # It opens a chapter, whose heading would go with it.
    named, sources = set(terms(first.heading)), " ".join(file.sources[number] for number in section)
    if named & _ASIDE_WORDS and named <= _ASIDE_HEADING_WORDS:
        return True
    return section.stop == len(file.passages) and 2 * sum(map(len, _LINK.findall(sources))) > len(sources)
