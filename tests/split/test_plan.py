"""`split --by-scope` for a whole project."""

import random
from collections import Counter

import pytest

from tests.agents.support import link, rule
from tests.split.support import snapshot
from tests.split.test_cuts import random_file
from tests.split.test_safety import essences
from tests.support import LOGGING, MIGRATIONS
from total_recall_hook.pipeline import rewriting

CODE = dict.fromkeys(
    [
        "conf/application.conf",
        "db/a.sql",
        "src/a.py",
        "src/b.py",
        "tests/test_a.py",
        "web/a.tsx",
        "web/a.css",
    ],
    "",
)
RULE = ".claude/rules/money.md"
ADVICE = "".join(
    f"- Keep field {n} of an invoice as whole cents, and round it only once.\n" for n in range(12)
)
MONEY = f"# Money\n\n{ADVICE}"
STATED = f"# Money\n\nApplies to: `db/`\n\n{ADVICE}"
UNIT_TESTS = """# Unit tests

- Name each test for the behaviour that it checks.
- Use fixtures for set-up, and mock only the network.
- Assert on results, and keep each test independent.
"""
TABLE = "| path | purpose |\n|---|---|\n" + "".join(
    f"| row {n} | {'what it holds ' * 3} |\n" for n in range(70)
)


@pytest.fixture
def box(repo):
    repo.write(CODE)
    return repo


def steps(box, *arguments):
    found = box.report("split", "--by-scope", *arguments)
    return [(step["kind"], step["path"], step["scope"]) for step in found["steps"]]


def tokens(box):
    return {agent["agent"]: agent["tokens"] for agent in box.report("context")["agents"]}


def codes(box):
    return Counter(finding["code"] for finding in box.report("lint")["findings"])


@pytest.mark.parametrize(
    ("path", "before", "after"),
    [
        (RULE, None, 'paths:\n  - "db/**"'),
        (
            ".cursor/rules/a.mdc",
            "description: a\nalwaysApply: true",
            "description: a\nglobs: db/**\nalwaysApply: false",
        ),
        (".github/instructions/a.instructions.md", 'applyTo: "**"', 'applyTo: "db/**"'),
        (".windsurf/rules/a.md", "trigger: always_on", "trigger: glob\nglobs: db/**"),
        (".kiro/steering/a.md", "inclusion: always", 'inclusion: fileMatch\nfileMatchPattern: "db/**"'),
    ],
)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_whole_rule_is_scoped_in_its_agents_own_keys(box, path, before, after, newline):
    box.write({path: (rule(before, STATED) if before else STATED).replace("\n", newline)})
    found = box.report("split", "--by-scope", "--apply")
    expected = rule(after, STATED if before else f"\n{STATED}").replace("\n", newline)
    assert (box.root / path).read_bytes() == expected.encode()
    assert [change["after"] for change in found["tokens"]] == list(tokens(box).values()) == [0]


@pytest.mark.parametrize(
    ("files", "step"),
    [
        ({RULE: rule("globs: db/**", MONEY)}, ("repair", RULE, ["db/**"])),
        ({RULE: rule("globs: *.{css,tsx}", MONEY)}, ("repair", RULE, ["**/*.css", "**/*.tsx"])),
        (
            {".cursor/rules/a.mdc": rule("globs: db/**\nalwaysApply: true", MONEY)},
            ("repair", ".cursor/rules/a.mdc", ["db/**"]),
        ),
        ({RULE: MONEY, ".cursor/rules/money.mdc": rule("globs: db/**", MONEY)}, ("repair", RULE, ["db/**"])),
        ({RULE: STATED.replace("db/", "application.conf")}, ("scope", RULE, ["**/application.conf"])),
        ({"CLAUDE.md": "See @web/CLAUDE.md too.\n", "web/CLAUDE.md": MONEY}, ("import", "CLAUDE.md", [])),
        ({"CLAUDE.md": f"# A\n\nHello.\n\n## Ledger (`db/`)\n\n{ADVICE}"}, ("move", "CLAUDE.md", ["db/**"])),
        ({"AGENTS.md": f"# A\n\nHello.\n\n## Ledger accounts\n\n{TABLE}"}, ("pointer", "AGENTS.md", [])),
    ],
)
def test_each_kind_of_step_saves_tokens_and_is_taken_once(box, files, step):
    box.write(files)
    before = sum(tokens(box).values())
    assert steps(box, "--apply") == [step]
    assert sum(tokens(box).values()) < before - 150
    assert steps(box) == []


