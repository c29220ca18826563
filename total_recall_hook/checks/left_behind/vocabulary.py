"""The word lists of `left-behind`. They are in lower case, except for abbreviated units."""

from total_recall_hook.agents.known import NAMES
from total_recall_hook.text.vocabulary import EMPTY, FILLER, WEAK, word_set

NUMBERS = word_set("one two three four five six seven eight nine ten twelve twenty")

LITERALS = NUMBERS | word_set("""
    true false tabs spaces single double
    main master develop trunk staging production squash rebase kebab-case
    npm pnpm yarn bun npx bunx deno pip pipenv poetry uv conda pdm hatch maven gradle bazel cmake cargo
    jest vitest mocha jasmine cypress playwright pytest unittest tox nox rspec minitest junit
    eslint biome oxlint prettier black ruff flake8 pylint isort mypy pyright webpack vite rollup esbuild
    docker podman terraform opentofu postgres postgresql mysql sqlite redis axios zod yup lodash
""")
"""These are values, although they are written like any other word."""

LAUNCHERS = word_set(
    "uv poetry pipenv pdm hatch python python3 npx bunx pnpm yarn bun bundle docker mise run"
)
"""These can stand before a command to run it."""

UNITS = word_set("""
    ms millisecond milliseconds second seconds minute minutes hour hours day days week weeks month months
    year years KB MB GB
""")

GLUE = EMPTY | word_set("""
    keep kept stay remain maintain hold ensure make sure need require required expect aim target set run
    execute limit limited least minimum maximum max min floor threshold please currently
""")
"""Two wordings of one instruction may differ in these."""

LABELS = WEAK | FILLER | word_set("version phase priority status level date total")
"""These are too general to show that two values belong to the same thing."""

NEGATIONS = word_set("never not no don't dont mustn't shouldn't cannot can't avoid")
STANCES = NEGATIONS | word_set("always ever do must should may can use using prefer")
"""These only say whether a thing is to be done."""

PARTS = word_set("service package app application module server library crate worker component plugin api")
"""A project can have several of these, each with values of its own."""

AGENTS = {*NAMES, "agents", "anthropic"} - {"continue"}
"""These mark a value as one agent's own. "continue" is far more often a verb or an option."""

AREAS = (
    word_set("frontend backend mobile desktop web ios android"),
    word_set("client server"),
    word_set("development staging production"),
    word_set("unit integration e2e"),
    word_set("linux macos windows"),
    word_set("python typescript javascript rust java kotlin swift ruby php"),
)
"""A value for one area says nothing about another area of the same set."""
