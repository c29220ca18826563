"""Every command line in the plugin's prompts, filled in as the prompt says and run by a shell."""

import fnmatch
import json
import re
import shlex
import shutil
import textwrap

import pytest
import yaml

from tests.audit.support import CHANGE, RETRIES, SERVICE, claim
from tests.support import GRAB_BAG, INDEX, LOGGING, MIGRATIONS, PROJECT, STORE
from total_recall_hook import __version__
from total_recall_hook.readers.claude.prompt import INSTRUCTIONS

PLUGIN = PROJECT / "plugin"
PROMPTS = {path.stem: path.read_text(encoding="utf-8") for path in PLUGIN.glob("*/*.md")}
COMMANDS = sorted(path.stem for path in PLUGIN.glob("commands/*.md"))
AWKWARD = ".claude/rules/it's $(touch ran) `touch ran`.md"
PLAIN = ".claude/rules/logging.md"


def blocks(name, language="bash"):
    return [textwrap.dedent(b) for b in re.findall(rf"```{language}\n(.*?)\n *```", PROMPTS[name], re.S)]


[SAMPLE] = json.loads(blocks("study", "json")[0]).values()


FIND_ROOT, CLEAN_UP, RECORD, COMPARE = blocks("researcher")
BODIES = dict(zip((RECORD, COMPARE), blocks("researcher", "json"), strict=True))
SCRATCH = CLEAN_UP.split()[-1]


def filled(text, values):
    for name, value in values.items():
        text = text.replace(f"'{name}'", shlex.quote(value)).replace(f'"{name}"', json.dumps(value))
    return text


def hand_over(repo, line, *, status=0, samples=(SAMPLE,) * 5, cwd=".", **values):
    body = BODIES[line].replace(", ".join(["SAMPLE"] * 5), json.dumps(samples)[1:-1])
    repo.write({f"{cwd}/{SCRATCH}": filled(body, values)})
    output = run(repo, line, status=status, cwd=cwd, **values)
    run(repo, CLEAN_UP, cwd=cwd)
    return output


def granted(name, tool):
    return re.findall(rf"{tool}\((.*?)\)", yaml.safe_load(PROMPTS[name].split("---")[1])["allowed-tools"])


def is_allowed(name, line):
    return any(fnmatch.fnmatch(line, pattern) for pattern in granted(name, "Bash"))


def run(repo, line, *, status=0, cwd=".", **values):
    done = repo.spawn("sh", "-c", filled(line, values), cwd=cwd)
    assert done.returncode == status, done.stdout + done.stderr
    assert not list(repo.root.rglob("ran"))
    return done.stdout


def due(output):
    return {row["reader"]: row["paths"] for row in json.loads(output)["dry_run"]}


@pytest.fixture
def project(repo):
    repo.commit({AWKWARD: MIGRATIONS, PLAIN: LOGGING})
    return repo


def test_the_marketplace_leads_to_the_plugin_at_the_packages_version():
    [listed] = json.loads((PROJECT / ".claude-plugin/marketplace.json").read_text())["plugins"]
    manifest = json.loads((PROJECT / listed["source"] / ".claude-plugin/plugin.json").read_text())
    assert (manifest["name"], manifest["version"]) == (listed["name"], __version__), (
        "Claude Code updates a plugin only when its version changes, so raise it with the package's."
    )


def test_no_prompt_is_missing_from_these_tests():
    assert COMMANDS == ["audit", "compare", "forget", "index", "lint", "list", "scan", "seed", "split"]
    assert PROMPTS.keys() - COMMANDS == {"auditor", "researcher", "study"}
    assert not any(re.search(r"`total-recall [^`]", text) for text in PROMPTS.values())


@pytest.mark.parametrize("name", COMMANDS)
def test_a_command_says_how_to_install_and_gives_no_argument_straight_to_a_shell(name):
    assert "pipx install ." in PROMPTS[name]
    assert "!`" not in PROMPTS[name]
    assert "$" not in "".join(blocks(name))
    assert is_allowed(name, blocks(name)[0])


