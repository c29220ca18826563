"""Several readers' results for a file, side by side."""

from collections.abc import Iterable, Mapping
from itertools import zip_longest

from total_recall_hook.store.comparisons import ReaderComparison
from total_recall_hook.terminal import Part, Styled, say, say_table


def show_comparisons(comparisons: Mapping[str, ReaderComparison]) -> None:
    for number, (path, comparison) in enumerate(comparisons.items()):
        if number:
            say()
        say(Styled(path, bold=True))
        say_table(_rows(comparison), indent=2)
        say("  ", Styled("shared terms: ", dim=True), ", ".join(comparison.shared) or "none")


def _rows(comparison: ReaderComparison) -> list[list[Part]]:
    readers, results = list(comparison.results), comparison.results.values()
    samples = zip_longest(*(result.samples for result in results), fillvalue="")
    return [
        _row("", (Styled(reader, bold=True) for reader in readers)),
        _row("trigger", (result.phrase for result in results)),
        _row("confidence", (result.skipped or f"{result.confidence:.2f}" for result in results)),
        _row("subjects", (str(len(result.subjects) or "") for result in results)),
        _row("own terms", (", ".join(comparison.specific(reader)) for reader in readers)),
        *(_row(f"sample {number}", phrases) for number, phrases in enumerate(samples, 1)),
    ]


def _row(label: str, cells: Iterable[Part]) -> list[Part]:
    return [Styled(label, dim=True), *(cell or "-" for cell in cells)]
