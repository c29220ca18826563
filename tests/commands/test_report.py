"""What a person reads: the order of findings, one item for each cause, and the next step."""

import pytest

from tests.checks.project import CONFIG, RULE, adopt, codes, findings, said, scoped
from tests.support import GRAB_BAG, LOGGING

NAMES = [f"src/api/{name}.py" for name in ("users", "orders", "carts", "prices", "stock", "taxes", "bills")]
SKILL = ".claude/skills/plan/SKILL.md"
PLANNER = "---\ndescription: Plan a task\n---\nKeep the steps in `docs/todo.md`.\n"
COPIED = "".join(f"- See [the {name} guide]({name}.md).\n" for name in ("api", "ssr", "cli"))


def listed(paths):
    return "".join(f"- Read `{path}` first.\n" for path in paths)


def items(output):
    return [line.rpartition(" [")[2][:-1] for line in output.splitlines() if line.endswith("]")]


@pytest.fixture
def moved(repo):
    """A staged move of a folder, whose files two instruction files name."""
    code = {path: f"print({path!r})\n" for path in NAMES}
    adopt(repo, code | {"AGENTS.md": listed(NAMES[:2]), "CLAUDE.md": listed(NAMES[2:])})
    repo.git("mv", "src/api", "src/net")
    return repo


def test_a_moved_folder_is_one_item_and_stops_the_commit_after_init(moved):
    done = moved.commit(check=False)
    assert done.returncode == 1
    assert said(done).splitlines() == [
        "AGENTS.md:1: error: `src/api/users.py` is moved by this commit to `src/net/users.py`. "
        "[dead-reference]",
        "    6 more, because the project has no `src/api`: line 2, CLAUDE.md:1, CLAUDE.md:2 and 3 others.",
        "  `total-recall lint --verbose` lists 3 more places.",
        "  `total-recall lint --fix` updates them.",
        "total-recall: Commit stopped. Run `total-recall lint --fix`, stage what it changes, and commit "
        "again.",
    ]


@pytest.mark.parametrize("command", ["lint", "check"])
def test_a_branch_that_breaks_references_fails_and_only_text_joins_them(moved, command):
    moved.commit(None, "--no-verify")
    done = moved.run(command, "--since", "HEAD^")
    assert (done.returncode, items(done.stdout)) == (1, ["dead-reference"])
    last = "By code: 7 dead-reference. Next, run `total-recall lint --fix`, which repairs 7."
    assert done.stdout.splitlines()[-1] == last
    assert len(items(moved.run(command, "--verbose").stdout)) == len(findings(moved, command)) == 7
    assert moved.run(command, "--format", "github").stdout.count("::error ") == 7


def test_an_existing_config_keeps_its_level(repo):
    adopt(repo, {CONFIG: "", "CLAUDE.md": listed(NAMES[:1]), NAMES[0]: ""})
    repo.git("rm", "-q", NAMES[0])
    assert "warning: `src/api/users.py` is removed" in said(repo.commit())


def test_one_habit_of_writing_imports_is_one_item(repo):
    rules = {f".claude/rules/{n}.md": f"# Part {n}\n\n@docs/{n}.md\n" for n in range(6)}
    repo.commit(rules | {f"docs/{n}.md": "Hello.\n" for n in range(6)})
    output = repo.run("lint").stdout
    assert items(output) == ["dead-reference"]
    assert "5 more, because imports start at their file's folder" in output


def test_what_is_untrue_comes_before_loading_cost_and_focus(repo):
    wrong_key = f"---\nglobs: '*.py'\n---\n{LOGGING}"
    repo.commit({".claude/rules/a.md": GRAB_BAG, RULE: wrong_key, CONFIG: "budget: 100\n", "a.py": ""})
    repo.commit({"z/CLAUDE.md": "See [the guide](guide.md).\n"})
    lint = repo.run("lint").stdout
    assert items(lint) == ["dead-reference", "misloaded", "over-budget", "unfocused"]
    assert "By code: 1 dead-reference, 1 misloaded, 1 over-budget, 1 unfocused. Next, fix .claude/" in lint
    repo.run("seed")
    assert items(repo.run("check").stdout) == items(lint)