@pytest.mark.parametrize(("name", "line"), [("scan", RECORD), ("seed", RECORD), ("compare", COMPARE)])
def test_a_command_grants_what_its_researcher_needs(name, line):
    assert all(is_allowed(name, step) for step in (FIND_ROOT, line, CLEAN_UP))
    assert granted(name, "Edit") == [SCRATCH]  # Claude Code asks Edit's rules about the Write tool.
    assert "Write" in yaml.safe_load(PROMPTS["researcher"].split("---")[1])["tools"]
    assert "SAMPLE" not in line
    assert re.search("one `?(total-recall:)?researcher", PROMPTS[name])


@pytest.mark.parametrize("name", [name for name, text in PROMPTS.items() if re.search("tools: Agent", text)])
def test_a_prompt_that_starts_agents_expects_their_reports_in_a_later_turn(name):
    text = " ".join(PROMPTS[name].split())
    assert "foreground" not in text  # An interactive conversation cannot ask for it.
    assert all(words in text for words in ("in a later turn", "end your turn", "If a tool is denied"))


def test_the_documented_permissions_cover_every_step_after_the_first_turn_and_no_paid_command():
    [settings] = re.findall(r"```json\n(.*?)```", (PROJECT / "docs/plugin.md").read_text("utf-8"), re.S)
    edit, *rules = json.loads(settings)["permissions"]["allow"]
    patterns = [rule.removeprefix("Bash(").removesuffix(")") for rule in rules]
    later = [*blocks("researcher"), *blocks("audit")[2:]]
    paid = [f"total-recall {command} --models opus" for command in ("scan .", "seed", "compare .", "audit")]
    assert edit == f"Edit({SCRATCH})"
    assert [line for line in later + paid if any(fnmatch.fnmatch(line, p) for p in patterns)] == later


def test_the_study_agent_is_asked_what_the_api_reader_is_asked():
    asked = " ".join(PROMPTS["study"].replace("`", "").split())
    assert " ".join(INSTRUCTIONS[INSTRUCTIONS.index("phrase: ") :].split()) in asked


def test_seed_lists_what_is_due_until_the_researcher_has_recorded_it(project):
    seed, forced = blocks("seed")
    assert due(run(project, seed, MODELS="sonnet")) == {"sonnet": [AWKWARD, PLAIN]}
    assert project.status() == ""
    root = run(project, FIND_ROOT, cwd=".claude").strip()
    [row] = json.loads(hand_over(project, RECORD, cwd=".claude", MODEL="sonnet", FILE=f"{root}/{AWKWARD}"))[
        "files"
    ]
    assert (row["path"], row["phrase"], row["next_model"]) == (AWKWARD, SAMPLE["phrase"], None)
    assert due(run(project, seed, MODELS="sonnet,opus")) == {"sonnet": [PLAIN], "opus": [AWKWARD, PLAIN]}
    assert due(run(project, forced, MODELS="sonnet", PATH=AWKWARD)) == {"sonnet": [AWKWARD]}


def test_scan_lists_a_folder_and_the_researcher_is_told_to_escalate_once(project):
    [scan] = blocks("scan")
    assert due(run(project, scan, MODELS="haiku", PATH=".claude")) == {"haiku": [AWKWARD, PLAIN]}
    weak = [SAMPLE | {"phrase": phrase} for phrase in ("ant", "bee", "cow", "doe", "elk")]
    for samples, status, next_model in ((weak, 1, "sonnet"), ([*weak[:4], *[SAMPLE] * 6], 0, None)):
        output = hand_over(project, RECORD, status=status, samples=samples, MODEL="haiku", FILE=PLAIN)
        assert json.loads(output)["files"][0]["next_model"] == next_model
    assert project.json()["triggers"][PLAIN]["models"]["haiku"]["phases"] == 2


