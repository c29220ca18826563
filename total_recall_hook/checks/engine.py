"""Run the checks, and apply to all findings alike the change, the comments, the config and the baseline."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from total_recall_hook.agents.kinds import is_prose
from total_recall_hook.checks.accepted import accepted, as_known
from total_recall_hook.checks.comments import nearest_code
from total_recall_hook.checks.finding import Finding, Place, Severity
from total_recall_hook.checks.generated import traced
from total_recall_hook.checks.registry import CHECKS
from total_recall_hook.checks.view import View
from total_recall_hook.config.settings import OFF
from total_recall_hook.documents.directives import Directive
from total_recall_hook.errors import RecallError
from total_recall_hook.store.baseline import BASELINE_PATH, Baseline
from total_recall_hook.terminal import tell


class Engine:
    def __init__(self, view: View, baseline: Callable[[], Baseline]) -> None:
        """The baseline is asked for only once there is a finding that it could hold."""
        self.view, self._baseline = view, baseline
        self._proofread: set[str] = set()

    def find(self, *, quickly: bool = False) -> list[Finding]:
        """Of the checks that need no reader. With a change: what it broke, and all in a branch's files."""
        view = self.view
        due = [
            code for code, check in CHECKS.items() if (check.in_check or not quickly) and check.is_due(view)
        ]
        found = _run(view, due)
        if view.change is None:
            return found
        rivals = [self._graded(f) for f in self._unsilenced(f for f in found if CHECKS[f.code].supersedes)]
        whole = () if view.committing else view.change.changed
        old = _stood(view, [f for f in found if f.path not in whole and not f.worsened])
        new = (finding for finding in found if finding not in old)
        return [f for f in new if not any(_supersedes(rival, self._graded(f)) for rival in rivals)]

    def standing(self, findings: Iterable[Finding]) -> list[Finding]:
        """Those that neither the config nor a comment silences, with the severity that they then have."""
        heard = self._unsilenced(_numbered(findings))
        return [self._graded(finding) for finding in self._unsilenced(traced(self.view, heard))]

    def settle(self, findings: Iterable[Finding]) -> list[Finding]:
        """As `standing`, with a `known` note in place of each that the baseline holds."""
        standing = self.standing(findings)
        held = self._held(standing)
        held -= self._held_before({finding for finding in held if finding.worsened})
        settled = (as_known(finding) if finding in held else finding for finding in standing)
        return [finding for finding in settled if self.view.config.level(finding.code, finding.path) != OFF]

    def news(self, findings: Iterable[Finding]) -> list[Finding]:
        """As `standing`, less what this very change accepts. A fault that slips back is news again."""
        standing = self.standing(findings)
        held = self._held(standing)
        held -= self._held_before(held)
        return [finding for finding in standing if finding not in held]

    def _held(self, findings: Iterable[Finding]) -> set[Finding]:
        acceptable = [finding for finding in findings if CHECKS[finding.code].acceptable]
        return accepted(acceptable, self._baseline(), self.view.tree.paths) if acceptable else set()

    def _held_before(self, findings: set[Finding]) -> set[Finding]:
        held: set[Finding] = set()
        for before in self.view.before if findings else ():
            with suppress(RecallError):
                if text := before.texts.get([BASELINE_PATH]).get(BASELINE_PATH):
                    held |= accepted(findings, Baseline.parse(text.text.encode()), self.view.tree.paths)
        return held

    def _unsilenced(self, findings: Iterable[Finding]) -> list[Finding]:
        config = self.view.config
        live = [f for f in findings if config.level(f.known_as or f.code, f.path) != OFF]
        places = {finding: _places(finding) for finding in live}
        unread = {place.path for own in places.values() for place in own} - self._proofread
        self._proofread |= unread
        for path in self.view.texts.get(sorted(unread)):
            _tell_of_unknown_codes(path, self.view.comments(path))
        return [
            finding
            for finding in live
            if not any(
                comment.silences(finding.known_as or finding.code, place.line)
                for place in places[finding]
                for comment in self.view.comments(place.path)
            )
        ]

    def _graded(self, finding: Finding) -> Finding:
        config, discovery = self.view.config, self.view.discovery
        level = config.level(finding.code, finding.path)
        if level and level != OFF:
            return (
                finding
                if finding.advisory and level == Severity.ERROR
                else replace(finding, severity=Severity(level))
            )
        is_new = config.checks is None and (CHECKS[finding.code].opt_in or discovery.is_recent(finding.path))
        if is_new and finding.severity is not Severity.NOTE:
            return replace(finding, severity=Severity.WARNING, advisory=True)
        return finding


