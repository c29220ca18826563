"""Projects whose code changes under their instructions, and what the commands then find."""

CODES = ("dead-name", "stale-value")
HASHER = "def hash_password(password):\n    return argon2(password, rounds=3)\n"
RENAMED = HASHER.replace("hash_password", "derive_key")
USES_HASHER = "Store passwords with `hash_password`."


def findings(repo, *arguments):
    return [f for f in repo.report(*arguments or ["check"])["findings"] if f["code"] in CODES]


def messages(repo, *arguments):
    return [finding["message"] for finding in findings(repo, *arguments)]


def change(repo, files):
    """Stage new contents. None removes a file."""
    for path, content in files.items():
        if content is None:
            repo.git("rm", "-q", "--", path)
        else:
            repo.stage({path: content})


def after(repo, text, before, now, *, file="CLAUDE.md"):
    """The messages once the code, which was `before` when `text` was written, has become `now`.

    The hook has to agree with `check`, so its quick test of the diff is tried on every case too.
    """
    repo.commit({file: f"# Notes\n\n{text}\n", **before})
    change(repo, now)
    found = messages(repo)
    repo.install_hook()
    said = repo.commit()
    assert bool(hook_lines(said)) == bool(found), said
    return found


def hook_lines(done):
    lines = (done.stdout + done.stderr).splitlines()
    return [line for line in lines if any(f"[{code}]" in line for code in CODES)]


def fixed(repo, path="CLAUDE.md"):
    repo.run("lint", "--fix")
    return repo.read(path).removeprefix("# Notes\n\n").removesuffix("\n")
