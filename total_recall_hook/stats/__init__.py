"""Figures from the log of real use: what Claude Code loaded, and what came of recall's offers."""
