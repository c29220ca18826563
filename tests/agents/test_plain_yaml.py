import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from total_recall_hook import safe_yaml
from total_recall_hook.markdown.plain_yaml import plain_fields

VALUES = st.lists(st.sampled_from([*"a :#*'\"[],-./é", '"b"', "'c'", '["d", "e"]', "**/"]), max_size=4)
STARTS = st.sampled_from(["a:", "a: ", "b: ", "c:", "- ", "  - ", ""])


@settings(max_examples=1500)
@given(st.lists(st.builds(lambda start, value: start + "".join(value), STARTS, VALUES), max_size=4))
def test_the_quick_reading_is_that_of_pyyaml(lines):
    try:
        fields = plain_fields(lines)
    except yaml.YAMLError:
        with pytest.raises(yaml.YAMLError):
            safe_yaml.load("\n".join(lines))
    else:
        assert fields is None or fields == safe_yaml.load("\n".join(lines))


def test_usual_front_matter_is_read_quickly():
    lines = ["name: a b", "paths:", '  - "**/*.ts"', "  - src/**", "globs: ['a', \"b\"]"]
    assert plain_fields(lines) == {"name": "a b", "paths": ["**/*.ts", "src/**"], "globs": ["a", "b"]}
