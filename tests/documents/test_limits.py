"""What is read at each limit, and past it. `benchmarks/limits.py` has the times."""

import pytest
from markdown_it import MarkdownIt

from tests.support import GRAB_BAG
from total_recall_hook.checks.comments import ignore_reason
from total_recall_hook.config.settings import Kind
from total_recall_hook.errors import BadFileError
from total_recall_hook.markdown import commonmark
from total_recall_hook.markdown.document import Document
from total_recall_hook.markdown.links import Links
from total_recall_hook.markdown.parser import parse
from total_recall_hook.text.words import words


def texts(text):
    return [block.text for block in parse(text).blocks]


@pytest.mark.parametrize(
    "nest",
    [
        lambda depth: "".join(f"{'  ' * n}- {'deep' * (n == depth - 1) or 'a'}\n" for n in range(depth)),
        lambda depth: "1. " * depth + "deep",
        lambda depth: "> " * depth + "deep",
        lambda depth: ("> - " * depth)[: 2 * depth] + "deep",
        lambda depth: "".join("- " * depth + "| deep |\n" + "  " * depth + "|-|\n" for _ in range(2)),
    ],
)
def test_64_levels_are_read_to_the_bottom_and_65_are_refused(nest):
    assert texts(nest(64))[0].endswith("deep")
    with pytest.raises(BadFileError, match="more than 64 levels"):
        parse(nest(65))


@pytest.mark.parametrize(("text", "blocks"), [("a\n\n# b", 2), ("- a\n- b", 5), ("|a|b|\n|-|-|\nc", 9)])
def test_blocks_are_counted_with_the_cells_that_a_row_leaves_out(monkeypatch, text, blocks):
    monkeypatch.setattr(commonmark, "MAX_BLOCKS", blocks)
    assert texts(text)
    with pytest.raises(BadFileError, match="blocks and table cells"):
        parse(f"{text}\n\na")


def test_a_line_counts_for_each_quote_that_it_could_continue(monkeypatch):
    monkeypatch.setattr(commonmark, "MAX_QUOTED_LINES", 6)
    assert texts(">>> a\nb") == ["a b"]
    for text in (">>> a\nb\nc", "> # a\nb\n" * 3):
        with pytest.raises(BadFileError, match="lines in quotes"):
            parse(text)


def test_a_paragraph_with_too_many_marks_is_taken_as_written():
    many = "*a* " * 2500
    assert texts(f"{many}\n\n{many}_\n\n*b*") == [many.replace("*", "").strip(), f"{many}_", "b"]


def test_so_are_those_past_the_files_own_limit(monkeypatch):
    monkeypatch.setattr(commonmark, "MAX_MARKS", 4)
    assert texts("*a*\n\n*b*\n\n*c*") == ["a", "b", "*c*"]


@pytest.mark.parametrize(("lines", "found"), [(100, "a"), (101, "[a]")])
def test_a_link_definition_has_at_most_100_lines(lines, found):
    assert texts('[a]\n\n[a]: b "' + "c\n" * (lines - 1) + '"')[0] == found


def test_within_the_limits_the_tokens_are_those_of_markdown_it():
    text = f"{GRAB_BAG}\n> [![a *b*](c)][d] &amp; <b>`e`</b>\nlazy\n\n[d]: e 'f\ng'\n\n|a|\n|-|\n|\\||\n"
    plain = MarkdownIt("commonmark", {"inline_definitions": True}).enable("table")
    ours = plain.renderer.render(commonmark.Parsed(text).tokens, plain.options, {})
    assert ours == plain.render(text)


def test_keys_after_thousands_of_open_quotes_are_still_read():
    loose = "".join(f'a{n}: "b\n' for n in range(1000))
    fields = parse(f"---\n{loose}paths: [a, b]\n---").front_matter.fields
    assert (fields["a999"], fields["paths"]) == ("b", ["a", "b"])


@pytest.mark.parametrize(("levels", "nested"), [(30, True), (31, False)])
def test_a_toml_key_past_30_levels_is_only_a_name(levels, nested):
    fields = parse(f"+++\n{'.'.join('a' * levels)} = 1\nb = [1]\n+++").front_matter.fields
    assert ("a" in fields, fields["b"]) == (nested, ["1"])


def test_a_file_past_a_limit_has_no_ignore_comment_to_crash_on():
    assert (
        ignore_reason(Document("a.md", Kind.RULE, ">" * 65 + " <!-- total-recall: ignore -->"), "unfocused")
        is None
    )


def test_code_spans_hide_links_and_stray_backticks_do_not():
    text = "`` [a](a) ` `` ``` [b](b) \\` [c](c) `[d](d)`"
    assert [link.target for link in Links(Document("a.md", Kind.RULE, text)).links()] == ["b", "c"]


def test_words_are_normalized_throughout_a_long_text():
    assert set(words("cafe\u0301 \uff21\uff22 " * 1000)) == {"caf\xe9", "ab"}
