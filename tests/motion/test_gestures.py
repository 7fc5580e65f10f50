import numpy as np
import pytest
from motion_checks import FPS, SIDES, SKELETONS, STYLES, Motion, standing, sync_of

from realact.character.affect import CALM
from realact.character.personality import Personality
from realact.character.style import style_of
from realact.messages.style import Style
from realact.motion.catalogue import build_catalogue
from realact.motion.performer import POSTURES, Span

CATALOGUE = build_catalogue({})
EXTREMES = Style(2, 1.5, 1, 1), Style(0.5, 0.5, -1, 0)


def play(lexeme, style="neutral", skeleton="woman", hand=None, at=None):
    """The whole gesture, or only the frame at one of its sync points."""
    performer = standing(style, skeleton)
    sync = sync_of(performer, lexeme, speed=STYLES.get(style, style).speed)
    performer.gesture(lexeme, sync, hand)
    times = [sync[list(CATALOGUE[lexeme].sync).index(at)]] if at else np.arange(0, sync[-1] + 1.3, 1 / FPS)
    return Motion(performer.clip(times), skeleton)


def idle(style, seconds=60):
    return Motion(standing(style).clip(np.arange(0, seconds, 1 / FPS)))


def extended_fingers(motion, frame=0):
    reach = np.linalg.norm(motion["RightHandMiddle1"][frame] - motion["RightHand"][frame])
    return [
        finger
        for finger in ("Index", "Middle", "Ring", "Pinky")
        if np.linalg.norm(motion.fingertip("Right", finger)[frame] - motion["RightHand"][frame]) > 1.2 * reach
    ]


@pytest.mark.parametrize("lexeme", CATALOGUE)
def test_every_gesture_is_human_at_the_extremes_of_style_and_ends_at_rest(lexeme):
    for style, skeleton, hand in zip(EXTREMES * 2, ("woman", "man", "man", "woman"), ("left", None) * 2, strict=True):
        motion = play(lexeme, style, skeleton, hand)
        motion.assert_human()
        rest = Motion(standing(style, skeleton).clip(np.arange(len(motion.clip)) / FPS), skeleton)
        away = np.linalg.norm(motion.positions - rest.positions, axis=-1).max(1)
        assert away[0] == 0
        assert away[1] > 0
        assert away.max() > 0.003
        assert away[-1] < 0.01


@pytest.mark.parametrize("lexeme", [*POSTURES, "WAVE", "WEIGHT_SHIFT_LEFT"])
def test_postures_are_held_on_planted_feet_and_given_up(lexeme):
    performer = standing("HEHS")
    performer.posture(lexeme, Span(0, 0, 3, 3))
    motion = Motion(performer.clip(np.arange(0, 5, 1 / FPS)))
    motion.assert_human()
    np.testing.assert_allclose(motion.positions[-1], idle("HEHS", 5).positions[-1], atol=1e-9)
    moved = abs(motion.positions[80] - idle("HEHS", 5).positions[80]).max() > 0.02
    assert moved == (lexeme not in ("UPRIGHT", "LEGS_STRAIGHT", "STANDING", "ARMS_DOWN"))


@pytest.mark.parametrize("skeleton", SKELETONS)
@pytest.mark.parametrize("style", STYLES)
def test_throws_face_the_room_and_stay_in_a_portrait_frame_with_cheers(style, skeleton):
    shown = {"ROCK": [], "PAPER": ["Index", "Middle", "Ring", "Pinky"], "SCISSORS": ["Index", "Middle"]}
    for lexeme, fingers in shown.items():
        for moment in ("stroke", "relax"):
            throw = play(lexeme, style, skeleton, at=moment)
            along = throw["RightHandMiddle1"][0] - throw["RightHand"][0]
            palm = np.cross(throw["RightHandIndex1"][0] - throw["RightHandPinky1"][0], along)
            assert extended_fingers(throw) == fingers
            assert along[1] > 0.9 * np.linalg.norm(along)
            assert palm[2] > 0.85 * np.linalg.norm(palm)
    for lexeme in (*shown, "PUMP", "CHEER", "FIST_PUMP"):
        hand = play(lexeme, style, skeleton).hand("Right")
        assert abs(hand[:, hand[0, :, 1] > hand[0, 0, 1] + 0.1, 0]).max() < 0.42


