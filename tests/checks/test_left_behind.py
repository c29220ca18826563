"""Which changes miss a twin, and which only seem to."""

import pytest

from tests.checks.project import CONFIG, adopt, findings, said, scoped

CLAUDE, AGENTS, RULE = "CLAUDE.md", "AGENTS.md", ".claude/rules/testing.md"
FLOOR = "Keep test coverage above 80% on every pull request."
RAISED = FLOOR.replace("80", "90")


def page(*blocks, title="Testing"):
    return "\n\n".join((f"# {title}", *blocks)) + "\n"


def fence(*lines):
    return "\n".join(("```sh", *lines, "```"))


def table(*rows):
    return "\n".join(("| what | value |", "|---|---|", *(f"| {row} |" for row in rows)))


def left_behind(repo):
    return [f for f in findings(repo, "lint", "--since", "HEAD") if f["code"] == "left-behind"]


def after(repo, files, changed, old, new):
    repo.commit(files)
    assert old in files[changed]
    repo.write({changed: files[changed].replace(old, new, 1)})
    return left_behind(repo)


def places(found):
    return [[(place["path"], place["line"]) for place in (f, *f["related"])] for f in found]


@pytest.mark.parametrize(
    ("text", "twin", "old", "new", "said"),
    [
        (FLOOR, None, "80%", "90%", "80%"),
        (FLOOR, "- Test coverage must stay above **80%** for a pull request.", "80%", "90%", "80%"),
        ("Keep coverage above 80%.", "Coverage must be at least 80%.", "80%", "90%", "80%"),
        ("Format it with `make tidy` before a push.", None, "tidy", "format", "`tidy`"),
        ("Always sign your tags.", None, "Always", "Never", "`Always sign your tags`"),
        ("Vendor the fonts.", None, "Vendor", "Do not vendor", "`Vendor the fonts`"),
        ("Secrets must not be logged.", None, "must not", "may", "`Secrets must not be logged`"),
        (f"## Test commands\n\n{FLOOR}", f"## Common commands\n\n{FLOOR}", "80%", "90%", "80%"),
        (f"## Updating the changelog\n\n{FLOOR}", None, "80%", "90%", "80%"),
        ("Run `git rebase --continue` after that.", None, "continue", "skip", "`--continue`"),
        ("Wrap lines at 100 characters.", "Lines are limited to 100 characters.", "100", "120", "100"),
        ("Requests time out after 30 seconds.", None, "seconds", "minutes", "`seconds`"),
        ("Every change needs two approvals.", None, "two", "three", "`two`"),
        ("We target Python 3.11.", "The project targets Python 3.11 only.", "3.11", "3.12", "3.11"),
        ("Use npm to install dependencies.", "Install dependencies with npm.", "npm", "pnpm", "`npm`"),
        ("Report crashes to Sentry.", None, "Sentry", "Bugsnag", "`Sentry`"),
        ("Handlers inherit from `BaseJob`.", "Inherit from `BaseJob`.", "BaseJob", "Job", "`BaseJob`"),
        ("Put helpers in src/utils/.", "Put helpers in `src/utils/`.", "utils", "lib", "`src/utils/`"),
        ("Run `make test` before you push.", "Before pushing, run `make test`.", "test", "check", "`test`"),
        ("Run `pytest` before you push.", None, "pytest", "uv run pytest", "`pytest`"),
        (fence("cargo test"), None, "cargo test", "cargo test --workspace", "`cargo test`"),
        (fence("npm run lint"), "Run `npm run lint`.", "npm", "pnpm", "`npm`"),
        (
            fence("make docs  # Build the API pages"),
            "`make docs` rebuilds the API pages.",
            "docs",
            "site",
            "`docs`",
        ),
        ("```toml\nfail_under = 80\n```", None, "80", "90", "80"),
        (table("Node | 18", "Go | 1.22"), None, "18", "20", "18"),
        ("Die Abdeckung muss über 80% liegen.", None, "80%", "90%", "80%"),
        ("カバレッジは80%以上にする。", None, "80%", "90%", "80%"),
    ],
)
def test_a_twin_that_keeps_the_old_value_is_reported(repo, text, twin, old, new, said):
    files = {CLAUDE: page(text), AGENTS: page(twin or text, title="Working here")}

    [finding] = after(repo, files, CLAUDE, old, new)

    assert (finding["path"], finding["related"][0]["path"]) == (AGENTS, CLAUDE)
    assert finding["message"].startswith(f"Still says {said}, which this branch changes to ")


