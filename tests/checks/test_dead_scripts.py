import json

import pytest

from tests.checks.dead_support import fixed, head, messages, remove, targets


def package(name="shop", **scripts):
    return json.dumps({"name": name, "scripts": scripts, "devDependencies": {"vitest": "1"}})


PROJECT = {
    "package.json": package(build="tsc"),
    "web/package.json": package("@shop/web", dev="vite"),
    "Makefile": "include mk/docs.mk\nFLAGS := a:b\ntest lint: build\n\techo done:\nrun-%:\n",
    "mk/docs.mk": "docs:\n",
    "api/Makefile": "serve:\n",
    "justfile": "import 'ci.just'\nalias t := test\nmod db\nlevel := '1'\n@test arg='a':\n  echo\n",
    "ci.just": "release:\n",
}


@pytest.mark.parametrize(
    "command",
    [
        "npm run deploy",
        "pnpm test:e2e",
        "CI=1 yarn run test:e2e",
        "cd web && npm run build",
        "npm --prefix web run build",
        "pnpm --filter @shop/web run build",
        "make deploy",
        "make -j 4 FAST=1 deploy",
        "make -C api test",
        "just level",
    ],
)
def test_a_script_that_no_manifest_has(repo, command):
    repo.commit({**PROJECT, "CLAUDE.md": f"Run `{command}`.\n\n```sh\n{command}\n```\n"})
    assert targets(repo) == [command.removeprefix("cd web && ").removeprefix("CI=1 ")] * 2


@pytest.mark.parametrize(
    "text",
    [
        "`npm run build -- --watch`, `npm run dev`, `npm run dev -w web`, `pnpm -r run dev`",
        "`pnpm install`, `pnpm vitest`, `yarn tsc`, `bun run tools/x.ts`, `bun test`, `npm ci`",
        "`npm run <script>`, `npm run test:*`, `npm run deploy --if-present`, `pnpm -F 'a*' run deploy`",
        "`make lint`, `make docs`, `make run-api`, `make -C api serve`, `make -f other.mk deploy`",
        "`just t`, `just test`, `just release`, `just db::reset`, `just --list`",
        "```sh\ncd api\nmake serve\ncd ../build\nmake install\n```",
        "Always make sure of it, and\njust ask.",
        "```\nmake sure that it works\n```\n\n```sh\n# make sure\n```",
        "`npm run deploy` no longer exists.",
        "`composer run deploy`",
    ],
)
def test_commands_that_work_or_are_none(repo, text):
    repo.commit({**PROJECT, "CLAUDE.md": text + "\n"})
    assert targets(repo) == []


@pytest.mark.parametrize("makefile", ["include $(TOOLS)/base.mk\n", "$(NAMES):\n", "%:\n"])
def test_a_makefile_that_cannot_be_read_to_its_end_needs_history(repo, makefile):
    repo.commit(
        {"Makefile": makefile + "test:\nlint:\n", "CLAUDE.md": "Run `make deploy` and `make lint`.\n"}
    )
    repo.commit({"Makefile": makefile + "test:\n"})
    assert messages(repo) == [
        f"`make lint` runs nothing: the target `lint` of `Makefile` was removed by {head(repo)}."
    ]


def test_a_broken_manifest_proves_nothing(repo):
    repo.commit({"package.json": package(build="tsc"), "CLAUDE.md": "Run `npm run build`.\n"})
    repo.commit({"package.json": "{"})
    assert targets(repo) == []


def test_a_renamed_script_is_followed(repo):
    repo.commit({"package.json": package(types="tsc"), "CLAUDE.md": "Run `pnpm types --watch`.\n"})
    repo.commit({"package.json": package(typecheck="tsc")})

    told = f"was renamed by {head(repo)} to `typecheck`"
    assert messages(repo) == [f"`pnpm types` runs nothing: the script `types` of `package.json` {told}."]
    assert fixed(repo) == "Run `pnpm run typecheck --watch`.\n"