@pytest.mark.parametrize(
    "files",
    [
        {RULE: f"{STATED}- Name the ticket in each commit message.\n"},
        {".claude/rules/security.md": rule("globs: db/**", MONEY)},
        {RULE: rule("globs: gone/**", MONEY)},
        {RULE: STATED.replace("`db/`", "`db/`, and all other code")},
        *(
            {RULE: STATED.replace("Applies to: `db/`", line)}
            for line in (
                "Applies to everything outside `db/`.",
                "When working on a feature, never touch `db/`.",
                "Applies to: `db/`,\n`src/` and `web/`.",
                "Applies to: `db/` and the Python services",
                "Applies to: `src/` (excluding `tests/`)",
            )
        ),
        {".claude/rules/security.md": STATED},
        {"CLAUDE.md": f"# A\n\nHello.\n\n## Security rules\n\n{TABLE}"},
        {"CLAUDE.md": "Always follow @web/CLAUDE.md here.\n", "web/CLAUDE.md": MONEY},
        {".claude/rules/money.a.md": MONEY, ".claude/rules/money.b.md": rule("paths: web/**", MONEY)},
        {".cursor/rules/a.mdc": rule("globs: web/**,!web/a.css\nalwaysApply: true", STATED)},
        {RULE: f"+++\ntitle = 'a'\n+++\n{STATED}"},
        {RULE: STATED, "CLAUDE.md": f"@{RULE}\n"},
        {RULE: f"<!-- Generated by a script. Do not edit. -->\n{STATED}"},
        {".claude/rules/manners.md": "# Manners\n\n" + "Ask before you assume, and answer briefly.\n" * 8},
        {},
    ],
)
def test_what_is_needed_or_would_not_be_saved_stays(box, files):
    box.write(files)
    before = snapshot(box)
    done = box.run("split", "--by-scope", "--apply")
    assert (done.returncode, done.stdout.startswith("Found nothing"), snapshot(box)) == (0, True, before)


def test_advice_on_unit_tests_reaches_the_tests_that_are_inline(repo):
    repo.write(
        dict.fromkeys(["src/lib.rs", "src/a.rs", "tests/all.rs"], "") | {".claude/rules/tests.md": UNIT_TESTS}
    )
    assert steps(repo, "--with-scopes", "--apply")
    assert repo.report("context", "src/a.rs")["agents"][0]["files"]


def test_a_section_that_opens_with_the_workflows_is_scoped_to_them(box):
    jobs = "".join(
        f"- The job `build{n}` runs on each runner, and caches its artifacts.\n" for n in range(30)
    )
    text = f"# A\n\nHello.\n\n## CI/CD\n\nThe pipelines are in `.github/workflows/`.\n\n{jobs}"
    box.write({"CLAUDE.md": text, ".github/workflows/ci.yml": ""})
    assert steps(box) == [("move", "CLAUDE.md", [".github/workflows/**"])]


def test_a_guess_is_shown_and_written_only_if_asked_for(box):
    path = ".claude/rules/migrations.md"
    box.write(
        {path: MIGRATIONS, "db/migrations/1.sql": "", "web/b.tsx": "", ".total-recall.yaml": "budget: 100\n"}
    )
    assert f"Scope {path} to" in box.run("split", "--by-scope").stdout.partition("are guesses")[2]
    assert "--by-scope" not in box.run("lint").stdout
    assert steps(box, "--apply") == []
    assert steps(box, "--with-scopes") == steps(box, path) != []


def test_a_rule_that_two_agents_share_is_one_step(box):
    box.write({".cursor/rules/money.mdc": rule("alwaysApply: true", STATED)})
    link(box, RULE, "../../.cursor/rules/money.mdc")
    assert len(steps(box, "--apply")) == 1
    assert set(tokens(box).values()) == {0}


def test_a_named_overview_is_done_after_one_run(box):
    several_steps(box)
    assert len(steps(box, "CLAUDE.md", "--apply")) == 3
    assert not box.report("split", "CLAUDE.md", "--by-scope")["can_apply"]


def test_two_sections_for_one_folder_both_move(box):
    text = f"# A\n\nHello.\n\n## Ledger (`db/`)\n\n{ADVICE}\n## Fixtures (`db/`)\n\n{UNIT_TESTS[13:] * 4}"
    box.write({"AGENTS.md": text})
    assert len(steps(box, "--apply")) == 2


