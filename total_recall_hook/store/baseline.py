"""`.total-recall-baseline.json`: the files that were already below threshold, with each reader's score."""

from collections.abc import Mapping

from total_recall_hook.store.encoding import Json, damaged, decode
from total_recall_hook.store.triggers import fraction

BASELINE_PATH = ".total-recall-baseline.json"
VERSION = 1


class Baseline:
    def __init__(self, data: Json | None = None) -> None:
        self.data: Json = data or {"version": VERSION, "files": {}}
        self.entries: dict[str, dict[str, float]] = self.data["files"]

    @classmethod
    def parse(cls, content: bytes | None) -> "Baseline":
        if content is None:
            return cls()
        data = decode(content, BASELINE_PATH, keys=("files",), newest=VERSION)
        for path, scores in data["files"].items():
            if not isinstance(scores, dict) or None in map(fraction, scores.values()):
                raise damaged(BASELINE_PATH, f"the entry for {path} does not give each reader a score")
        return cls(data)

    @property
    def scorer(self) -> object:
        """The local scorer that its figures are from. Given only where there is no store to tell."""
        return self.data.get("scorer")

    def mark(self, scorer: str | None) -> None:
        self.data.pop("scorer", None)
        if scorer:
            self.data["scorer"] = scorer

    def move(self, renamed: Mapping[str, str]) -> None:
        for new, old in renamed.items():
            if old in self.entries:
                self.entries.setdefault(new, self.entries.pop(old))
