"""`trigger_phrase` in front matter."""

import json

import pytest

from tests.support import GRAB_BAG, INDEX, MIGRATIONS
from total_recall_hook.config.settings import Kind
from total_recall_hook.markdown.document import Document
from total_recall_hook.readers.protocol import Readings, Sample
from total_recall_hook.resonance import score

RULE = ".claude/rules/rule.md"
BY_MODEL = 'trigger_phrase:\n  haiku: "clock zones"\n  opus: "utc at rest"\n  sonnet: "utc timestamps"'
READ = (Sample("read"),) * 5
SCATTERED = ["git", "css", "sql", "api", "log"]


def result(front_matter, reader="local", samples=READ):
    document = Document(RULE, Kind.RULE, f"---\n{front_matter}\n---\nText.\n")
    return score(document, Readings(tuple(samples)), "test", reader)


@pytest.mark.parametrize("neighbour", ["", "globs: **/*.ts\n"])
@pytest.mark.parametrize(
    ("reader", "phrase"),
    [
        ("haiku", "clock zones"),
        ("opus", "utc at rest"),
        ("claude-opus-4-1", "utc at rest"),
        ("local", "utc timestamps"),
    ],
)
def test_a_reader_takes_its_own_phrase_first(neighbour, reader, phrase):
    assert result(f"{neighbour}{BY_MODEL}\nrefresh: 15m", reader).phrase == phrase


@pytest.mark.parametrize("neighbour", ["", "globs: **/*.ts\n"])
@pytest.mark.parametrize(
    ("value", "phrase"),
    [
        ("The Rules of UTC", "the rules of utc"),
        ('"UTC: `at rest`!"', "utc at rest"),
        ("UTC: at rest", "utc at rest"),
        ("utc at rest # agreed in review", "utc at rest"),
        (">\n  utc at\n  rest", "utc at rest"),
        ("['', utc at rest, clocks]", "utc at rest"),
        ("\n- utc at rest\n- clocks", "utc at rest"),
        ("{local: '', opus: utc at rest, haiku: clocks}", "utc at rest"),
        ("\n\topus: utc at rest", "utc at rest"),
        ("{other: utc at rest}", "utc at rest"),
        ("one two three four five six seven", "one two three four five six"),
        ("x" * 500, "x" * 120),
        *((empty, "read") for empty in ("", "[]", "{}", "null", "~", "false", "'?!'", "of the")),
    ],
)
def test_odd_values(neighbour, value, phrase):
    assert result(f"{neighbour}trigger_phrase: {value}").phrase == phrase


@pytest.mark.parametrize(("focus", "confidence"), [(None, 1), (0.9, 0.9), (0.4, 0.4)])
def test_a_pin_answers_for_the_name_but_not_for_the_focus(focus, confidence):
    pinned = result("trigger_phrase: utc", samples=[Sample(word, focus=focus) for word in SCATTERED])
    assert (pinned.confidence, pinned.agreement, pinned.samples) == (confidence, 0.2, tuple(SCATTERED))


@pytest.mark.parametrize(
    "text",
    [MIGRATIONS, GRAB_BAG, "", "@AGENTS.md\n", "# 数据库迁移\n\n" + "- 迁移必须在事务中运行。\n" * 30],
    ids=["focused", "mixed", "empty", "imports", "chinese"],
)
def test_the_pinned_words_are_the_keys_of_the_index(repo, text):
    repo.stage({RULE: f"---\ntrigger_phrase: Zebra crossings\n---\n{text}"})
    repo.run("seed")
    keys = repo.json(INDEX)["models"]["local"]
    assert {key: row["phrase"] for key, row in keys.items()} == dict.fromkeys(
        ["crossing", "zebra"], "zebra crossings"
    )


def test_recorded_samples_go_by_their_own_model_s_pin(repo):
    repo.stage({RULE: f"---\n{BY_MODEL}\n---\n{MIGRATIONS}"})
    done = repo.run("record", RULE, "--model", "opus", stdin=json.dumps({"samples": SCATTERED}))
    assert done.returncode == 0, done.stderr
    assert repo.json()["triggers"][RULE]["models"]["opus"]["phrase"] == "utc at rest"


def test_toml_front_matter_pins_too():
    document = Document(RULE, Kind.RULE, '+++\ntrigger_phrase = "UTC clocks"\n+++\nText.\n')
    assert score(document, Readings(READ), "test").phrase == "utc clocks"


@pytest.mark.parametrize("reader", ["local", "haiku", "claude-opus-4-1"])
def test_a_skipped_file_is_pinned_for_every_reader(reader):
    document = Document(RULE, Kind.RULE, "---\ntrigger_phrase: utc clocks\n---\n")
    pinned = score(document, Readings((), "too short"), "test", reader)
    assert (pinned.phrase, pinned.confidence) == ("utc clocks", None)
