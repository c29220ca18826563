"""The codes of `duplicate_trigger.py`, `unreadable.py` and `store_state.py`, which most commits skip."""

from total_recall_hook.checks.check import Check

SEED = "Run `total-recall seed`."
INDEX = "Run `total-recall index`."

DUPLICATE_TRIGGER = Check(
    "duplicate-trigger",
    "Two files have triggers that cannot be told apart",
    "Merge the files, or say in their titles, or any `trigger_phrase`, how they differ.",
    acceptable=True,
)
CHECKS = (
    DUPLICATE_TRIGGER,
    Check(
        "unreadable",
        "The file is not readable text, or is past a limit",
        "Save it as UTF-8, or shorten it.",
    ),
    Check("stale", "The file has changed since its entry was made", SEED, in_text=False),
    Check("missing", "The file has no entry", SEED, in_text=False),
    Check("orphan", "The entry's file is gone or excluded", SEED, in_text=False),
    Check("outdated-index", "The index does not match the store", INDEX, in_text=False),
)
