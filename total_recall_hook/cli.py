"""The entry point, and the one boundary at which an error becomes a line and an exit status.

All other imports are made within the boundary, since any of them can fail or meet Ctrl-C.
"""

import sys
from collections.abc import Sequence

COMMANDS = {
    "init": "set a repository up: config, hook, recall rule and first seed",
    "lint": "score files now and gate on the result; needs no set-up",
    "split": "move sections of an unfocused or heavy file to files of their own",
    "check": "gate on the stored results; no model, no network",
    "context": "draw what each agent loads, with tokens and the reason",
    "audit": "have Claude find conflicts, or what a change made untrue",
    "recall": "find the files that bear on a prompt",
    "stats": "show what Claude Code loaded and read, from the opt-in log",
    "list": "show triggers, confidence and staleness",
    "scan": "score files or folders and store the results",
    "seed": "score every file whose entry is missing or stale",
    "index": "rebuild the index, and resolve merge conflicts in the store",
    "forget": "remove entries",
    "baseline": "update the list of accepted findings",
    "compare": "show several models' readings side by side",
    "record": "score and store samples that were taken elsewhere",
    "hook": "what git runs before a commit",
    "merge-driver": "what git runs to merge the generated files",
    "claude-hook": "what the Claude Code plugin runs for automatic recall and its log",
}
_GC_THRESHOLD = 50_000
"""An ordinary commit makes fewer objects than this, so it never runs the garbage collector."""


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command, and return 0 if it found no error, 1 if it found one, or 2 if it could not run."""
    arguments = list(sys.argv[1:] if argv is None else argv)
    command = arguments[0] if arguments and arguments[0] in COMMANDS else ""
    try:
        try:
            if argv is None:
                _reduce_garbage_collection()
            return _run(arguments)
        except KeyboardInterrupt:
            raise
        except BrokenPipeError:  # As in `total-recall list | head`.
            pass
        except BaseException as error:  # A panic in native code is no `Exception`, nor is a library's exit.
            _tell(_describe(error, command))
    except KeyboardInterrupt:
        _tell("Interrupted.")
        return 130
    finally:
        _drop_unwritable_output()
    return 0 if command == "claude-hook" else 2  # On 2, Claude Code would erase the user's prompt.


def _reduce_garbage_collection() -> None:
    """Collect rarely, and not at exit. This is not done to a program that calls `main` with arguments."""
    import atexit
    import gc

    gc.set_threshold(_GC_THRESHOLD)
    atexit.register(gc.freeze)


def _run(arguments: list[str]) -> int:
    from total_recall_hook.thread_errors import reraise_on_exit

    with reraise_on_exit():
        from total_recall_hook.commands.dispatch import dispatch

        if hasattr(sys.stdout, "reconfigure"):
            sys.stdout.reconfigure(errors="backslashreplace")
        status = dispatch(arguments, COMMANDS)
        if sys.stdout:
            sys.stdout.flush()
    return status


def _describe(error: BaseException, command: str) -> str:
    try:
        from total_recall_hook.crashes import report
        from total_recall_hook.errors import RecallError, explain

        if isinstance(error, RecallError):
            return str(error)
        return explain(error) if isinstance(error, OSError) else report(error, command)
    except Exception:
        return f"Crashed with {type(error).__name__}, and could not log it. Reinstall total-recall-hook."


def _tell(line: str) -> None:
    try:
        try:
            from total_recall_hook.terminal import tell

            tell(line)
        except (Exception, KeyboardInterrupt):  # The import that failed may be one that `tell` needs.
            sys.stderr.write(f"total-recall: {ascii(line)[1:-1]}\n")
    except (Exception, KeyboardInterrupt):
        pass  # Only the exit status can report the failure now.


def _drop_unwritable_output() -> None:
    """Discard output that cannot be written, or Python would retry on exit and end with status 120."""
    for stream in filter(None, (sys.__stdout__, sys.__stderr__)):
        try:
            if not stream.closed:
                stream.flush()
        except OSError:
            import os

            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
