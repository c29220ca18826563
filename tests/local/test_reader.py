"""The local reader, on the real model."""

import json
import shutil
import sys
from pathlib import Path

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from tests.hook.edits import GARDEN
from tests.support import ACCESSIBILITY, GRAB_BAG, LOGGING, MIGRATIONS
from total_recall_hook.config.settings import Kind, LocalSettings
from total_recall_hook.embedding.model import DEFAULT_FILE, FOLDER_VARIABLE, TOKENIZER_FILE
from total_recall_hook.markdown.document import Document
from total_recall_hook.readers.local.embedded_file import MAX_PASSAGES, sample_passages
from total_recall_hook.readers.local.reader import LocalReader

ACCURACY = Path(__file__).parents[1] / "accuracy"
RULE = ".claude/rules/rule.md"
FOCUSED = {"migration": MIGRATIONS, "logging": LOGGING, "accessibility": ACCESSIBILITY}
FOUR_BULLETS = """# General notes

- Write each commit subject in the imperative mood.
- Take the colours of a stylesheet from the design tokens.
- Pin every Docker base image by its digest.
- Issue a credit note to the customer for each refund.
"""


def judge(folder, text):
    folder.write({RULE: text})
    return folder.report("lint", RULE)["files"][0]


def body(text):
    return text.split("\n", 1)[1]


@pytest.mark.parametrize("word", FOCUSED)
def test_a_focused_rule_passes_under_its_own_name(folder, word):
    verdict = judge(folder, FOCUSED[word])
    assert (verdict["status"], len(verdict["subjects"])) == ("pass", 1)
    assert word in verdict["phrase"]


@pytest.mark.parametrize("title", ["", "# General rules and guidelines"])
def test_without_a_telling_title_the_text_gives_the_trigger(folder, title):
    words = judge(folder, f"{title}\n{body(MIGRATIONS)}")["phrase"].split()
    assert {"migration", "migrations"} & set(words)
    assert not {"general", "rules", "guidelines", "must"} & set(words)


@pytest.mark.parametrize(
    ("description", "start"),
    [
        (
            "Guidelines for writing safe Postgres schema migration scripts",
            "writing postgres schema migration",
        ),
        ("Postgres migration safety guidelines covering locks and backfills", "postgres migration safety"),
    ],
)
def test_a_description_gives_a_whole_clause(folder, description, start):
    phrase = judge(folder, f"---\ndescription: {description}\n---\n{body(MIGRATIONS)}")["phrase"]
    assert phrase.startswith(start)
    assert "covering" not in phrase


@pytest.mark.parametrize("title", ["General notes", "Web platform"])
def test_a_grab_bag_fails_with_each_section_as_a_subject(folder, title):
    verdict = judge(folder, f"# {title}\n{body(GRAB_BAG)}")
    assert verdict["status"] == "fail"
    assert sorted(subject["lines"][0][0] for subject in verdict["subjects"]) == [1, 9, 15, 21]
    assert "invoices and refunds" in [subject["phrase"] for subject in verdict["subjects"]]


def test_an_appended_subject_is_found_at_its_first_line(folder):
    appended = ACCESSIBILITY.replace("# ", "## ")
    verdict = judge(folder, f"{MIGRATIONS}\n{appended}")
    assert verdict["status"] in ("warn", "fail")
    starts = sorted(subject["lines"][0][0] for subject in verdict["subjects"])
    assert starts == [1, MIGRATIONS.count("\n") + 2]


def test_a_few_bullets_on_several_subjects_warn_but_do_not_fail(folder):
    assert judge(folder, FOUR_BULLETS)["status"] == "warn"


def test_a_long_flat_list_on_many_subjects_warns_under_any_title(folder):
    bullets = [line for line in GRAB_BAG.split("\n") if line.startswith("- ")]
    shuffled = "\n".join(bullets[::3] + bullets[1::3] + bullets[2::3])
    assert judge(folder, f"# Web platform\n\n{shuffled}\n")["status"] == "warn"


def test_a_title_that_names_both_subjects_does_not_hide_them(folder):
    both = f"# Migrations and accessibility\n{body(MIGRATIONS)}{body(ACCESSIBILITY)}"
    assert judge(folder, both)["status"] == "fail"


def test_one_alien_section_in_a_long_rule_warns_and_is_a_subject(folder):
    long = (ACCURACY / "rules" / "cutting-a-release.md").read_text(encoding="utf-8")
    verdict = judge(folder, long + GARDEN)
    assert verdict["status"] == "warn"
    assert long.count("\n") + 2 in [subject["lines"][0][0] for subject in verdict["subjects"]]


@pytest.mark.parametrize("heading", ["### Watering the greenhouse\n", ""])
def test_an_alien_subsection_or_ending_is_a_subject_of_a_flagged_file(folder, heading):
    both = MIGRATIONS + ACCESSIBILITY.replace("# ", "## ")
    verdict = judge(folder, f"{both}\n{heading}{GARDEN.split(chr(10), 2)[2]}")
    assert len(verdict["subjects"]) == 3
    assert max(subject["lines"][0][0] for subject in verdict["subjects"]) > both.count("\n")


