"""The C loader gives the results of the Python one."""

import pytest
import yaml
from hypothesis import example, given, settings
from hypothesis import strategies as st

from total_recall_hook import safe_yaml

PIECES = [*"a :#*'\"[],-./é{}?!&|>%\t\ufeff", '"b"', "'c'", '["d", "e"]', "**/", '"\\ud800"']
VALUES = st.lists(st.sampled_from(PIECES), max_size=4).map("".join)
STARTS = st.sampled_from(["a:", "a: ", "b: ", "c: [", "- ", "  - ", ""])


@settings(max_examples=1500)
@given(st.lists(st.tuples(STARTS, VALUES).map("".join), max_size=4).map("\n".join))
@example("a:\tb")
@example("a: [b?]")
def test_values_do_not_depend_on_the_loader(text):
    found = safe_yaml.try_load(text)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(safe_yaml, "_C_LOADER", yaml.BaseLoader)
        assert safe_yaml.try_load(text) == found


def test_an_error_has_the_line_and_wording_of_the_python_loader(repo):
    repo.write({".total-recall.yaml": "exclude:\n  - a\n  - @b\n"})
    assert "line 3 is not valid YAML (found character '@'" in repo.run("lint").stderr
