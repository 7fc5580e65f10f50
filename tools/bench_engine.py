"""Measures the engine's cue-to-BML latency and replay speed against their physical limits.

python tools/bench_engine.py [latency|replay]
"""

import asyncio
import json
import math
import random
import select
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

CUES = 60
# Each cue, and what marks its answer among the blocks that the character sends anyway.
ANSWERS = {"smile": b'attackPeak="0.3"', "wave": b'lexeme="WAVE"'}
REPLAY_MINUTES = 10


async def relay(osc_port: int, tcp_port: int) -> None:
    """The limit: asyncio passing each datagram on as a line, with no work between."""
    _, writer = await asyncio.open_connection("127.0.0.1", tcp_port)

    class Relay(asyncio.DatagramProtocol):
        def datagram_received(self, data: bytes, _: object) -> None:
            writer.write(b" ".join(ANSWERS.values()) + b"\n")

    await asyncio.get_running_loop().create_datagram_endpoint(Relay, ("127.0.0.1", osc_port))
    await asyncio.Future()


class Subject:
    """A process between a UDP port and a TCP connection to us."""

    def __init__(self, stack: ExitStack, command: list[str]) -> None:
        server = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
        self.sender = stack.enter_context(socket.socket(type=socket.SOCK_DGRAM))
        with socket.socket(type=socket.SOCK_DGRAM) as probe:
            probe.bind(("127.0.0.1", 0))
            self.address = probe.getsockname()
        ports = {"osc": self.address[1], "tcp": server.getsockname()[1]}
        process = subprocess.Popen([sys.executable, *(x.format(**ports) for x in command)], stderr=subprocess.DEVNULL)
        stack.callback(process.wait)
        stack.callback(process.terminate)
        server.settimeout(30)
        self.connection = stack.enter_context(server.accept()[0])
        self.connection.settimeout(5)

    def time_answer(self, cue: str, datagram: bytes) -> float:
        while select.select([self.connection], [], [], 0)[0]:
            self.connection.recv(1 << 20)
        began = time.perf_counter()
        self.sender.sendto(datagram, self.address)
        while ANSWERS[cue] not in self.connection.recv(1 << 20):
            pass
        return time.perf_counter() - began


def latency() -> None:
    from pythonosc.osc_message_builder import build_msg

    realact = ["-m", "realact", "run", "--personality", "HEHS", "--scenario", "encounter"]
    realact += ["--sensor", "osc://127.0.0.1:{osc}", "--realizer", "tcp://127.0.0.1:{tcp}"]
    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        subjects = {
            "bare relay": Subject(stack, [__file__, "relay", "{osc}", "{tcp}"]),
            "RealAct": Subject(stack, realact),
            "RealAct, recording": Subject(stack, [*realact, "--record", f"{folder}/a.mcap", "--trace", f"{folder}/a"]),
        }
        time.sleep(1)
        times: dict[str, dict[str, list[float]]] = {name: {cue: [] for cue in ANSWERS} for name in subjects}
        for number in range(CUES):
            cue = "smile" if number % 3 else "wave"
            for name, subject in subjects.items():
                time.sleep(random.uniform(0.22, 0.3))
                times[name][cue].append(subject.time_answer(cue, build_msg("/realact/cue", cue).dgram))
    for cue in ANSWERS:
        limit = statistics.median(times["bare relay"][cue])
        for name in subjects:
            median = statistics.median(times[name][cue])
            print(f"{cue} to BML, {name}: {median * 1e6:.0f} us, {median / limit:.1f} times the relay (target 1.9)")


def body_frames(minutes: float) -> list:
    """A visitor who sways, drifts about the room and waves every 20 s, as a Kinect would report them."""
    from realact.messages.sensing import JOINTS, Body, Frame

    noise, frames = random.Random(0), []
    heights = {"head": 1.65, "neck": 1.5, "shoulder": 1.42, "elbow": 1.12, "mid": 1.2, "base": 0.95, "hip": 0.92}
    heights |= {"knee": 0.5, "ankle": 0.08, "foot": 0.03}
    for index in range(round(minutes * 60 * 30)):
        t, joints = index / 30, {}
        x, z = 0.6 * math.sin(t / 9), 2.0 + 0.3 * math.sin(t / 13)
        for name in JOINTS:
            side, _, part = name.partition("_")
            across, height = {"left": -0.2, "right": 0.2}.get(side, 0.0), heights.get(part or side, 0.85)
            if side == "right" and t % 20 < 2.5 and part in ("elbow", "wrist", "hand", "hand_tip", "thumb"):
                across, height = (0.35, 1.35) if part == "elbow" else (0.38 + 0.16 * math.sin(12 * t), 1.65)
            joints[name] = tuple(round(value + noise.gauss(0, 0.004), 3) for value in (x + across, height, z))
        frames.append(Frame("kinect", t, (Body(1, joints["head"], joints),)))
    return frames


def replay() -> None:
    from mcap.reader import make_reader
    from mcap.writer import Writer
    from pydantic_core import to_json

    from realact.app import build
    from realact.recording.reader import Recording
    from realact.recording.recorder import Recorder
    from realact.recording.replay import Replay
    from realact.runtime.stepping import Stepper
    from realact.runtime.trace import TraceWriter
    from realact.site.loading import load_site

    def read_frames() -> None:
        with (folder / "frames.mcap").open("rb") as file:
            for _, _, message in make_reader(file).iter_messages():
                json.loads(message.data)

    def replay_frames() -> None:
        Replay(Recording(folder / "run.mcap")).run([TraceWriter(folder / "trace.jsonl")])

    frames, site = body_frames(REPLAY_MINUTES), load_site(personality="HELS")
    with tempfile.TemporaryDirectory() as name:
        folder, engine = Path(name), site.engine()
        rig = Stepper(engine, [build.open_stage(site), Recorder(folder / "run.mcap", site, engine)])
        with (folder / "frames.mcap").open("wb") as file:
            writer = Writer(file)
            writer.start()
            channel = writer.register_channel("frames", "json", 0)
            for frame in frames:
                writer.add_message(channel, round(frame.time * 1e9), to_json(frame), 0)
                while rig.next_due() < frame.time:
                    rig.turn(max(rig.now, rig.next_due()), [])
                rig.turn(frame.time, [frame])
            writer.finish()
        rig.close()
        del frames
        rounds = [(cpu_seconds(read_frames), cpu_seconds(replay_frames)) for _ in range(5)]
    reading, replaying = map(min, zip(*rounds, strict=True))
    print(f"reading {REPLAY_MINUTES} minutes of frames as JSON: {reading:.2f} s")
    print(f"replaying them: {replaying:.2f} s, {replaying / reading:.1f} times that (target 5), ", end="")
    print(f"{REPLAY_MINUTES * 60 / replaying:.0f} times real time")


def cpu_seconds(work) -> float:
    began = time.process_time()
    work()
    return time.process_time() - began


if __name__ == "__main__":
    if sys.argv[1:2] == ["relay"]:
        asyncio.run(relay(*map(int, sys.argv[2:])))
    for benchmark in latency, replay:
        if sys.argv[1:] in ([], [benchmark.__name__]):
            benchmark()
