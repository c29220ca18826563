"""Load, score, check, report and stage. `commit` does it for the hook, `lint` for `lint` and `check`."""
