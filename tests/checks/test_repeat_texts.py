"""Pairs of sections, and whether they say the same things."""

import pytest

from tests.checks.project import findings

ERRORS = """## Error handling

- Never swallow an exception; log it with the request id and raise it again.
- Return errors to clients as JSON with a stable code and a readable message.
- Retry failed network calls three times with exponential backoff.
- Do not show stack traces to end users in production.
- Validate all input at the edge of the service before using it.
"""
ERRORS_REWORDED = """## When things fail

1. Check every incoming value at the service boundary first.
2. Exceptions must not be silently ignored: record them along with the request id, then rethrow.
3. API failures go back to the caller in JSON, carrying a fixed code and a human-friendly message.
4. A network request that fails gets three more attempts, backing off exponentially.
5. In production, users should never see a stack trace.
"""
COMMITS = """## Commits

Write the commit subject in the imperative mood and keep it short.
Explain in the body why the change was needed.
Keep each commit to one logical change. Run the whole test suite before you push.
"""
COMMITS_REWORDED = """## Git habits

- A commit should contain a single logical change and nothing else.
- Subjects of commits are brief and imperative.
- Use the message body to give the reason for the change.
- All tests have to be run prior to pushing.
"""
SECRETS = """## Secrets

- Never commit API keys, passwords or tokens to the repository.
- Load all credentials from environment variables when the application starts.
- Rotate a secret immediately if it has been exposed in a log or a commit.
"""
SECRETS_REWORDED = """## Credentials

- Keys, tokens and passwords must not be checked into version control.
- The app reads its credentials from the environment at startup.
- If a secret leaks into logs or git history, replace it right away.
"""
CHINESE = """## 数据库

- 所有数据库迁移都必须可以回滚,并且先在测试环境中验证。
- 不要在循环中执行查询,应当使用批量操作来减少往返。
- 金额字段一律使用整数保存,单位是分,不要使用浮点数。
"""
OTHER_CHINESE = """## 界面

- 每张图片都要提供替代文字,方便使用读屏软件的人。
- 按钮的颜色必须来自主题文件,不能直接写在组件里面。
- 页面加载超过一秒时,需要显示骨架屏而不是空白页面。
"""
SERVICE = """## {0} service

- The {0} service lives in `services/{1}` and listens on port {2}.
- Run its tests with `make test-{1}` before every commit.
- Deploy it with `./deploy.sh {1}` once the pipeline is green.
- Its logs are written to `/var/log/{1}.log` and kept for a month.
- Ask in the `#{1}` channel before changing its public interface.
"""
LANGUAGE = """## {0}

- Format all {0} code with {1} before you commit it.
- Lint the {0} sources with {2} and fix every warning.
- Write {0} unit tests with {3}, next to the code under test.
- Manage the {0} dependencies with {4}, and commit the lock file.
"""
SUMMARY = """## Errors

In short, with the details in `b.md`:

- Never swallow an exception.
- Return errors as JSON.
- Retry failed network calls.
- Show no stack traces to users.
- Validate all input.
"""
RECIPE = """## {0}

```sh
git clone https://example.com/acme/shop.git && cd shop
git submodule update --init --recursive
python -m venv .venv && source .venv/bin/activate
pip install --requirement requirements.txt
{1}
```
"""
REVIEWS = """## Pull requests

- Open a pull request for each change, and link the ticket in its description.
- Ask for two approvals before merging into the main branch.
- Squash the commits when you merge, and delete the branch afterwards.
- Rebase on the main branch instead of merging it into yours.
"""
REPEATS = {
    "word for word": (ERRORS, ERRORS),
    "in other words and order": (ERRORS, ERRORS_REWORDED),
    "prose as a list": (COMMITS, COMMITS_REWORDED),
    "three points in other words": (SECRETS, SECRETS_REWORDED),
    "another script": (CHINESE, CHINESE),
    "within a longer section": (REVIEWS + ERRORS.partition("\n\n")[2], ERRORS),
}
OTHERS = {
    "one subject, other points": (COMMITS, REVIEWS),
    "other texts in another script": (CHINESE, OTHER_CHINESE),
    "a template": (SERVICE.format("Billing", "billing", 8001), SERVICE.format("Search", "search", 8002)),
    "a template with plain words": (
        LANGUAGE.format("Python", "black", "ruff", "pytest", "poetry"),
        LANGUAGE.format("TypeScript", "prettier", "eslint", "vitest", "pnpm"),
    ),
    "a summary": (SUMMARY, ERRORS),
    "a pointer": ("## Errors\n\nFollow the rules on exceptions, retries and input in `b.md`.\n", ERRORS),
}


def repeats(repo, *arguments):
    return [finding for finding in findings(repo, *arguments) if finding["code"] == "repeat"]


def laid_out(texts, layout):
    if layout == "two files":
        return {".claude/rules/a.md": texts[0], ".claude/rules/b.md": texts[1]}
    return {"CLAUDE.md": f"{texts[0]}\n## Layout\n\nThe web client is in its own folder.\n\n{texts[1]}"}


@pytest.mark.parametrize("layout", ["two files", "one file"])
@pytest.mark.parametrize("name", [*REPEATS, *OTHERS])
def test_only_the_same_things_are_a_repeat(repo, name, layout):
    repo.commit(laid_out((REPEATS | OTHERS)[name], layout))
    assert len(repeats(repo)) == (name in REPEATS)


def test_recipes_in_one_file_may_share_steps(repo):
    recipes = RECIPE.format("To run the shop", "make serve"), RECIPE.format("To build the docs", "make html")
    repo.commit(laid_out(recipes, "one file"))
    assert repeats(repo) == []


def test_many_files_that_share_a_line_with_a_named_file_do_not_hide_its_original(repo):
    shared = (
        "## Deploy\n\nDeploy containers through the staging pipeline and watch the rollout dashboard.\n\n"
    )
    copy = ".claude/rules/z.md"
    files = {f".claude/rules/part-{number}.md": f"# Part {number}\n\n{shared}" for number in range(13)}
    files["CLAUDE.md"] = f"# Project\n\n{ERRORS}- Keep modules small and name them after their purpose.\n"
    repo.commit({**files, copy: f"# Zed\n\n{shared}{ERRORS}"})
    assert [finding["path"] for finding in repeats(repo, "lint", copy)] == [copy]
