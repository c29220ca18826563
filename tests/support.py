"""Real folders and git repositories for the tests, and rules to put in them."""

import contextlib
import io
import json
import os
import subprocess
import sys
from pathlib import Path
from unittest import mock

from total_recall_hook import main

PROJECT = Path(__file__).parent.parent
STORE = ".claude/triggers.json"
INDEX = ".claude/recall-index.json"


def example(name):
    return (PROJECT / "docs" / "examples" / f"{name}.md").read_text(encoding="utf-8")


MIGRATIONS = example("migrations")
LOGGING = example("logging")
ACCESSIBILITY = example("accessibility")
GRAB_BAG = example("misc")


class Sandbox:
    BIN = Path(sys.executable).parent
    may_crash = False
    """Otherwise a crash fails the test, which could take its status of 2 for a clean refusal."""

    def __init__(self, root):
        self.root = root

    def write(self, files):
        for path, content in files.items():
            (self.root / path).parent.mkdir(parents=True, exist_ok=True)
            (self.root / path).write_bytes(content.encode() if isinstance(content, str) else content)

    def read(self, path):
        return (self.root / path).read_bytes().decode()

    def json(self, path=STORE):
        return json.loads(self.read(path))

    def spawn(self, *command, cwd=".", env=None, stdin=""):
        done = subprocess.run(
            command,
            cwd=self.root / cwd,
            env=os.environ | (env or {}),
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            errors="surrogateescape",
            timeout=300,
        )
        return self._uncrashed(done)

    def git(self, *arguments, check=True, **options):
        done = self.spawn("git", *arguments, **options)
        assert done.returncode == 0 or not check, done.stdout + done.stderr
        return done

    def stage(self, files):
        self.write(files)
        self.git("--literal-pathspecs", "add", "--", *files)

    def commit(self, files=None, *arguments, **options):
        if files:
            self.stage(files)
        return self.git("commit", "-q", "-m", "Change", *arguments, **options)

    def status(self):
        return self.git("status", "--porcelain").stdout

    def install_hook(self):
        self.write({".git/hooks/pre-commit": "#!/bin/sh\nexec total-recall hook\n"})
        (self.root / ".git/hooks/pre-commit").chmod(0o755)

    def run(self, *arguments, cwd=".", stdin=""):
        """`total-recall`, in this process for speed. Use `spawn` and `cold` where the process matters."""
        out, err = io.StringIO(), io.StringIO()
        with (
            contextlib.chdir(self.root / cwd),
            contextlib.redirect_stdout(out),
            contextlib.redirect_stderr(err),
            mock.patch("sys.stdin", io.TextIOWrapper(io.BytesIO(stdin.encode()), encoding="utf-8")),
        ):
            status = main(arguments)
        return self._uncrashed(subprocess.CompletedProcess(arguments, status, out.getvalue(), err.getvalue()))

    def _uncrashed(self, done):
        if not self.may_crash and "total-recall: Crashed with" in done.stdout + done.stderr:
            log = Path.home() / ".cache/total-recall/crash.log"
            raise AssertionError(log.read_text() if log.exists() else done.stdout + done.stderr)
        return done

    def report(self, *arguments, **options):
        done = self.run(*arguments, "--format", "json", **options)
        assert done.stdout, done.stderr
        return json.loads(done.stdout)
