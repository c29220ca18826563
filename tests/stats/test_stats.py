"""`stats` on logs of many conversations."""

import itertools
import json
import random
import time

import pytest

from tests.plugin.support import CONFIG, LOG, scoped
from total_recall_hook.recall.log import EntryKind, LogEntry
from total_recall_hook.stats.offers import compare, outcomes

RULE, OTHER = ".claude/rules/a.md", ".claude/rules/b.md"
NOW = int(time.time())
_names = itertools.count()


@pytest.fixture
def project(repo):
    files = {CONFIG: "recall: {auto: true, log: true}", RULE: scoped("A\n"), OTHER: scoped("B\n")}
    repo.commit(files | {"AGENTS.md": "word " * 800}, env={"GIT_COMMITTER_DATE": f"{NOW - 9000} +0000"})
    return repo


def converse(repo, *steps, times=1, ago=1000, **fields):
    """Each step is a kind, or a kind and a path."""
    records = [dict(zip(("kind", "path"), step.split(" ", 1), strict=False)) for step in ("prompt .", *steps)]
    text = "\n".join(json.dumps(record | fields | {"time": NOW - ago}) for record in records)
    repo.write({f"{LOG}/{next(_names)}": text for _ in range(times)})


def test_with_no_log_it_says_what_to_do(repo):
    done = repo.run("stats")
    assert (done.returncode, done.stdout) == (0, "")
    assert "set `log: true` under `recall`" in done.stderr
    repo.write({CONFIG: "recall: {log: true}", RULE: scoped("A\n")})
    assert "The log is empty" in repo.run("stats").stderr
    stats = repo.report("stats")
    assert (stats["conversations"], stats["first"], stats["never_loaded"]) == (0, None, [])


def test_it_needs_a_repository(folder):
    done = folder.run("stats")
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)


def test_the_cost_counts_what_was_seen_and_what_cannot_be(project):
    project.write({".claude/rules/all.md": "word " * 400})
    converse(project, "launch .claude/rules/all.md", times=2)
    converse(project)
    project.write({f"{LOG}/no-prompt": json.dumps({"kind": "launch", "path": RULE, "time": NOW})})
    assert project.report("stats")["always_loaded"] == [
        {"path": "AGENTS.md", "tokens": 1000, "conversations": None},
        {"path": ".claude/rules/all.md", "tokens": 500, "conversations": 2},
    ]
    text = project.run("stats").stdout
    assert "about 1,500 tokens a conversation. The log accounts for 4,000." in text
    assert "seen in 2 of 3" in text


def test_never_loaded_holds_only_what_could_have_been_seen_to_load(project):
    others = ("src/AGENTS.md", ".cursor/rules/a.mdc", "tests/fixtures/app/CLAUDE.md", "docs/a.md")
    project.commit(
        dict.fromkeys(("lib/CLAUDE.md", *others), "Text\n"), env={"GIT_COMMITTER_DATE": f"{NOW - 500} +0000"}
    )
    project.write({".claude/rules/new.md": scoped("New\n")})
    converse(project, f"load {RULE}", f"read {OTHER}", times=2)
    converse(project, ago=100)
    assert project.report("stats")["never_loaded"] == [
        {"path": OTHER, "read": 2, "conversations": 3},
        {"path": "lib/CLAUDE.md", "read": 0, "conversations": 1},
    ]


def test_an_offer_is_followed_by_a_later_read_in_the_same_context(project):
    converse(project, f"offer {RULE}", "prompt .", f"offer {RULE}", f"read {RULE}", f"read {RULE}")
    converse(project, f"offer {RULE}", f"skill {RULE}", f"load {RULE}")
    converse(project, f"offer {RULE}", f"load {RULE}")
    converse(project, f"read {RULE}", f"offer {RULE}", f"read {OTHER}")
    converse(project, f"offer {RULE}", "compacted", f"offer {RULE}", f"read {RULE}")
    stats = project.report("stats")
    assert stats["offers"] == {"files": 5, "read": 2, "loaded": 1}
    assert stats["files"][0] == {"path": RULE, "loaded": 2, "read": 4, "offered": 5, "followed": 2}


