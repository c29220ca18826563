"""Edits to other tools' files keep every other character."""

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from total_recall_hook.setup import blocks, lefthook, pre_commit, scripts, shell_syntax
from total_recall_hook.setup.editor import UneditableError

PRE_COMMIT = [
    "repos: []\n",
    "repos: []  # none yet\nci:\n  skip: [a]\n",
    "---\nrepos:\n- repo: meta\n  hooks: [{id: identity}]\n...\n",
    "repos:\n    -   repo: meta\n        hooks:\n        -   id: identity\n        # off\n\n# Top.\nx: 1\n",
    "repos:\n  -\n    repo: meta\n    hooks: []\n",
    "repos:\n  - repo: local\n    hooks:\n      - id: a\n        entry: |\n          x\n          # text\n",
    "x: &x [a]\nrepos:\n  - repo: café\n    hooks: *x\n",
    "x: &x {repo: meta}\nrepos:\n  - *x\n",
    "repos: [{repo: meta, hooks: []}]\n",
    '{"repos": [\n  {"repo": "meta"},\n]}\n',
]
LEFTHOOK = [
    "# Only a comment.\n",
    "pre-push:\n  commands:\n    a: {run: b}\n",
    "pre-commit:\n    commands:\n        a:\n            run: b\n    parallel: true\n\npre-push: {}\n",
    "pre-commit: {commands: {a: {run: b}}}\n",
]
SAVED = {
    "lf": lambda text: text,
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "no final newline": lambda text: text.rstrip("\n"),
}


@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.parametrize("text", PRE_COMMIT)
def test_a_pre_commit_entry_goes_last_and_comes_out_without_trace(text, saved):
    text = SAVED[saved](text)
    if saved == "no final newline" and "|" in text:  # A line break would change the last value.
        with pytest.raises(UneditableError):
            pre_commit.add("c.yaml", text, None)
        return
    edited = pre_commit.add("c.yaml", text, None)
    *others, ours = yaml.safe_load(edited)["repos"]
    assert (others, ours["hooks"][0]["id"]) == (yaml.safe_load(text)["repos"], "total-recall")
    assert edited.count("\r") == (edited.count("\n") if saved == "crlf" else 0)
    assert pre_commit.add("c.yaml", edited, None) == edited
    assert pre_commit.remove("c.yaml", edited) == text


@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.parametrize("text", LEFTHOOK)
def test_a_lefthook_command_comes_out_without_trace(text, saved):
    text = SAVED[saved](text)
    edited = lefthook.add("l.yml", text)
    assert "hook" in yaml.safe_load(edited)["pre-commit"]["commands"]["total-recall"]["run"]
    assert lefthook.remove("l.yml", edited) == text


def test_undo_keeps_a_hook_that_was_added_beside_ours():
    edited = pre_commit.add("c.yaml", "repos: []\n", None) + "      - id: mine\n"
    rest = pre_commit.remove("c.yaml", edited)
    assert rest == "repos:\n  - repo: local\n    hooks:\n      - id: mine\n"


@pytest.mark.parametrize(
    "text", ["- a\n", "pre-commit: text\n", "a: &a\n  commands:\n    x: {run: y}\npre-commit: *a\n"]
)
def test_an_edit_that_would_change_anything_else_is_refused(text):
    with pytest.raises(UneditableError):
        lefthook.add("l.yml", text)


@given(st.lists(st.text("ab #*", max_size=4)), st.sampled_from(["\n", "\r\n"]))
def test_a_block_is_added_once_and_comes_out_without_trace(lines, newline):
    text = newline.join(lines)
    edited = blocks.with_patterns(blocks.with_patterns(text, ["/a"]), ["/a", "/b"])
    assert blocks.lines_in(edited) == ["/a", "/b"]
    assert blocks.without_patterns(edited, ["/a", "/b"]) == text


@pytest.mark.parametrize(
    ("text", "is_call"),
    [
        ('echo "tip: run total-recall hook by hand"', False),
        ("a || echo run total-recall hook", False),
        ("make lint  # and total-recall hook", False),
        ("warn 'first\ntotal-recall hook\n'", False),
        ("cat <<'END'\ntotal-recall hook\nexit\nEND", False),
        ('TIP="total-recall hook"', False),
        ("echo '#' $# && A=b uv run total-recall hook", True),
        ('if ! ".venv/bin/total-recall" \\\n hook; then exit 1; fi', True),
        ("sh -ec 'total-recall hook'", True),
        ('said="$(total-recall hook)"', True),
        ("exec total-recall hook", True),
    ],
)
def test_a_mention_of_the_hook_is_not_a_call(text, is_call):
    added = scripts.add_to_script(f"{text}\n", husky=True)
    assert (shell_syntax.reaches_the_hook(text), added == f"{text}\n") == (is_call, is_call)
    assert shell_syntax.reaches_the_hook(added)
    config = yaml.safe_dump({"pre-commit": {"jobs": [{"run": text, "fail_text": "total-recall hook"}]}})
    assert (lefthook.add("l.yml", config) == config) == is_call
