"""The words of triggers, and the keys of the index."""

import pytest

from tests.support import INDEX, LOGGING, MIGRATIONS, STORE
from total_recall_hook.store.index import keys
from total_recall_hook.text.words import words

RULE = ".claude/rules/rule.md"
NAMES = """
    saas paas gitops finops atlas aws analytics status kubernetes redis axios cosmos nats keras hermes xargs
    https news series species physics postgres rails windows jetbrains testcontainers css nextjs analysis
"""
PLURALS = """
    migrations:migration dependencies:dependency caches:cache classes:class cookies:cookie statuses:status
    aliases:alias branches:branch indexes:index heroes:hero menus:menu apis:api clis:cli schemas:schema
    repos:repo webhooks:webhook metrics:metric subagents:subagent git-hooks:git-hook releases:release
    commits:commit uses:use
"""


@pytest.mark.parametrize("name", NAMES.split())
def test_a_name_that_ends_in_s_is_its_own_key(name):
    assert keys([name]) == [name]


@pytest.mark.parametrize("pair", PLURALS.split())
def test_a_plural_meets_its_singular(pair):
    assert keys(pair.split(":")) == pair.split(":")[1:]


@pytest.mark.parametrize(
    "sign",
    [
        *("\u26a0\ufe0f", "\u2139\ufe0f", "1\ufe0f\u20e3", "#\u20e3", "\u2122\ufe0f", "\u24c2\ufe0f"),
        *("\U0001f44d\U0001f3fd", "\U0001f469\u200d\U0001f4bb", "\U0001f3f4\U000e0067\U000e007f"),
        *("\ufe0e", "\u200b", "\u2060", "\u202e", "\ufeff", "\u034f", "\u3164", "\U000e0100", "\xb4"),
    ],
    ids=ascii,
)
def test_emoji_and_invisible_characters_are_in_no_word(sign):
    assert words(f"{sign} Style {sign}sheets{sign}") == ["style", "sheets"]


def test_marks_stay_in_their_word_and_a_soft_hyphen_does_not_break_one():
    assert words("style\xadsheets cafe\u0301 हिंदी ｶﾞｲﾄﾞ") == ["stylesheets", "café", "हिंदी", "ガイド"]


@pytest.fixture
def released(hooked):
    """A repository whose index has the keys that the first release gave."""
    hooked.commit({RULE: f"---\ntrigger_phrase: saas migrations\n---\n{MIGRATIONS}"})
    hooked.stage({INDEX: hooked.read(INDEX).replace('"saas":', '"saa":')})
    hooked.commit(None, "--no-verify")
    assert set(hooked.json(INDEX)["models"]["local"]) == {"migration", "saa"}
    return hooked


def test_an_older_index_stands_until_a_rule_changes(released):
    before = released.read(INDEX)
    assert released.run("check", "--strict").returncode == 0
    released.commit({"main.py": "pass\n"})
    released.commit(None, "--allow-empty")
    assert (released.read(INDEX), released.status()) == (before, "")
    released.commit({".claude/rules/logging.md": LOGGING})
    assert {"saa", "saas"} & set(released.json(INDEX)["models"]["local"]) == {"saas"}


def test_index_respells_an_older_index(released):
    store = released.read(STORE)
    released.run("index")
    assert (set(released.json(INDEX)["models"]["local"]), released.read(STORE)) == (
        {"migration", "saas"},
        store,
    )


def test_other_wrong_keys_are_not_accepted(released):
    released.stage({INDEX: released.read(INDEX).replace('"saa":', '"sa":')})
    assert released.run("check", "--strict").returncode == 1