@pytest.mark.parametrize("style", ["neutral", "HELS", "LEHS"])
@pytest.mark.parametrize("beat", [0.3, 0.5, 1.3])
def test_the_pump_lands_on_its_beats_and_hands_a_fist_to_the_throw(beat, style):
    performer, beats = standing(style), 1 + beat * np.arange(4)
    pump = performer.gesture("PUMP", [0, 0.6, *beats[:3], beats[2] + 0.1, beats[2] + 0.7])
    performer.stop(pump, beats[2])
    throw = beats[2] + beat * np.array([0, 0.5, 0.6, 1])
    performer.gesture("PAPER", [*throw, throw[-1] + 0.1, throw[-1] + 2, throw[-1] + 2.6])
    motion = Motion(performer.clip(np.arange(0, 9, 0.01)), fps=100)
    height = motion["RightHand"][:, 1]
    for frame in np.round(beats[:3] * 100).astype(int):
        assert height[frame - 10] - 0.004 > height[frame] < height[frame - 10 : frame + 11].min() + 0.004
    between = np.arange(round(beats[2] * 100), round(beats[3] * 100))
    assert height[between].min() > height[between[0]] - 0.01
    assert extended_fingers(motion, round(100 * (beats[3] - max(0.2, 0.4 * beat)))) == []
    assert len(extended_fingers(motion, round(100 * beats[3]))) == 4
    motion.assert_human()


@pytest.mark.parametrize("skeleton", SKELETONS)
@pytest.mark.parametrize("style", STYLES)
def test_contacts_hold_in_every_style(style, skeleton):
    for lexeme in ("SCRATCH_HEAD", "TOUCH_CHIN", "RUB_FOREHEAD", "TOUCH_EAR"):
        assert play(lexeme, style, skeleton, at="strokeEnd").head_clearance()[0] < 0.15, lexeme
    for lexeme in ("SCRATCH_CHEST", "POINT_SELF", "HANDS_ON_HIPS"):
        assert play(lexeme, style, skeleton, at="strokeEnd").trunk_clearance()[0] < (
            0.21 if "HIPS" in lexeme else 0.18
        ), lexeme
    for lexeme in ("CLAP", "RUB_HANDS"):
        clap = play(lexeme, style, skeleton, at="strokeEnd")
        assert 0.015 < clap["LeftHandMiddle1"][0, 0] - clap["RightHandMiddle1"][0, 0] < 0.065, lexeme


def test_a_hand_stays_on_the_chin_while_the_head_moves():
    performer = standing()
    performer.gesture("TOUCH_CHIN", [0, 1, 1, 1, 1, 5, 6])
    performer.hold_head((15, 20, 0), Span(2, 3))
    motion = Motion(performer.clip([1.9, 3.5]))
    eyes = (motion["LeftEye"] + motion["RightEye"]) / 2
    assert np.linalg.norm(eyes[1] - eyes[0]) > 0.04
    assert np.ptp(np.linalg.norm(motion.fingertip("Right", "Index") - eyes, axis=1)) < 0.015


@pytest.mark.parametrize("cut", [0.05, 0.3, 0.9, 1.5, 2.0])
def test_a_gesture_that_is_cut_short_retracts_from_where_it_is(cut):
    performer, times = standing(), np.arange(0, 3.5, 1 / FPS)
    performer.stop(performer.gesture("CHEER", sync_of(performer, "CHEER")), cut)
    motion, whole = Motion(performer.clip(times)), play("CHEER")
    motion.assert_human()
    before = int(cut * FPS) + 1
    np.testing.assert_allclose(motion.positions[:before], whole.positions[:before], atol=1e-9)
    over = times > cut + 0.85
    np.testing.assert_allclose(motion.positions[over], idle("neutral", 3.5).positions[over], atol=1e-9)


@pytest.mark.parametrize("lexeme", ["WAVE", "SCRATCH_HEAD", "SHRUG", "HEAD_JERK", "BOW"])
@pytest.mark.parametrize("gap", [0, 1e-5, 0.05])
def test_impossible_sync_times_are_stretched(lexeme, gap):
    performer = standing()
    performer.gesture(lexeme, 0.2 + gap * np.arange(7))
    Motion(performer.clip(np.arange(0, 2, 1 / FPS))).assert_human()


