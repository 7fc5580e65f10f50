"""Runs `realact run --kiosk` with its own desktop, disk, wall clock and broker, and collects what it reports."""

import asyncio
import json
import math
import socket
import subprocess
import sys
import threading
import time
import wave
from contextlib import ExitStack, suppress
from email.utils import parsedate_to_datetime
from itertools import count
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import aiohttp
import psutil
from brokers import Mosquitto
from desktop import descendants, desktop, started
from PIL import ImageChops, ImageGrab
from support import REALACT, free_port

from realact.base.errors import RunError
from realact.client import connect
from realact.messages.speech import Line
from realact.sensors.memory_growth import megabytes_held
from realact.voice.settings import VoiceSettings
from realact.voice.synthesiser import Synthesiser

SCREEN = 540, 960
DISK_MEGABYTES = 64
PATIENCE_SECONDS = 120
WORKERS = "sensor", "voice", "hearing"
TRACED = "status", "emotion", "cue", "speech", "answer", "done"
ANSWER_SECONDS, REMARK_SECONDS = 6, 25
SITE = """
scenario = "{script}"
sensors = ["webcam"]
realizers = ["stage", {{ address = "{broker}", speaks = false }}]
[stage]
port = {port}
[hearing]
enabled = true
[kiosk]
flags = [
  "--remote-debugging-port={debugging_port}",
  "--use-fake-device-for-media-stream",
  "--use-file-for-fake-audio-capture={answer}",
]
[storage]
recordings = "disk/recordings"
logs = "disk/logs"
min_free_mb = 10
rotate_mb = 2
keep_mb = 20
"""
# In a mount namespace of its own, so the small disk ends with the run.
WITH_OWN_DISK = 'mount -t tmpfs -o size="$1"m tmpfs "$2" && library=$3 && shift 3 && LD_PRELOAD=$library exec "$@"'

clock = time.perf_counter


def _write_answer(path):
    """Writes the sound that the browser loops as its microphone: a yes, and then quiet."""
    voice, line = Synthesiser(VoiceSettings(), "man"), Line("Yes, please.")
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, voice.rate(line), 0, "NONE", ""))
        file.writeframes(b"".join(voice.audio(line)).ljust(2 * ANSWER_SECONDS * voice.rate(line), b"\0"))
    return path


