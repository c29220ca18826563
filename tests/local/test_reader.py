"""The local reader, on the real model."""

import json
import shutil
import sys
from itertools import pairwise
from pathlib import Path

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from tests.hook.edits import GARDEN
from tests.support import ACCESSIBILITY, GRAB_BAG, LOGGING, MIGRATIONS
from total_recall_hook.config.settings import Kind, LocalSettings
from total_recall_hook.embedding.embedder import Embedder
from total_recall_hook.embedding.model import DEFAULT_FILE, FOLDER_VARIABLE, TOKENIZER_FILE
from total_recall_hook.markdown.document import Document
from total_recall_hook.readers.local.embedded_file import MAX_PASSAGES, embed_file, sample_passages
from total_recall_hook.readers.local.fit import shipped
from total_recall_hook.readers.local.kinds import ClassifiedFile
from total_recall_hook.readers.local.reader import LocalReader, take_readings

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
    assert {"database", "migration", "migrations"} & set(words)
    assert not {"general", "rules", "guidelines", "must"} & set(words)


@pytest.mark.parametrize(
    "description",
    [
        "Guidelines for writing safe Postgres schema migration scripts",
        "Postgres migration safety guidelines covering locks and backfills",
    ],
)
def test_a_description_gives_the_subject_without_its_filler(folder, description):
    words = set(judge(folder, f"---\ndescription: {description}\n---\n{body(MIGRATIONS)}")["phrase"].split())
    assert {"postgres", "migration"} <= words
    assert not {"covering", "guidelines", "locks"} & words


@pytest.mark.parametrize(("title", "status"), [("General notes", "fail"), ("Web platform", "warn")])
def test_a_grab_bag_is_flagged_with_each_section_as_a_subject(folder, title, status):
    verdict = judge(folder, f"# {title}\n{body(GRAB_BAG)}")
    assert verdict["status"] == status
    assert verdict["agreement"] <= 0.5
    assert sorted(subject["lines"][0][0] for subject in verdict["subjects"]) == [1, 9, 15, 21]
    assert "invoices and refunds" in [subject["phrase"] for subject in verdict["subjects"]]


def test_an_appended_subject_is_found_at_its_first_line(folder):
    appended = ACCESSIBILITY.replace("# ", "## ")
    verdict = judge(folder, f"{MIGRATIONS}\n{appended}")
    assert verdict["status"] in ("warn", "fail")
    starts = sorted(subject["lines"][0][0] for subject in verdict["subjects"])
    assert starts == [1, MIGRATIONS.count("\n") + 2]


def test_five_whole_rules_under_a_general_title_fail(folder):
    names = ("money", "dockerfiles", "translations", "isr", "cutting-a-release")
    texts = ((ACCURACY / "rules" / f"{name}.md").read_text(encoding="utf-8") for name in names)
    sections = (text[text.index("# ") :].replace("# ", "## ") for text in texts)
    verdict = judge(folder, "\n".join(("# General rules\n", *sections)))
    assert verdict["status"] == "fail"
    assert len(verdict["subjects"]) >= 4
    assert len(set(verdict["samples"])) >= 4


def test_a_file_that_is_too_short_to_divide_passes(folder):
    verdict = judge(folder, FOUR_BULLETS)
    assert (verdict["status"], len(verdict["subjects"])) == ("pass", 1)


def test_a_remark_on_another_subject_is_not_worth_a_warning(folder):
    remark = "\n## Branches\n\n- Delete a branch once it is merged.\n"
    assert judge(folder, MIGRATIONS + remark)["status"] == "pass"


def test_a_title_that_names_both_subjects_does_not_hide_them(folder):
    both = f"# Migrations and accessibility\n{body(MIGRATIONS)}{body(ACCESSIBILITY)}"
    assert judge(folder, both)["status"] in ("warn", "fail")


def test_a_third_section_is_a_subject_of_a_flagged_file(folder):
    both = MIGRATIONS + ACCESSIBILITY.replace("# ", "## ")
    verdict = judge(folder, f"{both}\n{GARDEN}")
    assert len(verdict["subjects"]) == 3
    assert max(subject["lines"][0][0] for subject in verdict["subjects"]) > both.count("\n")


def test_subjects_that_split_cannot_part_stop_at_a_warning(folder):
    lines = (MIGRATIONS + ACCESSIBILITY + GRAB_BAG + LOGGING).split("\n")
    items = [line for line in lines if line.startswith("- ")]
    verdict = judge(folder, "# General notes\n\n" + "\n".join(items) + "\n")
    assert (verdict["status"], verdict["focus"]) == ("warn", 0.6)


