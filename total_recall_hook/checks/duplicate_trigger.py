"""Files whose triggers cannot be told apart."""

from collections.abc import Iterable, Iterator, Mapping

from total_recall_hook.agents.kinds import owner_mark
from total_recall_hook.checks.codes import DUPLICATE_TRIGGER
from total_recall_hook.checks.comments import ignore_reason
from total_recall_hook.checks.finding import Finding, Place, Severity
from total_recall_hook.config.settings import Config
from total_recall_hook.documents.document import Document
from total_recall_hook.documents.words import terms
from total_recall_hook.resonance.scoring import Result

_NAMED_TWINS = 3
_MOST_RELATED = 20
"""Each file of a group has a finding, so all its twins in each would grow with the square."""


def duplicate_triggers(
    documents: Iterable[Document], results: Mapping[str, Result], config: Config
) -> Iterator[Finding]:
    """A finding for each of `documents` whose trigger has the same terms as another of `results`."""
    pairs = twins(results)
    for document in documents:
        path = document.path
        if not pairs.get(path) or results[path].skipped or results[path].digest not in document.digests:
            continue
        if config.gates(path) and not ignore_reason(document, DUPLICATE_TRIGGER.code):
            result, others = results[path], pairs[path]
            more = f" and {len(others) - _NAMED_TWINS} more" if len(others) > _NAMED_TWINS else ""
            named = ", ".join(others[:_NAMED_TWINS])
            problem = f'Its trigger "{result.phrase}" is also that of {named}{more}.'
            advisory = bool(result.advisory) or all(results[other].advisory for other in others)
            yield Finding(
                DUPLICATE_TRIGGER.code,
                Severity.WARNING,
                path,
                problem,
                DUPLICATE_TRIGGER.help,
                advisory=advisory and config.checks is None,
                related=tuple(Place(other, "has the same trigger") for other in others[:_MOST_RELATED]),
                key=" ".join(sorted(set(terms(result.phrase)))),
            )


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
