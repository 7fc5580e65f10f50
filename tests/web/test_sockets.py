"""What pages and programs say to the server, and what they get back."""

import asyncio
import json

import aiohttp
import numpy as np
import pytest
from aiohttp import WSCloseCode, WSMsgType
from hypothesis import given
from hypothesis import strategies as st
from page_harness import news_of, page_socket, theatre, until
from pydantic import TypeAdapter, ValidationError

from realact.bml.feedback import BlockProgress, BmlWarning, read_feedback
from realact.messages.inputs import Feedback, Input, Perform, Status
from realact.messages.outputs import Decision, Phase
from realact.messages.sensing import Cue, Frame
from realact.motion.pose import JOINTS, MORPHS
from realact.web import sockets
from realact.web.actions import OPERATOR_ACTIONS
from realact.web.broadcast import HISTORY_LENGTH, Broadcast
from realact.web.comparison import comparison_setup

POSE_FLOATS = 3 + 4 * len(JOINTS) + len(MORPHS)
RECORDED = TypeAdapter(Input)


@pytest.fixture
async def show(tmp_path):
    async with theatre(tmp_path) as show:
        yield show


async def pose_from(socket):
    await socket.send_str("pose")
    while (message := await socket.receive()).type is WSMsgType.TEXT:
        pass
    return np.frombuffer(message.data, "<f4")


async def close_code(socket):
    async for _ in socket:
        pass
    return socket.close_code


@pytest.mark.parametrize(
    "text",
    [
        "",
        "[]",
        "[" * 5000,
        '{"do": "dance"}',
        '{"do": "throw", "hand": "lizard"}',
        '{"do": "wave", "time": -5}',
        '{"do": "place", "position": [NaN, 1, 2]}',
        '{"do": "place", "position": [0, 1, 1e9]}',
        '{"do": "personality", "ocean": [0, 0, 2, 0, 0]}',
        '{"do": "perform", "xml": "\\ud800"}',
    ],
    ids=lambda text: text[:40],
)
async def test_a_bad_message_is_refused_and_the_page_goes_on(tmp_path, text):
    async with theatre(tmp_path, with_stage=False) as show, page_socket(show, "console/socket") as socket:
        await socket.send_str(text)
        assert (await news_of(socket, "refused"))["reason"]
        await socket.send_json({"do": "arrive"})
        assert await until(lambda: show.inputs) == [Cue("arrive", 0)]


json_values = st.recursive(
    st.none() | st.floats() | st.floats(-1, 1) | st.text(max_size=5) | st.sampled_from(["rock", "proceed"]),
    lambda inner: st.lists(inner, max_size=6),
)


@given(
    st.sampled_from(["wave", "throw", "place", "personality", "command", "perform"]),
    st.dictionaries(st.sampled_from(["hand", "position", "ocean", "name", "xml"]), json_values, max_size=1),
)
def test_whatever_is_accepted_survives_a_recording(do, fields):
    try:
        message = OPERATOR_ACTIONS.validate_json(json.dumps({"do": do, **fields})).as_input(1.0)
    except ValidationError:
        return
    assert RECORDED.validate_json(RECORDED.dump_json(message)) == message


async def test_the_stage_page_cannot_do_an_operators_work(show):
    async with page_socket(show, "stage/socket") as socket:
        await socket.send_json({"do": "perform", "xml": "<bml/>"})
        await news_of(socket, "refused")
    assert not show.got(Perform)


async def test_an_oversized_or_binary_message_closes_the_socket(show):
    async with page_socket(show, "console/socket") as socket:
        await socket.send_json({"do": "perform", "xml": " " * sockets.MAX_MESSAGE_BYTES})
        assert await close_code(socket) in (WSCloseCode.MESSAGE_TOO_BIG, WSCloseCode.ABNORMAL_CLOSURE)
    async with page_socket(show, "console/socket") as socket:
        await socket.send_bytes(b"pose")
        assert await close_code(socket) == WSCloseCode.UNSUPPORTED_DATA
    assert not show.got(Perform)


async def test_a_flood_is_cut_off_after_its_allowance(show, monkeypatch):
    monkeypatch.setattr(sockets, "MESSAGES_PER_SECOND", 0)
    async with page_socket(show, "console/socket") as socket:
        for _ in range(sockets.BURST):
            await socket.send_json({"do": "leave"})
        assert await close_code(socket) == WSCloseCode.POLICY_VIOLATION
    assert 0.9 * sockets.BURST < len(show.got(Cue)) < sockets.BURST


async def test_the_number_of_pages_is_limited(show, monkeypatch):
    monkeypatch.setattr(sockets, "MAX_SOCKETS", 1)
    async with page_socket(show, "console/socket") as first:
        await news_of(first, "setup")
        with pytest.raises(aiohttp.WSServerHandshakeError, match="503"):
            async with page_socket(show, "stage/socket"):
                pass