def test_subjects_that_split_cannot_part_stop_at_a_warning(folder):
    items = [line for line in (MIGRATIONS + ACCESSIBILITY).split("\n") if line.startswith("- ")]
    verdict = judge(folder, "# Migrations\n\n" + "\n".join(items) + "\n")
    assert (verdict["status"], verdict["focus"], len(verdict["subjects"])) == ("warn", 0.6, 2)


def test_a_catch_all_title_counts_against_chapters_that_a_name_would_cover(folder):
    broad = body((ACCURACY / "rules" / "rust.md").read_text(encoding="utf-8").split("---\n")[-1].lstrip())
    statuses = [judge(folder, f"# {title}\n{broad}")["status"] for title in ("Rust conventions", "Gotchas")]
    assert statuses[0] == "pass" != statuses[1]


@pytest.mark.parametrize(
    ("one", "other"),
    [("api-pagination.md", "form-validation.md"), ("datensicherung.md", "fechas-y-horas.md")],
)
def test_another_language_can_warn_but_not_fail(folder, one, other):
    first, second = ((ACCURACY / "rules" / name).read_text(encoding="utf-8") for name in (one, other))
    assert judge(folder, first)["status"] == "pass"
    verdict = judge(folder, f"{first}\n#{second[second.index('# ') :]}")
    assert (verdict["status"], len(verdict["subjects"])) == ("warn", 2)
    assert "English" in verdict["advisory"]
    assert folder.run("lint").returncode == 0


ASIDES = [
    "## See also\n\n- The contributing guide, for how to get started\n- The team wiki, for everything else\n",
    "## Purpose\n\nThis page collects what the team has agreed on. Read all of it before you start work.\n",
    "## Mehr dazu\n\n- [Contributing guide](../CONTRIBUTING.md)\n- [Team wiki](https://example.com/wiki)\n",
]


@pytest.mark.parametrize("aside", ASIDES, ids=range(3))
@pytest.mark.parametrize("text", [GRAB_BAG, LOGGING], ids=["grab bag", "focused"])
def test_a_section_about_the_file_is_no_subject(folder, text, aside):
    before, after = judge(folder, text), judge(folder, f"{text}\n{aside}")
    assert (after["focus"], len(after["subjects"])) == (before["focus"], len(before["subjects"]))


def test_one_heading_does_not_hide_a_flat_list_on_many_subjects(folder):
    bullets = [line for line in GRAB_BAG.split("\n") if line.startswith("- ")]
    shuffled = "\n".join(bullets[::3] + bullets[1::3] + bullets[2::3])
    text = f"# Web platform\n\n{shuffled}\n\n## Branches\n\n- Delete a branch once it is merged.\n"
    assert judge(folder, text)["status"] == "warn"


def test_a_few_bullets_on_one_subject_pass(folder):
    assert judge(folder, GRAB_BAG.split("\n#")[3])["status"] == "pass"


def test_the_five_readings_differ(folder):
    assert len(set(judge(folder, body(LOGGING))["samples"])) > 1


def test_a_rule_fails_only_if_every_reading_would_fail_it(reader):
    text = (ACCURACY / "rules" / "webhooks.md").read_text(encoding="utf-8")
    [(_, readings)] = reader.read([Document(RULE, Kind.RULE, text)])
    scores = sorted(sample.focus for sample in readings.samples)
    assert scores[0] == scores[2] == 0.6 < scores[4]


def test_a_result_depends_on_the_text_alone(folder):
    alone = judge(folder, GRAB_BAG)
    others = {f".claude/rules/{name}.md": text for name, text in FOCUSED.items()}
    folder.write(others | {".claude/rules/z-docker.md": GRAB_BAG})
    together = folder.report("lint")["files"][-2:]
    assert [verdict | {"path": RULE} for verdict in together] == [alone, alone]


def test_no_break_spaces_count_as_spaces(folder):
    assert judge(folder, GRAB_BAG.replace(" ", "\xa0")) == judge(folder, GRAB_BAG)


def test_rewrapping_changes_no_score(folder):
    before, after = judge(folder, GRAB_BAG), judge(folder, GRAB_BAG.replace(", and ", ",\n  and "))
    assert after["subjects"] != before["subjects"]
    assert (after["confidence"], after["phrase"]) == (before["confidence"], before["phrase"])


@pytest.mark.parametrize(
    ("text", "reason", "phrase"),
    [
        ("", "too short", ""),
        ("# Time zones\n\nStore times in UTC.\n", "too short", "time zones"),
        ("@AGENTS.md\n@docs/style.md\n", "only imports", ""),
    ],
)
def test_what_cannot_be_judged_is_skipped_with_its_reason(folder, text, reason, phrase):
    verdict = judge(folder, text)
    assert (verdict["status"], verdict["confidence"]) == ("skipped", None)
    assert reason in verdict["reason"]
    assert verdict["phrase"].startswith(phrase)


