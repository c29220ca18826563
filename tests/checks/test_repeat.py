"""Which files can repeat each other, what the finding says, and when the hook speaks."""

import re
import shutil

import pytest

from tests.checks import project
from tests.checks.project import CONFIG, findings, said, scoped
from tests.checks.test_repeat_texts import COMMITS, ERRORS, ERRORS_REWORDED, REVIEWS, repeats
from tests.support import MIGRATIONS

A, B, C = (f".claude/rules/{name}.md" for name in "abc")


ALWAYS = "---\nalwaysApply: true\n---\n"
EVERY_REPEAT = {CONFIG: "checks: {repeat: warning}\n"}
"""By default most repeats are notes, of which the hook says nothing."""


def adopt(repo, files):
    project.adopt(repo, EVERY_REPEAT | files)


def places(finding):
    return [(place["path"], place["line"], place["end_line"]) for place in (finding, *finding["related"])]


def test_the_copy_that_is_always_loaded_is_kept(repo):
    repo.commit({"CLAUDE.md": f"{REVIEWS}\n{ERRORS}", A: scoped("src/**", ERRORS), "src/a.py": ""})
    (finding,) = repeats(repo)
    assert places(finding) == [(A, 6, 10), ("CLAUDE.md", 10, 14)]
    assert finding["severity"] == "note"
    assert finding["message"] == (
        'Says the same as CLAUDE.md:10-14: "Never swallow an exception; log it with the request id an..." '
        "and 4 more statements. That wastes about 80 tokens. "
        "Keep only that copy, and move into it what it lacks."
    )


def test_boilerplate_in_many_files_is_one_finding(repo):
    repo.commit(
        {f".claude/rules/{n:02}.md": f"# Part {n}\n\nThis is about part {n}.\n\n{ERRORS}" for n in range(30)}
    )
    (finding,) = repeats(repo)
    assert len({path for path, *_ in places(finding)}) == 30
    assert "like 28 more places" in finding["message"]
    assert "about 2,320 tokens" in finding["message"]


def test_a_copied_file_is_one_finding(repo):
    text = f"{ERRORS}\n{COMMITS}\n{REVIEWS}"
    repo.commit({A: text, B: text})
    assert [places(finding) for finding in repeats(repo)] == [[(B, 3, 20), (A, 3, 20)]]


@pytest.mark.parametrize(
    "files",
    [
        {"CLAUDE.md": ERRORS, "GEMINI.md": ERRORS},
        {A: scoped("api/**", ERRORS), B: scoped("web/**", ERRORS), "api/a.py": "", "web/a.js": ""},
        {"api/CLAUDE.md": ERRORS, "web/CLAUDE.md": ERRORS},
        {
            ".ruler/errors.md": ERRORS,
            "CLAUDE.md": f"@.ruler/errors.md\n\n<!-- Source: .ruler/errors.md -->\n{ERRORS}",
        },
    ],
    ids=["another agent", "scopes apart", "folders apart", "generated"],
)
def test_copies_that_are_no_fault(repo, files):
    repo.commit(files)
    assert repeats(repo) == []


def test_it_is_reported_in_the_file_that_was_asked_for(repo):
    repo.commit({A: ERRORS, B: ERRORS})
    assert [finding["path"] for finding in repeats(repo, "lint", A)] == [A]


def test_a_comment_at_either_copy_silences_it(repo):
    repo.commit({A: f"<!-- total-recall: ignore[repeat] On purpose. -->\n{ERRORS}", B: ERRORS})
    assert repeats(repo) == []


@pytest.mark.parametrize("exempt", [A, C])
@pytest.mark.parametrize("by_config", [False, True])
def test_an_exempt_copy_drops_out_and_hides_no_other(repo, exempt, by_config):
    files = dict.fromkeys((A, B, C), ERRORS)
    if by_config:
        files[CONFIG] = f'overrides: [{{files: ["{exempt}"], checks: {{repeat: off}}}}]\n'
    else:
        files[exempt] += "\n<!-- total-recall: ignore[repeat] On purpose. -->\n"
    repo.commit(files)
    (finding,) = repeats(repo)
    assert {path for path, *_ in places(finding)} == {A, B, C} - {exempt}


CODE = dict.fromkeys(["web/a.ts", "web/b.py", "api/c.ts"], "")


@pytest.mark.parametrize(("wide", "narrow"), [(A, B), (B, A)])
def test_the_wider_scope_is_kept(repo, wide, narrow):
    repo.commit(CODE | {wide: scoped("web/**", ERRORS), narrow: scoped("web/*.ts", ERRORS)})
    (finding,) = repeats(repo)
    assert (finding["path"], "Keep only that copy" in finding["message"]) == (narrow, True)
    assert [(p["path"], p["message"]) for p in finding["related"]] == [(wide, "is the copy to keep")]


@pytest.mark.parametrize("other", [{B: scoped("web/**", ERRORS)}, {"web/CLAUDE.md": ERRORS}])
def test_of_scopes_that_only_overlap_neither_is_kept(repo, other):
    repo.commit(CODE | {A: scoped("**/*.ts", ERRORS)} | other)
    (finding,) = repeats(repo)
    assert finding["message"].endswith("so move the text to a file that does.")
    assert [place["message"] for place in finding["related"]] == ["says it again"]


