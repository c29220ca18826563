"""The word lists of `left-behind`. They are in lower case, except for abbreviated units."""

from total_recall_hook.agents.known import NAMES
from total_recall_hook.text.vocabulary import EMPTY, FILLER, WEAK


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


NUMBERS = _words("one two three four five six seven eight nine ten twelve twenty")

LITERALS = NUMBERS | _words("""
    true false tabs spaces single double
    main master develop trunk staging production squash rebase kebab-case
    npm pnpm yarn bun npx bunx deno pip pipenv poetry uv conda pdm hatch maven gradle bazel cmake cargo
    jest vitest mocha jasmine cypress playwright pytest unittest tox nox rspec minitest junit
    eslint biome oxlint prettier black ruff flake8 pylint isort mypy pyright webpack vite rollup esbuild
    docker podman terraform opentofu postgres postgresql mysql sqlite redis axios zod yup lodash
""")
"""These are values, although they are written like any other word."""

LAUNCHERS = _words("uv poetry pipenv pdm hatch python python3 npx bunx pnpm yarn bun bundle docker mise run")
"""These can stand before a command to run it."""

UNITS = _words("""
    ms millisecond milliseconds second seconds minute minutes hour hours day days week weeks month months
    year years KB MB GB
""")

GLUE = EMPTY | _words("""
    keep kept stay remain maintain hold ensure make sure need require required expect aim target set run
    execute limit limited least minimum maximum max min floor threshold please currently
""")
"""Two wordings of one instruction may differ in these."""

LABELS = WEAK | FILLER | _words("version phase priority status level date total")
"""These are too general to show that two values belong to the same thing."""

NEGATIONS = _words("never not no don't dont mustn't shouldn't cannot can't avoid")
STANCES = NEGATIONS | _words("always ever do must should may can use using prefer")
"""These only say whether a thing is to be done."""

PARTS = _words("service package app application module server library crate worker component plugin api")
"""A project can have several of these, each with values of its own."""

AGENTS = {*NAMES, "agents", "anthropic"} - {"continue"}
"""These mark a value as one agent's own. "continue" is far more often a verb or an option."""

AREAS = (
    _words("frontend backend mobile desktop web ios android"),
    _words("client server"),
    _words("development staging production"),
    _words("unit integration e2e"),
    _words("linux macos windows"),
    _words("python typescript javascript rust java kotlin swift ruby php"),
)
"""A value for one area says nothing about another area of the same set."""
