"""What a check says of itself. Every commit imports this, and each module that makes a `Check`."""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, NamedTuple

from total_recall_hook.checks.view import View
from total_recall_hook.git.changes import Changes

if TYPE_CHECKING:
    from total_recall_hook.checks.finding import Finding


class Check(NamedTuple):
    code: str
    summary: str
    help: str
    """How to put it right."""
    find: Callable[[View], Iterable["Finding"]] | None = None
    """None where the findings come from readers' results, which each command gets in its own way."""
    concerns: Callable[[View, Changes], bool] | None = None
    """Whether a change can have brought a finding about, going by its paths. Without it, any can."""
    acceptable: bool = False
    """Whether the baseline can hold its findings by fingerprint."""
    opt_in: bool = False
    """Whether it fails nothing until the config has a `checks` key, because an earlier release lacked it."""
    in_text: bool = True
    """Whether the repair is to the file itself, so that in generated output it belongs in the source."""
    project_wide: bool = False
    """Whether the fault is several files' together, so that the one it is reported at can change."""
    in_check: bool = True
    """Whether the `check` command runs it, which uses no model and has to stay quick."""
    supersedes: tuple[str, ...] = ()
    """The codes whose finding on the same two places it makes needless, unless that is more severe."""

    def is_due(self, view: View) -> bool:
        """Whether to run `find`."""
        if not (self.find and view.config.ever_runs(self.code)):
            return False
        return view.change is None or self.concerns is None or self.concerns(view, view.change)
