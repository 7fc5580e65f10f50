import math
import random
from dataclasses import replace

import pytest
from fake_people import AT_THE_WAIST, PerceptionHarness, dot, person, sway

from realact.messages.sensing import THROWS, Body, Cue, Face, Frame, Hand, Unseen


def walking(start, end, speed):
    return lambda t: dot(z=max(end, start - speed * t))


def test_a_gallery_visitor_is_too_close_once_however_they_sway():
    scene = PerceptionHarness().film(1, kinect=dot(z=3.2))
    assert (scene.partner.zone, scene.partner.hint) == ("far", "come_closer")
    scene.film(3, kinect=walking(3.2, 0.78, 1.3)).film(2, kinect=lambda t: dot(z=0.8 + sway(t, 1, 0.08)))
    assert scene.names == ["arrive", "too_close"]
    assert (scene.partner.zone, scene.partner.hint) == ("close", "step_back")
    assert scene.film(1, kinect=dot(z=1.5)).partner.zone == "near"


def test_somebody_at_a_laptop_is_too_close_only_when_they_lean_right_in():
    scene = PerceptionHarness().film(20, webcam=lambda t: dot(z=0.55 + sway(t, 0.3, 0.08)))
    assert (scene.names, scene.partner.zone) == (["arrive"], "near")
    assert scene.film(2, webcam=walking(0.55, 0.3, 0.3)).names == ["arrive", "too_close"]


def test_sitting_down_at_a_laptop_soon_stops_being_too_close():
    scene = PerceptionHarness().film(2, webcam=walking(1.6, 0.6, 0.8)).film(20, webcam=dot(z=0.6))
    assert scene.partner.zone == "near"


def test_a_fixed_limit_does_not_adapt():
    assert PerceptionHarness(too_close=1.5).film(60, rate=5, kinect=dot(z=1.4)).partner.zone == "close"


@pytest.mark.parametrize("rate", [10, 15, 30])
@pytest.mark.parametrize(
    ("start", "end", "speed", "startles"),
    [(3, 1, 2.5, 1), (0.7, 0.3, 1.2, 1), (3, 1, 1.3, 0), (3, 1, 100, 0), (7, 4, 3, 0)],
    ids=["rush", "lunge at a laptop", "walk", "tracker's jump", "far away"],
)
def test_only_a_sudden_approach_startles(start, end, speed, startles, rate):
    scene = PerceptionHarness().film(1, rate, eye=dot(z=start)).film(3, rate, eye=walking(start, end, speed))
    assert scene.names.count("startle") == startles


def test_a_smile_is_one_cue_through_wavering_and_skipped_work():
    scene = PerceptionHarness().film(1, webcam=lambda t: dot(face=Face(0.9 if t == 0.5 else 0.1)))
    assert scene.names == ["arrive"]
    scene.film(2, webcam=lambda t: dot(face=Face(0.55 + sway(t, 1, 0.15)))).film(4, webcam=dot())
    assert scene.partner.smiling
    assert scene.film(1, webcam=dot(face=Face(0.9))).names == ["arrive", "smile"]
    assert not scene.film(1, webcam=dot(face=Face(0.1))).partner.smiling
    assert scene.film(1, webcam=dot(face=Face(0.9))).names == ["arrive", "smile", "smile"]


def test_an_emg_smile_is_the_partners_even_if_the_camera_misses_it():
    emg = Body(0, None, face=Face(0.9))
    scene = PerceptionHarness().film(1, webcam=dot()).film(5, webcam=dot(face=Face(0.1)), emg=emg)
    assert (scene.names, scene.perceiver.others) == (["arrive", "smile"], ())
    assert PerceptionHarness().film(1, emg=emg).names == ["arrive", "smile"]


def test_face_input_can_be_switched_off():
    scene = PerceptionHarness(face=False).film(1, webcam=dot(face=Face(1)))
    scene.give(Cue("smile", scene.now))
    scene.give(Frame("photo", scene.now, (dot(face=Face(1)),), still=True))
    assert (scene.names, scene.partner.smiling) == (["arrive"], False)


