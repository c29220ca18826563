import json
import shutil

import pytest

from tests.recall.support import (
    ACCESSIBILITY_PATH,
    CACHE,
    LOGGING_PATH,
    MIGRATIONS_PATH,
    PROMPT,
    recalled,
    seed,
)
from tests.support import ACCESSIBILITY, MIGRATIONS, STORE


@pytest.fixture
def seeded(repo):
    return seed(repo)


def store_phrases(repo, **entries):
    triggers = {MIGRATIONS_PATH: {"models": entries}}
    repo.write({MIGRATIONS_PATH: MIGRATIONS, STORE: json.dumps({"version": 2, "triggers": triggers})})


def test_each_task_finds_its_own_rule(seeded):
    assert recalled(seeded, PROMPT) == [MIGRATIONS_PATH]
    assert recalled(seeded, "which log level should a failed request get?") == [LOGGING_PATH]
    assert recalled(seeded, "make the dialog work with a screen reader") == [ACCESSIBILITY_PATH]


def test_a_prompt_that_needs_no_rule_is_told_so_on_standard_error_only(seeded):
    for prompt in ("thanks, that worked", "what is the capital of Peru?", "", "?!", "\udcff a"):
        for flags, said in ((), "total-recall: Nothing matches in 3 files.\n"), (("--inject",), ""):
            done = seeded.run("recall", prompt, *flags)
            assert (done.returncode, done.stdout, done.stderr) == (0, "", said)


def test_meaning_finds_what_words_alone_miss(repo, monkeypatch):
    seed(repo, {"rules/pets.md": "# Dogs\n\nWalk the dog twice a day, and feed the dog in the morning.\n"})
    assert recalled(repo, "how often should my puppy eat?") == ["rules/pets.md"]
    monkeypatch.setenv("TOTAL_RECALL_MODEL_DIR", str(repo.root))
    assert recalled(repo, "how often should my puppy eat?") == []


def test_with_no_model_on_disk_it_uses_the_words_says_so_and_downloads_nothing(seeded, tmp_path):
    hub = tmp_path / "hub"
    env = {"HF_HOME": str(hub), "HF_HUB_CACHE": str(hub), "HF_HUB_OFFLINE": "1"}
    done = seeded.spawn(seeded.BIN / "total-recall", "recall", PROMPT, env=env)
    assert done.returncode == 0
    assert done.stdout.startswith(MIGRATIONS_PATH)
    assert "words alone" in done.stderr
    assert "not on disk" in done.stderr


def test_it_gives_at_most_three_best_first(repo):
    seed(repo, {f"rules/{n}.md": MIGRATIONS + "\n- Water the plants.\n" * n for n in range(5)})
    matches = repo.report("recall", PROMPT)["matches"]
    assert [set(match) for match in matches] == [{"path", "phrase", "score", "lines", "heading", "also"}] * 3
    assert matches == sorted(matches, key=lambda match: -match["score"])


def test_inject_prints_one_line_even_if_the_stored_phrase_has_control_codes(repo):
    store_phrases(repo, opus={"phrase": "safe migrations"})
    assert repo.run("recall", "--inject", *PROMPT.split()).stdout == "Don't forget: safe migrations.\n"
    store_phrases(repo, opus={"phrase": "a\n\x1b[2J"})
    assert repo.run("recall", "--inject", PROMPT).stdout == "Don't forget: a\\n\\x1b[2J.\n"


@pytest.mark.parametrize(
    ("stored", "model", "expected"),
    [
        (("local", "haiku", "opus"), "OPUS", "opus"),
        (("local", "haiku", "sonnet"), "opus", "sonnet"),
        (("local", "haiku", "opus"), "claude-opus-5-6", "opus"),
        (("local", "haiku"), "opus", "haiku"),
        (("local", "haiku"), "local", "local"),
        (("local",), "haiku", "local"),
        (("opus",), "local", "opus"),
    ],
)
def test_model_picks_the_nearest_readers_trigger(repo, stored, model, expected):
    store_phrases(repo, **{reader: {"phrase": reader} for reader in stored})
    assert repo.report("recall", PROMPT, "--model", model)["matches"][0]["phrase"] == expected


def test_a_trigger_of_an_older_text_gives_way(repo):
    old = {"phrase": "old", "digest": "sha256:0", "confidence": 1}
    store_phrases(repo, sonnet=old, local={"phrase": "new"})
    assert repo.report("recall", PROMPT)["matches"][0]["phrase"] == "new"


def test_a_trigger_finds_its_file_though_the_text_lacks_its_words(repo):
    store_phrases(repo, sonnet={"phrase": "expand contract choreography playbook ratchet"})
    assert recalled(repo, "expand contract choreography playbook ratchet") == [MIGRATIONS_PATH]


