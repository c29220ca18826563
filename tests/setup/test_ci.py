"""The action's scripts and the demo, run locally, and the workflow files against their schemas."""

import re
import sys
import sysconfig
from pathlib import Path

import pytest
import yaml
from huggingface_hub.constants import HF_HUB_CACHE

from tests.hook.support import LOG, NEW
from tests.setup.support import MISC, output, script
from tests.support import GRAB_BAG, LOGGING, PROJECT

ACTION = yaml.safe_load((PROJECT / "action.yml").read_text())
RECIPES = re.findall(r"```yaml\n# (\S+)\n(.*?)```", (PROJECT / "docs/ci.md").read_text(), re.DOTALL)


def run_step(repo, name, variables, python=sys.executable, **inputs):
    """As the runner does: expressions are filled in only in `env`."""
    step = next(step for step in ACTION["runs"]["steps"] if step.get("id") == name)
    values = {f"inputs.{key}": inputs.get(key, spec["default"]) for key, spec in ACTION["inputs"].items()}
    values["steps.python.outputs.python-path"] = str(python)
    env = {key: values[expression.strip("${} ")] for key, expression in step["env"].items()}
    return repo.spawn(
        "bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step["run"], env=variables | env
    )


def test_the_actions_scripts_install_the_tool_and_judge_only_the_branch(project, tmp_path):
    project.commit({MISC: GRAB_BAG})
    project.git("update-ref", "refs/remotes/origin/main", "HEAD")
    (tmp_path / "total-recall-model").symlink_to(HF_HUB_CACHE)  # A cache hit.
    dependencies = tmp_path / "dependencies"  # Borrowed, so that pip only builds and installs the package.
    dependencies.mkdir()
    for item in Path(sysconfig.get_path("purelib")).iterdir():
        if not item.name.startswith(("total_recall", "pip")):
            (dependencies / item.name).symlink_to(item)
    push = {
        "RUNNER_TEMP": str(tmp_path),
        "GITHUB_ACTION_PATH": str(PROJECT),
        "GITHUB_OUTPUT": str(tmp_path / "output"),
        "GITHUB_STEP_SUMMARY": str(tmp_path / "summary"),
        "HF_HUB_OFFLINE": "1",
        "GIT_TEST_ASSUME_DIFFERENT_OWNER": "1",  # As in a container.
        "PYTHONPATH": str(dependencies),
    }
    done = run_step(project, "install", push)
    assert done.returncode == 0, output(done)
    assert re.fullmatch(r"model=\w{40,}\n", (tmp_path / "output").read_text())
    pull_request = push | {"GITHUB_BASE_REF": "main"}

    project.commit({LOG: LOGGING})
    assert run_step(project, "lint", pull_request).returncode == 0
    assert f"::error file={LOG}" in run_step(project, "lint", pull_request, check="true").stdout
    assert f"::error file={MISC}" in run_step(project, "lint", push).stdout
    project.write({"logs.py": "RETENTION_DAYS = 90\n"})
    done = run_step(project, "lint", pull_request, audit="true")
    assert (done.returncode, "ANTHROPIC_API_KEY" in done.stderr) == (2, True)
    assert "::notice::The audit was skipped" in run_step(project, "lint", push, audit="true").stdout
    project.commit({NEW: GRAB_BAG})
    done = run_step(project, "lint", pull_request)
    assert (done.returncode, re.findall("::error file=([^,]*)", done.stdout)) == (1, [NEW])
    assert "### total-recall" in (tmp_path / "summary").read_text()


@pytest.mark.parametrize("step", ["install", "lint"])
def test_the_actions_python_is_told_where_its_library_is(folder, step):
    for program in ("python/bin/python", "total-recall/bin/total-recall"):
        script(folder, program, '#!/bin/sh\necho "$LD_LIBRARY_PATH"; exit 1\n')
    variables = {"RUNNER_TEMP": str(folder.root), "LD_LIBRARY_PATH": "/theirs"}
    done = run_step(folder, step, variables, python=folder.root / "python/bin/python")
    assert done.stdout == f"{folder.root}/python/lib:/theirs\n"


