"""The project as it would be after a split: what each agent loads, and what the checks would say."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from total_recall_hook.agents.discovery import Discovery
from total_recall_hook.checks import engine
from total_recall_hook.checks.finding import Finding
from total_recall_hook.checks.gate.gate import Gate
from total_recall_hook.checks.gate.scores import Scores
from total_recall_hook.checks.registry import CHECKS, codes_for
from total_recall_hook.checks.view import View
from total_recall_hook.config.settings import LOCAL
from total_recall_hook.errors import RecallError
from total_recall_hook.markdown.document import Document
from total_recall_hook.pipeline.scoring import ScoringRun
from total_recall_hook.resonance import Result
from total_recall_hook.snapshots.forms import Content, Forms
from total_recall_hook.snapshots.tree import Tree
from total_recall_hook.store.baseline import Baseline
from total_recall_hook.store.triggers import STORE_PATH, Store
from total_recall_hook.text.words import terms

_REHEARSED = [code for code in codes_for("lint") if CHECKS[code].can_be_baselined and code != "over-budget"]
_OPENING = 400
_MOST_RIVALS = 5


class Weight(NamedTuple):
    """Always-loaded tokens."""

    agent: str
    before: int
    after: int


class _Drafted(Tree):
    def __init__(self, tree: Tree, contents: Mapping[str, bytes]) -> None:
        super().__init__(tree.root, tree.repo, {*tree.paths, *contents})
        self._contents, self.links = contents, tree.links

    def read(self, paths: Iterable[str]) -> dict[str, Content]:
        paths = list(paths)
        found = super().read(path for path in paths if path not in self._contents) | dict(self._contents)
        return {path: found[path] for path in paths}

    def read_forms(self, paths: Iterable[str]) -> dict[str, Forms]:
        paths = list(paths)
        found = super().read_forms([path for path in paths if path not in self._contents])
        return {path: found.get(path) or Forms(self._contents[path]) for path in paths}


class Rehearsal:
    def __init__(self, before: View, contents: Mapping[str, bytes], scoring: ScoringRun) -> None:
        self._before, self._scoring, self._paths = before, scoring, list(contents)
        self.after = View.of(Discovery(_Drafted(before.tree, contents), before.config))

    @cached_property
    def results(self) -> dict[str, Result]:
        """The local reader's, of the files that would be written. Empty if it cannot run."""
        return self._read(self.after.texts.get(self._paths).values())

    @cached_property
    def earlier_results(self) -> dict[str, Result]:
        return self._read(self._before.texts.get(self._paths).values())

    def weights(self) -> list[Weight]:
        """For the agents that load, or would load, any of the files always."""
        found = []
        for agent in self.after.loading.agents:
            contexts = [view.loading.context(agent) for view in (self._before, self.after)]
            if any(file.path in self._paths for files in contexts for file in files):
                found.append(Weight(agent, *(sum(file.tokens for file in files) for files in contexts)))
        return found

    def lost_by(self, old: str, new: str) -> list[str]:
        """The agents that can load the one file now, and could not load the other afterwards."""
        before, after = self._groups
        return [agent for agent, paths in before.items() if old in paths and new not in after.get(agent, ())]

    @cached_property
    def findings(self) -> tuple[list[Finding], list[Finding]]:
        """In the files that would be written, before and after. The budget is left to `weights`."""
        return self._found(self._before, self.earlier_results), self._found(self.after, self.results)

    def added(self) -> list[Finding]:
        """A finding that only moves with its text is not added, even if its link is spelled anew."""
        before, after = self.findings
        alike = Counter((finding.code, finding.key) for finding in before)
        fresh = []
        for finding in after:
            alike[finding.code, finding.key] -= 1
            fresh += [finding] * (alike[finding.code, finding.key] < 0)
        grown = Counter(finding.code for finding in after) - Counter(finding.code for finding in before)
        return [finding for finding in fresh if grown[finding.code]]

    @cached_property
    def _groups(self) -> tuple[dict[str, set[str]], dict[str, set[str]]]:
        return _loadable(self._before), _loadable(self.after)

    def _found(self, view: View, results: Mapping[str, Result]) -> list[Finding]:
        store, counted = Store(), {path: r for path, r in results.items() if view.discovery.kind(path)}
        for path, result in (self._rivals | counted).items():
            store.put(path, LOCAL, result)
        scores = Scores(Gate(view.config, Baseline(), [LOCAL]), store, view.texts.get(self._paths), {})
        return engine.run(replace(view, paths=self._paths, scores=scores), _REHEARSED)

    @cached_property
    def _rivals(self) -> dict[str, Result]:
        """By the store. Of other files, only one that opens with a trigger's words is likely to have it."""
        triggers = {frozenset(terms(result.phrase)) for result in self.results.values()}
        triggers -= {frozenset(), *(frozenset(terms(r.phrase)) for r in self.earlier_results.values())}
        others = self._before.texts.get(self._before.discovery.find().keys() - set(self._paths))
        try:
            store = Store.parse(self._before.tree.read_own(STORE_PATH))
        except RecallError:  # The verdict has told of it.
            store = Store()
        stored = {path: result for path in others if (result := store.get(path, LOCAL))}
        alike = [others[path] for path, old in stored.items() if frozenset(terms(old.phrase)) in triggers]
        likely = [d for path, d in sorted(others.items()) if path not in stored and _opens_with(d, triggers)]
        return self._read(alike + likely[:_MOST_RIVALS])

    def _read(self, documents: Iterable[Document]) -> dict[str, Result]:
        if any(reader == LOCAL for reader, _ in self._scoring.failures):
            return {}
        return {scored.document.path: scored.result for scored in self._scoring.read(LOCAL, list(documents))}


def _opens_with(document: Document, triggers: Collection[frozenset[str]]) -> bool:
    opening = set(terms(document.text[:_OPENING]))
    return any(trigger <= opening for trigger in triggers)


def _loadable(view: View) -> dict[str, set[str]]:
    """For each agent, the prose that it can load at some time, and any code that it always imports."""
    groups = view.co_loaded.groups().items()
    return {agent: {*paths, *(file.path for file in view.loading.context(agent))} for agent, paths in groups}
