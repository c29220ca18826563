"""A piece of advice as a case: what provokes it, and how a reader of the message would follow it."""

import re
import shlex
import shutil
from collections.abc import Callable
from dataclasses import dataclass

from tests.support import MIGRATIONS

RULE = ".claude/rules/migrations.md"
CONFIG = ".total-recall.yaml"


@dataclass
class Case:
    says: str
    command: str
    given: list[Callable]
    """Steps that take the sandbox."""
    follow: list[Callable]
    """Steps that take the sandbox and the message."""
    then: str | None = None
    """What to run afterwards, if not `command` again."""
    cwd: str = "."
    stdin: tuple[str, str] = ("", "")
    """Before and after."""

    def check(self, box):
        for step in self.given:
            step(box)
        (box.root / self.cwd).mkdir(exist_ok=True)
        before = box.run(*shlex.split(self.command), cwd=self.cwd, stdin=self.stdin[0])
        message = before.stdout + before.stderr
        assert self.says in message, message
        for step in self.follow:
            step(box, Message(message[message.rfind("\n", 0, message.index(self.says)) + 1 :], self.cwd))
        after = box.run(*shlex.split(self.then or self.command), cwd=self.cwd, stdin=self.stdin[1])
        message = after.stdout + after.stderr
        assert after.returncode == 0 and self.says not in message, message


@dataclass
class Message:
    text: str
    cwd: str

    def find(self, pattern):
        found = re.search(pattern, self.text)
        assert found, self.text
        return found[1]


def table(*cases):
    return {"argnames": "case", "argvalues": cases, "ids": [f"{c.command}: {c.says}" for c in cases]}


def execute(box, command, cwd="."):
    program, *arguments = shlex.split(command)
    done = (
        box.run(*arguments, cwd=cwd) if program == "total-recall" else box.spawn(program, *arguments, cwd=cwd)
    )
    assert done.returncode == 0, done.stdout + done.stderr


def run(*commands):
    return lambda box, _=None: [execute(box, command) for command in commands]


def write(path, content):
    return lambda box, _=None: box.write({path: content})


def stage(path, content):
    return lambda box, _=None: box.stage({path: content})


def remove(path):
    def step(box, _=None):
        found = box.root / path
        shutil.rmtree(found) if found.is_dir() and not found.is_symlink() else found.unlink()

    return step


def typed(pattern=r"(?:`|run: )((?:git|total-recall) [^`\n]+)", **blanks):
    """Run the message's command, in the folder where the user is."""

    def step(box, message):
        command = message.find(pattern)
        for blank, value in blanks.items():
            command = command.replace(blank, value)
        execute(box, command, message.cwd)

    return step


def move_away(box, message):
    (box.root / message.find(r"total-recall: (\S+)")).rename(box.root.parent / "moved")


def exclude(box, message):
    path = message.find(r"(\S+\.md)")
    box.write({CONFIG: f"exclude: [{path}]\n"})


RULED = stage(RULE, MIGRATIONS)
SEEDED = [RULED, run("total-recall seed", "git add -A", "git commit -qm Seed")]
