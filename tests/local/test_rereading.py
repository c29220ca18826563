"""An edit costs the model only what changed, and no result depends on what is cached."""

import pytest

from tests.support import ACCESSIBILITY, GRAB_BAG, LOGGING, MIGRATIONS
from total_recall_hook.config.settings import Kind, LocalSettings
from total_recall_hook.embedding.embedder import Embedder
from total_recall_hook.markdown.document import Document
from total_recall_hook.readers.local.reader import LocalReader

LONG = "\n".join((MIGRATIONS, LOGGING, ACCESSIBILITY, GRAB_BAG))
EDITED = LONG.replace(".\n", " on Tuesdays.\n", 1)


@pytest.fixture
def read(tmp_path):
    def read(text, folder=tmp_path / "state"):
        reader = LocalReader(LocalSettings(), tmp_path, folder)
        return next(reader.read([Document("a.md", Kind.RULE, text)]))[1]

    return read


def test_an_edit_embeds_only_the_texts_that_hold_it(read, monkeypatch):
    embedded, embed = [], Embedder.embed
    monkeypatch.setattr(Embedder, "embed", lambda self, texts: embedded.extend(texts) or embed(self, texts))
    read(LONG)
    assert len(embedded) > 15
    embedded.clear()
    read(EDITED)
    assert embedded
    assert all("tuesday" in text.lower() for text in embedded)


@pytest.mark.parametrize("damage", [bytes, lambda b: b[:-7], lambda b: bytes(len(b)), bytes.swapcase])
def test_the_readings_are_those_of_an_empty_cache(read, tmp_path, damage):
    read(LONG)
    file = tmp_path / "state/exact-vectors"
    file.write_bytes(damage(file.read_bytes()))
    assert read(EDITED) == read(EDITED, None)


def test_files_with_one_text_are_read_once(read, tmp_path, monkeypatch):
    texts = [LOGGING, MIGRATIONS, ACCESSIBILITY, MIGRATIONS]
    expected = list(map(read, texts))
    seen, read_one = [], LocalReader._read
    monkeypatch.setattr(LocalReader, "_read", lambda *args: seen.append(args[-1]) or read_one(*args))
    documents = [Document(f"{number}.md", Kind.RULE, text) for number, text in enumerate(texts)]
    found = list(LocalReader(LocalSettings(), tmp_path).read(documents))
    assert found == list(zip(documents, expected, strict=True))
    assert len(seen) == 3
