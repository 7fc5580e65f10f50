"""Compares each link's latency with a bare client's for the same bytes. Target: a link adds at most twice that.

The blocks are those of a real game. Each is timed from the engine's step to its arrival in another process, through
a real broker where the realizer has one. Link and bare client take turns, with a pause before each. VMC is timed from a
finished pose to its last packet.

    python tools/bench_links.py
"""

import asyncio
import multiprocessing
import selectors
import socket
import statistics
import sys
import tempfile
import time
from contextlib import AsyncExitStack, ExitStack
from functools import partial
from pathlib import Path
from unittest.mock import patch

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "tests"))

import aiomqtt
import paho.mqtt.client as paho
import zmq
from brokers import ActiveMQ, Mosquitto
from link_harness import hosting, whole_visit
from support import free_port

from realact.bml.sent import SentBlock
from realact.messages.outputs import Emotion
from realact.realizers.stage import StageRealizer
from realact.realizers.vmc import VmcLink
from realact.runtime.ports import Step
from realact.runtime.transport import SEND_AT_ONCE

TARGET = 2.0
SAMPLES, PAUSE_SECONDS = 150, 0.02
HOST = "127.0.0.1"


def stomp_socket(port, subscription=""):
    connection = socket.create_connection((HOST, port))
    connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    connection.sendall(b"CONNECT\naccept-version:1.2\nhost:bench\n\n\0")
    connection.recv(4096)
    if subscription:
        connection.sendall(f"SUBSCRIBE\nid:0\nreceipt:0\n{subscription}\n\n\0".encode())
        connection.recv(4096)
    return connection


# A receiver yields once when it is ready, and then whenever something has arrived.


def receive_tcp(port):
    with socket.create_server((HOST, port)) as server, selectors.DefaultSelector() as selector:
        yield
        for _ in "link", "bare":
            selector.register(server.accept()[0], selectors.EVENT_READ)
        while selector.select()[0][0].fileobj.recv(65536):
            yield


def receive_udp(port, ending=b""):
    with socket.socket(type=socket.SOCK_DGRAM) as udp:
        udp.bind((HOST, port))
        yield
        while True:
            if ending in udp.recv(65536):
                yield


def receive_stomp(port, subscription):
    connection = stomp_socket(port, subscription)
    yield
    while data := connection.recv(65536):
        if b"\0" in data:
            yield


def receive_mqtt(port):
    arrived = []
    client = paho.Client(paho.CallbackAPIVersion.VERSION2)
    client.on_subscribe = client.on_message = lambda *_: arrived.append(True)
    client.connect(HOST, port)
    client.subscribe("realact/bml")
    while True:
        client.loop()
        if arrived:
            arrived.clear()
            yield


def receive_zmq(*ports):
    subscriber = zmq.Context().socket(zmq.SUB)
    subscriber.subscribe(b"")
    for port in ports:
        subscriber.connect(f"tcp://{HOST}:{port}")
    yield
    while subscriber.recv():
        yield


def report_arrivals(pipe, receiver, *arguments):
    for _ in receiver(*arguments):
        pipe.send(time.perf_counter())


async def latency(pipe, send, pause=PAUSE_SECONDS):
    await asyncio.sleep(pause)
    while pipe.poll():
        pipe.recv()
    began = time.perf_counter()
    if waiting := send():
        await waiting
    # The link may need the event loop, so that goes on while the arrival is awaited.
    loop, arrived = asyncio.get_running_loop(), asyncio.Event()
    loop.add_reader(pipe.fileno(), arrived.set)
    await asyncio.wait_for(arrived.wait(), 10)
    loop.remove_reader(pipe.fileno())
    return pipe.recv() - began


async def compare(name, address, receiver, open_bare, items, **keys):
    """`receiver` is a function above with its arguments. `open_bare(stack)` gives a function that sends bytes."""
    pipe, theirs = multiprocessing.Pipe(duplex=False)
    process = multiprocessing.get_context("spawn").Process(target=report_arrivals, args=(theirs, *receiver))
    process.start()
    pipe.recv()
    async with AsyncExitStack() as stack:
        stack.callback(process.kill)
        send_bare = await open_bare(stack)
        host = await stack.enter_async_context(hosting(address, **keys))
        if name == "smartbody":
            await asyncio.sleep(0.5)
            # Nothing answers here, so its character is announced for it, and it is never missed.
            host.link.receive({}, b"vrComponent sbm+ChrBrad")
            host.link.lost = lambda _reason: None
        await host.working()
        if name == "vmc":
            sends = [partial(host.link.send_pose, pose, 0.0) for pose in items]
        else:
            if hasattr(host.link, "translate"):  # A block that the realizer cannot play is not sent.
                items = [each for each in items if host.link.translate(each.block).content]
            sends = [partial(host.link.observe, Step(0.5 * n, [], [output])) for n, output in enumerate(items)]
        # The rehearsal also warms up the broker's compiler.
        rehearsed = [await bytes_sent_by(send, host.link, pipe) for send in sends]
        pairs = [
            (await latency(pipe, send), await latency(pipe, partial(send_all, send_bare, written)))
            for send, written in zip(sends, rehearsed, strict=True)
        ]
    link, bare = (statistics.median(column) for column in zip(*pairs, strict=True))
    added = link / bare - 1
    print(f"{name:14} link {link * 1e6:5.0f} us, bare {bare * 1e6:5.0f} us: adds {added:.2f} x (target {TARGET:g})")
    return added


