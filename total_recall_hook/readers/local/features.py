"""The features from which a file's focus is scored. See docs/scoring.md."""

import math
import re
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from total_recall_hook.embedding.embedder import Vectors, unit
from total_recall_hook.markdown.passages import title
from total_recall_hook.readers.local.embedded_file import EmbeddedFile, stems
from total_recall_hook.readers.local.keyphrases import name_in
from total_recall_hook.readers.local.space import similarity
from total_recall_hook.text.vocabulary import FILLER
from total_recall_hook.text.words import terms

_MIN_SIDE = 0.15
"""A smaller share of the file is a preamble or a footnote, and not a second subject."""
_PRIOR_PAIRS = 4
"""The similarity within a side is shrunk towards that across the sides, by this many pairs."""
_SAME_SECTION_WEIGHT = 0.25
"""A pair within one section counts for less, since those are similar in any file."""

Features = dict[str, float]
"""Features by name. One that a file cannot have, such as the fit to a missing title, is left out."""

_MIN_SPREAD_ITEMS = 10
"""The topic spread of fewer items varies too much by chance."""
_STEP = re.compile(r"(?i)\W*(?:step|phase)\b")


class Stretch(NamedTuple):
    """The passages from `start` up to `end` that may be on another subject. It never opens the file."""

    start: int
    end: int
    gap: float
    """How much more similar the passages are within it and within the rest than across the two."""


def _pair_weights(file: EmbeddedFile) -> Vectors:
    """Return the weight of each pair of different passages."""
    weights = file.weights
    return np.outer(weights, weights) * (1 - np.eye(len(weights), dtype=np.float32))


def find_stretches(file: EmbeddedFile) -> list[Stretch]:
    """Return the stretch that is most out of place for each reading.

    The five compare by prose, by words, by headings, by excerpts, and by everything for the file's ending.
    """
    all_pairs = _pair_weights(file)
    sections = np.searchsorted(file.section_starts, np.arange(len(all_pairs)), "right")
    by_section = (
        all_pairs * np.where(_equal_pairs(sections), _SAME_SECTION_WEIGHT, 1)
        if file.section_starts
        else all_pairs
    )
    by_excerpt = by_section * ~_equal_pairs(file.excerpt_numbers) if file.excerpt_numbers[-1] else by_section
    return [
        _best_stretch(file, similarity(file.vectors, file.bags), by_section),
        _best_stretch(file, similarity(file.bags), by_section),
        _best_stretch(file, similarity(file.headings, file.vectors), by_section),
        _best_stretch(file, similarity(file.excerpts), by_excerpt),
        _best_stretch(file, file.similarity, by_excerpt, ending=True),
    ]


def _equal_pairs(numbers: NDArray[np.int64]) -> NDArray[np.bool_]:
    return np.equal.outer(numbers, numbers)


def _best_stretch(file: EmbeddedFile, similar: Vectors, weights: Vectors, *, ending: bool = False) -> Stretch:
    """Return the stretch with the largest gap. With `ending`, it has to reach the end of the file."""
    size = len(file.passages)
    edges = np.array([*file.boundaries, size])
    starts, ends = (edges[index] for index in np.triu_indices(len(edges), 1))
    reached = np.pad(file.weights.cumsum(), (1, 0))
    shares = (reached[ends] - reached[starts]) / reached[-1]
    allowed = (ends == size) | (not ending)
    large = allowed & (np.minimum(shares, 1 - shares) >= _MIN_SIDE)
    starts, ends, shares = (column[large if large.any() else allowed] for column in (starts, ends, shares))

    *sides, across = _pair_sums(weights * similar, starts, ends)
    *side_pairs, across_pairs = _pair_sums(weights, starts, ends)
    across = across / np.maximum(across_pairs, 1e-9)
    within = ((np.array(sides) + _PRIOR_PAIRS * across) / (np.array(side_pairs) + _PRIOR_PAIRS)).mean(0)
    # As in a correlation, the same gap counts for less the fewer pairs it rests on.
    gaps = (within - across) * 2 * np.sqrt(shares * (1 - shares))
    best = int(gaps.argmax())
    return Stretch(int(starts[best]), int(ends[best]), float(gaps[best]))


def _pair_sums(
    matrix: Vectors, starts: NDArray[np.int64], ends: NDArray[np.int64]
) -> list[NDArray[np.float64]]:
    """Return, for each stretch, the sums over the pairs inside it, outside it and across its edge."""
    cumulative = np.pad(matrix.astype(np.float64).cumsum(0).cumsum(1), (1, 0))
    inside = cumulative[ends, ends] - 2 * cumulative[starts, ends] + cumulative[starts, starts]
    across = cumulative[ends, -1] - cumulative[starts, -1] - inside
    return [inside, cumulative[-1, -1] - inside - 2 * across, across]


