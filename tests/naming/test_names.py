"""The names that the local reader gives, through the real model."""

import pytest

from tests.support import ACCESSIBILITY, GRAB_BAG, LOGGING, MIGRATIONS
from total_recall_hook.config.settings import Kind
from total_recall_hook.embedding.embedder import Embedder
from total_recall_hook.markdown.document import Document
from total_recall_hook.readers.local import word_choice
from total_recall_hook.readers.local.embedded_file import embed_file, sample_passages
from total_recall_hook.readers.local.evidence import NameEvidence
from total_recall_hook.readers.local.naming import name_file, name_parts
from total_recall_hook.readers.local.space import EmbeddingSpace
from total_recall_hook.resonance import agreement, trigger

ERRORS = """
- Wrap errors with context before returning them.
- Never swallow an exception; log it once, at the boundary.
- Retry only idempotent calls, with backoff.
"""
PYTEST = """
We use pytest for every test. Shared fixtures live in `tests/conftest.py`.

## Fixtures

Prefer pytest fixtures to setup methods, and keep each fixture as narrow in scope as it can be.

## Running

Run `pytest -x` before pushing. Mark slow tests, so that pytest can leave them out.
"""
METAPHORS = """# Python Coding Standards

Favor composition over inheritance. Follow the golden rule: leave the code cleaner than you found it.

## The bento box

Each module is a bento box: one job for each compartment. A bento box never mixes its flavors.

## Naming

Functions are snake_case and classes are PascalCase. Python modules have short names.
"""


def untitled(text):
    return text.partition("\n")[2]


@pytest.fixture(scope="module")
def embedded(model_files):
    space = EmbeddingSpace(Embedder(model_files).embed)

    def run(text):
        document = Document("rule.md", Kind.RULE, text)
        return embed_file(document, sample_passages(document), space)

    return run


@pytest.mark.parametrize(
    ("text", "name"),
    [
        (MIGRATIONS, "postgres migration safety"),
        (LOGGING, "structured logging"),
        (ACCESSIBILITY, "web keyboard accessibility"),
        (untitled(ACCESSIBILITY), "keyboard accessibility"),
        (f"# Testing rules\n{PYTEST}", "pytest testing fixtures"),
        (f"# Integration tests (pytest)\n{PYTEST}", "pytest integration tests"),
        (f"# Testing: payments\n{PYTEST}", "payments testing"),
        (f"# Error handling (Go)\n{ERRORS}", "go error handling"),
        (f"# I/O errors\n{ERRORS}", "io errors"),
        (f"# Do not swallow errors\n{ERRORS}", "never swallow errors"),
        (f"# No silent errors\n{ERRORS}", "avoid silent errors"),
        (f"---\ndescription: Use when you are working with payment errors\n---\n{ERRORS}", "payment errors"),
        *((f"# {title}\n{ERRORS}", "error handling") for title in ("General", "CLAUDE.md", "\U0001f680")),
    ],
    ids=lambda text: text.strip()[:30],
)
def test_a_file_is_named_as_it_would_be_looked_up(embedded, text, name):
    assert trigger(name_file(embedded(text))) == name


def test_under_an_empty_title_an_only_chapter_names_the_file(embedded):
    chapter = GRAB_BAG[GRAB_BAG.index("## Invoices") :]
    assert name_file(embedded(f"# General notes\n\n{chapter}"))[0] == "invoices refunds"


def test_a_figure_of_speech_stays_out_of_the_name(embedded):
    name = trigger(name_file(embedded(METAPHORS))).split()
    assert name[:2] == ["python", "coding"]
    assert not {"bento", "box", "golden", "composition"} & set(name)


def test_a_vague_word_is_never_the_whole_name(embedded):
    name = trigger(name_file(embedded(f"# Coding standards\n{ERRORS}")))
    assert {"error", "exception"} & set(name.split())


@pytest.mark.parametrize(("text", "name"), [("x", "x"), ("1 2 3", ""), ("!!!", "")])
def test_no_subject_is_made_up_for_text_without_one(embedded, text, name):
    assert trigger(name_file(embedded(text))) == name


@pytest.mark.parametrize("text", [MIGRATIONS, LOGGING, ACCESSIBILITY, METAPHORS], ids=range(4))
@pytest.mark.parametrize("cut", [str, untitled])
def test_the_readings_of_one_subject_differ_and_yet_agree(embedded, text, cut):
    phrases = name_file(embedded(cut(text)))
    assert len(set(phrases)) > 1
    assert agreement(phrases) >= 0.5


def test_a_title_that_belies_the_text_shows_in_the_readings(embedded):
    phrases = name_file(embedded(f"# Payment refunds\n{untitled(ACCESSIBILITY)}"))
    assert "refunds" in trigger(phrases)
    assert any("accessibility" in phrase and "refunds" not in phrase for phrase in phrases)


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("# Richtlinien für die Fehlerbehandlung\n\nFehler werden immer mit Kontext geloggt und nicht "
         "verschluckt. Das ist für den Betrieb wichtig.", "fehlerbehandlung"),
        ("# Regras\n\n## Migrações de banco\n\nAs migrações não devem ser editadas. Sempre crie uma nova "
         "para cada mudança, que deve ser revisada.", "migrações banco"),
        ("# 数据库迁移规范 (必读)\n\n迁移必须在事务中运行。", "数据库迁移"),
        ("# 設定ファイルルール\n\n設定ファイルに秘密を書かないこと。", "設定ファイル"),
        ("# 코드 리뷰 규칙\n\n리뷰는 하루 안에 끝낸다.", "코드 리뷰"),
    ],
    ids=["de", "pt", "zh", "ja", "ko"],
)  # fmt: skip
def test_other_languages_are_named_in_their_own_words(embedded, text, name):
    assert name_file(embedded(text)) == [name] * 5


def part_names(found, *starts):
    """Return the names of the parts that begin at the top and at each of the headings."""
    edges = [0, *([p.heading for p in found.passages].index(start) for start in starts), len(found.passages)]
    return name_parts(found, [range(edges[n], edges[n + 1]) for n in range(len(starts) + 1)])


def test_parts_go_by_their_headings(embedded):
    found = embedded(GRAB_BAG)
    headings = list(dict.fromkeys(passage.heading for passage in found.passages))
    assert part_names(found, *headings[1:]) == [heading.lower() for heading in headings]


def test_an_appended_subject_leaves_the_title_to_the_first_part(embedded):
    found = embedded(f"{MIGRATIONS}\n## 7. Errors at the boundary (important)\n{ERRORS}")
    names = part_names(found, "7. Errors at the boundary (important)")
    assert names == ["postgres migration safety", "errors at the boundary"]


def test_parts_with_empty_or_equal_headings_get_names_of_their_own(embedded):
    found = embedded(f"# Misc\n\n## Notes\n{ERRORS}\n## General\n{ERRORS}")
    first, second = part_names(found, "General")
    assert first == "error handling" != second


def test_the_shipped_weights_are_for_the_features_that_there_are(embedded):
    """Fails when a feature is renamed or removed without a new fit."""
    seen = word_choice.word_features(NameEvidence(embedded(MIGRATIONS)))
    for weights, rows in zip(word_choice.shipped(), seen, strict=True):
        assert set(weights) <= {name for row in rows for name in row}
