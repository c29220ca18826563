"""What a check may look at: a project at one moment, and the change that led to it."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar, cast

from total_recall_hook.agents.discovery import Discovery
from total_recall_hook.agents.generators import Origins
from total_recall_hook.agents.loading import Loading
from total_recall_hook.checks.comments import Comments
from total_recall_hook.checks.statement_cache import StatementCache
from total_recall_hook.config.settings import OFF, Config
from total_recall_hook.git.changes import Changes
from total_recall_hook.git.repo import Repo
from total_recall_hook.markdown.document import Document
from total_recall_hook.snapshots.tree import CommitTree, Texts, Tree
from total_recall_hook.store.baseline import Baseline
from total_recall_hook.text.records import is_record_file

if TYPE_CHECKING:
    from total_recall_hook.agents.co_loading import CoLoadedFiles
    from total_recall_hook.checks.audit_evidence import Agreement
    from total_recall_hook.checks.gate import Scores

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class View:
    """Make one with `of`, and vary it with `dataclasses.replace`. Nothing is read until it is asked for."""

    discovery: Discovery
    texts: Texts
    """`texts.get(paths)` reads any of the project's files."""
    loading: Loading
    """What each agent loads. `loading.instructions` has the instruction files, by path."""
    statements: StatementCache
    comments: Comments
    origins: Origins
    """Which lines a tool generated, and from which source."""
    change: Changes | None = None
    """The commit or the branch that is being checked, or None for the project as a whole."""
    committing: bool = False
    """Whether `change` is the commit in progress, and not a branch."""
    commit: str | None = None
    """The earlier commit that this view shows, or None for the present."""
    paths: Collection[str] | None = None
    """Only findings in these files are wanted. The engine drops others, so a check need not look."""
    keys: Collection[str] | None = None
    """Only findings with these keys are wanted."""
    baseline: Baseline = field(default_factory=Baseline)
    scores: "Scores | None" = None
    """The readers' results, for the checks that need them."""
    agreements: "Sequence[Agreement]" = ()
    """What the readings of an audit agree on."""
    _results: dict[object, Any] = field(default_factory=dict, init=False, repr=False)

    @classmethod
    def of(cls, discovery: Discovery, loaded: Iterable[Document] = ()) -> "View":
        """Return a view of a whole project. The documents that are `loaded` will not be read again."""
        texts = Texts(discovery.tree, discovery.any_kind, loaded)
        loading = Loading(discovery, texts)
        statements = StatementCache(discovery.tree, discovery.config, loading)
        return cls(discovery, texts, loading, statements, Comments(texts), Origins(discovery.tree, texts))

    @property
    def tree(self) -> Tree:
        return self.discovery.tree

    @property
    def repo(self) -> Repo | None:
        return self.discovery.tree.repo

    @property
    def config(self) -> Config:
        return self.discovery.config

    @cached_property
    def files(self) -> Collection[str]:
        """The files that exist: git's index, and any untracked ones. Outside git, ask `tree.exists`."""
        if self.repo is None or self.commit or self.tree.paths is self.repo.entries:
            return self.tree.paths
        return {*self.repo.entries, *self.tree.paths}

    @cached_property
    def checked_texts(self) -> dict[str, Document]:
        """The wanted files that have to be true of the project: instructions, and any that were named."""
        named = {}
        if self.scores and self.scores.named:  # A folder with no file that counts stands for all its files.
            scored = self.scores.documents
            named = {p: scored[p] for p in scored if p in self.scores.named or not self.discovery.kind(p)}
        texts = named | self.loading.instructions
        return {path: texts[path] for path in texts if self.wants(path) and not is_record_file(path)}

    @cached_property
    def co_loaded(self) -> "CoLoadedFiles":
        from total_recall_hook.agents.co_loading import CoLoadedFiles  # Few commits need it.

        return CoLoadedFiles(self.loading)

    @cached_property
    def parents(self) -> list["View"]:
        """The project in each parent commit of the change, under today's config."""
        if not (self.repo and self.change):
            return []
        return [
            replace(View.of(Discovery(CommitTree(self.repo, commit), self.config)), commit=commit)
            for commit in self.change.parents
        ]

    def name_in(self, parent: "View", path: str) -> str:
        """Return what a file was called in one of the `parents`. A new file has its own name."""
        return self.change.renamed.get(path, path) if self.change and path not in parent.tree.paths else path

    def wants(self, path: str) -> bool:
        return self.paths is None or path in self.paths

    def is_exempt(self, code: str, path: str, line: int) -> bool:
        """Return whether the config or a comment turns a check off at a place."""
        return self.config.level(code, path) == OFF or self.comments.silence(code, path, line)

    def once(self, compute: Callable[["View"], T]) -> T:
        """Return `compute(self)`, and remember it, so that a check's `find` and `is_new` can share work."""
        if compute not in self._results:
            self._results[compute] = compute(self)
        return cast("T", self._results[compute])