@pytest.mark.parametrize(("status", "uploaded"), [(0, True), (1, True), (2, False)])
def test_the_scan_recipe_uploads_findings_but_no_broken_report(folder, status, uploaded):
    workflow = yaml.safe_load(dict(RECIPES)[".github/workflows/scan-rules.yml"])
    *_, lint, upload = workflow["jobs"]["scan"]["steps"]
    assert workflow["permissions"] == {"security-events": "write", "actions": "read", "contents": "read"}
    assert "!cancelled() && steps.lint.outputs.complete == 'true'" in upload["if"]
    folder.write({"out": ""})
    tool = f"total-recall() {{ return {status}; }}\n"
    done = folder.spawn("bash", "-e", "-c", tool + lint["run"], env={"GITHUB_OUTPUT": "out"})
    assert (done.returncode, folder.read("out") == "complete=true\n") == (status, uploaded)


def test_every_hook_of_the_manifest_states_the_oldest_pre_commit(folder):
    manifest = PROJECT / ".pre-commit-hooks.yaml"
    assert {hook["minimum_pre_commit_version"] for hook in yaml.safe_load(manifest.read_text())} == {"3.2.0"}
    assert folder.spawn("pre-commit", "validate-manifest", str(manifest)).returncode == 0


@pytest.mark.parametrize("schema", ["github-actions", "github-workflows", "gitlab-ci"])
def test_the_ci_files_and_recipes_match_their_schemas(folder, schema):
    folder.write(dict(RECIPES))
    files = {
        "github-actions": [PROJECT / "action.yml"],
        "github-workflows": [*PROJECT.glob(".github/workflows/*"), *folder.root.glob(".github/workflows/*")],
        "gitlab-ci": [".gitlab-ci.yml"],
    }
    done = folder.spawn("check-jsonschema", "--builtin-schema", f"vendor.{schema}", *files[schema])
    assert done.returncode == 0, output(done)


def test_every_recipe_and_workflow_fetches_the_whole_history():
    *workflows, gitlab = (yaml.safe_load(text) for _, text in RECIPES)
    workflows += [yaml.safe_load(file.read_text()) for file in PROJECT.glob(".github/workflows/*")]
    steps = [step for workflow in workflows for job in workflow["jobs"].values() for step in job["steps"]]
    checkouts = [step for step in steps if step.get("uses", "").startswith("actions/checkout@")]
    assert {step.get("with", {}).get("fetch-depth") for step in checkouts} == {0}
    assert {job["variables"]["GIT_DEPTH"] for job in gitlab.values()} == {"0"}


def test_the_refresh_recipe_pushes_the_missing_entries_once(project, tmp_path):
    project.git("clone", "-q", "--bare", ".", str(tmp_path / "origin"))
    project.git("remote", "add", "origin", str(tmp_path / "origin"))
    project.git("push", "-qu", "origin", "main")
    workflow = yaml.safe_load(dict(RECIPES)[".github/workflows/refresh-triggers.yml"])
    for _ in range(2):
        done = project.spawn("bash", "-e", "-c", workflow["jobs"]["refresh"]["steps"][-1]["run"])
        assert done.returncode == 0, output(done)
    assert project.git("log", "--format=%s", "origin/main").stdout == "Refresh rule triggers\nChange\n"
    assert (project.status(), project.report("check")["findings"]) == ("", [])


def test_the_demo_stops_a_commit_splits_a_rule_and_prints_what_the_readme_shows(folder):
    done = folder.spawn("sh", str(PROJECT / "docs/examples/demo.sh"))
    assert done.returncode == 0, output(done)
    assert done.stdout.count("Commit stopped.") == 2
    shown = (PROJECT / "README.md").read_text("utf-8").split("```console\n")[1].split("```")[0]
    assert set(shown.splitlines()) - set(done.stdout.splitlines()) == set()


def test_the_manifest_installs_no_bytecode_to_stay_within_the_size_limit_of_pre_commit_ci():
    hooks = yaml.safe_load((PROJECT / ".pre-commit-hooks.yaml").read_text())
    assert {tuple(hook["additional_dependencies"]) for hook in hooks} == {("--no-compile",)}
