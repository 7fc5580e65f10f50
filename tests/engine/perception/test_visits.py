import math
from dataclasses import replace

import pytest
from fake_people import PerceptionHarness, dot, person
from hypothesis import given, settings
from hypothesis import strategies as st

from realact.base.errors import InputError
from realact.base.serialization import from_json, to_json
from realact.engine.perception.perceiver import Perceiver, PerceptionState
from realact.engine.perception.settings import PerceptionSettings
from realact.engine.scenarios.focus import FOCUSES
from realact.messages.sensing import JOINTS, THROWS, Body, Cue, Face, Frame, Hand, Place, Unseen


def test_a_visit_is_one_arrive_and_one_leave_despite_absences_and_new_track_ids():
    scene = PerceptionHarness().film(1, kinect=person()).film(1.5, kinect=[]).film(1, kinect=person(0.4, track=7))
    assert scene.perceiver.partner_tracks == (("kinect", 7),)
    scene.film(0.2, kinect=[person(0.4, track=7), person(0.45, track=8)]).film(3, kinect=person(0.45, track=8))
    assert scene.names == ["arrive"]
    scene.film(3, kinect=[])
    assert (scene.names, scene.partner) == (["arrive", "leave"], None)


def test_a_flicker_is_nobody():
    assert PerceptionHarness().film(5, kinect=lambda t: [person()] if t % 1 < 0.09 else []).names == []


def test_a_sensor_that_falls_silent_ends_the_visit():
    scene = PerceptionHarness().film(1, kinect=[person(), person(2, track=2)])
    scene.wait(10)
    assert scene.names == ["arrive", "leave"]
    assert scene.cues[1].time == pytest.approx(3, abs=0.05)
    assert (scene.perceiver.others, scene.perceiver.next_due()) == ((), math.inf)


def test_a_bystander_is_listed_and_waits_their_turn():
    smiler = person(0.7, 1.8, track=2, face=Face(0.9))
    scene = (
        PerceptionHarness()
        .film(12, kinect=person(z=1.2))
        .film(8, kinect=[smiler, person(z=1.2)])
        .film(1.5, kinect=smiler)
    )
    assert scene.names == ["arrive"]
    assert (scene.partner.position, scene.perceiver.others) == (person(z=1.2).position, (smiler.position,))
    scene.film(1, kinect=smiler)
    assert scene.names == ["arrive", "leave", "arrive", "smile"]
    assert scene.perceiver.others == ()


def test_somebody_across_the_room_gives_way_but_not_while_they_are_held():
    both = [person(z=6), person(z=1.5, track=2)]
    scene = PerceptionHarness().film(12, kinect=both[0])
    scene.held = True
    assert scene.film(8, kinect=both).names == ["arrive"]
    scene.held = False
    assert scene.film(2, kinect=both).names == ["arrive", "leave", "arrive"]
    assert scene.perceiver.partner_tracks == (("kinect", 2),)


def test_masks_and_reach_hide_people():
    scene = PerceptionHarness(masks=[{"x": [2, 1], "z": [0, 5]}]).film(1, kinect=[person(1.5), person(z=9, track=3)])
    assert scene.names == []
    assert scene.film(1, kinect=[person(1.5), person(0.5, track=2)]).names == ["arrive"]
    assert scene.perceiver.others == ()


@pytest.mark.parametrize(("table", "said"), [({"masks": [{}]}, "whole room"), ({"too_close": 3}, "less than too_far")])
def test_settings_that_make_no_sense_are_refused(table, said):
    with pytest.raises(InputError, match=said):
        PerceptionSettings.from_table(table, "site.toml")


def test_sensors_are_fused_into_one_person_and_the_steady_one_places_them():
    def webcam(t):
        return person(0.1, 2.5 + 0.15 * math.sin(40 * t), track=5, face=Face(0.9))

    scene = PerceptionHarness().film(5, overhead=dot(track=9), webcam=webcam, kinect=person(size=0.7))
    assert scene.names == ["arrive", "smile"]
    assert scene.perceiver.others == ()
    assert dict(scene.perceiver.partner_tracks) == {"overhead": 9, "webcam": 5, "kinect": 1}
    assert scene.partner.position == pytest.approx((0, 0.7 * 1.65, 2), abs=0.05)
    assert scene.film(5, overhead=dot(track=9), webcam=[]).names == ["arrive", "smile"]


def test_two_people_in_two_sensors_are_paired_by_place():
    scene = PerceptionHarness().film(1, kinect=[person(0), person(0.5, track=2)])
    scene.film(1, kinect=[person(0), person(0.5, track=2)], overhead=[dot(0.45, track=1), dot(0.1, track=2)])
    assert scene.perceiver.partner_tracks == (("kinect", 1), ("overhead", 2))
    assert len(scene.perceiver.others) == 1


def test_tracks_that_were_wrongly_joined_part_again():
    scene = PerceptionHarness().film(3, kinect=person(), overhead=lambda t: dot(t))
    assert scene.perceiver.partner_tracks == (("kinect", 1),)
    assert (scene.names, len(scene.perceiver.others)) == (["arrive", "passer_by"], 1)