def test_one_rule_can_be_named(box):
    box.write({RULE: STATED, ".claude/rules/other.md": STATED})
    found = box.report("split", RULE, "--by-scope", "--apply")
    assert (found["written"], found["file"]["path"], found["parts"]) == ([RULE], RULE, [])


@pytest.mark.parametrize(
    ("front_matter", "why"), [("paths: '**' # on purpose", "comment"), ("description: [open", "cannot read")]
)
def test_a_step_that_cannot_be_taken_cleanly_is_held_back(box, front_matter, why):
    box.write({RULE: rule(front_matter, STATED)})
    found = box.report("split", "--by-scope", "--apply")
    assert (found["written"], why in found["held_steps"][0]["reason"]) == ([], True)


def test_only_a_plan_needs_no_path(box):
    done = box.run("split", "--apply")
    assert (done.returncode, "Name the file" in done.stderr) == (2, True)


def several_steps(box):
    overview = f"# A\n\nSee @web/CLAUDE.md too.\n\n## Ledger (`db/`)\n\n{ADVICE}\n## Accounts\n\n{TABLE}"
    box.commit(
        CODE | {"CLAUDE.md": overview, "web/CLAUDE.md": LOGGING, RULE: rule("globs: src/**", UNIT_TESTS)}
    )


@pytest.mark.parametrize("written", ["#[[file:money.md]]", "#[[file: money.md ]]"])
def test_a_kiro_import_becomes_a_code_span_with_its_brackets_gone(box, written):
    scoped = rule('inclusion: fileMatch\nfileMatchPattern: "db/**"', MONEY)
    box.write({".kiro/steering/a.md": f"See the notes ({written}) too.\n", ".kiro/steering/money.md": scoped})
    assert steps(box, "--apply") == [("import", ".kiro/steering/a.md", [])]
    assert (box.root / ".kiro/steering/a.md").read_text() == "See the notes (`money.md`) too.\n"


def test_the_diff_is_what_apply_writes(box):
    several_steps(box)
    box.write({"plan.diff": box.run("split", "--by-scope", "--diff").stdout})
    assert Counter(kind for kind, _, _ in steps(box, "--apply")).keys() == {
        "import",
        "move",
        "pointer",
        "repair",
    }
    whole = snapshot(box)
    box.git("checkout", ".")
    box.git("clean", "-fd", "-e", "plan.diff")
    box.git("apply", "plan.diff")
    assert snapshot(box) == whole


def test_after_a_kill_a_second_run_finishes_the_plan(box, monkeypatch):
    several_steps(box)
    write, writes = rewriting.write_atomic, []
    monkeypatch.setattr(rewriting, "write_atomic", lambda *a: writes.append(a) or write(*a))
    steps(box, "--apply")
    whole, done = snapshot(box), list(writes)
    assert len(done) == 5
    for survived in range(1, len(done)):
        box.git("checkout", ".")
        box.git("clean", "-fd")
        for given in done[:survived]:
            write(*given)
        steps(box, "--apply")
        assert snapshot(box) == whole, survived


def test_a_plan_loses_no_line_adds_no_finding_and_is_done_after_one_run(box):
    taken = Counter()
    for seed in range(25):
        rng = random.Random(seed)
        for old in box.root.rglob("*.md*"):
            old.unlink()
        extras = [
            f"## Ledger (`db/`)\n\n{ADVICE}",
            f"## Accounts\n\n{TABLE}",
            f"## Pages (`web/`)\n\n{UNIT_TESTS * 4}",
        ]
        files = {
            rng.choice(
                ["CLAUDE.md", "AGENTS.md", "GEMINI.md", ".github/copilot-instructions.md"]
            ): random_file(rng) + "\n\n".join(["", *rng.sample(extras, 2)]).encode(),
            rng.choice([RULE, ".kiro/steering/a.md"]): rng.choice(
                [STATED, rule("globs: src/**", MONEY)]
            ).encode(),
        }
        box.write(files)
        before = codes(box)
        taken.update(kind for kind, _, _ in steps(box, "--apply"))
        whole = snapshot(box)
        written = Counter(line for file in box.root.rglob("*.md") for line in essences(file.read_bytes()))
        assert not Counter(line for content in files.values() for line in essences(content)) - written, seed
        assert not codes(box) - before, seed
        assert (steps(box, "--apply"), snapshot(box)) == ([], whole), seed
    assert min(taken[kind] for kind in ("repair", "scope", "move", "pointer")) >= 3, taken
