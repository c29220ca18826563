import pytest

from tests.hook.edits import guilty
from tests.hook.support import assert_green, rescore
from tests.support import GRAB_BAG, LOGGING

RULE, TWIN = "rules/a.md", "rules/b.md"
WHY = "not in English"


def stage_advisory(repo, text):
    repo.stage({RULE: text})
    repo.run("seed")
    rescore(repo, RULE, advisory=WHY)
    repo.git("add", ".")


@pytest.mark.parametrize("thresholds", ["{}", "{warn: 1, fail: 1}"])
def test_an_advisory_verdict_warns_and_says_why_but_fails_nothing(hooked, thresholds):
    hooked.stage({".total-recall.yaml": f"thresholds: {thresholds}"})
    stage_advisory(hooked, GRAB_BAG)
    assert f"only advice: {WHY}" in hooked.commit().stderr
    report = hooked.report("check", "--strict")
    assert [(row["status"], row["advisory"]) for row in report["files"]] == [("warn", WHY)]
    assert [finding["severity"] for finding in report["findings"]] == ["warning"]
    assert_green(hooked, "check")


def test_a_new_subject_in_a_forgiven_advisory_rule_only_warns(hooked):
    stage_advisory(hooked, GRAB_BAG)
    hooked.run("baseline", "--reset")
    hooked.git("add", ".")
    hooked.commit()
    figures = hooked.read(".total-recall-baseline.json")
    stage_advisory(hooked, guilty(GRAB_BAG))
    assert "a new subject" in hooked.commit({".total-recall-baseline.json": figures}).stderr
    assert_green(hooked, "check --since HEAD~")


def test_no_second_opinion_is_asked_that_could_make_advice_an_error(hooked):
    stage_advisory(hooked, GRAB_BAG)
    said = hooked.commit({".total-recall.yaml": "second_opinion: haiku\non_reader_error: fail\n"}).stderr
    assert "only advice" in said and "haiku" not in said


def test_a_duplicate_of_an_advisory_file_fails_nothing(repo):
    repo.stage({TWIN: LOGGING})
    stage_advisory(repo, LOGGING)
    report = repo.report("check", "--strict")
    assert [(f["code"], f["severity"]) for f in report["findings"]] == [("duplicate-trigger", "warning")] * 2
    assert [row["advisory"] for row in report["files"]] == [WHY, None]
