"""These names have moved to `statements`."""

from total_recall_hook.markdown.statements import VERSION, Statement

__all__ = ["VERSION", "Statement"]
