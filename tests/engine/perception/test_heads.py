"""Head direction, nods and shakes, passers-by, and the character's attention to a group."""

import math
from dataclasses import replace

import pytest
from engine_harness import EngineHarness
from fake_people import PerceptionHarness, dot, person, sway

from realact.messages.sensing import ANSWER_CUES, Body, Frame, HeadDirection, Sensing
from realact.messages.world import World
from realact.sensors.network import schema
from realact.sensors.network.translation import to_body, to_message
from realact.sensors.placement import Placement


def head(yaw=0.0, pitch=0.0, x=0.0, z=2.0, *, rough=False, **parts):
    return person(x, z, head_direction=HeadDirection(yaw, pitch, rough=rough), **parts)


def answers(seen, seconds=2, focus="everything", rate=10, **settings):
    scene = PerceptionHarness(focus, **settings).film(1, camera=seen(0)).film(seconds, rate, camera=seen)
    return [name for name in scene.names if name in ANSWER_CUES]


@pytest.mark.parametrize("rate", [10, 30])
@pytest.mark.parametrize(("hertz", "degrees"), [(1.3, 10), (2, 4), (3, 8)])
def test_nodding_or_shaking_is_one_answer_however_long_it_goes_on(hertz, degrees, rate):
    assert answers(lambda t: head(pitch=sway(t, hertz, degrees)), 4, rate=rate) == ["nod"]
    assert answers(lambda t: head(yaw=sway(t, hertz, degrees)), 4, rate=rate) == ["shake"]


def test_one_clear_dip_is_a_nod_and_one_turn_and_back_is_a_glance():
    assert answers(lambda t: head(pitch=-sway(min(t, 0.6), 1 / 1.2, 15))) == ["nod"]
    assert answers(lambda t: head(yaw=sway(min(t, 0.6), 1 / 1.2, 30))) == []


NO_ANSWER = {
    "looking around": lambda t: head(yaw=sway(t, 0.4, 40)),
    "looking down for a while": lambda t: head(pitch=-25 * (0.3 < t < 1.6)),
    "rolling the head": lambda t: head(sway(t, 2, 8), sway(t + 0.125, 2, 8)),
    "nodding to a neighbour": lambda t: head(70, sway(t, 2, 8)),
    "a rough direction": lambda t: head(sway(t, 2, 15), rough=True),
}


@pytest.mark.parametrize("seen", NO_ANSWER.values(), ids=NO_ANSWER)
def test_other_movements_are_no_answer(seen):
    assert answers(seen, 4) == []


def test_nods_count_only_when_asked_for_and_with_faces_on():
    def nodding(t):
        return head(pitch=sway(t, 2, 8))

    assert answers(nodding, focus="standing") == answers(nodding, face=False) == []
    assert Sensing().including(["shake", "wave"]) == Sensing(face=10, nods=True)


def test_a_companion_may_answer_and_somebody_far_off_or_walking_by_may_not():
    def beside_partner(x, z):
        return answers(lambda t: [head(z=1.5), head(pitch=sway(t, 2, 8), x=x(t), z=z, track=2)])

    assert beside_partner(lambda t: 0.8, 2.0) == ["nod"]
    assert beside_partner(lambda t: 0.8, 6.0) == beside_partner(lambda t: 1.2 * t + 0.8, 2.0) == []


def test_it_reports_whether_the_partner_faces_the_screen_while_a_sensor_can_tell():
    scene = PerceptionHarness()
    seen = head(), head(50), head(pitch=-40), head(10), person()
    assert [scene.film(1.5, camera=each).perceiver.followed.facing for each in seen] == [True, False, False, True, None]


def test_a_camera_beside_the_screen_gives_directions_from_the_screen():
    to_stage = Placement(offset=2.0, height=1.6).to_stage(0)
    assert to_stage.direction(HeadDirection(-45, 0), (0, 1.6, 2)) == HeadDirection(0, 0)
    assert Placement(height=3.6).to_stage(0).direction(HeadDirection(0, -45), (0, 1.6, 2)).pitch == pytest.approx(
        -3, abs=1
    )


