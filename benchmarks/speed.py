"""Time whole processes side by side, and hold each against its target.

The rules are the corpus's English files, repeated. Every check is on. `skillsaw` has to be on PATH.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property
from itertools import count, cycle, islice
from pathlib import Path
from statistics import median
from typing import NamedTuple

EXAMPLE = Path(__file__).parent.parent / "docs/examples/migrations.md"
EDITED = ".claude/rules/edited.md"
SOURCE = "src/0/module_0.py"
TEXT = "notes.txt"

# `seed`, with a clock around each of the model's single-threaded runs.
SEED = """
import sys, time
from pathlib import Path
from total_recall_hook import main
from total_recall_hook.embedding.embedder import Embedder
runs, inner = [], Embedder._run
def timed(self, feed):
    start = time.thread_time()
    tokens = inner(self, feed)
    runs.append(time.thread_time() - start)
    return tokens
Embedder._run = timed
status = main(["seed"])
Path(sys.argv[1]).write_text(str(sum(runs) / time.process_time()))
sys.exit(status)
"""

_edits = count(1)


class Cost(NamedTuple):
    seconds: float
    processor: float
    megabytes: float
    """The peak of the largest process."""


class Line(NamedTuple):
    work: str
    measured: str
    figure: float
    target: float
    unit: str = "x"
    at_least: bool = False

    def __str__(self) -> str:
        met = self.figure >= self.target if self.at_least else self.figure <= self.target
        figure = f"{self.figure:.{2 if self.target < 10 else 0}f}{self.unit}"
        target = f"{'>=' if self.at_least else '<='} {self.target:g}{self.unit}"
        return f"{self.work:66} {self.measured:28} {figure:>10}  {target:12} {'met' if met else 'MISSED'}"


def run(folder: Path, *command: str, stdin: str = "") -> Cost:
    """A linter may exit with 1, for its findings. Any other failure would make the time meaningless."""
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as source:
        os.pwrite(source.fileno(), stdin.encode(), 0)
        start = time.perf_counter()
        process = subprocess.Popen(command, cwd=folder, stdin=source, stdout=output, stderr=output)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode not in ((0, 1) if command[1] in ("lint", "check", "scan") else (0,)):
            output.seek(0)
            raise SystemExit(f"{' '.join(command)} failed:\n{output.read().decode()[-2000:]}")
    return Cost(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6)


def commit(folder: Path, path: str, *options: str) -> Cost:
    """Of one more word, at the end of a line of prose or code from the middle of the file on."""
    lines, edit = (folder / path).read_text("utf-8").split("\n"), next(_edits)
    middle = len(lines) // 2
    long = [n for n in (*range(middle, len(lines)), *range(middle)) if lines[n].endswith(".")]
    number = long[edit % len(long)]
    lines[number] = f"{lines[number][:-1]} in v{edit}."
    (folder / path).write_text("\n".join(lines), "utf-8")
    run(folder, "git", "add", path)
    return run(folder, "git", "commit", "-qm", "Edit", *options)


def commit_all(folder: Path) -> None:
    run(folder, "git", "add", ".")
    run(folder, "git", "commit", "--no-verify", "-qm", "Prepare")


def git_init(folder: Path) -> None:
    settings = ("user.name Benchmark", "user.email b@example.com", "gc.auto 0", "maintenance.auto false")
    for arguments in ("init", *(f"config {setting}" for setting in settings), "add ."):
        run(folder, "git", *arguments.split())


def add_sources(folder: Path, files: int) -> None:
    for number in range(files):
        file = folder / f"src/{number // 100}/module_{number}.py"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(f"# A module.\n\ndef job_{number}(queue):\n    return queue.take({number})\n")


class Bench:
    """The repositories, each made when a row first needs it."""

    def __init__(self, scratch: Path, texts: list[str], rounds: int, clock: str) -> None:
        self.scratch, self.texts, self._rounds, self._clock = scratch, texts, rounds, clock
        self.seeds: dict[Path, tuple[Cost, float]] = {}
        """What each first `seed` cost, and the model's share of its processor time."""

    @cached_property
    def hundred(self) -> Path:
        """After a first `lint`, which fills the caches that the hook compares files by."""
        folder = self._repository(100)
        run(folder, "total-recall", "lint")
        return folder

    @cached_property
    def thousand(self) -> Path:
        return self._repository(1000)

    def copy(self, name: str) -> Path:
        return shutil.copytree(self.hundred, self.scratch / name, symlinks=True)

    def medians(self, *steps: Callable[[], Cost], most: int | None = None) -> list[Cost]:
        """The steps take turns, so that a drift in the machine's speed hits all. The first round warms up."""
        rounds = [[step() for step in steps] for _ in range(min(self._rounds, most or self._rounds) + 1)]
        columns = zip(*rounds[1:], strict=True)
        return [Cost(*map(median, zip(*costs, strict=True))) for costs in columns]

    def time(self, cost: Cost) -> float:
        return getattr(cost, self._clock)

    def ratio(self, work: str, ours: float, other: float, target: float) -> Line:
        return Line(work, f"{ours:.2f} s against {other:.2f} s", ours / other, target)

    def _repository(self, size: int) -> Path:
        folder, share = self.scratch / str(size), self.scratch / "share"
        (folder / EDITED).parent.mkdir(parents=True)
        shutil.copy(EXAMPLE, folder / EDITED)
        for number, text in enumerate(islice(cycle(self.texts), size - 1)):
            rule = folder / f".claude/rules/rule-{number}.md"
            rule.write_text(f"{text}\nApplies to service {number}.\n", "utf-8")
        add_sources(folder, 100)
        git_init(folder)
        self.seeds[folder] = run(folder, sys.executable, "-c", SEED, str(share)), float(share.read_text())
        run(folder, "total-recall", "init")
        commit_all(folder)
        for number in range(90, 100):  # So that history has something to hold the rules' paths against.
            (folder / f"src/0/module_{number}.py").unlink()
            commit_all(folder)
        return folder


