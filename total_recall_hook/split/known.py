"""Findings that the baseline holds stay held when their text moves."""

from collections import Counter
from collections.abc import Sequence

from total_recall_hook.checks.accepted import publishable
from total_recall_hook.checks.finding import Finding
from total_recall_hook.errors import RecallError
from total_recall_hook.pipeline.project import Project
from total_recall_hook.pipeline.rewriting import Rewrite
from total_recall_hook.store.baseline import BASELINE_PATH, Baseline
from total_recall_hook.store.encoding import encode


def carried_baseline(
    project: Project, original: str, before: Sequence[Finding], after: Sequence[Finding]
) -> list[Rewrite]:
    """It only adds, so that the file is covered whether or not the split gets to its end."""
    try:
        content = project.tree.read_own(BASELINE_PATH)
        baseline = Baseline.parse(content)
    except RecallError:  # The commands that need it say what is wrong.
        return []
    table = {path: dict(held) for path, held in baseline.findings.items()}
    known = [f for f in before if f.path == original and f.fingerprint in table.get(original, ())]
    keys = {finding.key for finding in known}
    spare = Counter(f.code for f in known) - Counter(
        f.code for f in after if f.path == original and f.key in keys
    )
    stood = {(finding.path, finding.fingerprint) for finding in before}
    for finding in sorted(publishable(project.tree, after), key=lambda finding: finding.key not in keys):
        if (finding.path, finding.fingerprint) not in stood and spare[finding.code] > 0:
            spare[finding.code] -= 1
            table.setdefault(finding.path, {})[finding.fingerprint] = finding.code
    if table == baseline.findings:
        return []
    baseline.accept(table)
    return [Rewrite(project.tree.real(BASELINE_PATH), content, encode(baseline.data))]
