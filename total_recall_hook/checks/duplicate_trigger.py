"""Files whose triggers cannot be told apart."""

from collections.abc import Iterator, Mapping

from total_recall_hook.agents.kinds import owner_mark
from total_recall_hook.checks.comments import ignore_reason
from total_recall_hook.checks.finding import Finding, Place, Severity
from total_recall_hook.checks.registry import CHECKS
from total_recall_hook.checks.view import View
from total_recall_hook.resonance import Result
from total_recall_hook.text.words import terms

_CODE = "duplicate-trigger"
_NAMED_TWINS = 3
_MOST_RELATED = 20
"""Each file of a group has a finding, so all its twins in each would grow with the square."""


def find(view: View) -> Iterator[Finding]:
    """Yield a finding for each file whose trigger has the same terms as another's."""
    assert view.scores
    results, pairs = view.once(_triggers), twins(view.once(_triggers))
    for document in view.scores.among(view.paths):
        path = document.path
        if not pairs.get(path) or results[path].skipped or results[path].digest not in document.digests:
            continue
        if view.config.gates(path) and not ignore_reason(document, _CODE):
            result, others = results[path], pairs[path]
            more = f" and {len(others) - _NAMED_TWINS} more" if len(others) > _NAMED_TWINS else ""
            yield Finding(
                _CODE,
                Severity.WARNING,
                path,
                f'Its trigger "{result.phrase}" is also that of {", ".join(others[:_NAMED_TWINS])}{more}.',
                CHECKS[_CODE].help,
                related=tuple(Place(other, "has the same trigger") for other in others[:_MOST_RELATED]),
                key=" ".join(sorted(set(terms(result.phrase)))),
            )


def is_new(finding: Finding, view: View) -> bool:
    """Return whether the file shares its trigger with some file that it did not share one with before."""
    own = _earlier_trigger(view, finding.path)
    others = twins(view.once(_triggers))[finding.path]
    earlier_pairs = (twins(_earlier_trigger(view, other) | own) for other in others)
    return not all(any(map(pairs.get, own)) for pairs in earlier_pairs)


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
    for text in gate.history.earlier(view.scores.documents[path])[:1]:
        reader = gate.readers[0]
        if result := gate.history.stored_result(text, reader) or gate.history.result(text, reader, now):
            return {text.path: result}
    return {}


def twins(results: Mapping[str, Result]) -> dict[str, list[str]]:
    """For each file that shares its trigger's terms, the other files that one agent may load with it."""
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
