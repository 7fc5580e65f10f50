"""Links come and go while a run goes on, so each must let go of everything, promptly, whatever it was doing."""

import asyncio
import gc
import os
import socket
from contextlib import suppress

import psutil
import pytest
from brokers import Mosquitto
from link_harness import LOOKING, Host, hosting, link_to, running, sent, until
from support import free_port

from realact.realizers.stage import StageRealizer
from realact.realizers.stage.server import BmlServer
from realact.runtime.transport import Address, StatusReporter, keep_connected, mqtt_connection, stop


def sockets_at(*ports):
    """This process's own."""
    held = psutil.Process(os.getpid()).net_connections()
    return [each for each in held if any(end and end.port in ports for end in (each.laddr, each.raddr))]


@pytest.mark.parametrize("kind", ["tcp", "asap", "zmq", "mqtt", "greta", "smartbody", "bml server"])
async def test_a_link_closed_at_any_point_of_its_start_leaves_no_socket_or_task(tmp_path, kind):
    with Mosquitto(tmp_path) as peer:
        port, second = free_port() if kind in ("zmq", "bml server") else peer.port, free_port()
        keys = {"feedback_port": second} if kind in ("asap", "zmq") else {}
        for turns in range(16):
            link = BmlServer(StageRealizer({}), port) if " " in kind else link_to(f"{kind}://127.0.0.1:{port}", **keys)
            await link.open()
            async with running(link.run(Host(link))):
                for _ in range(turns):
                    await asyncio.sleep(0)
            link.close(0.0)
            await until(lambda: len(asyncio.all_tasks()) == 1 and not sockets_at(port, second))


async def test_mqtt_closes_though_its_broker_has_frozen(tmp_path):
    with Mosquitto(tmp_path) as broker:
        async with asyncio.timeout(60), hosting(f"mqtt://127.0.0.1:{broker.port}") as host:
            await host.working()
            psutil.Process(broker.process.pid).suspend()
            speech = sent(f'<speech id="s"><text>{"word " * 150_000}</text></speech>')
            host.show(*[speech] * 20)
    assert "not keeping up" in host.statuses[-1].detail


async def test_a_broker_lost_just_as_a_message_is_sent_prints_no_traceback(tmp_path, caplog):
    async def publish(broker):
        async with mqtt_connection(Address("mqtt", "127.0.0.1", broker.port), timeout=0.5) as client:
            broker.kill()
            await asyncio.sleep(0)
            await client.publish("hall", "last words")
            await anext(client.messages)

    with Mosquitto(tmp_path) as broker, pytest.raises(ConnectionError):
        await publish(broker)
    gc.collect()
    assert not caplog.records


async def test_an_error_while_closing_does_not_undo_the_cancellation():
    attempts = []

    async def converse():
        attempts.append(True)
        try:
            await asyncio.Event().wait()
        finally:
            raise ConnectionResetError

    async with running(keep_connected(converse, StatusReporter("peer", Host(None)))) as task:
        await until(lambda: attempts)
    assert task.cancelled()
    assert len(attempts) == 1


async def test_work_that_swallows_cancellations_is_still_ended(monkeypatch):
    monkeypatch.setattr("realact.runtime.transport.CANCEL_AGAIN_SECONDS", 0.02)

    async def stubborn():
        for _ in range(4):
            with suppress(asyncio.CancelledError):
                await asyncio.Event().wait()

    async with running(stubborn()) as work, running(stop(work)) as stopping:
        await stop(stopping)
        assert work.done()
        assert stopping.cancelled()


async def test_a_connection_to_itself_is_not_taken_for_the_realizer(monkeypatch):
    port, open_connection = free_port(), asyncio.open_connection

    async def from_the_same_port(*address):
        end = socket.socket()
        end.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        end.bind(address)
        end.connect(address)
        return await open_connection(sock=end)

    monkeypatch.setattr(asyncio, "open_connection", from_the_same_port)
    async with hosting(f"tcp://127.0.0.1:{port}") as host:
        host.show(sent(LOOKING))
        first = (await until(lambda: host.statuses))[0]
    assert not first.working
