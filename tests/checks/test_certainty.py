"""`lint --fix` changes a line only where it is sure to be right afterwards."""

import json
import os

import pytest

from tests.checks.dead_support import findings, fixed, move, remove, source, sources
from tests.hook.support import use_filter
from tests.support import LOGGING
from total_recall_hook.checks.dead_reference import history
from total_recall_hook.git import changes

OLD, NEW = "src/v1/db.ts", "src/core/db.ts"
LICENCE = "".join(
    f"# Clause {number} of the licence under which this file is given out.\n" for number in range(9)
)
SKILL = ".claude/skills/totals/SKILL.md"


def after_move(repo, text, old=OLD, new=NEW, *, file="CLAUDE.md", others=()):
    repo.commit({file: text, **sources(old, "src/app.ts", *others)})
    move(repo, old, new)
    repo.commit()
    return fixed(repo, file)


def assert_only_suggested(repo, new):
    found = findings(repo)
    assert found and all(new in finding["message"] and not finding["fixable"] for finding in found)


@pytest.mark.parametrize(
    "text",
    [
        "Never import from `{}`.",
        "`{}` is off limits.",
        "Queries are in `{}`. Don't call them directly.",
        "## Forbidden\n\n- `{}`",
        "Avoid these:\n\n- `{}`",
        "Imports from `{}` are disallowed.",
        "Prefer `src/app.ts` over `{}`.",
        "## Forbidden imports\n\n### Backend\n\n- `{}`",
        "- `{}`\n  - Never import from here.",
        "Never import the following. It is\n`{}`.",
        "Use `{}`, but never edit it.",
        "Nunca importes de `{}`.",
        "Importe aus `{}` sind verboten.",
        "\u4e0d\u8981\u5bfc\u5165 `{}`",
    ],
)
def test_a_ban_is_not_carried_over_to_the_new_name(repo, text):
    text = text.format(OLD) + "\n"
    assert after_move(repo, text) == text
    assert_only_suggested(repo, NEW)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("config/local.yaml", "config/local.example.yaml"),
        ("config/app.yaml", "config/app.base.yaml"),
        ("docs/status.md", "docs/archive/status.md"),
        ("docs/status.md", "docs/audits/2026-01-04-status.md"),
        ("src/legacy/db.ts", "src/core/db.ts"),
        ("src/db.ts", "src/old/db.ts"),
        ("config/test.yaml", "config/live.yaml"),
        ("scripts/release.sh", "scripts/release.md"),
    ],
)
def test_a_file_that_takes_another_role_is_only_suggested(repo, old, new):
    text = f"Keep `{old}` up to date.\n"
    assert after_move(repo, text, old, new) == text
    assert_only_suggested(repo, new)


@pytest.mark.parametrize(
    "text", ["Use `{}` for queries, not raw SQL.", "`{}` removes rows.", "- Never guess.\n- See `{}`."]
)
def test_a_ban_on_something_else_does_not_stop_a_repair(repo, text):
    assert after_move(repo, text.format(OLD) + "\n") == text.format(NEW) + "\n"


def test_a_file_that_has_both_names_may_mean_both(repo):
    text = f"The script tries these in turn:\n\n1. `{NEW}`\n2. `{OLD}`\n"
    assert after_move(repo, text) == text


def test_a_scope_does_not_carry_a_ban_to_the_new_folder(repo):
    text = "---\npaths: [src/v1/**]\n---\n# Queries\n\nNever add to this code.\n"
    assert after_move(repo, text, file=".claude/rules/a.md") == text


def test_an_encrypted_file_is_repaired_too(repo):
    use_filter(repo, "base64", "base64 -d")
    assert after_move(repo, f"See `{OLD}`.\n") == f"See `{NEW}`.\n"


@pytest.mark.parametrize("others", [{"test:all": "jest --all"}, {"pretest": "tsc"}])
def test_a_script_that_was_divided_or_loses_its_hook_is_not_followed(repo, others):
    before = {"test": "jest"} | {name: text for name, text in others.items() if name.startswith("pre")}
    repo.commit({"package.json": json.dumps({"scripts": before}), "CLAUDE.md": "Run `npm test`.\n"})
    repo.commit({"package.json": json.dumps({"scripts": {"test:unit": "jest", **others}})})
    assert fixed(repo) == "Run `npm test`.\n"


