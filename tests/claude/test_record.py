import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.claude.support import CONFIG, RULE, SCATTERED, TWO_SUBJECTS, entry, rule, rules, stored
from tests.support import GRAB_BAG, INDEX, MIGRATIONS
from total_recall_hook.readers.samples import BadSampleError, parse_sample

AGREED = ["Queue retries"] * 5
HALVES = {
    "phrase": "queues and colours",
    "subjects": [{"phrase": "queues", "lines": [[1, 4]]}, {"phrase": "colours", "lines": [[5, 9]]}],
}


def record(repo, samples, *more, model="haiku"):
    return repo.run("record", RULE, "--model", model, *more, stdin=json.dumps({"samples": samples}))


def row(repo, samples, model="haiku"):
    return json.loads(record(repo, samples, "--format", "json", model=model).stdout)["files"][0]


@pytest.fixture
def ruled(repo):
    repo.stage({RULE: TWO_SUBJECTS})
    return repo


def test_bare_phrases_are_scored_by_agreement_and_indexed(ruled):
    found = row(ruled, AGREED)
    assert (found["reader"], found["confidence"], found["focus"]) == ("haiku", 1, None)
    assert (found["convergence"], found["next_model"]) == ("strong", None)
    assert ruled.json(INDEX)["models"]["haiku"]["queue"]["files"] == [RULE]


def test_subjects_give_a_focus_that_gates(ruled):
    done = record(ruled, [HALVES] * 5)
    assert done.returncode == 1
    assert "lines 5-8" in done.stdout
    assert entry(ruled)["focus"] == 0.5


@pytest.mark.parametrize(
    ("model", "cap", "following"),
    [
        ("haiku", "true", "sonnet"),
        ("Sonnet", "true", "opus"),
        ("opus", "true", "opus"),
        ("haiku", "off", None),
    ],
)
def test_weak_convergence_names_the_next_model(ruled, model, cap, following):
    ruled.write({CONFIG: f"claude: {{escalate: {cap}}}\n"})
    found = row(ruled, SCATTERED, model)
    assert (found["convergence"], found["next_model"]) == ("weak", following)


def test_ten_samples_are_a_second_phase_and_the_last(ruled):
    found = row(ruled, SCATTERED + AGREED)
    assert (found["convergence"], found["next_model"], entry(ruled)["phases"]) == ("weak", None, 2)


def test_a_recorded_second_opinion_stands_in_check(repo):
    repo.stage({RULE: GRAB_BAG})
    repo.run("seed")
    record(repo, AGREED)
    assert repo.run("check").returncode == 1
    repo.stage({CONFIG: "second_opinion: haiku\n"})
    assert repo.run("check").returncode == 0


def test_samples_recorded_as_local_gate_check_until_scan_replaces_them(repo):
    repo.stage({RULE: rule() + rule()})
    assert "`total-recall scan` replaces them" in record(repo, [HALVES] * 5, model="local").stderr
    assert repo.run("check").returncode == 1
    repo.run("scan", RULE)
    assert repo.run("check").returncode == 0


def test_one_bad_file_of_a_batch_does_not_stop_the_others(repo):
    repo.stage(rules(3))
    first, second, third = rules(3)
    files = [
        (first, AGREED),
        (second, AGREED[:2]),
        ("../out.md", AGREED),
        (third, SCATTERED),
        (first, SCATTERED),
    ]
    batch = json.dumps({"files": [{"path": path, "samples": samples} for path, samples in files]})
    done = repo.run("record", "--model", "sonnet", "--format", "json", stdin=batch)
    report = json.loads(done.stdout)
    assert (done.returncode, stored(repo)) == (2, [first, third])
    assert [found["next_model"] for found in report["files"]] == [None, "opus"]
    assert [error["path"] for error in report["errors"]] == [second, "../out.md", first]


@pytest.mark.parametrize(
    ("sample", "fault"),
    [
        (None, "neither a phrase"),
        ("", "no words"),
        ("of the", "stop words"),
        ("one two three four five six seven", "more than 6 words"),
        ("x" * 500, "characters"),
        ({"phrase": "queues", "focus": 2}, "focus"),
        ({"phrase": "queues", "subjects": "all"}, "not a list"),
        ({"phrase": "queues", "subjects": [{"phrase": "a"}]}, '"lines"'),
        ({"phrase": "queues", "subjects": [{"phrase": "a", "lines": [1, 4]}]}, "not a pair"),
        ({"phrase": "queues", "subjects": [{"phrase": "a", "lines": [[0, 4]]}]}, "outside the file"),
        ({"phrase": "queues", "subjects": [{"phrase": "a", "lines": [[1, 10]]}]}, "outside the file"),
    ],
)
def test_a_bad_sample_is_named_and_is_not_disagreement(ruled, sample, fault):
    done = record(ruled, [*AGREED[:4], sample])
    assert "sample 5" in done.stderr
    assert fault in done.stderr
    assert (done.returncode, entry(ruled)["confidence"]) == (0, 1)


