import json
import re
import struct

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pythonosc.osc_message_builder import build_msg
from sensor_harness import CollectingPort
from support import ROOT

from realact.messages.inputs import Status
from realact.messages.sensing import JOINTS, Body, Cue, Face, Frame, Hand, Place, Unseen
from realact.sensors.network import drop_status, receiving, schema
from realact.sensors.network.osc_packets import OscReader
from realact.sensors.network.receiving import Receiver, read_json
from realact.sensors.network.translation import to_message
from realact.sensors.settings import SensorSettings

ADDRESS = "osc://127.0.0.1:7400"


def osc(address, *arguments):
    return build_msg(address, list(arguments)).dgram


def bundle(*elements, time_tag=1):
    return b"#bundle\0" + struct.pack(">Q", time_tag) + b"".join(struct.pack(">i", len(e)) + e for e in elements)


def nested(packet, depth):
    return packet if depth == 0 else nested(bundle(packet), depth - 1)


def frame(**body):
    return json.dumps({"type": "frame", "bodies": [body]}).encode()


def receiver(face=True, **keys):
    heard = CollectingPort(time=10.0)
    sensor = Receiver(SensorSettings(address=ADDRESS, **keys), face, heard)
    sensor.read_osc = OscReader(heard.now, sensor.condition.drop).read
    return sensor, heard


@pytest.mark.parametrize(
    ("packet", "expected"),
    [
        (osc("/realact/cue", "wave"), Cue("wave", 10.0)),
        (osc("/RealAct/Cue", "THROW", "Rock"), Cue("throw", 10.0, "rock")),
        (osc("/realact/cue", "throw paper"), Cue("throw", 10.0, "paper")),
        (osc("/realact/cue", "wave", "left"), Cue("wave", 10.0)),
        (osc("/realact/cue", "Tür-offen", 1.0), Cue("tür-offen", 10.0)),
        (osc("/realact/cue/throw/scissors", 1.0), Cue("throw", 10.0, "scissors")),
        (bundle(osc("/realact/cue", "leave"), time_tag=2**63), Cue("leave", 10.0)),
        (osc("/realact/place", 0.5, 1.5, 2), Place((0.5, 1.5, 2.0), 10.0)),
        (osc("/realact/smile", 0.75), Frame(ADDRESS, 10.0, (Body(0, None, face=Face(0.75)),))),
        (osc("/realact/nobody"), Frame(ADDRESS, 10.0, ())),
        (
            bundle(osc("/realact/body", 1, 0, 1.5, 2), osc("/realact/body", 2.0, 1, 1.5, 3)),
            Frame(ADDRESS, 10.0, (Body(1, (0, 1.5, 2)), Body(2, (1, 1.5, 3)))),
        ),
        (
            osc("/realact/body", 7, *[0.0] * 9, 0.5, 1.5, 2.0, *[0.0] * 63),
            Frame(ADDRESS, 10.0, (Body(7, (0.5, 1.5, 2), {"head": (0.5, 1.5, 2)}),)),
        ),
        (osc("/realact/json", '{"type": "cue", "cue": "smile", "age": 0.5, "time": 1e18}'), Cue("smile", 9.5)),
    ],
)
async def test_an_osc_datagram_is_one_step(packet, expected):
    sensor, heard = receiver()
    sensor.receive(packet, sensor.read_osc)
    assert heard.steps == [(expected,)]


async def test_releasing_a_button_is_no_cue():
    sensor, heard = receiver()
    sensor.receive(osc("/realact/cue/wave", 0.0), sensor.read_osc)
    assert heard.steps == []


