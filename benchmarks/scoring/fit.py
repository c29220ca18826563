"""Fit the local reader's detectors, and measure them with each repository left out of its own fit."""

import json
import re
from dataclasses import asdict, dataclass, replace
from statistics import median

import labelled
import numpy as np
import synthetic
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

from total_recall_hook.config.settings import Thresholds
from total_recall_hook.readers.local.calibration import FIT_PATH, GRAB_BAG, STRAY, Calibration
from total_recall_hook.readers.local.embedded_file import MIN_PASSAGES
from total_recall_hook.readers.local.features import Features, find_stretches, focus_features, list_features
from total_recall_hook.readers.local.focus import without_asides
from total_recall_hook.readers.local.reader import take_readings
from total_recall_hook.readers.local.space import CENTRE_PATH
from total_recall_hook.readers.protocol import READINGS
from total_recall_hook.resonance import score


@dataclass(frozen=True)
class Design:
    features: str
    good: dict[str, float]
    """The weight of a file of each label that should pass."""
    bad: dict[str, float]
    scale: float = 1
    shift: float = 0
    """With `scale`, it sets how the two detectors share the false positives."""


DESIGNS = {
    STRAY: Design(
        "gap excerpts_across headings_across topic_change title_fit title_words smaller_side in_the_middle",
        {"one": 1, "focused": 1, "broad": 0.2, "opening": 0.3},
        {"spliced": 2, "uneven": 0.4, "inserted": 0.1},
        scale=2,
    ),
    GRAB_BAG: Design(
        "topic_spread cohesion in_common ending_gap generic_title nameless steps smaller_side in_the_middle",
        {"one": 1, "focused": 1, "broad": 1},
        {"mixed": 4, "wide": 0.4},
        shift=1.3,
    ),
}
WARNED = {"one": 0.025, "broad": 0.215}
"""The largest shares of the field's rules that the detectors may flag."""
WARN_TO_FAIL = 3.4
"""This margin is enough that none of the field's one-subject rules fails."""
FOLDS = 10
RESAMPLES = 2000
FOREIGN_LABELS = {"one": "one", "focused": "one", "spliced": "spliced", "uneven": "spliced"}
BAD = {"mixed": "one", "wide": "focused", "spliced": "focused", "foreign spliced": "foreign one"}
"""For each label that should be flagged, the label that its AUROC is measured against."""


def fit(examples: list[tuple[labelled.LabelledFile, list[Features]]], lists) -> Calibration:
    """Fit the detectors and thresholds. `lists` pairs each flat one-subject rule with its `list_features`."""
    english = [(file, five) for file, five in examples if file.english]
    detectors = {name: [_detector(english, n, d) for n in range(READINGS)] for name, d in DESIGNS.items()}
    unscaled = Calibration(detectors, 0, 1, 0, 0, 0)
    suspicions = [(file.label, median(unscaled.suspicions(five))) for file, five in english]
    warn = max(
        np.quantile([s for own, s in suspicions if own == label], 1 - WARNED[label]) for label in WARNED
    )
    gaps = [
        five[0]["ending_gap"] for f, five in examples if f.label in synthetic.ONE_SUBJECT and not f.english
    ]
    levels = {
        "warn": warn,
        "fail": warn + WARN_TO_FAIL,
        "list_cohesion": min(cohesion for _, (cohesion, _) in lists),
        "list_spread": max(spread for _, (_, spread) in lists),
        "foreign_gap": max(gaps),
    }
    return replace(unscaled, **{name: round(float(level), 4) for name, level in levels.items()})


def _detector(examples, reading: int, design: Design):
    names, weights = design.features.split(), design.good | design.bad
    rows = [(file.label, five[reading]) for file, five in examples if file.label in weights]
    values = np.array([[features.get(name, np.nan) for name in names] for _, features in rows])
    mean, spread = np.nanmean(values, 0), np.nanstd(values, 0) + 1e-9
    model = LogisticRegression(C=0.3, solver="newton-cholesky").fit(
        np.nan_to_num((values - mean) / spread),
        [label in design.bad for label, _ in rows],
        [weights[label] for label, _ in rows],
    )
    terms = zip(
        mean.round(4).tolist(), (design.scale * model.coef_[0] / spread).round(3).tolist(), strict=True
    )
    bias = round(design.scale * float(model.intercept_[0]) + design.shift, 3)
    return {"bias": bias, "terms": dict(zip(names, terms, strict=True))}


