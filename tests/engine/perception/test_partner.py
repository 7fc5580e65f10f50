"""Who gets the character's attention, in rooms with more than one person."""

import random
from dataclasses import replace

import pytest
from engine_harness import EngineHarness
from fake_people import AT_THE_WAIST, PerceptionHarness, person, sway
from recording_helpers import lines_of, of_type, record_inputs, trace_of
from support import ROOT, realact

from realact.engine.scenarios.rps.outputs import Round
from realact.messages.outputs import Display
from realact.messages.sensing import PASSER_CUES, Cue, Face, Followed, Frame, Hand, Unseen
from realact.messages.world import World
from realact.recording.entries import Snapshot
from realact.recording.reader import Recording
from realact.site.loading import SiteConfig, load_site

RATE = 15


def waver(t, x=0.0, z=2.0, **rest):
    return person(x, z, right=(0.25 + sway(t, 2, 0.12), 0.2, 0.1), **rest)


def player(x=0.0, z=1.8, **rest):
    return person(x, z, right=AT_THE_WAIST, right_hand=Hand("paper", 0.9), **rest)


def sideways(body):
    x, y, z = body.joints["head"]
    shoulders = {"left_shoulder": (x, y - 0.25, z - 0.18), "right_shoulder": (x, y - 0.25, z + 0.18)}
    return replace(body, joints=body.joints | shoulders)


def film(play, seconds, seen):
    """`seen` is a list of bodies, or a function from the seconds so far to one."""
    for frame in range(round(seconds * RATE)):
        play.step(Frame("kinect", play.now, tuple(seen(frame / RATE) if callable(seen) else seen)))
        play.wait(1 / RATE)
    return play


def comings(play):
    return [cue.cue for cue in play.outputs(Cue) if cue.cue in ("arrive", "leave", "handover")]


def rounds(play, since=0.0):
    return [each.round for each in play.outputs(Round, since) if each.visitor]


def goodbyes(play):
    return sum(each.prompt == "goodbye" for each in play.outputs(Display))


@pytest.mark.parametrize(("case", "arrivals", "played"), [("poster", 2, 4), ("ids-swap", 1, 5)])
def test_the_player_in_a_file_gets_their_game(case, arrivals, played):
    trace = realact("simulate", "--sensor", ROOT / f"tests/fixtures/{case}.csv", "--trace", "-").stdout
    assert [line["round"] for line in of_type(trace, "round") if line["visitor"]] == [*range(1, played + 1)]
    assert sum(line["cue"] == "arrive" for line in of_type(trace, "cue")) == arrivals


def test_a_poster_gives_way_to_a_wave_and_is_not_greeted_again():
    poster = person(0.3, 1.2)
    play = film(EngineHarness(), 35, [poster])
    film(play, 2, lambda t: [poster, waver(t, -0.6, 2.3, track=2)])
    assert "wave" in play.sources(35)
    assert goodbyes(play) == 0
    film(play, 15, [poster, player(-0.6, 2.3, track=2)])
    assert rounds(play) == [1, 2]
    film(play, 10, [poster])
    assert (comings(play), goodbyes(play), play.phases[-1]) == (["arrive", "leave"] * 2, 1, "attract")


@pytest.mark.parametrize("after", [0.5, 4, 12, 40])
def test_a_child_who_waves_beside_an_idle_parent_gets_a_whole_game_and_stays_the_partner(after):
    def parent(t):
        return person(0.4 + sway(t, 0.1, 0.1), 1.5)

    child = {"x": -0.4, "z": 2.2, "track": 2, "size": 0.65}
    play = film(EngineHarness(), after, lambda t: [parent(t), person(**child)])
    film(play, 2, lambda t: [parent(t), waver(t, **child)])
    film(play, 45, lambda t: [parent(t), player(**child)])
    film(play, 20, lambda t: [parent(t), person(**child)])
    assert (rounds(play), comings(play)) == ([1, 2, 3, 4, 5], ["arrive", "handover"])
    assert "wave" in play.sources(after)


def test_nobody_takes_a_game_from_its_player_but_the_next_who_waves_gets_their_own():
    play = film(EngineHarness(), 4, [player(z=2.4)])
    film(play, 32, lambda t: [player(z=2.4), waver(t, 0.7, 1.0, track=2)])
    assert (rounds(play), comings(play)) == ([1, 2, 3, 4, 5], ["arrive"])
    film(play, 8, lambda t: [person(z=2.4), waver(t, 0.7, 1.0, track=2)])
    film(play, 12, [person(z=2.4), player(0.7, 1.0, track=2)])
    assert (rounds(play, 36), comings(play)) == ([1, 2], ["arrive", "handover"])


def test_a_second_player_who_takes_the_first_ones_place_and_waves_gets_a_game():
    play = film(EngineHarness(), 42, [player()])
    film(play, 2, lambda t: [person(t / 2, 1.8), person(-1 + t / 2, 1.8, track=2)])
    film(play, 2, lambda t: [person(1, 1.8), waver(t, 0, 1.8, track=2)])
    film(play, 15, [person(1, 1.8), player(track=2)])
    assert (rounds(play, 42), goodbyes(play)) == ([1, 2], 0)


@pytest.mark.parametrize("at", [6.6, 9, 12])
@pytest.mark.parametrize("seen_coming", [False, True])
@pytest.mark.parametrize(("crosser", "returns_as"), [(2, 1), (2, 3), (1, 3), (1, 2)])
def test_the_game_goes_on_when_somebody_crosses_in_front(at, seen_coming, crosser, returns_as):
    """While the player is hidden, the tracker may give the crosser their id, and them another."""

    def room(t):
        x = 1.2 * (t - 1.3)
        if x < -0.36:
            return [player(), *[person(x, 1.2, track=2)] * seen_coming]
        return [person(x, 1.2, track=crosser), *[player(track=returns_as)] * (x > 0.36)]

    play = film(film(EngineHarness(), at - 1, [player()]), 3, room)
    film(play, 12, [player(track=returns_as)])
    assert comings(play) == ["arrive"]
    assert rounds(play) in ([1, 2], [1, 2, 3])
    assert {each.person for each in play.outputs(Followed)} == {1}


