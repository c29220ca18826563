"""Advice about the repository, and from the hook."""

import os
import re
from unittest import mock

import pytest
from filelock import FileLock

from tests.advice.support import CONFIG, RULE, RULED, SEEDED, Case, execute, remove, run, stage, table, typed
from tests.support import GRAB_BAG, LOGGING, STORE
from total_recall_hook.embedding.model import FOLDER_VARIABLE
from total_recall_hook.pipeline import generated_files


def clone(*options):
    """The sandbox becomes a clone of a branch that has left main."""

    def step(box):
        box.git("checkout", "-qb", "topic")
        box.commit({"a.py": ""})
        origin = box.root.rename(box.root.with_name("origin"))
        box.root.mkdir()
        box.git("clone", "-q", *options, origin.as_uri(), ".")

    return step


def lose_the_blob(box):
    blob = box.git("rev-parse", f":{RULE}").stdout.strip()
    remove(f".git/objects/{blob[:2]}/{blob[2:]}")(box)


def restore_the_blob(box, message):
    listing = box.spawn(*message.find("`(git fsck.*?)`").split()).stdout
    path = re.search(message.find(r"object (\w+)") + r" \(:(.+)\)", listing)[1]
    execute(box, message.find("`(git add.*?)`").replace("FILE", path))


def split_it(box, message):
    run(message.find("`(total-recall split [^`]*)`") + " --apply", "git add .")(box)


@pytest.mark.parametrize(
    **table(
        Case("Run `git init`", "check", [remove(".git")], [typed()]),
        Case("which needs none", "check", [remove(".git")], [typed("`(total.*)`")], "lint"),
        Case("is missing. Run", "check", [*SEEDED, remove(".git/index")], [typed()]),
        Case("Found no rule", "seed", [*SEEDED, run("git rm -rq --cached .")], [run("git add .")]),
        Case("lists no files", "baseline", [*SEEDED, run("git rm -rq --cached .")], [run("git add .")]),
        Case("shallow clone", "check --since origin/main", [*SEEDED, clone("--depth=1")], [typed()]),
        Case("no such commit", "check --since origin/main", [*SEEDED, clone("--single-branch")], [typed()]),
        Case("is origin/NAME", "check --since main", [*SEEDED, clone()], [], "check --since origin/main"),
        Case(
            "Name the branch",
            "check --since other",
            [*SEEDED, run("git checkout -q --orphan other", "git commit -qm Other", "git checkout -q main")],
            [],
            "check --since main",
        ),
    )
)
def test_it_works(repo, case):
    case.check(repo)


def committing(_box):
    os.environ["GIT_INDEX_FILE"] = ".git/index"


@pytest.mark.parametrize(
    **table(
        Case("Commit stopped", "hook", [*SEEDED, stage(RULE, GRAB_BAG), committing], [split_it]),
        Case("lost the staged object", "hook", [RULED, lose_the_blob, committing], [restore_the_blob]),
        Case(
            "with no entry",
            "hook",
            [stage("a/b.txt", LOGGING), *SEEDED, stage(CONFIG, "include: [a/b.txt]"), committing],
            [typed()],
            "check --strict",
        ),
        Case("is damaged", "hook", [*SEEDED, stage(STORE, "{"), committing], [typed(COMMIT="HEAD")]),
        Case(
            "`git mv`", "hook", [RULED, stage(STORE, "[]"), committing], [run(f"git mv {STORE} theirs.json")]
        ),
        Case(
            "Correct it or unset it",
            "check",
            [*SEEDED, lambda _: os.environ.update(GIT_INDEX_FILE="gone")],
            [lambda *_: os.environ.pop("GIT_INDEX_FILE")],
        ),
    )
)
def test_it_works_in_a_commit(repo, case):
    with mock.patch.dict(os.environ):
        case.check(repo)


def test_seed_reads_what_the_hook_could_not(repo):
    def without_the_model(_):
        os.environ[FOLDER_VARIABLE] = "gone"

    follow = [lambda *_: os.environ.pop(FOLDER_VARIABLE), typed()]
    with mock.patch.dict(os.environ):
        Case("stays stale", "hook", [RULED, committing, without_the_model], follow, "check --strict").check(
            repo
        )


def test_a_crashing_hook_can_be_skipped(hooked, cold):
    hooked.may_crash = True
    hooked.stage({RULE: LOGGING, "broken/yaml.py": "raise ImportError"})
    broken = {"PYTHONPATH": str(hooked.root / "broken")}
    done = hooked.commit(env=broken, check=False)
    assert done.returncode == 1
    hooked.commit(None, re.search(r"`git commit (\S+)`", done.stderr)[1], env=broken)
    assert RULE not in hooked.status()


@pytest.mark.parametrize("command", ["seed", f"split {RULE} --move 5-9 --apply"])
def test_a_second_writer_can_run_when_the_first_is_done(repo, monkeypatch, command):
    repo.stage({RULE: LOGGING})
    monkeypatch.setattr(generated_files, "_LOCK_SECONDS", 0)
    lock = FileLock(repo.root / ".git/total-recall/lock")
    Case("when it is done", command, [lambda _: lock.acquire()], [lambda *_: lock.release()]).check(repo)
