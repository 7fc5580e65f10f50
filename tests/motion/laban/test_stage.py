"""Effort and Shape on the built-in body, and what they must leave alone."""

from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from motion_checks import FPS, SIDES, SKELETONS, STYLES, Motion, standing, sync_of

from realact.character.affect import Affect
from realact.character.personality import NAMED_TYPES, Personality
from realact.character.style import style_of
from realact.messages.style import Style
from realact.motion.performer import Span

FREE = Style(space=-1, weight=-1, time=1, flow=-1, horizontal=1, vertical=1, sagittal=1)
BOUND = Style(space=1, weight=1, time=-1, flow=1, horizontal=-1, vertical=-1, sagittal=-1)
SLASH = Style(space=-1, weight=1, time=1, flow=-1, horizontal=1, vertical=-1, sagittal=-1)
EXTREMES = {"free": FREE, "bound": BOUND, "slash": SLASH}


def norm(vectors):
    return np.linalg.norm(vectors, axis=-1)


def gesture(lexeme, style, resting=None, fps=FPS):
    """The motion, and the frame of each sync point."""
    performer = standing(resting or Style())
    sync = sync_of(performer, lexeme)
    performer.gesture(lexeme, sync, style=style)
    frames = dict(zip(performer.catalogue[lexeme].sync, np.rint(np.array(sync) * fps).astype(int), strict=True))
    return Motion(performer.clip(np.arange(0, sync[-1] + 0.6, 1 / fps)), fps=fps), frames


def in_chest(motion, points):
    left, up = motion["LeftArm"] - motion["RightArm"], motion["Neck"] - motion["Spine2"]
    axes = [axis / norm(axis)[:, None] for axis in (left, up, np.cross(left, up))]
    return np.transpose([((points - motion["Spine2"]) * axis).sum(1) for axis in axes])


def heading(motion, joint):
    x, _, z = (motion["Left" + joint] - motion["Right" + joint]).T
    return np.degrees(np.arctan2(-z, x))


def styles_with_every_model():
    for (name, personality), affect in product(NAMED_TYPES.items(), (Affect(0.9, 0.9), Affect(-0.9, 0.3))):
        yield pytest.param(style_of(personality, affect), id=f"{name}{affect.valence:+}")
    for (name, extreme), size in zip(EXTREMES.items(), ("HEHS", "LELS", "HELS"), strict=True):
        sizes = {field: getattr(STYLES[size], field) for field in ("speed", "extent", "openness", "tension")}
        yield pytest.param(replace(extreme, **sizes), id=name)


@pytest.mark.parametrize("style", list(styles_with_every_model()))
def test_every_gesture_stays_human(style):
    skeleton = SKELETONS[style.vertical > 0]
    performer, start = standing(style, skeleton), 0.0
    for lexeme in performer.catalogue:
        performer.gesture(lexeme, sync := sync_of(performer, lexeme, start, style.speed))
        start = sync[-1] + 0.3
    performer.walk("forward", start, start + 2)
    Motion(performer.clip(np.arange(0, start + 4, 1 / FPS)), skeleton).assert_human()


def test_tension_lifts_broad_and_narrow_shoulders_alike():
    def height(skeleton, tension):
        motion = Motion(standing(Style(tension=tension), skeleton).clip(np.arange(2, 22, 0.25)), skeleton, fps=4)
        return np.mean(motion["LeftArm"][:, 1] - motion["Neck"][:, 1])

    assert [height(each, 0.8) - height(each, 0) for each in SKELETONS] == pytest.approx([0.008] * 2, abs=0.002)


def test_each_factor_shows_in_a_wave():
    def wave(**effort):
        return gesture("WAVE", Style(**effort))[0]

    assert np.ptp(heading(wave(space=-1), "Eye")) > np.ptp(heading(wave(space=1), "Eye")) + 8
    assert wave(weight=-1)["RightHand"][:, 1].max() > wave(weight=1)["RightHand"][:, 1].max() + 0.05
    assert np.ptp(heading(wave(flow=-1), "Arm")) > np.ptp(heading(wave(flow=1), "Arm")) + 8