def test_a_path_that_another_package_has_too_is_left(repo):
    text = f"In `packages/a`, edit `{OLD}`.\n"
    assert after_move(repo, text, others=[f"packages/a/{OLD}"]) == text


def test_a_command_does_not_follow_a_file_to_another_language(repo):
    text = "Run `node tools/a.js`.\n\nIts source is `tools/a.js`.\n"
    assert after_move(repo, text, "tools/a.js", "tools/a.ts") == text.replace(
        "is `tools/a.js", "is `tools/a.ts"
    )


@pytest.mark.parametrize("name", ["colours.py", "rates.py", "__init__.py"])
def test_a_licence_header_makes_no_rename(repo, name):
    old = "billing/__init__.py" if name == "__init__.py" else "billing/rates.py"
    bodies = ("", "") if name == "__init__.py" else ("TAX = 0.2\n", "BLUE = 1\n")
    text = f"Rates live in `{old}`.\n"
    rule = {".claude/rules/a.md": f"---\npaths: [{old}]\n---\n{LOGGING}"}
    repo.commit({"CLAUDE.md": text, old: LICENCE + bodies[0], **rule, **sources("billing/a.py", "ui/b.py")})
    remove(repo, old)
    repo.commit({f"ui/{name}": LICENCE + bodies[1]})
    assert repo.report("lint", "--fix")["fixed"] == []


def test_a_file_that_was_lightly_edited_as_it_moved_is_followed(repo):
    repo.commit({"CLAUDE.md": f"See `{OLD}`.\n", OLD: LICENCE + source(OLD)})
    remove(repo, OLD)
    repo.commit({"src/store.ts": LICENCE + source(OLD) + "export {}\n"})
    assert fixed(repo) == "See `src/store.ts`.\n"


@pytest.mark.parametrize(
    ("first", "second", "last"), [("a.py", "b.py", "parser.py"), ("a/", "b/", "parser/")]
)
def test_a_chain_of_moves_passes_a_name_that_was_used_again(repo, first, second, last):
    inner = "x.py" * first.endswith("/")
    rule = f"---\npaths: [lib/{first}{inner and '**'}]\n---\n{LOGGING}"
    repo.commit(
        {"CLAUDE.md": f"See `lib/{first}`.\n", ".claude/rules/a.md": rule, **sources(f"lib/{first}{inner}")}
    )
    for old, new in ((first, second), (second, last)):
        move(repo, f"lib/{old}".rstrip("/"), f"lib/{new}".rstrip("/"))
        repo.commit()
    repo.commit(sources(f"lib/{second}{inner}"))
    assert fixed(repo) == f"See `lib/{last}`.\n"
    assert repo.read(".claude/rules/a.md") == rule.replace(f"lib/{first}", f"lib/{last}")


def test_a_new_file_of_the_same_name_in_a_moved_folder_is_another_file(repo):
    repo.commit({"CLAUDE.md": "See `a/index.md`.\n", **sources("a/index.md", "a/x.md", "a/y.md")})
    move(repo, "a", "b")
    repo.commit({"b/index.md": source("a stub")})
    assert fixed(repo) == "See `a/index.md`.\n"


def test_a_scope_that_has_lost_a_place_is_not_switched_on(repo):
    text = f"---\nglobs: [src/app.ts, src/gone.ts]\n---\n{LOGGING}"
    repo.commit({".claude/rules/a.md": text, **sources("src/app.ts")})
    assert fixed(repo, ".claude/rules/a.md") == text


def test_a_later_file_of_the_same_name_is_not_followed(repo):
    repo.commit({"CLAUDE.md": f"See `{OLD}`.\n", **sources(OLD)})
    remove(repo, OLD)
    repo.commit()
    repo.commit({OLD: source("another")})
    move(repo, OLD, NEW)
    repo.commit()
    assert fixed(repo) == f"See `{OLD}`.\n"


def test_a_folder_is_not_followed_to_where_its_last_file_went(repo):
    repo.commit({"CLAUDE.md": "See `src/api/`.\n", **sources("src/api/a.ts", "src/api/b.ts", "src/api/c.ts")})
    remove(repo, "src/api/a.ts", "src/api/b.ts")
    repo.commit()
    move(repo, "src/api", "src/misc")
    repo.commit()
    assert fixed(repo) == "See `src/api/`.\n"


