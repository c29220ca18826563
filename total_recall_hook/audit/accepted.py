"""Keep an audit's findings in the baseline. `baseline` calls no model, so it uses what is cached."""

from collections.abc import Mapping, Sequence
from copy import deepcopy
from dataclasses import replace

from total_recall_hook.audit.questions import Question, questions_on_conflicts
from total_recall_hook.audit.readings import Reading, ReadingCache
from total_recall_hook.audit.topics import CONFLICTS, STALE_CLAIMS
from total_recall_hook.audit.votes import count_votes
from total_recall_hook.checks import engine
from total_recall_hook.checks.accepted import SIDE, accepted, by_file, publishable, tally
from total_recall_hook.checks.audit_evidence import letters
from total_recall_hook.checks.finding import Finding, Place, Severity
from total_recall_hook.checks.view import View
from total_recall_hook.git.changes import changes_since
from total_recall_hook.git.history import read_files
from total_recall_hook.store.baseline import BASELINE_PATH, Baseline
from total_recall_hook.text.words import similarity, words

_LABEL = "audit"
"""The baseline has this in place of the code, so that a clone with no readings knows to keep the entry."""
_LABELS = (_LABEL, "conflict")
"""Release 0.2 used the second for a conflict that it also found with no audit."""
_VERSION_KEY, _VERSION = "auditFingerprints", 2
_LEAST_SIMILARITY = 0.3


def with_agreements(view: View, answers: Mapping[Question, Sequence[Reading]]) -> tuple[View, int]:
    """Return the view with the agreed claims, and how many claims had a quote that is not in its file."""
    counts = [count_votes(view, question, readings) for question, readings in answers.items()]
    view = replace(view, agreements=[agreement for count in counts for agreement in count.agreements])
    if any(question.topic is CONFLICTS for question in answers):
        view = replace(view, baseline=_migrated(view))
    return view, sum(count.unverified for count in counts)


def stale_claims_to_keep(view: View, cache: ReadingCache, *, adding: bool) -> list[Finding]:
    """Return the accepted stale claims whose text is unchanged, and if `adding`, the last audit's."""
    latest = cache.stale_claims() if adding else set()
    if not latest and STALE_CLAIMS.code not in tally(view.baseline):
        return []
    everywhere = (
        Finding(STALE_CLAIMS.code, Severity.WARNING, path, "", key=letters(text))
        for path, document in view.checked_texts.items()
        for text in (*(statement.text for statement in view.statements.of(document)), *document.lines)
    )
    possible = list(engine.numbered(everywhere))
    held = accepted(possible, view.baseline, view.tree.paths)
    return publishable(view.tree, [f for f in possible if f in held or (f.path, f.fingerprint) in latest])


def conflicts_to_keep(view: View, cache: ReadingCache, *, adding: bool) -> dict[str, dict[str, str]]:
    """Return the baseline's entries for the accepted conflicts that remain, or for all if `adding`.

    If some question has no cached readings, no entry is dropped. This also edits the view's baseline. It is
    marked as having today's fingerprints unless old entries were kept unchecked, and is unmarked if no entry
    is kept.
    """
    baseline, old = view.baseline, _entries(view.baseline)
    asked = questions_on_conflicts(view) if old or (adding and cache.exists()) else []
    answers = {question: readings for question in asked if (readings := cache.latest(question))}
    is_complete = len(answers) == len(asked)
    view, _ = with_agreements(view, answers)
    found = publishable(view.tree, _findings(view))
    kept = by_file(found if adding else accepted(found, view.baseline, view.tree.paths), _LABEL)
    if not is_complete:
        for path, fingerprint, label in old:
            kept.setdefault(path, {})[fingerprint] = label
    if not kept:
        baseline.data.pop(_VERSION_KEY, None)
    elif is_complete or not old:
        baseline.data[_VERSION_KEY] = _VERSION
    return kept


def _migrated(view: View) -> Baseline:
    """Return the baseline, with today's fingerprints for the conflicts that release 0.2 accepted.

    For two statements that differ in a number, a name or a "not", that release made the fingerprint from a
    parse that cannot be repeated. Such an entry passes to a conflict of that kind in its file, if all of the
    conflict's text was there when the entry was committed.
    """
    entries = _entries(view.baseline)
    if not (entries and view.agreements) or view.baseline.data.get(_VERSION_KEY) == _VERSION:
        return view.baseline
    findings, baseline = _findings(view), Baseline(deepcopy(view.baseline.data))
    held, present = accepted(findings, baseline, view.tree.paths), {f.fingerprint for f in findings}
    unmatched = [
        finding for finding in findings if finding not in held and _is_like_an_offline_finding(view, finding)
    ]
    for path, fingerprint, label in entries:
        is_unused = label in _LABELS and fingerprint not in present
        if is_unused and (successor := _successor(view, path, fingerprint, unmatched)):
            unmatched.remove(successor)
            baseline.data["findings"][path][successor.fingerprint] = _LABEL
    return baseline


def _is_like_an_offline_finding(view: View, finding: Finding) -> bool:
    """Return whether a conflict is between two numbers, or between statements with much the same words."""
    one, other, *_ = (frozenset(words(_text_at(view, place))) for place in finding.places)
    has_numbers = all(any(word[0].isdigit() for word in side) for side in (one, other))
    return has_numbers or similarity(one, other) >= _LEAST_SIMILARITY


def _successor(view: View, path: str, fingerprint: str, findings: Sequence[Finding]) -> Finding | None:
    """Return the first finding that was in a file at the commit that put a fingerprint in the baseline."""
    if view.repo is None or not findings:
        return None
    search = ("log", "-1", "--no-show-signature", "--format=%H", f"-S{fingerprint}", "--", BASELINE_PATH)
    commit = view.repo.offline(*search)[0].decode().strip() or view.repo.ask("rev-parse", "--verify", "HEAD")
    if not commit:
        return None
    renamed = changes_since(view.repo, commit).renamed
    for finding in findings:
        old_paths = [renamed.get(place.path, place.path) for place in finding.places]
        if path not in {*old_paths, *(place.path for place in finding.places)}:
            continue
        contents = read_files(view.repo, [(commit, old_path) for old_path in old_paths])
        was_there = (
            letters(_text_at(view, place)) in letters((content or b"").decode(errors="replace"))
            for place, content in zip(finding.places, contents, strict=True)
        )
        if all(was_there):
            return finding
    return None


def _text_at(view: View, place: Finding | Place) -> str:
    return " ".join(view.texts.get([place.path])[place.path].lines[place.line - 1 : place.end_line])


def _findings(view: View) -> list[Finding]:
    """Return the view's conflicts as findings, whether or not the baseline holds them."""
    return engine.run(replace(view, baseline=Baseline()), ["conflict"])


def _entries(baseline: Baseline) -> list[tuple[str, str, str]]:
    """Return the path, the fingerprint and the label of each accepted conflict, and of each of its sides."""
    entries = ((path, *entry) for path, held in baseline.findings.items() for entry in held.items())
    return [entry for entry in entries if str(entry[2]).removesuffix(SIDE) in _LABELS]
