"""What a check may look at: a project at one moment, and the change that led to it."""

from collections.abc import Collection, Iterable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from total_recall_hook.agents.discovery import Discovery
from total_recall_hook.config.settings import OFF
from total_recall_hook.documents.commit_tree import CommitTree
from total_recall_hook.documents.document import Document
from total_recall_hook.documents.texts import Texts
from total_recall_hook.git.changes import Changes

if TYPE_CHECKING:
    from total_recall_hook.agents.company import Company
    from total_recall_hook.agents.loading import Loading
    from total_recall_hook.checks.wording.said import Said
    from total_recall_hook.documents.directives import Directive


class View:
    """Nothing is read or imported until it is asked for. The engine drops findings beyond the hints."""

    def __init__(
        self, discovery: Discovery, change: Changes | None = None, loaded: Iterable[Document] = ()
    ) -> None:
        self.discovery, self.tree, self.config = discovery, discovery.tree, discovery.config
        self.repo = self.tree.repo
        self.texts = Texts(self.tree, self.discovery.any_kind, loaded)
        self.change = change
        """A hint: in a file that it does not touch, only what it broke is wanted."""
        self.committing = False
        """Whether `change` is the commit in progress, and not a branch."""
        self.commit: str | None = None
        """The commit that this shows. None for the present, whose history is HEAD's."""
        self.paths: Collection[str] | None = None
        """A hint: only findings in these files are wanted."""
        self.keys: Collection[str] | None = None
        """A hint: only findings with these keys are wanted."""
        self._comments: dict[str, Sequence[Directive]] = {}

    def is_exempt(self, code: str, path: str, line: int) -> bool:
        """By the config or a comment. A check that groups places leaves it out, and tells of the rest."""
        is_off = self.config.level(code, path) == OFF
        return is_off or any(comment.silences(code, line) for comment in self.comments(path))

    def comments(self, path: str) -> "Sequence[Directive]":
        if path not in self._comments:
            from total_recall_hook.checks.comments import comments

            document = self.texts.get([path]).get(path)
            self._comments[path] = comments(document) if document else ()
        return self._comments[path]

    def name_in(self, parent: "View", path: str) -> str:
        """What a file was called in one of `before`. Its own name, if it is new."""
        return self.change.renamed.get(path, path) if self.change and path not in parent.tree.paths else path

    def wants(self, path: str) -> bool:
        return self.paths is None or path in self.paths

    @cached_property
    def files(self) -> Collection[str]:
        """What exists: git's index, and any untracked files of the tree. Outside git, ask `tree.exists`."""
        if self.repo is None or self.commit or self.tree.paths is self.repo.entries:
            return self.tree.paths
        return {*self.repo.entries, *self.tree.paths}

    @cached_property
    def loading(self) -> "Loading":
        from total_recall_hook.agents.loading import Loading

        return Loading(self.tree, self.config, self.discovery, self.texts)

    @cached_property
    def company(self) -> "Company":
        from total_recall_hook.agents.company import Company

        return Company(self.loading)

    @cached_property
    def said(self) -> "Said":
        from total_recall_hook.checks.wording.said import Said

        return Said(self.tree, self.config, self.loading)

    @cached_property
    def before(self) -> list["View"]:
        """The project in each parent of the change, under today's config."""
        views = []
        if self.repo and self.change:
            for commit in self.change.parents:
                views.append(View(Discovery(CommitTree(self.repo, commit), self.config)))
                views[-1].commit = commit
        return views