def test_little_data_gets_counts_and_no_verdict(project):
    converse(project, f"offer {RULE}", f"read {RULE}", times=3, holdout=0.2)
    converse(project, f"withheld {RULE}", holdout=0.2)
    text = project.run("stats").stdout
    for words in ("3 of 3 read", "Too few to compare", "So few conversations", "not whether it was obeyed"):
        assert words in text
    assert "100%" not in text
    assert project.report("stats")["holdout"]["interval"] is None


@pytest.mark.parametrize(
    ("read", "verdict"),
    [
        (56, "more likely: +20 points (95% interval +5 to +33)"),
        (44, "could be chance: +3 points"),
        (20, "less likely: -31 points"),
    ],
)
def test_the_groups_are_compared_under_the_latest_holdout(project, read, verdict):
    converse(project, f"offer {RULE}", times=5, ago=3000)
    converse(project, f"withheld {RULE}", times=5, ago=2000, holdout=0.9)
    for kind, hits, cases in (("offer", read, 70), ("withheld", 48, 80)):
        converse(project, f"{kind} {RULE}", f"read {RULE}", times=hits, holdout=0.5)
        converse(project, f"{kind} {RULE}", times=cases - hits, holdout=0.5)
    text = project.run("stats").stdout
    assert verdict in text
    assert "leaves out 10 offers" in text


def test_a_path_from_the_log_stays_text(project):
    converse(project, "offer \x1b[2J\ud800.md")
    assert "\\x1b[2J" in project.run("stats").stdout


@pytest.mark.parametrize(("read", "interval"), [([], [-0.2775, 0.2775]), ([f"read {RULE}"], [0.6075, 1])])
def test_an_interval_has_width_where_no_case_or_every_case_is_a_hit(project, read, interval):
    converse(project, f"offer {RULE}", *read, times=10, holdout=0.5)
    converse(project, f"withheld {RULE}", times=10, holdout=0.5)
    assert project.report("stats")["holdout"]["interval"] == pytest.approx(interval, abs=1e-4)


@pytest.mark.parametrize("effect", [0, 0.3])
def test_the_interval_holds_although_conversations_differ_widely(effect):
    chance = random.Random(1)

    def conversation():
        keenness = chance.choice((0.02, 0.65))
        for path in map(str, range(chance.randint(1, 6))):
            withheld = chance.random() < 0.2
            yield LogEntry(EntryKind.WITHHELD if withheld else EntryKind.OFFER, path, holdout=0.2)
            if chance.random() < keenness + effect * (not withheld):
                yield LogEntry(EntryKind.READ, path)

    def trial():
        kinds = (EntryKind.OFFER, EntryKind.WITHHELD)
        return compare([one for _ in range(40) for one in outcomes(list(conversation()), kinds)]).interval

    covered = sum(low <= effect <= high for low, high in (trial() for _ in range(1000)))
    assert 930 <= covered <= 980


@pytest.mark.parametrize("kind", ["offer", "withheld"])
@pytest.mark.parametrize(
    ("lines", "read"),
    [(None, True), ((9, 12), True), ((15, 20), True), ((1, 6), False), ((10, 19), False)],
)
def test_only_a_read_of_an_offered_section_follows_the_offer(project, kind, lines, read):
    steps = [("prompt", None), (kind, (7, 9)), (kind, (20, 25)), ("read", lines)]
    entries = [{"kind": k, "path": RULE, "lines": span, "holdout": 0.5, "time": NOW} for k, span in steps]
    project.write({f"{LOG}/one": "\n".join(map(json.dumps, entries))})
    group = project.report("stats")["holdout"]["offered" if kind == "offer" else "withheld"]
    assert (group["files"], group["read"]) == (1, read)
