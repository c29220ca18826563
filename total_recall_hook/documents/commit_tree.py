"""The files of a project as an earlier commit has them."""

from collections.abc import Iterable

from total_recall_hook.documents.forms import Content, Forms
from total_recall_hook.documents.tree import StagedTree
from total_recall_hook.errors import BadFileError
from total_recall_hook.git import filters
from total_recall_hook.git.listing import Listing
from total_recall_hook.git.repo import GitError, Repo


class CommitTree(StagedTree):
    def __init__(self, repo: Repo, commit: str) -> None:
        super().__init__(repo)
        self._repo = repo
        self.paths = self._entries = Listing(repo.git("ls-tree", "-r", "-z", "--full-tree", commit))

    def read(self, paths: Iterable[str]) -> dict[str, Content]:
        wanted = list(paths)
        try:
            return self._read_staged(wanted)
        except GitError:
            return dict.fromkeys(wanted, BadFileError("is not in this clone."))

    def read_forms(self, paths: Iterable[str]) -> dict[str, Forms]:
        stored = self.read(paths)
        forms = {path: Forms(content) for path, content in stored.items()}
        for path in filters.converted(self._repo, list(stored)):
            if (working := filters.checked_out(self._repo, self._entries[path].blob, path)) is not None:
                forms[path] = Forms(working, stored[path])
        return forms
