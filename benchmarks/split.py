"""Apply `split --relink` to the field set's mixed rules and overviews, and lint before and after.

FIELD holds the labels and `score.py`, which makes the checkouts from the clones in CLONES.
"""

import argparse
import json
import runpy
import subprocess
from collections import Counter
from pathlib import Path
from statistics import mean

OVERVIEWS = ("CLAUDE.md", "AGENTS.md", "GEMINI.md", "copilot-instructions.md")
MOST_OVERVIEWS = 5
"""Only so many of a repository's overviews are split, the largest first."""
HEAVY = 8000
"""An overview of so many bytes is split by scope if it has no other proposal."""


def run(root: Path, name: str, *arguments: str) -> dict:
    done = subprocess.run(["total-recall", name, "--format=json", *arguments], cwd=root, capture_output=True)
    if not done.stdout:
        raise SystemExit(f"{root.name}: {done.stderr.decode()}")
    return json.loads(done.stdout)


def lines_in(part: dict, filled: set[int]) -> set[int]:
    return filled & {line for start, end in part["lines"] for line in range(start, end + 1)}


def agreement(parts: list[dict], labelled: list[dict], filled: set[int]) -> float:
    """Return the share of lines in the same part, pairing each part with at most one labelled part."""
    ours, theirs = ([lines_in(part, filled) for part in side] for side in (parts, labelled))
    overlaps = [(len(a & b), n, m) for n, a in enumerate(ours) for m, b in enumerate(theirs)]
    paired: dict[int, int] = {}
    same = 0
    for size, n, m in sorted(overlaps, reverse=True):
        if n not in paired and m not in paired.values():
            paired[n], same = m, same + size
    return same / len(set().union(*theirs))


def measure(field: dict, root: Path, path: str, diffs: Path | None, *how: str) -> dict:
    def codes(*more: str) -> Counter[str]:
        report = run(root, "lint", "--", *{*field["instruction_files"](root), path, *more})
        return Counter(finding["code"] for finding in report["findings"])

    lines = (root / path).read_text(encoding="utf-8").split("\n")
    split = "split", path, "--relink", *how
    found = run(root, *split) | {"filled": {n for n, line in enumerate(lines, 1) if line.strip()}}
    if not found["can_apply"]:
        return found
    if diffs:
        diff = subprocess.check_output(["total-recall", *split, "--diff"], cwd=root)
        (diffs / f"{root.name}+{path.replace('/', '+')}.diff").write_bytes(diff)
    before = codes(*(part["path"] for part in found["parts"] if part["exists"]))
    try:
        run(root, *split, "--apply")
        return found | {"added": codes(*(part["path"] for part in found["parts"])) - before}
    finally:
        field["git"](root, "checkout", "--", ".")
        field["git"](root, "clean", "-fdq")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("field", type=Path)
    parser.add_argument("clones", type=Path)
    parser.add_argument("--diffs", type=Path, help="a folder for each split's diff, for a reader to judge")
    args = parser.parse_args()
    field = runpy.run_path(str(args.field / "score.py"))
    mixed = [row for row in field["jsonl"](args.field / "focus.jsonl") if row["label"] == "mixed"]
    shares, runs, unsure = [], {}, 0
    for repo in field["jsonl"](args.field / "repos.jsonl"):
        root = field["checkout"](args.clones.resolve(), repo["repo"], repo["commit"])
        labels = {row["path"]: row["parts"] for row in mixed if row["repo"] == repo["repo"]}
        overviews = [path for path in field["instruction_files"](root) if path.endswith(OVERVIEWS)]
        overviews.sort(key=lambda path: -(root / path).stat().st_size)
        for path in (*labels, *overviews[:MOST_OVERVIEWS]):
            found = measure(field, root, path, args.diffs)
            unsure += path not in labels and (found["file"]["confidence"] or 1) < 0.8
            if path in labels and found["file"]["status"] in ("warn", "fail"):
                parts = found["parts"] or [{"lines": [[1, max(found["filled"])]]}]
                share = max(agreement(parts, labelled, found["filled"]) for labelled in labels[path])
                shares.append((share, len(found["filled"])))
                print(f"  {share:.0%} as labelled: {repo['repo']} {path}", flush=True)
            way = "rules" if path in labels else "overviews"
            if way == "overviews" and "added" not in found and (root / path).stat().st_size >= HEAVY:
                way, found = "heavy overviews by scope", measure(field, root, path, args.diffs, "--by-scope")
            if "added" in found:
                runs.setdefault(way, []).append(not found["added"])
                print(f"  added {dict(found['added'])}: {way}, {repo['repo']} {path}", flush=True)
    pooled = sum(share * size for share, size in shares) / sum(size for _, size in shares)
    print(f"flagged mixed rules: {len(shares)}")
    print(f"  lines as labelled: {mean(share for share, _ in shares):.0%} a file, {pooled:.0%} of all lines")
    print(f"overviews under 0.8: {unsure}")
    for way, clean in runs.items():
        print(f"splits of {way} that add no finding: {sum(clean)} of {len(clean)}")


if __name__ == "__main__":
    main()