BAD_OSC = {
    "not an OSC message": b"\xff\xfe\0\0",
    "does not begin with": osc("/cue", "wave"),
    "did you mean 'cue'": osc("/realact/cues", "wave"),
    "takes NAME": osc("/realact/cue", 3),
    "needs a hand": osc("/realact/cue", "throw"),
    "'rock', 'paper' or 'scissors'": osc("/realact/cue", "throw", "lizard"),
    "at most 40": osc("/realact/cue", "x" * 41),
    "should match": osc("/realact/cue", "<b>\x1b[2J"),
    "finite": osc("/realact/body", 1, float("nan"), 0, 2),
    "other than numbers": b"/realact/cue\0\0\0\0,??\0",
    "cut short": bundle() + struct.pack(">i", -4),
    "nested": nested(osc("/realact/cue", "wave"), 500),
    "more than 256 messages": bundle(*[osc("/realact/nobody")] * 257),
}
BAD_JSON = {
    "Invalid JSON": b"{",
    "recursion": b'{"type": "cue", "cue": "wave", "x": ' + b"[" * 30_000,
    "longer than": b" " * 70_000,
    "finite": b'{"type": "smile", "level": NaN}',
    "version": b'{"version": 2, "type": "cue", "cue": "wave"}',
    "age": b'{"type": "cue", "cue": "wave", "age": 1799000000}',
    "greater than or equal to 0": b'{"type": "cue", "cue": "wave", "age": -3600}',
    "at most 256": json.dumps({"type": "frame", "bodies": [{"track": n} for n in range(3000)]}).encode(),
    "same track": b'{"type": "frame", "bodies": [{}, {}]}',
    "less than or equal to 100": frame(position=[0, 1600, 2000]),
    "did you mean 'head'": frame(joints={"haed": [0, 1, 2]}),
    "track": frame(track=10**400),
    "same number": b'{"type": "emg", "rate": 100, "zygomaticus": [1, 2], "corrugator": [1]}',
    "seconds of EMG": json.dumps({"type": "emg", "rate": 1, "zygomaticus": [1] * 4000}).encode(),
}


@pytest.mark.parametrize("reason", [*BAD_OSC, *(f"json: {reason}" for reason in BAD_JSON)])
async def test_a_bad_packet_is_counted_with_its_reason_and_the_next_gets_through(reason, caplog):
    sensor, heard = receiver()
    packet, read = (BAD_OSC[reason], sensor.read_osc) if reason in BAD_OSC else (BAD_JSON[reason[6:]], read_json)
    sensor.receive(packet, read)
    sensor.receive(osc("/realact/cue", "wave"), sensor.read_osc)
    (status,), (cue,) = heard.steps
    assert status.working and "dropped: 1 " in status.detail and reason.removeprefix("json: ") in status.detail
    assert status.detail.isprintable() and cue.cue == "wave" and not caplog.records


@given(st.sampled_from([osc("/realact/body", 1, 0.0, 1.5, 2.0), bundle(osc("/realact/cue", "a", 1))]), st.data())
def test_a_damaged_datagram_is_read_or_refused(packet, data):
    at = data.draw(st.integers(0, len(packet)))
    damaged = packet[:at] + data.draw(st.binary(max_size=6)) + packet[at + data.draw(st.integers(0, 6)) :]
    try:
        assert all(isinstance(message, schema.Message) for message in OscReader(float, str).read(damaged))
    except schema.BadMessageError as error:
        assert str(error)


async def test_a_flood_is_cut_off_and_reported_sparingly_while_other_cues_pass(monkeypatch):
    monkeypatch.setattr(drop_status, "FIRST_QUIET_SECONDS", 0.01)
    sensor, heard = receiver()
    for _ in range(3000):
        sensor.receive(osc("/realact/cue", "smile"), sensor.read_osc)
    sensor.receive(osc("/realact/cue", "wave"), sensor.read_osc)
    passed = len(heard.all(Cue)) - 1
    assert 40 < passed <= 50 and heard.all(Cue)[-1].cue == "wave" and len(heard.all(Status)) == 1
    await heard.until(Status, lambda status: f"dropped: {3000 - passed} " in status.detail)
    heard.time += 1
    sensor.receive(osc("/realact/cue", "smile"), sensor.read_osc)
    assert heard.steps[-1] == (Cue("smile", 11.0),)


