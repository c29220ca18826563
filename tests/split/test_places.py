import pytest

from tests.split.support import KEPT, MOVED, PART, RULE, apply, link, mixed, proposal, refusal, split, store


@pytest.mark.parametrize(
    ("path", "front_matter", "part", "carried"),
    [
        (RULE, 'name: n\npaths:\n- "src/**"\n- lib/*\ntags: [a]', PART, 'paths:\n- "src/**"\n- lib/*'),
        (RULE, "title: Notes", PART, ""),
        (RULE, 'code: &code ["src/**"]\npaths: *code', PART, 'code: &code ["src/**"]\npaths: *code'),
        (RULE, "trigger_phrase:\n  local: db\na: &a x\npaths: *a", PART, "a: &a x\npaths: *a"),
        (
            "web/.cursor/rules/notes.mdc",
            "description: All: of it\nglobs: **/*.ts,**/*.tsx\nalwaysApply: false",
            "web/.cursor/rules/billing.mdc",
            "description: billing\nglobs: **/*.ts,**/*.tsx\nalwaysApply: false",
        ),
        (
            ".github/instructions/notes.instructions.md",
            'applyTo: "**/*.py"\nexcludeAgent: code-review',
            ".github/instructions/billing.instructions.md",
            'applyTo: "**/*.py"\nexcludeAgent: code-review',
        ),
        (
            ".windsurf/rules/notes.md",
            "trigger: always_on",
            ".windsurf/rules/billing.md",
            "trigger: always_on",
        ),
        (".kiro/steering/notes.md", "inclusion: manual", ".kiro/steering/billing.md", "inclusion: manual"),
        ("rules/NOTES.MD", "", "rules/billing.md", ""),
        ("CLAUDE.md", "paths: not/read/here", PART, ""),
        (".claude/CLAUDE.md", "", PART, ""),
        ("apps/my api/CLAUDE.md", "", PART, 'paths:\n  - "apps/my api/**"'),
        ("app/[id]/CLAUDE.md", "", PART, 'paths:\n  - "app/\\\\[id\\\\]/**"'),
        (
            ".github/copilot-instructions.md",
            "",
            ".github/instructions/billing.instructions.md",
            'applyTo: "**"',
        ),
        (".cursorrules", "", ".cursor/rules/billing.mdc", "description: billing\nalwaysApply: true"),
    ],
)
def test_a_part_goes_where_the_same_agent_loads_it_in_the_same_scope(
    folder, path, front_matter, part, carried
):
    kept = (front_matter and f"---\n{front_matter}\n---\n") + KEPT
    mixed(folder, path, kept)
    apply(folder, path)
    assert (folder.read(path), folder.read(part)) == (kept, (carried and f"---\n{carried}\n---\n\n") + MOVED)


@pytest.mark.parametrize(
    "path",
    ["AGENTS.md", "GEMINI.md", "CLAUDE.local.md", "README.md", "docs/a.md", ".claude/skills/a/SKILL.md"],
)
def test_with_no_such_place_it_proposes_and_does_not_apply(repo, path):
    mixed(repo, path)
    done = split(repo, path)
    assert done.returncode == 0 and "billing.md gets lines 18-20" in done.stdout
    assert "by hand" in refusal(repo, path)


def test_a_file_that_the_config_calls_a_rule_gets_its_parts_beside_it(repo):
    mixed(repo, "handbook/notes.md")
    repo.write({".total-recall.yaml": "overrides:\n- {files: [handbook/], kind: rule}\n"})
    apply(repo, "handbook/notes.md")
    assert repo.read("handbook/billing.md") == MOVED


@pytest.mark.parametrize(("real", "alias"), [("AGENTS.md", "CLAUDE.md"), ("CLAUDE.md", "AGENTS.md")])
@pytest.mark.parametrize("box", ["repo", "folder"])
def test_a_file_that_other_agents_read_through_a_link_is_not_split(request, box, real, alias):
    box = request.getfixturevalue(box)
    mixed(box, real)
    link(box, alias, real)
    assert "are one file" in refusal(box, "CLAUDE.md")


def test_claude_md_as_a_link_to_a_doc_is_split_and_stays_a_link(repo):
    mixed(repo, "docs/guide.md")
    link(repo, "CLAUDE.md", "docs/guide.md")
    apply(repo, "CLAUDE.md")
    assert (repo.root / "CLAUDE.md").is_symlink()
    assert (repo.read("CLAUDE.md"), repo.read(PART)) == (KEPT, MOVED)


def test_a_folder_of_rules_that_agents_share_gets_the_parts(repo):
    mixed(repo, "shared/notes.md")
    link(repo, ".claude/rules", "../shared")
    link(repo, ".windsurf/rules", "../shared")
    assert "git add shared/billing.md shared/notes.md" in apply(repo).stderr


def test_a_rule_that_is_linked_into_a_second_agents_folder_is_not_split(repo):
    mixed(repo)
    link(repo, ".cursor/rules/notes.mdc", f"../../{RULE}")
    assert "are one file" in refusal(repo)


def test_nothing_is_written_through_a_link_that_leaves_the_project(repo, tmp_path):
    mixed(repo, "CLAUDE.md")
    (tmp_path / "outside").mkdir()
    link(repo, ".claude/rules", tmp_path / "outside")
    assert "leads outside" in refusal(repo, "CLAUDE.md")
    assert not list((tmp_path / "outside").iterdir())


@pytest.mark.parametrize("ignored", [".claude/", "CLAUDE.md"])
def test_text_never_moves_between_an_ignored_file_and_a_shared_one(repo, ignored):
    mixed(repo, "CLAUDE.md")
    repo.write({".gitignore": ignored})
    assert "Git ignores" in refusal(repo, "CLAUDE.md")


@pytest.mark.parametrize(
    ("text", "patterns"),
    [
        ("This holds for `*.sql` and `src/pay/**`.", ["**/*.sql", "src/pay/**"]),
        ("Rates are in `src/pay/tax.py`, and refunds in src/pay/refunds/.", ["src/pay/**"]),
        ("Round each line.\nOne export, `*.csv` in src/pay/, differs.", None),
        ("Rates are in `gone/tax.py` and `gone/vat.py`, and/or on https://example.com/src/pay/.", None),
    ],
)
def test_a_scope_is_suggested_from_the_text_and_never_written(repo, text, patterns):
    moved = f"{MOVED}\n{text}\n"
    mixed(repo, moved=moved)
    repo.write({"src/pay/tax.py": "", "src/pay/refunds/note.py": ""})
    expected = patterns and {"key": "paths", "patterns": patterns, "tokens": (len(moved) - 1) // 4}
    assert proposal(repo)["parts"][1]["suggested_scope"] == expected
    assert ("always-loaded tokens" in apply(repo).stdout) == bool(patterns)
    assert repo.read(PART) == moved


def test_a_subject_that_is_a_file_type_of_the_project_suggests_it(repo):
    repo.write({RULE: KEPT + MOVED, "web/a.ts": ""})
    store(repo, RULE, {"logging": [(1, 17)], "typescript money": [(18, 20)]})
    assert 'paths: ["**/*.ts"]' in split(repo).stdout


def test_a_rule_that_has_a_scope_gets_no_suggestion(repo):
    mixed(repo, kept=f"---\npaths: db/**\n---\n{KEPT}", moved=f"{MOVED}\nThis holds for `*.sql`.\n")
    assert proposal(repo)["parts"][1]["suggested_scope"] is None
