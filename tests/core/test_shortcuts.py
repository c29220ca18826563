"""The shortcuts that an ordinary commit takes give the answers of the long way."""

import os
import random

import pytest

from total_recall_hook.git.listing import LIST_INDEX, Listing
from total_recall_hook.git.repo import GitError, Repo
from total_recall_hook.markdown.document import Document

NAMES = (
    "a",
    "a.b",
    "a-b",
    "a0",
    "A",
    "é",
    "\U0001f600",
    "\uff5e",
    "\udcff",
    "a b",
    "a\tb",
    "a\nb",
    "120000 x",
)
MODES = ("100644", "100644", "100755", "120000", "160000")


@pytest.mark.parametrize("seed", range(5))
def test_a_search_of_the_listing_finds_what_was_put_in_the_index(repo, seed):
    rng, git = random.Random(seed), Repo.find(repo.root)
    paths = {"/".join(rng.choices(NAMES, k=rng.randint(2, 3))) for _ in range(150)}
    modes = {p: rng.choice(MODES) for p in sorted(paths) if not any(q.startswith(f"{p}/") for q in paths)}
    blob = git.ask("hash-object", "-w", "--stdin", stdin=b"x")
    records = "".join(f"{mode} {blob}\t{path}\0" for path, mode in modes.items())
    git.git("update-index", "-z", "--index-info", stdin=os.fsencode(records))
    files = {path: mode for path, mode in modes.items() if mode != "160000"}
    for query in (LIST_INDEX, ("ls-tree", "-r", "-z", git.ask("write-tree"))):
        listing = Listing(git.git(*query))
        assert {p: listing[p].mode for p in (*paths, *NAMES, "", "\ud800") if p in listing} == files
        assert set(listing.links) == {path for path, mode in modes.items() if mode == "120000"}
        assert listing.submodules == modes.keys() - files.keys()
        for name in NAMES:
            assert set(listing.under(name)) == {path for path in files if path.startswith(f"{name}/")}
        assert set(listing) == files.keys()


def test_an_empty_listing_has_nothing():
    assert ("a" in Listing(), Listing().under("a"), Listing().links, len(Listing())) == (False, [], [], 0)


def test_an_answer_from_ahead_serves_once_and_only_within_its_block(repo):
    git, query = Repo.find(repo.root), ("-c", "alias.tick=!echo x >> ticks; wc -l < ticks", "tick")
    with git.prefetch(query):
        assert [git.ask(*query), git.ask(*query)] == ["1", "2"]
    with git.prefetch(query):
        pass
    assert git.ask(*query) == "4"


def test_a_query_that_fails_ahead_gives_gits_own_message(repo):
    git, query = Repo.find(repo.root), ("cat-file", "blob", "no-such-name")
    with git.prefetch(query), pytest.raises(GitError, match="no-such-name"):
        git.git(*query)


def test_the_lines_with_a_string_are_those_that_a_search_of_each_line_finds():
    rng = random.Random(0)
    for _ in range(300):
        document = Document("a.md", None, "".join(rng.choices("ab \n", k=rng.randrange(30))))
        strings = ["".join(rng.choices("ab ", k=rng.randint(1, 3))) for _ in range(2)]
        expected = {n for n, line in enumerate(document.lines, 1) if any(s in line for s in strings)}
        assert document.lines_with(strings) == expected