@pytest.mark.parametrize(
    ("text", "twin", "old", "new"),
    [
        (FLOOR, None, "Keep", "Hold"),
        ("Run `pytest tests/unit/` first.", None, "unit/", "unit/test_cart.py"),
        ("Never log a secret.", None, "Never", "Do not"),
        ("Sign your tags.", None, "Sign", "Always sign"),
        ("## Don'ts\n\n- Log a secret.", None, "Log", "Never log"),
        ("Always sign your tags.", "Always sign your commits.", "Always", "Never"),
        ("Keep branch coverage above 80%.", "Coverage must be at least 80%.", "80%", "90%"),
        ("Step 2: tag the release on the server.", None, "2", "3"),
        (fence("make dist  # Build", "# 2. Upload the wheel to the index"), None, "2", "3"),
        (
            "## Mail worker\n\nIt listens on port 3000.",
            "## Image worker\n\nIt listens on port 3000.",
            "3",
            "4",
        ),
        ("Run `npm test`.", "This tool stays on npm for now.\n\nRun `npm test`.", "npm", "pnpm"),
        (FLOOR, None, "80% on", "**80%**\non"),
        (FLOOR, None, FLOOR, "On every pull request, test coverage has to be above 80%."),
        (FLOOR, None, FLOOR, "Write the test first."),
        (FLOOR, "Alert when the disk is over 80% full.", "80%", "90%"),
        (FLOOR, "Keep test coverage above 80% on every pull request, and aim at 90%.", "80%", "90%"),
        ("Uploads time out after 30 seconds.", "Queries time out after 30 seconds.", "30", "60"),
        ("Keep functions under 50 lines.", "Keep files under 50 lines.", "50", "40"),
        ("The read timeout is 30 seconds.", "The write timeout is 30 seconds.", "30", "60"),
        ("Run `npm test`.", "Never run `npm test`.", "npm", "pnpm"),
        (fence("pip install shop-api"), fence("pip install shop-api", "pip install shop-web"), "api", "cli"),
        ("Open a PR for each fix.", None, "a PR", "PRs"),
        ("```ts\nconst id: string = next()\n```", None, "string", "number"),
        ("Handlers live in `web/src/api/`.", None, "web/src/", ""),
        ("Tests are described in §8.", None, "§8", "`TESTING.md`"),
        ("Each library has a `test/` folder.", None, "folder", "folder, beside `src/`"),
        ("The `api` service listens on port 3000.", "The `docs` service listens on port 3000.", "3000", "80"),
        (table("read a row | 5 ms at most"), table("write a row | 5 ms at most"), "5", "9"),
        ("Record what you learn in `NOTES.md`.", None, "NOTES.md", "CLAUDE.md"),
        ("Skills live in `.agents/skills/`.", None, ".agents", ".claude"),
        ("Rules live in `.ai/rules/`.", None, ".ai", ".amazonq"),
        (fence("pytest -q"), None, "-q", "-q tests/test_cart.py"),
        (fence("deploy --project shop-prod"), None, "shop-prod", "$PROJECT"),
        (FLOOR, f"## Changelog\n\n- {FLOOR}", "80%", "90%"),
        (FLOOR, f"- 2024-03-01: {FLOOR}", "80%", "90%"),
        (f"## Backend\n\n{FLOOR}", f"## Frontend\n\n{FLOOR}", "80%", "90%"),
    ],
)
def test_what_only_looks_like_a_missed_twin_is_not(repo, text, twin, old, new):
    assert after(repo, {CLAUDE: page(text), AGENTS: page(twin or text)}, CLAUDE, old, new) == []


@pytest.mark.parametrize(
    ("name", "count"),
    [("CHANGELOG.md", 0), ("adr/0001-tests.md", 0), ("changesets.md", 1), ("history.md", 1)],
)
def test_a_record_keeps_the_old_value_but_a_rule_about_records_does_not(repo, name, count):
    files = dict.fromkeys((CLAUDE, f".claude/rules/{name}"), page(FLOOR))

    assert len(after(repo, files, CLAUDE, "80%", "90%")) == count


def test_a_twin_in_the_changed_file_is_reported_with_all_its_lines(repo):
    text = page(FLOOR, "## Checklist", FLOOR.replace(" on ", "\non "))

    [finding] = after(repo, {CLAUDE: text}, CLAUDE, "80%", "90%")

    assert (finding["line"], finding["end_line"], finding["related"][0]["line"]) == (7, 8, 3)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (", `perf`", "", "Still says `perf`, which this branch removes from its twin in CLAUDE.md:3."),
        ("`perf`", "`perf`, `ci`", "Lacks `ci`, which this branch adds to its twin in CLAUDE.md:3."),
    ],
)
def test_a_series_of_values_keeps_step_with_its_copy(repo, old, new, message):
    files = dict.fromkeys((CLAUDE, AGENTS), page("The types of commit are `feat`, `fix`, `perf`."))

    assert [finding["message"] for finding in after(repo, files, CLAUDE, old, new)] == [message]


