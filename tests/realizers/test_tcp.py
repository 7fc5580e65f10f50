"""`tcp://`, and with it what every link does about an absent or slow peer; and AsapRealizer's TCP."""

import asyncio
import json
import re
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager

import pytest
from link_harness import LEANING, LOOKING, NODDING, WAVING, hosting, link_to, sent, until
from support import free_port, realact

from realact.bml import document as bml
from realact.bml.reader import read_block
from realact.bml.writer import CORE
from realact.realizers.link import MAX_UNSENT_BYTES
from realact.realizers.probe import probe
from realact.realizers.settings import RealizerSettings


@asynccontextmanager
async def listening(port):
    """Gives a queue of the connections made to it."""
    calls, writers = asyncio.Queue(), []

    def accept(reader, writer):
        writers.append(writer)
        calls.put_nowait((reader, writer))

    server = await asyncio.start_server(accept, "127.0.0.1", port)
    try:
        yield calls
    finally:
        for closable in server, *writers:
            closable.close()


async def next_block(reader):
    return read_block((await reader.readline()).decode()).block


@pytest.mark.parametrize(("command", "seconds"), [("run", 3), ("simulate", 900)])
def test_a_listening_peer_gets_every_block_though_another_realizer_is_absent(tmp_path, command, seconds):
    with socket.create_server(("127.0.0.1", 0)) as server, ThreadPoolExecutor() as pool:
        received = pool.submit(lambda: server.accept()[0].makefile().read())
        realizers = [f"--realizer=tcp://127.0.0.1:{port}" for port in (free_port(), server.getsockname()[1])]
        realact(command, "--sensor", "visitor", *realizers, "--duration", seconds, "--trace", tmp_path / "trace.jsonl")
    lines = map(json.loads, (tmp_path / "trace.jsonl").read_text().splitlines())
    blocks = [line["xml"] for line in lines if line["type"] == "block"]
    assert len(blocks) > 3
    assert received.result().splitlines() == blocks


async def test_a_run_that_is_over_before_the_connection_is_made_still_delivers():
    async with listening(port := free_port()) as calls:
        async with hosting(f"tcp://localhost:{port}") as host:
            host.show(sent(NODDING, "only"))
        reader, _ = await calls.get()
        assert (await next_block(reader)).id == "only"


async def test_a_name_is_tried_by_ipv4_first_and_then_at_its_other_addresses(monkeypatch):
    port, tried, open_connection = free_port(), [], asyncio.open_connection
    both = [(socket.AF_INET6, 1, 6, "", ("::1", port, 0, 0)), (socket.AF_INET, 1, 6, "", ("127.0.0.1", port))]
    monkeypatch.setattr(socket, "getaddrinfo", lambda *_: both)
    monkeypatch.setattr(asyncio, "open_connection", lambda host, at: tried.append(host) or open_connection(host, at))
    async with hosting(f"tcp://localhost:{port}") as host:
        assert (await host.working(False)).detail == f"nothing is listening on port {port} of localhost"
    assert tried[:2] == ["127.0.0.1", "::1"]


async def test_a_peer_that_comes_late_or_again_gets_the_present_and_no_backlog():
    port = free_port()
    async with hosting(f"tcp://127.0.0.1:{port}") as host:
        assert "nothing is listening" in (await host.working(False)).detail
        host.show(sent(LEANING), sent('<gazeShift id="g" target="visitor_body" influence="WAIST"/>'))
        host.show(*[sent(WAVING + LOOKING.replace("visitor", target)) for target in ("score", "room", "visitor")])
        host.show(sent('<faceFacs id="f" au="12" start="0" attackPeak="1" relax="900" end="901"/>'))
        host.show(sent('<faceFacs id="f" au="45" start="0" attackPeak="0.1" relax="0.2" end="0.3"/>'))
        for _ in range(2):
            async with listening(port) as calls:
                reader, _ = await calls.get()
                await host.working()
                host.show(sent(NODDING, "next"))
                posture, torso, head, face = (await next_block(reader)).behaviours
                assert (await next_block(reader)).id == "next"
            assert posture.poses == (bml.PostureElement("WHOLEBODY", "LEAN_BACK"),)
            assert (torso.target, head.target, face.au) == ("visitor_body", "visitor", 12)
            await host.working(False)


