"""A file in the form in which it is compared: its statements, and vectors for them."""

import math
import re
import zlib
from collections import Counter
from collections.abc import Sequence
from functools import cache, cached_property
from itertools import chain, groupby

import numpy as np
from numpy.typing import NDArray

from total_recall_hook.agents.tokens import estimate
from total_recall_hook.checks.statement_cache import StatementCache
from total_recall_hook.embedding.embedder import Vectors, unit
from total_recall_hook.markdown.document import Document
from total_recall_hook.markdown.statements import Statement
from total_recall_hook.text.words import STOP_WORDS, singular

Indexes = NDArray[np.int64]

_FEWEST_TOKENS = 4
_FEWEST_TOKENS_BEFORE_COLON = 10
_STATEMENTS_PER_CHUNK = 6
_USES_OF_A_RARE_TERM = 3
"""A term keeps its full weight up to so many uses in a file, since a repeat in that file is a second use."""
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
    def sections(self) -> NDArray[np.int64]:
        """The line of each statement's heading. They are in ascending order."""
        return np.array([statement.section for statement in self.statements], np.int64)

    @cached_property
    def term_vectors(self) -> Vectors:
        """A vector of each statement's terms, in which those that are common in this file count for less."""
        vectors = term_vectors(self.texts)
        uses = np.maximum(np.count_nonzero(vectors, axis=0), _USES_OF_A_RARE_TERM)
        return unit(vectors / np.sqrt(uses, dtype=np.float32))

    @cached_property
    def chunk_vectors(self) -> Vectors:
        """A term vector for each few statements, to find the files that are worth comparing."""
        return unit(np.add.reduceat(self.term_vectors, _chunk_starts(self.statements)))

    def embeddings(self, indexes: Indexes) -> Vectors:
        """Return the embeddings of some statements, or their term vectors if the model is not on disk."""
        model, texts = self._cache.vectors, [self.texts[index] for index in indexes]
        return model.embed(texts) if model else term_vectors(texts)


def words(text: str) -> list[str]:
    """Return the words in lower case. A Chinese, Japanese or Korean character counts as one."""
    return _WORD.findall(text.lower())


def terms(text: str) -> set[str]:
    return {singular(word) for word in words(text) if word not in STOP_WORDS}


def term_vectors(texts: Sequence[str]) -> Vectors:
    """Return a hashed bag of terms for each text, as a unit vector.

    The hashing is signed: half of all terms count as -1, so that collisions cancel out on average.
    """
    hashes = [list(map(_term_hash, terms(text))) for text in texts]
    rows = np.repeat(np.arange(len(texts)), list(map(len, hashes)))
    present = np.zeros((len(texts), 2 * _HASH_BUCKETS), np.int8)
    present[rows, np.fromiter(chain.from_iterable(hashes), np.int64)] = 1
    return unit((present[:, :_HASH_BUCKETS] - present[:, _HASH_BUCKETS:]).astype(np.float32))


@cache
def _term_hash(term: str) -> int:
    return zlib.crc32(term.encode()) % (2 * _HASH_BUCKETS)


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
