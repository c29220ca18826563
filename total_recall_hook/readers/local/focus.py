"""Score a file's focus from its chapters, its best division and its title. See docs/scoring.md."""

import math
import re
import zlib
from collections.abc import Iterable, Sequence

import numpy as np

from total_recall_hook.config.settings import Thresholds
from total_recall_hook.embedding.embedder import Vectors, unit
from total_recall_hook.markdown.passages import title
from total_recall_hook.readers.convergence import agreement
from total_recall_hook.readers.local.division import Division, chapter_weights
from total_recall_hook.readers.local.fit import Detector, Features
from total_recall_hook.readers.local.keyphrases import name_in
from total_recall_hook.readers.local.kinds import ClassifiedFile
from total_recall_hook.text.words import STOP_WORDS, singular

_FLOOR = 0.2
"""Even in a grab bag, some of the text is on the main subject."""
_CONJUNCTION = re.compile(r"(?i)(?<=\S)(?: (?:and|&|\+) |, )")

_BUCKETS = 4096
_STEM_LETTERS = 6
_UNSPACED = "\u0e00-\u0e7f\u30a0-\u30ff\u3400-\u9fff\uac00-\ud7af"
"""In Thai, katakana, Han and Hangul, two characters in a row stand in for a word."""
_HIRAGANA = "\u3040-\u309f"  # These are mostly grammar.
_WORD = re.compile(rf"[^\W\d_{_UNSPACED}{_HIRAGANA}]{{3,}}")
_PAIR = re.compile(rf"(?=([{_UNSPACED}]{{2}}))")
_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")


def score_focus(features: Features, detectors: Iterable[Detector]) -> float:
    """Return the lowest focus by any detector, on a logistic curve through its two thresholds."""
    warn, fail = (math.log((level - _FLOOR) / (1 - level)) for level in (Thresholds.warn, Thresholds.fail))
    past_warning = max((d.logits(features)[0] - d.warn) / (d.fail - d.warn) for d in detectors)
    return _FLOOR + (1 - _FLOOR) * (1 + math.tanh((warn + (fail - warn) * past_warning) / 2)) / 2


def focus_features(file: ClassifiedFile, division: Division, phrases: Sequence[str]) -> Features:
    """Return what the detectors judge by. `phrases` are the names that the readings gave."""
    bags, sides = _bags(file.embedded.sources), np.array(division.sides) * file.weights
    return {
        "agreement": agreement(phrases),
        "gap": division.gap,
        "across": division.across,
        "words across": float(np.dot(*unit(sides @ bags))),
        "smaller side": math.log(sides.sum(1).min()),
        "one cut": 1 / np.count_nonzero(np.diff(division.sides[0])),
        **_chapter_features(file, bags),
        **_title_features(file, sides),
    }


def _chapter_features(file: ClassifiedFile, bags: Vectors) -> Features:
    members, chapters = chapter_weights(file), file.embedded.chapters
    sizes = members.sum(1)
    shares, pairs = sizes / sizes.sum(), np.outer(file.weights, file.weights)
    between = np.average(file.similarity, weights=pairs * (chapters != chapters[:, None]))

    def log_effective_count(vectors: Vectors) -> float:
        """Return the log of a count that is 1 if all chapters are alike, and their number if none are."""
        centres = unit(members @ vectors)
        return -math.log(shares @ (centres @ centres.T) ** 2 @ shares + 1e-3)

    def entropy(probabilities: Vectors) -> Vectors:
        found: Vectors = -(probabilities * np.log(probabilities + 1e-9)).sum(-1)
        return found

    mean_kinds = np.average(file.kinds, 0, file.weights)
    return {
        "chapters": math.log(len(sizes)),
        "chapter size": float(shares @ np.log(sizes)),
        "between chapters": float(between),
        "vocabularies": log_effective_count(bags),
        "kinds": log_effective_count(np.sqrt(file.kinds)),
        "kind spread": float(entropy(mean_kinds) - np.average(entropy(file.kinds), weights=file.weights)),
    }


def _title_features(file: ClassifiedFile, sides: Vectors) -> Features:
    """Return whether the title names anything, and how well it covers the side that it fits worse."""
    heading = title(file.embedded.document)
    subject = _CONJUNCTION.split(heading)[0]  # "Testing and deployment" would fit both sides.
    if not subject:
        return {}
    fits = sides @ file.similarity_to(subject) / sides.sum(1)
    return {"titled": 1, "nameless title": float(not name_in(heading)), "worse title fit": float(fits.min())}


def _bags(texts: list[str]) -> Vectors:
    """Return a hashed bag of words for each text. Words are cut to a prefix, which works in any language."""
    rows = np.zeros((len(texts), _BUCKETS), np.float32)
    for row, text in zip(rows, texts, strict=True):
        found = set(_WORD.findall(_CAMEL_HUMP.sub(" ", text).lower())) - STOP_WORDS
        stems = {singular(word)[:_STEM_LETTERS] for word in found}.union(_PAIR.findall(text))
        row[[zlib.crc32(stem.encode()) % _BUCKETS for stem in stems]] = 1
    return unit(rows)
