"""Nobody wins by foreknowledge or by waiting, and nobody loses a game or a key press to the interface."""

import re

import pytest
from engine_harness import EngineHarness
from support import realact

from realact import Recording
from realact.engine.scenarios.rps.outputs import Round
from realact.messages.inputs import Command
from realact.messages.outputs import Display
from realact.messages.sensing import Body, Frame, Hand


def visited(**game):
    play = EngineHarness(game=game)
    play.cue("arrive")
    return play


def command(play, name):
    play.step(Command(name, play.now))
    return play


def test_a_live_run_draws_its_seed_and_records_it(tmp_path):
    def seed_of(name, *arguments):
        recording = tmp_path / f"{name}.mcap"
        flags = "--sensor", "none", "--realizer", "none", "--duration", 0.1, "--record", recording
        said = realact("run", *arguments, *flags).stderr
        seed = Recording(recording).site.config.seed
        return seed, re.findall(r"Seed: +(\d+)", said)

    (tmp_path / "plain.toml").write_text("[game]\nrounds = 3")
    (tmp_path / "seeded.toml").write_text("seed = 0")
    (first, said), (second, _) = seed_of("first"), seed_of("second", tmp_path / "plain.toml")
    assert len({0, first, second}) == 3
    assert said == [str(first)]
    assert seed_of("third", tmp_path / "seeded.toml") == (0, [])


def seen_round(shape_at, rate):
    """Play a round before a camera. `shape_at` gives the hand's shape at each time from the last beat."""
    play = visited().until("go")
    beat = play.outputs(Display)[-1].beats[-1]
    head, wrist = (0.0, 1.65, 2.0), (0.3, 1.4, 1.8)
    joints = {"head": head, "left_shoulder": (-0.2, 1.4, 2.0), "right_shoulder": (0.2, 1.4, 2.0)}
    joints |= {"right_elbow": (0.3, 1.15, 2.0), "right_wrist": wrist, "right_hand": wrist}
    while not play.outputs(Round):
        play.wait(1 / rate)
        hand = Hand(shape_at(play.now - beat), 0.9, wrist)
        play.step(Frame("webcam", play.now, (Body(7, head, joints, right_hand=hand),)))
    return play.outputs(Round)[0], play.outputs(Display)[-1]


@pytest.mark.parametrize("rate", [7, 30])
@pytest.mark.parametrize(
    ("before", "changes", "after", "late"),
    [
        ("rock", 0.0, "rock", False),
        ("rock", 0.2, "paper", False),
        (None, 0.2, "rock", False),
        (None, 0.6, "paper", True),
        (None, 0.6, "rock", True),
    ],
)
def test_a_hand_is_late_by_when_it_took_its_shape_however_long_it_takes_to_read(rate, before, changes, after, late):
    played, display = seen_round(lambda t: after if t >= changes else before, rate)
    assert (played.visitor, played.late, bool(display.late)) == (after, late, late)


def test_a_hand_that_was_read_cannot_be_changed():
    played, _ = seen_round(lambda t: "paper" if t > 0.6 else "rock", 30)
    assert (played.visitor, played.late) == ("rock", False)


def test_a_choice_made_beforehand_has_no_response_time():
    play = visited().until("ready")
    play.cue("throw", "rock")
    play.until("result").round("paper").until("hands").wait(1).cue("throw", "paper")
    answers = [(each.response_time, each.late) for each in play.outputs(Round)]
    assert answers == [(None, False), (0.2, False), (1.0, True)]


@pytest.mark.parametrize("phase", ["greet", "ready", "go", "hands", "result", "wait"])
def test_a_held_game_waits_and_then_carries_on(phase):
    play = visited(rounds=2).until(phase)
    if phase == "hands":
        play.cue("throw", "rock")
    command(play, "hold_game").wait(40)
    assert play.phases[-1] == "paused"
    assert [each.visitor for each in play.outputs(Round)] == {"hands": ["rock"], "result": [None], "wait": [None]}.get(
        phase, []
    )
    command(play, "release_game").round("rock")
    assert play.outputs(Round)[-1].round == (2 if phase == "hands" else 1)


def test_a_release_does_not_undo_an_operators_pause():
    play = command(visited().until("ready"), "pause")
    assert command(command(play, "hold_game"), "release_game").phases[-1] == "paused"


@pytest.mark.parametrize("game", [{}, {"policy": "fixed", "outcomes": ["draw"]}])
@pytest.mark.parametrize(("then", "counted"), [(None, "rock"), ("paper", "paper")])
def test_the_throw_that_starts_a_game_counts_unless_another_follows(game, then, counted):
    play = visited(rounds=1, **game).round("scissors").until("engage")
    play.cue("throw", "rock")
    played = play.round(then).outputs(Round)[-1]
    assert played.visitor == counted
    assert not game or played.winner == "draw"


def test_a_wave_during_the_verdict_brings_one_more_game():
    play = visited(rounds=1).round("rock").until("finish")
    play.cue("wave")
    assert play.round("rock").wait(30).phases.count("finish") == 2
    assert play.phases[-1] == "engage"


@pytest.mark.parametrize("rounds", [0, 2])
def test_a_game_that_is_stopped_has_no_winner(rounds):
    play = visited()
    for _ in range(rounds):
        play.round("rock")
    assert command(play.until("ready"), "stop").outputs(Display)[-1].prompt == "gave_up"
