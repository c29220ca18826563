"""The `dead-reference` check: a file names a path, link, anchor, import or script that is gone."""
