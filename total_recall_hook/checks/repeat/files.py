"""A file in the form in which it is compared: its statements, and vectors for them."""

import math
import re
import zlib
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from itertools import groupby

import numpy as np

from total_recall_hook.agents.tokens import estimate
from total_recall_hook.checks.statement_cache import StatementCache
from total_recall_hook.embedding.embedder import Vectors
from total_recall_hook.embedding.vectors import dequantize, quantize
from total_recall_hook.markdown.document import Document
from total_recall_hook.markdown.statements import Statement
from total_recall_hook.text.words import STOP_WORDS, singular

_FEWEST_TOKENS = 4
_FEWEST_TOKENS_BEFORE_COLON = 10
_STATEMENTS_PER_CHUNK = 6
_CHUNKS_VERSION = 1
"""Raise it when the same statements would give other chunk vectors, which are cached."""
_HASH_BUCKETS = 512
_ROWS_AT_ONCE = 256
_WORD = re.compile(r"[\u3040-\u9fff\uac00-\ud7af]|[^\W_\u3040-\u9fff\uac00-\ud7af]+")


class ComparedFile:
    def __init__(self, document: Document, cache: StatementCache) -> None:
        self.document, self.path, self._cache = document, document.path, cache
        self.statements = _substantial(cache.of(document))
        self.texts = [statement.text for statement in self.statements]

    @cached_property
    def tokens(self) -> list[int]:
        return list(map(estimate, self.texts))

    @cached_property
    def section_sizes(self) -> Counter[int]:
        return Counter(statement.section for statement in self.statements)

    @cached_property
    def vectors(self) -> Vectors:
        """Return each statement's embedding, or a vector of its terms if the model is not on disk."""
        return self._cache.vectors.embed(self.texts) if self._cache.vectors else term_vectors(self.texts)


class ComparedFiles:
    """Prepares each file once, and keeps its chunk vectors on disk."""

    def __init__(self, statements: StatementCache) -> None:
        model = statements.vectors
        self._statements = statements
        self._cache = statements.cache("sketches", f"{_CHUNKS_VERSION} {model.stamp}") if model else None
        self._files: dict[str, ComparedFile] = {}

    def of(self, document: Document) -> ComparedFile:
        if document.path not in self._files:
            self._files[document.path] = ComparedFile(document, self._statements)
        return self._files[document.path]

    def chunk_vectors(self, document: Document) -> Vectors:
        """Return a vector for each few statements of a file, to find the files that are worth comparing."""
        cached = self._cache.read(document) if self._cache else None
        if cached:
            count, width = int.from_bytes(cached[:4]), int.from_bytes(cached[4:8])
            return dequantize(np.frombuffer(cached[8:], np.int8).reshape(count, width))
        file = self.of(document)
        starts = _chunk_starts(file.statements)
        rows = quantize(np.add.reduceat(file.vectors, starts) if starts else file.vectors)
        shape = b"".join(size.to_bytes(4) for size in rows.shape)
        self._statements.keep(self._cache, document, shape + rows.tobytes())
        return dequantize(rows)


def words(text: str) -> list[str]:
    """Return the words in lower case. A Chinese, Japanese or Korean character counts as one."""
    return _WORD.findall(text.lower())


def terms(text: str) -> set[str]:
    return {singular(word) for word in words(text) if word not in STOP_WORDS}


def term_vectors(texts: Sequence[str]) -> Vectors:
    """Return a hashed bag of words for each text, as a unit vector."""
    vectors = np.zeros((len(texts), _HASH_BUCKETS), np.float32)
    for row, text in enumerate(texts):
        buckets = list({zlib.crc32(term.encode()) % _HASH_BUCKETS for term in terms(text)})
        vectors[row, buckets] = max(len(buckets), 1) ** -0.5
    return vectors


def best_cosines(vectors: Vectors, among: Vectors) -> Vectors:
    """Return, for each of `vectors`, its highest cosine with any of `among`."""
    blocks = (among[start : start + _ROWS_AT_ONCE] for start in range(0, len(among), _ROWS_AT_ONCE))
    highest: Vectors = np.max([(block @ vectors.T).max(axis=0) for block in blocks], axis=0)
    return highest


def _substantial(statements: Sequence[Statement]) -> list[Statement]:
    """Return the statements that are long enough to compare, with each code block joined into one."""
    substantial = []
    for code_block, group in groupby(statements, lambda s: s.block if s.kind == "code" else None):
        found = list(group)
        if code_block:
            found = [found[0]._replace(text=" ".join(s.text for s in found), last_line=found[-1].last_line)]
        for statement in found:
            fewest = _FEWEST_TOKENS_BEFORE_COLON if statement.text.endswith(":") else _FEWEST_TOKENS
            if estimate(statement.text) >= fewest:
                substantial.append(statement)
    return substantial


def _chunk_starts(statements: Sequence[Statement]) -> list[int]:
    """Return the index at which each section starts, and at which each equal part of a long one does."""
    starts, start = [], 0
    for _, section in groupby(statements, lambda statement: statement.section):
        length = len(list(section))
        parts = math.ceil(length / _STATEMENTS_PER_CHUNK)
        starts += [start + length * part // parts for part in range(parts)]
        start += length
    return starts
