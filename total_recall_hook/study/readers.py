"""The readers of one run, made when first needed."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from total_recall_hook.config.settings import LOCAL
from total_recall_hook.documents.document import Document
from total_recall_hook.readers.protocol import Reader
from total_recall_hook.resonance.convergence import is_strong
from total_recall_hook.resonance.scoring import scorer
from total_recall_hook.study.remembered import Remembered
from total_recall_hook.workspace.ledger import Ledger
from total_recall_hook.workspace.project import Project

if TYPE_CHECKING:
    from total_recall_hook.readers.claude.session import Session


class Readers:
    def __init__(
        self, project: Project, *, deadline: float | None = None, batch: bool = False, refresh: bool = False
    ) -> None:
        self._project, self._deadline, self._batch, self._refresh = project, deadline, batch, refresh
        self._session: Session | None = None
        self.remembered = Remembered(project)

    def get(self, name: str) -> Reader:
        return self._local if name == LOCAL else self._claude().reader(name)

    def estimate(self, name: str, documents: Sequence[Document]) -> tuple[int, float | None]:
        """Calls and US dollars; None where the model's price is not known."""
        if name == LOCAL:
            return 0, 0.0
        return self._claude().estimate(name, documents)

    def bill(self) -> str | None:
        """Tokens and cost, if anything was paid for."""
        return self._session.summary() if self._session else None

    @cached_property
    def _local(self) -> Reader:
        from total_recall_hook.readers.local.reader import LocalReader

        return LocalReader(self._project.config.local, self._project.root, self._project.state_dir)

    def _claude(self) -> "Session":
        from total_recall_hook.readers.claude.session import Session

        self._session = self._session or Session(
            self._project.config.claude,
            self._project.state_dir,
            is_strong,
            deadline=self._deadline,
            batch=self._batch,
            refresh=self._refresh,
        )
        return self._session


def scale(project: Project, ledger: Ledger) -> str | None:
    """What to mark a baseline with that is made now. None if there are stored entries to tell."""
    if LOCAL not in project.config.readers or not ledger.is_storeless:
        return None
    return scorer(Readers(project).get(LOCAL).version)
