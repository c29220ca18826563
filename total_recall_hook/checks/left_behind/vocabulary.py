"""Word lists, in lower case."""

from total_recall_hook.text.vocabulary import EMPTY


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
"""Values that are written like any other word."""

RUNNERS = _words("uv poetry pipenv pdm hatch python python3 npx bunx pnpm yarn bun bundle docker mise run")

UNITS = _words("""
    ms millisecond milliseconds second seconds minute minutes hour hours day days week weeks month months
    year years KB MB GB
""")

GLUE = EMPTY | _words("""
    keep kept stay remain maintain hold ensure make sure need require required expect aim target set run
    execute limit limited least minimum maximum max min floor threshold please currently
""")
"""Words in which two wordings of one instruction differ."""

UNSAID = _words("test code project overall")
"""Words that a short statement may leave out, as "coverage" does of "test coverage"."""

NEGATIONS = _words("never not no don't dont mustn't shouldn't cannot can't avoid")
STANCES = NEGATIONS | _words("always ever do must should may can use using prefer")
"""Words that only say whether a thing is to be done."""

PARTS = _words("service package app application module server library crate worker component plugin api")
"""What a project has several of, each with values of its own."""

AGENTS = _words("claude codex cursor copilot gemini windsurf cline kiro roo junie opencode agents anthropic")

AREAS = (
    _words("frontend backend mobile desktop web ios android"),
    _words("client server"),
    _words("development staging production"),
    _words("unit integration e2e"),
    _words("linux macos windows"),
    _words("python typescript javascript rust java kotlin swift ruby php"),
)
"""Within each, a value for one says nothing of another."""
