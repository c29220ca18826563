"""The hook speaks of this commit only."""

import json

import pytest

from tests.hook.edits import GARDEN, GUILTY, INNOCENT, guilty, innocent
from tests.hook.support import (
    BASELINE,
    CONFIG,
    DB,
    EDITED,
    LOG,
    NEW,
    OLD,
    adopt,
    assert_green,
    assert_stopped_for_the_garden,
    committed,
    rescore,
    set_baseline,
)
from tests.support import GRAB_BAG, LOGGING, MIGRATIONS

with_and_without_a_store = pytest.mark.parametrize("config", ["store: true\n", "store: false\n"])


def bypass(repo):
    repo.commit(None, "-a", "--no-verify")


def abort(repo, files):
    repo.stage(files)
    assert repo.git("commit", env={"GIT_EDITOR": "false"}, check=False).returncode == 1


@pytest.fixture
def adopted(repo):
    return adopt(repo)


@pytest.mark.parametrize("edit", INNOCENT)
def test_an_innocent_edit_of_a_forgiven_rule_prints_nothing(adopted, edit):
    assert adopted.commit({OLD: INNOCENT[edit](GRAB_BAG)}).stderr == ""
    assert_green(adopted)


@pytest.mark.parametrize("edit", GUILTY)
def test_a_new_subject_stops_it_every_time_though_the_score_rose(adopted, edit):
    set_baseline(adopted, {OLD: 0})
    bypass(adopted)
    for _ in range(2):
        done = adopted.commit({OLD: GUILTY[edit](GRAB_BAG)}, check=False)
        assert_stopped_for_the_garden(done)
        assert "stylesheet" not in done.stderr
        adopted.run("seed")
        adopted.git("add", ".")


@pytest.mark.parametrize(("edit", "first", "last"), [("appended", 27, 32), ("inserted", 15, 21)])
def test_a_new_subject_is_reported_at_its_own_lines(adopted, edit, first, last):
    place, subject, *_ = adopted.commit({OLD: GUILTY[edit](GRAB_BAG)}, check=False).stderr.splitlines()
    assert place.startswith(f"{OLD}:{first}: error")
    assert subject.endswith(f"  lines {first}-{last}")


@pytest.mark.parametrize("way", ["split", "move"])
def test_each_way_out_that_the_message_gives_works(adopted, way):
    said = adopted.commit({OLD: guilty(GRAB_BAG)}, check=False).stderr.split("`")
    if way == "split":
        command = (*said[1].split()[1:], "--apply")
        done = adopted.run(*command)
        assert done.returncode == 0
        if "may need a further split" in done.stdout:
            assert adopted.run(*command).returncode == 0
    else:
        adopted.write({OLD: GRAB_BAG, NEW: GARDEN})
    adopted.git("add", ".")
    adopted.commit()
    assert adopted.run("check").returncode == 0


def test_a_score_that_is_lowered_on_purpose_accepts_the_subject(adopted):
    set_baseline(adopted, {OLD: 0.79})
    bypass(adopted)
    assert adopted.commit({OLD: guilty(GRAB_BAG)}, check=False).returncode == 1
    adopted.run("baseline", "--reset")
    assert adopted.commit(None, "-a").stderr == ""


def test_adoption_forgives_what_is_staged_with_it(repo):
    repo.commit({OLD: GRAB_BAG})
    repo.stage({OLD: guilty(GRAB_BAG)})
    repo.run("init")
    assert repo.commit().stderr == ""


@pytest.mark.parametrize(
    ("path", "config"), [("CLAUDE.md", "{}"), ("x/SKILL.md", "{}"), (OLD, "thresholds: {fail: 0}")]
)
def test_a_new_subject_only_warns_where_nothing_can_fail(repo, path, config):
    adopt(repo, path, config)
    assert "warning: Was unfocused already" in repo.commit({path: guilty(GRAB_BAG)}).stderr
    assert repo.commit({path: innocent(guilty(GRAB_BAG))}).stderr == ""


def test_a_rename_hides_no_subject_and_invents_none(adopted):
    adopted.git("mv", OLD, NEW)
    assert_stopped_for_the_garden(adopted.commit({NEW: guilty(GRAB_BAG)}, check=False))
    assert adopted.commit({NEW: innocent(GRAB_BAG)}).stderr == ""


