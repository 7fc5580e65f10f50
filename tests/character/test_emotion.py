import statistics

import pytest
from hypothesis import given
from hypothesis import strategies as st

from realact.base.dice import Dice
from realact.character.affect import BASIC_EMOTIONS
from realact.character.emotion import EmotionModel, EmotionState
from realact.character.personality import NAMED_TYPES
from realact.character.settings import TRIGGERS, EmotionSettings


def model(name="neutral", warmth=0.5, **settings):
    return EmotionModel(EmotionSettings(**settings), EmotionState.at_rest(NAMED_TYPES[name], Dice("test"), warmth))


def response(name, trigger):
    emotion = model(name, internal=0)
    before = emotion.at(0)
    emotion.trigger(0, trigger)
    after = emotion.at(0.6)
    return after.valence - before.valence, after.arousal - before.arousal


@given(
    st.sampled_from(list(NAMED_TYPES)),
    st.lists(st.tuples(st.floats(0, 30), st.sampled_from([*TRIGGERS, *BASIC_EMOTIONS])), max_size=12),
    st.lists(st.floats(0, 30), max_size=60),
)
def test_how_often_it_is_stepped_changes_nothing(name, events, looks):
    stepped, unstepped = model(name), model(name)
    for time, trigger in sorted(events + [(time, "") for time in looks]):
        stepped.at(time)
        for emotion in (stepped, unstepped) if trigger else ():
            emotion.stir(time, trigger, 0.5) if trigger in BASIC_EMOTIONS else emotion.trigger(time, trigger)
    assert stepped.at(31) == unstepped.at(31)
    assert all(-1 <= value <= 1 for value in (stepped.at(31).valence, stepped.at(31).arousal))


def test_it_agrees_with_small_steps_of_the_equation():
    valence = 0.1
    for tick in range(30_000):
        valence += 1e-4 * (2.5 * 0.42 * (tick < 6000) - (valence - 0.1) / 7)
    emotion = model("HEHS", internal=0, mood=0)
    emotion.trigger(0, "win")
    assert emotion.at(3).valence == pytest.approx(valence, abs=1e-4)


@pytest.mark.parametrize(
    ("name", "rest"),
    [("HELS", (0, 0.2)), ("HEHS", (0.1, -0.1)), ("LELS", (-0.2, 0.2)), ("LEHS", (0, -0.1)), ("neutral", (0, 0))],
)
def test_left_alone_it_wanders_around_its_resting_point(name, rest):
    emotion = model(name)
    samples = [(each.valence, each.arousal) for each in map(emotion.at, range(7200))]
    assert [statistics.mean(axis) for axis in zip(*samples, strict=True)] == pytest.approx(rest, abs=0.03)


def test_reactions_follow_table_3_1():
    up = {name: response(name, "win")[0] for name in NAMED_TYPES}
    down = {name: -response(name, "lose")[0] for name in NAMED_TYPES}
    aroused = {name: response(name, "go")[1] for name in NAMED_TYPES}
    for responses, high, low in (
        (up, "HELS HEHS", "LELS LEHS"),
        (down, "HELS LELS", "HEHS LEHS"),
        (aroused, "HELS LELS", "HEHS LEHS"),
    ):
        assert min(map(responses.get, high.split())) > responses["neutral"] > max(map(responses.get, low.split()))


def test_safety_outweighs_belonging_which_outweighs_esteem():
    assert -response("neutral", "too_close")[0] > response("neutral", "smile")[0] > response("neutral", "win")[0] > 0


def test_rounds_excite_less_and_less_until_somebody_new_comes():
    emotion, rises = model(internal=0), []
    for start in range(0, 360, 60):
        if start == 300:
            emotion.dishabituate()
        emotion.trigger(start, "go")
        rises.append(emotion.at(start + 0.6).arousal)
    assert rises[:5] == sorted(rises[:5], reverse=True)
    assert rises[4] < 0.85 * rises[0]
    assert rises[5] == pytest.approx(rises[0], abs=0.001)


def test_a_new_personality_moves_the_resting_point_without_a_jump():
    emotion = model("HEHS", internal=0)
    emotion.change_personality(5, NAMED_TYPES["LELS"])
    assert (emotion.at(5).valence, emotion.at(5).arousal) == pytest.approx((0.1, -0.1))
    assert (emotion.at(100).valence, emotion.at(100).arousal) == pytest.approx((-0.2, 0.2), abs=1e-4)


@pytest.mark.parametrize("name", BASIC_EMOTIONS)
def test_an_emotion_stirred_by_name_keeps_its_name_moves_the_circumplex_and_decays(name):
    emotion = model(internal=0, mood=0)
    emotion.stir(0, name, 0.6)
    affect = emotion.at(0)
    assert affect.basic_emotions() == pytest.approx(dict.fromkeys(BASIC_EMOTIONS, 0) | {name: 0.6})
    assert (affect.valence, affect.arousal) == pytest.approx([0.6 * each for each in BASIC_EMOTIONS[name][:2]])
    assert emotion.at(7).named[name] == pytest.approx(0.6 / 2.71828, abs=1e-3)
    assert emotion.at(100).named == {}


def test_personality_sets_how_prone_it_is_to_each_emotion_and_levels_are_bounded():
    levels = {}
    for name in "LELS", "neutral", "HEHS":
        emotion = model(name)
        emotion.stir(0, "fear", 0.4)
        levels[name] = emotion.at(0).named["fear"]
    assert levels == pytest.approx({"LELS": 0.6, "neutral": 0.4, "HEHS": 0.2})
    for _ in range(10):
        emotion.stir(0, "fear", 1)
    assert emotion.at(0).named["fear"] == 1


def test_emotions_add_up_to_a_mood_that_outlasts_them():
    emotion = model(internal=0)
    for second in range(0, 40, 5):
        emotion.trigger(second, "lose")
    assert emotion.mood(40) < -0.05
    assert emotion.at(90).valence == pytest.approx(emotion.mood(90), abs=0.001)
    assert emotion.mood(90) < -0.02


@pytest.mark.parametrize(("event", "outlasts"), [("win", 0.75), ("lose", 0.25)])
def test_warmth_sets_how_long_a_feeling_lasts(event, outlasts):
    left = {}
    for warmth in 0.25, 0.75:
        emotion = model(warmth=warmth, internal=0)
        emotion.trigger(0, event)
        left[warmth] = abs(emotion.at(10).valence)
    assert left[outlasts] > 1.8 * left[1 - outlasts]