def focus_features(file: EmbeddedFile, stretches: list[Stretch]) -> list[Features]:
    """Return, for each reading, the features of the file and those of that reading's stretch."""
    shared = _file_features(file) | {"ending_gap": stretches[-1].gap}
    by_title, excerpt_similarity = _title_fits(file), similarity(file.excerpts, file.excerpt_bags)
    return [shared | _stretch_features(file, stretch, by_title, excerpt_similarity) for stretch in stretches]


def _cohesion(file: EmbeddedFile) -> float:
    """Return the mean similarity of the passages, in meaning and in words."""
    return float(np.average(similarity(file.vectors, file.bags), weights=_pair_weights(file)))


def _topic_spread(file: EmbeddedFile, vectors: Vectors, units: NDArray[np.int64]) -> float:
    """Return how much the vectors vary in their nearness to each topic. One unit has one vector."""
    fits, weights = vectors @ file.space.topics.T, file.weights
    shares = np.bincount(units, weights) / weights.sum()
    variance = np.average((fits - np.average(fits, 0, weights)) ** 2, 0, weights)
    return float(np.sqrt(variance / (1 - shares @ shares)).mean())


def list_features(sentences: EmbeddedFile) -> tuple[float, float]:
    """Return the cohesion and the topic spread of the sentences above a flat file's first section."""
    items = sentences.only(sentences.lead)
    size = len(items.passages)
    spread = _topic_spread(items, items.vectors, np.arange(size)) if size >= _MIN_SPREAD_ITEMS else 0
    return _cohesion(items), spread


def subject_count(file: EmbeddedFile) -> float:
    """Return the effective number of subjects: 1 if all chapters are alike, up to one for each chapter."""
    members = file.members(file.chapter_starts)
    chapters = unit(members @ np.hstack([file.excerpts, file.vectors, file.excerpt_bags]))
    shares = members.sum(1) / members.sum()
    return float(1 / (shares @ np.clip(chapters @ chapters.T, 0, 1) ** 2 @ shares))


def cross_chapter_similarity(file: EmbeddedFile) -> float:
    """Return the mean similarity of passages that are in different chapters."""
    members = file.members(file.chapter_starts)
    return float(np.average(file.similarity, weights=_pair_weights(file) * (members.T @ members == 0)))


def nearest_section(file: EmbeddedFile) -> Vectors:
    """Return each section's mean similarity to the other section that is most like it."""
    members = file.members(file.section_starts)
    shares = members / members.sum(1, keepdims=True)
    similar = shares @ file.similarity @ shares.T
    np.fill_diagonal(similar, -1)
    nearest: Vectors = similar.max(1)
    return nearest


def _file_features(file: EmbeddedFile) -> Features:
    name = title(file.document)
    headings = [file.passages[start].heading for start in file.chapter_starts]
    features = {
        "cohesion": _cohesion(file),
        "nameless": float(not name_in(name)),
        "steps": sum(bool(_STEP.match(heading)) for heading in headings) / len(headings),
    }
    if file.excerpt_numbers[-1]:
        features["topic_spread"] = _topic_spread(file, file.excerpts, file.excerpt_numbers)
    if name:
        subject = file.space.embed([file.subject])[0]
        features["generic_title"] = float((file.space.generic @ subject).max())
    return features


def _title_fits(file: EmbeddedFile) -> dict[str, Vectors]:
    """Return how well each passage matches the title, in meaning and in words."""
    if not file.subject:
        return {}
    fits = {"title_fit": file.excerpts @ file.space.embed_excerpts([file.subject])[0]}
    if named := stems(" ".join(term for term in terms(file.subject) if term not in FILLER)):
        fits["title_words"] = np.array([bool(named & stems(text)) for text in file.sources], np.float32)
    return fits


def _stretch_features(
    file: EmbeddedFile, stretch: Stretch, by_title: dict[str, Vectors], excerpt_similarity: Vectors
) -> Features:
    before, inside, after = file.members([stretch.start, stretch.end])
    sides, length = np.stack([inside, before + after]), stretch.end - stretch.start

    def across(vectors: Vectors) -> float:
        return float(np.dot(*unit(sides @ vectors)))

    own, other = unit(sides @ file.vectors) @ file.space.topics.T
    return {
        "gap": stretch.gap,
        "smaller_side": math.log(min(length, len(inside) - length)),
        "in_the_middle": float(after.any()),
        "excerpts_across": across(file.excerpts),
        "headings_across": across(file.headings),
        "in_common": float(np.average(excerpt_similarity, weights=np.outer(*sides))),
        "topic_change": float(min(own.max() - other[own.argmax()], other.max() - own[other.argmax()])),
    } | {name: float(np.average(fit, weights=inside)) for name, fit in by_title.items()}