@pytest.mark.parametrize(
    "text",
    [table("get by id | O(1)", "get by value | O(1)"), "- Wait 1 second for a lock.\n- Wait 1 second."],
)
def test_a_row_is_no_twin_of_its_neighbour(repo, text):
    assert after(repo, {CLAUDE: page(text)}, CLAUDE, "1", "2") == []


def test_each_file_with_a_twin_has_a_finding(repo):
    files = dict.fromkeys((RULE, AGENTS, CLAUDE), page(FLOOR))

    assert places(after(repo, files, RULE, "80%", "90%")) == [
        [(path, 3), (RULE, 3)] for path in (AGENTS, CLAUDE)
    ]


def test_twins_in_many_files_are_one_finding(repo):
    files = dict.fromkeys((CLAUDE, *(f".claude/rules/{name}.md" for name in "abcdef")), page(FLOOR))

    [finding] = after(repo, files, CLAUDE, "80%", "90%")

    assert {place["path"] for place in (finding, *finding["related"])} == files.keys()


@pytest.mark.parametrize(
    "exemption",
    [
        {".claude/rules/a.md": page(FLOOR, "<!-- total-recall: ignore[left-behind] -->")},
        {".claude/rules/c.md": page("<!-- total-recall: ignore-next[left-behind] -->", FLOOR)},
        {".claude/rules/c.md": page(RAISED, "<!-- total-recall: ignore[left-behind] -->")},
        {CONFIG: 'overrides: [{files: [".claude/rules/a.md"], checks: {left-behind: off}}]\n'},
    ],
)
def test_an_exempt_twin_drops_out_and_hides_no_other(repo, exemption):
    files = dict.fromkeys((CLAUDE, *(f".claude/rules/{name}.md" for name in "abcdef")), page(FLOOR))
    exempt = {".claude/rules/a.md"} if CONFIG in exemption else exemption.keys()

    [finding] = after(repo, files | exemption, CLAUDE, "80%", "90%")

    assert {place["path"] for place in (finding, *finding["related"])} == files.keys() - exempt


def test_one_swap_in_a_fence_is_one_place(repo):
    text = page(fence("yarn install", "yarn test", "yarn build"))
    repo.commit({CLAUDE: text, AGENTS: text})
    repo.write({CLAUDE: text.replace("yarn", "bun")})

    [finding] = left_behind(repo)

    assert [(place["line"], place["end_line"]) for place in (finding, *finding["related"])] == [
        (4, 6),
        (4, 6),
    ]


@pytest.mark.parametrize("headings", [("Client", "Server"), ("Mail service", "Search service")])
def test_parallel_sections_have_their_own_values(repo, headings):
    text = page(*(f"## {heading}\n\n{FLOOR}" for heading in headings))

    assert after(repo, {CLAUDE: text}, CLAUDE, "80%", "90%") == []


def test_of_two_equal_lines_the_edited_one_is_told_by_its_heading(repo):
    text = page("## Client", FLOOR, "## Server", FLOOR)

    assert places(after(repo, {CLAUDE: text, AGENTS: text}, CLAUDE, "80%", "90%")) == [
        [(AGENTS, 5), (CLAUDE, 5)]
    ]


@pytest.mark.parametrize(
    ("note", "count"),
    [("This file overrides the root one.", 0), ("We remain on yarn here.", 0), ("Never override `save`.", 1)],
)
def test_a_package_may_say_that_it_differs(repo, note, count):
    text = "Run `yarn test` before you push."
    files = {CLAUDE: page(text), "old/CLAUDE.md": page(note, "## Commands", text)}

    assert len(after(repo, files, CLAUDE, "yarn", "bun")) == count


def test_a_rename_in_many_statements_is_one_finding(repo):
    text = page(
        *(f"Pass `baseDir` to the {part}." for part in ["parser", "loader", "writer", "cache", "router"])
    )
    repo.commit({CLAUDE: text, AGENTS: text, RULE: text})
    repo.write({CLAUDE: text.replace("baseDir", "outputRoot")})

    [finding] = left_behind(repo)

    assert [line for path, line in places([finding])[0] if path == AGENTS] == [3, 5, 7, 9, 11]


def test_each_row_has_its_own_twin(repo):
    rows = page("- Retry a failed upload 3 times.\n- Retry a failed upload of a video 3 times.")

    assert places(after(repo, {CLAUDE: rows, AGENTS: rows}, CLAUDE, "3", "5")) == [[(AGENTS, 3), (CLAUDE, 3)]]


