"""Each behaviour moves the part that it should, when it should."""

import numpy as np
import pytest
from pytest import approx
from stage_harness import FPS, StagePlayback

from realact.bml import vocabulary
from realact.motion.catalogue import build_catalogue
from realact.motion.performer import ACTION_UNITS, HEAD_MOVES, POSTURES


def filmed(content, *later, seconds=5):
    played = StagePlayback(f'<bml id="b">{content}</bml>' + "".join(later), film=True, seconds=seconds)
    assert played.warnings == []
    return played


def test_a_gaze_returns_and_a_shift_stays():
    gaze, shift = (filmed(f'<{tag} target="bluebox" start="0" end="2"/>') for tag in ("gaze", "gazeShift"))
    assert gaze.facing(1.2)[0] > 15
    assert abs(gaze.facing(4)[0]) < 4
    assert shift.facing(4)[0] > 15


@pytest.mark.parametrize(("direction", "left", "down"), [("RIGHT", -1, 0), ("UPLEFT", 1, -1), ("DOWN", 0, 1)])
def test_an_offset_is_to_the_characters_own_side(direction, left, down):
    plain = filmed('<gazeShift target="visitor"/>').facing(2)
    turned = filmed(f'<gazeShift target="visitor" offsetDirection="{direction}" offsetAngle="30"/>').facing(2) - plain
    assert list(np.sign(turned) * (abs(turned) > 5)) == [left, down]


def test_the_eyes_alone_leave_the_head_and_a_head_shift_turns_it():
    assert abs(filmed('<gazeShift target="-2 1.6 2" influence="EYES"/>').facing(2)[0]) < 4
    assert filmed('<headDirectionShift target="-2 1.6 2"/>').facing(2)[0] < -20


def test_head_moves_and_gretas_poses():
    rest = filmed("<wait/>").facing(1)
    assert filmed('<head lexeme="NOD" amount="1" stroke="1"/>').facing(1)[1] > rest[1] + 6
    assert abs(filmed('<head lexeme="shake" amount="1" stroke="1"/>').facing(1)[0] - rest[0]) > 6
    left, down = filmed('<head lexeme="Up_Left" start="0" end="3"/>').facing(1) - rest
    assert (left > 6, down < -6) == (True, True)


@pytest.mark.parametrize(
    ("attributes", "raised"),
    [
        ('lexeme="wave"', "Right"),
        ('lexeme="WAVE" mode="LEFT_HAND"', "Left"),
        ('lexeme="greet_Ges_L"', "Left"),
        ('name="ChrBrad@Idle01_ScratchHeadLf01"', "Left"),
    ],
)
def test_a_gesture_has_its_hand_up_at_the_stroke(attributes, raised):
    played = filmed(f'<gesture {attributes} stroke="2"/>')
    heights = {side: played.joint(f"{side}Hand", 2)[1] for side in ("Left", "Right")}
    assert heights.pop(raised) > max(heights.values()) + 0.3


def test_pointing_aims_the_arm_at_the_target():
    played = filmed('<pointing target="greenbox" start="0" end="4"/>')
    arm, hand = played.joint("RightArm", 2), played.joint("RightHand", 2)
    along, wanted = hand - arm, np.array([-1.0, 1.5, 1.5]) - arm
    assert along @ wanted / np.linalg.norm(along) / np.linalg.norm(wanted) > 0.9


def test_a_face_peaks_on_time_and_on_its_side():
    played = filmed('<faceLexeme lexeme="RAISE_LEFT_BROW" amount="1" start="1" attackPeak="2" relax="3" end="4"/>')
    assert [played.morph("browOuterUpLeft", time) for time in (1, 2, 3, 4)] == approx([0, 1, 1, 0], abs=0.05)
    assert played.morph("browOuterUpRight").max() < 0.05


def test_a_face_shift_keeps_all_its_parts():
    played = filmed('<faceShift amount="1"><lexeme lexeme="RAISE_LEFT_BROW"/><facs au="12"/></faceShift>')
    assert [played.morph(name, 4) > 0.7 for name in ("browOuterUpLeft", "mouthSmileRight", "browOuterUpRight")] == [
        True,
        True,
        False,
    ]


