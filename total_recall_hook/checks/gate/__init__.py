"""Turn the readers' results into a verdict on each file. Start at `gate`."""
