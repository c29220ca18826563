"""Rules whose readings by the loopback API are known."""

import signal
import subprocess

from tests.support import STORE

RULE = ".claude/rules/rule.md"
CONFIG = ".total-recall.yaml"
SCATTERED = ["red apple", "blue river", "green hill", "black stone", "white cloud"]


def rule(title="Queue retries"):
    return f"# {title}\n\nKeep each step small and say why it is there.\nWrite down what was decided.\n"


TWO_SUBJECTS = rule() + rule("Colour tokens")


def rules(number):
    return {f".claude/rules/r{n}.md": rule(f"Area{n} topic{n}") for n in range(number)}


def entry(repo, reader="haiku", path=RULE):
    return repo.json()["triggers"][path]["models"][reader]


def stored(repo):
    return sorted(repo.json()["triggers"]) if (repo.root / STORE).exists() else []


def scattered(call):
    return call.reading(SCATTERED[call.number % 5])


def interrupt(repo, arguments, ready, how=signal.SIGINT):
    """Run the real command until `ready()` returns, then signal it."""
    with subprocess.Popen(
        [repo.BIN / "total-recall", *arguments],
        cwd=repo.root,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # A background job ignores it.
    ) as process:
        try:
            ready()
            process.send_signal(how)
            _, told = process.communicate(timeout=60)
        finally:
            process.kill()
    return process.returncode, told
