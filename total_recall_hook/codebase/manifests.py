"""The dependencies and versions that a manifest, a version file or a container file declares.

All their formats put a version just after a name, so one pattern reads them.
"""

import re
from functools import cache, lru_cache

from total_recall_hook.codebase.roles import is_manifest
from total_recall_hook.codebase.syntax import LONGEST_LINE, without_comment

VERSION = r"\d{1,20}+(?:\.\d{1,20}+)*+"
_VERSIONED = re.compile(
    r"(?<![\w@./-])(?P<name>@?[A-Za-z][\w./-]*+)(?:\[[\w, -]*+\])?"
    rf"""(?P<operator>(?:[\s"',:=>~^@({{)]|\b[Vv]ersion\b)++)v?(?P<version>{VERSION})"""
    r"(?P<others>(?: ?\|\| ?[\^~][\d.]++)*+)"
    rf"|>(?P<framework>net)(?P<release>\d++\.\d++)"
)
_UNVERSIONED = re.compile(
    r"""\s*+(?:(?:gem|pod) ["']|\[tool\.|- id: )([\w-]++)"""
    r"""|\s*+["']?([a-z][\w-]*+)(?:["']?,?\s*+$| ?[<!]=?\d)"""
)
_IMAGE = re.compile(
    r"""(?m)^[ \t]*+(?:FROM(?: --\S++)?|image:|ARG(?= (?:NODE|PYTHON|GO|RUBY|RUST)_VERSION=)) ++["']?(\S++)"""
)
_VERSION_FILE = re.compile(r"\.(\w+)-version|\.(nvm)rc|(rust)-toolchain.*|(global)\.json")
_VERSION_ELEMENT = re.compile(r"</artifactId>\s*+<version>")
_AFFIX = re.compile(r"^requires-|[-._]?version(?:\.of)?$|/v\d++$|/core$|/framework$")
_ALIASES = {
    **dict.fromkeys(["openjdk", "jdk", "eclipsetemurin", "javalanguage", "mavencompilerrelease"], "java"),
    **dict.fromkeys(["springbootstarterparent", "orgspringframeworkboot"], "springboot"),
    "jvm": "kotlin",
    "required": "terraform",
    "nvm": "node",
    "golang": "go",
    "postgresql": "postgres",
    "mongo": "mongodb",
    "net": "dotnet",
    "global": "dotnet",
    "lang": "c#",
}


@cache
def canonical(name: str) -> str:
    """Return the form in which a product's name matches its package's, as "Next.js" does `next`."""
    letters = re.sub(r"[^a-z\d#]", "", name.lower())
    letters = re.sub(r"(?<=...)(?:js|css)$", "", letters)
    return _ALIASES.get(letters, letters)


@lru_cache(maxsize=2048)
def declared_packages(path: str, text: str) -> dict[str, set[str]]:
    """Return each name that a file declares, in its canonical form, with the versions that it gives.

    A version that is only a lower bound ends in "+". An upper bound is left out.
    """
    code = "\n".join(without_comment(line) for line in text.split("\n") if len(line) <= LONGEST_LINE)
    if not is_manifest(path):
        code = "\n".join(_IMAGE.findall(code))
    if tool := _VERSION_FILE.fullmatch(path.rpartition("/")[2]):
        version = re.search(rf"(?<![\w-])(?:v|ruby-)?({VERSION})", code)
        return {canonical(tool[tool.lastindex or 0]): {version[1]} if version else set()}
    found: dict[str, set[str]] = {}
    for line in _VERSION_ELEMENT.sub(" ", code).split("\n"):
        for match in _VERSIONED.finditer(line):
            package = _AFFIX.sub("", (match["name"] or match["framework"]).lower())
            name = package if package.startswith("@") else package.rpartition("/")[2]
            found.setdefault(canonical(name), set()).update(_versions(match))
            if package.startswith("@"):  # "Prisma" means `@prisma/client`, whose version may be its own.
                found.setdefault(canonical(package.partition("/")[0]), set())
        if bare := _UNVERSIONED.match(line):
            found.setdefault(canonical(bare[1] or bare[2]), set())
    found.pop("", None)
    return found


def _versions(match: re.Match[str]) -> list[str]:
    if match["release"]:
        return [match["release"]]
    is_bound = re.search(r">=|(?<=[\s\"'])>", match["operator"])
    return [match["version"] + ("+" if is_bound else ""), *re.findall(VERSION, match["others"])]


def is_in_series(version: str, series: str) -> bool:
    """Return whether a version is one of a series, as 3.11.4 is of 3.11, and 8 of 8.0."""
    return f"{version.rstrip('+')}.0.0.".startswith(f"{series.rstrip('+')}.")


def admits(bound: str, version: str) -> bool:
    """Return whether a declared version is a lower bound that another version meets."""
    least, other = ([int(part) for part in text.rstrip("+").split(".")] for text in (bound, version))
    return bound.endswith("+") and least <= other
