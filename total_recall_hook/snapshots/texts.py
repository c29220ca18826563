"""The documents of a tree, each read at most once."""

from collections.abc import Callable, Iterable
from contextlib import suppress

from total_recall_hook.config.settings import Kind
from total_recall_hook.errors import BadFileError
from total_recall_hook.markdown.document import Document
from total_recall_hook.snapshots.forms import to_document
from total_recall_hook.snapshots.tree import Tree


class Texts:
    def __init__(self, tree: Tree, kind: Callable[[str], Kind], loaded: Iterable[Document] = ()) -> None:
        self._tree, self._kind = tree, kind
        self._known: dict[str, Document | None] = {document.path: document for document in loaded}

    def get(self, paths: Iterable[str]) -> dict[str, Document]:
        """Return those of `paths` that the tree lists and that are text. Ask for many, as it may run git."""
        listed = [path for path in paths if path in self._tree.paths]
        unread = [path for path in listed if path not in self._known]
        if unread:
            for path, forms in self._tree.read_forms(unread).items():
                self._known[path] = None
                with suppress(BadFileError):
                    self._known[path] = to_document(path, self._kind(path), forms)
        return {path: document for path in listed if (document := self._known[path])}
