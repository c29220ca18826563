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
    from total_recall_hook.readers.claude.reader import ClaudeReader, ClaudeSession


class Readers:
    """The readers of one run. Each is imported and made only when it is first needed."""

    def __init__(
        self, project: Project, *, deadline: float | None = None, batch: bool = False, refresh: bool = False
    ) -> None:
        self._project, self._deadline, self._batch, self._refresh = project, deadline, batch, refresh
        self._session: ClaudeSession | None = None
        self.cache = ScoreCache(project)

    def get(self, name: str) -> Reader:
        return self._local if name == LOCAL else self._claude(name)

    def estimate(self, name: str, documents: Sequence[Document]) -> tuple[int, float | None]:
        """Return the API calls that reading these files would take, and their cost if it is known."""
        return (0, 0.0) if name == LOCAL else self._claude(name).estimate(documents)

    def bill(self) -> str | None:
        """Return a line with the tokens and the cost, or None if nothing was paid for."""
        return self._session.bill.summary() if self._session else None

    @cached_property
    def _local(self) -> Reader:
        from total_recall_hook.readers.local.reader import LocalReader

        return LocalReader(self._project.config.local, self._project.root, self._project.state_dir)

    def _claude(self, name: str) -> "ClaudeReader":
        from total_recall_hook.readers.claude.reader import ClaudeReader, ClaudeSession

        self._session = self._session or ClaudeSession(
            self._project.config.claude,
            self._project.state_dir,
            is_strong,
            deadline=self._deadline,
            batch=self._batch,
            refresh=self._refresh,
        )
        return ClaudeReader(name, self._session)
