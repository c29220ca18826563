import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from total_recall_hook.checks.comments import ignore_reason
from total_recall_hook.config.settings import Kind
from total_recall_hook.markdown.document import Document, decode
from total_recall_hook.markdown.front_matter import read_front_matter
from total_recall_hook.text.words import terms


def document(text):
    return Document("a.md", Kind.RULE, decode(text.encode()))


@given(st.lists(st.text("ab #-\t\u2028")))
def test_bom_and_line_endings_do_not_change_the_digest(lines):
    assert document("\ufeff" + "\r\n".join(lines)).digest == document("\n".join(lines)).digest


@pytest.mark.parametrize(
    ("text", "end", "fields"),
    [
        ("---\npaths: [a, b]\n---\nText", 3, {"paths": ["a", "b"]}),
        ("\n--- \nGlobs: **/*.ts\nalwaysApply: true\n---", 5, {"globs": "**/*.ts", "alwaysapply": "true"}),
        ("---\npaths:\n  - **/*.py\n  - 'b'\n---", 5, {"paths": ["**/*.py", "b"]}),
        ("+++\nProse between two lines.\n+++", 0, {}),
        ("---\nNever closed: true", 0, {}),
        ("---\nProse between two rules.\n---", 0, {}),
    ],
)
def test_front_matter(text, end, fields):
    front_matter = read_front_matter(text.split("\n"))
    assert (front_matter.end, front_matter.fields) == (end, fields)


VALID = [
    "description: >\n  Zero downtime\n  rollouts: a guide",
    "description: |-\n  One\n\n  - two",
    "description: Plain text\n  over two lines # and a comment",
    'description: "Quoted text\nthat: looks like a key"',
    "tags: [a,\n  'b, c'\n]",
    "# A comment\npaths:\n- a # first\n- b",
    "trigger_phrase:\n  haiku: zero downtime\n  opus: 'safe: rollouts'",
    "base: &base [a, b]\npaths: *base",
    '"quoted key": it\'s fine',
]


@pytest.mark.parametrize("valid", VALID)
@pytest.mark.parametrize(
    "loose", ["globs: **/*.ts", "globs: *ts", "globs: a: b", 'globs: "open', "globs: [a"]
)
def test_a_key_that_is_not_yaml_changes_no_other(valid, loose):
    def fields(*entries):
        return dict(read_front_matter("\n".join(["---", *entries, "---"]).split("\n")).fields)

    for found in (fields(valid, loose), fields(loose, valid)):
        assert found.pop("globs") == loose.removeprefix("globs: ").strip('"')
        assert found == yaml.load(valid + "\n", yaml.BaseLoader)


def test_a_loose_value_keeps_its_lines_and_spoils_no_neighbour_in_a_map():
    text = "---\ndescription: Use when: a\n  or b\n"
    text += "trigger_phrase:\n  haiku: *a: b\n  opus: >-\n    c\n    d\n---"
    assert read_front_matter(text.split("\n")).fields == {
        "description": "Use when: a or b",
        "trigger_phrase": {"haiku": "*a: b", "opus": "c d"},
    }


@pytest.mark.parametrize("loose", ["", "globs = **/*.ts\n", "draft = true\n", "not a setting\n"])
def test_toml_front_matter_is_settings_and_not_prose(loose):
    settings = f'# Note\nTitle = "Rollouts" # x\ndraft = true\n{loose}description = """\nSet\nx = 1"""\n'
    outline = document(f"+++\n{settings}[menu]\ntitle = 'Other'\n+++\nText\n").outline
    found = [outline.front_matter.text(key) for key in ("title", "description", "draft")]
    assert found == ["Rollouts", "Set\nx = 1", "true"]
    assert [block.text for block in outline.blocks] == ["Text"]


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("<!-- total-recall: ignore a checklist -->\n# A", "a checklist"),
        ("# A <!--Total-Recall:IGNORE-->", "no reason given"),
        ("Write `<!-- total-recall: ignore why -->`.", None),
        ("```\n<!-- total-recall: ignore why -->\n```", None),
    ],
)
def test_ignore_comment(text, reason):
    assert ignore_reason(document(text), "unfocused") == reason


def test_terms_set_case_plurals_and_stop_words_aside():
    assert terms("The Dependencies of caches, classes and APIs") == ("dependency", "cache", "class", "api")
    assert terms("Postgres status in C++ and Node.js") == ("postgres", "status", "c++", "nodejs")
    assert terms("हिंदी नियम") == ("हिंदी", "नियम")
