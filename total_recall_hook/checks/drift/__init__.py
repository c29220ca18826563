"""`dead-name` and `stale-value`: a line was true of the code once, and git shows that it is no longer."""