def test_the_left_hand_mirrors_the_right():
    right, left = (play("WAVE", hand=hand, at="stroke") for hand in ("right", "left"))
    np.testing.assert_allclose(left["LeftHand"] * (-1, 1, 1), right["RightHand"], atol=0.04)
    assert left["RightHand"][0, 1] < 1


@pytest.mark.parametrize("skeleton", SKELETONS)
@pytest.mark.parametrize("target", [(0, 1.6, 2), (1.5, 2.2, 1.5), (-2, 0.3, 1), (0.2, 0, 1.2)])
def test_a_finger_points_at_its_target_however_the_body_stands(target, skeleton):
    performer = standing("HELS", skeleton)
    performer.move_targets({"cup": (0, 1, 3)}, 0)
    performer.point("cup", [0, 0.6, 0.6, 0.8, 1, 6, 7], "left" if target[0] > 0 else "right")
    performer.move_targets({"cup": target}, 1)
    performer.gaze("cup", Span(1, 2), "waist")
    performer.posture("LEAN_FORWARD", Span(0, 1))
    performer.walk("back", 0, 2)
    motion, side = Motion(performer.clip(np.arange(3, 6, 0.25)), skeleton), SIDES[target[0] <= 0]
    knuckle = motion[side + "HandIndex1"]
    finger, wanted = motion[side + "HandIndex3"] - knuckle, target - knuckle
    cosines = (finger * wanted).sum(1) / np.linalg.norm(finger, axis=1) / np.linalg.norm(wanted, axis=1)
    assert np.degrees(np.arccos(cosines.min())) < 4


def test_an_extravert_is_wide_high_and_fast_and_an_introvert_the_reverse():
    styles = "LEHS", "neutral", "HEHS"
    waves = [play("WAVE", style) for style in styles]
    for measure in (
        lambda wave: wave["RightHand"][:, 1].max(),
        lambda wave: -wave["RightHand"][:, 0].min(),
        lambda wave: wave.speeds().max(1).mean() / 2,
    ):
        assert np.diff([measure(wave) for wave in waves]).min() > 0.02
    closed, hanging, opened = (idle(style, 10) for style in styles)
    widths = [(each["LeftHand"] - each["RightHand"])[:, 0].mean() for each in (closed, hanging, opened)]
    assert widths[0] + 0.2 < widths[1] == pytest.approx(widths[2], abs=0.03)
    assert opened["RightHand"][:, 1].mean() < hanging["RightHand"][:, 1].mean() + 0.06


@pytest.mark.parametrize(("calm", "tense"), [("HEHS", "HELS"), ("LEHS", "LELS")])
def test_a_tense_character_fidgets_with_its_shoulders_up(calm, tense):
    calm, tense = idle(calm), idle(tense)
    assert tense.turns().mean() > 3 * calm.turns().mean() > 0
    assert tense["LeftArm"][:, 1].mean() > calm["LeftArm"][:, 1].mean() + 0.005


@pytest.mark.parametrize(("style", "per_minute"), [("LEHS", 14), ("LELS", 25)])
def test_the_shoulders_rise_and_fall_with_the_breath(style, per_minute):
    height = idle(style)["LeftArm"][:, 1]
    assert abs(np.fft.rfft(height - height.mean())).argmax() == pytest.approx(per_minute, abs=1)


@pytest.mark.parametrize("skeleton", SKELETONS)
@pytest.mark.parametrize("personality", ["HEHS", "HELS"])
def test_an_extraverts_widest_gestures_stay_in_a_portrait_frame(personality, skeleton):
    """As web/static/viewer/framing.js has it: seen from 2 m, and 1.28 m wide for eyes that are 1.6 m up."""
    style = style_of(Personality.parse(personality), CALM)
    for lexeme in ("POINT", "WIDE", "OFFER", "WAVE", "SHRUG", "STRETCH"):
        motion = play(lexeme, style, skeleton)
        x, _, z = motion.hands().T
        assert abs(x * 2 / (2 - z)).max() < 0.64 * motion["LeftEye"][0, 1] / 1.6, lexeme
