"""Write front matter so that a part is loaded when its original was, or in the scope that was asked for."""

import json
import posixpath
import re
from collections.abc import Collection, Sequence

from total_recall_hook.agents import parts
from total_recall_hook.agents.agent import Scoping
from total_recall_hook.agents.header import Scope, mode_of, read_header, scope_of
from total_recall_hook.checks.misloaded import front_matter as misloaded
from total_recall_hook.markdown.document import Document
from total_recall_hook.markdown.front_matter import read_front_matter
from total_recall_hook.split.locations import NoLocationError
from total_recall_hook.split.moves import Move, Original

_OWN_KEYS = ("description", "name", "root", "title", "trigger_phrase")
"""These keys say what one file is, so no other file can have them."""
_PLAIN_SCALAR = re.compile(r"[^\W\d][^:#\"'`]*")
_YAML_WORDS = ("true", "false", "null", "yes", "no", "on", "off")


class FrontMatterWriter:
    def __init__(self, original: Original, name: str) -> None:
        """`name` is the path by which an agent loads the original."""
        self._view, self._document, self._name = original.view, original.document, name
        self._rules_folder = parts.in_rules_folder(name)
        self.original_scope = self.scope_of(name, original.document.lines)

    def scope_of(self, path: str, lines: Sequence[str]) -> Scope:
        """Return when a file with these lines would be loaded, with its patterns written from the root."""
        scoping, folder = parts.scoping_of(path), self._view.loading.folder(path)
        found = scope_of(read_header(lines), scoping) if scoping else Scope("always", "")
        if found.when == "always" and folder:
            return Scope("glob", "", (parts.everything_in(folder),))
        return Scope(found.when, "", tuple(posixpath.join(folder, p.lstrip("/")) for p in found.patterns))

    def wanted(self, move: Move) -> Scope:
        """Return when the moved text should be loaded."""
        return Scope("glob", "", move.scope) if move.scope else self.original_scope

    def lines(self, move: Move) -> list[str]:
        """Return the front matter for a new file that its agent loads by itself."""
        path, scoping = move.path, parts.scoping_of(move.path)
        description = f"description: {_scalar(move.when or move.title)}"
        if posixpath.basename(path).lower() == "skill.md":
            return _block([f"name: {_scalar(posixpath.basename(posixpath.dirname(path)))}", description])
        if self._is_beside_original(path):
            scoping = scoping or parts.scoping_of(self._name)
            keys = self._inherited_keys(move, scoping)
        elif parts.as_named_file(path):
            return []
        else:
            keys = self._scope_keys(move, scoping)
        own = self._document.outline.front_matter
        is_described = bool(self._rules_folder and not own.is_toml and own.text("description"))
        is_named = False
        if scoping:
            header = read_header(["---", *keys, "---"])
            mode, when = mode_of(header, scoping), scope_of(header, scoping).when
            # Cursor shows a description as a label. On a rule with no scope it would change the loading.
            is_label = scoping.switch and scoping.default == "request" and when != "request"
            is_described = bool(is_described or is_label or scoping.needs.get(mode))
            is_named = mode in scoping.named
        if is_described:
            keys.insert(0, description)
        if is_named:
            keys.insert(0, f"name: {_scalar(posixpath.basename(path).partition('.')[0])}")
        return _block(keys)

    def _is_beside_original(self, path: str) -> bool:
        other, own = parts.in_rules_folder(path), self._rules_folder
        if other and own:
            same_generator = other.source.shared_keys and own.source.shared_keys
            return other.folder == own.folder and (other.source is own.source or same_generator)
        is_rule = own or not parts.as_named_file(self._name)
        is_in_same_folder = posixpath.dirname(path) == posixpath.dirname(self._document.path)
        return bool(is_rule and not other) and is_in_same_folder

    def _inherited_keys(self, move: Move, scoping: Scoping | None) -> list[str]:
        """Copy the original's lines, since many are not valid YAML, unless its agent misreads them."""
        if move.scope:
            others = {key.lower() for key in scoping.others} if scoping else set()
            return self._scope_keys(move, scoping) + _lines_of_keys(self._document, others)
        if scoping and self._is_misloaded():
            return self._scope_keys(move, scoping)
        return _lines_of_keys(self._document, parts.scope_keys(self._name))

    def _scope_keys(self, move: Move, scoping: Scoping | None) -> list[str]:
        """Write the keys that give a part its scope."""
        scope, folder = self.wanted(move), self._view.loading.folder(move.path)
        if scope.when == "always" or (folder and scope.patterns == (parts.everything_in(folder),)):
            return (parts.scope_lines(scoping, "always") if scoping else None) or []
        if folder and not all(pattern.startswith(f"{folder}/") for pattern in scope.patterns):
            raise NoLocationError(
                f"{move.path} is loaded only within {folder}/. Give it a scope from there on."
            )
        if not move.scope and re.search("[{},]", self._view.loading.folder(self._name)):
            raise NoLocationError(
                f"No pattern can name the folder of {self._name}. Give `--to` a file within it."
            )
        patterns = [pattern.removeprefix(f"{folder}/") for pattern in scope.patterns]
        lines = parts.scope_lines(scoping, scope.when, patterns) if scoping else None
        if lines is None and move.scope:
            raise NoLocationError(f"No front matter is known that scopes {move.path}. Leave the scope out.")
        return lines or []

    def _is_misloaded(self) -> bool:
        end = self._document.outline.front_matter.end
        found = misloaded.find(self._view) if end else ()
        return any(finding.path == self._document.path and finding.line <= end for finding in found)


def _lines_of_keys(document: Document, keys: Collection[str] | None) -> list[str]:
    """Return the front matter's lines for these keys, or with None for all keys that a part may have."""
    front_matter = document.outline.front_matter
    if not front_matter.end or front_matter.is_toml:  # No agent reads TOML, so it scopes nothing.
        return []
    written = read_header(document.lines).keys
    by_key = {name: document.lines[key.line - 1 : key.last_line] for name, key in written.items()}
    if keys is not None:
        lines = [line for name in by_key if name in keys for line in by_key[name]]
        copied = read_front_matter(["---", *lines, "---"]).fields
        # A key that depends on another, as a YAML alias does, keeps its meaning only with all the rest.
        if all(copied.get(key) == front_matter.fields.get(key) for key in keys):
            return lines
    return [line for name in by_key if name not in _OWN_KEYS for line in by_key[name]]


def _block(keys: Sequence[str]) -> list[str]:
    return ["---", *keys, "---", ""] if keys else []


def _scalar(text: str) -> str:
    is_plain = _PLAIN_SCALAR.fullmatch(text) and text.lower() not in _YAML_WORDS
    return text if is_plain else json.dumps(text, ensure_ascii=False)
