"""How often `total-recall recall` finds the right rule, and how often it rightly says nothing.

    python benchmarks/recall/quality.py CORPUS [--prompts held_out] [--rules 10] [--words-only]
        [--padded | --paired]

CORPUS is a folder with the rules as files/ID.md. The prompts beside this script are model-written and
model-labelled, and name their rule by that id. Tune on `tuning` only.
"""

import argparse
import contextlib
import io
import json
import math
import os
import random
import shutil
import subprocess
import tempfile
from pathlib import Path
from unittest import mock

from total_recall_hook import main
from total_recall_hook.embedding.model import FOLDER_VARIABLE


def total_recall(*arguments):
    out, err = io.StringIO(), io.StringIO()
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
        if main(arguments) == 2:
            raise RuntimeError(err.getvalue())
    return out.getvalue()


def seed(corpus, ids):
    """Seed a repository with the rules, named by id so that a name gives nothing away."""
    rules = Path(".claude/rules")
    rules.mkdir(parents=True)
    for name in ids:
        shutil.copy(corpus / "files" / f"{name}.md", rules)
    subprocess.run(["git", "init", "-q"], check=True)
    subprocess.run(["git", "add", "."], check=True)
    total_recall("seed")


def load(name):
    lines = Path(__file__).with_name(f"{name}.jsonl").read_text(encoding="utf-8").splitlines()
    return [json.loads(line) for line in lines]


def matches(prompt):
    return json.loads(total_recall("recall", "--format", "json", "--", prompt))["matches"]


def recalled(prompt):
    return [Path(match["path"]).stem for match in matches(prompt)]


def padded(prompts):
    """Put each prompt between two sentences that need no rule."""
    fillers = [prompt["prompt"] for prompt in prompts if prompt["kind"] == "turn"]
    draw = random.Random(0)
    for prompt in prompts:
        before, after = draw.sample(fillers, 2)
        sentences = (text if text[-1] in "?!" else f"{text}." for text in (before, prompt["prompt"], after))
        yield prompt | {"prompt": " ".join(sentences)}


def paired(tasks, answer):
    """Join each task into one prompt with a task that has another answer."""
    draw = random.Random(0)
    for first in tasks:
        second = draw.choice([task for task in tasks if task[answer] != first[answer]])
        joint = " " if first["prompt"][-1] in "?!" else draw.choice((". ", " and ", ", then ", ", and also "))
        yield first["prompt"] + joint + second["prompt"], (first, second)


def show(label, outcomes):
    """Print a share, with its 95% Wilson interval."""
    hits, total, z = sum(outcomes), len(outcomes), 1.96
    middle = (hits + z * z / 2) / (total + z * z)
    reach = z * math.sqrt(hits * (total - hits) / total + z * z / 4) / (total + z * z)
    print(f"{label:32}{hits / total:4.0%}  {hits}/{total}  ({middle - reach:.0%} to {middle + reach:.0%})")


def report(rows):
    tasks = [row for row in rows if row["rule"]]
    others = [row for row in rows if not row["rule"]]
    show("right rule in the top three", [row["rule"] in row["found"] for row in tasks])
    show("right rule first", [row["found"][:1] == [row["rule"]] for row in tasks])
    show("silent when no rule is needed", [not row["found"] for row in others])
    for kind in sorted({row["kind"] for row in others}):
        show(f"  {kind}", [not row["found"] for row in others if row["kind"] == kind])
    print(f"{'files given for a task':32}{sum(len(row['found']) for row in tasks) / len(tasks):4.1f}")


def run():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--prompts", choices=("tuning", "held_out"), default="tuning")
    parser.add_argument("--rules", type=int, help="deal the rules into repositories of about this many")
    parser.add_argument("--words-only", action="store_true", help="recall with no model on disk")
    parser.add_argument("--padded", action="store_true", help=padded.__doc__)
    parser.add_argument("--paired", action="store_true", help=paired.__doc__)
    args = parser.parse_args()
    corpus = args.corpus.resolve()
    prompts = load(args.prompts)
    if args.padded:
        prompts = list(padded(prompts))
    ids = sorted({prompt["rule"] for prompt in prompts if prompt["rule"]})
    random.Random(0).shuffle(ids)
    repositories = math.ceil(len(ids) / (args.rules or len(ids)))

    rows, both = [], []
    for dealt in (ids[start::repositories] for start in range(repositories)):
        with tempfile.TemporaryDirectory() as root, contextlib.chdir(root):
            seed(corpus, dealt)
            with mock.patch.dict(os.environ, {FOLDER_VARIABLE: root} if args.words_only else {}):
                asked = [p for p in prompts if p["rule"] in (*dealt, None)]
                if args.paired:
                    for prompt, pair in paired([p for p in asked if p["rule"]], "rule"):
                        both.append({task["rule"] for task in pair} <= set(recalled(prompt)))
                else:
                    rows += [p | {"found": recalled(p["prompt"])} for p in asked]
    print(f"{args.prompts}: {len(ids)} rules, repositories: {repositories}")
    if args.paired:
        show("both rules in the top three", both)
    else:
        report(rows)


if __name__ == "__main__":
    run()
