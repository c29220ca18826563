"""What can be measured of a file's focus. See docs/scoring.md."""

import math
import re

import numpy as np
from numpy.typing import NDArray

from total_recall_hook.embedding.embedder import Vectors, unit
from total_recall_hook.markdown.passages import title
from total_recall_hook.readers.local.keyphrases import name_in
from total_recall_hook.readers.local.space import likeness
from total_recall_hook.readers.local.stretches import Stretch, pairs
from total_recall_hook.readers.local.survey import Survey
from total_recall_hook.readers.local.wording import stems
from total_recall_hook.text.vocabulary import FILLER
from total_recall_hook.text.words import terms

Signals = dict[str, float]
"""Without those that a file gives nothing to measure by, such as a title."""

_SPREAD_ITEMS = 10
"""The topics of fewer vary too much by chance."""
_STEP = re.compile(r"(?i)\W*(?:step|phase)\b")


def measure(survey: Survey, stretches: list[Stretch]) -> list[Signals]:
    """For each reading, the signals of the file and those of its stretch."""
    shared = _of_file(survey) | {"ending_gap": stretches[-1].gap}
    by_title, excerpted = _title_fits(survey), likeness(survey.excerpts, survey.excerpt_bags)
    return [shared | _of_stretch(survey, stretch, by_title, excerpted) for stretch in stretches]


def cohesion(survey: Survey) -> float:
    """How alike the passages are, in meaning and in wording."""
    return float(np.average(likeness(survey.vectors, survey.bags), weights=pairs(survey)))


def topic_spread(survey: Survey, vectors: Vectors, units: NDArray[np.int64]) -> float:
    """How much `vectors` differ in their nearness to each topic. Those of one unit are the same."""
    fits, weights = vectors @ survey.space.topics.T, survey.weights
    shares = np.bincount(units, weights) / weights.sum()
    variance = np.average((fits - np.average(fits, 0, weights)) ** 2, 0, weights)
    return float(np.sqrt(variance / (1 - shares @ shares)).mean())


def looseness(items: Survey) -> tuple[float, float]:
    """The cohesion and the topic spread of a flat file, surveyed by sentence, without any sections."""
    items, size = items.only(items.lead), len(items.lead)
    return cohesion(items), topic_spread(
        items, items.vectors, np.arange(size)
    ) if size >= _SPREAD_ITEMS else 0


def sprawl(survey: Survey) -> float:
    """How many subjects the chapters come to: 1 if all say the same, and their number if none are related."""
    members = survey.members(survey.chapter_starts)
    chapters = unit(members @ np.hstack([survey.excerpts, survey.vectors, survey.excerpt_bags]))
    shares = members.sum(1) / members.sum()
    return float(1 / (shares @ np.clip(chapters @ chapters.T, 0, 1) ** 2 @ shares))


def chapters_across(survey: Survey) -> float:
    """The mean likeness of passages that are in different chapters."""
    members = survey.members(survey.chapter_starts)
    return float(np.average(survey.likeness, weights=pairs(survey) * (members.T @ members == 0)))


def kinship(survey: Survey) -> Vectors:
    """For each section, its mean likeness to the other section that is most like it."""
    members = survey.members(survey.section_starts)
    shares = members / members.sum(1, keepdims=True)
    alike = shares @ survey.likeness @ shares.T
    np.fill_diagonal(alike, -1)
    nearest: Vectors = alike.max(1)
    return nearest


def _of_file(survey: Survey) -> Signals:
    name = title(survey.document)
    headings = [survey.passages[start].heading for start in survey.chapter_starts]
    signals = {
        "cohesion": cohesion(survey),
        "nameless": float(not name_in(name)),
        "steps": sum(bool(_STEP.match(heading)) for heading in headings) / len(headings),
    }
    if survey.excerpt_numbers[-1]:
        signals["topic_spread"] = topic_spread(survey, survey.excerpts, survey.excerpt_numbers)
    if name:
        signals["generic_title"] = float(
            (survey.space.generic @ survey.space.embed([survey.subject])[0]).max()
        )
    return signals


def _title_fits(survey: Survey) -> dict[str, Vectors]:
    """How well each passage goes with the title."""
    if not survey.subject:
        return {}
    fits = {"title_fit": survey.excerpts @ survey.space.embed_excerpts([survey.subject])[0]}
    if named := stems(" ".join(term for term in terms(survey.subject) if term not in FILLER)):
        fits["title_words"] = np.array([bool(named & stems(text)) for text in survey.typed], np.float32)
    return fits


def _of_stretch(
    survey: Survey, stretch: Stretch, by_title: dict[str, Vectors], excerpted: Vectors
) -> Signals:
    before, inside, after = survey.members([stretch.start, stretch.end])
    sides, length = np.stack([inside, before + after]), stretch.end - stretch.start

    def across(vectors: Vectors) -> float:
        return float(np.dot(*unit(sides @ vectors)))

    own, other = unit(sides @ survey.vectors) @ survey.space.topics.T
    return {
        "gap": stretch.gap,
        "smaller_side": math.log(min(length, len(inside) - length)),
        "in_the_middle": float(after.any()),
        "excerpts_across": across(survey.excerpts),
        "headings_across": across(survey.headings),
        "in_common": float(np.average(excerpted, weights=np.outer(*sides))),
        "topic_change": float(min(own.max() - other[own.argmax()], other.max() - own[other.argmax()])),
    } | {name: float(np.average(fit, weights=inside)) for name, fit in by_title.items()}
