import pytest

from tests.split.support import (
    KEPT,
    MOVED,
    PART,
    PARTED,
    RULE,
    apply,
    mixed,
    proposal,
    refusal,
    split,
    steer,
    store,
)

CODE = dict.fromkeys(["src/pay/tax.py", "src/pay/refunds/note.py", "db/a.sql", "web/a.ts", "web/b/c.ts"], "")
PAYMENTS = "".join(f"- Keep invoice field {n} as whole cents, and round it only once.\n" for n in range(12))
PAGES = "".join(f"- Give form {n} a label that a screen reader can announce.\n" for n in range(12))
HEAVY = (
    "# Shop\n\nA small shop.\n\n## Commits\n\nName the ticket, as `src/pay/tax.py` does.\n\n"
    f"## Payments\n\nThis is for `src/pay/**`.\n\n{PAYMENTS}\n## Pages (`web/`)\n\n{PAGES}\n"
    "## Manners\n\nAsk before you assume.\n"
)


@pytest.mark.parametrize(
    ("text", "patterns"),
    [
        ("This holds for `*.sql` and `src/pay/**`.", ["**/*.sql", "src/pay/**"]),
        ("This holds for `*.go`.", None),
        ("This is for `src/pay/`, and for every change.", None),
        ("This is for `src/pay/`.", ["src/pay/**"]),
        ("Round each line.\nOne export, `*.sql` in src/pay/, differs.", None),
        ("Rates are in `gone/tax.py` and `gone/vat.py`, and/or on https://example.com/src/pay/.", None),
        ("For `src/pay/**`, run `make a`, then `make b`, then `npm run c`.", None),
    ],
)
def test_a_scope_is_suggested_from_the_text_and_not_written(repo, text, patterns):
    moved = f"{MOVED}\n{text}\n"
    mixed(repo, moved=moved)
    repo.write(CODE)
    expected = patterns and {"key": "paths", "patterns": patterns, "tokens": len(moved) // 4}
    assert proposal(repo)["parts"][1]["suggested_scope"] == expected
    assert ("to save about" in apply(repo).stdout) == bool(patterns)
    assert repo.read(PART) == moved[1:]


def test_a_title_that_is_a_file_type_of_the_project_suggests_it(repo):
    repo.write({RULE: KEPT + MOVED.replace("Billing", "TypeScript money"), **CODE})
    store(repo, RULE, {"logging": [(1, 17)], "typescript money": [(18, 20)]})
    assert 'paths: ["**/*.ts"]' in split(repo).stdout


def test_a_rule_that_has_a_scope_gets_no_suggestion(repo):
    mixed(repo, kept=f"---\npaths: db/**\n---\n{KEPT}", moved=f"{MOVED}\nThis holds for `*.sql`.\n")
    repo.write(CODE)
    assert proposal(repo)["parts"][1]["suggested_scope"] is None


def test_with_scopes_writes_the_suggestion(repo):
    mixed(repo, moved=f"{MOVED}\nThis holds for `*.sql`.\n")
    repo.write(CODE)
    split(repo, RULE, "--apply", "--with-scopes")
    assert repo.read(PART).startswith('---\npaths:\n  - "**/*.sql"\n---\n\n# Billing')


@pytest.mark.parametrize(
    ("part", "front_matter"),
    [
        (PART, 'paths:\n  - "db/**"\n  - "web/**"'),
        (".cursor/rules/billing.mdc", "description: Billing\nglobs: db/**,web/**\nalwaysApply: false"),
        (".github/instructions/billing.instructions.md", 'applyTo: "db/**,web/**"'),
        (".windsurf/rules/billing.md", "trigger: glob\nglobs: db/**,web/**"),
        (".clinerules/billing.md", 'paths:\n  - "db/**"\n  - "web/**"'),
        (".kiro/steering/billing.md", 'inclusion: fileMatch\nfileMatchPattern:\n  - "db/**"\n  - "web/**"'),
        (".continue/rules/billing.md", 'globs:\n  - "db/**"\n  - "web/**"'),
    ],
)
@pytest.mark.parametrize("is_carried", [False, True])
def test_a_scope_is_written_as_the_parts_agent_reads_it(repo, part, front_matter, is_carried):
    own = '---\npaths: ["db/**", "web/**"]\n---\n' * is_carried
    repo.write({RULE: own + KEPT + MOVED, **CODE})
    scope = [] if is_carried else ["--scope", "db/**", "--scope", "web/**"]
    found = steer(repo, RULE, "--move", "Billing", "--to", part, *scope)
    assert (
        repo.read(part) == (own + "\n" if own and part == PART else f"---\n{front_matter}\n---\n\n") + PARTED
    )
    assert found["findings"] == []


def test_a_scope_that_cannot_be_given_is_refused(repo):
    repo.write({RULE: KEPT + MOVED, PART: "# Invoices\n\nSend them monthly.\n", **CODE})
    for to, why in [
        (PART, "loaded otherwise"),
        (".roo/rules/a.md", "No front matter"),
        ("web/.claude/rules/a.md", "only within"),
    ]:
        assert why in refusal(repo, RULE, "--move", "Billing", "--to", to, "--scope", "db/**")


def test_a_scope_that_matches_nothing_is_told_of(repo):
    repo.commit({RULE: KEPT + MOVED, **CODE})
    assert "[dead-scope]" in repo.run("split", RULE, "--move", "Billing", "--scope", "gone/**").stdout


def test_by_scope_moves_what_is_for_certain_files_and_counts_what_context_then_shows(repo):
    repo.write({"CLAUDE.md": HEAVY, **CODE})
    [before] = repo.report("context")["agents"]
    found = steer(repo, "CLAUDE.md", "--by-scope")
    [after] = repo.report("context")["agents"]
    assert [(part["path"], part["scope"]) for part in found["parts"][1:]] == [
        (".claude/rules/payments.md", ["src/pay/**"]),
        (".claude/rules/pages.md", ["web/**"]),
    ]
    assert found["tokens"] == [{"agent": "claude", "before": before["tokens"], "after": after["tokens"]}]
    assert after["tokens"] < before["tokens"] / 2


def test_by_scope_has_nothing_for_a_file_that_is_not_always_loaded(repo):
    repo.write({RULE: f"---\npaths: src/**\n---\n{HEAVY}", **CODE})
    assert "would save nothing" in repo.run("split", RULE, "--by-scope").stdout


def test_the_over_budget_message_names_a_split_that_runs(repo):
    repo.write({"CLAUDE.md": HEAVY, ".total-recall.yaml": "budget: 300\n", **CODE})
    [message] = [f["message"] for f in repo.report("lint")["findings"] if f["code"] == "over-budget"]
    assert '`total-recall split --by-scope` plans savings, one of which is to move "Payments"' in message
    assert repo.report("split", "--by-scope", "--apply")["steps"][0]["title"] == "Payments"
    assert "[over-budget]" not in repo.run("lint").stdout
