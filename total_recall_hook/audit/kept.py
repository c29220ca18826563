"""What a baseline holds of an audit. It goes by cached readings, and asks for none."""

from collections.abc import Collection, Iterable, Mapping

from total_recall_hook.audit.cache import Cache
from total_recall_hook.audit.findings import audited
from total_recall_hook.audit.questions import questions
from total_recall_hook.checks import conflict
from total_recall_hook.checks.accepted import SIDE, accepted, by_file, publishable
from total_recall_hook.checks.engine import Engine
from total_recall_hook.checks.finding import Finding
from total_recall_hook.store.baseline import Baseline

LABEL = "audit"
"""Stands in place of the code, so that a clone with no readings can tell these entries and leave them."""

_Table = Mapping[str, Mapping[str, str]]


def kept(engine: Engine, cache: Cache, held: _Table, *, adding: bool) -> dict[str, dict[str, str]]:
    """Less what it holds already, because `lint` finds that too."""
    old = [
        (path, mark, label)
        for path, own in held.items()
        for mark, label in own.items()
        if label in (LABEL, LABEL + SIDE)
    ]
    asked = questions(engine.view) if old or adding else []
    answers = {question: readings for question in asked if (readings := cache.known(question))}
    found = set(publishable(engine.view.tree, engine.standing(audited(engine.view, answers).findings)))
    plain = set(engine.standing(conflict.find(engine.view)) if found else ())
    files = engine.view.tree.paths
    if not adding:
        found, plain = _held(found, held, files), _held(plain, held, files)
    table = by_file(found - _held(found, by_file(plain), files), LABEL)
    for path, mark, label in old if len(answers) < len(asked) else ():
        table.setdefault(path, {})[mark] = label
    return {path: dict(sorted(own.items())) for path, own in sorted(table.items())}


def _held(findings: Iterable[Finding], table: _Table, files: Collection[str]) -> set[Finding]:
    baseline = Baseline()
    baseline.accept(table)
    return accepted(findings, baseline, files)
