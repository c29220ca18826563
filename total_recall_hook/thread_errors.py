"""Catch the errors that a `try` on the main thread would miss, or would get as another type."""

import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager


@contextmanager
def reraise_on_exit() -> Iterator[None]:
    """Raise, on leaving the block, any error that killed a thread. After Ctrl-C, raise KeyboardInterrupt."""
    fatal: list[BaseException] = []
    interrupted = False

    def on_interrupt(*_: object) -> None:
        nonlocal interrupted
        interrupted = True
        raise KeyboardInterrupt

    def on_thread_error(failure: threading.ExceptHookArgs) -> None:
        if failure.exc_value and not isinstance(failure.exc_value, SystemExit):
            fatal.append(failure.exc_value)

    def on_finalizer_error(failure: "sys.UnraisableHookArgs") -> None:
        """Only log the error, since it spoils no result."""
        if failure.exc_value and not interrupted:
            from total_recall_hook.crashes import log

            log(failure.exc_value, "finalizer", with_message=False)

    with ExitStack() as restore:  # `main` may be called by a program with hooks of its own.
        restore.callback(setattr, threading, "excepthook", threading.excepthook)
        restore.callback(setattr, sys, "unraisablehook", sys.unraisablehook)
        threading.excepthook, sys.unraisablehook = on_thread_error, on_finalizer_error
        on_main_thread = threading.current_thread() is threading.main_thread()
        if on_main_thread and signal.getsignal(signal.SIGINT) is signal.default_int_handler:
            restore.callback(signal.signal, signal.SIGINT, signal.signal(signal.SIGINT, on_interrupt))
        try:
            yield
        except Exception:
            if interrupted:  # A native module that is loading turns it into an ImportError.
                raise KeyboardInterrupt from None
            raise
    if fatal:
        raise fatal[0]
