"""Windows refuses to replace a file that another process has open."""

import errno
import os
from unittest import mock

import pytest

from total_recall_hook.errors import RecallError
from total_recall_hook.files import write_atomic

IN_USE = PermissionError(errno.EACCES, "Access is denied")


@pytest.fixture
def file(tmp_path):
    (tmp_path / "a.json").write_text("old")
    return tmp_path / "a.json"


def test_a_file_that_is_soon_let_go_is_written(file):
    with mock.patch("os.replace", wraps=os.replace, side_effect=[IN_USE, IN_USE, mock.DEFAULT]):
        write_atomic(file, b"new")
    assert file.read_text() == "new"


def test_a_file_that_stays_open_is_left_whole_after_a_short_wait(file):
    with (
        mock.patch("os.replace", side_effect=IN_USE),
        mock.patch("time.sleep") as sleep,
        pytest.raises(RecallError, match=r"a\.json .* Close any program"),
    ):
        write_atomic(file, b"new")
    assert 0.5 < sum(call.args[0] for call in sleep.call_args_list) < 2
    assert (file.read_text(), list(file.parent.iterdir())) == ("old", [file])
