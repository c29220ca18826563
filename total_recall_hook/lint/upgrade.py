"""Carry a file's standing over to a new local scorer, so that the change of scale turns no gate red."""

from dataclasses import replace

from total_recall_hook.config.settings import LOCAL, Thresholds
from total_recall_hook.documents.document import Document
from total_recall_hook.lint.findings import Status
from total_recall_hook.lint.history import Older
from total_recall_hook.lint.novelty import new_subjects
from total_recall_hook.lint.thresholds import TOLERANCE, gain, status
from total_recall_hook.resonance.scoring import Result
from total_recall_hook.store.baseline import Baseline

UNRECORDED = "The baseline is from an earlier release: `total-recall baseline` brings it up to date."

_HARSHNESS = {Status.WARN: 1, Status.FAIL: 2}


def is_harsher(thresholds: Thresholds, document: Document, result: Result, older: Older) -> bool:
    """Whether the gate holds `result` against the file more than it did the older scorer's."""
    before = older.result or replace(result, confidence=None)
    now, then = (status(thresholds, document.kind, r.confidence, r.advisory) for r in (result, before))
    return not result.advisory and _HARSHNESS.get(now, 0) > _HARSHNESS.get(then, 0)


def carry_over(baseline: Baseline, document: Document, result: Result, older: Older) -> None:
    """Give the file a figure on the new scale, unless it has gained a subject since it was last gated."""
    figures = baseline.entries.get(document.path)
    if (figures is None and not older.texts) or new_subjects(document, result, older.texts):
        return
    figure = result.confidence or 0
    if figures and older.result and older.result.digest in document.digests:
        fall = -gain(older.result.confidence, figures.get(LOCAL))
        if fall > TOLERANCE:  # It had dropped too far already, and stays as far below.
            figure = min(1, round(figure + fall, 2))
    baseline.entries.setdefault(document.path, {})[LOCAL] = figure
