"""Landmarks for the embedding model: the subjects that rule files commonly cover, and empty titles."""

TOPICS = {
    "testing": "writing unit tests, mocks, fixtures and test coverage",
    "commit messages": "git commit message format",
    "git workflow": "git branches, merging, pull requests and code review",
    "build commands": "commands to install, build and run the project",
    "dev environment": "local development environment and tool setup",
    "linting": "running the linter, formatter and type checker",
    "code style": "code style, naming conventions, functions and imports",
    "types": "static types, interfaces and type annotations",
    "comments": "code comments and docstrings",
    "documentation": "writing documentation pages, readme and markdown",
    "architecture": "architecture, layers, modules and their responsibilities",
    "project layout": "directory structure and key files",
    "project overview": "project overview, purpose and technology stack",
    "dependencies": "dependencies, package manager and version pinning",
    "releases": "releases, version numbers, changelog and publishing",
    "ci": "continuous integration pipelines and github actions",
    "deployment": "deployment to production servers and cloud infrastructure",
    "containers": "docker images, containers and kubernetes",
    "configuration": "configuration files, settings and environment variables",
    "security": "security, secrets, input validation and vulnerabilities",
    "authentication": "authentication, sessions, roles and permissions",
    "error handling": "error handling, exceptions and retries",
    "logging": "logging, metrics and monitoring",
    "debugging": "debugging and troubleshooting problems",
    "performance": "performance, caching and memory use",
    "concurrency": "concurrency, threads, async tasks and queues",
    "database": "database schema, sql queries and migrations",
    "api design": "http api endpoints, requests and responses",
    "data models": "domain models, schemas and serialization",
    "ui components": "user interface components, views and props",
    "styling": "css styling, colors, themes and layout",
    "state management": "frontend state management and data fetching",
    "routing": "pages, urls, routing and navigation",
    "accessibility": "accessibility, keyboard and screen readers",
    "localization": "translations, languages and locales",
    "code generation": "generated code and code generators",
    "command line": "command line interface, flags and shell scripts",
    "planning": "planning tasks, tickets and asking before making changes",
    "agent behavior": "how the ai assistant should respond, use tools and delegate",
    "payments": "payments, billing and money",
}
"""What to embed, by a short name."""

GENERIC_TITLES = (
    "general rules",
    "project conventions",
    "instructions for the AI coding agent",
    "CLAUDE.md",
    "gotchas and common pitfalls",
    "development workflow",
    "miscellaneous notes",
)

_CATCH_ALLS = (
    "assorted caveat gotcha learned learning lesson misc miscellaneous note pitfall quirk remember tip"
)
CATCH_ALLS = frozenset(_CATCH_ALLS.split())
"""Words for a place to put things. A title with nothing else says that the file has no subject."""
