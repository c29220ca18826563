"""Time every command at two sizes, with empty caches and with full ones.

    python -m benchmarks.commands CORPUS [--commands NAME…] [--sizes FILES…]

`total-recall` has to be on PATH.
"""

import argparse
import json
import re
import shlex
import shutil
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import count
from pathlib import Path

from benchmarks.speed import (
    EDITED,
    EXAMPLE,
    SOURCE,
    Cost,
    add_sources,
    commit,
    commit_all,
    english_texts,
    git_init,
    run,
    scratch_folder,
)

MIXED = ".claude/rules/misc.md"
MIXED_TEXT = EXAMPLE.with_name("misc.md").read_text("utf-8")
FRONT_MATTER = re.compile(r"\A---\n.*?\n---\n", re.DOTALL)
LONG_WORD = re.compile(r"([A-Za-z]{4,})")
PROMPT = "add a nullable phone column to the users table"
SECTION = """
## Backups

- Take a snapshot of the database before a migration runs in production.
- Restore last night's backup into staging once a week.
- Keep each snapshot for thirty days, in another region.
"""
_sessions = count()


def distinct_bodies(texts: list[str]) -> Iterator[str]:
    """Yield the texts without front matter, again and again.

    Each round replaces every long word by another that is about as common, so that no text is a repeat.
    """
    pieces = [LONG_WORD.split(FRONT_MATTER.sub("", text)) for text in texts]
    words = [word for word, _ in Counter(LONG_WORD.findall(" ".join(texts))).most_common()]
    for shift in count(0, 37):
        replacements = dict(zip(words, words[shift:] + words[:shift], strict=True))
        yield from ("".join(replacements.get(piece, piece) for piece in text) for text in pieces)


def mixed_project(folder: Path, texts: list[str], size: int) -> None:
    """Make a project with so many instruction files: rules, scoped rules, nested overviews and skills."""
    bodies = distinct_bodies(texts)
    files = {"CLAUDE.md": next(bodies), EDITED: EXAMPLE.read_text("utf-8"), MIXED: MIXED_TEXT}
    for number in range(size - len(files)):
        path, header = [
            (f".claude/rules/rule-{number}.md", ""),
            (f".claude/rules/rule-{number}.md", f"---\npaths: [src/{number % 7}/**]\n---\n"),
            (f"packages/{number}/CLAUDE.md", ""),
            (f"packages/{number}/AGENTS.md", ""),
            (f".claude/skills/s{number}/SKILL.md", f"---\nname: s{number}\ndescription: A task.\n---\n"),
        ][number % 5]
        files[path] = header + next(bodies)
    for path, text in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(text, "utf-8")
    add_sources(folder, 30 * size)
    git_init(folder)
    commit_all(folder)


def add_section(folder: Path) -> Cost:
    """Commit enough new statements for `repeat` to run."""
    with (folder / EDITED).open("a", encoding="utf-8") as file:
        file.write(SECTION)
    return run(folder, "git", "commit", "-qam", "Add a section")


def command(arguments: str, stdin: object = None) -> Callable[[Path], Cost]:
    return lambda folder: run(folder, "total-recall", *shlex.split(arguments), stdin=json.dumps(stdin))


def answer_prompt(folder: Path) -> Cost:
    with (folder / ".total-recall.yaml").open("a", encoding="utf-8") as file:
        file.write("\nrecall: {auto: true, log: true}\n")
    event = {"hook_event_name": "UserPromptSubmit", "session_id": f"s{next(_sessions)}", "cwd": str(folder)}
    return command("claude-hook", event | {"prompt": PROMPT})(folder)


def merge_stores(folder: Path) -> Cost:
    store = ".claude/triggers.json"
    versions = [str(shutil.copy(folder / store, folder / name)) for name in ("base", "ours", "theirs")]
    return run(folder, "total-recall", "merge-driver", *versions, store)


COMMANDS: dict[str, Callable[[Path], Cost]] = {
    "init": command("init"),
    "commit-source": lambda folder: commit(folder, SOURCE),
    "commit-line": lambda folder: commit(folder, EDITED),
    "commit-section": add_section,
    "lint": command("lint"),
    "lint-file": command(f"lint {EDITED}"),
    "check": command("check"),
    "baseline": command("baseline --reset"),
    "seed": command("seed"),
    "scan": command(f"scan {EDITED}"),
    "split": command(f"split {MIXED}"),
    "plan": command("split --by-scope"),
    "context": command("context"),
    "audit": command("audit --prompt"),
    "recall": command(f"recall '{PROMPT}'"),
    "claude-hook": answer_prompt,
    "stats": command("stats"),
    "list": command("list"),
    "index": command("index"),
    "forget": command(f"forget {EDITED}"),
    "compare": command(f"compare {EDITED} --models local"),
    "record": command(f"record {EDITED} --model haiku", {"samples": ["database migrations"] * 5}),
    "merge-driver": merge_stores,
}
"""`init` sets the project up for the others, so its cold run is the first one, with no store."""


def time_commands(folder: Path, names: list[str]) -> Iterator[tuple[str, Cost, Cost]]:
    """Yield each command's cost with empty caches, and then its cost with the caches that it left."""
    first_init = COMMANDS["init"](folder)
    commit_all(folder)
    run(folder, "git", "tag", "start")

    def cost(name: str) -> Cost:
        run(folder, "git", "reset", "--hard", "start")
        run(folder, "git", "clean", "-fd")
        return COMMANDS[name](folder)

    for name in filter(names.__contains__, COMMANDS):
        if name != "init":
            shutil.rmtree(folder / ".git/total-recall", ignore_errors=True)
        yield name, first_init if name == "init" else cost(name), cost(name)


def print_commands(scratch: Path, texts: list[str], names: list[str], sizes: list[int]) -> None:
    mixed_project(scratch / "first", texts, 3)
    list(time_commands(scratch / "first", names))  # This compiles the bytecode.
    print(f"{'seconds':16}{'files':>6}{'cold':>8}{'processor':>10}{'warm':>8}{'processor':>10}{'MB':>6}")
    for size in sizes:
        mixed_project(scratch / str(size), texts, size)
        for name, cold, warm in time_commands(scratch / str(size), names):
            times = "".join(f"{cost.seconds:8.2f}{cost.processor:10.2f}" for cost in (cold, warm))
            print(f"{name:16}{size:6}{times}{cold.megabytes:6.0f}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="the folder with manifest.jsonl and files/")
    parser.add_argument("--commands", nargs="+", choices=COMMANDS, default=COMMANDS, help="default: all")
    parser.add_argument(
        "--sizes", nargs="+", type=int, default=[30, 300], help="numbers of instruction files"
    )
    args = parser.parse_args()
    if not shutil.which("total-recall"):
        parser.error("total-recall is not on PATH. Run `pip install -e '.[dev]'` and activate it.")
    with scratch_folder() as scratch:
        print_commands(scratch, english_texts(args.corpus), list(args.commands), args.sizes)


if __name__ == "__main__":
    main()
