"""Which names `dead-name` takes to be gone, and which it leaves alone."""

import pytest

from tests.checks.drift_support import HASHER, RENAMED, USES_HASHER, after, findings, fixed

OTHER = "x = 1\n"
SKILL = "---\nname: {}\ndescription: Use when asked.\n---\n\nDo it.\n"


def names(messages):
    return [message.split("`")[1] for message in messages]


@pytest.mark.parametrize(
    ("text", "path", "code", "name"),
    [
        (USES_HASHER, "app.py", HASHER, "hash_password"),
        ("The `Hasher` holds the salt.", "app.py", "class Hasher:\n    pass\n", "Hasher"),
        ("Go through OrderService for orders.", "O.java", "public class OrderService {\n}\n", "OrderService"),
        ("Call `ParseOrder()`.", "o.go", "func (p *Parser) ParseOrder(s string) error {\n}\n", "ParseOrder"),
        ("Call `load_all`.", "lib.rs", "pub(crate) async fn load_all() {}\n", "load_all"),
        ("Call `useCart`.", "c.ts", "export const useCart = () => {};\n", "useCart"),
        (
            "Call `sendMail`.",
            "m.ts",
            "class M {\n  async sendMail(to: string): Promise<void> {\n",
            "sendMail",
        ),
        ("Call `GetOrder`.", "S.cs", "    public Task<Order> GetOrder(int id)\n", "GetOrder"),
        ("Set REDIS_URL first.", "s.js", "connect(process.env.REDIS_URL);\n", "REDIS_URL"),
        ("Set `REDIS_URL` first.", ".env.example", "REDIS_URL=\n", "REDIS_URL"),
        ("Tune `pool_size`.", "config.yaml", "db:\n  pool_size: large\n", "pool_size"),
        ("Pass `--dry-run`.", "cli.py", 'parser.add_argument("--dry-run")\n', "--dry-run"),
        ("Pass `--dry-run`.", "cli.rs", "    #[arg(long)]\n    pub dry_run: bool,\n", "--dry-run"),
        ("Poll `GET /api/jobs/:id`.", "api.py", '@app.get("/api/jobs/{job_id}")\n', "/api/jobs/:id"),
        ("Poll `/api/jobs`.", "api.js", "router.get('/jobs', list);\n", "/api/jobs"),
        ("Run `task lint`.", "Taskfile.yml", "tasks:\n  lint:\n    cmds: [ruff]\n", "lint"),
        ("Run `./mvnw verify -Pfast`.", "pom.xml", "<profile>\n  <id>fast</id>\n</profile>\n", "fast"),
        ("Run `nox -s types`.", "noxfile.py", "def types(session):\n    pass\n", "types"),
        ("Run `bin/rails db:scrub`.", "lib/db.rake", "namespace :db do\n  task :scrub do\n", "db:scrub"),
        ("```sh\nshop-cli sync\n```", "package.json", '{"bin": {\n"shop-cli": "a.js"\n}}', "shop-cli"),
        ("Render `SidePanel`.", "p.rb", "class Views::SidePanel < Base\nend\n", "SidePanel"),
        ("Poll `/health`.", "m.go", 'mux.HandleFunc("GET /health", h)\n', "/health"),
        ("Poll `/api/orders/` often.", "urls.py", 'path("api/orders/", v)\n', "/api/orders"),
        ("```c\nparse_header(s);\n```", "h.c", "int parse_header(char *s)\n{\n", "parse_header"),
        ("Log to `user_events`.", "schema.sql", "CREATE TABLE user_events (\n", "user_events"),
        ("Types are in `@shop/core`.", "core/package.json", '{\n"name": "@shop/core"\n}', "@shop/core"),
        ("- Jobs: GoodJob", "Gemfile", 'gem "good_job"\n', "GoodJob"),
        ("Format with `isort`.", "pyproject.toml", 'dev = [\n  "isort>=5",\n]\n', "isort"),
        ("We query with Prisma.", "package.json", '{"dependencies": {"@prisma/client": "^5"}}', "Prisma"),
        ("Use claude-3-5-haiku-2024.", "m.py", 'MODEL = "claude-3-5-haiku-2024"\n', "claude-3-5-haiku-2024"),
        ("```ruby\nPriceList.new\n```", "p.rb", "class PriceList\nend\n", "PriceList"),
    ],
)
def test_a_name_that_the_code_loses_is_reported(repo, text, path, code, name):
    assert names(after(repo, text, {path: code}, {path: OTHER})) == [name]