@pytest.mark.parametrize(
    ("old", "new", "kept"),
    [
        ({"CLAUDE.md": ERRORS}, {A: ERRORS}, "CLAUDE.md"),
        ({A: ERRORS}, {"CLAUDE.md": ERRORS}, "CLAUDE.md"),
        ({B: ERRORS}, {A: ERRORS}, A),
        ({A: scoped("web/a.ts", ERRORS), B: scoped("web/**", ERRORS)}, {C: scoped("web/*.ts", ERRORS)}, B),
    ],
)
def test_the_hook_and_lint_keep_the_same_copy(repo, old, new, kept):
    adopt(repo, CODE | old)
    output = said(repo.commit(new))
    (finding,) = (finding for finding in findings(repo) if "Says the same" in finding["message"])
    assert finding["related"][0]["path"] == kept
    assert (
        "Keep only this copy" in output
        if kept in new
        else re.search(rf"{kept}:\d+: is the copy to keep", output)
    )


APART = {A: scoped("api/**", ERRORS), B: scoped("web/**", ERRORS)}


@pytest.mark.parametrize(
    ("old", "new", "is_told"),
    [
        ({"CLAUDE.md": ERRORS, "AGENTS.md": ERRORS}, {"CLAUDE.md": f"{ERRORS}\n@AGENTS.md\n"}, True),
        (
            {"CLAUDE.md": REVIEWS, "docs/e.md": ERRORS, A: ERRORS},
            {"CLAUDE.md": f"{REVIEWS}\n@docs/e.md\n"},
            True,
        ),
        (APART, {A: ERRORS}, True),
        (APART, {A: scoped("**/*.ts", ERRORS)}, True),
        (APART, {A: scoped("api/*.ts", ERRORS)}, False),
        (APART | {B: ERRORS}, {A: ERRORS}, False),
    ],
    ids=["imported", "imported beside a rule", "unscoped", "widened", "still apart", "stood"],
)
def test_a_change_in_what_loads_can_make_a_repeat(repo, old, new, is_told):
    adopt(repo, CODE | old)
    assert ("[repeat]" in said(repo.commit(new))) == is_told
    assert repeats(repo, "lint", "--since", "HEAD^") or not is_told


@pytest.mark.parametrize(
    ("old", "new"), [("Error handling", "Failures"), ("three", "four"), ("using it.", "use.\n- Fail early.")]
)
@pytest.mark.parametrize("edited", [[A], [A, B]])
def test_a_small_edit_keeps_the_fingerprint(repo, old, new, edited):
    repo.commit({A: ERRORS, B: ERRORS})
    (before,) = repeats(repo)
    repo.write(dict.fromkeys(edited, ERRORS.replace(old, new)))
    assert [finding["fingerprint"] for finding in repeats(repo)] == [before["fingerprint"]]


def test_another_text_under_the_same_heading_is_not_known(repo):
    adopt(repo, {A: ERRORS, B: ERRORS})
    repo.write(dict.fromkeys(("CLAUDE.md", C), COMMITS.replace("Commits", "Error handling")))
    assert [finding["path"] for finding in repeats(repo)] == [C]


def test_the_baseline_holds_it_through_an_edit_and_a_rename(repo):
    adopt(repo, {A: ERRORS, B: ERRORS_REWORDED})
    repo.git("mv", A, C)
    repo.commit({B: f"{REVIEWS}\n{ERRORS_REWORDED}"}, "-n")
    assert [f["code"] for f in findings(repo) if "Says the same" in f["message"]] == ["known"]


def test_outside_git_and_with_no_model_it_goes_by_words(folder, monkeypatch):
    folder.write({A: ERRORS, B: ERRORS.replace("Never", "Do not ever"), C: REVIEWS})
    assert len(repeats(folder)) == 1
    monkeypatch.setenv("TOTAL_RECALL_MODEL_DIR", str(folder.root / "nowhere"))
    assert "[repeat]" in said(folder.run("lint", "--verbose"))


def test_a_branch_answers_for_its_own_files(repo):
    repo.commit({A: ERRORS, B: ERRORS, C: REVIEWS})
    repo.commit({"CLAUDE.md": REVIEWS})
    assert [places(f) for f in repeats(repo, "lint", "--since", "HEAD^")] == [
        [("CLAUDE.md", 3, 6), (C, 3, 6)]
    ]


@pytest.fixture
def adopted(repo):
    adopt(repo, {A: ERRORS, B: REVIEWS})
    return repo


def test_the_hook_reports_a_new_copy_in_other_words(adopted):
    output = said(adopted.commit({B: f"{REVIEWS}\n{ERRORS_REWORDED}"}))
    assert f"{B}:10: warning: Says the same as {A}:3-7" in output


def test_the_hook_reports_a_copy_in_the_same_file(adopted):
    assert "Says the same as lines 3-7" in said(adopted.commit({A: f"{ERRORS}\n{ERRORS}"}))


