"""The `misloaded` check: an agent skips a file, cuts it short, or loads it at the wrong time."""
