"""Whenever a run dies, each file is whole, and the next run recovers alone."""

import itertools
import sys

import pytest

from tests.hook.support import DB, EDITED, NEW, assert_settled
from tests.support import ACCESSIBILITY, INDEX, LOGGING, MIGRATIONS, STORE

# Runs a command, and dies as by `kill -9` just before the Nth step that can change a file or git's index.
DIE_AT = """
import os, signal, sys
from total_recall_hook import main
left = int(os.environ.get("STEP", -1))
def watch(event, args):
    global left
    if event == "os.rename" or (event == "subprocess.Popen" and "update-index" in args[1]):
        if left == 0:
            os.kill(os.getpid(), signal.SIGKILL)
        left -= 1
sys.addaudithook(watch)
sys.exit(main())
"""


def outputs(repo):
    return [repo.json(STORE), repo.json(INDEX)]


def test_a_hook_killed_at_any_step_recovers_even_if_the_commit_changes(ruled):
    ruled.write({".git/die.py": DIE_AT})
    ruled.write({".git/hooks/pre-commit": f'#!/bin/sh\nexec "{sys.executable}" .git/die.py hook\n'})
    old = outputs(ruled)
    for step in itertools.count():
        ruled.git("mv", DB, NEW)
        if ruled.commit(env={"STEP": str(step)}, check=False).returncode == 0:
            break
        for now, before in zip(outputs(ruled), old, strict=True):
            assert now == before or (NEW in str(now) and DB not in str(now))
        ruled.git("mv", NEW, ".claude/rules/other.md")
        ruled.commit()
        assert_settled(ruled)
        ruled.git("reset", "-q", "--hard", "HEAD~")
    assert step >= 4


@pytest.mark.parametrize("step", [0, 1])
def test_a_seed_killed_while_writing_recovers(ruled, step):
    ruled.stage({NEW: ACCESSIBILITY})
    assert ruled.spawn(sys.executable, "-c", DIE_AT, "seed", env={"STEP": str(step)}).returncode == -9
    assert all(outputs(ruled))
    ruled.run("seed")
    ruled.commit(None, "-a")
    assert_settled(ruled)


def test_a_long_seed_keeps_what_it_has_finished(repo):
    repo.stage({f"rules/{number}.md": f"{LOGGING}- Log {number} times.\n" for number in range(6)})
    eager = "from total_recall_hook.pipeline import saving\n"
    eager += "saving._MIN_SAVE_INTERVAL = saving._SCORING_TO_SAVING_RATIO = 0"
    assert repo.spawn(sys.executable, "-c", eager + DIE_AT, "seed", env={"STEP": "4"}).returncode == -9
    assert len(repo.json()["triggers"]) == 2
    assert "Scored 4 of 6" in repo.run("seed").stdout


@pytest.mark.parametrize("command", ["total-recall seed", "git commit -m Change"])
def test_a_full_disk_leaves_the_old_files(cold, ruled, command):
    ruled.stage({DB: EDITED, "rules/copy.md": MIGRATIONS.replace("Postgres", "MySQL")})
    old = outputs(ruled)
    done = ruled.spawn("sh", "-c", f"ulimit -f 3; {command}")  # No file may grow past 1,536 bytes.
    assert done.returncode != 0
    assert "Could not write" in done.stderr
    assert "Traceback" not in done.stderr
    assert outputs(ruled) == old
    ruled.commit()
    assert ruled.status() == ""
