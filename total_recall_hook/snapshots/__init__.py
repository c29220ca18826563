"""A project's files as they are on disk, in git's index or in a commit."""
