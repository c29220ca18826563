"""One copy of the model for the whole process."""

from contextlib import suppress
from pathlib import Path

from total_recall_hook.config.settings import LocalSettings
from total_recall_hook.embedding.embedder import Embedder
from total_recall_hook.embedding.model import ModelFiles, locate, stamp
from total_recall_hook.errors import ReaderError

loaded: dict[tuple[ModelFiles, str], Embedder] = {}


def load(settings: LocalSettings, root: Path, *, download: bool = True) -> Embedder:
    """Return the model, which is verified before its first use. Raises ReaderError if it is unavailable."""
    with suppress(ReaderError, KeyError):
        files = locate(settings, root, download=False)
        return loaded[files, stamp(files)]
    files = locate(settings, root, download=download, verify=True)
    embedder = Embedder(files)
    loaded.clear()
    loaded[files, stamp(files)] = embedder
    return embedder
