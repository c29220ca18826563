"""The readers' results for the files that a command looks at."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass

from total_recall_hook.checks.gate.gate import Gate
from total_recall_hook.checks.gate.verdict import Verdict
from total_recall_hook.errors import BadFileError
from total_recall_hook.markdown.document import Document
from total_recall_hook.store.triggers import Store


@dataclass(frozen=True)
class Scores:
    gate: Gate
    store: Store
    """It may have entries for other files too, to compare triggers with."""
    documents: Mapping[str, Document]
    unreadable: Mapping[str, BadFileError]
    named: Collection[str] = ()
    """The files that the user named. If one is unreadable that is an error, whatever its kind."""
    is_committed_store: bool = False
    """Whether this is `check`, which scores nothing and has to stay quick."""

    def among(self, paths: Iterable[str] | None) -> list[Document]:
        """Return the documents with these paths, or all of them."""
        if paths is None:
            return list(self.documents.values())
        return [self.documents[path] for path in sorted(paths) if path in self.documents]

    def verdicts(self, paths: Iterable[str] | None = None) -> list[Verdict]:
        """Return a verdict for each file and reader. A file's first one is the one that counts."""
        gate, verdicts = self.gate, []
        for document in self.among(paths):
            ruling = gate.ruling(document, self.store)
            others = gate.readers
            if ruling:
                verdicts.append(ruling)
                others = tuple(reader for reader in gate.readers[1:] if reader != ruling.reader)
            for reader in others:
                result = self.store.current(document, reader) or self.store.get(document.path, reader)
                if result:
                    verdicts.append(gate.verdict(document, reader, result))
        return verdicts


def by_path(documents: Iterable[Document]) -> dict[str, Document]:
    return {document.path: document for document in documents}
