"""Five readings of a surveyed file."""

from statistics import median

from total_recall_hook.documents.subjects import Subject
from total_recall_hook.readers.local.calibration import Calibration
from total_recall_hook.readers.local.draws import Weights, draws, weigh
from total_recall_hook.readers.local.naming import Namer
from total_recall_hook.readers.local.signals import cohesion, measure
from total_recall_hook.readers.local.subjects import divide, line_ranges
from total_recall_hook.readers.local.survey import MIN_PASSAGES, Survey
from total_recall_hook.readers.protocol import TOO_SHORT, Readings, Sample

_ONE_SUBJECT = 0.82
"""Just above the default threshold, so that every file that is flagged has subjects to show."""


def read(survey: Survey, calibration: Calibration) -> Readings:
    if len(survey.passages) < MIN_PASSAGES:
        return Readings(tuple(map(Sample, Namer(survey).whole())), TOO_SHORT)
    used, scores = survey, [_focus(survey, weigh(survey, draw), calibration) for draw in draws(survey)]
    if not survey.section_starts:
        items = survey.by_sentence()
        loose = [calibration.list_focus(cohesion(items, weigh(items, draw))) for draw in draws(items)]
        if median(loose) < min(median(scores), _ONE_SUBJECT):
            used, scores = items, loose
    namer, weights = Namer(used), weigh(used, draws(used)[scores.index(median(scores))])
    if median(scores) >= _ONE_SUBJECT:
        lines = line_ranges(used, tuple(range(len(weights))))
        five = zip(namer.whole(), scores, strict=True)
        return Readings(tuple(Sample(phrase, (Subject(phrase, lines),), focus) for phrase, focus in five))
    groups = sorted(divide(used, weights, calibration), key=lambda group: -weights[list(group)].sum())
    names = namer.parts(groups)
    subjects = tuple(Subject(name, line_ranges(used, g)) for name, g in zip(names, groups, strict=True))
    five = zip(namer.whole(names), scores, strict=True)
    return Readings(tuple(Sample(phrase, subjects, focus) for phrase, focus in five))


def _focus(survey: Survey, weights: Weights, calibration: Calibration) -> float:
    """Single sentences differ more than passages do, so they count half: too little to fail a file."""
    focus = calibration.focus(measure(survey, weights))
    return (1 + focus) / 2 if survey.brief else focus
