"""`init --undo` removes only what `init` wrote."""

import json
import tomllib
from functools import partial

import pytest

from tests.hook.support import DB
from tests.setup.support import BASELINE, CONFIG, HOOK, LEFTHOOK, PRE_COMMIT, RULE, init, script
from tests.support import INDEX, STORE
from total_recall_hook.setup import lefthook, outputs, pre_commit, scripts
from total_recall_hook.setup.editor import UneditableError

BEGIN, END = "# total-recall: begin\n", "# total-recall: end\n"
# What the first release wrote. Every later one has to know it.
FIND = "tool=$(command -v total-recall || git config total-recall.command || true)"
RUN = (
    'if [ -x "$tool" ]; then "$tool" hook; '
    'else echo "total-recall is not installed, so rule files were not checked." >&2; fi'
)
PREK = '[[repos]]\nrepo = "meta"\nhooks = []\n'
BIOME = '{\n\t"root": true\n}\n'
SCRIPT = "#!/bin/sh\nmake lint\n"
add_hook = partial(pre_commit.add, source=None)
FILES = {
    ".pre-commit-config.yaml": (PRE_COMMIT, add_hook),
    "prek.toml": (PREK, add_hook),
    "lefthook.yml": (LEFTHOOK, lefthook.add),
    "lefthook.toml": ("colors = false\n", lefthook.add),
    "biome.jsonc": (BIOME, lambda path, text: outputs._add_to_biome(path, text, [STORE], "")),
    ".husky/pre-commit": (SCRIPT, lambda _, text: scripts.add_to_script(text, husky=False)),
}


def changed(text, old, new):
    assert old in text
    return new.join(text.rsplit(old, 1))


def undone(repo, path, old, new):
    """The file as edited by a person, what is left of it, and whether the user is told of it."""
    text, add = FILES[path]
    edited = changed(add(path, text), old, new)
    repo.commit({path: text})
    repo.stage({path: edited})
    told = f"Kept total-recall's part of {path}" in init(repo, "--undo")
    assert repo.git("show", f":{path}").stdout == repo.read(path)
    return edited, repo.read(path), told


@pytest.mark.parametrize(
    ("path", "old", "new"),
    [
        (".pre-commit-config.yaml", "verbose: true", "verbose: true\n      exclude: x"),
        (".pre-commit-config.yaml", "verbose: true", "verbose: false"),
        ("prek.toml", END, f'exclude = "x"\n{END}'),
        ("prek.toml", END, f'{END}exclude = "x"\n'),
        ("lefthook.yml", "total-recall:\n", "total-recall:\n      priority: 9\n"),
        ("lefthook.yml", "then $tool", "then nice $tool"),
        ("lefthook.toml", END, f'{END}[pre-commit.commands.total-recall.env]\nA = "b"\n'),
        ("biome.jsonc", '"formatter"', '"linter": {"enabled": false}, "formatter"'),
        ("biome.jsonc", "false", "true"),
        (".husky/pre-commit", '"$tool" hook', '"$tool" hook || true'),
        (".husky/pre-commit", "\nfi\n", "\nfi # done\n"),
        (".husky/pre-commit", f"  {RUN}\n", f'  if [ -z "$CI" ]; then\n  {RUN}\n  fi\n'),
        (".pre-commit-config.yaml", "verbose: true", "verbose: true  # Why."),
        ("lefthook.yml", "total-recall:\n", "total-recall:\n      # Why.\n"),
        ("prek.toml", "verbose = true", "verbose = true # Why."),
        ("prek.toml", END, f'[[repos]]\nrepo = "local"\n{END}'),
        ("prek.toml", END, f'[[repos.hooks]]\nid = "mine"\n{END}'),
        ("lefthook.toml", END, f"[pre-push]\nskip = true\n{END}"),
        ("biome.jsonc", '"formatter"', '// Why.\n"formatter"'),
        (".husky/pre-commit", "  exit\n", "if a; then\nexit\nfi\n  exit\n"),
        (".husky/pre-commit", END, f"if a; then\nb\nfi\n{END}"),
    ],
)
def test_an_entry_that_a_person_has_changed_is_kept_and_named(repo, path, old, new):
    edited, left, told = undone(repo, path, old, new)
    assert (left, told) == (edited, True)