def test_a_photo_is_judged_alone_by_its_first_face_and_surest_hand():
    scene = PerceptionHarness()
    lone = Body(0, None, left_hand=Hand(None, 0.99), right_hand=Hand("rock", 0.6), face=Face(0.5))
    scene.give(Frame("photo", 0, (lone, Body(1, None, right_hand=Hand("paper", 0.7), face=Face(0))), still=True))
    assert scene.cues == [Cue("smile", 0), Cue("throw", 0, "paper", 0.7)]


def showing(shape, confidence=0.9, **more):
    return person(right=AT_THE_WAIST, right_hand=Hand(shape, confidence), **more)


def prompted():
    scene = PerceptionHarness(focus="countdown").film(1, webcam=showing("rock"))
    scene.focus = "throw"
    return scene


@pytest.mark.parametrize("rate", [10, 30])
@pytest.mark.parametrize("shape", THROWS)
def test_a_late_throw_is_not_taken_for_the_fist_before_it(shape, rate):
    scene = prompted().film(0.3, rate, webcam=showing("rock")).film(0.6, rate, webcam=showing(shape))
    scene.film(1, rate, webcam=showing("scissors"))
    assert scene.names == ["arrive", shape]
    assert 0.6 < scene.cues[1].confidence <= 0.9


def test_each_prompt_gets_its_own_vote():
    scene = prompted().film(1, webcam=showing("paper"))
    scene.focus = "standing"
    scene.film(0.1, webcam=showing("paper")).focus = "throw"
    assert scene.film(1, webcam=showing("paper")).names == ["arrive", "paper", "paper"]


@pytest.mark.parametrize(
    "seen",
    [
        lambda t: showing(THROWS[round(t * 30) % 3]),
        lambda t: showing("paper" if round(t * 30) % 3 == 0 else None),
        lambda t: showing("paper") if t < 0.05 else person(right=AT_THE_WAIST),
        person(right_hand=Hand("rock", 0.9)),
        showing(None, left=(0, -0.35, 0.3), left_hand=Hand("paper", 0.9)),
    ],
    ids=["flickering", "mostly no throw", "glimpsed", "hanging", "the palm under the playing hand"],
)
def test_a_doubtful_hand_is_never_guessed(seen):
    assert prompted().film(1.5, webcam=seen).names == ["arrive"]


def test_a_kinects_doubtful_and_patchy_hand_states_add_up():
    scene = prompted().film(
        1.5,
        kinect=lambda t: (
            showing("paper", 0.4, left_hand=Unseen.ABSENT)
            if t % 0.2 < 0.05
            else person(right=AT_THE_WAIST, right_hand=Unseen.ABSENT)
        ),
    )
    assert scene.names == ["arrive", "paper"]
    assert scene.cues[1].confidence == pytest.approx(0.4)


def test_unprompted_each_held_shape_is_a_throw():
    scene = PerceptionHarness(focus="everything")
    for shape in "rock", "paper", None, "paper":
        scene.film(1, webcam=showing(shape))
    assert scene.names == ["arrive", "rock", "paper", "paper"]


@pytest.mark.parametrize(("period", "rate"), [(0.4, 30), (0.5, 12), (0.9, 15)])
def test_pumping_gives_its_beat_and_lapses(period, rate):
    def pumping(t):
        return person(left=(0, -0.22 + 0.08 * math.cos(math.tau * t / period), 0.3), right=(0, -0.1, 0.3))

    scene = PerceptionHarness().film(1, kinect=person()).film(4.1 * period, rate, kinect=pumping)
    assert scene.partner.pump.period == pytest.approx(period, abs=0.05)
    assert scene.partner.pump.last_beat == pytest.approx(1 + 3.5 * period, abs=0.05)
    assert scene.partner.hand[0] < 0
    assert scene.film(3, kinect=person()).partner.pump is None


def test_a_player_who_shows_no_hand_is_asked_to_raise_it():
    scene = PerceptionHarness().film(2, kinect=person())
    assert scene.partner.hint is None
    scene.focus = "countdown"
    assert scene.film(1, kinect=person()).partner.hint == "hand_higher"
    assert scene.film(0.2, kinect=person(right=AT_THE_WAIST)).partner.hint is None


