"""Files whose subjects are given, as `record` stores them, so that no test rests on a reader's cuts."""

import json
import re

from tests.support import ACCESSIBILITY, LOGGING, STORE
from total_recall_hook.config.settings import Kind
from total_recall_hook.markdown.document import Document, decode
from total_recall_hook.readers.protocol import Readings, Sample
from total_recall_hook.resonance import score
from total_recall_hook.store.triggers import Store
from total_recall_hook.text.subjects import Subject

RULE = ".claude/rules/notes.md"
PART = ".claude/rules/billing.md"
KEPT = (
    "# Notes\n\n## Logging\n\n"
    + "- Write each log line as one JSON object with a level and a time.\n" * 12
    + "\n"
)
MOVED = "## Billing\n\nStore money as whole cents.\n"
STAYS, PARTED = KEPT.removesuffix("\n"), MOVED.removeprefix("#")
"""The two as files of their own."""
TWO_RULES = f"{LOGGING.strip()}\n\n#{ACCESSIBILITY.strip()}\n"


def store(box, path, subjects, reader="sonnet"):
    document = Document(path, Kind.RULE, decode((box.root / path).read_bytes()))
    found = tuple(Subject(phrase, tuple(lines)) for phrase, lines in subjects.items())
    entries = Store()
    entries.put(path, reader, score(document, Readings((Sample("mixed notes", found, 0.5),) * 5), "1"))
    box.write({STORE: json.dumps(entries.data)})


def mixed(box, path=RULE, kept=KEPT, moved=MOVED):
    """Write a file on logging and then billing, and store that."""
    box.write({path: kept + moved})
    first = len(kept.encode().splitlines())
    last = first + len(moved.encode().splitlines())
    store(box, path, {"logging": [(1, first)], "billing": [(first + 1, last)]})


def split(box, path=RULE, *arguments, **options):
    return box.run("split", "--models", "sonnet", *arguments, "--", path, **options)


def proposal(box, path=RULE):
    return json.loads(split(box, path, "--format", "json").stdout)


def apply(box, path=RULE, **options):
    done = split(box, path, "--apply", **options)
    assert done.returncode == 0, done.stderr
    return done


def snapshot(box):
    paths = (path for path in box.root.rglob("*") if ".git" not in path.parts)
    return {path: path.read_bytes() if path.is_file() else None for path in paths}


def refusal(box, path=RULE, *arguments):
    """Why `--apply` fails, having checked that it changes nothing."""
    before = snapshot(box)
    done = split(box, path, "--apply", *arguments)
    assert (done.returncode, snapshot(box), done.stderr.count("\n")) == (2, before, 1)
    return done.stderr


def link(box, path, target):
    (box.root / path).parent.mkdir(parents=True, exist_ok=True)
    (box.root / path).symlink_to(target)


def steer(box, path, *arguments):
    """The JSON of a split that needs no stored subjects, once it is applied."""
    found = box.report("split", path, *arguments, "--apply")
    assert found["applied"], found["reason"]
    return found


def section(heading, example):
    """One of the example rules, as a section."""
    body = example.strip().partition("\n")[2]
    return f"## {heading}\n{re.sub('(?m)^#', '##', body)}\n\n"
