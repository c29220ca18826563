"""The `dead-scope` check: a rule's scope matches no file, so it never loads."""
