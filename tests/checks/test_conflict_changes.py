import shutil

import pytest

from tests.checks.project import BASELINE, CONFIG, adopt, findings, said
from tests.support import LOGGING

A, B = ".claude/rules/a.md", ".claude/rules/b.md"
PNPM, NPM = f"{LOGGING}\nUse pnpm to install dependencies.\n", "# Setup\n\nUse npm to install dependencies.\n"


def told(done):
    return [line for line in said(done).splitlines() if "conflict" in line or "Says" in line]


@pytest.fixture
def torn(repo):
    adopt(repo, {A: LOGGING})
    repo.commit({A: PNPM, B: NPM}, "-n")
    repo.run("seed")
    repo.git("add", "-A")
    repo.commit(None, "-n")
    return repo


@pytest.mark.parametrize("is_warm", [True, False])
def test_the_hook_reports_a_new_conflict_at_the_new_side(repo, is_warm):
    repo.commit({A: PNPM})
    repo.run("lint")
    if not is_warm:
        shutil.rmtree(repo.root / ".git/total-recall")
    repo.install_hook()
    assert f'{B}:3: warning: Says "Use npm to install dependencies", but {A}:' in said(repo.commit({B: NPM}))


@pytest.mark.parametrize(
    "files",
    [
        {B: NPM.replace("npm to", "npm\nto") + "\nKeep the lock file.\n"},
        {B: NPM.replace("Use npm", "Always use npm")},
        {B: "# Setup\n", ".claude/rules/0.md": NPM},
    ],
)
def test_the_hook_is_silent_on_a_conflict_that_stood(torn, files):
    torn.stage(files)
    assert told(torn.commit()) == []


def test_a_rename_is_no_news_and_keeps_the_fingerprint(torn):
    def fingerprints():
        return [f["fingerprint"] for f in findings(torn) if f["code"] == "conflict"]

    [before] = fingerprints()
    torn.git("mv", B, ".claude/rules/0.md")
    assert told(torn.commit()) == []
    assert fingerprints() == [before]


def test_fixing_a_typo_is_no_news(repo):
    adopt(repo, {A: PNPM, B: NPM.replace("dependencies", "dependancies")})
    assert told(repo.commit({B: NPM})) == []


def test_a_branch_is_told_of_what_it_brought_about(repo):
    repo.commit({A: PNPM})
    repo.commit({B: NPM})
    repo.commit({"CLAUDE.md": LOGGING})
    for since, expected in (("HEAD~2", [B]), ("HEAD~1", [])):
        assert [
            f["path"] for f in findings(repo, "lint", "--since", since) if f["code"] == "conflict"
        ] == expected


def test_a_third_value_is_news(torn):
    torn.stage({"CLAUDE.md": "Use yarn to install dependencies.\n"})
    assert 'CLAUDE.md:1: warning: Says "Use yarn' in said(torn.commit())


def test_widening_a_scope_makes_a_conflict(repo):
    adopt(repo, {A: f"---\npaths: ['api/**']\n---\n{PNPM}", B: f"---\npaths: ['web/**']\n---\n{NPM}"})
    repo.stage({B: NPM})
    assert 'Says "Use ' in said(repo.commit())


def test_a_comment_at_either_side_silences_it(torn):
    torn.write({B: NPM.replace("Use", "<!-- total-recall: ignore-next[conflict] for the docs site -->\nUse")})
    assert [f for f in findings(torn) if f["code"] == "conflict"] == []


FLOOR = "# Coverage\n\n- Keep test coverage above 80%.\n"


@pytest.mark.parametrize(
    ("checks", "comment", "status"),
    [("{conflict: error}", "", 1), ("{}", "\n<!-- total-recall: ignore[left-behind] on purpose -->\n", 0)],
)
def test_a_missed_twin_hides_no_conflict_that_would_say_more(repo, checks, comment, status):
    adopt(repo, {"CLAUDE.md": FLOOR, A: FLOOR + comment, ".total-recall.yaml": f"checks: {checks}\n"})
    done = repo.commit({"CLAUDE.md": FLOOR.replace("80", "90")}, check=False)
    assert ("[conflict]" in said(done), done.returncode) == (True, status)