def test_head_direction_crosses_the_network_unless_faces_are_off():
    body = Body(1, (0.0, 1.6, 2.0), head_direction=HeadDirection(12.0, -5.0, 3.0))
    (part,) = schema.from_json(schema.to_json(to_message(Frame("camera", 0, (body,)), 0, None))).bodies
    to_stage = Placement().to_stage(0)
    assert (to_body(part, to_stage, True), to_body(part, to_stage, False)) == (body, replace(body, head_direction=None))


WAYS = {
    "crosses the room": (lambda t: head(85, x=1.2 * t - 2), ["passer_by", "passed"]),
    "crosses, seen from overhead": (lambda t: dot(1.2 * t - 2), ["passer_by", "passed"]),
    "strolls": (lambda t: dot(0.5 * t - 1), ["passer_by", "passed"]),
    "walks away": (lambda t: head(180, z=1 + t), ["passer_by", "passed"]),
    "looks in passing": (lambda t: head(85 * (t < 1), x=1.2 * t - 2), ["passer_by", "interested", "passed"]),
    "slows": (lambda t: head(85, x=min(1.3 * t - 2, 0.4 * t - 0.5)), ["passer_by", "interested", "passed"]),
    "pauses with their back turned": (lambda t: head(180), ["passer_by", "passed"]),
    "stops and turns": (
        lambda t: head(85 * (t < 1.5), x=min(1.2 * t - 2, 0)),
        ["passer_by", "interested", "arrive", "leave"],
    ),
    "comes up": (lambda t: head(z=5.5 - t), ["passer_by", "interested", "arrive", "leave"]),
    "is there already": (lambda t: head(), ["arrive", "leave"]),
}


@pytest.mark.parametrize("rate", [5, 30])
@pytest.mark.parametrize(("way", "cues"), WAYS.values(), ids=WAYS)
def test_a_visit_begins_only_for_somebody_who_stops_or_comes_up(way, cues, rate):
    assert PerceptionHarness("room").film(3.5, rate, camera=way).film(3, rate, camera=[]).names == cues


def test_somebody_who_stays_is_a_visitor_even_if_the_sensor_misjudges_their_direction():
    assert "arrive" in PerceptionHarness().film(5, camera=head(90)).names


def looks(seconds, seen, **settings):
    """Return the source of each block, with the side on which the target `bystander` then lay."""
    play, found, side = EngineHarness(scenario="encounter", **settings), [], 0
    for frame in range(seconds * 10):
        play.step(Frame("camera", play.now, tuple(seen(frame / 10))))
        play.wait(0.1)
    for _, each in play.log:
        if isinstance(each, World):
            side = math.copysign(1, each.targets["bystander"][0])
        elif getattr(each, "xml", None):
            found.append((each.source, side))
    return found


def test_a_passer_by_gets_a_glance_and_a_beckon_only_if_they_look():
    ignoring = looks(3, lambda t: [head(85, x=2 - 1.2 * t)])
    assert ("gaze.passer_by", 1) in ignoring and "attract" not in dict(ignoring)
    assert {"gaze.interested", "attract"} <= set(dict(looks(3, lambda t: [head(85 * (t < 1), x=2 - 1.2 * t)])))


def test_a_group_shares_the_gaze_and_the_partner_keeps_most_of_it():
    def group(t):
        friends = [head(x=x + sway(t, 0.1, 0.15), track=track) for track, x in ((2, -0.8), (3, 0.8))]
        return [head(z=1.4), *friends, head(180, x=1.6 + sway(t, 0.1, 0.15), track=4)]

    sides = [side for source, side in looks(45, group) if source == "gaze.companion"]
    assert 4 <= len(sides) <= 9
    assert sides[::2] == [sides[0]] * len(sides[::2]) and set(sides[1::2]) == {-sides[0]}
