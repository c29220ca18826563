import pytest

from total_recall_hook.config.parsing import parse_config
from total_recall_hook.config.settings import Config, Thresholds
from total_recall_hook.errors import RecallError

BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}]\n" for n in range(1, 60))


@pytest.mark.parametrize("text", ["", "# Nothing yet\n", "include:\n", "---\n"])
def test_an_empty_config_is_the_default(text):
    assert parse_config(text.encode()) == Config()


def test_a_config_as_people_type_it():
    typed = "\ufeffReaders: Haiku, local\r\n\r\nSTORE: No\r\nthresholds: {Warn: '.7'}\r\nexclude: ./a.md\r\n"
    clean = "readers: [haiku, local]\nstore: false\nthresholds: {warn: 0.7}\nexclude: [a.md]\n"
    assert parse_config(typed.encode()) == parse_config(clean.encode()) != Config()


def test_later_overrides_win_key_by_key():
    config = parse_config(b"""
        overrides:
          - {files: ["*.md"], thresholds: {warn: 0.7, fail: 0.4}, gate: false}
          - {files: [a.md], thresholds: {fail: 0.1}, gate: true}
    """)
    assert [config.thresholds_for(p) for p in ("a.md", "b.md")] == [
        Thresholds(0.7, 0.1),
        Thresholds(0.7, 0.4),
    ]
    assert [config.gates(path) for path in ("a.md", "b.md", "c.txt")] == [True, False, True]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('exclude: ["[z-a].md"]', "exclude must be gitignore-style patterns"),
        ('store: true\nexclude: "\\U00110000"', "line 2 is not valid YAML"),
        ("treshold: {}", "unknown key treshold. Did you mean thresholds?"),
        ("thresholds: {warning: 1}", "unknown key thresholds.warning. Did you mean warn?"),
        ("thresholds: {warn: 80}", "thresholds.warn must be a number from 0 to 1, not '80'"),
        ("thresholds: {warn: nan}", "thresholds.warn must be a number"),
        ("thresholds: {warn: 0.5}", "thresholds.fail (0.6) is above thresholds.warn (0.5)"),
        ("readers: [sonet]", "Did you mean sonnet?"),
        ("readers: []", "readers names no reader"),
        ("recall: {holdout: 20%}", "recall.holdout must be a number from 0 to 1"),
        ("store: maybe", "store must be true or false"),
        ("second_opinion: local", "must be a Claude reader"),
        ("overrides: [{kind: rule}]", "overrides[0] has no files"),
        ("overrides: [{files: a, kind: rules}]", "Did you mean rule?"),
        ("store: true\nstore: false", "line 2 is not valid YAML (the key store appears twice)"),
        ("include: [**/*.md]", "line 1 is not valid YAML"),
        ("include: ['!']", "must be gitignore-style patterns"),
        ("- local", "the file must be a map"),
        (BOMB, "check its aliases"),
        ("[" * 5000, "nested more than"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_config_names_the_key(text, expected):
    with pytest.raises(RecallError) as raised:
        parse_config(text.encode())
    assert expected in str(raised.value)
    assert "\n" not in str(raised.value)