async def test_a_pose_is_computed_only_when_a_page_asks(show, monkeypatch):
    asked, pose = [], show.stage.pose
    monkeypatch.setattr(show.stage, "pose", lambda now, delay: asked.append(now) or pose(now, delay))
    show.pass_time(5)
    async with page_socket(show, "stage/socket") as socket:
        await news_of(socket, "setup")
        show.pass_time(5)
        assert (await pose_from(socket)).tobytes() == pose(10).frame_bytes(0)
    assert asked == [10]


async def test_a_reaction_shows_in_the_next_frame(tmp_path):
    async def next_frame(*actions):
        async with theatre(tmp_path) as show, page_socket(show, "stage/socket") as socket:
            show.submit(Cue("arrive", 0))
            show.pass_time(0.2)
            for action in actions:
                await socket.send_json(action)
            await pose_from(socket)
            show.pass_time(1 / 60)
            return await pose_from(socket)

    assert np.array_equal(await next_frame(), await next_frame())
    assert not np.array_equal(await next_frame(), await next_frame({"do": "wave"}))


async def test_a_page_that_stops_reading_holds_up_nobody_and_then_gets_the_present(tmp_path):
    async with (
        theatre(tmp_path, with_stage=False) as show,
        page_socket(show, "console/socket") as stalled,
        page_socket(show, "stage/socket") as lively,
    ):
        # Far more than the buffers of a socket hold.
        for count in range(60):
            show.submit(Feedback("other", f"b{count}", 0, "LONG", "x" * 500_000))
            await asyncio.sleep(0.02)
        await lively.send_json({"do": "arrive"})
        while (await news_of(lively, "phase"))["phase"] != "notice":
            pass
        assert show.gave(Phase)[-1].phase == "notice"
        while (await news_of(stalled, "phase"))["phase"] != "notice":
            pass


def test_the_board_keeps_the_newest_of_each_type_and_a_bounded_history():
    broadcaster = Broadcast()
    broadcaster.publish_update(0, Phase("attract"), keep=True)
    for count in range(3 * HISTORY_LENGTH):
        broadcaster.publish_update(count, Decision("a", f"b{count}", "low", "idle", "sent", ""), keep=True)
        broadcaster.publish_update(count, Status("webcam", True, count))
    notices = broadcaster.since(0, {"phase", "decision", "status"})
    assert len(notices) == HISTORY_LENGTH + 2
    assert notices[0].message == Phase("attract")
    assert broadcaster.since(notices[-2].serial, {"phase", "decision", "status"}) == notices[-1:]


async def test_health_tells_each_sensors_rate_and_the_age_of_its_frames(tmp_path):
    async with theatre(tmp_path, sensor="webcam", with_stage=False) as show:
        show.submit(Status("kinect", False, 0, "not plugged in"))
        for _ in range(100):
            show.pass_time(0.05)
            show.submit(Frame("webcam", show.now() - 0.03, ()))
        async with page_socket(show, "console/socket") as socket:
            kinect, webcam = (await news_of(socket, "health"))["parts"]
    assert kinect == {"name": "kinect", "working": False, "detail": "not plugged in", "rate": None, "latency": None}
    assert (webcam["working"], webcam["rate"]) == (True, pytest.approx(20, abs=0.5))
    assert webcam["latency"] == pytest.approx(0.03)


async def test_a_program_uses_the_stage_as_its_realizer(show):
    async with page_socket(show, "bml") as socket:
        await socket.send_str('<bml id="mine"><head id="h" lexeme="NOD" start="0" end="1"/><dance id="d"/></bml>')
        reports = [read_feedback(await socket.receive_str())]
        show.pass_time(2)
        while not (isinstance(reports[-1], BlockProgress) and reports[-1].id == "mine:end"):
            reports.append(read_feedback(await socket.receive_str()))
    ids = [getattr(report, "id", None) for report in reports]
    assert ids.index("mine:start") < ids.index("mine:h:stroke") < ids.index("mine:end")
    assert [report.id for report in reports if isinstance(report, BmlWarning)] == ["mine:d"]


async def test_the_comparison_shows_two_different_characters_and_leaves_the_run_alone(show):
    before = len(show.inputs), len(show.outputs), show.rig.engine.snapshot()
    async with aiohttp.ClientSession() as session, session.get(show.url("comparison")) as answer:
        poses = np.frombuffer(await answer.read(), "<f4")
    outgoing, shy = poses.reshape(2, comparison_setup()["seconds"] * comparison_setup()["rate"], POSE_FLOATS)
    arm = 3 + 4 * JOINTS.index("RightArm")
    assert np.isfinite(poses).all()
    assert np.ptp(outgoing[:, arm : arm + 4], axis=0).sum() > np.ptp(shy[:, arm : arm + 4], axis=0).sum() > 0
    assert before == (len(show.inputs), len(show.outputs), show.rig.engine.snapshot())