STRICT = {CONFIG: "checks: {conflict: error}\n"}
C, IGNORE = ".claude/rules/c.md", "<!-- total-recall: ignore[conflict] -->\n"
YARN = "# Tools\n\nUse yarn to install dependencies.\n"


def conflicts(repo, *arguments):
    return [
        (f["code"], sorted(place["path"] for place in (f, *f["related"])))
        for f in findings(repo, *arguments)
        if f["code"] in ("conflict", "known") and f["related"]
    ]


@pytest.mark.parametrize(
    "files",
    [
        {C: IGNORE + YARN},
        {C: YARN, CONFIG: f"checks: {{}}\noverrides: [{{files: ['{A}'], checks: {{conflict: off}}}}]\n"},
    ],
)
def test_an_exempt_place_drops_out_and_the_rest_is_told(repo, files):
    adopt(repo, {A: PNPM} | files)
    assert "[conflict]" in said(repo.commit({B: NPM}))
    assert conflicts(repo) == [("conflict", [B, C] if CONFIG in files else [A, B])]


def test_taking_the_comment_away_is_news(repo):
    adopt(repo, {A: PNPM, B: IGNORE + NPM})
    assert "[conflict]" in said(repo.commit({B: NPM}))


def test_an_accepted_conflict_hides_no_new_side_and_that_can_be_accepted(repo):
    adopt(repo, {A: PNPM, B: NPM} | STRICT)
    assert conflicts(repo) == [("known", [A, B])]
    assert repo.commit({C: YARN}, check=False).returncode == 1
    assert conflicts(repo) == [("conflict", [A, B, C])]
    assert repo.report("baseline", "--accept")["findings"]["conflict"] == 1
    repo.git("add", "-A")
    assert told(repo.commit()) == []
    assert conflicts(repo) == [("known", [A, B, C])]
    assert [code for code, _ in conflicts(repo, "lint", "--since", "HEAD~1")] == ["known"]


@pytest.mark.parametrize("mended", [A, B, C])
def test_one_of_three_sides_can_be_mended_and_cannot_slip_back(repo, mended):
    files = {A: PNPM, B: NPM, C: YARN}
    adopt(repo, files | STRICT)
    assert told(repo.commit({mended: "# Tools\n\nBe brief.\n"})) == []
    for _ in range(2):
        assert conflicts(repo) == [("known", sorted(files.keys() - {mended}))]
        repo.run("baseline")
    assert "conflict side" not in str(repo.json(BASELINE))
    repo.write(files)
    assert conflicts(repo) == [("conflict", [A, B, C])]


def merge(repo, theirs, ours):
    repo.git("checkout", "-b", "side")
    repo.commit(theirs, "-n")
    repo.git("checkout", "-")
    repo.commit(ours, "-n")
    repo.git("merge", "--no-commit", "side")


def test_a_conflict_that_a_merge_makes_is_told_and_does_not_stop_it(repo):
    adopt(repo, {A: LOGGING} | STRICT)
    merge(repo, {B: NPM}, {A: PNPM})
    done = repo.commit(check=False)
    assert (done.returncode, 'warning: Says "Use pnpm' in said(done)) == (0, True)


def test_a_conflict_that_one_parent_had_is_no_news_in_a_merge(repo):
    adopt(repo, {A: LOGGING} | STRICT)
    merge(repo, {A: PNPM, B: NPM}, {"CLAUDE.md": "Be brief.\n"})
    assert told(repo.commit()) == []


def test_a_conflict_that_is_written_during_a_merge_stops_it(repo):
    adopt(repo, {A: LOGGING} | STRICT)
    merge(repo, {A: PNPM}, {"CLAUDE.md": "Be brief.\n"})
    assert f'{B}:3: error: Says "Use npm' in said(repo.commit({B: NPM}, check=False))