@pytest.mark.parametrize(
    ("text", "path", "name"),
    [
        ("Ship with `/deploy`.", ".claude/commands/deploy.md", "deploy"),
        ("Ask the `reviewer` subagent.", ".claude/agents/reviewer.md", "reviewer"),
        ("Start with `release-notes`.", ".claude/skills/release-notes/SKILL.md", "release-notes"),
        ("Wrap it in `<PriceTag>`.", "ui/PriceTag.vue", "PriceTag"),
        ("Poll `/api/jobs/[id]`.", "app/api/jobs/[id]/route.ts", "/api/jobs/[id]"),
    ],
)
def test_a_file_defines_its_own_name(repo, text, path, name):
    before = {path: SKILL.format(name), "app.py": "deploy = reviewer = 1\n"}
    assert names(after(repo, text, before, {path: None})) == [name]


def test_an_edit_to_a_subagent_removes_nothing(repo):
    path = ".github/agents/code-reviewer.agent.md"
    assert after(repo, "Ask `code-reviewer`.", {path: "Review.\n"}, {path: "Review well.\n"}) == []


@pytest.mark.parametrize(
    ("path", "content"),
    [
        ("b.py", "# hash_password was here\n"),
        ("b.py", "x = 1  # was hash_password\n"),
        ("b.py", 'def f():\n    """Do it.\n\n    hash_password(x)\n    """\n'),
        ("b.ts", "/*\nhash_password(x)\n*/\n"),
        ("b.vue", "<!--\nhash_password(x)\n-->\n"),
        ("b.py", "#def hash_password(x):\n"),
        ("b.sql", "-- hash_password(x)\n"),
        ("b.py", 'log("could not hash_password for this user")\n'),
        ("docs/auth.md", "hash_password(x)\n"),
        ("CHANGELOG", "hash_password(x)\n"),
        ("package-lock.json", '{"hash_password": 1}\n'),
        ("db/migrations/0002_users.py", "hash_password(x)\n"),
        ("tests/test_gone.py", 'assert not hasattr(app, "hash_password")\n'),
        ("b.py", "hash_password_v2(x)\n"),
    ],
)
def test_a_name_that_survives_only_in_passing_is_gone(repo, path, content):
    found = after(repo, USES_HASHER, {"app.py": HASHER, path: content}, {"app.py": OTHER})
    assert found == ["Uncommitted work removes `hash_password` from app.py."]


@pytest.mark.parametrize(
    ("path", "content"),
    [
        ("b.py", HASHER),
        ("b.py", "from passlib import hash_password\n"),
        ("b.c", "#define hash_password(x) x\n"),
        ("b.ts", "/* fast */ hash_password(x)\n"),
        ("b.ts", 'glob("src/*"); hash_password(x)\n'),
        ("b.py", 'run(\n    """\n    select hash_password(x)\n    """\n)\n'),
        ("tests/helpers.py", HASHER),
        ("lib/hash_password.sh", "echo\n"),
    ],
)
def test_a_name_that_the_code_still_has_is_alive(repo, path, content):
    assert after(repo, USES_HASHER, {"app.py": HASHER}, {"app.py": OTHER, path: content}) == []


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("Build queries with `URLSearchParams`.", "const q = new URLSearchParams();\n"),
        ("Cache with `useMemo`.", 'import {\n  UseThing,\n  useMemo,\n} from "react";\n'),
        ("Catch `HttpError`.", "from web import (\n    HttpError,\n)\n"),
        ("Open it with `gh pr create --draft`.", 'parser.add_argument("--draft")\n'),
        ("```ts\nconst totalPrice = sum(items);\n```", "  const totalPrice = 1;\n"),
        ("Return a `result`.", "result = compute()\n"),
        ("Call `never_existed`.", HASHER),
    ],
)
def test_a_name_that_was_never_the_projects_own_is_left_alone(repo, text, code):
    assert after(repo, text, {"app.ts": code}, {"app.ts": OTHER}) == []


@pytest.mark.parametrize(
    "text",
    [
        "Never call `hash_password`.",
        "Do not use `md5` or `hash_password` here.",
        "Use bcrypt instead of `hash_password`.",
        "`hash_password` is forbidden.",
        "`hash_password` was removed.",
        "Avoid these:\n\n- `hash_password`",
        "## Anti-patterns\n\n- Calling `hash_password`",
        "Name functions with a verb, e.g. `hash_password`.",
        "## Changelog\n\n- Added `hash_password`.",
        "<!-- `hash_password` -->",
        "<!-- total-recall: ignore-next[dead-name] It comes back. -->\nCall `hash_password`.",
    ],
)
def test_a_line_that_does_not_rely_on_the_name_is_left_alone(repo, text):
    assert after(repo, text, {"app.py": HASHER}, {"app.py": OTHER}) == []