class Rig(ExitStack):
    """A kiosk under test, with the environment that it runs in."""

    def __init__(self, folder, video):
        super().__init__()
        self.folder, self._video = folder, video
        self.port, self._debugging_port = free_port(), free_port()
        self.trace, self.fed_at, self.memory = [], [], []
        self._began = math.inf

    def start(self, *, fakes_clock):
        folder, faketime = self.folder, next(Path("/usr/lib").glob("**/faketime/libfaketimeMT.so.1"), None)
        if not faketime:
            sys.exit("The soak needs libfaketime: apt install faketime.")
        self.desktop = self.enter_context(desktop(*SCREEN))
        self.broker = self.enter_context(Mosquitto(folder))
        self.broker_address = f"mqtt://127.0.0.1:{self.broker.port}/soak"
        manager = self.enter_context(socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM))
        manager.bind(str(folder / "notify"))
        (folder / "disk").mkdir()
        files = {"script": Path(__file__).with_name("talk.toml"), "answer": _write_answer(folder / "answer.wav")}
        site = SITE.format(broker=self.broker_address, port=self.port, debugging_port=self._debugging_port, **files)
        (folder / "site.toml").write_text(site)
        self.shift_wall_clock(0)
        environment = self.desktop | {
            "PYTHONPATH": str(Path(__file__).with_name("camera")),
            "SOAK_VIDEO": str(self._video.resolve()),
            "SOAK_FOLDER": str(folder),
            "NOTIFY_SOCKET": str(folder / "notify"),
            "FAKETIME_TIMESTAMP_FILE": str(folder / "clock"),
            "FAKETIME_CACHE_DURATION": "1",
            "FAKETIME_DONT_FAKE_MONOTONIC": "1",
            "FAKETIME_FORCE_MONOTONIC_FIX": "0",
            "NO_FAKE_STAT": "1",
        }
        command = ["unshare", "--map-root-user", "--mount", "sh", "-c", WITH_OWN_DISK, "sh", str(DISK_MEGABYTES)]
        library = faketime if fakes_clock else ""  # It triples RealAct's own CPU.
        command += [folder / "disk", library, *REALACT, "run", folder / "site.toml", "--kiosk", "--trace", "-"]
        log = self.enter_context((folder / "realact.log").open("w"))
        self.process = self.enter_context(started(command, env=environment, stdout=subprocess.PIPE, stderr=log))
        self.disk = Path(f"/proc/{self.process.pid}/root{folder}/disk")
        for work in (
            self._read_trace,
            self._weigh,
            lambda: asyncio.run(self._remark()),
            lambda: self._be_service_manager(manager),
        ):
            threading.Thread(target=work, daemon=True).start()

    def processes(self, kind):
        if kind not in WORKERS:
            return descendants(self.process.pid, kind)
        return [
            each for each in descendants(self.process.pid, "sensor") if (self.folder / f"{kind}-{each.pid}").exists()
        ]

    def parts(self):
        browser = [each for main in self.processes("browser") for each in (main, *main.children(True))]
        workers = {kind: self.processes(kind) for kind in WORKERS}
        return {"RealAct": [psutil.Process(self.process.pid)], **workers, "browser": browser}

    def cpu_seconds(self):
        return {name: sum(sum(each.cpu_times()[:2]) for each in part) for name, part in self.parts().items()}

    def statuses(self, since):
        """Each with the time on our clock at which it was stamped."""
        lines = (line for line in self.trace if line["type"] == "status")
        return [(self._began + line["t"], line) for line in lines if self._began + line["t"] >= since]

    def wait_for(self, part, working, since):
        deadline = clock() + PATIENCE_SECONDS
        while clock() < deadline and self.process.poll() is None:
            for moment, status in self.statuses(since):
                if (status["part"], status["working"]) == (part, working):
                    return moment
            time.sleep(0.2)
        raise TimeoutError(f"{part} was never reported as {'working' if working else 'not working'}")

    def picture(self):
        return ImageGrab.grab(xdisplay=self.desktop["DISPLAY"])

    def character_moves(self):
        """Judged from the screen's pixels, and not from anything that RealAct says."""

        def head_and_chest():
            return self.picture().crop((SCREEN[0] // 3, SCREEN[1] // 4, 2 * SCREEN[0] // 3, SCREEN[1] // 2))

        before, changes = head_and_chest(), 0
        for _ in range(40):
            time.sleep(0.25)
            after = head_and_chest()
            changes, before = changes + bool(ImageChops.difference(before, after).getbbox()), after
            if changes == 2:
                return True
        return False

    def shift_wall_clock(self, seconds):
        (self.folder / "next-clock").write_text(f"{seconds:+}\n")
        (self.folder / "next-clock").replace(self.folder / "clock")

    def wall_clock_shift(self):
        with build_opener(ProxyHandler({})).open(f"http://127.0.0.1:{self.port}/") as answer:
            return parsedate_to_datetime(answer.headers["Date"]).timestamp() - time.time()

    def in_page(self, script):
        """Returns just as the script starts."""

        async def send():
            async with aiohttp.ClientSession() as session:
                targets = await (await session.get(f"http://127.0.0.1:{self._debugging_port}/json")).json()
                (page,) = (target for target in targets if target["type"] == "page")
                async with session.ws_connect(page["webSocketDebuggerUrl"]) as devtools:
                    order = {"expression": f"setTimeout(() => {{ {script} }}, 100)"}
                    await devtools.send_json({"id": 1, "method": "Runtime.evaluate", "params": order})
                    await devtools.receive()
                    return clock() + 0.1

        return asyncio.run(send())

    def _read_trace(self):
        with suppress(ValueError):
            for line in map(json.loads, self.process.stdout):
                self._began = min(self._began, clock() - line["t"])
                if line["type"] in TRACED:
                    self.trace.append(line)

    async def _remark(self):
        """Has the live API say a new line now and then, so that the voice never runs out of work."""
        for number in count():
            await asyncio.sleep(REMARK_SECONDS)
            with suppress(RunError):
                async with connect(f"http://127.0.0.1:{self.port}") as character:
                    await character.say(f"This is remark {number}.", gesture="OFFER")

    def _weigh(self):
        with suppress(psutil.Error):
            while True:
                time.sleep(5)
                own, sizes = psutil.Process(self.process.pid), map(megabytes_held, self.parts().values())
                self.memory.append((clock(), *sizes, own.num_fds(), own.num_threads()))

    def _be_service_manager(self, manager):
        with suppress(OSError):
            while True:
                if manager.recv(100) == b"WATCHDOG=1":
                    self.fed_at.append(clock())