@pytest.mark.parametrize(("level", "shown"), [("warning", 5), ("error", 12)])
def test_a_flood_of_one_code_is_counted_unless_it_is_an_error(repo, level, shown):
    links = {f"part{n}/CLAUDE.md": f"See [the guide](guide-{n}.md).\n" for n in range(12)}
    repo.commit(links | {CONFIG: f"checks: {{dead-reference: {level}}}\n"})
    output = repo.run("lint").stdout
    assert len(items(output)) == shown
    assert ("`--verbose` lists 7 more places." in output) == (shown < 12)


def test_notes_are_counted_and_verbose_lists_them(repo):
    repo.commit({"CLAUDE.md": COPIED})
    done = repo.run("lint", "--strict")
    assert (done.returncode, items(done.stdout)) == (0, [])
    assert "no problems, 3 notes" in done.stdout
    assert items(repo.run("lint", "--verbose").stdout) == ["dead-reference"] * 3


@pytest.mark.parametrize(
    ("before", "after", "code"),
    [
        ({SKILL: PLANNER, "docs/todo.md": "- Ship it.\n"}, {"docs/todo.md": None}, "dead-reference"),
        ({"CLAUDE.md": "Hello.\n"}, {"CLAUDE.md": COPIED}, "dead-reference"),
        ({RULE: scoped("*.py", LOGGING), "a.py": ""}, {RULE: scoped("server/**", LOGGING)}, "dead-scope"),
    ],
    ids=["what a skill may write", "copied links", "empty scope"],
)
def test_a_minor_fault_is_a_warning_for_the_change_that_causes_it_and_then_a_note(repo, before, after, code):
    def severities(*arguments):
        return {severity for _, found, severity in codes(repo, "lint", *arguments) if found == code}

    repo.commit(before)
    for path, text in after.items():
        repo.stage({path: text}) if text else repo.git("rm", "-q", path)
    repo.commit()
    assert severities("--since", "HEAD^") == {"warning"}
    [path] = {path for path, found, _ in codes(repo) if found == code}
    repo.commit({path: f"{repo.read(path)}\nBe brief.\n"})
    assert severities() == severities("--since", "HEAD^") == {"note"}
    repo.write({CONFIG: f"checks: {{{code}: error}}\n"})
    assert severities() == {"error"}


def test_every_unreadable_file_is_named(repo):
    repo.commit({f"docs/{n}.md": b"\xff" for n in range(8)})
    assert items(repo.run("lint").stdout) == items(repo.run("check").stdout) == ["unreadable"] * 8


def test_a_heading_about_what_not_to_edit_does_not_make_a_file_generated(repo):
    repo.commit({RULE: GRAB_BAG.replace("## Commit messages", "## Do not modify commit messages")})
    assert items(repo.run("lint").stdout) == ["unfocused"]


def test_an_accepted_duplicate_trigger_is_known_at_any_file_of_its_group(repo):
    twin = ".claude/rules/twin.md"
    adopt(repo, {RULE: LOGGING, twin: LOGGING, CONFIG: "checks: {duplicate-trigger: error}\n"})
    repo.commit({twin: f"{LOGGING}\n"})
    assert repo.run("lint", "--since", "HEAD^").returncode == 0


@pytest.mark.parametrize(
    ("pattern", "severity"),
    [("**/*.xml", "note"), ("reports/**", "note"), ("**/*.rb", "warning"), ("app/**/*.py", "warning")],
    ids=["stock rule", "written on demand", "once matched", "near miss"],
)
def test_an_empty_scope_is_a_warning_only_if_something_shows_that_it_should_match(repo, pattern, severity):
    repo.commit({RULE: scoped(pattern, LOGGING), "old.rb": "", "web/app/main.py": ""})
    repo.git("rm", "-q", "old.rb")
    repo.commit()
    assert codes(repo) == [(RULE, "dead-scope", severity)]


@pytest.mark.parametrize(
    ("tokens", "config", "severity"),
    [(11_000, "", "note"), (16_000, "", "warning"), (11_000, "budget: 9000\n", "warning")],
)
def test_a_little_over_the_default_budget_is_a_note(repo, tokens, config, severity):
    repo.commit({CONFIG: config})
    repo.commit({"CLAUDE.md": "Go. " * tokens})
    assert ("CLAUDE.md", "over-budget", severity) in codes(repo)
    assert ("CLAUDE.md", "over-budget", "warning") in codes(repo, "lint", "--since", "HEAD^")
