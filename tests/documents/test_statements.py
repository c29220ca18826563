from tests.support import LOGGING
from total_recall_hook.config.settings import Kind
from total_recall_hook.markdown.document import Document
from total_recall_hook.markdown.statements import statements

TEXT = """---
paths: [src/**]
---
# Build

Use **pnpm**, e.g. `pnpm i. Now`. It is
quick. <!-- Unsaid. -->

## Tests

Never:
- Mock the clock.
  - Not even in CI.

| Tool | Job |
|---|---|
| `ruff` | lint |

Run this:
```sh
make  test
```
"""


def test_each_statement_has_its_kind_lines_and_lead():
    found = statements(Document("CLAUDE.md", "overview", TEXT))
    assert [(s.text, s.kind, s.line, s.last_line, s.section, s.lead) for s in found] == [
        ("Use pnpm, e.g. `pnpm i. Now`.", "sentence", 6, 6, 4, ""),
        ("It is quick.", "sentence", 6, 7, 4, ""),
        ("Never:", "sentence", 11, 11, 9, ""),
        ("Mock the clock.", "item", 12, 12, 9, "Never:"),
        ("Not even in CI.", "item", 13, 13, 9, "Never: Mock the clock."),
        ("`ruff` | lint", "row", 17, 17, 9, "Tool | Job"),
        ("Run this:", "sentence", 19, 19, 9, ""),
        ("make test", "command", 21, 21, 9, "Run this:"),
    ]
    assert found[-1].headings == ("Build", "Tests")


def test_statements_are_cached_and_damage_is_a_miss(repo):
    repo.commit({".claude/rules/a.md": LOGGING, ".claude/rules/b.md": f"{LOGGING}\nLog no secrets.\n"})
    cold = repo.report("lint")["findings"]
    assert "repeat" in [finding["code"] for finding in cold]
    entries = {entry: entry.read_bytes() for entry in (repo.root / ".git/total-recall/statements").iterdir()}
    assert len(entries) == 2
    assert repo.report("lint")["findings"] == cold
    for entry, content in entries.items():
        entry.write_bytes(content[:-9])
    assert repo.report("lint")["findings"] == cold


def test_a_code_span_that_wraps_does_not_shift_the_lines_below():
    text = "Run `make\ntest` and `make test` first.\nThen push.\n"
    found = statements(Document("a.md", Kind.RULE, text))
    assert [(s.text, s.line, s.last_line) for s in found] == [
        ("Run `make test` and `make test` first.", 1, 2),
        ("Then push.", 3, 3),
    ]
