"""A split must neither take text from the team nor publish text that git keeps private."""

from collections.abc import Iterator, Sequence

from total_recall_hook.git import filters
from total_recall_hook.snapshots.privacy import change_of_audience, encrypted
from total_recall_hook.snapshots.tree import Tree
from total_recall_hook.split.compose import Draft, Target
from total_recall_hook.text.words import words


def changes_of_audience(tree: Tree, targets: Sequence[Target], drafts: Sequence[Draft]) -> Iterator[str]:
    """Yield each way in which the split would change who can read the text. The original's draft is first."""
    original = drafts[0].path
    drivers = filters.drivers(tree.repo, [draft.path for draft in drafts]) if tree.repo else {}
    is_encrypted, hidden = bool(encrypted(tree, [original])), _redacted_words(tree, original)
    for target, draft in zip(targets, drafts[1:], strict=True):
        is_covered = drivers.get(draft.path) == drivers.get(original)
        in_name = not target.move.is_named_by_user and (is_encrypted or hidden & set(words(draft.path)))
        in_text = not is_covered and (is_encrypted or hidden.intersection(words(draft.content.decode())))
        if in_name or in_text:
            yield (
                f"Git's filter `{drivers[original]}` hides text of {original}, which a part or its name "
                "would publish. Use `--move` with `--to` a file that has the same filter."
            )
        elif reason := change_of_audience(tree, original, draft.path):
            yield reason


def _redacted_words(tree: Tree, path: str) -> set[str]:
    """Return the words that the file has on disk, and that its filter keeps out of git."""
    forms = tree.read_forms([path])[path]
    if forms.is_lfs or not forms.driver:
        return set()
    if not (isinstance(forms.stored, bytes) and isinstance(forms.working, bytes)):
        return set()
    working, stored = (set(words(form.decode(errors="replace"))) for form in (forms.working, forms.stored))
    return working - stored
