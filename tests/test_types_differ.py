"""Checks the five types' BML over 30 simulated minutes against the thesis's Tables 3.1 to 3.4."""

from itertools import pairwise

import pytest
from compare_types import measure, simulate
from engine_harness import CATALOGUE

from realact.character.personality import NAMED_TYPES

# Each measure, with the types from highest to lowest. Those joined by a slash are not ranked.
ORDERS = {
    "valence": "HEHS HELS/neutral/LEHS LELS",
    "arousal": "HELS/LELS neutral HEHS/LEHS",
    "valence turns a minute": "HELS/LELS HEHS/LEHS/neutral",
    "mutual gaze, share of time": "HEHS HELS neutral LEHS LELS",
    "mutual gaze, seconds": "HEHS HELS neutral LEHS LELS",
    "aversions downward": "LELS/LEHS neutral HEHS/HELS",
    "blinks a minute": "HELS/LELS neutral/LEHS HEHS",
    "head, degrees a second": "HELS/HEHS neutral LELS/LEHS",
    "idle gestures a minute": "HELS/LELS neutral HEHS/LEHS",
    "self-adaptors among them": "HELS/LELS neutral HEHS/LEHS",
    "lean, forward less back": "HEHS/LEHS neutral HELS/LELS",
    "gesture speed": "HELS/HEHS neutral LELS/LEHS",
    "gesture extent": "HELS/HEHS neutral LELS/LEHS",
    "spacious among them": "HELS/HEHS neutral/LELS/LEHS",
    "body twitches a minute": "HELS/LELS neutral/HEHS/LEHS",
    "face twitches a minute": "HELS/LELS neutral/HEHS/LEHS",
    "smile returned, amount": "HELS/HEHS neutral LELS/LEHS",
}


@pytest.mark.parametrize("scenario", ["encounter", "rps"])
def test_the_types_differ_as_the_tables_say(scenario):
    measured = {name: measure(simulate(name, scenario, 0, 1800, seed=7), CATALOGUE) for name in NAMED_TYPES}
    for row, order in ORDERS.items():
        ranks = [[measured[name][row] for name in rank.split("/")] for rank in order.split()]
        assert all(min(higher) > max(lower) for higher, lower in pairwise(ranks)), (row, ranks)
    for extravert, introvert in ("HEHS", "LEHS"), ("HELS", "LELS"):
        for row in "mean unit's amount", "units shown a minute":
            assert measured[extravert][row] > measured[introvert][row], row


def test_the_tenth_hour_is_like_the_first():
    first, tenth = (measure(simulate("HELS", "rps", 3600 * hour, 3600 * (hour + 1)), CATALOGUE) for hour in (0, 9))
    assert tenth == pytest.approx(first, rel=0.1, abs=0.04)
