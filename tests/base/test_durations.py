"""Times written as on a clock."""

import pytest

from realact.base.durations import read_clock, read_duration, split_duration


@pytest.mark.parametrize(
    ("text", "seconds"),
    [("1:30", 90), ("1:30.5", 90.5), ("0:00:01,25", 1.25), ("2:01:30", 7290), ("120:00", 7200), ("1:00.1", 60.1)],
)
def test_a_clock_time_is_read(text, seconds):
    assert read_clock(text) == seconds


@pytest.mark.parametrize("text", ["", "90", ":30", "1:", "-1:30", "1:2:3:4", "1:30 pm", "2024-01-01T10:30:00"])
def test_anything_else_is_not_a_clock_time(text):
    assert read_clock(text) is None


def test_a_script_gives_a_clock_time_in_brackets_or_alone():
    assert read_duration("(1:30)") == read_duration("1:30.") == 90
    assert split_duration("The bar [1:30].") == ("The bar", 90)
    assert split_duration("The bar, 9:30") == ("The bar, 9:30", None)
