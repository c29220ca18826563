import codecs
import random
import re
from collections import Counter

import pytest

from tests.split.support import RULE, apply, split, store
from total_recall_hook.config.settings import Kind
from total_recall_hook.markdown.document import Document, decode
from total_recall_hook.sections.cuts import cut
from total_recall_hook.text.subjects import Subject, numbers


def document(text):
    return Document(RULE, Kind.RULE, text)


def parts(text, **subjects):
    found = cut(document(text), [Subject(phrase, tuple(lines)) for phrase, lines in subjects.items()])
    return [(subject.phrase, list(subject.lines)) for subject in found]


def test_the_largest_subject_stays_with_the_title_and_its_introduction():
    text = "# Guide\n\nRead me.\n\n## A\nshort\n\n## B\nmuch the longer of the two\n"
    assert parts(text, a=[(1, 7)], b=[(8, 9)]) == [("b", [(1, 4), (8, 9)]), ("a", [(5, 7)])]


def test_a_subject_whose_only_heading_is_the_title_stays_even_if_it_is_smaller():
    text = "# Logs\nshort\n\n## B\nmuch the longer of the two\n"
    assert parts(text, b=[(4, 5)], a=[(1, 3)]) == [("a", [(1, 3)]), ("b", [(4, 5)])]


def test_the_subject_that_the_file_is_named_for_stays_but_vague_words_do_not_count():
    text = "# Billing rules\n## A\nshort\n## B\nmuch the longer of the two\n"
    assert parts(text, billing=[(2, 3)], b=[(4, 5)])[0] == ("billing", [(1, 3)])
    assert parts(text, commit_rules=[(2, 3)], b=[(4, 5)])[0] == ("b", [(1, 1), (4, 5)])


@pytest.mark.parametrize(
    ("title", "name"), [("Testing", "unit_tests"), ("Logs", "logging"), ("Caching", "cache")]
)
def test_a_title_names_a_subject_in_any_form_of_the_word(title, name):
    text = f"# {title}\n## A\nshort\n## B\nmuch the longer of the two\n"
    assert parts(text, b=[(4, 5)], **{name: [(2, 3)]})[0] == (name, [(1, 3)])


def test_a_narrow_subject_wins_over_one_that_spans_the_file():
    text = "## A\none one\n## B\ntwo\n## C\nthree\n"
    assert parts(text, a=[(1, 6)], b=[(3, 4)]) == [("a", [(1, 2), (5, 6)]), ("b", [(3, 4)])]


def test_an_unclaimed_subsection_follows_its_parent_and_an_unclaimed_section_stays():
    text = "## A\none one one one\n## B\ntwo\n### More\ntwo\n## C\nthree\n"
    assert parts(text, a=[(1, 2)], b=[(3, 4)]) == [("a", [(1, 2), (7, 8)]), ("b", [(3, 6)])]


def test_a_heading_with_no_text_goes_with_most_of_its_section():
    text = "## Back end\n### B\ntwo\n### A\none one one\n## More\none\n"
    assert parts(text, a=[(4, 7)], b=[(1, 3)]) == [("a", [(1, 1), (4, 7)]), ("b", [(2, 3)])]


@pytest.mark.parametrize(
    "text",
    [
        "- one\n\n- two\n",
        "| a |\n|---|\n| b |\n",
        "```\none\n\n# two\n```\n",
        "Do this:\n\n- two\n",
        "<details>\n\n## Two\n\ntwo\n\n</details>\n",
        "<house_rules>\n\n## Two\n\ntwo\n\n</house_rules>\n",
    ],
)
def test_what_belongs_together_is_never_cut(folder, text):
    folder.write({RULE: text})
    store(folder, RULE, {"one": [(1, 2)], "two": [(3, 9)]})
    assert "nothing to split" in split(folder).stdout


@pytest.mark.parametrize("gap", ["", "\n"])
def test_a_tagged_section_moves_whole_wherever_the_reader_drew_the_line(gap):
    first = f"# Notes\n<a_b>\n{gap}one one one one\n</a_b>\n"
    text, start = f"{first}<c>\n{gap}two\n\ntwo two\n{gap}</c>\n", first.count("\n") + 1
    end = text.count("\n")
    found = parts(text, a=[(1, start)], b=[(start + 1, end - 1)])
    assert found == [("a", [(1, start - 1)]), ("b", [(start, end)])]


