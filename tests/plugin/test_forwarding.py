"""Which events start the command at all, under each shell that may be `sh`."""

import os
import shutil

import pytest

from tests.plugin.support import CONFIG, ask, compact, load, read
from tests.support import STORE
from total_recall_hook.config.parsing import parse_config


@pytest.fixture(params=["dash", "bash"])
def starts(request, folder, tmp_path, monkeypatch):
    """Counts the starts of a stand-in for `total-recall`."""
    if not (shell := shutil.which(request.param)):
        pytest.skip(f"needs {request.param}")
    folder.write({"../bin/total-recall": '#!/bin/sh\ncat >/dev/null\necho >>"$0.starts"\n'})
    folder.write({"../bin/total-recall.starts": ""})
    (tmp_path / "bin/total-recall").chmod(0o755)
    (tmp_path / "bin/sh").symlink_to(shell)
    monkeypatch.setenv("PATH", f"{tmp_path / 'bin'}{os.pathsep}{os.environ['PATH']}")
    return lambda: len(folder.read("../bin/total-recall.starts"))


def test_nothing_starts_while_it_is_off(folder, starts):
    folder.write({"a.md": "text\n" * 100_000})
    off = ("checks: {}\n", "# recall: {auto: true}\n", "recall: {auto: false, log: 'No', budget: 200}\n")
    for config in (None, *off, "recall:\n  auto: off\n"):
        if config:
            folder.write({CONFIG: config})
        ask(folder)
        load(folder, "a.md")
        read(folder, "a.md")
        compact(folder)
    assert starts() == 0


def test_every_way_of_turning_it_on_starts_it_from_any_folder(folder, starts):
    folder.write({f"a b/c/{CONFIG}": "store: true\n"})
    configs = [
        "recall: {auto: true}",
        "\ufeffRECALL:\r\n  Auto : YES\r\n",
        '{"include": ["#a"], "recall": {"log":"on"}}',
        "recall:\n  log:\n    true\n",
        "store: &yes true\nrecall:\n  auto: *yes # on\n",
        "recall: {auto: false, holdout: .2}",
    ]
    for number, config in enumerate(configs, 1):
        settings = parse_config(config.encode()).recall
        assert settings.auto or settings.log
        folder.write({CONFIG: config})
        ask(folder, cwd=str(folder.root / "a b/c"))
        assert starts() == number, config


def test_a_read_starts_it_only_for_markdown_or_a_stored_file(folder, starts):
    rules = ["it's $(touch ran).MD", 'a "b".md', "a.mdc", ".cursorrules", "handbook/größe.txt"]
    folder.write(dict.fromkeys(rules, "text") | {STORE: '{".cursorrules": {}, "handbook/größe.txt": {}}'})
    folder.write({CONFIG: "recall: {log: true}", "md/main.py": 'event = {"file_path": "a.md"}', "-e": ""})
    read(folder, "md/main.py")
    read(folder, "-e")
    assert starts() == 0
    for number, path in enumerate(rules, 1):
        read(folder, path)
        assert starts() == number, path
    assert not (folder.root / "ran").exists()


def test_the_loads_of_a_launch_start_it_only_for_the_log(folder, starts):
    for key, expected in (("auto", 0), ("log", 1)):
        folder.write({CONFIG: f"recall: {{{key}: true}}"})
        load(folder, "CLAUDE.md", "session_start")
        assert starts() == expected