def test_past_gits_rename_limit_the_message_says_that_a_file_may_have_moved(repo, monkeypatch):
    monkeypatch.setattr(changes, "RAW", (*changes.RAW, "-l1"))
    monkeypatch.setattr(history, "RENAME_LIMIT", 1)
    repo.commit({"CLAUDE.md": "See `src/a.js`.\n\nSee `src/b.js`.\n", **sources("src/a.js", "src/b.js")})
    remove(repo, "src/a.js", "src/b.js")
    repo.stage({"src/a.ts": source("src/a.js") + "1\n", "src/c.ts": source("src/b.js") + "1\n"})
    assert fixed(repo) == "See `src/a.js`.\n\nSee `src/b.js`.\n"
    assert "past git's limit" in findings(repo)[0]["message"]


@pytest.mark.parametrize(
    ("before", "name", "after"),
    [
        ("npm test", "test:unit", "npm run test:unit"),
        ("npm run test", "unit", "npm run unit"),
        ("yarn test", "check", "yarn run check"),
        ("pnpm test", "test:unit", "pnpm test:unit"),
        ("npm test", "test:legacy", "npm test"),
    ],
)
def test_a_renamed_script_is_written_as_its_tool_takes_it(repo, before, name, after):
    text = "---\nname: totals\nallowed-tools: Bash({0}:*)\n---\n# Totals\n\nRun `{0}`.\n"
    repo.commit({"package.json": json.dumps({"scripts": {"test": "jest"}}), SKILL: text.format(before)})
    repo.commit({"package.json": json.dumps({"scripts": {name: "jest"}})})
    assert fixed(repo, SKILL) == text.format(after)


def test_front_matter_and_paths_after_a_variable_follow_the_body(repo):
    text = (
        "---\nname: totals\nallowed-tools: Bash({0}:*), Bash(./{0} *)\n---\n"
        "# Totals\n\nRun `{0}`.\n\nA hook runs `$CLAUDE_PROJECT_DIR/{0}`.\n"
    )
    assert after_move(repo, text.format("bin/a.sh"), "bin/a.sh", "bin/b.sh", file=SKILL) == text.format(
        "bin/b.sh"
    )


@pytest.mark.parametrize("other", ["Run `cd web && ls`.", "Run `python -m web.gen`."])
def test_a_repair_that_would_strand_another_mention_is_not_made(repo, other):
    text = f"Code is in `web/gen.py`.\n\n{other}\n"
    assert after_move(repo, text, "web/gen.py", "site/gen.py") == text


def test_a_module_follows_its_folder(repo):
    text = "Code is in `{0}/gen.py`.\n\nImport `{0}/gen`.\n"
    assert after_move(repo, text.format("web"), "web/gen.py", "site/gen.py") == text.format("site")


def test_a_pattern_in_front_matter_follows_its_folder(repo):
    text = "---\nname: totals\nallowed-tools: Bash(./{0}/*)\n---\n# Totals\n\nRun `./{0}/go.sh`.\n"
    assert after_move(repo, text.format("bin"), "bin/go.sh", "tools/go.sh", file=SKILL) == text.format(
        "tools"
    )


def rule(body):
    return f"---\nalwaysApply: true\n---\n{LOGGING}\n{body}\n"


@pytest.mark.parametrize("named", [[], [".cursor/rules/a.md", ".cursor/rules/b.md"]])
def test_links_follow_rules_that_get_another_extension(repo, named):
    files = {
        ".cursor/rules/a.md": rule("See [b](b.md#top)."),
        ".cursor/rules/b.md": rule("See `.cursor/rules/a.md`."),
        "README.md": "# Read me\n\nSee [a](./.cursor/rules/a.md) and [another](docs/a.md).\n",
    }
    repo.commit({**files, "docs/a.md": "# A\n"})
    report = repo.report("lint", "--fix", *named)
    assert repo.read(".cursor/rules/a.mdc") == rule("See [b](b.mdc#top).")
    assert repo.read(".cursor/rules/b.mdc") == rule("See `.cursor/rules/a.mdc`.")
    assert repo.read("README.md") == files["README.md"].replace("rules/a.md", "rules/a.mdc")
    assert "README.md" in {row["path"] for row in report["fixed"]} & {row["path"] for row in report["files"]}


