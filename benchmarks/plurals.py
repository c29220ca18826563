"""Write the list of words that take a plural, from SCOWL as Debian's `wamerican` package ships it."""

import re
import textwrap
from argparse import ArgumentParser
from pathlib import Path

from total_recall_hook.documents.plurals import DICTIONARY_PATH

NOTICE = """\
# Words that take a final s. Written by benchmarks/plurals.py from SCOWL, http://wordlist.sourceforge.net/
#
# Copyright 2000-2011 by Kevin Atkinson
#
# Permission to use, copy, modify, distribute and sell these word lists, the associated scripts, the output
# created from the scripts, and its documentation for any purpose is hereby granted without fee, provided that
# the above copyright notice appears in all copies and that both that copyright notice and this permission
# notice appear in supporting documentation. Kevin Atkinson makes no representations about the suitability of
# this array for any purpose. It is provided "as is" without express or implied warranty.
"""


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("words", type=Path, help="such as /usr/share/dict/american-english")
    known = set(parser.parse_args().words.read_text(encoding="utf-8").split())

    def takes_s(word: str) -> bool:
        """A form with a possessive of its own, as in "physics's", is no plural."""
        forms = [f"{word}s", *([f"{word}es"] if word[-1] in "hosxz" else []), re.sub("y$", "ies", word)]
        return any(form != word and form in known and f"{form}'s" not in known for form in forms)

    found = sorted(word for word in known if re.fullmatch("[a-z]{3,}", word) and takes_s(word))
    DICTIONARY_PATH.write_text(f"{NOTICE}{textwrap.fill(' '.join(found), 110)}\n", encoding="utf-8")


if __name__ == "__main__":
    main()
