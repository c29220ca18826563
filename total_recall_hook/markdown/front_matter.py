"""The `---` or `+++` block at the top of a file, read as loosely as the agents' own tools read it."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from total_recall_hook import safe_yaml
from total_recall_hook.errors import BadFileError
from total_recall_hook.markdown.loose import TOML_KEY, TOML_TABLE, YAML_KEY, toml_fields, yaml_fields

_KEY = re.compile(r"""["']?[A-Za-z_$][\w.-]*["']?[ \t]*:""")
_PLAIN_KEY = re.compile(r"[a-z][\w-]*:")
_CLOSERS = {"---": ("---", "..."), "+++": ("+++",)}


@dataclass(frozen=True)
class FrontMatter:
    end: int = 0
    """The line of the closing `---` or `+++`, or 0 if the file has no front matter."""
    fields: Mapping[str, object] = field(default_factory=dict)
    """Keys in lower case. Scalars are strings."""
    is_toml: bool = False

    def text(self, key: str) -> str:
        value = self.fields.get(key)
        return value.strip() if isinstance(value, str) else ""


def read_front_matter(lines: Sequence[str]) -> FrontMatter:
    first = next((number for number, line in enumerate(lines) if line.strip()), None)
    if first is None or (fence := lines[first].strip()) not in _CLOSERS:
        return FrontMatter()
    last = next((n for n in range(first + 1, len(lines)) if lines[n].rstrip() in _CLOSERS[fence]), None)
    if last is None:
        return FrontMatter()
    body, is_toml = lines[first + 1 : last], fence == "+++"
    settings = [line.strip() for line in body if line.strip() and not line.lstrip().startswith("#")]
    if settings and not _are_settings(settings, is_toml):
        return FrontMatter()  # Prose between two horizontal rules.
    fields = _fields(body, is_toml)
    return FrontMatter(last + 1, {key.lower(): value for key, value in fields.items()}, is_toml)


def _are_settings(lines: Sequence[str], is_toml: bool) -> bool:
    if is_toml:
        return any(TOML_KEY.match(line) or TOML_TABLE.match(line) for line in lines)
    # "Allowed tools: a" could open prose too, so it takes a plain key below it.
    return bool(_KEY.match(lines[0]) or (YAML_KEY.match(lines[0]) and any(map(_PLAIN_KEY.match, lines))))


def _fields(body: Sequence[str], is_toml: bool) -> Mapping[str, object]:
    try:
        if not is_toml:
            return yaml_fields(body)
        if len("\n".join(body)) <= safe_yaml.MAX_CHARACTERS:
            return toml_fields(body)
        problem = f"TOML is longer than {safe_yaml.MAX_CHARACTERS:,} characters"
    except safe_yaml.OversizedYamlError as error:
        problem = f"YAML {error}"
    raise BadFileError(f"has front matter whose {problem}. Simplify it or exclude the file.")
