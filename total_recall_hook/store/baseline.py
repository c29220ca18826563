"""`.total-recall-baseline.json`: the accepted faults, as each reader's scores and as fingerprints."""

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
        if not isinstance(findings, dict) or not all(isinstance(codes, dict) for codes in findings.values()):
            raise damaged(BASELINE_PATH, '"findings" does not give each file its fingerprints')
        return cls(data)

    @property
    def findings(self) -> Mapping[str, Mapping[str, str]]:
        """Return, for each file, the code of each accepted finding by its fingerprint."""
        return dict(self.data.get("findings", {}))

    @property
    def paths(self) -> set[str]:
        return {*self.entries, *self.findings}

    def drop(self, paths: Collection[str]) -> None:
        """Remove the scores and the accepted findings of these files."""
        for path in paths:
            self.entries.pop(path, None)
        self.accept({path: codes for path, codes in self.findings.items() if path not in paths})

    def accept(self, findings: Mapping[str, Mapping[str, str]]) -> None:
        """Replace the accepted findings. The key is left out if there are none."""
        self.data.pop("findings", None)
        if findings:
            self.data["findings"] = findings

    @property
    def scorer(self) -> object:
        """Return the version of the local scorer that gave the scores. It is recorded only with no store."""
        return self.data.get("scorer")

    def mark(self, scorer: str | None) -> None:
        self.data.pop("scorer", None)
        if scorer:
            self.data["scorer"] = scorer

    def move(self, renamed: Mapping[str, str]) -> None:
        """Move scores to the files' new paths. `renamed` gives the old path for each new one."""
        for new, old in renamed.items():
            if old in self.entries:
                self.entries.setdefault(new, self.entries.pop(old))
