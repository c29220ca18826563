"""Advice about the generated files, and about samples for them."""

import json

import pytest

from tests.advice.support import (
    CONFIG,
    RULE,
    RULED,
    SEEDED,
    Case,
    move_away,
    remove,
    run,
    stage,
    table,
    typed,
    write,
)
from tests.support import GRAB_BAG, INDEX, LOGGING, MIGRATIONS, STORE
from total_recall_hook.store import encoding

BASELINE = ".total-recall-baseline.json"
COMPARISONS = ".claude/compare-results.json"
LOOSE = "rules/loose one.md"
ADOPTED = [stage(RULE, GRAB_BAG), run("total-recall seed", "total-recall baseline --reset", "git add -A")]
FIVE = {"samples": ["database migrations"] * 5}
RECORD = f"record {RULE} --model haiku"


def conflict(path):
    def step(box):
        text = box.read(path)
        box.write({path: f"<<<<<<< ours\n{text}=======\n{text}>>>>>>> theirs\n"})

    return step


def piped(says, command, before, after):
    return Case(says, command, [RULED], [], stdin=(json.dumps(before), json.dumps(after)))


def oversize(box):
    box.write({STORE: box.read(STORE) + " " * encoding.MAX_BYTES})


@pytest.mark.parametrize(
    **table(
        *(Case("No entries", command, [RULED], [typed()]) for command in ("list", "recall migrations")),
        Case(
            "No entries",
            "list",
            [write(RULE, MIGRATIONS)],
            [run("git add ."), typed()],
        ),
        Case("There is no", "index", [RULED], [typed()]),
        Case("There is no", "index", [write(RULE, MIGRATIONS)], [run("git add ."), typed()]),
        Case("git add", "seed", [RULED], [typed()], "check --strict", cwd="a"),
        Case("is damaged", "check", [*SEEDED, write(STORE, "{")], [typed(COMMIT="HEAD")], cwd="a"),
        Case(
            "is damaged",
            "lint",
            [*ADOPTED, run("git commit -qm A"), write(BASELINE, "{")],
            [typed(COMMIT="HEAD")],
        ),
        Case("conflict markers", "check", [*SEEDED, conflict(STORE)], [typed()]),
        Case(
            "conflict markers",
            "lint",
            [*ADOPTED, write(CONFIG, "store: false"), conflict(BASELINE)],
            [typed()],
        ),
        Case("Move it away", "seed", [*SEEDED, oversize], [move_away]),
        Case("Move it away", "seed", [RULED, stage(STORE, "[]")], [move_away]),
        Case("Move it away", "lint", [RULED, stage(BASELINE, "[]")], [move_away]),
        Case(
            "set `store: false`", "seed", [RULED, stage(STORE, "[]")], [write(CONFIG, "store: false")], "lint"
        ),
        Case("move it away", f"compare {RULE} --models local", [RULED, write(COMPARISONS, "{")], [move_away]),
        Case("Does not match", "check", [*SEEDED, remove(INDEX)], [typed()]),
        Case("Does not match", "check", [*SEEDED, write(INDEX, "{")], [typed()]),
        Case("Passes now", "lint", [*ADOPTED, write(RULE, MIGRATIONS)], [typed()]),
        Case("or excluded", "check", [*SEEDED, write(CONFIG, f"exclude: [{RULE}]")], [typed()]),
        Case(
            "keeps the entry out",
            "scan rules",
            [*SEEDED, write(LOOSE, LOGGING)],
            [typed("`(total.*)`")],
            "check --strict",
        ),
        *(
            Case(
                "git does not track it",
                "check",
                [
                    *SEEDED,
                    write(LOOSE, LOGGING),
                    lambda box: box.run("record", LOOSE, "--model", "haiku", stdin=json.dumps(FIVE)),
                    run("total-recall scan rules"),
                ],
                [follow],
                cwd="a",
            )
            for follow in (typed(), run("git add rules"))
        ),
        piped(
            "Record at most 20",
            "record --model haiku",
            {"files": [FIVE | {"path": RULE}] * 21},
            {"files": [FIVE | {"path": RULE}]},
        ),
        piped("Pipe in", RECORD, [], FIVE),
        piped("Give a list of five", RECORD, {}, FIVE),
        piped("Give five, or ten", RECORD, {"samples": ["a b"] * 11}, {"samples": FIVE["samples"] * 2}),
        piped("Give at least 3", RECORD, {"samples": ["schema"]}, {"samples": ["schema"] * 3}),
        piped(
            "Pool its samples",
            "record --model haiku",
            {"files": [FIVE | {"path": RULE}] * 2},
            {"files": [{"path": RULE, "samples": FIVE["samples"] * 2}]},
        ),
        Case(
            "Leave out --models",
            f"compare {RULE} --samples --models haiku",
            [RULED],
            [],
            f"compare {RULE} --samples",
            stdin=("", json.dumps({"models": {"haiku": FIVE, "opus": FIVE}})),
        ),
    )
)
def test_it_works(repo, case, monkeypatch):
    monkeypatch.setattr(encoding, "MAX_BYTES", 100_000)
    case.check(repo)


def test_a_foreign_baseline_is_not_put_down_to_the_store(repo):
    repo.write({BASELINE: "[]", CONFIG: "store: false"})
    done = repo.run("lint")
    assert done.returncode == 2
    assert "store: false" not in done.stderr
