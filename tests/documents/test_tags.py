from textwrap import indent

import pytest

from total_recall_hook.checks.comments import ignore_reason
from total_recall_hook.config.settings import Kind
from total_recall_hook.markdown.document import Document
from total_recall_hook.markdown.markup import marks
from total_recall_hook.markdown.passages import passages, title

BODY = "## One\nA *word*.\n\n- a\n  - b\n- c\n\n```\n<x>code</x>\n```\n\n    more\n\n## Two\nLast.\n"


def document(text):
    return Document("a.md", Kind.RULE, text)


def read(text):
    return [(passage.heading, passage.text) for passage in passages(document(text))]


def shape(text):
    return [(b.kind, b.level, b.text) for b in document(text).outline.blocks if b.kind != "html"]


@pytest.mark.parametrize("margin", ["", "  ", "    ", "\t"])
@pytest.mark.parametrize("gap", ["\n", "\n\n"])
@pytest.mark.parametrize(
    ("opening", "closing"),
    [
        ("<rules>", "</rules>"),
        ("<house_rules level='a > b'>", "</house_rules>"),
        ('<Card\n  open\n  kind="x"\n>', "</Card>"),
        ("<details open>", "</DETAILS>"),
        ("<div><x:y>", "</x:y></div>"),
        ("<a1>\n    <b1>", "    </b1>\n</a1>"),
    ],
)
def test_markdown_reads_the_same_inside_tags(opening, closing, gap, margin):
    assert shape(opening + gap + indent(BODY, margin) + gap + closing) == shape(BODY)


@pytest.mark.parametrize(
    "hidden",
    [
        "<!-- secret -->",
        "<!--\nsecret\n\n    <b>secret</b>\n-->",
        "<script type='module'>\nsecret()\n\nsecret()\n</script>",
        "<style>.secret {}</style>",
        "<pre>\nsecret\n</pre>",
    ],
)
@pytest.mark.parametrize(
    "around", ["One\n{}\ntwo", "<div>\n  One\n  {} two\n</div>", "<p>One</p>{}<p>two</p>"]
)
def test_comments_scripts_and_styles_are_not_prose(around, hidden):
    assert read(around.format(hidden)) == [("", "One two")]


def test_a_tag_that_is_only_mentioned_hides_nothing():
    text = "No <script> tags or `<!--`.\n\nPush to <remote_name>.\n\n```\n</script> -->\n```\n"
    assert read(text) == [("", "No tags or <!--. Push to <remote_name>.")]


@pytest.mark.parametrize("name", ["script", "style", "pre", "textarea"])
def test_nor_does_one_that_opens_its_line(name):
    assert read(f"<{name}> is banned.\n\n## Next\nMore.") == [("", "is banned."), ("Next", "More.")]


def test_a_style_section_with_no_css_is_prose():
    text = "<style>\nGreet {name} briefly.\n</style>\n<tone>\nBe kind.\n</tone>"
    assert read(text) == [("style", "Greet {name} briefly."), ("tone", "Be kind.")]


@pytest.mark.parametrize("text", ["<x>\n  <![CDATA[\n  {}\n  ]]>\n</x>", "<x><![CDATA[{}]]></x>"])
def test_character_data_is_prose(text):
    found = read(text.format("Some text.") + "\n\na[b[0]]> c")
    assert " ".join(prose for _, prose in found) == "Some text. a[b[0]]> c"


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("<x>\n\n    {}\n\n    Text\n</x>", "broad"),
        ("<x>\n\nText\n\n`{}`\n</x>", None),
        ("Text\n\n    {}", None),
    ],
)
def test_an_ignore_comment_is_indented_with_the_text_of_its_tag(text, reason):
    assert (
        ignore_reason(document(text.format("<!-- total-recall: ignore\n    broad -->")), "unfocused")
        == reason
    )


def test_a_line_break_parts_words():
    assert read("| a |\n|---|\n| one<br>two<BR/>three |") == [("", "a one two three")]


def test_stray_backticks_in_a_long_paragraph_hide_no_tag():
    text = "<a>\n" + "".join(f"x {'`' * n} x\n" for n in range(1, 600)) + "word\n" * 1000
    assert len(list(marks(text))) == 1


def test_a_tag_in_a_code_span_of_two_lines_is_text():
    assert read("Write `<div a\nb>x</div>` or `<p>`.") == [("", "Write <div a b>x</div> or <p>.")]


def test_html_headings_lists_and_tables_are_read():
    text = (
        "<h2>Keys</h2>\n<ul>\n<li>One <b>bo</b>ld\n<li>Two</ul>\n<table><tr><td>a</td><td>b</td></tr></table>"
    )
    assert read(text) == [("Keys", "One bold Two a b")]


def test_a_tag_is_the_heading_of_what_it_wraps_and_no_more():
    text = (
        "# Notes\n<database_rules>\nOne\n<goodExample>\nTwo\n</goodExample>\nThree\n</database_rules>\n"
        '<section title="Styles">Four\nfive</section>\nSix\n'
        "<details>\n<summary><b>Refunds</b></summary>\nSeven\n</details>\n"
    )
    assert title(document(text)) == "Notes"
    assert read(text) == [
        ("database rules", "One"),
        ("good Example", "Two"),
        ("database rules", "Three"),
        ("Styles", "Four five"),
        ("Notes", "Six"),
        ("Refunds", "Seven"),
    ]


@pytest.mark.parametrize(
    ("text", "headings"),
    [
        ("## A\n<example>\nOne\n</example>\n## B\nTwo", ["A", "B"]),
        ("<x>\n## A\nOne\n</x>\n<y>\n## B\nTwo\n</y>\n<z>\nThree\n</z>", ["A", "B", "z"]),
        ("<instructions>\nOne\n</instructions>", []),
        ("<rule>\nOne\n</rule>\n<rule>\nTwo\n</rule>\n<div>\nThree\n</div>", []),
        ("Like so:\n\n    <x>\n    One\n    </x>\n\n- <y>\n  Two\n  </y>", []),
    ],
)
def test_a_tag_is_no_heading_where_there_is_one_or_it_names_nothing(text, headings):
    assert [block.text for block in document(text).outline.headings] == headings