WAVES = {
    "overhead": lambda t: {"right": (0.15 + sway(t, 1, 0.3), 0.5 - abs(sway(t, 1, 0.08)), 0.1)},
    "forearm": lambda t: {"left": (0.1 + sway(t, 2, 0.1), 0.02, 0.2)},
    "wrist": lambda t: {"right": (0.05 + sway(t, 2.5, 0.015), 0.0, 0.2), "tip": sway(t, 2.5, 0.04)},
    "hail": lambda t: {"right": (0.24 + sway(t, 1.5, 0.015), 0.13, 0.15)},
}
NOT_WAVES = {
    "holding a hand still": lambda t: {"right": (0.24, 0.13, 0.15)},
    "pumping": lambda t: {"right": (sway(t, 2, 0.03), -0.1 + sway(t, 2, 0.12), 0.3)},
    "clapping": lambda t: dict.fromkeys(("left", "right"), (-0.05 + sway(t, 2, 0.1), -0.08, 0.3)),
    "wiping a table": lambda t: {"right": (sway(t, 1.5, 0.2), -0.35, 0.4)},
    "rubbing the chin": lambda t: {"right": (-0.16 + sway(t, 2, 0.03), 0.08, 0.12)},
    "tapping the forehead": lambda t: {"right": (-0.05 + sway(t, 2, 0.025), 0.27, 0.12)},
}


def filmed(movement, rate, size, seconds=4):
    """At irregular intervals."""
    scene, dice = PerceptionHarness(), random.Random(rate)
    scene.film(1, eye=person(size=size))
    while scene.now < 1 + seconds:
        scene.give(Frame("eye", scene.now, (person(size=size, **movement(scene.now - 1)),)))
        scene.wait(dice.uniform(0.6, 1.4) / rate)
    return scene


@pytest.mark.parametrize("size", [0.6, 1.0], ids=["child", "adult"])
@pytest.mark.parametrize("rate", [10, 15, 30])
class TestWaves:
    @pytest.mark.parametrize("kind", WAVES)
    def test_a_wave_is_one_prompt_cue(self, kind, rate, size):
        scene = filmed(WAVES[kind], rate, size)
        assert scene.names == ["arrive", "wave"]
        assert scene.cues[1].time < 2.5

    @pytest.mark.parametrize("kind", NOT_WAVES)
    def test_other_movements_are_none(self, kind, rate, size):
        assert filmed(NOT_WAVES[kind], rate, size).names == ["arrive"]


def test_a_second_wave_after_a_pause_counts_and_two_sensors_see_one_wave():
    def waving(t):
        return person(**WAVES["forearm"](t))

    scene = PerceptionHarness().film(2, kinect=waving, webcam=lambda t: replace(waving(t), track=4))
    assert scene.film(3, kinect=person()).film(2, kinect=waving).names == ["arrive", "wave", "wave"]


def test_a_sensor_that_swaps_left_and_right_still_shows_waves():
    def mirrored(t):
        body = person(**WAVES["hail"](t))
        return replace(body, joints={name: (-x, y, z) for name, (x, y, z) in body.joints.items()})

    assert PerceptionHarness().film(2, eye=mirrored).names == ["arrive", "wave"]


def test_a_throw_held_up_beside_the_head_is_no_hail():
    scene = PerceptionHarness(focus="throw").film(1, eye=lambda t: person(**WAVES["hail"](t)))
    scene.focus = "standing"
    assert scene.film(2, eye=lambda t: person(**WAVES["hail"](t))).names == ["arrive"]


@pytest.mark.parametrize("wild", [1e18, -1e18, 1e308, math.inf, math.nan])
def test_a_joint_that_is_nowhere_counts_as_unseen(wild):
    luck = random.Random(0)

    def waving(t):
        body = person(right=(0.1 + sway(t, 1, 0.3), 0.3, 0.1))
        if luck.random() < 0.1:
            name, axis = luck.choice(["right_hand", "right_hand", *body.joints]), luck.randrange(3)
            body.joints[name] = tuple(wild if each == axis else at for each, at in enumerate(body.joints[name]))
        return body

    for _ in range(20):
        scene = PerceptionHarness().film(3, kinect=waving)
        assert scene.names == ["arrive", "wave"] and math.hypot(*(scene.partner.hand or ())) < 3
