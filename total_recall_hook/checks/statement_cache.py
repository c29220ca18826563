"""The statements of a project's instruction files, parsed once for each text and cached on disk."""

import marshal
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING

import total_recall_hook.embedding  # noqa: F401  It limits the threads of NumPy, before a check imports that.
from total_recall_hook.agents.loading import Loading
from total_recall_hook.config.settings import Config
from total_recall_hook.disk_cache import DiskCache
from total_recall_hook.errors import BadFileError, ReaderError
from total_recall_hook.git.repo import STATE_FOLDER
from total_recall_hook.markdown.document import Document
from total_recall_hook.markdown.statements import VERSION, Statement, statements
from total_recall_hook.snapshots.tree import CommitTree, Tree

if TYPE_CHECKING:
    from total_recall_hook.embedding.vectors import VectorCache


class StatementCache:
    def __init__(self, tree: Tree, config: Config, loading: Loading) -> None:
        self._tree, self._config, self._loading = tree, config, loading
        self._folder = tree.repo.common_dir / STATE_FOLDER if tree.repo else None
        self._statements: dict[str, Sequence[Statement]] = {}
        self._disk = self._folder and DiskCache(self._folder / "statements", f"{VERSION} {marshal.version} ")
        self._needs_pruning = not isinstance(tree, CommitTree)

    def of(self, document: Document) -> Sequence[Statement]:
        """Return a file's statements. A file that is past the parser's limits has none."""
        if document.digest not in self._statements:
            self._statements[document.digest] = self._read_or_parse(document)
        return self._statements[document.digest]

    @cached_property
    def vectors(self) -> "VectorCache | None":
        """The embedding cache, or None if the model is not on disk. The checks then compare words only."""
        from total_recall_hook.embedding.vectors import VectorCache

        try:
            return VectorCache(self._config.local, self._tree.root, self._folder)
        except ReaderError:
            return None

    def _read_or_parse(self, document: Document) -> Sequence[Statement]:
        if self._disk and (value := self._disk.read(document)):
            with suppress(EOFError, ValueError, TypeError):
                return list(map(Statement._make, marshal.loads(value)))
        found: list[Statement] = []
        with suppress(BadFileError):
            found = statements(document)
        if self._disk:
            if self._needs_pruning:  # The first write of a run makes room.
                self._needs_pruning = False
                documents = list(self._loading.instructions.values())
                self._disk.prune(len(documents), documents)
            self._disk.write(document, marshal.dumps(list(map(tuple, found))))
        return found
