"""Decide what an audit of a change may not send: whole files by their path or content, and single values."""

import re
from collections.abc import Collection

from total_recall_hook.git import filters
from total_recall_hook.git.repo import Repo

_DATA = r"(?:json|ya?ml|toml|ini|cfg|conf|xml|properties|plist|txt|exs|enc|sh)"
_SECRET_PATH = re.compile(
    rf"""(?ix)
    (?:^|/) (?: \.env [^/]* | \.envs?/.* | \.dev\.vars [^/]* | \.flaskenv
              | [^/]*\.env (?: \. (?! (?:d\.)? [cm]?[jt]s $ ) [^/]* )?
              | id_(?:rsa|dsa|ecdsa|ed25519) [^/]* | kubeconfig [^/]* | wp-config\.php
              | [._] (?:netrc|npmrc|yarnrc|pypirc|pgpass|htpasswd|dockercfg|git-credentials|my\.cnf|s3cfg)
              | \. (?:ssh|aws|gnupg|kube|secrets) / .*
              | (?:secrets?|credentials) / (?:.*/)? (?: [^/.]+ | [^/]*\.{_DATA} )
              | \.? (?:[^/]*[._-])? (?:secrets?|credentials?|passwords|service[_-]?account)
                (?: (?:[._-][^/]*)? \.{_DATA} )?
              | (?:auth|local\.settings|settings\.local|\.docker/config) \.json
            ) $
    | \. (?:pem|key|ppk|p8|p12|pfx|jks|keystore|kdbx|ovpn|gpg|asc|age|tfvars|tfstate) (?:\.json)? $
    """
)
_BACKUP_MARKS = re.compile(r"(?i)(?<![^/])#|(?:[#~]|\.(?:bak|backup|orig|old|save|tmp|copy|dec|plain|\d+))+$")
_SECRET_CONTENT = re.compile(
    r"-----BEGIN [A-Z ]*(?:PRIVATE KEY|PGP MESSAGE|AGE ENCRYPTED)|PuTTY-User-Key-File|AGE-SECRET-KEY-"
    r"""|\$ANSIBLE_VAULT;|ENC\[AES256_GCM,|kind["']?: *["']?Secret\b"""
)
_ENV_FILE = re.compile(r"(?:\s*+#.*+)*+(?:\s*+(?:export )?[A-Z][A-Z\d_]*+=.*+(?:\s*+#.*+)*+)++\s*+")
_ASSIGNMENT = r"""
    (?i: pass(?:word|wd|phrase) | (?<!by) pass\b | secret | token | credential | (?:api|access|private).?key )
    \w*+ ["'\]]*+ (?: :\ \w+\ (?==) )? \s*+ (?> := | => | : | !?=+ ) \s*+ (?! \$\{\{ )
"""
_SECRET_VALUE = re.compile(
    rf"""(?x)
    ( :// [^\s:/@]* : ) [^\s@/]+ (?=@)                                # The password in a URL.
    | ( \b (?:Basic|Bearer) \  ) (?=[a-z]*[A-Z\d]) [\w+/=.-]{{12,}}   # An HTTP header.
    | ( {_ASSIGNMENT} b?["'] ) [^"']+ (?=["'])                        # A string with a secret's name.
    | ( {_ASSIGNMENT} ) (?! (?i: [\d_]{{1,7}} | true | false | null | none ) (?!\S) )
      [^\s"'(),;]++ (?! \S | \ = )                                    # The same, with no quotes.
    | \b A[KS]IA [A-Z\d]{{16}}                                        # An AWS key.
    | (?<![\w+=-]) (?! (?: [A-Z]?[a-z]{{2,}}+ | [A-Z][a-z] | \d++ | [_-] )++ (?![\w+=-]) )
      (?= [\w+=-]*? \d[A-Za-z]+\d ) [\w+=-]{{20,}}+                   # A long string that is not words.
    """
)


def private_paths(repo: Repo, paths: Collection[str]) -> set[str]:
    """Return the paths that suggest a secret, that git would encrypt or ignore, or that are backups of such.

    Any filter is taken for encryption. An ignore pattern counts even if git tracks the file, or used to.
    """
    originals = {path: _BACKUP_MARKS.sub("", path) or path for path in paths}
    names = {*paths, *originals.values()}
    private = {
        *filter(_SECRET_PATH.search, names),
        *filters.drivers(repo, names),
        *repo.ignored(names),
        *repo.records("ls-files", "--cached", "--ignored", "--exclude-standard", "-z"),
    }
    return {path for path in paths if path in private or originals[path] in private}


def is_secret(text: str) -> bool:
    """Return whether a file has a private key or a cipher, or only sets variables, as `.env` does."""
    return bool(_SECRET_CONTENT.search(text) or _ENV_FILE.fullmatch(text))


def redacted(line: str) -> str:
    """Return a line without what looks like a password or a token."""
    return _SECRET_VALUE.sub(lambda found: "".join(filter(None, found.groups())) + "[hidden]", line)