def test_the_hook_knows_what_a_small_commit_changed(adopted):
    adopted.commit({A: f"{ERRORS}- Alert the person on call when the error rate doubles.\n"})
    assert "[repeat]" in said(adopted.commit({C: ERRORS_REWORDED}))


def test_the_hook_finds_the_same_with_a_cold_cache(adopted):
    shutil.rmtree(adopted.root / ".git/total-recall")
    assert "[repeat]" in said(adopted.commit({B: ERRORS_REWORDED}))


@pytest.mark.parametrize("level", ["warning", "error"])
def test_the_hook_says_when_it_leaves_files_out_and_leaves_out_none_for_an_error(adopted, level):
    filler = {f"part{n}/CLAUDE.md": "<!--\n" + "padding\n" * 9000 + "-->\n" for n in range(4)}
    adopted.commit({**filler, CONFIG: f"checks: {{repeat: {level}}}"}, "--no-verify")
    told = said(adopted.commit({B: ERRORS_REWORDED}, check=False))
    assert ("[repeat]" in told, told.count("`repeat` left out")) == (True, level == "warning")


def test_as_an_error_it_stops_the_commit(adopted):
    adopted.commit({CONFIG: "checks: {repeat: error}\n"})
    assert adopted.commit({C: ERRORS}, check=False).returncode == 1


HEADING, _, *BULLETS = ERRORS.splitlines(keepends=True)


@pytest.mark.parametrize(
    "files",
    [
        {B: ERRORS.replace("with", "using")},
        {B: ERRORS.replace(" with ", "\n  with ")},
        {B: "".join([HEADING, *BULLETS[::-1]])},
        {B: ERRORS_REWORDED},
        {B: f"{ERRORS}\n{REVIEWS}"},
        {B: REVIEWS, C: ERRORS},
        {B: None, C: ERRORS},
        {B: f"{ERRORS}\nThat is all there is to it.\n", "GEMINI.md": ERRORS},
    ],
    ids=["mended", "rewrapped", "reordered", "reworded", "added to", "moved", "renamed", "for another agent"],
)
def test_the_hook_is_silent_on_a_repeat_that_stood(hooked, files):
    assert "[repeat]" in said(hooked.commit(EVERY_REPEAT | {A: ERRORS, B: ERRORS}))
    for path in [path for path, text in files.items() if text is None]:
        hooked.git("rm", "-q", path)
    assert "[repeat]" not in said(hooked.commit({path: text for path, text in files.items() if text}))


def test_text_from_a_deleted_doc_is_new_to_the_agent(repo):
    adopt(repo, {A: ERRORS, "docs/guide.md": f"{REVIEWS}\n{COMMITS}\n{ERRORS_REWORDED}"})
    repo.git("rm", "-q", "docs/guide.md")
    assert f"same as {A}" in said(repo.commit({B: ERRORS_REWORDED}))


@pytest.mark.parametrize(
    ("files", "severity"),
    [
        ({A: MIGRATIONS, B: MIGRATIONS}, "warning"),
        ({A: f"{MIGRATIONS}\n{MIGRATIONS}"}, "warning"),
        ({A: ERRORS, B: ERRORS}, "note"),
        ({A: MIGRATIONS, B: scoped("db/**", MIGRATIONS), "db/1.sql": ""}, "note"),
        (
            {"CLAUDE.md": MIGRATIONS, ".cursor/rules/a.mdc": ALWAYS + MIGRATIONS},
            "note",
        ),
        ({A: MIGRATIONS, B: f"{MIGRATIONS}\nThis is kept in sync by hand.\n"}, "note"),
    ],
    ids=["two files", "one file", "short", "scoped reminder", "for another agent", "on purpose"],
)
def test_only_a_long_copy_that_always_loads_with_its_original_is_a_warning(repo, files, severity):
    repo.commit(files)
    assert [finding["severity"] for finding in repeats(repo)] == [severity]


def test_text_that_a_commit_extracts_is_kept_in_its_new_file(repo):
    project.adopt(repo, {"CLAUDE.md": f"{REVIEWS}\n{COMMITS}\n{ERRORS}\n{MIGRATIONS}"})
    output = said(repo.commit({A: MIGRATIONS}))
    assert re.search(rf"{A}:\d+: warning: Says the same as CLAUDE.md.* Keep only this copy", output)


def test_the_model_reads_only_what_may_be_a_repeat(repo):
    def embedded(files):
        repo.commit(files)
        repeats(repo)
        return sum(file.stat().st_size for file in repo.root.glob(".git/total-recall/vectors"))

    assert embedded({A: ERRORS, B: MIGRATIONS}) == 0
    assert embedded({C: ERRORS_REWORDED}) > 0


def test_one_file_is_told_of_copies_that_do_not_load_with_it(repo):
    repo.commit(CODE | APART | {"CLAUDE.md": ERRORS})
    (whole,), (alone,) = repeats(repo), repeats(repo, "lint", A)
    assert sorted(places(alone)) == sorted(places(whole))
    assert len(places(alone)) == 3
