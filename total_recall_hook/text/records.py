"""Recognise changelogs and other records of the past, which are right to keep old names and values.

Every commit may import this module, so its patterns are strings, which are compiled only when they are used.
"""

import re

_CHANGELOGS = {"changelog", "changelogs", "changes", "history", "release-notes", "release_notes"}
_RECORD_FILE = (
    r"(?:^|/)(?:(?:(?i:change-?log|release[-_]notes)|CHANGES|HISTORY)\.\w+|(?i:adrs?/(?:adr-)?)\d[^/]*)$"
)
_RECORD_HEADING = (
    # A heading such as "Updating the changelog" stands above instructions.
    r"(?i)^(?!\W*+(?:how to|when|[a-z]{3,}(?<!break)ing)\b).*\b(?:change ?log|release notes|what's new"
    r"|(?:recent|latest|breaking) (?:changes|updates|work)"
    r"|(?:version|revision|change|update|migration|decision|session) (?:history|log))\b"
    r"|^\W*+(?:history|v?\d++\.\d++\.\d++)\W*+$|\b\d{4}-\d\d-\d\d\b|変更履歴|更新履歴|更新日志|변경 이력"
)


def is_changelog(path: str) -> bool:
    """Return whether a page of documentation is named like a changelog."""
    name = path.lower().rpartition("/")[2]
    return name.split(".")[0] in _CHANGELOGS or name.startswith("changelog")


def is_record_file(path: str) -> bool:
    """Return whether an instruction file is a changelog or a numbered decision record.

    This is stricter than `is_changelog`, since `changelog.instructions.md` or `history.md` is a rule.
    """
    return bool(re.search(_RECORD_FILE, path))


def is_record_heading(heading: str) -> bool:
    """Return whether a heading, or the lead-in to a list, introduces a record of the past."""
    return bool(re.search(_RECORD_HEADING, heading))
