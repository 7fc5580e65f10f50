"""Properties that hold whatever visitors, operators and realizers do."""

from engine_harness import CATALOGUE, EngineHarness
from hypothesis import given, settings
from hypothesis import strategies as st

from realact.bml.document import Gesture
from realact.bml.sent import SentBlock
from realact.character.personality import NAMED_TYPES
from realact.engine.behaviours.gestures import parts_and_mode
from realact.engine.core import Engine
from realact.messages.inputs import Command, Feedback, SetPersonality
from realact.messages.sensing import THROWS, Body, Cue, Face, Frame, Hand, Place
from realact.runtime.trace import trace_line

PROTECTED = {"WAVE", "PUMP", "ROCK", "PAPER", "SCISSORS"}
positions = st.tuples(st.floats(-2, 2), st.just(1.6), st.floats(0.1, 5))


def seen(position, smile, shape):
    x, y, z = position
    joints = {"head": position, "right_shoulder": (x + 0.2, y - 0.2, z), "right_wrist": (x + smile / 2, y, z)}
    body = Body(1, position, joints, right_hand=Hand(shape, 0.9), face=Face(smile))
    return lambda now: Frame("camera", now, (body,))


events = st.one_of(
    st.sampled_from(["arrive", "wave", "wave", "smile", "too_close", "leave"]).map(lambda x: lambda now: Cue(x, now)),
    st.sampled_from(THROWS).map(lambda hand: lambda now: Cue("throw", now, hand)),
    positions.map(lambda position: lambda now: Place(position, now)),
    st.builds(seen, positions, st.floats(0, 1), st.sampled_from(THROWS)),
    st.tuples(*[st.floats(-1, 1)] * 5).map(lambda ocean: lambda now: SetPersonality(ocean, now)),
    st.sampled_from(["proceed", "play", "stop"]).map(lambda name: lambda now: Command(name, now)),
)
late_starts = st.integers(1, 60).map(lambda number: lambda now: Feedback("stage", f"b{number}:start", now))
pauses = st.sampled_from([0, 0.05, 0.3, 0.9, 2.1, 5.0])
plays = st.builds(
    EngineHarness,
    st.sampled_from(list(NAMED_TYPES)),
    seed=st.integers(0, 1000),
    scenario=st.sampled_from(["rps", "rps", "encounter", "mimicry"]),
)


def start(gesture):
    return gesture.sync["start"]


def live_gestures(play):
    """For each gesture as it is sent, the others that are still running then, going by the BML alone."""
    running = {}
    for t, sent in play.log:
        if not isinstance(sent, SentBlock):
            continue
        cut = [running.pop(name)[0] for name in list(running) if name[0] in sent.block.interrupts]
        running = {name: (other, end) for name, (other, end) in running.items() if end > t + 1e-9}
        for gesture in sent.block.behaviours:
            if isinstance(gesture, Gesture):
                yield sent, gesture, [other for other, end in running.values() if end > t + start(gesture) + 1e-9], cut
                running[sent.block.id, gesture.id] = gesture, t + gesture.sync["end"]


def test_a_wave_that_had_to_wait_for_its_arm_is_left_alone_to_its_end():
    play = EngineHarness("LELS")
    play.cue("arrive")
    play.until("go").wait(0.4).cue("leave")
    play.wait(10)
    ((sent, wave),) = [(t, each) for t, each in play.log if isinstance(each, SentBlock) and each.source == "wave"]
    closed = [t for t, each in play.log if each.type == "attention" and (each.channel, each.phase) == ("body", "close")]
    assert closed[-1] >= sent + wave.block.behaviours[0].sync["end"]


def parts(gesture):
    return set(parts_and_mode(CATALOGUE[gesture.lexeme], gesture.mode or "RIGHT_HAND")[0])


@settings(max_examples=150)
@given(plays, st.lists(st.tuples(pauses, events), min_size=10, max_size=50))
def test_no_part_has_two_owners_and_idle_never_cuts_into_a_throw_or_a_wave(play, happenings):
    for pause, event in happenings:
        play.wait(pause).step(event(play.now))
    for sent, gesture, running, cut in live_gestures(play.wait(10)):
        assert not any(parts(gesture) & parts(other) for other in running)
        if sent.priority == "low":
            assert not PROTECTED & {other.lexeme for other in running}
        if sent.priority != "high":
            assert not PROTECTED & {other.lexeme for other in cut}


@settings(max_examples=25)
@given(plays, st.lists(st.tuples(pauses, events | late_starts), min_size=10, max_size=30))
def test_a_snapshot_taken_at_any_step_gives_the_same_trace(play, happenings):
    """One engine runs straight through. The other is thrown away and restored before every step."""
    snapshot, now = play.engine.snapshot(), 0.0

    def step(inputs):
        nonlocal snapshot
        restored = Engine(play.config, CATALOGUE, "stage", snapshot)
        assert restored.next_due() == play.engine.next_due()
        traces = [[trace_line(now, each) for each in x.step(now, inputs)] for x in (restored, play.engine)]
        assert traces[0] == traces[1]
        snapshot = restored.snapshot()

    for pause, event in happenings:
        end = now + pause
        while play.engine.next_due() <= end:
            now = max(now, play.engine.next_due())
            step([])
        now = end
        step([event(now)])
    assert snapshot == play.engine.snapshot()


@settings(max_examples=25)
@given(st.sampled_from(list(NAMED_TYPES)), st.floats(0.01, 0.2))
def test_steps_with_nothing_due_change_nothing(personality, tick):
    plain, ticked = EngineHarness(personality), EngineHarness(personality)
    for play in plain, ticked:
        play.cue("arrive")
    while ticked.now < 15:
        ticked.wait(tick).step()
    assert plain.wait(ticked.now).log == ticked.log


def test_state_does_not_grow_with_time_or_with_unknown_cues():
    play = EngineHarness("HELS")
    for number in range(1500):
        play.wait(1).cue(["arrive", "wave", "smile", f"junk{number}", "leave"][number // 7 % 5])
    assert len(play.engine.snapshot()) < 22_000