@pytest.mark.parametrize("twin", [RAISED, FLOOR.replace("80", "85"), FLOOR.replace("every", "each")])
def test_a_twin_that_was_changed_too_is_not_left_behind(repo, twin):
    repo.commit({CLAUDE: page(FLOOR), AGENTS: page(FLOOR)})
    repo.write({CLAUDE: page(RAISED), AGENTS: page(twin)})

    assert left_behind(repo) == []


def test_another_edit_to_the_twins_file_excuses_nothing(repo):
    repo.commit({CLAUDE: page(FLOOR), AGENTS: page(FLOOR)})
    repo.write({CLAUDE: page(RAISED), AGENTS: page("Write the test first.", FLOOR)})

    assert places(left_behind(repo)) == [[(AGENTS, 5), (CLAUDE, 3)]]


def test_catching_up_with_a_third_copy_is_no_fault(repo):
    files = {CLAUDE: page(FLOOR), AGENTS: page(FLOOR), RULE: page(RAISED)}

    assert after(repo, files, CLAUDE, "80%", "90%") == []


@pytest.mark.parametrize(
    ("changed", "other"),
    [("api/CLAUDE.md", "web/CLAUDE.md"), ("api/CLAUDE.md", CLAUDE), (CLAUDE, "api/CLAUDE.md")],
)
def test_a_package_may_have_its_own_limit(repo, changed, other):
    assert after(repo, dict.fromkeys((changed, other), page(FLOOR)), changed, "80%", "90%") == []


def test_a_package_may_have_its_own_names(repo):
    files = dict.fromkeys((CLAUDE, "api/CLAUDE.md"), page("Log through `getLogger`."))

    assert after(repo, files, "api/CLAUDE.md", "getLogger", "useLog") == []


def test_a_name_from_the_root_holds_in_a_package(repo):
    files = dict.fromkeys((CLAUDE, "api/CLAUDE.md"), page("Log through `getLogger`."))

    assert places(after(repo, files, CLAUDE, "getLogger", "useLog")) == [[("api/CLAUDE.md", 3), (CLAUDE, 3)]]


@pytest.mark.parametrize(("pattern", "count"), [("web/**", 0), ("**/*.py", 1)])
def test_scoped_rules_are_twins_only_if_their_scopes_meet(repo, pattern, count):
    files = {
        "api/app.py": "",
        "web/app.ts": "",
        RULE: scoped("api/**", page(FLOOR)),
        ".claude/rules/other.md": scoped(pattern, page(FLOOR)),
    }

    assert len(after(repo, files, RULE, "80%", "90%")) == count


@pytest.mark.parametrize(("other", "count"), [("hotfix", 0), ("release", 1)])
def test_a_skills_arguments_bind_only_its_copies(repo, other, count):
    skill, text = ".claude/skills/release/SKILL.md", page(fence("git push origin develop"))
    files = {skill: text, f".agents/skills/{other}/SKILL.md": text}

    assert len(after(repo, files, skill, "develop", "main")) == count


def test_an_imported_file_counts(repo):
    files = {CLAUDE: page("@docs/testing.txt"), "docs/testing.txt": page(FLOOR), AGENTS: page(FLOOR)}

    assert len(after(repo, files, "docs/testing.txt", "80%", "90%")) == 1


def test_a_renamed_file_is_compared_with_what_it_was(repo):
    rest, moved = "Write the test first, and watch it fail for the right reason.", ".claude/rules/tests.md"
    repo.commit({RULE: page(FLOOR, rest, rest), AGENTS: page(FLOOR)})
    repo.git("mv", RULE, moved)
    repo.stage({moved: page(RAISED, rest, rest)})

    assert places(left_behind(repo)) == [[(AGENTS, 3), (moved, 3)]]


def test_a_change_among_hundreds_is_found(repo):
    filler = [f"Team {number} owns area {number}." for number in range(400)]
    repo.commit({CLAUDE: page(*filler, FLOOR), AGENTS: page(FLOOR)})
    repo.write({CLAUDE: page(*(line.replace("owns", "keeps") for line in filler), RAISED)})

    assert places(left_behind(repo)) == [[(AGENTS, 3), (CLAUDE, 803)]]


def test_the_hook_speaks_once_and_lint_alone_never(repo):
    repo.commit({RULE: page(FLOOR), AGENTS: page(FLOOR)})
    repo.install_hook()

    first = repo.commit({RULE: page(RAISED)})
    second = repo.commit({RULE: page(RAISED, "Write the test first.")})

    assert (
        f"AGENTS.md:3: warning: Still says 80%, which this commit changes to 90% in {RULE}:3. [left-behind]"
        in first.stdout + first.stderr
    )
    assert "left-behind" not in second.stdout + second.stderr
    assert "left-behind" not in [finding["code"] for finding in findings(repo)]


