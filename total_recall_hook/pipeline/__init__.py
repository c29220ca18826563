"""Load, score, check, report and stage. `commit` does it for the hook, and `lint` for `lint` and `check`."""