def source(bench: Bench) -> Iterator[Line]:
    folder = bench.hundred
    costs = bench.medians(
        lambda: commit(folder, SOURCE), lambda: run(folder, sys.executable, "-c", "import git, yaml")
    )
    yield bench.ratio("commit of source, 100 rules / `import git, yaml`", *map(bench.time, costs), 1)


def text(bench: Bench) -> Iterator[Line]:
    folder = bench.copy("text")
    (folder / TEXT).write_text("A note.\n")
    commit_all(folder)
    costs = bench.medians(lambda: commit(folder, TEXT), lambda: commit(folder, SOURCE))
    yield bench.ratio("commit of a .txt file that no agent loads / of source", *map(bench.time, costs), 1.1)


def files(bench: Bench) -> Iterator[Line]:
    """Git's own time is that of the same commit with `--no-verify`."""
    steps = []
    for size in (100_000, 10_000):
        folder = bench.copy(f"files-{size}")
        add_sources(folder, size)
        commit_all(folder)
        steps += [lambda f=folder: commit(f, SOURCE), lambda f=folder: commit(f, SOURCE, "--no-verify")]
    many, many_git, few, few_git = map(bench.time, bench.medians(*steps))
    yield bench.ratio("the same less git's time, 100,000 files / 10,000", many - many_git, few - few_git, 1.3)


def names(bench: Bench) -> Iterator[Line]:
    """Each commit renames a function. A rule names one of the two, by every name that it will get."""
    folder, numbers = bench.copy("names"), count()
    add_sources(folder, 10_000)
    steps = " ".join(f"`named_step_{number}`" for number in range(100))
    (folder / "CLAUDE.md").write_text(f"# Steps\n\nRun these in order: {steps}.\n")

    def rename(kind: str) -> Cost:
        (folder / f"src/{kind}.py").write_text(
            f"def {kind}_step_{next(numbers)}(job):\n    return job.run()\n"
        )
        run(folder, "git", "add", "src")
        return run(folder, "git", "commit", "-qm", "Rename")

    commit_all(folder)
    run(folder, "git", "repack", "-adq")  # As in a clone.
    unnamed, named, python = map(
        bench.time,
        bench.medians(
            lambda: rename("unnamed"),
            lambda: rename("named"),
            lambda: run(folder, sys.executable, "-c", "import git, yaml"),
        ),
    )
    yield bench.ratio("rename that no rule names, 10,000 files / `import git, yaml`", unnamed, python, 1.2)
    yield bench.ratio("rename that a rule names / that commit", named, unnamed, 3)


