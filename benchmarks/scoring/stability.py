"""How often a harmless edit changes the status of a rule, on a fifth of the labelled ones."""

import re
import textwrap
from dataclasses import replace
from random import Random

import fit
import labelled

from total_recall_hook.checks.gate import TOLERANCE, Gate, Status
from total_recall_hook.config.settings import Config, Kind
from total_recall_hook.readers.local.fit import shipped
from total_recall_hook.store.baseline import Baseline


def _has_prose(document) -> bool:
    prose = (block for block in document.outline.blocks if block.kind in ("list", "paragraph"))
    return any(re.search(r"\b[a-z]{5,}\b", piece.text) for block in prose for piece in block.pieces)


def typo(document, random):
    """Swap two letters of a word of prose."""
    lines = list(document.lines)
    prose = [n for b in document.outline.blocks if b.pieces for n in range(b.start - 1, b.end)]
    number, word = random.choice([(n, w) for n in prose for w in re.findall(r"\b[a-z]{5,}\b", lines[n])])
    lines[number] = lines[number].replace(word, word[0] + word[2] + word[1] + word[3:], 1)
    return lines


def rewrap(document, random):
    """Break the long lines of paragraphs and lists at 60 columns."""
    lines = list(document.lines)
    for block in document.outline.blocks:
        for number in range(block.start - 1, block.end) if block.kind in ("paragraph", "list") else ():
            indent = " " * len(re.match(r"\s*(?:[-*+] |\d+\. )?", lines[number])[0])
            options = {"subsequent_indent": indent, "break_long_words": False, "break_on_hyphens": False}
            lines[number] = textwrap.fill(lines[number], 60, **options)
    return lines


def bullet(document, random):
    """Add a bullet to a list, or after a paragraph, that says a part of it again."""
    blocks = [
        block for block in document.outline.blocks if block.kind in ("list", "paragraph") and block.pieces
    ]
    block = random.choice([block for block in blocks if block.kind == "list"] or blocks)
    said = " ".join(random.choice(block.pieces).text.split()[:14])
    return [
        *document.lines[: block.end],
        f"- Check this in every review: {said}",
        *document.lines[block.end :],
    ]


def main() -> None:
    files = labelled.load(labelled.arguments(__doc__).parse_args().clones)
    files = [file for file in files if file.english and file.kind == "rule" and file.fold == 0]
    files = [file for file in files if _has_prose(file.document)]
    gate = Gate(Config(), Baseline())

    def judge(file):
        result = fit.judge(file, shipped())
        status = gate.status(file.document.path, Kind.RULE, result.confidence)
        return Status.PASS if status is Status.SKIPPED else status, result.confidence or 1, result.phrase

    print(
        f"{len(files)} files  status changed  pass to fail  flagged, fell over {TOLERANCE}  trigger changed"
    )
    before = [judge(file) for file in files]
    for edit in (typo, rewrap, bullet):
        texts = ("\n".join(edit(file.document, Random(file.path))) + "\n" for file in files)
        after = [judge(replace(file, text=text)) for file, text in zip(files, texts, strict=True)]
        changes = [
            (
                old != new,
                (old, new) == (Status.PASS, Status.FAIL),
                old.flagged and was - now > TOLERANCE + 1e-9,
                a != b,
            )
            for (old, was, a), (new, now, b) in zip(before, after, strict=True)
        ]
        print(
            f"{edit.__name__:9}",
            *(f"{sum(column) / len(after):15.1%}" for column in zip(*changes, strict=True)),
        )


if __name__ == "__main__":
    main()
