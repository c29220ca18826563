"""`.total-recall-baseline.json`: what stood at adoption, as each reader's scores and as fingerprints."""

from collections.abc import Collection, Mapping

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
        findings = data.get("findings", {})
        if not isinstance(findings, dict) or not all(isinstance(held, dict) for held in findings.values()):
            raise damaged(BASELINE_PATH, '"findings" does not give each file its fingerprints')
        return cls(data)

    @property
    def findings(self) -> Mapping[str, Mapping[str, str]]:
        """For each file, the code of each accepted finding by its fingerprint."""
        return dict(self.data.get("findings", {}))

    @property
    def paths(self) -> set[str]:
        return {*self.entries, *self.findings}

    def drop(self, paths: Collection[str]) -> None:
        """Remove the scores and the accepted findings of these files."""
        for path in paths:
            self.entries.pop(path, None)
        self.accept({path: held for path, held in self.findings.items() if path not in paths})

    def accept(self, findings: Mapping[str, Mapping[str, str]]) -> None:
        """Hold just these. With none the key goes, so that a baseline of scores alone stays as it is."""
        self.data.pop("findings", None)
        if findings:
            self.data["findings"] = findings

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