def test_a_script_that_the_root_lost_is_dead_though_a_package_has_its_own(repo):
    repo.commit({**PROJECT, "package.json": package(dev="turbo"), "CLAUDE.md": "Run `npm run dev`.\n"})
    repo.commit({"package.json": package()})
    assert targets(repo) == ["npm run dev"]


@pytest.mark.parametrize(
    "commands",
    [
        "(cd web && npm run dev)\nnpm run build",
        "(\n  cd web\n  npm run dev\n)\nnpm run build",
        "cd web; (cd ../api && make serve); npm run dev",
        "pushd web\nnpm run dev\npopd\nnpm run build",
        "make ARGS=\"-k slow\" test NAME='a b'",
        'make FILTER="a|b" -C api serve',
        'echo "done; make coffee"',
        "make test  # and then; make coffee",
        "make lint test 2>&1 | tee log",
        "make test > log",
        "make test    runs all the tests",
        "just test fast",
        'make test ARGS="unclosed\\',
    ],
)
def test_commands_are_read_as_a_shell_reads_them(repo, commands):
    repo.commit({**PROJECT, "CLAUDE.md": f"```sh\n{commands}\n```\n"})
    assert targets(repo) == []


@pytest.mark.parametrize(
    ("commands", "dead"),
    [
        ("(cd web && npm run build)", "npm run build"),
        ('ARGS="a b" make deploy', "make deploy"),
        ("yes | make deploy", "make deploy"),
        ('make ARGS="a; b" deploy', 'make ARGS="a; b" deploy'),
        ("make lint deploy test", "make lint deploy"),
    ],
)
def test_a_dead_script_among_other_shell_words(repo, commands, dead):
    repo.commit({**PROJECT, "CLAUDE.md": f"```sh\n{commands}\n```\n"})
    assert targets(repo) == [dead]


def test_a_call_in_quotation_marks_is_seen(repo):
    repo.commit({**PROJECT, "CLAUDE.md": 'Don\'t forget "npm run deploy" on Fridays.\n'})
    assert targets(repo) == ["npm run deploy"]


def test_each_removed_target_of_make_is_reported(repo):
    repo.commit({"Makefile": "test lint docs:\n", "CLAUDE.md": "Run `make test lint docs`.\n"})
    repo.commit({"Makefile": "test:\n"})
    assert messages(repo) == [
        f"`make test lint` fails: the target `lint` of `Makefile` was removed by {head(repo)}.",
        f"`make test lint docs` fails: the target `docs` of `Makefile` was removed by {head(repo)}.",
    ]


def test_a_target_may_have_an_escaped_colon(repo):
    repo.commit({"Makefile": "db\\:migrate:\n", "CLAUDE.md": "Run `make db:migrate` and `make db:seed`.\n"})
    assert targets(repo) == ["make db:seed"]


def test_npm_has_scripts_of_its_own(repo):
    repo.commit({"package.json": package(), "CLAUDE.md": "Run `npm run start` or `npm run env`.\n"})
    assert targets(repo) == ["npm run start"]
    repo.commit({"server.js": "listen()\n"})
    assert targets(repo) == []


def test_a_workspace_that_was_renamed_or_removed(repo):
    text = "Run `pnpm -F @shop/web run dev`.\n\nRun `pnpm --filter elsewhere run dev`.\n"
    repo.commit({**PROJECT, "CLAUDE.md": text})
    subject = "`pnpm -F @shop/web run dev` runs nothing: the package `@shop/web` of `web/package.json`"

    repo.commit({"web/package.json": package("site", dev="vite")})
    assert messages(repo) == [f"{subject} was renamed by {head(repo)} to `site`."]

    repo.git("reset", "-q", "--hard", "HEAD^")
    remove(repo, "web")
    repo.commit()
    assert messages(repo, "check", "--since", "HEAD^") == [f"{subject} is removed by this branch."]
