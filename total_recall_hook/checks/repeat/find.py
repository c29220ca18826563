"""Find the repeats in a project, or those around a commit, and tell which of them a change caused."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, compress, pairwise

from total_recall_hook.agents.inventory import by_import_style
from total_recall_hook.agents.kinds import is_instruction, may_have_kind
from total_recall_hook.checks.finding import Finding
from total_recall_hook.checks.repeat.files import ComparedFile, best_cosines, term_vectors, words
from total_recall_hook.checks.repeat.matching import FEWEST_STATEMENTS, Excerpt, Repeat
from total_recall_hook.checks.repeat.report import grouped, to_finding
from total_recall_hook.checks.repeat.search import search, widest_first
from total_recall_hook.checks.view import View
from total_recall_hook.markdown.document import Document
from total_recall_hook.terminal import count, tell

_CHARACTERS_IN_HOOK = 200_000
"""How much text the hook compares. With an empty cache, the model takes about five seconds for that."""
_REWORDED = 0.55
"""An added statement with this cosine to a removed one is that statement in other words."""


def find(view: View) -> Iterator[Finding]:
    return (finding for finding, _ in view.once(_repeats).values())


def is_new(finding: Finding, view: View) -> bool:
    """Return whether the change wrote three of the repeated statements, or made the files load together."""
    _, group = view.once(_repeats)[finding.path, finding.line, finding.key]
    for repeat in group:
        original, copy = _new_indexes(view, repeat.original), _new_indexes(view, repeat.copy)
        new_pairs = [pair for pair in repeat.pairs if pair.original in original or pair.copy in copy]
        if len(new_pairs) >= FEWEST_STATEMENTS or _were_apart(view, repeat):
            return True
    return False


def _repeats(view: View) -> dict[tuple[str, int, str], tuple[Finding, list[Repeat]]]:
    """Return each finding with the repeats that it stands for, by its place and its key."""
    if not (_changed(view) if view.change else view.loading.instructions):
        return {}

    def rank(excerpt: Excerpt) -> tuple[bool, bool, bool]:
        """Put a finding in a file that was asked for, and there at what is new."""
        path, is_written_now = excerpt.file.path, len(_new_indexes(view, excerpt)) >= FEWEST_STATEMENTS
        return view.wants(path), is_written_now, path in view.once(_new_texts)

    found = {}
    repeats = _around_commit(view) if view.committing else search(view, widest_first(view), view.paths)
    for group in grouped(repeats):
        finding = to_finding(group, rank, view.co_loaded, view.change.added if view.change else ())
        found[finding.path, finding.line, finding.key] = finding, group
    return found


def _around_commit(view: View) -> Iterable[Repeat]:
    """Search only if the commit can have caused a repeat, and only in the files that can load with it."""
    new_texts, documents = view.once(_new_texts), view.loading.instructions
    grown = {path for path, texts in new_texts.items() if len(texts) >= FEWEST_STATEMENTS}
    grown |= view.once(_newly_loaded)
    skipped = set(_changed(view)) - new_texts.keys()
    order = widest_first(view) if grown or skipped else []
    near = [path for path in order if path in grown]
    others = [p for p in order if p not in grown and any(view.co_loaded.together(own, p) for own in near)]
    compared = _within_limit(view, [*near, *others])
    if len(compared) < len(near) + len(others):
        # Not all of them fit, so prefer the files that share the most wording with the new text.
        texts = (text for path in near for text in new_texts.get(path) or [documents[path].text])
        wording = {bigram for text in texts for bigram in pairwise(words(text))}
        others.sort(key=lambda path: -len(wording.intersection(pairwise(words(documents[path].text)))))
        compared = _within_limit(view, [*near, *others])
    left_out = {*near, *others, *skipped.intersection(order)}.difference(compared)
    if left_out:
        files = count(len(left_out), "file")
        tell(f"`repeat` left out {files} to keep the commit quick. `total-recall lint` compares them all.")
    near = [path for path in near if path in compared]
    return search(view, [path for path in order if path in compared], near) if near else ()


def _within_limit(view: View, paths: Sequence[str]) -> list[str]:
    """Return the files that the hook has room for. The limit is on size, so that no cache can change it."""
    if not view.committing or view.config.may_be_error("repeat"):
        return list(paths)
    room, chosen = _CHARACTERS_IN_HOOK, []
    for path in paths:
        size = len(view.loading.instructions[path].text)
        if size <= room:
            room -= size
            chosen.append(path)
    return chosen


def _changed(view: View) -> list[str]:
    return sorted(view.change.changed & view.loading.instructions.keys()) if view.change else []


def _new_indexes(view: View, excerpt: Excerpt) -> set[int]:
    new_texts = view.once(_new_texts).get(excerpt.file.path, ())
    return {index for index in excerpt.indexes if excerpt.file.texts[index] in new_texts}


def _new_texts(view: View) -> dict[str, set[str]]:
    """Return the statements that the change adds to each file, and that it did not just move or reword.

    In a merge, those are the statements that no parent had.
    """
    if view.change is None:
        return {}
    now = {
        path: _texts(view, view.loading.instructions[path]) for path in _within_limit(view, _changed(view))
    }
    new = {path: set(texts) for path, texts in now.items()}
    for parent in view.parents:
        old_names = {path: view.name_in(parent, path) for path in now}
        removed = parent.discovery.find(set(filter(may_have_kind, view.change.removed)))
        gone = (path for path, kind in removed.items() if is_instruction(path, kind))
        documents = parent.texts.get({*old_names.values(), *gone})
        old = {path: _texts(view, document) for path, document in documents.items()}
        all_now, all_old = _pooled(now), _pooled(old)
        written = _not_reworded(view, list(all_now - all_old), list(all_old - all_now))
        for path, texts in now.items():
            added = texts - old.get(old_names[path], Counter())
            new[path] &= written.intersection(added)
    return new


def _texts(view: View, document: Document) -> Counter[str]:
    return Counter(ComparedFile(document, view.statements).texts)


def _pooled(by_file: Mapping[str, Counter[str]]) -> Counter[str]:
    return Counter(chain.from_iterable(texts.elements() for texts in by_file.values()))


def _not_reworded(view: View, added: Sequence[str], removed: Sequence[str]) -> set[str]:
    """Return the added statements that are like no removed one, either in their terms or to the model."""
    unlike = set(added)
    if len(added) < FEWEST_STATEMENTS or not removed:  # So few make no repeat, reworded or not.
        return unlike
    model = view.statements.vectors
    embedders = [term_vectors, model.embed] if model else [term_vectors]
    for embed in embedders:
        vectors = embed([*added, *removed])
        cosines = best_cosines(vectors[: len(added)], among=vectors[len(added) :])
        unlike.difference_update(compress(added, cosines >= _REWORDED))
    return unlike


def _were_apart(view: View, repeat: Repeat) -> bool:
    """Return whether both files of a repeat existed before the change, and did not load together then."""
    paths = repeat.original.file.path, repeat.copy.file.path
    if view.once(_newly_loaded).isdisjoint(paths):
        return False
    were_together = []
    for parent in view.parents:
        one, other = (view.name_in(parent, path) for path in paths)
        if one in parent.tree.paths and other in parent.tree.paths:
            were_together.append(parent.co_loaded.together(one, other))
    return bool(were_together) and not any(were_together)


def _newly_loaded(view: View) -> set[str]:
    """Return the files that may load where they did not. Only the changed files' old texts are read."""
    inventory, changed = view.loading.inventory, _changed(view)
    styles = by_import_style(chain.from_iterable(inventory.by_path.values()))
    found: set[str] = set()
    for parent in view.parents:
        documents = parent.texts.get(view.name_in(parent, path) for path in changed)
        for path in changed:
            old, new = documents.get(view.name_in(parent, path)), view.loading.instructions[path]
            old_lines = set(old.lines) if old else set()
            if old and (old.path != path or _is_rescoped(view, old, new)):
                found.add(path)
                old_lines.clear()  # All that it imports now loads elsewhere too.
            for style in styles:
                imported = list(inventory.follow_imports([path], style))
                if any(file.depth == 1 and new.lines[file.line - 1] not in old_lines for file in imported):
                    found.update(file.path for file in imported)
    return found & view.loading.instructions.keys()


def _is_rescoped(view: View, old: Document, new: Document) -> bool:
    inventory = view.loading.inventory
    scoped = (entry for entry in inventory.by_path.get(new.path, ()) if entry.source.scoping)
    return any(inventory.scope(entry, old) != inventory.scope(entry, new) for entry in scoped)
