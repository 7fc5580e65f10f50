import asyncio
import socket
from contextlib import suppress

import pytest

from realact.base.errors import RunError
from realact.bml.feedback import BmlWarning, Prediction, read_feedback
from realact.realizers.stage import StageRealizer
from realact.realizers.stage.server import BmlServer
from realact.runtime.host import serve
from realact.site.loading import load_site

NOD = '<bml id="b1" characterId="Ada"><head id="nod" lexeme="NOD" start="0" end="0.2"/></bml>'


@pytest.fixture
async def connect():
    """Connects to a stage that the real engine is using too, with blocks that are also called b1, b2 and so on."""
    stage = StageRealizer({})
    server = BmlServer(stage, 0)
    host = asyncio.create_task(serve(load_site().engine(), [stage, server]))
    await asyncio.sleep(0)
    writers = []

    async def connect():
        reader, writer = await asyncio.open_connection("127.0.0.1", server.port)
        writers.append(writer)
        return reader, writer

    connect.stage = stage
    yield connect
    host.cancel()
    with suppress(asyncio.CancelledError):
        await host
    for writer in writers:
        writer.close()


async def reports_until(reader, last):
    reports = []
    while not reports or getattr(reports[-1], "id", None) != last:
        reports.append(read_feedback((await reader.readline()).decode()))
    return reports


async def test_each_client_hears_of_its_own_blocks_only(connect):
    clients = [await connect(), await connect()]
    for (_, writer), name in zip(clients, ("nod", "other"), strict=True):
        xml = NOD.replace('"nod"', f'"{name}"').encode()
        writer.write(b'\xef\xbb\xbf<?xml version="1.0"?>\r\n' + xml[:30])
        await asyncio.sleep(0.01)
        writer.write(xml[30:])
    for (reader, _), name in zip(clients, ("nod", "other"), strict=True):
        prediction, *progress = await reports_until(reader, "b1:end")
        assert isinstance(prediction, Prediction)
        syncs = "start", "ready", "strokeStart", "stroke", "strokeEnd", "relax", "end"
        assert [each.id for each in progress] == ["b1:start", *(f"b1:{name}:{sync}" for sync in syncs), "b1:end"]
        assert progress[-1].global_time == pytest.approx(prediction.blocks[0].global_end, abs=0.002)


async def test_a_malformed_block_gets_a_warning_and_the_next_one_plays(connect):
    reader, writer = await connect()
    writer.write(b'<bml id="bad"><head></bml>' + NOD.encode())
    warning, *_ = await reports_until(reader, "b1:end")
    assert (warning.id, warning.type) == ("bad", "PARSING_FAILURE")


async def test_a_client_that_has_finished_sending_still_gets_its_feedback(connect):
    reader, writer = await connect()
    writer.write(NOD.encode())
    writer.write_eof()
    lines = (await reader.read()).decode().splitlines()
    assert read_feedback(lines[-1]).id == "b1:end"
    assert all('characterId="Ada"' in line for line in lines)


async def test_http_is_not_taken_for_bml(connect):
    reader, writer = await connect()
    body = '<bml id="a"><speech start="0" end="99">From a web page</speech></bml>'
    writer.write(f"POST / HTTP/1.1\r\nHost: 127.0.0.1\r\nContent-Length: {len(body)}\r\n\r\n{body}".encode())
    (line,) = (await reader.read()).decode().splitlines()
    assert "not HTTP" in read_feedback(line).detail
    assert connect.stage.caption(50) == ""


async def test_an_endless_message_closes_only_its_own_connection(connect):
    reader, writer = await connect()
    writer.write(b"<bml>" + b" " * (2**20 - 4))
    farewell = read_feedback((await reader.readline()).decode())
    assert (type(farewell), "1 MB" in farewell.detail) == (BmlWarning, True)
    reader, writer = await connect()
    writer.write(NOD.encode())
    assert await reports_until(reader, "b1:end")


async def test_a_taken_port_is_explained():
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(RunError, match="another bml_port"):
        await BmlServer(StageRealizer({}), taken.getsockname()[1]).open()
