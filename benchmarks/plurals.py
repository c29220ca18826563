"""Write the list of words that take a plural, from SCOWL as Debian's `wamerican` package ships it."""

import re
import textwrap
from argparse import ArgumentParser
from pathlib import Path

from total_recall_hook.text.plurals import DICTIONARY_PATH

LICENSE_PATH = DICTIONARY_PATH.with_suffix(".LICENSE")
NOTICE = f"""\
# Words that take a final s: a modified extract of SCOWL, http://wordlist.sourceforge.net/
# Copyright 2000-2011 by Kevin Atkinson, and by the others that {LICENSE_PATH.name} names with their terms.
# Written by benchmarks/plurals.py.
"""


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("share", type=Path, help="/usr/share, or that folder of the unpacked package")
    share = parser.parse_args().share
    known = set((share / "dict/american-english").read_text(encoding="utf-8").split())
    LICENSE_PATH.write_bytes((share / "doc/wamerican/copyright").read_bytes())

    def takes_s(word: str) -> bool:
        """Return whether a word has a plural. A form with a possessive, as in "physics's", is not one."""
        forms = [f"{word}s", *([f"{word}es"] if word[-1] in "hosxz" else []), re.sub("y$", "ies", word)]
        return any(form != word and form in known and f"{form}'s" not in known for form in forms)

    found = sorted(word for word in known if re.fullmatch("[a-z]{3,}", word) and takes_s(word))
    DICTIONARY_PATH.write_text(f"{NOTICE}{textwrap.fill(' '.join(found), 110)}\n", encoding="utf-8")


if __name__ == "__main__":
    main()
