"""The `repeat` check: the same instructions are in one context twice."""
