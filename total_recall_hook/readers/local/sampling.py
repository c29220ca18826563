"""Five readings of a surveyed file."""

from statistics import median

from total_recall_hook.config.settings import Thresholds
from total_recall_hook.readers.local.calibration import Calibration
from total_recall_hook.readers.local.naming import Namer
from total_recall_hook.readers.local.subjects import divide, line_ranges
from total_recall_hook.readers.local.survey import MIN_PASSAGES, Survey
from total_recall_hook.readers.local.verdict import ONE_SUBJECT, judge
from total_recall_hook.readers.protocol import TOO_SHORT, Readings, Sample
from total_recall_hook.sections.cuts import cut
from total_recall_hook.text.subjects import Subject

NOT_ENGLISH = "the file is not in English, the one language that the model knows"


def read(survey: Survey, calibration: Calibration, *, foreign: bool = False) -> Readings:
    """`foreign` is for a language that the model does not know."""
    if len(survey.passages) < MIN_PASSAGES:
        return Readings(tuple(map(Sample, Namer(survey).whole())), TOO_SHORT)
    used, scores, stray = judge(survey, calibration, foreign=foreign)
    namer, advisory = Namer(survey), NOT_ENGLISH if foreign else None
    if median(scores) >= ONE_SUBJECT:
        lines = line_ranges(survey, tuple(range(len(survey.passages))))
        five = zip(namer.whole(), scores, strict=True)
        samples = tuple(Sample(phrase, (Subject(phrase, lines),), focus) for phrase, focus in five)
        return Readings(samples, advisory=advisory)
    groups = sorted(divide(used, stray), key=lambda group: -used.weights[list(group)].sum())
    names = Namer(used).parts(groups)
    subjects = tuple(Subject(name, line_ranges(used, g)) for name, g in zip(names, groups, strict=True))
    if min(scores) < Thresholds.fail and len(cut(survey.document, subjects)) < 2:  # `split` is no way out.
        scores = [max(score, Thresholds.fail) for score in scores]
    five = zip(namer.whole(names), scores, strict=True)
    return Readings(tuple(Sample(phrase, subjects, focus) for phrase, focus in five), advisory=advisory)