def test_a_rename_that_the_baseline_never_recorded_accepts_no_subject(repo):
    adopt(repo, config="store: false\n").write({OLD: guilty(GRAB_BAG)})
    repo.run("baseline", "--reset")  # So that the subject will not move the score.
    repo.commit({OLD: GRAB_BAG}, "-a", "--no-verify")
    repo.git("mv", OLD, NEW)
    repo.commit(None, "--no-verify")
    assert_stopped_for_the_garden(repo.commit({NEW: guilty(GRAB_BAG)}, check=False))


def test_a_subject_that_lifts_the_score_past_the_threshold_is_stopped_too(repo):
    def record(text, *spans):
        repo.stage({OLD: text})
        subjects = [{"phrase": phrase, "lines": [lines]} for phrase, lines in spans]
        samples = {"samples": [{"phrase": "general notes", "subjects": subjects}] * 5}
        repo.run("record", OLD, "--model", "sonnet", stdin=json.dumps(samples))
        repo.git("add", ".")

    halves = ("commits", [1, 14]), ("containers", [15, 25])
    repo.stage({CONFIG: "readers: [sonnet]\n"})
    record(GRAB_BAG, *halves)
    repo.run("baseline", "--reset")
    scores = repo.read(BASELINE)
    repo.commit({BASELINE: scores})
    repo.install_hook()
    record(GRAB_BAG + GARDEN * 20, *halves, ("greenhouse", [26, 25 + 20 * GARDEN.count("\n")]))
    assert repo.report("check")["files"][0]["status"] == "pass"
    done = repo.commit({BASELINE: scores}, check=False)
    assert_stopped_for_the_garden(done)
    assert "split" not in done.stderr


def test_amending_is_judged_like_committing(adopted):
    adopted.commit({OLD: innocent(GRAB_BAG)})
    assert_stopped_for_the_garden(adopted.commit({OLD: guilty(GRAB_BAG)}, "--amend", check=False))
    assert adopted.commit({OLD: INNOCENT["table"](GRAB_BAG)}, "--amend").stderr == ""


@pytest.mark.parametrize("from_side", [True, False])
def test_a_merge_answers_only_for_a_subject_that_neither_parent_has(adopted, from_side):
    adopted.git("switch", "-qc", "side")
    adopted.commit({OLD: guilty(GRAB_BAG) if from_side else INNOCENT["reworded"](GRAB_BAG)}, "--no-verify")
    adopted.git("switch", "-q", "main")
    adopted.commit({OLD: innocent(GRAB_BAG)})
    adopted.git("merge", "--no-commit", "side")
    done = adopted.commit({OLD: guilty(innocent(GRAB_BAG))}, check=False)
    assert (done.returncode, bool(done.stderr)) == ((0, False) if from_side else (1, True))


@with_and_without_a_store
def test_the_score_follows_an_innocent_fall_in_the_same_commit(repo, config):
    set_baseline(adopt(repo, config=config), {OLD: 0.79})
    bypass(repo)
    assert repo.run("lint").returncode == 1
    assert repo.commit({OLD: innocent(GRAB_BAG)}).stderr == ""
    assert committed(repo, BASELINE)["files"] == {
        OLD: {"local": repo.report("lint")["files"][0]["confidence"]}
    }
    assert repo.status() == ""
    assert_green(repo, "lint")


def test_an_innocent_edit_does_not_forgive_a_subject_that_missed_the_hook(adopted):
    set_baseline(adopted, {OLD: 0.79})
    bypass(adopted)
    adopted.commit({OLD: guilty(GRAB_BAG)}, "--no-verify")
    assert adopted.commit({OLD: innocent(guilty(GRAB_BAG))}).stderr == ""
    assert adopted.run("check").returncode == 1


@with_and_without_a_store
def test_a_score_that_an_aborted_commit_lowered_accepts_nothing(repo, config):
    set_baseline(adopt(repo, config=config), {OLD: 0.79})
    bypass(repo)
    abort(repo, {OLD: innocent(GRAB_BAG)})
    assert repo.json(BASELINE)["files"][OLD]["local"] < 0.79
    assert_stopped_for_the_garden(repo.commit({OLD: guilty(GRAB_BAG)}, check=False))
    repo.git("checkout", "HEAD", "--", OLD)
    repo.commit({"main.py": "print()\n"})
    assert committed(repo, BASELINE)["files"] == {OLD: {"local": 0.79}}