def test_a_qualified_name_counts_as_a_whole(repo):
    before = {"a.rb": "class Account\nend\n", "b.rb": "class Account::Balance\nend\n"}
    now = {"b.rb": "class Balance\nend\n"}
    assert names(after(repo, "Sum with `Account::Balance.new`.", before, now)) == ["Account::Balance"]


def test_a_member_that_leaves_its_class_is_gone_though_another_class_has_one(repo):
    cart = "class Cart:\n    def total(self):\n        pass\n"
    before = {"cart.py": cart, "bill.py": cart.replace("Cart", "Bill")}
    now = {"cart.py": "class Cart:\n    pass\n"}
    assert names(after(repo, "Call `Cart.total()`.", before, now)) == ["Cart.total"]


def test_a_qualified_name_that_becomes_nested_is_alive(repo):
    nested = "module Account\n  class Balance\n  end\nend\n"
    assert (
        after(repo, "See `Account::Balance`.", {"b.rb": "class Account::Balance\nend\n"}, {"b.rb": nested})
        == []
    )


def test_a_script_of_a_known_runner_is_left_to_dead_reference(repo):
    before = {"package.json": '{"scripts": {\n"test:unit": "jest"\n}}'}
    assert after(repo, "Run `npm run test:unit`.", before, {"package.json": '{"scripts": {}}'}) == []


def test_a_file_that_grows_too_large_to_read_loses_nothing(repo):
    assert after(repo, USES_HASHER, {"app.py": HASHER}, {"app.py": "x = 1\n" * 200_000 + RENAMED}) == []


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_a_rename_is_followed_in_every_place(repo, ending):
    text = f"{USES_HASHER}\n\n```python\nhash_password(hash_password(x))\n```"
    before, now = ({"app.py": "\ufeff" + code.replace("\n", ending)} for code in (HASHER, RENAMED))
    found = after(repo, text, before, now)
    assert found == ["Uncommitted work renames `hash_password` to `derive_key` in app.py."] * 2
    assert fixed(repo) == text.replace("hash_password", "derive_key")
    assert findings(repo) == []


@pytest.mark.parametrize(
    "alias",
    [
        "hash_password = derive_key\n",
        "def hash_password(password):\n    warn(DeprecationWarning)\n    return derive_key(password)\n",
    ],
)
def test_a_rename_throughout_the_code_counts_though_an_alias_stays(repo, alias):
    before = {"app.py": HASHER, "use.py": "key = hash_password(word)\n"}
    now = {"app.py": f"{RENAMED}\n\n{alias}", "use.py": "key = derive_key(word)\n"}
    assert len(after(repo, USES_HASHER, before, now)) == 1
    assert fixed(repo) == "Store passwords with `derive_key`."


def test_a_name_that_is_only_deprecated_is_alive(repo):
    assert after(repo, USES_HASHER, {"app.py": HASHER}, {"app.py": f"@deprecated\n{HASHER}"}) == []


def test_a_rename_is_followed_into_a_new_file(repo):
    after(repo, USES_HASHER, {"app.py": HASHER}, {"app.py": None, "kdf.py": RENAMED})
    assert fixed(repo) == "Store passwords with `derive_key`."


@pytest.mark.parametrize(
    ("text", "now"),
    [
        (USES_HASHER, "def send_mail(password):\n    return smtp.send(password)\n"),
        (USES_HASHER, RENAMED + RENAMED.replace("derive_key", "derive_token")),
        (USES_HASHER, HASHER.replace("hash_password", "legacy_hash")),
        (f"{USES_HASHER} Keys come from `derive_key`.", RENAMED),
        (f"{USES_HASHER}\n\nNever log what `hash_password` gets.", RENAMED),
    ],
)
def test_an_uncertain_rename_is_reported_and_not_followed(repo, text, now):
    assert len(after(repo, text, {"app.py": HASHER}, {"app.py": now})) == 1
    assert fixed(repo) == text


def calling(name, body="return token.ok"):
    return {"a.py": f"def {name}(token):\n    {body}\n", "b.py": f"from a import {name}\n"}


