"""The `duplicate-trigger` check: two files have triggers that cannot be told apart."""

from collections.abc import Iterator, Mapping

from total_recall_hook.agents.kinds import owner_mark
from total_recall_hook.checks.comments import ignore_reason
from total_recall_hook.checks.finding import Finding, Place, Severity
from total_recall_hook.checks.registry import CHECKS
from total_recall_hook.checks.view import View
from total_recall_hook.resonance import Result
from total_recall_hook.text.words import terms

_CODE = "duplicate-trigger"
_MOST_NAMED = 3
_MOST_RELATED = 20
"""Every file of a group has a finding, so without a limit the report would grow quadratically."""


def find(view: View) -> Iterator[Finding]:
    assert view.scores
    results, duplicates = view.once(_triggers), view.once(_duplicates)
    for document in view.scores.among(view.paths):
        path, others = document.path, duplicates.get(document.path)
        if not others or results[path].skipped or results[path].digest not in document.digests:
            continue
        if not view.config.gates(path) or ignore_reason(document, _CODE):
            continue
        phrase = results[path].phrase
        more = f" and {len(others) - _MOST_NAMED} more" if len(others) > _MOST_NAMED else ""
        yield Finding(
            _CODE,
            Severity.WARNING,
            path,
            f'Its trigger "{phrase}" is also that of {", ".join(others[:_MOST_NAMED])}{more}.',
            CHECKS[_CODE].help,
            related=tuple(Place(other, "has the same trigger") for other in others[:_MOST_RELATED]),
            key=" ".join(sorted(set(terms(phrase)))),
        )


def is_new(finding: Finding, view: View) -> bool:
    """Return whether the file shares its trigger with some file that it did not share one with before."""
    own = _earlier_trigger(view, finding.path)
    for other in view.once(_duplicates)[finding.path]:
        before = duplicates_by_path(_earlier_trigger(view, other) | own)
        if not any(before.get(path) for path in own):
            return True
    return False


def _duplicates(view: View) -> dict[str, list[str]]:
    return duplicates_by_path(view.once(_triggers))


def _triggers(view: View) -> dict[str, Result]:
    """Return the first reader's results, for the files that the project has."""
    assert view.scores
    store, reader = view.scores.store, view.scores.gate.readers[0]
    results = {path: store.get(path, reader) for path in store.entries if path in view.tree.paths}
    return {path: result for path, result in results.items() if result}


def _earlier_trigger(view: View, path: str) -> dict[str, Result]:
    """Return the file's result before the commit, by the path that it had, which tells whose agent it was."""
    assert view.scores
    now, gate = view.once(_triggers)[path], view.scores.gate
    if path not in view.scores.documents:
        return {path: now}
    history, reader = gate.history, gate.readers[0]
    texts = history.earlier(view.scores.documents[path])
    if not texts:
        return {}
    result = history.stored_result(texts[0], reader) or history.result(texts[0], reader, now)
    return {texts[0].path: result} if result else {}


def duplicates_by_path(results: Mapping[str, Result]) -> dict[str, list[str]]:
    """Return, for each file, the others with the same trigger terms that one agent may load with it."""
    groups: dict[frozenset[str], list[str]] = {}
    for path, result in sorted(results.items()):
        if key := frozenset(terms(result.phrase)):
            groups.setdefault(key, []).append(path)
    found = {}
    for group in (group for group in groups.values() if len(group) > 1):
        agents = {path: owner_mark(path) for path in group}
        for path, agent in agents.items():
            # Teams keep a copy of one rule for each agent, and no agent loads another's.
            met = (other for other in group if agents[other] == agent or None in (agent, agents[other]))
            found[path] = [other for other in met if other != path]
    return found
