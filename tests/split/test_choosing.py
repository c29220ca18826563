"""What leaves a file when nobody steers."""

import pytest

from tests.checks.project import DEAD, adopt, said
from tests.split.support import KEPT, MOVED, PART, RULE, apply, mixed, section, steer, store
from tests.support import ACCESSIBILITY, GRAB_BAG, LOGGING, MIGRATIONS
from total_recall_hook.checks.finding import Finding, Severity
from total_recall_hook.config.settings import Kind
from total_recall_hook.markdown.document import Document
from total_recall_hook.sections.candidates import SplitCandidates
from total_recall_hook.sections.layout import Layout
from total_recall_hook.split.preview import SplitPreview
from total_recall_hook.text.subjects import Subject

BODY = "".join(f"- Keep to point {n} of this section, whatever else is going on.\n" for n in range(18))


def candidates(text):
    return SplitCandidates(Layout(Document("a.md", Kind.RULE, text)))


def from_overview(heading, body=BODY):
    text = f"# Shop\n\nA small shop.\n\n## Layout\n\n{BODY}\n## {heading}\n\n{body}"
    return [found.name for found in candidates(text).task_specific_sections([], english=True)]


@pytest.mark.parametrize(
    "heading", ["Testing", "3. Database migrations (Postgres)", "Adding an endpoint", "\U0001f680 Releasing"]
)
def test_a_section_for_one_kind_of_task_leaves_an_overview(heading):
    [name] = from_overview(heading)
    assert name in heading and name[0].isalpha() and name[-1].isalpha()


@pytest.mark.parametrize(
    "heading",
    [
        "Goal",
        "Gotchas",
        "Development process",
        "Build and test commands",
        "Code style",
        "NEVER skip tests",
        "Shop API",
        "Error handling",
        "Prefer small migrations",
    ],
)
def test_what_every_task_needs_stays(heading):
    assert from_overview(heading) == []


@pytest.mark.parametrize(
    "body",
    [
        "Run them.\n",
        f"- {'Run them. ' * 20}\n" * 2,
        f"As said above, be careful.\n\n{BODY}",
        f"This holds for every change.\n\n{BODY}",
        f"{BODY}\nSee Layout for more.\n",
        f"{BODY}\nFollow @docs/tests.md too.\n",
        f"<!-- BEGIN TOOL -->\n\n{BODY}\n<!-- END TOOL -->\n",
    ],
)
def test_a_section_that_is_slight_or_tied_to_its_place_stays(body):
    assert from_overview("Testing", body) == []


def test_a_thing_of_the_project_is_a_subject_if_its_section_dwells_on_it():
    assert from_overview("Toasts") == []
    assert from_overview("Toasts", BODY.replace("point", "toast")) == ["Toasts"]


def test_a_word_that_others_use_in_passing_is_still_its_sections_subject():
    others = "".join(f"## {name}\n\n{BODY * 3}- Show a toast, one toast.\n\n" for name in ("Layout", "Goal"))
    text = f"# Shop\n\n{others}## Toasts\n\n{BODY.replace('point', 'toast', 5)}"
    assert [found.name for found in candidates(text).task_specific_sections([], english=True)] == ["Toasts"]


def test_a_section_on_one_folder_leaves():
    assert from_overview("Mixer (`src/audio/`)") == ["Mixer"]


@pytest.mark.parametrize(("chapter", "names"), [("Workflows", ["Releasing"]), ("Coding standards", [])])
def test_a_long_subsection_leaves_unless_its_chapter_binds_all_work(chapter, names):
    assert from_overview(chapter, f"### Releasing\n\n{BODY}\n### Testing\n\nRun them.\n") == names


def from_rule(names, body=BODY, own=1):
    """The reader gives the last sections, from `own` on, to a second subject."""
    text = "# Logging\n\n" + "".join(f"## {name}\n\n{body}\n" for name in names)
    lines = text.split("\n")
    start = lines.index(f"## {names[own]}")
    subjects = [Subject("logging", ((1, start),)), Subject("other", ((start + 1, len(lines) - 1),))]
    found = candidates(text).by_subject(subjects, trusted=False)
    return {d.name: [lines[n - 1][3:] for n in sorted(d.lines) if lines[n - 1][:1] == "#"] for d in found}


def test_two_neighbours_on_one_subject_share_a_name_that_covers_both():
    assert from_rule(["Logging", "Versioning", "Release process"]) == {
        "Versioning and Release": ["Versioning", "Release process"]
    }


def test_a_very_long_rule_loses_the_chapters_that_the_reader_passed_over():
    names = ["Logging", "Security", "Notes", "Logging levels", "Fonts"]
    assert list(from_rule(names, BODY, own=4)) == ["Fonts"]
    assert list(from_rule(names, BODY * 3, own=4)) == ["Security", "Fonts"]


