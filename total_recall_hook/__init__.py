"""A git hook and linter that keeps agent rule files true, focused and findable.

The command line and its JSON output are the interface. From Python, `main(["lint", "--format", "json"])`
runs a command and returns its exit status. Names outside `__all__` are internal.
"""

from total_recall_hook.cli import main

__all__ = ["__version__", "main"]
__version__ = "0.3.0"
