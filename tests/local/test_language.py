import pytest

from total_recall_hook.config.settings import Kind
from total_recall_hook.markdown.document import Document
from total_recall_hook.markdown.language import is_english


def english(text):
    return is_english(Document("a.md", Kind.RULE, text))


@pytest.mark.parametrize(
    "line",
    [
        "Run `az vm start`, `du -sh`, `ls -la` or `de la el en`.",
        "Run az vm start, az group list, du or az login.",
        "Locales: en, de, ja, da, et. Units: em, px.",
        "Locales en de es da et el la il ja se need plurals.",
        "Run az vm start, du -sh or la with 2 em padding on y",
        "Tune \u03b1, \u03b2 and \u03bb.",
        "See DE, LA, EL, DI, AZ and UN.",
        "Edit docs/руководство.md, src/de/la.py, `данные_пользователя` or `用户数据`.",
        "Ask José Müller, café résumé owner.",
    ],
)
def test_names_that_look_foreign_leave_a_text_english(line):
    assert english(f"- {line}\n" * 12)


@pytest.mark.parametrize(
    "text",
    [
        "Die Migration wird immer mit `make migrate` ausgeführt und ist nicht für die Tests gedacht.",
        "Las migraciones se ejecutan siempre con `make migrate` y nunca en la rama principal.",
        "Migracje należy zawsze uruchamiać ręcznie, używając właściwego środowiska.",
        "迁移必须在事务中运行 `run the migration in a transaction and then check all of the rows`",
        "<rules>\n迁移必须在事务中运行。\n</rules>",
    ],
)
def test_other_languages_are_told_by_their_prose(text):
    assert not english(text)
