import math
from collections import Counter
from itertools import groupby, pairwise

import hypothesis
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from motion_checks import Motion
from story_harness import play, reading, site
from support import ROOT

from realact.bml import document as bml
from realact.bml.sent import SentBlock
from realact.engine.scenarios.story.floor import CLEARANCE, around, way
from realact.engine.scenarios.story.outputs import VOICE_OVER, Overrun, Position, Said, Sensed, Thrown, View
from realact.messages.inputs import Feedback
from realact.messages.outputs import Emotion, Phase
from realact.messages.reflex import Reflex
from realact.messages.style import GESTURE_SYNCS
from realact.motion.catalogue import build_catalogue
from realact.motion.performer import Performer
from realact.realizers.stage.story import StoryRealizer
from realact.runtime.ports import Step

BACK_TO_BACK = "Cast:\nAnn: woman, LLLLH, at 0 0\nBen: man, HHHHL, at -1.2 0\nScene 1\n"


def warnings_of(performance):
    return [each for _, each in performance.of(Feedback) if each.warning]


@pytest.fixture(scope="module")
def startles():
    return play((ROOT / "scenarios" / "startles.story").read_text(), poses_a_second=4)


@pytest.fixture(scope="module")
def strangers():
    return play((ROOT / "scenarios" / "strangers.story").read_text(), poses_a_second=4)


def test_the_examples_play_as_they_are_written(startles, strangers):
    for each in startles, strangers:
        assert warnings_of(each) == each.of(Overrun) == []
        assert each.of(Phase)[-1] == (each.ended, Phase("end"))
        assert each.closest_approach() > 0.5


@pytest.mark.parametrize("name", ["startles", "strangers"])
def test_the_examples_are_understood(name):
    assert reading((ROOT / "scenarios" / f"{name}.story").read_text()).not_understood == []


def test_one_tap_startles_three_in_turn(startles):
    (first, priya), (second, otto), (third, mei) = startles.of(Reflex)[:3]
    assert [(each.actor, each.stimulus) for each in (priya, otto, mei)] == [
        ("Priya", "touch"),
        ("Otto", "noise"),
        ("Mei", "noise"),
    ]
    assert first < second < third
    assert {each.reaction for _, each in startles.of(Reflex)} == {"intercept", "avoid", "protect"}


def test_the_bodies_stand_where_the_engine_has_them(startles):
    checked = 0
    for t, position in startles.of(Position):
        _, moment = min(startles.poses, key=lambda each: abs(each[0] - t))
        if (hips := startles.joints(moment, "Hips").get(position.actor)) is not None:
            assert math.dist(hips[[0, 2]], (position.x, position.z)) < 0.2
            checked += 1
    assert checked > 15


def test_hands_meet_in_a_handshake(strangers):
    t = next(t for t, each in strangers.of(Sensed) if each.sense == "touch")
    _, moment = min(strangers.poses, key=lambda each: abs(each[0] - t - 0.3))
    assert math.dist(*strangers.joints(moment, "RightHandMiddle1").values()) < 0.12


def test_those_who_talk_face_each_other_and_listeners_look_at_the_speaker():
    cast = "Cast:\nAnn: at -1.5 0\nBen: at 0 0\nCy: at 1.5 0\nScene 1\n"
    played = play(cast + "Ben: Cy, I have a great deal to tell you today.\nAnn: Ben, so have I, as it happens.")
    for t, said in played.of(Said):
        for listener in {"Ann", "Ben", "Cy"} - {said.actor}:
            assert (t, said.actor) in [(at, gaze.target) for at, gaze in played.behaviours(bml.Gaze, listener)]
    headings = [each.heading for _, each in played.of(Position, "Ben")]
    assert headings[1] > 45 > -45 > headings[2]
    assert played.of(Position, "Cy")[-1][1].heading < -45


