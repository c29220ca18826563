"""The tools that run a project's scripts, and the files that define those scripts."""

MANIFESTS = {
    "npm": ("package.json",),
    "composer": ("composer.json",),
    "make": ("GNUmakefile", "makefile", "Makefile"),
    "just": ("justfile", "Justfile", ".justfile", "JUSTFILE"),
}
"""The files that a tool looks for, by its family."""
_FAMILIES = {name: family for family, names in MANIFESTS.items() for name in names}
_INCLUDED = {"mk": "make", "make": "make", "mak": "make", "just": "just"}


def runner_for_file(path: str) -> str | None:
    """Return the family of tools whose scripts the file may define."""
    name = path.rpartition("/")[2]
    stem, dot, extension = name.rpartition(".")
    return _FAMILIES.get(name) or ("make" if stem == "Makefile" else _INCLUDED.get(dot and extension))
