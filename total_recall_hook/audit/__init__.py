"""Find conflicts by asking Claude five times, verifying each quote, and counting votes. Start at `run`."""
