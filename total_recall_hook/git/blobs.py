"""Read many blobs in bounded memory. Nothing here fetches objects, or fails because a clone lacks them."""

from collections import deque
from collections.abc import Collection, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from itertools import islice

from total_recall_hook.git.repo import Repo, split_batch

_BATCH_BYTES = 8 * 1024 * 1024
_OVERHEAD_BYTES = 4096
"""To find and open a blob takes about as long as to read this many bytes."""
_READERS = 3


def blob_sizes(repo: Repo, blobs: Collection[str]) -> dict[str, int]:
    """Return the size of each of these blobs that the clone has."""
    check = ("cat-file", "--batch-check=%(objectname) %(objectsize)", "--buffer")
    out, is_whole = repo.offline(*check, stdin=_lines(blobs)) if blobs else (b"", True)
    if not is_whole:  # In a partial clone, git may stop at the first blob that it would have to fetch.
        present = ("rev-list", "--objects", "--no-object-names", "--ignore-missing", "--missing=allow-any")
        out, _ = repo.offline(*present, "--stdin", stdin=_lines(blobs))
        out, _ = repo.offline(*check, stdin=out)
    rows = map(str.split, out.decode().splitlines())
    return {blob: int(size) for blob, size in rows if size.isdigit()}


def read_blobs(repo: Repo, blobs: Collection[str], sizes: Mapping[str, int]) -> Iterator[bytes]:
    """Yield the content of each blob, in order. Git reads the next batches while the caller works on one."""
    batches: list[list[str]] = []
    room = 0
    for blob in blobs:
        if room <= 0:
            batches.append([])
            room = _BATCH_BYTES
        batches[-1].append(blob)
        room -= sizes[blob] + _OVERHEAD_BYTES

    def read(batch: list[str]) -> bytes:
        return repo.git("cat-file", "--batch", "--buffer", stdin=_lines(batch))

    with ThreadPoolExecutor(_READERS) as pool:
        started = (pool.submit(read, batch) for batch in batches)
        running = deque(islice(started, _READERS))
        while running:
            out = running.popleft().result()
            running.extend(islice(started, 1))
            yield from (content or b"" for content in split_batch(out))


def _lines(blobs: Collection[str]) -> bytes:
    return "".join(f"{blob}\n" for blob in blobs).encode()
