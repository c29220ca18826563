import json

from tests.support import GRAB_BAG, MIGRATIONS, STORE

BASELINE = ".total-recall-baseline.json"
DB = ".claude/rules/db.md"
LOG = ".claude/rules/log.md"
NEW = ".claude/rules/new.md"
OLD = ".claude/rules/old.md"
CONFIG = ".total-recall.yaml"
EDITED = MIGRATIONS + "- Keep each migration to one schema change, so that it can be rolled back alone.\n"
RETITLED = "# Flyway scripts\n" + MIGRATIONS.split("\n", 1)[1]
ROT13 = "tr A-Za-z N-ZA-Mn-za-m"


def adopt(repo, path=OLD, config="store: true\n"):
    repo.stage({path: GRAB_BAG, CONFIG: config})
    repo.run("seed")
    repo.run("baseline", "--reset")
    repo.git("add", ".")
    repo.commit()
    repo.install_hook()
    assert list(repo.json(BASELINE)["files"]) == [path]
    return repo


def use_driver(repo):
    append(repo, ".git/info/attributes", "*.json merge=total-recall\n")
    repo.git("config", "merge.total-recall.driver", "total-recall merge-driver %O %A %B %P")


def use_filter(repo, clean, smudge, pattern="*.md"):
    append(repo, ".git/info/attributes", f"{pattern} filter=test\n")
    repo.git("config", "filter.test.clean", clean)
    repo.git("config", "filter.test.smudge", smudge)


def append(repo, path, text):
    repo.write({path: (repo.read(path) if (repo.root / path).exists() else "") + text})


def committed(repo, path=STORE):
    return json.loads(repo.git("show", f"HEAD:{path}").stdout)


def codes(repo, *arguments):
    return [finding["code"] for finding in repo.report("check", *arguments)["findings"]]


def assert_settled(repo):
    assert repo.status() == ""
    assert codes(repo) == []


def head(repo):
    return repo.git("rev-parse", "HEAD").stdout


def rescore(repo, path, **fields):
    """Edit the file's local entry."""
    store = repo.json()
    store["triggers"][path]["models"]["local"].update(fields)
    repo.write({STORE: json.dumps(store)})


def set_baseline(repo, scores):
    files = {path: {"local": score} for path, score in scores.items()}
    repo.write({BASELINE: json.dumps(repo.json(BASELINE) | {"files": files})})


def assert_green(repo, *commands):
    for command in commands or ("check", "lint"):
        done = repo.run(*command.split(), "--strict")
        assert done.returncode == 0, done.stdout + done.stderr


def assert_stopped_for_the_garden(done):
    assert done.returncode == 1
    assert "error" in done.stderr
    assert any(word in done.stderr for word in ("greenhouse", "tomato", "water"))
