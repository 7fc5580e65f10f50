import statistics
from collections import Counter

import pytest

from realact.base.dice import Dice
from realact.character.affect import CALM, Affect
from realact.engine.behaviours.blinks import BlinkController
from realact.engine.behaviours.gaze import GazeController
from realact.engine.behaviours.request import Situation


def aversions(seconds, affect=CALM, *, bored=False):
    gaze, found = GazeController(Dice("test")), []
    while gaze.next_due < seconds:
        if not bored:
            gaze.last_event = gaze.next_due
        request = gaze.update(Situation(gaze.next_due, affect=affect))
        found += [each for each in request.behaviours if each.offset_direction] if request else []
    return found


def test_saccades_follow_eyes_alive():
    found = aversions(20_000)
    sizes, directions = [each.offset_angle for each in found], Counter(each.offset_direction for each in found)
    assert min(sizes) >= 2 and max(sizes) <= 27.5
    assert statistics.mean(size <= 15 for size in sizes) == pytest.approx(0.88, abs=0.03)
    assert directions["DOWN"] / len(found) == pytest.approx(0.204, abs=0.02)
    assert directions["UPRIGHT"] / len(found) == pytest.approx(0.065, abs=0.02)


def test_the_head_joins_exactly_beyond_15_degrees():
    assert all((each.influence == "HEAD") == (each.offset_angle > 15) for each in aversions(3000, bored=True))


def test_boredom_turns_the_head_more_often():
    fresh, bored = (statistics.mean(x.influence == "HEAD" for x in aversions(5000, bored=b)) for b in (False, True))
    assert bored > 2 * fresh


def test_sadness_looks_away_and_down_and_arousal_is_restless():
    sad, glad = aversions(5000, Affect(-0.8, 0)), aversions(5000, Affect(0.8, 0))
    assert len(sad) > 1.3 * len(glad)
    down = [statistics.mean("DOWN" in each.offset_direction for each in found) for found in (sad, glad)]
    assert down[0] > 1.5 * down[1]
    assert len(aversions(5000, Affect(0, 0.8))) > 1.3 * len(aversions(5000, Affect(0, -0.8)))


def test_arousal_quickens_blinking():
    def blinks_a_minute(arousal):
        blinks = BlinkController(Dice("test"))
        for _ in range(2000):
            blinks.update(Situation(blinks.next_due, affect=Affect(0, arousal)))
        return 2000 * 60 / blinks.next_due

    assert blinks_a_minute(0) == pytest.approx(11.6, rel=0.03)
    assert blinks_a_minute(0.8) > 14
