"""The names that the local reader gives, through the real model."""

import numpy as np
import pytest

from tests.support import ACCESSIBILITY, GRAB_BAG, LOGGING, MIGRATIONS
from total_recall_hook.config.settings import Kind
from total_recall_hook.embedding.embedder import Embedder
from total_recall_hook.markdown.document import Document
from total_recall_hook.readers.convergence import agreement, trigger
from total_recall_hook.readers.local.embedded_file import embed_file, sample_passages
from total_recall_hook.readers.local.evidence import NameEvidence
from total_recall_hook.readers.local.fit import shipped
from total_recall_hook.readers.local.kinds import ClassifiedFile
from total_recall_hook.readers.local.naming import fifths, name_file, name_subjects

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


def readings(file):
    return name_file(file, shipped().naming)


def untitled(text):
    return text.partition("\n")[2]


@pytest.fixture(scope="module")
def embedded(model_files):
    embed = Embedder(model_files).embed

    def run(text):
        document = Document("rule.md", Kind.RULE, text)
        return ClassifiedFile(embed_file(document, sample_passages(document), embed), shipped().head)

    return run


@pytest.mark.parametrize(
    ("text", "name"),
    [
        (MIGRATIONS, "postgres migration safety"),
        (LOGGING, "structured logging"),
        (ACCESSIBILITY, "web accessibility"),
        (f"# Testing rules\n{PYTEST}", "pytest testing"),
        (f"# Integration tests (pytest)\n{PYTEST}", "pytest integration tests"),
        (f"# Testing: payments\n{PYTEST}", "pytest payments testing"),
        (f"# I/O errors\n{ERRORS}", "io errors"),
        (f"# Do not swallow errors\n{ERRORS}", "never swallow errors"),
        (f"# No silent errors\n{ERRORS}", "avoid silent errors"),
        (f"---\ndescription: Use when you are working with payment errors\n---\n{ERRORS}", "payment errors"),
    ],
    ids=lambda text: text.strip()[:30],
)
def test_a_file_is_named_as_it_would_be_looked_up(embedded, text, name):
    assert trigger(readings(embedded(text))) == name


@pytest.mark.parametrize("title", ["General", "CLAUDE.md", "\U0001f680"])
def test_under_a_title_that_names_nothing_the_text_names_the_file(embedded, title):
    assert trigger(readings(embedded(f"# {title}\n{ERRORS}"))) in ("error", "error handling")


def test_under_an_empty_title_an_only_chapter_names_the_file(embedded):
    chapter = GRAB_BAG[GRAB_BAG.index("## Invoices") :]
    assert readings(embedded(f"# General notes\n\n{chapter}"))[0] == "invoices refunds"


def test_a_figure_of_speech_stays_out_of_the_name(embedded):
    name = trigger(readings(embedded(METAPHORS))).split()
    assert name[:2] == ["python", "coding"]
    assert not {"bento", "box", "golden", "composition"} & set(name)


def test_a_vague_word_is_never_the_whole_name(embedded):
    name = trigger(readings(embedded(f"# Coding standards\n{ERRORS}")))
    assert {"error", "exception"} & set(name.split())


@pytest.mark.parametrize(("text", "name"), [("x", "x"), ("1 2 3", ""), ("!!!", "")])
def test_no_subject_is_made_up_for_text_without_one(embedded, text, name):
    assert trigger(readings(embedded(text))) == name


@pytest.mark.parametrize("text", [MIGRATIONS, LOGGING, METAPHORS], ids=range(3))
@pytest.mark.parametrize("cut", [str, untitled])
def test_the_readings_of_one_subject_agree_even_without_a_title(embedded, text, cut):
    assert agreement(readings(embedded(cut(text)))) >= 0.5


def test_a_reading_drops_a_title_that_is_unrelated_to_its_part(embedded):
    phrases = readings(embedded(f"# Git commit messages\n{untitled(ACCESSIBILITY)}"))
    assert "commit" in phrases[0]
    assert "commit" not in trigger(phrases)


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
    assert readings(embedded(text)) == [name] * 5


def part_names(found, *starts):
    """Return the names of the parts that begin at the top and at each of the headings."""
    headings = [passage.heading for passage in found.embedded.passages]
    owners = np.searchsorted([headings.index(start) for start in starts], range(len(headings)), "right")
    return name_subjects(found, [owners == owner for owner in range(len(starts) + 1)], shipped().naming)


def test_parts_go_by_their_headings(embedded):
    found = embedded(GRAB_BAG)
    headings = list(dict.fromkeys(passage.heading for passage in found.embedded.passages))
    assert part_names(found, *headings[1:]) == [heading.lower() for heading in headings]


def test_an_appended_subject_leaves_the_title_to_the_first_part(embedded):
    found = embedded(f"{MIGRATIONS}\n## 7. Errors at the boundary (important)\n{ERRORS}")
    names = part_names(found, "7. Errors at the boundary (important)")
    assert names == ["postgres migration safety", "errors at the boundary"]


def test_parts_with_empty_or_equal_headings_get_names_of_their_own(embedded):
    found = embedded(f"# Misc\n\n## Notes\n{ERRORS}\n## General\n{ERRORS}")
    first, second = part_names(found, "General")
    assert "error" in first
    assert first != second


def test_the_shipped_weights_are_for_the_features_that_there_are(embedded):
    """Fails when a feature is renamed or removed without a new fit."""
    file = embedded(MIGRATIONS)
    parts = fifths(file)
    assert list(NameEvidence(file, parts).features(parts[0])) == shipped().naming.features
