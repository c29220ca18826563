"""The project as it would be after a split: what each agent would load, and what the checks would find."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from total_recall_hook.agents.discovery import Discovery
from total_recall_hook.checks import engine
from total_recall_hook.checks.accepted import publishable
from total_recall_hook.checks.finding import Finding
from total_recall_hook.checks.gate import Gate, Scores
from total_recall_hook.checks.registry import CHECKS, codes_for
from total_recall_hook.checks.view import View
from total_recall_hook.config.settings import LOCAL, Kind
from total_recall_hook.errors import RecallError
from total_recall_hook.markdown.document import Document
from total_recall_hook.pipeline.rewriting import Rewrite
from total_recall_hook.pipeline.scoring import ScoringRun
from total_recall_hook.resonance import Result
from total_recall_hook.snapshots.forms import Content, Forms
from total_recall_hook.snapshots.tree import Tree
from total_recall_hook.split.compose import Draft
from total_recall_hook.store.baseline import BASELINE_PATH, Baseline
from total_recall_hook.store.encoding import encode
from total_recall_hook.store.triggers import Store
from total_recall_hook.text.words import terms

_CODES = [code for code in codes_for("lint") if CHECKS[code].can_be_baselined and code != "over-budget"]
"""The budget is left to `token_changes`."""
_SLOW_CODES = ("dead-name", "stale-value")
"""Moving text cannot cause these, so they run only to keep their baseline entries with the text."""
_OPENING_CHARACTERS = 400


class TokenChange(NamedTuple):
    """How many tokens an agent always loads."""

    agent: str
    before: int
    after: int

    @classmethod
    def of(cls, agent: str, before: View, after: View) -> "TokenChange":
        old, new = (sum(file.tokens for file in view.loading.context(agent)) for view in (before, after))
        return cls(agent, old, new)


class TreeWithDrafts(Tree):
    """A tree as it would be with some files' contents replaced or added."""

    def __init__(self, tree: Tree, drafts: Mapping[str, bytes]) -> None:
        super().__init__(tree.root, tree.repo, {*tree.paths, *drafts})
        self._tree, self._drafts, self.links = tree, drafts, tree.links

    def read(self, paths: Iterable[str]) -> dict[str, Content]:
        paths = list(paths)
        found = self._tree.read([path for path in paths if path not in self._drafts])
        return {path: found[path] if path in found else self._drafts[path] for path in paths}

    def read_forms(self, paths: Iterable[str]) -> dict[str, Forms]:
        paths = list(paths)
        found = self._tree.read_forms([path for path in paths if path not in self._drafts])
        return {path: found[path] if path in found else Forms(self._drafts[path]) for path in paths}