def test_a_posture_returns_and_its_shift_stays():
    plain, shift = (
        filmed(f'<{tag} start="0" end="3"><stance type="SITTING"/></{tag}>') for tag in ("posture", "postureShift")
    )
    standing = plain.joint("Hips", 0)[1]
    assert plain.joint("Hips", 1.5)[1] < standing - 0.3
    assert plain.joint("Hips", 4.5)[1] == approx(standing, abs=0.02)
    assert shift.joint("Hips", 4.5)[1] < standing - 0.3


def test_replace_undoes_the_shifts():
    shifts = '<postureShift><stance type="CROUCHING"/></postureShift><gazeShift target="bluebox"/>'
    shifts += '<faceShift amount="1"><lexeme lexeme="RAISE_BROWS"/></faceShift>'
    played = StagePlayback(
        f'<bml id="a">{shifts}</bml>', film=True, seconds=6, then=(3, '<bml id="b" composition="REPLACE"/>')
    )
    assert (played.morph("browInnerUp", 3), played.morph("browInnerUp", 5)) == approx((1, 0), abs=0.05)
    assert played.joint("Hips", 5) == approx(played.joint("Hips", 0), abs=0.03)
    assert abs(played.facing(5)[0]) < 4


def test_locomotion_arrives_when_it_says_so():
    played = filmed(
        '<locomotion id="go" target="1 -1"/><locomotion id="back" target="home" start="go:end"/>', seconds=None
    )
    assert played.joint("Hips", played.at["b:go:end"])[[0, 2]] == approx([1, -1], abs=0.1)
    assert played.joint("Hips", played.at["b:back:end"])[[0, 2]] == approx([0, 0], abs=0.1)


def test_lips_move_only_while_speaking():
    played = filmed('<speech id="s" start="1">Mama, papa, and a banana.</speech>')
    jaw, end = played.morph("jawOpen"), round((played.at["b:s:end"] + 0.3) * FPS)
    assert max(jaw[: FPS - 2].max(), jaw[end:].max()) < 0.01
    assert np.ptp(jaw[FPS + 5 : 2 * FPS]) > 0.1


def test_an_interrupted_gesture_comes_down_without_a_jump():
    played = filmed('<gesture lexeme="WAVE" start="0" end="9"/>', '<bml><bmla:interrupt target="b" start="1.5"/></bml>')
    hand = np.array([played.joint("RightHand", frame / FPS) for frame in range(FPS, 3 * FPS + 1, 1)])
    assert hand[-1] == approx(played.joint("RightHand", 0), abs=0.05)
    assert np.linalg.norm(np.diff(hand, axis=0), axis=1).max() < 0.12


@pytest.mark.parametrize(
    ("element", "kind", "remedy"),
    [
        ('<gaze target="vistor"/>', "NO_SUCH_TARGET", "did you mean 'visitor'"),
        ('<pointing target="unicorn"/>', "NO_SUCH_TARGET", "[stage.targets]"),
        ('<locomotion target="1e9 0"/>', "NO_SUCH_TARGET", "within 100 m"),
        ('<gaze target="nan 0 0"/>', "NO_SUCH_TARGET", "not one point"),
        ('<locomotion target="home" manner="CRAWL"/>', "CANNOT_CREATE_BEHAVIOR", "WALK"),
        ('<gesture lexeme="WAEV"/>', "CANNOT_CREATE_BEHAVIOR", "did you mean 'WAVE'"),
        ('<head lexeme="SPIN"/>', "CANNOT_CREATE_BEHAVIOR", "NOD"),
        ('<faceFacs au="99"/>', "CANNOT_CREATE_BEHAVIOR", "1, 2, 4"),
        ('<faceLexeme lexeme="WIGGLE_EARS"/>', "CANNOT_CREATE_BEHAVIOR", "WIGGLE_EARS"),
        ('<posture><stance type="LYING"/></posture>', "CANNOT_CREATE_BEHAVIOR", "LYING"),
    ],
)
def test_what_it_cannot_do_is_named(element, kind, remedy):
    (warning,) = StagePlayback(element).warnings
    assert warning.warning == kind
    assert remedy in warning.detail


def test_other_realizers_words_all_lead_to_something_that_exists():
    assert vocabulary.GESTURE_WORDS.keys() <= build_catalogue({}).keys()
    assert vocabulary.POSTURE_WORDS.keys() <= POSTURES.keys()
    assert vocabulary.HEAD_WORDS.keys() <= HEAD_MOVES.keys()
    assert {unit for units in vocabulary.FACES.values() for unit in units} <= ACTION_UNITS.keys()