SENTENCES = [line[2:] for text in (GRAB_BAG, LOGGING) for line in text.split("\n") if line.startswith("- ")]
PARAGRAPH = st.lists(st.sampled_from(SENTENCES), min_size=1, max_size=7).map(" ".join)
OTHER = st.sampled_from(
    ["", "# Notes", "## More", "**Label**", "```\ncode\n```", "| a |\n|---|\n| b |", "***"]
)


@pytest.fixture(scope="module")
def reader(model_files):
    return LocalReader(LocalSettings(), Path.cwd())


@given(st.sampled_from(["", "\n", "---\npaths: x\n---\n\n"]), st.lists(PARAGRAPH | OTHER, max_size=5))
@example("---\npaths: x\n---\n\n", [" ".join(SENTENCES[:12:3] + SENTENCES[1:12:3])])
def test_every_subject_starts_and_ends_on_a_line_with_text(reader, opening, blocks):
    [(document, readings)] = reader.read([Document(RULE, Kind.RULE, opening + "\n\n".join(blocks))])
    assert readings.skipped or all(sample.subjects for sample in readings.samples)
    edges = {n for sample in readings.samples for s in sample.subjects for span in s.lines for n in span}
    assert all(document.lines[number - 1].strip() for number in edges)


def test_a_long_file_is_sampled_from_end_to_end():
    document = Document(RULE, Kind.RULE, body(MIGRATIONS) * 500)
    sampled = sample_passages(document)
    assert len(sampled) == MAX_PASSAGES
    assert sampled[0].start < 10
    assert sampled[-1].end > 0.99 * len(document.lines)


def copy_model(model_files, to, file=DEFAULT_FILE):
    (to / file).parent.mkdir(parents=True)
    shutil.copy(model_files.onnx, to / file)
    shutil.copy(model_files.tokenizer, to / TOKENIZER_FILE)


def test_a_model_loads_from_a_configured_folder_and_marks_its_entries(repo, model_files):
    expected = judge(repo, MIGRATIONS)["confidence"]
    copy_model(model_files, repo.root / "model", "other.onnx")
    repo.stage({RULE: MIGRATIONS, ".total-recall.yaml": "local: {folder: model, file: other.onnx}\n"})
    repo.run("seed")
    entry = repo.json()["triggers"][RULE]["models"]["local"]
    assert entry["confidence"] == expected
    assert "+" in entry["scorer"]


@pytest.mark.parametrize(("vocabulary", "advisory"), [(100_000, True), (100_001, False)])
def test_only_a_model_with_a_large_vocabulary_gives_other_languages_a_full_verdict(
    folder, model_files, vocabulary, advisory
):
    copy_model(model_files, folder.root / "model")
    tokenizer = json.loads(model_files.tokenizer.read_bytes())
    known = tokenizer["model"]["vocab"]
    known |= {f"[padding{number}]": number for number in range(len(known), vocabulary)}
    folder.write({f"model/{TOKENIZER_FILE}": json.dumps(tokenizer)})
    folder.write({".total-recall.yaml": "local: {folder: model}\n"})
    verdict = judge(folder, "# 数据库迁移\n\n" + "- 迁移必须在事务中运行。\n" * 30)
    assert bool(verdict["advisory"]) == advisory


def test_a_damaged_model_is_one_line(folder, model_files, tmp_path, monkeypatch):
    copy_model(model_files, tmp_path / "model")
    (tmp_path / "model" / DEFAULT_FILE).write_bytes(b"not a model")
    monkeypatch.setenv(FOLDER_VARIABLE, str(tmp_path / "model"))
    folder.write({RULE: MIGRATIONS})
    done = folder.run("lint")
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert "Could not load the model" in done.stderr


def test_a_model_folder_outside_the_project_is_refused(folder, model_files):
    copy_model(model_files, folder.root.parent / "model")
    folder.write({RULE: MIGRATIONS, ".total-recall.yaml": "local: {folder: ../model}\n"})
    done = folder.run("lint")
    assert done.returncode == 2
    assert "outside" in done.stderr


def test_a_cached_model_needs_no_http_client(folder):
    folder.write({RULE: MIGRATIONS})
    done = folder.spawn(sys.executable, "-X", "importtime", "-m", "total_recall_hook", "lint")
    assert done.returncode == 0
    assert "onnxruntime" in done.stderr
    assert "httpx" not in done.stderr


def test_a_long_paragraph_is_sampled_as_its_sentences_would_be_apart():
    bullets = [line.removeprefix("- ") for line in MIGRATIONS.splitlines() if line.startswith("- ")]
    sentences = [f"{sentence}." for sentence in " ".join(bullets).removesuffix(".").split(". ")]
    apart, together = (
        [passage.text for passage in sample_passages(Document(RULE, Kind.RULE, gap.join(sentences)))]
        for gap in ("\n\n", "\n")
    )
    assert len(apart) > 3 and together == apart
