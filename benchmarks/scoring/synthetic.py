"""Files whose label is known because they were put together from rules on one subject."""

import re
from dataclasses import replace
from itertools import islice, permutations
from random import Random

from labelled import LabelledFile

from total_recall_hook.markdown.passages import title

ONE_SUBJECT = ("one", "focused")
PER_REPOSITORY = 10
LISTS_PER_FILE = 4
CATCH_ALLS = ("Gotchas", "Misc", "General notes", "Team conventions", "Project rules")


def openings(files: list[LabelledFile]) -> list[LabelledFile]:
    """Return the first sections of long files, so that being short is no sign of a splice."""
    cut = ((file, _opening(file.text, 1500)) for file in files if file.label in ONE_SUBJECT)
    return [replace(f, label="opening", text=text) for f, text in cut if len(text) < 0.7 * len(f.text)]


def uneven_splices(files: list[LabelledFile]) -> list[LabelledFile]:
    """Return pairs of one repository's rules, joined 30% to 80% of the way through the file."""

    def splice(one: LabelledFile, other: LabelledFile, random: Random) -> tuple[str, str, str] | None:
        first = _opening(one.text, random.choice([1000, 2000, 4000]))
        second = _opening(_body(other), len(first) * random.uniform(0.25, 0.9))
        second = _demoted(second, random.choice(["# ", "#"]))
        return (first, second, "") if 0.3 < len(first) / len(first + second) < 0.8 else None

    return _from_pairs(files, "uneven", splice)


def insertions(files: list[LabelledFile]) -> list[LabelledFile]:
    """Return rules with the opening of another, 15% to 40% of the whole, between two of their sections."""

    def insert(one: LabelledFile, other: LabelledFile, random: Random) -> tuple[str, str, str] | None:
        host = _opening(one.text, random.choice([1000, 2000, 4000]))
        guest = _demoted(_opening(_body(other), len(host) * random.uniform(0.15, 0.5)), "#")
        lines = list(_lines(host))
        places = [n for n, (line, heading) in enumerate(lines) if heading and line.startswith("## ")][1:]
        if not (places and guest.startswith("## ") and 0.15 < len(guest) / len(host + guest) < 0.4):
            return None
        place, plain = random.choice(places), [f"{line}\n" for line, _ in lines]
        return "".join(plain[:place]), guest, "".join(plain[place:])

    return _from_pairs(files, "inserted", insert)


def patchworks(files: list[LabelledFile]) -> list[LabelledFile]:
    """Return the openings of three to eight rules, under one of their titles, two, or a generic one."""
    made = []
    for repository in sorted({file.repository for file in files}):
        random = Random(repository)
        own = [f for f in files if f.repository == repository and f.label in ONE_SUBJECT and f.english]
        own = [file for file in own if _body(file).lstrip().startswith("# ")]
        for _ in range(min(len(own) - 2, PER_REPOSITORY)):
            chosen = random.sample(own, min(len(own), random.choice([3, 4, 5, 8])))
            first, second, *_ = (title(file.document) for file in chosen)
            heading = random.choice([first, first, f"{first} and {second}", random.choice(CATCH_ALLS)])
            size = random.choice([200, 500, 1000])
            sections = (_demoted(_opening(_body(file), size), "#") for file in chosen)
            made.append(replace(chosen[0], label="patchwork", text="\n".join([f"# {heading}\n", *sections])))
    return made


def flat_lists(files: list[LabelledFile]) -> list[LabelledFile]:
    """Return lists of 3 to 14 bullets with no sections, from one focused file or from three or more."""
    sources = [(file, _sentences(file)) for file in files if file.label == "focused" and file.english]
    sources = [(file, items) for file, items in sources if len(items) >= 5]
    random, made = Random(0), []
    for file, items in sources * LISTS_PER_FILE:
        size = min(len(items), random.choice([3, 4, 5, 6, 8, 10, 14]))
        own = [items[number] for number in sorted(random.sample(range(len(items)), size))]
        several = random.sample(sources, min(size, random.choice([3, 4, size])))
        others = [random.choice(several[number % len(several)][1]) for number in range(size)]
        for label, bullets in (("own list", own), ("mixed list", others)):
            generic = random.choice(CATCH_ALLS)
            heading = random.choice([title(file.document), generic if label == "mixed list" else "", ""])
            text = (heading and f"# {heading}\n\n") + "".join(f"- {bullet}\n" for bullet in bullets)
            made.append(replace(file, label=label, text=text))
    return made


def _from_pairs(files: list[LabelledFile], label: str, join) -> list[LabelledFile]:
    made = []
    for repository in sorted({file.repository for file in files}):
        random = Random(repository)
        own = [file for file in files if file.repository == repository and file.label in ONE_SUBJECT]
        pairs = [(a, b) for a, b in permutations(own, 2) if a.english == b.english]
        pairs = [(a, b) for a, b in pairs if not _named(a) & _named(b)]
        random.shuffle(pairs)
        joined = ((a, b, parts) for a, b in pairs if (parts := join(a, b, random)))
        for one, other, parts in islice(joined, PER_REPOSITORY):
            text, line = "\n".join(parts), parts[0].count("\n") + 2
            made.append(replace(one, id=f"{one.id}&{other.id}", label=label, text=text, join=line))
    return made


def _body(file: LabelledFile) -> str:
    document = file.document
    return "\n".join(document.lines[document.outline.front_matter.end :])


def _demoted(text: str, start: str) -> str:
    """Add a `#` to each heading that begins with `start`."""
    lines = (f"#{line}" if heading and line.startswith(start) else line for line, heading in _lines(text))
    return "".join(f"{line}\n" for line in lines)


def _named(file: LabelledFile) -> set[str]:
    return {word[:5] for word in re.findall(r"[a-z]{3,}", file.subject.lower())} - {"rules", "conve", "and"}


def _sentences(file: LabelledFile) -> list[str]:
    prose = (block for block in file.document.outline.blocks if block.kind in ("list", "paragraph"))
    texts = (piece.text for block in prose for piece in block.pieces)
    return [text for text in texts if len(text) < 200 and len(text.split()) > 5]


def _lines(text: str):
    fenced = False
    for line in text.strip("\n").split("\n"):
        fenced ^= line.lstrip().startswith(("```", "~~~"))
        yield line, not fenced and re.match("#+ ", line) is not None


def _opening(text: str, characters: float) -> str:
    kept = ""
    for line, heading in _lines(text):
        if heading and len(kept) > characters:
            break
        kept += f"{line}\n"
    return kept.rstrip("\n") + "\n"
