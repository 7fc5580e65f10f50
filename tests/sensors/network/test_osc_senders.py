"""OSC as control surfaces and trackers really send it."""

import math

import pytest
from pythonosc.osc_bundle_builder import IMMEDIATELY, OscBundleBuilder
from pythonosc.osc_message_builder import build_msg

from realact.messages.sensing import JOINTS
from realact.sensors.network.osc_packets import OscReader


def osc(address, *arguments):
    return build_msg(address, list(arguments))


def bundle(*messages):
    builder = OscBundleBuilder(IMMEDIATELY)
    for message in messages:
        builder.add_content(message)
    return builder.build()


def body(track):
    return osc("/realact/body", track, *[0.5, 1.5, 2.0] * len(JOINTS))


def read(*timed, dropped=None):
    """Return each message that comes out, with its time."""
    clock = [0.0]
    reader = OscReader(lambda: clock[0], pytest.fail if dropped is None else dropped.append)
    found = []
    for clock[0], packet in sorted(timed, key=lambda each: each[0]):
        found += [(clock[0], message) for message in reader.read(packet.dgram)]
    return found


def test_other_programs_addresses_in_a_bundle_are_passed_over():
    others = [osc("/_samplerate", 60.0), osc("/picture", b"blob"), *[osc(f"/chan{n}", 0.0) for n in range(400)]]
    assert [cue.cue for _, cue in read((0, bundle(*others, osc("/realact/cue", "wave"))))] == ["wave"]


def test_a_bad_message_in_a_bundle_is_dropped_alone():
    dropped = []
    packet = bundle(osc("/realact/cues", "x"), osc("/realact/body", 2, math.nan, 0, 2), body(1))
    ((_, frame),) = read((0, packet), dropped=dropped)
    assert ([each.track for each in frame.bodies], len(dropped)) == ([1], 2)


@pytest.mark.parametrize(
    ("levels", "rate", "waves"),
    [
        ([1.0] * 30, 60, 1),
        ([1.0] * 600, 60, 1),
        ([0, 1, 1, 0, 0, 1, 0], 60, 2),
        ([0.2, 0.7, 1], 10, 1),
        ([1] * 3, 2, 3),
    ],
)
def test_a_button_gives_one_cue_for_each_press(levels, rate, waves):
    assert len(read(*((n / rate, osc("/realact/cue/wave", level)) for n, level in enumerate(levels)))) == waves


def test_buttons_are_held_apart():
    packet = bundle(osc("/realact/cue/throw/rock", 1), osc("/realact/cue/throw/paper", 1))
    assert [cue.hand for _, cue in read((0, packet), (0.01, packet))] == ["rock", "paper"]


@pytest.mark.parametrize("wrap", [lambda message: message, bundle])
@pytest.mark.parametrize(("people", "rate"), [(1, 30), (2, 30), (2, 1), (40, 30)])
def test_people_sent_one_by_one_share_a_frame_without_delay(people, rate, wrap):
    sent = [(n / rate + track / 1e4, wrap(body(track))) for n in range(8) for track in range(people)]
    frames = [(time, frame) for time, frame in read(*sent) if time >= 2 / rate]
    assert [time for time, _ in frames] == [n / rate + (people - 1) / 1e4 for n in range(2, 8)]
    assert all(len(frame.bodies) == people and all(each.joints for each in frame.bodies) for _, frame in frames)


def test_a_slow_sender_stays_in_view_and_does_not_slow_a_quick_one():
    sent = [(n / 30, body(1)) for n in range(90)] + [(n / 2 + 0.01, body(2)) for n in range(6)]
    frames = [frame.bodies for time, frame in read(*sent) if time >= 1]
    assert len(frames) == 60 and all(slow.position or slow.joints for _, slow in frames)
    assert sum(slow.joints is not None for _, slow in frames) == 4


def test_somebody_who_is_no_longer_sent_has_gone():
    both = [(n / 30, body(track)) for n in range(10) for track in (1, 2)]
    assert len(read(*both, *((n / 30, body(1)) for n in range(10, 15)))[-1][1].bodies) == 1
    assert len(read(*both, (0.31, osc("/realact/nobody")), (0.32, body(1)))[-1][1].bodies) == 1
