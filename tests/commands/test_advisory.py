import pytest

from tests.hook.edits import guilty
from tests.hook.support import rescore
from tests.support import GRAB_BAG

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
    report = hooked.report("check")
    assert [(row["status"], row["advisory"]) for row in report["files"]] == [("warn", WHY)]
    assert [finding["severity"] for finding in report["findings"]] == ["warning"]
    assert hooked.run("check").returncode == 0


def test_a_new_subject_in_a_forgiven_advisory_rule_only_warns(hooked):
    stage_advisory(hooked, GRAB_BAG)
    hooked.run("baseline", "--reset")
    hooked.git("add", ".")
    hooked.commit()
    scores = hooked.read(".total-recall-baseline.json")
    stage_advisory(hooked, guilty(GRAB_BAG))
    assert "a new subject" in hooked.commit({".total-recall-baseline.json": scores}).stderr
    assert hooked.run(*["check", "--since", "HEAD~"]).returncode == 0


def test_no_second_opinion_is_asked_that_could_make_advice_an_error(hooked):
    stage_advisory(hooked, GRAB_BAG)
    said = hooked.commit({".total-recall.yaml": "second_opinion: haiku\non_reader_error: fail\n"}).stderr
    assert "only advice" in said and "haiku" not in said
