"""Which versions and values `stale-value` takes to have changed, and what `--fix` writes."""

import pytest

from tests.checks.drift_support import after, fixed


def changed(repo, text, path, template, old, new, others=None, file="CLAUDE.md"):
    before = {path: template.replace("%", old), **(others or {})}
    return after(repo, text, before, {path: template.replace("%", new)}, file=file)


@pytest.mark.parametrize(
    ("text", "path", "template", "old", "new", "said", "written"),
    [
        ("We use Go %.", "go.mod", "module shop\n\ngo %\n", "1.24.2", "1.26.0", "1.24", "1.26"),
        ("Use Node.js v%.", ".nvmrc", "v%\n", "20.1.0", "22.3.0", "20", "22"),
        ("Use Python %.", ".python-version", "%\r\n", "3.11", "3.13", "3.11", "3.13"),
        ("Use Python %.", "pyproject.toml", 'requires-python = ">=%"\n', "3.11", "3.13", "3.11", "3.13"),
        ("Use Ruby %.", ".tool-versions", "ruby %\n", "3.2.1", "3.4.0", "3.2", "3.4"),
        ("| Next.js | % |", "package.json", '{"dependencies": {"next": "^%"}}', "15.1", "16.0", "15", "16"),
        ("**Tailwind CSS** %.x", "package.json", '{"tailwindcss": "~%"}', "3.4.1", "4.0.0", "3", "4"),
        ("Rails %", "Gemfile", 'gem "rails", "~> %"\n', "7.1", "8.0", "7.1", "8.0"),
        ("`serde` %", "Cargo.toml", 'serde = { version = "%" }\n', "1.0", "2.0", "1.0", "2.0"),
        ("Target .NET %.", "a.csproj", "<TargetFramework>net%</TargetFramework>", "8.0", "9.0", "8", "9"),
        ("Use Java %.", "pom.xml", "<java.version>%</java.version>\n", "17", "21", "17", "21"),
        ("PostgreSQL %", "compose.yaml", "db:\n  image: postgres:%-alpine\n", "15", "17", "15", "17"),
        ("Use Python %.", "Dockerfile", "FROM python:%-slim\n", "3.11", "3.12", "3.11", "3.12"),
        ("`MAX_RETRIES` is %.", "app.py", "MAX_RETRIES: int = %\n", "3", "5", "3", "5"),
        (
            "`BATCH_SIZE` (default: %)",
            "a.ts",
            "const BATCH_SIZE = %;\n",
            "5_000",
            "20_000",
            "5,000",
            "20,000",
        ),
        ("We set `timeout = %`.", "setup.cfg", "timeout = %\n", "5", "30", "5", "30"),
        ("Run with `--min-cover=%`.", "ci.sh", "check --min-cover=% .\n", "70", "80", "70", "80"),
        ("It listens on port %.", "s.js", "const PORT = env.PORT || %;\n", "3000", "8080", "3000", "8080"),
        ("Open http://localhost:%.", "vite.config.ts", "  port: %,\n", "5173", "4000", "5173", "4000"),
    ],
)
def test_a_changed_value_is_reported_and_fixed(repo, text, path, template, old, new, said, written):
    [message] = changed(repo, text.replace("%", said), path, template, old, new)
    assert message.endswith(f" {said}, but uncommitted work changes {path} to {written}.")
    assert fixed(repo) == text.replace("%", written)


@pytest.mark.parametrize(
    "text",
    [
        "Use Node 18+.",
        "Use Node 18 or later.",
        "Use Node >= 18.",
        "Use at least Node 18.",
        "We test on Node 18-22.",
        "Do not use Node 18.",
        "We went from Node 18 to 20.",
        "Node 16 is too old.",
        '```json\n{"node": "18"}\n```',
    ],
)
def test_a_line_that_is_still_true_is_left_alone(repo, text):
    assert changed(repo, text, ".nvmrc", "%\n", "18", "20") == []


def test_a_newer_version_of_the_same_series_changes_nothing(repo):
    assert changed(repo, "We use Go 1.24.", "go.mod", "go %\n", "1.24.1", "1.24.9") == []


def test_an_image_that_lags_behind_does_not_excuse_a_line(repo):
    others = {"Dockerfile": "FROM golang:1.24\n", "tools/go.mod": "go 1.24\n"}
    assert len(changed(repo, "We use Go 1.24.", "go.mod", "go %\n", "1.24", "1.26", others)) == 1


def test_an_image_does_not_overrule_a_manifest(repo):
    others = {"go.mod": "go 1.24\n"}
    assert changed(repo, "We use Go 1.24.", "Dockerfile", "FROM golang:%\n", "1.24", "1.26", others) == []


@pytest.mark.parametrize(("file", "expected"), [("CLAUDE.md", 0), ("web/CLAUDE.md", 1), ("app/CLAUDE.md", 0)])
def test_a_nested_file_is_held_to_its_own_package(repo, file, expected):
    others = {"app/package.json": '{"react": "18"}'}
    found = changed(repo, "We use React 18.", "web/package.json", '{"react": "%"}', "18", "19", others, file)
    assert len(found) == expected


@pytest.mark.parametrize(
    ("text", "before", "now"),
    [
        (
            "`maxWait` is 30 seconds.",
            {"a.go": "const maxWait = 30 * Second\n"},
            {"a.go": "const maxWait = 2 * Minute\n"},
        ),
        ("`strict_mode` is true.", {"a.toml": "strict_mode = true\n"}, {"a.toml": "strict_mode = false\n"}),
        (
            "We use React 17.",
            {"a/package.json": '{"react": "17"}', "b/package.json": '{"react": "17"}'},
            {"a/package.json": '{"react": "18"}', "b/package.json": '{"react": "19"}'},
        ),
    ],
)
def test_a_value_that_cannot_simply_stand_in_is_reported_and_not_written(repo, text, before, now):
    assert len(after(repo, text, before, now)) == 1
    assert fixed(repo) == text


def test_a_value_that_moves_to_another_file_is_still_true(repo):
    now = {"a.py": "MAX_RETRIES = 9\n", "b.py": "MAX_RETRIES = 3\n"}
    assert after(repo, "`MAX_RETRIES` is 3.", {"a.py": "MAX_RETRIES = 3\n"}, now) == []
