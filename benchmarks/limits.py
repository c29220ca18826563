"""Processor time of `lint`, `split` and `recall` on the worst files that the limits let in.

    python benchmarks/limits.py [--kilobytes 2040] [SHAPE…]

Each shape follows docs/examples/misc.md, so that `split` has parts to make. Caches are cold. To see that
time is linear, run it at two sizes.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from itertools import count
from pathlib import Path

from total_recall_hook import safe_yaml
from total_recall_hook.markdown.commonmark import MAX_NESTING
from total_recall_hook.markdown.document import MAX_BYTES, MAX_LINE

Shape = Callable[[int], str]
"""A function that returns a text of about the given number of bytes."""

OPENING = (Path(__file__).parent.parent / "docs/examples/misc.md").read_text(encoding="utf-8")
RULE = ".claude/rules/misc.md"


def repeated(unit: str, before: str = "", after: str = "") -> Shape:
    """Return a shape that repeats `unit`, with any `{n}` counting up."""

    def make(size: int) -> str:
        units = []
        for number in count():
            units.append(unit.replace("{n}", str(number)))
            size -= len(units[-1].encode())
            if size < 0:
                break
        return before + "".join(units[:-1]) + after

    return make


def lines(unit: str, before: str = "", after: str = "") -> Shape:
    """Return a shape that is one paragraph of the longest lines allowed."""

    def make(size: int) -> str:
        line = repeated(unit, before, after)(min(size // 2, MAX_LINE) - 200) + "\n"
        return line * (size // len(line.encode()))

    return make


def nested(opening: str, closing: str) -> Shape:
    def make(size: int) -> str:
        times = (min(size // 2, MAX_LINE) - 100) // len(opening + closing)
        return repeated(f"{opening * times}a{closing * times}\n")(size)

    return make


def front_matter(unit: str, before: str = "", fence: str = "---", after: str = "") -> Shape:
    """Return a shape of front matter, which fills its own limit as far as the size fills a file's."""
    body = repeated(unit, before, after)
    return lambda size: f"{fence}\n{body(size * (safe_yaml.MAX_CHARACTERS - 2000) // MAX_BYTES)}\n{fence}\n"


