"""`over-budget` and `context`."""

import re

import pytest

from tests.checks.project import CONFIG, RULE, adopt, codes, findings, said

SCOPED = ".claude/rules/api.md"


def text(tokens):
    """Too short of passages to be judged on focus."""
    return "a" * (4 * tokens - 1) + "\n"


@pytest.fixture
def heavy(repo):
    repo.commit(
        {
            "CLAUDE.md": "@docs/a.md\n" + text(597),
            "docs/a.md": text(300),
            RULE: text(200),
            SCOPED: "---\npaths: [src/**]\n---\n" + text(900),
            "src/CLAUDE.md": text(50),
            "AGENTS.md": text(100),
            CONFIG: "budget: 1000\nchecks: {}\n",
        }
    )
    return repo


def loaded(repo, *arguments, **options):
    return {
        agent["agent"]: [(file["path"], round(file["tokens"], -1), file["why"]) for file in agent["files"]]
        for agent in repo.report("context", *arguments, **options)["agents"]
    }


def test_context_lists_each_agents_files_heaviest_first(heavy):
    always = [("CLAUDE.md", 600, "always"), ("docs/a.md", 300, "import"), (RULE, 200, "always")]
    assert loaded(heavy) == {"claude": always, "codex": [("AGENTS.md", 100, "always")]}
    working = [(SCOPED, 900, "glob"), *always, ("src/CLAUDE.md", 50, "folder")]
    assert loaded(heavy, "unwritten.ts", "--agent", "Claude", cwd="src") == {"claude": working}


def test_context_draws_bars_on_one_scale(heavy):
    output = heavy.run("context").stdout
    assert re.match(r"claude: 1,\d\d\d tokens in 3 files, \d+ over the budget of 1,000", output)
    assert [len(bar) for bar in re.findall("#+", output)] == [20, 10, 7, 3]


@pytest.mark.parametrize(("arguments", "cause"), [(["--agent", "kodex"], "codex?"), (["../../x"], "outside")])
def test_context_refuses_in_one_line(heavy, arguments, cause):
    done = heavy.run("context", *arguments)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert cause in done.stderr


def test_context_needs_no_git_and_no_agent(folder):
    assert folder.report("context") == {"agents": []}
    folder.write({"AGENTS.md": text(100)})
    assert loaded(folder) == {"codex": [("AGENTS.md", 100, "always")]}


def test_one_finding_names_the_heaviest_files(heavy):
    [finding] = (finding for finding in findings(heavy) if finding["code"] == "over-budget")
    assert [finding["path"], *(place["path"] for place in finding["related"])] == [
        "CLAUDE.md",
        "docs/a.md",
        RULE,
    ]
    [command] = re.findall("`total-recall (.*?)`", finding["message"])
    assert heavy.run(*command.split()).returncode == 0


def test_agents_that_load_the_same_share_a_finding(repo):
    repo.stage({"AGENTS.md": text(200), CONFIG: "budget: 100\nagents: [codex, opencode]"})
    [finding] = findings(repo)
    assert finding["message"].startswith("Codex loads about 200 tokens")
    assert "Also over: OpenCode (200)." in finding["message"]


@pytest.mark.parametrize(
    ("before", "after", "told"),
    [(900, 1000, False), (1000, 1001, True), (1100, 1600, False), (1100, 1601, True), (2000, 1500, False)],
)
def test_the_hook_speaks_on_crossing_or_on_much_growth(hooked, before, after, told):
    hooked.commit({"CLAUDE.md": text(800), RULE: text(before - 800), CONFIG: "budget: 1000"})
    output = said(hooked.commit({RULE: text(after - 800)}))
    assert ("[over-budget]" in output) == told
    if told:
        assert f"{RULE}:1: warning: Claude Code loads about {after:,} tokens" in output
        assert f"up from {before:,}" in output


def test_moving_text_to_a_rule_with_no_scope_is_no_growth(hooked):
    hooked.commit({"CLAUDE.md": text(3000), CONFIG: "budget: 1000"})
    assert "over-budget" not in said(hooked.commit({"CLAUDE.md": text(500), RULE: text(2500)}))


def test_the_baseline_holds_it_whichever_file_is_heaviest_but_not_its_growth(repo):
    adopt(repo, {"CLAUDE.md": text(700), RULE: text(600), CONFIG: "budget: 1000\nchecks: {}"})
    assert "[over-budget]" in said(repo.commit({RULE: text(1200)}))
    assert (RULE, "known", "note") in codes(repo, "check")
    assert (RULE, "over-budget", "warning") in codes(repo, "check", "--since", "HEAD^")


def test_a_comment_in_one_of_the_heaviest_files_silences_it(hooked):
    comment = "<!-- total-recall: ignore[over-budget] -->\n\n"
    hooked.commit({"CLAUDE.md": comment + text(900), CONFIG: "budget: 1000"})
    assert "over-budget" not in said(hooked.commit({RULE: text(200)}))


def test_the_hook_sees_an_imported_text_file_grow(hooked):
    hooked.commit({"CLAUDE.md": "@notes.txt\n", "notes.txt": text(10), CONFIG: "budget: 1000"})
    assert "notes.txt:1: warning: Claude Code loads" in said(hooked.commit({"notes.txt": text(2000)}))


@pytest.mark.parametrize("path", ["CLAUDE.md", RULE, "notes.md"])
def test_context_names_a_file_that_it_cannot_read(repo, path):
    repo.write({"CLAUDE.md": "@notes.md\n", RULE: text(10)})
    (repo.root / path).write_bytes(b"Caf\xe9\n")
    assert f"because {path} is not UTF-8 text" in repo.run("context").stderr


def test_an_import_past_the_size_limit_is_over_the_budget(repo):
    huge = "create table things (id int);\n" * 80_000
    repo.commit({"CLAUDE.md": "@schema.sql\n\n@logo.png\n", "schema.sql": huge, "logo.png": huge})
    assert codes(repo) == [("schema.sql", "over-budget", "warning")]
    assert [path for path, _, _ in loaded(repo)["claude"]] == ["schema.sql", "CLAUDE.md"]
