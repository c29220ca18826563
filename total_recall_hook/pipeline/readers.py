"""The readers of one run, each made when it is first needed."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from total_recall_hook.config.settings import LOCAL
from total_recall_hook.markdown.document import Document
from total_recall_hook.pipeline.project import Project
from total_recall_hook.pipeline.score_cache import ScoreCache
from total_recall_hook.readers.protocol import Reader
from total_recall_hook.resonance import is_strong

if TYPE_CHECKING:
    from total_recall_hook.readers.claude.session import Session


class Readers:
    def __init__(
        self, project: Project, *, deadline: float | None = None, batch: bool = False, refresh: bool = False
    ) -> None:
        self._project, self._deadline, self._batch, self._refresh = project, deadline, batch, refresh
        self._session: Session | None = None
        self.cache = ScoreCache(project)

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
