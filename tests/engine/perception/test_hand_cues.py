from dataclasses import replace

import pytest
from fake_people import HANGING, PerceptionHarness, person, sway

from realact.engine.perception.pointing import Pointing
from realact.engine.perception.thumbs import Thumbs
from realact.messages.sensing import EVERYTHING, Hand, Sensing, Unseen


def cues(detector, seen, seconds=2.0, rate=10, sensing=EVERYTHING):
    times = [frame / rate for frame in range(round(seconds * rate))]
    return [cue.cue for t in times for cue in detector.see(t, seen(t), sensing)]


def thumb(way):
    return Hand(None, 0.9, thumb=way)


def with_fingers(body, fingers, tip=(0.0, 0.1)):
    x, y, z = palm = body.joints["right_hand"]
    return replace(body, right_hand=Hand(None, 0.9, palm, None, fingers, (x + tip[0], y + tip[1], z)))


def arm(elbow, hand, side="right", **more):
    """Both are (outward, up) from the shoulder."""
    body, sign = person(**{side: (*hand, 0.1)}, **more), 1 if side == "right" else -1
    return replace(body, joints=body.joints | {f"{side}_elbow": (sign * (0.18 + elbow[0]), 1.4 + elbow[1], 2.0)})


def test_a_held_thumb_is_one_cue_and_counts_again_after_a_pause():
    def seen(t):
        return person(right_hand=thumb("up" if t < 2 else None if t < 3 else "up" if t < 4 else "down"))

    assert cues(Thumbs(), seen, 5) == ["thumbs_up", "thumbs_up", "thumbs_down"]


@pytest.mark.parametrize(("other", "expected"), [("up", ["thumbs_up"]), (None, ["thumbs_up"]), ("down", [])])
def test_two_hands_that_are_read_by_turns_give_one_answer_or_none(other, expected):
    def seen(t):
        return person(right_hand=thumb("up")) if round(t * 15) % 2 else person(left_hand=thumb(other))

    assert cues(Thumbs(), seen, rate=15) == expected


def test_a_passing_thumb_or_one_that_nobody_asked_for_is_no_cue():
    assert cues(Thumbs(), lambda t: person(right_hand=thumb("up" if t % 0.5 < 0.05 else None))) == []
    assert cues(Thumbs(), lambda t: person(right_hand=thumb("up")), sensing=Sensing()) == []


POINTS = {
    "straight": ((0.28, 0.0), (0.58, 0.03), True),
    "straight and a little down": ((0.26, -0.1), (0.53, -0.2), True),
    "bent at the waist": ((0.04, -0.28), (0.32, -0.24), True),
    "bent at the chest": ((0.14, -0.24), (0.38, -0.11), True),
    "across the chest": ((-0.17, -0.16), (-0.46, -0.08), False),
}
NOT_POINTS = {
    "hand on the hip": arm((0.2, -0.2), (0.02, -0.42)),
    "arms folded": arm((0.0, -0.28), (-0.3, -0.25)),
    "hand up": arm((0.25, -0.1), (0.3, 0.2)),
    "shrug": arm((0.04, -0.28), (0.32, -0.24), left=(0.3, -0.2, 0.1)),
    "both arms out": arm((0.28, 0.0), (0.58, 0.0), left=(0.58, 0.0, 0.0)),
    "reaching for the screen": person(right=(0.05, 0.0, 0.6)),
    "a finger at the lips": with_fingers(person(right=(-0.05, 0.15, 0.15)), "index", (-0.1, 0.0)),
}


@pytest.mark.parametrize("kind", POINTS)
@pytest.mark.parametrize(("side", "other"), [("left", "right"), ("right", "left")])
def test_pointing_is_one_cue_to_the_persons_own_side(kind, side, other):
    elbow, hand, outward = POINTS[kind]
    assert cues(Pointing(), lambda t: arm(elbow, hand, side)) == [f"point_{side if outward else other}"]


def test_a_finger_alone_points_even_if_it_is_read_in_every_other_frame():
    body = with_fingers(person(right=(0.05, -0.05, 0.2)), "index", (0.11, 0.02))
    unread = replace(body, right_hand=Unseen.NOT_EXAMINED)
    assert cues(Pointing(), lambda t: body if round(t * 20) % 2 else unread, rate=20) == ["point_right"]


@pytest.mark.parametrize("kind", NOT_POINTS)
def test_other_postures_do_not_point(kind):
    assert cues(Pointing(), lambda t: NOT_POINTS[kind]) == []


def test_an_arm_that_keeps_moving_does_not_point():
    assert cues(Pointing(), lambda t: arm((0.28, 0.0), (0.55, sway(t, 1, 0.2)))) == []


def waves(seen, rate=30):
    return PerceptionHarness().film(2, eye=person()).film(2, rate, eye=seen).names.count("wave")


@pytest.mark.parametrize("rate", [15, 30])
@pytest.mark.parametrize(("fingers", "count"), [("palm", 1), ("open", 0), ("index", 0), ("closed", 0)])
def test_only_an_open_palm_waves_by_a_small_rock(fingers, count, rate):
    body = person(right=(0.02, 0.0, 0.2))
    assert waves(lambda t: with_fingers(body, fingers, (sway(t, 3, 0.02), 0.1)), rate) == count


@pytest.mark.parametrize(("fingers", "stirs"), [("closed", 0.015), ("palm", 0.0)])
def test_scissors_or_a_still_palm_beside_the_head_are_no_wave(fingers, stirs):
    def seen(t):
        hand = with_fingers(person(right=(0.24 + sway(t, 1.5, stirs), 0.13, 0.15)), fingers).right_hand
        return person(right=(0.24 + sway(t, 1.5, 0.015), 0.13, 0.15), right_hand=hand)

    assert waves(seen) == 0


def test_a_fist_that_scrubs_from_side_to_side_is_no_wave():
    assert waves(lambda t: with_fingers(person(right=(0.0 + sway(t, 3, 0.07), 0.1, 0.15)), "closed")) == 0


@pytest.mark.parametrize("held", [(0.24, 0.13), (0.05, 0.55)], ids=["beside the head", "overhead"])
def test_both_arms_raised_and_lowered_are_no_wave(held):
    def seen(t):
        up = max(0.0, min(1.0, (t - 2) / 0.7, (5 - t) / 0.7))
        out = HANGING[0] + up * (held[0] - HANGING[0]) + 2 * up * (1 - up) * (held[1] > 0.3) + sway(t, 1.5, 0.012)
        hand = out, HANGING[1] + (held[1] - HANGING[1]) * up**0.6, 0.1
        return person(left=hand, right=hand)

    assert "wave" not in PerceptionHarness().film(6, eye=seen).names
