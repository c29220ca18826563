"""Measure the Claude readers with no API. Run it from the root of the repository.

python -m benchmarks.claude latency              commits against the tests' loopback server
python -m benchmarks.claude recordings CORPUS    CORPUS/recordings.jsonl, through `record`
"""

import argparse
import json
import os
import runpy
import tempfile
import time
from collections import Counter
from pathlib import Path

from tests.claude.server import Claude
from tests.claude.support import CONFIG, rule
from tests.support import Sandbox
from total_recall_hook.pipeline.recording import MAX_FILES

LATENCY = 1.0
COMMITS = 5
RULES = 3


def latency(repo: Sandbox) -> None:
    def slowly(call):
        time.sleep(LATENCY)
        return call.reading()

    repo.commit({CONFIG: "readers: [haiku]\n"})
    repo.install_hook()
    print("commit  requests a file  first request to last reply  whole commit")
    for number in range(1, COMMITS + 1):
        with Claude() as server:
            server.answer = slowly
            repo.stage({f"rules/r{n}.md": rule(f"Area{n} edition{number}") for n in range(RULES)})
            started = time.monotonic()
            repo.commit(env=server.environment)
            whole = time.monotonic() - started
        span = max(call.ended for call in server.calls) - min(call.started for call in server.calls)
        requests = list(Counter(call.text for call in server.calls).values())
        print(f"{number:6}  {requests!s:>15}  {span:25.2f} s  {whole:10.2f} s")


def recordings(repo: Sandbox, corpus: Path) -> None:
    texts = {row["id"]: row["text"] for row in runpy.run_path(str(corpus / "score.py"))["load"](corpus)}
    rows = [json.loads(line) for line in (corpus / "recordings.jsonl").read_text("utf-8").splitlines()]
    by_path = {f"rules/{row['id']}.md": row for row in rows}
    repo.stage({path: texts[row["id"]] for path, row in by_path.items()})
    files = [{"path": path, "samples": row["samples"]} for path, row in by_path.items()]
    tally = Counter()
    for start in range(0, len(files), MAX_FILES):
        batch = json.dumps({"files": files[start : start + MAX_FILES]})
        for found in repo.report("record", "--model", "sonnet", stdin=batch)["files"]:
            label = by_path[found["path"]]["label"]
            tally[label, "flagged"] += found["status"] in ("warn", "fail")
            tally[label, "failed"] += found["status"] == "fail"
            tally[label, "weak"] += found["convergence"] == "weak"
            tally[label, "valid samples"] += len(found["samples"])
    for label, total in Counter(row["label"] for row in rows).items():
        counts = ", ".join(f"{number} {name}" for (group, name), number in tally.items() if group == label)
        print(f"{label}: {total} files, {counts}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser("latency")
    commands.add_parser("recordings").add_argument("corpus", type=lambda path: Path(path).resolve())
    args = parser.parse_args()
    for name in [name for name in os.environ if name.startswith(("ANTHROPIC_", "CLAUDE_", "GIT_"))]:
        del os.environ[name]
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(HOME=folder, PATH=f"{Sandbox.BIN}{os.pathsep}{os.environ['PATH']}")
        repo = Sandbox(Path(folder).resolve())
        repo.git("init", "-q")
        repo.git("config", "user.name", "Benchmark")
        repo.git("config", "user.email", "benchmark@example.com")
        if args.command == "latency":
            latency(repo)
        else:
            recordings(repo, args.corpus)


if __name__ == "__main__":
    main()