def _run(view: View, codes: Collection[str]) -> list[Finding]:
    found = [finding for code in codes if (find := CHECKS[code].find) for finding in find(view)]
    return [finding for finding in _numbered(found) if view.wants(finding.path)]


def _numbered(findings: Iterable[Finding]) -> Iterator[Finding]:
    """Some of a file's findings may have been dropped since they were counted, so a count is kept."""
    following: dict[tuple[str, str, str], int] = {}
    for finding in sorted(findings, key=lambda finding: (finding.path, finding.line)):
        fault = finding.path, finding.code, finding.key
        occurrence = max(finding.occurrence, following.get(fault, 0))
        following[fault] = occurrence + 1
        yield replace(finding, occurrence=occurrence)


def _stood(view: View, findings: Sequence[Finding]) -> set[Finding]:
    """Those that a parent of the change had too. Of several alike, the old one is on an old line.

    One that has only moved, with its line, from another file of the change stood too.
    """
    touched = set(filter(is_prose, view.change.paths)) if view.change else set()
    stood: set[Finding] = set()
    for before in view.before if findings else ():
        was = {finding.path: view.name_in(before, finding.path) for finding in findings}
        sources = touched if any(finding.path in touched for finding in findings) else set()
        before.paths, before.keys = {*was.values(), *sources}, {finding.key for finding in findings}
        old = _run(before, {finding.code for finding in findings})
        spare = Counter((finding.path, finding.code, finding.key) for finding in old)
        lines = {(finding.path, _line(before, finding)) for finding in old}
        for finding in sorted(findings, key=lambda f: (was[f.path], _line(view, f)) not in lines):
            if spare[fault := (was[finding.path], finding.code, finding.key)]:
                spare[fault] -= 1
                stood.add(finding)
        left = [f for f in old if f.path in sources and spare[f.path, f.code, f.key]]
        moved = Counter(
            (f.code, f.key, _line(before, f)) for f in left if _line(before, f) not in _lines(view, f)
        )
        for finding in (finding for finding in findings if finding not in stood):
            if moved[fault := (finding.code, finding.key, _line(view, finding))]:
                moved[fault] -= 1
                stood.add(finding)
    return stood


def _supersedes(one: Finding, other: Finding) -> bool:
    if list(Severity).index(one.severity) > list(Severity).index(other.severity):
        return False
    shared = (
        any(a.path == b.path and a.line <= b.end_line and b.line <= a.end_line for a in one.places)
        for b in other.places
    )
    return other.code in CHECKS[one.code].supersedes and sum(shared) > 1


def _line(view: View, finding: Finding) -> str:
    return "".join(_lines(view, finding)[finding.line - 1 : finding.line])


def _lines(view: View, finding: Finding) -> Sequence[str]:
    document = view.texts.get([finding.path]).get(finding.path)
    return document.lines if document else ()


def _places(finding: Finding) -> Sequence[Finding | Place]:
    """Where a comment can silence it."""
    return finding.places if CHECKS[finding.code].project_wide else (finding,)


def _tell_of_unknown_codes(path: str, comments: Iterable[Directive]) -> None:
    for comment in comments:
        for code in (code for code in comment.codes or () if code not in CHECKS):
            advice = f"Did you mean {nearest}?" if (nearest := nearest_code(code)) else "Remove it."
            tell(f"{path}:{comment.line}: no check is called {code[:60]}. {advice}")
