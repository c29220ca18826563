"""What a file can show about the code, going by its path.

Every commit may import this module, so its patterns are strings, which are compiled only when they are used.
"""

import re
from functools import cache

from total_recall_hook.agents.kinds import is_prose
from total_recall_hook.snapshots.tree import VENDORED

LARGEST_FILE = 1024 * 1024
"""A file with more bytes is taken for data, and is not read."""

_NOT_CODE = (
    r"\.(?:png|jpe?g|gif|webp|avif|ico|icns|svg|pdf|zip|gz|jar|dll|so|wasm|bin|woff2?|[ot]tf|eot|mp[34]|wav"
    r"|csv|tsv|jsonl|ndjson|log|map|snap|po|xlf|ipynb|patch|diff|lockb?|lockfile|sum|min\.js|min\.css)$"
    r"|[-.]lock\.(?:json|ya?ml|toml|hcl)$|shrinkwrap|(?:^|/)(?:change-?log|changes|history|news|license)(?:\.html)?$"
    r"|(?:^|/)(?:\.total-recall[^/]*|\.claude/(?:triggers|recall-index|compare-results)\.json)$"
    r"|(?:^|/)(?:\.\w+ignore$|\.gitattributes$|dist/|issue_template/)"
    r"|(?:^|/)(?:migrations?|migrate|alembic/versions)/(?:.*/)?v?\d"
)
_TEST = (
    r"(?:^|[/._-])(?:tests?|specs?|e2e|fixtures?|testdata|mocks?|examples?|samples?|docs?|archived?)_*/"
    r"|[._-](?:test|spec|stories)s?\.\w+$|(?:^|/)(?:test_|conftest)"
)
_MANIFEST = (
    r"(?:package|composer|deno|global|vcpkg)\.json|(?:pyproject|cargo|\.?mise|pixi|libs\.versions)\.toml"
    r"|go\.mod|gemfile|pipfile|podfile|pom\.xml|mix\.exs|package\.swift|setup\.(?:py|cfg)|gradle\.properties"
    r"|(?:pubspec|pnpm-workspace|environment|\.pre-commit-config)\.ya?ml|.*requirements.*\.(?:txt|in)"
    r"|.*\.(?:gemspec|gradle|gradle\.kts|[cf]sproj|props)|\.tool-versions|\.nvmrc|\.\w+-version"
    r"|rust-toolchain(?:\.toml)?|versions\.tf"
)
_CONTAINER = r"(?:.*\.)?(?:docker|container)file(?:\..*)?|(?:docker-)?compose[\w.-]*\.ya?ml"
_SKILL = r"(?i)(?:^|/)([^/]+)/skill\.md$|(?:^|/)\.\w+/(?:agents|commands|prompts)/(?:.*/)?([^/.]+)[^/]*\.md$"

TASK_FILES = {
    "task": r"taskfile",
    "rake": r"rakefile|\.rake$",
    "rails": r"rakefile|\.rake$",
    "mage": r"magefile",
    "nox": r"noxfile",
    "tox": r"tox\.(?:ini|toml)|pyproject",
    "poe": r"pyproject|poe_tasks",
    "pdm": r"pyproject",
    "hatch": r"pyproject|hatch\.toml",
    "pixi": r"pyproject|pixi\.toml",
    "invoke": r"(?:^|/)tasks(?:\.py$|/)",
    "gradle": r"\.gradle|buildsrc/|build-logic/",
    "mvn": r"pom\.xml",
    "mise": r"mise",
    "deno": r"deno\.json",
    "turbo": r"turbo\.json|package\.json",
    "nx": r"(?:nx|project|package)\.json",
    "mix": r"mix\.exs|mix/tasks/",
    "cargo": r"\.cargo/config|cargo\.toml|makefile\.toml|xtask/",
    "compose": r"compose[^/]*\.ya?ml",
}
"""For each task runner, a pattern for the lower-case paths of the files that define its tasks."""


def is_code(path: str) -> bool:
    """Return whether a name is alive if this file has it. Docs, locks and migrations also keep old names."""
    if not VENDORED.isdisjoint(path.split("/")) or re.search(_NOT_CODE, path.lower()):
        return False
    return not is_prose(path) or is_manifest(path) or path.endswith("CMakeLists.txt")


@cache
def is_evidence(path: str) -> bool:
    """Return whether a file is code, or defines a skill."""
    return is_code(path) or bool(skill_name(path))


def task_runners(path: str) -> list[str]:
    """Return the runners whose tasks a file may define."""
    return [runner for runner, pattern in TASK_FILES.items() if re.search(pattern, path.lower())]


def is_test(path: str) -> bool:
    """Return whether a file tests or illustrates the project, and so may lag behind it."""
    return bool(re.search(_TEST, path.lower()))


def may_have_commands(path: str) -> bool:
    return bool(re.search(r"\.(?:sh|ps1|ya?ml|toml|json|ini|cfg|mk)$|(?:^|/)[^./]+$", path))


def is_manifest(path: str) -> bool:
    """Return whether a file declares dependencies, or the version of a language."""
    return bool(re.fullmatch(_MANIFEST, _manifest_name(path)))


def has_packages(path: str) -> bool:
    """Return whether a file is a manifest, or names the images of containers."""
    return bool(re.fullmatch(f"{_MANIFEST}|{_CONTAINER}", _manifest_name(path)))


def skill_name(path: str) -> str | None:
    """Return the name of the skill, command or subagent that a file defines, if it defines one."""
    match = re.search(_SKILL, path) if path[-3:].lower() == ".md" else None
    return match[1] or match[2] if match else None


def skill_folder(path: str) -> str:
    """Return the folder of the skill that a file belongs to, with a final slash, or "" if there is none."""
    match = re.match(r"(?:.*/)?\.\w+/skills/[^/]+/", path)
    return match[0] if match else ""


def _manifest_name(path: str) -> str:
    """Return a file's name in lower case. `requirements/dev.txt` is taken as `requirements-dev.txt`."""
    return path.lower().replace("requirements/", "requirements-").rpartition("/")[2]