class SplitPreview:
    def __init__(self, view: View, drafts: Sequence[Draft], scoring: ScoringRun) -> None:
        """The draft of the original comes first."""
        self._before, self._scoring, self.paths = view, scoring, [draft.path for draft in drafts]
        tree = TreeWithDrafts(view.tree, {draft.path: draft.content for draft in drafts})
        self.after = View.of(Discovery(tree, view.config))

    @cached_property
    def results(self) -> dict[str, Result]:
        """The local reader's results for the files that would be written. Empty if it cannot run."""
        return self._score(self.after.texts.get(self.paths).values())

    @cached_property
    def earlier_results(self) -> dict[str, Result]:
        return self._score(self._before.texts.get(self.paths).values())

    def token_changes(self) -> list[TokenChange]:
        """Return a change for each agent that always loads one of the files, before or after the split."""
        views = self._before, self.after
        return [
            TokenChange.of(agent, *views)
            for agent in self.after.loading.agents
            if any(file.path in self.paths for view in views for file in view.loading.context(agent))
        ]

    def lost_by(self, old: str, new: str) -> list[str]:
        """Return the agents that can load the file `old` now, and could not load `new` after the split."""
        before, after = (view.once(_loadable_files) for view in (self._before, self.after))
        return [agent for agent, paths in before.items() if old in paths and new not in after.get(agent, ())]

    def added_findings(self) -> list[Finding]:
        """Return the new findings. One that moves with its text is not new, even if its link is respelled."""
        before, after = self._findings
        unmatched = Counter((finding.code, finding.key) for finding in before)
        grown = Counter(finding.code for finding in after) - Counter(finding.code for finding in before)
        added = []
        for finding in after:
            if unmatched[finding.code, finding.key]:
                unmatched[finding.code, finding.key] -= 1
            elif grown[finding.code]:
                added.append(finding)
        return added

    def baseline_rewrites(self) -> list[Rewrite]:
        """Return the change, if one is needed, that keeps baselined findings accepted when their text moves.

        It only adds entries, so that the original stays covered even if the split is killed.
        """
        tree, original, (before, after) = self._before.tree, self.paths[0], self._findings
        try:
            content = tree.read_own(BASELINE_PATH)
            baseline = Baseline.parse(content)
        except RecallError:  # The commands that need the baseline say what is wrong with it.
            return []
        table = {path: dict(entries) for path, entries in baseline.findings.items()}
        accepted = [f for f in before if f.path == original and f.fingerprint in table.get(original, ())]
        keys = {finding.key for finding in accepted}
        staying = [f for f in after if f.path == original and f.key in keys]
        moved = Counter(f.code for f in accepted) - Counter(f.code for f in staying)
        old = {(finding.path, finding.fingerprint) for finding in before}
        for finding in sorted(publishable(tree, after), key=lambda finding: finding.key not in keys):
            if (finding.path, finding.fingerprint) not in old and moved[finding.code] > 0:
                moved[finding.code] -= 1
                table.setdefault(finding.path, {})[finding.fingerprint] = finding.code
        if table == baseline.findings:
            return []
        baseline.accept(table)
        return [Rewrite(tree.real(BASELINE_PATH), content, encode(baseline.data))]

    @cached_property
    def _findings(self) -> tuple[list[Finding], list[Finding]]:
        """The findings in the files that would be written, before and after the split."""
        return self._lint(self._before, self.earlier_results), self._lint(self.after, self.results)

    def _lint(self, view: View, results: Mapping[str, Result]) -> list[Finding]:
        store, counted = Store(), {path: r for path, r in results.items() if view.discovery.kind(path)}
        for path, result in (self._rivals | counted).items():
            store.put(path, LOCAL, result)
        scores = Scores(Gate(view.config, Baseline(), [LOCAL]), store, view.texts.get(self.paths), {})
        codes = [code for code in _CODES if code not in _SLOW_CODES or view.tree.exists(BASELINE_PATH)]
        return engine.run(replace(view, paths=self.paths, scores=scores), codes)

    @cached_property
    def _rivals(self) -> dict[str, Result]:
        """The results of the other rules that open with the words of a new trigger, and so may share it."""
        triggers = {result.trigger_terms for result in self.results.values()}
        triggers -= {frozenset(), *(result.trigger_terms for result in self.earlier_results.values())}
        found = self._before.discovery.find()
        rules = self._before.texts.get(p for p in found if found[p] is Kind.RULE and p not in self.paths)
        openings = {rule: set(terms(rule.text[:_OPENING_CHARACTERS])) for rule in rules.values()}
        return self._score(rule for rule, words in openings.items() if any(map(words.issuperset, triggers)))

    def _score(self, documents: Iterable[Document]) -> dict[str, Result]:
        if any(reader == LOCAL for reader, _ in self._scoring.failures):
            return {}
        return {scored.document.path: scored.result for scored in self._scoring.read(LOCAL, list(documents))}


def _loadable_files(view: View) -> dict[str, set[str]]:
    """Return for each agent the prose that it can load at some time, and any code that it always imports."""
    groups = view.co_loaded.groups().items()
    return {agent: {*paths, *(file.path for file in view.loading.context(agent))} for agent, paths in groups}