def test_a_comment_at_the_twin_silences_it(repo):
    files = {CLAUDE: page(FLOOR), AGENTS: page("<!-- total-recall: ignore-next[left-behind] -->", FLOOR)}

    assert after(repo, files, CLAUDE, "80%", "90%") == []


@pytest.mark.parametrize(("floor", "is_told"), [("90%", False), ("95%", True)])
def test_a_merge_answers_only_for_what_no_parent_says(repo, floor, is_told):
    repo.commit({CLAUDE: page(FLOOR), AGENTS: page(FLOOR)})
    repo.git("switch", "-qc", "side")
    repo.commit({CLAUDE: page(RAISED)})
    repo.git("switch", "-q", "-")
    repo.commit({CLAUDE: page(FLOOR, "Write the test first.")})
    repo.git("merge", "--no-commit", "side", check=False)
    repo.install_hook()

    done = repo.commit({CLAUDE: page(FLOOR.replace("80%", floor), "Write the test first.")})

    assert ("[left-behind]" in done.stdout + done.stderr) == is_told


@pytest.mark.parametrize("how", ["escaped space", "linked overview"])
def test_the_hook_sees_an_edit_to_a_text_file_however_it_is_imported(repo, how):
    text = "my docs/testing.txt" if how == "escaped space" else "testing.txt"
    overview = page("@" + text.replace(" ", "\\ "), FLOOR)
    if how == "linked overview":
        (repo.root / CLAUDE).symlink_to("INSTRUCTIONS")
        repo.git("add", CLAUDE)
    adopt(repo, {"INSTRUCTIONS" if how == "linked overview" else CLAUDE: overview, text: page(FLOOR)})

    assert "[left-behind]" in said(repo.commit({text: page(RAISED)}))


@pytest.mark.parametrize("level", ["warning", "error"])
def test_a_huge_rewrite_is_searched_in_full_for_an_error_and_else_it_says_so(repo, level):
    old = [f"Team {number} owns area {number}." for number in range(600)]
    new = [f"Queue q{number} drains nightly." for number in range(600)]
    repo.commit({CLAUDE: page(FLOOR, *old), AGENTS: page(FLOOR), CONFIG: f"checks: {{left-behind: {level}}}"})
    repo.write({CLAUDE: page(*new, RAISED)})

    told = said(repo.run("lint", "--since", "HEAD"))
    is_complete = level == "error"
    assert ("[left-behind]" in told, told.count("only with those near it")) == (is_complete, not is_complete)


@pytest.mark.parametrize(("sibling", "count"), [("frontend", 0), ("backend", 1)])
def test_a_line_about_a_sibling_is_no_twin(repo, sibling, count):
    line = "Before merging, ask the `{}-reviewer` agent, which runs on `claude-sonnet-4`."
    repo.commit({"CLAUDE.md": page(line.format("backend")), "AGENTS.md": page(line.format(sibling))})
    repo.write({"CLAUDE.md": page(line.format("backend").replace("sonnet-4", "opus-5"))})
    assert len(left_behind(repo)) == count


@pytest.mark.parametrize(("sibling", "count"), [("frontend", 0), ("backend", 1)])
def test_a_file_about_a_sibling_has_no_twin(repo, sibling, count):
    repo.commit({".claude/rules/backend.md": page(FLOOR), f".roo/rules/{sibling}.md": page(FLOOR)})
    repo.write({".claude/rules/backend.md": page(RAISED)})
    assert len(left_behind(repo)) == count


def test_a_step_that_now_runs_another_script_says_nothing_of_the_old_script(repo):
    repo.commit({"CLAUDE.md": page("1. `pnpm checkTs`"), "AGENTS.md": page("- `pnpm checkTs` exits clean.")})
    repo.write({"CLAUDE.md": page("1. `pnpm checkTs:packages`")})
    assert left_behind(repo) == []


@pytest.mark.parametrize(
    ("twin", "severity"),
    [(FLOOR, "warning"), ("Every pull request needs 80% test coverage, or it fails.", "note")],
)
def test_a_twin_in_other_words_is_only_a_note(repo, twin, severity):
    repo.commit({"CLAUDE.md": page(FLOOR), "AGENTS.md": page(twin)})
    repo.write({"CLAUDE.md": page(RAISED)})
    assert [finding["severity"] for finding in left_behind(repo)] == [severity]