@pytest.mark.parametrize(
    ("heading", "more", "pointer"),
    [
        ("Testing", "", "Before you write, change or run tests, read {}."),
        ("Adding a new endpoint", "", "Before adding a new endpoint, read {}."),
        ("Load testing", "", "When a task involves load testing, read {}."),
        ("Invoices module pattern", "", "When a task involves invoices, read {}."),
        (
            "Releasing",
            "### Notes\n\nA.\n\n### Hotfixes\n\nB.\n\n### Docker images\n\nC.\n",
            "Before you prepare a release, read {}. It includes hotfixes and Docker images.",
        ),
    ],
)
def test_a_pointer_says_when_to_read_and_what_is_there(folder, heading, more, pointer):
    folder.write({"AGENTS.md": f"# Shop\n\nA small shop.\n\n## {heading}\n\n{BODY}\n{more}"})
    steer(folder, "AGENTS.md", "--move", heading, "--to", "a.md")
    assert folder.read("AGENTS.md").endswith(f"## {heading}\n\n{pointer.format('[a.md](a.md)')}\n")
    assert "only its pointer is left" in folder.report("split", "AGENTS.md", "--move", heading)["reason"]


def test_no_section_goes_under_a_name_that_does_not_cover_it():
    names = ["Logging", "Goal", "Deploys", "Deploy checks", "Gotchas", "Fonts"]
    text = "# Logging\n\n" + "".join(f"## {name}\n\n{BODY}\n" for name in names)
    subjects = [Subject("logging", ((1, 23),)), Subject("goal", ((24, text.count("\n")),))]
    found = candidates(text).by_subject(subjects, trusted=False)
    lines = text.split("\n")
    assert {d.name: [lines[n - 1] for n in sorted(d.lines) if lines[n - 1][:1] == "#"] for d in found} == {
        "Deploys": ["## Deploys", "## Deploy checks"],
        "Fonts": ["## Fonts"],
    }


@pytest.mark.parametrize(("top", "item"), [("", "- {} {}\n"), ("| a | b |\n|---|---|\n", "| {} | {} |\n")])
def test_a_long_list_or_table_is_cut_between_items(folder, top, item):
    logs, bills = (
        "".join(item.format(word, n) for n in range(4)) for word in ("Log each event", "Bill client")
    )
    folder.write({RULE: f"# Notes\n\n{top}{logs}{bills}"})
    start = top.count("\n") + 3
    store(folder, RULE, {"logging": [(1, start + 3)], "billing": [(start + 4, start + 7)]})
    apply(folder)
    assert (folder.read(RULE), folder.read(PART)) == (f"# Notes\n\n{top}{logs}", f"# Billing\n\n{top}{bills}")


def test_numbered_steps_are_not_cut():
    text = "".join(f"{n}. Step.\n" for n in range(1, 9))
    subjects = [Subject("one", ((1, 5),)), Subject("two", ((6, 8),))]
    assert candidates(text).by_subject(subjects, trusted=True) == []


@pytest.mark.parametrize(
    ("opening", "closing"),
    [
        ("<!-- BEGIN:billing -->", "<!-- END:billing -->"),
        ("<!-- tool:start -->", "<!-- tool:end -->"),
        ("<!-- markdownlint-disable MD013 -->", "<!-- markdownlint-enable MD013 -->"),
        ("<!-- rates -->", "<!-- /rates -->"),
    ],
)
@pytest.mark.parametrize("is_steered", [False, True])
def test_markers_travel_with_their_text(folder, opening, closing, is_steered):
    last = "\n## Levels\n\nUse three log levels.\n"
    folder.write({RULE: f"{KEPT}{opening}\n\n{MOVED}\n{closing}\n{last}"})
    store(folder, RULE, {"logging": [(1, 18), (24, 28)], "billing": [(20, 22)]})
    steer(folder, RULE, *(["--move", "Billing"] if is_steered else ["--models", "sonnet"]))
    assert folder.read(RULE) == KEPT + last[1:]
    assert folder.read(PART) == f"{opening}\n\n{MOVED[1:]}\n{closing}\n"


def test_ignore_comments_go_on_covering_their_text(repo):
    whole, once = (
        "<!-- total-recall: ignore[dead-reference] planned -->\n",
        "<!-- total-recall: ignore-next[repeat] -->\n",
    )
    repo.write({RULE: f"{KEPT}{once}{MOVED}{DEAD}\n{whole}"})
    assert steer(repo, RULE, "--move", "Billing")["findings"] == []
    assert (whole in repo.read(RULE), once in repo.read(RULE), once in repo.read(PART)) == (True, False, True)
    assert "dead-reference" not in repo.run("lint").stdout


def test_a_section_joins_the_rule_that_it_fits(repo):
    existing = "# Accessible pages\n\nGive every image alt text, and make each control work by keyboard.\n"
    repo.write({".claude/rules/accessibility.md": existing, ".claude/rules/db.md": MIGRATIONS})
    repo.write({RULE: f"{LOGGING}\n{section('Accessibility', ACCESSIBILITY)}"})
    [_, part] = steer(repo, RULE)["parts"]
    assert (part["path"], part["exists"]) == (".claude/rules/accessibility.md", True)
    assert repo.read(part["path"]).startswith(f"{existing}\n## Accessibility\n")