@pytest.mark.parametrize(
    ("path", "stdin", "problem"),
    [
        ([RULE], "", "is empty"),
        ([RULE], "{", "not valid JSON"),
        ([RULE], "[]", "not a JSON object"),
        ([RULE], "[" * 100_000, "usable size"),
        ([RULE], "{}", '"samples" is missing'),
        ([RULE], json.dumps({"samples": ["a b", 1, 2]}), "1 valid sample"),
        ([RULE], json.dumps({"samples": AGREED * 3}), "15 samples"),
        (["absent.md"], json.dumps({"samples": AGREED}), "no such file"),
        ([], json.dumps({"samples": AGREED}), "or name a PATH"),
        ([], json.dumps({"files": [{"path": "\ud800"}]}), "not a possible file name"),
        ([], json.dumps({"files": [{"path": "x" * 500}]}), "not a possible file name"),
        (["--input", "absent.json"], "", "Could not read --input 'absent.json'"),
        (["--input", ".claude"], "", "Could not read --input '.claude'"),
        (["--input", RULE], "", f"{RULE} is not valid JSON"),
        (["--input", "-"], "", "Standard input is empty"),
        ([], json.dumps({"files": [{}]}), 'no "path" for file 1'),
        ([], json.dumps({"files": [{"path": RULE}] * 21}), "at most 20"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_input_is_one_line_and_stores_nothing(ruled, path, stdin, problem):
    done = ruled.run("record", *path, "--model", "haiku", stdin=stdin)
    assert (done.returncode, done.stderr.count("\n"), stored(ruled)) == (2, 1, [])
    assert problem in done.stderr


def test_a_bom_and_a_subfolder_make_no_difference(repo):
    repo.stage({RULE: rule()})
    stdin = "\ufeff" + json.dumps({"samples": AGREED}) + "\r\n"
    assert repo.run("record", "rule.md", "--model", "opus", cwd=".claude/rules", stdin=stdin).returncode == 0
    assert stored(repo) == [RULE]


SPANS = st.lists(st.lists(st.integers(1, 30), min_size=2, max_size=2).map(sorted), min_size=1, max_size=4)
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(),
    lambda inner: st.lists(inner) | st.dictionaries(st.sampled_from(["phrase", "subjects", "lines"]), inner),
    max_leaves=10,
)


@given(st.lists(SPANS, max_size=5))
def test_every_claimed_line_ends_up_in_exactly_one_subject(claims):
    subjects = [{"phrase": f"s{number}", "lines": spans} for number, spans in enumerate(claims)]
    sample = parse_sample({"phrase": "queues", "subjects": subjects}, 30)
    kept = [n for subject in sample.subjects for start, end in subject.lines for n in range(start, end + 1)]
    assert sorted(kept) == sorted(
        {n for spans in claims for start, end in spans for n in range(start, end + 1)}
    )


@given(JSON)
def test_any_json_is_a_clean_sample_or_a_named_fault(raw):
    try:
        text = parse_sample(raw, 30).phrase
    except BadSampleError as error:
        text = str(error)
    assert text
    assert text.isprintable()


@pytest.mark.parametrize("mixed", [True, False])
def test_samples_recorded_as_local_are_no_upgrade_and_forgive_nothing(repo, mixed):
    path = ".claude/rules/notes.md"
    repo.stage({path: GRAB_BAG if mixed else MIGRATIONS})
    repo.run("seed")
    samples = ["schema notes"] * 5 if mixed else ["green tea", "cats dogs", "red fish", "blue sky", "old car"]
    repo.run("record", path, "--model", "local", stdin=json.dumps({"samples": samples}))
    assert (repo.run("lint").returncode, repo.run("check").returncode) == (mixed, not mixed)
    assert repo.run("scan", path).returncode == mixed
    assert not (repo.root / ".total-recall-baseline.json").exists()
