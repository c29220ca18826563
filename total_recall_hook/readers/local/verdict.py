"""Each reading's focus for a surveyed file."""

import math
from collections.abc import Iterator, Sequence
from statistics import median, mode
from typing import NamedTuple

from total_recall_hook.config.settings import Thresholds
from total_recall_hook.markdown.passages import title
from total_recall_hook.readers.local.asides import without_asides
from total_recall_hook.readers.local.calibration import (
    GRAB_BAG,
    STRAY,
    Calibration,
    focus_between,
    warning_focus,
)
from total_recall_hook.readers.local.signals import chapters_across, kinship, looseness, measure, sprawl
from total_recall_hook.readers.local.stretches import stretches
from total_recall_hook.readers.local.survey import Survey
from total_recall_hook.readers.local.topics import CATCH_ALLS
from total_recall_hook.readers.protocol import READINGS
from total_recall_hook.text.vocabulary import FILLER
from total_recall_hook.text.words import terms

ONE_SUBJECT = 0.82
"""Just above the default threshold, so that every file that is flagged has subjects to show."""

# How many subjects it takes to warn, and to fail, in a catch-all and under a title that names two things.
_AS_CATCH_ALL = (2.0, 3.3)
_UNDER_TWO_NAMES = (5.5, 11.0)
_UNRELATED = 0.05
"""Chapters that are no more alike than this are a catch-all under any title."""

_ALIEN = 0.07
"""A section that is no more like any other than this draws a warning by itself."""
_ALIEN_CHARACTERS = 200
_PER_SPREAD = 4
"""Cohesion varies this much more from list to list than topic spread does."""


class Verdict(NamedTuple):
    survey: Survey
    """The one that the scores rest on."""
    scores: list[float]
    stray: tuple[int, int] | None = None
    """The passages that do not belong, if that is the suspicion and not a grab bag."""


def judge(survey: Survey, calibration: Calibration, *, foreign: bool = False) -> Verdict:
    survey = without_asides(survey)
    found = _by_gap(survey, calibration) if foreign else _by_detectors(survey, calibration)
    if survey.brief:  # Single sentences differ more than passages do, so they count half.
        found = found._replace(scores=[(1 + score) / 2 for score in found.scores])
    if foreign:
        return found
    for other in (*_by_section(survey), *_by_item(survey, calibration)):
        if median(other.scores) < min(median(found.scores), ONE_SUBJECT):
            found = other
    return found


def _by_detectors(survey: Survey, calibration: Calibration) -> Verdict:
    found = stretches(survey)
    seen = measure(survey, found)
    most = _by_chapters(survey)
    scores = [
        focus_between(value, calibration.warn, calibration.fail) for value in calibration.suspicions(seen)
    ]
    stray, grab_bag = (calibration.logits(name, seen) for name in (STRAY, GRAB_BAG))
    surest_first = sorted(zip(stray, found, strict=True), reverse=True)
    stretch = mode((stretch.start, stretch.end) for _, stretch in surest_first)
    is_stray = median(stray) > median(grab_bag) and median(scores) < most
    return Verdict(survey, _unanimous([min(score, most) for score in scores]), stretch if is_stray else None)


def _unanimous(scores: Sequence[float]) -> list[float]:
    """A file fails only as far as the most lenient reading agrees."""
    return [max(score, min(max(scores), Thresholds.fail)) for score in scores]


def _by_chapters(survey: Survey) -> float:
    """The most focus that a file can have if no one subject holds its chapters together."""
    named = set(terms(survey.subject))
    if survey.flat or len(survey.section_starts) < 2:
        return 1
    if (named & CATCH_ALLS and named <= CATCH_ALLS | FILLER) or chapters_across(survey) < _UNRELATED:
        limits = _AS_CATCH_ALL
    elif survey.subject != title(survey.document):
        limits = _UNDER_TWO_NAMES
    else:
        return 1
    focus = focus_between(math.log(sprawl(survey)), *map(math.log, limits))
    return focus if focus < ONE_SUBJECT else 1


def _by_section(survey: Survey) -> Iterator[Verdict]:
    """The detectors look at stretches of some size, and would miss one alien section in a long file."""
    sections = [*zip(kinship(survey).tolist(), survey.runs(survey.section_starts), strict=True)][1:]
    sizable = [
        (kin, run.start, run.stop) for kin, run in sections if survey.lengths[run].sum() >= _ALIEN_CHARACTERS
    ]
    if sizable:
        kin, start, end = min(sizable)
        yield Verdict(survey, [warning_focus(kin - _ALIEN)] * READINGS, (start, end))


def _by_item(survey: Survey, calibration: Calibration) -> Iterator[Verdict]:
    """Gathered into passages, the differences between a flat list's items would average out."""
    if survey.flat and (items := without_asides(survey.by_sentence())).flat:
        cohesion, spread = looseness(items)
        margin = min(cohesion - calibration.list_cohesion, _PER_SPREAD * (calibration.list_spread - spread))
        yield Verdict(items, [warning_focus(margin)] * READINGS)


def _by_gap(survey: Survey, calibration: Calibration) -> Verdict:
    """The other signals need a model that can read the text. This one rests on shared words and names."""
    start, end, gap = stretches(survey)[-1]
    return Verdict(survey, [warning_focus(calibration.foreign_gap - gap)] * READINGS, (start, end))
