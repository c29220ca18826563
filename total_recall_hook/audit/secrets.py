"""Decide what an audit of a change may not send: whole files by their path or content, and single values."""

import re
from collections.abc import Collection

from total_recall_hook.git import filters
from total_recall_hook.git.repo import Repo

_DATA = r"(?:json|ya?ml|toml|ini|cfg|conf|xml|properties|plist|txt|exs|enc)"
_SECRET_PATH = re.compile(
    rf"""(?ix)
    (?:^|/) (?: \.env [^/]* | \.envs?/.* | \.dev\.vars [^/]* | [^/]*\.env (?:\.[^/]*)? | \.flaskenv
              | id_(?:rsa|dsa|ecdsa|ed25519) [^/]* | kubeconfig [^/]* | wp-config\.php
              | [._] (?:netrc|npmrc|yarnrc|pypirc|pgpass|htpasswd|dockercfg|git-credentials|my\.cnf|s3cfg)
              | \. (?:ssh|aws|gnupg|kube|secrets) / .*
              | (?:secrets?|credentials) / (?:.*/)? (?: [^/.]+ | [^/]*\.{_DATA} )
              | \.? (?:[^/]*[._-])? (?:secrets?|credentials?|passwords?|service[_-]?account)
                (?: (?:[._-][^/]*)? \.{_DATA} )?
              | (?:auth|local\.settings|settings\.local|\.docker/config) \.json
            ) $
    | \. (?:pem|key|ppk|p8|p12|pfx|jks|keystore|kdbx|ovpn|gpg|asc|age|tfvars|tfstate)
      (?:\.json|\.backup|\.bak)? $
    """
)
_SECRET_CONTENT = re.compile(
    r"-----BEGIN [A-Z ]*(?:PRIVATE KEY|PGP MESSAGE|AGE ENCRYPTED)|PuTTY-User-Key-File|AGE-SECRET-KEY-"
    r"|\$ANSIBLE_VAULT;|ENC\[AES256_GCM,|(?m:^\W?kind: *Secret\s*$)"
)
_SECRET_NAME = r"(?i:pass(?:word|wd|phrase)|secret|token|(?:api|access|private|secret)[_-]?key)"
_SECRET_VALUE = re.compile(
    rf"""(?x)
    ( :// [^\s:/@]* : ) [^\s@/]+ (?=@)                                  # The password in a URL.
    | ( {_SECRET_NAME} ["']? \s* (?::=|=>|[:=]) \s* ["'] ) [^"']+ (?=["'])  # A string with a secret's name.
    | ( {_SECRET_NAME} (?: = | :\s+ ) ) (?=\S*\d) [^\s"'(]+ (?!\S)      # The same, with no quotes.
    | (?<![\w+=-]) (?=[\w+=-]*?\d[A-Za-z]+\d[A-Za-z]) [\w+=-]{{20,}}+     # A random string.
    """
)
HIDDEN = "[hidden]"


def private_paths(repo: Repo, paths: Collection[str]) -> set[str]:
    """Return the paths that suggest a secret, that git would encrypt, or that match an ignore pattern.

    Any filter is taken for encryption. A pattern counts even if git tracks the file, or used to.
    """
    tracked = repo.records("ls-files", "--cached", "--ignored", "--exclude-standard", "-z")
    ignored = repo.ignored(paths).union(tracked).intersection(paths)
    return {*filter(_SECRET_PATH.search, paths), *filters.drivers(repo, paths), *ignored}


def is_secret(text: str) -> bool:
    """Return whether a file holds a private key, or was encrypted by a tool that git does not know of."""
    return bool(_SECRET_CONTENT.search(text))


def redacted(line: str) -> str:
    """Return a line without what looks like a password or a token."""
    return _SECRET_VALUE.sub(lambda found: "".join(filter(None, found.groups())) + HIDDEN, line)