async def bytes_sent_by(send, link, pipe):
    owner, method = (link.wire, "write") if hasattr(link, "wire") else (link, "send")
    with patch.object(owner, method, wraps=getattr(owner, method)) as watched:
        await latency(pipe, send, pause=0.001)
    written = [call.args[-1] for call in watched.call_args_list]
    return [data if isinstance(data, bytes) else data.encode() for data in written]


def send_all(send, written):
    return [send(data) for data in written][-1]


def bare_stream(connect):
    async def open_bare(stack):
        connection = stack.enter_context(connect())
        _, writer = await asyncio.open_connection(sock=connection)
        stack.callback(writer.close)
        return writer.write

    return open_bare


def bare_udp(port):
    async def open_bare(stack):
        udp = stack.enter_context(socket.socket(type=socket.SOCK_DGRAM))
        return lambda data: udp.sendto(data, (HOST, port)) and None

    return open_bare


def bare_mqtt(port):
    async def open_bare(stack):
        client = await stack.enter_async_context(aiomqtt.Client(HOST, port, socket_options=[SEND_AT_ONCE]))
        return lambda data: client.publish("realact/bml", data)

    return open_bare


def bare_zmq(port):
    async def open_bare(stack):
        publisher = stack.enter_context(stack.enter_context(zmq.Context()).socket(zmq.PUB))
        publisher.bind(f"tcp://{HOST}:{port}")
        return publisher.send

    return open_bare


async def measure(stomp_port, mqtt_port):
    visit = whole_visit("HELS")
    sendable = [each for each in visit.outputs(SentBlock) if each.block.behaviours and "distance" not in each.source]
    blocks, emotions = sendable[:SAMPLES], (visit.outputs(Emotion) * 2)[:SAMPLES]
    ratios = []
    for kind, keys in ("tcp", {}), ("asap", {"feedback_port": free_port()}):
        port = free_port()
        bare = bare_stream(lambda port=port: socket.create_connection((HOST, port)))
        ratios.append(await compare(kind, f"{kind}://{HOST}:{port}", (receive_tcp, port), bare, blocks, **keys))
    for name, path, subscription in (
        ("smartbody", "ChrBrad", "destination:/topic/DEFAULT_SCOPE\nselector:MESSAGE_PREFIX = 'vrSpeak'"),
        ("asap by broker", "asap.bml.request", "destination:/topic/asap.bml.request"),
        ("greta", "BML", "destination:/topic/BML"),
    ):
        address, bare = f"{name.split()[0]}://{HOST}:{stomp_port}/{path}", bare_stream(lambda: stomp_socket(stomp_port))
        ratios.append(await compare(name, address, (receive_stomp, stomp_port, subscription), bare, blocks))
    receiver = receive_mqtt, mqtt_port
    ratios.append(await compare("mqtt", f"mqtt://{HOST}:{mqtt_port}", receiver, bare_mqtt(mqtt_port), blocks))
    port, other = free_port(), free_port()
    ratios.append(await compare("zmq", f"zmq://{HOST}:{port}", (receive_zmq, port, other), bare_zmq(other), blocks))
    port = free_port(socket.SOCK_DGRAM)
    ratios.append(await compare("osc", f"osc://{HOST}:{port}", (receive_udp, port), bare_udp(port), emotions))
    port, poses = free_port(socket.SOCK_DGRAM), [StageRealizer({}).pose(1.0)] * SAMPLES
    # Its own stream of frames would be taken for the timed ones.
    with patch.object(VmcLink, "stream", lambda *_: asyncio.Event().wait()):
        receiver = receive_udp, port, b"/VMC/Ext/OK"
        ratios.append(await compare("vmc", f"vmc://{HOST}:{port}", receiver, bare_udp(port), poses))
    return ratios


def main():
    with ExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory())
        activemq, mosquitto = stack.enter_context(ActiveMQ(folder)), stack.enter_context(Mosquitto(folder))
        ratios = asyncio.run(measure(activemq.port, mosquitto.port))
    return int(max(ratios) > TARGET)


if __name__ == "__main__":
    sys.exit(main())