def rule(bench: Bench) -> Iterator[Line]:
    folder = bench.hundred
    ours, peer = bench.medians(lambda: commit(folder, EDITED), lambda: run(folder, "skillsaw", "lint"))
    yield bench.ratio("commit of one rule, 100 rules / skillsaw", bench.time(ours), bench.time(peer), 0.45)
    yield Line("  its memory", "", ours.megabytes, 200, " MB")


def long(bench: Bench) -> Iterator[Line]:
    """Both rules are the start of one text: the corpus's files that are no other rule here, in a row."""
    text = "\n".join(bench.texts[99:]).encode()
    steps = []
    for size in (60_000, 6_000):
        folder = bench.copy(f"long-{size}")
        (folder / EDITED).write_bytes(text[: text.index(b"\n", size) + 1])
        run(folder, "git", "add", EDITED)
        run(folder, "total-recall", "seed")
        run(folder, "total-recall", "baseline", "--reset")
        commit_all(folder)
        steps.append(lambda f=folder: commit(f, EDITED))
    costs = bench.medians(*steps)
    yield bench.ratio("commit of one line, in a rule of 60 KB / 6 KB", *map(bench.time, costs), 1.3)


def check(bench: Bench) -> Iterator[Line]:
    """CI starts with no cache."""
    folder = bench.thousand

    def afresh() -> Cost:
        shutil.rmtree(folder / ".git/total-recall", ignore_errors=True)
        return run(folder, "total-recall", "check")

    costs = bench.medians(
        afresh, lambda: run(folder, "total-recall", "check"), lambda: run(folder, "skillsaw", "lint"), most=3
    )
    cold, warm, peer = map(bench.time, costs)
    yield bench.ratio("`check`, 1,000 rules / skillsaw", warm, peer, 0.2)
    yield bench.ratio("  with no cache, as in a fresh clone", cold, peer, 0.2)


def lint(bench: Bench) -> Iterator[Line]:
    folder = bench.hundred
    costs = bench.medians(
        lambda: run(folder, "total-recall", "lint"), lambda: run(folder, "skillsaw", "lint")
    )
    yield bench.ratio("`lint` with nothing changed, 100 rules / skillsaw", *map(bench.time, costs), 1)


def plan(bench: Bench) -> Iterator[Line]:
    folder = bench.hundred
    costs = bench.medians(
        lambda: run(folder, "total-recall", "split", "--by-scope"),
        lambda: run(folder, "total-recall", "lint"),
    )
    yield bench.ratio("`split --by-scope`, 100 rules / `lint`", *map(bench.time, costs), 2)
    yield Line("  its memory", "", costs[0].megabytes, 400, " MB")


def seed(bench: Bench) -> Iterator[Line]:
    cost, share = bench.seeds[bench.thousand]
    measured = f"{cost.seconds:.0f} s, {cost.megabytes:.0f} MB"
    yield Line("first `seed`, 1,000 rules", measured, cost.processor / cost.seconds, 1.9, " cores", True)
    yield Line("  its processor time in the model", "", 100 * share, 80, "%", True)


ROWS = {row.__name__: row for row in (source, text, files, names, rule, long, check, lint, plan, seed)}


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """Yield a temporary folder, which also holds the bytecode of every program that is timed."""
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # Every program gets its bytecode, as installed.
        os.environ["PYTHONPYCACHEPREFIX"] = f"{scratch}/bytecode"
        yield Path(scratch)


def english_texts(corpus: Path) -> list[str]:
    rows = map(json.loads, (corpus / "manifest.jsonl").read_text("utf-8").splitlines())
    return [(corpus / f"files/{row['id']}.md").read_text("utf-8-sig") for row in rows if row["lang"] == "en"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="the folder with manifest.jsonl and files/")
    parser.add_argument("--rows", nargs="+", choices=ROWS, default=ROWS, help="default: all")
    parser.add_argument("--rounds", type=int, default=7, help="runs to take the median of")
    parser.add_argument("--processor", action="store_true", help="compare processor time, on a busy machine")
    args = parser.parse_args()
    for program in ("total-recall", "skillsaw"):
        if not shutil.which(program):
            parser.error(f"{program} is not on PATH. Run `pip install -e '.[dev]'` and activate it.")
    with scratch_folder() as scratch:
        clock = "processor" if args.processor else "seconds"
        bench = Bench(scratch, english_texts(args.corpus), args.rounds, clock)
        for name in args.rows:
            for line in ROWS[name](bench):
                print(line, flush=True)


if __name__ == "__main__":
    main()
