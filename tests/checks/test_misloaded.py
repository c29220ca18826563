import pytest

from tests.agents.support import BODY, link, reported, rule
from tests.checks.dead_support import fixed

RULE = ".claude/rules/a.md"
CURSOR = ".cursor/rules/a.mdc"
COPILOT = ".github/instructions/a.instructions.md"
CLINE = ".clinerules/a.md"
KIRO = ".kiro/steering/a.md"


@pytest.fixture
def box(repo):
    repo.write({"src/a.ts": "", "lib/a.ts": ""})
    return repo


def found(box):
    return reported(box, "misloaded")


@pytest.mark.parametrize(
    ("path", "before", "after"),
    [
        (RULE, "globs: src/**", "paths: src/**"),
        (RULE, "globs: **/*.ts\nalwaysApply: false", 'paths: "**/*.ts"\nalwaysApply: false'),
        (RULE, "applyTo: *.ts,*.{js,jsx}", 'paths: ["*.ts", "*.{js,jsx}"]'),
        (RULE, "globs:\n  - **/*.ts\n  - 'lib/**'", "paths:\n  - \"**/*.ts\"\n  - 'lib/**'"),
        (RULE, "paths:\n  - **/*.ts", 'paths:\n  - "**/*.ts"'),
        (RULE, 'paths: "src/**", "lib/**"', 'paths: ["src/**", "lib/**"]'),
        (RULE, "Paths: src/**", "paths: src/**"),
        (CURSOR, 'paths: ["src/**", "lib/**"]', "globs: src/**,lib/**"),
        (COPILOT, "globs: **/*.ts", 'applyTo: "**/*.ts"'),
        (COPILOT, "paths:\n- src/**\n- lib/**", 'applyTo: "src/**,lib/**"\n\n'),
        (COPILOT, 'applyTo: ["src/**", "lib/**"]', 'applyTo: "src/**,lib/**"'),
        (CLINE, "paths: src/**", 'paths: ["src/**"]'),
        (KIRO, "globs: src/**", "inclusion: fileMatch\nfileMatchPattern: src/**"),
        (KIRO, "fileMatchPattern: src/**", "inclusion: fileMatch\nfileMatchPattern: src/**"),
    ],
)
def test_the_fix_gives_the_agent_its_key_and_a_valid_value(box, path, before, after):
    box.write({path: rule(before)})
    assert len(found(box)) == 1
    assert fixed(box, path) == rule(after)
    assert found(box) == []


