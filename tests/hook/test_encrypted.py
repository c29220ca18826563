"""Nothing that git stores in plain text is made from text that it stores only as a cipher."""

import json

import pytest

from tests.hook.support import BASELINE, DB, LOG, ROT13, adopt, codes, use_filter
from tests.support import GRAB_BAG, INDEX, LOGGING, MIGRATIONS, STORE, Sandbox

SECRET = MIGRATIONS.replace(MIGRATIONS.partition("\n")[0], "# Bluefalcon takeover")
DEAD = "\nRead [the terms](bluefalcon.md).\n"
CIPHERS = {
    "binary": ("gzip -n", "gzip -d"),
    "base64": ("base64", "base64 -d"),
    "letters": (ROT13, ROT13),
    "title in the clear": (f"echo '# Rule'; {ROT13}", f"tail -n +2 | {ROT13}"),
}
SAMPLES = json.dumps({"samples": ["bluefalcon takeover"] * 5})


def encrypt(repo, cipher="base64", pattern="db.md"):
    """Set the filter up as a team does, so that a clone gets the attribute but not the key."""
    repo.stage({".gitattributes": f"{pattern} filter=test\n"})
    repo.git("config", "filter.test.clean", CIPHERS[cipher][0])
    repo.git("config", "filter.test.smudge", CIPHERS[cipher][1])


def assert_nothing_published(repo):
    repo.git("add", "--all")
    assert repo.git("grep", "--cached", "-il", "-e", "bluefalcon", "-e", DB, check=False).stdout == ""


@pytest.mark.parametrize("cipher", CIPHERS)
def test_init_and_the_hook_store_nothing_and_check_misses_nothing_with_or_without_the_key(repo, cipher):
    encrypt(repo, cipher)
    repo.commit({DB: SECRET + DEAD, LOG: LOGGING})
    assert "Found 1 encrypted file" in repo.run("init").stdout
    repo.commit()
    assert "bluefalcon" not in repo.commit({DB: f"{SECRET}- Say nothing.\n{DEAD}"}).stderr

    assert_nothing_published(repo)
    assert LOG in repo.json()["triggers"]
    assert codes(repo) == ["dead-reference"]
    repo.commit({DB: SECRET})
    repo.git("clone", "-q", ".", "../locked")
    assert Sandbox(repo.root.parent / "locked").run("check", "--strict").returncode == 0


def test_a_clone_with_no_key_names_the_file_that_it_did_not_check(repo):
    encrypt(repo, "binary")
    repo.commit({DB: SECRET})
    repo.git("clone", "-q", ".", "../locked")
    [finding] = Sandbox(repo.root.parent / "locked").report("lint")["findings"]
    assert (finding["path"], finding["severity"], "has no key" in finding["message"]) == (DB, "note", True)


@pytest.mark.parametrize(
    ("command", "stdin"),
    [
        ("seed", ""),
        (f"scan {DB}", ""),
        (f"record {DB} --model sonnet", SAMPLES),
        (f"compare {DB} --models local", ""),
        ("baseline --accept", ""),
        ("baseline --reset", ""),
    ],
)
@pytest.mark.parametrize("state", ["committed", "untracked", "ignored", "edited with a broken filter"])
def test_no_command_stores_anything(repo, command, stdin, state):
    encrypt(repo)
    repo.commit({LOG: LOGGING})
    repo.write({DB: f"# Bluefalcon\n{GRAB_BAG}{DEAD}"})
    if state == "ignored":
        repo.write({".gitattributes": "", ".gitignore": "db.md\n"})
    elif state != "untracked":
        repo.git("add", DB)
        repo.commit()
    if state == "edited with a broken filter":
        repo.git("config", "filter.test.clean", "false")
        repo.write({DB: SECRET + DEAD})

    repo.run(*command.split(), stdin=stdin)

    repo.git("config", "filter.test.clean", "base64")
    assert_nothing_published(repo)


