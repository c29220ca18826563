"""A file's text, and its parsed Markdown."""
