"""Git can make the file on disk differ from its blob."""

import hashlib
import json

import pytest

from tests.hook.support import (
    BASELINE,
    DB,
    EDITED,
    LOG,
    ROT13,
    adopt,
    assert_settled,
    codes,
    rescore,
    use_driver,
    use_filter,
)
from tests.support import GRAB_BAG, INDEX, LOGGING, MIGRATIONS, STORE, Sandbox

TEXT = EDITED + "- Try it on staging-seven first. $Id$\n"
LFS = "version https://git-lfs.github.com/spec/v1"
FILTERS = {
    "value": ("sed s/staging-seven/@SITE@/", "sed s/@SITE@/staging-seven/"),
    "lossy": ("grep -v staging-seven", "cat"),
    "pointer": (f"echo {LFS}; git hash-object -w --stdin", "tail -n 1 | xargs git cat-file blob"),
}
ATTRIBUTES = {"ident": "ident", "utf-16": "working-tree-encoding=UTF-16", "utf-8": "eol=crlf"}


def local(repo):
    return repo.json()["triggers"][DB]["models"]["local"]


def digest(text):
    return "sha256:" + hashlib.sha256(text.encode()).hexdigest()


@pytest.mark.parametrize("conversion", [*FILTERS, *ATTRIBUTES])
def test_every_command_reads_the_same_text(ruled, conversion):
    phrase, encoding = local(ruled)["phrase"], "utf-16" if conversion == "utf-16" else "utf-8"
    if conversion in FILTERS:
        use_filter(ruled, *FILTERS[conversion], pattern="db.md")
    else:
        ruled.write({".git/info/attributes": f"db.md {ATTRIBUTES[conversion]}\n"})
    ruled.write({DB: TEXT.encode(encoding)})
    assert codes(ruled) == ["stale"]
    ruled.run("scan", DB)
    scanned = ruled.read(STORE)
    ruled.git("restore", ".claude/*.json")

    ruled.git("add", DB)
    ruled.write({DB: LOGGING.encode(encoding)})  # Not in the commit.
    ruled.commit()
    ruled.git("restore", DB)
    assert (ruled.read(STORE), local(ruled)["phrase"]) == (scanned, phrase)
    assert (
        ruled.report("lint", "--since", "HEAD~")["files"]
        == ruled.report("check", "--since", "HEAD~")["files"]
    )
    ruled.run("seed", "--force")
    assert_settled(ruled)


@pytest.mark.parametrize("conversion", ["value", "pointer"])
def test_an_entry_from_either_form_is_current_and_so_is_a_clone_without_the_filter(ruled, conversion):
    use_filter(ruled, *FILTERS[conversion], pattern="db.md")
    ruled.commit({DB: TEXT})
    ruled.git("clone", "-q", ".", "../clone")
    assert_settled(Sandbox(ruled.root.parent / "clone"))
    for form in (TEXT, ruled.git("show", f"HEAD:{DB}").stdout):  # As the first release's seed and hook wrote.
        rescore(ruled, DB, digest=digest(form), blobDigest=None)
        assert (codes(ruled), "Scored 0" in ruled.run("seed").stdout) == ([], True)


def test_the_parents_text_is_read_through_the_filter(repo):
    use_filter(repo, ROT13, ROT13, pattern="*")
    adopt(repo, DB)
    assert repo.commit({DB: GRAB_BAG + "- Keep it short.\n"}).stderr == ""
    assert list(repo.json(BASELINE)["files"]) == [DB]


@pytest.mark.parametrize(
    ("clean", "smudge", "from_the_start"),
    [
        ("base64", "base64 -d", True),
        (ROT13, ROT13, True),
        (ROT13, ROT13, False),
        ("sed s/migration/@WORD@/g", "sed s/@WORD@/migration/g", True),
    ],
    ids=["base64", "cipher", "base from before the cipher", "value"],
)
def test_generated_files_under_a_filter_are_committed_and_merged_through_it(
    hooked, clean, smudge, from_the_start
):
    use_driver(hooked)
    if not from_the_start:
        hooked.commit({DB: MIGRATIONS})
    use_filter(hooked, clean, smudge, pattern=".claude/**" if from_the_start else ".claude/*.json")
    if from_the_start:
        hooked.commit({DB: MIGRATIONS})
    else:
        hooked.git("add", "--renormalize", ".")
    hooked.git("branch", "side")
    hooked.commit({DB: EDITED})
    hooked.git("switch", "-q", "side")
    if not from_the_start:
        hooked.write({path: hooked.git("show", f"HEAD:{path}").stdout for path in (STORE, INDEX)})
        hooked.git("add", "--renormalize", ".")
    hooked.commit({LOG: LOGGING})
    hooked.git("switch", "-q", "main")
    hooked.git("merge", "side")
    stored = hooked.spawn("sh", "-c", f"git show HEAD:{STORE} | {smudge}").stdout
    assert list(json.loads(stored)["triggers"]) == [DB, LOG]
    assert_settled(hooked)
