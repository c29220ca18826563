"""Every check, by its code. The config's names, `--help` and SARIF's rules all come from here."""

from total_recall_hook.checks import (
    codes,
    conflict,
    dead_reference,
    dead_scope,
    left_behind,
    misloaded,
    over_budget,
    repeat,
)
from total_recall_hook.checks.focus import codes as focus

CHECKS = {
    check.code: check
    for check in (
        *focus.CHECKS,
        *codes.CHECKS,
        dead_reference.CHECK,
        dead_scope.CHECK,
        misloaded.CHECK,
        over_budget.CHECK,
        repeat.CHECK,
        conflict.CHECK,
        left_behind.CHECK,
    )
}