SHAPES: dict[str, Shape] = {
    "prose": repeated("Keep step {n} of the release small, and write down how to undo it.\n\n"),
    "brackets": lines("["),
    "closed brackets": nested("[", "]"),
    "bracket pairs": lines("[a]", "[a]: b\n\n"),
    "images": lines("!["),
    "closed images": lines("![", after="]"),
    "nested images": nested("![", "](a)"),
    "shallow images": repeated("![" * 30 + "a" + "](a)" * 30 + "\n\n"),
    "short brackets": repeated("![" * 60 + "]\n\n"),
    "escaped brackets": lines("\\["),
    "links": lines("[a](b{n}.md) "),
    "anchors": lines("[a](#b) "),
    "open links": lines("[a]("),
    "open targets": lines("[a](<b"),
    "open titles": lines('[a](b "c'),
    "round titles": lines("[a](b (c"),
    "link ends": lines("]("),
    "link spaces": lines(" ", "[a](b", "c"),
    "long targets": lines("a", "[a](" * 30),
    "imports": lines("@a{n}.md "),
    "at signs": lines("(@", after="."),
    "dotted imports": lines("*@."),
    "emphasis": lines("*a _"),
    "nested emphasis": nested("*a **b ", " b** a*"),
    "stars": lines("*", "a"),
    "backticks": lines("`a``b"),
    "rising backticks": lambda size: "".join("`" * n + "a\n"[n % 20 == 0] for n in range(1, int(size**0.5))),
    "backticks and tags": lines("\\``<a"),
    "escapes": lines("\\"),
    "entities": lines("&amp;&#1"),
    "punctuation": lines("!#$%:=~"),
    "open tags": lines("<a "),
    "attributes": lines("b ", "<a ", ">"),
    "open attributes": lines('b="c" ', "<a "),
    "attribute spaces": lines(" ", "<a href", "b"),
    "tags": lines("<a>b</a>"),
    "nested tags": lambda size: "<a>\nb\n" * (size // 11) + "</a>\n" * (size // 11),
    "tagged sections": repeated("<rule{n}>\nKeep it small.\n</rule{n}>\n"),
    "open comments": lines("<!-- ", "a", "-->"),
    "open instructions": lines("<? ", "a", ">"),
    "declarations": lines("<!A ", "a", ">"),
    "cdata": lines("<![CDATA[", "a"),
    "scripts": lines("<script>"),
    "ignore comments": repeated("`<!-- total-recall: ignore -->`\n"),
    "open ignore comments": lines("<!--total-recall:ignore", "a"),
    "definitions": repeated("[a{n}]: b{n}.md\n"),
    "used definitions": repeated("[a{n}]\n\n[a{n}]: b{n}.md\n\n"),
    "open definition": repeated("a\n", "["),
    "open definition title": repeated("a\n", '[a]: b "'),
    "open definition titles": repeated("[a]: b\n(c\n"),
    "used footnotes": lambda size: repeated("a[^{n}]\n\n")(size // 2) + repeated("[^{n}]: b\n")(size // 2),
    "footnotes": repeated("[^{n}]: a b\n"),
    "long table": repeated("| a{n} | b |\n", "| a | b |\n|-|-|\n"),
    "wide table": lambda size: (
        "|a" * 1000 + "\n" + "|-" * 1000 + "\n" + repeated("|b" * 1000 + "\n")(size - 5000)
    ),
    "sparse tables": repeated("|a" * 250 + "\n" + "|-" * 250 + "\n" + "b\n" * 250 + "\n"),
    "headings": repeated("## Step {n}\n"),
    "sections": repeated("## Step {n}\n\nKeep it small.\n\n"),
    "subsections": repeated("### Step {n}\n\nKeep it small.\n\n", "## Steps\n\n"),
    "labels": repeated("**Step {n}**\n\nKeep it small.\n\n"),
    "bullets": repeated("- Step {n}\n"),
    "empty bullets": repeated("-\n"),
    "short paragraphs": repeated("a\n\n"),
    "short lines": repeated("a\n"),
    "empty lines": repeated("\n", "- a", "b"),
    "rules": repeated("***\n"),
    "fences": repeated("```\na\n```\n"),
    "nested lists": repeated("".join(f"{'  ' * n}- a\n" for n in range(MAX_NESTING))),
    "lists on a line": repeated("- " * MAX_NESTING + "a\n"),
    "nested quotes": repeated("> " * MAX_NESTING + "a\n\n"),
    "lazy quotes": repeated("a\n", "> " * MAX_NESTING),
    "quoted headings": repeated("> # a\nb\n"),
    "lazy lists": repeated("a\n", "- " * MAX_NESTING),
    "anchor spaces": repeated("<a id=a>" + " " * 20_000 + "b\n## a\n"),
    "spaces": lines(" ", "a", "b"),
    "long words": lines("a"),
    "hyphens": lines("a-"),
    "paths": lines("a/"),
    "dots": lines("a."),
    "globs": lines("*a", "`"),
    "many globs": lines("`a{n}/**` "),
    "long heading": lines("a b ", "## "),
    "combining marks": lines("\u0301\u0316", "a"),
    "chinese": lines("\u6570\u636e\u5e93"),
    "yaml quotes": front_matter('a{n}: "b\n'),
    "yaml brackets": front_matter("a{n}: [*\n"),
    "yaml keys": front_matter("a{n}: *\n"),
    "yaml long key": front_matter("a ", "a: *\n"),
    "yaml nesting": front_matter("word, ", "".join(f"{' ' * n}a:\n" for n in range(28)) + " " * 28 + "b: ["),
    "toml quotes": front_matter('a{n} = """\n', fence="+++"),
    "toml dots": front_matter("a.", "", "+++", "b = 1"),
}


def rule(shape: str, size: int) -> str:
    text = SHAPES[shape](size)
    return text + OPENING if text.startswith(("---", "+++")) else f"{OPENING}\n{text}"


def run(root: Path, *arguments: str) -> tuple[float, dict]:
    shutil.rmtree(root / ".git/total-recall", ignore_errors=True)
    command = [sys.executable, "-m", "total_recall_hook", *arguments, "--format", "json"]
    before = os.times()
    done = subprocess.run(command, cwd=root, capture_output=True, check=False)
    seconds = sum(os.times()[2:4]) - sum(before[2:4])
    return seconds, json.loads(done.stdout or "{}")


def measure(text: str) -> str:
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder)
        (root / RULE).parent.mkdir(parents=True)
        (root / RULE).write_text(OPENING, encoding="utf-8")
        subprocess.run(["git", "init", "-q"], cwd=root, check=True)
        run(root, "scan", RULE)
        (root / RULE).write_text(text, encoding="utf-8")
        lint, report = run(root, "lint")
        split, proposal = run(root, "split", RULE)
        recall, _ = run(root, "recall", "name a release branch")
    refused = any(finding["code"] == "unreadable" for finding in report["findings"])
    outcome = "refused" if refused else f"{len(proposal['parts'])} parts"
    return f"{lint:7.1f}{split:7.1f}{recall:7.1f}  {outcome}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shapes", nargs="*", metavar="SHAPE", help=", ".join(SHAPES))
    parser.add_argument("--kilobytes", type=int, default=2040)
    args = parser.parse_args()
    print(f"{'seconds':24}{'lint':>7}{'split':>7}{'recall':>7}")
    for shape in args.shapes or SHAPES:
        print(f"{shape:24}{measure(rule(shape, args.kilobytes * 1024))}", flush=True)


if __name__ == "__main__":
    main()
