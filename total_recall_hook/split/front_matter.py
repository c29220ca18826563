"""The front matter that has a part loaded when its original was, or in the scope that was asked for."""

import json
import posixpath
import re
from collections.abc import Collection, Sequence

from total_recall_hook.agents import parts
from total_recall_hook.agents.agent import Scoping
from total_recall_hook.agents.header import read_header
from total_recall_hook.agents.scope import Scope, mode_of, scope_of
from total_recall_hook.checks.misloaded import front_matter as misloaded
from total_recall_hook.checks.view import View
from total_recall_hook.markdown.document import Document
from total_recall_hook.markdown.front_matter import read_front_matter
from total_recall_hook.markdown.loose import YAML_KEY
from total_recall_hook.split.moves import Move
from total_recall_hook.split.places import NoPlaceError

_OWN_KEYS = ("description", "name", "root", "title", "trigger_phrase")
"""They say what one file is, so no other file can have them."""
_PLAIN = re.compile(r"[^\W\d][^:#\"'`]*")
_NOT_TEXT = ("true", "false", "null", "yes", "no", "on", "off")


class Headers:
    def __init__(self, view: View, document: Document, name: str) -> None:
        """`name` is the path by which its agent loads the file."""
        self._view, self._document, self._name = view, document, name
        self._at = parts.in_rules_folder(name)
        self.scope = self.scope_of(name, document.lines)

    def scope_of(self, path: str, lines: Sequence[str]) -> Scope:
        """When a file with these lines would be loaded, with patterns from the root."""
        scoping, folder = parts.scoping_of(path), self._view.loading.folder(path)
        found = scope_of(read_header(lines), scoping) if scoping else Scope("always", "")
        if found.when == "always" and folder:
            return Scope("glob", "", (parts.everything_in(folder),))
        return Scope(found.when, "", tuple(posixpath.join(folder, p.lstrip("/")) for p in found.patterns))

    def lines(self, move: Move) -> list[str]:
        """For a new file that its agent loads by itself."""
        path, scoping = move.path, parts.scoping_of(move.path)
        if posixpath.basename(path).lower() == "skill.md":
            name = posixpath.basename(posixpath.dirname(path))
            return _block([f"name: {_scalar(name)}", f"description: {_scalar(move.when or move.title)}"])
        if self._is_beside(path):
            scoping = scoping or parts.scoping_of(self._name)
            keys = self._carried(move, scoping)
        elif parts.as_named_file(path):
            return []
        else:
            keys = self._written(move, scoping)
        header, own = read_header(["---", *keys, "---"]), self._document.outline.front_matter
        mode = mode_of(header, scoping) if scoping else ""
        # To Cursor it is a label, except on a rule with no scope, which the agent may then ask for.
        is_label = (
            scoping and scoping.switch and scoping.default == "request" != scope_of(header, scoping).when
        )
        if (
            is_label
            or (scoping and scoping.needs.get(mode))
            or (self._at and not own.is_toml and own.text("description"))
        ):
            keys = [f"description: {_scalar(move.when or move.title)}", *keys]
        if scoping and mode in scoping.named:
            keys = [f"name: {_scalar(posixpath.basename(path).partition('.')[0])}", *keys]
        return _block(keys)

    def _is_beside(self, path: str) -> bool:
        at = parts.in_rules_folder(path)
        if at and self._at:
            same_generator = at.source.shared_keys and self._at.source.shared_keys
            return at.folder == self._at.folder and (at.source is self._at.source or same_generator)
        is_rule = self._at or not parts.as_named_file(self._name)
        return bool(is_rule and not at) and posixpath.dirname(path) == posixpath.dirname(self._document.path)

    def _carried(self, move: Move, scoping: Scoping | None) -> list[str]:
        """The original's own lines, since many are not valid YAML. Not those that its agent misreads."""
        if scoping and not move.scope and self._is_misloaded():
            return self._written(move, scoping)
        keys = parts.scope_keys(self._name)
        if not move.scope:
            return _keyed(self._document, keys)
        others = {key.lower() for key in scoping.others} if scoping else set()
        return [*self._written(move, scoping), *(_keyed(self._document, others) if others else ())]

    def _written(self, move: Move, scoping: Scoping | None) -> list[str]:
        scope = Scope("glob", "", move.scope) if move.scope else self.scope
        folder = self._view.loading.folder(move.path)
        if scope.when == "always" or (folder and scope.patterns == (parts.everything_in(folder),)):
            return (parts.scope_lines(scoping, "always") if scoping else None) or []
        if folder and not all(pattern.startswith(f"{folder}/") for pattern in scope.patterns):
            raise NoPlaceError(f"{move.path} is loaded only within {folder}/. Give it a scope from there on.")
        if not move.scope and re.search("[{},]", self._view.loading.folder(self._name)):
            raise NoPlaceError(
                f"No pattern can name the folder of {self._name}. Give `--to` a file within it."
            )
        patterns = [pattern.removeprefix(f"{folder}/") for pattern in scope.patterns]
        lines = parts.scope_lines(scoping, scope.when, patterns) if scoping else None
        if lines is None and move.scope:
            raise NoPlaceError(f"No front matter is known that scopes {move.path}. Leave the scope out.")
        return lines or []

    def _is_misloaded(self) -> bool:
        end = self._document.outline.front_matter.end
        found = misloaded.find(self._view) if end else ()
        return any(finding.path == self._document.path and finding.line <= end for finding in found)


def _keyed(document: Document, keys: Collection[str] | None) -> list[str]:
    """The lines of those keys, or of all that are not the file's own."""
    front_matter = document.outline.front_matter
    if not front_matter.end or front_matter.is_toml:  # No agent reads TOML, so it scopes nothing.
        return []
    block = document.lines[: front_matter.end - 1]
    keyed, key = [], ""
    for line in block[[line.strip() for line in block].index("---") + 1 :]:
        key = found[1].lower() if (found := YAML_KEY.match(line)) else key
        keyed.append((key, line))
    lines = [line for key, line in keyed if key in (keys or ())]
    carried = read_front_matter(["---", *lines, "---"]).fields
    # Keys that lean on others, as a YAML alias does, only keep their meaning with all the rest.
    if keys and all(carried.get(key) == front_matter.fields.get(key) for key in keys):
        return lines
    return [line for key, line in keyed if key not in _OWN_KEYS]


def _block(keys: Sequence[str]) -> list[str]:
    return ["---", *keys, "---", ""] if keys else []


def _scalar(text: str) -> str:
    is_plain = _PLAIN.fullmatch(text) and text.lower() not in _NOT_TEXT
    return text if is_plain else json.dumps(text, ensure_ascii=False)
