import json

import pytest

from tests.support import GRAB_BAG, LOGGING, STORE

BASELINE = ".total-recall-baseline.json"
OLD = "rules/old.md"


@pytest.fixture
def adopted(repo):
    repo.stage({OLD: GRAB_BAG})
    repo.run("seed")
    repo.run("baseline", "--reset")
    repo.git("add", ".")
    repo.install_hook()
    repo.commit()
    return repo


def set_scores(repo, *, then, now):
    store = repo.json()
    store["triggers"][OLD]["models"]["local"]["confidence"] = now
    baseline = {"version": 1, "files": {OLD: {"local": then}}}
    repo.write({STORE: json.dumps(store), BASELINE: json.dumps(baseline)})


@pytest.mark.parametrize("command", ["lint", "check"])
def test_a_known_file_is_reported_and_passes_even_strictly(adopted, command):
    assert [finding["code"] for finding in adopted.report(command)["findings"]] == ["known"]
    assert adopted.run(command, "--strict").returncode == 0


@pytest.mark.parametrize(("now", "status"), [(0.5, 0), (0.49, 1)])
def test_a_known_file_may_drop_by_the_tolerance(adopted, now, status):
    set_scores(adopted, then=0.55, now=now)
    assert adopted.run("check").returncode == status


@pytest.mark.parametrize(("now", "recorded"), [(0.26, 0.3), (0.34, 0.3), (0.5, 0.5)])
def test_the_baseline_only_rises(adopted, now, recorded):
    set_scores(adopted, then=0.3, now=now)
    adopted.run("seed")
    assert adopted.json(BASELINE)["files"] == {OLD: {"local": recorded}}


def test_a_fixed_file_cannot_slip_back(adopted):
    adopted.commit({OLD: LOGGING})
    assert (adopted.json(BASELINE)["files"], adopted.status()) == ({}, "")
    assert adopted.commit({OLD: GRAB_BAG}, check=False).returncode == 1


def test_a_fix_made_without_the_hook_is_noticed(adopted):
    adopted.commit({OLD: LOGGING}, "--no-verify")
    assert [finding["code"] for finding in adopted.report("lint")["findings"]] == ["outdated-baseline"]
    adopted.run("baseline")
    assert adopted.json(BASELINE)["files"] == {}


def test_accept_only_adds_to_the_listed_scores(adopted):
    adopted.git("rm", "-q", OLD)
    assert adopted.report("baseline", "--accept")["known"] == [OLD]
    assert adopted.report("baseline")["known"] == []


def test_a_known_file_stays_known_when_renamed(adopted):
    adopted.git("mv", OLD, "rules/new.md")
    assert adopted.run("lint", "--since", "HEAD").returncode == 0
    adopted.commit()
    assert list(adopted.json(BASELINE)["files"]) == ["rules/new.md"]


def test_a_new_file_is_not_forgiven(adopted):
    assert adopted.commit({"rules/new.md": GRAB_BAG}, check=False).returncode == 1


def test_a_known_file_stays_known_after_a_rename_that_no_hook_recorded(adopted):
    adopted.commit({".total-recall.yaml": "store: false\n"})
    adopted.git("mv", OLD, "rules/new.md")
    adopted.commit()
    assert [finding["code"] for finding in adopted.report("lint")["findings"]] == ["known"]
    adopted.run("baseline")
    assert list(adopted.json(BASELINE)["files"]) == ["rules/new.md"]


def test_seed_keeps_a_known_file_that_was_renamed_and_edited_without_the_hook(adopted):
    adopted.git("mv", OLD, "rules/new.md")
    adopted.commit({"rules/new.md": GRAB_BAG + "\n"}, "--no-verify")
    adopted.run("seed")
    assert [finding["code"] for finding in adopted.report("check")["findings"]] == ["known"]
