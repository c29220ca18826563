"""Other people's stores open, whole."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support import INDEX, LOGGING, STORE
from total_recall_hook.store.encoding import encode, encode_index, encode_store
from total_recall_hook.store.index import build_index
from total_recall_hook.store.merging import merge_baselines, merge_indexes, merge_stores
from total_recall_hook.store.triggers import Store

FLAT = {"phrase": "json log lines", "samples": ["json logs"] * 10, "convergence": ["logs"], "confidence": 0.9}
RULE = "rules/log.md"


def test_version_1_entries_become_haikus(repo):
    repo.stage(
        {RULE: LOGGING, STORE: json.dumps({"version": 1, "triggers": {RULE: FLAT | {"source": "seed"}}})}
    )
    repo.run("seed")
    entry = repo.json()["triggers"][RULE]
    assert (repo.json()["version"], entry["source"]) == (2, "seed")
    assert entry["models"]["haiku"] == FLAT | {"phases": 2}
    assert repo.json(INDEX)["models"]["haiku"]["log"] == {
        "files": [RULE],
        "phrase": FLAT["phrase"],
        "weight": 0.95,
    }


def test_what_we_do_not_know_survives_a_rewrite(repo):
    models = {"local": FLAT | {"mine": 1}, "gemini": FLAT, "odd": [1]}
    entry = {"models": models, "crossModelTerms": ["logs"], "scannedAt": "2026-01-01"}
    repo.stage({RULE: LOGGING, STORE: json.dumps({"version": 2, "team": "é", "triggers": {RULE: entry}})})
    repo.run("seed")
    after = repo.json()
    assert after["triggers"][RULE]["models"]["local"]["mine"] == 1
    after["triggers"][RULE]["models"]["local"] = models["local"]
    assert after == {"version": 2, "team": "é", "triggers": {RULE: entry}}
    assert repo.json(INDEX)["crossModel"] == {"log": {"files": [RULE], "weight": 0.95}}


@pytest.mark.parametrize(
    ("path", "content", "expected"),
    [
        (STORE, '{"triggers": [{"schedule": "0 0 * * *"}]}', "not a total-recall file"),
        (STORE, '{"version": 1, "jobs": {}}', "not a total-recall file"),
        (STORE, "[]", "not a total-recall file"),
        (STORE, '{"version": 3, "triggers": {}}', "Upgrade"),
        (INDEX, '{"version": 3, "models": {}}', "Upgrade"),
        (STORE, '{"version": 2,\n"triggers": {', "line 2"),
        (STORE, '{"version": 2, "triggers": {"a.md": 1}}', "a.md"),
        (STORE, "[" * 100_000, "nested"),
        (STORE, "", "damaged"),
        (STORE, "<<<<<<< ours\n{}\n=======\n{}\n>>>>>>> theirs\n", "total-recall index"),
    ],
    ids=lambda value: value[:25],
)
@pytest.mark.parametrize("command", ["seed", "check"])
def test_a_file_we_cannot_use_is_refused_and_left_alone(repo, command, path, content, expected):
    repo.stage({RULE: LOGGING, path: content})
    done = repo.run(command)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert expected in done.stderr
    assert repo.git("diff").stdout == ""
    assert "??" not in repo.status()


def test_a_store_with_a_bom_and_crlf_is_the_same_store(repo):
    repo.stage({RULE: LOGGING})
    repo.run("seed")
    resaved = "\ufeff" + repo.read(STORE).replace("\n", "\r\n")
    repo.write({STORE: resaved})
    repo.run("seed")
    assert (repo.report("check")["findings"], repo.read(STORE)) == ([], resaved)


JUNK = st.recursive(st.none() | st.floats() | st.text(max_size=3), lambda inner: st.lists(inner, max_size=2))
FIELDS = ["samples", "convergence", "confidence", "focus", "subjects", "digest", "phases", "skipped"]


@given(st.dictionaries(st.sampled_from(FIELDS), JUNK))
def test_fields_of_the_wrong_type_are_taken_as_absent(fields):
    store = Store({"version": 2, "triggers": {RULE: {"models": {"opus": {"phrase": "logs"} | fields}}}})
    result = store.get(RULE, "opus")
    assert all(score is None or 0 <= score <= 1 for score in (result.confidence, result.focus))
    texts = (*result.samples, *result.convergence, result.digest or "", result.skipped or "")
    assert all(isinstance(text, str) for text in texts)
    assert (result.subjects, result.phases in (1, 2)) == ((), True)
    assert build_index(store)["models"]["opus"]["log"]["files"] == [RULE]


PHRASE = st.lists(st.sampled_from(["git", "css", "sql", "api"]), min_size=1, max_size=3).map(" ".join)
ENTRY = st.dictionaries(st.sampled_from(["local", "opus"]), PHRASE.map(lambda p: {"phrase": p}), min_size=1)
ENTRIES = st.dictionaries(st.sampled_from("abcdef"), ENTRY.map(lambda models: {"models": models}))


@given(ENTRIES, ENTRIES, st.sets(st.sampled_from("abcdef")))
def test_branches_that_change_different_files_merge_exactly(base, wanted, our_files):
    def store(is_changed):
        entries = {path: (wanted if is_changed(path) else base).get(path) for path in "abcdef"}
        return Store({"version": 2, "triggers": {path: entry for path, entry in entries.items() if entry}})

    sides = [store(lambda _: False), store(lambda p: p in our_files), store(lambda p: p not in our_files)]
    merged = merge_stores(tuple(encode(side.data) for side in sides))
    assert merged.entries == wanted
    assert merge_indexes(tuple(encode(build_index(side)) for side in sides)) == build_index(merged)


READING = st.fixed_dictionaries({"phrase": st.sampled_from(["git", "css"]), "digest": st.sampled_from("12")})
READINGS = st.dictionaries(st.sampled_from(["local", "opus"]), READING, min_size=1)
SIDE = st.dictionaries(st.sampled_from("abc"), READINGS.map(lambda models: {"models": models}))


@settings(max_examples=300)
@given(SIDE, SIDE, SIDE)
def test_whatever_two_branches_do_the_merged_index_is_that_of_the_merged_store(base, ours, theirs):
    stores, indexes = zip(*map(files_of, (base, ours, theirs)), strict=True)
    assert merge_indexes(indexes) == build_index(merge_stores(stores))


@pytest.mark.parametrize(
    ("edited", "expected"),
    [({"a/x.md": 0.6, "a/y.md": 0.4}, {"b/x.md": 0.6, "b/y.md": 0.4}), ({"a/x.md": 0.4}, {"b/x.md": 0.4})],
    ids=["raised", "fixed"],
)
def test_a_change_to_the_baseline_follows_a_rename_on_the_other_side(edited, expected):
    def side(figures):
        return encode({"version": 1, "files": {path: {"local": figure} for path, figure in figures.items()}})

    base, renamed = ({f"{folder}/x.md": 0.4, f"{folder}/y.md": 0.4} for folder in "ab")
    for sides in ((base, edited, renamed), (base, renamed, edited)):
        assert encode(merge_baselines(tuple(map(side, sides))).data) == side(expected)


ANY_JSON = st.recursive(
    st.none() | st.booleans() | st.floats(allow_nan=False) | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
)


def spread(data):
    return (json.dumps(data, indent=2, sort_keys=True, ensure_ascii=False) + "\n").encode()


def scored(scorer, **phrases):
    def reading(phrase):
        subjects = [{"phrase": phrase, "lines": [[1, 9]]}]
        return {"phrase": phrase, "samples": [phrase] * 5, "subjects": subjects, "scorer": scorer}

    return {f'{name}"], .md': {"models": {"local": reading(phrase)}} for name, phrase in phrases.items()}


def files_of(entries):
    data = {"version": 2, "triggers": entries}
    return encode_store(data), encode_index(build_index(Store(data)))


def test_edits_to_neighbours_merge_as_text_and_the_driver_agrees(folder):
    def version(a, b):
        return files_of(scored("local-2/2", a=a, b=b) | scored("local-1/1", c="zebra"))

    sides = [version("ant", "bee"), version("the ant", "bee"), version("ant", "the bee")]
    for position, path in enumerate((STORE, INDEX)):
        folder.write({name: side[position] for name, side in zip("OAB", sides, strict=True)})
        expected = version("the ant", "the bee")[position].decode()
        assert folder.git("merge-file", "-p", "A", "O", "B").stdout == expected
        folder.run("merge-driver", "O", "A", "B", path)
        assert folder.read("A") == expected


def test_of_two_rescans_the_one_of_the_present_text_wins():
    def side(digest, **others):
        models = {"local": {"phrase": digest, "digest": digest}} | others
        return encode({"version": 2, "triggers": {RULE: {"models": models}}})

    merged = merge_stores(
        (side("old"), side("ours", opus=FLAT), side("theirs", haiku=FLAT)), lambda _: "theirs"
    )
    assert merged.readers(RULE) == ["haiku", "local", "opus"]
    assert merged.get(RULE, "local").phrase == "theirs"
    assert merged.entries[RULE]["crossModelTerms"] == ["logs"]


def texts(**files):
    """Each file is its phrase and its digest."""
    readings = {
        path: dict(zip(("phrase", "digest"), text.split(), strict=True)) for path, text in files.items()
    }
    return {path: {"models": {"local": reading}} for path, reading in readings.items()}


TWINS = texts(a="git 1", b="git 2")


@pytest.mark.parametrize(
    ("base", "one", "other", "expected"),
    [
        (texts(a="git 1"), texts(z="git 1"), texts(z="git 2"), texts(z="git 2")),
        (texts(a="git 1"), texts(z="git 1"), texts(z="css 2"), texts(z="css 2")),
        (TWINS, texts(z="git 1", y="git 2"), texts(a="git 3", b="git 2"), texts(z="git 3", y="git 2")),
        (TWINS, texts(z="git 1", y="git 2"), texts(z="git 3", y="git 2"), texts(z="git 3", y="git 2")),
        (TWINS, texts(z="git 1", y="git 2"), texts(z="git 1", y="css 3"), texts(z="git 1", y="css 3")),
        (TWINS, texts(z="git 2"), texts(a="git 1", b="git 3"), texts(z="git 3")),
        (texts(a="git 1"), texts(z="git 1", y="git 2"), texts(a="git 3"), texts(z="git 3", y="git 2")),
    ],
    ids=[
        "both",
        "both, retitled",
        "twins",
        "both twins",
        "both twins, retitled",
        "twin deleted",
        "twin added",
    ],
)
def test_an_edit_follows_a_rename_whichever_side_is_ours(base, one, other, expected):
    for sides in ((base, one, other), (base, other, one)):
        stores, indexes = zip(*map(files_of, sides), strict=True)
        merged = merge_stores(stores)
        assert (merged.entries, merge_indexes(indexes)) == (expected, build_index(merged))


def test_a_new_trigger_follows_the_right_twin_where_the_index_is_rebuilt():
    sides = (TWINS, texts(z="git 1", y="git 2"), texts(a="css 3", b="git 2"))
    stores, indexes = zip(*map(files_of, sides), strict=True)
    assert merge_stores(stores, lambda _: None).entries == texts(z="css 3", y="git 2")
    assert merge_indexes(indexes) == build_index(merge_stores(stores))


@given(ANY_JSON)
def test_the_layout_keeps_every_value(value):
    data = {"version": 2, "triggers": {RULE: {"models": {"local": {"x": value}}}}}
    assert json.loads(encode_store(data)) == json.loads(json.dumps(data))
