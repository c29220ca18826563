import pytest

from tests.checks.dead_support import findings, fixed, head, messages, move, sources, targets

RULE = ".claude/rules/calls.md"


@pytest.mark.parametrize(
    "text",
    [
        "[Setup](docs/setup.md)",
        "![Setup](<docs/setup.md> 'How')",
        "[Setup][1]\n\n[1]: docs/setup.md",
        '<a href="docs/setup.md">Setup</a>',
    ],
)
def test_a_link_that_does_not_resolve_needs_no_history(repo, text):
    repo.commit({"CLAUDE.md": text + "\n"})
    assert messages(repo) == ["The link `docs/setup.md` leads nowhere: the project has no such file."]


@pytest.mark.parametrize(
    "text",
    [
        "[a](../../docs/the%20guide.md) [b](docs/the%20guide.md?plain=1#L3) [c](/docs/) [d](src/app.ts:12)",
        "[a](https://example.com/x.md) [b](mailto:a@example.com) [c](../../../../issues/1.md)",
        "[text](url) [a](path/to/guide.md) [b]({name}.md) [c](/pricing) [d](dist/report.md)",
        "[a](/home/me/notes.md) [b](/docs/intro/) [c](/logo.png)",
        "Link pages like [Setup](setup.md).",
        "`[Setup](setup.md)`\n\n```\n[Setup](setup.md)\n```",
        "```markdown\n# Title\n```sh\nls\n```\n[Setup](setup.md)\n```",
        "[Notes](private/notes.md)",
        "## Step 2: write the test\n\nFile: [src/app.test.ts](src/app.test.ts)",
    ],
)
def test_links_that_are_alive_or_no_links(repo, text):
    repo.commit({RULE: text + "\n", ".gitignore": "private/\n", **sources("docs/the guide.md", "src/app.ts")})
    assert targets(repo) == []


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("[Guide](../../docs/guide.md#top)", "[Guide](../../help/the%20guide.md#top)"),
        ("[Guide](<docs/guide.md>)", "[Guide](<help/the guide.md>)"),
        ("[Guide](/docs/guid%65.md)", "[Guide](/help/the%20guide.md)"),
        ("[`docs/guide.md`](../../docs/guide.md)", "[`help/the guide.md`](../../help/the%20guide.md)"),
    ],
)
def test_a_link_follows_a_move(repo, old, new):
    repo.commit({RULE: old + "\n", **sources("docs/guide.md")})
    move(repo, "docs/guide.md", "help/the guide.md")
    repo.commit()

    assert len(findings(repo)) == 1
    assert fixed(repo, RULE) == new + "\n"


def test_a_link_breaks_when_its_own_file_moves(repo):
    repo.commit({RULE: "Read [the guide](../../docs/guide.md).\n", **sources("docs/guide.md")})
    move(repo, RULE, ".claude/rules/net/calls.md")
    repo.commit()

    assert messages(repo) == [
        f"`../../docs/guide.md` is now `../../../docs/guide.md`: this file was moved by {head(repo)} "
        f"from `{RULE}`."
    ]
    assert fixed(repo, ".claude/rules/net/calls.md") == "Read [the guide](../../../docs/guide.md).\n"


def test_anchors(repo):
    guide = "# Q & A\n\n## Use `x` [now](y)\n\nSetext\n---\n\n"
    guide += "## Twice\n## Twice\n<a id='spot'></a>\n```\n# Code\n```\n"
    alive = ["q--a", "q-a", "use-x-now", "setext", "twice-1", "spot", "L10-L12"]
    links = [f"[a](docs/guide.md#{anchor})" for anchor in (*alive, "code")]
    text = "\n".join(["# Été", *links, "[b](#%C3%A9t%C3%A9) [c](#winter) [d](app.py#main)\n"])
    repo.commit({"CLAUDE.md": text, "docs/guide.md": guide, "app.py": ""})

    assert messages(repo) == [
        "`docs/guide.md#code` names no heading of `docs/guide.md`.",
        "`#winter` names no heading of this file.",
    ]


def test_imports(repo):
    text = "@docs/style.md\n@docs/setup.md\n\nAsk @maria about @scope/package, @app.route and @/lib/api.ts.\n"
    repo.commit({"CLAUDE.md": text, **sources("docs/style.md")})
    assert messages(repo) == ["The import `docs/setup.md` leads nowhere: the project has no such file."]

    move(repo, "docs/style.md", "help/style.md")
    repo.commit()
    assert len(findings(repo)) == 2
    assert fixed(repo) == text.replace("docs/style", "help/style")


def test_outside_git_the_disk_says_what_exists(folder):
    text = (
        "[a](docs/) [b](docs/guide.md) [c](docs/setup.md) `src/app.ts`\n\nRun `make test` and `make lint`.\n"
    )
    folder.write({"CLAUDE.md": text, "docs/guide.md": "", "Makefile": "test:\n"})
    assert targets(folder, "lint") == ["docs/setup.md", "make lint"]


def test_pasted_documentation_is_one_finding(repo):
    repo.commit({RULE: "".join(f"- [Hook](../hook{number}.md)\n" for number in range(30))})
    [message] = messages(repo)
    assert "has no `.claude/hook0.md`. So do 29 more" in message


def test_an_ignored_link_on_disk_hides_no_other_ignored_target(repo):
    repo.commit({"CLAUDE.md": "[a](shared/a.md) [b](private/b.md)\n", ".gitignore": "shared\nprivate/\n"})
    (repo.root / "shared").symlink_to(repo.root.parent)
    assert targets(repo) == []


def test_an_import_on_its_own_line_is_meant(repo):
    repo.commit({"CLAUDE.md": "## Examples\n\nHow tests are written:\n@docs/tests.md\n"})
    assert targets(repo) == ["docs/tests.md"]


def test_a_link_from_the_root_needs_no_history(repo):
    repo.commit({"api/CLAUDE.md": "Read [this](/docs/setup.md).\n", **sources("docs/guide.md")})
    assert targets(repo) == ["/docs/setup.md"]
