"""Properties of `dead-name` and `stale-value` that hold for any text."""

from hypothesis import given, settings
from hypothesis import strategies as st

from total_recall_hook.checks.drift.claim import Support
from total_recall_hook.checks.drift.mentions import MentionFinder, Packages
from total_recall_hook.codebase.code import CodeFile

WORDS = "hash_password Cart total MAX_SIZE dry-run node port lint task def class 3 18 1.24 8080 1,000 true"
MARKS = '-- / /api :id {id} :: . : = ` ` " ( ) @ # * \u00e9 \u4e0a'
PIECES = [*WORDS.split(), *MARKS.split(), " ", " ", " = "]
LINES = st.lists(st.sampled_from(PIECES), max_size=14).map("".join)
PATHS = st.sampled_from(["a.py", "package.json", "Taskfile.yml", "tests/a.py", ".nvmrc", "Dockerfile"])
FINDER = MentionFinder("", Packages({"node"}, set()), is_generic=False)


@settings(max_examples=200)
@given(LINES)
def test_a_mention_is_where_it_says_it_is(line):
    for mention in FINDER.in_line(1, line):
        assert line[mention.column :].startswith(mention.text)


@settings(max_examples=200)
@given(LINES, LINES, PATHS)
def test_a_file_that_proves_a_claim_also_bears_it_out(line, start, path):
    """Otherwise a file that did not change would seem to have lost something."""
    for mention in FINDER.in_line(1, f"`{line}`"):
        for code in (line, f"{start}{line}", f'"{line}"', f"def {line}():", f"{line} = 3"):
            file = CodeFile(path, code.encode())
            if mention.claim.was_true(file):
                assert mention.claim.support(file) is Support.FULL
