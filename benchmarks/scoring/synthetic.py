"""Files whose label is known, because they were put together from one repository's one-subject rules."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from random import Random

from labelled import LabelledFile

from total_recall_hook.markdown.passages import title
from total_recall_hook.text.subjects import Subject

CATCH_ALLS = ("General rules", "Gotchas", "Misc", "Notes", "Team conventions", "Project rules")
SHORT = 3000
"""A mixture of fewer characters has a label of its own, since its chapters look less coherent."""
PER_REPOSITORY = 6
"""Each repository gives at most this many files of each label."""


def make(files: Sequence[LabelledFile]) -> Iterator[LabelledFile]:
    """Yield the files of every label. The same input gives the same files."""
    rules = [file for file in files if file.kind == "rule" and file.label == "one"]
    rules.sort(key=lambda file: (file.repository, file.english))
    for (repository, _), found in groupby(rules, lambda file: (file.repository, file.english)):
        own, random = list(found), Random(repository)
        for _ in range(min(len(own) - 1, PER_REPOSITORY)):
            yield _shortened(random.choice(own), random)
            for maker, size in ((_splice, 2), (_insertion, 2), (_grab_bag, random.choice([4, 4, 5, 6]))):
                chosen = _unrelated(own, random)[:size]
                if len(chosen) == size and (made := maker(chosen, random)):
                    yield made


def _unrelated(rules: Sequence[LabelledFile], random: Random) -> list[LabelledFile]:
    """Return rules in a random order. No two share their first kind of work, or a word of their names."""
    chosen, taken = [], set()
    for rule in random.sample(rules, len(rules)):
        named = {word[:5] for word in re.findall(r"[a-z]{3,}", rule.names[0])} - {"rules", "conve", "and"}
        named |= {f"kind {kind}" for kind in [*rule.work.values()][:1] if kind != "feature"}
        if not named & taken:
            chosen.append(rule)
            taken |= named
    return chosen


def _shortened(rule: LabelledFile, random: Random) -> LabelledFile:
    """Return a rule's opening, perhaps under a title that names nothing. Neither makes it unfocused."""
    text = _opening(rule, random.choice([600, 1500, 4000]))
    if title(rule.document) and random.random() < 0.3:
        text = re.sub(r"\A# .*", f"# {random.choice(CATCH_ALLS)}", text)
    return replace(rule, label="shortened", text=text)


def _splice(rules: Sequence[LabelledFile], random: Random) -> LabelledFile | None:
    """Return a rule with another appended, 30% to 80% of the way through the file."""
    first = _opening(rules[0], random.choice([600, 1200, 2000, 4000, 4000]))
    second = _demoted(_opening(rules[1], len(first) * random.uniform(0.25, 1)), random.choice(["# ", "#"]))
    is_even = 0.3 < len(first) / len(first + second) < 0.8
    return _joined("splice", "", [(rules[0], first), (rules[1], second)]) if is_even else None


def _insertion(rules: Sequence[LabelledFile], random: Random) -> LabelledFile | None:
    """Return a rule with another, 20% to 40% of the whole, between two of its sections."""
    host = _opening(rules[0], random.choice([800, 2000, 4000]))
    guest = _demoted(_opening(rules[1], len(host) * random.uniform(0.2, 0.5)), "#")
    lines = list(_lines(host))
    places = [number for number, (line, is_heading) in enumerate(lines) if is_heading and line[:3] == "## "]
    if not (places[1:] and guest.startswith("## ") and 0.2 < len(guest) / len(host + guest) < 0.4):
        return None
    place, plain = random.choice(places[1:]), [f"{line}\n" for line, _ in lines]
    pieces = [(rules[0], "".join(plain[:place])), (rules[1], guest), (rules[0], "".join(plain[place:]))]
    return _joined("insertion", "", pieces)


def _grab_bag(rules: Sequence[LabelledFile], random: Random) -> LabelledFile:
    """Return whole rules or their openings, under a title that names nothing, one of theirs, or none."""
    heading = random.choices([random.choice(CATCH_ALLS), title(rules[0].document), ""], [14, 5, 1])[0]
    size, start = random.choice([100, 300, 600, 1500, 6000]), random.choice(["# ", "#", "#"])
    pieces = [(rule, _demoted(_opening(rule, size), start)) for rule in rules]
    return _joined("grab bag", heading and f"# {heading}\n\n", pieces)


def _joined(label: str, text: str, pieces: Sequence[tuple[LabelledFile, str]]) -> LabelledFile:
    spans: dict[str, list[tuple[int, int]]] = {}
    for rule, piece in pieces:
        start = text.count("\n") + 1
        text += f"{piece}\n"
        spans.setdefault(rule.names[0], []).append((start, text.count("\n")))
    if len(text) < SHORT and not text.startswith(tuple(f"# {name}\n" for name in CATCH_ALLS)):
        label = "short mixture"
    parts = [Subject(name, tuple(lines)) for name, lines in spans.items()]
    return replace(pieces[0][0], label=label, text=text, parts=parts, work={})


def _opening(rule: LabelledFile, characters: float) -> str:
    """Return the sections that start within so many characters, without the front matter."""
    document, kept = rule.document, ""
    for line, is_heading in _lines("\n".join(document.lines[document.outline.front_matter.end :])):
        if is_heading and len(kept) > characters:
            break
        kept += f"{line}\n"
    return kept.rstrip("\n") + "\n"


def _demoted(text: str, start: str) -> str:
    """Add a `#` to each heading that begins with `start`."""
    lines = (f"#{line}" if heading and line.startswith(start) else line for line, heading in _lines(text))
    return "".join(f"{line}\n" for line in lines)


def _lines(text: str) -> Iterator[tuple[str, bool]]:
    """Yield each line, with whether it is a heading."""
    fenced = False
    for line in text.strip("\n").split("\n"):
        fenced ^= line.lstrip().startswith(("```", "~~~"))
        yield line, not fenced and re.match("#+ ", line) is not None