@pytest.mark.parametrize(
    ("path", "old", "new", "added"),
    [
        ("prek.toml", END, f'{END}[[repos]]\nrepo = "local"\n', '[[repos]]\nrepo = "local"\n'),
        ("lefthook.toml", END, f"{END}[pre-push]\nskip = true\n", "[pre-push]\nskip = true\n"),
        ("lefthook.yml", "# The end.\n", "# The end.\n# Why.\n", "# Why.\n"),
    ],
)
def test_lines_after_ours_stay_and_ours_go(repo, path, old, new, added):
    assert undone(repo, path, old, new)[1:] == (FILES[path][0] + added, False)


@pytest.mark.parametrize(
    "text", ["{}", "{\n}\n", "{\r\n\t// Why.\r\n}\r\n", '{"a": 1, /* b */}', '{\n"a": 1 // b\n}']
)
def test_a_json_config_comes_back_byte_for_byte(repo, text):
    repo.commit({"biome.jsonc": text})
    init(repo)
    assert STORE in repo.read("biome.jsonc")
    init(repo, "--undo")
    assert repo.read("biome.jsonc") == text


@pytest.mark.parametrize(
    ("path", "text", "left"),
    [
        ("biome.jsonc", '{\n  "root": true,\n  "overrides": []\n}\n', '{\n  "root": true\n}\n'),
        ("lefthook.yml", "pre-commit: {}\n", "{}\n"),
        ("lefthook.yml", "pre-commit:\n  commands: {}\n  piped: true\n", "pre-commit:\n  piped: true\n"),
        ("lefthook.json", '{"pre-commit": {"commands": {}}}\n', "{}\n"),
    ],
)
def test_init_fills_an_empty_collection_and_undo_drops_it(repo, path, text, left):
    repo.commit({path: text})
    if path.startswith("lefthook"):
        repo.spawn("lefthook", "install")
    init(repo)
    assert repo.read(path) != text
    init(repo, "--undo")
    assert repo.read(path) == left


def test_a_refusal_prints_the_entry_to_add(repo):
    text = '{"overrides": "none"}\n'
    repo.commit({"biome.jsonc": text})
    done = repo.run("init")
    assert (done.returncode, repo.read("biome.jsonc")) == (2, text)
    assert "overrides" in json.loads(done.stderr.partition("by hand: ")[2])


def test_what_the_first_release_wrote_is_known(repo):
    command = json.dumps(f"{FIND}; {RUN}")
    entry = json.dumps(f"sh -c '{FIND}; {RUN}'")
    written = {
        ".husky/pre-commit": ("npm test\n", f"{BEGIN}[ $? = 0 ] || exit 1\n{FIND}\n{RUN}\n{END}"),
        "lefthook.yml": (
            "colors: no\n",
            f"pre-commit:\n  commands:\n    total-recall:\n      run: {command}\n",
        ),
        "prek.toml": (
            PREK,
            f'{BEGIN}[[repos]]\nrepo = "local"\n[[repos.hooks]]\nid = "total-recall"\nentry = {entry}\n'
            f'name = "total-recall"\nlanguage = "system"\nalways_run = true\npass_filenames = false\n'
            f'stages = ["pre-commit"]\nverbose = true\n{END}',
        ),
        ".gitattributes": ("* text\n", f"{BEGIN}/{STORE} merge=total-recall linguist-generated\n{END}"),
    }
    repo.commit({path: theirs for path, (theirs, _) in written.items()})
    repo.stage({path: theirs + ours for path, (theirs, ours) in written.items()})
    init(repo, "--undo")
    assert {path: repo.read(path) for path in written} == {path: pair[0] for path, pair in written.items()}


@pytest.mark.parametrize("path", ["lefthook.yml", "lefthook.toml"])
def test_the_first_releases_lefthook_command_is_replaced(path):
    text, run = FILES[path][0], json.dumps(f"{FIND}; {RUN}")
    if path == "lefthook.toml":
        old = f'{text}{BEGIN}[pre-commit.commands.total-recall]\nrun = {run}\nfiles = "echo {path}"\n{END}'
    else:
        old = changed(text, "# ours\n", f"# ours\n    total-recall:\n      run: {run}\n")
    assert lefthook.add(path, old) == lefthook.add(path, text)
    assert lefthook.remove(path, old) == text


def test_husky_still_runs_the_lines_that_undo_leaves(repo, node_tool):
    repo.stage({".husky/pre-commit": "echo first\n"})
    assert repo.spawn(node_tool("husky")).returncode == 0
    init(repo)
    repo.stage({".husky/pre-commit": repo.read(".husky/pre-commit") + "echo mine\n"})
    init(repo, "--undo")
    assert repo.commit().stderr == "first\nmine\n"


