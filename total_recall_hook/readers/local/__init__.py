"""The `local` reader, which needs no key."""

import total_recall_hook.embedding  # noqa: F401  It limits the threads of NumPy, so it must come first.