def test_a_strong_hand_draws_back_first_and_a_free_one_swings_past_its_rest():
    plain, sync = gesture("STOP", Style(), fps=60)

    def ahead_of_plain(style):
        motion = gesture("STOP", style, fps=60)[0]
        return (in_chest(motion, motion["RightHand"]) - in_chest(plain, plain["RightHand"]))[:, 2]

    assert ahead_of_plain(Style(weight=1))[: sync["ready"] // 3].min() < -0.01
    assert ahead_of_plain(Style(flow=-1))[sync["end"] - 12 :].min() < -0.02


@pytest.mark.parametrize("style", EXTREMES.values(), ids=EXTREMES)
class TestWhatHolds:
    def test_neither_length_nor_size_is_scaled_again(self, style):
        (plain, sync), (styled, _) = gesture("WAVE", Style()), gesture("WAVE", style)
        strokes = slice(sync["strokeStart"], sync["strokeEnd"])
        sweeps = [np.abs(np.diff(in_chest(each, each["RightHand"])[strokes, 0])).sum() for each in (plain, styled)]
        assert sweeps[1] == pytest.approx(sweeps[0], rel=0.12)
        assert norm(styled.positions - plain.positions)[sync["end"] + 1 :].max() < 1e-6

    @pytest.mark.parametrize("lexeme", ["BEAT", "CHOP", "FIST_PUMP"])
    def test_the_stroke_lands_on_its_sync_point(self, style, lexeme):
        motion, sync = gesture(lexeme, style, fps=120)
        speed = norm(np.diff(in_chest(motion, motion["RightHand"]), axis=0))
        fastest = sync["strokeStart"] + speed[sync["strokeStart"] : sync["stroke"]].argmax()
        lands = fastest + np.argmax(speed[fastest:] < 0.2 * speed[fastest])
        assert abs(lands - sync["stroke"]) / 120 < 0.04

    @pytest.mark.parametrize("lexeme", ["CLAP", "POINT_SELF", "HANDS_ON_HIPS", "FOLD_ARMS"])
    def test_contacts_still_touch(self, style, lexeme):
        (plain, sync), (styled, _) = gesture(lexeme, Style()), gesture(lexeme, style)
        other = {"CLAP": "LeftHand", "POINT_SELF": "Spine2", "HANDS_ON_HIPS": "Hips", "FOLD_ARMS": "LeftHand"}[lexeme]
        before, after = (norm(each["RightHandMiddle1"] - each[other])[sync["stroke"]] for each in (plain, styled))
        assert after == pytest.approx(before, abs=0.012)

    def test_a_throw_stays_upright_and_in_its_place(self, style):
        (plain, sync), (styled, _) = gesture("SCISSORS", Style()), gesture("SCISSORS", style)
        shown = slice(sync["stroke"], sync["relax"])
        fingers = [(each["RightHandMiddle3"] - each["RightHand"])[shown] for each in (plain, styled)]
        assert norm(fingers[1] - fingers[0]).max() < 0.025
        assert np.abs(styled["RightHand"] - plain["RightHand"])[shown, 0].max() < 0.015

    def test_a_pointing_hand_stays_on_its_target(self, style):
        performer, target = standing(style), (-1.2, 1.9, 2.5)
        performer.point(target, sync := sync_of(performer, "POINT"))
        motion = Motion(performer.clip(np.arange(sync[1], sync[-2], 1 / FPS)))
        arm, wanted = motion["RightHand"] - motion["RightArm"], target - motion["RightArm"]
        assert np.degrees(np.arccos((arm * wanted).sum(1) / norm(arm) / norm(wanted))).max() < 2


def test_shape_shows_in_stance_walk_and_gesture():
    def three_ways(**shape):
        performer = standing(style := Style(**shape))
        performer.walk((0, 0, 3), 1, 9)
        return *(Motion(performer.clip(times)) for times in ([0.0], np.arange(1, 9, 1 / FPS))), gesture("WAVE", style)[
            0
        ]

    (stance, walk, wave), (closed, closed_walk, closed_wave) = three_ways(horizontal=1), three_ways(horizontal=-1)
    assert norm(stance["LeftHand"] - stance["RightHand"]) > norm(closed["LeftHand"] - closed["RightHand"]) + 0.02
    assert stance["LeftForeArm"][0, 0] > closed["LeftForeArm"][0, 0] + 0.01
    swings = [np.ptp((each["LeftHand"] - each["Hips"])[:, 2]) for each in (walk, closed_walk)]
    assert swings[0] > 1.5 * swings[1]
    assert np.ptp(walk["Hips"][:, 0]) > 1.5 * np.ptp(closed_walk["Hips"][:, 0])
    assert wave["RightHand"][:, 0].min() < closed_wave["RightHand"][:, 0].min() - 0.03
    for side in SIDES:
        np.testing.assert_allclose(walk[side + "Foot"][:, ::2], closed_walk[side + "Foot"][:, ::2], atol=1e-4)

    (stance, walk, wave), (low, low_walk, low_wave) = three_ways(vertical=1), three_ways(vertical=-1)
    assert stance["LeftEye"][0, 1] > low["LeftEye"][0, 1] + 0.03
    assert walk["LeftFoot"][:, 1].max() > low_walk["LeftFoot"][:, 1].max() + 0.03
    assert wave["RightHand"][:, 1].max() > low_wave["RightHand"][:, 1].max() + 0.08

    (stance, _, wave), (back, _, back_wave) = three_ways(sagittal=1), three_ways(sagittal=-1)
    assert stance["Head"][0, 2] > back["Head"][0, 2] + 0.1
    assert wave["RightHand"][:, 2].max() > back_wave["RightHand"][:, 2].max() + 0.04


def test_effort_lets_go_when_its_gesture_is_cut_short_and_is_the_same_live():
    def interrupted():
        performer = standing(style_of(Personality(openness=1, agreeableness=-1), Affect(0.5, 0.5)))
        wave = performer.gesture("WAVE", sync_of(performer, "WAVE"))
        performer.stop(wave, 0.9)
        performer.gesture("CHEER", sync_of(performer, "CHEER", 2))
        performer.gesture("CLAP", sync_of(performer, "CLAP", 2.9))
        performer.rest(BOUND, Span(3, 4))
        return performer

    times, live = np.arange(0, 6, 1 / FPS), interrupted()
    whole = interrupted().clip(times)
    Motion(whole).assert_human()
    np.testing.assert_allclose([live.pose(time).rotations[0] for time in times], whole.rotations, atol=1e-6)