def test_biome_reads_the_config_that_undo_leaves(repo, node_tool):
    repo.stage({"biome.jsonc": BIOME})
    init(repo)
    text = changed(repo.read("biome.jsonc"), '"overrides"', '// Why.\n"overrides"')
    mine = '"overrides": [{"includes": ["mine.json"], "formatter": {"enabled": false}},'
    repo.stage({"biome.jsonc": changed(text, '"overrides": [', mine)})
    init(repo, "--undo")
    assert "// Why." in repo.read("biome.jsonc")
    repo.write({"mine.json": "[ ]", STORE: "[ ]"})
    assert repo.spawn(node_tool("biome"), "format", "--write", ".").returncode == 0
    assert (repo.read("mine.json"), repo.read(STORE)) == ("[ ]", "[]\n")


def test_prettier_ignores_only_the_persons_files_after_undo(repo, node_tool):
    repo.stage({".prettierrc": "{}\n"})
    init(repo)
    repo.stage({".prettierignore": changed(repo.read(".prettierignore"), END, f"mine.json\n{END}")})
    init(repo, "--undo")
    repo.write({"mine.json": "[ ]", STORE: "[ ]"})
    assert repo.spawn(node_tool("prettier"), "--list-different", ".").stdout == f"{STORE}\n"


def test_added_and_edited_patterns_and_git_settings_stay(project):
    project.stage({".prettierrc": "{}\n"})
    init(project)
    mine = f"/{INDEX} merge=total-recall linguist-generated -diff\n*.png binary\n"
    attributes = changed(project.read(".gitattributes"), mine.split(" -diff")[0] + "\n", mine)
    ignored = changed(project.read(".prettierignore"), BEGIN, f"{BEGIN}dist\n")
    project.stage({".gitattributes": attributes, ".prettierignore": ignored})
    project.git("config", "merge.total-recall.name", "Mine")
    assert "part of .gitattributes" in init(project, "--undo")
    assert (project.read(".gitattributes"), project.read(".prettierignore")) == (mine, "dist\n")
    assert project.git("config", "--get-regexp", "total-recall").stdout == "merge.total-recall.name Mine\n"


@pytest.mark.parametrize("old_hook", [False, True])
def test_lines_added_to_our_own_hook_go_on_running(project, old_hook):
    if old_hook:
        script(project, HOOK, "#!/bin/sh\necho old\n")
    init(project)
    script(project, HOOK, project.read(HOOK) + "echo mine\n")
    init(project, "--undo")
    assert "$tool" not in project.read(HOOK)
    assert project.commit(None, "--allow-empty").stderr == "old\n" * old_hook + "mine\n"


@pytest.mark.parametrize(
    ("path", "content", "left", "status"),
    [
        (CONFIG, "readers: [\n", [CONFIG], 0),
        (STORE, "{", [INDEX, STORE], 0),
        (BASELINE, "\0", [], 0),
        ("lefthook.yml", "total-recall: [\n", ["lefthook.yml"], 2),
        ("lefthook.toml", "total-recall = \n", ["lefthook.toml"], 2),
    ],
)
def test_a_broken_file_does_not_stop_the_rest(project, path, content, left, status):
    init(project)
    project.stage({path: content})
    assert project.run("init", "--undo").returncode == status
    assert set(project.git("ls-files").stdout.split()) == {DB, "main.py", *left}
    assert not any((project.root / gone).exists() for gone in (HOOK, RULE, ".gitattributes"))


@pytest.mark.parametrize(
    ("path", "old", "new"),
    [
        ("prek.toml", END, PREK + END),
        ("prek.toml", "true", "true  # Why."),
        (".pre-commit-config.yaml", "true", "true  # Why."),
    ],
)
def test_a_new_source_is_refused_if_it_would_cost_a_persons_lines(path, old, new):
    text = changed(add_hook(path, ""), old, new)
    with pytest.raises(UneditableError):
        pre_commit.add(path, text, pre_commit.HookSource("url", "1"))


def test_a_new_source_replaces_the_entry_in_toml():
    edited = pre_commit.add("prek.toml", add_hook("prek.toml", PREK), pre_commit.HookSource("url", "1"))
    assert [repo["repo"] for repo in tomllib.loads(edited)["repos"]] == ["meta", "url"]
