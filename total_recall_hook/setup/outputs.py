"""Tell git and the formatters which files are generated."""

import json
import re
from collections.abc import Sequence
from functools import partial

from total_recall_hook.git.frameworks import LEFTHOOK_CONFIGS
from total_recall_hook.setup import blocks, structured
from total_recall_hook.setup.editor import Editor
from total_recall_hook.setup.launcher import NAME
from total_recall_hook.setup.managers import PREK_CONFIGS
from total_recall_hook.setup.structured import at, items
from total_recall_hook.terminal import shell_paths

ATTRIBUTES = ".gitattributes"
_PRETTIER_IGNORE = ".prettierignore"
_BIOME_CONFIGS = ("biome.json", "biome.jsonc", ".biome.json", ".biome.jsonc")
_SETTINGS = f" merge={NAME} linguist-generated"
_MERGING, _FORMATTING = "generated files: merge driver, collapsed diffs", "no formatting of generated files"


def is_marked(editor: Editor, path: str) -> bool:
    """Whether an earlier `init`, in any clone, has dealt with this generated file."""
    pattern = _attribute_pattern(editor.real(path))
    return any(line.startswith(pattern) for line in blocks.lines_in(editor.read(ATTRIBUTES)))


def mark(editor: Editor, paths: Sequence[str]) -> None:
    with editor.step():
        edit = partial(blocks.with_patterns, patterns=[*map(_attribute_pattern, paths)], suffix=_SETTINGS)
        editor.edit(ATTRIBUTES, edit, _MERGING)
    with editor.step():
        if _uses_prettier(editor):
            edit = partial(blocks.with_patterns, patterns=[*map(_pattern, paths)])
            editor.edit(_PRETTIER_IGNORE, edit, _FORMATTING)
    for config in _BIOME_CONFIGS:
        with editor.step():
            if editor.read(config):
                edit = partial(_add_to_biome, paths=paths, package=editor.read("package.json"))
                editor.edit(config, edit, _FORMATTING)


def unmark(editor: Editor, paths: Sequence[str]) -> None:
    edit = partial(blocks.without_patterns, patterns=[*map(_attribute_pattern, paths)], suffix=_SETTINGS)
    editor.take_out(ATTRIBUTES, edit, _MERGING, paths)
    edit = partial(blocks.without_patterns, patterns=[*map(_pattern, paths)])
    editor.take_out(_PRETTIER_IGNORE, edit, _FORMATTING, paths)
    for config in _BIOME_CONFIGS:
        remove = editor.knowing_the_past(config, partial(_remove_from_biome, paths=paths))
        editor.take_out(config, remove, _FORMATTING, paths)


def note_ignored(editor: Editor, paths: Sequence[str]) -> None:
    ignored = sorted(path for path in editor.repo.ignored(paths) if (editor.root / path).exists())
    if ignored:
        editor.notes.append(
            f"Git ignores {', '.join(ignored)}, so your team and CI will not get them. To share them, run "
            f"`git add -f {shell_paths(*ignored)}` at the root. To gate without a store, set `store: false`."
        )


def _pattern(path: str) -> str:
    return "/" + re.sub(r"[\\*?\[]", r"\\\g<0>", path)


def _attribute_pattern(path: str) -> str:
    pattern = _pattern(path)
    return json.dumps(pattern, ensure_ascii=False) if re.search(r"\s", pattern) else pattern


def _uses_prettier(editor: Editor) -> bool:
    if any(file.name.startswith((".prettier", "prettier.config.")) for file in editor.root.iterdir()):
        return True
    return any("prettier" in editor.read(path) for path in ("package.json", *PREK_CONFIGS, *LEFTHOOK_CONFIGS))


def _add_to_biome(text: str, paths: Sequence[str], package: str) -> str:
    """One override a file: a list of one is laid out alike at any line width, and Biome checks its config."""
    config = structured.load(text)
    # Biome 2 renamed the key, and each version rejects the other's.
    version = re.search(r"schemas/(\d+)\.", text) or re.search(r'"@biomejs/biome"\s*:\s*"\D*(\d+)', package)
    old = version[1] == "1" if version else re.search(r'"(include|ignore)"\s*:\s*\[', text)
    for path in paths:
        if _override_for(config, path) is None:
            override = {"include" if old else "includes": [path], "formatter": {"enabled": False}}
            text = structured.add(text, {"overrides": [override]}, step="\t")
    return text


def _remove_from_biome(text: str, before: str | None, paths: Sequence[str]) -> str:
    for path in reversed(paths):
        ours = [{key: [path], "formatter": {"enabled": "false"}} for key in ("include", "includes")]
        overrides = items(structured.load(text), "overrides") if path in text else []
        if positions := [position for position, override in enumerate(overrides) if override in ours]:
            route = ("overrides", positions[-1])
            text = structured.remove(text, route, keep=structured.depth_in(before, route))
    return text


def _override_for(config: object, path: str) -> int | None:
    for position, override in enumerate(items(config, "overrides")):
        if [path] in (at(override, "includes"), at(override, "include")) and at(override, "formatter"):
            return position
    return None