@pytest.mark.parametrize("command", ["lint", "check"])
def test_since_goes_by_subjects_and_not_by_the_score(adopted, command):
    for score, edit, status in ((0.79, innocent, 0), (0, guilty, 1)):
        adopted.write({OLD: GRAB_BAG})
        set_baseline(adopted, {OLD: score})
        bypass(adopted)
        adopted.write({OLD: edit(GRAB_BAG)})
        adopted.run("seed")
        assert adopted.run(command, "--since", "HEAD").returncode == status
        assert adopted.run(command).returncode == 1 - status


@pytest.mark.parametrize("command", ["lint", "check"])
def test_a_known_file_shows_its_subjects_and_the_fix(adopted, command):
    assert "Known" not in adopted.run(command).stdout
    said = adopted.run(command, "--verbose").stdout
    assert "note: Known" in said and f"total-recall split {OLD}" in said
    assert all(s["phrase"] in said for s in adopted.report(command)["files"][0]["subjects"])


@with_and_without_a_store
def test_a_warning_is_given_once_and_again_for_a_new_subject(hooked, config):
    assert "[unfocused]" in hooked.commit({CONFIG: config, "CLAUDE.md": GRAB_BAG}).stderr
    assert "warning" not in hooked.commit({"CLAUDE.md": innocent(GRAB_BAG)}).stderr
    assert "a new subject" in hooked.commit({"CLAUDE.md": guilty(GRAB_BAG)}).stderr


def test_a_warning_that_the_parents_text_did_not_have_is_given(hooked):
    hooked.commit({"CLAUDE.md": GRAB_BAG})
    rescore(hooked, "CLAUDE.md", confidence=0.95)
    bypass(hooked)
    assert "[unfocused]" in hooked.commit({"CLAUDE.md": innocent(GRAB_BAG)}).stderr


@pytest.mark.parametrize(("fall", "told"), [(0.03, False), (0.08, True)])
def test_a_score_that_only_drifts_under_the_threshold_is_no_news(hooked, fall, told):
    hooked.write({"CLAUDE.md": innocent(GRAB_BAG)})
    after = hooked.report("lint")["files"][0]["confidence"]
    hooked.commit({CONFIG: f"thresholds: {{warn: 0.8, fail: {after + 0.02}}}\n", "CLAUDE.md": GRAB_BAG})
    rescore(hooked, "CLAUDE.md", confidence=after + fall)
    bypass(hooked)
    assert ("[unfocused]" in hooked.commit({"CLAUDE.md": innocent(GRAB_BAG)}).stderr) is told
    assert "[unfocused]" in hooked.run("check").stdout


def test_a_failing_rule_outside_the_baseline_stops_even_an_innocent_edit(ruled):
    ruled.commit({NEW: GRAB_BAG}, "--no-verify")
    assert ruled.commit({NEW: innocent(GRAB_BAG)}, check=False).returncode == 1


def test_a_duplicate_is_told_once_for_each_new_twin(ruled):
    ruled.commit({CONFIG: "checks: {duplicate-trigger: note}\n"})
    assert "[duplicate-trigger]" in ruled.commit({NEW: LOGGING}).stderr
    assert ruled.commit({NEW: f"{LOGGING}\n"}).stderr == ""
    assert ruled.commit({NEW: LOGGING, LOG: f"{LOGGING}\n"}).stderr == ""
    ruled.git("mv", NEW, OLD)
    assert ruled.commit().stderr == ""
    assert "[duplicate-trigger]" in ruled.commit({DB: LOGGING}).stderr


def test_only_a_trigger_that_changed_gets_a_line(ruled):
    assert ruled.commit({DB: f"{MIGRATIONS}\n"}).stderr == ""
    retitled = "# Flyway scripts\n" + EDITED.split("\n", 1)[1]
    assert (
        ruled.commit({DB: retitled}).stderr == "total-recall: Updated 1 trigger in .claude/triggers.json.\n"
    )
