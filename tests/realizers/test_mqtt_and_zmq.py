import asyncio
from contextlib import contextmanager

import aiomqtt
import pytest
import zmq
import zmq.asyncio
from brokers import Mosquitto
from link_harness import LOOKING, NODDING, Steps, hosting, link_to, running, sent, until
from support import free_port

from realact.bml.reader import read_block
from realact.bml.sent import SentBlock
from realact.messages.inputs import Status
from realact.messages.outputs import Phase
from realact.realizers.probe import probe
from realact.realizers.settings import RealizerSettings
from realact.runtime.host import serve
from realact.sensors.visitor import ScriptedVisitor
from realact.site.loading import load_site

ENDED = '<blockProgress id="b1:end" globalTime="1"/>'


async def next_payload(client):
    return (await anext(client.messages)).payload.decode()


async def test_mqtt_carries_blocks_from_first_to_last_and_feedback_that_is_not_stale(tmp_path):
    with Mosquitto(tmp_path) as broker:
        async with aiomqtt.Client("127.0.0.1", broker.port) as realizer:
            await realizer.subscribe("hall/bml")
            await realizer.publish("hall/bml/feedback", ENDED.replace("b1", "old"), qos=1, retain=True)
            first, last = sent(NODDING), sent(NODDING, "b2")
            async with hosting(f"mqtt://127.0.0.1:{broker.port}/hall/bml") as host:
                host.show(first)
                assert await next_payload(realizer) == first.xml
                await realizer.publish("hall/bml/feedback", ENDED)
                await until(lambda: host.feedback)
                host.show(last)
            assert await next_payload(realizer) == last.xml
    assert [each.id for each in host.feedback] == ["b1:end"]


async def test_a_game_goes_on_through_a_mosquitto_that_is_killed_and_restarted(tmp_path):
    seen = Steps()

    def phases():
        return [each.phase for each in seen.outputs(Phase)]

    with Mosquitto(tmp_path) as broker:
        address = f"mqtt://127.0.0.1:{broker.port}"
        async with running(serve(load_site(realizers=[address]).engine(), [link_to(address), ScriptedVisitor(), seen])):
            await until(lambda: "go" in phases() and seen.outputs(Status)[-1].working)
            broker.kill()
            await until(lambda: "result" in phases() and not seen.outputs(Status)[-1].working)
            missed = {each.block.id for each in seen.outputs(SentBlock)}
            broker.start()
            async with aiomqtt.Client("127.0.0.1", broker.port) as realizer:
                await realizer.subscribe("realact/bml")
                await until(lambda: seen.outputs(Status)[-1].working)
                await realizer.publish("realact/bml/hello")
                blocks = []
                while {each.id.rstrip("0123456789") for each in blocks} != {"present", "b"}:
                    blocks.append(read_block(await next_payload(realizer)).block)
    present = next(each for each in blocks if each.id.startswith("present"))
    assert {"gaze", "posture"} <= {each.kind for each in present.behaviours}
    assert not missed & {each.id for each in blocks}


def test_mqtt_logs_in_from_the_environment(tmp_path, monkeypatch):
    with Mosquitto(tmp_path, login=("lab", "hunter2")) as broker:
        settings = RealizerSettings(address=f"mqtt://127.0.0.1:{broker.port}")
        assert "REALACT_BROKER_PASSWORD" in probe(settings).detail
        monkeypatch.setenv("REALACT_BROKER_USER", "lab")
        monkeypatch.setenv("REALACT_BROKER_PASSWORD", "hunter2")
        assert probe(settings).working


@contextmanager
def zmq_socket(kind, port, bind):
    with zmq.asyncio.Context() as context, context.socket(kind) as end:
        end.linger = 0
        if kind == zmq.SUB:
            end.subscribe(b"")
        (end.bind if bind else end.connect)(f"tcp://127.0.0.1:{port}")
        yield end


@pytest.mark.parametrize("we_bind", [True, False])
async def test_a_zmq_subscriber_gets_the_present_each_time_that_it_comes_and_may_answer(we_bind):
    port, feedback_port = free_port(), free_port()
    async with hosting(f"zmq://localhost:{port}", bind=we_bind, feedback_port=feedback_port) as host:
        for _ in range(2):
            assert (await host.working(False)).detail == "nothing has subscribed"
            host.show(sent(LOOKING + NODDING))
            with zmq_socket(zmq.SUB, port, not we_bind) as blocks:
                assert [each.kind for each in read_block(await blocks.recv_string()).block.behaviours] == ["gaze"]
                host.show(nod := sent(NODDING))
                assert await blocks.recv_string() == nod.xml
        with zmq_socket(zmq.XPUB, feedback_port, not we_bind) as feedback:
            await feedback.recv()
            await feedback.send_string(ENDED)
            assert (await until(lambda: host.feedback))[0].id == "b1:end"


async def test_a_zmq_port_that_is_taken_says_the_remedy():
    with zmq_socket(zmq.SUB, port := free_port(), bind=True):
        status = await asyncio.to_thread(probe, RealizerSettings(address=f"zmq://127.0.0.1:{port}"))
    assert "bind = false" in status.detail
