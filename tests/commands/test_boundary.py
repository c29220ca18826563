"""Whatever goes wrong, the command ends with one line and a status that is not a finding's."""

import os
import signal
import sys
import threading
from contextlib import suppress
from pathlib import Path

import pytest

from tests.support import Sandbox
from total_recall_hook.crashes import MAX_LOG_BYTES

SCRIPT, MODULE = (Sandbox.BIN / "total-recall",), (sys.executable, "-m", "total_recall_hook")


@pytest.fixture(autouse=True)
def crashes_are_expected(folder):
    folder.may_crash = True


@pytest.fixture
def crash(folder, monkeypatch):
    """Runs a command whose work is `act`, or to raise it."""

    def run(act, *arguments):
        def work(_):
            if isinstance(act, BaseException):
                raise act
            return act() or 0

        arguments = arguments or ("list",)
        monkeypatch.setattr(f"total_recall_hook.commands.{arguments[0].replace('-', '_')}.run", work)
        return folder.run(*arguments)

    return run


def logged(done):
    [line] = done.stderr.splitlines()
    return Path(line.rpartition("traceback in ")[2]).read_text(encoding="utf-8")


@pytest.mark.parametrize("error", [ValueError("a\nb\x1b"), MemoryError(), SystemExit(1), BaseException("x")])
def test_a_crash_is_status_2_and_one_line_that_names_its_log(crash, error):
    done = crash(error)
    assert (done.returncode, done.stdout) == (2, "")
    assert type(error).__name__ in done.stderr
    assert "\x1b" not in done.stderr
    assert "in work\n    raise act" in logged(done)


def test_a_crash_in_a_thread_is_one_too(crash):
    def act():
        thread = threading.Thread(target=lambda: 1 / 0)
        thread.start()
        thread.join()

    done = crash(act)
    assert done.returncode == 2
    assert "ZeroDivisionError" in logged(done)


def test_an_error_in_a_finalizer_is_only_logged(crash):
    class Broken:
        def __del__(self):
            raise LookupError

    done = crash(lambda: Broken() and 0)
    assert (done.returncode, done.stderr) == (0, "")
    assert "LookupError" in (Path.home() / ".cache/total-recall/crash.log").read_text()


def test_the_callers_hooks_are_put_back(crash):
    before = threading.excepthook, sys.unraisablehook, signal.getsignal(signal.SIGINT)
    crash(ValueError())
    assert (threading.excepthook, sys.unraisablehook, signal.getsignal(signal.SIGINT)) == before


def test_the_log_is_bounded_and_keeps_the_latest(crash):
    for number in range(20):
        done = crash(ValueError(f"crash {number}\n" + "long line\n" * 1000))
    assert len(logged(done)) <= MAX_LOG_BYTES
    assert "crash 19\n" in logged(done)
    assert "crash 0\n" not in logged(done)


def test_a_log_that_cannot_be_written_is_no_second_crash(crash):
    (Path.home() / ".cache").write_text("in the way")
    done = crash(ValueError("first"))
    assert done.returncode == 2
    assert done.stderr == "total-recall: Crashed with ValueError: first. No log could be written.\n"


@pytest.mark.parametrize(
    "message",
    ["header b'made-up\\n'", "http://me:made-up@localhost/", "sk-made-up-too", "Bearer made-up-too"],
)
def test_secrets_are_neither_printed_nor_logged(crash, monkeypatch, message):
    if message.startswith("header"):
        monkeypatch.setenv("ANTHROPIC_API_KEY", "made-up\n")
    error = ValueError(message)
    error.__cause__ = KeyError(message)
    done = crash(error)
    assert logged(done).count("[hidden]") == 2
    assert "made-up" not in done.stderr + logged(done)


def test_claude_hook_exits_0_and_logs_no_prompt(crash, folder):
    done = crash(KeyError("my prompt"), "claude-hook")
    assert (done.returncode, done.stdout) == (0, "")
    assert "KeyError" in logged(done)
    assert "my prompt" not in done.stderr + logged(done)
    assert folder.run("claude-hook", "--unknown").returncode == 0


def test_the_merge_driver_fails_so_that_git_marks_the_conflict(crash):
    assert crash(ValueError(), "merge-driver", "a", "b", "c", "d").returncode == 2


def test_ctrl_c_that_a_library_turns_into_another_error_is_still_ctrl_c(crash):
    def act():
        with suppress(KeyboardInterrupt):
            signal.raise_signal(signal.SIGINT)
        raise ImportError("initialization failed")

    before = signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job ignores it.
    try:
        done = crash(act)
    finally:
        signal.signal(signal.SIGINT, before)
    assert (done.returncode, done.stderr) == (130, "total-recall: Interrupted.\n")


@pytest.mark.parametrize(
    ("program", "module", "error", "command", "status"),
    [
        (SCRIPT, "argparse", "KeyboardInterrupt", "list", 130),
        (MODULE, "json", "KeyboardInterrupt", "list", 130),
        (MODULE, "yaml", "ImportError", "list", 2),
        (SCRIPT, "yaml", "ImportError", "claude-hook", 0),
        (SCRIPT, "unicodedata", "ImportError", "unknown", 2),
    ],
)
def test_imports_are_within_the_boundary(folder, program, module, error, command, status):
    folder.write({f"broken/{module}.py": f"raise {error}"})
    done = folder.spawn(*program, command, env={"PYTHONPATH": str(folder.root / "broken")})
    assert (done.returncode, done.stderr.count("\n")) == (status, 1)
    assert done.stderr.startswith("total-recall: ")


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a full device")  # noqa: PTH110
@pytest.mark.parametrize("redirect", ["lint --format json >/dev/full", "unknown 2>/dev/full", "unknown 2>&-"])
def test_output_that_cannot_be_written_is_status_2(cold, folder, redirect):
    done = folder.spawn("sh", "-c", f"total-recall {redirect}")
    assert done.returncode == 2
    assert "Exception" not in done.stderr
