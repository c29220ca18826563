import time

import pytest

from tests.agents.support import BODY, rule, view

A, B = ".claude/rules/a.md", ".claude/rules/b.md"
CURSOR, COPILOT = ".cursor/rules/a.mdc", ".github/copilot-instructions.md"
ALWAYS = rule("alwaysApply: true")


def co_loaded(repo, files):
    repo.stage(files)
    return view(repo).co_loaded


@pytest.mark.parametrize(
    ("one", "other", "expected"),
    [
        ("CLAUDE.md", A, True),
        ("CLAUDE.md", "AGENTS.md", False),
        ("CLAUDE.md", COPILOT, False),
        ("CLAUDE.md", CURSOR, True),
        ("AGENTS.md", COPILOT, True),
        ("AGENTS.md", A, False),
        (A, CURSOR, False),
        (A, COPILOT, False),
        ("CLAUDE.md", "api/CLAUDE.md", True),
        ("web/CLAUDE.md", "api/CLAUDE.md", False),
        ("CLAUDE.md", ".claude/skills/ship/SKILL.md", False),
        (CURSOR, ".cursor/rules/asked.mdc", True),
    ],
)
def test_files_are_together_only_for_one_agent(repo, one, other, expected):
    plain = ["CLAUDE.md", "AGENTS.md", A, COPILOT, "api/CLAUDE.md", "web/CLAUDE.md"]
    files = dict.fromkeys([*plain, ".claude/skills/ship/SKILL.md"], BODY)
    found = co_loaded(repo, files | {CURSOR: ALWAYS, ".cursor/rules/asked.mdc": rule("description: Caches")})
    assert found.together(one, other) is found.together(other, one) is expected


@pytest.mark.parametrize(
    ("one", "other", "expected"),
    [
        ("api/**", "web/**", False),
        ("**/*.py", "**/*.ts", False),
        ("api/**", "**/*.py", True),
        ("api/**", "**/*.ts", False),
        ("new/**/*.go", "**/*.go", True),
        ("{api,web}/**", "web/*.ts", True),
    ],
)
def test_scopes_have_to_meet(repo, one, other, expected):
    files = {A: rule(f'paths: ["{one}"]'), B: rule(f'paths: ["{other}"]'), "api/a.py": "", "web/a.ts": ""}
    assert co_loaded(repo, files).together(A, B) is expected


@pytest.mark.parametrize(
    ("wide", "narrow", "is_mutual"),
    [
        ("web/**", "web/a.ts", False),
        ("web/**/*.ts", "web/*.ts", False),
        ("**/*.{ts,py}", "api/**/*.py", False),
        ("web/**", "web/**/*", True),
    ],
)
def test_a_scope_contains_another_also_for_files_yet_to_come(repo, wide, narrow, is_mutual):
    found = co_loaded(repo, {A: rule(f'paths: ["{wide}"]'), B: rule(f'paths: ["{narrow}"]'), "web/a.ts": ""})
    assert (found.contains(A, B), found.contains(B, A)) == (True, is_mutual)


def test_what_contains_a_file_loads_for_all_its_agents_and_unasked(repo):
    asked = ".cursor/rules/asked.mdc"
    files = dict.fromkeys(["CLAUDE.md", "web/CLAUDE.md"], BODY) | {A: rule('paths: ["web/*.ts"]')}
    found = co_loaded(repo, files | {CURSOR: ALWAYS, asked: rule("description: Releases")})
    for wide, narrow in (("CLAUDE.md", CURSOR), (CURSOR, asked), ("web/CLAUDE.md", A)):
        assert (found.contains(wide, narrow), found.contains(narrow, wide)) == (True, False)


def test_an_import_goes_with_its_importer(repo):
    files = {"CLAUDE.md": "@AGENTS.md\n", "api/CLAUDE.md": "@notes.md\n", "api/a.py": "", "web/a.ts": ""}
    files |= dict.fromkeys(["AGENTS.md", "api/notes.md", "web/CLAUDE.md"], BODY)
    found = co_loaded(repo, files | {A: rule('paths: ["**/*.py"]')})
    assert found.together("AGENTS.md", "CLAUDE.md")
    assert found.together("api/notes.md", A)
    assert not found.together("web/CLAUDE.md", A)
    assert not found.together("api/notes.md", "web/CLAUDE.md")
    assert found.groups()["codex"] == ["AGENTS.md"]


def test_a_disabled_rule_loads_with_no_other(repo):
    found = co_loaded(repo, {".clinerules/a.md": BODY, ".clinerules/b.md": rule("disabled: true")})
    assert not found.together(".clinerules/a.md", ".clinerules/b.md")
    assert found.groups() == {"cline": [".clinerules/a.md"]}


def test_a_thousand_scopes_are_compared_quickly(repo):
    rules = {f".claude/rules/{n}.md": rule(f'paths: ["src/{n % 500}/**"]') for n in range(1000)}
    found, start = co_loaded(repo, rules), time.process_time()
    assert sum(found.together(a, b) for a in list(rules)[:20] for b in rules) == 40
    assert time.process_time() - start < 5