def test_compare_prints_a_table_and_leaves_the_store_alone(project):
    [listing] = blocks("compare")
    assert due(run(project, listing, MODELS="haiku,opus", PATH=AWKWARD))["opus"] == [AWKWARD]
    assert SAMPLE["phrase"] in hand_over(project, COMPARE, FILE=str(project.root / AWKWARD))
    assert project.status() == "?? .claude/compare-results.json\n"


def test_list_index_and_forget(project):
    [listing], [index], [forget] = blocks("list"), blocks("index"), blocks("forget")
    project.run("seed")
    assert PLAIN in run(project, listing, FILTER="")
    assert PLAIN not in run(project, listing, FILTER="it's")
    (project.root / INDEX).unlink()
    run(project, index)
    assert project.json(INDEX)["models"]
    run(project, forget, PATTERN=AWKWARD)
    assert list(project.json(STORE)["triggers"]) == [PLAIN]


def test_lint_then_split_by_a_plan(project):
    [named, everything], [ask, show, diff, apply, clean_up] = blocks("lint"), blocks("split")
    project.commit({AWKWARD: GRAB_BAG})
    run(project, named, PATH=PLAIN)
    assert AWKWARD in run(project, everything, status=1)
    digest = json.loads(run(project, ask, PATH=AWKWARD))["digest"]
    plan = filled(blocks("split", "json")[0], {"DIGEST": digest, "PATH": AWKWARD}).replace(
        "FIRST, LAST", "9, 14"
    )
    project.write({granted("split", "Edit")[0]: plan})
    assert "stylesheets.md gets lines 9-14" in run(project, show, PATH=AWKWARD)
    assert "+# Stylesheets" in run(project, diff, PATH=AWKWARD)
    assert [is_allowed("split", line) for line in (show, diff, apply, clean_up)] == [True, True, False, True]
    run(project, apply, PATH=AWKWARD)
    run(project, clean_up)
    assert project.git("ls-files", "--others").stdout == ".claude/rules/stylesheets.md\n"


def test_audit_saves_a_question_for_its_auditors_and_records_their_answers(repo):
    [_, ask, _, record, clean_up], [body] = blocks("audit"), blocks("audit", "json")
    assert all(is_allowed("audit", line) for line in (record, clean_up))
    assert granted("audit", "Edit") == [SCRATCH]
    assert yaml.safe_load(PROMPTS["auditor"].split("---")[1])["tools"] == "Read"
    repo.commit({AWKWARD: "Indent with tabs.\n", PLAIN: "Indent with spaces.\n"})
    [question] = json.loads(run(repo, ask, cwd=".claude"))["questions"]
    assert "1| Indent with tabs." in repo.read(question["file"])
    assert not question["recorded"]
    conflict = claim((AWKWARD, 1, "Indent with tabs."), (PLAIN, 1, "Indent with spaces."))
    repo.write({SCRATCH: body.replace("ANSWER", json.dumps({"id": question["id"], "conflicts": [conflict]}))})
    assert f'{PLAIN}:1 says "Indent with spaces"' in run(repo, record)
    run(repo, clean_up)
    assert repo.status() == ""
    assert json.loads(run(repo, ask))["questions"][0]["recorded"]


def test_audit_asks_about_the_working_changes_and_its_scratch_file_is_not_one_of_them(repo):
    [ask, _, record, _, _], [body] = blocks("audit"), blocks("audit", "json")
    assert is_allowed("audit", record)
    repo.commit(SERVICE)
    repo.write(CHANGE)
    [question] = json.loads(run(repo, ask, REF="HEAD"))["questions"]
    repo.write({SCRATCH: body.replace("ANSWER", json.dumps({"id": question["id"], "claims": [RETRIES]}))})
    assert "[stale-claim]" in run(repo, record, REF="HEAD")


@pytest.mark.parametrize("linter", ["agnix --strict .", "skillsaw lint --strict ."])
def test_the_plugin_passes_other_tools_linters(repo, linter):
    for name in ("plugin", ".claude-plugin"):
        shutil.copytree(PROJECT / name, repo.root / name)
    run(repo, linter)