@pytest.mark.parametrize(
    ("one", "other"),
    [("datensicherung.md", "form-validation.md"), ("form-validation.md", "fechas-y-horas.md")],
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
    assert len(after["subjects"]) == len(before["subjects"])
    assert (after["status"] == "pass") == (before["status"] == "pass")


def test_a_few_bullets_on_one_subject_pass(folder):
    assert judge(folder, GRAB_BAG.split("\n#")[3])["status"] == "pass"


def test_each_reading_names_its_own_part_of_the_file(folder):
    samples = judge(folder, MIGRATIONS + ACCESSIBILITY.replace("# ", "## "))["samples"]
    assert "migration" in samples[0]
    assert "accessibility" in samples[-1]
    assert "migration" not in samples[-1]


def test_readings_with_no_word_in_common_leave_a_focused_rule_its_name(folder):
    verdict = judge(folder, body(ACCESSIBILITY))
    assert verdict["agreement"] < 0.5
    assert (verdict["status"], verdict["phrase"]) == ("pass", "keyboard access")


def test_a_title_that_the_text_never_repeats_still_leads_the_trigger(folder):
    verdict = judge(folder, f"# Flyway scripts\n{body(MIGRATIONS)}")
    assert "flyway" not in verdict["samples"][-1]
    assert verdict["phrase"].startswith("flyway scripts")


def test_subagents_with_the_same_headings_go_by_their_own_names(folder):
    def subagent(name, text):
        intro = f"---\nname: {name}\ndescription: Use it often.\n---\nYou are a senior engineer.\n\n"
        return f"{intro}## Development workflow\n{body(text).replace('## ', '### ')}"

    texts = {"postgres-migrator": MIGRATIONS, "logging-reviewer": LOGGING}
    folder.write({f".claude/agents/{name}.md": subagent(name, text) for name, text in texts.items()})
    logging, postgres = (verdict["phrase"] for verdict in folder.report("lint")["files"])
    assert "logging" in logging
    assert "postgres" in postgres
    assert "workflow" not in logging + postgres


def test_a_result_depends_on_the_text_alone(folder):
    alone = judge(folder, GRAB_BAG)
    others = {f".claude/rules/{name}.md": text for name, text in FOCUSED.items()}
    folder.write(others | {".claude/rules/z-docker.md": GRAB_BAG})
    together = folder.report("lint")["files"][-2:]
    assert [verdict | {"path": RULE} for verdict in together] == [alone, alone]


def test_no_break_spaces_count_as_spaces(folder):
    assert judge(folder, GRAB_BAG.replace(" ", "\xa0")) == judge(folder, GRAB_BAG)


def test_aligning_a_table_changes_no_score(folder):
    plain = "\n## Git\n\n|Branch|Use|\n|-|-|\n|main|releases|\n".replace("|", " | ").replace("\n ", "\n")
    aligned = plain.replace(" - ", f" {'-' * 120} ")
    before, after = judge(folder, MIGRATIONS + plain), judge(folder, MIGRATIONS + aligned)
    assert aligned != plain
    assert (after["status"], after["confidence"]) == ("pass", before["confidence"])


def test_a_comment_above_the_title_changes_no_trigger(folder):
    named = "---\nname: helper-one\n---\n"
    assert judge(folder, f"{named}<!-- Reviewed. -->\n\n{LOGGING}")["phrase"] == "structured logging"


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
    for sample in readings.samples:
        spans = sorted(span for subject in sample.subjects for span in subject.lines)
        assert all(end < start for (_, end), (start, _) in pairwise(spans))


def test_a_long_file_is_sampled_from_end_to_end():
    document = Document(RULE, Kind.RULE, body(MIGRATIONS) * 500)
    sampled = sample_passages(document)
    assert len(sampled) == MAX_PASSAGES
    assert sampled[0].start < 10
    assert sampled[-1].end > 0.99 * len(document.lines)


def test_the_subjects_of_a_sampled_file_start_at_their_chapters(folder):
    chapters = [
        f"#{text.replace('## ', '### ')}" + body(text).replace("## ", "### ") * 40
        for text in (MIGRATIONS, ACCESSIBILITY)
    ]
    verdict = judge(folder, "# General rules\n\n" + "\n".join(chapters))
    assert chapters[0].count("\n") + 4 in [subject["lines"][0][0] for subject in verdict["subjects"]]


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


def test_another_model_is_judged_without_the_fitted_head(model_files):
    default = Embedder(model_files).embed

    def embed(texts):  # It knows as much as the default model, but its dimensions mean other things.
        return default(texts)[:, ::-1]

    def focus(text):
        document = Document(RULE, Kind.RULE, text)
        file = ClassifiedFile(embed_file(document, sample_passages(document), embed), head)
        return take_readings(file, shipped()).samples[0].focus

    head = shipped().head.for_model(embed)
    assert shipped().head.for_model(default) is shipped().head is not head
    assert focus(GRAB_BAG) < 0.8 < focus(MIGRATIONS)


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