@pytest.mark.parametrize(
    ("files", "reason"),
    [
        ({"sync.sh": "cp .cursor/rules/a.md out\n"}, "sync.sh:1 may name it"),
        ({"opencode.json": '{"instructions": [".cursor/rules/*.md"]}'}, "opencode.json:1 may name it"),
        ({"README.md": "Write your answer to a.md.\n"}, "README.md:1 may name it"),
        ({".gitattributes": "/.cursor/**/?.md filter=test\n"}, "not have the same git filter"),
        ({".gitignore": "*.mdc\n"}, "Git ignores"),
    ],
)
def test_a_rule_keeps_a_name_that_something_depends_on(repo, files, reason):
    use_filter(repo, "base64", "base64 -d", pattern="nothing")
    repo.commit({".cursor/rules/a.md": rule(""), **files})
    done = repo.run("lint", "--fix")
    assert (repo.status(), reason in done.stderr) == ("", True)
    assert "[misloaded]" in done.stdout and "--fix" not in done.stdout


@pytest.mark.parametrize(
    ("text", "attributes", "is_fixed"),
    [
        ("<!-- AUTO-GENERATED by sync.sh -->\n{}", "", False),
        ("<!--\n  Do not edit.\n-->\n{}", "", False),
        ("---\n# @generated\nname: a\n---\n{}", "", False),
        ("# Notes\n\n> **Note:** This file is generated from `rules.yaml`.\n\n{}", "", False),
        ("# Notes\n\n<!-- BEGIN GENERATED -->\n{}\n<!-- END GENERATED -->", "", False),
        ("{}", "CLAUDE.md linguist-generated", False),
        ("<!-- BEGIN GENERATED -->\nText.\n<!-- END GENERATED -->\n\n{}", "", True),
        ("# Notes\n\nGenerated files are in dist. Do not edit them.\n\n{}", "", True),
        ("# Notes\n" + "\n" * 12 + "{}\n\n<!-- Generated by foo. -->", "", False),
        ("<!-- START doctoc -->\n<!-- DON'T EDIT THIS -->\n<!-- END doctoc -->\n\n{}", "", True),
    ],
)
def test_generated_text_is_left(repo, text, attributes, is_fixed):
    repo.stage({".gitattributes": attributes})
    assert (NEW in after_move(repo, text.format(f"See `{OLD}`.") + "\n")) is is_fixed


def test_comments_in_front_matter_are_kept(repo):
    text = f"---\npaths:\n  - src/** # ticket 412\n  - lib/**\n---\n{LOGGING}"
    repo.commit({".cursor/rules/a.mdc": text, **sources("src/a.ts", "lib/a.ts")})
    assert fixed(repo, ".cursor/rules/a.mdc") == text


def test_every_changed_file_is_listed_when_another_cannot_be_written(repo):
    names = ["AGENTS.md", "CLAUDE.md", "GEMINI.md"]
    repo.commit({**dict.fromkeys(names, f"See `{OLD}`.\n"), **sources(OLD)})
    move(repo, OLD, NEW)
    (repo.root / "CLAUDE.md").chmod(0o444)
    done = repo.run("lint", "--fix", "--format", "json")
    assert [fix["path"] for fix in json.loads(done.stdout)["fixed"]] == ["AGENTS.md", "GEMINI.md"]
    assert (done.returncode, done.stderr.count("CLAUDE.md is read-only")) == (2, 1)


def test_a_file_with_conflict_markers_is_left(repo):
    text = f"<<<<<<< HEAD\nSee `{OLD}`.\n\n=======\n>>>>>>> side\n"
    assert after_move(repo, text) == text


def test_the_owner_and_a_hard_link_are_kept(repo):
    repo.commit({**dict.fromkeys(["AGENTS.md", "CLAUDE.md"], f"See `{OLD}`.\n"), **sources(OLD)})
    move(repo, OLD, NEW)
    owner = (4321, 4321) if os.geteuid() == 0 else (os.geteuid(), os.getegid())
    os.chown(repo.root / "AGENTS.md", *owner)
    os.link(repo.root / "CLAUDE.md", repo.root.parent / "twin")
    assert NEW in fixed(repo, "AGENTS.md")
    status = (repo.root / "AGENTS.md").stat()
    assert (status.st_uid, status.st_gid) == owner
    assert (repo.root.parent / "twin").samefile(repo.root / "CLAUDE.md")
