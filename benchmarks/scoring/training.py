"""Fit the three parts of the local reader, each of which builds on the one before."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

import numpy as np
from labelled import LABELS, LabelledFile
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier

from total_recall_hook.readers.local.embedded_file import Embed
from total_recall_hook.readers.local.evidence import NameEvidence
from total_recall_hook.readers.local.fit import Detector, Features, Network, table
from total_recall_hook.readers.local.kinds import KINDS, PROBE, ClassifiedFile, Head
from total_recall_hook.readers.local.naming import fifths

FILLER = {"a", "an", "and", "for", "in", "of", "on", "the", "to", "with", "rule", "rules", "guide"}
FILLER |= {"guideline", "guidelines", "convention", "conventions"}
"""Words of a name that the measure ignores."""


@dataclass(frozen=True)
class DetectorSettings:
    """What one detector learns from, and how many good rules it may flag."""

    weights: dict[str, float]
    """The weight of a file of each label. A label that is left out is not learned from."""
    warned: dict[str, float]
    """The share of the rules of each label that may be past its warning threshold."""
    failed: dict[str, float]
    margin: float
    """How far the threshold for failing lies beyond the one that `failed` gives."""
    nameless: float = 0
    """It is added to the logit under a title such as "General rules".

    The broad rules that most resemble a grab bag have a title that claims a subject, such as "Architecture".
    """


_SYNTHETIC_NAME_WEIGHT = 0.3
_LEAST_WARNING_BAND = 2.15
"""Failing lies at least this far beyond warning, so that a small edit cannot take a file past both.

It was chosen to put the highest grab-bag logit of the first field set's broad rules just short of failing.
"""

DETECTORS = {
    "second subject": DetectorSettings(
        {
            "one": 1,
            "broad": 1,
            "shortened": 0.3,
            "mixed": 6,
            "splice": 1,
            "insertion": 0.3,
            "short mixture": 0.1,
        },
        warned={"one": 0.011, "broad": 0.062},
        failed={"one": 0, "broad": 0},
        margin=1.5,
    ),
    "second subject in a short file": DetectorSettings(
        {"one": 1, "broad": 1, "shortened": 0.5, "short mixture": 1},
        warned={"one": 0.004, "broad": 0.018},
        failed={"one": 0, "broad": 0},
        margin=1.5,
    ),
    "grab bag": DetectorSettings(
        {"one": 1, "broad": 3, "shortened": 0.3, "grab bag": 1},
        warned={"one": 0.003, "broad": 0.02},
        failed={"one": 0, "broad": 0.003},
        margin=0.3,
        nameless=1.1,
    ),
}
UNFOCUSED = ("mixed", "splice", "insertion", "short mixture", "grab bag")


def stems(name: str) -> set[str]:
    """Return the words by which two names are compared."""
    return {word[:5] for word in re.findall(r"[a-z0-9]+", name.lower()) if word not in FILLER}


def _has_word(name: set[str], word: str) -> bool:
    return bool(stems(word)) and stems(word) <= name


def fit_head(files: Sequence[LabelledFile], embed: Embed) -> Head:
    """Fit the classifier to the kind of work of each passage. A long file counts only a little more."""
    vectors, kinds, weights = [], [], []
    for file in files:
        if file.work:
            starts, passages = sorted(file.work), file.embedded.passages
            above = np.maximum(
                np.searchsorted(starts, [passage.start for passage in passages], "right") - 1, 0
            )
            kinds += [list(KINDS).index(file.work[starts[number]]) for number in above]
            weights += [len(passages) ** -0.5] * len(passages)
            vectors.append(file.embedded.vectors)
    centre = np.mean([file.embedded.vectors.mean(0) for file in files if file.work and file.english], 0)
    model = LogisticRegression(C=6, max_iter=100).fit(np.vstack(vectors) - centre, kinds, weights)
    return Head(centre, model.coef_, model.intercept_, embed([PROBE])[0])


def fit_naming(files: Sequence[LabelledFile], head: Head) -> Network:
    """Fit the choice of words. Each fifth of an unfocused file is to be named as the part that it is in."""
    tables, chances, weights = [], [], []
    for file in files:
        if not file.english or file.label == "shortened":
            continue
        classified = ClassifiedFile(file.embedded, head)
        parts = fifths(classified)
        evidence = NameEvidence(classified, parts)
        for part in parts if evidence.words else ():
            line = file.embedded.passages[part.argmax()].start
            own = [p.phrase for p in file.parts if any(start <= line <= end for start, end in p.lines)]
            names = [stems(name) for name in own or file.names]
            features = evidence.features(part)
            weights += [1 if file.label in LABELS else _SYNTHETIC_NAME_WEIGHT] * len(evidence.words)
            tables.append(table(features, list(features)))
            chances += [fmean(_has_word(name, word) for name in names) for word in evidence.words]
    is_in_name = np.random.default_rng(0).random(len(chances)) < chances
    model = MLPClassifier(
        (24,), alpha=0.02, batch_size=1024, learning_rate_init=0.002, max_iter=12, random_state=0
    )
    return _network(model, list(features), np.vstack(tables), is_in_name, weights)


def fit_detector(examples: Sequence[tuple[LabelledFile, Features]], settings: DetectorSettings) -> Detector:
    """Fit a detector, and set its thresholds by the rules that it was fitted to."""
    examples = [(file, features) for file, features in examples if file.label in settings.weights]
    names = sorted({name for _, features in examples for name in features})
    rows = np.vstack([table(features, names) for _, features in examples])
    is_unfocused = [file.label in UNFOCUSED for file, _ in examples]
    weights = [settings.weights[file.label] for file, _ in examples]
    network = _network(LogisticRegression(C=0.3), names, rows, is_unfocused, weights)
    network.layers[0][0][names.index("nameless title")] += settings.nameless
    logits = network.logits(dict(zip(names, rows.T, strict=True)))
    labels = np.array([file.label if file.kind == "rule" else "" for file, _ in examples])

    def threshold(shares: dict[str, float]) -> float:
        return max(float(np.quantile(logits[labels == label], 1 - share)) for label, share in shares.items())

    warn, fail = threshold(settings.warned), threshold(settings.failed) + settings.margin
    return Detector(names, network.layers, warn, max(fail, warn + _LEAST_WARNING_BAND))


def _network(model, names: list[str], rows: np.ndarray, targets, weights) -> Network:
    """Fit a model to standardized rows, and return it as a network that takes them as they are."""
    mean, scale = rows.mean(0), rows.std(0) + 1e-3
    model.fit((rows - mean) / scale, targets, sample_weight=weights)
    if isinstance(model, MLPClassifier):
        (first, biases), *others = zip(model.coefs_, model.intercepts_, strict=True)
    else:
        first, biases, others = model.coef_.T, model.intercept_, []
    return Network(names, [(first / scale[:, None], biases - mean / scale @ first), *others])