def test_an_announced_visitor_stays_until_leave_and_borrows_a_tracked_body():
    scene = PerceptionHarness()
    scene.give(Cue("arrive", 0))
    scene.film(1, kinect=person(1.0))
    assert scene.partner.position == person(1.0).position
    scene.film(3, kinect=[]).wait(1000)
    scene.give(Place((0, 1.6, 0.3), scene.now))
    scene.give(Cue("leave", scene.now))
    scene.give(Cue("leave", scene.now))
    assert scene.names == ["arrive", "too_close", "leave"]


def test_an_implied_visitor_goes_a_minute_after_their_last_sign():
    scene = PerceptionHarness()
    scene.give(Cue("wave", 0))
    scene.wait(50)
    scene.give(Cue("throw", scene.now, "rock"))
    scene.wait(100)
    assert [(cue.cue, cue.time) for cue in scene.cues] == [("arrive", 0), ("wave", 0), ("throw", 50), ("leave", 110)]


def test_an_implied_visitor_becomes_the_person_whom_a_sensor_finds():
    scene = PerceptionHarness()
    scene.give(Cue("smile", 0))
    assert scene.partner.smiling
    assert scene.film(3, kinect=person()).partner.smiling is False
    assert scene.film(3, kinect=[]).names == ["arrive", "smile", "leave"]


def test_noises_and_a_sites_own_cues_pass_without_bringing_anybody():
    scene = PerceptionHarness()
    scene.give(Cue("startle", 0))
    scene.give(Cue("doorbell", 0))
    assert (scene.names, scene.partner) == (["startle", "doorbell"], None)


def test_a_dismissed_person_is_greeted_again_only_after_a_pause():
    scene = PerceptionHarness().film(1, kinect=person())
    scene.give(Cue("leave", scene.now))
    assert scene.film(4, kinect=person()).names == ["arrive", "leave"]
    assert scene.film(2, kinect=person()).names == ["arrive", "leave", "arrive"]


def test_the_partner_stays_the_same_object_until_they_move():
    scene = PerceptionHarness().film(1, kinect=person())
    partner = scene.partner
    assert scene.film(2, kinect=lambda t: person(0.01 * math.sin(50 * t))).partner is partner
    assert scene.film(1, kinect=person(0.3)).partner.position[0] == pytest.approx(0.3, abs=0.04)


def test_memory_is_bounded_under_a_flood_of_sensors_and_tracks():
    scene, sizes = PerceptionHarness(focus="everything"), []
    for n in range(600):
        crowd = [person(k % 5 - 2.0, 1 + k % 3, track=n * k, right=(0, 0.2, 0.2)) for k in range(50)]
        scene.film(0.01, rate=100, **{f"sensor{n}": crowd})
        sizes.append(len(to_json(PerceptionState, scene.state)))
    assert max(sizes[300:]) < 1.2 * max(sizes[:300]) < 150_000


coordinates = st.one_of(st.floats(-3, 3), st.sampled_from([0.0, 1.5, 1e30]))
points = st.tuples(coordinates, coordinates, coordinates)
hands = st.builds(Hand, st.sampled_from([*THROWS, None]), st.floats(0, 1), st.none() | points)
unseen = st.sampled_from(Unseen)
bodies = st.builds(
    Body,
    st.integers(0, 2),
    st.none() | points,
    unseen | st.dictionaries(st.sampled_from(JOINTS[4:12]), points),
    unseen | hands,
    unseen | hands,
    unseen | st.builds(Face, st.floats(0, 1)),
)
raised = st.builds(person, right=points, left=points, right_hand=hands)
messages = st.one_of(
    st.builds(Frame, st.sampled_from("ab"), st.just(0), st.lists(bodies | raised, max_size=3).map(tuple)),
    st.builds(Frame, st.just("a"), st.just(0), st.tuples(raised)),
    st.builds(Cue, st.sampled_from(["arrive", "leave", "wave", "smile"]), st.just(0)),
    st.builds(Place, points, st.just(0)),
)
steps = st.tuples(st.sampled_from([0, 0.07, 0.07, 0.2, 3]), messages, st.sampled_from(["throw", "everything", "room"]))


@settings(max_examples=60)
@given(st.lists(steps, min_size=10, max_size=40))
def test_whatever_arrives_visits_alternate_and_a_restored_state_behaves_alike(script):
    scene = PerceptionHarness()
    for pause, message, scene.focus in script:
        scene.wait(pause)
        twin, before = (
            Perceiver(scene.settings, from_json(PerceptionState, to_json(PerceptionState, scene.state))),
            len(scene.cues),
        )
        message = replace(message, time=scene.now)
        scene.give(message)
        assert twin.perceive(scene.now, message, FOCUSES[scene.focus]) == scene.cues[before:]
        assert (twin.partner, twin.next_due()) == (scene.partner, scene.perceiver.next_due())
    comings = [name for name in scene.names if name in ("arrive", "leave")]
    assert comings == (["arrive", "leave"] * len(comings))[: len(comings)]
    assert (scene.partner is not None) == (len(comings) % 2 == 1)