async def test_one_senders_rubbish_does_not_use_up_anothers_share():
    sensor, heard = receiver()
    for _ in range(200):
        sensor.receive(b"x" * 60_000, sensor.read_osc, peer="noisy")
    sensor.receive(osc("/realact/cue", "leave", "x" * 59_000), sensor.read_osc, peer="noisy")
    sensor.receive(osc("/realact/cue", "wave", "x" * 59_000), sensor.read_osc, peer="calm")
    assert [cue.cue for cue in heard.all(Cue)] == ["wave"]


async def test_a_frame_crosses_the_wire_unchanged():
    joints = {name: (0.1, index / 20, 2.0) for index, name in enumerate(JOINTS)}
    bodies = (
        Body(3, (0, 1.6, 2), joints, Hand(None, 0.7), Hand("rock", 0.9, (0.2, 1.1, 1.8)), Face(0.25)),
        Body(4, None, Unseen.ABSENT, Unseen.ABSENT, Unseen.NOT_EXAMINED, Unseen.ABSENT),
    )
    sensor, heard = receiver()
    sensor.receive(schema.to_json(to_message(Frame("kinect", 77.0, bodies), 0.25, "left")).encode(), read_json)
    assert heard.all(Frame) == [Frame(f"{ADDRESS}#left", 9.75, bodies)]


@pytest.mark.parametrize("count", [17, 40, 200])
@pytest.mark.parametrize("as_json", [True, False])
async def test_of_a_crowd_the_nearest_are_kept(count, as_json):
    sensor, heard = receiver()
    places = {n: (0.0, 1.5, 1 + (count - n) / 10) for n in range(count)}
    if as_json:
        bodies = [{"track": n, "position": place} for n, place in places.items()]
        sensor.receive(json.dumps({"type": "frame", "bodies": bodies}).encode(), read_json)
    else:
        sensor.receive(bundle(*(osc("/realact/body", n, *place) for n, place in places.items())), sensor.read_osc)
    assert {body.track for body in heard.all(Frame)[0].bodies} == set(list(places)[-32:])


async def test_the_receivers_placement_and_face_switch_apply():
    sensor, heard = receiver(face=False, height=1.2, offset=0.5)
    sensor.receive(frame(position=[0, 0.4, 2], smile=1), read_json)
    sensor.receive(b'{"type": "smile", "level": 1}', read_json)
    assert heard.all(Frame) == [Frame(ADDRESS, 10.0, (Body(0, (0.5, 1.6, 2.0)),))]


async def test_frames_never_go_back_in_time():
    sensor, heard = receiver()
    for age in (0, 1):
        sensor.receive(b'{"type": "frame", "bodies": [], "age": %d}' % age, read_json)
    first, second = heard.all(Frame)
    assert second.time > first.time


async def test_a_sender_reports_its_trouble_and_is_missed_when_quiet(monkeypatch):
    monkeypatch.setattr(receiving, "STATUS_PATIENCE_SECONDS", 0.01)
    sensor, heard = receiver()
    sensor.receive(b'{"type": "status", "working": false, "detail": "unplugged\\u001b"}', read_json)
    sensor.receive(b'{"type": "status", "working": true}', read_json)
    assert [(each.working, each.detail) for each in heard.all(Status)] == [(False, "unplugged "), (True, "")]
    assert not (await heard.until(Status, lambda status: "gone quiet" in status.detail)).working


async def test_live_emg_becomes_smile_levels():
    sensor, heard = receiver()
    for amplitude in [1.0] * 20 + [5.0] * 5:
        heard.time += 0.1
        sensor.receive(osc("/realact/emg", 1000, *[512 + amplitude, 512 - amplitude] * 50), sensor.read_osc)
    levels = [each.bodies[0].face.smile for each in heard.all(Frame)]
    assert len(levels) == 50 and max(levels[:40]) == 0 and min(levels[42:]) > 0.5


def test_the_manuals_examples_are_valid():
    examples = re.findall(r"```json\n(.*?)```", (ROOT / "docs/sensor-messages.md").read_text("utf-8"), re.DOTALL)
    messages = [schema.from_json(text) for block in examples for text in re.split(r"\n(?=\{)", block)]
    assert {message.type for message in messages} == {"cue", "frame", "smile", "place", "emg", "status"}
