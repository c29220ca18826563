"""Match findings to the fingerprints in a baseline, and turn findings into a baseline's entries."""

from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import replace

from total_recall_hook.checks.finding import Finding, Severity
from total_recall_hook.checks.registry import CHECKS
from total_recall_hook.snapshots.privacy import withheld
from total_recall_hook.snapshots.tree import Tree
from total_recall_hook.store.baseline import BASELINE_PATH, Baseline

SIDE = " side"
"""In a baseline, this follows the code of an entry for one side of a finding."""
_BETWEEN = "\x1f"


def accepted(findings: Iterable[Finding], baseline: Baseline, files: Collection[str]) -> set[Finding]:
    """Return the findings that the baseline holds. `files` are the paths that exist.

    The fingerprints of a file that is gone pass, once each, to files that have none. So a rename needs no
    hook, no history and no change to the baseline.
    """
    eligible = [finding for finding in findings if CHECKS[finding.code].can_be_baselined]
    held = baseline.findings if eligible else {}  # `lint` asks once for each file, mostly with none.
    spare = Counter(fingerprint for path in held if path not in files for fingerprint in held[path])
    anywhere = {fingerprint for own in held.values() for fingerprint in own}
    found = set()
    for finding in sorted(eligible, key=lambda finding: finding.path):
        if CHECKS[finding.code].project_wide and _is_held_anywhere(finding, anywhere):
            found.add(finding)
        elif finding.path not in held and spare[finding.fingerprint]:
            spare[finding.fingerprint] -= 1
            found.add(finding)
        elif finding.fingerprint in held.get(finding.path, ()):
            found.add(finding)
    return found


def _is_held_anywhere(finding: Finding, fingerprints: set[str]) -> bool:
    sides = _side_fingerprints(finding)
    return finding.fingerprint in fingerprints or (bool(sides) and fingerprints.issuperset(sides))


def publishable(tree: Tree, findings: Collection[Finding]) -> list[Finding]:
    """Return the findings that the baseline may hold. A fingerprint is made from the text at each place."""
    private = withheld(tree, {place.path for f in findings for place in f.places}, [BASELINE_PATH])
    return [f for f in findings if private.isdisjoint(place.path for place in f.places)]


def by_file(findings: Iterable[Finding], label: str = "") -> dict[str, dict[str, str]]:
    """Return the findings as a baseline's entries.

    A finding with over two sides also gets an entry for each side, so that one can be fixed alone.
    """
    table: dict[str, dict[str, str]] = {}
    for finding in findings:
        own, code = table.setdefault(finding.path, {}), label or finding.code
        own[finding.fingerprint] = code
        sides = _side_fingerprints(finding)
        if len(sides) > 2:
            own.update(dict.fromkeys(sides, code + SIDE))
    return table


def is_accepted(finding: Finding) -> bool:
    """Return whether this is the `known` note of a finding that the baseline holds by fingerprint."""
    return bool(finding.known_as) and CHECKS[finding.known_as].can_be_baselined


def tally(baseline: Baseline) -> dict[str, int]:
    """Return how many findings of each code the baseline holds, the most common first."""
    codes = sorted(str(code) for held in baseline.findings.values() for code in held.values())
    return dict(Counter(code for code in codes if not code.endswith(SIDE)).most_common())


def as_known(finding: Finding, prefix: str = "") -> Finding:
    """Return the `known` note that stands in for a baselined finding."""
    prefix = prefix or f"Known {finding.code}"
    problem = f"{prefix}: {finding.problem}"
    return replace(finding, code="known", known_as=finding.code, severity=Severity.NOTE, problem=problem)


def joint_key(sides: Iterable[str]) -> str:
    """Return the key of a finding with several sides, from each side's own key."""
    return _BETWEEN.join(sorted(set(sides)))


def _side_fingerprints(finding: Finding) -> list[str]:
    """Return a fingerprint for each side of a finding with a `joint_key`."""
    sides = finding.key.split(_BETWEEN) if _BETWEEN in finding.key else ()
    return [replace(finding, key=side, occurrence=0).fingerprint for side in sides]
