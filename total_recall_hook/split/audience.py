"""A split must neither take text from the team nor publish text that git keeps private."""

from collections.abc import Iterator, Sequence

from total_recall_hook.documents.document import Document
from total_recall_hook.documents.privacy import encrypted
from total_recall_hook.documents.tree import Tree
from total_recall_hook.documents.words import words
from total_recall_hook.files import lineage
from total_recall_hook.git import filters
from total_recall_hook.git.repo import Repo
from total_recall_hook.split.compose import Target


def changes_of_audience(tree: Tree, original: Document, targets: Sequence[Target]) -> Iterator[str]:
    """Yield each way in which the split would change who can read the text once it is committed."""
    if (repo := tree.repo) is None:
        return
    paths = [original.path, *(target.move.path for target in targets)]
    for path in paths:
        if reason := _why_not_committed(repo, path):
            yield f"Git would not commit a change to {path}, since {reason}"
    ignored = repo.ignored(paths)
    if ignored and (shared := [path for path in paths if path not in ignored]):
        yield (
            f"Git ignores {min(ignored)} but not {shared[0]}, so the split would change who gets the text. "
            "Have git ignore both or neither."
        )
    drivers = filters.drivers(repo, paths)
    for target in targets if drivers else ():
        path, own = target.move.path, drivers.get(original.path)
        if _is_hidden_by_filter(tree, original, target):
            if drivers.get(path) != own or not target.move.is_named_by_user:
                yield (
                    f"Git's filter `{own}` hides text of {original.path}, which a part or its name would "
                    "publish. Use `--move` with `--to` a file that has the same filter."
                )
        elif drivers.get(path) != own and encrypted(tree, [path]):
            yield f"Git encrypts {path}, so those with no key would lose the text. Choose another file."


def _why_not_committed(repo: Repo, path: str) -> str | None:
    for folder in list(lineage(path))[:-1]:
        if folder in repo.entries.submodules or (repo.root / folder / ".git").exists():
            return f"{folder} is a repository of its own. Choose a file outside it."
    if path in repo.entries:
        entry = repo.entries[path]
        if (entry.sparse or not entry.watched) and (repo.root / path).exists():
            return "it is in conflict, or marked assume-unchanged or skip-worktree. Clear that first."
    elif _is_outside_sparse_checkout(repo, path):
        return "it is outside the sparse checkout. Add its folder with `git sparse-checkout add`."
    return None


def _is_outside_sparse_checkout(repo: Repo, path: str) -> bool:
    from pathspec import PathSpec

    patterns = repo.git_dir / "info/sparse-checkout"
    if not (patterns.exists() and repo.ask("config", "--bool", "core.sparseCheckout") == "true"):
        return False
    lines = patterns.read_text(encoding="utf-8", errors="surrogateescape").splitlines()
    return not PathSpec.from_lines("gitignore", lines).match_file(path)


def _is_hidden_by_filter(tree: Tree, original: Document, target: Target) -> bool:
    """Return whether git stores the file as a cipher, or without some words of the lines that would move."""
    forms = tree.read_forms([original.path])[original.path]
    if encrypted(tree, [original.path]):
        return True
    if forms.is_lfs or not (forms.driver and isinstance(forms.stored, bytes)):
        return False
    stored = set(words(forms.stored.decode(errors="replace")))
    return not all(stored.issuperset(words(original.lines[line - 1])) for line in target.move.lines)