@pytest.mark.parametrize("write", ["seed", "index", "baseline", "hook"])
def test_what_was_stored_before_is_removed_at_the_next_write(repo, write):
    adopt(repo, DB)
    encrypt(repo)
    repo.git("add", "--renormalize", DB)
    repo.commit(None, "-n")
    assert "orphan" in codes(repo)

    done = repo.commit({LOG: LOGGING}) if write == "hook" else repo.run(write)

    assert done.stderr.count("git's history still holds it") == 1
    assert not any(DB in repo.read(path) for path in (STORE, INDEX, BASELINE))
    assert "history" not in repo.run("seed").stderr


def test_the_hook_stops_an_encrypted_rule_that_turns_unfocused_but_not_one_that_was(hooked):
    encrypt(hooked)
    hooked.commit({DB: SECRET})
    assert hooked.commit({DB: GRAB_BAG}, check=False).returncode == 1
    hooked.commit(None, "-n")
    assert hooked.commit({DB: GRAB_BAG + "- Keep it short.\n"}).stderr == ""


def test_a_store_behind_the_same_filter_keeps_its_entry(hooked):
    encrypt(hooked, pattern=".claude/**")
    hooked.commit({DB: SECRET})
    assert "bluefalcon" in hooked.read(STORE)
    assert_nothing_published(hooked)


def test_a_filter_that_leaves_the_prose_readable_is_no_secret(hooked):
    use_filter(hooked, "tr a-z A-Z", "tr A-Z a-z")
    hooked.commit({DB: MIGRATIONS.lower()})
    assert list(hooked.json()["triggers"]) == [DB]


@pytest.mark.parametrize(
    ("pattern", "steering", "is_applied"),
    [
        ("db.md", [], False),
        ("*.md", [], False),  # The parts would be named after the text.
        ("db.md", ["--move", "Stylesheets", "--to", "docs/a.md"], False),
        ("*.md", ["--move", "Stylesheets", "--to", "docs/a.md"], True),
    ],
)
def test_split_moves_encrypted_text_only_to_an_encrypted_file_that_the_user_names(
    repo, pattern, steering, is_applied
):
    encrypt(repo, pattern=pattern)
    repo.commit({DB: GRAB_BAG})
    assert repo.report("split", DB, *steering, "--apply")["applied"] is is_applied
    repo.git("add", "--all")
    assert repo.git("grep", "--cached", "-il", "stylesheet", check=False).stdout == ""
    assert "stylesheet" not in repo.git("ls-files").stdout


def test_split_does_not_move_a_value_out_from_behind_a_filter(repo):
    use_filter(repo, "sed s/hunter2/@KEY@/", "sed s/@KEY@/hunter2/", pattern="db.md")
    repo.commit({DB: f"{GRAB_BAG}\n## Access\n\nThe password is hunter2.\n"})
    assert not repo.report("split", DB, "--move", "Access", "--apply")["applied"]
    assert repo.report("split", DB, "--move", "Stylesheets", "--apply")["applied"]


def test_split_does_not_copy_a_value_out_of_front_matter(repo):
    use_filter(repo, "sed s/falcon/@KEY@/", "sed s/@KEY@/falcon/", pattern="db.md")
    repo.commit({DB: f"---\npaths: [src/falcon/**]\n---\n{GRAB_BAG}"})
    assert not repo.report("split", DB, "--move", "Stylesheets", "--apply")["applied"]


def test_split_does_not_move_shared_text_into_an_encrypted_file(repo):
    encrypt(repo, pattern="docs/**")
    repo.commit({"AGENTS.md": GRAB_BAG})
    assert "same git filter" in repo.report("split", "AGENTS.md", "--move", "Stylesheets")["reason"]


def test_seed_takes_an_encrypted_file_out_of_the_log_of_comparisons(repo):
    repo.commit({DB: SECRET})
    repo.run("compare", DB, "--models", "local")
    encrypt(repo)
    repo.git("add", "--renormalize", DB)
    assert "compare-results.json" in repo.run("seed").stderr
    assert_nothing_published(repo)