def test_people_side_by_side_keep_their_identities_when_their_ids_swap():
    scene = PerceptionHarness().film(1, kinect=[person(0), person(0.45, track=2)])
    scene.film(1, kinect=[person(0, track=2), person(0.45)])
    assert (scene.names, scene.perceiver.partner_tracks) == (["arrive"], (("kinect", 2),))


@pytest.mark.parametrize("seed", range(5))
def test_a_jittery_sensor_that_drops_bodies_does_not_mix_up_two_friends(seed):
    dice = random.Random(seed)

    def friends(t):
        return [person(x, dice.gauss(1.8, 0.15), track=k) for k, x in ((1, 0), (2, 0.5)) if dice.random() > 0.05]

    scene = PerceptionHarness().film(1, rate=10, kinect=person(z=1.8))
    scene.held = True
    assert scene.film(20, rate=10, kinect=friends).perceiver.partner_tracks == (("kinect", 1),)


def test_neither_a_passer_by_nor_somebody_turned_away_takes_over():
    scene = PerceptionHarness().film(1, kinect=lambda t: person(z=3.2 - t))
    scene.film(4, kinect=lambda t: [person(z=2.2), person(t - 2, 1.0, track=2)])
    scene.film(2.5, kinect=[person(z=2.2), sideways(person(0, 1.3, track=3))])
    assert [name for name in scene.names if name not in PASSER_CUES] == ["arrive"]
    assert scene.film(3, kinect=[person(z=2.2), person(0, 1.3, track=3)]).names[-1] == "handover"


@pytest.mark.parametrize("scenario", ["encounter", "rps"])
def test_three_who_come_together_each_get_a_glance_one_greeting_and_one_goodbye(scenario):
    three = [person(0, 1.8), person(-0.8, 2.0, track=2), person(0.8, 2.0, track=3)]
    play = film(EngineHarness(scenario=scenario), 14, three)
    glances = [t for t, each in play.log if getattr(each, "xml", None) and each.source == "gaze.bystander"]
    targets = [[each for t, each in play.log if isinstance(each, World) and t <= at][-1].targets for at in glances]
    assert [each["bystander"][0] for each in targets] == [-0.9, 0.9]
    film(film(play, 6, three[1:]), 6, three[2:])
    assert (comings(play), goodbyes(play)) == (["arrive", "handover", "handover"], 0)
    assert play.phases.count("greet") == 1
    assert goodbyes(film(play, 3, [])) == 1


def test_of_a_crowd_the_nearest_are_followed():
    crowd = [person(k % 8 - 3.5, 4 + k // 8 * 0.7, track=k) for k in range(40)]
    scene = (
        PerceptionHarness().film(0.5, rate=10, kinect=crowd).film(3, rate=10, kinect=[*crowd, person(z=1.5, track=99)])
    )
    assert scene.perceiver.partner_tracks == (("kinect", 99),)


@pytest.mark.parametrize("scenario", ["encounter", "rps"])
def test_in_an_announced_visit_the_participant_who_walks_up_is_followed_and_not_the_experimenter(scenario):
    def experimenter(t):
        return person(0.8 + sway(t, 0.2, 0.1), 2.26, face=Face(0.0))

    play = EngineHarness(scenario=scenario)
    play.cue("arrive")
    film(play, 3, lambda t: [experimenter(t)])
    film(play, 8, lambda t: [experimenter(t), person(0, max(1.2, 3.5 - t), track=2, face=Face(0.9))])
    assert [each.person for each in play.outputs(Followed) if each.face] == [1, 2]
    assert [cue.cue for cue in play.outputs(Cue) if cue.cue not in PASSER_CUES] == ["arrive", "smile"]
    assert play.outputs(World)[-1].partner.position[2] == pytest.approx(1.2, abs=0.05)


def test_observers_learn_within_a_second_that_a_part_is_no_longer_observed():
    play = EngineHarness(scenario="encounter")
    play.cue("arrive")
    film(film(play, 2, [person(face=Face(0.9))]), 2, [person(face=Unseen.ABSENT)]).wait(10)
    changes = [(round(t), each) for t, each in play.log if isinstance(each, Followed)]
    assert changes[-4:] == [(0, Followed(1, True, True)), (3, Followed(1, True)), (5, Followed(1)), (6, Followed())]


def test_ignored_people_and_faces_are_in_no_recording_or_trace_and_it_still_replays_exactly(tmp_path):
    table = {"perception": {"masks": [{"x": [1, 3]}], "reach": 4, "face": False}}
    site = replace(load_site(), config=SiteConfig.from_table(table, "test"))
    bodies = person(1.23456, track=7), player(face=Face(0.98765)), person(0, 5.4321, track=8)
    frames = [Frame("kinect", n / 10, bodies) for n in range(1, 700)]
    trace = lines_of(record_inputs(tmp_path / "a.mcap", site, frames))
    entries = list(Recording(tmp_path / "a.mcap").entries())
    assert sum(isinstance(each, Snapshot) for each in entries) == 2
    stored = trace + "".join(each.message().decode() for each in entries)
    assert [secret for secret in ("1.23456", "5.4321", "0.98765") if secret in stored] == []
    assert trace_of(tmp_path / "a.mcap") == trace
    assert len(of_type(trace, "round")) == 5