def test_a_tag_round_the_whole_file_stays_and_each_part_gets_a_copy(folder):
    kept, moved = "    ## A\n    one one one one one one one\n", "    ## B\n    [two](#a) `[x](#a)`\n"
    folder.write({RULE: f'<rules for="all">\n{kept}{moved}</rules>\n'})
    store(folder, RULE, {"one": [(1, 3)], "two": [(4, 6)]})
    apply(folder)
    original = folder.root / RULE
    assert original.read_text() == f'<rules for="all">\n{kept}\n</rules>\n'
    relinked = moved.replace("[two](#a)", f"[two]({original.name}#a)")
    assert original.with_name("two.md").read_text() == f'# B\n\n<rules for="all">\n\n{relinked}</rules>\n'


def test_tags_may_nest_to_any_depth():
    opening = "".join(f"<t{n}>\n\ntext\n\n" for n in range(1200))
    closing = "".join(f"</t{n}>\n\n" for n in reversed(range(1200)))
    text = "# Notes\n\n" + "other text\n\n" * 1500 + opening + closing
    assert [phrase for phrase, _ in parts(text, a=[(1, 3002)], b=[(3003, 10**9)])] == ["a", "b"]


def test_toml_front_matter_stays_with_the_original(folder):
    kept = '+++\ndescription = "Notes"\nglobs = *.ts\n+++\n## A\none one one\n'
    folder.write({RULE: kept + "## B\ntwo\n"})
    store(folder, RULE, {"one": [(5, 6)], "two": [(7, 8)]})
    apply(folder)
    assert (folder.root / RULE).read_text() == kept
    assert (folder.root / RULE).with_name("two.md").read_text() == "# B\ntwo\n"


def test_no_cut_parts_a_tag_from_its_close():
    def wrapped(rng, depth):
        if depth > 2 or rng.random() < 0.4:
            return rng.choice(BLOCKS).replace("{}", "x") + "\n\n"
        name, gap = f"tag{rng.randrange(4)}", rng.choice(["\n", "\n\n"])
        return (
            f"<{name}>{gap}{''.join(wrapped(rng, depth + 1) for _ in range(rng.randint(1, 3)))}</{name}>{gap}"
        )

    moved = 0
    for seed in range(300):
        rng = random.Random(seed)
        file = document("".join(wrapped(rng, 0) for _ in range(rng.randint(1, 4))))
        subjects = random_subjects(rng, len(file.lines))
        found = cut(file, [Subject(phrase, tuple(lines)) for phrase, lines in subjects.items()])
        for part in found:
            text = "\n".join(file.lines[n - 1] for n in numbers(part))
            assert Counter(re.findall(r"<(tag\d)", text)) == Counter(re.findall(r"</(tag\d)", text)), seed
        moved += len(found) > 1
    assert moved > 50


BLOCKS = (
    *("# Top {}", "## Section {}", "### Detail {}", "Underlined {}\n---", "***", "<!-- note {} -->"),
    *("Prose {}\nwrapped {}", "Leads in {}:", "> quoted {}\nlazy {}", "规则 {} \u2028 \x85"),
    *("* item {}\n\n  more {}\n* item {}", "1. step {}\n   ```\n   code {}\n   ```"),
    *("```\n# code {}\n\ncode {}\n```", "| a {} |\n|---|\n| b {} |", "[unused {}]: a.md"),
)


def random_file(rng):
    blocks = [
        rng.choice(BLOCKS) + rng.choice(["\n", "\n\n", "\n\n", "\n \n\n"]) for _ in range(rng.randint(1, 25))
    ]
    text = (
        rng.choice(["", "\n", "---\nname: {}\n---\n"])
        + "".join(blocks)
        + rng.choice(["", "end {}", "~~~\nopen {}"])
    )
    text = text.format(*range(200))
    endings = rng.choice([["\n"], ["\r\n"], ["\n", "\r\n"]])
    return rng.choice([b"", codecs.BOM_UTF8]) + re.sub("\n", lambda _: rng.choice(endings), text).encode()


def random_subjects(rng, length):
    """With overlaps, gaps, cuts through blocks, and lines past the end."""
    spans = [
        [sorted(rng.choices(range(1, length + 4), k=2)) for _ in range(rng.randint(1, 3))] for _ in range(4)
    ]
    return {f"subject {n}": sorted(map(tuple, lines)) for n, lines in enumerate(spans[: rng.randint(2, 4)])}


def test_every_line_has_one_part_and_every_block_is_whole():
    for seed in range(500):
        rng = random.Random(seed)
        file = document(decode(random_file(rng)))
        subjects = random_subjects(rng, len(file.lines))
        found = cut(file, [Subject(phrase, tuple(lines)) for phrase, lines in subjects.items()])
        owners = {line: part.phrase for part in found for line in numbers(part)}
        if found:
            assert sorted(n for part in found for n in numbers(part)) == list(
                range(1, len(file.lines) + 1)
            ), seed
            assert all(
                len({owners[n] for n in range(b.start, b.end + 1)}) == 1 for b in file.outline.blocks
            ), seed
