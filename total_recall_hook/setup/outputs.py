"""Tell git and the formatters which files are generated."""

import json
import re
from collections.abc import Sequence
from functools import partial

from total_recall_hook.git.frameworks import LEFTHOOK_CONFIGS
from total_recall_hook.setup import pre_commit, structured
from total_recall_hook.setup.blocks import lines_in, with_patterns, without_patterns
from total_recall_hook.setup.editor import Editor
from total_recall_hook.setup.launcher import NAME
from total_recall_hook.setup.structured import at, items
from total_recall_hook.terminal import shell_paths

ATTRIBUTES = ".gitattributes"
_PRETTIER_IGNORE = ".prettierignore"
_BIOME_CONFIGS = ("biome.json", "biome.jsonc", ".biome.json", ".biome.jsonc")
_BIOME_KEYS = ("include", "includes")
_SETTINGS = f" merge={NAME} linguist-generated"
_MERGING, _FORMATTING = "generated files: merge driver, collapsed diffs", "no formatting of generated files"


def is_marked(editor: Editor, path: str) -> bool:
    """Return whether an earlier `init`, in any clone, has dealt with this generated file."""
    pattern = _attribute_pattern(editor.real(path))
    return any(line.startswith(pattern) for line in lines_in(editor.read(ATTRIBUTES)))


def mark(editor: Editor, paths: Sequence[str]) -> None:
    """List the generated files in `.gitattributes`, and in the config of each formatter that is in use."""
    attributes = [_attribute_pattern(path) for path in paths]
    patterns = [_pattern(path) for path in paths]
    with editor.step():
        editor.edit(ATTRIBUTES, partial(with_patterns, patterns=attributes, suffix=_SETTINGS), _MERGING)
    with editor.step():
        if _uses_prettier(editor):
            editor.edit(_PRETTIER_IGNORE, partial(with_patterns, patterns=patterns), _FORMATTING)
    for config in _BIOME_CONFIGS:
        with editor.step():
            if editor.read(config):
                edit = partial(_add_to_biome, config, paths=paths, package=editor.read("package.json"))
                editor.edit(config, edit, _FORMATTING)


def unmark(editor: Editor, paths: Sequence[str]) -> None:
    attributes = [_attribute_pattern(path) for path in paths]
    patterns = [_pattern(path) for path in paths]
    editor.take_out(
        ATTRIBUTES, partial(without_patterns, patterns=attributes, suffix=_SETTINGS), _MERGING, paths
    )
    editor.take_out(_PRETTIER_IGNORE, partial(without_patterns, patterns=patterns), _FORMATTING, paths)
    for config in _BIOME_CONFIGS:
        editor.take_out(config, partial(_remove_from_biome, config, paths=paths), _FORMATTING, paths)


def note_ignored(editor: Editor, paths: Sequence[str]) -> None:
    ignored = sorted(path for path in editor.repo.ignored(paths) if (editor.root / path).exists())
    if ignored:
        editor.notes.append(
            f"Git ignores {', '.join(ignored)}, so your team and CI will not get them. To share them, run "
            f"`git add -f {shell_paths(*ignored)}` at the root. To gate without a store, set `store: false`."
        )


def note_formatters(editor: Editor) -> None:
    """Add a note for each formatter that conflicts with the hook and that `init` cannot reconfigure."""
    for config in pre_commit.CONFIGS:
        if "pretty-format-json" in editor.read(config):
            editor.notes.append(
                f"pretty-format-json would reject the generated files. In {config}, give that hook "
                "`exclude: ^\\.claude/(triggers|recall-index)\\.json$`."
            )
    for config in LEFTHOOK_CONFIGS:
        if "prettier" in (text := editor.read(config)) and re.search(r"parallel\W+true", text):
            editor.notes.append(
                f"If Prettier rewrites Markdown while the hook runs, an entry goes stale. In {config}, turn "
                "`parallel` off, and give Prettier's command `priority: 1`."
            )


def _pattern(path: str) -> str:
    return "/" + re.sub(r"[\\*?\[]", r"\\\g<0>", path)


def _attribute_pattern(path: str) -> str:
    pattern = _pattern(path)
    return json.dumps(pattern, ensure_ascii=False) if re.search(r"\s", pattern) else pattern


def _uses_prettier(editor: Editor) -> bool:
    if any(file.name.startswith((".prettier", "prettier.config.")) for file in editor.root.iterdir()):
        return True
    return any(
        "prettier" in editor.read(path) for path in ("package.json", *pre_commit.CONFIGS, *LEFTHOOK_CONFIGS)
    )


def _add_to_biome(config: str, text: str, paths: Sequence[str], package: str) -> str:
    """Add an override for each file. Biome checks its own config, and never wraps a list of one path."""
    # Biome 2 renamed the key, and each version rejects the other's.
    version = re.search(r"schemas/(\d+)\.", text) or re.search(r'"@biomejs/biome"\s*:\s*"\D*(\d+)', package)
    is_version_1 = version[1] == "1" if version else re.search(r'"(include|ignore)"\s*:\s*\[', text)
    overrides = items(structured.load(config, text), "overrides")
    present = [at(item, key) for item in overrides for key in _BIOME_KEYS if at(item, "formatter")]
    for path in paths:
        if [path] not in present:
            override = {"include" if is_version_1 else "includes": [path], "formatter": {"enabled": False}}
            text = structured.add(config, text, {"overrides": [override]}, json_indent="\t")
    return text


def _remove_from_biome(config: str, text: str, paths: Sequence[str]) -> str:
    ours = [{key: [path], "formatter": {"enabled": "false"}} for path in paths for key in _BIOME_KEYS]
    is_named = any(path in text for path in paths)
    overrides = items(structured.load(config, text), "overrides") if is_named else []
    for position in reversed(range(len(overrides))):
        if overrides[position] in ours:
            text = structured.remove(config, text, ("overrides", position))
    return text
