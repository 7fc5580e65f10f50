"""Other programs' BML is an input of the engine, so a replay moves as the run did."""

import asyncio
from contextlib import suppress

import numpy as np
from recording_helpers import of_type, trace_of

from realact.messages.inputs import ExternalBlock
from realact.realizers.stage import StageRealizer
from realact.realizers.stage.realizer import MAX_CLIENTS_KEPT
from realact.realizers.stage.server import BmlServer
from realact.recording.reader import Recording
from realact.recording.recorder import Recorder
from realact.recording.replay import Replay
from realact.runtime.host import serve
from realact.runtime.ports import Step
from realact.runtime.trace import TraceWriter
from realact.site.loading import load_site

CHEER = '<bml id="b1"><gesture id="g" lexeme="CHEER" start="0" end="0.8"/></bml>'
NOD_AFTER = '<bml id="b2" composition="APPEND"><head id="h" lexeme="NOD" start="0" end="0.3"/></bml>'


def filmed_stage():
    stage, clips = StageRealizer({}), []
    stage.film(30, clips.append)
    return stage, clips


async def test_a_replay_has_the_same_trace_and_poses_and_the_sender_gets_its_feedback(tmp_path):
    site, (stage, live) = load_site(), filmed_stage()
    engine, server = site.engine(), BmlServer(stage, 0)
    files = Recorder(tmp_path / "run.mcap", site, engine), TraceWriter(tmp_path / "trace")
    host = asyncio.create_task(serve(engine, [stage, server, *files]))
    await asyncio.sleep(0)
    reader, writer = await asyncio.open_connection("127.0.0.1", server.port)
    writer.write(f"{CHEER}<bml><head></bml>{NOD_AFTER}".encode())
    writer.write_eof()
    feedback = (await reader.read()).decode()
    writer.close()
    host.cancel()
    with suppress(asyncio.CancelledError):
        await host
    assert feedback.index("PARSING_FAILURE") < feedback.index('"b1:end"') < feedback.index('"b2:start"')

    trace = (tmp_path / "trace").read_text()
    assert [line["xml"] for line in of_type(trace, "external_block")][::2] == [CHEER, NOD_AFTER]
    assert trace_of(tmp_path / "run.mcap") == trace
    stage, replayed = filmed_stage()
    Replay(Recording(tmp_path / "run.mcap")).run([stage])
    again = replayed[0].rotations
    assert len(again) > 15
    np.testing.assert_allclose(again, live[0].rotations[: len(again)], atol=1e-6)


def test_a_connected_client_is_still_answered_after_many_others_have_come_and_gone():
    stage, heard = StageRealizer({}), []

    class Port:
        def now(self):
            return 0.0

        def submit(self, *inputs):
            stage.observe(Step(0.0, inputs, inputs))

    client = stage.connect(Port(), heard.append)
    Port().submit(*(ExternalBlock(str(number), "<bml/>", 0.0) for number in range(MAX_CLIENTS_KEPT + 5)))
    client.perform(NOD_AFTER)
    assert any('"b2:start"' in line for line in heard)
