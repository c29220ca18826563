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
        ("We use Go\xa0%.", "go.mod", "go %\r", "1.24", "1.26", "1.24", "1.26"),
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


@pytest.mark.parametrize(
    ("text", "path", "template", "old", "new"),
    [
        ("We use pydantic 2.", "requirements.txt", "pydantic%\n", "==2.5.0", "<3"),
        ("We use React 18.", "package.json", '{"react": "%"}', "^18.0.0", "^17.0.0 || ^18.0.0"),
        ("We use Django 4.2.", "requirements.txt", "django%\n", "==4.2.1", ">=4.1,<5"),
        ("`SESSION_TTL` is 3600.", "a.py", "SESSION_TTL = %\n", "3600", "60 * 60"),
        ("`PAGE_SIZE` is 1024.", "a.py", "PAGE_SIZE = %\n", "1024", "0x400"),
        ("`MAX_WAIT` is 30.", "a.py", "MAX_WAIT = %\n", "30", "30.0"),
        ("The admin UI is on port 3001.", "a.yaml", "%\n", "admin:\n  port: 3001", "metrics:\n  port: 9100"),
    ],
)
def test_a_change_that_gives_the_thing_no_other_value_is_left_alone(repo, text, path, template, old, new):
    assert changed(repo, text, path, template, old, new) == []


@pytest.mark.parametrize(
    ("text", "path", "template", "old", "new"),
    [
        ("`SESSION_TTL` is 3600 (one hour).", "a.py", "SESSION_TTL = %\n", "3600", "86400"),
        ("`MAX_WAIT` is 30 seconds.", "a.py", "MAX_WAIT = %\n", "30  # seconds", "30000  # milliseconds"),
        ("Go 1.21 shares loop variables.", "go.mod", "go %\n", "1.21", "1.24"),
        ("It is on port 3000, so map `3000:3000`.", "a.js", "const PORT = %;\n", "3000", "4000"),
    ],
)
def test_a_line_that_says_more_of_the_old_value_is_reported_and_not_rewritten(
    repo, text, path, template, old, new
):
    assert len(changed(repo, text, path, template, old, new)) == 1
    assert fixed(repo) == text


def test_a_port_that_another_file_maps_otherwise_is_not_rewritten(repo):
    before = {"Dockerfile": "EXPOSE 8080\n", "compose.yaml": '- "8080:8080"\n'}
    now = {"Dockerfile": "EXPOSE 3000\n", "compose.yaml": '- "80:3000"\n'}
    assert len(after(repo, "Open localhost:8080.", before, now)) == 1
    assert fixed(repo) == "Open localhost:8080."


def test_a_formatter_does_not_hide_a_changed_value(repo):
    changed(repo, "`MaxConns` is 10.", "a.go", "const (\n\tMaxConns %\n)\n", "= 10", "     = 20")
    assert fixed(repo) == "`MaxConns` is 20."


def test_a_line_that_names_a_folder_may_mean_its_version(repo):
    others = {"apps/billing/.nvmrc": "16\n"}
    assert changed(repo, "The billing app uses Node 16.", ".nvmrc", "%\n", "16", "22", others) == []


@pytest.mark.parametrize(("new", "expected"), [("1.24.9", 0), ("1.25.0", 1)])
def test_a_patch_release_is_not_worth_an_edit(repo, new, expected):
    assert len(changed(repo, "We use Go 1.24.1.", "go.mod", "go %\n", "1.24.1", new)) == expected
