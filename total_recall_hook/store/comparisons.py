"""`.claude/compare-results.json`, in the Total Recall plugin's format: a log that runs are appended to."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime

from total_recall_hook.errors import RecallError
from total_recall_hook.readers.convergence import shared_terms
from total_recall_hook.resonance import Result
from total_recall_hook.store.encoding import Json, decode
from total_recall_hook.text.words import terms

COMPARISONS_PATH = ".claude/compare-results.json"
VERSION = 1


@dataclass(frozen=True)
class ReaderComparison:
    """Several readers' results for one file."""

    results: Mapping[str, Result]

    @property
    def shared(self) -> list[str]:
        """Return the terms that converge for every reader."""
        return shared_terms([result.convergence for result in self.results.values()])

    def specific(self, reader: str) -> list[str]:
        """Return the terms that converge for `reader` alone."""
        others = (result for name, result in self.results.items() if name != reader)
        elsewhere = {terms(word) for result in others for word in result.convergence}
        return [word for word in self.results[reader].convergence if terms(word) not in elsewhere]


def parse_comparisons(content: bytes | None) -> Json:
    if content is None:
        return {"version": VERSION, "runs": []}
    try:
        return decode(content, COMPARISONS_PATH, keys=("runs",), newest=VERSION, holds=list)
    except RecallError:  # The store's remedies do not apply to a log.
        raise RecallError(
            f"{COMPARISONS_PATH} is damaged or is not a version {VERSION} log of comparisons, so it was left "
            "alone. Repair it or move it away."
        ) from None


def run_json(comparisons: Mapping[str, ReaderComparison]) -> Json:
    """Return the log's record of one run, from each file's comparison."""
    now = datetime.now(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
    return {"runAt": now, "files": {path: _file_json(comparison) for path, comparison in comparisons.items()}}


def _file_json(comparison: ReaderComparison) -> Json:
    fields = ("phrase", "samples", "convergence", "confidence", "agreement", "focus", "digest")
    return {
        "models": {
            reader: {field: getattr(result, field) for field in fields}
            for reader, result in comparison.results.items()
        },
        "crossModelConvergence": comparison.shared,
        "modelSpecificTerms": {reader: comparison.specific(reader) for reader in comparison.results},
    }
