"""A cloned expressivity in the stage's own gestures."""

import numpy as np
import pytest
from fit_expressivity import HELD_OUT
from motion_checks import Motion, standing

from realact.character.affect import CALM
from realact.character.expressivity_scales import sync_times
from realact.character.settings import ExpressivitySettings
from realact.character.style import Manner
from realact.messages.style import Style
from realact.motion.expressivity.estimation import estimate, raw_measures
from realact.motion.expressivity.known_gestures import KnownGestures, perform_in_turn, wrists_of_clip
from realact.motion.performer import Performer


def perform(lexemes, style):
    return perform_in_turn(Performer(), lexemes, style)[0]


def performed(**cloned):
    return perform(HELD_OUT, style=Manner(clone=ExpressivitySettings(**cloned)).style(CALM))


def found_in(clip):
    return estimate(wrists_of_clip(clip, "woman"), raw_measures(wrists_of_clip(performed(), "woman"))).expressivity


@pytest.mark.parametrize(
    "cloned",
    [
        {"spatial_extent": 0.4, "temporal_extent": -0.5, "repetition": 2},
        {"spatial_extent": -0.5, "temporal_extent": 0.25, "repetition": 1},
    ],
)
def test_the_stage_moves_as_it_was_cloned(cloned):
    clip = performed(**cloned)
    assert found_in(clip)[:3] == pytest.approx(tuple(cloned.values()), abs=0.17)
    Motion(clip).assert_human()


@pytest.mark.parametrize("name", ["power", "fluidity"])
def test_power_and_fluidity_show_and_stay_human(name):
    low, high = (performed(**{name: level}) for level in (-1, 1))
    assert getattr(found_in(high), name) > getattr(found_in(low), name) + 0.4
    Motion(low).assert_human()
    Motion(high).assert_human()


def test_the_stroke_lands_on_its_sync_point_and_each_repeat_returns_there():
    def wrist_at(style, name):
        performer = standing()
        sync = sync_times(performer.catalogue["STOP"], style)
        performer.gesture("STOP", sync, style=style)
        return Motion(performer.clip([sync[3] + name]))["RightHand"][0]

    style, plain = Style(repetition=2, power=1, fluidity=-1), wrist_at(Style(), 0.0)
    assert wrist_at(style, 0.0) == pytest.approx(plain, abs=0.004)
    assert np.linalg.norm(wrist_at(style, 0.28) - plain) > 0.08
    assert wrist_at(style, 0.56) == pytest.approx(plain, abs=0.02)


@pytest.mark.parametrize(("lexeme", "seconds"), [("ROCK", 1.0), ("STOP", 0.1)])
def test_no_repeat_in_a_throw_or_where_there_is_no_time(lexeme, seconds):
    def clip(style):
        performer = standing()
        performer.gesture(lexeme, [0, 0.5, 0.5, 0.8, 0.8 + seconds, 2, 2.7], style=style)
        return performer.clip(np.arange(90) / 30).rotations

    assert np.array_equal(clip(Style(repetition=3)), clip(Style()))


def test_the_stage_gets_as_small_as_any_clone_and_larger_than_any_personality():
    small, large = (performed(spatial_extent=level) for level in (-1, 1))
    assert found_in(small).spatial_extent < -0.85
    assert found_in(large).spatial_extent > 0.55
    Motion(small).assert_human()
    Motion(large).assert_human()


@pytest.mark.parametrize("level", [-1, 1])
def test_postures_and_fidgets_between_a_clones_gestures_do_not_hide_its_extent(level):
    style = Manner(clone=ExpressivitySettings(spatial_extent=level)).style(CALM)

    def extent(lexemes, known=None):
        wrists = wrists_of_clip(perform(lexemes, style=style), "woman")
        return estimate(wrists, known=known).unbounded.spatial_extent

    assert extent(["FOLD_ARMS", "STOP", "CLASP_HANDS"]) == pytest.approx(extent(["STOP"]), abs=0.2)
    known = KnownGestures("woman")
    assert extent(["TOUCH_CHIN", "STOP", "SCRATCH_CHEST"], known) == pytest.approx(extent(["STOP"], known), abs=0.2)