@pytest.mark.parametrize(
    ("text", "before", "now"),
    [
        ("Ask `is_valid` first.", calling("is_valid"), calling("is_expired", "return not token.ok")),
        ("Node's `util.parse_args` is best.", calling("parse_args"), calling("tail_args")),
        ("Django's `check_token` is best.", calling("check_token"), calling("vet_token")),
        ("Use `make_client` in `packages/api`.", calling("make_client"), calling("make_browser")),
        (
            "Turn `ENABLE_CACHE` on for speed.",
            {"a.py": "ENABLE_CACHE = flag()\nlog(ENABLE_CACHE)\nif ENABLE_CACHE:\n"},
            {"a.py": "DISABLE_CACHE = flag()\nlog(DISABLE_CACHE)\nif not DISABLE_CACHE:\n"},
        ),
        (
            "`WAIT_SECONDS=30` is enough.",
            {"a.py": "WAIT_SECONDS = read()\nwait(WAIT_SECONDS)\n"},
            {"a.py": "WAIT_MS = read()\nwait(WAIT_MS)\n"},
        ),
        (
            "Format with `date-fns`.",
            {"package.json": '{\n"date-fns": "1"\n}', "a.js": 'import f from "date-fns";\n'},
            {"package.json": '{\n"light-date": "1"\n}', "a.js": 'import f from "light-date";\n'},
        ),
    ],
)
def test_a_replacement_that_may_mean_something_else_is_not_written(repo, text, before, now):
    assert len(after(repo, text, before, now)) == 1
    assert fixed(repo) == text


@pytest.mark.parametrize(
    ("text", "before", "now"),
    [
        ("Poll `/api/users/:id`.", 'app.get("/api/users/:id")', 'app.use("/api/users", r)\nr.get("/:id")'),
        ("Set `DATABASE_URL`.", 'url = environ["DATABASE_URL"]', "class Settings:\n    database_url: str"),
        ("Pass `--dry-run`.", 'p.add_argument("--dry-run")', "def main(dry_run: bool):"),
        ("Pass `--port`.", 'case "--port":', 'flag.Int("port", 0, "")'),
        ("Set `RUST_LOG`.", 'env["RUST_LOG"] = level', "pass"),
    ],
)
def test_a_name_that_a_framework_or_a_tool_still_provides_is_alive(repo, text, before, now):
    assert after(repo, text, {"main.py": before}, {"main.py": now}) == []


@pytest.mark.parametrize("path", ["requirements/dev.txt", "dev-requirements.txt"])
def test_a_dependency_that_moves_to_another_list_is_alive(repo, path):
    now = {"requirements.txt": "flask\n", path: "ruff==1\n"}
    assert after(repo, "Lint with `ruff`.", {"requirements.txt": "flask\nruff==1\n"}, now) == []


def test_a_skill_keeps_the_name_in_its_front_matter(repo):
    old, new, text = ".claude/skills/deploy/SKILL.md", ".claude/skills/ship/SKILL.md", SKILL.format("deploy")
    assert after(repo, "Use the `deploy` skill.", {old: text}, {old: None, new: text}) == []


@pytest.mark.parametrize(
    "text",
    [
        "Never bypass `hash_password`.",
        "Don't forget to call `hash_password`.",
        "Not md5, use `hash_password`.",
    ],
)
def test_a_negation_that_protects_a_name_is_no_ban(repo, text):
    assert len(after(repo, text, {"app.py": HASHER}, {"app.py": OTHER})) == 1


def test_a_file_that_git_now_ignores_may_still_be_there(repo):
    assert (
        after(repo, USES_HASHER, {"tools/a.py": HASHER}, {"tools/a.py": None, ".gitignore": "tools/\n"}) == []
    )


def test_a_service_that_keeps_its_variable_outlives_its_package(repo):
    before = {"Gemfile": 'gem "supabase"', "db.rb": 'connect(ENV["SUPABASE_URL"])'}
    assert after(repo, "The data is in Supabase.", before, {"Gemfile": 'gem "pg"'}) == []


@pytest.mark.parametrize(
    ("file", "text", "path", "code"),
    [
        ("CLAUDE.md", USES_HASHER, ".claude/skills/tips/sample.py", HASHER),
        ("CLAUDE.md", f"```python\n{HASHER}```", "app.py", HASHER),
        ("web/CLAUDE.md", "```python\nhash_password(x)\n```", "api/app.py", HASHER),
        ("CLAUDE.md", "| Kind | Example |\n|---|---|\n| verb | `hash_password` |", "app.py", HASHER),
        ("CLAUDE.md", "Export PYPI_TOKEN.", "ci.yml", "PYPI_TOKEN: ${{ secrets.PYPI_TOKEN }}\n"),
        ("CLAUDE.md", "Write it in Python.", "pyproject.toml", 'requires-python = ">=3.11"\n'),
        (".claude/skills/tune/SKILL.md", "Set `TORCH_HOME`.", "app.py", 'env["TORCH_HOME"] = x\n'),
        (".claude/skills/tune/SKILL.md", "Install `torch`.", "requirements.txt", "torch==2\n"),
    ],
)
def test_a_place_that_only_shares_a_name_with_the_code_is_left_alone(repo, file, text, path, code):
    assert after(repo, text, {path: code}, {path: "\n"}, file=file) == []