def test_a_request_after_a_long_paste_is_found(seeded):
    assert recalled(seeded, "0x7f3a 0x0000 0x1c2d\n" * 20_000 + PROMPT) == [MIGRATIONS_PATH]


def test_chinese_prompts_match_on_their_words(repo):
    seed(
        repo,
        {
            "rules/db.md": "# 数据库迁移\n\n数据库迁移必须可以回滚。\n",
            "rules/log.md": "# 日志\n\n不要记录密码。\n",
        },
    )
    assert recalled(repo, "帮我写一个数据库迁移") == ["rules/db.md"]
    assert recalled(repo, "今天天气怎么样") == []


def test_edits_count_before_they_are_committed_and_deleted_files_do_not(seeded):
    assert recalled(seeded, PROMPT, cwd=".claude") == [MIGRATIONS_PATH]
    seeded.write({LOGGING_PATH: b"\xef\xbb\xbf" + MIGRATIONS.replace("\n", "\r\n").encode()})
    (seeded.root / MIGRATIONS_PATH).unlink()
    assert recalled(seeded, PROMPT) == [LOGGING_PATH]


@pytest.mark.parametrize("content", [b"", b"\xff\xfe", b"```\ncode\n", b">" * 500 + b" deep"])
def test_one_odd_file_does_not_stop_the_others(seeded, content):
    seeded.write({LOGGING_PATH: content})
    assert recalled(seeded, PROMPT) == [MIGRATIONS_PATH]


def test_a_stored_path_outside_the_repository_is_never_read(repo):
    (repo.root.parent / "outside.md").write_text(MIGRATIONS)
    (repo.root / "link.md").symlink_to("../outside.md")
    entry = {"models": {"sonnet": {"phrase": PROMPT}}}
    repo.write({STORE: json.dumps({"version": 2, "triggers": {"../outside.md": entry, "link.md": entry}})})
    assert recalled(repo, PROMPT) == []


def test_the_cache_is_outside_the_working_tree_and_only_changed_text_is_read_again(seeded):
    def stamps():
        return {(path, path.stat().st_mtime_ns) for path in (seeded.root / CACHE / "vectors").iterdir()}

    status = seeded.status()
    recalled(seeded, PROMPT)
    before = stamps()
    assert (len(before), seeded.status()) == (3, status)
    seeded.write({ACCESSIBILITY_PATH: ACCESSIBILITY + "\nOne more line.\n"})
    recalled(seeded, PROMPT)
    assert len(stamps() - before) == 1


def test_another_model_gets_its_own_vectors(seeded, model_files, tmp_path, monkeypatch):
    recalled(seeded, PROMPT)
    (tmp_path / "onnx").mkdir()
    shutil.copy(model_files.onnx, tmp_path / "onnx")
    shutil.copy(model_files.tokenizer, tmp_path)
    monkeypatch.setenv("TOTAL_RECALL_MODEL_DIR", str(tmp_path))
    recalled(seeded, PROMPT)
    assert len(list((seeded.root / CACHE / "vectors").iterdir())) == 6


@pytest.mark.parametrize("damage", [lambda b: b"", lambda b: b[:-7], lambda b: bytes(len(b)), bytes.swapcase])
def test_a_damaged_cache_is_rebuilt(seeded, damage):
    expected = seeded.report("recall", PROMPT)
    entries = {path: path.read_bytes() for path in (seeded.root / CACHE).glob("*/*")}
    for path, content in entries.items():
        path.write_bytes(damage(content))
    assert seeded.report("recall", PROMPT) == expected
    assert {path: path.read_bytes() for path in entries} == entries


def test_it_works_where_the_cache_cannot_be_written(seeded):
    seeded.write({CACHE: "in the way"})
    assert recalled(seeded, PROMPT) == [MIGRATIONS_PATH]


def test_the_cache_does_not_grow_without_end(seeded):
    seeded.write({f"{CACHE}/vectors/{number}": "" for number in range(500)})
    recalled(seeded, PROMPT)
    assert len(list((seeded.root / CACHE / "vectors").iterdir())) < 250


def test_before_the_first_seed_it_says_what_to_run(repo):
    done = repo.run("recall", PROMPT)
    assert (done.returncode, done.stdout) == (0, "")
    assert "total-recall seed" in done.stderr


@pytest.mark.parametrize(
    ("files", "flags", "hint"),
    [
        ({}, ("--model", "sonet"), "sonnet"),
        ({}, ("--model", "haiku,opus"), "one name"),
        ({}, ("--inject", "--format", "json"), "--inject"),
        ({STORE: "{"}, (), "damaged"),
        ({".total-recall.yaml": "store: false"}, (), "store: false"),
    ],
)
def test_bad_input_gets_one_line(repo, files, flags, hint):
    repo.write(files)
    done = repo.run("recall", PROMPT, *flags)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert hint in done.stderr