def outcome(file, embedded, calibration):
    result = score(embedded.document, take_readings(embedded, calibration, foreign=not file.english), "")
    starts = sorted(min(subject.lines)[0] for subject in result.subjects)
    found = file.join is not None and len(starts) == 2 and abs(starts[1] - file.join) <= 2
    label = file.label if file.english else f"foreign {FOREIGN_LABELS.get(file.label, 'other')}"
    return label, result.confidence if result.phrase and not result.skipped else 1.0, found


def figures(outcomes) -> dict[tuple[str, str], float]:
    """Return the table of results, from each file's label, confidence and whether its join was found."""
    labels, confidence, found = (np.array(column) for column in zip(*outcomes, strict=True))
    flagged, table = confidence < Thresholds.warn, {}
    for label in sorted(set(labels)):
        own, pair = labels == label, np.isin(labels, [label, BAD.get(label, label)])
        table[label, "flagged"] = flagged[own].mean()
        table[label, "failed"] = np.mean(confidence[own] < Thresholds.fail)
        if len(set(labels[pair])) == 2:
            table[label, "AUROC"] = roc_auc_score(labels[pair] != label, confidence[pair])
        if found[own].any():
            table[label, "join found"] = found[own].mean()
    field = flagged & np.isin(labels, ["one", "broad", "mixed"])
    return table | {
        (label, "of the field's flags"): np.mean(labels[field] == label) for label in set(labels[field])
    }


def report(by_repository) -> None:
    picks = np.random.default_rng(0).integers(len(by_repository), size=(RESAMPLES, len(by_repository)))
    resampled = [figures([row for pick in sample for row in by_repository[pick]]) for sample in picks]
    outcomes = [row for rows in by_repository for row in rows]
    for (label, name), value in sorted(figures(outcomes).items()):
        low, high = np.quantile([table.get((label, name), 0) for table in resampled], [0.025, 0.975])
        files = sum(row[0] == label for row in outcomes)
        print(f"{files:4} {label:16} {name:21} {value:.3f}  ({low:.3f} to {high:.3f})")


def write_centre(files, embedder) -> None:
    rules = [file for file in files if file.english and file.label in ("one", "broad", "mixed")]
    centre = embedder.embed(
        [text for file in rules for text in embedder(file.document).excerpt_openings]
    ).mean(0)
    to_topics = round(float(centre @ embedder.space.centre), 4)
    shipped = {"to_topics": to_topics, "centre": [round(float(value), 4) for value in centre]}
    CENTRE_PATH.write_text(json.dumps(shipped) + "\n")
    embedder.reset()


def main() -> None:
    parser = labelled.arguments(__doc__)
    parser.add_argument("--write", action="store_true", help="replace the shipped fit with one on all files")
    args = parser.parse_args()
    files, embedder = labelled.load(args), labelled.FileEmbedder()
    if args.write:
        write_centre(files, embedder)
    makers = (
        synthetic.openings,
        synthetic.uneven_splices,
        synthetic.insertions,
        synthetic.patchworks,
        synthetic.flat_lists,
    )
    files += [file for make in makers for file in make(files)]
    examples, lists = [], []
    for file in files:
        embedded = embedder(file.document)
        if len(embedded.passages) < MIN_PASSAGES:
            continue
        embedded = without_asides(embedded)
        if file.label == "one" and file.english and embedded.is_flat:
            lists.append((file, list_features(embedded.by_sentence())))
        if not embedded.is_brief:
            examples.append((file, focus_features(embedded, find_stretches(embedded))))

    repositories, by_repository = sorted({file.repository for file in files}), []
    for held_out in (repositories[fold::FOLDS] for fold in range(FOLDS)):
        others = ([row for row in rows if row[0].repository not in held_out] for rows in (examples, lists))
        calibration = fit(*others)
        for repository in held_out:
            own = [file for file in files if file.repository == repository and file.label != "opening"]
            by_repository.append([outcome(file, embedder(file.document), calibration) for file in own])
    report(by_repository)
    if args.write:
        shipped = json.dumps(asdict(fit(examples, lists)), indent=1)
        FIT_PATH.write_text(re.sub(r"\[\s+(\S+,)\s+(\S+)\s+]", r"[\1 \2]", shipped) + "\n")


if __name__ == "__main__":
    main()