@pytest.mark.parametrize(
    ("path", "text", "line", "said"),
    [
        (RULE, rule("globs: gone/**"), 2, "`globs` is not read, so Claude Code loads this rule always"),
        (RULE, rule("alwaysApply: false"), 2, "`alwaysApply: false` is not read"),
        (RULE, "<!-- a note -->\n" + rule("paths: src/**"), 2, "does not start on line 1"),
        (RULE, f"---\npaths: src/**\n\n{BODY}", 1, "is never closed"),
        (CLINE, rule("description: a: b\npaths: [src/**]"), 2, "is not valid YAML"),
        (COPILOT, rule("alwaysApply: true"), 2, "Copilot loads this rule only on request"),
        (KIRO, rule("inclusion: auto"), 2, "Kiro requires `description`"),
        (".windsurf/rules/a.md", rule("trigger: glob"), 2, "Windsurf never attaches this rule"),
        (".windsurf/rules/a.md", "123456789\n" * 1300, 1201, "13,000 characters, and Windsurf takes 12,000"),
        (".augment-guidelines", "123456789\n" * 5000, 1, "50,000 characters, and it takes 49,512"),
        (".claude/skills/a/SKILL.md", rule("description: " + "a" * 1600), 2, "cuts it at 1,536"),
        (".claude/skills/a/SKILL.md", "# A\n" + rule("description: a"), 2, "does not see this skill's"),
        (".cline/rules/a.md", rule("description: a: b"), 2, "is not valid YAML, so Cline skips this rule"),
        (RULE, rule("globs: src/**", "Sign each commit.\n"), 2, "line 4 is about commits or pull requests"),
        (CLINE, rule("paths: src/**", "Link the PR.\n"), 2, "line 4 is about commits or pull requests"),
        (RULE, rule("globs: src/**", "Commit messages never say rollback.\n"), 2, "line 4 is about commits"),
        (RULE, rule("globs: src/**", "Open it with `gh pr create`.\n"), 2, "line 4 is about commits"),
        ("src/Claude.md", BODY, 1, "Rename it to src/CLAUDE.md."),
        (".claude/agents/a.md", rule("name: a"), 1, "Claude Code requires `description`"),
        (".claude/agents/a.md", BODY, 1, "Claude Code requires `name` and `description`"),
        (".claude/agents/a.md", "\n" + rule("name: a\ndescription: b"), 2, "Claude Code skips this subagent"),
        (".gemini/agents/a.md", rule("name: a\ndescription: b: c"), 3, "Gemini CLI skips this subagent"),
        (".claude/skills/a.md", rule("description: a"), 1, "Move it to .claude/skills/a/SKILL.md."),
        (".claude/skills/a/skill.md", rule("description: a"), 1, "Rename it to .claude/skills/a/SKILL.md."),
        ("Claude.md", BODY, 1, "On Linux, Claude Code skips this file"),
        ("agents.md", BODY, 1, "Rename it to AGENTS.md."),
        (".Cursor/rules/a.mdc", rule("alwaysApply: true"), 1, "Rename it to .cursor/rules/a.mdc."),
        ("copilot-instructions.md", BODY, 1, "Move it to .github/copilot-instructions.md."),
        (".cursor/rules/a.md", BODY, 1, "Rename it to a.mdc, and give it `globs`."),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_fault_with_no_certain_fix(box, path, text, line, said):
    box.write({path: text})
    [finding] = found(box)
    assert (finding["line"], finding["fixable"]) == (line, False) and said in finding["message"]


@pytest.mark.parametrize(
    ("path", "front_matter"),
    [
        (RULE, "paths: src/**/*.ts\ndescription: a: b"),
        (RULE, "paths: src/**\nglobs: src/**"),
        (RULE, "globs: src/**\nalwaysApply: true"),
        (RULE, "applyTo: '**'"),
        (RULE, "tags:\n  - *a"),
        (RULE, "trigger: a new endpoint\npath: src/a.ts"),
        (".claude/rules/README.md", "globs: src/**"),
        (f"tests/fixtures/{RULE}", "globs: src/**"),
        (CURSOR, "description: a: b\nglobs: *.ts\nalwaysApply: false"),
        (".cursor/rules/README.md", "alwaysApply: true"),
        (".windsurf/rules/a.md", "alwaysApply: true"),
        (".rulesync/rules/a.md", "paths: [src/**]"),
        (".claude/agents/a.md", "name: a\ndescription: Use it when: b"),
        (".claude/skills/a/SKILL.md", "globs: src/**"),
        (".claude/skills/a/SKILL.md", "disable-model-invocation: true\ndescription: " + "a" * 1600),
        (".claude/skills/README.md", "description: a"),
        (".windsurf/skills/a/SKILL.md", "name: a"),
        (".github/Copilot-Instructions.md", "name: a"),
        ("docs/claude.md", "name: a"),
        ("docs/Agents.md", "name: a"),
        ("wiki/Gemini.md", "name: a"),
    ],
)
def test_what_is_harmless_or_unconfirmed_is_not_reported(box, path, front_matter):
    box.write({path: rule(front_matter)})
    assert found(box) == []


def test_a_database_commit_does_not_keep_a_rule_from_being_scoped(box):
    body = "Commit the transaction last.\nCall `session.commit`, and not `commit`.\n"
    box.write({RULE: rule("globs: src/commit/**", body), "src/commit/a.ts": ""})
    assert fixed(box, RULE) == rule("paths: src/commit/**", body)


def test_cline_loads_a_rule_whose_front_matter_starts_late(box):
    box.write({".cline/rules/a.md": "\n" + rule("description: a")})
    assert found(box) == []


def test_a_flat_skill_is_reported_even_if_an_overview_names_it(box):
    box.write({".claude/skills/a.md": rule("description: a"), ".claude/skills/b.md": BODY})
    box.write({"CLAUDE.md": "See .claude/skills/a.md and .claude/skills/b.md."})
    assert [finding["path"] for finding in found(box)] == [".claude/skills/a.md"]


@pytest.mark.parametrize(
    ("path", "text", "severity"),
    [
        (".cursor/rules/a.md", BODY, "note"),
        (".cursor/rules/a.md", rule("alwaysApply: true"), "warning"),
        (".claude/skills/a/SKILL.md", rule("description: " + "a" * 1600), "note"),
        (".claude/skills/a/SKILL.md", rule("description: " + "a" * 1700), "warning"),
    ],
    ids=lambda value: value[:20],
)
def test_what_owners_often_leave_is_a_note(box, path, text, severity):
    box.write({path: text})
    assert [finding["severity"] for finding in found(box)] == [severity]


def test_a_page_among_subagents_needs_no_keys(box):
    box.write({".claude/agents/shared/a.md": BODY, ".claude/agents/b.md": BODY})
    assert [finding["path"] for finding in found(box)] == [".claude/agents/b.md"]
    box.write({"CLAUDE.md": "Read .claude/agents/b.md before a review."})
    assert found(box) == []


def test_a_shared_skill_needs_what_each_agent_in_use_needs(box):
    box.write({"AGENTS.md": BODY, ".agents/skills/a/SKILL.md": rule("description: a")})
    assert found(box) == []
    box.write({"GEMINI.md": "@AGENTS.md"})
    [finding] = found(box)
    assert finding["message"].startswith("Gemini CLI requires `name`")


def test_a_setting_raises_the_limit_on_a_description(box):
    box.write({".claude/skills/a/SKILL.md": rule("description: " + "a" * 1600)})
    box.write({".claude/settings.json": '{"skillListingMaxDescChars": 1600}'})
    assert found(box) == []
    box.write({".claude/settings.local.json": '{"skillListingMaxDescChars": 1000}'})
    assert "cuts it at 1,000" in found(box)[0]["message"]


def test_skills_do_not_count_towards_the_limit_of_codex(box):
    box.write({".codex/config.toml": "", ".agents/skills/a/SKILL.md": rule("description: a", BODY * 500)})
    assert found(box) == []


@pytest.mark.parametrize(
    ("path", "line", "said"),
    [
        ("CLAUDE.md", "Read @team notes/a.md first.", "Write `@team\\ notes/a.md`."),
        ("CLAUDE.md", "Read @team\\ notes/a.md first.", None),
        ("CLAUDE.md", "Read `@team notes/a.md` first.", None),
        ("CLAUDE.md", "Read @b.md, first.", None),
        ("GEMINI.md", "Read @team notes/a.md first.", "Give the file a path with no space."),
        ("GEMINI.md", "Read @b.md, then @b.md.", "takes the punctuation for part of the path"),
        ("GEMINI.md", "Ask @team about b.md first.", None),
    ],
)
def test_an_import_whose_path_the_agent_ends_elsewhere(box, path, line, said):
    box.write({path: f"# Notes\n\n{line}\n", "team notes/a.md": BODY, "b.md": BODY})
    assert [(f["line"], said in f["message"]) for f in found(box)] == ([(3, True)] if said else [])


def test_blank_lines_above_the_front_matter_are_moved_into_it(box):
    box.write({RULE: "\n" + rule("paths: src/**")})
    assert len(found(box)) == 1
    assert fixed(box, RULE) == rule("\npaths: src/**")


def test_a_key_that_another_agent_reads_from_the_same_file_is_not_reported(box):
    box.write({RULE: rule("globs: src/**")})
    link(box, CURSOR, f"../../{RULE}")
    assert found(box) == []
    box.write({".total-recall.yaml": "agents: [claude]"})
    assert [finding["path"] for finding in found(box)] == [RULE]


@pytest.mark.parametrize(
    ("path", "front_matter", "new_path"),
    [
        (".cursor/rules/a.md", "alwaysApply: true", CURSOR),
        (".github/instructions/a-instructions.md", "applyTo: src/**", COPILOT),
        (".claude/rules/a.mdc", "paths: src/**", RULE),
    ],
)
def test_a_wrong_extension(box, path, front_matter, new_path):
    box.write({path: rule(front_matter)})
    assert len(found(box)) == 1
    assert fixed(box, new_path) == rule(front_matter)
    box.write({path: rule(front_matter)})
    assert [finding["fixable"] for finding in found(box)] == [False]
    box.write({"AGENTS.md": f"Read [this]({path}) first."})
    assert found(box) == []


def test_a_linked_folder_with_the_wrong_extension_is_one_finding(box):
    box.write({RULE: BODY, ".claude/rules/b.md": BODY})
    link(box, ".cursor/rules", "../.claude/rules")
    [finding] = found(box)
    assert (finding["path"], finding["fixable"], finding["related"][0]["path"]) == (
        RULE,
        False,
        ".claude/rules/b.md",
    )


def test_an_import_that_is_too_deep(box):
    box.write({"CLAUDE.md": "@n1.md"} | {f"n{n}.md": f"Text.\n\n@n{n + 1}.md" for n in range(1, 7)})
    assert [(finding["path"], finding["line"]) for finding in found(box)] == [("n4.md", 3)]
    box.write({"CLAUDE.md": "@n1.md @n5.md"})
    assert found(box) == []


def test_the_line_at_which_codex_cuts(box):
    line = "x" * 98 + "\r\n"
    box.write({".codex/config.toml": ""})
    box.write(
        {"AGENTS.md": line * 300, "web/AGENTS.md": line * 50, "web/ui/AGENTS.md": BODY, "db/AGENTS.md": BODY}
    )
    [finding] = found(box)
    assert (finding["path"], finding["line"], finding["end_line"]) == ("web/AGENTS.md", 28, 50)
    assert "2,232 bytes" in finding["message"]
    assert [p["path"] for p in finding["related"]] == ["web/ui/AGENTS.md"]


def test_a_root_file_that_leaves_no_room_is_one_finding(box):
    box.write({"AGENTS.md": "x" * 32_760, "db/AGENTS.md": BODY, "web/AGENTS.md": BODY})
    assert found(box) == []  # Many agents read AGENTS.md, and only Codex has this limit.
    box.write({".total-recall.yaml": "agents: [codex]\n"})
    [finding] = found(box)
    assert (finding["path"], [place["path"] for place in finding["related"]]) == (
        "db/AGENTS.md",
        ["web/AGENTS.md"],
    )


def test_a_hidden_agents_md(box):
    box.write({"AGENTS.md": BODY, "AGENTS.override.md": ""})
    assert found(box) == []
    box.git("add", ".")
    [finding] = found(box)
    assert finding["message"].startswith(
        "Codex skips this file, because it reads AGENTS.override.md instead."
    )
    box.write({"AGENTS.override.md": "Read AGENTS.md too."})
    assert found(box) == []


@pytest.mark.parametrize(
    ("files", "fix"),
    [
        ({"CLAUDE.md": "Be brief.", "AGENTS.md": BODY}, "`@AGENTS.md` in CLAUDE.md."),
        ({"CLAUDE.md": "@AGENTS.md", "AGENTS.md": "# AGENTS.md", "web/AGENTS.md": BODY}, "in web/CLAUDE.md."),
        ({"CLAUDE.md": "@AGENTS.md", "AGENTS.md": BODY}, None),
        ({"CLAUDE.md": "Read the nearest AGENTS.md.", "web/AGENTS.md": BODY}, None),
        ({"CLAUDE.md": "Be brief.", RULE: BODY.upper(), "AGENTS.md": BODY}, None),
        ({"CLAUDE.md": "Be brief.", ".roo/rules-ask/AGENTS.md": BODY}, None),
    ],
)
def test_an_agents_md_that_claude_code_skips_is_a_note_if_it_has_content_of_its_own(box, files, fix):
    box.commit(files)
    assert [(f["severity"], f["message"].endswith(fix)) for f in found(box)] == [("note", True)] * bool(fix)


def test_the_commit_that_hides_agents_md_from_claude_code_is_warned(hooked):
    assert "misloaded" not in hooked.commit({"AGENTS.md": BODY}).stderr
    assert "AGENTS.md:1: warning: Claude Code skips" in hooked.commit({"CLAUDE.md": "Be brief."}).stderr


def test_lint_reads_a_bom_and_crlf_as_a_clean_file(box):
    box.write({RULE: "\ufeff" + rule("globs: src/**").replace("\n", "\r\n")})
    [finding] = found(box)
    assert (finding["line"], finding["severity"], finding["fixable"]) == (2, "warning", True)


def test_the_hook_speaks_of_a_fault_once(hooked):
    assert "misloaded" in hooked.commit({RULE: rule("globs: src/**")}).stderr
    hooked.git("mv", RULE, ".claude/rules/b.md")
    assert "misloaded" not in hooked.commit({".claude/rules/b.md": rule("a: b\nglobs: src/**")}).stderr


@pytest.mark.parametrize(
    "keys", ["paths: [src/**", 'paths: "src/**/*.ts', "paths: **/*.ts", "description: [open\npaths: [src/**]"]
)
def test_broken_front_matter_is_misloaded_and_no_dead_scope(repo, keys):
    repo.commit({".claude/rules/types.md": f"---\n{keys}\n---\n# Types\n", "src/a.ts": "x\n"})
    assert [finding["code"] for finding in repo.report("lint")["findings"]] == ["misloaded"]
