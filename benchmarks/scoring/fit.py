"""Fit the local reader to the labels, and measure each repository with a fit that has not seen it."""

import json
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict
from statistics import fmean

import labelled
import numpy as np
import synthetic
import training
from labelled import LabelledFile
from sklearn.metrics import roc_auc_score

from total_recall_hook.config.settings import Thresholds
from total_recall_hook.readers.local.division import best_division, whole_file
from total_recall_hook.readers.local.embedded_file import sample_passages
from total_recall_hook.readers.local.fit import ENGLISH, FIT_PATH, FOREIGN, OTHER_MODEL, Fit, Network
from total_recall_hook.readers.local.focus import focus_features
from total_recall_hook.readers.local.kinds import ClassifiedFile, Head, unfitted_head
from total_recall_hook.readers.local.naming import name_file
from total_recall_hook.readers.local.reader import take_readings
from total_recall_hook.resonance import Result, score
from total_recall_hook.text.subjects import numbers

Judged = list[tuple[LabelledFile, Result]]

MIXED_SHARE = 0.03
"""The share of rules that mix subjects in repositories that were not chosen for their file names."""


def fit_all(files: Sequence[LabelledFile], cases: Sequence[str]) -> Fit:
    embed = labelled.embedder()
    head = training.fit_head([file for file in files if file.label in labelled.LABELS], embed)
    naming = training.fit_naming(files, head)
    detectors = {}
    for case in cases:
        chosen = [file for file in files if file.english == (case != FOREIGN)]
        examples = list(_examples(chosen, unfitted_head(embed) if case == OTHER_MODEL else head, naming))
        detectors[case] = {
            fault: training.fit_detector(examples, settings) for fault, settings in training.DETECTORS.items()
        }
    return Fit(head, naming, detectors)


def _examples(files: Sequence[LabelledFile], head: Head, naming: Network):
    """Yield each file that is long enough to divide, with its features."""
    for file in files:
        classified = ClassifiedFile(file.embedded, head)
        if division := best_division(classified, whole_file(classified)):
            yield file, focus_features(classified, division, name_file(classified, naming))


def judge(file: LabelledFile, fit: Fit) -> Result:
    readings = take_readings(ClassifiedFile(file.embedded, fit.head), fit, foreign=not file.english)
    return score(file.document, readings, "")


def word_f1(one: str, other: str) -> float:
    first, second = training.stems(one), training.stems(other)
    return 2 * len(first & second) / (len(first) + len(second) or 1)


def report(judged: Judged) -> None:
    groups: dict[tuple[str, str, str], Judged] = defaultdict(list)
    for file, result in judged:
        groups["English" if file.english else "other", file.kind, file.label].append((file, result))
    print(f"{'':30} files  flagged  failed  AUROC  of agreement  trigger F1")
    flagged = {}
    for key, group in sorted(groups.items()):
        good = groups[key[0], "rule", "one"]
        confidences = np.array([result.confidence or 1 for _, result in group])
        flagged[key] = np.mean(confidences < Thresholds.warn)
        names = fmean(fmean(word_f1(result.phrase, name) for name in file.names) for file, result in group)
        failed = np.mean(confidences < Thresholds.fail)
        print(
            f"{' '.join(key):30}{len(group):6}{flagged[key]:9.1%}{failed:8.1%}"
            f"{_auroc(good, group, 'confidence'):7.3f}{_auroc(good, group, 'agreement'):14.3f}{names:12.3f}"
        )
    sizes = {label: len(groups["English", "rule", label]) for label in ("one", "broad")}
    others = sum(flagged["English", "rule", label] * size for label, size in sizes.items()) / sum(
        sizes.values()
    )
    mixed = MIXED_SHARE * flagged["English", "rule", "mixed"]
    print(
        f"Flagged rules that are mixed, at the base rate: {mixed / (mixed + (1 - MIXED_SHARE) * others):.0%}"
    )
    for label in ("mixed", "splice", "grab bag"):
        _report_subjects(label, [pair for pair in groups["English", "rule", label] if pair[1].subjects[1:]])


def _auroc(good: Judged, bad: Judged, field: str) -> float:
    values = [getattr(result, field) or 1 for _, result in good + bad]
    return roc_auc_score([True] * len(good) + [False] * len(bad), values)


def _report_subjects(label: str, judged: Judged) -> None:
    """Compare each labelled part with the subject that shares most lines with it."""

    overlaps, names = [], []
    for file, result in judged:
        for part in file.parts:
            lines = set(numbers(part))
            nearest = max(result.subjects, key=lambda subject: len(lines.intersection(numbers(subject))))
            overlaps.append(len(lines.intersection(numbers(nearest))) / len(lines.union(numbers(nearest))))
            names.append(word_f1(nearest.phrase, part.phrase))
    print(f"Parts of {label} files: overlap {fmean(overlaps):.2f}, name F1 {fmean(names):.2f}")


def write(fit: Fit) -> None:
    """Write the fit, rounded to four decimals to keep the file small."""
    exact = json.dumps(asdict(fit), default=np.ndarray.tolist)
    rounded = json.loads(exact, parse_float=lambda text: round(float(text), 4))
    FIT_PATH.write_text(json.dumps(rounded, separators=(",", ":")) + "\n", encoding="utf-8")


def main() -> None:
    parser = labelled.arguments(__doc__)
    parser.add_argument(
        "--write", action="store_true", help="fit to all repositories and write fit.json, without measuring"
    )
    args = parser.parse_args()
    files = labelled.load(args.clones)
    files = [file for file in (*files, *synthetic.make(files)) if sample_passages(file.document)]
    if args.write:
        write(fit_all(files, [ENGLISH, FOREIGN, OTHER_MODEL]))
        return
    judged: Judged = []
    for fold in range(labelled.FOLDS):
        fit = fit_all([file for file in files if file.fold != fold], [ENGLISH, FOREIGN])
        judged += [(file, judge(file, fit)) for file in files if file.fold == fold]
    report(judged)


if __name__ == "__main__":
    main()