@pytest.mark.parametrize(
    ("action", "startled_by"),
    [
        ("Ann turns to the right. Ben shouts.", "noise"),
        ("Ann turns to Ben. Ben shouts.", None),
        ("Ann turns to the right. Ben taps Ann.", "touch"),
        ("Ann turns to Ben. Ben taps Ann.", None),
        ("Ann turns to Ben. Ben throws a ball at Ann.", "ball"),
        ("Ann turns to the right. Ben throws a ball at Ann.", "touch"),
        ("A pot falls on Ann.", "ball"),
        ("A door slams.", "noise"),
    ],
)
def test_what_comes_unseen_or_flies_at_somebody_startles(action, startled_by):
    played = play(BACK_TO_BACK + action)
    assert [each.stimulus for _, each in played.of(Reflex, "Ann")] == [startled_by] * bool(startled_by)
    assert bool(played.of(Thrown)) == ("ball" in action and startled_by == "touch")
    assert warnings_of(played) == []


def test_a_ball_is_thrown_at_somebody_within_reach():
    played = play("Cast:\nAnn: avoids, at 0.7 0\nBen: at 0 0\nScene 1\nAnn turns to Ben. Ben throws a ball at Ann.")
    assert [each.stimulus for _, each in played.of(Reflex, "Ann")] == ["ball"]
    assert warnings_of(played) == []


def test_a_crowd_that_walks_is_tracked_once():
    cast = "Cast: " + ", ".join(f"P{number}" for number in range(6))
    views = Counter((t, each.actor) for t, each in play(cast + "\nEveryone turns to the left.").of(View))
    assert max(views.values()) <= 2


def test_a_shout_is_not_heard_beyond_its_radius():
    played = play("Cast:\nAnn: at -4 0\nBen: at 0 0\nCy: at 4 0\nScene 1\nAnn shouts.")
    assert [each.actor for _, each in played.of(Sensed) if each.event == "cry"] == ["Ben"]


def test_a_scene_lasts_as_long_as_it_says_or_reports_that_it_could_not():
    played = play('Scene 1 (20")\nAnn waves.\nAnn nods.\nScene 2 (1")\nAnn: This line takes far more than a second.')
    (first, _), (second, _), _ = played.of(Phase)
    assert second - first == pytest.approx(20)
    assert [(each.line, each.given) for _, each in played.of(Overrun)] == [(4, 1)]


def test_an_emotion_lasts_through_its_scene_and_shapes_the_stance():
    played = play('Cast: Ann (neutral)\nScene 1 (40")\n[Ann: sad 0.8]\nScene 2 (40")\nAnn waits.')
    valence = {round(t): each.valence for t, each in played.of(Emotion)}
    assert valence[38] < -0.35 < valence[78]
    stances = [each.style for t, each in played.behaviours(bml.Posture, "Ann") if each.style and t < 40]
    assert stances[-1].horizontal < -0.3 > stances[-1].vertical


def test_a_posture_is_held_until_the_scene_ends():
    played = play('Scene 1 (30")\nAnn leans back and folds her arms. She is furious.\nScene 2\nAnn waits.')
    poses = [(t, pose.lexeme) for t, each in played.behaviours(bml.Posture, "Ann") for pose in each.poses if t > 0]
    assert [lexeme for t, lexeme in poses if t < 31] == ["LEAN_BACK", "ARMS_CROSSED"]
    assert (31, "ARMS_DOWN") in poses


def test_entrances_and_exits():
    played = play("Ann waits. Ben enters from the left. Ben leaves. Everyone waves.\nScene 2\nBen: Me again.")
    ben = [each for _, each in played.of(Position, "Ben")]
    changes = [now.on_stage for before, now in pairwise(ben) if now.on_stage != before.on_stage]
    assert (ben[0].on_stage, changes) == (False, [True, False, True])
    assert ben[0].x < -3
    assert "WAVE" not in [each.lexeme for _, each in played.behaviours(bml.Gesture, "Ben")]


def test_walking_out_into_a_new_place_and_leaving_it_together():
    played = play("EXT. ROAD\n\nBen walks out, beaming. Ann nods. They leave together.")
    ben, ann = ([each for _, each in played.of(Position, name)] for name in ("Ben", "Ann"))
    assert [on_stage for on_stage, _ in groupby(each.on_stage for each in ben)] == [False, True, False]
    assert min(ben[-1].x, ann[-1].x) > 3


def test_the_authors_own_bml_is_performed():
    played = play('Ann waits.\n[Ann: <gesture lexeme="ROCK"/>]')
    assert "ROCK" in [each.lexeme for _, each in played.behaviours(bml.Gesture, "Ann")]


