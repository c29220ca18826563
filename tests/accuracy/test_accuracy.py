"""The local reader against short model-labelled rule files that no fit has seen.

The floors are what it does today. Raise them when it gets better.
"""

import json
from pathlib import Path
from statistics import fmean

import pytest

from total_recall_hook.config.settings import Kind, LocalSettings
from total_recall_hook.markdown.document import Document
from total_recall_hook.readers.local.reader import LocalReader
from total_recall_hook.resonance import score
from total_recall_hook.text.vocabulary import FILLER
from total_recall_hook.text.words import terms

HERE = Path(__file__).parent
EXPECTED = json.loads((HERE / "expected.json").read_bytes())
TEXTS = {name: (HERE / "rules" / name).read_text(encoding="utf-8") for name in EXPECTED}


def labelled(label, english=True):
    return [name for name, row in EXPECTED.items() if (row["label"], row["english"]) == (label, english)]


def judge(texts):
    documents = [Document(name, Kind.RULE, text) for name, text in texts.items()]
    read = LocalReader(LocalSettings(), Path.cwd()).read(documents)
    return {document.path: score(document, readings, "") for document, readings in read}


def below(limit, results, names):
    return {name for name in names if results[name].confidence < limit}


def overlap(one, other):
    one, other = ({term[:5] for term in terms(text) if term not in FILLER} for text in (one, other))
    return 2 * len(one & other) / (len(one) + len(other))


@pytest.fixture(scope="module")
def results(model_files):
    return judge(TEXTS)


def test_no_rule_on_one_subject_is_flagged(results):
    assert not below(0.8, results, labelled("one") + labelled("one", english=False))


def test_a_broad_rule_seldom_warns_and_never_fails(results):
    assert len(below(0.8, results, labelled("broad"))) <= 1
    assert not below(0.6, results, labelled("broad"))


def test_half_of_the_mixed_rules_are_flagged(results):
    assert len(below(0.8, results, labelled("mixed"))) >= 5


def test_mixed_rules_rank_below_those_on_one_subject(results):
    pairs = [
        (results[a].confidence, results[b].confidence) for a in labelled("one") for b in labelled("mixed")
    ]
    assert fmean((one > mixed) + (one == mixed) / 2 for one, mixed in pairs) >= 0.9


def test_a_second_subject_is_found_at_its_heading(results):
    def found(name):
        lines = TEXTS[name].split("\n")
        opening = {lines[start - 1].lstrip("# ") for s in results[name].subjects for start, _ in s.lines}
        return EXPECTED[name]["second"] in opening

    assert sum(map(found, labelled("mixed"))) >= 4


def test_two_rules_joined_are_flagged(model_files):
    names = [name for name in labelled("one") if "# " in TEXTS[name]]
    bodies = ["#" + TEXTS[name][TEXTS[name].index("# ") :] for name in names]
    joined = {
        name: f"{TEXTS[name]}\n{body}" for name, body in zip(names, bodies[1:] + bodies[:1], strict=True)
    }
    assert len(below(0.8, judge(joined), names)) >= 11


def test_triggers_are_the_names_that_a_person_would_look_up(results):
    assert fmean(overlap(results[name].phrase, EXPECTED[name]["name"]) for name in labelled("one")) >= 0.65