async def test_a_peer_that_stops_reading_costs_no_memory_and_gets_whole_lines_and_then_the_present():
    async with listening(port := free_port()) as calls, hosting(f"tcp://127.0.0.1:{port}") as host:
        reader, _ = await calls.get()
        await host.working()
        step = sent(LOOKING)
        for _ in range(50_000):
            host.show(step)
        assert host.link.unsent_bytes() < MAX_UNSENT_BYTES + len(step.xml) + 1
        assert "not keeping up" in host.statuses[-1].detail

        reading = asyncio.create_task(read_until_the_present(reader))
        await until(lambda: host.show() or reading.done())
        assert set(reading.result()) == {step.xml}
        assert len(reading.result()) < 10_000
        assert host.statuses[-1].working


async def read_until_the_present(reader):
    lines = []
    while 'id="present' not in (line := (await reader.readline()).decode().rstrip()):
        lines.append(line)
    return lines


async def test_feedback_is_read_however_it_is_split_and_anything_else_is_ignored():
    async with listening(port := free_port()) as calls, hosting(f"tcp://127.0.0.1:{port}") as host:
        _, writer = await calls.get()
        writer.write(b'OK \xff\n<bml id="echo"/><blockProgress globalTime="x"/><blockProgress\n id="b1:st')
        await writer.drain()
        writer.write(b'art"/><warningFeedback id="b1:h" type="NO_SUCH_TARGET">' + b"x" * 9000 + b"</warningFeedback>")
        await until(lambda: len(host.feedback) == 2)
    start, warning = host.feedback
    assert (start.realizer, start.id, warning.warning) == (f"tcp://127.0.0.1:{port}", "b1:start", "NO_SUCH_TARGET")
    assert len(warning.detail) == 500


async def test_asap_connects_back_and_its_feedback_comes_under_our_ids():
    port, feedback_port = free_port(), free_port()
    async with hosting(f"asap://127.0.0.1:{port}", feedback_port=feedback_port, character="billie") as host:
        await host.working(False)
        host.show(sent(LOOKING))
        for restarts in range(2):
            async with listening(port) as calls:
                reader, _ = await calls.get()
                _, back = await asyncio.open_connection("127.0.0.1", feedback_port)
                assert b'influence="NECK"' in await reader.readuntil(b"</bml>")
                host.show(sent(NODDING, "my-nod"))
                name = re.search(rb'id="(\w+)" characterId="billie"', await reader.readuntil(b"</bml>"))[1].decode()
                back.write(f'<syncPointProgress xmlns="{CORE}"\n id="{name}:h:stroke" time="0.5"\n/>'.encode())
                await until(lambda: len(host.feedback) > restarts)  # noqa: B023
                back.close()
            await host.working(False)
    assert [each.id for each in host.feedback] == ["my-nod:h:stroke"] * 2


async def test_a_taken_feedback_port_is_reported_with_its_number():
    async with listening(taken := free_port()), hosting(f"asap://127.0.0.1:{taken - 1}") as host:
        assert f"feedback on port {taken}" in (await host.working(False)).detail


async def test_substitutes_are_announced_at_start_up(capsys):
    await link_to("smartbody://127.0.0.1/ChrBrad").open()
    said = " ".join(capsys.readouterr().err.split())
    assert "BeatHighLf01 for WAVE" in said
    assert "1+4 for 15" in said
    assert " SHRUG" not in said


def test_a_probe_tells_a_listener_from_none_and_sends_nothing():
    with socket.create_server(("127.0.0.1", 0)) as server:
        settings = RealizerSettings(address=f"tcp://127.0.0.1:{server.getsockname()[1]}")
        assert probe(settings).working
        with server.accept()[0] as call:
            assert call.recv(1) == b""
    assert not probe(settings).working
    assert "cannot tell" in probe(RealizerSettings(address="vmc://127.0.0.1")).detail