def test_the_same_story_plays_the_same():
    one, other = (play(BACK_TO_BACK + "Ben: Hello.\nA door slams.") for _ in range(2))
    assert one.of(SentBlock) == other.of(SentBlock)


def test_a_way_goes_round_people_or_there_is_none():
    corner, goal = way((-2.0, 0.0), (2.0, 0.0), [(0.0, 0.0)])
    assert abs(corner[1]) > CLEARANCE
    assert goal == (2.0, 0.0)
    assert way((0.0, 0.0), (4.0, 0.0), list(around((0.0, 0.0), 1.0, 8))) is None


NAMES = ("Ann", "Ben", "Cy", "Dot", "Everyone")
DOINGS = (
    *("walks to {}", "creeps up behind {}", "follows {}", "shakes hands with {}", "throws a ball at {}", "taps {}"),
    *("walks to the left", "runs to the right", "walks to the door", "leaves", "enters", "steps back", "paces", "sits"),
    *(
        "walks away",
        "turns away",
        "screams",
        "jumps",
        'says "Well, {}, well."',
        "points at {}",
        "stares at {}",
        "wanders",
    ),
)
CLAUSES = st.builds(
    lambda who, does, whom: f"{who} {does.format(whom)}", *map(st.sampled_from, (NAMES, DOINGS, NAMES[:-1]))
)


# Shrinking a failure would take minutes.
@settings(max_examples=15, phases=[hypothesis.Phase.generate])
@given(st.lists(st.lists(CLAUSES, min_size=1, max_size=2).map(" while ".join), min_size=2, max_size=5))
def test_any_story_ends_and_nobody_walks_through_anybody(sentences):
    played = play("Cast: Ann, Ben, Cy, Dot\nScene 1\n" + ".\n".join(sentences), poses_a_second=2)
    assert played.of(Phase)[-1][1].phase == "end"
    assert warnings_of(played) == []
    assert played.closest_approach() > 0.3


@pytest.mark.parametrize("skeleton", ["woman", "man"])
def test_the_lexicons_own_gestures_are_human(skeleton):
    for lexeme in sorted(site().catalogue.keys() - build_catalogue({}).keys()):
        performer = Performer(site().gesture_files, skeleton)
        sync = [0.5 + performer.catalogue[lexeme].sync[name] for name in GESTURE_SYNCS]
        performer.gesture(lexeme, sync)
        Motion(performer.clip(np.arange(0, sync[-1] + 0.5, 1 / 60)), skeleton).assert_human()


@pytest.mark.parametrize(
    "voice",
    [
        "BEN (V.O.)\nIt rained.",
        "BEN (O.S.) (CONT'D)\n(laughing)\nIt rained.",
        "BEN\n(voice-over)\nIt rained.",
        "Ben (offstage, sadly): It rained.",
    ],
)
def test_a_voice_is_captioned_but_stays_off_the_stage(voice):
    performance = play(f"Ann waves.\n\n{voice}\n\nAnn: Ben, is that you?")
    assert [(each.actor, each.text, each.unseen) for _, each in performance.of(Said)] == [
        ("Ben", "It rained.", True),
        ("Ann", "Ben, is that you?", False),
    ]
    assert not any(each.on_stage for _, each in performance.of(Position, "Ben"))
    t, line = next(each for each in performance.of(SentBlock, "Ben") if each[1].source == VOICE_OVER)
    stage = StoryRealizer(performance.story, site().gesture_files, 0)
    stage.observe(Step(t, (), [line]))
    assert (stage.caption(t + 0.3), stage.caption(t + 5)) == ("Ben: It rained.", "")


def test_a_voice_may_enter_later_and_thoughts_move_no_lips():
    performance = play("Ann waves.\nAnn (V.O.): Late again.\nBen (O.S.): Coming!\nAnn looks at Ben.\nBen enters.")
    coming = performance.of(Said)[-1][0]
    assert min(t for t, each in performance.of(Position, "Ben") if each.on_stage) > coming
    assert all(each.on_stage for _, each in performance.of(Position, "Ann"))
    assert {each.source for _, each in performance.of(SentBlock, "Ann") if "<speech" in each.xml} == {VOICE_OVER}
