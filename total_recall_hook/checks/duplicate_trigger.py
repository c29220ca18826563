"""The `duplicate-trigger` check: rules that load together have triggers that cannot be told apart."""

from collections.abc import Iterator, Mapping

from total_recall_hook.checks.comments import ignore_reason
from total_recall_hook.checks.finding import Finding, Place, Severity
from total_recall_hook.checks.registry import CHECKS
from total_recall_hook.checks.view import View
from total_recall_hook.config.settings import OFF, Kind
from total_recall_hook.resonance import Result

_CODE = "duplicate-trigger"
_MOST_NAMED = 3


def find(view: View) -> Iterator[Finding]:
    """Yield one note for each group, at the first of its files that is being checked."""
    assert view.scores
    results, reported = view.once(_triggers), set[str]()
    for document in view.scores.among(view.paths):
        path = document.path
        if path in reported or path not in results or results[path].digest not in document.digests:
            continue
        if others := _duplicates_of(view, path):
            reported.update(others)
            phrase = results[path].phrase
            more = f" and {len(others) - _MOST_NAMED} more" if len(others) > _MOST_NAMED else ""
            yield Finding(
                _CODE,
                Severity.NOTE,
                path,
                f'Its trigger "{phrase}" is also that of {", ".join(others[:_MOST_NAMED])}{more}.',
                CHECKS[_CODE].help,
                related=tuple(Place(other, "has the same trigger") for other in others),
                key=_key(results[path]),
            )


def is_new(finding: Finding, view: View) -> bool:
    """Return whether some file of the group did not have this trigger before."""
    earlier = (_earlier_trigger(view, place.path) for place in finding.places)
    return any(result is None or _key(result) != finding.key for result in earlier)


def _duplicates_of(view: View, path: str) -> list[str]:
    alike = view.once(_by_key).get(_key(view.once(_triggers)[path]), [])
    if len(alike) < 2 or not _is_checked(view, path):
        return []
    return [p for p in alike if p != path and _is_checked(view, p) and view.co_loaded.together(path, p)]


def _is_checked(view: View, path: str) -> bool:
    """Return False for a rule that a tool generates, or that the config or a comment exempts."""
    document = view.texts.one(path)
    if document is None or not view.config.gates(path) or view.config.level(_CODE, path) == OFF:
        return False
    return not (ignore_reason(document, _CODE) or view.origins.is_generated(document))


def _key(result: Result) -> str:
    return " ".join(sorted(result.trigger_terms))


def _by_key(view: View) -> Mapping[str, list[str]]:
    groups: dict[str, list[str]] = {}
    for path, result in sorted(view.once(_triggers).items()):
        if key := _key(result):
            groups.setdefault(key, []).append(path)
    return groups


def _triggers(view: View) -> dict[str, Result]:
    """Return the first reader's results, for the rules that the project has."""
    assert view.scores
    store, reader = view.scores.store, view.scores.gate.readers[0]
    rules = (p for p in store.entries if p in view.tree.paths and view.discovery.kind(p) is Kind.RULE)
    results = {path: store.get(path, reader) for path in rules}
    return {path: result for path, result in results.items() if result and not result.skipped}


def _earlier_trigger(view: View, path: str) -> Result | None:
    assert view.scores
    now, gate = view.once(_triggers)[path], view.scores.gate
    if path not in view.scores.documents:
        return now
    history, reader = gate.history, gate.readers[0]
    texts = history.earlier(view.scores.documents[path])
    if not texts:
        return None
    return history.stored_result(texts[0], reader) or history.result(texts[0], reader, now)