def test_a_rule_with_another_scope_is_only_offered(repo):
    other = ".claude/rules/stylesheets.md"
    existing = "---\npaths: web/**\n---\n# Stylesheets\n\nWrite CSS with custom properties for colours.\n"
    repo.write({RULE: GRAB_BAG, other: existing, "web/a.css": ""})
    shown = repo.run("split", RULE).stdout
    assert f"it fits {other}" in shown and "stylesheets-2" not in shown
    repo.spawn("sh", "-c", shown.split("To move it there: ")[1].split("\n")[0] + " --apply")
    assert repo.read(other).startswith(f"{existing}\n## Stylesheets\n")


@pytest.mark.parametrize("is_known", [True, False])
def test_the_commit_after_a_split_is_not_warned_of_what_only_moved(repo, is_known):
    adopt(repo, {RULE: LOGGING + f"\n{MOVED}{DEAD}" * is_known})
    if not is_known:
        repo.commit({RULE: f"{LOGGING}\n{MOVED}{DEAD}"}, "-n")
    steer(repo, RULE, "--move", "Billing")
    repo.git("add", "-A")
    assert "warning" not in said(repo.commit())
    assert repo.run("check", "--strict").returncode == (not is_known)


def test_another_tools_store_is_left_alone(repo):
    repo.write({RULE: GRAB_BAG, ".claude/triggers.json": '{"on_save": ["format"]}'})
    steer(repo, RULE)
    assert repo.read(".claude/triggers.json") == '{"on_save": ["format"]}'


def test_a_file_with_the_longest_name_can_be_split(folder):
    path = f".claude/rules/{'n' * 252}.md"
    mixed(folder, path)
    apply(folder, path)
    assert "Billing" not in folder.read(path)


def test_a_rule_that_says_some_of_it_already_is_only_offered(repo):
    other = ".claude/rules/stylesheets.md"
    repo.write({RULE: GRAB_BAG, other: f"# Stylesheets\n\n{GRAB_BAG.splitlines()[10]}\n"})
    assert [held["fits"] for held in repo.report("split", RULE)["held"]] == [other]


@pytest.mark.parametrize("more", ["- Lint the CSS before committing.", "\n### Critical\n\nNo inline CSS."])
def test_no_pointer_hides_what_holds_for_all_work_or_must_not_be_missed(repo, more):
    text = GRAB_BAG.replace("\n\n## Docker", f"\n{more}\n\n## Docker")
    repo.write({"AGENTS.md": f"{text}\n## Overview\n\nA small shop.\n"})
    assert [held["title"] for held in repo.report("split", "AGENTS.md")["held"]] == ["Stylesheets"]


def test_a_section_with_what_only_a_skill_expands_stays():
    assert from_overview("Testing", f"{BODY}\nTest $ARGUMENTS.\n") == []


@pytest.mark.parametrize(
    ("name", "stem"),
    [
        ("Testing guidelines", "testing"),
        ("Tags & signed tags", "tags"),
        ("Adding a new tool", "adding-new-tool"),
    ],
)
def test_a_file_is_named_as_a_person_would(folder, name, stem):
    folder.write({RULE: KEPT + MOVED.replace("Billing", name)})
    assert steer(folder, RULE, "--move", name)["parts"][1]["path"] == f".claude/rules/{stem}.md"


def test_a_nested_files_part_is_named_for_its_folder_if_its_own_name_is_taken(repo):
    repo.write(
        {"pay/CLAUDE.md": KEPT + MOVED, PART: "---\npaths: web/**\n---\n# Fonts\n\nUse the system font.\n"}
    )
    assert (
        steer(repo, "pay/CLAUDE.md", "--move", "Billing")["parts"][1]["path"]
        == ".claude/rules/pay-billing.md"
    )


def test_a_part_that_would_have_a_stored_trigger_is_told_of_however_many_files_mention_it(repo):
    trigger = "Structured logging"
    mentions = {f".claude/rules/a{n}.md": f"# Topic {n}\n\n{trigger} is elsewhere.\n" for n in range(6)}
    adopt(repo, mentions | {".claude/rules/z.md": LOGGING, RULE: MIGRATIONS})
    repo.write({RULE: f"{MIGRATIONS}\n{section(trigger, LOGGING)}"})
    found = repo.report("split", RULE, "--move", trigger, "--to", PART)
    assert "duplicate-trigger" in [finding["code"] for finding in found["findings"]]


def test_a_section_stays_if_without_it_the_rest_would_gain_a_finding(repo, monkeypatch):
    def added(preview):
        text = preview.after.texts.get(["CLAUDE.md"])["CLAUDE.md"].text
        return [] if "Docker" in text else [Finding("conflict", Severity.WARNING, "CLAUDE.md", "No.", "")]

    repo.write({"CLAUDE.md": f"{GRAB_BAG}\n## Overview\n\nA small shop.\n"})
    titles = [part["title"] for part in repo.report("split", "CLAUDE.md")["parts"][1:]]
    monkeypatch.setattr(SplitPreview, "added_findings", added)
    found = repo.report("split", "CLAUDE.md")
    assert "Docker images" in titles
    assert "Docker images" in [held["title"] for held in found["held"]]
    assert (found["findings"], found["can_apply"]) == ([], True)
