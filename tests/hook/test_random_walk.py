"""Whatever git has done, one `seed` gives the bytes of a store built from nothing."""

import os
import random
from pathlib import Path

import pytest

from tests.hook.support import ROT13, append, codes, committed, head, use_driver, use_filter
from tests.support import ACCESSIBILITY, INDEX, LOGGING, MIGRATIONS, STORE, Sandbox

WALKS = int(os.environ.get("RANDOM_WALKS", "2"))
HOOK = '#!/bin/sh\ncd "${FROM:-.}" && pwd > "$HOME/hook-ran-in" && exec total-recall hook\n'
FILTERS = [("sed s/case/@CASE@/", "sed s/@CASE@/case/"), (ROT13, ROT13)]
MOVES = (
    "add",
    "edit",
    "amend",
    "partial_stage",
    "rename",
    "delete",
    "branch",
    "merge",
    "rebase",
    "from_subfolder",
    "in_worktree",
    "abort",
    "filtered",
    "merge_rename",
)


class Walk:
    """Each move returns whether it came about."""

    def __init__(self, repo, seed):
        self.repo, self.random = repo, random.Random(seed)

    def ask(self, *arguments):
        return self.repo.git(*arguments).stdout.strip()

    def rule(self):
        return self.random.choice(self.ask("ls-files", "*.md").split())

    def fresh_path(self, folders=(".claude/rules", "docs"), suffix=".md"):
        path = f"{self.random.choice(folders)}/{self.random.getrandbits(24):x}{suffix}"
        (self.repo.root / path).parent.mkdir(exist_ok=True)
        return path

    def new_path(self, old, *folders):
        """`git mv` would not convert the blob, so a filtered file stays one."""
        return self.fresh_path(folders, ".f.md" if old.endswith(".f.md") else ".md")

    def grow(self, path, text=None):
        self.repo.write(
            {path: f"{text or self.repo.read(path)}- Check case {self.random.getrandbits(24)} too.\n"}
        )
        self.repo.run("lint", path)  # Fills the cache, which spares each hook loading the model.
        return path

    def commit(self, *flags, hooked=False, **options):
        before = head(self.repo)
        skip = ["--no-verify"] if not hooked and self.random.random() < 0.3 else []
        self.repo.commit(None, *flags, *skip, **options)
        return head(self.repo) != before

    def is_current(self, path):
        report = self.repo.report("check")
        return not any(
            f["path"] in (path, INDEX) and f["code"] != "duplicate-trigger" for f in report["findings"]
        )

    def add(self, path=None, **options):
        text = self.random.choice([ACCESSIBILITY, LOGGING, MIGRATIONS])
        self.repo.git("add", self.grow(path or self.fresh_path(), text))
        return self.commit(**options)

    def edit(self, *flags, path=None, **options):
        path = self.grow(path or self.rule())
        return self.commit(*flags or self.random.choice([["-a"], [path]]), **options)

    def amend(self):
        parent = self.ask("rev-parse", "HEAD~")
        return self.edit("-a", "--amend") and self.ask("rev-parse", "HEAD~") == parent

    def partial_stage(self):
        path = self.grow(self.rule())
        self.repo.git("add", path)
        append(self.repo, path, "- Not yet.\n")
        partial = self.commit() and self.repo.status() == f" M {path}\n"
        self.repo.git("restore", path)
        return partial

    def rename(self):
        old = self.rule()
        self.repo.git("mv", old, self.new_path(old, ".claude/rules", "docs", "notes"))
        return self.commit()

    def delete(self):
        self.repo.git("rm", "-q", self.rule())
        return self.add()

    def branch(self):
        other = self.other_branch()
        self.repo.git("switch", "-q", other)
        return self.other_branch() != other

    def other_branch(self):
        return "side" if self.ask("branch", "--show-current") == "main" else "main"

    def diverge(self):
        for _ in range(2):
            if self.ask("rev-list", "--no-merges", "--count", f"{self.other_branch()}..") == "0":
                self.add()
            self.branch()

    def merge(self):
        self.diverge()
        self.combine("merge", self.other_branch())
        return len(self.ask("log", "-1", "--format=%P").split()) == 2

    def rebase(self):
        self.diverge()
        self.combine("rebase", self.other_branch())
        return self.ask("merge-base", "HEAD", self.other_branch()) == self.ask(
            "rev-parse", self.other_branch()
        )

    def combine(self, operation, other):
        done = self.repo.git(operation, other, check=False)
        while done.returncode:
            assert self.ask("ls-files", "--unmerged"), done.stdout + done.stderr
            if operation == "rebase":  # No hook will run.
                assert self.repo.run("index").returncode == 0
            self.repo.git("add", ".")  # Markers and all: the hook resolves its own files.
            done = self.repo.git(operation, "--continue", check=False)

    def from_subfolder(self):
        path = self.fresh_path()
        self.add(path, hooked=True, env={"FROM": ".claude"})
        assert self.is_current(path)
        return (Path.home() / "hook-ran-in").read_text() == f"{self.repo.root}/.claude\n"

    def in_worktree(self):
        main, linked = self.repo, self.repo.root.with_name("linked")
        main.git("worktree", "add", "-q", "--detach", str(linked))
        self.repo = Sandbox(linked)
        happened, commit = self.from_subfolder(), self.ask("rev-parse", "HEAD")
        self.repo = main
        main.git("worktree", "remove", str(linked))  # Refused unless it is clean.
        main.git("merge", "--ff-only", commit)
        return happened

    def abort(self):
        path = self.fresh_path()
        self.repo.git("add", self.grow(path, LOGGING))
        how = self.random.choice([[], ["-a"], [path]])
        aborted = (
            self.repo.git("commit", "-m", "", *how, check=False).returncode and STORE in self.repo.status()
        )
        self.edit(path=path, hooked=True)
        assert self.is_current(path)
        return aborted

    def filtered(self):
        path = self.fresh_path(suffix=".f.md")
        self.add(path, hooked=True)
        assert self.is_current(path)
        return self.repo.git("show", f"HEAD:{path}").stdout != self.repo.read(path)

    def merge_rename(self):
        old, here = self.fresh_path(), self.ask("branch", "--show-current")
        self.add(old, hooked=True)
        self.repo.git("switch", "-qC", "renaming")
        new = self.new_path(old, ".claude/rules", "docs")
        self.repo.git("mv", old, new)
        self.commit(hooked=True)
        self.repo.git("switch", "-q", here)
        self.edit(path=old, hooked=True)
        edited = self.repo.read(old)
        self.combine(self.random.choice(["merge", "rebase", "cherry-pick"]), "renaming")
        assert self.is_current(new)
        assert old not in committed(self.repo)["triggers"]
        return self.repo.read(new) == edited


@pytest.mark.parametrize("seed", range(WALKS))
def test_random_walk(ruled, seed):
    ruled.commit({".total-recall.yaml": "thresholds: {warn: 0, fail: 0}\n"}, "--no-verify")
    ruled.write({".git/hooks/pre-commit": HOOK})
    walk = Walk(ruled, seed)
    use_filter(ruled, *walk.random.choice(FILTERS), pattern="*.f.md")
    if seed % 2:
        use_driver(ruled)
    ruled.git("branch", "side")
    for move in walk.random.sample(MOVES, len(MOVES)):
        assert getattr(walk, move)(), move
        assert ruled.status() == "", move
        assert not seed % 2 or "outdated-index" not in codes(ruled), (
            move
        )  # A merge as text cannot promise it.

    assert ruled.run("seed").returncode == 0
    walked = {path: ruled.read(path) for path in (STORE, INDEX)}
    for path in walked:
        (ruled.root / path).unlink()
    ruled.run("seed")
    assert {path: ruled.read(path) for path in walked} == walked
