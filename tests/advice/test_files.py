"""Advice about a rule: one that cannot be read, cannot be split, or has a finding."""

import json

import pytest

from tests.advice.support import RULE, Case, exclude, remove, run, stage, table, typed, write
from tests.split.support import KEPT, MOVED, mixed
from tests.support import GRAB_BAG, LOGGING, MIGRATIONS, STORE
from total_recall_hook.config.settings import Kind
from total_recall_hook.markdown import commonmark
from total_recall_hook.markdown.document import Document
from total_recall_hook.readers.protocol import Readings, Sample
from total_recall_hook.resonance import score
from total_recall_hook.store.triggers import Store

TWIN = ".claude/rules/twin.md"
COPILOT = ".github/copilot-instructions.md"
PIN = "---\ntrigger_phrase: {}\n---\n"
RESEED = [write(RULE, MIGRATIONS), run("total-recall seed")]

UNREADABLE = [
    ("(line 1). Save it as UTF-8", "é".encode("latin-1"), "é"),
    ("NUL bytes", "a".encode("utf-16-le"), "a"),
    ("Wrap it", "`a` " * 30_000, "`a` " * 5 + "\n"),
    ("Split it or exclude it", "a\n" * 1_100_000, "a\n"),
    ("Simplify it", "---\na: " + "[" * 40 + "\n---\n", "---\na: []\n---\n"),
    ("Flatten them", ">" * 65, ">" * 64),
    ("Shorten it", "***\n" * 1001, "***\n" * 1000),
    ("End each quote", "> # a\nb\n" * 100, "> # a\n\nb\n" * 100),
]


def link_out(path, content=None):
    def step(box):
        outside = box.root.parent / "outside"
        outside.write_text(content) if content else outside.mkdir()
        (box.root / path).parent.mkdir(parents=True, exist_ok=True)
        (box.root / path).symlink_to(outside)

    return step


def read_as(phrases, focus):
    """An untitled rule, whose stored readings are these."""

    def step(box):
        text = MIGRATIONS.partition("\n")[2]
        box.stage({RULE: text})
        readings = Readings(tuple(Sample(phrase, (), focus) for phrase in phrases))
        store = Store()
        store.put(RULE, "local", score(Document(RULE, Kind.RULE, text), readings, "1"))
        box.write({STORE: json.dumps(store.data)})

    return step


def unfocused(path, moved=MOVED):
    return lambda box, _=None: mixed(box, path, moved=moved)


@pytest.mark.parametrize(
    **table(
        *(Case(says, "lint", [write(RULE, bad)], [write(RULE, good)]) for says, bad, good in UNREADABLE),
        *(Case(says, "check", [stage(RULE, bad)], [exclude]) for says, bad, _ in UNREADABLE),
        Case(
            "Name files of one project",
            f"lint {RULE}",
            [link_out(RULE, LOGGING)],
            [remove(RULE), write(RULE, LOGGING)],
        ),
        Case(
            "shows how", "lint", [write(RULE, GRAB_BAG)], [typed(r"`(.+)`", split="split --apply")], cwd="a"
        ),
        Case("To write them", f"split ../{RULE}", [write(RULE, GRAB_BAG)], [typed()], cwd="a"),
        Case("shows more", "check", [read_as(["database migrations"] * 5, 0.7)], [typed(), *RESEED]),
        Case(
            "Name its subject",
            "check",
            [read_as(["schema", "locks", "index", "rows", "deploy"], None)],
            RESEED,
        ),
        Case(
            "Merge the files",
            "lint --verbose",
            [write(RULE, MIGRATIONS), write(TWIN, MIGRATIONS)],
            [remove(TWIN)],
        ),
        Case(
            "say in their titles",
            "lint --verbose",
            [write(RULE, MIGRATIONS), write(TWIN, MIGRATIONS)],
            [write(TWIN, "# Postgres schema changes\n" + MIGRATIONS.partition("\n")[2])],
        ),
        Case(
            "`trigger_phrase`",
            "lint --verbose",
            [write(RULE, PIN.format("schema") + MIGRATIONS), write(TWIN, PIN.format("schema") + LOGGING)],
            [write(TWIN, PIN.format("log lines") + LOGGING)],
        ),
        Case(
            "Make it a real folder",
            "split CLAUDE.md --apply --models sonnet",
            [unfocused("CLAUDE.md"), link_out(".claude/rules")],
            [remove(".claude/rules"), run("mkdir .claude/rules")],
        ),
        Case(
            "Make it a link",
            f"split {COPILOT} --apply --models sonnet",
            [unfocused(COPILOT, f"{MOVED}See @rates.json\n"), write(".github/rates.json", "{}")],
            [unfocused(COPILOT, f"{MOVED}See [it](rates.json)\n")],
        ),
        *(
            Case(
                "ignore both or neither",
                "split CLAUDE.md --apply --models sonnet",
                [unfocused("CLAUDE.md"), write(".gitignore", ".claude/")],
                [write(".gitignore", ignored)],
            )
            for ignored in ("", ".claude/\nCLAUDE.md")
        ),
        Case(
            "Fix that and run again",
            "split CLAUDE.md --apply --models sonnet",
            [unfocused("CLAUDE.md"), write(".claude/rules", KEPT)],
            [lambda box, message: remove(message.find(r"write (\S+)"))(box)],
        ),
    )
)
def test_it_works(repo, case, monkeypatch):
    monkeypatch.setattr(commonmark, "MAX_BLOCKS", 1000)
    monkeypatch.setattr(commonmark, "MAX_QUOTED_LINES", 1000)
    case.check(repo)
